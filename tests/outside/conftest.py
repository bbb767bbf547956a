"""What the tests against outside programs share: the command, and pictures as NumPy arrays."""
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
RULES = ROOT / "rules"
COMMAND = os.environ.get("CELLC", str(ROOT / "build" / "cellc"))


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def cellc(*arguments, status=0):
    """Runs the command, checks its exit status, and returns the finished process."""
    process = subprocess.run([COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=300)
    assert process.returncode == status, process.stdout + process.stderr
    return process


def save(path, cells):
    """Writes a boolean array as a picture, with on as dark."""
    Image.fromarray(~np.asarray(cells, dtype=bool)).save(path)
    return path


def load(path):
    return np.asarray(Image.open(path).convert("L")) < 128


def run(program, *images, options=()):
    """The only output of a program, for boolean arrays as its inputs."""
    inputs = [save(f"input{i}.pbm", image) for i, image in enumerate(images)]
    cellc("run", program, *inputs, "-o", "output.pbm", *options)
    return load("output.pbm")


def written(text, name="rule.ca"):
    Path(name).write_text(text)
    return name


def noise(shape, density=0.5, seed=1):
    return np.random.default_rng(seed).random(shape) < density


def write_network(*layers, input_name="u"):
    """One stage of these layers, the first of which is the output `y`."""
    return written(json.dumps({
        "format": "cellc-network", "version": 1, "inputs": [{"name": input_name}], "layers": layers,
        "schedule": [{"settle": [layer["name"] for layer in layers]}],
        "outputs": {"y": layers[0]["name"]}}), "net.json")
