"""The rules of the library against SciPy, scikit-image and plain geometry."""
import itertools
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import skimage.data
import skimage.morphology
import skimage.segmentation
from scipy import integrate, ndimage

from conftest import RULES, cellc, load, run, save

ENGINES = ("ode", "dt", "ca")
SQUARE = np.ones((3, 3), bool)
CROSS = ndimage.generate_binary_structure(2, 1)


def noise(height, width, density, seed=1):
    return np.random.default_rng([seed, height, width]).random((height, width)) < density


def serpentine(side):
    """Walls round one corridor, which opens at the top left and is cut near its end."""
    cells = np.ones((side, side), bool)
    cells[1:-1:2, 1:-1] = False
    cells[0:-1:4, 1] = False
    cells[2:-1:4, -2] = False
    cells[side - 5, side // 2] = True
    return cells


@cache
def images():
    scans = Path(skimage.data.data_dir)
    return {"text": load(scans / "bw_text.png"), "horse": load(scans / "horse.png"),
            "corridor": serpentine(200), "wire": ~serpentine(200),
            "sparse": noise(90, 130, 0.3), "dense": noise(130, 90, 0.5),
            "one_on": np.ones((1, 1), bool), "one_off": np.zeros((1, 1), bool),
            "row": noise(1, 9, 0.6), "column": noise(9, 1, 0.6),
            **{f"wide{width}": noise(17, width, 0.45) for width in (63, 64, 65)}}


def run_on_all(program, pictures, engine, *options):
    """One process for all the pictures."""
    paths = [save(f"{name}.pbm", cells) for name, cells in pictures.items()]
    cellc("run", program, *paths, "-o", "out_{}.pbm", "--engine", engine, *options)
    return {name: load(f"out_{name}.pbm") for name in pictures}


def check(program, reference, pictures, engines=ENGINES, options=()):
    expected = {name: reference(cells) for name, cells in pictures.items()}
    assert any(cells.any() and not cells.all() for cells in expected.values())
    for engine in engines:
        for name, cells in run_on_all(program, pictures, engine, *options).items():
            assert np.array_equal(cells, expected[name]), f"{name} under {engine}"


def neighbours(cells):
    return ndimage.correlate(cells.astype(int), SQUARE.astype(int), mode="constant") - cells


def objects_that_hold(cells, seeds):
    labels, _ = ndimage.label(cells, SQUARE)
    return cells & np.isin(labels, labels[seeds & cells])


def holes(cells):
    return ndimage.binary_fill_holes(cells) & ~cells


def large_objects(cells):
    filled = ndimage.binary_fill_holes(cells)
    return cells & objects_that_hold(filled, ndimage.binary_erosion(filled, SQUARE))


def octagon(cells):
    y, x = np.indices(cells.shape)
    hull = np.full(cells.shape, cells.any())
    for measure in (x, y, x + y, x - y) if cells.any() else ():
        hull &= (measure[cells].min() <= measure) & (measure <= measure[cells].max())
    return hull


def largest_object(cells):
    labels, count = ndimage.label(cells, CROSS)
    return labels == 1 + np.argmax(np.bincount(labels.ravel())[1:]) if count else cells


def ring(cells):
    """The eight neighbours of each cell, clockwise from the north."""
    padded = np.pad(cells, 1)
    steps = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))
    return np.array([np.roll(padded, (-dy, -dx), (0, 1))[1:-1, 1:-1] for dy, dx in steps])


def junctions(cells):
    return cells & ((ring(cells) != np.roll(ring(cells), 1, 0)).sum(0) >= 6)


def prune(cells):
    stub = [[0, 1, 0], [0, 1, 0], [0, 0, 0]]
    space = [[0, 0, 0], [1, 0, 1], [1, 1, 1]]
    for _ in range(3):
        padded = np.pad(cells, 1)
        stubs = [ndimage.binary_hit_or_miss(padded, np.rot90(stub, k), np.rot90(space, k)) for k in range(4)]
        cells = cells & (neighbours(cells) > 1) & ~np.any(stubs, 0)[1:-1, 1:-1]
    return cells


