"""Expression trees in g, r and d, which the judges evaluate themselves and spell for gegen."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from types import SimpleNamespace
from typing import Any

import mpmath
import numpy as np
from scipy import special

Values = Any  # A NumPy array, a float or an mpf.
SPELLINGS = ["plain", "written", "numpy", "reordered", "defined"]


@dataclass(frozen=True)
class Expr:
    """`op` is "number", a variable, or a key of FUNCTIONS. Build one with operators and `call`."""

    op: str
    args: tuple["Expr", ...] = ()
    value: Fraction = Fraction(0)

    def __add__(self, other: "Operand") -> "Expr":
        return call("+", self, other)

    def __radd__(self, other: "Operand") -> "Expr":
        return call("+", other, self)

    def __sub__(self, other: "Operand") -> "Expr":
        return call("-", self, other)

    def __rsub__(self, other: "Operand") -> "Expr":
        return call("-", other, self)

    def __mul__(self, other: "Operand") -> "Expr":
        return call("*", self, other)

    def __rmul__(self, other: "Operand") -> "Expr":
        return call("*", other, self)

    def __truediv__(self, other: "Operand") -> "Expr":
        return call("/", self, other)

    def __pow__(self, power: int) -> "Expr":
        return call("^", self, power)

    def __neg__(self) -> "Expr":
        return call("neg", self)

    def parts(self) -> Iterator["Expr"]:
        """Every subexpression, the inner ones first."""
        for arg in self.args[:1] if self.op == "typed" else self.args:
            yield from arg.parts()
        yield self

    def uses(self, variable: str) -> bool:
        return any(part.op == variable for part in self.parts())

    def of(self, inner: "Expr") -> "Expr":
        """With `inner` in the place of g."""
        if self.op == "g":
            return inner
        return Expr(self.op, tuple(arg.of(inner) for arg in self.args), self.value)

    def at(self, g: Values, r: Values = math.nan, d: float = math.nan) -> Values:
        """In doubles, with the shape of g and r together."""
        with np.errstate(all="ignore"):
            values = self.evaluate(NUMPY, {"g": np.asarray(g, float), "r": r, "d": float(d)})
        return values + np.zeros(np.broadcast(g, r).shape)

    def precisely_at(self, g: Values, r: Values = math.nan, d: float = math.nan) -> Values:
        """At one point, in mpmath's working precision."""
        return self.evaluate(MPMATH, {"g": mpmath.mpf(g), "r": mpmath.mpf(r), "d": mpmath.mpf(d)})

    def evaluate(self, m: SimpleNamespace, variables: dict[str, Values]) -> Values:
        if self.op == "number":
            return m.number(self.value)
        if self.op == "typed":
            return self.args[0].evaluate(m, variables)
        if not self.args:
            return variables[self.op]
        return FUNCTIONS[self.op].value(m, *(arg.evaluate(m, variables) for arg in self.args))

    def text(self, spelling: str = "plain") -> str:
        speller = Speller(spelling)
        return speller.whole(speller.spell(self))

    def switches(self) -> list["Expr"]:
        """The expressions at whose zeros this one may have a kink, a jump or a cusp."""
        found = [FUNCTIONS[p.op].switches(*p.args) for p in self.parts() if p.args]
        return list(dict.fromkeys(switch for some in found for switch in some))

    def centres(self) -> list["Expr"]:
        """The expressions at whose zeros it is smooth but may be steep or narrow."""
        return [p.args[0] for p in self.parts() if p.args and FUNCTIONS[p.op].is_centred]


Operand = Expr | int | str | Fraction
G, R, D = Expr("g"), Expr("r"), Expr("d")


def number(x: Operand) -> Expr:
    return x if isinstance(x, Expr) else Expr("number", value=Fraction(x))


def call(name: str, *args: Operand) -> Expr:
    return Expr(name, tuple(number(arg) for arg in args))


def typed_as(meaning: Expr, typed: Expr) -> Expr:
    """Two equal expressions: the judge evaluates the first, and gegen is given the second."""
    return call("typed", meaning, typed)


