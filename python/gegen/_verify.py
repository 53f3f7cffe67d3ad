"""gegen.verify, which also takes runs that are held in Python, by writing them as a table."""

import csv
import os
import re
import warnings
from collections.abc import Iterable, Mapping
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import BadZipFile

from gegen._arguments import as_arguments
from gegen._commands import checked, described_as, run_anywhere
from gegen._native import run_native
from gegen._result import Result
from gegen._rewording import RowRewording
from gegen.errors import InputError

Columns = dict[str, list[str]]

# The command gives the columns their roles. These only tell which array sets the table's shape, and
# which arrays it cannot do without. They match a name in lower case, without punctuation.
RESULT = re.compile(
    r"(final|abs|test|mean|avg|average|sq|squared)*"
    r"(overlap|cos|cosine|cossim|cosinesim|cosinesimilarity|mse|statistic)s?"
    r"(2|²|sq|squared|abs|final|test|means?|avg|average)*"
)
DESIGN = re.compile(
    r"(d|dim|dimension|m|n|alpha|α|(n|num)?(sample|train|step)|samplesize)s?(values|list)?"
)
NUMBER = re.compile(r"[\d.]+(e[+-]?\d+)?")


def is_named(name: str, pattern: re.Pattern[str]) -> bool:
    return pattern.fullmatch(re.sub(r"[\W_]", "", name.lower())) is not None


def pairs_text(option: str, pairs: Mapping[Any, object]) -> str:
    for name, value in pairs.items():
        if "," in f"{name}{value}" or "=" in str(name):
            raise InputError(f"{option} takes one value a name, and no comma, unlike {name!r}")
    return ",".join(f"{name}={value!s}" for name, value in pairs.items())


def pairs_in(text: object) -> list[tuple[str, str]]:
    parts = (part.partition("=") for part in str(text or "").split(","))
    return [(name.strip(), value.strip()) for name, sign, value in parts if sign]


class Tabulator:
    """Lays arrays out as the columns of one table, with a row for each number of the result."""

    def __init__(self, columns: object = None, where: object = None) -> None:
        roles = pairs_in(columns)
        self.results = {name for role, name in roles if is_named(role, RESULT)}
        self.needed = {name for _, name in roles} | {name for name, _ in pairs_in(where)}
        self.left_out: dict[str, str] = {}

    def leave_out(self, name: str, cause: str) -> None:
        is_result = not self.results and is_named(name, RESULT)
        if name in self.needed or is_result or is_named(name, DESIGN):
            raise InputError(f"{name!r} {cause}")
        self.left_out[name] = cause

    def arrays_in(self, data: Mapping[Any, Any]) -> dict[str, Any]:
        import numpy

        arrays = {}
        for key in data:
            try:
                value = data[key]  # An .npz refuses here to unpickle.
                masked = isinstance(value, numpy.ma.MaskedArray)
                array = value.astype(str).filled("") if masked else numpy.asarray(value)
            except ValueError:
                self.leave_out(
                    str(key),
                    "is not a rectangular array of numbers or texts: if the points differ in "
                    "their numbers of runs, give a list with a dict for each point",
                )
                continue
            if isinstance(value, Mapping) or array.dtype.names:
                self.leave_out(str(key), "is a table of its own: give one table at a time")
            else:
                arrays[str(key)] = array
        return arrays

    def of_mapping(self, data: Mapping[Any, Any]) -> Columns:
        import numpy

        arrays = self.arrays_in(data)
        if not arrays:
            raise InputError("there are no arrays of runs")
        if all(NUMBER.fullmatch(name) for name in arrays):
            raise InputError(
                "the keys are numbers, not names. If they are values of m, give "
                '[{"m": m, "overlap": overlaps} for m, overlaps in runs.items()]'
            )
        results = [name for name in arrays if name in self.results]
        results = results or [name for name in arrays if is_named(name, RESULT)] or list(arrays)
        result = max(results, key=lambda name: (arrays[name].ndim, arrays[name].size))
        shape = arrays[result].shape
        columns = {}
        for name, array in arrays.items():
            fits = placements(array.shape, shape)
            if len(fits) == 1:
                cells = array.astype(str).reshape(fits[0])  # float32 keeps its short decimals.
                columns[name] = numpy.broadcast_to(cells, shape).ravel().tolist()
            elif fits:
                self.leave_out(
                    name,
                    f"could run along more than one axis of {result!r}, whose shape {shape} is "
                    f"square: give it the shape {fits[0]} or {fits[1]}",
                )
            else:
                self.leave_out(
                    name,
                    f"has the shape {array.shape}, which does not fit the {shape} of {result!r}",
                )
        return columns

    def of_records(self, records: Iterable[Mapping[Any, Any]]) -> Columns:
        """A record is one run, or holds arrays, such as the runs at one point."""
        columns: Columns = {}
        height = 0
        for record in records:
            if all(isinstance(value, int | float | str) for value in record.values()):
                part = {str(name): [str(value)] for name, value in record.items()}
            else:
                part = self.of_mapping(record)
            if not part or not all(part.values()):
                raise InputError(f"the dict after the first {height} runs holds no run")
            for name, cells in part.items():
                column = columns.setdefault(name, [])
                column += [""] * (height - len(column)) + cells
            height += len(cells)
        return {name: cells + [""] * (height - len(cells)) for name, cells in columns.items()}

    def of(self, runs: Any) -> Columns:
        import numpy

        if isinstance(runs, str | bytes | os.PathLike):
            with load_npz(os.fsdecode(runs)) as archive:
                return self.of_mapping(archive)
        if isinstance(runs, Mapping):
            return self.of_mapping(runs)
        if isinstance(runs, numpy.ndarray) and runs.dtype.names:
            return self.of_mapping({name: runs[name] for name in runs.dtype.names})
        if isinstance(runs, Iterable):
            records = list(runs)
            if records and all(isinstance(record, Mapping) for record in records):
                return self.of_records(records)
        raise InputError(
            "the runs need names: give a path, a DataFrame, a structured array, a list of dicts, "
            'or a dict such as {"d": 200, "m": m, "overlap": overlaps}'
        )


