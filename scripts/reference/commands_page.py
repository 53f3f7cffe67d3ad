"""The commands, from the lists of options that the program itself reads."""

import re
import subprocess
import sys
from collections.abc import Iterator

from markup import link_to, prose, table, verbatim

from gegen import _core

OPENING = """\
Every command with its options, as `gegen COMMAND --help` lists them. [Commands](../commands.md)
explains lists, sweeps, the form of the output and the exit status. The keys of each command's JSON
are the fields of its [result in Python](python.md).
[`explore`](../explore.md) has a page of its own."""


def row_of(option: _core.Option) -> tuple[str, str, str]:
    letter = f"`-{option.letter}`, " if option.letter else ""
    name = f"`{option.name.upper()}`" if option.positional else f"{letter}`--{option.name}`"
    default = f"`{option.fallback}`" if option.fallback else ""
    return name, prose(option.help), "required" if option.required else default


def rows_of_the_program(command: _core.Command) -> Iterator[tuple[str, str, str]]:
    """The options of the output belong to no command's list, so they are read from the help."""
    words = [sys.executable, "-m", "gegen", *command.name.split(), "--help"]
    text = subprocess.run(words, check=True, capture_output=True, encoding="utf-8").stdout
    listed = {option.name for option in command.options}
    # A description may go on in lines that are indented further.
    for name, about in re.findall(r"^ {1,12}--([\w-]+)(.*(?:\n {13,}\S.*)*)", text, re.MULTILINE):
        if name not in listed:
            yield f"`--{name}`", prose(" ".join(about.split())), ""


def page() -> Iterator[str]:
    commands = _core.commands()
    rows = {command.name: list(map(row_of, command.options)) for command in commands}
    shared = [row for row in rows[commands[0].name] if all(row in own for own in rows.values())]
    headings = ("option", "meaning", "default")

    yield from ("# Reference: commands", OPENING)
    yield table(("command", "gives"), ((link_to(c.name), prose(c.summary)) for c in commands))
    yield from (
        "Each of them takes:",
        table(headings, [*shared, *rows_of_the_program(commands[0])]),
    )
    for command in commands:
        positionals = (
            option.name.upper() if option.required else f"[{option.name.upper()}]"
            for option in command.options
            if option.positional
        )
        usage = " ".join(["gegen", command.name, *positionals, "[OPTIONS]"])
        yield from (f"## {command.name}", f"`{usage}`: {prose(command.summary)}.")
        own = (row for row in rows[command.name] if row not in shared)
        yield table(headings, sorted(own, key=lambda row: row[0].startswith("`-")))
        yield verbatim(f"gegen {command.name} {command.example}")
