"""The functions, whose keywords and help come from the commands' own descriptions."""

import inspect
import keyword
import warnings
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from gegen import _core
from gegen._arguments import COMMANDS, as_arguments
from gegen._native import run_native
from gegen._result import Result
from gegen.errors import AccuracyWarning

BAD_INPUT = 2
ACCURACY_NOT_REACHED = 3
EXECUTOR = (
    "executor: a Dask client or a concurrent.futures executor. The result is the same without."
)
Function = TypeVar("Function", bound=Callable[..., object])


class Command(Protocol):
    def __call__(self, *words: object, **options: object) -> Result: ...


def run_anywhere(name: str, arguments: dict[str, str], executor: Any) -> _core.Result:
    if executor is None:
        return run_native(name, arguments)
    from gegen._executors import run_on

    return run_on(executor, name, arguments)


def checked(native: _core.Result) -> Result:
    result = Result(native)
    problems = [row.problem for row in result.sweep if row.problem] if "sweep" in result else []
    if problems and result.status >= BAD_INPUT:
        message = (
            f"{len(problems)} of {len(result.sweep)} rows have a problem, first: {problems[0]}"
        )
        warnings.warn(message, AccuracyWarning, 3)
    elif result.status == ACCURACY_NOT_REACHED:
        warnings.warn(" ".join(result.notes) or "a row was not reached", AccuracyWarning, 3)
    return result


def run(name: str, /, *words: object, executor: Any = None, **options: object) -> Result:
    """Runs any command by its name: run("basis dimension", d=100, l=4)."""
    return checked(run_anywhere(name, as_arguments(name, words, options), executor))


def described_as(name: str) -> Callable[[Function], Function]:
    """Gives a function the signature and the help of a command."""

    def describe(function: Function) -> Function:
        parameters = []
        lines = [COMMANDS[name].summary.capitalize() + ".", "", inspect.getdoc(function) or "", ""]
        for option in sorted(COMMANDS[name].options, key=lambda option: not option.positional):
            key = option.letter or option.name.replace("-", "_")
            key += "_" if keyword.iskeyword(key) else ""
            kind = (
                inspect.Parameter.POSITIONAL_OR_KEYWORD
                if option.positional
                else inspect.Parameter.KEYWORD_ONLY
            )
            default = inspect.Parameter.empty if option.required else None
            parameters.append(inspect.Parameter(key, kind, default=default))
            lines.append(
                f"{key}: {option.help}"
                + (f" (default {option.fallback})" if option.fallback else "")
            )
        own = inspect.signature(function)
        if "executor" in own.parameters:
            lines.append(EXECUTOR)
        parameters += [p for p in own.parameters.values() if p.kind == p.KEYWORD_ONLY]
        function.__dict__["__signature__"] = own.replace(parameters=parameters)
        function.__doc__ = "\n".join(lines).replace("\n\n\n", "\n")
        # Under its public name, a function can be pickled and sent to other processes.
        *group, function.__name__ = name.split()
        function.__qualname__ = function.__name__
        function.__module__ = ".".join(["gegen", *group])
        return function

    return describe


def command(name: str) -> Command:
    @described_as(name)
    def function(*words: object, executor: Any = None, **options: object) -> Result:
        return checked(run_anywhere(name, as_arguments(name, words, options), executor))

    return function
