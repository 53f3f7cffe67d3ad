"""Random models of several Gaussian indices, built backwards.

A link is a sum of products of functions of plain coordinates u_j, so its structure is known. Each
u_j is then typed as a linear form in g1, g2, …, which hides that structure by a rotation.
"""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from judges.groups.costs import Array


@dataclass(frozen=True)
class Factor:
    spellings: tuple[str, ...]
    at: Callable[[Array], Array]
    kinks: tuple[float, ...] = ()  # Multiples of 1/2.
    power: int | None = None  # Its degree, if it is homogeneous.
    is_bounded: bool = False  # By 1.
    is_flat: bool = False  # Between its kinks.


FACTORS = {
    "u": Factor(("{0}", "{0}", "He1({0})"), lambda u: u, power=1),
    "He2": Factor(("He2({0})", "({0}^2 - 1)"), lambda u: u * u - 1),
    "He3": Factor(("He3({0})", "({0}^3 - 3*{0})"), lambda u: u * (u * u - 3)),
    "He4": Factor(("He(4, {0})",), lambda u: (u * u - 6) * u * u + 3),
    "square": Factor(("{0}^2", "{0}*{0}"), lambda u: u * u, power=2),
    "abs": Factor(("abs({0})", "max({0}, -{0})"), abs, (0,), 1),
    "relu": Factor(("relu({0})", "({0} + abs({0}))/2"), lambda u: np.maximum(u, 0), (0,), 1),
    "late": Factor(("relu({0} - 0.5)",), lambda u: np.maximum(u - 0.5, 0), (0.5,)),
    "sign": Factor(("sign({0})", "(2*({0} > 0) - 1)"), np.sign, (0,), 0, True, True),
    "step": Factor(("step({0})", "({0} > 0)"), lambda u: (u > 0) * 1.0, (0,), 0, True, True),
    "above": Factor(("({0} > 1)",), lambda u: (u > 1) * 1.0, (1,), None, True, True),
    "band": Factor(("(abs({0}) < 1)",), lambda u: (abs(u) < 1) * 1.0, (-1, 1), None, True, True),
    "tanh": Factor(("tanh({0})", "(2*sigmoid(2*{0}) - 1)"), np.tanh, is_bounded=True),
    "sin": Factor(("sin({0})",), np.sin, is_bounded=True),
    "cos": Factor(("cos({0})",), np.cos, is_bounded=True),
    "bump": Factor(("exp(-{0}^2/2)",), lambda u: np.exp(-u * u / 2), is_bounded=True),
    "exp": Factor(("exp({0}/4)",), lambda u: np.exp(u / 4)),
}
HERMITE = ["u"] * 6 + ["He2", "He2", "He3", "He4", "square"]
SIGNS = ["sign"] * 3 + ["step"]
STEPS = ["sign", "sign", "step", "above", "band"]
HOMOGENEOUS = ["u", "u", "abs", "relu", "relu", "square", "sign"]
GENTLE = ["u", "tanh", "tanh", "sign", "abs", "relu", "late", "sin", "cos", "bump", "exp"]


@dataclass(frozen=True)
class Term:
    coefficient: float
    factors: tuple[tuple[int, str], ...]
    tiny: str = ""  # Added to the coefficient.


@dataclass(frozen=True)
class Frame:
    """u_j = scales[j]·e_j + loads[j]·e_0 for orthonormal forms e_j, so that the u_j are
    independent given e_0. `forms` has their texts."""

    forms: list[str]
    scales: list[float]
    loads: list[float]
    size: int

    def vector(self, form: str) -> Array:
        axes = {f"g{i + 1}": axis for i, axis in enumerate(np.eye(self.size))}
        return eval(form, {"sqrt": math.sqrt, "cos": math.cos, "sin": math.sin} | axes)

    @cached_property
    def matrix(self) -> Array:
        return np.array([self.vector(form) for form in self.forms])


@dataclass(frozen=True)
class Law:
    """How the label follows from the link f. The powers of f in `powers` tell what the label does,
    and its mean is affine in the power `mean`: 0 if it is constant, None if in none."""

    name: str
    text: str
    scale: float = 0
    powers: tuple[int, ...] = tuple(range(1, 9))
    mean: int | None = 1


@dataclass(frozen=True)
class Model:
    terms: list[Term]
    frame: Frame
    law: Law = field(default=Law("exact", "{0}"))

    @property
    def factors(self) -> list[Factor]:
        return [FACTORS[name] for term in self.terms for _, name in term.factors]

    @property
    def is_flat(self) -> bool:
        return all(factor.is_flat for factor in self.factors)

    def link(self, u: Array) -> Array:
        """The last axis holds the coordinates."""
        return sum(
            (term.coefficient + float(term.tiny or 0))
            * math.prod(FACTORS[name].at(u[..., j]) for j, name in term.factors)
            for term in self.terms
        )

    def spelled(self, rng: random.Random, hard: bool = True) -> str:
        choice = {name: rng.choice(f.spellings[: 1 + 9 * hard]) for name, f in FACTORS.items()}
        texts = []
        for term in self.terms:
            parts = [f"({choice[name].format(self.frame.forms[j])})" for j, name in term.factors]
            number = (
                f"({term.coefficient:g} + {term.tiny})" if term.tiny else f"{term.coefficient:g}"
            )
            texts.append("*".join([number] * (number != "1") + parts))
        return self.law.text.format(" + ".join(texts))

    def with_stand_in(self, size: float) -> "Model":
        """A number of ordinary size in place of the tiny one. The orders and the ranks of a chain
        are the same for all such numbers but a few."""
        terms = [Term(t.coefficient + size * bool(t.tiny), t.factors) for t in self.terms]
        return replace(self, terms=terms)


