"""A result's figure in matplotlib. Texts are never read as mathematics."""

from typing import Any, cast

import numpy
from matplotlib import pyplot
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

STYLES: dict[str, dict[str, Any]] = {
    "line": {},
    "points": {"linestyle": "", "marker": "o"},
    "line_points": {"marker": "o"},
    "steps": {"drawstyle": "steps-post"},
    "dashes": {"linestyle": "--"},
    "dots": {"linestyle": ":"},
}
# A legend within a shaded panel would hide a part of it.
BELOW: dict[str, Any] = {
    "loc": "upper center",
    "bbox_to_anchor": (0.5, -0.18),
    "ncols": 2,
    "fontsize": "small",
}


def label_short_logarithms(axes: Axes) -> None:
    """Within a decade or two, matplotlib's own labels run into each other."""
    for axis in (axes.xaxis, axes.yaxis):
        low, high = axis.get_data_interval()
        if axis.get_scale() == "log" and 5 * low < high < 300 * low:
            axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axis.set_major_formatter("{x:g}")
            axis.set_minor_formatter(NullFormatter())


def draw_panel(plot: dict[str, Any], axes: Axes) -> None:
    handles: list[Artist] = []
    labels = []
    # A result that an earlier release pickled has no regions.
    regions = plot.get("regions", [])
    for region in regions:
        shade = axes.fill_between(
            region["x"], region["low"], region["high"], color=f"#{region['rgb']:06x}", linewidth=0
        )
        if region["label"]:
            handles.append(shade)
            labels.append(region["label"])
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
    if regions:
        axes.margins(0)
        label_short_logarithms(axes)
    if handles:
        for text in axes.legend(handles, labels, **(BELOW if regions else {})).get_texts():
            text.set_parse_math(False)


def draw(plots: list[dict[str, Any]], axes: Any) -> Figure:
    if axes is None:
        height = 4.6 if any(plot.get("regions") for plot in plots) else 3.6
        _, axes = pyplot.subplots(
            1, len(plots), figsize=(5 * len(plots), height), layout="constrained"
        )
    panels = numpy.ravel(axes)
    for plot, panel in zip(plots, panels, strict=False):
        draw_panel(plot, panel)
    return cast(Figure, panels[0].figure)
