"""What the benchmarks share: the programs, a stopwatch, and a row of the table."""
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RULES = ROOT / "rules"
BUILD = Path(os.environ.get("CELLC_BUILD", ROOT / "build")).resolve()
CELLC = BUILD / "cellc"
AVX2_ONLY = ("env", "CELLC_VECTORS=avx2")  # Goes before a command.


@dataclass
class Row:
    """One piece of work, done by both sides in the same run. Make it only once their results agree."""

    work: str
    peer: str
    seconds: float
    peer_seconds: float
    goal: float  # The least ratio of the peer's time to ours.
    avx2_seconds: float | None = None  # Ours again, without AVX-512. The goal is then half.

    @property
    def ratio(self) -> float:
        return self.peer_seconds / self.seconds


@dataclass
class Bound:
    """A figure that has no peer, and should stay below its limit."""

    work: str
    figure: float
    limit: float
    unit: str


def bench_program(name: str) -> Path:
    """The program built from tests/bench/NAME.cpp."""
    return BUILD / "tests" / f"bench_{name}"


def execute(*command: object) -> str:
    """Runs a command, which must succeed, and returns what it printed."""
    process = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
    if process.returncode != 0:
        raise RuntimeError(f"{command} ended with status {process.returncode}:\n{process.stderr}")
    return process.stdout


def best_time(work: Callable[[], object], budget: float = 1.0) -> float:
    """The shortest of as many runs as fit in `budget` seconds: at least one, and at most 30."""
    times: list[float] = []
    while sum(times) < budget and len(times) < 30:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def process_time(*command: object) -> float:
    return best_time(lambda: execute(*command))


def peak_megabytes(*command: object) -> float:
    with tempfile.NamedTemporaryFile("r") as report:
        execute("/usr/bin/time", "--format=%M", f"--output={report.name}", *command)
        return int(report.read()) / 1024


def require(agreement: object, work: str) -> None:
    if not agreement:
        raise RuntimeError(f"the two sides disagree on {work}")
