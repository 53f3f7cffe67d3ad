"""The keywords of the commands: their names in Python, and their types."""

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from os import PathLike
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from gegen import _core
from gegen._fields import attribute_of

if TYPE_CHECKING:
    import numpy


class Symbolic(Protocol):
    """A SymPy expression."""

    @property
    def free_symbols(self) -> Any: ...


# Text may be a formula, such as "1/3" or "d^(3/4)".
Number: TypeAlias = (
    "float | str | Fraction | Decimal | numpy.integer[Any] | numpy.floating[Any] | Symbolic"
)
Numbers: TypeAlias = "Number | Iterable[Number]"
Whole: TypeAlias = "int | numpy.integer[Any]"
Function: TypeAlias = "str | Callable[..., Any] | Symbolic"
Vector: TypeAlias = "str | Iterable[Number | complex]"
Path: TypeAlias = str | bytes | PathLike[str] | PathLike[bytes]
Pairs: TypeAlias = str | Mapping[str, object]
Runs: TypeAlias = Path | Mapping[str, Any] | Iterable[Any]

ALGORITHMS = (
    *("spectral", "unfolding", "sgd", "smoothing", "partial-trace"),
    *("sequential", "detection", "kernel", "amp"),
)
# By "command option", or for every command by the option.
CHOICES = {
    "curve algorithm": ("spectral", "sgd", "kernel", "amp", "bayes"),
    "simulate algorithm": (*ALGORITHMS, "spectrum"),
    "verify algorithm": ALGORITHMS,
    "planted kind": ("wigner", "wishart", "tensor", "submatrix", "clique", "subgraph"),
    "transform weights": ("xi", "optimal"),
    "null": ("average", "independent"),
    "loss": ("correlation", "squared"),
    "deepsets flow loss": ("correlation", "full"),
    "deepsets flow method": ("both", "quadrature", "ode"),
    "deepsets simulate loss": ("both", "correlation", "full"),
    "verify level": ("quick", "full"),
    "verify shared-data": ("yes", "no"),
    "verify only": (
        *("spectra", "detection", "curves", "escapes", "kernels", "amp", "slopes"),
        *("multi-index", "groups", "deepsets", "planted"),
    ),
}
# Words that an option takes beside other text.
WORDS = {
    "input": ("gaussian", "sphere", "ball", "hypercube"),
    "prior": ("gaussian", "rademacher"),
    "group": ("orthogonal", "permutation", "signed-permutation", "cyclic", "dihedral"),
}
# Where what an option takes does not tell its type.
TYPES = {
    **dict.fromkeys(
        ("digits", "max-degree", "threads", "points", "trials", "first-trial"), "Whole"
    ),
    **dict.fromkeys(("alpha", "y", "transform radius", "curve samples"), "Numbers"),
    **dict.fromkeys(("simulate dimension", "simulate samples", "weights"), "Numbers"),
    **dict.fromkeys(("timeout", "effort"), "float"),
    **dict.fromkeys(("out", "spec"), "Path"),
    **dict.fromkeys(("columns", "where"), "Pairs"),
    "evaluate at": "Numbers | Iterable[Iterable[Number]]",
    "deepsets model size": "Numbers",
    "given": "str | Iterable[str | Whole]",
    "file": "Runs",
    "fit": "str",
    "set": "str | Mapping[Any, Number]",
}
SWEPT_SET = "str | Mapping[Any, Numbers]"
BY_WHAT_IT_TAKES = {
    "model": "Function",
    "formula": "Function",
    "vector": "Vector",
    "name": "str",
    "input_law": "str",
}
NEVER_SWEPT = ("text", "model", "vector")


def keyword_of(option: _core.Option) -> str:
    return option.letter or long_keyword_of(option)


def long_keyword_of(option: _core.Option) -> str:
    return attribute_of(option.name.replace("-", "_"))


def entry_in(table: Mapping[str, Any], command: str, option: str) -> Any:
    return table.get(f"{command} {option}", table.get(option))


def literal(words: Iterable[str]) -> str:
    return "Literal[" + ", ".join(f'"{word}"' for word in words) + "]"


def keyword_type(command: str, option: _core.Option, *, in_sweep: bool = False) -> str:
    """As it stands in a stub, without None."""
    if option.is_flag:
        return "bool"
    if option.name == "set" and in_sweep:
        return SWEPT_SET
    if choices := entry_in(CHOICES, command, option.name):
        single = literal(choices) + (" | bool" if "yes" in choices else "")
    elif own := entry_in(TYPES, command, option.name):
        return str(own)
    else:
        words = WORDS.get(option.name) or option.words
        single = BY_WHAT_IT_TAKES.get(option.takes, "Number")
        single = f"{literal(words)} | {single}" if words else single
    if not in_sweep or option.takes in NEVER_SWEPT:
        return single
    return "Numbers" if single == "Number" else f"{single} | Iterable[{single}]"
