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


def run_once(command: Sequence[object]) -> Run:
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
        if status != 0:
            raise subprocess.CalledProcessError(status, words)
        output.seek(0)
        return Run(output.read(), usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024)


def run(command: Sequence[object], seconds: Callable[[Run], float] | None = None) -> Run:
    """The medians of several runs. `seconds` reads a program's own CPU time from its output."""
    runs = [run_once(command) for _ in range(REPEATS)]
    cpu = statistics.median(seconds(one) if seconds else one.cpu_seconds for one in runs)
    return Run(
        runs[0].output, cpu, statistics.median(one.wall_seconds for one in runs), runs[0].megabytes
    )


def gegen(*words: object) -> Run:
    """A whole process, start-up and output included."""
    return run([ROOT / "build" / "gegen", *words, "--format", "json"])


def script(name: str, *words: object) -> list[object]:
    return [sys.executable, ROOT / "bench" / "baselines" / name, *words]


def baseline(name: str, *words: object) -> Run:
    """The time that a baseline reports, which leaves out Python's start-up."""
    return run(script(name, *words), lambda one: float(one.json["cpu_seconds"]))


def in_process(name: str, *words: object) -> Run:
    """Builds and runs bench/NAME.cpp, whose first line is its time."""
    build = ["cmake", "--build", str(ROOT / "build"), "--target", f"bench_{name}"]
    subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
    return run(
        [ROOT / "build" / "bench" / f"bench_{name}", *words],
        lambda one: float(one.output.split()[0]),
    )
