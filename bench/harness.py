"""What the benchmark jobs share: running programs on one thread, and reporting ratios."""

import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GEGEN = str(ROOT / "build" / "gegen")
REPEATS = 5


@dataclass
class Row:
    """One comparison. It holds if the answers agree and baseline / ours reaches the target."""

    job: str
    ours: float
    baseline: float
    target: float
    agree: bool
    unit: str = "s"


@dataclass
class Run:
    output: str
    cpu_seconds: float
    megabytes: float


def run(command: Sequence[str]) -> Run:
    """Runs a whole process with BLAS on one thread, and with the kernels it picks itself."""
    environment = {
        key: value for key, value in os.environ.items() if not key.startswith("OPENBLAS_")
    } | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(command, stdout=output, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            raise subprocess.CalledProcessError(status, command)
        output.seek(0)
        return Run(output.read(), usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def baseline(script: str, *arguments: str) -> list[str]:
    return [sys.executable, str(ROOT / "bench" / "baselines" / script), *arguments]


def program(name: str) -> str:
    """Builds bench/NAME.cpp and returns the program's path."""
    build = ["cmake", "--build", str(ROOT / "build"), "--target", f"bench_{name}"]
    subprocess.run(build, check=True, stdout=sys.stderr)
    return str(ROOT / "build" / "bench" / f"bench_{name}")


def median(measure: Callable[[], float], repeats: int = REPEATS) -> float:
    return statistics.median(measure() for _ in range(repeats))
