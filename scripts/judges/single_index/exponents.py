"""The audit of `exponents`. A third of the models are built to meet a rule for a zero, or to miss
it by a tiny term. The judge integrates μ_k and λ_k² itself, and μ_k in mpmath where it cancels."""

import math
import re
from dataclasses import replace

import mpmath
import numpy as np

from judges import laws
from judges.case import Audit, Case, Json, Undecided
from judges.expressions import G
from judges.formulas import Question
from judges.single_index import claims
from judges.single_index.built import Built
from judges.single_index.hermite import GROWTH, hermite_means
from judges.single_index.signals import Known, signals, with_appeal


def has_mean(model: laws.Model) -> bool:
    """Student's noise has the moments of order below ν."""
    students = [label for _, label in model.components() if label.law == "student"]
    return all(one.nu > (GROWTH.get(one.outer.op, 0) if one.outer else 1) for one in students)


def unknown(last: int) -> Known:
    return Known(np.full(last + 1, math.nan), np.full(last + 1, math.inf))


def with_two_values(model: laws.Model, means: Known, limit: Known) -> Known:
    """For a label with two values λ_k² = μ_k²/Var y, which keeps its digits where it is tiny."""
    kinds = {label.law for _, label in model.components()}
    if kinds not in ({"bernoulli"}, {"signed"}):
        return limit
    mean, doubt = means[0]
    variance = (1 - mean) * (mean + (kinds == {"signed"}))
    if not variance > 100 * doubt:
        return limit
    values, sizes = means.values**2 / variance, abs(means.values)
    doubts = 2 * (2 * sizes + means.doubts) * means.doubts / variance
    doubts += values * (4 * doubt / variance + 1e-15)
    better = (doubts < limit.doubts) & (np.arange(len(values)) > 0)
    return Known(np.where(better, values, limit.values), np.where(better, doubts, limit.doubts))


def coefficients(case: Case, question: Question, last: int, level: int) -> tuple[Known, Known]:
    """μ_k and λ_k². Either may be out of the judge's reach."""
    means = limit = unknown(last)
    try:
        if has_mean(question.model):
            means = hermite_means(question.model, last, level)
        limit = signals(question, math.inf, last, level)
    except Undecided as reason:
        case.remark = str(reason)
    return means, with_two_values(question.model, means, limit)


def judge_exponents(
    case: Case, answer: Json, question: Question, means: Known, limit: Known, built: Built
) -> dict[int, bool]:
    """Returns what is known of the λ_k: none is 0 where μ_k is not."""
    facts = built.signals | {k: True for k in range(1, len(means.values)) if means.is_nonzero(k)}
    claims.exponent(case, answer, "generative", limit, facts)
    if has_mean(question.model):
        claims.exponent(case, answer, "information", means, built.means)
    else:
        case.proves(answer["information_exponent"] is None, "the label has no mean")
    return facts


def closed_form(text: str) -> mpmath.mpf:
    names = {
        name: getattr(mpmath, name)
        for name in ["sqrt", "exp", "log", "erf", "erfc", "pi", "e", "mpf"]
    }
    with mpmath.workdps(200):
        typed = re.sub(r"\d+(\.\d+)?", r"mpf('\g<0>')", text).replace("^", "**")
        return +eval(typed, {"__builtins__": {}, "Phi": mpmath.ncdf, **names})


def judge_rows(case: Case, rows: Json, column: str, known: Known, facts: dict[int, bool]) -> None:
    for k, row in enumerate(rows):
        claims.coefficient(case, f"{column} at {k}", row[column], known, k, facts.get(k))
        if (text := row[f"{column}_exact"]) and known.is_decided(k):
            value, doubt = known[k]
            case.proves(abs(closed_form(text) - value) <= doubt, f"{column} at {k} is not {text}")


def compare_rescaled(case: Case, rows: Json, question: Question, options: list[str]) -> None:
    """7 − 1000 y has the same λ_k², and −g for g changes the sign of the odd μ_k."""
    scaled = laws.relabelled(question.model, 7 - 1000 * G)
    model = scaled or laws.mirrored(question.model) or question.model
    text = replace(claims.disguised(case.rng, question), model=model).words()[0]
    other = case.ask_again("exponents", text, *options)
    for a, b in zip(rows[1:], other["hermite"][1:] if other else [], strict=False):
        k = a["degree"]
        case.agree(f"μ_{k} of {text}", a["mu"], b["mu"], -1000 if scaled else (-1) ** k)
        case.agree(f"λ_{k}² of {text}", a["lambda2"], b["lambda2"])


def judge(case: Case) -> None:
    question, built = claims.drawn(case.rng, 0.33)
    while not claims.is_of_g_alone(question):
        question, built = claims.drawn(case.rng, 0)
    last = case.rng.choice([4, 4, 6])
    options = ["--max-degree", str(last), *claims.digits(case.rng)]
    answer = case.ask("exponents", question.words()[0], *options)
    rows = answer["hermite"]
    if case.rng.random() < 0.2:
        compare_rescaled(case, rows, question, options)

    def hear(level: int) -> None:
        means, limit = coefficients(case, question, last, level)
        facts = judge_exponents(case, answer, question, means, limit, built)
        judge_rows(case, rows, "mu", means, built.means)
        judge_rows(case, rows, "lambda2", limit, facts)

    with_appeal(case, hear)


AUDITS = [Audit("exponents", 800, judge)]
