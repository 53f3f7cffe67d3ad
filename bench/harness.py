"""What the benchmark jobs share: running programs on one thread, and reporting ratios."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
REPEATS = 3


@dataclass
class Row:
    """One comparison. It holds if the answers agree and baseline / ours reaches the target."""

    job: str
    ours: float
    baseline: float
    target: float
    agree: bool = True
    unit: str = "s"


@dataclass
class Run:
    output: str
    cpu_seconds: float
    wall_seconds: float
    megabytes: float

    @property
    def json(self) -> Any:
        return json.loads(self.output)


def run_once(command: Sequence[object], allowed_status: int = 0) -> Run:
    """Runs a whole process with BLAS on one thread, and with the kernels it picks itself."""
    environment = {
        key: value for key, value in os.environ.items() if not key.startswith("OPENBLAS_")
    } | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=output, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        if os.waitstatus_to_exitcode(status) not in (0, allowed_status):
            raise subprocess.CalledProcessError(status, words)
        output.seek(0)
        return Run(output.read(), usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024)


def median_of(runs: Sequence[Run], seconds: Callable[[Run], float] | None = None) -> Run:
    """`seconds` reads a program's own CPU time from its output."""
    cpu = statistics.median(seconds(one) if seconds else one.cpu_seconds for one in runs)
    return Run(
        runs[0].output, cpu, statistics.median(one.wall_seconds for one in runs), runs[0].megabytes
    )


def run(command: Sequence[object], seconds: Callable[[Run], float] | None = None) -> Run:
    return median_of([run_once(command) for _ in range(REPEATS)], seconds)


def in_turns(*commands: Sequence[object]) -> list[list[Run]]:
    """The runs of each command. They take turns, as a shared machine's speed drifts."""
    rounds = [[run_once(command) for command in commands] for _ in range(REPEATS)]
    return [list(runs) for runs in zip(*rounds, strict=True)]


def program(*words: object) -> list[object]:
    return [ROOT / "build" / "gegen", *words, "--format", "json"]


def gegen(*words: object) -> Run:
    """A whole process, start-up and output included."""
    return run(program(*words))


def script(name: str, *words: object) -> list[object]:
    return [sys.executable, ROOT / "bench" / "baselines" / name, *words]


def reported_seconds(one: Run) -> float:
    """The time that a baseline reports, which leaves out Python's start-up."""
    return float(one.json["cpu_seconds"])


def baseline(name: str, *words: object) -> Run:
    return run(script(name, *words), reported_seconds)


def side_by_side(ours: Sequence[object], theirs: Sequence[object]) -> tuple[Run, Run]:
    our_runs, their_runs = in_turns(ours, theirs)
    return median_of(our_runs), median_of(their_runs, reported_seconds)


def built(name: str) -> Path:
    """Builds bench/NAME.cpp, a program whose first word is its time."""
    build = ["cmake", "--build", str(ROOT / "build"), "--target", f"bench_{name}"]
    subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
    return ROOT / "build" / "bench" / f"bench_{name}"


def printed_seconds(one: Run) -> float:
    return float(one.output.split()[0])


def in_process(name: str, *words: object) -> Run:
    return run([built(name), *words], printed_seconds)
