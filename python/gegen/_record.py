"""The objects and lists of the JSON output."""

from __future__ import annotations

import json
from collections.abc import Iterable
from decimal import Decimal
from typing import TYPE_CHECKING, Any, ClassVar, SupportsIndex, TypeVar, overload

from gegen._fields import SHAPES, ListOf, Union
from gegen._value import Formula, Value

if TYPE_CHECKING:
    import numpy
    import pandas
    from numpy.typing import NDArray

Item = TypeVar("Item")
UNKNOWN: Union = ("AnyRecord",)
NUMBERS = {"Value", "float", "int"}


class Record:
    """An object of the JSON output. Its keys are attributes, and items too."""

    # Every subclass by its name, which is how the list of fields refers to it.
    _classes: ClassVar[dict[str, type[Record]]] = {}

    def __init_subclass__(cls) -> None:
        Record._classes.setdefault(cls.__name__, cls)

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields

    # A type checker sees only the fields that a subclass declares.
    if not TYPE_CHECKING:

        def __getattr__(self, name):
            fields = vars(self).get("_fields", {})
            key = "lambda" if name == "lambda_" else name
            if name.startswith("_") or key not in fields:
                raise AttributeError(f"no {name} here; there is {', '.join(fields)}")
            return fields[key]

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


class AnyRecord(Record):
    """A record whose keys depend on the call, such as the swept values."""

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


class HasFormula(Record):
    def __init__(self, fields: dict[str, Any]) -> None:
        super().__init__(fields)
        if fields.get("constant") is not None:
            fields["formula"]._constant = fields["constant"]

    def to_sympy(self, *, bound: bool = False) -> Any:
        """That of the field `formula`."""
        return self["formula"].to_sympy(bound=bound)

    _sympy_ = to_sympy


class HasParts(Record):
    def to_sympy(self) -> Any:
        """re + I*im."""
        from sympy import I

        return self["re"].to_sympy() + I * self["im"].to_sympy()

    _sympy_ = to_sympy


class PolynomialInT(Record):
    _variable = "t"

    def to_sympy(self) -> Any:
        """The polynomial of the field `coefficients`."""
        from sympy import Add, Symbol

        x = Symbol(self._variable)
        return Add(*(term.coefficient.to_sympy() * x**term.power for term in self["coefficients"]))

    _sympy_ = to_sympy


class PolynomialInR(PolynomialInT):
    _variable = "r"


class Records(list[Item]):
    """A list of the JSON output. The keys of its records are its columns, as attributes and items.

    A column of numbers is a NumPy array, with NaN for None, for a field that a row lacks, and for a
    number beyond a float's range. A column of records is again a Records.

    >>> points = gegen.curve("spectral", "abs(g)", alpha=[0.25, 2]).points
    >>> points.alpha
    array([0.25, 2.  ])
    >>> float(points["overlap2"][0]), bool(points.errors("overlap2").max() < 1e-6)
    (0.0, True)
    """

    _type: Union = UNKNOWN  # That of an item.

    @overload
    def __getitem__(self, key: SupportsIndex, /) -> Item: ...
    @overload
    def __getitem__(self, key: slice, /) -> Records[Item]: ...
    @overload
    def __getitem__(self, key: str, /) -> Any: ...
    def __getitem__(self, key: SupportsIndex | slice | str, /) -> Any:
        if isinstance(key, str):
            return column_of(*self._cells(key))
        if isinstance(key, slice):
            return records_of(super().__getitem__(key), self._type)
        return super().__getitem__(key)

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name.startswith("_"):
                raise AttributeError(name)
            try:
                return self["lambda" if name == "lambda_" else name]
            except KeyError as error:
                raise AttributeError(*error.args) from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._keys()]

    def _keys(self) -> list[str]:
        return list({key: None for row in self if isinstance(row, Record) for key in row._fields})

    def _cells(self, key: str) -> tuple[list[Any], Union]:
        """Where no row has an answer, there is still each column that one could have."""
        rows = [row._fields if isinstance(row, Record) else {} for row in self]
        kind = field_type(self._type, key)
        is_blank = all(not row or row.get("problem") for row in rows)
        if not any(key in row for row in rows) and not (is_blank and kind is not UNKNOWN):
            raise KeyError(f"no column {key} here; there is {', '.join(self._keys()) or 'none'}")
        return [row.get(key) for row in rows], kind

    def errors(self, key: str) -> NDArray[numpy.float64]:
        """The error of each number in a column: 0 for a plain number, and NaN for None."""
        import numpy

        cells = self._cells(key)[0]
        if not all(isinstance(cell, int | float | None) for cell in cells):
            raise TypeError(f"the column {key} does not hold numbers")
        errors = (None if cell is None else getattr(cell, "error", 0) for cell in cells)
        return numpy.array([numpy.nan if error is None else float(error) for error in errors])

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each record. A graded column gets two more, NAME_error and NAME_grade."""
        import pandas

        records: list[Any] = self
        rows: list[dict[str, Any]] = [{} for _ in self]
        for row, record in zip(rows, records, strict=True):
            for key, cell in dict(record).items():
                row[key] = cell
                if isinstance(cell, Value):
                    row[key] = Decimal(cell.decimal) if cell.value is None else cell.value
                    row.update({f"{key}_error": float(cell.error), f"{key}_grade": cell.grade})
        return pandas.DataFrame(rows)


def records_of(items: Iterable[Item], kind: Union) -> Records[Item]:
    records = Records(items)
    records._type = kind
    return records


def column_of(cells: list[Any], kind: Union) -> Any:
    import numpy

    filled = [cell for cell in cells if cell is not None]
    if filled:
        is_nested = all(isinstance(cell, Record | list) for cell in filled)
        is_numeric = all(isinstance(cell, float) or type(cell) is int for cell in filled)
    else:
        is_nested = any(isinstance(member, ListOf) or member in SHAPES for member in kind)
        is_numeric = kind is UNKNOWN or not NUMBERS.isdisjoint(kind)
    if is_nested:
        return records_of(cells, kind)
    if cells and {type(cell) for cell in cells} in ({int}, {bool}):
        return numpy.array(cells)
    if is_numeric:
        return numpy.array([getattr(cell, "value", cell) for cell in cells], float)
    return numpy.fromiter(cells, object, len(cells))


def field_type(record: Union, key: str) -> Union:
    for member in record:
        if isinstance(member, str) and member in SHAPES and key in SHAPES[member].fields:
            return SHAPES[member].fields[key].type
    return UNKNOWN


def converted(node: Any, kind: Union) -> Any:
    """The list of fields gives the classes. What it does not know is still read."""
    if isinstance(node, list):
        items = next((member.items for member in kind if isinstance(member, ListOf)), UNKNOWN)
        return records_of((converted(item, items) for item in node), items)
    if not isinstance(node, dict):
        return Formula(node) if isinstance(node, str) and "Formula" in kind else node
    if isinstance(node.get("decimal"), str) and "grade" in node and "value" in node:
        return Value(node)
    name = next((m for m in kind if isinstance(m, str) and m in SHAPES), "AnyRecord")
    return Record._classes[name](fields_of(node, name))


def fields_of(node: dict[str, Any], name: str) -> dict[str, Any]:
    return {key: converted(child, field_type((name,), key)) for key, child in node.items()}


def from_json(text: str) -> Any:
    return converted(json.loads(text), UNKNOWN)
