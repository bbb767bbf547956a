"""Rule strings, .rule files and patterns against Golly's bgolly, and Golly's own collection."""
import base64
import gzip
import json
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from conftest import COMMAND, RULES, cellc, run

GOLLY = Path("/usr/share/golly")
HEIGHT, WIDTH = 23, 38
ENGINES = ("ca", "ode")


def soup(seed=1, density=0.45):
    return (np.random.default_rng(seed).random((HEIGHT, WIDTH)) < density).astype(int)


def write_rle(path, states, rule):
    """Centred where Golly centres a bounded grid."""
    height, width = states.shape
    letters = "bo" if states.max() < 2 else ".ABC"
    rows = "$\n".join("".join(letters[state] for state in row) for row in states)
    Path(path).write_text(f"#CXRLE Pos={-(width // 2)},{-(height // 2)}\n"
                          f"x = {width}, y = {height}, rule = {rule}\n{rows}!\n")
    return path


def read_rle(path):
    """The states inside the least box that holds them all, since bgolly does not say where that lies."""
    body = "".join(line for line in Path(path).read_text().splitlines() if not line.startswith(("#", "x")))
    cells, x, y = [], 0, 0
    for digits, letter in re.findall(r"(\d*)(\D)", body.split("!")[0]):
        count = int(digits or 1)
        if letter not in "b.$":
            cells += [(y, x + i, "oBC".index(letter.replace("A", "o")) + 1) for i in range(count)]
        x, y = (0, y + count) if letter == "$" else (x + count, y)
    rows, columns, states = np.array(cells).T
    box = np.zeros((np.ptp(rows) + 1, np.ptp(columns) + 1), int)
    box[rows - rows.min(), columns - columns.min()] = states
    return box


def bgolly(pattern, steps, algorithm="QuickLife", rules="."):
    subprocess.run(["bgolly", "-q", "-q", "-a", algorithm, "-s", f"{rules}/", "-m", str(steps),
                    "-o", "golly.rle", str(pattern)], check=True, capture_output=True, timeout=120)
    return read_rle("golly.rle")


def check(arguments, expected, engines=ENGINES):
    for engine in engines:
        cellc("run", *arguments, "--engine", engine, "-o", "cellc.rle")
        assert np.array_equal(read_rle("cellc.rle"), expected), engine


def random_map(entries, seed):
    """Without B0."""
    table = np.random.default_rng(seed).integers(0, 2, entries)
    table[0] = 0
    return "MAP" + base64.b64encode(np.packbits(table).tobytes()).decode().rstrip("=")


@pytest.mark.parametrize("rule", [
    "B3/S23", "b36s23", "S23/B3", "34/34", "3/23", "B2/S", "/2", "B3678/S34678", "B13/S012V", "B2/S34H",
    "B2-a/S12", "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e", "B2kn3cnry4ejnqty5-ckn6ak/S1c2ik3-ai4akrw5jy6cen7c",
    random_map(512, 1), random_map(128, 2), random_map(32, 3)])
def test_rule_strings_on_a_torus(rule):
    rule += f":T{WIDTH},{HEIGHT}"
    pattern = write_rle("soup.rle", soup(), rule)
    check(("--rule", rule, pattern, "--steps", 5), bgolly(pattern, 5))


@pytest.mark.parametrize("grid", [f":P{WIDTH},{HEIGHT}", f":T0,{HEIGHT}", f":P{WIDTH},0", ":T50", ""])
def test_other_grids(grid):
    pattern = write_rle("soup.rle", soup(), "B36/S23" + grid)
    check((pattern, "--steps", 12), bgolly(pattern, 12))


@pytest.mark.parametrize("rule, in_golly", [
    ("R5,C0,M1,S34..58,B34..45,NM", None), ("R3,C2,M0,S8..14,B9..12,NN", None),
    ("R4,C0,M1,S20..38,B20..28,NC", None), ("2,7,9,7,12", "R2,C0,M1,S7..12,B7..9,NM"),
    ("r2b7t9s7t12", "R2,C0,M1,S7..12,B7..9,NM"), ("R2,C0,S6-8,9,10-11,B7-9", "R2,C0,M0,S6..11,B7..9,NM")])
