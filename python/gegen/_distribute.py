"""A simulation shared out among workers.

A trial's random stream depends on the seed, d, m and its number alone. So each task runs some
trials into a run file of its own, the files are merged, and the whole is reported by resuming it.
"""

import math
import os
from contextlib import closing
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from gegen import _core
from gegen._deadline import GRACE, LONGEST_TIMEOUT, TIMED_OUT, Deadline, finished_by
from gegen._native import encoded, run_native
from gegen.errors import InputError, NotReached

MOST_TASKS = 256
HEAD_LINES = 3


def run_task(
    arguments: dict[str, str], known: bytes, deadline: Deadline | None
) -> tuple[bytes, bool]:
    """Resumes the run file `known`. Returns what it has become, and whether it has every trial."""
    if deadline:
        if deadline.has_passed():
            return b"", False
        arguments = arguments | {"timeout": repr(deadline.seconds_left())}
        deadline = Deadline.of(arguments)
    with TemporaryDirectory() as folder:
        path = Path(folder, "runs.csv")
        path.write_bytes(known)
        try:
            result = run_native(
                "simulate", {"threads": "1"} | arguments | {"out": str(path), "resume": "true"}
            )
        except NotReached:
            if deadline and deadline.has_passed():
                return b"", False
            raise
        return path.read_bytes(), result.status == 0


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

    def __init__(self, file: _core.GrowingFile) -> None:
        self.file = file
        self.text = file.contents()
        self.lines = self.text.split(b"\n")[:-1]
        self.seen = dict.fromkeys(self.lines)
        self.cut_off = bool(self.text) and not self.text.endswith(b"\n")

    def known_to(self, task: dict[str, str]) -> bytes:
        if len(self.lines) < HEAD_LINES:
            return self.text
        first = int(task["first-trial"])
        trials = {b"%d" % trial for trial in range(first, first + int(task["trials"]))}
        rows = [row for row in self.lines[HEAD_LINES:] if trials.intersection(row.split(b",")[2:3])]
        return b"\n".join([*self.lines[:HEAD_LINES], *rows, b""])

    def merge(self, text: bytes) -> None:
        # Only now that a task has accepted the file as this run's is its unfinished line dropped.
        if self.cut_off and text:
            self.file.truncate(self.text.rfind(b"\n") + 1)
            self.cut_off = False
        new = [line for line in text.splitlines() if line not in self.seen]
        self.seen |= dict.fromkeys(new)
        self.file.append(b"".join(line + b"\n" for line in new))


def share_out(
    executor: Any, tasks: list[dict[str, str]], merged: MergedFile, deadline: Deadline | None
) -> bool:
    """Whether every trial was finished in time."""
    futures = [executor.submit(run_task, task, merged.known_to(task), deadline) for task in tasks]
    unfinished = len(futures)
    with closing(finished_by(deadline, futures)) as finished:
        for future in finished:
            text, is_whole = future.result()
            merged.merge(text)
            unfinished -= is_whole
    return unfinished == 0


def simulate_on(
    executor: Any, arguments: dict[str, str], outer: Deadline | None = None
) -> _core.Result:
    if arguments.get("algorithm", "").lower() == "spectrum":
        raise InputError("the sampled spectrum has no run file, so it cannot be shared out")
    deadline = Deadline.of(arguments, outer)
    tasks = split_into_tasks(arguments)
    with TemporaryDirectory() as folder:
        own = Path(folder, "runs.csv")
        path = arguments.get("out", str(own))
        with closing(_core.GrowingFile(os.fsencode(path))) as file:
            if not file.is_empty() and arguments.get("resume") != "true":
                raise InputError(f"{path} exists: add resume=True, or choose another name")
            merged = MergedFile(file)
            is_whole = share_out(executor, tasks, merged, deadline)
            if not is_whole and len(merged.seen) <= HEAD_LINES:
                raise NotReached(TIMED_OUT)
            if file.is_stream():  # It cannot be read back.
                own.write_bytes(b"".join(line + b"\n" for line in merged.seen))
                path = str(own)
        report = arguments | {"out": path, "resume": "true"}
        if deadline:  # What is left of it may be too short to read the trials back.
            report["timeout"] = repr(min(deadline.timeout + GRACE, LONGEST_TIMEOUT))
        if is_whole:
            return run_native("simulate", report)
        return _core.report_unfinished(encoded(report))
