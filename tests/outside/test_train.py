"""`cellc train` and TNN runs, held against Python's exact integers and cddlib's exact polyhedra."""
import json
import math
import re
import subprocess
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import skimage.data
from PIL import Image
from scipy.ndimage import binary_closing, correlate
from scipy.optimize import nnls

from conftest import cellc, load, noise, run, save


def photograph(name):
    return np.asarray(Image.open(Path(skimage.data.data_dir) / f"{name}.png").convert("L"))


def first_states(image, coding="signed"):
    levels, maximum = (~image, 1) if image.dtype == bool else (image, np.iinfo(image.dtype).max)
    return maximum - (2 if coding == "signed" else 1) * levels.astype(np.int64), maximum


def tnn_output(image, template, steps=1, coding="signed", bias=0, **_):
    """The definition, step by step. States are scaled by the common denominator, to stay whole."""
    weights = np.vectorize(Fraction, otypes=[object])(np.array(template, str))
    scale = math.lcm(Fraction(bias).denominator, *(weight.denominator for weight in weights.flat))
    first, maximum = first_states(image, coding)
    if (scale * (np.abs(weights).sum() + abs(Fraction(bias)) + 1)) ** steps * maximum >= 2 ** 62:
        first = first.astype(object)
    states, radius = first, len(weights) // 2
    for step in range(1, steps + 1):
        states = int(Fraction(bias) * maximum * scale ** step) + sum(
            int(weight * scale) * np.roll(states, (radius - y, radius - x), (0, 1))
            for (y, x), weight in np.ndenumerate(weights))
    return (states >= first * scale ** steps).astype(bool)


def windows(image, radius, coding="signed"):
    """Indexed by row, column and place in the window."""
    states, span = first_states(image, coding)[0], range(-radius, radius + 1)
    return np.stack([np.roll(states, (-dy, -dx), (0, 1)) for dy in span for dx in span], -1)


def save_pairs(pairs):
    files = []
    for i, (image, output) in enumerate(pairs):
        Image.fromarray(~image if image.dtype == bool else image).save(f"in{i}.png")
        files += [f"in{i}.png", save(f"out{i}.pbm", output)]
    return files


def train(pairs, *options, coding="signed", status=0):
    """The report, once its TNN and all its certificates have been checked."""
    arguments = [*save_pairs(pairs), "--coding", coding, *options, "-o", "tnn.json", "--json"]
    report = json.loads(cellc("train", *arguments, status=status).stdout)
    for radius, conflict in enumerate(report["conflicts"], 1):
        seen = [windows(image, radius, coding) for image, _ in pairs]
        total = 0
        for pixel in conflict["pixels"]:
            pair, place = pixel["pair"] - 1, (pixel["y"], pixel["x"])
            assert int(pixel["weight"]) > 0 and pixel["on"] == pairs[pair][1][place]
            total += (1 if pixel["on"] else -1) * int(pixel["weight"]) * seen[pair][place].astype(object)
        assert not any(total) and not all(pixel["on"] for pixel in conflict["pixels"])
    if status == 0:
        assert report["locality"] == len(report["conflicts"]) + 1
        assert report["tnn"] == json.loads(Path("tnn.json").read_text())
        for image, output in pairs:
            assert np.array_equal(tnn_output(image, **report["tnn"]), output)
    else:
        assert not Path("tnn.json").exists()
    return report


def planted_template(radius, seed, total=1):
    """A template that sums to about 1 reads edges, and so turns about half of a photograph on."""
    template = np.random.default_rng(seed).integers(-5, 6, (2 * radius + 1,) * 2)
    template[radius, radius] += total - template.sum()
    return template


@pytest.mark.parametrize("radius", [1, 2, 3])
@pytest.mark.parametrize("name, coding, total", [
    ("camera", "signed", 1), ("coins", "unsigned", 1), ("moon", "signed", 0), ("chelsea", "signed", 4)])
def test_planted_templates_on_photographs(name, coding, total, radius):
    image = photograph(name)
    output = tnn_output(image, planted_template(radius, len(name), total), coding=coding)
    assert train([(image, output)], coding=coding)["locality"] == radius
    cellc("run", "tnn.json", "in0.png", "-o", "again.png")
    assert np.array_equal(load("again.png"), output)


def test_a_learned_template_carries_over_to_another_photograph():
    template, seen, unseen = planted_template(2, 7), photograph("camera"), photograph("astronaut")
    tnn = train([(seen, tnn_output(seen, template))])["tnn"]
    assert np.array_equal(tnn_output(unseen, **tnn), tnn_output(unseen, template))
    assert np.array_equal(np.array(tnn["template"], int), template)