NUMPY = SimpleNamespace(
    **{name: getattr(np, name) for name in ["exp", "expm1", "log", "log1p", "sqrt", "cbrt"]},
    **{name: getattr(np, name) for name in ["sin", "cos", "tanh", "sign", "floor", "where"]},
    atan=np.arctan,
    asinh=np.arcsinh,
    erf=special.erf,
    ncdf=special.ndtr,
    sigmoid=special.expit,
    number=np.float64,
)
MPMATH = SimpleNamespace(
    **{name: getattr(mpmath, name) for name in vars(NUMPY).keys() - {"where", "number", "cbrt"}},
    where=lambda condition, a, b: mpmath.mpf(a if condition else b),
    number=lambda x: mpmath.mpf(x.numerator) / x.denominator,
    cbrt=lambda x: mpmath.sign(x) * mpmath.cbrt(abs(x)),
)


def hermite(m: SimpleNamespace, k: Values, x: Values) -> Values:
    """The orthonormal he_k."""
    before, now = 0 * x, 1 + 0 * x
    for n in range(int(k)):
        before, now = now, (x * now - m.sqrt(n) * before) / m.sqrt(n + 1)
    return now


def gegenbauer(m: SimpleNamespace, degree: Values, z: Values, d: Values) -> Values:
    """The orthonormal Q_ℓ, from z Q_n = b_(n+1) Q_(n+1) + b_n Q_(n−1)."""
    before, now, b = 0 * z, 1 + 0 * z, 0
    for n in range(1, int(degree) + 1):
        following = m.sqrt(n * (n + d - 3) / (2 * n + d - 2) / (2 * n + d - 4) if n > 1 else 1 / d)
        before, now, b = now, (z * now - b * before) / following, following
    return now


@dataclass(frozen=True)
class Function:
    """The forms are format strings of the arguments. An empty one stands for the plain form."""

    value: Callable[..., Values]
    plain: str
    written: str = ""
    numpy: str = ""
    reordered: str = ""
    switches: Callable[..., list[Expr]] = lambda *args: []
    is_centred: bool = False


def smooth(name: str, numpy: str, written: str = "", is_centred: bool = True) -> Function:
    def value(m: SimpleNamespace, x: Values) -> Values:
        return getattr(m, {"Phi": "ncdf"}.get(name, name))(x)

    return Function(value, name + "({0})", written, numpy + "({0})", is_centred=is_centred)


def kinked(value: Callable[..., Values], *forms: str) -> Function:
    """With a kink where its first argument is 0."""
    plain, written, numpy = forms
    return Function(value, plain, written, numpy, switches=lambda x, *rest: [x])


def compared(value: Callable[..., Values], *forms: str) -> Function:
    """With a kink where its first two arguments are equal."""
    plain, written, numpy, reordered = forms
    return Function(value, plain, written, numpy, reordered, lambda a, b, *rest: [a - b])


def centred(value: Callable[..., Values], plain: str, written: str, numpy: str) -> Function:
    return Function(value, plain, written, numpy, is_centred=True)


