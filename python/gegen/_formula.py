"""The formulas that gegen writes, as SymPy. This reader knows numbers, names and a few functions,
and runs nothing else."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import sympy

TOKEN = re.compile(r"\d+(?:\.\d*)?(?:e[+-]?\d+)?|[A-Za-z][A-Za-z0-9]*|\S")
SPELLINGS = str.maketrans({"−": "-", "·": "*", "×": "*", "²": "^2", "³": "^3"})
CONSTANTS = {"pi": sympy.pi, "π": sympy.pi, "e": sympy.E, "i": sympy.I}
GREEK = {"λ": "lambda", "β": "beta"}
# SymPy would multiply out the factorial of any size.
LARGEST_GAMMA = 500
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "sqrt": sympy.sqrt,
    "√": sympy.sqrt,
    "exp": sympy.exp,
    "log": sympy.log,
    "erf": sympy.erf,
    "erfc": sympy.erfc,
    "atan": sympy.atan,
    "min": sympy.Min,
    "gamma": lambda x: sympy.gamma(x, evaluate=not (x.is_Number and x > LARGEST_GAMMA)),
    "hyp2f1": lambda a, b, c, z: sympy.hyper((a, b), (c,), z),
}


def approximate(decimal: str) -> Any:
    return sympy.Float(decimal, max(15, len(Decimal(decimal).as_tuple().digits)))


class Reader:
    """Factors side by side are a product, and a function may go without brackets: d log^2 d."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens: list[Any] = TOKEN.findall(text.translate(SPELLINGS))[::-1]

    def take(self, *choices: str) -> str | None:
        return self.tokens.pop() if self.tokens and self.tokens[-1] in choices else None

    def refusal(self) -> ValueError:
        return ValueError(f"{self.text[:60]!r} is not a formula that gegen writes")

    def closed_by(self, bracket: str, inside: Any) -> Any:
        if not self.take(bracket):
            raise self.refusal()
        return inside

    def sum(self) -> Any:
        terms = [self.product()]
        while sign := self.take("+", "-"):
            terms.append(self.product() if sign == "+" else -self.product())
        if not self.take("±"):
            return sympy.Add(*terms)
        self.product()
        return sympy.Float(sympy.Add(*terms))

    def product(self) -> Any:
        """All at once, as SymPy would multiply a number into a single bracket."""
        factors = [-1] if self.take("-") else []
        factors.append(self.power())
        while self.tokens and self.tokens[-1] not in ("+", "-", "±", ")", ",", "|"):
            factors.append(1 / self.power() if self.take("*", "/") == "/" else self.power())
        return sympy.Mul(*factors)

    def exponent(self) -> Any:
        if not self.take("^"):
            return 1
        return -self.power() if self.take("-") else self.power()

    def power(self) -> Any:
        return self.atom() ** self.exponent()

    def atom(self) -> Any:
        if self.take("("):
            return self.closed_by(")", self.sum())
        if self.take("|"):
            return abs(self.closed_by("|", self.sum()))
        if name := self.take(*FUNCTIONS):
            exponent = self.exponent()
            return FUNCTIONS[name](*self.arguments()) ** exponent
        token = self.tokens.pop() if self.tokens else ""
        if not isinstance(token, str):
            return token
        if token[:1].isdecimal():
            # Through Decimal, which has no limit on the number of digits.
            return sympy.Integer(int(Decimal(token))) if token.isdecimal() else approximate(token)
        if token in CONSTANTS:
            return CONSTANTS[token]
        if token.isalpha() and (len(token) == 1 or token in GREEK.values()):
            return sympy.Symbol(GREEK.get(token, token))
        raise self.refusal()

    def arguments(self) -> list[Any]:
        if not self.take("("):
            return [self.atom()]
        arguments = [self.sum()]
        while self.take(","):
            arguments.append(self.sum())
        self.closed_by(")", None)
        return arguments


def read_formula(text: str, first_number: Any = None) -> Any:
    """`first_number` stands in for a number with which the text begins."""
    reader = Reader(text)
    if first_number is not None and re.match(r"[\d.e+-]+(/d| d|$)", text):
        reader.tokens[-1] = first_number
    expression = reader.sum()
    if reader.tokens:
        raise reader.refusal()
    return expression