@pytest.mark.parametrize("kind", ["photograph", "gray noise", "binary noise"])
def test_nine_in_ten_planted_two_step_templates_come_back(kind):
    found = 0
    for seed in range(10):
        random = np.random.default_rng(seed)
        image = {"photograph": photograph("camera")[100:228, 150:278],
                 "binary noise": noise((32, 32), seed=seed),
                 "gray noise": random.integers(0, 256, (32, 32), np.uint8)}[kind]
        template = planted_template(1, seed) if kind == "photograph" else random.integers(-5, 6, (3, 3))
        report = train([(image, tnn_output(image, template, steps=2))])
        assert report["locality"] == 2
        found += (report["radius"], report["steps"]) == (1, 2)
    assert found >= 9


def test_pairs_of_different_sizes_and_depths_with_a_bias():
    deep = np.random.default_rng(1).integers(0, 65536, (9, 50), np.uint16)
    images = [photograph("coins")[:90, :70], noise((31, 17)), deep, noise((1, 40))]
    pairs = [(image, tnn_output(image, planted_template(1, 3), bias="1/5")) for image in images]
    assert Fraction(train(pairs, "--bias")["tnn"]["bias"]) > 0


def write_tnn(tnn):
    Path("t.json").write_text(json.dumps({"format": "cellc-tnn", "version": 1, **tnn}))


def test_a_run_is_exact_beyond_floating_point():
    tiny = f"1/{10 ** 30}"
    tnn = {"template": [["0", tiny, "0"], ["1/3", "1/3", "1/3"], ["0", f"-{tiny}", "0"]], "steps": 3}
    write_tnn(tnn)
    image = noise((40, 70))
    assert np.array_equal(run("t.json", image), tnn_output(image, **tnn))


@pytest.mark.parametrize("seed", range(8))
def test_the_explained_rule_does_what_the_tnn_does(seed):
    tnn = {"template": [[f"{weight}/3" for weight in row] for row in planted_template(1, seed, seed % 4)],
           "steps": 1 + seed % 3, "coding": ["signed", "unsigned"][seed % 2], "bias": f"{seed // 4}/7"}
    write_tnn(tnn)
    told = json.loads(cellc("explain", "t.json", "-o", "t.ca", "--json").stdout)
    for image in noise((40, 70), seed=seed), noise((2, 3), seed=seed):
        assert np.array_equal(run("t.ca", image, options=["--engine", "ca"]), tnn_output(image, **tnn))
    black, white = ("is on" if tnn_output(np.array([[on]]), **tnn) else "is off" for on in (True, False))
    assert told["notes"][0].replace("ties, and so ", "") == f"A black region {black}. A white region {white}."


@pytest.mark.parametrize("tnn, reason", [
    ({"template": [[1, 1, 1]], "steps": 33}, "Its steps reach 33 cells, and a rule reads at most 32."),
    ({"template": [[str(10 ** 30), "0", "1"]], "steps": 1}, "numbers are too large for the rule language"),
])
def test_a_tnn_that_no_rule_can_say(tnn, reason):
    write_tnn(tnn)
    assert reason in cellc("explain", "t.json", "-o", "t.ca", status=1).stdout
    assert not Path("t.ca").exists()


def shifted(cells, dx, dy):
    return np.roll(cells, (-dy, -dx), (0, 1))


def life(cells):
    count = sum(shifted(cells, dx, dy).astype(int) for dx in (-1, 0, 1) for dy in (-1, 0, 1))
    return (count == 3) | cells & (count == 4)


SOUP = noise((48, 48))
ONE_FLIPPED = np.arange(48 * 48).reshape(48, 48) == 50


@pytest.mark.parametrize("image, output, coding, reason, remedies", [
    (SOUP, SOUP & shifted(SOUP, 1, 0), "signed", "a window and its negative are both off",
     ["--bias", "--model cnn"]),
    (SOUP, ~SOUP & ~shifted(SOUP, 1, 0), "signed", "a window and its negative are both off",
     ["--coding unsigned", "--bias", "--model cnn"]),
    (SOUP, SOUP, "unsigned", "its window is all zero, so it ties",
     ["--coding signed", "--bias", "--model cnn"]),
    (SOUP, life(SOUP), "unsigned", "its window is all zero", ["--model cnn"]),
    (SOUP & False, ONE_FLIPPED, "signed", "two equal windows have different answers: (2, 1) is on", []),
    (SOUP, shifted(SOUP, 2, 0), "signed", "two equal windows", []),
])
def test_a_no_says_why_and_what_would_work(image, output, coding, reason, remedies):
    report = train([(image, output)], "--max-radius", 1, coding=coding, status=1)
    assert [remedy["options"] for remedy in report["remedies"]] == remedies
    process = cellc("train", "in0.png", "out0.pbm", "--max-radius", 1, "--coding", coding, status=1)
    assert process.stdout == "" and reason in process.stderr
    assert "within the radius limit of 1 (--max-radius)" in process.stderr
    for remedy in remedies:
        assert f"help: {remedy} works, at radius" in process.stderr
        kept = ["--coding", coding] if remedy == "--bias" else []
        cellc("train", "in0.png", "out0.pbm", *kept, *remedy.split())


