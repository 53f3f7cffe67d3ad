"""What the judges of curves share: models, weights, and holding an answer to a truth in doubt."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from judges import formulas, laws
from judges.case import Case, Json
from judges.curves.grids import around
from judges.curves.joint import Needs, components_of
from judges.expressions import SPELLINGS, Expr, G, Values, call, landmarks, number
from judges.formulas import Question
from judges.laws import Label, Model

MOST_DOUBT = 2e-3  # Two levels that differ by a larger share tell nothing.
WITHOUT_DIGITS = 1e-22  # A signal below this may be the judge's rounding.
THRESHOLDS = ["weak", "weak_information", "exact_information", "exact_amp"]


def hold(
    case: Case, name: str, number: Json, found: Sequence[float], share: float, floor: float = 0
) -> None:
    """`found` has the coarse and the fine value, which both may be off by the share and the floor.
    A value that both find infinite must be null, and at status 0 a finite one must not be."""
    coarse, fine = found
    if math.isinf(coarse) and math.isinf(fine):
        case.proves(number is None, f"{name} does not exist")
        return
    doubt = 4 * abs(fine - coarse) + share * abs(fine) + floor
    if not (math.isfinite(doubt) and doubt <= 4 * MOST_DOUBT * abs(fine) + 2 * floor):
        return
    if number is None and case.status == 0:
        case.proves(False, f"{name} is {fine:.6g}, not null")
    case.encloses(name, number, float(fine), float(doubt))


def value(number: Json) -> float:
    return math.inf if number is None else float(number["decimal"])


def says(answer: Json, words: str) -> bool:
    return any(words in note for note in answer.get("notes", []))


def rounded(x: float, digits: int = 3) -> float:
    return float(f"{x:.{digits}g}")


def listed(numbers: Sequence[float]) -> str:
    return ",".join(map(str, numbers))


def some_digits(rng: random.Random, choices: Sequence[int]) -> list[str]:
    return ["--digits", str(rng.choice(choices))] if rng.random() < 0.4 else []


def evened(model: Model, inner: Expr) -> Model:
    if isinstance(model, laws.Mix):
        return laws.Mix(
            model.share.of(inner), evened(model.first, inner), evened(model.second, inner)
        )
    return model if model.name else replace(model, location=model.location.of(inner))


def has_sign(e: Expr) -> bool:
    return {"sign", "bump"} <= {part.op for part in e.parts()}


def is_silent(model: Model, reach: float) -> bool:
    """Whether the label tells next to nothing for |g| up to the reach, which is past the documented
    limits. So it is for a link like tanh(g + 1e9)."""
    components = components_of(model, d=100, r=10.5)
    expressions = [e for p, c in components for e in (p, c.location, c.scale)]
    marks = around(np.concatenate(landmarks(expressions, -reach, reach)), 1e-5, 1e-3, 10)
    g = np.append(np.linspace(-reach, reach, 401) + 1e-3, marks + 1e-9)
    # Where a bump underflows, its sign would seem to change.
    values = [
        np.array([float(e.precisely_at(x)) for x in g[::8]]) if has_sign(e) else e.at(g)
        for e in expressions
    ]
    return all(np.ptp(one) <= 1e-11 * abs(one).max() or abs(one).max() < 1e-30 for one in values)


def has_endless_steps(model: Model) -> bool:
    """Steps around Student's noise, which are past the documented limits too."""
    labels = [label for _, label in model.components() if label.law == "student"]
    return any(label.outer and label.outer.op == "floor" for label in labels)


def some_model(rng: random.Random, even_share: float, reach: float = 6.5) -> Model:
    while is_silent(model := any_model(rng, even_share), reach) or has_endless_steps(model):
        pass
    return model


