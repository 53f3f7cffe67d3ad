"""The labels cut at the points where ξ is singular, each part with a coordinate that smooths it."""

from dataclasses import dataclass
from typing import Any

import numpy
from numpy.polynomial import chebyshev

Array = Any
# Two labels this close, relatively, are one end that was found twice.
SAME_END = 1e-13
# An end this many times further off than the labels are wide does not bend ξ among them.
FAR = 3


def polynomials(x: Array, count: int) -> Array:
    """T_k(x) in row k. Unlike chebvander, it makes no temporaries."""
    rows = numpy.empty((count, len(x)))
    rows[0], rows[1:2], twice = 1, x, 2 * x
    for k in range(2, count):
        numpy.multiply(rows[k - 1], twice, out=rows[k])
        rows[k] -= rows[k - 2]
    return rows


class Grid:
    """Chebyshev's extreme points on [−1, 1], rising. A single point serves a constant."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.nodes = chebyshev.chebpts2(size) if size > 1 else numpy.zeros(1)
        self.to_series = numpy.linalg.inv(self.basis(self.nodes))

    def basis(self, x: Array) -> Array:
        return polynomials(x, self.size).T

    def tail(self, values: Array) -> float:
        """The largest of the last coefficients, for values along the first axis."""
        return float(abs(self.to_series[-2:] @ values).max()) if self.size > 1 else 0.0


@dataclass
class End:
    """A singular label, which may move with the norm. `margin` is how near to it others may be
    interpolated."""

    series: Array
    margin: float

    @property
    def moves(self) -> bool:
        return len(self.series) > 1

    def at(self, x: Array) -> Array:
        return chebyshev.chebval(x, self.series) if self.moves else self.series[0]


@dataclass
class Part:
    """The labels between two ends. In its coordinate t, a power or a logarithm at an end is smooth,
    and a heavy tail is short. x is the coordinate of the norm."""

    low: End | None
    high: End | None
    centre: float
    spread: float

    def coordinate(self, y: Array, x: Array) -> Array:
        if self.low and self.high:
            return numpy.log((y - self.low.at(x)) / (self.high.at(x) - y))
        if self.low:
            return numpy.log(y - self.low.at(x))
        if self.high:
            return -numpy.log(self.high.at(x) - y)
        return numpy.arcsinh((y - self.centre) / self.spread)

    def label(self, t: Array, x: Array) -> Array:
        if self.low and self.high:
            low, high = self.low.at(x), self.high.at(x)
            step = (high - low) / (1 + numpy.exp(abs(t)))
            return numpy.where(t < 0, low + step, high - step)
        if self.low:
            return self.low.at(x) + numpy.exp(t)
        if self.high:
            return self.high.at(x) - numpy.exp(-t)
        return self.centre + self.spread * numpy.sinh(t)


def distinct(ends: Array, spread: float) -> Array:
    ends = numpy.unique(ends[numpy.isfinite(ends)])
    gaps = numpy.diff(ends, prepend=-numpy.inf)
    return ends[gaps > SAME_END * abs(ends) + SAME_END / 100 * spread]


def matched_ends(
    found: list[Array], norms: Grid, span: tuple[float, float], spread: float, tolerance: float
) -> list[End] | None:
    """The ends that were found at each norm, as functions of it. None if they are not smooth."""
    least, most = span
    lists = [distinct(ends, spread) for ends in found]
    if len(set(map(len, lists))) > 1:
        lists = [ends[(ends >= least) & (ends <= most)] for ends in lists]
    if len(set(map(len, lists))) > 1:
        return None
    ends = []
    for path in numpy.array(lists).T:
        size, low, high = abs(path).max(), path.min(), path.max()
        if high < least - FAR * (most - least) or low > most + FAR * (most - least):
            continue
        if high - low <= SAME_END * size + SAME_END / 100 * spread:
            ends.append(End(path[:1], SAME_END * size + (high - low)))
        elif high < least or low > most:
            # Beyond the labels it only shapes the coordinate, and may as well stand still.
            ends.append(End(numpy.array([low if high < least else high]), 0))
        elif norms.tail(path) <= SAME_END * size:
            # At a distance δ, an error e in the end is one of e/δ in t.
            error = max(norms.tail(path), numpy.finfo(float).eps * size)
            ends.append(End(norms.to_series @ path, error / tolerance))
        else:
            return None
    return ends
