"""Errors about a table that gegen.verify wrote, in the terms of the data that it was given."""

import re
from pathlib import Path

# A user's own text stands in quotation marks, and is matched only to be left as it is.
PARTS = re.compile(
    r'"[^"]*"'
    r"|\bline (?P<line>\d+)(?P<colon>: )?"
    r"|--(?P<option>columns|where) (?:'(?P<quoted>[^']*)'|(?P<pairs>[^\s=]+=[^\s;]*[^\s;,.]))"
    r"|--runs (?P<runs>N)\b"
    r"|(?<![\w-])(?:--(?P<name>columns|where|runs)|-(?P<letter>d))\b"
)


def row_lines(table: Path, height: int) -> list[int]:
    """The line on which each row begins. The header may take several, and so may a quoted cell."""
    starts = []
    in_quotes = False
    for number, line in enumerate(table.read_bytes().splitlines(), 1):
        if not in_quotes:
            starts.append(number)
        in_quotes ^= line.count(b'"') % 2 == 1
    return starts[len(starts) - height :]


def reworded(message: str, table: Path, height: int) -> str:
    """With rows from 0 for the lines of the table, keywords for options, and without its path."""
    if not message.startswith(f"{table}: "):
        return message.replace(str(table), "the data")
    rows = {line: row for row, line in enumerate(row_lines(table, height))}

    def in_python(part: re.Match[str]) -> str:
        if part["line"]:
            row = rows.get(int(part["line"]))
            return "" if row is None else f"row {row}{part['colon'] or ''}"
        if part["option"]:
            return f'{part["option"]}="{part["quoted"] or part["pairs"]}"'
        if part["runs"]:
            return "runs=N"
        if part["letter"]:
            return "the argument d"
        return part["name"] or part[0]

    message = PARTS.sub(in_python, message.removeprefix(f"{table}: "))
    return message.replace("the header has no column", "there is no column", 1)
