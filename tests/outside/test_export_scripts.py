"""Exported scripts, rules and graphs in SciPy, Golly and Graphviz, and classic templates against SciPy."""
import json
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from conftest import COMMAND, RULES, cellc, load, noise, run, save, written

HOLE = """%Setting: Input:P, IniState:1, Boundary:Fixed(0)
neighborhood: 1
feedback: 0 1 0  1 3 1  0 1 0
control:  0 0 0  0 4 0  0 0 0
current: -1
"""
LOPSIDED = "input a\nrepeat 3 { a = rule(a, \"B3/S23\") xor (a.ne and not a.s) }\noutput a\n"
HOSTILE = "\"'`$(touch harm)`\n\"\"\";open('harm','w')#\\"


@pytest.fixture
def python_script(monkeypatch):
    """Runs a script in this process, which has paid for importing SciPy already."""
    def start(path, *arguments):
        monkeypatch.setattr(sys, "argv", [path, *arguments])
        runpy.run_path(path, run_name="__main__")
    return start


def check_numpy(python_script, program, options=(), compiling=(), engine="ca", thorough=False):
    shape = (10, 13) if thorough else (5, 6)
    cellc("export", program, "--to", "numpy", "-o", "net.py", *options, *compiling)
    cellc("compile", program, "-o", "net.json", *options)
    network = json.loads(Path("net.json").read_text())
    names = list(network["outputs"])
    seen = set()
    for densities in ((0.1, 0.5), (0.9, 0.4)) if thorough else ((0.4, 0.4),):
        density = np.linspace(*densities, shape[1])
        inputs = [save(f"in{i}.png", noise(shape, density / (1 + i), i))
                  for i in range(len(network["inputs"]))]
        outputs = [word for name in names for word in ("-o", f"{name}=expected_{name}.png")]
        cellc("run", program, *inputs, *outputs, "--engine", engine, *options)
        python_script("net.py", *inputs, *(f"got_{name}.png" for name in names))
        for name in names:
            assert np.array_equal(load(f"got_{name}.png"), load(f"expected_{name}.png")), name
            seen.update(load(f"got_{name}.png").flat)
    return seen


@pytest.mark.parametrize("rule", sorted(RULES.glob("*.ca")), ids=lambda path: path.stem)
def test_numpy_on_the_library(python_script, rule):
    options = ["--set", "steps=3"] if "param steps" in rule.read_text() else []
    assert check_numpy(python_script, rule, options, thorough=True) == {False, True}


@pytest.mark.parametrize("boundary, target", [("off", "staged"), ("on", "single-layer"), ("copy", "staged"),
                                              ("wrap", "free-running")])
def test_numpy_keeps_direction_and_boundary(python_script, boundary, target):
    check_numpy(python_script, written(LOPSIDED, "rule.ca"), ["--boundary", boundary], ["--target", target])


def test_numpy_in_discrete_time(python_script):
    text = "%CNNModel: DT-CNN\n%Setting: IniState:P, Boundary:Periodic\nfeedback 0 1 -1 0 1 0 0 0 0"
    check_numpy(python_script, written(text, "t.tem"), ["--steps", 3], engine="dt")


def test_numpy_is_gray_in_and_gray_out_and_needs_no_cellc():
    text = "%Setting: Input:P, IniState:0, Boundary:Zero-flux\ncontrol 0 .5 0 0 .25 0 0 0 0 current .1"
    levels = np.random.default_rng(1).integers(0, 256, (6, 7), np.uint8)
    Image.fromarray(levels).save("in.png")
    cellc("export", written(text, "t.tem"), "--to", "numpy", "-o", "net.py")
    subprocess.run([sys.executable, "net.py", "in.png", "out.png"], check=True, env={})
    cells = 1 - levels / 127.5
    expected = 0.5 * np.vstack([cells[:1], cells[:-1]]) + 0.25 * cells + 0.1
    assert np.allclose(1 - np.asarray(Image.open("out.png")) / 127.5, expected, atol=0.01)


@pytest.mark.parametrize("coding", ["signed", "unsigned"])
def test_numpy_runs_a_tnn_exactly(python_script, coding):
    tnn = {"format": "cellc-tnn", "version": 1, "steps": 3, "coding": coding,
           "template": [["0", "-1", "0"], ["1/3", "7/16", "0"], ["0", "0", "2/3"]]}
    cellc("export", written(json.dumps(tnn), "t.json"), "--to", "numpy", "-o", "net.py")
    Image.fromarray(np.random.default_rng(1).integers(0, 256, (6, 7), np.uint8)).save("gray.png")
    for picture in ("gray.png", save("binary.png", noise((6, 7)))):
        cellc("run", "t.json", picture, "-o", "expected.png")
        python_script("net.py", picture, "got.png")
        assert np.array_equal(load("got.png"), load("expected.png"))


def in_golly(rule, image, grid, steps):
    """A bounded grid is centred on the origin. The result is cut to its bounding box."""
    height, width = image.shape
    rows = "$".join("".join("bo"[int(cell)] for cell in row) for row in image)
    written(f"#CXRLE Pos={-(width // 2)},{-(height // 2)}\nx = {width}, y = {height}, "
            f"rule = {rule}:{grid}{width},{height}\n{rows}!\n", "start.rle")
    algorithm = "QuickLife" if rule.startswith("MAP") else "RuleLoader"
    subprocess.run(["bgolly", "-a", algorithm, "-s", "./", "-m", str(steps), "-o", "end.rle", "start.rle"],
                   check=True, capture_output=True)
    body = "".join(Path("end.rle").read_text().split("\n")[1:]).rstrip("!")
    lines = re.sub(r"(\d+)(\D)", lambda match: match[2] * int(match[1]), body).split("$")
    return np.array([[cell in "oA" for cell in line.ljust(max(map(len, lines)))] for line in lines])


