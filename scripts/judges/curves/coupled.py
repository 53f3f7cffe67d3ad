"""State evolution for two indices, where the label is a function of the cell of a grid.

Then Z(y, ω) is a sum of orthant probabilities of a bivariate normal law. Under Gaussian weights
the matrix Q is iterated from a small overlap, as AMP does, and from a large one. Under the other
priors the label names its cell, so that the problem is two of one index.
"""

import math
import random
from dataclasses import dataclass

import numpy as np
from scipy import special

from judges.case import Case, Json, Undecided
from judges.curves import checks
from judges.curves.checks import hold, value
from judges.curves.grids import normal
from judges.curves.priors import Prior
from judges.curves.several import ROTATIONS, Cells, some_cells, some_cuts
from judges.expressions import Values

LEAST_VARIANCE = 0.015


def orthant(h: Values, k: Values, rho: float) -> Values:
    """P(X < h, Y < k), by Owen's function."""
    h, k, root = h + 1e-15 * (h == 0), k + 1e-15 * (k == 0), math.sqrt(1 - rho * rho)
    halves = (special.ndtr(h) + special.ndtr(k) - (h * k < 0)) / 2
    return halves - sum(special.owens_t(a, (b - rho * a) / (a * root)) for a, b in [(h, k), (k, h)])


@dataclass(frozen=True)
class Matrices:
    """Q is along the two forms. `fineness` is the nodes of ω to a deviation of what is left."""

    cells: Cells
    prior: Prior
    alpha: float
    fineness: float

    def likelihoods(self, q: Values) -> tuple[Values, Values, Values]:
        """The weights of the nodes, and Z and its gradient for each label."""
        values, axes = np.linalg.eigh(q)
        if values[1] > 1 - LEAST_VARIANCE:
            raise Undecided("the overlap is too near 1")
        values, v = np.maximum(values, 1e-14), np.eye(2) - q
        steps = np.minimum(1.6, np.sqrt(1 / values - 1)) / self.fineness
        reach = 4 + self.fineness
        n = np.stack(np.meshgrid(*(s * np.arange(-int(reach / s), reach / s) for s in steps)))
        n = n[:, (n * n).sum(axis=0) < reach**2]
        omega, blur = (axes * np.sqrt(values)) @ n, np.sqrt(np.diag(v))
        rho = v[0, 1] / blur.prod()
        h = (self.cells.edges(0)[1:-1, None, None] - omega[0]) / blur[0]
        k = (self.cells.edges(1)[1:-1, None] - omega[1]) / blur[1]
        corners = np.zeros((3, len(h) + 2, len(k) + 2, n.shape[1]))
        corners[0, 1:-1, 1:-1], corners[0, -1, -1] = orthant(h, k, rho), 1
        corners[0, 1:-1, -1], corners[0, -1, 1:-1] = special.ndtr(h[:, 0]), special.ndtr(k)
        along, across, root = normal(h) / blur[0], normal(k) / blur[1], math.sqrt(1 - rho * rho)
        corners[1, 1:-1, 1:-1] = along * special.ndtr((k - rho * h) / root)
        corners[2, 1:-1, 1:-1] = across * special.ndtr((h - rho * k) / root)
        corners[1, 1:-1, -1], corners[2, -1, 1:-1] = along[:, 0], across
        by_cell = np.diff(np.diff(corners, axis=1), axis=2)
        sums = np.einsum("yij,aijn->ayn", self.cells.classes()[1], by_cell)
        return steps.prod() * normal(n).prod(axis=0), sums[0], sums[1:]

    def strength(self, q: Values) -> Values:
        """R = α E ∇Z ∇Zᵀ/Z."""
        w, z, slopes = self.likelihoods(q)
        return self.alpha * np.einsum("ayn,byn->ab", slopes * np.where(z > 1e-14, w / z, 0), slopes)

    def step(self, q: Values) -> Values:
        r = self.strength(q)
        if self.prior.density == 1:
            return r @ np.linalg.inv(np.eye(2) + r)
        return np.diag(self.prior.state(np.log(np.maximum(np.diag(r), 1e-18)))[0])

    def potential(self, q: Values) -> float:
        w, z, _ = self.likelihoods(q)
        cost = -(np.trace(q) + np.linalg.slogdet(np.eye(2) - q)[1]) / 2
        if self.prior.density < 1:
            cost = self.prior.cost(np.log(np.maximum(np.diag(self.strength(q)), 1e-18))).sum()
        return float(self.alpha * special.xlogy(z, abs(z)).sum(axis=0) @ w - cost)

    def mse(self, q: Values) -> float:
        (w, z, _), y = self.likelihoods(q), self.cells.classes()[0]
        return float((y**2 @ z - (y @ z) ** 2) @ w)

    def settled(self, q: Values) -> Values:
        """Iterates until no eigenvalue grows by a share of itself, and hardly any entry moves."""
        for _ in range(150):
            q, before = self.step(q), q
            now, then = np.linalg.eigvalsh(q), np.linalg.eigvalsh(before)
            if abs(q - before).max() < 3e-5 and np.all(now < 1.002 * then + 1e-13):
                return q
        raise Undecided("state evolution is too slow, next to a threshold")

    def solved(self, q: Values) -> Values:
        def full(entries: Values) -> Values:
            return entries[[[0, 1], [1, 2]]]

        def residual(entries: Values) -> Values:
            return self.step(full(entries))[np.triu_indices(2)] - entries

        entries, nudges = q[np.triu_indices(2)], 1e-6 * np.array([[1, 0, 0], [1, 1, 1], [0, 0, 1]])
        # The nudges keep Q positive where it has lost rank.
        slopes = np.array([residual(entries + nudge) for nudge in nudges]) - residual(entries)
        for _ in range(3):
            entries = entries - np.linalg.solve(slopes.T, residual(entries)) @ nudges
        if abs(residual(entries)).max() > 1e-9:
            raise Undecided("a fixed point was not refined")
        return full(entries)


