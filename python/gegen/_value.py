"""The parts of a result: graded numbers, records and lists of records."""

from __future__ import annotations

import json
import math
import re
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas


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

    def as_integer_ratio(self) -> tuple[int, int]:
        return self.to_fraction().as_integer_ratio()

    def __int__(self) -> int:
        return int(self.to_fraction())

    def __str__(self) -> str:
        return self.decimal

    def __repr__(self) -> str:
        return f"<{self.exact or f'{self.decimal} ± {self.error}'}, {self.grade}>"


class Record:
    """An object of the JSON output. Its keys are attributes, and items too."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._fields:
            raise AttributeError(
                f"no {name} here; there is {', '.join(vars(self).get('_fields', []))}"
            )
        return self._fields[name]

    def __getitem__(self, key: str) -> Any:
        return self._fields[key]

    def __contains__(self, key: str) -> bool:
        return key in self._fields

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._fields]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self._fields == other._fields

    def keys(self) -> list[str]:
        return list(self._fields)

    def __repr__(self) -> str:
        return repr(self._fields)


class Records(list[Any]):
    """A list of the JSON output."""

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each record. A graded column gets two more, NAME_error and NAME_grade."""
        import pandas

        rows: list[dict[str, Any]] = [{} for _ in self]
        for row, record in zip(rows, self, strict=True):
            for key, cell in dict(record).items():
                row[key] = cell
                if isinstance(cell, Value):
                    row[key] = Decimal(cell.decimal) if cell.value is None else cell.value
                    row.update({f"{key}_error": float(cell.error), f"{key}_grade": cell.grade})
        return pandas.DataFrame(rows)


def from_json(text: str) -> Any:
    def convert(node: Any) -> Any:
        if isinstance(node, list):
            return Records(map(convert, node))
        if not isinstance(node, dict):
            return node
        if isinstance(node.get("decimal"), str) and "grade" in node and "value" in node:
            return Value(node)
        return Record({key: convert(child) for key, child in node.items()})

    return convert(json.loads(text))
