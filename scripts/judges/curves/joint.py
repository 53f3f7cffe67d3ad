"""The joint law of a label and its index, as a sparse matrix over nodes of the two."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

import mpmath
import numpy as np
from scipy import sparse, special

from judges import laws
from judges.case import Undecided
from judges.curves.fibres import Branch, label_points
from judges.curves.grids import Grid, among, around, cut_at, grid_for, shares_of_nodes
from judges.curves.noises import Noise
from judges.expressions import Expr, G, Values, call, number
from judges.laws import NOISES, Label, Model
from judges.slopes import slope_of

Components = list[tuple[Expr, Label]]
MOST_LEAK = 1e-6


@dataclass(frozen=True)
class Needs:
    """What will be averaged: functions of y that change at `levels` and grow like |y|^power. With
    `posterior`, also functions of the law of g given y."""

    posterior: bool = True
    levels: Values = field(default_factory=lambda: np.zeros(0))
    power: float = 0


@dataclass(frozen=True)
class Joint:
    """`mass @ f(grid.g)` is the integral of p(y | g) f(g) dg at each label, times the label's own
    weight, for every f that is smooth on the panels. The first `atoms` labels are atoms. `pinned`
    is the chance at each node of a label without noise that moves with g."""

    grid: Grid
    y: Values
    mass: Any
    atoms: int
    pinned: Values

    def leak(self, density: Values) -> float:
        """The probability that is lost or misplaced, under this density of g."""
        surplus = (np.ones(len(self.y)) @ self.mass - self.grid.weights) * density
        lost = float(abs(np.exp(np.outer([0, 1j], self.grid.g)) @ surplus).sum())
        if not lost < MOST_LEAK:
            raise Undecided(f"the judge's rule misplaces a probability of {lost:.1g}")
        return lost


def bound(e: Expr, values: dict[str, float]) -> Expr:
    if e.op in values:
        return number(Fraction(values[e.op]))
    return Expr(e.op, tuple(bound(arg, values) for arg in e.args), e.value)


def components_of(model: Model, **values: float) -> Components:
    """With numbers for r and d."""
    return [
        (bound(p, values), replace(c, location=bound(c.location, values)))
        for p, c in model.components()
    ]


def growth_of(outer: Expr | None) -> int:
    """The power of u that it grows like."""
    near, far = (abs((outer or G).at([-x, x])).max() for x in (1e6, 1e12))
    return round(math.log10(max(far, 1) / max(near, 1)) / 6)


def tail_index(model: Model) -> float:
    """Given g, the label has the moments below this order."""
    heavy = [c for _, c in model.components() if c.law == "student" and growth_of(c.outer)]
    return min((float(c.nu) / growth_of(c.outer) for c in heavy), default=math.inf)


def is_even(components: Components) -> bool:
    g = np.concatenate([np.linspace(0.0123, 13.1, 400), [0.3, 0.5, 0.7, 0.8, 1, 1.2, 1.5, 2]])
    # A tiny odd term may decide a switch only beside 0.
    g = np.concatenate([g + 1e-7, np.geomspace(1.23e-18, 0.01, 50)])
    expressions = [e for p, c in components for e in (p, c.location, c.scale)]
    return all(np.array_equal(e.at(g), e.at(-g)) for e in expressions)


def grid_of(components: Components, edges: Values, level: int) -> Grid:
    expressions = [e for p, c in components for e in (p, c.location, c.scale)]
    rates = [c.location for _, c in components if c.law == "poisson"]
    grid = grid_for(expressions, edges, level)
    for rate in rates:
        grid = grid.resolving(call("cos", 5 * call("sqrt", rate)))
    for p, c in components:
        ridges = Noise(c, p, level, 0).ridges() if c.law in NOISES else [c.location]
        for ridge in ridges if c.law not in laws.COUNTS else []:
            grid = grid.turning(ridge)
    return grid


def stretches(f: Expr, grid: Grid) -> Iterator[tuple[bool, int, int]]:
    """Runs of panels on which f is flat or else monotone: whether flat, the first and the end."""

    def runs(marks: Values, first: int, end: int) -> Iterator[tuple[int, int]]:
        inner = first + 1 + np.flatnonzero(among(grid.edges[first + 1 : end], marks))
        return zip([first, *inner], [*inner, end], strict=True)

    slopes = slope_of(f, grid.rule[0])
    for first, end in runs(grid.kinks, 0, len(slopes)):
        if not slopes[first:end].any():
            yield True, first, end
        else:
            yield from ((False, i, j) for i, j in runs(grid.turns, first, end))


def outcomes(label: Label, g: Values) -> Iterator[tuple[int, Values]]:
    mean = label.location.at(g)
    if label.law == "poisson":
        for k in range(int(mean.max() + 10 * math.sqrt(mean.max()) + 15)):
            yield k, np.exp(special.xlogy(k, mean) - mean - math.lgamma(k + 1))
    elif label.law == "signed":
        yield from [(-1, (1 - mean) / 2), (1, (1 + mean) / 2)]
    else:
        yield from [(0, 1 - mean), (1, mean)]


class Builder:
    """Gathers blocks: a label, a panel, and the weights of that panel's nodes."""

    def __init__(self, components: Components, grid: Grid, level: int, needs: Needs) -> None:
        self.components, self.grid, self.level, self.needs = components, grid, level, needs
        self.blocks: list[tuple[Values, Values, Values]] = []
        self.atoms: dict[str, int] = {}
        self.branches: list[Branch] = []
        self.pinned = np.zeros(grid.rule[0].shape)

    def atom(self, f: Expr, x: float) -> int:
        """Its number. Values that differ only past the digits of a double are kept apart."""
        with mpmath.workdps(330):
            return self.atoms.setdefault(mpmath.nstr(f.precisely_at(x), 300), len(self.atoms))

    def noise(self, k: int) -> Noise:
        weight, label = self.components[k]
        return Noise(label, weight, self.level, self.needs.power * growth_of(label.outer))

    def add_branch(self, k: int, f: Expr, grid: Grid, first: int, end: int, rough: Values) -> None:
        edges = np.append(grid.ends[first:end, 0], grid.ends[end - 1, 1])
        if self.needs.posterior:  # Beside a fold, one preimage soon outweighs all others.
            edges = cut_at(edges, around(grid.turns, 0.01, 0.1))
        self.branches.append(Branch(k, f, edges, rough).cut_at(self.needs.levels))

    def add_noisy(self, k: int, rows: Values, u: Values, weights: Values) -> None:
        which, panel, values = self.noise(k).likelihood(u, self.grid)
        self.blocks.append((rows[which], panel, values * weights[which, None]))

    def add_component(self, k: int) -> None:
        weight, label = self.components[k]
        g, w = self.grid.rule
        panels, w = np.arange(len(g)), w * weight.at(g)
        if label.law in laws.COUNTS:
            for y, chance in outcomes(label, g):
                self.blocks.append((0 * panels + self.atom(number(y), 0), panels, w * chance))
        elif label.law == "exact":
            for is_flat, i, j in stretches(label.location, self.grid):
                if is_flat:
                    row = self.atom(label.location, g[i, 3])
                    self.blocks.append((np.full(j - i, row), panels[i:j], w[i:j]))
                else:
                    self.add_branch(k, label.location, self.grid, i, j, np.zeros(0))
                    self.pinned[i:j] += weight.at(g[i:j])
        else:
            self.add_inner_labels(k, label.outer or G)

    def add_inner_labels(self, k: int, outer: Expr) -> None:
        edges, rough = self.noise(k).edges(self.grid)
        if outer.op == "floor" and edges[-1] - edges[0] > 300:
            raise Undecided("the label has too many steps")
        inner = grid_for([outer], edges, self.level).turning(outer)
        rows, u, weights = [], [], []
        for is_flat, i, j in stretches(outer, inner):
            if not is_flat:
                self.add_branch(k, outer, inner, i, j, rough)
                continue
            low, high = inner.ends[i:j].T
            x, w = Branch(k, outer, edges, rough).nodes(low, high, inner.n)
            rows.append(np.full(x.size, self.atom(outer, x[0, 3])))
            u.append(x.ravel())
            weights.append(w.ravel())
        if rows:
            self.add_noisy(k, *map(np.concatenate, (rows, u, weights)))

    def add_continuous(self) -> Values:
        y, points = label_points(self.branches, self.grid.n, self.needs.posterior)
        for k in {p.component for p in points}:
            own = [(p.label + len(self.atoms), p.x, p.weights) for p in points if p.component == k]
            rows, x, w = map(np.concatenate, zip(*own, strict=True))
            weight, label = self.components[k]
            if label.law in NOISES:
                self.add_noisy(k, rows, x, w)
                continue
            edges = self.grid.edges
            panel = np.searchsorted(edges[1:-1], x)
            t = (x - edges[panel]) / np.diff(edges)[panel]
            shares = shares_of_nodes(t[:, None], (w * weight.at(x))[:, None], self.grid.n)
            self.blocks.append((rows, panel, shares))
        return y

    def joint(self) -> Joint:
        for k in range(len(self.components)):
            self.add_component(k)
        continuous, n = self.add_continuous(), self.grid.n
        y = np.concatenate([[float(text) for text in self.atoms], continuous])
        rows, panels, values = map(np.concatenate, zip(*self.blocks, strict=True))
        places, which = np.unique(rows * len(self.pinned) + panels, return_inverse=True)
        summed = sparse.csr_array((np.ones(len(rows)), (which, np.arange(len(rows))))) @ values
        rows, panels = np.divmod(places, len(self.pinned))
        starts = n * np.searchsorted(rows, np.arange(len(y) + 1))
        columns = np.add.outer(n * panels, np.arange(n)).ravel()
        mass = sparse.csr_array((summed.ravel(), columns, starts), (len(y), self.pinned.size))
        return Joint(self.grid, y, mass, len(self.atoms), self.pinned.ravel())


def joint_law(components: Components, edges: Values, level: int, needs: Needs) -> Joint:
    """The edges are symmetric about 0. An even law is found on one side, and mirrored."""
    folds = is_even(components)
    grid = grid_of(components, edges[edges >= 0] if folds else edges, level)
    half = Builder(components, grid, level, needs).joint()
    if not folds:
        return half
    edges, kinks, turns = (np.union1d(-x, x) for x in (grid.edges, grid.kinks, grid.turns))
    mass = sparse.hstack([half.mass[:, ::-1], half.mass], format="csr")
    pinned = np.concatenate([half.pinned[::-1], half.pinned])
    return Joint(Grid(edges, grid.n, kinks, turns), half.y, mass, half.atoms, pinned)