def judge_point(case: Case, point: Json, cells: Cells, prior: Prior, is_amp: bool) -> None:
    rough, coarse, fine = (Matrices(cells, prior, point["alpha"], f) for f in (1.3, 2.6, 3.3))
    q = rough.settled(1e-3 * np.eye(2))
    if not is_amp:
        starts = [[0.97, 0.97]] + [[0.97, 1e-3], [1e-3, 0.97]] * (prior.density < 1)
        q = max([q, *(rough.settled(np.diag(start)) for start in starts)], key=rough.potential)
    both = [coarse.solved(q)]
    both.append(fine.solved(both[0]))
    values = [np.linalg.eigvalsh(one)[::-1] for one in both]
    if value(point["overlap2"]) > 1 - LEAST_VARIANCE and not is_amp:
        raise Undecided("the best state may be nearer to 1 than the judge goes")
    name = f"at {point['alpha']}"
    hold(case, f"overlap² {name}", point["overlap2"], [one.mean() for one in values], 0, 3e-8)
    for number, *found in zip(point["overlaps"], *values, strict=True):
        hold(case, f"an overlap {name}", number, found, 0, 3e-8)
    hold(case, f"the mse {name}", point["mse"], [coarse.mse(both[0]), fine.mse(both[1])], 1e-7)


def named_cells(rng: random.Random) -> Cells:
    cuts = some_cuts(rng), some_cuts(rng)
    is_even = [len(c) == 2 and c[0] == -c[1] and rng.random() < 0.6 for c in cuts]
    first, second = (
        [0, 1, 0] if e else range(len(c) + 1) for c, e in zip(cuts, is_even, strict=True)
    )
    return Cells(cuts, [[i + 3 * j for j in second] for i in first], rng.choice(ROTATIONS[:2]))


def judge(case: Case, learner: str, prior: Prior) -> None:
    rng = case.rng
    cells = some_cells(rng) if prior.density == 1 and rng.random() < 0.8 else named_cells(rng)
    scale = {0.0: 1.0, 1.0: 3.0}.get(prior.density, 2 * math.sqrt(prior.density))
    alphas = sorted(checks.rounded(scale * 10 ** rng.uniform(-0.6, 0.3)) for _ in range(2))
    answer = case.ask(
        "curve", learner, cells.text, "--prior", prior.name, "--alpha", checks.listed(alphas)
    )
    nodes = cells.nodes(1, None)
    if np.abs(nodes.mean).max() > 1e-9:
        case.proves(value(answer["thresholds"]["weak"]) == 0, "the label correlates with an index")
    elif prior.density == 1:
        square = np.einsum("y,yij,ykl->ikjl", nodes.mass, nodes.excess, nodes.excess).reshape(4, 4)
        top = np.linalg.eigvalsh(square)[-1]
        found = [1 / top if top > 1e-20 else math.inf] * 2
        hold(case, "the weak threshold", answer["thresholds"]["weak"], found, 1e-13)
    if prior.density > 0:
        case.proves(answer["thresholds"]["exact_information"] is None, "steps are never exact")
    for point in answer["points"]:
        judge_point(case, point, cells, prior, learner == "amp")
