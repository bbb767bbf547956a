"""Picture and pattern files, written and read by Pillow, and the pictures that `run` draws."""
import csv
import fcntl
import gzip
import os
import pty
import re
import struct
import subprocess
import termios
import zlib
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence

from conftest import COMMAND, ROOT, RULES, cellc, load, save, write_network

CELLS = np.random.default_rng(1).random((11, 70)) < 0.4
RING = np.pad(np.pad(np.zeros((4, 6), bool), 1, constant_values=True), 3)


@pytest.fixture(autouse=True)
def copying_rule(in_scratch_folder):
    Path("copy.ca").write_text("input cells\noutput cells\n")


def cells_of(text):
    return np.array([[letter == "#" for letter in line] for line in text.split()])


def read(path, *options):
    return cells_of(cellc("run", "copy.ca", path, "--engine", "ca", *options).stdout)


def painted(mode, on, off):
    image = Image.new(mode, CELLS.shape[::-1])
    image.putdata([on if cell else off for cell in CELLS.flat])
    return image


def with_palette(colours):
    image = painted("P", 1, 0)
    image.putpalette(colours)
    return image


@pytest.mark.parametrize("name, image, settings", [
    *((f"bits.{ending}", painted("1", 0, 255), {}) for ending in ("pbm", "png", "bmp", "gif", "tif")),
    *((f"gray.{ending}", painted("L", 0, 255), {}) for ending in ("pgm", "png", "bmp", "gif", "tif")),
    *((f"red.{ending}", painted("RGB", (255, 0, 0), (255, 255, 255)), {})
      for ending in ("ppm", "png", "bmp", "tif")),
    ("fax.tif", painted("1", 0, 255), {"compression": "group4"}),
    ("photo.jpg", painted("L", 0, 255), {"quality": 90}),
    ("CAPITALS.PNG", painted("L", 0, 1), {}),
    ("two-light-levels.png", painted("L", 200, 220), {}),
    ("16-bit.png", painted("I", 1000, 1001), {}),
    ("alpha.png", painted("RGBA", (0, 0, 0, 255), (0, 0, 0, 0)), {}),
    ("gray-alpha.png", painted("LA", (0, 255), (0, 0)), {}),
    ("colour-key.png", painted("RGB", (9, 9, 9), (0, 0, 0)), {"transparency": (0, 0, 0)}),
    ("white-first.png", with_palette([255] * 3 + [0] * 3), {}),
    ("clear-palette.png", with_palette([0] * 3 + [9] * 3), {"transparency": 0}),
    ("clear-palette.gif", with_palette([0] * 3 + [9] * 3), {"transparency": 0}),
    ("two-bits.png", with_palette([255] * 3 + [0] * 3), {"bits": 2}),
    ("gray-key.png", painted("L", 9, 0), {"transparency": 0}),
    ("misnamed.jpg", painted("L", 0, 255), {"format": "png"}),
], ids=lambda value: value if isinstance(value, str) else "")
def test_dark_is_on_however_a_picture_is_saved(name, image, settings):
    image.save(name, **settings)
    assert np.array_equal(read(name), CELLS)


@pytest.mark.parametrize("ending", ["pbm", "pgm", "png", "tif", "jpg", "bmp", "gif"])
def test_pillow_reads_what_is_written(ending):
    save("in.pbm", CELLS)
    cellc("run", "copy.ca", "in.pbm", "--engine", "ca", "-o", f"out.{ending}")
    assert np.array_equal(load(f"out.{ending}"), CELLS)


def test_invert_is_for_inputs_and_outputs():
    save("mask.png", ~RING)
    cellc("run", RULES / "holes.ca", "mask.png", "--invert", "-o", "holes.png")
    assert np.array_equal(~load("holes.png"), np.pad(np.ones((4, 6), bool), 4))


