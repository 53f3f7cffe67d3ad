"""Holds a sampled mean or quantile against a far larger sample of the judge's own."""

import math
from fractions import Fraction

import numpy as np
from scipy import stats

from judges.case import Case, Json
from judges.expressions import Values

DEVIATIONS = 4
LEVELS = {"q10": 0.1, "median": 0.5, "q90": 0.9}


def judge_mean(case: Case, name: str, number: Json, sample: Values, slack: float = 0) -> None:
    """The judge's doubt is four standard errors, and four times its own rarest term."""
    mean, count = sample.mean(), len(sample)
    doubt = DEVIATIONS * (sample.std() / math.sqrt(count) + abs(sample - mean).max() / count)
    case.encloses(name, number, mean, doubt + slack)


def judge_spread(case: Case, name: str, number: Json, sample: Values, trials: int) -> None:
    """`stderr` is that of so many trials, where they are enough to show it."""
    variance = sample.var()
    if number is None or variance < 1e-12:
        return
    fourth = np.mean((sample - sample.mean()) ** 4) / variance**2
    wobble = math.sqrt(fourth / trials + fourth / len(sample))
    if wobble < 0.2:
        ratio = number["stderr"] ** 2 * trials / variance
        case.proves(
            abs(math.log(ratio)) < 6 * wobble, f"stderr² of {name} is {ratio} times its due"
        )


def judge_width(
    case: Case, name: str, number: Json, trials: int, ends: tuple[float, float]
) -> None:
    """The error is at least Student's interval, unless it reaches across the whole range."""
    if number is None or trials < 2:
        return
    room = max(number["value"] - ends[0], ends[1] - number["value"])
    deviations = stats.t.isf(stats.norm.sf(DEVIATIONS), trials - 1)
    error = float(number["error"])
    # Trials that all agree show no spread, and a quarter of the error stands for it.
    if not math.isclose(error, 4 * number["stderr"], rel_tol=0.15):
        least = min(deviations * number["stderr"], room)
        case.proves(error > 0.98 * least, f"the error of {name} is below {least}")


def judge_quantile(
    case: Case, name: str, number: Json, sample: Values, level: float, slack: float = 0
) -> None:
    """The truth lies between two order statistics. An infinite term is a run that never arrived."""
    reach = (DEVIATIONS * math.sqrt(len(sample) * level * (1 - level)) + 2) / len(sample)
    ends = np.quantile(np.minimum(sample, 1e300), [level - reach, level + reach], method="nearest")
    low, high = map(Fraction, ends)
    case.encloses(name, number, (low + high) / 2, (high - low) / 2 + Fraction(slack) * low)


def judge_quantiles(case: Case, name: str, row: Json, sample: Values, slack: float = 0) -> None:
    for key, level in LEVELS.items():
        judge_quantile(case, f"{key} of {name}", row[key], sample, level, slack)
