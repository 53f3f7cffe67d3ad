"""A result's figure in matplotlib. Texts are never read as mathematics."""

from typing import Any, cast

import numpy
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.figure import Figure

STYLES: dict[str, dict[str, Any]] = {
    "line": {},
    "points": {"linestyle": "", "marker": "o"},
    "line_points": {"marker": "o"},
    "steps": {"drawstyle": "steps-post"},
    "dashes": {"linestyle": "--"},
}


def draw_panel(plot: dict[str, Any], axes: Axes) -> None:
    handles, labels = [], []
    for series in plot["series"]:
        x, y, colour = series["x"], series["y"], f"C{series['colour'] % 10}"
        (line,) = axes.plot(x, y, color=colour, markersize=4, **STYLES[series["style"]])
        if series["y_error"]:
            axes.errorbar(x, y, series["y_error"], fmt="none", color=colour, capsize=2)
        for text, *point in zip(series["point_labels"], x, y, strict=False):
            axes.annotate(
                text,
                (point[0], point[1]),
                (3, 3),
                textcoords="offset points",
                color=colour,
                parse_math=False,
            )
        if series["label"]:
            handles.append(line)
            labels.append(series["label"])
    axes.set_xscale("log" if plot["log_x"] else "linear")
    axes.set_yscale("log" if plot["log_y"] else "linear")
    axes.set_title(plot["title"], parse_math=False, fontsize="medium")
    axes.set_xlabel(plot["x_label"], parse_math=False)
    axes.set_ylabel(plot["y_label"], parse_math=False)
    if handles:
        for text in axes.legend(handles, labels).get_texts():
            text.set_parse_math(False)


def draw(plots: list[dict[str, Any]], axes: Any) -> Figure:
    if axes is None:
        _, axes = pyplot.subplots(
            1, len(plots), figsize=(5 * len(plots), 3.6), layout="constrained"
        )
    panels = numpy.ravel(axes)
    for plot, panel in zip(plots, panels, strict=False):
        draw_panel(plot, panel)
    return cast(Figure, panels[0].figure)
