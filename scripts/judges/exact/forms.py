"""Reads the closed forms that gegen prints, and holds a number and its form against a truth."""

import re
import sys
from fractions import Fraction
from typing import Any

import mpmath

from judges.case import Case, Json, Real

sys.set_int_max_str_digits(0)
Number = Any  # An mpf, an mpc or a Decimal.
FUNCTIONS = {name: getattr(mpmath, name) for name in ["mpf", "sqrt", "gamma", "hyp2f1", "pi"]}
SPARE_DIGITS = 25  # A judge's last digits are given up to rounding.


def real(x: Real) -> Number:
    """In the working precision."""
    return mpmath.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else mpmath.mpf(x)


def value_of(form: str, **variables: Real) -> Number:
    code = re.sub(r"\b\d+\.?\d*(e-?\d+)?", r"mpf('\g<0>')", form)
    code = code.replace("^", "**").replace("lambda", "strength")
    return eval(code, FUNCTIONS | {name: real(x) for name, x in variables.items()})


def rounding(size: Real) -> Number:
    return abs(real(size)) * mpmath.mpf(10) ** (SPARE_DIGITS - mpmath.mp.dps)


def holds(case: Case, name: str, number: Json, truth: Real, doubt: Real = None) -> None:
    """The number is there, encloses the truth, and its `exact` form, if any, is the truth. By
    default the doubt is the rounding of a truth in which nothing cancelled."""
    if number is None:
        case.proves(case.status != 0, f"{name} is null, but is {mpmath.nstr(real(truth), 12)}")
        return
    doubt = rounding(truth) if doubt is None else doubt
    case.encloses(name, number, truth, doubt)
    if form := number.get("exact"):
        is_right = abs(value_of(form) - real(truth)) <= doubt + rounding(truth)
        case.proves(is_right, f"{name} is {mpmath.nstr(real(truth), 30)}, not {form[:200]}")


def is_null(case: Case, name: str, answer: Json) -> None:
    case.proves(answer is None, f"{name} does not exist, but is given as {answer}")
