"""Python functions as models. The library's reading of a trace is compared with the function."""

import functools
import math
import random
import re

import numpy as np
import pytest

import gegen
from gegen import laws

POINTS = [-2.5, -1.0, -0.3, 0.0, 0.5, 1.0, 1.7]
W = np.array([0.5, -2.0, 0.25])
OUTSIDE = np.random.default_rng(1)


def read_by_gegen(text, names, rows):
    """The formula's value at each row, as the mean of g + that constant."""
    values = []
    for row in rows:
        filled = text
        for name, value in zip(names, row, strict=True):
            filled = re.sub(rf"\b{name}\b", f"({float(value)!r})", filled)
        *statements, last = filled.split("; ")
        model = "; ".join([*statements, f"g + ({last})"])
        values.append(float(gegen.exponents(model, max_degree=0).hermite[0].mu))
    return values


def masked(z):
    y = np.zeros_like(z)
    y[z > 0] = np.sqrt(z[z > 0])
    y[z < -1] = -1
    return y


def aliased(z):
    y = z
    y += 1
    return y * z


def accumulated(z):
    y = np.zeros(len(z))
    for k in (1, 2):
        y += np.cos(k * z)
    return y


def iterated(z):
    for _ in range(12):
        z = np.sin(z) + z / 3
    return z


def unpacked(z):
    a, b, c = z.T
    return a * b - c


ONE_INDEX = [
    lambda z: -(z**2) + 2**-z - (1 - z) / 3 / (2 + z**2),
    lambda z: (-2.0) ** np.floor(z) + z // 0.4 + z % -0.7 + np.fmod(z, 0.7),
    lambda z: np.round(z) + np.round(z, 1) / 3 + np.ceil(z) * np.trunc(z) + z.astype(int),
    lambda z: ((z > 0) + (z > -2)) * 2 + ((z > 0) ^ (z <= 1)) * 4 + ~(z == 1) * 8,
    lambda z: (z > 0).astype(float) + (z > -2) + sum([z > 0, z > -2]) * 4,
    lambda z: np.where(z, 1, 2) + np.heaviside(z, 0.25) + np.sign(z) + np.copysign(3, z),
    lambda z: np.where(z > 0, np.log(z), 0) + np.clip(z, None, 0.7) + z.clip(-np.inf, 1),
    lambda z: np.select([z > 1, z > 0], [z, 2 * z], 5) + np.logical_and(z, z - 1),
    lambda z: np.piecewise(z, [z > 0, z > 1], [np.exp, 7, lambda x: -x]),
    lambda z: np.sinc(z) + np.cbrt(z) + np.hypot(z, 2) + np.logaddexp(z, 1) + np.expm1(z),
    lambda z: np.arctan2(z, -1) + np.arcsinh(z) + np.arccos(z / 3) + np.arctanh(z / 3),
    lambda z: np.polyval([1, 0, -3, 2], z) + np.polynomial.hermite_e.hermeval(z, [0, 1, 2]),
    lambda z: np.tanh(np.outer(z, W) + 1) @ W + np.ones(len(z)),
    lambda z: np.tanh(np.asarray(z)) + 1,
    masked,
    aliased,
    accumulated,
]


@pytest.mark.parametrize("function", ONE_INDEX, ids=lambda f: f.__code__.co_firstlineno)
def test_a_trace_has_the_values_of_its_function(function):
    with np.errstate(all="ignore"):
        expected = function(np.array(POINTS))
    values = read_by_gegen(gegen.trace(function), ["g"], [[x] for x in POINTS])
    assert values == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize(
    ("function", "twin"),
    [
        (lambda z: z[1] * z[2] ** 2, lambda a, b, c: b * c**2),
        (lambda z: z[:, 2] - z[:, 0], lambda a, b, c: c - a),
        (lambda z: np.tanh(z)[..., 1:3].sum(-1), lambda a, b, c: math.tanh(b) + math.tanh(c)),
        (lambda z: np.sum(W * z) + np.dot(W, z**2), lambda *z: W @ z + W @ np.square(z)),
        (lambda z: np.argmax(z[:3]) + np.max(z[:2]), lambda *z: np.argmax(z) + max(z[:2])),
        (lambda z: np.sum(z[:3] > 0) * np.prod(z[:2]), lambda a, b, c: a * b * (1 + (b > 0))),
        (lambda z: np.linalg.norm(z[:, :3], axis=1), math.hypot),
        (lambda z: np.array([z[0], z[2]]) @ [1, -1], lambda a, b, c: a - c),
        (lambda u, v, w: u - v / w, lambda a, b, c: a - b / c),
        (np.subtract, lambda a, b, c: a - b),
        (unpacked, lambda a, b, c: a * b - c),
    ],
)
def test_subscripts_count_from_zero_in_every_layout(function, twin):
    rows = [(0.3, 1.9, -0.7), (-1.1, -0.4, 0.6)]
    values = read_by_gegen(gegen.trace(function), ["g1", "g2", "g3"], rows)
    assert values == pytest.approx([twin(*row) for row in rows], abs=1e-8)