def test_larger_than_life(rule, in_golly):
    grid = f":T{WIDTH},{HEIGHT}"
    pattern = write_rle("soup.rle", soup(), (in_golly or rule) + grid)
    check(("--rule", rule + grid, pattern, "--steps", 4), bgolly(pattern, 4, "Larger than Life"))


@pytest.mark.parametrize("rule, steps", [("B013/S23", 4), ("B013/S23", 5), ("B0124/S18", 3), ("B02/S1V", 3)])
def test_b0_rules_give_the_true_state(rule, steps):
    """Golly keeps the background off by complementing: every generation with S8, else the odd ones."""
    always, cells = rule.endswith("8"), soup()
    rule += f":T{WIDTH},{HEIGHT}"
    shown = bgolly(write_rle("shown.rle", 1 - cells if always else cells, rule), steps)
    assert shown.shape == cells.shape
    check((write_rle("soup.rle", cells, rule), "--steps", steps), 1 - shown if always or steps % 2 else shown)


@pytest.mark.parametrize("code", [1, 30, 45, 110, 201])
def test_wolfram_codes_step_every_row(code):
    cells = expected = soup()
    for _ in range(6):
        expected = code >> (4 * np.roll(expected, 1, 1) + 2 * expected + np.roll(expected, -1, 1)) & 1
    for engine in ENGINES:
        options = ("--steps", 6, "--engine", engine)
        assert np.array_equal(run(f"--rule=W{code}:T{WIDTH},{HEIGHT}", cells, options=options), expected)


@pytest.mark.parametrize("code", [30, 110])
def test_wolfram_codes_give_the_rows_that_golly_draws(code):
    row = soup()[:1]
    drawing = bgolly(write_rle("row.rle", row, f"W{code}"), 9)
    check((write_rle("row.rle", row, f"W{code}"), "--steps", 9), np.trim_zeros(drawing[-1])[None])


TABLES = {
    ("Moore", 8): ("none", "rotate4", "rotate8", "rotate4reflect", "rotate8reflect", "reflect_horizontal",
                   "permute"),
    ("vonNeumann", 4): ("none", "rotate4", "rotate4reflect", "reflect_horizontal", "permute"),
    ("hexagonal", 6): ("none", "rotate2", "rotate3", "rotate6", "rotate6reflect", "permute"),
    ("oneDimensional", 2): ("none", "reflect", "permute"),
}


def check_rule_file(path, engines):
    pattern = write_rle("soup.rle", soup(), f"{path.stem}:T{WIDTH},{HEIGHT}")
    expected = bgolly(pattern, 3, "RuleLoader", path.parent)
    assert not np.array_equal(expected, soup())
    check((path, pattern, "--steps", 3), expected, engines)


