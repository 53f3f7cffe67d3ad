from __future__ import annotations

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from gegen import _core
from gegen._fields import RESULTS
from gegen._record import Record, Records, fields_of, from_json
from gegen.errors import InputError

if TYPE_CHECKING:
    import pandas
    from matplotlib.figure import Figure

FORMATS = ("text", "json", "csv", "markdown", "latex", "html")


@dataclass
class Snapshot:
    """All that a native result gives, in a form that can be pickled."""

    status: int
    outputs: dict[str, str]
    table: str
    plots: list[dict[str, Any]]
    tables: tuple[tuple[str, Snapshot], ...] = ()

    def render(self, format: str) -> str:
        if format.lower() not in self.outputs:
            raise InputError(f"the format must be one of {', '.join(FORMATS)}, not '{format}'")
        return self.outputs[format.lower()]

    def table_names(self) -> list[str]:
        return [name for name, _ in self.tables]

    def only_table(self, which: str) -> Snapshot:
        return self.tables[_core.place_of_table(self.table_names(), which)][1]

    def table_json(self) -> str:
        return self.table

    def figure(self) -> list[dict[str, Any]]:
        if not self.plots:
            raise InputError("this result has nothing to plot")
        return self.plots


def shape_name(data: dict[str, Any]) -> str:
    rows = data.get("sweep", [data])
    is_in_d = any(row.get("d") == "d" for row in rows)
    if data["command"] not in RESULTS:
        return "AnyResult"
    return RESULTS[data["command"]] + "InD" * is_in_d + "Sweep" * ("sweep" in data)


class Result(Record):
    """What a command gives. The keys of its JSON output are attributes.

    Each command has a subclass in gegen.results, which lists them.
    """

    def __init__(self, native: _core.Result | Snapshot) -> None:
        data = json.loads(native.render("json"))
        name = shape_name(data)
        if type(self) is Result:
            self.__class__ = Record._classes[name]  # type: ignore[assignment]
        super().__init__(fields_of(data, name))
        self._native = native

    @property
    def status(self) -> int:
        """The exit status that the program would have."""
        return self._native.status

    def render(self, format: str = "text", *, table: int | str | None = None) -> str:
        """As text, json, csv, markdown, latex or html.

        With `table`, only that one: its number, from 1, or a part of its title.
        """
        shown = self._native if table is None else self._native.only_table(str(table))
        return shown.render(format)

    def to_dict(self) -> dict[str, Any]:
        """The JSON output in plain Python types."""
        return dict(json.loads(self.render("json")))

    def to_pandas(self) -> pandas.DataFrame:
        """The table of the CSV output. Every list has this too: result.algorithms.to_pandas()."""
        table = from_json(self._native.table_json())
        # A row of a Gram matrix comes as one list.
        rows = (
            [*row[:-1], *row[-1]] if len(row) < len(table.columns) else row for row in table.rows
        )
        return Records(dict(zip(table.columns, row, strict=True)) for row in rows).to_pandas()

    def plot(self, axes: Any = None, *, ax: Any = None, label: str | None = None) -> Figure:
        """Draws with matplotlib: into a new figure, or one panel into each of the axes given.

        `ax` is another name for `axes`. Results that are drawn into the same axes get colours of
        their own and one legend, in which `label` names this one.

        >>> figure = gegen.curve("spectral", "abs(g)").plot(label="spectral")
        >>> figure = gegen.curve("spectral", "abs(g) + noise").plot(ax=figure.axes, label="noisy")
        >>> figure.axes[0].get_legend_handles_labels()[1]
        ['spectral', 'noisy']
        """
        from gegen._plot import draw

        if axes is not None and ax is not None:
            raise TypeError("give ax or axes, not both")
        return draw(self._native.figure(), axes if ax is None else ax, label)

    def __reduce__(self) -> tuple[Any, ...]:
        try:
            plots = self._native.figure()
        except InputError:
            plots = []

        def outputs(table: int | None) -> dict[str, str]:
            return {name: self.render(name, table=table) for name in FORMATS}

        tables = tuple(
            (name, Snapshot(self.status, outputs(number), "", []))
            for number, name in enumerate(self._native.table_names(), 1)
        )
        whole = Snapshot(self.status, outputs(None), self._native.table_json(), plots, tables)
        return Result, (whole,)

    def __repr__(self) -> str:
        return self.render().rstrip("\n")

    def _repr_html_(self) -> str:
        return self.render("html")


class AnyResult(Result):
    """The result of a command that is named at run time."""

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...
