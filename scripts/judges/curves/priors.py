"""One weight w seen as √r w + N(0, 1): its overlap, and the potential's share that it costs."""

import math
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from scipy import interpolate, optimize, special

from judges.curves.grids import normal
from judges.expressions import Values


@dataclass(frozen=True)
class Prior:
    """`density` is the mass of its continuous part. Everything is a function of x = log r."""

    name: str
    density: float

    def state(self, x: Values) -> tuple[Values, Values]:
        """q and v = 1 − q, each with its own digits."""
        r = np.exp(x)
        if self.density == 1:
            return r / (1 + r), 1 / (1 + r)
        r = np.asarray(r)[..., None]
        if self.density == 0:
            # Under a standard normal N, the posterior's law has the factor e^(−r/2) cosh(√r N).
            step = np.minimum(0.4, 0.2 / np.sqrt(r))
            n = step * np.arange(-200, 201)
            w, b = step * normal(n) * np.exp(-r / 2), np.sqrt(r) * n
            v = (w / np.cosh(b)).sum(axis=-1)
            return np.where(v < 0.7, 1 - v, (w * np.sinh(b) * np.tanh(b)).sum(axis=-1)), v
        s, n = r / self.density, np.exp(np.arange(-13, 2.3, 0.015))
        odds = math.log(1 / self.density - 1) + np.log1p(s) / 2 - s * n * n / 2
        w, s = 0.03 * n**3 * normal(n), s[..., 0]
        return s / (1 + s) * (special.expit(-odds) @ w), (1 + s * (special.expit(odds) @ w)) / (
            1 + s
        )

    @cached_property
    def table(self) -> tuple[Values, Values, Values]:
        """x, q and v, from q = 1e-19 until v is lost beside 1 or is 1e-7."""
        near = math.log(self.density or 1)
        x = np.append(
            np.arange(-44, near - 6.1, 0.2), np.arange(near - 6, 16 if self.density else 4.5, 0.03)
        )
        return x, *self.state(x)

    @cached_property
    def area(self) -> Any:
        x, q, _ = self.table
        return interpolate.make_interp_spline(x, q * np.exp(x), k=7).antiderivative()

    def cost(self, x: Values) -> Values:
        """½ ∫ r dq."""
        return (np.exp(x) * self.state(x)[0] - self.area(x)) / 2

    def place_of(self, odds: float) -> float:
        """The x at which log(q/v) has this value."""

        def surplus(x: float) -> float:
            q, v = self.state(x)
            return float(np.log(q / v) - odds)

        return float(optimize.brentq(surplus, -200, self.table[0][-1], xtol=1e-14))


@cache
def prior_of(name: str) -> Prior:
    return Prior(
        name, {"gaussian": 1, "rademacher": 0}.get(name, float(name[7:] if ":" in name else 0))
    )
