"""The functions, whose keywords and help come from the commands' own descriptions."""

import inspect
import warnings
from collections.abc import Callable
from inspect import Parameter
from typing import Any, Protocol, TypeVar, cast

from gegen import _core, results
from gegen._arguments import as_arguments
from gegen._docstrings import docstring, in_order
from gegen._fields import RESULTS
from gegen._keywords import keyword_of
from gegen._native import run_native
from gegen._result import AnyResult, Result
from gegen._rewording import Rewording
from gegen.errors import AccuracyWarning

BAD_INPUT = 2
ACCURACY_NOT_REACHED = 3
Function = TypeVar("Function", bound=Callable[..., object])


class Command(Protocol):
    def __call__(self, *words: object, **options: object) -> Result: ...


def run_anywhere(name: str, arguments: dict[str, str], executor: Any) -> _core.Result:
    rewording = Rewording(arguments.values())
    if executor is None:
        return rewording.around(lambda: run_native(name, arguments))
    from gegen._executors import run_on

    return rewording.around(lambda: run_on(executor, name, arguments))


def checked(native: _core.Result) -> AnyResult:
    result = cast(AnyResult, Result(native))
    problems = [row.problem for row in result.sweep if row.problem] if "sweep" in result else []
    if problems and result.status >= BAD_INPUT:
        message = (
            f"{len(problems)} of {len(result.sweep)} rows have a problem, first: {problems[0]}"
        )
        warnings.warn(message, AccuracyWarning, 3)
    elif result.status == ACCURACY_NOT_REACHED:
        warnings.warn(" ".join(result.notes) or "a row was not reached", AccuracyWarning, 3)
    return result


def run(name: str, /, *words: object, executor: Any = None, **options: object) -> AnyResult:
    """Runs any command by its name. The keywords and the result are those of its own function.

    >>> int(gegen.run("basis dimension", d=3, l=4).dimension)
    9
    """
    return checked(run_anywhere(name, as_arguments(name, words, options), executor))


def described_as(name: str) -> Callable[[Function], Function]:
    """Gives a function the signature and the help of a command."""

    def describe(function: Function) -> Function:
        own = inspect.signature(function)
        parameters = [
            Parameter(
                keyword_of(option),
                Parameter.POSITIONAL_OR_KEYWORD if option.positional else Parameter.KEYWORD_ONLY,
                default=Parameter.empty if option.required else None,
            )
            for option in in_order(name)
        ]
        parameters += [p for p in own.parameters.values() if p.kind == p.KEYWORD_ONLY]
        returns = own.return_annotation if name == "transform" else getattr(results, RESULTS[name])
        function.__dict__["__signature__"] = inspect.Signature(
            parameters, return_annotation=returns
        )
        function.__doc__ = docstring(
            name, function.__doc__ or "", has_executor="executor" in own.parameters
        )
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
