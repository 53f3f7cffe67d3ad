"""How the claims that several commands share are held against the judge's numbers."""

import math
import random
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from judges import formulas, laws
from judges.case import Case, Json
from judges.expressions import SPELLINGS, G, call
from judges.formulas import Question
from judges.single_index.built import Built, built
from judges.single_index.signals import Known


def drawn(rng: random.Random, share_built: float) -> tuple[Question, Built]:
    """A question, and what is known of its model by construction."""
    question = formulas.question(rng)
    if rng.random() > share_built:
        return question, Built(question.model)
    known = built(rng)
    return replace(question, model=known.model, input=laws.GAUSSIAN), known


def digits(rng: random.Random) -> list[str]:
    """Few digits take gegen's coarsest rules."""
    return rng.choice([[], [], [], [], ["--digits", "3"], ["--digits", "6"]])


def has_limit(question: Question) -> bool:
    return question.input is laws.GAUSSIAN and is_of_g_alone(question)


def is_of_g_alone(question: Question) -> bool:
    return not laws.uses(question.model, "r") and not laws.uses(question.model, "d")


def disguised(rng: random.Random, question: Question) -> Question:
    """A question with the same spectrum: respelled, and mirrored or relabelled."""
    model = question.model
    others = [laws.relabelled(model, f) for f in [7 - 1000 * G, G / 10**6, call("atan", G)]]
    spelling = rng.choice([s for s in SPELLINGS if s != question.spelling])
    changed = rng.choice([model, laws.mirrored(model), *others])
    return replace(question, model=changed or model, spelling=spelling)


def harmonic_count(d: int, degree: int) -> int:
    """The homogeneous polynomials of this degree, less those that r² divides."""
    return math.comb(d + degree - 1, degree) - (
        math.comb(d + degree - 3, d - 1) if degree > 1 else 0
    )


def is_proved_zero(number: Json) -> bool:
    return number is not None and number["decimal"] == "0" == number["error"]


def coefficient(
    case: Case, name: str, number: Json, known: Known, k: int, fact: bool | None
) -> None:
    """`fact` says whether it differs from 0, if the model was built to tell."""
    if number is None:
        return
    if is_proved_zero(number):
        if fact is not None or known.is_decided(k):
            holds = not fact and not known.is_nonzero(k)
            case.proves(holds, f"{name} is proved 0, but is not: {known[k]}")
        return
    if fact is False:
        case.encloses(name, number, 0)
    elif known.is_decided(k):
        case.encloses(name, number, *known[k])


def follows(
    case: Case, name: str, number: Json, known: Known, k: int, formula: Callable[[float], float]
) -> None:
    """The number is a monotone function of the coefficient, if the judge has resolved that."""
    value, doubt = known[k]
    if value > 2 * doubt:
        ends = [formula(value - doubt), formula(value + doubt)]
        middle = sum(ends) / 2
        case.encloses(name, number, middle, abs(ends[0] - middle) + 1e-15 * abs(middle))


def exponent(case: Case, answer: Json, name: str, known: Known, facts: dict[int, bool]) -> None:
    """Below a proved exponent all is 0, and at any exponent the coefficient is not."""
    value, proof = answer[f"{name}_exponent"], answer[f"{name}_exponent_proof"]
    claim = f"the {name} exponent is {value} ({proof['reason']})"
    if proof["grade"] == "certified":
        for k in range(1, min(value or len(known.values), len(known.values))):
            case.proves(not facts.get(k) and not known.is_nonzero(k), f"{claim}, but see {k}")
    if value in facts or (value and value < len(known.values) and known.is_nonzero(value)):
        case.proves(facts.get(value, True), f"{claim}, but that coefficient is 0")
    elif value and value < len(known.values) and known.values[value] == 0:
        # Only a part that mpmath finds absent gives so small a doubt.
        case.proves(not known.doubts[value] < 1e-50, f"{claim}, but that coefficient is 0")


def law_factor(degree: int, i: int, norm_seen: bool) -> Fraction:
    """In the law of docs/mathematics.md, what multiplies λ_k² at k = ℓ + 2i."""
    rising = math.prod(Fraction(degree, 2) + j for j in range(i)) / Fraction(math.factorial(i))
    own = Fraction(1, math.factorial(i) * 2**i) if norm_seen else rising**2
    return math.perm(degree + 2 * i, 2 * i) * own
