"""The algorithms of docs/simulation.md in NumPy, each on many runs at once. The hidden direction
is the first axis."""

import itertools
import math
from collections.abc import Callable
from functools import cache

import mpmath
import numpy as np
from numpy.polynomial import Polynomial
from scipy import linalg

from judges.exact import basis
from judges.expressions import NUMPY, Values, gegenbauer
from judges.sampled.data import Generator, Samples, cosines, directions

Activation = Callable[[Values, Values], tuple[Values, Values]]  # σ(s, r) and its slope in s.


def harmonic(d: int, degree: int) -> Values:
    return gegenbauer(NUMPY, degree, Polynomial([0, 1]), d)


def hermite_part(d: int, order: int, degree: int) -> Values:
    """The coefficient of Q in he_order(r t), as a polynomial in r."""
    with mpmath.workdps(30):
        found = basis.hermite_truths(d, degree, order, None)
    terms = [float(found.get(f"power {j}", [0])[0]) for j in range(order + 1)]
    return Polynomial(terms) / math.sqrt(math.factorial(order))


def harmonic_activation(d: int, degree: int) -> Activation:
    q = harmonic(d, degree)
    slope = q.deriv()
    return lambda s, r: (q(s / r), slope(s / r) / r)


def smoothed_activation(d: int, order: int) -> Activation:
    degrees = range(2 - order % 2, order + 1, 2)
    with mpmath.workdps(30):
        kept = [float(basis.smoothed(d, j, mpmath.mpf(d) ** 0.25, 3)[0]) for j in degrees]
    parts = [
        (hermite_part(d, order, j) * share / kept[-1], harmonic(d, j).deriv())
        for j, share in zip(degrees, kept, strict=True)
    ]
    return lambda s, r: (0, sum(c(r) * slope(s / r) for c, slope in parts) / r)


def scaled(weights: Values) -> Values:
    largest = abs(weights).max(axis=1, keepdims=True)
    return weights / np.where(largest > 0, largest, 1)


def unit(vectors: Values) -> Values:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def with_rest(rng: Generator, data: Samples) -> Values:
    """The unit vectors x/‖x‖."""
    rest = directions(rng, data.d - 1, data.z.shape) * np.sqrt(1 - data.z**2)[..., None]
    return np.concatenate([data.z[..., None], rest], axis=-1)


def mean_overlaps(rng: Generator, data: Samples, weights: Values) -> Values:
    """Of the weighted mean, in any dimension: the other coordinates count only by their length."""
    weights = scaled(weights)
    across, turns = (weights * np.sqrt(1 - data.z**2)).T, cosines(rng, data.d - 1, data.z.T.shape)
    length2 = np.zeros(len(weights))
    for step, turn in zip(across, turns, strict=True):
        length2 = abs(length2 + step * (step + 2 * turn * np.sqrt(length2)))
    along2 = (weights * data.z).sum(axis=1) ** 2
    guess = cosines(rng, data.d, along2.shape) ** 2
    return np.where(weights.any(axis=1), along2 / (along2 + length2), guess)


def top_eigenvectors(rng: Generator, matrices: Values) -> Values:
    """A tie is broken at random."""
    noise = 1e-12 * rng.standard_normal(matrices.shape)
    return np.linalg.eigh(matrices + noise + noise.swapaxes(1, 2))[1][..., -1]


@cache
def traceless_part(d: int, degree: int) -> Values:
    """The projector on the tensors that are symmetric and traceless, for symmetric tensors."""
    entries = np.eye(d**degree).reshape((d,) * degree + (-1,))
    pairs = itertools.combinations(range(degree), 2)
    traces = [np.trace(entries, axis1=a, axis2=b).reshape(-1, d**degree) for a, b in pairs]
    space = linalg.null_space(np.concatenate(traces))
    return space @ space.T