@pytest.mark.parametrize("boundary, grid", [("off", "P"), ("wrap", "T")])
def test_golly_runs_the_table_and_the_map_string(boundary, grid):
    image = noise((12, 14), 0.4)
    options = ["--boundary", boundary]
    expected = run(written(LOPSIDED, "rule.ca"), image, options=["--engine", "ca", *options])
    assert all(edge.any() for edge in (expected[0], expected[-1], expected[:, 0], expected[:, -1]))
    printed = cellc("export", "rule.ca", "--to", "golly", "-o", "Lopsided.rule", "--json", *options).stdout
    for rule in ("Lopsided", json.loads(printed)["notes"][0]):
        assert np.array_equal(in_golly(rule, image, grid, 3), expected)
    assert np.array_equal(run("Lopsided.rule", image, options=["--steps", 3, *options]), expected)


def hostile_network():
    cellc("compile", written(LOPSIDED, "rule.ca"), "--target", "single-layer", "-o", "net.json")
    text = Path("net.json").read_text()
    network = json.loads(text)
    for name in {plane["name"] for plane in network["inputs"] + network["layers"]}:
        text = text.replace(f'"{name}"', json.dumps(HOSTILE + name))
    return written(text, "hostile.json")


def test_hostile_names_stay_text_in_python(python_script):
    check_numpy(python_script, written(LOPSIDED, "rule.ca"))
    cellc("export", hostile_network(), "--to", "numpy", "-o", "net.py")
    python_script("net.py", "in0.png", "got.png")
    assert np.array_equal(load("got.png"), load("expected_a.png"))
    for format_name in ("celnn", "pycnn"):
        cellc("export", "hostile.json", "--to", format_name, "-o", f"{format_name}/{HOSTILE}.x")
    for script in [*Path("celnn").glob("*.py"), *Path("pycnn").iterdir()]:
        assert "open" not in compile(script.read_text(), "script", "exec").co_names
    assert not Path("harm").exists()


def test_cnnsim_script_runs_its_templates_in_order():
    """CNNSim is not packaged, so cellc stands in for it, one template at a time."""
    written(f"""#!/bin/sh
# -t TEMPLATE -s STATE -i INPUT -d DURATION -o OUTPUT
picture() {{ case $1 in "@6 5 1") echo on.png ;; "@6 5 "*) echo off.png ;; *) echo "$1" ;; esac; }}
cp "$2" template
exec "{COMMAND}" run template "$(picture "$6")" --initial "$(picture "$4")" -o "${{10}}"
""", "CNN")
    Path("CNN").chmod(0o755)
    image = noise((5, 6))
    save("on.png", image | True), save("off.png", image & False), save("in.png", image)
    text = "input a\nrepeat until stable { a = a or a.w and not a.n }\noutput b = a xor a.se\n"
    rule = written(text, "loop.ca")
    cellc("export", rule, "--to", "cnnsim", "-o", "sub folder/it's $(touch harm)")
    script, = Path("sub folder").glob("*.sh")
    subprocess.run(["sh", script, "in.png", "out.png"], check=True, env={**os.environ, "CNN": "./CNN"})
    assert np.array_equal(load("out.png"), run(rule, image, options=["--engine", "ca"]))
    assert not Path("harm").exists()


def test_graphviz_draws_each_plane_and_template():
    cellc("export", hostile_network(), "--to", "dot", "-o", "net.dot")
    graph = json.loads(subprocess.run(["dot", "-Tjson0", "net.dot"], check=True, capture_output=True).stdout)
    network = json.loads(Path("net.json").read_text())
    nodes = [item for item in graph["objects"] if "pos" in item]
    assert len(nodes) == len(network["inputs"]) + len(network["layers"]) + len(network["outputs"])
    templates = sum(len(layer.get(key, {})) for layer in network["layers"] for key in "AB")
    assert sum(bool(edge.get("label")) for edge in graph["edges"]) == templates


@pytest.mark.parametrize("seed", range(3))
def test_the_classic_hole_filler_is_scipys(seed):
    image = noise((40, 50), 0.45 + 0.05 * seed, seed)
    filled = ndimage.binary_fill_holes(image)
    assert (filled != image).any()
    assert np.array_equal(run(written(HOLE, "HOLE.tem"), image, options=["--boundary", "off"]), filled)


def test_verify_finds_the_hole_fillers_fault_along_the_edge():
    verify = ["verify", RULES / "fill_holes.ca", "--network", written(HOLE, "HOLE.tem"), "--json"]
    assert json.loads(cellc(*verify, status=1).stdout)["verdict"] == "refuted"
    assert json.loads(cellc(*verify, "--boundary", "off").stdout)["verdict"] == "proved"


def test_export_names_its_files_and_spares_its_source():
    Path("out").mkdir()
    printed = cellc("export", RULES / "holes.ca", "--to", "tem", "-o", "out").stdout
    assert set(re.findall(r"wrote (.*)", printed)) == {str(path) for path in Path("out").iterdir()}
    refusal = cellc("export", written(HOLE, "HOLE.tem"), "--to", "tem", "-o", "./HOLE.tem", status=2)
    assert "is the program itself: choose another name" in refusal.stderr
    assert Path("HOLE.tem").read_text() == HOLE
    assert "say which format with --to" in cellc("export", "HOLE.tem", "-o", "x", status=2).stderr
    assert "say where to write with -o" in cellc("export", "HOLE.tem", "--to", "dot", status=2).stderr
