"""A Python function as a formula, found by calling it with symbols.

A function does not say whether its argument is a batch of one index, a vector of indices, or a
batch of vectors, nor how long that is. So it is called with each, at several sizes, and a reading
stands only if every sample gets one label, by one formula, from its own indices alone.
"""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any

from gegen._calls import Caller, Layout
from gegen._randomness import refusing_draws
from gegen._signature import arguments_of
from gegen._terms import Term, in_order, text_of
from gegen.errors import InputError

MOST_INDICES = 64
BATCHES = (2, 3)
# Beyond the limit, so that a formula which takes in the whole vector shows itself.
LONG_WIDTHS = (MOST_INDICES + 3, MOST_INDICES + 2)
UNKNOWN_WIDTH = (
    "the result depends on the length of the argument, as with len(z), z[-1] or a sum or mean over "
    "all of it, and it is unclear whether that counts indices or samples. Say how many indices "
    "there are, with z[..., :3] or gegen.trace(function, indices=3)"
)
NOT_ONE_LABEL = (
    "the function must give each sample one label, by one formula, from that sample alone. It "
    "cannot return a vector, nor use len(z), or a mean or another reduction over the batch"
)


@dataclass
class Reading:
    layout: Layout
    result: Term | None  # None if it ran, but gave no single label for each sample.
    text: str = ""

    def indices_used(self) -> int:
        names = (term.head for term in in_order(self.result)) if self.result else ()
        return max((int(name[1:]) for name in names if re.fullmatch(r"g\d+", name)), default=0)


class Search:
    def __init__(self, caller: Caller) -> None:
        self.caller = caller
        self.errors: list[Exception] = []
        self.has_run = False

    def read(self, is_batch: bool, width: int | None) -> Reading | None:
        """None if the function fails for this shape."""
        labels: list[Term] = []
        is_sound = True
        # Twice in any case, so that a hidden state shows.
        for batch in BATCHES if is_batch else (None, None):
            layout = Layout(batch, width)
            try:
                cells = self.caller.with_symbols(layout)
            except InputError:
                raise
            except Exception as error:
                self.errors.append(error)
                return None
            is_sound = is_sound and cells.shape in (((batch,), (batch, 1)) if batch else ((), (1,)))
            is_sound = is_sound and all(term.samples <= {i} for i, term in enumerate(cells.flat))
            labels += cells.flat
        self.has_run = True
        texts = set(map(text_of, labels)) if is_sound else set()
        return Reading(layout, labels[0], texts.pop()) if len(texts) == 1 else Reading(layout, None)

    def read_all(self, is_batch: bool, widths: Iterable[int]) -> list[Reading]:
        return [reading for width in widths if (reading := self.read(is_batch, width))]

    def of_unknown_width(self, is_batch: bool) -> Reading | None:
        """The formula must be the same at every width that the function takes and can fill."""
        readings = self.read_all(is_batch, LONG_WIDTHS)
        if readings:
            used = readings[0].indices_used()
            if used > MOST_INDICES:
                raise InputError(f"{UNKNOWN_WIDTH}. The limit is {MOST_INDICES}")
            readings += self.read_all(is_batch, [used, used + 1] if used else [])
        else:
            # A vector of length 1 fits any other by broadcasting, so it is the last resort.
            readings = self.read_all(is_batch, range(MOST_INDICES, 1, -1))
            readings = readings or self.read_all(is_batch, [1])
        if not readings or readings[0].result is None:
            return None
        if len({reading.text for reading in readings}) > 1:
            raise InputError(UNKNOWN_WIDTH)
        return readings[0]

    def find(self, indices: int | None, may_be_vector: bool) -> Reading:
        attempts: list[Callable[[], Reading | None]] = []
        if not may_be_vector or indices in (None, 1):
            attempts += [lambda: self.read(True, None)]
        if may_be_vector and indices is not None:
            attempts += [lambda: self.read(True, indices), lambda: self.read(False, indices)]
        elif may_be_vector:
            attempts += [lambda: self.of_unknown_width(False), lambda: self.of_unknown_width(True)]
        if not may_be_vector or indices in (None, 1):
            # On a scalar, a mean over the batch would silently be the scalar itself.
            attempts += [lambda: None if self.has_run else self.read(False, None)]
        for attempt in attempts:
            if (reading := attempt()) and reading.result is not None:
                return reading
        if self.has_run:
            raise InputError(NOT_ONE_LABEL)
        error = self.errors[0]
        raise InputError(f"the function fails with {type(error).__name__}: {error}") from error


def traced_text(
    function: Callable[..., Any],
    *,
    index: str,
    symbols: Collection[str],
    parameters: Collection[str],
    indices: int | None = None,
    may_have_several: bool = False,
) -> str:
    if indices is not None and not 1 <= indices <= MOST_INDICES:
        raise InputError(f"indices must be from 1 to {MOST_INDICES}")
    caller = Caller(function, arguments_of(function, symbols, parameters, indices), index)
    count = sum(argument.is_index for argument in caller.arguments)
    if count > 1 and not may_have_several:
        raise InputError(
            f"this function takes one variable, and by their names {', '.join(symbols)}"
        )
    if count > 1 and indices not in (None, count):
        raise InputError(f"the function has {count} indices as arguments, not {indices}")
    with refusing_draws():
        reading = Search(caller).find(indices, may_have_several and count == 1)
        assert reading.result is not None
        caller.check(reading.layout, reading.result)
    return reading.text
