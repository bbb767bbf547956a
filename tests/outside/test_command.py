"""The command's habits: help, exit statuses, terminals, Ctrl-C, many images, and writes that fail."""
import json
import os
import pty
import re
import resource
import select
import shlex
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

from conftest import COMMAND, RULES, cellc, load, save, write_network, written

COMMANDS = ["compile", "run", "verify", "explain", "export", "train", "report"]
HOLES = RULES / "holes.ca"


def noise(seed, shape=(30, 41)):
    return np.random.default_rng(seed).random(shape) < 0.55


def holes_of(image):
    return ndimage.binary_fill_holes(image) & ~image


def read_until(terminal, wanted):
    """What a terminal has shown by the time that it shows `wanted`, or is closed."""
    shown = b""
    while wanted not in shown and select.select([terminal], [], [], 120)[0]:
        try:
            shown += os.read(terminal, 4096)
        except OSError:
            break
    return shown


def holes_under_limit(image, kind, limit):
    return subprocess.run([COMMAND, "run", HOLES, image, "-o", "out.pbm"], capture_output=True, text=True,
                          preexec_fn=lambda: resource.setrlimit(kind, (limit, limit)))


def start_on_terminal(*arguments, **environment):
    terminal, other_end = pty.openpty()
    inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    process = subprocess.Popen([COMMAND, *map(str, arguments)], stdout=other_end, stderr=other_end,
                               env={**inherited, **environment})
    os.close(other_end)
    return process, terminal


def test_version_and_help():
    assert re.fullmatch(r"cellc \d+\.\d+\.\d+\n", cellc("--version").stdout)
    assert all(f"\n  {command} " in cellc("--help").stdout for command in COMMANDS)
    assert "name a command" in cellc(status=2).stderr
    assert cellc("help").stdout == cellc("--help").stdout
    assert cellc("help", "run").stdout == cellc("run", "--help").stdout


def test_help_lists_the_export_formats():
    assert "spice, verilog, golly" in cellc("export", "--help").stdout


def test_compile_options_on_a_network_get_a_warning():
    network = write_network({"name": "y", "B": {"u": [[2]]}})
    assert cellc("compile", network).stderr == ""
    assert "do not change 'net.json'" in cellc("compile", network, "--min-robustness", 0.1).stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples_that_use_its_options(command):
    options, examples = cellc(command, "--help").stdout.split("Examples:\n")
    assert examples.strip()
    for example in examples.strip().splitlines():
        words = shlex.split(example)
        assert words[:2] == ["cellc", command]
        assert all(word.split("=")[0] in options for word in words if word.startswith("-"))


@pytest.mark.parametrize("arguments, message", [
    ("complie", "unknown command 'complie'; did you mean 'compile'?"),
    ("run holes.ca a.pbm --egnine ca", "unknown option '--egnine'; did you mean '--engine'?"),
    ("run holes.ca a.pbm --engine fast", "--engine: 'fast' is not one of ode, dt, ca"),
    ("run holes.ca a.pbm --threads 0", "--threads: '0' is not a whole number from 1 to 1024"),
    ("run holes.ca", "no file is given for the input 'image'"),
    ("run holes.ca lost.png -o out.pbm", "cannot read 'lost.png': No such file or directory"),
    ("run holes.ca junk.png -o out.pbm", "cannot read 'junk.png': it is not a PBM"),
    ("run holes.ca a.pbm -o out.xyz", "cannot write 'out.xyz': the ending picks the format"),
    ("run holes.ca a.pbm -o nowhere/out.pbm", "cannot write 'nowhere/out.pbm'"),
    ("run holes.ca a.pbm a.pbm -o out.pbm", "to run it on each of many images"),
    ("run holes.ca imag=a.pbm", "no input is called 'imag'"),
    ("run marked_objects.ca a.pbm wide.pbm -o out.pbm", "'a.pbm' is 41x30 and 'wide.pbm' is 50x30"),
    ("run a.pbm holes.ca", "'a.pbm' is a picture: name the program first"),
    ("run life.ca a.pbm --steps 3", "to set a param, write --set steps=N"),
    ("run holes.ca a.pbm --engine dt --until 2", "--until and --tolerance are for the ode engine"),
    ("compile B3/S23", "there is no file 'B3/S23'; for the rule string, write --rule B3/S23"),
    ("verify holes.ca net.json", "'net.json' is not an image: to check it, write --network net.json"),
    ("compile holes.ca edges.ca", "'edges.ca' is one too many"),
])
def test_bad_usage_names_its_cause_and_writes_nothing(arguments, message):
    save("a.pbm", noise(1))
    save("wide.pbm", noise(1, (30, 50)))
    Path("junk.png").write_text("not a picture")
    process = cellc(*arguments.split(), status=2)
    assert message in process.stderr
    assert process.stdout == ""
    assert sorted(os.listdir()) == ["a.pbm", "junk.png", "wide.pbm"]


