"""The list of every result's fields, read from _records/."""

import keyword
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

# What each command returns.
RESULTS = {
    "predict": "Prediction",
    "spectrum": "Spectrum",
    "exponents": "Exponents",
    "transform": "TransformTable",
    "evaluate": "Evaluation",
    "align": "Alignment",
    "leap": "Leap",
    "lowdegree": "LowDegree",
    "planted": "Planted",
    "curve": "Curve",
    "simulate": "Simulation",
    "verify": "Verification",
    "powersum": "PowerSum",
    "deepsets flow": "Flow",
    "deepsets model": "DeepSetsModel",
    "deepsets simulate": "DeepSetsSimulation",
    "basis dimension": "Dimension",
    "basis gegenbauer": "Gegenbauer",
    "basis hermite": "Hermite",
    "basis tensor": "Tensor",
    "basis smoothing": "Smoothing",
    "table": "Table",
}


class ListOf(NamedTuple):
    items: "Union"


# The alternatives of a type: "None", a class by its name, or a list.
Union = tuple[str | ListOf, ...]


class Field(NamedTuple):
    type: Union
    meaning: str


@dataclass
class Shape:
    """A kind of record."""

    fields: dict[str, Field] = field(default_factory=dict)
    classes: list[str] = field(default_factory=list)  # Those that lend it their methods.
    # Another record whose fields it may have instead, and when.
    otherwise: tuple[str, str] | None = None
    borrowed: set[str] = field(default_factory=set)  # The fields that only the other has.


def attribute_of(key: str) -> str:
    return key + "_" if keyword.iskeyword(key) else key


def read_type(text: str) -> Union:
    members: list[str | ListOf] = [
        ListOf(read_type(part[1:-1])) if part.startswith("[") else part
        for part in text.removesuffix("?").split(" | ")
    ]
    return (*members, "None") if text.endswith("?") else tuple(members)


def type_text(union: Union) -> str:
    return " | ".join(f"list[{type_text(m.items)}]" if isinstance(m, ListOf) else m for m in union)


def names_in(union: Union) -> list[str]:
    return [name for m in union for name in (names_in(m.items) if isinstance(m, ListOf) else [m])]


def read_tables() -> dict[str, dict[str, Any]]:
    tables: dict[str, dict[str, Any]] = {}
    for path in sorted(Path(__file__).with_name("_records").glob("*.toml")):
        tables |= tomllib.loads(path.read_text(encoding="utf-8"))
    twins = {name: name + "InD" for name, table in tables.items() if table.pop("_in_d", False)}
    in_d = twins | {"Value": "FormulaInD"}
    for name, twin in twins.items():
        tables[twin] = {
            key: text
            if key == "_is"
            else re.sub(r"\w+", lambda m: in_d.get(m[0], m[0]), text, count=1)
            for key, text in tables[name].items()
        }
    return tables


def shape_of(table: dict[str, Any], tables: dict[str, dict[str, Any]]) -> Shape:
    shape = Shape()
    for name in table.get("_is", []):
        base = shape_of(tables[name], tables) if name in tables else Shape(classes=[name])
        shape.fields |= base.fields
        shape.classes += base.classes
    for key, text in table.items():
        if not key.startswith("_"):
            kind, _, meaning = text.partition(": ")
            shape.fields[key] = Field(read_type(kind), meaning)
    if "_or" in table:
        shape.otherwise = name, _ = tuple(table["_or"])
        others = shape_of(tables[name], tables).fields
        shape.borrowed = others.keys() - shape.fields.keys()
        for key, other in others.items():
            own = shape.fields.get(key, other)
            shape.fields[key] = Field(tuple(dict.fromkeys(own.type + other.type)), own.meaning)
    return shape


def read_shapes() -> dict[str, Shape]:
    """A command's record NAME is a result. NAMERow is its row in the result NAMESweep."""
    tables = read_tables()
    results = [n for name in RESULTS.values() for n in (name, name + "InD") if n in tables]
    whole: dict[str, dict[str, Any]] = {}
    for name in results:
        own = tables[name]
        whole[name] = own | {"_is": [*own["_is"], "Output"]}
        if name != "Table":
            whole[name + "Row"] = own | {"_is": [*own["_is"], "Row"]}
            whole[name + "Sweep"] = {
                "_is": ["Output"],
                "sweep": f"[{name}Row]: a row for each combination",
                "notes": tables["Answer"]["notes"],
            }
    shapes: dict[str, Shape] = {}
    wanted = list(whole)
    for name in wanted:
        if name not in shapes:
            shapes[name] = shape = shape_of(whole.get(name) or tables[name], tables)
            wanted += [
                n for one in shape.fields.values() for n in names_in(one.type) if n in tables
            ]
    return shapes


SHAPES = read_shapes()