def test_many_levels_are_split_with_a_note():
    Image.fromarray(np.array([[0, 100, 127, 128, 255]], np.uint8)).save("ramp.png")
    process = cellc("run", "copy.ca", "ramp.png")
    assert process.stdout == "###..\n"
    assert "ramp.png: split at mid-gray: levels below 128 of 255 are on" in process.stderr
    assert cellc("run", "copy.ca", "ramp.png", "--threshold", 100).stdout == "#....\n"


@pytest.mark.parametrize("name, content", [
    ("plain.rle", b"x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"),
    ("windows.rle", b"\xef\xbb\xbf#N Glider\r\nx=3,y=3\r\nbo$2b\r\no$3o!\r\nA note."),
    ("packed.rle.gz", gzip.compress(b"bo$2bo$3o!", mtime=0)),
    ("ragged.cells", b"!Name: Glider\n.O\n..O\nOOO\n"),
    ("blocks.lif", b"#Life 1.05\n#P -1 -1\n.*\n#P -1 0\n..*\n***\n"),
    ("pairs.lif", b"#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_glider_in_each_pattern_format(name, content):
    Path(name).write_bytes(content)
    assert np.array_equal(read(name), cells_of(".#. ..# ###"))


def png_chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def gray_png(width, height, rows=b"", interlaced=False):
    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, interlaced)
    return (b"\x89PNG\r\n\x1a\n" + png_chunk(b"IHDR", header) + png_chunk(b"IDAT", zlib.compress(rows))
            + png_chunk(b"IEND", b""))


def test_an_interlaced_png():
    levels = np.where(CELLS, 0, 255).astype(np.uint8)
    passes = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2),
              (0, 1, 1, 2)]
    rows = b"".join(b"\0" + row.tobytes() for x, y, dx, dy in passes for row in levels[y::dy, x::dx])
    Path("adam7.png").write_bytes(gray_png(70, 11, rows, interlaced=True))
    assert np.array_equal(read("adam7.png"), CELLS)


@pytest.mark.parametrize("name, content, message", [
    ("huge.png", gray_png(65536, 65536), "'huge.png': a grid of 65536x65536 is over the limit of 2^30 cells"),
    ("huge.pbm", b"P4 65536 65536\n", "'huge.pbm': a grid of 65536x65536 is over the limit of 2^30 cells"),
    ("huge.rle", b"1000000000000o!", "huge.rle:1: this count is over the limit of 2^30 cells"),
    ("tall.rle", b"x = 1, y = 50000000\no$1000000000000o!",
     "tall.rle:2: this count is over the limit of 2^30 cells"),
    ("short.pbm", b"P4 32768 32768\n", "it ends before the last of its 32768x32768 cells"),
    ("short.png", gray_png(32768, 32768), "the PNG is damaged or cut short (Not enough image data)"),
], ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "")
def test_a_false_size_is_refused_in_little_memory(name, content, message):
    Path(name).write_bytes(content)
    with subprocess.Popen([COMMAND, "run", "copy.ca", name], stderr=subprocess.PIPE, text=True) as process:
        [line] = process.stderr.read().splitlines()
        assert message in line
        _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) == 2
    assert usage.ru_maxrss < 200_000


def on_terminal(*arguments, columns=80, **variables):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 24, columns, 0, 0))
    subprocess.run([COMMAND, *map(str, arguments)], stdout=theirs, env=variables, check=True, timeout=60)
    os.write(theirs, b"\0")
    shown = b""
    while not shown.endswith(b"\0"):
        shown += os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    return shown[:-1].decode().replace("\r", "")


def test_a_terminal_gets_two_cells_to_a_character():
    save("in.pbm", cells_of("##.. #.#. .#.#"))
    assert on_terminal("run", "copy.ca", "in.pbm", NO_COLOR="1") == "█▀▄ \n ▀ ▀\n"
    colours = re.findall(r"38;5;(\d+);(?:48;5;)?(\d+)m▀", on_terminal("run", "copy.ca", "in.pbm"))
    assert colours[:5] == [("16", "16"), ("16", "231"), ("231", "16"), ("231", "231"), ("231", "49")]


