"""Models of several indices whose truth is within reach: links of one form, of the norm, or of the
cells of a grid."""

import itertools
import random
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
from scipy import special, stats

from judges import formulas, laws
from judges.curves.checks import Weights
from judges.curves.grids import even_edges, normal
from judges.curves.joint import Needs, components_of, joint_law
from judges.curves.spectral_theory import BestEigenvector, Eigenvector, Mean, Theory
from judges.expressions import Expr, G, Values, call, number
from judges.laws import Label

FORMS = ["(0.6*g1 + 0.8*g2)", "((5*g1 - 12*g2)/13)", "((g1 + 2*g2 - 2*g3)/3)"]
ROTATIONS = [("g1", "g2"), ("g2", "g1"), ("(0.6*g1 + 0.8*g2)", "(0.8*g1 - 0.6*g2)")]


@dataclass(frozen=True)
class Nodes:
    """For each label: its chance, its weight, E[g | y] and E[g gᵀ | y] − I. The last is a number
    where it is a multiple of one projection. `top` is the supremum of the weights."""

    mass: Values
    weight: Values
    mean: Values
    excess: Values
    top: float

    def theory(self, degree: int, is_typed: bool) -> Theory:
        if degree == 1 and is_typed:
            pull = (self.mass * self.weight) @ self.mean
            return Mean(pull @ pull / (self.mass @ self.weight**2))
        if degree == 1:
            return Mean(np.linalg.eigvalsh((self.mass * self.mean.T) @ self.mean)[-1])
        if is_typed:
            return Eigenvector(self.mass, self.weight / self.top, self.excess)
        return BestEigenvector(self.mass, self.excess)


@dataclass(frozen=True)
class Reduced:
    """A label of one variable: a linear form, or with `norm_of` the norm of so many indices."""

    label: Label
    argument: str
    norm_of: int = 0
    is_scalar = True

    @property
    def text(self) -> str:
        inner = Expr(self.argument)
        return laws.text(replace(self.label, location=self.label.location.of(inner)))

    def nodes(self, level: int, weights: Weights | None) -> Nodes:
        label, p = self.label, self.norm_of
        if p:
            label = replace(label, location=label.location.of(call("abs", G)))
        needs = weights.needs(0) if weights else Needs()
        joint = joint_law(components_of(label), even_edges(10 + level, 0.4), level, needs)
        g = joint.grid.g
        density = stats.chi.pdf(abs(g), p) / 2 if p else normal(g)
        mass = joint.mass @ density
        kept = mass > 1e-200
        mean, excess = (
            (joint.mass @ (density * f) / mass)[kept] for f in (g, g * g / (p or 1) - 1)
        )
        weight = weights.at(joint.y[kept]) if weights else 0 * mean
        is_anywhere = weights and label.law == "normal"
        far = np.concatenate([needs.levels - 1e-14, needs.levels + 1e-14, [-1e13, 1e13]])
        top = np.append(weight, weights.at(far) if weights and is_anywhere else []).max()
        return Nodes(mass[kept], weight, mean[:, None], excess, top)


@dataclass(frozen=True)
class Cells:
    """y = table[i][j], where i and j count the cuts below the first and the second form."""

    cuts: tuple[list[Fraction], list[Fraction]]
    table: list[list[int]]
    forms: tuple[str, str]
    is_scalar = False

    def edges(self, axis: int) -> Values:
        return np.array([-40, *map(float, self.cuts[axis]), 40])

    @property
    def text(self) -> str:
        steps = [
            ["1", *(f"({form} > {float(cut)})" for cut in cuts)]
            for form, cuts in zip(self.forms, self.cuts, strict=True)
        ]
        jumps = np.diff(np.diff(np.pad(self.table, ((1, 0), (1, 0))), axis=0), axis=1)
        terms = [
            "*".join([f"({jumps[i, j]})", *(step for step in (a, b) if step != "1")])
            for (i, a), (j, b) in itertools.product(*map(enumerate, steps))
            if jumps[i, j]
        ]
        return " + ".join(terms)

    def classes(self) -> tuple[Values, Values]:
        """The labels, and for each the cells that have it."""
        y = np.unique(self.table)
        return y, (np.array(self.table) == y[:, None, None]).astype(float)

    def nodes(self, level: int, weights: Weights | None) -> Nodes:
        def moments(e: Values) -> Values:
            return np.diff([special.ndtr(e), -normal(e), -e * normal(e)])  # Of 1, g and g² − 1.

        y, cells = self.classes()
        sums = np.einsum("yij,ai,bj->aby", cells, moments(self.edges(0)), moments(self.edges(1)))
        mass, means = sums[0, 0], sums / sums[0, 0]
        excess = np.array([[means[2, 0], means[1, 1]], [means[1, 1], means[0, 2]]]).T
        weight = weights.at(y) if weights else 0 * mass
        return Nodes(mass, weight, np.array([means[1, 0], means[0, 1]]).T, excess, weight.max())


def some_cuts(rng: random.Random) -> list[Fraction]:
    choices = [["0"], ["0"], ["0.5"], ["-1"], ["-0.7", "0.7"], ["-1", "1"], ["-0.3", "1.2"]]
    return [Fraction(cut) for cut in rng.choice(choices)]


def some_cells(rng: random.Random, may_rotate: bool = True) -> Cells:
    """Both forms matter."""
    while True:
        cuts, count = (some_cuts(rng), some_cuts(rng)), rng.randint(2, 4)
        table = np.array([[rng.randrange(count) for _ in [0, *cuts[1]]] for _ in [0, *cuts[0]]])
        if np.diff(table, axis=0).any() and np.diff(table, axis=1).any():
            return Cells(cuts, table.tolist(), rng.choice(ROTATIONS[: 3 if may_rotate else 2]))


def gentle_label(rng: random.Random) -> Label:
    shifted = formulas.constant(rng) * G + formulas.constant(rng)
    f = rng.choice([G**2, call("abs", G), G * G * call("bump", G, "0.5"), call("cos", shifted)])
    f = rng.choice([f, f, call(rng.choice(["tanh", "relu", "softplus", "sin"]), shifted)])
    noisy = Label("normal", f, number(rng.choice(["0.1", "0.3", "1"])))
    door = Label("exact", call(">", G**2, rng.choice(["0.5", "1", "3"])))
    return rng.choice([noisy, noisy, Label("bernoulli", call("sigmoid", 2 * f - 1)), door])


def some_spectral_model(rng: random.Random) -> Reduced | Cells:
    p = rng.choice([2, 2, 3])
    norm = f"sqrt({' + '.join(f'g{i + 1}^2' for i in range(p))})"
    label = gentle_label(rng)
    reduced = rng.choice([Reduced(label, rng.choice(FORMS)), Reduced(label, norm, p)])
    return some_cells(rng) if rng.random() < 1 / 3 else reduced
