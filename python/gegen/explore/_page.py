"""The page of one browser tab: the model and its knobs, and the panels that follow them."""

from collections.abc import Callable
from functools import partial
from importlib.resources import files
from typing import Any

from bokeh.core.templates import get_env
from bokeh.document import Document
from bokeh.events import ConnectionLost, DocumentReady
from bokeh.model import Model
from bokeh.models import Column, CustomJS
from bokeh.models.widgets import Select, TextAreaInput
from bokeh.themes import Theme

from gegen.explore._knob import Knob
from gegen.explore._panel import Panel, plain_text
from gegen.explore._questions import FIRST_VALUE, Answer, Question, Reading
from gegen.explore._workers import Worker, Workshop

FILES = files("gegen.explore")
TEMPLATE = get_env().from_string((FILES / "page.html").read_text("utf-8"))
TITLES = {
    "prediction": "Prediction",
    "spectrum": "Spectrum",
    "curve": "Learning curve",
    "second_curve": "Second curve",
}
INPUT_LAWS = ["gaussian", "sphere", "ball", "student:5", "hypercube"]
ALGORITHMS = [
    ("spectral", "spectral method"),
    ("weighted mean", "weighted mean"),
    ("sgd", "online SGD"),
    ("kernel", "kernel ridge"),
    ("amp", "message passing"),
    ("bayes", "Bayes-optimal"),
]
WIDGET_STYLES = (FILES / "widgets.css").read_text("utf-8")
GREY = "#59636e"
THEME = {
    "Plot": {"outline_line_color": None},
    "Axis": {
        "axis_label_text_font_style": "normal",
        "axis_label_text_color": GREY,
        "major_label_text_color": GREY,
        "axis_line_color": GREY,
        "major_tick_in": 0,
        "major_tick_out": 4,
        "major_tick_line_color": GREY,
        "axis_label_standoff": 2,
        "minor_tick_line_color": None,
    },
    "Grid": {"grid_line_color": "#eceff2"},
    "Legend": {
        "location": "bottom_right",
        "label_text_font_size": "11px",
        "glyph_height": 12,
        "label_height": 12,
        "spacing": 1,
        "padding": 5,
        "margin": 5,
        "border_line_color": None,
        "background_fill_alpha": 0.7,
    },
    # Each widget has a shadow DOM, which the page's own styles do not reach.
    "Widget": {"stylesheets": [WIDGET_STYLES], "margin": 0},
    "Column": {"stylesheets": [WIDGET_STYLES]},
}