def test_a_wide_result_is_shrunk_to_the_terminal():
    save("in.pbm", np.tile(np.arange(100) < 40, (10, 1)))
    assert (on_terminal("run", "copy.ca", "in.pbm", columns=20, NO_COLOR="1")
            == "█" * 8 + " " * 12 + "\n100x10, drawn at 1/5 size; -o writes every cell\n")


def leaky_network(name="y"):
    """From 0, the state is 0.8 u (1 - exp(-t))."""
    return write_network({"name": name, "initial": 0, "B": {"u": [[0.8]]}})


def test_grays_are_drawn_as_digits_and_outputs_under_their_names():
    save("in.pbm", [[True, False]])
    assert cellc("run", leaky_network(), "in.pbm", "--until", 1).stdout == "72\n"
    Path("two.ca").write_text("input x\noutput same = x\noutput other = not x\n")
    assert cellc("run", "two.ca", "in.pbm").stdout == "same:\n#.\n\nother:\n.#\n"


def panels(frame, shape):
    """The cells inside each blue-gray border of an animation's frame, from the left."""
    pixels = np.asarray(frame.convert("RGB")).astype(int)
    border = pixels[..., 2] > pixels[..., 0]
    top = np.flatnonzero(border.any(1))[0]
    sides = np.flatnonzero(border[top + 1]).reshape(-1, 2)
    zoom = (sides[0, 1] - sides[0, 0] - 1) // shape[1]
    return [pixels[top + 1:top + 1 + zoom * shape[0]:zoom, left + 1:right:zoom, 0] for left, right in sides]


def film(path, shape):
    return [panels(frame, shape) for frame in ImageSequence.Iterator(Image.open(path))]


@pytest.mark.parametrize("engine", ["ode", "dt"])
def test_the_animation_goes_from_the_initial_state_to_the_result(engine):
    save("ring.pbm", RING)
    cellc("run", RULES / "holes.ca", "ring.pbm", "--engine", engine, "--gif", "a.gif", "--frames", 20, "-o",
          "holes.pbm")
    frames = film("a.gif", RING.shape)
    assert 4 <= len(frames) <= 20
    assert all(np.array_equal(image < 128, RING) for image, _, _ in frames)
    reached = [np.sum(frame[1] < 128) for frame in frames]
    assert reached == sorted(reached) and reached[0] == 0 and reached[-1] == RING.size - 6 * 8
    assert np.array_equal(frames[-1][2] < 128, load("holes.pbm"))


def test_the_animation_shows_the_chosen_layers_at_even_times():
    save("in.pbm", [[True, False]])
    cellc("run", leaky_network(), "in.pbm", "--until", 2, "--gif", "a.gif", "--frames", 5, "--layers", "y,u")
    frames = film("a.gif", (1, 2))
    outputs = [1 - frame[0][0, 0] / 127.5 for frame in frames]
    assert outputs == pytest.approx(0.8 * (1 - np.exp(-np.arange(5) / 2)), abs=0.03)
    assert frames[0][1].tolist() == [[0, 255]]


def test_the_animation_of_a_loop_ends_with_its_last_pass():
    glider = np.pad(cells_of(".#. ..# ###"), ((0, 7), (0, 7)))
    save("glider.pbm", glider)
    life = ["run", RULES / "life.ca", "glider.pbm", "--set", "steps=20", "--gif", "a.gif"]
    cellc(*life, "--engine", "ca", "--frames", 6)
    assert np.array_equal([frame[0] < 128 for frame in film("a.gif", (10, 10))],
                          [np.roll(glider, i, (0, 1)) for i in range(6)])
    for options in (["--engine", "ca", "--frames", 4], ["--layers", "cells_state", "--frames", 4]):
        cellc(*life, *options)
        assert np.array_equal(film("a.gif", (10, 10))[-1][0] < 128, np.roll(glider, 5, (0, 1)))


