"""Γ under rotations, for up to three indices, from its definition.

Given the known coordinates and the norm, the hidden coordinates are the first few of a point on a
sphere; d = 1e30 stands for the limit. Their moments at each label are summed over a product of
Gauss panels that end at the kinks. A label without noise is solved for one coordinate.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

import mpmath
import numpy as np
from scipy.linalg import eigh_tridiagonal, solve_triangular
from scipy.optimize import bisect
from scipy.special import expit, gammaln, xlogy

from judges.groups.chains import monomials
from judges.groups.costs import Array, Gamma, Spectrum
from judges.groups.links import FACTORS, Model

LIMIT = 10**30
CHUNK = 400_000  # Numbers in an array.
legendre = cache(np.polynomial.legendre.leggauss)


def graded(count: int, last: int) -> Array:
    return np.vstack([monomials(count, degree) for degree in range(last + 1)])


@cache
def harmonics(n: int, count: int, last: int) -> tuple[Array, Array]:
    """The Gram matrix of the monomials on the sphere of radius √n, and the orthonormal polynomials
    in rows. Those of one degree are its harmonics."""
    sums = graded(count, last)[:, None] + graded(count, last)
    normal = np.array([math.prod(range(k - 1, 0, -2)) * (1 - k % 2) for k in range(2 * last + 1)])
    sphere = np.cumprod([1.0, *(n / (n + 2 * j) for j in range(last))])
    gram = normal[sums].prod(2) * sphere[sums.sum(2) // 2]
    return gram, solve_triangular(np.linalg.cholesky(gram), np.eye(len(gram)), lower=True)


def powers_of(x: Array, last: int) -> Array:
    """The graded monomials, on a new first axis."""
    values = {(0,) * x.shape[-1]: np.ones(x.shape[:-1])}
    for alpha in graded(x.shape[-1], last)[1:].tolist():
        j = next(j for j, k in enumerate(alpha) if k)
        values[tuple(alpha)] = values[(*alpha[:j], alpha[j] - 1, *alpha[j + 1 :])] * x[..., j]
    return np.array(list(values.values()))


def radii(law: str, n: int, count: int) -> tuple[Array, Array]:
    """Gauss's rule for the norm, by Lanczos's method on a fine one."""
    low, high = max(n**0.5 - 10, 0), n**0.5 + 10
    if law == "ball":
        low, high = (n + 2) ** 0.5 * math.exp(-60 / n), (n + 2) ** 0.5
    t, weights = legendre(120)
    middle, half = (high + low) / 2, (high - low) / 2
    logs = (n - 1) * np.log1p(half * t / middle) - (law != "ball") * half * t * (
        middle + half * t / 2
    )
    first = np.sqrt(weights * np.exp(logs - logs.max()))
    basis = [first / np.linalg.norm(first)]
    for _ in range(count - 1):
        vector = t * basis[-1]
        for earlier in basis * 2:
            vector = vector - (vector @ earlier) * earlier
        basis.append(vector / np.linalg.norm(vector))
    jacobi = np.array(basis) * t @ np.array(basis).T
    nodes, vectors = eigh_tridiagonal(np.diag(jacobi), np.diag(jacobi, 1))
    return middle + half * nodes, vectors[0] ** 2


def falling(share: Array, power: float) -> Array:
    """(1 − share)^power, and 0 outside the ball."""
    return np.exp(power * np.log1p(-np.minimum(share, 1 - 1e-16))) * (share < 1)


def coordinate_density(x: Array, room: Array, n: int) -> Array:
    """Of one coordinate on the sphere of squared radius `room` in n dimensions."""
    peak = float(mpmath.rf((n - 1) / 2, 0.5))  # SciPy's has only 12 digits near n = 2000.
    return peak / np.sqrt(np.pi * room) * falling(x * x / room, (n - 3) / 2)


@dataclass
class Nodes:
    """The first axis runs over what the learner knows, and the second over the rest."""

    x: Array
    weights: Array
    room: Array  # The squared norm that is left for further coordinates.


@dataclass
class Stage:
    model: Model
    known: Array  # A projector.
    d: int = LIMIT
    radial: str = "gaussian"
    sees_norm: bool = True

    @cached_property
    def axes(self) -> tuple[Array, int]:
        """The plain coordinates in an orthonormal frame, and how many of its axes are known."""
        forms, counts = self.model.frame.matrix, []
        axes: list[Array] = []
        for part in (self.known, np.eye(len(self.known)) - self.known):
            for vector in forms @ part:
                for axis in axes * 2:
                    vector = vector - (vector @ axis) * axis
                if np.linalg.norm(vector) > 1e-7:
                    axes.append(vector / np.linalg.norm(vector))
            counts.append(len(axes))
        matrix = forms @ np.array(axes).T
        return np.where(abs(matrix) > 1e-14, matrix, 0), counts[0]

    @property
    def hidden(self) -> int:
        return int(self.axes[0].shape[1] - self.axes[1])

    @property
    def free(self) -> int:
        return self.d - round(float(np.trace(self.known)))

    def link(self, x: Array) -> Array:
        return self.model.link(x @ self.axes[0].T)

    @cached_property
    def route(self) -> str | None:
        model, last = self.model, len(self.model.frame.forms) - 1
        if self.axes[0].shape[1] > 3 or self.hidden == 0:
            return None
        if model.is_flat or model.law.name != "exact":
            return "nodes"
        if self.free < 12 or not self.sees_norm or any(term.tiny for term in model.terms):
            return None
        with_last = [term.factors for term in model.terms if last in dict(term.factors)]
        is_alone = not self.axes[0][:-1, -1].any() and self.axes[0][-1, -1] != 0
        if is_alone and with_last == [((last, "u"),)]:
            return "lines"
        return "rays" if self.power and (self.hidden, self.axes[1]) == (2, 0) else None

    @cached_property
    def power(self) -> int | None:
        """The degree of a homogeneous link."""
        if any(factor.power is None for factor in self.model.factors):
            return None
        found = {sum(FACTORS[n].power or 0 for _, n in term.factors) for term in self.model.terms}
        return found.pop() if len(found) == 1 else None

    def extended(self, nodes: Nodes, n: int, order: int) -> Nodes:
        """With one more coordinate, √room·sin θ."""
        j, radius = nodes.x.shape[-1], np.sqrt(nodes.room)[..., None]
        reach = min(math.pi / 2, min(6 + order / 6, 9.5) / math.sqrt(max(n - 2, 1)))
        cuts = [reach * np.array([-1, -0.52, -0.24, 0, 0.24, 0.52, 1]) + 0 * radius]
        terms = self.model.terms
        for i, kink in sorted(
            {(i, k) for t in terms for i, f in t.factors for k in FACTORS[f].kinks}
        ):
            form = self.axes[0][i]
            if form[j] != 0 and not form[j + 1 :].any() and (kink or form[:j].any()):
                sine = (kink - nodes.x @ form[:j])[..., None] / form[j] / radius
                cuts.append(np.clip(np.arcsin(np.clip(sine, -1, 1)), -reach, reach))
        ends = np.sort(np.concatenate(cuts, -1))[..., None]
        half, (t, w) = np.diff(ends, axis=2) / 2, legendre(order)
        angles = (ends[:, :, :-1] + half * (1 + t)).reshape(*nodes.room.shape, -1)
        steps = (half * w).reshape(angles.shape) * radius * np.cos(angles)
        new = radius * np.sin(angles)
        weights = nodes.weights[..., None] * steps * coordinate_density(new, radius**2, n)
        old = np.repeat(nodes.x, angles.shape[-1], 1)
        flat = [a.reshape(len(new), -1) for a in (new, weights, (radius * np.cos(angles)) ** 2)]
        return Nodes(np.concatenate([old, flat[0][..., None]], -1), flat[1], flat[2])

    def conditions(self, order: int) -> Nodes:
        """A node for each value of the known coordinates and the norm."""
        on_sphere = self.radial != "gaussian"
        n = self.d if on_sphere else LIMIT
        r, chances = np.array([n**0.5]), np.ones(1)
        count = max(3, round(order * (0.75 if self.d < 30 else 0.5 if self.d < 2000 else 0.25)))
        if self.radial == "ball":
            r, chances = radii("ball", n, count + 2)
        nodes = Nodes(np.zeros((1, len(r), 0)), chances[None], r[None] ** 2)
        for j in range(self.axes[1]):
            nodes = self.extended(nodes, n - j, order)
        x, weights, room = nodes.x[0], nodes.weights[0], nodes.room[0]
        is_scale_free = self.power == 0 and self.axes[1] == 0
        if not on_sphere and self.d < LIMIT and not is_scale_free:
            r, chances = radii("gaussian", self.free, count)
            x, room = np.repeat(x, count, 0), np.tile(r * r, len(x))
            weights = np.outer(weights, chances).ravel()
        kept = weights > 10.0 ** -min(4 + order * 0.7, 17)
        return Nodes(x[kept, None], weights[kept, None], room[kept, None])

    def labels(self, f: Array, weights: Array, scale: float, count: int) -> tuple[Array, Array]:
        """A trapezoid rule in the inverse sinh of the label, for each row of values of the link."""
        chances = weights / weights.sum(1, keepdims=True)
        centre = (chances * f).sum(1, keepdims=True) * (self.model.law.name != "mirrored")
        spread = np.sqrt((chances * (f - centre) ** 2).sum(1, keepdims=True) + scale**2)
        reach = (abs(f - centre) * (chances > 1e-16)).max(1, keepdims=True)
        reach += scale * {"student": 1e5, "laplace": 30}.get(self.model.law.name, 8.5)
        t = np.arcsinh(reach / spread) * np.linspace(-1, 1, count)
        return centre + spread * np.sinh(t), spread * np.cosh(t) * (t[:, 1:2] - t[:, :1])

    def likelihoods(self, f: Array, weights: Array, count: int) -> Array:
        name, s = self.model.law.name, self.model.law.scale
        if name == "signed":
            return np.stack([1 + f / s, 1 - f / s], 1) / 2
        if name == "poisson":
            k, rates = np.arange(4 * s + 30)[:, None], np.maximum(s + f[:, None], 0)
            return np.exp(xlogy(k, rates) - rates - gammaln(k + 1))
        y, steps = self.labels(f, weights, s, count * (2 if name == "student" else 1))

        def density(locations: Array) -> Array:
            z = y[..., None] / s - locations[:, None] / s
            if name == "laplace":
                return np.exp(-abs(z)) / 2
            if name == "student":
                return 2 / (math.pi * 3**0.5) / (1 + z * z / 3) ** 2
            return np.exp(np.maximum(z * z / -2 - math.log(2 * math.pi) / 2, -200))

        both = (density(f) + density(-f)) / 2 if name == "mirrored" else density(f)
        return both * (steps[..., None] / s)

    def scaled(self, x: Array, room: Array) -> Array:
        """The hidden coordinates, moved to the sphere of radius √(free)."""
        factor = np.sqrt(self.free / room).reshape(-1, *[1] * (x.ndim - 1))
        return x[..., self.axes[1] :] * factor

    def on_nodes(self, nodes: Nodes, room: Array, order: int, last: int) -> Array:
        f, weights = self.link(nodes.x), nodes.weights
        terms = np.moveaxis(powers_of(self.scaled(nodes.x, room), last) * weights, 0, -1)
        if not self.sees_norm:
            f, terms = f.reshape(1, -1), terms.reshape(1, -1, terms.shape[-1])
        count = 8 * order
        if self.model.is_flat:
            # Labels that differ by a tiny term are told apart before it is lost in a sum.
            plain = self.model.with_stand_in(math.pi / 100).link(nodes.x @ self.axes[0].T)
            _, first, kinds = np.unique(plain.round(9), return_index=True, return_inverse=True)
            is_kind = kinds.reshape(f.shape)[:, None] == np.arange(len(first))[:, None]
            terms, count = is_kind @ terms, 60 * order
            f = np.tile(f.ravel()[first], (len(terms), 1))
            if self.model.law.name == "exact":
                return terms
        return self.likelihoods(f, terms[..., 0], count) @ terms

    def on_lines(self, nodes: Nodes, room: Array, order: int, last: int) -> Array:
        """The link is A + B·x for the last coordinate x, with a constant B."""
        start = np.concatenate([nodes.x, 0 * nodes.room[..., None]], -1)
        along = np.eye(start.shape[-1])[-1]
        a, b = self.link(start), (self.link(along) - self.link(0 * along)).item()
        y, steps = self.labels(a, nodes.weights, abs(b), 6 * order)
        solved = (y[..., None] - a[:, None]) / b
        density = coordinate_density(solved, nodes.room[:, None], self.free - self.hidden + 1)
        masses = density * nodes.weights[:, None] * steps[..., None] / abs(b)
        x = start[:, None] + solved[..., None] * along
        return np.einsum("fcyn,cyn->cyf", powers_of(self.scaled(x, room), last), masses)

    def on_rays(self, order: int, last: int) -> Array:
        """The link is ρ^k h(θ), in polar coordinates."""

        def ray(angle: Array) -> Array:
            return np.stack([np.cos(angle), np.sin(angle)], -1)

        cuts = [math.atan2(a, -b) % math.pi + k * math.pi for a, b in self.axes[0] for k in (0, 1)]
        grid = np.linspace(0.001, 2 * math.pi + 0.001, 2000)
        for i in np.flatnonzero(self.link(ray(grid[1:])) * self.link(ray(grid[:-1])) < 0):
            cuts.append(bisect(lambda t: self.link(ray(t)), grid[i], grid[i + 1], xtol=1e-15))
        starts = np.sort(np.array(cuts) % (2 * math.pi))
        widths = np.diff(starts, append=starts[0] + 2 * math.pi)
        starts, widths = starts[widths > 1e-9, None], widths[widths > 1e-9, None]
        step, depth, k = 3.2 / order, 8 + order, self.power or 1
        shares = expit(np.arange(-depth, depth, step))
        rays = ray(starts + widths * shares).reshape(-1, 2)
        arcs = (widths * shares * (1 - shares)).ravel() * step / (2 * math.pi)
        h, angular, degrees = self.link(rays), powers_of(rays, last), graded(2, last).sum(1)
        logs = np.arange(-depth * k / 2, 4 + 2 * k, step * k / 1.5)[:, None]
        rows = []
        for sign in (1, -1, 0):
            chosen = np.sign(h) * (abs(h) > 1e-300) == sign
            rho = np.exp((logs - np.log(abs(h[chosen]) + (sign == 0))) / k).clip(max=40)
            density = (1 - 2 / self.free) * falling(rho * rho / self.free, (self.free - 4) / 2)
            masses = density * rho * rho * arcs[chosen] * step / 1.5
            sums = np.zeros((len(logs), len(degrees)))
            for degree in range(last + 1):
                sums[:, degrees == degree] = masses @ angular[degrees == degree][:, chosen].T
                masses = masses * rho
            rows.append(sums if sign else sums.sum(0, keepdims=True))
        return np.vstack(rows)

    def moments(self, order: int, last: int) -> Iterator[Array]:
        """The sums of the monomials, with a row for each label and each thing that is known."""
        if self.route == "rays":
            yield self.on_rays(order, last)
            return
        outer, by_lines = self.conditions(order), self.route == "lines"
        width = (7 * order) ** (self.hidden - by_lines) * (20 if self.model.is_flat else 8 * order)
        size = max(1, CHUNK // width) if self.sees_norm else len(outer.x)
        for k in range(0, len(outer.x), size):
            nodes = Nodes(*(part[k : k + size] for part in (outer.x, outer.weights, outer.room)))
            room = nodes.room
            for j in range(self.hidden - by_lines):
                nodes = self.extended(nodes, self.free - j, order)
            kept = (nodes.weights > 1e-17 * nodes.weights.sum(1, keepdims=True)).any(0)
            nodes = Nodes(nodes.x[:, kept], nodes.weights[:, kept], nodes.room[:, kept])
            sums = (self.on_lines if by_lines else self.on_nodes)(nodes, room, order, last)
            yield sums.reshape(-1, sums.shape[-1])

    def matrix(self, order: int, last: int) -> Array:
        """E ξ ξᵀ for the harmonics of all degrees together."""
        basis = harmonics(self.free, self.hidden, last)[1]
        total = np.zeros_like(basis)
        for sums in self.moments(order, last):
            seen = sums[sums[:, 0] > 1e-60]
            scaled = seen @ basis.T / np.sqrt(seen[:, :1])
            total += scaled.T @ scaled
        return total

    def blocks(self, last: int, effort: float) -> list[tuple[Array, float]]:
        """Γ of each degree from 1, with three times the change from a coarser rule as its error."""
        size = self.axes[0].shape[1] - (self.route == "lines")
        has_one_radius = self.d == LIMIT or (self.power, self.axes[1]) == (0, 0)
        order = {0: 20, 1: 20, 2: 16, 3: 5 + 2 * self.model.is_flat}[size] + 3 * has_one_radius
        orders = round(order * effort), round(order * effort * 0.75)
        fine, coarse = (self.matrix(order, last) for order in orders)
        degrees, blocks = graded(self.hidden, last).sum(1), []
        for degree in range(1, last + 1):
            block = np.ix_(degrees == degree, degrees == degree)
            change = abs(np.linalg.eigvalsh((fine - coarse)[block])).sum()
            # Rules that differ so much may be further still from the truth.
            change *= 3 if change > fine[block].trace() / 30 else 1
            rounding = 1e-14 * 3**degree
            blocks.append(
                (fine[block], 3 * change + rounding * (fine[block].trace() ** 0.5 + rounding))
            )
        return blocks

    def spectrum(self, last: int, effort: float) -> Spectrum:
        """Past the last degree, no eigenvalue of a Γ is above 1."""
        n, h = self.free, self.hidden

        def dimension(k: int) -> int:
            return math.comb(n + k - 1, k) - (math.comb(n + k - 3, k - 2) if k > 1 else 0)

        blocks = enumerate(self.blocks(last, effort), 1)
        gammas = [Gamma.of(dimension(k), np.linalg.eigvalsh(g), doubt) for k, (g, doubt) in blocks]
        shares = [math.comb(k + h - 1, k) / dimension(k) for k in range(last + 1, 200)]
        rest = 1.1 * sum(shares) if n >= h + 5 else math.inf
        floors = {"samples": max(shares) ** -0.5, "runtime": float(dimension(last + 1))}
        return Spectrum(gammas, Gamma(1, 0, 0, 0, 0), rest, floors)

    def top_of_second_order(self, effort: float) -> tuple[float, float]:
        """The top eigenvalue of M ↦ E[G M G], with G = E[x xᵀ − I | y, known], and its error."""
        h, (gamma, doubt) = self.hidden, self.blocks(2, effort)[1]
        gram, basis = harmonics(self.free, h, 2)
        place = {tuple(alpha): i for i, alpha in enumerate(graded(h, 2).tolist())}
        unit = np.eye(h, dtype=int)
        rows = [[place[tuple(a + b)] for a in unit] for b in unit]
        tensors = (gram @ basis.T)[rows][..., 1 + h :]
        action = np.einsum("ija,ab,klb->iljk", tensors, gamma, tensors).reshape(h * h, h * h)
        return float(np.linalg.eigvalsh(action)[-1]), 2 * doubt
