"""Draws samples of a single-index model in NumPy, and finds the best weights for its labels."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import ndimage, special, stats

from judges.expressions import NUMPY, Values, gegenbauer, hermite
from judges.laws import Input, Label, Mix, Model

Generator = np.random.Generator


def cosines(rng: Generator, d: int, shape: tuple[int, ...]) -> Values:
    """One coordinate of uniform unit vectors in R^d."""
    along = rng.standard_normal(shape)
    return along / np.sqrt(along**2 + (rng.chisquare(d - 1, shape) if d > 1 else 0))


def directions(rng: Generator, d: int, shape: tuple[int, ...]) -> Values:
    x = rng.standard_normal((*shape, d))
    return x / np.sqrt(np.einsum("...i,...i", x, x))[..., None]


def norms(rng: Generator, law: Input, d: int, shape: tuple[int, ...]) -> Values:
    """Other than for the Gaussian, by inverting the distribution function on a fine grid."""
    if law.name == "gaussian":
        return np.sqrt(rng.chisquare(d, shape))
    if law.log_density is None:
        return np.full(shape, math.sqrt(d))
    edges = np.unique(np.clip(law.width(d) * np.sinh(np.linspace(-5.5, 5.5, 3001)), *law.ends(d)))
    heights = law.log_density((edges[1:] + edges[:-1]) / 2, d)
    mass = np.append(0, np.cumsum(np.exp(heights - heights.max()) * np.diff(edges)))
    return math.sqrt(d) * np.exp(np.interp(rng.random(shape) * mass[-1], mass, edges))


def labels(rng: Generator, model: Model, g: Values, r: Values, d: int) -> Values:
    if isinstance(model, Mix):
        first, second = (labels(rng, side, g, r, d) for side in (model.first, model.second))
        return np.where(rng.random(g.shape) < model.share.at(g, r, d), first, second)
    mean = model.location.at(g, r, d)
    match model.law:
        case "exact":
            return mean
        case "bernoulli":
            return 1.0 * (rng.random(g.shape) < mean)
        case "signed":
            return 2.0 * (rng.uniform(-1, 1, g.shape) < mean) - 1
        case "poisson":
            return 1.0 * rng.poisson(mean)
        case "normal":
            noise = rng.standard_normal(g.shape)
        case "laplace":
            noise = rng.laplace(size=g.shape)
        case "uniform":
            noise = rng.uniform(-1, 1, g.shape)
        case _:
            noise = rng.standard_t(float(model.nu), g.shape)
    inner = mean + model.scale.at(g, r, d) * noise
    return model.outer.at(inner) if model.outer else inner


@dataclass(frozen=True)
class Samples:
    """Each array has a row for each run. `z` is g/r."""

    z: Values
    r: Values
    y: Values
    d: int


def log_likelihood(label: Label, y: Values, g: Values, r: Values, d: int) -> Values:
    mean = label.location.at(g, r, d)
    if label.law == "poisson":
        return special.xlogy(y, mean) - mean
    if label.law in ("bernoulli", "signed"):
        chance = mean if label.law == "bernoulli" else (1 + mean) / 2
        return np.log(np.where(y > 0, chance, 1 - chance) + 1e-300)
    scale = label.scale.at(g, r, d)
    t = (y - mean) / scale
    return (-t * t / 2 if label.law == "normal" else -abs(t)) - np.log(scale)


def nodes_among(values: Values, count: int) -> Values:
    """Each value if there are few, and else quantiles that crowd towards the ends."""
    some = np.sort(values.ravel()[:100_000])
    few = np.unique(some)
    inner = few if len(few) < 100 else np.quantile(some, stats.norm.cdf(np.linspace(-4, 4, count)))
    return np.unique([values.min(), *inner, values.max()])


def posterior(label: Label, data: Samples, degree: int, is_hermite: bool) -> Values:
    """ξ(y, r), or ζ(y), from a table. The label has counts, or normal or Laplace noise."""
    ys, rs, d = nodes_among(data.y, 120), nodes_among(data.r, 20), data.d
    steps = (np.arange(240) + 0.5) / 120 - 1
    if is_hermite:
        rs, z = np.ones(1), 7 * steps
        log_prior, basis = -z * z / 2, hermite(NUMPY, degree, z)
    else:
        angle = steps * min(math.pi / 2, 7 / math.sqrt(d))
        z = np.sin(angle)
        log_prior, basis = (d - 2) * np.log(np.cos(angle)), gegenbauer(NUMPY, degree, z, d)
    r = rs[:, None]
    logs = log_likelihood(label, ys[:, None, None], r * z, r, d) + log_prior
    table = special.softmax(logs, axis=-1) @ basis
    places = [np.interp(x, nodes, range(len(nodes))) for x, nodes in [(data.y, ys), (data.r, rs)]]
    return ndimage.map_coordinates(table, places, order=1, mode="nearest")
