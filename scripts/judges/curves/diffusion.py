"""The overlap from a random start, as a chain on a grid whose jumps have the mean and the variance
of a step. Its law is marched through time, and Richardson's rule takes the grid to its limit."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import interpolate, linalg, optimize, special

from judges.curves.steps import Drift, evaluated
from judges.expressions import Values

# Padé's (1, 2) approximant of e^z is 2 Re(RESIDUE/(z − POLE)).
POLE = complex(2, math.sqrt(2))
RESIDUE = (6 + 2 * POLE) / (2j * math.sqrt(2))


@dataclass(frozen=True)
class Diffusion:
    """Without `counts_length`, the variance leaves out that of the normalisation."""

    drift: Drift
    d: int
    rate: float
    counts_length: bool

    def motion(self, a: Values) -> tuple[Values, Values]:
        """The mean and the variance of η K (g − a h) − η² (d − 1) a K²/2."""
        step, lever = self.drift.step, self.rate * self.drift.half_d
        mean, square = self.drift.at(self.rate)(a), step.moment(2, 2)
        if not self.counts_length:
            return mean, self.rate**2 * (evaluated(square, a) - evaluated(self.drift.pull, a) ** 2)
        square += lever * np.roll(lever * np.roll(step.moment(4, 0), 1) - 2 * step.moment(3, 1), 1)
        return mean, self.rate**2 * evaluated(square, a) - mean**2

    def chain(self, end: float, cells: int, absorbs: bool) -> tuple[Values, Values, Values, Values]:
        """The nodes, their chances at the start, and their rates of a jump down and up."""
        unit = min(1.5 / math.sqrt(self.d), end)
        x = np.linspace(-1, 1, 2 * cells + 1)
        bent = np.sinh(x * math.asinh(1.7 * end / unit))
        angles = np.arcsinh(bent / bent[-1] * math.sinh(1.5)) / 1.5
        points = end * (angles if absorbs else np.sin(angles * np.pi / 2))
        a, borders = points[::2], np.concatenate([[-end], points[1::2], [end]])
        half = (self.d - 1) / 2
        start = np.diff(np.sign(borders) * special.betainc(0.5, half, borders**2)) / 2
        mean, variance = self.motion(a)
        variance = np.maximum(variance, 0)
        below, above = np.diff(a, prepend=np.nan), np.diff(a, append=np.nan)
        down = (variance - mean * above) / (below * (below + above))
        up = (variance + mean * below) / (above * (below + above))
        down[0], up[-1] = 0, 0
        up[0], down[-1] = (
            (0, 0)
            if absorbs
            else (
                variance[0] / above[0] ** 2 + max(mean[0], 0) / above[0],
                variance[-1] / below[-1] ** 2 + max(-mean[-1], 0) / below[-1],
            )
        )
        return a, start, down, up

    def march(self, end: float, cells: int, last: float, absorbs: bool) -> Any:
        """A spline in the steps: of the chance to have stayed within ±end, or else of E a². Time
        doubles from one stage to the next, and the march ends once hardly any run is left."""
        a, law, down, up = self.chain(end, cells, absorbs)
        read = np.pad(np.ones(len(a) - 2), 1) if absorbs else a * a
        mean, variance = self.motion(np.zeros(1))
        soonest = 1e-3 / (self.d * variance[0] + math.sqrt(self.d) * abs(mean[0]))
        count, times, values = cells // 12, [0.0], [read @ law]
        while times[-1] < last and (values[-1] > 1e-9 or not absorbs):
            step = max(times[-1], soonest) / count
            lower, upper = step * up[:-1] + 0j, step * down[1:] + 0j
            factors = linalg.lapack.zgttrf(lower, -step * (up + down) - POLE, upper)[:5]
            for _ in range(count):
                law = 2 * linalg.lapack.zgttrs(*factors, RESIDUE * law)[0].real
                times.append(times[-1] + step)
                values.append(read @ law)
        spline = interpolate.make_interp_spline(times, np.nan_to_num(values), k=5)
        return lambda t: spline(np.minimum(t, times[-1]))


def quantile(staying: Any, share: float, last: float) -> float:
    """Of the steps until the target is met; 0 if so many start beyond it, NaN if past the last."""
    times = np.append(0, last * 0.9 ** np.arange(500)[::-1])
    met = np.flatnonzero(1 - staying(times) >= share)
    if len(met) == 0 or met[0] == 0:
        return 0 if len(met) else math.nan
    low, high = times[met[0] - 1 : met[0] + 1]
    return float(optimize.brentq(lambda t: 1 - staying(t) - share, low, high, xtol=1e-12 * high))


def limits(values: Values) -> Values:
    """From three grids, each twice as fine as the last: a coarse and a fine limit."""
    return values[1:] + (values[1:] - values[:-1]) / 3
