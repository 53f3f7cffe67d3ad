"""The law of g, times Q_ℓ(g/r) for each degree from 0, given the norm r or averaged over it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import mpmath
import numpy as np
from scipy import special

from judges.expressions import Values
from judges.laws import Input
from judges.single_index.panels import Effort, distinct, gauss, place, stretch

SMALL_D = 12  # Up to here a Gauss rule feels the ends g = ±r of the law of g.


def harmonics(x: Values, d: float, last: int, factor: Values) -> Values:
    """factor × Q_ℓ(x/√d) along a new last axis. An infinite d gives Hermite's polynomials."""
    found = np.empty((last + 1, *x.shape))
    found[0], b = factor, 0.0
    for n in range(1, last + 1):
        ratio = n * (1 + (n - 3) / d) / (1 + (2 * n - 2) / d) if n > 1 else 1
        following = math.sqrt(ratio / (1 + (2 * n - 4) / d) if n > 1 else 1)
        found[n] = (x * found[n - 1] - (b * found[n - 2] if n > 1 else 0)) / following
        b = following
    return np.moveaxis(found, 0, -1)


@cache
def peak(d: float) -> float:
    """The density of √d Z at 0."""
    if d == math.inf:
        return 1 / math.sqrt(2 * math.pi)
    with mpmath.workdps(60):
        half = mpmath.mpf(d) / 2
        return float(mpmath.gammaprod([half], [half - 0.5]) / mpmath.sqrt(mpmath.pi * d))


def coordinate_density(x: Values, d: float) -> Values:
    if d == math.inf:
        return peak(d) * np.exp(-x * x / 2)
    square = x * x / d
    return np.where(square < 1, peak(d) * np.exp((d - 3) / 2 * np.log1p(-square)), 0)


def farthest(last: int, cut: float) -> float:
    """The largest |√d Z| that is integrated."""
    return math.sqrt(-2 * math.log(cut)) + 1 + 0.7 * math.sqrt(last)


def beyond_farthest(d: float, last: int, cut: float) -> Values:
    """What the inputs beyond can do to a signal: thrice their probability times Q_ℓ² there."""
    x = farthest(last, cut)
    return 3 * special.erfc(x / 2**0.5) * harmonics(np.array(x), math.inf, last, x * x < d) ** 2


@dataclass
class Weights:
    """`at(g)` has the columns (norm, degree), flattened. `importance` is at least the order of the
    density of log|g|, and `edges` span the range of g."""

    at: Callable[[Values], Values]
    importance: Callable[[Values], Values]
    edges: Values


def given_norms(
    sizes: Values, shares: Values, d: float, last: int, effort: Effort, summed: bool = False
) -> Weights:
    """The norms are √d × sizes, with these probabilities."""

    def at(g: Values) -> Values:
        effort.spend(g.size * len(sizes) * (last + 4) * 0.7)
        x = g[..., None] / sizes
        found = harmonics(x, d, last, coordinate_density(x, d) * (shares / sizes))
        return found.sum(axis=-2) if summed else found.reshape(*g.shape, -1)

    reach = sizes.max() * min(math.sqrt(d), farthest(last, effort.cut))
    ends = sizes * math.sqrt(d) if d <= SMALL_D and not summed else sizes[:0]
    return Weights(at, importance_of(sizes, shares), ladder(reach, ends, effort))


def importance_of(sizes: Values, shares: Values) -> Callable[[Values], Values]:
    return lambda g: np.exp(-((g[..., None] / sizes) ** 2) / 3) @ shares


def ladder(reach: float, ends: Values, effort: Effort) -> Values:
    steps = 4 * np.sinh((np.arange(80) + 1 - effort.shift / 2) / 3)
    half = np.concatenate([[0, reach], steps[steps < 0.9 * reach], ends])
    return distinct(np.concatenate([-half, half]))


def span(law: Input, d: float, cut: float) -> tuple[float, float]:
    """The values of t = log(r/√d) beyond which lies at most the probability `cut`."""
    assert law.log_density
    width = law.width(d)
    t = width * np.sinh(np.linspace(-1, 1, 2001) * np.arcsinh(60 / width))
    t = np.unique(np.clip(t, *law.ends(d)))
    logs = law.log_density(t, d)
    masses = np.exp(logs - logs.max()) * np.gradient(t)
    below, above = np.cumsum(masses), np.cumsum(masses[::-1])[::-1]
    inside = np.flatnonzero(np.minimum(below, above) > 0.4 * cut * below[-1])
    return t[max(inside[0] - 1, 0)], t[min(inside[-1] + 1, len(t) - 1)]


