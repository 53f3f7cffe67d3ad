"""The moments of one step of SGD, as power series in the overlap a, and the path of their drift.

With the gain K, each E K^n (g − a h)^i is multiplied out into products of a function of (y, g) and
a function of h, and Mehler's formula gives the mean of each product.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.polynomial import polynomial
from scipy import integrate, optimize

from judges.curves.checks import Weights
from judges.curves.grids import even_edges, grid_for, normal
from judges.curves.joint import Joint
from judges.expressions import NUMPY, Expr, Values, hermite
from judges.slopes import slope_of

TERMS = (300, 900)
PANEL = (0.3, 0.25)
REACH = (12, 13)


def hermite_coefficients(g: Values, weighted: Values, terms: int) -> Values:
    """Of each row, whose entries carry the weights of the nodes but not the normal density."""
    table = np.empty((terms, len(g)))
    table[0], table[1] = normal(g), g * normal(g)
    for k in range(1, terms - 1):
        table[k + 1] = (g * table[k] - math.sqrt(k) * table[k - 1]) / math.sqrt(k + 1)
    return weighted @ table.T


def posterior_weights(joint: Joint, degree: int) -> Values:
    """ζ_k at each label."""
    g = joint.grid.g
    mass = joint.mass @ normal(g)
    return np.where(mass > 1e-200, joint.mass @ (normal(g) * hermite(NUMPY, degree, g)) / mass, 0)


class Step:
    """`weights` is T at each label."""

    def __init__(
        self, joint: Joint, weights: Values, activation: Expr, is_squared: bool, level: int
    ) -> None:
        g, terms, self.is_squared = joint.grid.g, TERMS[level], is_squared
        powers = (weights ** np.arange(5)[:, None]) @ joint.mass
        self.of_label = hermite_coefficients(g, powers[:, None] * g ** np.c_[:3], terms)
        grid = grid_for([activation], even_edges(REACH[level], PANEL[level]), level)
        h, fit, slope = grid.g, activation.at(grid.g), slope_of(activation, grid.g)
        # By the power n of σ′, the power of −σ, and the power of h.
        rows = slope ** np.c_[:5][:, None, None] * (-fit) ** np.c_[:5][:, None] * h ** np.c_[:3]
        flat = hermite_coefficients(h, (rows * grid.weights).reshape(75, -1), terms)
        self.of_student = flat.reshape(5, 5, 3, terms)

    def moment(self, n: int, i: int) -> Values:
        """E K^n (g − a h)^i."""
        series = np.zeros(self.of_label.shape[-1] + 2)
        for j in range(0 if self.is_squared else n, n + 1):
            for p in range(i + 1):
                product = self.of_label[j, p] * self.of_student[n, n - j, i - p]
                factor = math.comb(n, j) * math.comb(i, p) * (-1) ** (i - p)
                series[i - p : i - p + len(product)] += factor * product
        return series

    @cached_property
    def size(self) -> float:
        """Of the terms that cancel in the pull."""
        own = self.of_student[2, 2, 0, 0] if self.is_squared else 0
        return math.sqrt(self.of_label[2, 0, 0] * self.of_student[2, 0, 0, 0] + own)


def weights_at(joint: Joint, weights: Weights | None, degree: int) -> Values:
    return weights.at(joint.y) if weights else posterior_weights(joint, degree)


def evaluated(series: Values, a: Values) -> Values:
    if np.ndim(a):
        return polynomial.polyval(a, series)
    count = min(len(series), 2 + int(-45 / math.log(min(abs(a), 0.999) + 1e-30)))
    return series[:count] @ a ** np.arange(count)


def first_zero(f: Callable[[Values], Values], start: float, end: float) -> float:
    """Of a function that is not 0 at the start; the end if there is none."""
    t = np.union1d(np.geomspace(1e-12, 1, 150), np.linspace(0, 1, 300))
    a = start + (end - start) * np.union1d(t, 1 - t[t > 0])
    signs = np.sign(f(a))
    other = np.flatnonzero(signs != signs[0])
    return optimize.brentq(f, *a[other[0] - 1 : other[0] + 1], xtol=1e-16) if len(other) else end


@dataclass(frozen=True)
class Drift:
    """Each step moves the overlap by η pull − η² push. `nudge` is the rounding of the pull."""

    step: Step
    half_d: float
    nudge: float = 0

    @cached_property
    def pull(self) -> Values:
        series = self.step.moment(1, 1)
        series[0] += self.nudge * self.step.size
        return series

    @cached_property
    def push(self) -> Values:
        return self.half_d * np.roll(self.step.moment(2, 0), 1)

    def at(self, rate: float) -> Callable[[Values], Values]:
        series = rate * (self.pull - rate * self.push)
        return lambda a: evaluated(series, a)

    def largest_rate(self, start: float, target: float) -> float:
        """With which the drift is positive all the way; not positive if there is none."""

        def balance(a: Values) -> Values:
            return evaluated(self.pull, a) / evaluated(self.push, a)

        a = np.union1d(
            np.geomspace(start or 1e-9, target, 100), np.linspace(start, target, 200)[1:]
        )
        i = int(np.argmin(balance(a)))
        bounds = a[max(i - 1, 0)], a[min(i + 1, len(a) - 1)]
        inner = optimize.minimize_scalar(balance, bounds=bounds, options={"xatol": 1e-9})
        return float(min(inner.fun, balance(a[i])))

    def rest(self, rate: float, start: float) -> float:
        return first_zero(self.at(rate), start, math.copysign(1, self.at(rate)(start)))

    def steps_to(self, rate: float, start: float, end: float) -> float:
        unit, drift = max(start, 1e-9), self.at(rate)
        return float(
            integrate.quad(
                lambda x: unit * math.cosh(x) / drift(unit * math.sinh(x)),
                *np.arcsinh([start / unit, end / unit]),
                epsabs=0,
                epsrel=1e-13,
                full_output=True,
            )[0]
        )

    def overlap_after(self, rate: float, start: float, steps: float) -> tuple[float, float]:
        """And how far off it may be, once it has all but come to rest."""
        rest = self.rest(rate, start)
        last = rest + (start - rest) * 1e-7
        if self.steps_to(rate, start, last) < steps:
            return rest, abs(rest - last)
        ends = sorted([start, last])
        return optimize.brentq(
            lambda a: self.steps_to(rate, start, a) - steps, *ends, xtol=1e-17
        ), 0
