"""Python objects as the text that one would type on the command line."""

import os
from collections.abc import Iterable, Mapping
from itertools import islice

from gegen import _core
from gegen.errors import InputError

COMMANDS = {command.name: command for command in _core.commands()}


def as_text(value: object) -> str:
    if isinstance(value, str | bytes | os.PathLike):
        return os.fsdecode(value)
    if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
        # The shortest decimal of a float32 is what its user typed.
        if getattr(value, "ndim", 0) == 0:
            return str(value).lower()
    elif hasattr(value, "free_symbols"):
        from gegen._sympy import model_text

        return model_text(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, complex):
        return f"({value.real!r} + {value.imag!r}*i)"
    if isinstance(value, Iterable):
        items = list(islice(value, _core.most_points + 1))
        if len(items) > _core.most_points:
            raise InputError(f"a list is limited to {_core.most_points} entries")
        return ",".join(map(as_text, items))
    if callable(value):
        raise InputError('give a formula as text, such as "tanh(g)", or in SymPy, not a function')
    return str(value)


def as_arguments(
    name: str, words: tuple[object, ...], options: Mapping[str, object]
) -> dict[str, str]:
    """By the options' full names. Unknown ones are left for the command to refuse."""
    known = COMMANDS[name].options if name in COMMANDS else []
    positional = [option.name for option in known if option.positional]
    if len(words) > len(positional) and known:
        raise TypeError(f"{name} takes {len(positional)} positional arguments; name the others")
    full_names = {option.letter: option.name for option in known}
    arguments: dict[str, str] = {}
    for key, value in [*zip(positional, words, strict=False), *options.items()]:
        full_name = full_names.get(key, key.rstrip("_").replace("_", "-"))
        if value is None:
            continue
        if full_name in arguments:
            raise InputError(f"{full_name} is given twice")
        arguments[full_name] = as_text(value)
    return arguments