@pytest.mark.parametrize("arguments, message", [
    ("compile rule.ca -o rule.ca", "'rule.ca' names another kind of file: write the network to a .json file"),
    ("explain rule.ca -o a.pbm", "'a.pbm' names another kind of file: write the rule to a .ca file"),
    ("explain rule.ca -o ./rule.ca", "'./rule.ca' is the program itself: choose another name"),
    ("run rule.ca a.pbm --states a.pbm", "write the states to a .npy file"),
    ("run rule.ca a.pbm -o {}.pbm", "'a.pbm' is an input: choose another name"),
    ("export rule.ca --to spice --input a.pbm -o a.pbm", "'a.pbm' is an input: choose another name"),
    ("train a.pbm a.pbm --polyhedron rule.ca", "write the polyhedron to a .ine file"),
    ("compile rule.ca -o ''", "--output: the value is empty"),
])
def test_a_slip_does_not_cost_the_user_a_file(arguments, message):
    files = [Path(written("input x  # A note.\noutput y = not x\n")), Path(save("a.pbm", noise(1, (3, 3))))]
    before = [file.read_bytes() for file in files]
    assert message in cellc(*shlex.split(arguments), status=2).stderr
    assert [file.read_bytes() for file in files] == before


def test_a_mistake_in_a_rule_has_its_place_and_a_caret():
    written("input image\noutput out = not imgae\n", "typo.ca")
    lines = cellc("compile", "typo.ca", "-o", "net.json", status=2).stderr.splitlines()
    assert lines[0].startswith("typo.ca:2:18: error: ")
    assert lines[2].index("^") == lines[1].index("imgae")
    assert not Path("net.json").exists()


def test_json_is_one_object_even_for_an_error():
    image = noise(2)
    report = json.loads(cellc("run", HOLES, save("a.pbm", image), "--json").stdout)
    assert report["outputs"]["holes"]["on"] == holes_of(image).sum()
    assert json.loads(cellc("compile", HOLES, "--json").stdout)["layer_count"] == 2
    assert "lost.pbm" in json.loads(cellc("run", HOLES, "lost.pbm", "--json", status=2).stdout)["error"]


def test_a_stored_network_runs_as_its_rule():
    cellc("compile", HOLES, "-o", "net.json")
    cellc("run", "net.json", save("a.pbm", noise(3)), "-o", "out.pbm")
    assert (load("out.pbm") == holes_of(noise(3))).all()


def test_an_edited_network_does_not_keep_its_old_robustness():
    cellc("compile", HOLES, "-o", "net.json")
    network = json.loads(Path("net.json").read_text())
    network["layers"][1]["I"] = 0  # Now the two inputs can cancel.
    Path("net.json").write_text(json.dumps(network))
    layers = json.loads(cellc("compile", "net.json", "--json").stdout)["layers"]
    assert [layer["robustness"] for layer in layers] == [0.1, 0]


def test_many_images_with_one_compile():
    os.mkdir("out")
    cellc("run", HOLES, *(save(f"scan{i}.png", noise(i, (20 + i, 33))) for i in range(4)), "-o", "out/{}.pbm")
    for i in range(4):
        assert (load(f"out/scan{i}.pbm") == holes_of(noise(i, (20 + i, 33)))).all()
    clash = cellc("run", HOLES, "scan0.png", "out/scan0.pbm", "-o", "{}.bmp", status=2)
    assert "two images are called 'scan0'" in clash.stderr


@pytest.mark.parametrize("program", [[], ["--rule", "B3/S23"]])
def test_each_of_many_images_gets_the_result_that_it_gets_alone(program):
    torus = written("x = 3, y = 3, rule = B3/S23:T3,3\nbo$2bo$3o!", "torus.rle")
    images = [torus, written("x = 2, y = 1, rule = B2/S\n2o!", "seeds.rle")]
    if program:
        images.append(save("line.pbm", [[True] * 3, [False] * 3, [False] * 3]))
    cellc("run", *program, *images, "-o", "{}.{}.rle")
    for image in images:
        cellc("run", *program, image, "-o", "alone.rle")
        assert Path("{0}.{0}.rle".format(Path(image).stem)).read_text() == Path("alone.rle").read_text()


@pytest.mark.parametrize("engine", ["ode", "dt", "ca"])
def test_threads_do_not_change_a_byte(engine):
    save("a.pbm", noise(4, (1500, 1100)))
    for threads in (1, 2, 5):
        cellc("run", RULES / "holed_objects.ca", "a.pbm", "--engine", engine, "--threads", threads,
              "-o", f"{threads}.pbm")
    assert Path("1.pbm").read_bytes() == Path("2.pbm").read_bytes() == Path("5.pbm").read_bytes()


