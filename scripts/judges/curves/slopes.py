"""The derivative of an expression in g, by dual numbers. A jump has no slope."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
from scipy import special

from judges.expressions import NUMPY, Expr, Values

UNDERFLOWN = 1e-150  # Stands for a slope below the range of double, so that 0 means flat.


@dataclass
class Dual:
    value: Values
    slope: Values
    __array_ufunc__ = None

    def __add__(self, other: Any) -> "Dual":
        return Dual(self.value + lift(other).value, self.slope + lift(other).slope)

    def __mul__(self, other: Any) -> "Dual":
        b = lift(other)
        return Dual(self.value * b.value, self.slope * b.value + self.value * b.slope)

    __radd__, __rmul__ = __add__, __mul__

    def __pow__(self, n: int) -> "Dual":
        return Dual(self.value**n, n * self.value ** (n - 1) * self.slope)

    def __neg__(self) -> "Dual":
        return self * -1.0

    def __sub__(self, other: Any) -> "Dual":
        return self + -lift(other)

    def __rsub__(self, other: Any) -> "Dual":
        return -self + lift(other)

    def __truediv__(self, other: Any) -> "Dual":
        b = lift(other)
        quotient = self.value / b.value
        return Dual(quotient, (self.slope - quotient * b.slope) / b.value)

    def __rtruediv__(self, other: Any) -> "Dual":
        return lift(other) / self

    def __abs__(self) -> "Dual":
        return Dual(abs(self.value), np.where(self.value < 0, -self.slope, self.slope))

    def __gt__(self, other: Any) -> Values:
        return self.value > lift(other).value

    def __lt__(self, other: Any) -> Values:
        return self.value < lift(other).value


def lift(x: Any) -> Dual:
    return x if isinstance(x, Dual) else Dual(x, 0.0)


def chained(name: str, rate: Callable[[Values], Values]) -> Callable[[Any], Any]:
    f = getattr(NUMPY, name)

    def apply(x: Any) -> Any:
        if not isinstance(x, Dual):
            return f(x)
        factor = rate(x.value)
        factor = np.where(factor == 0, UNDERFLOWN, factor)
        return Dual(f(x.value), np.where(x.slope == 0, 0, factor * x.slope))

    return apply


def where(condition: Values, a: Any, b: Any) -> Dual:
    a, b = lift(a), lift(b)
    return Dual(np.where(condition, a.value, b.value), np.where(condition, a.slope, b.slope))


RATES: dict[str, Callable[[Values], Values]] = {
    "exp": np.exp,
    "expm1": np.exp,
    "log": lambda x: 1 / x,
    "log1p": lambda x: 1 / (1 + x),
    "sqrt": lambda x: 0.5 / np.sqrt(x),
    "cbrt": lambda x: np.cbrt(x) ** -2 / 3,
    "sin": np.cos,
    "cos": lambda x: -np.sin(x),
    "tanh": lambda x: np.cosh(x) ** -2,
    "atan": lambda x: 1 / (1 + x * x),
    "asinh": lambda x: 1 / np.hypot(1, x),
    "erf": lambda x: 2 / math.sqrt(math.pi) * np.exp(-x * x),
    "ncdf": lambda x: np.exp(-x * x / 2) / math.sqrt(2 * math.pi),
    "sigmoid": lambda x: special.expit(x) * special.expit(-x),
}
DUALS = SimpleNamespace(
    **{name: chained(name, rate) for name, rate in RATES.items()},
    sign=lambda x: np.sign(lift(x).value),
    floor=lambda x: np.floor(lift(x).value),
    where=where,
    number=np.float64,
)


def slope_of(e: Expr, g: Values) -> Values:
    with np.errstate(all="ignore"):
        return lift(e.evaluate(DUALS, {"g": Dual(g, 1.0)})).slope + np.zeros(np.shape(g))