def rotation(rng: random.Random, size: int, turns: int) -> list[str]:
    """Orthonormal forms: an exchange of the axes, and then turns in their planes."""
    rows = np.eye(size, dtype=int)[rng.sample(range(size), size)] * Fraction(1)
    for _ in range(turns):
        i, j = rng.sample(range(size), 2)
        a, b, c = rng.choice([(3, 4, 5), (-4, 3, 5), (5, 12, 13), (15, -8, 17)])
        rows[i], rows[j] = (a * rows[i] + b * rows[j]) / c, (a * rows[j] - b * rows[i]) / c
    terms = [[f"{x}*g{i}".removeprefix("1*") for i, x in enumerate(row, 1) if x] for row in rows]
    forms = [f"({' + '.join(form)})" for form in terms]
    if turns and rng.random() < 0.25:
        p, q = rng.choice([("cos(1)", "sin(1)"), ("1/2", "sqrt(3)/2"), ("1/sqrt(2)", "1/sqrt(2)")])
        forms[:2] = f"({p}*{forms[0]} + {q}*{forms[1]})", f"({p}*{forms[1]} - {q}*{forms[0]})"
    return forms


def random_frame(rng: random.Random, count: int, may_slant: bool) -> Frame:
    kind = rng.random()
    size = count + (kind < 0.3)
    forms = rotation(rng, size, rng.choice([0, 1, 1, 2, 3]))
    scales, loads = [1.0] * count, [0.0] * count
    if kind < 0.15 and may_slant:
        loads = rng.choice([[0.5] * count, [rng.choice([0.5, -0.5, 0.25]) for _ in range(count)]])
        forms = [f"({e} + {load}*{forms[-1]})" for e, load in zip(forms, loads, strict=False)]
    elif kind > 0.9:
        forms[:2] = f"({forms[0]} + {forms[1]})", f"({forms[0]} - {forms[1]})"
        scales[:2] = [2**0.5] * 2
    return Frame(forms[:count], scales, loads, size)


def staircase(rng: random.Random, count: int, palette: list[str]) -> list[Term]:
    ends = sorted({count, *rng.sample(range(1, count + 1), rng.randint(1, min(count, 3)))})
    terms = []
    for start, end in zip([0, *ends], ends, strict=False):
        used = [j for j in range(end) if j >= start or rng.random() < 0.6]
        factors = tuple((j, rng.choice(palette)) for j in used)
        terms.append(Term(rng.choice([1, 1, 1, -1, 2, 0.5]), factors))
    return terms


def symmetric_sum(rng: random.Random, count: int, palette: list[str]) -> list[Term]:
    """The images of one term under the shifts of the coordinates, perhaps with signs."""
    names = [rng.choice(palette) for _ in range(rng.choice([1, 1, 2]))]
    sign = rng.choice([1, 1, -1])
    return [
        Term(sign**k, tuple(((k + j) % count, name) for j, name in enumerate(names)))
        for k in range(count if len(set(names)) == 2 or len(names) < count else 1)
    ]


def random_terms(rng: random.Random, count: int, palette: list[str], near: float) -> list[Term]:
    """With the chance `near`, a tiny term is added, or a tiny part of one, to break a symmetry."""
    terms = (symmetric_sum if count < 5 and rng.random() < 0.3 else staircase)(rng, count, palette)
    if rng.random() < near:
        tiny, used = rng.choice(["1e-3", "1e-8", "1e-14", "1e-40"]), rng.sample(range(count), 2)
        factors = tuple((j, rng.choice(palette)) for j in sorted(used[: rng.randint(1, 2)]))
        if len(terms) > 1 and (len(terms) > 3 or rng.random() < 0.4):
            return [replace(terms[0], tiny=tiny), *terms[1:]]
        terms.append(Term(0, factors, tiny))
    return terms


def random_law(rng: random.Random, model: Model, exact: float) -> Law:
    """With the chance `exact` it has no noise."""
    evens, s = (2, 4, 6, 8, 10), rng.choice([0.3, 0.5, 0.5, 1, 3])
    if rng.random() < exact:
        relabelled = [Law("exact", "3 - 2*({0})"), Law("exact", "atan({0})", mean=None)]
        return rng.choice([Law("exact", "{0}")] * 6 + relabelled)
    laws = [Law("normal", f"{{0}} + {s}*noise", s)] * 5 + [
        Law("student", f"student(3, {{0}}, {s})", s),
        Law("laplace", f"laplace({{0}}, {s})", s),
        Law("mirrored", f"mix(0.5, {{0}} + {s}*noise, -({{0}}) + {s}*noise)", s, evens, 0),
        Law("mirrored", f"({{0}} + {s}*noise)^2", s, evens, 2),
    ]
    if all(factor.is_bounded for factor in model.factors):
        top = math.ceil(sum(abs(term.coefficient) + bool(term.tiny) for term in model.terms))
        laws += [Law("signed", f"signed(({{0}})/{top})", top, (1,))] * 4
        laws += [Law("poisson", f"poisson({top} + {{0}})", top)]
    return rng.choice(laws)
