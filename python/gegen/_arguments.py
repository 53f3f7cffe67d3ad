"""Python objects as the text that one would type on the command line."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import islice
from typing import Any, NamedTuple

from gegen import _core
from gegen._constants import constant_text
from gegen.errors import InputError

COMMANDS = {command.name: command for command in _core.commands()}


class Role(NamedTuple):
    """An option that is a function: its variable, and the other names that it may use."""

    variable: str
    symbols: tuple[str, ...]


MODEL = Role("g", ("noise", "r", "d"))
ROLES = {
    "model": MODEL,
    "transform": Role("y", ("r", "d")),
    "activation": Role("g", ("r", "d")),
    "kernel": Role("t", ("d",)),
}
DEEPSETS_ROLES = {"link": Role("z", ()), "activation": Role("z", ("N",))}


def is_list(value: object) -> bool:
    """A torch.nn.Sequential is a function, though it has items."""
    is_single = isinstance(value, str | bytes) or callable(value) or getattr(value, "ndim", 1) == 0
    return isinstance(value, Iterable) and not is_single


def items_of(values: Any) -> list[Any]:
    items = list(islice(values, _core.most_points + 1))
    if len(items) > _core.most_points:
        raise InputError(f"a list is limited to {_core.most_points} entries")
    return items


def as_text(value: object, role: Role | None = None, parameters: Collection[str] = ()) -> str:
    if isinstance(value, str | bytes | os.PathLike):
        return os.fsdecode(value)
    if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
        # The shortest decimal of a float32 is what its user typed.
        if getattr(value, "ndim", 0) == 0:
            return str(value).lower()
    elif hasattr(value, "free_symbols"):
        from gegen._sympy import model_text

        index, symbols = role or (None, ())
        return model_text(value, index, symbols, parameters)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, complex):
        return f"({value.real!r} + {value.imag!r}*i)"
    if is_list(value):
        return ",".join(as_text(item, role, parameters) for item in items_of(value))
    if callable(value):
        return function_text(value, role, parameters)
    return str(value)


def function_text(
    function: Callable[..., Any],
    role: Role | None,
    parameters: Collection[str],
    indices: int | None = None,
) -> str:
    if role is None:
        raise InputError(
            "only a model, a transform, an activation, a kernel or a link may be a function"
        )
    from gegen._trace import traced_text

    return traced_text(
        function,
        index=role.variable,
        symbols=role.symbols,
        parameters=parameters,
        indices=indices,
        may_have_several=role is MODEL,
    )


def trace(
    function: Callable[..., Any], *, indices: int | None = None, parameters: Collection[str] = ()
) -> str:
    """The model that a Python function computes, as the text that every command takes.

    indices: how many there are, for a function that does not show it, such as z.sum(-1)
    parameters: the arguments that stay names, to be given with set=

    >>> gegen.trace(lambda z, noise, sigma: z**2 + sigma * noise, parameters=["sigma"])
    '(g ** 2) + (sigma * noise)'
    """
    return function_text(function, MODEL, parameters, indices)


def value_text(value: object) -> str:
    """A float is taken as in a function, so the 0.30000000000000004 of a linspace is 3/10."""
    return constant_text(float(value)) if isinstance(value, float) else as_text(value)


def assignments(values: Mapping[Any, object]) -> str:
    """For set=. The comma at its end makes a sweep of a list with one entry."""
    parts = []
    for key, value in values.items():
        name = str(key).lstrip("\\")
        items = items_of(value) if is_list(value) else [value]
        if not name.isidentifier() or not items:
            raise InputError(f"set needs names with at least one value each, unlike {key!r}")
        is_short_list = is_list(value) and len(items) == 1
        parts.append(f"{name}={','.join(map(value_text, items))}{',' if is_short_list else ''}")
    return ",".join(parts)


def as_arguments(
    name: str, words: tuple[object, ...], options: Mapping[str, object]
) -> dict[str, str]:
    """By the options' full names, in order. Unknown ones are left for the command to refuse."""
    known = COMMANDS[name].options if name in COMMANDS else []
    positional = [option.name for option in known if option.positional]
    if len(words) > len(positional) and known:
        raise TypeError(f"{name} takes {len(positional)} positional arguments; name the others")
    full_names = {option.letter: option.name for option in known}
    roles = DEEPSETS_ROLES if name.startswith("deepsets") else ROLES
    values = options.get("set")
    typed = assignments(values) if isinstance(values, Mapping) else as_text(values or "")
    parameters = [part.partition("=")[0].strip() for part in typed.split(",") if "=" in part]
    arguments: dict[str, str] = {}
    for key, value in [*zip(positional, words, strict=False), *options.items()]:
        full_name = full_names.get(key, key.rstrip("_").replace("_", "-"))
        if value is None or (key == "set" and not typed):
            continue
        if full_name in arguments:
            raise InputError(f"{full_name.replace('-', '_')}= is given twice")
        text = typed if key == "set" else as_text(value, roles.get(full_name), parameters)
        arguments[full_name] = text
    return arguments
