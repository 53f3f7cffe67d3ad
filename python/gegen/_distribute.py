"""A simulation shared out among workers.

A trial's random stream depends on the seed, d, m and its number alone. So each task runs some
trials into a run file of its own, the files are merged, and the whole is reported by resuming it.
"""

import fcntl
import math
from concurrent.futures import as_completed
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from gegen import _core
from gegen._native import run_native
from gegen.errors import InputError, NotReached

MOST_TASKS = 256
HEAD_LINES = 3


def run_task(arguments: dict[str, str], known: bytes) -> bytes:
    """Resumes the run file `known`, and returns what it has become."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "runs.csv")
        path.write_bytes(known)
        result = run_native(
            "simulate", {"threads": "1"} | arguments | {"out": str(path), "resume": "true"}
        )
        if result.status != 0:
            raise NotReached("a task did not finish within the timeout")
        return path.read_bytes()


def split_into_tasks(arguments: dict[str, str]) -> list[dict[str, str]]:
    defaults = {
        option.name: option.fallback
        for command in _core.commands()
        if command.name == "simulate"
        for option in command.options
    }
    given = defaults | arguments
    axes: list[list[dict[str, str]]] = [
        [{name: repr(x)} for x in dict.fromkeys(_core.read_list(name, given[name]))]
        for name in ("dimension", "samples", "alpha")
        if name in arguments
    ]
    first, count = (_core.read_list(name, given[name])[0] for name in ("first-trial", "trials"))
    if first % 1 or count % 1 or not 1 <= count <= 1e6:
        raise InputError("the trials must be whole numbers, from 1 to 1e6 of them")
    size = math.ceil(count * math.prod(map(len, axes)) / MOST_TASKS)
    starts = range(int(first), int(first + count), size)
    axes.append(
        [
            {"first-trial": str(start), "trials": str(min(size, starts.stop - start))}
            for start in starts
        ]
    )
    return [
        arguments | {key: text for part in parts for key, text in part.items()}
        for parts in product(*axes)
    ]


class MergedFile:
    """The run file, which takes each task's new trials as they come."""

    def __init__(self, file: BinaryIO, resume: bool) -> None:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{file.name} is being written by another run") from None
        file.seek(0)
        self.file = file
        self.text = file.read()
        if self.text and not resume:
            raise InputError(f"{file.name} exists: add resume=True, or choose another name")
        self.lines = self.text.split(b"\n")[:-1]
        self.seen = set(self.lines)
        self.cut_off = not self.text.endswith(b"\n")

    def known_to(self, task: dict[str, str]) -> bytes:
        if len(self.lines) < HEAD_LINES:
            return self.text
        first = int(task["first-trial"])
        trials = {b"%d" % trial for trial in range(first, first + int(task["trials"]))}
        rows = [row for row in self.lines[HEAD_LINES:] if trials.intersection(row.split(b",")[2:3])]
        return b"\n".join([*self.lines[:HEAD_LINES], *rows, b""])

    def merge(self, text: bytes) -> None:
        # Only now that a task has accepted the file as this run's is its unfinished line dropped.
        if self.cut_off:
            self.file.truncate(self.text.rfind(b"\n") + 1)
            self.cut_off = False
        new = [line for line in text.splitlines() if line not in self.seen]
        self.seen.update(new)
        self.file.write(b"".join(line + b"\n" for line in new))
        self.file.flush()


def simulate_on(executor: Any, arguments: dict[str, str]) -> _core.Result:
    if arguments.get("algorithm", "").lower() == "spectrum":
        raise InputError("the sampled spectrum has no run file, so it cannot be shared out")
    tasks = split_into_tasks(arguments)
    with TemporaryDirectory() as folder:
        path = Path(arguments.get("out", Path(folder, "runs.csv")))
        with path.open("a+b") as file:
            merged = MergedFile(file, arguments.get("resume") == "true")
            futures = [executor.submit(run_task, task, merged.known_to(task)) for task in tasks]
            try:
                for future in as_completed(futures):
                    merged.merge(future.result())
            finally:
                for future in futures:
                    future.cancel()
        return run_native("simulate", arguments | {"out": str(path), "resume": "true"})
