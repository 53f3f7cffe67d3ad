"""Calls of a user's function: with symbols, and with numbers to check the trace."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy

from gegen._meanings import stand_in_for_law, values_of
from gegen._signature import Argument
from gegen._terms import Term, variable
from gegen._traced import TRACING, Traced, Tracing, cells_of, elementwise, is_tensor
from gegen.errors import InputError

PER_SAMPLE = ("noise", "r")
POINTS = 48
# The weights of a network are often floats of 32 bits, and then so is its arithmetic.
TOLERANCES = {"float64": 1e-6, "float32": 1e-3}
IS_CHECKING: ContextVar[bool] = ContextVar("is_checking", default=False)


def law_in_this_call(name: str, arguments: tuple[Any, ...]) -> Any:
    if IS_CHECKING.get():
        return stand_in_for_law(*arguments)
    return None if TRACING.get(None) is None else elementwise(partial(Term, name), *arguments)


@dataclass(frozen=True)
class Layout:
    """The shape of an index argument: (batch,), (width,), (batch, width) or ()."""

    batch: int | None
    width: int | None


@dataclass
class Caller:
    function: Callable[..., Any]
    arguments: list[Argument]
    index: str  # The name of a single index.
    uses_torch: bool = False

    def index_names(self, width: int | None) -> list[str]:
        count = sum(argument.is_index for argument in self.arguments)
        if width is None and count == 1:
            return [self.index]
        return [f"{self.index}{i + 1}" for i in range(width or count)]

    def call(self, width: int | None, value_of: Callable[[str], Any], stack: Any) -> Any:
        indices = [value_of(name) for name in self.index_names(width)]
        values = iter(indices if width is None else [stack(indices, -1)])
        given = [(a, next(values) if a.is_index else value_of(a.name)) for a in self.arguments]
        return self.function(
            *(value for argument, value in given if argument.is_positional),
            **{argument.name: value for argument, value in given if not argument.is_positional},
        )

    def is_per_sample(self, name: str) -> bool:
        return name in PER_SAMPLE or all(a.is_index or a.name != name for a in self.arguments)

    def with_symbols(self, layout: Layout) -> Any:
        """The array of terms that the function returns."""

        def symbol(name: str) -> Traced:
            if layout.batch is None or not self.is_per_sample(name):
                return Traced(variable(name))
            return Traced(numpy.array([variable(name, i) for i in range(layout.batch)], object))

        tracing = Tracing()
        token = TRACING.set(tracing)
        try:
            return cells_of(self.call(layout.width, symbol, numpy.stack))
        finally:
            TRACING.reset(token)
            self.uses_torch |= tracing.uses_torch
            if tracing.refusal is not None:
                raise tracing.refusal from None

    def kinds_of_numbers(self) -> Iterator[tuple[Callable[[Any], Any], Any, float]]:
        """How to make an argument, how to stack some, and the tolerance; the likeliest first."""
        if not self.uses_torch:
            yield (lambda x: numpy.array(x)[()]), numpy.stack, TOLERANCES["float64"]
        if torch := sys.modules.get("torch"):
            for name, tolerance in TOLERANCES.items():
                yield partial(torch.tensor, dtype=getattr(torch, name)), torch.stack, tolerance

    def with_numbers(
        self, layout: Layout, points: dict[str, Any], convert: Callable[[Any], Any], stack: Any
    ) -> Any:
        def at(place: Any) -> Any:
            def value_of(name: str) -> Any:
                return convert(points[name][place]) if self.is_per_sample(name) else points[name]

            label = self.call(layout.width, value_of, stack)
            return numpy.asarray(label.detach().numpy() if is_tensor(label) else label, float)

        return numpy.ravel(at(...) if layout.batch else [at(i) for i in range(POINTS)])

    def check(self, layout: Layout, result: Term) -> None:
        """Throws InputError if the function gives other values than its trace.

        One that takes no arrays of NumPy or PyTorch cannot be checked.
        """
        draws = numpy.random.default_rng(0)
        scales = numpy.resize([1, 0.3, 3], POINTS)
        names = [*self.index_names(layout.width), "noise"]
        points: dict[str, Any] = {name: scales * draws.standard_normal(POINTS) for name in names}
        points["r"] = draws.uniform(5, 15, POINTS)
        # Whole, since a parameter may be a degree.
        constants = [a.name for a in self.arguments if not self.is_per_sample(a.name)]
        points |= {name: float(value) for value, name in enumerate(constants, 3)}
        token = IS_CHECKING.set(True)
        try:
            with numpy.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
                for convert, stack, tolerance in self.kinds_of_numbers():
                    try:
                        real = self.with_numbers(layout, points, convert, stack)
                    except Exception:
                        continue
                    return require_agreement(real, values_of(result, points), tolerance)
        finally:
            IS_CHECKING.reset(token)


def require_agreement(real: Any, traced: Any, tolerance: float) -> None:
    """Where the function overflows or has no value, the model is left to the theory's checks."""
    if real.shape != (POINTS,):
        raise InputError(f"for {POINTS} samples, the function returns {real.size} labels")
    traced = numpy.broadcast_to(traced, real.shape)
    is_finite = numpy.isfinite(real)
    typical = numpy.median(abs(real[is_finite])) if is_finite.any() else 0
    # Terms of order 1 may cancel.
    slack = tolerance * (abs(real) + typical) + tolerance**2
    for i in numpy.flatnonzero(is_finite & ~(abs(real - traced) <= slack))[:1]:
        raise InputError(
            f"the function returns {real[i]:.9g} at a point where its trace has {traced[i]:.9g}. "
            "It may depend on the type of its argument, on a hidden state, or on rounding; give "
            "the model as text"
        )
