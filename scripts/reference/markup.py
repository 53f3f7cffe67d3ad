"""Plain text as Markdown. A page is a series of blocks, which blank lines part."""

import re
import textwrap
from collections.abc import Iterable, Sequence

# An underscore within a word is safe as it stands.
MARKUP = re.compile(r"[*\\<$~]|(?<![^\W_])_|_(?![^\W_])|\](?=\()")


def prose(text: str) -> str:
    """Keeps what is between backticks as code, and makes a link of each page that is named."""
    parts = re.split(r"(`[^`]*`)", text)
    parts[::2] = (
        re.sub(r"docs/([\w/-]+\.md)", r"[\1](../\1)", MARKUP.sub(r"\\\g<0>", part))
        for part in parts[::2]
    )
    return "".join(parts)


def verbatim(text: str) -> str:
    return textwrap.indent(textwrap.dedent(text), "    ")


def link_to(heading: str, text: str = "") -> str:
    anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
    return f"[`{text or heading}`](#{anchor})"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Nothing if there are no rows."""
    lines = [
        "| " + " | ".join(cell.replace("|", r"\|").replace("\n", " ") for cell in row) + " |"
        for row in (headings, *rows)
    ]
    return "\n".join([lines[0], "|---" * len(headings) + "|", *lines[1:]]) if lines[1:] else ""
