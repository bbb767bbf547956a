"""The `ode` engine against dense forward Euler, both as whole processes."""
import json
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import images
from measure import (AVX2_ONLY, CELLC, RULES, Bound, Row, bench_program, best_in_turn, execute,
                     peak_megabytes, process_timer, require, thread_row)

EULER = bench_program("dense_euler")


def single_layer(path: Path, feedback: list[list[int]], control: int, bias: int, initial: object,
                 boundary: object) -> Path:
    path.write_text(json.dumps({
        "format": "cellc-network", "version": 1,
        "inputs": [{"name": "u", "kind": "gray", "boundary": boundary}],
        "layers": [{"name": "y", "I": bias, "initial": initial, "boundary": boundary,
                    "A": {"y": feedback}, "B": {"u": [[control]]}}],
        "schedule": [{"settle": ["y"]}], "outputs": {"y": "y"}}))
    return path


def cross(centre: int) -> list[list[int]]:
    return [[0, 1, 0], [1, centre, 1], [0, 1, 0]]


def times_on_both_vectors(*arguments: object) -> tuple[float, float]:
    avx2_seconds, seconds = best_in_turn(process_timer(*AVX2_ONLY, CELLC, "run", *arguments),
                                         process_timer(CELLC, "run", *arguments), least=3)
    return seconds, avx2_seconds


def baseline_time(*arguments: object) -> float:
    """A first run can be slowed by taking fresh memory from the host, so all but the longest run again."""
    return best_in_turn(process_timer(EULER, *arguments), budget=15)[0]


def settled_row(folder: Path, work: str, program: list[object], cells: images.Cells, goal: float) -> Row:
    network, ours, theirs = folder / "baseline.json", folder / "ours.pbm", folder / "theirs.pbm"
    image = images.save(folder / "image.pbm", cells)
    execute(CELLC, "compile", *program, "-o", network)
    seconds, avx2_seconds = times_on_both_vectors(*program, image, "-o", ours)
    peer_seconds = baseline_time(network, image, theirs, 0.5)
    require(ours.read_bytes() == theirs.read_bytes(), work)
    return Row(f"`ode`: {work}, {len(cells)}²", "Euler, step 0.5", seconds, peer_seconds, goal, avx2_seconds)


def propagation_rows(folder: Path, side: int, goal: float) -> Iterator[Row]:
    hole = single_layer(folder / "hole.json", cross(3), 4, -1, 1, -1)
    for name, program in (("`holes.ca`", RULES / "holes.ca"), ("the HOLE template", hole)):
        yield settled_row(folder, f"{name} on rings", [program], images.rings(side), goal)
        yield settled_row(folder, f"{name} on text", [program], images.text(side), goal)


def cell_values(path: Path) -> NDArray[np.float64]:
    cells = np.load(path)
    return np.asarray(2.0 * cells - 1 if cells.dtype == bool else cells, np.float64)


def transient_row(folder: Path, work: str, network: Path, image: Path, until: list[float]) -> Row:
    """The baseline takes the step at which its RMS error equals ours, but none below 0.01. Errors are
    measured against a run at the tolerance 1e-6, on a corner of the image."""
    stop = [f"--until={time}" for time in until]
    corner, result = folder / "corner.npy", folder / "result.npy"
    np.save(corner, np.load(image)[:512, :512])
    execute(CELLC, "run", network, corner, *stop, "--tolerance", 1e-6, "-o", result)
    reference = cell_values(result)

    def error(*command: object) -> float:
        execute(*command)
        return float(np.sqrt(np.mean((cell_values(result) - reference) ** 2)))

    ours = error(CELLC, "run", network, corner, *stop, "-o", result)
    # Euler's error is proportional to its step. A whole number of steps must make up the time.
    step = max(0.01, 0.02 * ours / error(EULER, network, corner, result, 0.02, *until))
    step = 1 / max(1, round(1 / step))
    theirs = error(EULER, network, corner, result, step, *until)
    seconds, avx2_seconds = times_on_both_vectors(network, image, *stop, "-o", result)
    our_result = cell_values(result)
    peer_seconds = baseline_time(network, image, result, step, *until)
    require(np.mean(np.abs(cell_values(result) - our_result)) < 0.01, work)
    peer = f"Euler, step {step:.2g} (RMS error {theirs:.1e})"
    return Row(f"`ode`: {work}, 2048² (RMS error {ours:.1e})", peer, seconds, peer_seconds, 3, avx2_seconds)


def transient_rows(folder: Path) -> Iterator[Row]:
    photograph = images.photograph(2048)
    np.save(folder / "photo.npy", photograph)
    diffusion = single_layer(folder / "diffusion.json", cross(-3), 0, 0, "u", "copy")
    yield transient_row(folder, "diffusion to T = 20", diffusion, folder / "photo.npy", [20])
    noisy = photograph + np.random.default_rng(3).normal(0, 0.4, photograph.shape)
    np.save(folder / "noisy.npy", np.clip(noisy, -1, 1).astype(np.float32))
    removal = single_layer(folder / "removal.json", cross(2), 0, 0, "u", 0)
    yield transient_row(folder, "noise removal until it settles", removal, folder / "noisy.npy", [])


def run_on_threads(folder: Path, work: str, ending: str, *arguments: object) -> Row:
    row = thread_row(f"`ode`: {work}", lambda threads, name: process_timer(
        CELLC, "run", *arguments, "--threads", threads, "-o", folder / f"{name}.{ending}")())
    require((folder / f"one.{ending}").read_bytes() == (folder / f"two.{ending}").read_bytes(), work)
    return row


def scaling_rows(folder: Path) -> Iterator[Row | Bound]:
    holes, result = RULES / "holes.ca", folder / "result.pbm"

    def corridor_timer(option: str, side: int) -> Callable[[], float]:
        upright = images.save(folder / f"corridor{side}.pbm", images.serpentine(side).T)
        return process_timer(CELLC, "run", holes, upright, option, "-o", result)

    for option, side in (("--engine=ode", 4096), ("--engine=dt", 4096), ("--tolerance=0.01", 200)):
        short, long = best_in_turn(corridor_timer(option, side), corridor_timer(option, 2 * side), least=3)
        require(not images.load(result).any(), "a corridor")
        growth = long / short
        yield Bound(f"`{option}`: a serpentine of {2 * side}² against one of {side}²", growth, 5, "x")

    huge = images.save(folder / "huge.pbm", images.tiled(images.rings(2048), 16384).astype(bool))
    megabytes = peak_megabytes(CELLC, "run", holes, huge, "-o", result)
    yield Bound("`ode`: memory for `holes.ca` on rings, 16384²", megabytes, 2000, "MB")
    yield run_on_threads(folder, "`holes.ca` on rings, 16384²", "pbm", holes, huge)
    yield run_on_threads(folder, "noise removal, 2048²", "npy", folder / "removal.json",
                         folder / "noisy.npy")


def large_rows(folder: Path) -> Iterator[Row]:
    """Apart from the others, because the baseline takes minutes for each."""
    yield from propagation_rows(folder, 4096, 50)


def rows(folder: Path) -> Iterator[Row | Bound]:
    yield from propagation_rows(folder, 1024, 15)
    yield settled_row(folder, "`edges.ca` on text", [RULES / "edges.ca"], images.text(4096), 5)
    yield settled_row(folder, "a Life step on soup", ["--rule", "B3/S23"], images.noise(4096, 0.35), 5)
    yield from transient_rows(folder)
    yield from scaling_rows(folder)
