"""The law of the index at a finite d: a rule over the norm, and the density of g at each norm."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg, special

from judges import laws
from judges.case import Undecided
from judges.curves.grids import Grid, around, cut_at, even_edges, normal, place
from judges.curves.joint import Components, Joint, Needs, components_of, grid_of, joint_law
from judges.expressions import Values
from judges.formulas import Question

LEAST_SMOOTH_DIMENSION = 25  # From here on the density of g vanishes smoothly enough at ±r.


@dataclass(frozen=True)
class View:
    """Some norms that share a grid in g. Without a d, g is normal and r is 1."""

    components: Components
    edges: Values
    level: int
    needs: Needs
    d: int | None
    radii: Values
    shares: Values

    @cached_property
    def joint(self) -> Joint:
        return joint_law(self.components, self.edges, self.level, self.needs)

    def grid(self) -> Grid:
        return grid_of(self.components, self.edges, self.level)

    def scaled(self, g: Values) -> Values:
        """√d Z, by node and by norm."""
        return g[:, None] * (math.sqrt(self.d or 1) / self.radii)

    def density(self, g: Values) -> Values:
        """Of g and the norm, likewise."""
        if self.d is None:
            return normal(g)[:, None]
        z = np.clip(g[:, None] / self.radii, -1, 1)
        top = special.poch((self.d - 1) / 2, 0.5) / math.sqrt(math.pi)
        shape = np.where(abs(z) < 1, np.exp(special.xlog1py((self.d - 3) / 2, -z * z)), 0)
        return top * shape * self.shares / self.radii


def fine_norms(law: laws.Input, d: int, level: int) -> tuple[Values, Values]:
    """Panels in t = log(r/√d), as far as the density is above e^−40 of its peak."""
    assert law.log_density
    width, (first, last) = law.width(d) * (4.5 - level), law.ends(d)
    edges = np.unique(np.clip(width * np.arange(-90, 91), first, last))
    logs = law.log_density(edges, d)
    kept = np.flatnonzero(logs > logs.max() - 30 - 5 * level)
    edges = edges[max(kept[0] - 1, 0) : kept[-1] + 2]
    t, w = (x.ravel() for x in place(edges[:-1], edges[1:], 12 + 2 * level))
    w = w * np.exp(law.log_density(t, d) - logs.max())
    return t, w / w.sum()


def gauss_rule(x: Values, w: Values, n: int) -> tuple[Values, Values]:
    """Of a discrete law, by Stieltjes's recurrence."""
    before, now, means, links = 0 * x, np.sqrt(w), [], [0.0]
    for _ in range(n):
        means.append(x @ now**2)
        following = (x - means[-1]) * now - links[-1] * before
        links.append(float(np.linalg.norm(following)))
        before, now = now, following / links[-1]
    nodes, vectors = linalg.eigh_tridiagonal(np.array(means), np.array(links[1:-1]))
    return nodes, vectors[0] ** 2


def has_limit(question: Question) -> bool:
    uses_norm = laws.uses(question.model, "r") or laws.uses(question.model, "d")
    return question.input is laws.GAUSSIAN and not uses_norm


def views(
    question: Question,
    d: int | None,
    level: int,
    needs: Needs,
    width: float,
    reach: float,
    more_norms: float = 1,
) -> Iterator[View]:
    """The panels have this width, and reach this many deviations of g, at the coarse level."""
    model, law, one = question.model, question.input, np.ones(1)
    width, reach = width * (1 - level / 7), reach + level
    marks = around(np.zeros(1), 0.02, 0.2)  # Where E[g² | y] may come near 0.
    if d is None:
        edges = cut_at(even_edges(reach, width), marks)
        yield View(components_of(model), edges, level, needs, None, one, one)
        return
    t, shares = fine_norms(law, d, level) if law.log_density else (0 * one, one)
    is_narrow = law.width(d) < 0.11
    is_smooth = d >= LEAST_SMOOTH_DIMENSION and len(t) > 1
    # The posterior sums over a hidden norm, so there all norms need the same labels.
    pools_norms = needs.posterior and not question.norm_seen and len(t) > 1
    shares_grid = (is_smooth or pools_norms) and not laws.uses(model, "r")
    if pools_norms and not shares_grid:
        raise Undecided("the label depends on a hidden norm")
    if len(t) > 1 and (is_narrow or not shares_grid):
        # In this variable neither a small norm nor a heavy tail lies far out.
        x, count = np.arcsinh(np.exp(t) / 2), (10 if shares_grid else 7) + 4 * level
        x, shares = gauss_rule(x, shares, round(more_norms * count))
        t = np.log(2 * np.sinh(x))
    radii = math.sqrt(d) * np.exp(t)
    if shares_grid:
        far = min(radii.max() * min(1, reach / math.sqrt(d)), 200 * (1 + level))
        edges = cut_at(even_edges(far, width), marks)
        yield View(components_of(model, d=d), edges, level, needs, d, radii, shares)
        return
    for r, share in zip(radii, shares, strict=True):
        unit = r / math.sqrt(d)
        edges = even_edges(min(r, reach * unit), width * min(unit, 1))
        if d < LEAST_SMOOTH_DIMENSION:
            nearest = max(10 ** (-(22 + 4 * level) / (d - 1)), 10.0 ** (-12 - level))
            edges = cut_at(edges, r * around(np.array([-1, 1]), nearest, 0.1, 4))
        components = components_of(model, d=d, r=r)
        yield View(components, cut_at(edges, unit * marks), level, needs, d, r * one, share * one)


def reach_for(question: Question, usual: float) -> float:
    """Past a threshold that lies far out, if the model has one."""
    parts = [p for e in laws.expressions(question.model) for p in e.parts() if p.op == ">"]
    farthest = max((float(abs(p.args[1].value)) for p in parts), default=0)
    return max(usual, math.hypot(farthest, 8.5))
