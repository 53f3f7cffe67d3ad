"""SymPy expressions in the model language, where a condition is 0 or 1."""

from typing import Any

from sympy.printing.str import StrPrinter


class ModelPrinter(StrPrinter):  # type: ignore[misc]
    def _call(self, name: str, expression: Any) -> str:
        return f"{name}({self.stringify(expression.args, ', ')})"

    def _print_Abs(self, expression: Any) -> str:
        return self._call("abs", expression)

    def _print_Max(self, expression: Any) -> str:
        return self._call("max", expression)

    def _print_Min(self, expression: Any) -> str:
        return self._call("min", expression)

    def _print_And(self, expression: Any) -> str:
        return self._call("min", expression)

    def _print_Or(self, expression: Any) -> str:
        return self._call("max", expression)

    def _print_Not(self, expression: Any) -> str:
        return f"(1 - {self._print(expression.args[0])})"

    def _print_hermite(self, expression: Any) -> str:
        return self._call("H", expression)

    def _print_hermite_prob(self, expression: Any) -> str:
        return self._call("He", expression)

    def _print_Exp1(self, _: Any) -> str:
        return "e"

    def _print_ImaginaryUnit(self, _: Any) -> str:
        return "i"

    def _print_BooleanTrue(self, _: Any) -> str:
        return "1"

    def _print_Relational(self, expression: Any) -> str:
        return f"({self._print(expression.lhs)} {expression.rel_op} {self._print(expression.rhs)})"

    def _print_Heaviside(self, expression: Any) -> str:
        at_zero = self._print(expression.func(0, *expression.args[1:]))
        x = self._print(expression.args[0])
        return f"(({x} >= 0)*({at_zero}) + ({x} > 0)*(1 - {at_zero}))"

    def _print_Piecewise(self, expression: Any) -> str:
        # Where no branch holds SymPy has no value, so the model is refused there too.
        text = "log(-1)"
        for branch, condition in reversed(expression.args):
            holds = self._print(condition)
            value = self._print(branch)
            text = f"({value})" if holds == "1" else f"({holds}*({value}) + (1 - {holds})*{text})"
        return text


def model_text(expression: object) -> str:
    return str(ModelPrinter().doprint(expression))