def clear_border(cells):
    return cells & skimage.segmentation.clear_border(ndimage.label(cells, SQUARE)[0]).astype(bool)


PAPER = {
    "holes": holes,
    "holed_objects": lambda x: objects_that_hold(x, ndimage.binary_dilation(holes(x), SQUARE)),
    "large_objects": large_objects,
    "corners": lambda x: x & (neighbours(x) < 5),
}

LIBRARY = {
    "dilate": lambda x: ndimage.binary_dilation(x, SQUARE),
    "erode": lambda x: ndimage.binary_erosion(x, SQUARE),
    "open": lambda x: ndimage.binary_opening(x, SQUARE),
    "close": lambda x: x | ndimage.binary_closing(x, SQUARE),
    "morphology": lambda x: ndimage.binary_dilation(x, SQUARE) & ~ndimage.binary_erosion(x, SQUARE),
    "despeckle": lambda x: np.where(x, neighbours(x) > 0, neighbours(x) == 8),
    "edges": lambda x: x & ~ndimage.binary_erosion(x, SQUARE),
    "fill_holes": ndimage.binary_fill_holes,
    "clear_border": clear_border,
    "shadow": lambda x: np.logical_or.accumulate(x[:, ::-1], 1)[:, ::-1],
    "isolated_points": lambda x: x & (neighbours(x) == 0),
    "end_points": lambda x: x & (neighbours(x) == 1),
    "junctions": junctions,
    "prune": prune,
    "majority": lambda x: ndimage.median_filter(x, 3, mode="constant"),
    "projection": lambda x: np.sort(x, 1),
    "exact_hull": octagon,
    "thin": skimage.morphology.thin,
}


@pytest.mark.parametrize("name", PAPER)
def test_the_papers_rules(name):
    check(RULES / f"{name}.ca", PAPER[name], images())


def test_octagonal_hull():
    check(RULES / "octagonal_hull.ca", octagon, {name: largest_object(x) for name, x in images().items()})


@pytest.mark.parametrize("engine", ENGINES)
def test_marked_objects(engine):
    for name, cells in images().items():
        marker = noise(*cells.shape, 0.01 + 1 / cells.size, seed=2)
        expected = cells & objects_that_hold(ndimage.binary_fill_holes(cells), marker)
        found = run(RULES / "marked_objects.ca", cells, marker, options=("--engine", engine))
        assert np.array_equal(found, expected), name


@pytest.mark.parametrize("name", LIBRARY)
def test_the_library(name):
    pictures = {key: cells for key, cells in images().items() if key not in ("horse", "corridor", "wire")}
    pictures.update(text=images()["text"][20:120, 30:200], horse=images()["horse"][::4, ::4],
                    specks=noise(40, 70, 0.002), blots=~noise(40, 70, 0.1))
    check(RULES / f"{name}.ca", LIBRARY[name], pictures, ("ode", "ca"))


@pytest.mark.parametrize("engine", ("ode", "ca"))
def test_reconstruction(engine):
    cells = images()["text"]
    marker = noise(*cells.shape, 0.01)
    expected = skimage.morphology.reconstruction((marker & cells).astype(int), cells.astype(int)) > 0
    found = run(RULES / "reconstruct.ca", cells, marker, options=("--engine", engine))
    assert np.array_equal(found, expected)


def test_thinning_keeps_every_object_and_hole():
    for name, thin in run_on_all(RULES / "thin.ca", images(), "ca").items():
        cells = images()[name]
        assert not (thin & ~cells).any()
        assert ndimage.label(thin, SQUARE)[1] == ndimage.label(cells, SQUARE)[1], name
        assert ndimage.label(~np.pad(thin, 1))[1] == ndimage.label(~np.pad(cells, 1))[1], name


