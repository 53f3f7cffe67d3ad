"""The audit of `lowdegree` for one direction, dense or sparse, under both nulls. The judge bounds
each moment of the kernel from its own spectrum, or from one that is known at every degree.

Where the manual promises only bounds, at a small d or k, the case's question has --input-degree.
The question without it is asked too, and its bounds are judged, but it need not end with status 0.
"""

import math
import random
from dataclasses import replace

import mpmath
import numpy as np

from judges import formulas, laws
from judges.case import Audit, Case, Json, exactly
from judges.expressions import G, Values, call, number
from judges.formulas import Question
from judges.laws import Label
from judges.single_index import claims, inputs
from judges.single_index.kernel import (
    TERMS,
    Kernel,
    Range,
    parity_sums,
    sparse_overlaps,
    sphere_overlaps,
)
from judges.single_index.signals import Known, signals, with_appeal


def chi_square(moments: list[mpmath.mpf], m: int) -> mpmath.mpf:
    return mpmath.fsum(math.comb(m, t) * x for t, x in enumerate(moments[:m], 1))


def least_samples(moments: list[mpmath.mpf], target: float) -> float:
    if not any(moments):
        return math.inf
    low, high = 0, 2
    while chi_square(moments, high) < target:
        low, high = high, high * high
    while high - low > 1 + low // 10**15:
        middle = math.isqrt(low * high) if high > 4 * low > 0 else (low + high) // 2
        low, high = (middle, high) if chi_square(moments, middle) < target else (low, middle)
    return high


def judge_range(case: Case, name: str, row: Json, key: str, truth: Range) -> None:
    """The number under this key, and its bounds."""
    (low, high), bounds = truth, row[f"{key}_bounds"]
    least = exactly(bounds["at_least"]["decimal"]) if bounds["at_least"] else 0
    most = exactly(bounds["at_most"]["decimal"]) if bounds["at_most"] else mpmath.inf
    least = mpmath.inf if bounds["infinite"] else least
    if low > 0 or high < mpmath.inf:
        case.proves(
            least <= high and low <= most, f"{name} is {low} to {high}, not {least} to {most}"
        )
    if high < mpmath.inf:
        low, high = exactly(low), exactly(high)
        case.encloses(
            name, row[key], (low + high) / 2, (high - low) / 2 + 4e-16 * high * (low < high)
        )


def judge_least_samples(case: Case, row: Json, moments: list[Range]) -> None:
    lows, highs = map(list, zip(*moments, strict=True))
    truth = least_samples(highs, 1 - 1e-13), least_samples(lows, 1 + 1e-13)
    judge_range(case, f"m_{len(moments)}", row, "samples", truth)
    if row["least_samples"] is not None and not truth[0] <= row["least_samples"] <= truth[1]:
        case.faults.append(f"m_{len(moments)} is within {truth}, not {row['least_samples']}")


def judge_answer(case: Case, answer: Json, moments: list[Range]) -> None:
    def chi_range(t: int) -> Range:
        lows, highs = map(list, zip(*moments[:t], strict=True))
        return chi_square(lows, answer["m"]), chi_square(highs, answer["m"])

    for row in answer["degrees"]:
        judge_range(case, f"E K^{row['degree']}", row, "moment", moments[row["degree"] - 1])
    for row in [*answer["degrees"], answer]:
        judge_least_samples(case, row, moments[: row["degree"]])
        judge_range(case, f"χ² of degree {row['degree']}", row, "chi2", chi_range(row["degree"]))
    high, low = (1 / mpmath.sqrt(x) if x else mpmath.inf for x in moments[1])
    judge_range(case, "M", answer, "pair_samples", (low, high))


def with_whole_spectrum(rng: random.Random, null: str) -> tuple[Label, Values]:
    """A model whose a_ℓ are known at every degree, so that the bounds on the tail are tested."""
    degrees = np.arange(TERMS + 1)
    models = [
        (Label("exact", G**3 + G), np.ones(TERMS + 1)),
        (Label("exact", call("abs", G)), 1.0 - degrees % 2),
    ]
    if null == "independent":
        scale, c = rng.choice(["0.05", "0.3", "1", "5"]), rng.choice(["0", "0.5", "-2", "4"])
        # Mehler's formula; and ∫ he_k φ from c on is he_(k−1)(c) φ(c)/√k.
        linear = (
            Label("normal", G, number(scale)),
            (1 + float(scale) ** 2) ** -degrees.astype(float),
        )
        at = np.array(float(c))
        edge = inputs.harmonics(at, math.inf, TERMS - 1, inputs.coordinate_density(at, math.inf))
        variance = float(mpmath.ncdf(c) * mpmath.ncdf(-mpmath.mpf(c)))
        step = Label("bernoulli", call(">", G, c)), np.append(1, edge**2 / degrees[1:] / variance)
        models += [linear, linear, step, step]
    return rng.choice(models)


def kernel_of(
    question: Question, d: float, whole: Values | None, cut: int | None, level: int
) -> Kernel:
    if whole is None:
        known = signals(question, d, cut or (16 if d == math.inf else 8), level)
    else:
        values = whole[: cut + 1 if cut else None]
        known = Known(values, 1e-13 * values + 1e-30 * (values > 0))
    return Kernel.of(known, d, is_finite=cut is not None)


def judge(case: Case) -> None:
    rng = case.rng
    question, degree, whole = formulas.question(rng), rng.choice([2, 3, 4, 4, 6]), None
    null = rng.choice(["average", "independent"]) if claims.has_limit(question) else "average"
    if claims.has_limit(question) and rng.random() < 0.25:
        label, whole = with_whole_spectrum(rng, null)
        question = replace(question, model=label, norm_seen=True)
    # The two nulls are one where the label tells nothing of the norm.
    is_one_null = not question.norm_seen or question.input is laws.SPHERE
    d = question.d if null == "average" or is_one_null else math.inf
    may_be_sparse = null == "independent" or is_one_null
    k = min(rng.choice([1, 2, 3, 6, 12]), question.d) if may_be_sparse and rng.random() < 0.4 else 0
    options = ["--degree", degree, "-m", rng.choice([3, 20, 1000, 10**6, 10**12])]
    options += ["-k", k] if k else ["--null", null]
    is_small = k or question.d < 1000
    cut = rng.choice([2, 4, 6]) if is_small or rng.random() < 0.15 else None
    limited = ["--input-degree", cut] if cut else []
    answer = case.ask("lowdegree", *question.words(), *options, *limited, *claims.digits(rng))
    bounds = None
    if is_small and (whole is not None or rng.random() < 0.6):
        quickly = ["--digits", 10 if whole is not None else 4, "--timeout", 1]
        bounds = case.ask_again("lowdegree", *question.words(), *options, *quickly)
    elif rng.random() < 0.3:
        words = claims.disguised(rng, question).words()
        if other := case.ask_again("lowdegree", *words, *options, *limited):
            case.agree("χ², in disguise", answer["chi2"], other["chi2"])
    law = sparse_overlaps(question.d, k) if k else sphere_overlaps(question.d)

    def hear(level: int) -> None:
        judge_answer(case, answer, kernel_of(question, d, whole, cut, level).moments(law, degree))
        if bounds:
            kernel = kernel_of(question, d, whole, None, level)
            if k and d == math.inf and isinstance(question.model, Label):
                kernel.ends = parity_sums(question.model, level)
            judge_answer(case, bounds, kernel.moments(law, degree))

    with_appeal(case, hear)


AUDITS = [Audit("lowdegree", 300, judge)]