def placements(shape: tuple[int, ...], table: tuple[int, ...]) -> list[tuple[int, ...]]:
    """The shapes under which an array spreads over the table: its axes go, in their order, along
    axes of the same length."""
    if all(length == 1 for length in shape):
        return [()]
    if len(shape) == len(table) and all(a in (1, b) for a, b in zip(shape, table, strict=True)):
        return [shape]
    lengths = [length for length in shape if length != 1]
    return [
        tuple(length if axis in axes else 1 for axis, length in enumerate(table))
        for axes in combinations(range(len(table)), len(lengths))
        if [table[axis] for axis in axes] == lengths
    ]


def load_npz(path: str) -> Any:
    import numpy

    try:
        archive = numpy.load(path)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    except (ValueError, EOFError, BadZipFile):
        archive = None
    if not isinstance(archive, Mapping):
        raise InputError(f"{path} is not a file that numpy.savez wrote")
    return archive


def as_columns(runs: object, columns: object = None, where: object = None) -> Columns:
    """The cells of each column. Warns of every array that has no place among them."""
    tabulator = Tabulator(columns, where)
    table = tabulator.of(runs)
    for name, cause in tabulator.left_out.items():
        warnings.warn(f"{name!r} is left out, as it {cause}", stacklevel=3)
    return table


def write_columns(columns: Columns, path: Path) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        # The quotes keep a # in a cell from starting a comment.
        writer = csv.writer(file, quoting=csv.QUOTE_ALL, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows(zip(*columns.values(), strict=True))


def is_text_file(file: object) -> bool:
    if not isinstance(file, str | bytes | os.PathLike):
        return False
    return not os.fsdecode(file).lower().endswith(".npz")


@described_as("verify")
def verify(file: object = None, *words: object, **options: object) -> Result:
    """The file may also be an .npz, a dict of arrays, a list of dicts, a structured array or a
    pandas DataFrame. Messages then count its rows from 0."""
    for option in ("columns", "where"):
        if isinstance(pairs := options.get(option), Mapping):
            options[option] = pairs_text(option, pairs) or None
    if file is None or is_text_file(file):
        return checked(
            run_anywhere("verify", as_arguments("verify", (file, *words), options), None)
        )
    with TemporaryDirectory() as folder:
        table = Path(folder, "runs.csv")
        if hasattr(file, "to_csv") and hasattr(file, "__len__"):
            file.to_csv(table)
            if b"\n#" in table.read_bytes():  # It would be read as a comment.
                file.to_csv(table, quoting=csv.QUOTE_ALL)
            height = len(file)
        else:
            columns = as_columns(file, options.get("columns"), options.get("where"))
            write_columns(columns, table)
            height = max(map(len, columns.values()), default=0)
        arguments = as_arguments("verify", (table, *words), options)
        rewording = RowRewording(arguments.values(), table, height)
        native = rewording.around(lambda: run_native("verify", arguments))
    return checked(native)
