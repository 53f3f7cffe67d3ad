"""A number on the page: a box with its value, and a slider between two boxes with its range."""

import math
from collections.abc import Callable
from typing import Any

from bokeh.models import Column, Row
from bokeh.models.widgets import NumericInput, Paragraph, Slider

STEPS = 100
LARGEST = 10**15  # Of d, and as far as a double holds every whole number.


class Knob:
    """The box holds the value. The slider only says where in the range it lies."""

    def __init__(
        self,
        name: str,
        value: float,
        ends: tuple[float, float],
        changed: Callable[[], None],
        *,
        is_whole: bool = False,
        is_logarithmic: bool = False,
    ) -> None:
        self.changed = changed
        self.is_whole = is_whole
        self.is_logarithmic = is_logarithmic
        self.is_moving = False
        self.box = self.number_box("value", value, 104)
        self.low = self.number_box("low", ends[0], 48)
        self.high = self.number_box("high", ends[1], 66)
        self.slider = Slider(
            start=0, end=STEPS, value=0, show_value=False, tooltips=False, bar_color="#2a6fb0"
        )
        self.slider.update(sizing_mode="stretch_width", align="center", css_classes=["slider"])
        self.place_slider()
        self.slider.on_change("value", self.on_slide)
        title = Paragraph(text=name, disable_math=True, sizing_mode="stretch_width", align="center")
        title.css_classes = ["name"]
        self.view = Column(
            children=[
                Row(children=[title, self.box], sizing_mode="stretch_width"),
                Row(children=[self.low, self.slider, self.high], sizing_mode="stretch_width"),
            ],
            sizing_mode="stretch_width",
            css_classes=["knob"],
            html_attributes={"role": "group", "aria-label": name},
        )

    def number_box(self, role: str, value: float, width: int) -> NumericInput:
        box = NumericInput(value=value, mode="float", width=width, css_classes=[role])
        box.on_change("value", lambda attr, old, new: self.on_type(box, old, new))
        return box

    @property
    def text(self) -> str:
        return f"{self.box.value:.15g}"

    def on_type(self, box: NumericInput, old: Any, new: Any) -> None:
        if self.is_moving:
            return
        self.is_moving = True
        if new is None or not abs(new) <= LARGEST or (self.is_logarithmic and new <= 0):
            box.value = old
        # A value outside the range widens it, and an end that passes the value takes it along.
        low, high = sorted([self.low, self.high], key=self.on_scale)
        for end, side in (low, -1), (high, 1):
            if side * (self.on_scale(self.box) - self.on_scale(end)) > 0:
                end.value = self.box.value = self.box.value if box is self.box else end.value
        self.place_slider()
        self.is_moving = False
        self.changed()

    def on_slide(self, attr: str, old: float, new: float) -> None:
        if self.is_moving:
            return
        low, high = self.on_scale(self.low), self.on_scale(self.high)
        value = low + (high - low) * new / STEPS
        if self.is_logarithmic:
            value = float(f"{math.exp(value):.2g}")
        elif low != high:  # No more decimals than tell the steps apart.
            value = round(value, 3 - math.floor(math.log10(abs(high - low))))
        self.is_moving = True
        self.box.value = round(value) if self.is_whole else value + 0.0
        self.is_moving = False
        self.changed()

    def on_scale(self, box: NumericInput) -> float:
        value = float(box.value or 0)
        return math.log(value) if self.is_logarithmic else value

    def place_slider(self) -> None:
        low, high, value = map(self.on_scale, (self.low, self.high, self.box))
        share = (value - low) / (high - low) if low != high else 0
        self.slider.value = round(STEPS * min(max(share, 0), 1))
        # One step of a whole number, so that the arrow keys move it.
        is_counted = self.is_whole and not self.is_logarithmic
        self.slider.step = STEPS / min(max(abs(high - low), 1), STEPS) if is_counted else 1
