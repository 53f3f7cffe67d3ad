"""Gauss rules on panels, each under the map x = middle + half × sin(πu/2). That map makes a square
root at either end smooth, and its nodes come close enough to the ends to see a narrow feature."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.polynomial import legendre

from judges.case import Undecided
from judges.expressions import Values


class TooHard(Undecided):
    pass


@dataclass
class Effort:
    """One pass of the judge. No two levels share a node. The work is counted in array entries."""

    level: int
    cut: float  # The probability of the inputs that may be left out.
    work_left: float

    @property
    def nodes(self) -> int:
        return 20 + 4 * self.level

    @property
    def tolerance(self) -> float:
        return max(0.1**self.level * 1e-11, self.cut * 1e-3)

    @property
    def shift(self) -> float:
        """A number in [0, 1) that moves the edges of panels."""
        return 0.382 * self.level % 1

    def spend(self, work: float) -> None:
        self.work_left -= work
        if self.work_left < 0:
            raise TooHard("the judge's quadrature is past its work")


@cache
def gauss(n: int) -> tuple[Values, Values, Values]:
    """The nodes, the weights, and the matrix from values to Legendre coefficients."""
    u, weights = legendre.leggauss(n)
    slopes = legendre.legval(u, legendre.legder([0] * n + [1]))
    weights = 2 / ((1 - u * u) * slopes**2)
    return u, weights * (2 / weights.sum()), np.linalg.inv(legendre.legvander(u, n - 1))


def place(low: Values, high: Values, u: Values) -> Values:
    step = (high - low) * np.sin(np.pi / 4 * (1 - abs(u))) ** 2
    return np.where(u < 0, low + step, high - step)


def stretch(low: Values, high: Values, u: Values) -> Values:
    return (high - low) * np.pi / 4 * np.sin(np.pi / 2 * (1 - abs(u)))


def unplace(low: Values, high: Values, x: Values) -> Values:
    return 4 / np.pi * np.arctan2(np.sqrt(abs(x - low)), np.sqrt(abs(high - x))) - 1


def nodes_of(low: Values, high: Values, n: int) -> tuple[Values, Values]:
    """x and dx/du, a row for each panel."""
    u = gauss(n)[0]
    return place(low[:, None], high[:, None], u), stretch(low[:, None], high[:, None], u)


def roughness(values: Values) -> Values:
    """The size of the last Legendre coefficients, along the second of three axes."""
    return abs(gauss(values.shape[1])[2][-2:] @ values).sum(axis=1)


def distinct(points: Values) -> Values:
    points = np.unique(points[np.isfinite(points)])
    return points[np.diff(points, prepend=-np.inf) > 1e-13 * abs(points)]


@dataclass
class Panels:
    """`values` has the axes panel, node and column. A density includes dx/du."""

    low: Values
    high: Values
    values: Values

    def integrals(self) -> Values:
        return gauss(self.values.shape[1])[1] @ self.values

    def only(self, chosen: Values) -> "Panels":
        return Panels(self.low[chosen], self.high[chosen], self.values[chosen])


def refined(
    edges: Values,
    evaluate: Callable[[Values, Values], tuple[Values, Values]],
    effort: Effort,
    most_splits: int,
) -> Panels:
    """`evaluate` gives the values on panels, and how many times too rough each is. The roughest are
    split first; what stays rough shows as a difference between two levels."""
    low, high = edges[:-1], edges[1:]
    done: list[Panels] = []
    while len(low):
        values, excess = evaluate(low, high)
        excess = np.where(high - low > 1e-12 * abs(high) + 1e-60, excess, 0)
        rough = np.argsort(-excess)[: min(np.count_nonzero(excess > 1), (most_splits + 2) // 3)]
        most_splits -= len(rough)
        done.append(Panels(low, high, values).only(np.delete(np.arange(len(low)), rough)))
        low, high = low[rough], high[rough]
        # A panel that spans decades is split in the logarithm.
        is_long = (low * high > 0) & (abs(np.log(abs(high / low))) > 2)
        middle = low + (high - low) * (0.5 - 0.1 * effort.shift)
        middle = np.where(is_long, np.sign(low) * np.sqrt(abs(low)) * np.sqrt(abs(high)), middle)
        low, high = np.concatenate([low, middle]), np.concatenate([middle, high])
    parts = [np.concatenate([vars(some)[name] for some in done]) for name in vars(done[0])]
    return Panels(*parts).only(np.argsort(parts[0]))


def solve(f: Callable[[Values], Values], a: Values, b: Values, fa: Values, fb: Values) -> Values:
    """A zero in each bracket, by the Illinois method."""
    for _ in range(14):
        x = np.where(fa == fb, b, b - fb * (b - a) / (fb - fa))
        if np.all(abs(x - b) <= 1e-15 * abs(x)):
            return x
        fx = f(x)
        crossed = np.sign(fx) != np.sign(fb)
        a, fa, b, fb = np.where(crossed, b, a), np.where(crossed, fb, fa / 2), x, fx
    return b