class Page:
    def __init__(self, model: str, workshop: Workshop) -> None:
        self.timeout = workshop.timeout
        self.model = TextAreaInput(title="Model", value=model, value_input=model, rows=3)
        self.model.update(max_length=None, sizing_mode="stretch_width", css_classes=["model"])
        self.model.html_attributes = {"spellcheck": "false"}
        self.model.on_change("value_input", lambda attr, old, new: self.read_model())
        self.reader = Worker[Reading](
            workshop, lambda *told: self.later(partial(self.adopt, *told))
        )
        self.problem = plain_text("problem")
        self.problem.visible = False
        self.reading: Answer | None = None
        # A parameter keeps its knob while the text around it is edited.
        self.knobs: dict[tuple[str, int | None], Knob] = {}
        self.knob_list = Column(sizing_mode="stretch_width")
        self.dimension = Knob("d", 1000, (10, 10**6), self.ask, is_whole=True, is_logarithmic=True)
        self.input_law = self.choice("Input law", INPUT_LAWS, "gaussian")
        self.algorithms = {
            "curve": self.choice("", ALGORITHMS, "spectral"),
            "second_curve": self.choice("", ALGORITHMS, "bayes"),
        }
        # The first plot of a prediction is the spectrum, which has its own panel.
        self.panels = {"prediction": Panel(workshop, self.later, plot_number=1)}
        self.panels |= {
            name: Panel(workshop, self.later) for name in ["spectrum", *self.algorithms]
        }

    def choice(self, title: str, options: list[Any], value: str) -> Select:
        select = Select(title=title, options=options, value=value, sizing_mode="stretch_width")
        select.css_classes = ["choice"]
        select.on_change("value", lambda attr, old, new: self.ask())
        return select

    def fill(self, document: Document) -> None:
        self.document = document
        controls = [self.model, self.problem, self.knob_list, self.dimension.view, self.input_law]
        roots: dict[str, Model] = {
            "controls": Column(children=[*controls], sizing_mode="stretch_width", spacing=10)
        }
        roots |= {f"{name}_algorithm": select for name, select in self.algorithms.items()}
        for name, panel in self.panels.items():
            roots |= {f"{name}_{role}": part for role, part in panel.parts().items()}
        for name, root in roots.items():
            root.name = name
            document.add_root(root)
        document.title = "gegen explore"
        document.theme = Theme(json={"attrs": THEME})
        document.template = TEMPLATE
        document.template_variables["panels"] = TITLES
        # What is changed while the connection is down would not arrive after it is back.
        document.config.update(reconnect_session=False, notify_connection_status=False)
        document.js_on_event(ConnectionLost, CustomJS(code="document.body.classList.add('lost')"))
        # Not before the page has connected: any site can make a browser fetch an address.
        document.on_event(DocumentReady, lambda event: self.read_model())

    def later(self, change: Callable[[], None]) -> None:
        """Bokeh lets only its own callbacks change a page. This one may have been closed."""
        if self.document.session_context is not None:
            self.document.add_next_tick_callback(change)

    @property
    def text(self) -> str:
        """A browser's text may have half a character, which UTF-8 cannot hold."""
        return self.model.value_input.strip().encode(errors="replace").decode()

    def read_model(self) -> None:
        self.reading = None
        self.problem.visible = False
        self.ask()
        self.reader.ask(Reading(self.text) if self.text else None)

    def adopt(self, asked: Reading, reading: Answer) -> None:
        if asked is not self.reader.newest:
            return
        # With parameters, the fault may lie in their first values, so the panels try the sliders'.
        if reading.problem and not reading.parameters:
            self.problem.update(text=reading.problem, visible=True)
            return
        for name, whole in set(reading.parameters) - set(self.knobs):
            value, ends = (FIRST_VALUE, (0, 2)) if whole is None else (whole, (1, 6))
            self.knobs[name, whole] = Knob(name, value, ends, self.ask, is_whole=bool(whole))
        self.knob_list.children = [self.knobs[key].view for key in reading.parameters]
        self.reading = reading
        self.ask()

    def ask(self) -> None:
        questions = self.questions()
        for name, panel in self.panels.items():
            panel.ask(questions.get(name))

    def questions(self) -> dict[str, Question]:
        if self.reading is None:
            return {}
        model, options = self.text, {"dimension": self.dimension.text}
        if values := [f"{key[0]}={self.knobs[key].text}" for key in self.reading.parameters]:
            options["set"] = ",".join(values)
        if self.input_law.value != "gaussian":
            options["input"] = self.input_law.value
        has_several = self.reading.indices > 1 and self.input_law.value != "hypercube"
        if has_several:
            options["digits"] = "3"  # Each further digit costs seconds there.
        # It takes the place of the limit on work, so the same result needs it too.
        options["timeout"] = f"{self.timeout:g}"
        questions = {
            "prediction": Question("predict", model, options),
            "spectrum": Question("spectrum", model, options),
        }
        # The alignments are the counterpart of a spectrum.
        if has_several:
            questions["spectrum"] = Question("align", model, options | {"max-degree": "4"})
        elif self.input_law.value == "hypercube":
            questions["spectrum"] = Question("align", model, options)
        for name, select in self.algorithms.items():
            if select.value == "weighted mean":
                questions[name] = Question("curve", model, options | {"degree": "1"}, "spectral")
            else:
                questions[name] = Question("curve", model, options, select.value)
        return questions
