"""A plot of the library's in Bokeh. New numbers move its lines, without a new figure."""

import math
from typing import Any

from bokeh.models import Column, ColumnDataSource, PlainText, Range1d
from bokeh.models.annotations import Legend, LegendItem
from bokeh.palettes import Category10_10
from bokeh.plotting import figure

HEIGHT = 192
DASHES = {"dashes": "dashed", "dots": "dotted"}


def shape_of(plot: dict[str, Any]) -> object:
    """What a figure cannot change once it is made."""
    return (
        [plot[key] for key in ("x_label", "y_label", "log_x", "log_y")],
        [(bool(region["label"]), region["rgb"]) for region in plot["regions"]],
        [(bool(s["label"]), bool(s["y_error"]), s["style"], s["colour"]) for s in plot["series"]],
    )


def columns_of(part: dict[str, Any]) -> dict[str, Any]:
    """Of a region or a series. `low` and `high` bound the region, or the error bars."""
    columns: dict[str, Any] = {key: part[key] for key in ("x", "y", "low", "high") if key in part}
    if part.get("y_error"):
        bars = list(zip(part["y"], part["y_error"], strict=True))
        columns |= {"low": [y - bar for y, bar in bars], "high": [y + bar for y, bar in bars]}
    return columns


def ends_of(values: list[float], is_logarithmic: bool) -> dict[str, float]:
    """Round ends, so that a curve moves along its axes and does not take them with it."""
    shown = [v for v in values if math.isfinite(v) and (v > 0 or not is_logarithmic)] or [1]
    low, high = min(shown), max(shown)
    if is_logarithmic:
        last = math.ceil(math.log10(high))
        first = min(math.floor(math.log10(low)), last - 2)  # Or the labels crowd.
        margin = (last - first) / 40
        return {"start": 10 ** max(first - margin, -307), "end": 10 ** min(last + margin, 308)}
    low, high = min(low, 0), 1 if 0.3 < high <= 1 or high == 0 else high
    return {"start": low - (high - low) / 25, "end": high + (high - low) / 25}


class Chart:
    def __init__(self) -> None:
        self.view = Column(sizing_mode="stretch_width")
        self.shape: object = None
        self.sources: list[ColumnDataSource] = []
        self.entries: list[LegendItem] = []
        self.x_range, self.y_range = Range1d(), Range1d()

    def show(self, plot: dict[str, Any] | None) -> None:
        if plot is None:
            self.view.children, self.shape = [], None
            return
        canvas = self.new_figure(plot) if shape_of(plot) != self.shape else None
        parts = [*plot["regions"], *plot["series"]]
        for source, part in zip(self.sources, parts, strict=True):
            source.data = columns_of(part)
        labels = [part["label"] for part in parts if part["label"]]
        for entry, label in zip(self.entries, labels, strict=True):
            entry.update(label={"value": label})
        # A dashed line marks a threshold, and reaches past the values.
        curves = [series for series in plot["series"] if series["style"] not in DASHES]
        for ends, axis in (self.x_range, "x"), (self.y_range, "y"):
            ends.update(**ends_of([v for s in curves for v in s[axis]], plot[f"log_{axis}"]))
        if canvas is not None:
            self.view.children, self.shape = [canvas], shape_of(plot)

    def new_figure(self, plot: dict[str, Any]) -> figure:
        self.sources, self.entries, self.x_range, self.y_range = [], [], Range1d(), Range1d()
        canvas = figure(
            x_axis_type="log" if plot["log_x"] else "linear",
            y_axis_type="log" if plot["log_y"] else "linear",
            x_range=self.x_range,
            y_range=self.y_range,
            height=HEIGHT,
            sizing_mode="stretch_width",
            tools="",
            toolbar_location=None,
        )
        canvas.xaxis.axis_label = PlainText(plot["x_label"])
        canvas.yaxis.axis_label = PlainText(plot["y_label"])
        for part in [*plot["regions"], *plot["series"]]:
            self.sources.append(ColumnDataSource({"x": [], "y": [], "low": [], "high": []}))
            marks = draw(canvas, part, self.sources[-1])
            if part["label"]:
                self.entries.append(LegendItem(renderers=marks))
        if len(self.entries) > 1:
            # A long legend would hide the curve.
            is_long = len(self.entries) > 4
            canvas.add_layout(Legend(items=self.entries), "right" if is_long else "center")
        return canvas


def draw(canvas: figure, part: dict[str, Any], source: ColumnDataSource) -> list[Any]:
    if "rgb" in part:
        shade = f"#{part['rgb']:06x}"
        return [canvas.varea("x", "low", "high", source=source, color=shade, alpha=0.5)]
    style = part["style"]
    look: dict[str, Any] = {"source": source, "color": Category10_10[part["colour"] % 10]}
    marks: list[Any] = []
    if style == "steps":
        marks.append(canvas.step("x", "y", mode="after", line_width=2, **look))
    elif style != "points":
        dash = DASHES.get(style, "solid")
        marks.append(canvas.line("x", "y", line_width=2, line_dash=dash, **look))
    if part["y_error"]:
        canvas.segment("x", "low", "x", "high", **look)
    if "points" in style:
        marks.append(canvas.scatter("x", "y", size=6, **look))
    return marks
