"""What each argument of a traced function stands for."""

import inspect
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from gegen.errors import InputError

RESERVED = re.compile(r"[gzx](_?\d+)?|y|e|pi|r|d|noise")


@dataclass
class Argument:
    name: str
    is_index: bool = False  # Else it is printed by its name.
    is_positional: bool = True


def continues(previous: str, name: str) -> bool:
    """Whether the two are named like indices: z1 and z2, or u and v."""
    if len(previous) == len(name) == 1:
        return ord(name) == ord(previous) + 1
    first, second = (re.fullmatch(r"(.+?)\d+", word) for word in (previous, name))
    return bool(first and second and first[1] == second[1])


def declared_by(function: Callable[..., Any]) -> list[inspect.Parameter]:
    """A function that does not tell has one argument, or as many as a ufunc."""
    only = inspect.Parameter.POSITIONAL_ONLY
    unnamed = [inspect.Parameter(f"z{i}", only) for i in range(getattr(function, "nin", 1))]
    if hasattr(function, "nin"):
        return unnamed
    try:
        declared = inspect.signature(getattr(function, "forward", function)).parameters.values()
    except (TypeError, ValueError):
        return unnamed
    named = [p for p in declared if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    if [p.kind for p in declared] == [inspect.Parameter.VAR_POSITIONAL]:
        raise InputError("the number of arguments is unknown: name each, as in lambda z1, z2: ...")
    if any(p.kind == p.VAR_POSITIONAL for p in declared) and not any(
        p.kind != p.KEYWORD_ONLY for p in named
    ):
        return unnamed + named
    return named


def arguments_of(
    function: Callable[..., Any],
    symbols: Collection[str],
    parameters: Collection[str],
    indices: int | None,
) -> list[Argument]:
    """Those that get a value. The others keep their defaults."""
    arguments: list[Argument] = []
    is_positional = True
    for declared in declared_by(function):
        name, has_default = declared.name, declared.default is not declared.empty
        is_positional = is_positional and declared.kind != declared.KEYWORD_ONLY
        earlier = [argument.name for argument in arguments if argument.is_index]
        is_in_run = bool(earlier) and continues(earlier[-1], name)
        if name in symbols and (has_default or is_in_run):
            why = "it has a default" if has_default else f"it follows {earlier[-1]}"
            raise InputError(
                f"an argument called {name} is the model's own {name}, but as {why} it may mean "
                "something else. Give it another name" + (", or no default" if has_default else "")
            )
        if name in parameters and RESERVED.fullmatch(name):
            raise InputError(f"{name} cannot be a parameter: it has a meaning of its own")
        if name in symbols or name in parameters:
            arguments.append(Argument(name, False, is_positional))
        elif has_default and (earlier or not is_positional):
            is_positional = False
        elif is_positional and (not earlier or is_in_run or len(earlier) < (indices or 0)):
            arguments.append(Argument(name, True))
        else:
            raise InputError(
                f"the argument {name} has no value. For a parameter, give set={{'{name}': ...}} or "
                "a default; for a further index, call the arguments z1, z2, ..."
            )
    return arguments
