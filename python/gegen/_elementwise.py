"""The functions of NumPy, SciPy and PyTorch that act on each entry, as functions of terms.

Each has the arguments and the defaults of its library.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from gegen._meanings import AS_IN_NUMPY, INVERSES
from gegen._terms import Term, as_term
from gegen.errors import InputError

Rule = Callable[..., Term]


def call(head: str, *names: str) -> Rule:
    """A function of the language, whose arguments may be given by these names."""

    def rule(*arguments: Any, **keywords: Any) -> Term:
        later = names[len(arguments) :]
        if len(arguments) > len(names) or set(keywords) != set(later):
            raise InputError(f"{head} is traced with the arguments {', '.join(names)} alone")
        given = [*arguments, *(keywords[name] for name in later)]
        return Term(head, *(as_term(argument).as_number() for argument in given))

    return rule


def unary(head: str) -> Rule:
    return call(head, "input")


def binary(head: str) -> Rule:
    return call(head, "input", "other")


def are_conditions(*values: Any) -> bool:
    return all(as_term(value).is_condition for value in values)


def on_conditions(logical: str, otherwise: Rule) -> Rule:
    """On booleans alone, NumPy's and PyTorch's + is "or", and their * is "and"."""
    return lambda *x, **keywords: (
        Term(logical, *x) if not keywords and are_conditions(*x) else otherwise(*x, **keywords)
    )


def on_bits(*_: Any) -> Term:
    raise InputError(
        "&, |, ^ and ~ are traced on conditions alone. Put each comparison in parentheses, as in "
        "(z > 0) & (z < 1), and write a power with **"
    )


def extremum(head: str, neutral: float) -> Rule:
    def rule(input: Any, other: Any) -> Term:
        bounds = [as_term(x) for x in (input, other) if as_term(x).value != neutral]
        return Term(head, *bounds) if len(bounds) == 2 else bounds[0]

    return rule


plus, minus, times, over, power = map(binary, ["+", "-", "*", "/", "**"])
maximum, minimum = extremum("max", -math.inf), extremum("min", math.inf)


def where(condition: Any, input: Any, other: Any) -> Term:
    term = Term("where", condition, input, other)
    term.is_condition = are_conditions(input, other)
    return term


def clip(x: Any, min: Any = None, max: Any = None, *, a_min: Any = None, a_max: Any = None) -> Term:
    low, high = (a_min if min is None else min), (a_max if max is None else max)
    above = as_term(x) if low is None else maximum(x, low)
    return above if high is None else minimum(above, high)


def rounded(x: Any, decimals: Any = 0) -> Term:
    if as_term(decimals).value == 0:
        return Term("round", x)
    scale = power(10, decimals)
    return over(Term("round", times(x, scale)), scale)


def divide(input: Any, other: Any, *, rounding_mode: str | None = None) -> Term:
    if rounding_mode not in (None, "floor", "trunc"):
        raise InputError(f"the rounding mode {rounding_mode} is unknown")
    return over(input, other) if rounding_mode is None else Term(rounding_mode, over(input, other))


def scaled(rule: Rule) -> Rule:
    return lambda x, other, *, alpha=None: rule(x, other if alpha is None else times(alpha, other))


def gelu(x: Any, approximate: str = "none") -> Term:
    if approximate == "none":
        return Term("gelu", x)
    cubic = plus(x, times(0.044715, power(x, 3)))
    return times(over(x, 2), plus(1, Term("tanh", times(math.sqrt(2 / math.pi), cubic))))


def softplus(x: Any, beta: Any = 1, threshold: Any = 20) -> Term:
    """PyTorch's own threshold only guards against overflow."""
    is_plain = as_term(beta).value == 1
    smooth = Term("softplus", x) if is_plain else over(Term("softplus", times(beta, x)), beta)
    if as_term(threshold).value == 20:
        return smooth
    return where(Term(">", times(beta, x), threshold), x, smooth)


def hardsigmoid(x: Any) -> Term:
    return over(clip(plus(x, 3), 0, 6), 6)


def rrelu(x: Any, lower: Any = 1 / 8, upper: Any = 1 / 3, training: Any = False) -> Term:
    if as_term(training).value:
        raise InputError("in training, rrelu draws its own random numbers: call .eval() first")
    return Term("leaky_relu", x, over(plus(lower, upper), 2))


