"""The `ca` engine against Golly, Leptonica, OpenCV and SciPy, and the picture and pattern files."""
import base64
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

import images
from images import Cells
from measure import (AVX2_ONLY, CELLC, RULES, Row, bench_program, best_in_turn, best_time, execute,
                     process_time, require, thread_row)

SIDE = 4096
Method = Callable[..., Cells]


def in_memory(folder: Path, rule: object, steps: int, *inputs: Path, launcher: tuple[str, ...] = (),
              threads: int = 0) -> tuple[float, Cells]:
    result = folder / "ours.pbm"
    seconds = float(execute(*launcher, bench_program("ca_in_memory"), threads, rule, steps, result, *inputs))
    return seconds, images.load(result)


def engine_row(folder: Path, work: str, job: tuple[object, int, list[Path]], expected: Cells, peer: str,
               peer_seconds: float, goal: float) -> Row:
    rule, steps, inputs = job
    times = []
    for launcher in ((), AVX2_ONLY):
        seconds, cells = in_memory(folder, rule, steps, *inputs, launcher=launcher)
        require(np.array_equal(cells, expected), work)
        times.append(seconds / max(steps, 1))
    return Row(f"`ca`: {work}", peer, times[0], peer_seconds, goal, times[1])


def convert(source: Path, target: Path) -> Path:
    copy = target.parent / "copy.ca"
    if not copy.exists():
        copy.write_text("input cells\noutput cells\n")
    execute(CELLC, "run", copy, source, "--engine", "ca", "-o", target)
    return target


def generation_rows(folder: Path, name: str, rule: str, steps: int, goal: float) -> Iterator[Row]:
    """Golly's time to load and save is taken off its own; the time of cellc includes its planning."""
    soup = images.save(folder / "soup.pbm", images.noise(SIDE, 0.35))
    pattern, result = folder / "soup.rle", folder / "theirs.rle"
    execute(CELLC, "run", "--rule", f"{rule}:T{SIDE},{SIDE}", "--steps", 0, soup, "--engine", "ca", "-o",
            pattern)
    golly = ["bgolly", "-q", "-q", "-a", "QuickLife", "-o", result]
    idle = process_time(*golly, "-m", 0, pattern)
    peer_seconds = (process_time(*golly, "-m", steps, pattern) - idle) / steps
    expected = images.load(convert(result, folder / "theirs.pbm"))
    yield engine_row(folder, f"a generation of {name}, {SIDE}² torus of soup", (rule, steps, [soup]),
                     expected, "`bgolly`", peer_seconds, goal)


def random_map_rule() -> str:
    table = np.random.default_rng(4).random(512) < 0.5
    table[0] = False  # Golly runs a rule with B0 by other means.
    return "MAP" + base64.b64encode(np.packbits(table).tobytes()).decode().rstrip("=")


def blobs(side: int) -> Cells:
    levels = np.random.default_rng(5).random((side, side), np.float32)
    return np.asarray(ndimage.gaussian_filter(levels, 6) > 0.5)