def compressed(points: Values, masses: Values, n: int) -> tuple[Values, Values]:
    """The Gauss rule of a discrete law, by Lanczos's iteration."""
    basis = np.sqrt(masses / masses.sum())[None]
    for _ in range(n - 1):
        following = points * basis[-1]
        for _ in range(2):
            following -= basis.T @ (basis @ following)
        basis = np.vstack([basis, following / np.linalg.norm(following)])
    nodes, vectors = np.linalg.eigh((basis * points) @ basis.T)
    return nodes, vectors[0] ** 2 * masses.sum()


def norm_rule(
    law: Input, d: float, kinks: Values, n: int, cut: float, deeper: int = 0
) -> tuple[Values, Values]:
    """Sizes r/√d and their probabilities: at most n between two kinks or steps in log r. The steps
    go `deeper` towards r = 0, where even narrow noise hides g."""
    if law.log_density is None:
        return np.ones(1), np.ones(1)
    low, high = span(law, d, cut)
    breaks = np.log(distinct(abs(kinks))[:8] / math.sqrt(d))
    breaks = breaks[(max(low, -3) < breaks) & (breaks < high)]
    steps = np.arange(-0.7 - 0.01 * n - deeper, high - 0.5, 1.0) if high - low > 1.5 else breaks
    if d <= 4 and deeper > 1:
        # The norms that just reach a narrow feature form a layer of its width.
        layers = (breaks[:, None] + np.outer([-1, 1], [3e-5, 3e-4, 1e-2]).ravel()).ravel()
        steps = np.concatenate([steps, layers[layers < high]])
    edges = distinct(np.concatenate([[low, high], breaks, steps[steps > low]]))
    u, weights, _ = gauss(160)
    ends = np.expm1(edges)[:, None]
    t = np.log1p(place(ends[:-1], ends[1:], u))
    logs = np.nan_to_num(law.log_density(t, d) - t, nan=-np.inf, posinf=-np.inf)
    masses = np.exp(logs - logs.max()) * stretch(ends[:-1], ends[1:], u) * weights
    sizes, shares = [], []
    for i, mass in enumerate(masses / masses.sum()):
        is_mapped = np.isin(edges[i : i + 2], breaks).any()
        count = max(n // 3, math.ceil(n * (1 + math.log10(mass.sum() + 1e-300) / 14)))
        nodes, share = compressed(u if is_mapped else np.sin(np.pi / 2 * u), mass, count)
        nodes = nodes if is_mapped else np.arcsin(nodes) * 2 / np.pi
        sizes.append(1 + place(ends[i], ends[i + 1], nodes))
        shares.append(share)
    return np.concatenate(sizes), np.concatenate(shares)


def norm_hidden(law: Input, d: float, last: int, cut: float, effort: Effort) -> Weights:
    """In a small dimension each g has a rule of its own, in the v of r = |g| cosh v."""
    sizes, shares = norm_rule(law, d, np.zeros(0), effort.nodes, cut)
    if law.log_density is None or d > 30:
        return given_norms(sizes, shares, d, last, effort, summed=law.log_density is not None)
    log_density, (low, high) = law.log_density, span(law, d, cut)
    steps = 2 * np.sinh(np.arange(-12, 16) / 4 + effort.shift / 4)
    edges = np.concatenate([[low], steps[(low < steps) & (steps < high)], [high]])
    u, weights, _ = gauss(effort.nodes)

    def rule(edges: Values) -> tuple[Values, Values]:
        a, half = edges[..., :-1, None], np.diff(edges)[..., None] / 2
        return a + half * (1 + u), half * weights

    t, dt = rule(edges)
    top = log_density(t, d).max()
    total = (np.exp(log_density(t, d) - top) * dt).sum()

    def at(g: Values) -> Values:
        effort.spend(g.size * t.size * (last + 10))
        least = abs(g)[..., None] / math.sqrt(d)
        v, dv = rule(np.arccosh(np.maximum(np.exp(edges) / least, 1)))
        size = least[..., None] * np.cosh(v)
        mass = np.exp(log_density(np.log(size), d) - top) * np.tanh(v) ** (d - 2) * dv / size
        found = harmonics(g[..., None, None] / size, d, last, np.where(dv > 0, mass, 0))
        return found.sum(axis=(-3, -2)) * peak(d) / total

    ends = math.sqrt(d) * np.exp([end for end in law.ends(d) if math.isfinite(end)])
    reach = math.sqrt(d) * math.exp(high)
    return Weights(at, importance_of(sizes, shares), ladder(reach, ends, effort))