FUNCTIONS = {
    "typed": Function(lambda m, a, b: a, "{1}"),
    "+": Function(lambda m, a, b: a + b, "({0} + {1})", reordered="({1} + {0})"),
    "-": Function(lambda m, a, b: a - b, "({0} - {1})", reordered="(-{1} + {0})"),
    "*": Function(lambda m, a, b: a * b, "({0}*{1})", reordered="({1}*{0})"),
    "/": Function(lambda m, a, b: a / b, "({0}/{1})", reordered="((1/{1})*{0})"),
    "^": Function(lambda m, a, b: a ** int(b), "({0}^{1})", "pow({0}, {1})", "({0}**{1})"),
    "neg": Function(lambda m, a: -a, "(-{0})"),
    "exp": smooth("exp", "np.exp", "(e^{0})", is_centred=False),
    "expm1": smooth("expm1", "np.expm1", "(exp({0}) - 1)", is_centred=False),
    "log": smooth("log", "np.log", is_centred=False),
    "log1p": smooth("log1p", "np.log1p", "log(1 + {0})", is_centred=False),
    "sin": smooth("sin", "np.sin", is_centred=False),
    "cos": smooth("cos", "np.cos", "sin({0} + pi/2)", is_centred=False),
    "tanh": smooth("tanh", "np.tanh", "((exp(2*{0}) - 1)/(exp(2*{0}) + 1))"),
    "atan": smooth("atan", "np.arctan"),
    "asinh": smooth("asinh", "np.arcsinh"),
    "erf": smooth("erf", "scipy.special.erf", "(1 - erfc({0}))"),
    "Phi": smooth("Phi", "scipy.stats.norm.cdf", "((1 + erf({0}/sqrt(2)))/2)"),
    "sigmoid": smooth("sigmoid", "scipy.special.expit", "(1/(1 + exp(-{0})))"),
    "bump": centred(lambda m, x, k: m.exp(-k * x * x), "exp(-{1}*{0}^2)", "", ""),
    "gelu": centred(
        lambda m, x: x * m.ncdf(x), "gelu({0})", "(0.5*{0}*(1 + erf({0}/sqrt(2))))", "F.gelu({0})"
    ),
    "silu": centred(
        lambda m, x: x * m.sigmoid(x), "silu({0})", "({0}/(1 + exp(-{0})))", "F.silu({0})"
    ),
    "softplus": centred(
        lambda m, x: m.where(x > 0, x, 0) + m.log1p(m.exp(-abs(x))),
        "softplus({0})",
        "log(1 + exp({0}))",
        "np.logaddexp(0, {0})",
    ),
    "sqrt": kinked(lambda m, x: m.sqrt(x), "sqrt({0})", "({0}^0.5)", "np.sqrt({0})"),
    "cbrt": kinked(lambda m, x: m.cbrt(x), "cbrt({0})", "", "np.cbrt({0})"),
    "abs": kinked(lambda m, x: abs(x), "abs({0})", "max({0}, -{0})", "np.abs({0})"),
    "sign": kinked(lambda m, x: m.sign(x), "sign({0})", "(({0} > 0) - ({0} < 0))", "np.sign({0})"),
    "relu": kinked(
        lambda m, x: m.where(x > 0, x, 0), "relu({0})", "(({0} + abs({0}))/2)", "np.maximum({0}, 0)"
    ),
    "leaky_relu": kinked(
        lambda m, x, slope: m.where(x > 0, x, slope * x),
        "leaky_relu({0}, {1})",
        "({0} if {0} > 0 else {1}*{0})",
        "F.leaky_relu({0}, negative_slope={1})",
    ),
    "elu": kinked(
        lambda m, x: m.where(x > 0, x, m.expm1(-abs(x))),
        "elu({0})",
        "({0} > 0 ? {0} : exp({0}) - 1)",
        "F.elu({0})",
    ),
    ">": compared(
        lambda m, a, b: m.where(a > b, 1.0, 0.0),
        "({0} > {1})",
        "step({0} - {1})",
        "np.where({0} > {1}, 1.0, 0.0)",
        "({1} < {0})",
    ),
    "max": compared(
        lambda m, a, b: m.where(a > b, a, b),
        "max({0}, {1})",
        "(-min(-{0}, -{1}))",
        "np.maximum({0}, {1})",
        "max({1}, {0})",
    ),
    "where": compared(
        lambda m, a, b, above, below: m.where(a > b, above, below),
        "where({0} > {1}, {2}, {3})",
        "Piecewise(({2}, {0} > {1}), ({3}, True))",
        "np.where({0} > {1}, {2}, {3})",
        "where({0} <= {1}, {3}, {2})",
    ),
    "clip": Function(
        lambda m, x, low, high: m.where(x < low, low, m.where(x > high, high, x)),
        "clip({0}, {1}, {2})",
        "min(max({0}, {1}), {2})",
        "np.clip({0}, {1}, {2})",
        switches=lambda x, low, high: [x - low, x - high],
    ),
    "floor": Function(
        lambda m, x: m.floor(x),
        "floor({0})",
        "(-ceil(-{0}))",
        "np.floor({0})",
        switches=lambda x: [call("sin", x * Fraction(math.pi))],
    ),
    "he": Function(hermite, "he({0}, {1})"),
    "He": Function(
        lambda m, k, x: hermite(m, k, x) * m.sqrt(math.factorial(int(k))), "He({0}, {1})"
    ),
    "Q": Function(gegenbauer, "Q({0}, {1})"),  # Its third argument is d.
}


