from typing import Any

version: str
most_points: int

class Option:
    name: str
    help: str
    fallback: str
    required: bool
    letter: str
    positional: bool

class Command:
    name: str
    summary: str
    options: list[Option]

class Result:
    status: int
    def render(self, format: str, /) -> str: ...
    def table_json(self) -> str: ...
    def figure(self) -> list[dict[str, Any]]: ...

def commands() -> list[Command]: ...
def run(command: str, arguments: dict[str, bytes], /) -> Result: ...
def read_list(name: str, text: str, /) -> list[float]: ...
def main(words: list[bytes], /) -> int: ...
