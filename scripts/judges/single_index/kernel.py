"""Bounds on E K^t, where K = Σ a_ℓ ψ_ℓ(R), by summing the series at each value of the overlap R.

Every moment rises with every a_ℓ. So the degrees that the judge has not computed count as 0 for the
bound from below, and as 1 for the bound from above.
"""

import math
from dataclasses import dataclass
from fractions import Fraction

import mpmath
import numpy as np

from judges import laws
from judges.expressions import Values, number
from judges.laws import Label
from judges.single_index import inputs
from judges.single_index.channels import Setting, chances
from judges.single_index.hermite import half_line
from judges.single_index.panels import Effort, TooHard, gauss, nodes_of
from judges.single_index.signals import Known, two_passes

Range = tuple[mpmath.mpf, mpmath.mpf]
TERMS = 400


@dataclass
class Overlaps:
    """The law of |R|. Under a sparse law the last value is 1."""

    values: Values
    chances: Values
    is_sparse: bool = False


def sphere_overlaps(d: int) -> Overlaps:
    """A Gauss rule in the angle of R = sin θ, on panels that close in on R = 1."""
    top = math.asin(min(1, 36 / math.sqrt(d)))
    edges = top * np.append(1 - np.linspace(1, 0, 41)[:-1] ** (2 if d < 100 else 1), 1)
    u, weights, _ = gauss(24)
    half = np.diff(edges)[:, None] / 2
    angle = (edges[:-1, None] + half * (1 + u)).ravel()
    logs = np.log1p(-2 * np.sin(angle / 2) ** 2) * (d - 2)
    mass = 2 * inputs.peak(d) * math.sqrt(d) * np.exp(logs) * (half * weights).ravel()
    return Overlaps(np.sin(angle), mass)


def sparse_overlaps(d: int, k: int) -> Overlaps:
    """The two directions share j places, and their signs agree at i of those."""
    law = [Fraction(0)] * (k + 1)
    for j in range(k + 1):
        shared = Fraction(math.comb(k, j) * math.comb(d - k, k - j), math.comb(d, k) * 2**j)
        for i in range(j + 1):
            law[abs(2 * i - j)] += shared * math.comb(j, i)
    return Overlaps(np.arange(k + 1) / k, np.array(law, float), True)


