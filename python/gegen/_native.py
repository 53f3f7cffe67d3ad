"""Calls of the C++ library. A user's text need not be UTF-8, so it travels as bytes."""

import os

from gegen import _core


def encoded(arguments: dict[str, str]) -> list[tuple[str, bytes]]:
    return [(key, os.fsencode(text)) for key, text in arguments.items()]


def decoded(arguments: dict[str, bytes]) -> dict[str, str]:
    return {key: os.fsdecode(text) for key, text in arguments.items()}


def run_native(name: str, arguments: dict[str, str]) -> _core.Result:
    return _core.run(name, encoded(arguments))
