"""What the page asks the library, and what it is told."""

import json
import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from gegen import _core
from gegen.errors import InputError, NotReached

MOST_PARAMETERS = 12
FIRST_VALUE = 0.5  # It suits a probability, a threshold and a level of noise.


@dataclass(frozen=True)
class Answer:
    problem: str = ""
    html: str = ""
    latex: str = ""
    plots: list[dict[str, Any]] = field(default_factory=list)
    parameters: list[tuple[str, int | None]] = field(default_factory=list)
    indices: int = 0


@dataclass(frozen=True)
class Question:
    """A command. The user's text is only ever the value of an option, never its name."""

    command: str
    model: str
    options: dict[str, str]
    algorithm: str = ""

    def command_line(self) -> str:
        words = ["gegen", self.command, *self.algorithm.split()]
        flags = []
        for name, value in self.options.items():
            flags += ["-d" if name == "dimension" else f"--{name}", value]
        if self.model.startswith("-"):
            return shlex.join([*words, *flags, "--", self.model])
        return shlex.join([*words, self.model, *flags])

    def run(self) -> _core.Result:
        """By the program's own route, so that messages name the flags of that command line."""
        arguments = {"algorithm": self.algorithm, "model": self.model, **self.options}
        return _core.run(
            self.command, [(name, text.encode()) for name, text in arguments.items() if text]
        )

    def answers(self) -> Iterator[Answer]:
        """First without the plots, whose smooth curves may take longer than is left."""
        try:
            result = self.run()
        except (InputError, NotReached) as error:
            yield Answer(str(error))
            return
        problem = "The accuracy was not reached. This is what was reached." if result.status else ""
        answer = Answer(problem, result.render("html"), result.render("latex"))
        yield answer
        with suppress(InputError, NotReached):  # There may be nothing to plot.
            yield replace(answer, plots=result.figure())


@dataclass(frozen=True)
class Reading:
    """Asks for a model's parameters, and how many indices it has."""

    model: str

    def answers(self) -> list[Answer]:
        return [self.answer()]

    def answer(self) -> Answer:
        parameters = _core.open_parameters(self.model)
        if len(parameters) > MOST_PARAMETERS:
            return Answer(
                f"the page has sliders for {MOST_PARAMETERS} parameters, and this model has "
                f"{len(parameters)}. Give some their values, as in: … with {parameters[-1][0]}=1"
            )
        values = ",".join(f"{name}={whole or FIRST_VALUE}" for name, whole in parameters)
        try:
            reading = Question("evaluate", self.model, {"set": values}).run()
        except (InputError, NotReached) as error:
            return Answer(str(error), parameters=parameters)
        return Answer(parameters=parameters, indices=json.loads(reading.render("json"))["indices"])
