"""Seeded random single-index models, which are hard on purpose and use the whole language.

`words(seed)` gives a command's arguments, and `python -m judges.formulas FIRST COUNT` lists them.
"""

import random
import shlex
import sys
from dataclasses import dataclass
from fractions import Fraction

from judges import laws
from judges.expressions import SPELLINGS, D, Expr, G, R, call, number, typed_as
from judges.laws import Input, Label, Mix, Model

DIMENSIONS = ["2", "3", "4", "7", "12", "25", "50", "100", "1000", "1e5", "1e9", "1e12"]
COMMON = ["tanh", "sin", "cos", "abs", "relu", "sign", "erf", "atan", "sigmoid", "gelu", "silu"]
RARER = ["softplus", "elu", "Phi", "asinh", "cbrt"]
NOISE_LEVELS = ["1e-4", "0.01", "0.1", "0.3", "0.5", "1", "2", "1e3"]


def constant(rng: random.Random) -> Expr:
    return number(rng.choice(["0.3", "0.5", "0.8", "1", "1.5", "2", "-0.7", "-1.2"]))


def awkward_term(rng: random.Random) -> Expr:
    """The kinds on which quadrature fails silently."""
    tiny, shifted = number(f"1e-{rng.randint(2, 12)}"), G - constant(rng)
    added, removed = 10 ** rng.randint(3, 12), 10 ** rng.randint(3, 12)
    removed = rng.choice([added, removed])
    return rng.choice(
        [
            call("bump", shifted, 10 ** rng.randint(2, 8)),
            call(">", G, rng.choice([3, 5, 8, 12])),
            call("cos", rng.randint(3, 12) * G),
            G**2 + tiny * G,
            typed_as(G / 2 + (added - removed) // 2, (G + added) * "0.5" - removed // 2),
            typed_as(call("expm1", tiny * G) / tiny, (call("exp", tiny * G) - 1) / tiny),
            call("tanh", 10 ** rng.randint(1, 5) * shifted),
            call("sqrt", call("abs", shifted)),
        ]
    )


def leaf(rng: random.Random, with_norm: bool) -> Expr:
    if with_norm and rng.random() < 0.7:
        root = call("sqrt", D)
        harmonic = call("Q", rng.randint(2, 4), G / R, D)
        return rng.choice([root * G / R, G * R / root, harmonic, G + R**2 / D, G + G**2 / root])
    polynomial = call(rng.choice(["he", "he", "He"]), rng.randint(2, 4), G)
    return rng.choice([G, G, G**2, G + constant(rng), polynomial])


def piecewise(rng: random.Random, inner: Expr, other: Expr) -> Expr:
    return rng.choice(
        [
            call("where", G, constant(rng), inner, other),
            call("max", inner, other),
            call("clip", inner, rng.choice(["-1", "-0.5", "0"]), rng.choice(["1", "2"])),
            call("leaky_relu", inner, rng.choice(["0.01", "0.2", "-0.5"])),
            call("floor", constant(rng) * G),
            call("log1p", inner**2),
        ]
    )


def link(rng: random.Random, depth: int = 2, with_norm: bool = False) -> Expr:
    """A function of g that is defined everywhere; of r and d too if `with_norm`."""

    def inner() -> Expr:
        return link(rng, depth - 1, with_norm)

    kind = rng.random()
    if depth == 0 or kind < 0.12:
        return leaf(rng, with_norm)
    if kind < 0.32:
        return awkward_term(rng)
    if kind < 0.64:
        return call(rng.choice(COMMON * 2 + RARER), constant(rng) * inner())
    if kind < 0.72:
        return piecewise(rng, inner(), leaf(rng, with_norm))
    if kind < 0.8:
        return inner() * call("bump", G, rng.choice(["0.25", "0.5", "1"]))
    return call(rng.choice("+-*"), inner(), inner())


def outer_function(rng: random.Random) -> Expr:
    """What stands around a noisy sum, which is its g."""
    plain = [call(name, G) for name in ["sign", "abs", "relu", "tanh", "floor"]]
    others = [G**2, call("He", 3, G), call(">", G, constant(rng)), call("clip", G, -1, 1)]
    return rng.choice(plain + others)


def noisy_label(rng: random.Random, f: Expr) -> Label:
    law = rng.choices(laws.NOISES, [6, 2, 1, 1])[0]
    scale = number(rng.choice(NOISE_LEVELS))
    if rng.random() < 0.22:
        varying = ["0.2" + call("abs", G) / 2, call("sigmoid", G), "0.1" + G**2 / 4]
        scale = rng.choice([*varying, varying[0], call("sqrt", 1 + G**2) / 2])
    nu = Fraction(rng.choice(["1", "2.5", "3", "8"]) if law == "student" else 0)
    return Label(law, f, scale, nu, outer_function(rng) if rng.random() < 0.15 else None)


def two_valued_label(rng: random.Random, f: Expr) -> Label:
    means = [call("sigmoid", f)] * 3 + [call("Phi", f)]
    signs = [call("tanh", f)] * 3 + [call("clip", f, -1, 1)]
    return rng.choice([Label("bernoulli", rng.choice(means)), Label("signed", rng.choice(signs))])


def model(rng: random.Random, with_norm: bool = False, may_mix: bool = True) -> Model:
    if may_mix and rng.random() < 0.08:
        share = rng.choice([number("0.3"), number("0.5"), number("1e-3"), call("sigmoid", 2 * G)])
        return Mix(share, model(rng, with_norm, False), model(rng, with_norm, False))
    f, kind = link(rng, 2, with_norm), rng.random()
    if kind < 0.13:
        return Label("exact", f)
    if kind < 0.66:
        return noisy_label(rng, f)
    if kind < 0.87:
        return two_valued_label(rng, f)
    if kind < 0.97:
        return Label("poisson", rng.choice([3, 3, 20]) * call("sigmoid", f))
    return (laws.hard_sphere if with_norm else laws.hard)(rng.randint(1, 5))


def input_law(rng: random.Random) -> Input:
    if rng.random() < 0.8:
        return laws.GAUSSIAN
    students = [laws.student("8"), laws.student(rng.choice(["2.5", "3", "5", "30"]))]
    return rng.choice([laws.SPHERE, laws.BALL, *students, rng.choice(laws.TYPED_INPUTS)])


@dataclass(frozen=True)
class Question:
    model: Model
    dimension: str
    input: Input = laws.GAUSSIAN
    norm_seen: bool = True
    spelling: str = "plain"

    @property
    def d(self) -> int:
        return int(float(self.dimension))

    def words(self) -> list[str]:
        words = [laws.text(self.model, self.spelling), "-d", self.dimension]
        if self.input is not laws.GAUSSIAN:
            words += ["--input", self.input.name]
        return words if self.norm_seen else [*words, "--no-norm"]


def spelling(rng: random.Random) -> str:
    return rng.choice(["plain"] * 3 + SPELLINGS)


def question(rng: random.Random) -> Question:
    drawn = laws.hard_sphere(rng.randint(1, 5)) if rng.random() < 0.01 else None
    chosen = drawn or model(rng, with_norm=rng.random() < 0.12)
    # With the norm hidden, a continuous label that depends on r needs noise.
    needs_norm = any(c.law == "exact" and c.location.uses("r") for _, c in chosen.components())
    norm_seen = rng.random() > 0.15 or needs_norm
    return Question(chosen, rng.choice(DIMENSIONS), input_law(rng), norm_seen, spelling(rng))


def words(seed: int) -> list[str]:
    """The model, -d, and where they are drawn --input and --no-norm."""
    return question(random.Random(seed)).words()


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    for seed in range(first, first + count):
        print(shlex.join(words(seed)))