@dataclass
class Kernel:
    """`low` and `high` bound the a_ℓ from ℓ = 0 on. ψ_ℓ is P_ℓ in dimension d, or R^ℓ for an
    infinite d. `ends` has the sums of all the even and all the odd coefficients, if known."""

    low: Values
    high: Values
    d: float
    is_finite: bool = False
    ends: Known | None = None

    @staticmethod
    def of(known: Known, d: float, is_finite: bool = False) -> "Kernel":
        low, high = np.zeros(TERMS + 1), np.full(TERMS + 1, 0.0 if is_finite else 1.0)
        last = len(known.values)
        low[:last] = np.clip(known.values - known.doubts, 0, 1)
        high[:last] = np.clip(known.values + known.doubts, 0, 1)
        low[0] = high[0] = 0
        return Kernel(low, high, d, is_finite)

    def basis(self, overlaps: Values) -> Values:
        rows = [np.ones_like(overlaps), overlaps]
        for n in range(1, TERMS):
            back = n / (n + self.d - 2)
            rows.append((1 + back) * overlaps * rows[-1] - back * rows[-2])
        return np.array(rows)

    def moments(self, law: Overlaps, last: int) -> list[Range]:
        """For t from 1. There is a bound from above only if the last terms have ceased to add."""
        basis = self.basis(law.values)

        def up_to(a: Values, terms: int, side: int) -> list[mpmath.mpf]:
            even, odd = (
                a[first : terms + 1 : 2] @ basis[first : terms + 1 : 2] for first in (0, 1)
            )
            if law.is_sparse and self.ends:
                even[-1], odd[-1] = np.maximum(self.ends.values + side * self.ends.doubts, 0)
            return [power_mean(even, odd, law.chances, t, side) for t in range(1, last + 1)]

        lows = up_to(self.low, TERMS, -1)
        highs = []
        for a, b, c in zip(*(up_to(self.high, TERMS // n, 1) for n in (4, 2, 1)), strict=True):
            has_ceased = c - b <= 1e-13 * c or c - b <= min(1e-3 * c, (b - a) / 2)
            is_bounded = self.is_finite or (has_ceased and (self.ends or not law.is_sparse))
            highs.append(c + 2 * abs(c - b) if is_bounded else mpmath.inf)
        if self.d < math.inf and not law.is_sparse:
            lows[0] = highs[0] = mpmath.mpf(0)  # Each P_ℓ is orthogonal to the constants.
        return list(zip(lows, highs, strict=True))


def power_mean(even: Values, odd: Values, chances: Values, t: int, side: int) -> mpmath.mpf:
    """The mean of (even ± odd)^t over both signs, rounded to one side."""
    size = float(((abs(even) + abs(odd)) * chances ** (1 / t)).max()) or 1.0
    even, odd = (part * chances ** (1 / t) / size for part in (even, odd))
    terms = np.array([math.comb(t, j) * even ** (t - j) * odd**j for j in range(0, t + 1, 2)])
    return max(terms.sum() + side * 1e-13 * t * abs(terms).sum(), 0) * mpmath.mpf(size) ** t


def parity_sums(label: Label, level: int) -> Known | None:
    """From 1 + K(±1) = ∫ E[p(y|g) p(y|±g)]/p(y) dy, for counts and for normal noise of one size.
    Far labels count as common ones do, so the passes end at different g. None if they differ.
    """
    is_normal = label.law == "normal" and not label.outer and not label.scale.uses("g")
    if label.law not in laws.COUNTS and not is_normal:
        return None
    f = label.location / label.scale if is_normal else label.location

    def one_pass(effort: Effort) -> Known:
        reach = 26 if effort.level == level else 36
        edges = half_line([f], reach, number(1), Setting(math.nan, math.nan, effort))
        if is_normal:
            g, _ = nodes_of(edges[:-1], edges[1:], effort.nodes)
            counts = np.ceil(
                np.maximum(np.ptp(f.at(g), axis=1), np.ptp(f.at(-g), axis=1)) / 4 + 0.1
            )
            effort.spend(counts.sum() * 3e5)
            edges = np.interp(np.arange(counts.sum() + 1), np.append(0, counts.cumsum()), edges)
        g, stretch = nodes_of(edges[:-1], edges[1:], effort.nodes)
        mass = (inputs.coordinate_density(g, math.inf) * stretch * gauss(effort.nodes)[1]).ravel()
        means, step = f.at(np.array([g.ravel(), -g.ravel()])), 0.2 / (1 + effort.level / 4)
        if is_normal:
            effort.spend(means.size * (np.ptp(means) + 20) / step * 3)
            y = np.arange(means.min() - 10, means.max() + 10, step)
            p = np.exp(-((y[:, None, None] - means) ** 2) / 2) * step / math.sqrt(2 * math.pi)
        else:
            p = chances(label.law, means)[1]
        total = p.sum(axis=1) @ mass + 1e-305
        even, odd = ((((p[:, 0] + s * p[:, 1]) ** 2 @ mass) / total).sum() / 2 for s in (1, -1))
        # A label too rare for doubles still adds up to 1.
        is_blurred = not is_normal and total[: 2 if len(total) == 2 else 0].min(initial=1) < 1e-9
        return Known(
            np.array([even - 1, odd]), np.full(2, 1 if is_blurred else 1e-7 * (even + odd))
        )

    try:
        found = two_passes(one_pass, level)
    except TooHard:
        return None
    return found if found.doubts.max() < 1e-3 * (1 + found.values.sum()) else None