@pytest.mark.parametrize("layout, symmetry", [(layout, one) for layout in TABLES for one in TABLES[layout]])
def test_random_tables(layout, symmetry):
    name, ring = layout
    random = np.random.default_rng([ring, len(symmetry)])
    lines = ["0," * (ring + 1) + "0"]
    for centre in [0, 1] * (ring // 2):
        columns = ["0", "1", *random.choice(list("0011abc"), ring - 2)]
        lines.append(",".join([str(centre), *random.permutation(columns), str(1 - centre)]))
    Path("Random.rule").write_text(f"@RULE Random\n@TABLE\nn_states:2\nneighborhood:{name}\n"
                                   f"symmetries:{symmetry}\nvar a={{0,1}}\nvar b={{0,1}}\nvar c={{0,1}}\n"
                                   + "\n".join(lines) + "\n")
    check_rule_file(Path("Random.rule"), ENGINES if symmetry in ("none", "permute") else ("ca",))


@pytest.mark.parametrize("neighbours", [4, 8])
def test_random_trees(neighbours):
    random = np.random.default_rng(neighbours)
    nodes = ["1 0 1", "1 1 0", "1 0 0"]
    for level in range(2, neighbours + 2):
        below = len(nodes) - 3
        for i in range(1 if level == neighbours + 1 else 3):
            nodes.append(f"{level} {below + i} {below + (i + random.integers(1, 3)) % 3}")
    Path("Random.rule").write_text(f"@RULE Random\n@TREE\nnum_states=2\nnum_neighbors={neighbours}\n"
                                   f"num_nodes={len(nodes)}\n" + "\n".join(nodes) + "\n")
    check_rule_file(Path("Random.rule"), ENGINES)


def test_gollys_rule_files_run_or_are_refused_for_their_states():
    write_rle("dot.rle", np.ones((1, 1), int), "B3/S23")
    two_state = []
    for path in sorted((GOLLY / "Rules").glob("*.rule")):
        if re.search(r"^(n_states:|num_states=)\s*2\s", path.read_text(errors="replace"), re.M):
            two_state.append(path)
            check_rule_file(path, ("ca",))
        else:
            assert re.search("states, and cellc takes two-state|neither @TABLE nor @TREE",
                             cellc("run", path, "dot.rle", status=2).stderr)
    assert two_state


@pytest.mark.parametrize("program, rule, weights", [("brians_brain", "BriansBrain", (6, 2, 2)),
                                                    ("wireworld", "WireWorld", (10, 1, 1, 8))])
def test_state_k_of_a_pattern_is_plane_k(program, rule, weights):
    shares = np.divide(weights, sum(weights))
    states = np.random.default_rng(5).choice(len(weights), (HEIGHT, WIDTH), p=shares)
    pattern = write_rle("states.rle", states, f"{rule}:P{WIDTH},{HEIGHT}")
    expected = bgolly(pattern, 15, "RuleLoader", GOLLY / "Rules")
    assert expected.max() == len(weights) - 1
    check((RULES / f"{program}.ca", pattern, "--set", "steps=15"), expected)


def test_the_librarys_life():
    pattern = write_rle("soup.rle", soup(), f"B3/S23:T{WIDTH},{HEIGHT}")
    check((RULES / "life.ca", pattern), bgolly(pattern, 100))


def algorithm_for(rule):
    if (GOLLY / "Rules" / f"{rule}.rule").exists():
        return "RuleLoader"
    return "Larger than Life" if "," in rule else "QuickLife"


def test_gollys_patterns_load_or_say_why_not_and_a_sample_evolves_alike():
    small = []
    for path in sorted((GOLLY / "Patterns").rglob("*")):
        if not path.name.endswith((".rle", ".rle.gz", ".lif")):
            continue
        with (gzip.open if path.read_bytes()[:2] == b"\x1f\x8b" else open)(path, "rb") as file:
            header = re.search(rb"(?:^|\r)x.*?rule *= *([^\s:]+)", file.read(200_000), re.M)
        rule = header[1].decode() if header else "B3/S23"
        if rule in ("JvN29", "Nobili32", "Hutton32"):  # Built into Golly; the names count their states.
            continue
        process = subprocess.run([COMMAND, "run", path, "--steps", "0", "--engine", "ca", "--json"],
                                 capture_output=True, text=True)
        if process.returncode != 0:
            assert re.search("its topology is|over the limit|cellc takes two-state", process.stderr), path
            continue
        report = json.loads(process.stdout)
        assert report["outputs"]["cells"]["on"] > 0, path
        if report["width"] * report["height"] < 100_000 and not re.match("(?i)b0|w|.*_", rule):
            small.append((path, algorithm_for(rule)))
    assert len(small) > 80
    for i, (path, algorithm) in enumerate(small[::4]):
        expected = bgolly(path, 20, algorithm, GOLLY / "Rules")
        check((path, "--steps", 20), expected, ENGINES if i % 4 == 0 else ("ca",))