def test_the_witness_of_inseparability_is_one():
    (witness,) = json.loads(cellc("compile", "--rule", "B3/S23", "--why", "--json").stdout)["inseparable"]
    centre = [(cell["dx"], cell["dy"]) for cell in witness["cells"]].index((0, 0))
    totals = []
    for side in ("on", "off"):
        for case in witness[side]:
            neighbours = sum(case["cells"]) - case["cells"][centre]
            assert (neighbours == 3 or neighbours == 2 and case["cells"][centre]) == (side == "on")
        totals.append(sum(case["times"] * np.array([1, *case["cells"]]) for case in witness[side]))
    assert (totals[0] == totals[1]).all()


@pytest.mark.parametrize("engine", ["ode", "dt"])
def test_an_oscillator_ends_with_the_layers_that_never_settled(engine):
    network = write_network({"name": "cat", "initial": 1, "A": {"cat": [[1.5]], "mouse": [[2]]}},
                            {"name": "mouse", "A": {"mouse": [[1.5]], "cat": [[-2]]}},
                            {"name": "calm", "I": 2})
    message = cellc("run", network, save("a.pbm", noise(5)), "--engine", engine, "-o", "out.pbm", status=1)
    assert "'cat'" in message.stderr or "'mouse'" in message.stderr
    assert "never settled" in message.stderr and "calm" not in message.stderr
    assert not Path("out.pbm").exists()


@pytest.mark.parametrize("pattern", ["x = 1, y = 100000000\no!", "x = 1, y = 10000000\nX!"])
def test_a_small_file_that_needs_too_much_memory_is_refused(pattern):
    Path("tall.rle").write_text(pattern)
    process = holes_under_limit("tall.rle", resource.RLIMIT_RSS, 3 * 10**8)
    assert process.returncode == 2
    assert re.search(r"'tall.rle' needs \d.\d GB of memory, and there are 0.3 GB", process.stderr)


def test_a_failed_write_leaves_the_old_file():
    save("a.pbm", noise(6, (300, 300)))
    Path("out.pbm").write_text("old")
    process = holes_under_limit("a.pbm", resource.RLIMIT_FSIZE, 1000)
    assert process.returncode == 2 and "cannot write 'out.pbm'" in process.stderr
    assert Path("out.pbm").read_text() == "old"
    assert sorted(os.listdir()) == ["a.pbm", "out.pbm"]


@pytest.mark.parametrize("engine", ["ode", "ca"])
def test_a_long_job_shows_progress_and_stops_cleanly(engine):
    save("a.pbm", noise(7, (700, 701)))
    Path("out.pbm").write_text("old")
    process, terminal = start_on_terminal("run", "--rule", "W30", "--steps", 10**12, "--boundary", "wrap",
                                          "a.pbm", "--engine", engine, "-o", "out.pbm")
    try:
        assert re.search(rb"\[[ =]+\]", read_until(terminal, b"]"))
        process.send_signal(signal.SIGINT)
        assert b"interrupted" in read_until(terminal, b"interrupted")
        assert process.wait(120) == -signal.SIGINT
    finally:
        process.kill()
    assert Path("out.pbm").read_text() == "old"
    assert sorted(os.listdir()) == ["a.pbm", "out.pbm"]


def test_colour_is_only_for_a_terminal():
    assert "\x1b" not in cellc("compile", HOLES).stdout
    for environment, coloured in (({}, True), ({"NO_COLOR": "1"}, False)):
        process, terminal = start_on_terminal("compile", HOLES, **environment)
        assert (b"\x1b[1m" in read_until(terminal, b"output holes")) == coloured
        assert process.wait(120) == 0


@pytest.mark.parametrize("command", ["compile", "explain"])
def test_a_name_cannot_command_the_terminal(command):
    printed = cellc(command, write_network({"name": "x\x1b]0;title\x07\x9b", "B": {"u": [[2]]}})).stdout
    assert "x\\x1b]0;title" in printed.lower()
    assert not re.search("[\x1b\x07\x9b]", printed)


def test_the_vectors_can_be_limited_by_name(monkeypatch):
    image = noise(1, (40, 600))
    save("image.pbm", image)
    for name in ("portable", "sse4", "avx2", "avx512", ""):
        monkeypatch.setenv("CELLC_VECTORS", name)
        cellc("run", HOLES, "image.pbm", "-o", "holes.pbm")
        assert np.array_equal(load("holes.pbm"), holes_of(image))
    monkeypatch.setenv("CELLC_VECTORS", "mmx")
    refusal = cellc("run", HOLES, "image.pbm", status=2).stderr
    assert "CELLC_VECTORS is 'mmx', and must be one of portable, sse4, avx2, avx512" in refusal


def test_highway_is_not_loaded():
    """Loading its shared library would double the time of a small job."""
    loaded = subprocess.run(["ldd", COMMAND], capture_output=True, text=True, check=True).stdout
    assert "libglpk" in loaded
    assert "libhwy" not in loaded
