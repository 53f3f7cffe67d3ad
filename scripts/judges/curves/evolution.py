"""State evolution for one index. x = log r is a fixed point at α(x) = r/F(q(x)), and the best state
has the largest α × information − cost. A rough table finds each, and direct integrals refine it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import interpolate, optimize, signal, special

from judges.case import Undecided
from judges.curves.grids import normal
from judges.curves.output import Output
from judges.curves.priors import Prior
from judges.expressions import NUMPY, Values, hermite

ROUGH = 0.004  # The share by which the table may miss α.
FAINTEST = 1e-17  # Where F is smaller, the table is not trusted.
MOST_ODDS = 70
FIRST_ODDS = [-15, -12, -9.5, -7.5, -6, -5, -4, -3.25, -2.5]  # Of log(q/v).


@dataclass
class Evolution:
    """The table ends at the log odds `last`. What lies beyond it is only bounded."""

    outputs: list[Output]
    prior: Prior
    last: float

    def signals(self, level: int) -> Values:
        """λ_k² for k = 1 to 4."""
        joint = self.outputs[level].joint_for(1)[0]
        g = joint.grid.g
        sums = joint.mass @ (normal(g) * [hermite(NUMPY, k, g) for k in range(5)]).T
        sums = sums[sums[:, 0] > 1e-200]
        return (sums[:, 1:] ** 2 / sums[:, :1]).sum(axis=0)

    def log_fisher(self, odds: Values) -> Values:
        states = zip(special.expit(odds), special.expit(-odds), strict=True)
        return np.log([max(self.outputs[0].information(q, v)[0], 1e-26) for q, v in states])

    @cached_property
    def spline(self) -> Any:
        """Of log F in the log odds. A step is halved while splines of two degrees differ on it."""
        odds = np.append(FIRST_ODDS, np.linspace(-1.8, self.last, round((self.last + 1.8) / 0.55)))
        found = self.log_fisher(odds)
        if not found[-1] > math.log(1e-14):
            raise Undecided("the label tells next to nothing")
        while len(odds) < MOST_ODDS:
            cubic, quintic = (interpolate.make_interp_spline(odds, found, k) for k in (3, 5))
            middles = (odds[1:] + odds[:-1]) / 2
            is_rough = abs(cubic(middles) - quintic(middles)) > ROUGH / 8
            middles = middles[is_rough & (found[:-1] > math.log(FAINTEST / 10))]
            if len(middles) == 0:
                return quintic
            places = np.searchsorted(odds, middles)
            odds, found = (
                np.insert(odds, places, middles),
                np.insert(found, places, self.log_fisher(middles)),
            )
        raise Undecided("the judge's table of F does not settle")

    @cached_property
    def table(self) -> tuple[Values, Values, Values]:
        """x, log α and the information. Near q = 0, F is Σ k λ_k² q^(k−1)."""
        x, q, v = self.prior.table
        odds = np.log(q / v)
        x, q, odds = (column[odds <= self.last] for column in (x, q, odds))
        signals = np.where(self.signals(0) > 1e-27, self.signals(0), 0) * np.arange(1, 5)
        near = np.maximum(np.polynomial.polynomial.polyval(q, signals), 1e-60)
        far = np.exp(self.spline(odds))
        fisher = np.where((odds < FIRST_ODDS[0]) | (far < FAINTEST / 100), near, far)
        rate = fisher * q * interpolate.CubicSpline(x, np.log(q))(x, 1) / 2
        return x, x - np.log(fisher), interpolate.CubicSpline(x, rate).antiderivative()(x)

    @cached_property
    def log_alpha(self) -> Any:
        return interpolate.CubicSpline(*self.table[:2])

    @property
    def end(self) -> float:
        return float(self.table[0][-1])

    def stable_states(self, alpha: float) -> list[float]:
        """−∞ stands for no overlap, and ∞ for a state beyond the table."""
        x, log_alpha, _ = self.table
        above = log_alpha > math.log(alpha)
        found = [
            optimize.brentq(lambda t: self.log_alpha(t) - math.log(alpha), x[i], x[i + 1])
            for i in np.flatnonzero(above[1:] & ~above[:-1])
        ]
        return [-math.inf] * int(above[0]) + found + [math.inf] * int(not above[-1])

    def potential(self, alpha: float, x: float) -> float:
        if x == -math.inf:
            return 0
        x = min(x, self.end)
        information = np.exp(
            np.interp(x, self.table[0][1:], np.log(abs(self.table[2][1:]) + 1e-300))
        )
        return float(alpha * information - self.prior.cost(x))

    def turns(self, sign: int) -> list[float]:
        """The clear maxima of α, or with −1 its minima."""
        x, log_alpha, _ = self.table
        peaks = x[signal.find_peaks(sign * log_alpha, prominence=ROUGH / 4)[0]]
        return [float(t) for t in peaks if self.fisher_at(t) > FAINTEST]

    def fisher_at(self, x: float) -> float:
        return math.exp(x - self.log_alpha(x))

    def direct(self, x: float, level: int) -> tuple[float, float]:
        """log α and the information."""
        q, v = map(float, self.prior.state(x))
        fisher, information = self.outputs[level].information(q, v)
        return x - math.log(max(fisher, 1e-300)), information

    def rounding(self, x: float) -> float:
        """Of log α."""
        return 2e-13 + (3e-14 + 10 * self.outputs[1].leak) / math.sqrt(min(self.fisher_at(x), 1))

    def refined_state(self, alpha: float, start: float, enough: float) -> tuple[list[float], float]:
        """By Newton's steps until one is below `enough`: x at both levels, and what is left."""
        x, slope, step = start, float(self.log_alpha(start, 1)), math.inf
        for _ in range(5):
            fine = self.direct(x, 1)[0]
            step = (math.log(alpha) - fine) / slope
            if abs(step) < enough or abs(step) > 0.2:
                break
            x += step
        gap = (fine - self.direct(x, 0)[0]) / slope
        return [x + step + gap, x + step], abs(step) + self.rounding(start) / abs(slope)

    def refined_turn(self, start: float) -> tuple[list[float], float]:
        """α at both levels, and the share that the place of the turn leaves open."""
        scale = float(np.diff(np.log(np.divide(*self.prior.state(start + np.array([0, 0.01])))))[0])
        shifts = np.linspace(-1, 1, 5) * 6e-4 / scale
        fit = np.polynomial.Polynomial.fit(
            shifts, [self.direct(start + s, 1)[0] for s in shifts], 4
        )
        roots: Values = fit.deriv().roots()
        shift = float(roots[np.argmin(abs(roots))].real)
        if abs(shift) > shifts[-1]:
            raise Undecided("a turn is too flat for the judge's table")
        found = [self.direct(start + shift, level)[0] for level in (0, 1)]
        left = abs(fit.deriv(2)(shift)) * (3e-5 * shifts[-1]) ** 2 + abs(found[1] - fit(shift)) / 10
        return [math.exp(one) for one in found], left + self.rounding(start)

    def refined_terms(self, alpha: float, x: float) -> tuple[Values, float, float]:
        """Of the state near x: the information at both levels, the cost, and how far the potential
        may still be from that of the fixed point."""
        if x == -math.inf:
            return np.zeros(2), 0, 0
        slope = float(self.log_alpha(x, 1))
        x += np.clip((math.log(alpha) - self.direct(x, 1)[0]) / slope, -0.1, 0.1)
        log_alpha, information = self.direct(x, 1)
        rise = math.exp(x) * abs(np.diff(self.prior.state(x + np.array([0, 0.01]))[0])[0]) / 0.01
        left = rise * (math.log(alpha) - log_alpha) ** 2 / abs(slope)
        return np.array([self.direct(x, 0)[1], information]), float(self.prior.cost(x)), left

    @cached_property
    def whole_information(self) -> list[float]:
        """At both levels; infinite if it is not known."""
        coarse, fine = (output.whole_information() for output in self.outputs)
        return [coarse, fine] if abs(coarse - fine) < 1e-5 * fine else [math.inf] * 2

    def least_place_beyond(self, alpha: float) -> float:
        """F rises with q, so a state beyond the table has at least this x."""
        return max(self.end, math.log(alpha * self.fisher_at(self.end)) - ROUGH)

    def potential_beyond(self, alpha: float) -> tuple[float, float]:
        """Bounds on the best beyond the table, from F ≤ 1/v and the information of g itself."""
        x, _, v = self.prior.table
        x, v, whole = x[x >= self.end], v[x >= self.end], self.whole_information[1]
        information = np.minimum(self.table[2][-1] + np.log(v[0] / v) / 2, whole)
        most = math.inf if whole == math.inf and alpha > self.prior.density else 0.0
        most = max(most, np.max(alpha * information - self.prior.cost(x[:1]) - self.costs_beyond))
        has_end = whole < math.inf and self.prior.density == 0
        return alpha * whole - math.log(2) if has_end else -math.inf, most

    @cached_property
    def costs_beyond(self) -> Values:
        x, q, _ = self.prior.table
        costs = ((np.exp(x) * q - self.prior.area(x)) / 2)[x >= self.end]
        return costs - costs[0]
