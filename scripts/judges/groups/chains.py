"""The true chain of a model that was built from plain coordinates.

Let F(z) = E f(z + g)^p. Its derivatives of order k along the hidden directions, at a point z among
the known ones, are the Hermite tensors of f^p. A step finds their span, over all p and z. F is a
sum of products of integrals in one variable, so a tensor that is 0 comes out as 0 to 13 digits.
"""

import itertools
import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from judges.case import Undecided
from judges.groups.costs import Array
from judges.groups.links import FACTORS, Model

LAST_ORDER = 14
ROUNDING = 1e-13
CLEAR = 300  # A signal is at least this many times what counts as 0.


@cache
def monomials(count: int, degree: int) -> Array:
    chosen = itertools.combinations_with_replacement(range(count), degree)
    return np.array([np.bincount(np.array(c, int), minlength=count) for c in chosen])


@cache
def raised(count: int, degree: int) -> Array:
    """For each j, where the monomials of a degree stand once they are multiplied by u_j."""
    place = {tuple(row): i for i, row in enumerate(monomials(count, degree + 1).tolist())}
    steps = monomials(count, degree) + np.eye(count, dtype=int)[:, None, :]
    return np.array([[place[tuple(row)] for row in step] for step in steps.tolist()])


@dataclass(frozen=True)
class Step:
    level: int  # The order for samples; ℓ + i for time.
    probes: list[tuple[int, int]]  # The order and the degree of each tensor with a signal.
    known: Array  # Projectors, in the typed indices.
    found: Array
    doubt: float

    @property
    def count(self) -> int:
        return round(float(np.trace(self.found)))


class Tensors:
    def __init__(self, model: Model, powers: tuple[int, ...]) -> None:
        self.frame, self.powers = model.frame, powers
        self.count = len(model.frame.forms)
        self.rng = np.random.default_rng(0)
        nodes, weights = np.polynomial.legendre.leggauss(12)
        self.u = (np.arange(-19.75, 20, 0.5)[:, None] + nodes / 4).ravel()
        self.weights = np.tile(weights / 4, 80)
        shares = np.vstack([monomials(len(model.terms), p) for p in powers])
        sizes = np.array([term.coefficient for term in model.terms], float)
        ways = [math.factorial(sum(row)) / math.prod(map(math.factorial, row)) for row in shares]
        is_of_power = shares.sum(1) == np.array(powers)[:, None]
        self.expansion = is_of_power * ways * (sizes**shares).prod(1)
        self.products = []
        for j in range(self.count):
            names = [dict(term.factors).get(j) for term in model.terms]
            used = shares * np.array([name is not None for name in names])
            distinct, places = np.unique(used, axis=0, return_inverse=True)
            values = np.ones((len(distinct), len(self.u)))
            for name, column in zip(names, distinct.T, strict=True):
                if name:
                    values *= np.vander(FACTORS[name].at(self.u), max(powers) + 1, True).T[column]
            self.products.append((values, places.ravel()))

    def derivatives(self, z: Array, order: int) -> Array:
        """∂^α F/∂u^α for each power and each |α| = order, over a bound on the terms of its sum."""
        common = np.arange(-11, 11.1, 0.5) if any(self.frame.loads) else np.zeros(1)
        alpha, chances = monomials(self.count, order), np.exp(-(common**2) / 2)
        terms, sizes = chances[:, None], chances
        for j, (values, places) in enumerate(self.products):
            centres = self.frame.matrix[j] @ z + self.frame.loads[j] * common
            t = (self.u[:, None] - centres) / self.frame.scales[j]
            density = self.weights[:, None] * np.exp(-t * t / 2)
            hermite = np.polynomial.hermite_e.hermevander(t, order) * density[:, :, None]
            means = np.tensordot(values, hermite, 1) / self.frame.scales[j] ** np.arange(order + 1)
            terms = terms * means[places][:, :, alpha[:, j]]
            sizes = sizes * (abs(values) @ density)[places]
        bounds = abs(self.expansion) @ sizes.sum(1) * math.sqrt(math.factorial(order))
        return self.expansion @ terms.sum(1) / bounds[:, None]

    def along(self, tensor: Array, order: int, direction: Array) -> Array:
        return (self.frame.matrix @ direction) @ tensor[:, raised(self.count, order - 1)]

    def vectors(self, known: Array, order: int, degree: int) -> Array:
        """For each power, vectors that span the tensor of that order, traced to that degree."""
        size = len(known)
        hidden, found = np.eye(size) - known, []
        for _ in range(size + 1 if known.any() else 1):
            tensor = self.derivatives(known @ self.rng.uniform(-1, 1, size), order)
            for k in range(order, degree, -2):
                tensor = sum(self.along(self.along(tensor, k, e), k - 1, e) for e in hidden)
            for _ in range(1 if degree == 1 else 2 * size):
                lowered, direction = tensor, hidden @ self.rng.normal(size=size)
                for k in range(degree, 1, -1):
                    lowered = self.along(lowered, k, direction / np.linalg.norm(direction))
                found.append(lowered @ self.frame.matrix @ hidden)
        return np.stack(found, 1) / len(found) ** 0.5

    def span(self, vectors: Array, zero: float) -> tuple[Array, float]:
        """Its projector, and the error of that."""
        size = vectors.shape[-1]
        _, values, axes = np.linalg.svd(vectors.reshape(-1, size), full_matrices=False)
        rank = int((values > zero).sum())
        if rank and values[rank - 1] < CLEAR * zero:
            raise Undecided("a Hermite tensor is neither clearly 0 nor clearly not")
        if (
            len(self.powers) > 2
            and np.linalg.matrix_rank(vectors[:-2].reshape(-1, size), zero) < rank
        ):
            raise Undecided("higher powers of the label may show more directions")
        return axes[:rank].T @ axes[:rank], zero / values[rank - 1] if rank else 0

    def relevant(self) -> int:
        size = self.frame.size
        points = self.rng.uniform(-1, 1, (size + 2, size))
        slopes = np.stack([self.derivatives(z, 1) @ self.frame.matrix for z in points], 1)
        return round(float(np.trace(self.span(slopes, ROUNDING)[0])))

    def simplified(self, projector: Array, doubt: float) -> tuple[Array, float]:
        """A span that symmetry gives is a simple one in the plain coordinates, and has no error."""
        back = np.linalg.pinv(self.frame.matrix)
        plain = self.frame.matrix @ projector @ back
        rounded = np.round(plain * 12) / 12
        if doubt < 1e-4 and abs(plain - rounded).max() < 3 * doubt + 1e-14:
            return back @ rounded @ self.frame.matrix, 0
        return projector, doubt

    def chain(self, in_time: bool) -> list[Step]:
        known, doubt = np.zeros((self.frame.size,) * 2), 0.0
        steps: list[Step] = []
        relevant = self.relevant()
        while round(np.trace(known)) < relevant:
            zero = ROUNDING + doubt
            for level in itertools.count(1):
                probes = [(level + i, level - i) for i in range(level if in_time else 1)]
                if probes[-1][0] > LAST_ORDER:
                    raise Undecided("the order of a step is too high")
                vectors = [self.vectors(known, *probe) for probe in probes]
                found, error = self.span(np.concatenate(vectors, 1), zero)
                if found.any():
                    break
            found, error = self.simplified(found, error)
            if round(np.trace(known + found)) == self.frame.size:
                found, error = np.eye(len(known)) - known, 0
            doubt += error
            seen = [p for p, v in zip(probes, vectors, strict=True) if np.linalg.norm(v) > zero]
            steps.append(Step(level, seen, known, found, doubt))
            known = known + found
        return steps