@pytest.mark.parametrize("boundary", ("off", "on", "wrap", "copy"))
def test_open_only_removes_and_close_only_adds(boundary):
    Path("both.ca").write_text('import "morphology.ca"\ninput x\nN = {e, ne, [2, 0]}\n'
                               "output opened, closed = open(x, N), close(x, N)")
    cells = noise(30, 40, 0.6)
    cellc("run", "both.ca", save("x.pbm", cells), "--boundary", boundary,
          "-o", "opened=opened.pbm", "-o", "closed=closed.pbm")
    opened, closed = load("opened.pbm"), load("closed.pbm")
    assert (opened <= cells).all() and (cells <= closed).all()
    shape = np.array([[0, 0, 0, 1, 0], [0, 0, 0, 1, 1], [0, 0, 0, 0, 0]], bool)
    inner = np.s_[4:-4, 4:-4]
    assert np.array_equal(opened[inner], ndimage.binary_opening(cells, shape)[inner])
    assert np.array_equal(closed[inner], ndimage.binary_closing(cells, shape)[inner])


def test_radon_sorts_every_row_of_ten_and_wide_random_rows():
    rows = np.array(list(itertools.product((False, True), repeat=10)))
    check(RULES / "radon.ca", lambda x: np.sort(x, 1), {"all": rows, "wide": noise(40, 64, 0.5)}, ("ode",))
    cellc("verify", RULES / "projection.ca", "--network", RULES / "radon.ca")


def test_noisy_corners_follow_scipys_integrator():
    clean = np.zeros((24, 30), bool)
    clean[4:12, 5:25] = clean[12:20, 5:13] = True
    gray = np.clip(2.0 * clean - 1 + np.random.default_rng(3).normal(0, 0.55, clean.shape), -1, 1)
    feedback = np.array([[0, 1, 0], [1, 2, 1], [0, 1, 0]], float)

    def slope(_, states):
        outputs = np.clip(states.reshape(gray.shape), -1, 1)
        return ndimage.correlate(outputs, feedback, mode="constant", cval=-1).ravel() - states

    settled = integrate.solve_ivp(slope, (0, 40), gray.ravel(), rtol=1e-6).y[:, -1].reshape(gray.shape) > 0
    np.save("gray.npy", gray)
    cellc("run", RULES / "noisy_corners.ca", "gray.npy", "-o", "corners.pbm")
    assert np.array_equal(load("corners.pbm"), PAPER["corners"](settled))


@pytest.mark.parametrize("engine", ENGINES)
def test_a_loop_that_cycles_is_reported_with_its_period(engine):
    Path("round.ca").write_text("boundary wrap\ninput x\nrepeat until stable { x = x.w }\noutput x")
    failure = cellc("run", "round.ca", save("x.pbm", np.eye(7)), "--engine", engine, status=1)
    assert "period" in failure.stderr and " 7" in failure.stderr


@pytest.mark.parametrize("engine", ENGINES)
def test_a_template_file_chains_with_rules(engine):
    Path("fill.tem").write_text("neighborhood: 1\nfeedback: 0 1 0  1 3 1  0 1 0\n"
                                "control: 0 0 0  0 4 0  0 0 0\ncurrent: -1\n")
    Path("chain.ca").write_text('input x\nthick = any(x, {c, e})\n'
                                'filled = template("fill.tem", thick, initial: on, boundary: off)\n'
                                "output holes = filled and not thick")
    cells = noise(30, 70, 0.3)
    expected = holes(cells | ring(cells)[2])
    assert np.array_equal(run("chain.ca", cells, options=("--engine", engine)), expected)


def test_a_rule_file_compiles_the_same_however_it_was_saved():
    text = (RULES / "radon.ca").read_text() + (RULES / "thin.ca").read_text().split("input image")[0]
    networks = set()
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n"), text.replace("  ", "\t").rstrip()):
        Path("rule.ca").write_bytes(saved.encode())
        cellc("compile", "rule.ca", "-o", "net.json")
        networks.add(Path("net.json").read_text())
    assert len(networks) == 1


def test_a_mistake_ends_with_status_2_and_leaves_no_output():
    Path("bad.ca").write_text("input x\noutput y = x and z\n")
    failure = cellc("run", "bad.ca", save("x.pbm", np.eye(3)), "-o", "y.pbm", status=2)
    assert failure.stderr.startswith("bad.ca:2:18: error: unknown name 'z'\n  2 | output y = x and z\n")
    assert not Path("y.pbm").exists()
