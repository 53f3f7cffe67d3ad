"""The label given what is known of its index: g = ω + √v U, where ω has the variance q = 1 − v."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import interpolate

from judges.curves.grids import even_edges, normal, root_between
from judges.curves.joint import Components, Joint, Needs, joint_law
from judges.expressions import Values

MOST_CLASSES = 256


@dataclass
class Output:
    """Z(y, ω) is a product of the joint law with a normal kernel, on panels no wider than 2√v."""

    components: Components
    level: int
    power: int
    joints: dict[int, tuple[Joint, Any]] = field(default_factory=dict)
    leak: float = 0

    def joint_for(self, v: float) -> tuple[Joint, Any]:
        """With its matrix by columns."""
        halvings = max(1, math.ceil(-math.log2(2 * math.sqrt(v))))
        if halvings not in self.joints:
            edges = even_edges(8.2 + 0.6 * self.level + self.power, 0.5**halvings)
            joint = joint_law(self.components, edges, self.level, Needs(power=self.power))
            self.leak = max(self.leak, joint.leak(normal(joint.grid.g)))
            self.joints[halvings] = joint, joint.mass.tocsc()
        return self.joints[halvings]

    def omegas(self, q: float, v: float, fineness: float) -> tuple[Values, Values]:
        """The trapezoid rule."""
        step = min(0.6 - 0.1 * self.level, math.sqrt(v / q) / fineness) if q else 0.5
        count = math.ceil((7.4 + 0.5 * self.level + self.power) / step)
        n = step * np.arange(-count, count + 1)
        return math.sqrt(q) * n, step * normal(n)

    def kernels(self, g: Values, omega: Values, v: float) -> Iterator[tuple[slice, slice, Values]]:
        """For runs of ω: the nodes within reach, and their U."""
        blur = math.sqrt(v)
        for first in range(0, len(omega), 48):
            run = slice(first, first + 48)
            near = slice(
                *np.searchsorted(g, [omega[first] - 8.6 * blur, omega[run][-1] + 8.6 * blur])
            )
            yield run, near, (g[near, None] - omega[run]) / blur

    def information(self, q: float, v: float) -> tuple[float, float]:
        """F = E (∂ log Z/∂ω)², and the mutual information of y and ω, which is ½ ∫ F dq."""
        joint, columns = self.joint_for(v)
        g, rows = joint.grid.g, len(joint.y)
        omega, shares = self.omegas(
            q, v, (3 + self.level) * (2.2 if rows < 200 or joint.atoms else 1)
        )
        marginal, fisher, mutual = joint.mass @ normal(g), 0.0, 0.0
        for run, near, u in self.kernels(g, omega, v):
            block = columns[:, near]
            active = np.flatnonzero(np.bincount(block.indices, minlength=rows) * (marginal > 0))
            kernel = normal(u) / math.sqrt(v)
            z, slope = np.hsplit(block.toarray()[active] @ np.hstack([kernel, kernel * u]), 2)
            z = np.maximum(z, 1e-300)
            fisher += (slope * np.clip(slope / z, -9, 9)).sum(axis=0) @ shares[run] / v
            mutual += (z * np.log(z / marginal[active, None])).sum(axis=0) @ shares[run]
        return fisher, mutual

    def whole_information(self) -> float:
        """Of y and g, if the panels resolve the noise."""
        joint = self.joint_for(0.02)[0]
        if joint.pinned.any():
            return math.inf
        g, entries = joint.grid.g, joint.mass.tocoo()
        ratio = entries.data / (
            (joint.mass @ normal(g))[entries.row] * joint.grid.weights[entries.col]
        )
        kept = (ratio > 0) & (ratio < math.inf)
        return float((entries.data * normal(g)[entries.col])[kept] @ np.log(ratio[kept]))

    def smoothed(self, rows: Values, omega: Values, v: float) -> Values:
        kernels = self.kernels(self.joint_for(v)[0].grid.g, omega, v)
        return np.hstack([rows[:, near] @ normal(u) for _, near, u in kernels]) / math.sqrt(v)

    def mse(self, q: float, v: float) -> tuple[float, float]:
        """And the rounding of the terms that cancel in it."""
        joint = self.joint_for(v)[0]
        marginal = joint.mass @ normal(joint.grid.g)
        mean = marginal @ joint.y / marginal.sum()
        omega, shares = self.omegas(q, v, 2 + self.level)
        fit = self.smoothed(((joint.y - mean) @ joint.mass)[None], omega, v)[0]
        variance = marginal @ (joint.y - mean) ** 2
        rounding = (1e-13 + 10 * self.leak) * variance + 1e-15 * abs(mean) * math.sqrt(variance)
        return variance - shares @ fit**2, rounding + 1e-28 * mean**2

    def misclassification(self, q: float, v: float) -> float:
        """Splines of Z are integrated between the ω at which the likeliest label changes."""
        joint = self.joint_for(v)[0]
        step = min(0.08, math.sqrt(v / max(q, 1e-30)) / 10) * (1 - self.level / 4)
        n = step * np.arange(-math.ceil(7.6 / step), 7.6 / step)
        z = self.smoothed(joint.mass.toarray(), math.sqrt(q) * n, v)
        z = z[np.unique(z.argmax(axis=0))]
        spline, best = interpolate.make_interp_spline(n, (z * normal(n)).T, k=9), z.argmax(axis=0)
        at = np.flatnonzero(np.diff(best))
        each = np.arange(len(at))
        changes = root_between(
            lambda t: spline(t)[each, best[at]] - spline(t)[each, best[at + 1]], n[at], n[at + 1]
        )
        areas = np.diff(spline.antiderivative()(np.concatenate([n[:1], changes, n[-1:]])), axis=0)
        return float(1 - areas.max(axis=1).sum())