def test_the_plot_follows_the_exact_solution():
    save("in.pbm", [[False, False], [True, False]])
    cellc("run", leaky_network(), "in.pbm", "--until", 3, "--plot", "cell.csv", "--cell", "0,1")
    times, states = np.loadtxt("cell.csv", delimiter=",", skiprows=1).T
    assert (times[0], times[-1]) == (0, 3)
    assert states == pytest.approx(0.8 * (1 - np.exp(-times)), abs=1e-3)


def test_a_name_stays_text_in_a_plot():
    name = "=<b>\"&,\x1b"
    save("in.pbm", [[True]])
    for ending in ("svg", "csv"):
        cellc("run", leaky_network(name), "in.pbm", "--until", 1, "--plot", f"cell.{ending}")
    assert "=<b>\"&,\\x1b" in ElementTree.parse("cell.svg").getroot().itertext()
    assert next(csv.reader(Path("cell.csv").read_text().splitlines())) == ["time", "'=<b>\"&,\\x1b"]


@pytest.mark.parametrize("engine", ["ode", "dt", "ca"])
def test_spacetime_has_a_row_for_each_generation(engine):
    rows = [CELLS[0]]
    for _ in range(25):
        rows.append((110 >> (4 * np.roll(rows[-1], 1) + 2 * rows[-1] + np.roll(rows[-1], -1))) % 2 == 1)
    save("row.pbm", rows[:1])
    cellc("run", "--rule", "W110", "row.pbm", "--steps", 25, "--boundary", "wrap", "--engine", engine,
          "--spacetime", "-o", "out.png")
    assert np.array_equal(load("out.png"), rows)


def test_spacetime_of_a_loop_that_runs_until_stable():
    save("row.pbm", cells_of("##..#"))
    process = cellc("run", RULES / "projection.ca", "row.pbm", "--spacetime")
    assert process.stdout.split() == ["##..#", "#.#.#", ".#.##", "..###"]


def test_spacetime_of_a_network_is_its_transient():
    save("row.pbm", [[True, False]])
    cellc("run", leaky_network(), "row.pbm", "--until", 4, "--spacetime", "-o", "out.npy")
    exact = 0.8 * (1 - np.exp(-np.arange(401) / 100))
    assert np.load("out.npy") == pytest.approx(np.outer(exact, [1, -1]), abs=1e-3)


@pytest.mark.parametrize("options, message", [
    ("--gif a.png", "--gif writes a .gif file, and 'a.png' is not one"),
    ("--plot a.png", "--plot writes an .svg or a .csv file, and 'a.png' is neither"),
    ("--frames 5", "--frames needs --gif"),
    ("--cell 1,1", "--cell needs --plot"),
    ("--layers holes", "--layers needs --gif or --plot"),
    ("--plot a.svg --cell 3", "'3' is not a column and a row counted from 0, as in 12,5"),
    ("--plot a.svg --cell 14,0", "the cell 14,0 lies outside the grid of 14x12"),
    ("--gif a.gif --layers hole", "there is no 'hole' to show; choose among image, reached, holes"),
    ("--gif a.gif --engine ca",
     "under the ca engine --gif shows the passes of a loop, and this rule has none"),
    ("--spacetime", "--spacetime needs a grid of one row, and this one is 14x12"),
    ("--spacetime a.png", "--spacetime takes no file of its own: write --spacetime -o a.png"),
])
def test_a_picture_that_cannot_be_made_is_refused(options, message):
    process = cellc("run", RULES / "holes.ca", save("ring.pbm", RING), *options.split(), status=2)
    assert message in process.stderr
    assert not list(Path().glob("a.*"))


def test_the_gallery_shows_every_rule():
    shown = re.findall(r"^\| \[`(.*?)`\]", (ROOT / "docs" / "gallery.md").read_text(), re.MULTILINE)
    assert shown == sorted(rule.name for rule in RULES.glob("*.ca")), "run scripts/gallery"
