"""Formulas of the model language as a graph, and their text."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import count
from numbers import Real
from typing import Any

import numpy

from gegen._constants import constant_text
from gegen.errors import InputError

COMPARISONS = {"<", "<=", ">", ">=", "==", "!="}
OPERATORS = {"+", "-", "*", "/", "**"} | COMPARISONS
CONDITIONS = COMPARISONS | {"logical_and", "logical_or", "logical_xor", "logical_not"}
LAWS = {
    *("normal", "laplace", "uniform", "student", "bernoulli", "signed", "poisson"),
    *("hard", "hard_sphere", "mix"),
}
# A part that occurs twice gets a name if it is longer than this, and any part that is nested
# deeper, since the language limits both the length and the nesting.
LONGEST_REPEATED = 60
DEEPEST = 50
MOST_TERMS = 100_000


class Term:
    """A name or a constant if it has no arguments, and else an operator or a function.

    `samples` numbers the members of a batch on which it depends. The arithmetic is what NumPy
    needs for its sums and matrix products.
    """

    __slots__ = ("arguments", "head", "is_condition", "samples", "value")

    def __init__(self, head: str, *arguments: Any, value: float | None = None) -> None:
        self.head = head
        self.arguments: tuple[Term, ...] = tuple(map(as_term, arguments))
        self.value = value
        self.is_condition = head in CONDITIONS
        self.samples: frozenset[int] = frozenset().union(*(a.samples for a in self.arguments))

    def as_number(self) -> Term:
        if not self.is_condition:
            return self
        return Term("*", 1, self) if self.arguments else as_term(self.value)

    def __add__(self, other: object) -> Term:
        return Term("+", self.as_number(), as_term(other).as_number())

    def __mul__(self, other: object) -> Term:
        return Term("*", self, other)

    __radd__ = __add__
    __rmul__ = __mul__


def variable(name: str, sample: int | None = None) -> Term:
    term = Term(name)
    term.samples = frozenset(() if sample is None else (sample,))
    return term


def is_whole(term: Term) -> bool:
    """Whether its form shows that it takes only whole values."""
    if not term.arguments:
        return term.value is not None and term.value % 1 == 0
    parts = term.arguments[1:] if term.head == "where" else term.arguments
    return (
        term.is_condition
        or term.head in ("trunc", "argmax", "argmin")
        or (term.head in ("+", "-", "*", "where") and all(map(is_whole, parts)))
    )


def as_term(value: Any) -> Term:
    if isinstance(value, Term):
        return value
    if isinstance(value, bool | numpy.bool_):
        term = Term(str(int(value)), value=float(value))
        term.is_condition = True
        return term
    if not isinstance(value, Real):
        raise InputError(f"a model cannot hold a value of type {type(value).__name__}")
    if isinstance(value, int | numpy.integer | Fraction):
        text = str(value)
    else:
        # The shortest decimal of a float32 is what its user typed.
        number = float(str(value))
        text = constant_text(number) if math.isfinite(number) else str(number)
    is_plain = text.replace(".", "").isalnum()
    return Term(text if is_plain else f"({text})", value=float(value))


def in_order(result: Term) -> Iterator[Term]:
    """Each term once, after its arguments."""
    seen: set[Term] = set()
    stack = [(result, False)]
    while stack:
        term, is_ready = stack.pop()
        if is_ready:
            yield term
        elif term not in seen:
            seen.add(term)
            stack += [(term, True), *((argument, False) for argument in reversed(term.arguments))]
        if len(seen) > MOST_TERMS:
            raise InputError(f"a function is limited to {MOST_TERMS} operations")


def distinct_parts(result: Term) -> list[tuple[str, tuple[int, ...]]]:
    """The heads, each with the places of its arguments. Two draws from one law stay two."""
    places: dict[Term, int] = {}
    parts: dict[tuple[str, tuple[int, ...], Term | None], int] = {}
    for term in in_order(result):
        if term.value is not None and not math.isfinite(term.value):
            raise InputError(f"a model cannot hold the constant {term.value}")
        arguments = tuple(places[argument] for argument in term.arguments)
        draw = term if arguments and term.head in LAWS else None
        places[term] = parts.setdefault((term.head, arguments, draw), len(parts))
    return [(head, arguments) for head, arguments, _ in parts]


def text_of(result: Term) -> str:
    """Every operation stands in parentheses, so no rule of precedence matters."""
    parts = distinct_parts(result)
    uses = Counter(place for _, arguments in parts for place in arguments)
    taken = {head for head, _ in parts}
    names = (f"t{i}" for i in count(1) if f"t{i}" not in taken)
    statements: list[str] = []
    texts: list[str] = []
    depths: list[int] = []
    is_drawn: list[bool] = []
    for place, (head, arguments) in enumerate(parts):
        inner = [texts[i] for i in arguments]
        depth = max((depths[i] + 1 for i in arguments), default=0)
        is_drawn.append(bool(arguments) and (head in LAWS or any(is_drawn[i] for i in arguments)))
        if is_drawn[-1] and uses[place] > 1:
            raise InputError(
                "a draw from a label law may be used once; the argument noise may be used often"
            )
        if head not in OPERATORS:
            text = f"{head}({', '.join(inner)})" if inner else head
        else:
            text = f"({inner[0]} {head} {inner[1]})" if len(inner) == 2 else f"({head}{inner[0]})"
        if place == len(parts) - 1 and head in OPERATORS:
            text = text[1:-1]
        elif depth > DEEPEST or (uses[place] > 1 and len(text) > LONGEST_REPEATED):
            name = next(names)
            statements.append(f"{name} = {text}")
            text, depth = name, 0
        texts.append(text)
        depths.append(depth)
    return "; ".join([*statements, texts[-1]])