def test_functions_stand_wherever_formulas_do():
    assert gegen.exponents(np.tanh).hermite == gegen.exponents("tanh(g)").hermite
    two = gegen.predict(lambda z: z[0] + z[0] * z[1] ** 2, d=100)
    assert two.generative_leap == gegen.leap("g1 + g1*g2^2").generative_leap
    assert gegen.leap(lambda x: x[1] * x[2] * x[3], input="hypercube").sq_leap == 3
    # For y = g + σ·noise, λ_1² = 1/(1 + σ²).
    rows = gegen.exponents(lambda z, noise, s=9: z + s * noise, set={"s": [1, 2]}, max_degree=1)
    assert [row.hermite[1].lambda2 for row in rows.sweep] == pytest.approx([1 / 2, 1 / 5])
    curve = functools.partial(gegen.curve, "spectral", "abs(g)", alpha=4)
    capped = curve(transform=lambda y, cap=2: np.minimum(y, cap))
    assert capped.threshold == curve(transform="min(y, 2)").threshold
    sgd = functools.partial(gegen.curve, "sgd", "g", d=50, transform="y", rate=1e-3, start=0.3)
    assert sgd(activation=np.tanh).drift == sgd(activation="tanh(g)").drift


def test_the_arguments_are_read_by_their_names():
    assert gegen.trace(lambda z, d, r: z / r * np.sqrt(d)) == "(g / r) * sqrt(d)"
    assert gegen.trace(lambda z, a=2, b=3: a * z + b, parameters=["b"]) == "(2 * g) + b"
    assert gegen.trace(lambda z: z.mean(-1), indices=2) == "(g1 + g2) / 2"
    assert gegen.trace(lambda z: laws.mix(0.1, laws.poisson(z**2), z)) == (
        "mix(0.1, poisson((g ** 2)), g)"
    )
    with pytest.raises(gegen.InputError, match="within a model"):
        laws.normal(0, 1)


def test_a_rounded_constant_makes_no_false_signal():
    assert gegen.exponents(lambda z: (1 / 3) * z**3 - z).information_exponent == 3
    assert gegen.exponents(lambda z: z**3 * 6**-0.5 - z * math.sqrt(1.5)).information_exponent == 3
    assert gegen.exponents(lambda z: 0.333333333333 * z**3 - z).information_exponent == 1


def test_shared_parts_keep_the_text_short():
    text = gegen.trace(iterated)
    assert len(text) < 2000
    assert read_by_gegen(gegen.trace(lambda z: iterated(z) - z), ["g"], [[0.4]]) == pytest.approx(
        [iterated(0.4) - 0.4]
    )


def forgiving(z):
    try:
        return math.tanh(z)
    except Exception:
        return z


def twice_one_draw(z):
    label = laws.normal(z, 1)
    return label + label