def test_an_output_that_was_not_made_on_a_torus():
    image = photograph("coins")
    states = first_states(image)[0]
    output = correlate(states, np.ones((3, 3), int), mode="nearest") >= 9 * states
    assert train([(image, output)], "--max-radius", 2, status=1)["remedies"] == [
        {"options": "--margin 1", "radius": 1, "sure": True}]
    report = json.loads(cellc("train", "in0.png", "out0.pbm", "--margin", 1, "--json").stdout)
    assert report["pixels"] == output[1:-1, 1:-1].size
    assert report["tnn"]["template"] == [["1", "1", "1"], ["1", "-7", "1"], ["1", "1", "1"]]


@pytest.mark.parametrize("model", ["tnn", "cnn"])
def test_a_fit_to_few_pixels_is_warned_of(model):
    for side, warned in (4, True), (48, False):
        image = noise((side, side))
        files = save_pairs([(image, correlate(image.astype(int), np.ones((3, 3), int), mode="wrap") > 4)])
        assert ("may not carry over" in cellc("train", *files, "--model", model).stderr) == warned


def test_a_no_at_any_radius():
    image = np.array([[True, False] * 2])
    error = cellc("train", *save_pairs([(image, image & False)]), status=1).stderr
    assert "at any radius: the last window holds the whole torus" in error


def test_a_no_with_no_remedy():
    image = photograph("grass")[:30, :30]
    error = cellc("train", *save_pairs([(image, noise((30, 30)))]), "--max-radius", 1, status=1).stderr
    assert "neither --bias nor the other coding works" in error and "a larger --max-radius may work" in error


def test_two_patterns_share_one_origin():
    Path("a.lif").write_text("#Life 1.06\n0 0\n1 0\n5 3\n")
    Path("b.lif").write_text("#Life 1.06\n1 0\n2 0\n6 3\n")
    cellc("train", "a.lif", "b.lif", "--size", "12x12", "--model", "cnn", "-o", "east.json")
    assert np.array_equal(run("east.json", np.eye(6, dtype=bool)), np.eye(6, k=1, dtype=bool))


def test_a_wide_table_is_not_promised():
    files = save_pairs([(SOUP, noise((48, 48), seed=2))])
    error = cellc("train", *files, "--max-radius", 3, status=1).stderr
    assert "help: --model cnn may work, at radius" in error


def train_cnn(image, output, *options):
    """The report. Its rule goes to learned.ca."""
    files = save_pairs([(image, output)])
    report = json.loads(cellc("train", *files, "--model", "cnn", "-o", "cnn.json", "--json", *options).stdout)
    Path("learned.ca").write_text(report["rule"])
    return report


def under(boundary, rule):
    """`rule`, which wraps, with another boundary."""
    mode = {"off": {"constant_values": False}, "on": {"constant_values": True}, "copy": {"mode": "edge"},
            "wrap": {"mode": "wrap"}}[boundary]
    return lambda cells: rule(np.pad(cells, 5, **mode))[5:-5, 5:-5]


@pytest.mark.parametrize("boundary", ["wrap", "off", "on", "copy"])
def test_life_is_learned_from_one_pair_in_two_layers(boundary):
    rule, seen, unseen = under(boundary, life), noise((128, 128), seed=3), noise((50, 90), 0.3, seed=4)
    report = train_cnn(seen, rule(seen))
    assert (report["layer_count"], report["radius"], report["boundary"]) == (2, 1, boundary)
    assert (report["cells"], report["rows_seen"]) == (9, 512)
    assert np.array_equal(run("cnn.json", unseen), rule(unseen))
    assert np.array_equal(run("learned.ca", unseen, options=["--engine", "ca"]), rule(unseen))


def far_parity(cells):
    return shifted(cells, 2, 0) ^ shifted(cells, -1, 2) ^ cells


def wide_majority(cells):
    return sum(shifted(cells, dx, dy).astype(int) for dx in range(-2, 3) for dy in range(-2, 3)) > 12


@pytest.mark.parametrize("rule, cells, layers", [(far_parity, 3, 2), (wide_majority, 25, 1)])
def test_a_sparse_table_carries_over(rule, cells, layers):
    seen, unseen = noise((128, 128), seed=5), noise((60, 60), seed=6)
    report = train_cnn(seen, rule(seen))
    assert (report["radius"], report["cells"], report["layer_count"]) == (2, cells, layers)
    assert np.array_equal(run("cnn.json", unseen), rule(unseen))