def holes_by_flood_fill(image: Cells) -> Cells:
    padded = cv2.copyMakeBorder(image.view(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=0)
    cv2.floodFill(padded, None, (0, 0), 1, flags=4)
    return np.asarray(padded[1:-1, 1:-1] == 0)


def marked_labels(count: int, labels: NDArray[np.int32], marked: NDArray[np.int32]) -> Cells:
    kept = np.zeros(count + 1, bool)
    kept[marked] = True
    kept[0] = False
    return np.asarray(kept[labels])


def holes_by_labels(image: Cells) -> Cells:
    labels, count = ndimage.label(~image)
    border = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    return np.asarray(~(marked_labels(count, labels, border) | image))


def objects_by_flood_fill(image: Cells, marker: Cells) -> Cells:
    filled = image.view(np.uint8).copy()
    mask = np.zeros((image.shape[0] + 2, image.shape[1] + 2), np.uint8)
    for y, x in zip(*np.unravel_index(np.flatnonzero(marker), marker.shape)):
        if filled[y, x] == 1:
            cv2.floodFill(filled, mask, (int(x), int(y)), 2, flags=8)
    return np.asarray(filled == 2)


def objects_by_components(image: Cells, marker: Cells) -> Cells:
    count, labels = cv2.connectedComponents(image.view(np.uint8), connectivity=8)
    return marked_labels(count, labels, labels[marker])


def objects_by_labels(image: Cells, marker: Cells) -> Cells:
    labels, count = ndimage.label(image, np.ones((3, 3)))
    return marked_labels(count, labels, labels[marker])


def fill_rows(folder: Path, work: str, rule: Path, planes: list[Cells],
              peers: list[tuple[str, Method]]) -> Iterator[Row]:
    """The last peer is the reference. Leptonica gives up on long corridors, and then does not count."""
    files = [images.save(folder / f"input{i}.pbm", plane) for i, plane in enumerate(planes)]
    expected = peers[-1][1](*planes)
    times = [(best_time(lambda: method(*planes), 0.5), name)
             for name, method in peers if np.array_equal(method(*planes), expected)]
    seconds = float(execute(bench_program("leptonica_fill"), folder / "theirs.pbm", *files))
    if np.array_equal(images.load(folder / "theirs.pbm"), expected):
        times.append((seconds, "Leptonica"))
    peer_seconds, peer = min(times)
    yield engine_row(folder, f"{work}, {SIDE}²", (rule, 0, files),
                     expected, peer, peer_seconds, 2)


def propagation_rows(folder: Path) -> Iterator[Row]:
    pictures = {"text": images.text(SIDE), "blobs": blobs(SIDE), "40% noise": images.noise(SIDE, 0.4),
                "a serpentine": images.serpentine(SIDE)}
    for name, image in pictures.items():
        yield from fill_rows(folder, f"holes of {name}", RULES / "holes.ca", [image],
                             [("OpenCV", holes_by_flood_fill), ("SciPy", holes_by_labels)])
    corridor_start = np.zeros((SIDE, SIDE), bool)
    corridor_start[1, 1] = True
    for name, image in pictures.items():
        marker = image & images.noise(SIDE, 1e-3, 6)
        planes = [~image, corridor_start] if name == "a serpentine" else [image, marker]
        yield from fill_rows(folder, f"reconstruction of {name}", RULES / "reconstruct.ca", planes,
                             [("OpenCV", objects_by_flood_fill), ("OpenCV", objects_by_components),
                              ("SciPy", objects_by_labels)])


def scaling_rows(folder: Path) -> Iterator[Row]:
    def corridor_seconds(side: int) -> float:
        upright = images.save(folder / "corridor.pbm", images.serpentine(side).T)
        seconds, holes = in_memory(folder, RULES / "holes.ca", 0, upright, threads=1)
        require(not holes.any(), "a corridor")
        return seconds

    yield Row("`ca`: an upright serpentine, 4096²", "four of 2048²", corridor_seconds(4096),
              4 * corridor_seconds(2048), 0.7)
    soup = images.save(folder / "soup.pbm", images.noise(2 * SIDE, 0.35))
    for work, rule, steps in (("100 generations of Life", "B3/S23", 100),
                              ("holes of noise", RULES / "holes.ca", 0)):
        row = thread_row(f"`ca`: {work}, {2 * SIDE}²", lambda threads, name: float(
            execute(bench_program("ca_in_memory"), threads, rule, steps, folder / f"{name}.pbm", soup)))
        require((folder / "one.pbm").read_bytes() == (folder / "two.pbm").read_bytes(), work)
        yield row


def file_rows(folder: Path) -> Iterator[Row]:
    """Pictures are timed inside a running program on both sides, and patterns as whole processes."""
    page = images.text(SIDE)
    for kind, mode, ending in (("PBM", "1", "pbm"), ("1-bit PNG", "1", "png"), ("gray PNG", "L", "png")):
        source, ours, theirs = (folder / f"{name}.{ending}" for name in ("page", "ours", "theirs"))
        Image.fromarray(~page).convert(mode).save(source)

        def by_pillow() -> None:
            Image.open(source).convert("1", dither=Image.Dither.NONE).save(theirs)

        def by_opencv() -> None:
            levels = cv2.imread(str(source), cv2.IMREAD_GRAYSCALE)
            cv2.imwrite(str(theirs), levels, [cv2.IMWRITE_PNG_BILEVEL, 1])

        seconds, *peer_times = best_in_turn(
            lambda: float(execute(bench_program("copy_picture"), source, ours)),
            lambda: best_time(by_pillow), lambda: best_time(by_opencv), least=2)
        peer_seconds, peer = min(zip(peer_times, ("Pillow", "OpenCV")))
        require(np.array_equal(images.load(ours), images.load(theirs)), kind)
        yield Row(f"read a {kind} of text and write it as bits, {SIDE}²", peer, seconds, peer_seconds, 2)
    soup = images.noise(SIDE, 0.35)
    source = convert(images.save(folder / "soup.pbm", soup), folder / "soup.rle")
    seconds = best_time(lambda: convert(source, folder / "ours.rle"))
    peer_seconds = process_time("bgolly", "-q", "-q", "-m", 0, "-o", folder / "theirs.rle", source)
    for result in ("ours.rle", "theirs.rle"):
        require(np.array_equal(images.load(convert(folder / result, folder / "back.pbm")), soup), result)
    yield Row(f"read and write an .rle of soup, {SIDE}²", "`bgolly`", seconds, peer_seconds, 2)


def rows(folder: Path) -> Iterator[Row]:
    yield from generation_rows(folder, "Life", "B3/S23", 200, 120)
    yield from generation_rows(folder, "a Hensel rule", "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e", 100, 10)
    yield from generation_rows(folder, "a random MAP rule", random_map_rule(), 100, 10)
    yield from propagation_rows(folder)
    yield from scaling_rows(folder)
    yield from file_rows(folder)
