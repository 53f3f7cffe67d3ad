"""Floats as the constants that their users meant.

Python computes 1/3 before gegen sees it, and in (1/3)*z**3 - z the rounding error would be proved
to be a signal at degree 1.
"""

import math
from fractions import Fraction
from functools import lru_cache

from gegen.errors import InputError

# A float of at most this many digits was typed so.
TYPED_DIGITS = 14
# A few operations round by this much, relatively.
ROUNDING = 5e-16
# Among fractions up to this size, a float meets one by chance less than once in 1e7 times.
LARGEST_PART = 10_000
# How a fraction q is written, and how q is found from the constant.
FORMS = [
    ("{}", 1, 1.0),
    ("{}*pi", 1, math.pi),
    ("{}/pi", 1, 1 / math.pi),
    ("{}*e", 1, math.e),
    ("sqrt({})", 2, 1.0),
    ("sqrt({}/pi)", 2, 1 / math.pi),
    ("sqrt({}*pi)", 2, math.pi),
]


@lru_cache(maxsize=1 << 15)  # A network's weights come up again in every call of it.
def constant_text(number: float) -> str:
    """Not parenthesised. It differs from the float by rounding at most."""
    if not math.isfinite(number):
        raise InputError(f"a model cannot hold the constant {number}")
    if number < 0:
        return "-" + constant_text(-number)
    typed = repr(abs(number)).removesuffix(".0")
    if float(f"{number:.{TYPED_DIGITS}g}") == number or not 1e-8 < number < 1e8:
        return typed
    for form, power, factor in FORMS:
        target = number**power / factor
        part = Fraction(target).limit_denominator(LARGEST_PART)
        if part.numerator <= LARGEST_PART and abs(part - target) <= power * ROUNDING * target:
            return form.format(part).removeprefix("1*")
    return typed
