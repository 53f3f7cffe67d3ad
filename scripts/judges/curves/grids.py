"""Gauss panels that end at the kinks and turns of some expressions, and resolve the rest."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.polynomial import legendre

from judges.case import Undecided
from judges.expressions import Expr, Values, landmarks
from judges.slopes import slope_of

LEVELS = (0, 1)  # Everything is found at two resolutions, whose difference is the judge's doubt.
NODES = (12, 16)
MOST_PANELS = 2500


def normal(x: Values) -> Values:
    return np.exp(-x * x / 2) / math.sqrt(2 * math.pi)


@cache
def gauss(n: int) -> tuple[Values, Values]:
    """On (0, 1)."""
    x, w = legendre.leggauss(n)
    return (x + 1) / 2, w / 2


def place(low: Values, high: Values, n: int) -> tuple[Values, Values]:
    x, w = gauss(n)
    return low[:, None] + np.outer(high - low, x), np.outer(abs(high - low), w)


def shares_of_nodes(t: Values, weights: Values, n: int) -> Values:
    """For each row of points t in (0, 1), the weights on a panel's n nodes that integrate every
    polynomial of degree below n as the points do."""
    x, before, now = 2 * t - 1, 0 * weights, weights
    moments = np.empty((n, len(t)))
    for k in range(n):
        moments[k] = now @ np.ones(t.shape[1])
        before, now = now, (2 * k + 1) / (k + 1) * x * now - k / (k + 1) * before
    return moments.T @ np.linalg.inv(legendre.legvander(2 * gauss(n)[0] - 1, n - 1))


def root_between(f: Callable[[Values], Values], a: Values, b: Values, halvings: int = 22) -> Values:
    """For many brackets at once: bisection, and then one secant."""
    at_a, at_b = f(a), f(b)
    for _ in range(halvings if len(a) else 0):
        middle = (a + b) / 2
        there = f(middle)
        onwards = (there < at_b) & (there < 0) | (there > at_b) & (there > 0)
        a, at_a = np.where(onwards, middle, a), np.where(onwards, there, at_a)
        b, at_b = np.where(onwards, b, middle), np.where(onwards, at_b, there)
    return a + (b - a) * np.clip(np.nan_to_num(at_a / (at_a - at_b)), 0, 1)


def around(centres: Values, nearest: float, farthest: float, ratio: float = 3) -> Values:
    """The centres, and points that close in on each from both sides."""
    steps = farthest / ratio ** np.arange(math.log(farthest / nearest, ratio) + 1)
    return np.add.outer(centres, np.concatenate([-steps, [0], steps])).ravel()


def among(points: Values, marks: Values) -> Values:
    """Which points are marks, but for rounding."""
    marks = np.concatenate([[-np.inf], np.sort(marks), [np.inf]])
    after = np.searchsorted(marks, points)
    gap = np.minimum(marks[after] - points, points - marks[after - 1])
    return gap <= 4e-15 * np.maximum(abs(points), 1)


def cut_at(edges: Values, marks: Values) -> Values:
    """A mark replaces an edge that differs from it by rounding."""
    marks = np.unique(marks[(edges[0] < marks) & (marks < edges[-1])])
    marks = marks[~among(marks, edges[[0, -1]])]
    marks = marks[np.diff(marks, prepend=-np.inf) > 4e-15 * np.maximum(abs(marks), 1)]
    return np.union1d(edges[~among(edges, marks)], marks)


@dataclass(frozen=True)
class Grid:
    """Between its `kinks` the expressions are analytic, and between its `turns` also monotone."""

    edges: Values
    n: int
    kinks: Values
    turns: Values

    @cached_property
    def rule(self) -> tuple[Values, Values]:
        return place(self.edges[:-1], self.edges[1:], self.n)

    @cached_property
    def ends(self) -> Values:
        """Of each panel, moved off a kink to its own side."""
        shift = among(self.edges, self.kinks) * 2e-15 * np.maximum(abs(self.edges), 0.5)
        return np.stack([(self.edges + shift)[:-1], (self.edges - shift)[1:]], axis=1)

    @property
    def g(self) -> Values:
        return self.rule[0].ravel()

    @property
    def weights(self) -> Values:
        return self.rule[1].ravel()

    def with_edges(self, edges: Values) -> "Grid":
        if len(edges) > MOST_PANELS:
            raise Undecided("the judge's grid would have too many panels")
        return Grid(edges, self.n, self.kinks, self.turns)

    def resolving(self, e: Expr) -> "Grid":
        """Halves each panel whose polynomial misses the expression at the panel's ends."""
        grid, to_ends = self, shares_of_nodes(np.array([[0.0], [1.0]]), np.ones((2, 1)), self.n)
        while True:
            values, widths = e.at(grid.rule[0]), np.diff(grid.edges)
            miss = abs(values @ to_ends.T - e.at(grid.ends)).max(axis=1)
            size = abs(values).max(axis=1)
            allowed = 10.0 ** (-self.n / 2) * np.ptp(values, axis=1) + 3e-13 * size
            allowed += 1e-15 * min(size.max(), 1) / np.minimum(widths, 1)
            halved = (miss > allowed) & (widths > 1e-11)
            if not halved.any():
                return grid
            grid = grid.with_edges(np.union1d(grid.edges, (grid.edges[1:] - widths / 2)[halved]))

    def turning(self, e: Expr) -> "Grid":
        g = np.hstack([self.ends[:, :1], self.rule[0], self.ends[:, 1:]]).ravel()
        slopes = slope_of(e, g)
        g, signs = g[slopes != 0], np.sign(slopes[slopes != 0])
        piece = np.searchsorted(self.kinks, g)
        at = np.flatnonzero((signs[1:] * signs[:-1] < 0) & (piece[1:] == piece[:-1]))
        turns = root_between(lambda x: slope_of(e, x), g[at], g[at + 1])
        turns = turns[~among(turns, self.kinks)]
        edges = self.with_edges(cut_at(self.edges, turns)).edges
        return Grid(edges, self.n, self.kinks, np.union1d(self.turns, turns))


def grid_for(expressions: Sequence[Expr], edges: Values, level: int) -> Grid:
    """A refinement of the edges."""
    varying = [e for e in dict.fromkeys(expressions) if e.uses("g")]
    kinks, centres = landmarks(varying, edges[0] - 1e-9, edges[-1] + 1e-9)
    grid = Grid(edges, NODES[level], kinks, np.zeros(0))
    grid = grid.with_edges(cut_at(cut_at(edges, centres), kinks))
    for e in varying:
        grid = grid.resolving(e)
        for switch in (part.args[0] for part in e.parts() if part.op == "sign"):
            if np.any((switch.at(grid.g) == 0) & (slope_of(switch, grid.g) != 0)):
                raise Undecided("a sign is lost in rounding")
    return grid


def even_edges(reach: float, width: float) -> Values:
    """Of this width up to |g| = 13, and ever wider beyond."""
    near = min(reach, 13)
    half = np.linspace(0, near, math.ceil(near / width) + 1)
    far = np.geomspace(near, reach, math.ceil(3 * math.log(reach / near)) + 1)
    return np.unique(np.concatenate([half, far[1:], -half, -far[1:]]))
