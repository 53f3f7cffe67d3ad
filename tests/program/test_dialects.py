"""Random expressions, printed in each dialect, have the values that NumPy gives them."""

import math
import random
from types import SimpleNamespace

import numpy as np
import pytest
import sympy

import gegen

POINTS = np.random.default_rng(3).normal(size=(6, 3)).round(3) * [1, 1.5, 2]
ERF = np.vectorize(math.erf)


def logistic(x):
    return 1 / (1 + np.exp(-x))


def elu(x, alpha):
    return np.where(x > 0, x, alpha * np.expm1(x))


def tanh_gelu(x):
    return x / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3)))


# The value in NumPy, and the spellings in NumPy, PyTorch, JAX and MATLAB.
NUMBERS = [
    (lambda a, b: a + b, "({0} + {1})", "{0}.add({1})", "({0} + {1})", "({0} + {1})"),
    (
        lambda a, b: a - 2 * b,
        "({0} - 2*{1})",
        "torch.sub({0}, {1}, alpha=2)",
        None,
        "({0} - 2.*{1})",
    ),
    (lambda a, b: a * b, "({0}*{1})", "{0}.mul({1})", "jnp.multiply({0}, {1})", "({0}.*{1})"),
    (
        lambda a, b: a / (2 + b**2),
        "({0}/(2 + {1}**2))",
        "{0}.div(2 + {1}.pow(2))",
        None,
        "({0}./(2 + {1}.^2))",
    ),
    (lambda a: -(a**2), "(-{0}**2)", "{0}.square().neg()", "(-jnp.square({0}))", "(-{0}.^2)"),
    (
        np.maximum,
        "np.maximum({0}, {1})",
        "torch.max({0}, {1})",
        "jax.lax.max({0}, {1})",
        "max({0}, {1})",
    ),
    (
        np.logaddexp,
        "np.logaddexp({0}, {1})",
        "torch.logaddexp({0}, {1})",
        "jnp.logaddexp({0}, {1})",
        None,
    ),
    (
        lambda a, b: np.arctan2(a + 0.1234, b),
        "np.arctan2({0} + 0.1234, {1})",
        "torch.atan2({0} + 0.1234, {1})",
        None,
        "atan2({0} + 0.1234, {1})",
    ),
    (np.hypot, "np.hypot({0}, {1})", None, "jnp.hypot({0}, {1})", "hypot({0}, {1})"),
    (
        lambda a: a % -0.71237,
        "({0} % -0.71237)",
        "{0}.remainder(-0.71237)",
        None,
        "mod({0}, -0.71237)",
    ),
    (
        lambda a: np.fmod(a, 0.71237),
        "np.fmod({0}, 0.71237)",
        "{0}.fmod(0.71237)",
        None,
        "rem({0}, 0.71237)",
    ),
    (lambda a: a // 0.71237, "({0} // 0.71237)", None, "jnp.floor_divide({0}, 0.71237)", None),
    (
        lambda a: np.trunc(a * np.pi),
        "({0}*np.pi).astype(int)",
        "({0}*math.pi).long()",
        None,
        "fix({0}*pi)",
    ),
    (
        lambda a: np.round(a * np.e, 1),
        "np.round({0}*np.e, 1)",
        "({0}*math.e).round(decimals=1)",
        None,
        None,
    ),
    (
        lambda a: np.ceil(a * np.pi),
        "np.ceil({0}*np.pi)",
        None,
        "jnp.ceil({0}*jnp.pi)",
        "ceil({0}*pi)",
    ),
    (
        lambda a: np.clip(a, -0.5, None),
        "np.clip({0}, -0.5, None)",
        "{0}.clamp(min=-0.5)",
        "jnp.clip({0}, min=-0.5)",
        None,
    ),
    (lambda a: np.clip(a, None, 1), "{0}.clip(max=1)", "{0}.clamp_max(1)", None, "min({0}, 1)"),
    (np.sinc, "np.sinc({0})", "{0}.sinc()", "jnp.sinc({0})", "sinc({0})"),
    (lambda a: np.cbrt(a + 0.1234), "np.cbrt({0} + 0.1234)", None, "jnp.cbrt({0} + 0.1234)", None),
    (np.arcsinh, "np.arcsinh({0})", "{0}.asinh()", None, "asinh({0})"),
    (
        lambda a: np.arccos(np.sin(a) / 2),
        "np.arccos(np.sin({0})/2)",
        "({0}.sin()/2).acos()",
        None,
        "acos(sin({0})/2)",
    ),
    (
        lambda a: 1 - ERF(a),
        None,
        "torch.special.erfc({0})",
        "jax.scipy.special.erfc({0})",
        "erfc({0})",
    ),
    (
        lambda a: (1 + ERF((a - 1) / 8**0.5)) / 2,
        None,
        None,
        "jax.scipy.stats.norm.cdf({0}, 1, 2)",
        "normcdf({0}, 1, 2)",
    ),
    (
        lambda a: np.where(a > 0, np.sqrt(a), 0),
        "np.where({0} > 0, np.sqrt({0}), 0)",
        "{0}.sqrt().where({0} > 0, 0)",
        None,
        None,
    ),
    (lambda a: np.where(a, 1.0, 2), "np.where({0}, 1., 2)", None, "jnp.where({0}, 1., 2)", None),
    (lambda a: np.clip(a, 0, 6), None, "F.relu6({0})", "jax.nn.relu6({0})", None),
    (lambda a: np.clip(a, -1, 1), None, "F.hardtanh({0})", "jax.nn.hard_tanh({0})", None),
    (
        lambda a: np.clip(a / 6 + 0.5, 0, 1),
        None,
        "F.hardsigmoid({0})",
        "jax.nn.hard_sigmoid({0})",
        None,
    ),
    (
        lambda a: a * np.clip(a / 6 + 0.5, 0, 1),
        None,
        "nn.Hardswish()({0})",
        "jax.nn.hard_silu({0})",
        None,
    ),
    (
        lambda a: np.where(a > 0, a, a / 5),
        None,
        "nn.LeakyReLU(0.2)({0})",
        "jax.nn.leaky_relu({0}, negative_slope=0.2)",
        None,
    ),
    (lambda a: elu(a, 2), None, "F.elu({0}, alpha=2.)", "jax.nn.elu({0}, 2)", None),
    (lambda a: 2 * elu(a / 2, 1), None, "F.celu({0}, 2)", "jax.nn.celu({0}, alpha=2)", None),
    (
        lambda a: 1.0507009873554805 * elu(a, 1.6732632423543772),
        None,
        "F.selu({0})",
        "jax.nn.selu({0})",
        None,
    ),
    (tanh_gelu, None, "F.gelu({0}, approximate='tanh')", "jax.nn.gelu({0})", None),
    (
        lambda a: a / 2 * (1 + ERF(a / 2**0.5)),
        None,
        "F.gelu({0})",
        "jax.nn.gelu({0}, approximate=False)",
        None,
    ),
    (lambda a: np.logaddexp(0, 2 * a) / 2, None, "F.softplus({0}, beta=2)", None, None),
    (lambda a: a * np.tanh(np.logaddexp(0, a)), None, "F.mish({0})", "jax.nn.mish({0})", None),
    (lambda a: a * logistic(a), None, "F.silu({0})", "jax.nn.swish({0})", None),
    (lambda a: -np.logaddexp(0, -a), None, "F.logsigmoid({0})", "jax.nn.log_sigmoid({0})", None),
    (lambda a: a / (1 + abs(a)), None, "F.softsign({0})", "jax.nn.soft_sign({0})", None),
    (lambda a: a - np.clip(a, -0.5, 0.5), None, "F.softshrink({0})", None, None),
    (
        lambda a: np.where(abs(a) > 0.3123, a, 0),
        None,
        "F.hardshrink({0}, lambd=0.3123)",
        None,
        None,
    ),
    (lambda a: np.where(a > 0.1234, a, 2), None, "F.threshold({0}, 0.1234, 2)", None, None),
    (lambda a: (a + np.sqrt(a**2 + 4)) / 2, None, None, "jax.nn.squareplus({0})", None),
    (
        lambda a: np.select([a < -1, a < 1], [0, (a + 1) ** 2 / 4], a),
        None,
        None,
        "jax.nn.sparse_plus({0})",
        None,
    ),
    (
        lambda a, b: logistic(b - a),
        None,
        "F.softmax(torch.stack([{0}, {1}]), dim=0)[1]",
        None,
        None,
    ),
    (lambda a, b: 1 * (b > a), "np.argmax([{0}, {1}], axis=0)", None, None, None),
    (
        lambda a, b: 1.0 * ((a > 0.1234) & ~(b > 1.1234)),
        "(({0} > 0.1234) & ~({1} > 1.1234)).astype(float)",
        "({0}.gt(0.1234)*{1}.le(1.1234)).float()",
        None,
        "double({0} > 0.1234 & ~({1} > 1.1234))",
    ),
    (
        lambda a, b: 1.0 * ((a < 0.1234) | (b > 1.1234)),
        "(1.*(({0} < 0.1234) | ({1} > 1.1234)))",
        None,
        "jnp.logical_or({0} < 0.1234, {1} > 1.1234).astype(jnp.float32)",
        "double({0} < 0.1234 || {1} > 1.1234)",
    ),
    (
        lambda a, b: 1.0 * ((a < 0.1234) ^ (b < 0.1234)),
        "(1.*(({0} < 0.1234) ^ ({1} < 0.1234)))",
        None,
        None,
        "double(xor({0} < 0.1234, {1} < 0.1234))",
    ),
]
DIALECTS = {
    "numpy": (1, lambda k: f"x[:, {k}]", "lambda x: {}"),
    "torch": (2, lambda k: f"h[..., {k}]", "def forward(self, h):\n    y = {}\n    return y"),
    "jax": (3, lambda k: f"z[{k}]", "{}"),
    "matlab": (4, lambda k: f"X(:, {k + 1})", "f = @(X) {}; % a comment"),
}


def values_of(model):
    result = gegen.evaluate(model, at=POINTS.ravel())
    return [float(point.value) for point in result.points]


def random_term(dice, column, variable, depth, first=None):
    if depth == 0:
        k = dice.randrange(3)
        return SimpleNamespace(text=variable(k), value=POINTS[:, k])
    form = first or dice.choice([form for form in NUMBERS if form[column]])
    count = 2 if "{1}" in form[column] else 1
    parts = [random_term(dice, column, variable, dice.randrange(depth)) for _ in range(count)]
    with np.errstate(invalid="ignore"):
        value = form[0](*(part.value for part in parts))
    return SimpleNamespace(text=form[column].format(*(part.text for part in parts)), value=value)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_dialect_keeps_its_meaning(dialect):
    column, variable, frame = DIALECTS[dialect]
    dice = random.Random(column)
    for form in [form for form in NUMBERS if form[column]] * 3:
        term = random_term(dice, column, variable, 3, form)
        model = frame.format(f"{term.text} + {variable(0)}*{variable(2)}")
        expected = term.value + POINTS[:, 0] * POINTS[:, 2]
        if dialect == "numpy":
            with np.errstate(invalid="ignore"):
                expected = eval(model)(POINTS)
        assert values_of(model) == pytest.approx(expected, rel=1e-9, abs=1e-11), model


def test_precedence_is_that_of_python():
    dice = random.Random(1)

    def operand(depth):
        if depth == 0 or dice.random() < 0.7:
            return dice.choice(["", "", "-"]) + dice.choice(
                ["z[0]", "z[1]", "z[2]", "1.7", "z[1]**2"]
            )
        return f"({chain(depth - 1)})"

    def chain(depth):
        signs = ["+", "-", "*", "+", "-", "*", "/ 1.37 *", "% 1.3719 +", "// 0.7319 -", "and", "or"]
        signs += ["< 0.123 +", ">= 0.123 -", "if z[0] > z[1] else"]
        text = operand(depth)
        for _ in range(dice.randrange(1, 4)):
            text += f" {dice.choice(signs)} {operand(depth)}"
        return text

    for _ in range(150):
        model = f"lambda z: z[0]*z[2] + 1*({chain(2)})"
        expected = [eval(model)(point.tolist()) for point in POINTS]
        assert values_of(model) == pytest.approx(expected, rel=1e-9, abs=1e-11), model


def test_sympy_keeps_its_meaning_as_text_and_as_an_object():
    dice = random.Random(2)
    x = sympy.symbols("x0:3")
    cut = sympy.Rational(1234, 10_000)
    forms = [
        lambda a, b: a * b + sympy.E / 3,
        lambda a, b: sympy.Max(a, b) - sympy.Abs(a),
        lambda a, b: sympy.Piecewise((a, sympy.Xor(x[0] > 0, x[1] > cut)), (b, True)),
        lambda a, b: sympy.Piecewise((a, (x[0] > 0) & ~(x[1] > 0) | (x[2] < 0)), (b, True)),
        lambda a, b: sympy.floor(a * sympy.pi) + sympy.Mod(b + cut, 2),
        lambda a, b: sympy.Heaviside(a - cut) * sympy.erfc(b),
        lambda a, b: sympy.atan2(a, 1 + b**2) + sympy.sech(b),
    ]

    def term(depth):
        return dice.choice(forms)(term(depth - 1), term(0)) if depth else dice.choice(x)

    for _ in range(25):
        expression = term(2) + 7 * x[0] * x[2]
        function = sympy.lambdify(x, expression, "mpmath")
        expected = pytest.approx([float(function(*point)) for point in POINTS], rel=1e-9)
        assert values_of(str(expression)) == expected, expression
        assert values_of(expression) == expected, expression


@pytest.mark.parametrize("second", ["np.random.randn(n)", "noise"])
def test_two_draws_are_not_evaluated_as_one(second):
    with pytest.raises(gegen.InputError, match="several draws"):
        gegen.evaluate(f"x + np.random.randn(n) - {second}", at=[1], noise=0.7)
    repeated = gegen.evaluate("softsign(x + np.random.randn(n))", at=[1], noise=2)
    assert float(repeated.points[0].value) == 0.75


@pytest.mark.parametrize("rest", ["expit(2*g)", "expit(2*g), n", "p=expit(2*g), size=n"])
def test_one_binomial_trial_is_a_bernoulli_label(rest):
    drawn = gegen.exponents(f"np.random.binomial(1, {rest})", max_degree=1)
    plain = gegen.exponents("bernoulli(sigmoid(2*g))", max_degree=1)
    assert float(drawn.hermite[1].lambda2) == float(plain.hermite[1].lambda2) > 0
    with pytest.raises(gegen.InputError, match="unknown law binomial"):
        gegen.exponents(f"np.random.binomial(2, {rest})")


def test_a_binomial_coefficient_is_no_draw():
    with pytest.raises(gegen.InputError, match="binomial"):
        gegen.exponents("sympy.binomial(1, sigmoid(g))")