TWO_ARGUMENTS = {"logaddexp", "hypot", "copysign", "mod", "fmod", "atan2"}
PLAIN = {*AS_IN_NUMPY, *INVERSES, "erf", "erfc", "logit", "sigmoid"}
PLAIN |= {"relu", "selu", "silu", "mish"}
# Under each name that a library has for it. Those of PLAIN that need more are replaced below.
RULES: dict[str, Rule] = {
    **{name: binary(name) if name in TWO_ARGUMENTS else unary(name) for name in sorted(PLAIN)},
    **{"arc" + name[1:]: binary(name) if name == "atan2" else unary(name) for name in INVERSES},
    **{name: partial(Term, name) for name in AS_IN_NUMPY if name.startswith("logical_")},
    "add": on_conditions("logical_or", scaled(plus)),
    "subtract sub": scaled(minus),
    "multiply mul": on_conditions("logical_and", times),
    "divide true_divide div truediv": divide,
    "floor_divide floordiv": lambda x, other: Term("floor", over(x, other)),
    "remainder": binary("mod"),
    "power float_power pow": call("**", "input", "exponent"),
    "negative neg": unary("-"),
    "positive pos": lambda x: as_term(x),
    "absolute fabs abs": lambda x: as_term(x) if are_conditions(x) else Term("abs", x),
    "sgn": unary("sign"),
    "square": lambda x: power(x, 2),
    "reciprocal": lambda x: over(1, x),
    "rsqrt": lambda x: over(1, Term("sqrt", x)),
    "rint round around": rounded,
    "fix": unary("trunc"),
    "frac": lambda x: minus(x, Term("trunc", x)),
    "signbit": lambda x: Term("<", x, 0),
    "heaviside": call("heaviside", "input", "values"),
    "deg2rad radians": lambda x: times(x, math.pi / 180),
    "rad2deg degrees": lambda x: times(x, 180 / math.pi),
    "less lt": binary("<"),
    "less_equal le": binary("<="),
    "greater gt": binary(">"),
    "greater_equal ge": binary(">="),
    "equal eq": binary("=="),
    "not_equal ne": binary("!="),
    "bitwise_and and": on_conditions("logical_and", on_bits),
    "bitwise_or or": on_conditions("logical_or", on_bits),
    "bitwise_xor xor": on_conditions("logical_xor", on_bits),
    "bitwise_not invert": on_conditions("logical_not", on_bits),
    "maximum": on_conditions("logical_or", maximum),
    "minimum": on_conditions("logical_and", minimum),
    "where": where,
    "masked_fill": lambda x, mask, value: where(mask, value, x),
    "clip clamp": clip,
    "clamp_min": lambda x, min: maximum(x, min),
    "clamp_max": lambda x, max: minimum(x, max),
    "expit": unary("sigmoid"),
    "ndtr": unary("Phi"),
    "log_ndtr": lambda x: Term("log", Term("Phi", x)),
    "log_expit log_sigmoid logsigmoid": lambda x: Term("-", Term("softplus", Term("-", x))),
    "xlogy": lambda x, other: where(Term("==", x, 0), 0, times(x, Term("log", other))),
    "eval_hermitenorm": binary("He"),
    "eval_hermite": binary("H"),
    "hermite_polynomial_he": lambda x, n: Term("He", n, x),
    "hermite_polynomial_h": lambda x, n: Term("H", n, x),
    "relu6": lambda x: clip(x, 0, 6),
    "leaky_relu": lambda x, negative_slope=0.01: Term("leaky_relu", x, negative_slope),
    "prelu": lambda x, weight: Term("leaky_relu", x, weight),
    "rrelu": rrelu,
    "elu": lambda x, alpha=1: Term("elu", x, alpha),
    "celu": lambda x, alpha=1: Term("celu", x, alpha),
    "gelu": gelu,
    "softplus": softplus,
    "softsign": lambda x: over(x, plus(1, Term("abs", x))),
    "tanhshrink": lambda x: minus(x, Term("tanh", x)),
    "softshrink": lambda x, lambd=0.5: minus(x, clip(x, Term("-", lambd), lambd)),
    "hardshrink": lambda x, lambd=0.5: times(x, Term(">", Term("abs", x), lambd)),
    "hardtanh": lambda x, min_val=-1, max_val=1: clip(x, min_val, max_val),
    "hardsigmoid": hardsigmoid,
    "hardswish": lambda x: times(x, hardsigmoid(x)),
    "threshold _threshold": lambda x, threshold, value: where(Term(">", x, threshold), x, value),
}
ELEMENTWISE = {name: rule for names, rule in RULES.items() for name in names.split()}