def unfolded(rng: Generator, z: Values, weights: Values, degree: int) -> Values:
    """The estimate of degree 1 to 4. At degree 3, m is a multiple of the eight groups."""
    runs, m, d = z.shape
    weighted = scaled(weights)[..., None] * z
    if degree == 1:
        return unit(weighted.sum(axis=1) + 1e-12 * rng.standard_normal((runs, d)))
    if degree == 2:
        return top_eigenvectors(rng, weighted.swapaxes(1, 2) @ z)
    squares = (z[..., None] * z[..., None, :]).reshape(runs, m, d * d)
    if degree == 3:
        groups = weighted.reshape(runs, 8, -1, d).swapaxes(2, 3) @ squares.reshape(
            runs, 8, -1, d * d
        )
        groups = (groups.reshape(-1, d**3) @ traceless_part(d, 3)).reshape(groups.shape)
        others = groups.sum(axis=1, keepdims=True) - groups
        return top_eigenvectors(rng, (groups @ others.swapaxes(2, 3)).sum(axis=1))
    tensors = (scaled(weights)[..., None] * squares).swapaxes(1, 2) @ squares
    matrices = (tensors.reshape(runs, -1) @ traceless_part(d, 4)).reshape(tensors.shape)
    top = top_eigenvectors(rng, matrices).reshape(runs, d, d)
    return top_eigenvectors(rng, top @ top.swapaxes(1, 2))


def boosted(z: Values, weights: Values, degree: int, steps: int, w: Values) -> Values:
    """Power steps on Σ T ‖w‖^ℓ Q(⟨z, w⟩/‖w‖), with the share of w that stops their overshoot."""
    d, weights = z.shape[-1], scaled(weights)
    q = harmonic(d, degree)
    for _ in range(steps):
        t = (z @ w[..., None])[..., 0]
        slope = q.deriv()(t)
        along = (weights * (degree * (d + degree - 2) / (d - 1) * q(t) - t * slope)).sum(axis=1)
        w = unit(((weights * slope)[:, None] @ z)[:, 0] + (along[:, None] + 1e-100) * w)
    return w


def descend(
    rng: Generator,
    data: Samples,
    weights: Values,
    activation: Activation,
    setting: dict[str, float],
) -> tuple[Values, Values]:
    """The last overlap² of online SGD, and the hitting time. Only x's parts along the hidden
    direction and along the rest of w matter."""
    runs = len(data.z)
    a = np.full(runs, setting["start"]) if setting["start"] else cosines(rng, data.d, (runs,))
    times = np.where(abs(a) >= setting["level"], 0, np.inf)
    across = data.r * np.sqrt(1 - data.z**2) * cosines(rng, data.d - 1, data.z.shape)
    columns = (np.ascontiguousarray(x.T) for x in (data.z * data.r, across, data.r, weights))
    for step, (g, h, r, weight) in enumerate(zip(*columns, strict=True), 1):
        s = a * g + np.sqrt(abs(1 - a * a)) * h
        value, slope = activation(s, r)
        gain = setting["rate"] * (weight - setting["squared"] * value) * slope
        a = (a + gain * (g - s * a)) / np.hypot(1, gain * np.sqrt(abs(r * r - s * s)))
        times[(abs(a) >= setting["level"]) & (times == np.inf)] = step
    return a * a, times


def pair_statistics(z: Values, weights: Values, degree: int) -> Values:
    """In units of their deviation under the null, given the weights."""
    first, second = np.triu_indices(z.shape[1], 1)
    products = scaled(scaled(weights)[:, first] * scaled(weights)[:, second])
    q = harmonic(z.shape[2], degree)((z @ z.swapaxes(1, 2))[:, first, second])
    return (products * q).sum(axis=1) / np.sqrt((products**2).sum(axis=1) + 1e-300)


def ridge_errors(
    z: Values, y: Values, m: int, kernel: Callable[[Values], Values], ridge: float
) -> tuple[Values, Values]:
    """On the samples after the first m, and on those."""
    cosine = np.clip(z @ z[:, :m].swapaxes(1, 2), -1, 1)
    cosine[:, range(m), range(m)] = 1
    gram = kernel(cosine)
    fitted = gram @ np.linalg.solve(gram[:, :m] + ridge * np.eye(m), y[:, :m, None])
    squares = (fitted[..., 0] - y) ** 2
    return squares[:, m:].mean(axis=1), squares[:, :m].mean(axis=1)
