"""One timeout for a call whose tasks wait in queues and run on other machines."""

import time
from collections.abc import Collection, Generator
from concurrent.futures import Future, as_completed
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from gegen import _core
from gegen.errors import InputError

# The range of the option.
SHORTEST_TIMEOUT = 1e-3
LONGEST_TIMEOUT = 1e8
# In seconds: how long a task that stops at the deadline may take to send what it has.
GRACE = 2.0
TIMED_OUT = "the timeout passed before the result was reached"


@dataclass(frozen=True, order=True)
class Deadline:
    """By the time of day, since machines share no other clock."""

    end: float
    timeout: float

    @staticmethod
    def of(arguments: dict[str, str], outer: "Deadline | None" = None) -> "Deadline | None":
        """When their timeout passes if it begins now, or the outer deadline if that is earlier."""
        if "timeout" not in arguments:
            return outer
        timeout = _core.read_list("timeout", arguments["timeout"])[0]
        if not SHORTEST_TIMEOUT <= timeout <= LONGEST_TIMEOUT:
            raise InputError(
                f"the timeout must be from {SHORTEST_TIMEOUT:g} to {LONGEST_TIMEOUT:g} seconds"
            )
        own = Deadline(time.time() + timeout, timeout)
        return min(own, outer or own)

    def has_passed(self) -> bool:
        return time.time() >= self.end

    def seconds_left(self) -> float:
        """A valid timeout, which a slow clock cannot make longer than the whole."""
        return max(min(self.end - time.time(), self.timeout), SHORTEST_TIMEOUT)


def finished_by(
    deadline: Deadline | None, futures: Collection[Future[Any]]
) -> Generator[Future[Any], None, None]:
    """The futures as they finish. The rest are cancelled at the deadline, or on closing this."""
    patience = None if deadline is None else max(deadline.end + GRACE - time.time(), 0)
    try:
        with suppress(TimeoutError):
            yield from as_completed(futures, patience)
    finally:
        for future in futures:
            future.cancel()
