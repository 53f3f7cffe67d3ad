#!/usr/bin/env python3
"""Writes the stubs of the Python package, from the commands' options and python/gegen/_records.

PYTHONPATH=build/python scripts/python_stubs.py
"""

import subprocess
import sys
import textwrap
from collections.abc import Iterator
from functools import reduce
from pathlib import Path

import gegen
from gegen._arguments import COMMANDS
from gegen._docstrings import in_order
from gegen._fields import RESULTS, SHAPES, Field, ListOf, Union, attribute_of, names_in
from gegen._keywords import keyword_of, keyword_type, long_keyword_of

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = ROOT / "python" / "gegen"
HEAD = """\
# Written by scripts/python_stubs.py.
# ruff: noqa: E501, E741
"""
# A text is also a list of letters, so to a type checker a single call could be a sweep.
FUNCTIONS_HEAD = """\
# mypy: disable-error-code="overload-overlap"
from collections.abc import Iterable, Mapping
from typing import Any, Literal, overload

from gegen import results
from gegen._keywords import Function, Number, Numbers, Pairs, Path, Runs, Vector, Whole
from gegen._transform import Transform
"""
RESULTS_HEAD = """\
from typing import Any, TypeAlias, TypeVar

import numpy
from numpy.typing import NDArray

from gegen._record import AnyRecord, HasFormula, HasParts, PolynomialInR, PolynomialInT
from gegen._record import Record, Records
from gegen._result import Result
from gegen._value import Formula, Value

_Item = TypeVar("_Item")
_Floats: TypeAlias = NDArray[numpy.float64]

class _AnyRecords(Records[_Item]):
    def __getattr__(self, name: str) -> Any: ...
"""


def records_type(items: Union) -> str:
    """A list of records has a class of its own, whose attributes are the columns."""
    kinds = [member for member in items if member != "None"]
    if len(kinds) == 1 and kinds[0] in SHAPES:
        return f"_{kinds[0]}Columns[{annotation(items)}]"
    return f"{'_AnyRecords' if 'AnyRecord' in kinds else 'Records'}[{annotation(items)}]"


def annotation(union: Union) -> str:
    return " | ".join(records_type(m.items) if isinstance(m, ListOf) else m for m in union)


def column_type(union: Union) -> str:
    """A row may lack any field, so only a column of reals has a fixed type of entry."""
    kinds = set(union) - {"None"}
    if kinds <= {"Value", "float"}:
        return "_Floats"
    if all(isinstance(kind, ListOf) or kind in (*SHAPES, "AnyRecord") for kind in kinds):
        return records_type(tuple(dict.fromkeys([*union, "None"])))
    return "Any" if kinds & SHAPES.keys() else "NDArray[Any]"


def class_lines(name: str, bases: list[str], fields: dict[str, Field]) -> Iterator[str]:
    yield f"class {name}({', '.join(bases)}):"
    for key, field in fields.items():
        yield f"    {attribute_of(key)}: {annotation(field.type)}"
        yield f'    """{field.meaning}."""'


def results_stub() -> Iterator[str]:
    yield HEAD + RESULTS_HEAD
    inner = {
        n for shape in SHAPES.values() for f in shape.fields.values() for n in names_in(f.type)
    }
    for name, shape in SHAPES.items():
        # A result and its row in a sweep share most fields.
        result = name.removesuffix("Row")
        shared = {}
        if result + "Row" in SHAPES:
            row = SHAPES[result + "Row"].fields
            shared = {key: one for key, one in SHAPES[result].fields.items() if key in row}
        if shared and name == result:
            yield from class_lines(f"_{result}Fields", [], shared)
        own = {key: field for key, field in shape.fields.items() if key not in shared}
        bases = [f"_{result}Fields"] * bool(shared) + (shape.classes or ["Record"])
        yield from class_lines(name, bases, own)
        if name in inner:
            yield f"class _{name}Columns(Records[_Item]):"
            for key, field in shape.fields.items():
                if not hasattr(gegen.Records, key):
                    yield f"    {attribute_of(key)}: {column_type(field.type)}"


def signature(name: str, *, in_d: bool = False, in_sweep: bool = False) -> str:
    parameters = []
    for option in in_order(name):
        kind = keyword_type(name, option, in_sweep=in_sweep)
        if not option.positional and "*" not in parameters:
            parameters.append("*")
        keywords = dict.fromkeys([keyword_of(option), long_keyword_of(option)])
        if in_d and option.letter == "d":
            parameters.append('d: Literal["d"]')
        elif option.required and len(keywords) == 1:
            parameters.append(f"{keyword_of(option)}: {kind}")
        else:
            parameters += [f"{keyword}: {kind} | None = None" for keyword in keywords]
    parameters += [] if name == "verify" else ["executor: Any = None"]
    returns = "results." + RESULTS[name] + "InD" * in_d + "Sweep" * in_sweep
    returns = "Transform" if returns == "results.TransformTable" else returns
    return f"def {name.split()[-1]}({', '.join(parameters)}) -> {returns}:"


def functions_stub(names: list[str]) -> Iterator[str]:
    yield HEAD + FUNCTIONS_HEAD
    for name in names:
        signatures = [
            signature(name, in_d=in_d, in_sweep=in_sweep)
            for in_sweep in (False, True)
            for in_d in (True, False)
            if RESULTS[name] + "InD" * in_d + "Sweep" * in_sweep in SHAPES
        ]
        documentation = reduce(getattr, name.split(), gegen).__doc__
        for text in signatures:
            yield from ["@overload", text] if len(signatures) > 1 else [text]
            is_first = text == signatures[0]
            yield textwrap.indent(f'"""{documentation}\n"""' if is_first else "...", "    ")


def tidied(file: Path, lines: Iterator[str]) -> str:
    text = "\n".join(lines) + "\n"
    for job in (["check", "--fix-only", "--select=F401,I"], ["format"]):
        command = [sys.executable, "-m", "ruff", *job, "--no-cache", f"--stdin-filename={file}"]
        text = subprocess.check_output([*command, "-q"], input=text, encoding="utf-8", cwd=ROOT)
    return text


def stubs() -> dict[str, str]:
    modules: dict[str, list[str]] = {}
    for name in COMMANDS:
        modules.setdefault(name.rpartition(" ")[0] or "_functions", []).append(name)
    lines = {f"{module}.pyi": functions_stub(names) for module, names in modules.items()}
    lines["results.pyi"] = results_stub()
    return {file: tidied(PACKAGE / file, text) for file, text in lines.items()}


if __name__ == "__main__":
    for file, text in stubs().items():
        (PACKAGE / file).write_text(text, encoding="utf-8")
