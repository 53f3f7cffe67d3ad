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
        [(region["label"], region["rgb"]) for region in plot["regions"]],
        [(series["label"], series["style"], series["colour"]) for series in plot["series"]],
    )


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
        self.x_range, self.y_range = Range1d(), Range1d()

    def show(self, plot: dict[str, Any] | None) -> None:
        if plot is None:
            self.view.children, self.shape = [], None
            return
        canvas = self.new_figure(plot) if shape_of(plot) != self.shape else None
        parts = [*plot["regions"], *plot["series"]]
        for source, part in zip(self.sources, parts, strict=True):
            source.data = {key: part[key] for key in ("x", "y", "low", "high") if key in part}
        # A dashed line marks a threshold, and reaches past the values.
        curves = [series for series in plot["series"] if series["style"] not in DASHES]
        for ends, axis in (self.x_range, "x"), (self.y_range, "y"):
            ends.update(**ends_of([v for s in curves for v in s[axis]], plot[f"log_{axis}"]))
        if canvas is not None:
            self.view.children, self.shape = [canvas], shape_of(plot)

    def new_figure(self, plot: dict[str, Any]) -> figure:
        self.sources, self.x_range, self.y_range = [], Range1d(), Range1d()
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
        entries = []
        for part in [*plot["regions"], *plot["series"]]:
            self.sources.append(ColumnDataSource({"x": [], "y": [], "low": [], "high": []}))
            marks = draw(canvas, part, self.sources[-1])
            if part["label"]:
                entries.append(LegendItem(label={"value": part["label"]}, renderers=marks))
        if len(entries) > 1:
            canvas.add_layout(Legend(items=entries))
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
    if "points" in style:
        marks.append(canvas.scatter("x", "y", size=6, **look))
    return marks
