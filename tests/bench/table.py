"""Prints the tables of docs/performance.md. Arguments choose among the groups of rows."""
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import ca_rows
import command_rows
import ode_rows
import tnn_rows
from measure import HAS_AVX512, Bound, Row

GROUPS: dict[str, Callable[[Path], Iterator[Row | Bound]]] = {
    "ode": ode_rows.rows, "large": ode_rows.large_rows, "ca": ca_rows.rows,
    "tnn": tnn_rows.rows, "command": command_rows.rows}


def rounded(number: float) -> str:
    return f"{float(f'{number:.3g}'):,g}"


def duration(seconds: float) -> str:
    return f"{rounded(seconds)} s" if seconds >= 1 else f"{rounded(1000 * seconds)} ms"


def judged(text: str, met: bool) -> str:
    return text if met else f"**{text}** (short)"


def judged_ratio(ratio: float, goal: float) -> str:
    return judged(f"{rounded(ratio)}x", ratio >= goal)


def comparison(row: Row) -> str:
    """AVX2 has half the goal: in a column of its own, unless it is the best that the processor has."""
    goal, avx2 = row.goal, ""
    if row.avx2_seconds is not None and HAS_AVX512:
        avx2 = judged_ratio(row.peer_seconds / row.avx2_seconds, goal / 2)
    elif row.avx2_seconds is not None:
        goal /= 2
    return (f"| {row.work} | {duration(row.seconds)} | {row.peer} | {duration(row.peer_seconds)} | "
            f"{judged_ratio(row.ratio, goal)} | {goal:g}x |" + (f" {avx2} |" if HAS_AVX512 else ""))


def main(groups: list[str]) -> None:
    bounds: list[Bound] = []
    print("| Work | cellc | Against | Its time | Ratio | Goal |" + (" AVX2 |" if HAS_AVX512 else ""))
    print("|---|--:|---|--:|--:|--:|" + ("--:|" if HAS_AVX512 else ""))
    for group in groups or GROUPS:
        with tempfile.TemporaryDirectory() as folder:
            for row in GROUPS[group](Path(folder)):
                if isinstance(row, Bound):
                    bounds.append(row)
                else:
                    print(comparison(row), flush=True)
    print("\n| Work | Measured | Limit |\n|---|--:|--:|")
    for bound in bounds:
        figure = f"{rounded(bound.figure)} {bound.unit}"
        if bound.limit is None:
            print(f"| {bound.work} | {figure} | |")
        else:
            figure = judged(figure, bound.figure < bound.limit)
            print(f"| {bound.work} | {figure} | {bound.limit:,g} {bound.unit} |")


if __name__ == "__main__":
    main(sys.argv[1:])
