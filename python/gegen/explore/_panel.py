"""One command on the page: its plot, its report, and the command line and LaTeX to copy."""

from collections.abc import Callable
from functools import partial

from bokeh.model import Model
from bokeh.models import Column, CustomJS
from bokeh.models.widgets import Button, Div, PreText

from gegen.explore._chart import Chart
from gegen.explore._questions import Answer, Question
from gegen.explore._workers import Worker, Workshop

COPY = """
const label = cb_obj.origin.label
if (label == "Copied") return
navigator.clipboard.writeText(source.text).then(() => {
  cb_obj.origin.setv({label: "Copied"}, {sync: false})
  setTimeout(() => cb_obj.origin.setv({label}, {sync: false}), 1000)
})
"""

Later = Callable[[Callable[[], None]], object]


def plain_text(role: str) -> PreText:
    return PreText(disable_math=True, css_classes=[role], sizing_mode="stretch_width")


def copy_button(label: str, source: PreText) -> Button:
    button = Button(label=label, width=124, disabled=True)
    button.js_on_click(CustomJS(args={"source": source}, code=COPY))
    return button


def subject_of(question: Question | None) -> object:
    """All but the sliders' values."""
    return question and (question.model, question.algorithm, question.options.get("input"))


class Panel:
    def __init__(self, workshop: Workshop, later: Later, plot_number: int = 0) -> None:
        self.plot_number = plot_number
        self.worker = Worker[Question](workshop, lambda *told: later(partial(self.show, *told)))
        self.chart = Chart()
        self.status, self.problem = plain_text("status"), plain_text("problem")
        self.no_plot = plain_text("remark")
        self.command, self.latex = plain_text("command"), plain_text("latex")
        # The only HTML is the library's, which escapes the model.
        self.report = Div(disable_math=True, css_classes=["report"], sizing_mode="stretch_width")
        self.copy_command = copy_button("Copy command", self.command)
        self.copy_latex = copy_button("Copy LaTeX", self.latex)
        self.picture = Column(children=[self.no_plot, self.chart.view], sizing_mode="stretch_width")
        self.result = Column(children=[self.problem, self.report], sizing_mode="stretch_width")
        self.fill(Answer())

    def parts(self) -> dict[str, Model]:
        names = "status", "picture", "result", "command", "latex", "copy_command", "copy_latex"
        return {name: getattr(self, name) for name in names}

    def ask(self, question: Question | None) -> None:
        """The old answer fades if only a slider has moved, and else it goes at once."""
        if question == self.worker.newest:
            return
        if subject_of(question) != subject_of(self.worker.newest):
            self.fill(Answer())
        self.worker.ask(question)
        self.command.text = question.command_line() if question else ""
        self.copy_command.disabled = question is None
        self.mark(is_stale=question is not None)

    def show(self, question: Question, answer: Answer) -> None:
        if subject_of(question) == subject_of(self.worker.newest):
            self.fill(answer)
            self.mark(is_stale=question is not self.worker.newest)

    def fill(self, answer: Answer) -> None:
        self.problem.update(text=answer.problem, visible=bool(answer.problem))
        self.report.text, self.latex.text = answer.html, answer.latex
        plots = answer.plots[: self.plot_number + 1]
        self.chart.show(plots[-1] if plots else None)
        remark = "There is no plot. The report is below." if answer.html else answer.problem
        self.no_plot.update(text=remark, visible=not plots)
        self.verdict = "not all reached" if answer.html and answer.problem else ""

    def mark(self, is_stale: bool) -> None:
        self.status.text = "computing…" if is_stale else self.verdict
        for view in self.picture, self.result:
            view.css_classes = ["stale"] if is_stale else []
        if is_stale:
            self.latex.text = ""
        self.copy_latex.disabled = not self.latex.text
