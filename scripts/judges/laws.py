"""The label laws and the input laws of docs/models.md, as the judges hold them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from judges.expressions import D, Expr, G, R, Speller, Values, call, number

NOISES = ["normal", "laplace", "uniform", "student"]
COUNTS = ["bernoulli", "signed", "poisson"]


@dataclass(frozen=True)
class Label:
    """Under a law of NOISES, y = outer(location + scale × noise); the uniform noise is on (−1, 1),
    and `outer` has g for its argument. Under one of COUNTS, `location` is the mean. Under "exact"
    it is the label. `name` is gegen's own for the law, as in hard(3)."""

    law: str
    location: Expr
    scale: Expr = number(0)
    nu: Fraction = Fraction(0)
    outer: Expr | None = None
    name: str = ""

    def components(self) -> list[tuple[Expr, "Label"]]:
        """Each with its probability."""
        return [(number(1), self)]

    def spell(self, speller: Speller) -> str:
        if self.name and speller.spelling != "written":
            return self.name
        a, s = speller.spell(self.location), speller.spell(self.scale)
        if self.law not in NOISES:
            return a if self.law == "exact" else f"{self.law}({a})"
        named, added = {
            "normal": (f"normal({a}, {s})", f"{a} + {s}*noise"),
            "laplace": (f"{a} + {s}*laplace(0, 1)", f"laplace({a}, {s})"),
            "uniform": (f"uniform({a} - {s}, {a} + {s})", f"{a} + {s}*uniform(-1, 1)"),
            "student": (f"{a} - student({self.nu}, 0, {s})", f"student({self.nu}, {a}, {s})"),
        }[self.law]
        inner = named if speller.spelling in ("written", "reordered") else added
        if self.outer is None:
            return inner
        # A law may be typed only once, and some written forms repeat their argument.
        around = Speller("numpy" if speller.spelling == "numpy" else "plain")
        return around.spell(self.outer.of(Expr("@"))).replace("@", f"({inner})")


@dataclass(frozen=True)
class Mix:
    share: Expr
    first: "Label | Mix"
    second: "Label | Mix"

    def components(self) -> list[tuple[Expr, Label]]:
        sides = [(self.share, self.first), (1 - self.share, self.second)]
        return [(p * weight, label) for p, side in sides for weight, label in side.components()]

    def spell(self, speller: Speller) -> str:
        p, a, b = speller.spell(self.share), self.first.spell(speller), self.second.spell(speller)
        return (
            f"mix(1 - {p}, {b}, {a})" if speller.spelling == "reordered" else f"mix({p}, {a}, {b})"
        )


Model = Label | Mix


def text(model: Model, spelling: str = "plain") -> str:
    speller = Speller(spelling)
    return speller.whole(model.spell(speller))


def expressions(model: Model) -> list[Expr]:
    """All that depend on the input."""
    return [e for p, label in model.components() for e in (p, label.location, label.scale)]


def uses(model: Model, variable: str) -> bool:
    return any(e.uses(variable) for e in expressions(model))


def hard(k: int) -> Label:
    mean = call("he", k, call("sqrt", 2) * G) * call("exp", -(G**2) / 2)
    return Label("signed", mean, name=f"hard({k})")


def hard_sphere(degree: int) -> Label:
    """The mean is Q_ℓ of dimension 2d at Z, times (1 − Z²)^(d/2). No text spells that Q."""
    z = G / R
    mean = call("Q", degree, z, 2 * D) * call("exp", D / 2 * call("log1p", -(z**2)))
    return Unspelled("signed", mean, name=f"hard_sphere({degree})")


class Unspelled(Label):
    def spell(self, speller: Speller) -> str:
        return self.name


def relabelled(model: Model, relabel: Expr) -> Model | None:
    """The model of relabel(y); None if the language cannot say it."""
    if isinstance(model, Mix):
        first, second = relabelled(model.first, relabel), relabelled(model.second, relabel)
        return Mix(model.share, first, second) if first and second else None
    if model.law == "exact":
        return replace(model, location=relabel.of(model.location))
    return replace(model, outer=relabel.of(model.outer or G)) if model.law in NOISES else None


def mirrored(model: Model) -> Model | None:
    """The model with −g for g; None if the language cannot say it."""
    if isinstance(model, Mix):
        first, second = mirrored(model.first), mirrored(model.second)
        return Mix(model.share.of(-G), first, second) if first and second else None
    changed = replace(model, location=model.location.of(-G), scale=model.scale.of(-G), name="")
    return None if isinstance(model, Unspelled) else changed


def bend(t: Values) -> Values:
    """exp(t) − 1 − t, without cancellation."""
    series = sum(t**n / math.factorial(n) for n in range(12, 1, -1))
    return np.where(abs(t) < 0.1, series, np.expm1(t) - t)


@dataclass(frozen=True)
class Input:
    """`log_density(t, d)` is that of t = log(r/√d), up to a constant; None on the sphere. The law
    lives between `ends(d)`, where it is smooth, and its narrowest feature has the `width(d)`."""

    name: str
    log_density: Callable[[Values, float], Values] | None
    width: Callable[[float], float] = lambda d: 0.2
    ends: Callable[[float], tuple[float, float]] = lambda d: (-math.inf, math.inf)


def narrow(d: float) -> float:
    return 0.5 / math.sqrt(d)


def student(nu: str) -> Input:
    """r^(d−1) (1 + r²/(ν−2))^(−(ν+d)/2)."""
    n = float(nu)

    def log_density(t: Values, d: float) -> Values:
        return -n * t - (n + d) / 2 * np.logaddexp(0, math.log((n - 2) / d) - 2 * t)

    return Input(f"student:{nu}", log_density)


GAUSSIAN = Input("gaussian", lambda t, d: -d / 2 * bend(2 * t), narrow)
SPHERE = Input("sphere", None)
BALL = Input(
    "ball", lambda t, d: d * t, lambda d: 1 / d, lambda d: (-math.inf, math.log1p(2 / d) / 2)
)
TYPED_INPUTS = [
    Input("radius:r^(d-1)*exp(-r*sqrt(d))", lambda t, d: -d * bend(t), narrow),
    Input("radius:r^(d-1)*exp(-r^4/(4*d))", lambda t, d: -d / 4 * bend(4 * t), narrow),
    Input("radius:exp(-4*log(r/sqrt(d))^2)", lambda t, d: t - 4 * t * t),
    Input("radius:r/(d + r^2)^4", lambda t, d: 2 * t - 4 * np.logaddexp(0, 2 * t)),
    Input("radius:(d/4 < r^2 < 4*d)", lambda t, d: t, ends=lambda d: (-math.log(2), math.log(2))),
]
