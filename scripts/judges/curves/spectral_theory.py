"""The spectral method's curves, from the law of a weight T and of u = E[g² | what is seen]."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy import optimize

from judges.expressions import Values

NEAREST, FARTHEST = -30.0, 40.0  # The range of log(λ − τ).


class Theory(Protocol):
    @property
    def signal(self) -> float: ...

    def overlap2(self, alpha: float) -> float: ...

    def crossings(self, level: float) -> list[float]:
        """The α at which overlap² passes the level: upwards, downwards, and so on."""


@dataclass(frozen=True)
class Mean:
    signal: float

    def overlap2(self, alpha: float) -> float:
        return alpha * self.signal / (1 + alpha * self.signal)

    def crossings(self, level: float) -> list[float]:
        return [level / (1 - level) / self.signal] if self.signal else []


@dataclass(frozen=True)
class BestEigenvector:
    """overlap² = 1/(1 + β), where α E[(u − 1)²/(1 + u/β)] = 1."""

    mass: Values
    excess: Values  # u − 1

    @property
    def signal(self) -> float:
        return float(self.mass @ self.excess**2)

    def alpha(self, log_beta: float) -> float:
        u = np.maximum(1 + self.excess, 0)
        return float(1 / (self.mass @ (self.excess**2 / (1 + u * math.exp(-log_beta)))))

    def overlap2(self, alpha: float) -> float:
        if alpha * self.signal <= 1 + 1e-15:
            return 0
        x = optimize.brentq(lambda x: math.log(self.alpha(x) / alpha), -200, 200, xtol=1e-14)
        return 1 / (1 + math.exp(x))

    def crossings(self, level: float) -> list[float]:
        return [self.alpha(math.log(1 / level - 1) if level else 200)] if self.signal else []


@dataclass(frozen=True)
class Eigenvector:
    """For weights up to τ = 1, Lu and Li's ψ(λ) = λ/α + λ E[t] and φ(λ) = λ E[t u], where
    t = T/(λ − T). The bulk ends at the least ψ. Past that, φ = ψ gives overlap² = ψ′/(ψ′ − φ′).
    With several indices u is a matrix, and φ is the top eigenvalue."""

    mass: Values
    weight: Values
    excess: Values

    def means(self, x: float) -> tuple[float, float, float]:
        """(φ − ψ)/λ + 1/α, 1/α − ψ′ and −φ′, at λ = 1 + e^x."""
        t = self.weight / (math.exp(x) + np.maximum(1 - self.weight, 0))
        first = self.mass * t
        second = first * t
        if self.excess.ndim == 1:
            return first @ self.excess, second.sum(), second.sum() + second @ self.excess
        values, vectors = np.linalg.eigh(np.tensordot(first, self.excess, 1))
        fall = vectors[:, -1] @ np.tensordot(second, self.excess, 1) @ vectors[:, -1]
        return values[-1], second.sum(), second.sum() + fall

    @cached_property
    def scan(self) -> tuple[Values, Values]:
        x = np.arange(NEAREST, FARTHEST + 0.1, 0.25 if len(self.mass) < 20_000 else 1)
        return x, np.array([self.means(one) for one in x])

    @property
    def signal(self) -> float:
        """The largest squared correlation of a t with u."""
        gain, loss, _ = self.scan[1].T
        return float((gain**2 / loss).max())

    def overlap2(self, alpha: float) -> float:
        def where(which: int, start: float) -> float:
            def surplus(x: float) -> float:
                return alpha * self.means(x)[which] - 1

            if surplus(FARTHEST) > 0:
                return math.nan
            return start if surplus(start) <= 0 else optimize.brentq(surplus, start, FARTHEST)

        edge = where(1, NEAREST)
        outlier = edge if math.isnan(edge) else where(0, edge)
        if outlier == edge:
            return 0
        _, loss, fall = self.means(outlier)
        return (1 / alpha - loss) / (1 / alpha - loss + fall)

    def crossings(self, level: float) -> list[float]:
        def surplus(means: Values) -> Values:
            return (means[0] - means[1]) * (1 - level) - level * means[2]

        x, means = self.scan
        above = surplus(means.T) > 0
        places = [
            optimize.brentq(lambda t: surplus(self.means(t)), x[i], x[i + 1])
            for i in np.flatnonzero(above[1:] != above[:-1])
        ]
        return [1 / self.means(place)[0] for place in [NEAREST] * int(above[0]) + places]
