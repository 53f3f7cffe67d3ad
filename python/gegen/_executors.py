"""The rows of a sweep or a table, shared out among workers."""

from collections.abc import Callable
from contextlib import closing
from typing import Any

from gegen import _core
from gegen._deadline import TIMED_OUT, Deadline, finished_by
from gegen._distribute import simulate_on
from gegen._native import decoded, encoded, run_native
from gegen.errors import InputError, NotReached

BAD_INPUT = 2
ACCURACY_NOT_REACHED = 3
Job = tuple[str, dict[str, bytes]]


def row_here(name: str, arguments: dict[str, bytes], deadline: Deadline | None) -> _core.Result:
    if deadline and deadline.has_passed():
        return _core.failure(ACCURACY_NOT_REACHED, TIMED_OUT)
    return _core.attempt(name, arguments, deadline.seconds_left() if deadline else None)


def run_row(name: str, arguments: dict[str, bytes], deadline: Deadline | None) -> bytes:
    return row_here(name, arguments, deadline).packed()


def has_trials(name: str, arguments: dict[str, bytes]) -> bool:
    return name == "simulate" and arguments.get("algorithm", b"").lower() != b"spectrum"


def simulated_row(
    executor: Any, arguments: dict[str, bytes], deadline: Deadline | None
) -> _core.Result:
    """Its trials are shared out, so that its run file is written here and not on a worker."""
    try:
        row = _core.single_row("simulate", list(arguments.items()))
        if row is None or (deadline and deadline.has_passed()):
            return row_here("simulate", arguments, deadline)
        return simulate_on(executor, decoded(row), deadline)
    except InputError as error:
        return _core.failure(BAD_INPUT, str(error))
    except NotReached as error:
        return _core.failure(ACCURACY_NOT_REACHED, str(error))


def run_rows(
    executor: Any, jobs: list[Job], tell: Callable[[int], None], deadline: Deadline | None
) -> list[_core.Result]:
    results: dict[int, _core.Result] = {}
    # A worker may not see the file that verify reads.
    futures = {
        executor.submit(run_row, *job, deadline): i
        for i, job in enumerate(jobs)
        if not has_trials(*job) and "file" not in job[1]
    }
    with closing(finished_by(deadline, futures)) as finished:
        for future in finished:
            results[futures[future]] = _core.unpacked(future.result())
            tell(len(results))
    for i, job in enumerate(jobs):
        if i not in results:
            results[i] = (
                simulated_row(executor, job[1], deadline)
                if has_trials(*job)
                else row_here(*job, deadline)
            )
            tell(len(results))
    return [results[i] for i in range(len(jobs))]


def run_on(executor: Any, name: str, arguments: dict[str, str]) -> _core.Result:
    if hasattr(executor, "get_executor"):
        executor = executor.get_executor(pure=False)
    row = _core.single_row(name, encoded(arguments))
    if row is not None and name == "simulate":
        return simulate_on(executor, decoded(row))
    if row is not None and name != "table":
        return run_native(name, arguments)
    if name == "table" and arguments.get("explain") == "true":
        raise InputError("a table explains only the integrals of its own process: drop executor")
    deadline = Deadline.of(arguments)
    return _core.run_elsewhere(
        name,
        encoded(arguments),
        lambda jobs, tell: run_rows(executor, jobs, tell, deadline),
    )
