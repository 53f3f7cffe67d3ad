"""What the text of a trace means in the model language, computed in floats."""

import math
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy

from gegen._terms import LAWS, Term, in_order

erfc = numpy.vectorize(math.erfc, otypes=[float])


def sigmoid(x: Any) -> Any:
    return numpy.exp(-numpy.logaddexp(0, -x))


def hermite(degree: Any, x: Any) -> Any:
    return numpy.polynomial.hermite_e.hermeval(x, [0] * int(degree) + [1])


def stand_in_for_law(*arguments: Any) -> Any:
    """A draw cannot be compared, so both sides take this number, which tells its arguments."""
    return sum(math.sqrt(place) * argument for place, argument in enumerate(arguments, 2))


# NumPy has these under the same name, and with the same meaning.
AS_IN_NUMPY = {
    *("exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "logaddexp", "sqrt", "cbrt"),
    *("sin", "cos", "tan", "sinh", "cosh", "tanh", "sinc", "hypot", "abs", "sign", "copysign"),
    *("floor", "ceil", "round", "trunc", "mod", "fmod", "heaviside", "where"),
    *("logical_and", "logical_or", "logical_xor", "logical_not"),
}
INVERSES = ("asin", "acos", "atan", "asinh", "acosh", "atanh", "atan2")
MEANINGS: dict[str, Callable[..., Any]] = {
    **{name: getattr(numpy, name) for name in AS_IN_NUMPY},
    **{name: getattr(numpy, "arc" + name[1:]) for name in INVERSES},
    **dict.fromkeys(LAWS, stand_in_for_law),
    "+": numpy.add,
    "-": lambda x, y=None: -x if y is None else x - y,
    "*": numpy.multiply,
    "/": numpy.divide,
    "**": numpy.power,
    "<": numpy.less,
    "<=": numpy.less_equal,
    ">": numpy.greater,
    ">=": numpy.greater_equal,
    "==": numpy.equal,
    "!=": numpy.not_equal,
    "max": lambda *x: reduce(numpy.maximum, x),
    "min": lambda *x: reduce(numpy.minimum, x),
    "argmax": lambda *x: numpy.argmax(numpy.broadcast_arrays(*x), axis=0),
    "argmin": lambda *x: numpy.argmin(numpy.broadcast_arrays(*x), axis=0),
    "erf": numpy.vectorize(math.erf, otypes=[float]),
    "erfc": erfc,
    "Phi": lambda x: erfc(-x / math.sqrt(2)) / 2,
    "logit": lambda x: numpy.log(x / (1 - x)),
    "He": hermite,
    "H": lambda degree, x: 2 ** (degree / 2) * hermite(degree, math.sqrt(2) * x),
    "sigmoid": sigmoid,
    "softplus": lambda x: numpy.logaddexp(0, x),
    "relu": lambda x: numpy.maximum(x, 0),
    "leaky_relu": lambda x, slope: numpy.where(x > 0, x, slope * x),
    "elu": lambda x, alpha: numpy.where(x > 0, x, alpha * numpy.expm1(x)),
    "celu": lambda x, alpha: numpy.where(x > 0, x, alpha * numpy.expm1(x / alpha)),
    "selu": lambda x: 1.0507009873554805 * MEANINGS["elu"](x, 1.6732632423543772),
    "gelu": lambda x: x * MEANINGS["Phi"](x),
    "silu": lambda x: x * sigmoid(x),
    "mish": lambda x: x * numpy.tanh(numpy.logaddexp(0, x)),
}


def values_of(result: Term, variables: Mapping[str, Any]) -> Any:
    values: dict[Term, Any] = {}
    for term in in_order(result):
        if term.arguments:
            value = MEANINGS[term.head](*(values[argument] for argument in term.arguments))
        else:
            value = variables[term.head] if term.value is None else term.value
        values[term] = numpy.asarray(value, float)
    return values[result]