@pytest.mark.parametrize("boundary", ["wrap", "off"])
def test_a_rule_of_one_row(boundary):
    rule = under(boundary, lambda cells: shifted(cells, -1, 0) ^ (cells | shifted(cells, 1, 0)))
    seen = np.hstack([noise((1, 99)), [[True]]])
    report = train_cnn(seen, rule(seen))
    assert (report["cells"], report["rows_seen"], report["boundary"]) == (3, 8, boundary)


def test_cells_of_slight_influence_are_kept_and_the_others_dropped():
    seen, unseen = noise((128, 128), seed=5), noise((60, 60), seed=6)
    report = train_cnn(seen, binary_closing(seen), "--margin", 2, "--effort", 0)
    assert report["cells"] == 13
    assert np.mean((run("cnn.json", unseen) != binary_closing(unseen))[2:-2, 2:-2]) < 0.01


def test_the_share_of_the_table_is_told():
    image = noise((16, 16))
    seen = len({tuple(window) for window in windows(image, 1).reshape(-1, 9)})
    text = cellc("train", *save_pairs([(image, life(image))]), "--model", "cnn", "--boundary", "wrap").stdout
    assert f"saw {seen} of 512 rows" in text and "the others are don't-cares" in text


def test_pairs_that_no_rule_gives():
    error = cellc("train", *save_pairs([(SOUP & False, ONE_FLIPPED)]), "--model", "cnn", "--max-radius", 1,
                  status=1).stderr
    assert "no rule of radius 1 or less gives these pairs, under any boundary: (2, 1) is on and" in error


def read_ine(text):
    lines = text[text.index("begin"):].splitlines()
    return [tuple(map(int, line.split())) for line in lines[2:2 + int(lines[1].split()[0])]]


def primitive(row):
    factor = math.gcd(*row) or 1
    return tuple(int(entry) // factor for entry in row)


def is_implied(row, rows):
    """Farkas: it is a sum of the others with no negative weight."""
    return nnls(np.array(rows, float).T, np.array(row, float))[1] < 1e-9


@pytest.mark.parametrize("image, template", [
    (np.random.default_rng(1).integers(0, 256, (1, 300), np.uint8), planted_template(1, 1)),
    (photograph("grass")[:4, :5], planted_template(1, 2)),
    (noise((7, 9)), [[0, 1, 0], [1, 2, 1], [0, 1, 0]]),
    (noise((40, 40)), [[0, 0, 0], [1, 1, -1], [0, 0, 0]]),
    (photograph("camera")[100:164, 200:264], planted_template(1, 3)),
])
def test_the_polyhedron_is_whole_and_irredundant(image, template):
    output = tnn_output(image, template)
    train([(image, output)], "--polyhedron", "all.ine")
    text = Path("all.ine").read_text()
    rows = read_ine(text)
    strict = {int(word) for word in text.split("* strict:")[1].splitlines()[0].split()}
    of_pixels = np.where(output[..., None], 1, -1) * windows(image, 1)
    of_on, of_off = ({primitive(row) for row in of_pixels[side]} for side in (output, ~output))
    for number, row in enumerate(rows, 1):
        assert row[0] == -row[5] and row[1:] in (of_off if number in strict else of_on - of_off)

    faces = [row[1:] for row in rows]
    assert all(is_implied(row, faces) for row in of_on | of_off)
    assert not any(is_implied(face, faces[:i] + faces[i + 1:]) for i, face in enumerate(faces))
    check = subprocess.run(["redcheck_gmp", "all.ine"], capture_output=True, text=True, timeout=60)
    assert re.search(r"Redundant rows are: *\n", check.stdout + check.stderr)


@pytest.mark.parametrize("arguments, message", [
    ("a.pbm", "pairs of files, each an input and then its output, not 1 file"),
    ("a.pbm wide.pbm", "must be of one size: 'a.pbm' is 4x4 and 'wide.pbm' is 5x4"),
    ("a.pbm a.pbm --max-radius 0", "--max-radius for a TNN is from 1 to 10, not 0"),
    ("a.pbm a.pbm --model cnn --max-radius 6", "--max-radius for a CNN is from 0 to 5, not 6"),
    ("a.pbm a.pbm --model cnn --bias", "--bias is for --model tnn"),
    ("a.pbm a.pbm --boundary off", "a boundary other than wrap is for --model cnn"),
    ("a.pbm a.pbm -o a.pbm", "'a.pbm' names another kind of file: write the network to a .json file"),
    ("a.pbm a.pbm -o t.json --polyhedron t.json", "the TNN and its polyhedron need a file each"),
    ("a.pbm a.pbm --margin 2", "--margin 2 leaves no pixel to learn from"),
    ("a.pbm a.pbm --size 9x9", "--size places pairs of patterns"),
])
def test_bad_usage(arguments, message):
    save("a.pbm", noise((4, 4)))
    save("wide.pbm", noise((4, 5)))
    assert message in cellc("train", *arguments.split(), status=2).stderr