@pytest.mark.parametrize(
    ("function", "advice"),
    [
        (lambda z: z if z > 0 else 0, "np.where"),
        (lambda z: max(z, 0), "np.maximum"),
        (lambda z: 0 < z < 1, "&"),
        (math.tanh, "np.tanh"),
        (forgiving, "np.tanh"),
        (lambda z: np.asarray(z, dtype=float), "plain numbers"),
        (lambda z: z ^ 2, r"\*\*"),
        (lambda z: np.sort(z), "sort cannot be traced"),
        (lambda z: 20 * z.astype(np.int8), "wraps around"),
        (lambda z: z / len(z), "that sample alone"),
        (lambda z: z - z.mean(), "that sample alone"),
        (lambda z: z - z.mean(axis=-1, keepdims=True), "that sample alone"),
        (lambda z: np.cumsum(z), "that sample alone"),
        (lambda z: z[:3] ** 2, "returns 3 labels"),
        (lambda z: z.sum(), "indices=3"),
        (lambda z: z.reshape(-1, 2).sum(), "indices=3"),
        (lambda z: z[-1], "indices=3"),
        (lambda z: z[: len(z) // 2].sum(), "indices=3"),
        (lambda z: z[z > 0], "np.where"),
        (lambda z, sigma: z * sigma, "sigma has no value"),
        (lambda z, noise=0.1: z + noise, "another name"),
        (lambda a, b, c, d: a * b * c * d, "another name"),
        (lambda z: z if isinstance(z, np.ndarray) else 2 * z, "its trace has"),
        (twice_one_draw, "used once"),
        (lambda z: z + np.random.randn(), "own random"),
        (lambda z: z + np.random.randn(*z.shape), "own random"),
        (lambda z: np.random.poisson(np.exp(z)), "gegen.laws"),
        (lambda z: z[0] + np.random.default_rng(0).normal(size=z[0].shape), "own random"),
        (lambda z: z * (-1 if OUTSIDE.random() < 1e-9 else 1), "own random"),
        (lambda z: z * (-1 if random.random() < 1e-9 else 1), "own random"),
    ],
)
def test_what_cannot_be_traced_is_refused_with_advice(function, advice):
    with pytest.raises(gegen.InputError, match=advice):
        gegen.trace(function)


def test_the_functions_of_scipy():
    special = pytest.importorskip("scipy.special")

    def function(z):
        polynomials = special.eval_hermitenorm(3, z) + special.hermite(2)(z)
        return special.erf(z) + special.expit(z) * special.ndtr(z) + special.erfc(z) + polynomials

    values = read_by_gegen(gegen.trace(function), ["g"], [[x] for x in POINTS])
    assert values == pytest.approx(function(np.array(POINTS)), abs=1e-8)


def test_the_functions_and_modules_of_pytorch():
    torch = pytest.importorskip("torch")
    nn = torch.nn
    plain = "ReLU ReLU6 SELU SiLU Mish GELU Softsign Tanhshrink Hardsigmoid Hardswish LogSigmoid"
    for function in [
        *(getattr(nn, name)() for name in plain.split()),
        *(kind(0.7) for kind in (nn.LeakyReLU, nn.ELU, nn.CELU, nn.Softshrink, nn.Hardshrink)),
        nn.Softplus(2, 1),
        nn.GELU("tanh"),
        nn.Hardtanh(-0.5, 2),
        nn.Threshold(0.5, 3),
        nn.PReLU().double(),
        nn.RReLU().eval(),
        lambda z: nn.ReLU(inplace=True)(z) + z,
        lambda z: torch.tensor(2.0) ** z - torch.tensor(1.0) / z.exp() + torch.frac(z),
        lambda z: torch.where(z > 0, z, z.clamp(min=-1)) * (z < 1).float() + torch.max(z, -z),
        lambda z: torch.special.erf(z) + torch.sigmoid(z).pow(2) + torch.sub(z, 1, alpha=3),
    ]:
        expected = function(torch.tensor(POINTS, dtype=torch.float64)).tolist()
        values = read_by_gegen(gegen.trace(function), ["g"], [[x] for x in POINTS])
        assert values == pytest.approx(expected, abs=1e-8), function
    network = nn.Sequential(nn.Linear(2, 5), nn.Tanh(), nn.Linear(5, 1))
    values = read_by_gegen(gegen.trace(network), ["g1", "g2"], [(0.3, -1.2)])
    assert values == pytest.approx(network(torch.tensor([0.3, -1.2])).tolist(), abs=1e-6)
    assert gegen.trace(lambda z: z[:, :2].max(dim=1)[1]) == "argmax(g1, g2)"
    for function in (lambda z: z + torch.randn(()), nn.Dropout(0.1), nn.RReLU()):
        with pytest.raises(gegen.InputError, match="own random"):
            gegen.trace(function)
