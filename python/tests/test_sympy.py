"""The library's reading of a printed expression is compared with SymPy's own value."""

import pytest
import sympy
from sympy import Rational, Symbol

import gegen
from gegen._arguments import MODEL, as_text

a, g, k, j = sympy.symbols("a g k j")
x = sympy.IndexedBase("x")
POINTS = [Rational(-5, 2), Rational(-1, 3), 0, Rational(1, 2), 1, Rational(7, 4)]


def flag(condition):
    return sympy.Piecewise((1, condition), (0, True))


@pytest.mark.parametrize(
    "expression",
    [
        flag(sympy.Xor(a > 0, a > -1, a >= 1)) + 2 * flag(sympy.Implies(a > 0, a > 1)),
        flag(sympy.Equivalent(a > 0, a**2 > 1)) + 2 * flag(~((a > 0) & (a < 1)) | sympy.Ne(a, 1)),
        flag(sympy.ITE(a > 0, a > 1, sympy.Eq(a, 0))),
        sympy.sinc(a) + sympy.acot(a) + sympy.atan2(a, -1) + sympy.sec(a) + sympy.erfc(a),
        sympy.Mod(a, Rational(-2, 3)) + sympy.frac(a) + sympy.floor(a) * sympy.ceiling(a),
        sympy.Heaviside(a) + sympy.Heaviside(a - 1, Rational(1, 5)) + sympy.Max(a, -a / 2, 1),
        sympy.Piecewise((sympy.log(a), a > 0), (sympy.sqrt(-a), True)),
        sympy.Piecewise((a, a > 1), (2, a**2 < 9)),
        sympy.log(a + 3, 2, evaluate=False) - 1 / (a + 3) ** Rational(2, 3) / (a + 4) + 2**-a,
        sympy.Sum(a**j * k, (j, 1, k), (k, 1, 3)) + sympy.Product(a + k, (k, 0, 2)),
        sympy.hermite(3, a, evaluate=False) - sympy.hermite_prob(4, a, evaluate=False),
    ],
    ids=str,
)
def test_an_expression_keeps_its_meaning(expression):
    rows = gegen.exponents(g + expression, set={a: POINTS}, max_degree=0).sweep
    expected = [float(expression.subs(a, point).doit()) for point in POINTS]
    assert [row.hermite[0].mu for row in rows] == pytest.approx(expected, abs=1e-8)


def test_variables_may_have_any_name():
    u, v, sigma = Symbol("u'"), Symbol("e"), Symbol(r"\sigma")
    for model in (u**3, v**3, sympy.Dummy("a b") ** 3, sympy.Lambda(k, k**3), sympy.Poly(g**3)):
        assert gegen.exponents(model, max_degree=1).hermite[1].mu == 3
    assert gegen.exponents(sigma * u, set={sigma: 2}, max_degree=1).hermite[1].mu == 2
    assert as_text(sympy.tanh, MODEL) == "tanh(g)"
    assert as_text(sympy.Lambda((v, u), v / u), MODEL) == "(g1/g2)"
    for first in (0, 1):
        parity = sympy.Product(x[k], (k, first, first + 2))
        assert gegen.leap(parity, input="hypercube").sq_leap == 3


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        (sympy.bernoulli(g), "nothing for SymPy's bernoulli"),
        (sympy.DiracDelta(g), "DiracDelta"),
        (sympy.Derivative(g**2, g), "doit"),
        (g + sympy.EulerGamma, "EulerGamma"),
        (g * Symbol("pi"), "another name"),
        (g * Symbol("1+g"), "another name"),
        (g - sympy.Dummy("g"), "same name"),
        (sympy.Sum(g**k, (k, 1, 10**9)), "limited to"),
        (sympy.Sum(g**k, (k, 1, sympy.oo)), "whole numbers"),
        (x[1] * sympy.IndexedBase("w")[1], "one base"),
        (sympy.Piecewise((g, g > 0)), "undefined|not defined|negative"),
    ],
    ids=str,
)
def test_the_rest_is_refused(expression, cause):
    with pytest.raises(gegen.InputError, match=cause):
        gegen.exponents(expression)
