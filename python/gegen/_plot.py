"""A result's figure in matplotlib. Texts are never read as mathematics."""

import colorsys
import textwrap
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any, cast

import numpy
from matplotlib import pyplot
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogFormatterSciNotation, LogLocator, NullFormatter

STYLES: dict[str, dict[str, Any]] = {
    "line": {},
    "points": {"linestyle": "", "marker": "o"},
    "line_points": {"marker": "o"},
    "steps": {"drawstyle": "steps-post"},
    "dashes": {"linestyle": "--"},
    "dots": {"linestyle": ":"},
}
CHARACTERS_A_LINE = 52
# A legend within a shaded panel would hide a part of it.
BELOW: dict[str, Any] = {
    "loc": "upper center",
    "bbox_to_anchor": (0.5, -0.18),
    "ncols": 2,
    "fontsize": "small",
}


def label_short_logarithms(axes: Axes, is_overlaid: bool) -> None:
    """Within a decade or two, matplotlib's own labels run into each other. A further result may
    stretch the axis beyond that."""
    for axis in (axes.xaxis, axes.yaxis):
        low, high = axis.get_data_interval()
        if axis.get_scale() == "log" and high >= 300 * low and is_overlaid:
            axis.set_major_locator(LogLocator())
            axis.set_major_formatter(LogFormatterSciNotation())
        elif axis.get_scale() == "log" and 5 * low < high < 300 * low:
            axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axis.set_major_formatter("{x:g}")
            axis.set_minor_formatter(NullFormatter())


@dataclass
class Layer:
    """One result in one panel."""

    plot: dict[str, Any]
    label: str | None
    artists: list[tuple[Artist, str]]  # Each with its own text for the legend, which may be empty.

    def entries(self, is_alone: bool) -> list[tuple[Artist, str]]:
        """Beside other results, one without a label goes by its title."""
        name = self.label if self.label is not None or is_alone else self.plot["title"]
        named = [(artist, text) for artist, text in self.artists if text]
        if not name:
            return named
        shades = [(one, text) for one, text in named if not isinstance(one, Line2D)]
        lines = [(one, text) for one, text in self.artists if isinstance(one, Line2D)]
        # A dotted threshold has the colour of its curve, and so needs no entry of its own.
        marks = [(one, "") for one, _ in lines if one.get_linestyle() == ":"]
        curves = [(one, text) for one, text in lines if text and (one, "") not in marks]
        if len(curves) <= 1:
            return [*shades, *marks, *((one, name) for one, _ in curves or lines[:1])]
        return [*shades, *marks, *((one, f"{name}: {text}") for one, text in curves)]


def layers_of(axes: Axes) -> list[Layer]:
    """They live on the axes, and go when these are cleared."""
    layers: list[Layer] = vars(axes).setdefault("_gegen_layers", [])
    children = axes.get_children()
    layers[:] = [layer for layer in layers if any(one in children for one, _ in layer.artists)]
    return layers


def palette() -> Iterator[str]:
    """The style's own colours, and then hues a golden angle apart."""
    yield from map(to_hex, pyplot.rcParams["axes.prop_cycle"].by_key().get("color", []))
    yield from (to_hex(colorsys.hsv_to_rgb(0.618034 * i % 1, 0.8, 0.55)) for i in count())


def colours_for(plots: list[dict[str, Any]], panels: list[Axes]) -> dict[int, str]:
    """By the series' numbers. None is in use in these panels yet."""
    used = {to_hex(line.get_color()) for panel in panels for line in panel.lines}
    numbers = dict.fromkeys(series["colour"] for plot in plots for series in plot["series"])
    return dict(zip(numbers, (one for one in palette() if one not in used), strict=False))


def draw_series(series: dict[str, Any], colour: str, axes: Axes) -> Artist:
    x, y = series["x"], series["y"]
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
    return line


def draw_region(region: dict[str, Any], axes: Axes) -> Artist:
    colour = f"#{region['rgb']:06x}"
    return axes.fill_between(region["x"], region["low"], region["high"], color=colour, linewidth=0)


def title_of(plot: dict[str, Any]) -> str:
    return textwrap.fill(plot["title"], CHARACTERS_A_LINE)


def x_text(layers: list[Layer]) -> str:
    captions = dict.fromkeys(layer.plot.get("caption", "") for layer in layers)
    lines = (line for caption in captions for line in textwrap.wrap(caption, CHARACTERS_A_LINE))
    return "\n".join([layers[0].plot["x_label"], *lines])


