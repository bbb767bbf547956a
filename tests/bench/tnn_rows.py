"""Training and running a TNN, as whole processes, against SciPy's calls alone."""
import json
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import scipy.ndimage
import scipy.optimize
import skimage.data
from numpy.typing import NDArray
from PIL import Image

import images
from measure import CELLC, Bound, Row, best_time, peak_megabytes, process_time, require

Whole = NDArray[np.int32]


def planted_template(radius: int) -> Whole:
    """It sums to 1, so that about half of a photograph is on."""
    template = np.random.default_rng(1).integers(-5, 6, (2 * radius + 1,) * 2).astype(np.int32)
    template[radius, radius] += 1 - template.sum()
    return template


def save_photograph(path: Path, side: int) -> Whole:
    """Returns its states."""
    levels = images.tiled(skimage.data.camera(), side)
    Image.fromarray(levels).save(path)
    return 255 - 2 * levels.astype(np.int32)


def scipy_run(states: Whole, template: Whole) -> images.Cells:
    return np.asarray(scipy.ndimage.correlate(states, template, mode="wrap") >= states)


def highs_seconds(states: Whole, output: images.Cells, radius: int) -> float:
    """The unknown is the template less 1 at its centre. It may be scaled, so `< 0` becomes `<= -1`."""
    span = range(-radius, radius + 1)
    windows = np.stack([np.roll(states, (-dy, -dx), (0, 1)).ravel() for dy in span for dx in span], 1)
    on = output.ravel()
    left, right = np.where(on[:, None], -1.0, 1.0) * windows, np.where(on, 0.0, -1.0)
    start = time.perf_counter()
    result = scipy.optimize.linprog(np.zeros(left.shape[1]), left, right, bounds=(None, None), method="highs")
    seconds = time.perf_counter() - start
    require(result.success, "whether a template exists")
    return seconds


def training_row(folder: Path) -> Row:
    photograph, model = folder / "photograph.png", folder / "learned.json"
    states = save_photograph(photograph, 512)
    output = scipy_run(states, planted_template(2))
    wanted = images.save(folder / "wanted.pbm", output)
    seconds = process_time(CELLC, "train", photograph, wanted, "-o", model)
    learned = np.array(json.loads(model.read_text())["template"]).astype(np.int32)
    require(learned.shape == (5, 5) and np.array_equal(scipy_run(states, learned), output), "training")
    return Row("`train`: a gray pair of locality 2, 512²", "SciPy's HiGHS", seconds,
               highs_seconds(states, output, 2), 10)


def running_row(folder: Path) -> Row:
    photograph, model, result = folder / "photograph.pgm", folder / "tnn.json", folder / "result.pbm"
    states, template = save_photograph(photograph, 4096), planted_template(2)
    model.write_text(json.dumps({"format": "cellc-tnn", "version": 1, "steps": 1,
                                 "template": template.tolist()}))
    seconds = process_time(CELLC, "run", model, photograph, "-o", result)
    require(np.array_equal(images.load(result), scipy_run(states, template)), "a TNN's output")
    return Row("TNN: a 5x5 template on a photograph, 4096²", "SciPy's `correlate`", seconds,
               best_time(lambda: scipy_run(states, template)), 2)


def growth_bounds(folder: Path) -> Iterator[Bound]:
    """Four times the pixels may cost four times as much, with a little room for noise."""
    costs = []
    for side in 2048, 4096:
        output = scipy_run(save_photograph(folder / "photograph.pgm", side), planted_template(2))
        command = CELLC, "train", folder / "photograph.pgm", images.save(folder / "wanted.pbm", output)
        costs.append((process_time(*command), peak_megabytes(*command)))
    for name, small, large in zip(("time", "memory"), *costs):
        yield Bound(f"`train`: {name} for a pair of 4096² against one of 2048²", large / small, 4.5, "x")


def rows(folder: Path) -> Iterator[Row | Bound]:
    yield training_row(folder)
    yield running_row(folder)
    yield from growth_bounds(folder)
