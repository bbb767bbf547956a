"""Exported circuits, run in ngspice, Icarus Verilog and Yosys and held against the ca engine."""
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from conftest import RULES, cellc, noise, run, save, written

LOPSIDED_LIFE = "input a\noutput b = rule(a, \"B3/S23\") xor (a.ne and not a.s)\n"
SWAP = """input a, b
repeat 2 { a, b = b, a xor b.ne }
repeat until stable { a = a or a.w and b }
output a
"""


def outside(*command):
    process = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


def printed_plane(text, shape):
    """The lines `NAME ROW COLUMN VALUE` of the only output, which must give each cell once, saturated."""
    lines = re.findall(r"^[A-Za-z]\w* (\d+) (\d+) (\S+)$", text, re.MULTILINE)
    assert len(lines) == shape[0] * shape[1], text
    values = np.zeros(shape)
    for row, column, value in lines:
        values[int(row), int(column)] = float(value)
    assert np.allclose(abs(values), 1, atol=0.02)
    return values > 0


def export(program, to, path, images, options):
    inputs = [word for i, image in enumerate(images) for word in ("--input", save(f"held{i}.pbm", image))]
    cellc("export", program, "--to", to, "-o", path, *inputs, *options)


def in_ngspice(program, *images, options=()):
    export(program, "spice", "net.cir", images, options)
    return printed_plane(outside("ngspice", "-b", "net.cir"), images[0].shape)


def in_icarus(program, *images, options=()):
    export(program, "verilog", "net.v", images, options)
    outside("iverilog", "-o", "bench", "net.v")
    return printed_plane(outside("vvp", "bench"), images[0].shape)


def check(simulator, program, *images, options=(), compiling=()):
    expected = run(program, *images, options=["--engine", "ca", *options])
    assert expected.any() and not expected.all()
    assert np.array_equal(simulator(program, *images, options=[*options, *compiling]), expected)


def shapes():
    """A ring, a solid block, a cup that is open, and a ring with a tail."""
    rows = """
        ..............
        .####...##....
        .#..#...##..#.
        .#.##.......#.
        .####..#....#.
        .......######.
        ..###.........
        ..#.#..#......
        ..###.#.#.....
        .....#.#...##.
        ...........#..
        #..........##.
    """.split()
    return np.array([[cell == "#" for cell in row] for row in rows])


@pytest.mark.parametrize("simulator", [in_ngspice, in_icarus])
@pytest.mark.parametrize("rule", ["holes", "holed_objects"])
def test_propagation(simulator, rule):
    check(simulator, RULES / f"{rule}.ca", shapes())


@pytest.mark.parametrize("simulator", [in_ngspice, in_icarus])
def test_life_step(simulator):
    check(simulator, RULES / "life.ca", noise((12, 13), 0.4), options=["--set", "steps=1"])


@pytest.mark.parametrize("simulator", [in_ngspice, in_icarus])
@pytest.mark.parametrize("boundary", ["off", "on", "wrap", "copy"])
def test_direction_and_boundary(simulator, boundary):
    check(simulator, written(LOPSIDED_LIFE), noise((5, 6)), options=["--boundary", boundary])


@pytest.mark.parametrize("simulator", [in_ngspice, in_icarus])
@pytest.mark.parametrize("target", ["staged", "single-layer"])
def test_loops_and_swaps(simulator, target):
    check(simulator, written(SWAP), noise((4, 5), 0.3), noise((4, 5), seed=2), compiling=["--target", target])


def test_free_running_glider_needs_no_clock_source():
    glider = np.zeros((8, 8), bool)
    glider[5, 6] = glider[6, 7] = glider[7, 5:] = True
    options = ["--set", "steps=4", "--target", "free-running"]
    moved = in_ngspice(RULES / "life.ca", glider, options=options)
    assert np.array_equal(moved, np.roll(glider, (1, 1), (0, 1)))
    circuit = Path("net.cir").read_text().split("\n.control")[0].lower()
    assert not re.search(r"pwl|pulse|sin\(|\btime\b|^s\d", re.sub(r"^\*.*$", "", circuit, flags=re.M), re.M)
    assert all(len(line.split()) == 4 for line in circuit.splitlines() if re.match(r"[vi]", line))


def test_free_run_until_stable_in_ngspice():
    rule = written("input a\nrepeat until stable { a = a or a.w and not a.n }\noutput a\n")
    check(in_ngspice, rule, noise((3, 4), 0.3, seed=3), compiling=["--target", "free-running"])


def test_discrete_time_template_in_icarus():
    text = "%CNNModel: DT-CNN\n%Setting: IniState:P, Boundary:Periodic\nfeedback 0 0 .5 0 0 0 0 0 0"
    shift = written(text, "t.tem")
    image = noise((5, 7))
    assert np.array_equal(in_icarus(shift, image, options=["--steps", 3]), np.roll(image, (3, -3), (0, 1)))


def test_bench_reads_its_image_at_run_time():
    image = noise((5, 7))
    cellc("export", written(LOPSIDED_LIFE), "--to", "verilog", "--size", "7x5", "-o", "net.v")
    np.savetxt("a.txt", image, fmt="%d", delimiter="")
    outside("iverilog", "-o", "bench", "net.v")
    got = printed_plane(outside("vvp", "bench", "+a=a.txt"), image.shape)
    assert np.array_equal(got, run("rule.ca", image, options=["--engine", "ca"]))


def test_the_gates_that_yosys_makes_compute_the_rule():
    images = noise((3, 4), 0.3), noise((3, 4), seed=2)
    export(written(SWAP), "verilog", "net.v", images, [])
    outside("yosys", "-q", "-p", "synth -noabc -top cnn; check -assert; write_verilog gates.v", "net.v")
    bench = Path("net.v").read_text().split("endmodule", 1)[1].replace("#(W, H) ", "")
    outside("iverilog", "-o", "bench", "gates.v", written(bench, "bench.v"))
    got = printed_plane(outside("vvp", "bench"), images[0].shape)
    assert np.array_equal(got, run("rule.ca", *images, options=["--engine", "ca"]))


@pytest.mark.parametrize("simulator", [in_ngspice, in_icarus])
def test_names_that_are_keywords_or_differ_only_in_case(simulator):
    rule = written("input clock, Clock\ntime = clock.n xor Clock\noutput module = time.e xor clock\n")
    check(simulator, rule, noise((3, 4)), noise((3, 4), seed=2))