def set_frame(layers: list[Layer], axes: Axes) -> None:
    """The first result sets the scales and the texts. Its title goes if another's differs."""
    first, last = layers[0].plot, layers[-1].plot
    if len(layers) == 1:
        axes.set_xscale("log" if first["log_x"] else "linear")
        axes.set_yscale("log" if first["log_y"] else "linear")
        axes.set_title(title_of(first), parse_math=False, fontsize="medium")
        axes.set_ylabel(first["y_label"], parse_math=False)
    elif axes.get_title() == title_of(first) != title_of(last):
        axes.set_title("")
    # A caption stands under the axis, so that it stays with its panel in any figure.
    below = [x_text(layers[:count]) for count in (len(layers) - 1, len(layers)) if count]
    if len(layers) == 1 or axes.get_xlabel() == below[0]:
        axes.set_xlabel(below[-1], parse_math=False)
    if first["x_label"] != last["x_label"]:
        message = f"a plot against {last['x_label']} is drawn over one against {first['x_label']}"
        warnings.warn(message, stacklevel=5)
    if names := last.get("x_names"):
        axes.set_xticks(range(1, len(names) + 1), names, rotation=30, ha="right", parse_math=False)
    if last.get("regions"):
        axes.margins(0)
    label_short_logarithms(axes, len(layers) > 1)


def set_ranges(layers: list[Layer], axes: Axes) -> None:
    """An end is fixed only if every result fixes it, and then it shows them all."""
    for axis in ("x", "y"):
        ranges = (layer.plot.get(f"{axis}_range", (None, None)) for layer in layers)
        lows, highs = zip(*ranges, strict=True)
        if any(end is not None for end in lows + highs):
            axes.autoscale(axis=cast(Any, axis))
            ends = None if None in lows else min(lows), None if None in highs else max(highs)
            axes.set(**{f"{axis}lim": ends})


def set_legend(layers: list[Layer], axes: Axes) -> None:
    """With what the user drew. The artists keep their labels, for a later call of legend()."""
    for layer in layers:
        for artist, text in layer.entries(len(layers) == 1):
            artist.set_label(text)
    handles, labels = axes.get_legend_handles_labels()
    if not handles:
        return
    own = {artist for layer in layers for artist, _ in layer.artists}
    is_shaded = any(layer.plot.get("regions") for layer in layers)
    legend = axes.legend(handles, labels, **(BELOW if is_shaded else {"fontsize": "small"}))
    for handle, entry in zip(handles, legend.get_texts(), strict=True):
        if handle in own:
            entry.set_parse_math(False)


def draw_panel(
    plot: dict[str, Any], axes: Axes, label: str | None, colours: dict[int, str]
) -> None:
    layers = layers_of(axes)
    if layers:  # Only the first result shades the panel, as a second shade would hide it.
        plot = plot | {"regions": []}
    curves = [s["colour"] for s in plot["series"] if s["style"] != "dots"]
    if curves and (layers or label):  # The legend then leaves thresholds out.
        marks = {s["colour"] for s in plot["series"]}.difference(curves)
        colours = colours | dict.fromkeys(marks, colours[curves[0]])
    # A result that an earlier release pickled lacks the later keys.
    artists = [(draw_region(one, axes), one["label"]) for one in plot.get("regions", [])]
    artists += [(draw_series(s, colours[s["colour"]], axes), s["label"]) for s in plot["series"]]
    layers.append(Layer(plot, label, artists))
    set_frame(layers, axes)
    set_ranges(layers, axes)
    set_legend(layers, axes)


def draw(plots: list[dict[str, Any]], axes: Any, label: str | None = None) -> Figure:
    if axes is None:
        height = 4.6 if any(plot.get("regions") for plot in plots) else 3.6
        _, axes = pyplot.subplots(
            1, len(plots), figsize=(5 * len(plots), height), layout="constrained"
        )
    panels = list(numpy.ravel(axes))
    if not panels or not all(isinstance(panel, Axes) for panel in panels):
        raise TypeError("ax must be a matplotlib Axes, or a list or an array of them")
    colours = colours_for(plots[: len(panels)], panels[: len(plots)])
    for plot, panel in zip(plots, panels, strict=False):
        draw_panel(plot, panel, label, colours)
    return cast(Figure, panels[0].figure)