def some_question(rng: random.Random, even_share: float) -> Question:
    question = formulas.question(rng)
    reach = 6.5 if question.input is laws.GAUSSIAN else min(math.sqrt(question.d), 6.5)
    uses_norm = laws.uses(question.model, "r") or laws.uses(question.model, "d")
    if uses_norm and not is_silent(question.model, reach):
        return question
    return replace(question, model=some_model(rng, even_share, reach))


def any_model(rng: random.Random, even_share: float) -> Model:
    """One of `formulas`, or a classic. A share is made even, which gives it a threshold."""
    if rng.random() < 0.12:
        door = call(">", call("abs", G), rng.choice(["0.3", "0.67449", "1", "1.5"]))
        steps = [call("sign", G), call("sign", G - "0.5"), door, call("floor", G)]
        f = rng.choice([*steps, G, call("abs", G), call("relu", G), G**2 * call("bump", G, 1)])
        flipped = laws.Mix(number("0.1"), Label("exact", -f), Label("exact", f))
        classics: list[Model] = [Label("exact", f), flipped, formulas.noisy_label(rng, f)]
        return rng.choice(classics)
    model = formulas.model(rng)
    if rng.random() < even_share:
        return evened(model, rng.choice([call("abs", G), call("abs", G) - 1]))
    return model


@dataclass(frozen=True)
class Weights:
    """T(y), with g for its argument. It grows like |y|^power."""

    f: Expr
    power: int = 0

    def text(self, factor: str = "") -> str:
        return factor + self.f.of(Expr("y")).text()

    def needs(self, exponent: int) -> Needs:
        """For the mean of this power of T."""
        marks = np.union1d(np.concatenate(landmarks([self.f], -50, 50)).round(13), [0])
        marks = marks[np.diff(marks, prepend=-np.inf) > 1e-9]
        exact = np.concatenate(landmarks([self.f], -50, 50))
        levels = around(marks, 1e-3, 1e3, 2.5)
        levels = levels[abs(levels[:, None] - marks).min(axis=1) > 1e-9]
        return Needs(False, np.union1d(levels, np.append(exact, 0)), self.power * exponent)

    def at(self, y: Values) -> Values:
        return self.f.at(y)


def some_weights(rng: random.Random) -> Weights:
    c = rng.choice(["0.25", "0.5", "1", "2", "3"])
    shifted = G - rng.choice([c, c, "0.1", "-0.4"])
    bounded = [
        call("tanh", G),
        call("tanh", shifted),
        call("clip", shifted, "-1", c),
        call(">", G, c) - rng.choice(["0.1", "0.5"]),
        (G**2 - c) / (G**2 + "0.3"),
        call("bump", shifted, 2) - "0.2",
        1 - call("bump", G, c) * 2,
        G * (1 - call(">", G, c)) * call(">", G, -3),
    ]
    growing = [(G, 1), (G, 1), (-call("max", -G, -number(c)), 1), (c - G**2, 2), (G**2 - c, 2)]
    growing += [(call("abs", G) - c, 1), (1 - call("relu", shifted), 1)]
    return Weights(rng.choice(bounded)) if rng.random() < 0.55 else Weights(*rng.choice(growing))


def twin_of(rng: random.Random, model: Model, may_relabel: bool) -> str:
    """The same model, spelled otherwise; perhaps with its labels renamed one to one."""
    relabel = rng.choice([G * "-250", G * "0.001" + 2, call("asinh", G), G**3])
    renamed = laws.relabelled(model, relabel) if may_relabel and rng.random() < 0.7 else None
    return laws.text(renamed or model, rng.choice(SPELLINGS[1:]))


def agree_on_curve(case: Case, first: Json, second: Json, keys: Sequence[str]) -> None:
    """On these keys of the answer, of its points and of its thresholds."""
    if second is None:
        return
    pairs = [(first, second), (first.get("thresholds", {}), second.get("thresholds", {}))]
    for one, other in pairs + list(zip(first["points"], second["points"], strict=True)):
        for key in keys:
            case.agree(key, one.get(key), other.get(key))
