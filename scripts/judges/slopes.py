"""The derivative of an expression in g, by dual numbers. A jump has no slope."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace

import mpmath
import numpy as np

from judges.expressions import MPMATH, NUMPY, Expr, Values


@dataclass
class Dual:
    value: Values
    slope: Values
    __array_ufunc__ = None  # So that NumPy leaves `array * dual` to the dual.

    def __add__(self, other: Values) -> "Dual":
        return Dual(self.value + dual(other).value, self.slope + dual(other).slope)

    def __mul__(self, other: Values) -> "Dual":
        b = dual(other)
        return Dual(self.value * b.value, self.slope * b.value + self.value * b.slope)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Dual":
        return Dual(-self.value, -self.slope)

    def __sub__(self, other: Values) -> "Dual":
        return self + -other  # type: ignore[no-any-return]

    def __rsub__(self, other: Values) -> "Dual":
        return -self + other  # type: ignore[no-any-return]

    def __truediv__(self, other: Values) -> "Dual":
        b = dual(other)
        return Dual(self.value / b.value, (self.slope - self.value / b.value * b.slope) / b.value)

    def __rtruediv__(self, other: Values) -> "Dual":
        return dual(other) / self

    def __pow__(self, n: int) -> "Dual":
        return Dual(self.value**n, n * self.value ** (n - 1) * self.slope)

    def __abs__(self) -> "Dual":
        return Dual(abs(self.value), (2 * (self.value > 0) - 1) * self.slope)

    def __gt__(self, other: Values) -> Values:
        return self.value > dual(other).value

    def __lt__(self, other: Values) -> Values:
        return self.value < dual(other).value


def dual(x: Values) -> Dual:
    return x if isinstance(x, Dual) else Dual(x, 0)


def with_slopes(m: SimpleNamespace, underflown: float = 0) -> SimpleNamespace:
    """`underflown` stands for a derivative that rounds to 0."""
    derivatives: dict[str, Callable[[Values], Values]] = {
        "exp": m.exp,
        "expm1": m.exp,
        "log": lambda x: 1 / x,
        "log1p": lambda x: 1 / (1 + x),
        "sqrt": lambda x: 0.5 / m.sqrt(x + 1e-300),
        "cbrt": lambda x: 1 / (3 * m.cbrt(x) ** 2 + 1e-300),
        "sin": m.cos,
        "cos": lambda x: -m.sin(x),
        "tanh": lambda x: 4 * m.sigmoid(2 * x) * m.sigmoid(-2 * x),
        "sigmoid": lambda x: m.sigmoid(x) * m.sigmoid(-x),
        "atan": lambda x: 1 / (1 + x * x),
        "asinh": lambda x: 1 / m.sqrt(1 + x * x),
        "erf": lambda x: 2 / math.sqrt(math.pi) * m.exp(-x * x),
        "ncdf": lambda x: m.exp(-x * x / 2) / math.sqrt(2 * math.pi),
    }

    def lifted(name: str) -> Callable[[Values], Values]:
        f = getattr(m, name)

        def chained(x: Dual) -> Dual:
            factor = derivatives[name](x.value) if name in derivatives else 0
            if underflown and name in derivatives:
                factor = m.where(x.slope == 0, 0, m.where(factor == 0, underflown, factor))
            return Dual(f(x.value), factor * x.slope)

        return lambda x: chained(x) if type(x) is Dual else f(x)

    def where(condition: Values, a: Values, b: Values) -> Dual:
        a, b = dual(a), dual(b)
        return Dual(m.where(condition, a.value, b.value), m.where(condition, a.slope, b.slope))

    functions = {name: lifted(name) for name in [*derivatives, "sign", "floor"]}
    return SimpleNamespace(**functions, where=where, number=m.number)


DUAL_NUMPY, DUAL_MPMATH = with_slopes(NUMPY), with_slopes(MPMATH)
NEVER_UNDERFLOWING = with_slopes(NUMPY, 1e-150)


def slope(f: Expr, g: Values, r: float, d: float) -> Values:
    with np.errstate(all="ignore"):
        found = f.evaluate(DUAL_NUMPY, {"g": Dual(g, 1.0), "r": np.float64(r), "d": float(d)})
    return dual(found).slope + np.zeros(np.shape(g))


def slope_of(f: Expr, g: Values) -> Values:
    """For an expression in g alone. It is 0 only where that is flat."""
    with np.errstate(all="ignore"):
        return dual(f.evaluate(NEVER_UNDERFLOWING, {"g": Dual(g, 1.0)})).slope + np.zeros(
            np.shape(g)
        )


def precise_value_and_slope(f: Expr, g: float, r: float, d: float) -> Dual:
    """No exponent underflows in mpmath, so a slope of 0 tells a flat piece from a saturated one."""
    at = {"g": Dual(mpmath.mpf(g), 1), "r": mpmath.mpf(r), "d": mpmath.mpf(d)}
    return dual(f.evaluate(DUAL_MPMATH, at))
