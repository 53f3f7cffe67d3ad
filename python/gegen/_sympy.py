"""SymPy expressions in the model language. What is not listed here is refused."""

import keyword
import re
from collections.abc import Collection
from functools import reduce
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from gegen._constants import constant_text
from gegen.errors import InputError

MOST_TERMS = 1000
DOUBLE_BITS = 53
# A symbol of such a name would be read as a constant or a keyword.
TAKEN_NAMES = {"e", "E", "i", "pi", "π", *keyword.kwlist} - {"lambda"}
SAME_NAME = (
    *("exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "sech", "erf", "erfc", "sign", "floor"),
    *("asin", "acos", "atan", "asinh", "acosh", "atanh"),
    *("expm1", "log1p", "exp2", "log2", "log10"),
)
# By the name of SymPy's class. Each {} stands for an argument, which is a name or in parentheses.
FORMS = {
    **{name: name + "({0})" for name in SAME_NAME},
    "Exp1": "e",
    "Pi": "pi",
    "GoldenRatio": "((1 + sqrt(5))/2)",
    "ImaginaryUnit": "i",
    "BooleanTrue": "1",
    "BooleanFalse": "0",
    "UnevaluatedExpr": "{0}",
    "Abs": "abs({0})",
    "ceiling": "ceil({0})",
    "frac": "({0} - floor({0}))",
    "Mod": "mod({0}, {1})",
    "sinc": "sympy.sinc({0})",
    "cot": "(cos({0})/sin({0}))",
    "sec": "(1/cos({0}))",
    "csc": "(1/sin({0}))",
    "coth": "(1/tanh({0}))",
    "csch": "(1/sinh({0}))",
    "acot": "(where({0} < 0, -pi/2, pi/2) - atan({0}))",
    "asec": "acos(1/{0})",
    "acsc": "asin(1/{0})",
    "acoth": "atanh(1/{0})",
    "asech": "acosh(1/{0})",
    "acsch": "asinh(1/{0})",
    "atan2": "atan2({0}, {1})",
    "hypot": "hypot({0}, {1})",
    "logaddexp": "logaddexp({0}, {1})",
    "erf2": "(erf({1}) - erf({0}))",
    "hermite": "H({0}, {1})",
    "hermite_prob": "He({0}, {1})",
    "Heaviside": "heaviside({0}, {1})",
    "Equality": "({0} == {1})",
    "Unequality": "({0} != {1})",
    "StrictLessThan": "({0} < {1})",
    "LessThan": "({0} <= {1})",
    "StrictGreaterThan": "({0} > {1})",
    "GreaterThan": "({0} >= {1})",
    "Not": "logical_not({0})",
    "Implies": "logical_or(logical_not({0}), {1})",
    "ITE": "where({0}, {1}, {2})",
}
# For any number of arguments, two at a time.
FOLDS = {
    "And": "logical_and({}, {})",
    "Or": "logical_or({}, {})",
    "Xor": "logical_xor({}, {})",
    "Max": "max({}, {})",
    "Min": "min({}, {})",
}


def enclosed(text: str) -> str:
    return text if re.fullmatch(r"[\w.]+", text) else f"({text})"


def number_text(number: Any) -> str:
    is_double = number.is_Float and number._prec <= DOUBLE_BITS and 1e-300 < abs(number) < 1e300
    return constant_text(float(number)) if is_double else str(number)


def product_text(factors: list[Any]) -> str:
    def is_below(factor: Any) -> bool:
        return bool(factor.is_Pow and factor.exp.is_Rational and factor.exp < 0)

    above = [printed(factor) for factor in factors if not is_below(factor)]
    below = [power_text(factor.base, -factor.exp) for factor in factors if is_below(factor)]
    return "(" + "/".join(["*".join(above) or "1", *below]) + ")"


def power_text(base: Any, exponent: Any) -> str:
    if exponent == 1:
        return printed(base)
    if exponent == sympy.S.Half:
        return f"sqrt({printed(base)})"
    return f"({printed(base)}**{printed(exponent)})"


def piecewise_text(branches: list[Any]) -> str:
    (value, condition), *earlier = reversed(branches)
    text = printed(value)
    if condition is not sympy.true:
        # Where no branch holds SymPy has no value, and neither has this root.
        text = f"({text} + sqrt(where({printed(condition)}, 0, -1)))"
    for value, condition in earlier:
        text = f"where({printed(condition)}, {printed(value)}, {text})"
    return text


def printed(part: Any) -> str:
    """A name, a number, a call or a text in parentheses."""
    if type(part) is sympy.Symbol:
        return str(part.name)
    if isinstance(part, sympy.Rational | sympy.Float):
        return enclosed(number_text(part))
    if isinstance(part, AppliedUndef) and part.name.isidentifier():
        return f"{part.name}({', '.join(map(printed, part.args))})"
    kind = type(part).__name__ if type(part).__module__.startswith("sympy.") else ""
    if kind == "Piecewise":
        return piecewise_text(list(part.args))
    if kind == "Mul" or (kind == "Pow" and part.exp.is_Rational and part.exp < 0):
        return product_text(list(sympy.Mul.make_args(part)))
    if kind == "Pow":
        return power_text(*part.args)
    if kind not in {*FORMS, *FOLDS, "Add", "log", "Equivalent"}:
        advice = (
            "; try .doit() first" if kind in ("Derivative", "Integral", "Subs", "Limit") else ""
        )
        raise InputError(
            f"the model language has nothing for SymPy's {type(part).__name__}{advice}"
        )
    texts = [printed(argument) for argument in part.args]
    if kind == "Add":
        return f"({' + '.join(texts)})"
    if kind == "log":
        return f"log({texts[0]})" if len(texts) == 1 else f"(log({texts[0]})/log({texts[1]}))"
    if kind == "Equivalent":
        every, some = (reduce(FOLDS[name].format, texts) for name in ("And", "Or"))
        return f"logical_or({every}, logical_not({some}))"
    return reduce(FOLDS[kind].format, texts) if kind in FOLDS else FORMS[kind].format(*texts)


def written_out(expression: Any) -> Any:
    """Without Sum and Product. Outer ones go first, since inner limits may depend on them."""
    budget = MOST_TERMS

    def expand(part: Any) -> Any:
        nonlocal budget
        if not isinstance(part, sympy.Sum | sympy.Product):
            return (
                part.func(*map(expand, part.args)) if part.has(sympy.Sum, sympy.Product) else part
            )
        *inner, (counter, first, last) = part.limits
        if not (first.is_Integer and last.is_Integer and last >= first - 1):
            raise InputError("a Sum or Product needs whole numbers as its limits, the lower first")
        budget -= int(last - first) + 1
        if budget < 0:
            raise InputError(f"the sums and products of a model are limited to {MOST_TERMS} terms")
        body = part.func(part.function, *inner) if inner else part.function
        terms = (expand(body.subs(counter, i)) for i in range(int(first), int(last) + 1))
        return (sympy.Add if isinstance(part, sympy.Sum) else sympy.Mul)(*terms)

    return expand(expression)


def with_numbered_indices(expression: Any) -> Any:
    """x[0], x[1] or x[1], x[2] become g1, g2."""
    entries = expression.atoms(sympy.Indexed)
    if len({entry.base for entry in entries}) > 1 or not all(
        entry.rank == 1 and entry.indices[0].is_Integer and entry.indices[0] >= 0
        for entry in entries
    ):
        raise InputError("Indexed is read as the indices: one base, with one subscript from 0 on")
    shift = int(any(entry.indices[0] == 0 for entry in entries))
    return renamed(expression, {entry: f"g{entry.indices[0] + shift}" for entry in entries})


def renamed(expression: Any, names: dict[Any, str]) -> Any:
    others = {str(symbol) for symbol in expression.free_symbols - set(names)}
    if clash := others.intersection(names.values()):
        raise InputError(f"two different variables would both be {min(clash)}: rename one")
    return expression.xreplace({old: sympy.Symbol(name) for old, name in names.items()})


def with_plain_names(expression: Any, index: str | None, parameters: Collection[str]) -> Any:
    r"""\sigma becomes sigma and x_{1} x_1. The only variable may have any name at all."""
    names = {symbol: re.sub(r"[\\{}]", "", str(symbol.name)) for symbol in expression.free_symbols}
    if len(set(names.values())) < len(names):
        raise InputError("two different symbols have the same name")
    variables = [old for old, name in names.items() if name not in {*parameters, "noise", "r", "d"}]
    for symbol, name in list(names.items()):
        if not name.isidentifier() or name in TAKEN_NAMES:
            if index is None or variables != [symbol]:
                raise InputError(f"a symbol cannot be called {symbol.name}: give it another name")
            names[symbol] = index
    return expression.xreplace({old: sympy.Symbol(name) for old, name in names.items()})


def body_of(
    function: Any, index: str, symbols: Collection[str], parameters: Collection[str]
) -> Any:
    """The variables of a Lambda are the indices, but for those that are symbols or parameters."""
    variables = [old for old in function.variables if old.name not in {*symbols, *parameters}]
    names = [index] if len(variables) == 1 else [f"{index}{i + 1}" for i in range(len(variables))]
    return renamed(function.expr, dict(zip(variables, names, strict=True)))


def model_text(
    expression: Any,
    index: str | None = None,
    symbols: Collection[str] = (),
    parameters: Collection[str] = (),
) -> str:
    """`index` names the variable, where the text is a function of one."""
    if isinstance(expression, sympy.FunctionClass) and index is not None:
        expression = expression(sympy.Symbol(index))
    if isinstance(expression, sympy.MatrixBase | sympy.Tuple | sympy.NDimArray):
        return ",".join(map(model_text, expression))
    if isinstance(expression, sympy.Lambda) and index is not None:
        expression = body_of(expression, index, symbols, parameters)
    if isinstance(expression, sympy.Poly):
        expression = expression.as_expr()
    if isinstance(expression, sympy.Rational | sympy.Float):
        return str(expression)
    if not isinstance(expression, sympy.Basic):
        raise InputError(f"the model language has nothing for {type(expression).__name__}")
    expression = with_numbered_indices(written_out(expression))
    if all(isinstance(symbol, sympy.Symbol) for symbol in expression.free_symbols):
        expression = with_plain_names(expression, index, parameters)
    return printed(expression)
