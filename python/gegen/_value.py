"""The parts of a result: graded numbers and formulas."""

from __future__ import annotations

import math
import re
from decimal import Decimal
from fractions import Fraction
from typing import Any


class Value(float):
    """A computed number with its error and grade. In arithmetic it is the nearest double.

    `decimal` holds every digit, and Fraction(value) is the exact value where that is rational.
    Outside the range of a double, float(value) raises OverflowError and arithmetic gives NaN.
    """

    decimal: str
    error: str
    grade: str
    exact: str | None
    reason: str | None
    stderr: float | None
    value: float | None

    def __new__(cls, fields: dict[str, Any]) -> Value:
        number = super().__new__(cls, math.nan if fields["value"] is None else fields["value"])
        number.__dict__.update({"exact": None, "reason": None, "stderr": None}, **fields)
        return number

    def __reduce__(self) -> tuple[type[Value], tuple[dict[str, Any]]]:
        return Value, (self.__dict__,)

    def __float__(self) -> float:
        if self.value is None:
            raise OverflowError(
                f"{self.decimal} is out of a float's range: use Fraction or Decimal"
            )
        return self.value

    def to_fraction(self) -> Fraction:
        """The exact value if it is rational, and else the digits in `decimal`."""
        rational = re.fullmatch(r"(-?\d+)(?:/(\d+))?", self.exact or "")
        if rational is None:
            return Fraction(Decimal(self.decimal))
        # Through Decimal, which has no limit on the number of digits.
        return Fraction(Decimal(rational[1])) / Fraction(Decimal(rational[2] or 1))

    def to_sympy(self) -> Any:
        """The closed form if there is one, and else a sympy.Float of the digits in `decimal`.

        >>> gegen.basis.gegenbauer(d=3, l=1).coefficients[0].coefficient.to_sympy()
        sqrt(3)
        """
        from gegen._formula import approximate, read_formula

        return approximate(self.decimal) if self.exact is None else read_formula(self.exact)

    _sympy_ = to_sympy

    @property
    def __sympy__(self) -> None:
        """sympify asks for this first. It would then take a Value for the float that it also is."""
        from sympy.core.sympify import converter

        converter[Value] = Value.to_sympy

    def as_integer_ratio(self) -> tuple[int, int]:
        return self.to_fraction().as_integer_ratio()

    def __int__(self) -> int:
        return int(self.to_fraction())

    def __str__(self) -> str:
        return self.decimal

    def __repr__(self) -> str:
        return f"<{self.exact or f'{self.decimal} ± {self.error}'}, {self.grade}>"


class Formula(str):
    """A formula that gegen wrote, such as "d^(3/2) log d". It is a str, and SymPy can read it."""

    # The number with which a large-d law begins. Its digits do not show whether it is exact.
    _constant: Value | None = None

    def to_sympy(self, *, bound: bool = False) -> Any:
        """The expression, in plain symbols such as sympy.Symbol("d"). A fitted power is a Float.

        Of "λ ≍ …" it is the right side. A formula that begins with ≤ or ≥ is only a bound, and
        raises ValueError unless bound=True.

        >>> gegen.basis.dimension(d="d", l=2).dimension.formula.to_sympy()
        (d - 1)*(d + 2)/2
        """
        from gegen._formula import read_formula

        if self.startswith(("≤", "≥")) and not bound:
            raise ValueError(f"{self} is only a bound: for that, call to_sympy(bound=True)")
        text = self.lstrip("≤≥ ").removeprefix("order ").rpartition("≍")[2]
        return read_formula(text, None if self._constant is None else self._constant.to_sympy())

    _sympy_ = to_sympy


def __getattr__(name: str) -> Any:
    """Stored pickles look for Record and Records here."""
    if name not in ("Record", "Records"):
        raise AttributeError(name)
    from gegen import _record

    return getattr(_record, name)