class Speller:
    """Spells the expressions of one text. The spelling "defined" gives each call a name."""

    def __init__(self, spelling: str = "plain") -> None:
        self.spelling = spelling
        self.names: dict[str, str] = {}

    def spell(self, e: Expr) -> str:
        if e.op == "number":
            return spell_number(e.value)
        if not e.args:
            return "z" if e.op == "g" and self.spelling == "reordered" else e.op
        if e.op == "typed":
            return self.spell(e.args[1])
        function = FUNCTIONS[e.op]
        form = getattr(function, self.spelling, "") or function.plain
        text = form.format(*(self.spell(arg) for arg in e.args))
        if self.spelling == "defined" and e.op.isalpha():
            return self.names.setdefault(text, "t_" + spell_count(len(self.names)))
        return text

    def whole(self, last: str) -> str:
        lines = [f"{name} = {text}" for text, name in self.names.items()]
        return "; ".join([*lines, f"y = {last}"]) if lines else last


def spell_count(n: int) -> str:
    return "".join(chr(ord("a") + int(digit)) for digit in str(n))


def spell_number(x: Fraction) -> str:
    decimal = (Decimal(x.numerator) / x.denominator).normalize()
    if Fraction(decimal) != x:
        return f"({x.numerator}/{x.denominator})"
    text = f"{decimal:f}" if abs(decimal.adjusted()) < 4 else f"{decimal:e}".replace("+", "")
    return f"({text})" if x < 0 else text


def zeros(f: Callable[[Values], Values], grid: Values) -> Values:
    """The points between those of the sorted grid at which f changes its sign, 0 being a sign."""
    signs = np.sign(f(grid))
    cells = np.flatnonzero((signs[:-1] != signs[1:]) & ~np.isnan(signs[:-1] + signs[1:]))
    low, high, first = grid[cells], grid[cells + 1], signs[cells]
    rows, steps = np.arange(len(cells)), np.linspace(0, 1, 33)
    for _ in range(12 if len(cells) else 0):
        points = low[:, None] + (high - low)[:, None] * steps
        points[:, -1] = high
        changed = np.maximum(np.argmax(np.sign(f(points)) != first[:, None], axis=1), 1)
        low, high = points[rows, changed - 1], points[rows, changed]
    return np.where(f(low) == 0, low, high)


def flanks(e: Expr, roots: Values, r: float, d: float) -> Values:
    """Points on both sides of each zero at which e is so steep that no node would meet the step."""
    slopes, closer = (
        abs(e.at(roots + h, r, d) - e.at(roots - h, r, d)) / (2 * h) for h in (1e-10, 1e-11)
    )
    steep = (slopes > 1e6) & (closer < 2 * slopes)  # A jump has no slope.
    return (roots[steep, None] + np.array([-36, -6, 6, 36]) / slopes[steep, None]).ravel()


def landmarks(
    expressions: list[Expr], low: float, high: float, r: float = math.nan, d: float = math.nan
) -> tuple[Values, Values]:
    """The kinks and the centres of narrow features, for g between low and high. Each is sought on a
    grid that closes in on those of the expressions further inside."""
    grid = np.sinh(np.linspace(np.arcsinh(low), np.arcsinh(high), 4001))
    closing = np.outer([-1, 1], 0.1 * 0.5 ** np.arange(36)).ravel()
    kinks, centres, seen = [np.zeros(0)], [np.zeros(0)], set()
    for part in (part for e in expressions for part in e.parts() if part.args):
        function = FUNCTIONS[part.op]
        sought = [(kinks, switch) for switch in function.switches(*part.args)]
        for found, e in sought + [(centres, part.args[0])] * function.is_centred:
            if e.uses("g") and (found is kinks, e) not in seen:
                seen.add((found is kinks, e))
                found.append(zeros(lambda g, e=e: e.at(g, r, d), grid))  # type: ignore[misc]
                if found is centres:
                    centres[-1] = np.append(centres[-1], flanks(e, centres[-1], r, d))
                near = (found[-1][:200, None] + closing).ravel()
                grid = np.union1d(grid, near[(low < near) & (near < high)])
    return np.unique(np.concatenate(kinks)), np.unique(np.concatenate(centres))
