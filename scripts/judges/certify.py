"""The audit of `--certify`, in `spectrum` and `exponents`. The models are those of judges.formulas,
and nine in ten are drawn again until the manual promises an enclosure for their laws. The costly
ones, with the norm seen at d below 50, are thinned out and get few digits. Each enclosure and each
lower bound is held against the NumPy quadrature of the judge of `spectrum`."""

import math
import random

from judges import formulas, laws
from judges.case import Audit, Case, Json
from judges.formulas import Question
from judges.single_index import claims
from judges.single_index.signals import Known, signals, with_appeal

SHARE_PROMISED = 0.9
SHARE_OF_COSTLY = 0.2  # That are kept.


def has_enclosure(question: Question) -> bool:
    """The label has infinitely many values, and is of a kind that gets both sides."""
    labels = [label for _, label in question.model.components()]
    uses_norm = laws.uses(question.model, "r")
    may_hide = question.input in (laws.GAUSSIAN, laws.SPHERE) and not uses_norm
    return (
        any(one.law in ("exact", "normal", "poisson") for one in labels)
        and not any(one.outer or one.law in ("laplace", "uniform", "student") for one in labels)
        and (question.norm_seen or may_hide)
    )


def is_past_the_limits(question: Question) -> bool:
    """A typed radial law, and kinks in a model that uses r, end with status 3 by the manual."""
    has_kinks = any(f.switches() for f in laws.expressions(question.model))
    moves = laws.uses(question.model, "r") and question.input is not laws.SPHERE
    return question.input in laws.TYPED_INPUTS or (has_kinks and moves)


def is_costly(question: Question) -> bool:
    """With the norm seen in a small dimension, an enclosure takes about ten times as long."""
    return question.d < 50 and question.norm_seen and question.input is not laws.SPHERE


def drawn(rng: random.Random, in_limit: bool) -> Question:
    is_promised = rng.random() < SHARE_PROMISED
    while True:
        question = formulas.question(rng)
        if in_limit:
            fits = claims.has_limit(question)
        else:
            is_kept = not is_costly(question) or rng.random() < SHARE_OF_COSTLY
            fits = is_kept and not is_past_the_limits(question)
        if fits and (has_enclosure(question) or not is_promised):
            return question


def judge_row(case: Case, row: Json, column: str, known: Known) -> None:
    degree, number, bound = row["degree"], row[column], row.get("lower_bound")
    name = f"{column} at {degree}"
    claims.coefficient(case, name, number, known, degree, None)
    if bound and known.is_decided(degree):
        value, doubt = known[degree]
        holds = float(bound["decimal"]) <= value + doubt
        case.proves(holds, f"{name} is {value} ± {doubt}, below its bound {bound['decimal']}")


def is_open(row: Json, column: str) -> bool:
    number = row[column]
    return number is not None and number["grade"] == "estimated" and number["decimal"] != "0"


def judge(case: Case) -> None:
    in_limit = case.rng.random() < 0.4
    question = drawn(case.rng, in_limit)
    last, digits = case.rng.choice([1, 2, 2, 3]), case.rng.choice([2, 2, 3, 3, 4])
    if not in_limit and is_costly(question):
        last, digits = min(last, 2), min(digits, 3)
    words = ["exponents", question.words()[0]] if in_limit else ["spectrum", *question.words()]
    answer = case.ask(*words, "--max-degree", last, "--digits", digits, "--certify")
    rows, column = (
        (answer["hermite"][1:], "lambda2") if in_limit else (answer["degrees"], "xi_norm2")
    )
    open_rows = [row for row in rows if is_open(row, column)]
    case.counts["enclosed"] += not open_rows
    if case.status == 0 and not all(row.get("lower_bound") for row in open_rows):
        case.faults.append("the status is 0, but a value has no enclosure and no bound")

    def hear(level: int) -> None:
        known = signals(question, math.inf if in_limit else question.d, last, level)
        for row in rows:
            judge_row(case, row, column, known)

    with_appeal(case, hear)


AUDITS = [Audit("certify", 300, judge)]
