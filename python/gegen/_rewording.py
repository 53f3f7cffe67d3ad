"""The program's messages in Python's terms: keywords for flags, and rows for the lines of a table
that gegen.verify wrote."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from gegen import _core
from gegen._arguments import COMMANDS
from gegen._fields import attribute_of
from gegen._keywords import CHOICES, WORDS
from gegen.errors import InputError, NotReached

OPTIONS = [option for command in COMMANDS.values() for option in command.options]
SWITCHES = {option.name for option in OPTIONS if option.is_flag}
NAMES = {option.name for option in OPTIONS} | {option.letter for option in OPTIONS} - {""}
# The words that a message may give an option as its value.
VALUES = {"d": {"d"}, "transform": {"y"}, "start": {"random"}}
for key, words in (CHOICES | WORDS).items():
    VALUES.setdefault(key.split()[-1], set()).update(words)

# A user's text is in quotation marks, or on a line of its own above a pointer. That, and a command
# for the shell, are matched only to be left as they are.
KEPT = r"""(?<!\w)"[^"\n]*"|(?<!\w)'.*?'(?!\w)|^ .*\n *\^|\bgegen \w+ \w+ ['"].*"""
FLAG = (
    r"(?:(?<!\S)|(?<=\s\()|(?<=^\())(?:--(?P<name>[a-z][\w-]+|y)|-(?P<letter>[A-Za-z]))(?![\w^*/(-])"
    r"(?P<gap> (?:'(?P<quoted>[^']*)'|(?P<value>[^\s;()]*[^\s;,.:()])))?"
)
UNKNOWN_OPTION = re.compile(r"^unknown option (.*)")
LINE = r"\bline (?P<line>\d+)(?P<colon>: )?"


def with_value(name: str, value: str, is_quoted: bool) -> str | None:
    """None if the word after a flag is not its value, but the sentence going on."""
    keyword = attribute_of(name.replace("-", "_"))
    if name == "set" and "=" in value:
        parameter, _, number = value.partition("=")
        return f'set={{"{parameter}": {number}}}'
    if is_quoted or "=" in value or value.partition(":")[0] in VALUES.get(name, ()):
        return f'{keyword}="{value}"'
    if name == "prior" and ":" in value:
        return f'{keyword}="{value}"'
    return f"{keyword}={value}" if re.fullmatch(r"[A-Z]+|\d[\d.]*", value) else None


class Rewording:
    def __init__(self, typed: Iterable[str] = ()) -> None:
        # What was typed may also be repeated without quotation marks.
        own = [re.escape(text) for text in typed if re.search(r"\S\s+-|\(-", text)]
        self.parts = re.compile("|".join([*own, KEPT, FLAG, LINE]), re.MULTILINE)

    def line(self, part: re.Match[str]) -> str:
        return part[0]

    def flag(self, part: re.Match[str]) -> str:
        name, value = part["name"] or part["letter"], part["quoted"] or part["value"]
        if name == "format" and value:
            return f'render("{value}")'
        if name not in NAMES:
            return part[0]
        has_value = value and name not in SWITCHES
        if has_value and (whole := with_value(name, value, part["quoted"] is not None)):
            return whole
        keyword = attribute_of(name.replace("-", "_")) + ("=True" if name in SWITCHES else "=")
        return keyword + self.parts.sub(self.part, part["gap"] or "")

    def part(self, part: re.Match[str]) -> str:
        if part["name"] or part["letter"]:
            return self.flag(part)
        return self.line(part) if part["line"] else part[0]

    def __call__(self, message: str) -> str:
        if unknown := UNKNOWN_OPTION.match(message):
            return "unknown keyword " + unknown[1].replace("-", "_")
        return self.parts.sub(self.part, message)

    def around(self, compute: Callable[[], _core.Result]) -> _core.Result:
        """The result of a computation, or its error, in these words."""
        try:
            native = compute()
        except (InputError, NotReached) as error:
            error.args = (self(str(error)),)
            raise
        native.reword(lambda message: os.fsencode(self(os.fsdecode(message))))
        return native


class RowRewording(Rewording):
    """For a table of this height that was written from a user's data. Rows count from 0."""

    def __init__(self, typed: Iterable[str], table: Path, height: int) -> None:
        super().__init__(typed)
        self.table = str(table)
        # The header may take several lines, and so may a quoted cell.
        starts = []
        in_quotes = False
        for number, line in enumerate(table.read_bytes().splitlines(), 1):
            if not in_quotes:
                starts.append(number)
            in_quotes ^= line.count(b'"') % 2 == 1
        self.rows = {line: row for row, line in enumerate(starts[len(starts) - height :])}

    def line(self, part: re.Match[str]) -> str:
        row = self.rows.get(int(part["line"]))
        if row is None:
            return "" if part["colon"] else "the header"
        return f"row {row}{part['colon'] or ''}"

    def __call__(self, message: str) -> str:
        message = message.replace(f"{self.table}: ", "").replace(self.table, "the data")
        return (
            super().__call__(message).replace("the header has no column", "there is no column", 1)
        )
