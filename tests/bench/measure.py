"""What the benchmarks share: the programs, a stopwatch, and a row of the table."""
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RULES = ROOT / "rules"
BUILD = Path(os.environ.get("CELLC_BUILD", ROOT / "build")).resolve()
CELLC = BUILD / "cellc"
AVX2_ONLY = ("env", "CELLC_VECTORS=avx2")  # Goes before a command.
HAS_AVX512 = "avx512bw" in Path("/proc/cpuinfo").read_text().split()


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
    """A figure that has no peer, and should stay below its limit if it has one."""

    work: str
    figure: float
    limit: float | None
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


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best_in_turn(*timers: Callable[[], float], budget: float = 1.0, least: int = 1) -> list[float]:
    """The least figure of each timer, over as many rounds as fit in `budget` seconds for each, up to 30.
    Taking turns lets all of them meet the same moods of a shared machine."""
    rounds: list[list[float]] = []
    end = time.perf_counter() + budget * len(timers)
    while len(rounds) < least or (time.perf_counter() < end and len(rounds) < 30):
        rounds.append([timer() for timer in timers])
    return [min(figures) for figures in zip(*rounds)]


def best_time(work: Callable[[], object], budget: float = 1.0) -> float:
    return best_in_turn(lambda: seconds_of(work), budget=budget)[0]


def process_timer(*command: object) -> Callable[[], float]:
    return lambda: seconds_of(lambda: execute(*command))


def process_time(*command: object) -> float:
    return best_in_turn(process_timer(*command))[0]


def thread_row(work: str, timer: Callable[[int, str], float]) -> Row:
    """`timer(threads, name)` times a job that writes the result `name`. Two runs of one thread each, at once,
    show the most that the machine's second core gives."""
    def twins() -> float:
        with ThreadPoolExecutor() as pool:
            return max(pool.map(timer, (1, 1), ("one", "twin")))

    alone, shared, both = best_in_turn(lambda: timer(1, "one"), lambda: timer(2, "two"), twins, least=5)
    peer = f"one thread (two such runs at once gain {2 * alone / both:.2f}x)"
    return Row(f"{work}, two threads", peer, shared, alone, 1.7)


def peak_megabytes(*command: object) -> float:
    with tempfile.NamedTemporaryFile("r") as report:
        execute("/usr/bin/time", "--format=%M", f"--output={report.name}", *command)
        return int(report.read()) / 1024


def require(agreement: object, work: str) -> None:
    if not agreement:
        raise RuntimeError(f"the two sides disagree on {work}")
