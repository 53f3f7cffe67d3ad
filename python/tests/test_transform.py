"""A transform on many labels, against closed forms and against single values."""

from statistics import NormalDist

import numpy
import pytest

import gegen
from gegen._transform_engine import TransformEngine

COUNT = 40_000
draws = numpy.random.default_rng(5)
G, NOISE, UNIFORM = draws.standard_normal(COUNT), draws.standard_normal(COUNT), draws.random(COUNT)


def norms(d):
    return d and numpy.sqrt(G**2 + numpy.random.default_rng(d).chisquare(d - 1, COUNT))


def assert_close(values, truth):
    assert numpy.array_equal(numpy.isnan(values), numpy.isnan(truth))
    assert numpy.nanmax(abs(values - truth) / numpy.fmax(1, abs(truth))) < 1e-8


@pytest.fixture
def work(monkeypatch):
    """How many labels each call gave to the library."""
    counts, at = [], TransformEngine.at
    monkeypatch.setattr(TransformEngine, "at", lambda *a: counts.append(len(a[1])) or at(*a))
    return counts


@pytest.mark.parametrize("d", [3, 30, 1000])
def test_a_label_without_noise_up_to_the_edge_that_moves_with_the_norm(d):
    r = norms(d)
    y = numpy.where(UNIFORM < 0.2, 3 * NOISE, abs(G))
    # Q_2(z) = (d z² − 1) √((d + 2)/(2(d − 1))).
    truth = (d * (y / r) ** 2 - 1) * numpy.sqrt((d + 2) / (2 * (d - 1)))
    truth[(y < 0) | (y > r)] = numpy.nan
    # So near the edge, a label is too rare to be followed.
    is_plain = (y < 0.9 * r) | (y > r) | (d == 3)
    assert_close(gegen.transform("abs(g)", d=d, l=2)(y[is_plain], r[is_plain]), truth[is_plain])


def test_a_narrow_component_and_an_atom_that_one_label_meets(work):
    y = numpy.r_[2 * G, 2 + 1e-6 * numpy.linspace(-9, 9, 7), -1]
    xi = gegen.transform("mix(1e-6, -1, mix(1e-9, 2 + 1e-6*noise, g + noise))", l=1, y=0)
    wide = (1 - 1e-9) * numpy.exp(-(y**2) / 4) / 2**0.5
    narrow = 1e-9 * numpy.exp(-((y - 2) ** 2) / 2e-12) / 1e-6
    assert_close(xi(y), numpy.where(y == -1, 0, y / 2 * wide / (wide + narrow)))
    assert sum(work) < COUNT / 10


def test_labels_out_of_range_and_not_numbers():
    y = numpy.r_[numpy.linspace(-1.5, 1.5, 3000), numpy.nan, numpy.inf, -numpy.inf]
    with numpy.errstate(invalid="ignore"):
        assert_close(gegen.transform("tanh(g)", l=1)(y), numpy.arctanh(y))
    xi = gegen.transform("g", d=25, l=1)
    assert_close(xi([1, 1, numpy.nan], [5, numpy.nan, 5]), numpy.array([1, numpy.nan, numpy.nan]))
    assert xi(numpy.empty((0, 3)), 5).shape == (0, 3)
    with pytest.raises(gegen.InputError, match="norms r must"):
        xi(1, [5, 0])


CASES = {
    "abs(g) + 0.3*noise": (100, lambda r: abs(G) + 0.3 * NOISE),
    "relu(g)": (100, lambda r: numpy.maximum(G, 0)),
    "g^2*exp(-g^2)": (100, lambda r: G**2 * numpy.exp(-(G**2))),
    "g + 2*(g > 1)": (None, lambda r: G + 2 * (G > 1)),
    "g^3 - 3*g": (None, lambda r: G**3 - 3 * G),
    "uniform(g^2 - 1, g^2 + 1)": (None, lambda r: G**2 + 2 * UNIFORM - 1),
    "student(1, abs(g), 0.5)": (None, lambda r: abs(G) + 0.5 * numpy.tan(numpy.pi * UNIFORM)),
    "relu(g + 0.5*noise)": (None, lambda r: numpy.maximum(G + 0.5 * NOISE, 0)),
    "poisson(exp(g))": (100, lambda r: numpy.random.default_rng(1).poisson(numpy.exp(G))),
    "g + noise*(1 + (abs(r - 10) < 0.01))": (100, lambda r: G + NOISE * (1 + (abs(r - 10) < 0.01))),
}


@pytest.mark.parametrize("model", CASES)
def test_interpolated_values_are_the_computed_ones(model, work):
    d, labels = CASES[model]
    r = norms(d)
    y = labels(r)
    xi = gegen.transform(model, d=d, l=2, y=1)
    values = xi(y, r)
    assert len(work) < 1000 and sum(work) < COUNT
    order = numpy.argsort(y)
    places = numpy.r_[order[:3], order[:: COUNT // 16], order[-3:]]
    if d:
        places = numpy.r_[places, r.argmin(), r.argmax(), abs(r - 10).argmin()]
    assert_close(values[places], xi(y[places], r[places] if d else None, interpolate=False))


def test_the_table_is_the_function_with_parameters_and_weights():
    xi = gegen.transform("abs(g) + s*noise", d=50, weights="optimal", set={"s": 0.2}, r=[6, 7, 8])
    many = numpy.linspace(xi.points.y.min(), xi.points.y.max(), 2000)
    count = len(xi.points) // 3
    values = xi(numpy.r_[xi.points.y[:count], many], [[6], [7], [8]])
    assert_close(values[:, :count].ravel(), xi.points.weight)


def test_more_digits_are_computed_and_not_interpolated(work):
    y = numpy.linspace(-3, 3, 1200)
    assert gegen.transform("g + noise", l=1, digits=13)(y) == pytest.approx(y / 2, rel=1e-13, abs=0)
    assert sum(work) == len(y)


@pytest.mark.parametrize("count", [50, 5000])
@pytest.mark.parametrize("kind", [numpy.float64, numpy.float32])
@pytest.mark.parametrize(
    ("model", "link", "edge"),
    [
        ("1.1*max(g,1) + 0.1", lambda g: 1.1 * numpy.maximum(g, 1) + 0.1, 1),
        ("relu(g) + 0.1 + 0.2 - 0.3", lambda g: numpy.maximum(g, 0) + 0.1 + 0.2 - 0.3, 0),
        ("sign(g)/sqrt(2)", lambda g: numpy.sign(g) / 2**0.5, 0),
    ],
)
def test_a_rounded_atom_is_that_atom(model, link, edge, kind, count):
    g = numpy.random.default_rng(1).standard_normal(count).astype(kind)
    law = NormalDist()
    values = gegen.transform(model, l=1)(link(g))
    assert values[g < edge] == pytest.approx(-law.pdf(edge) / law.cdf(edge), abs=1e-8)


def test_labels_that_crowd_at_an_atom_stay_apart():
    g = numpy.linspace(0.001, 2, 500)
    assert gegen.transform("relu(g)^10", l=1)(g**10) == pytest.approx(g, abs=1e-8)


def test_an_atom_may_move_with_the_norm():
    r = numpy.linspace(4, 6, 7)
    moving = gegen.transform("(1.1*max(g,1) + 0.1)/r", d=25, l=1)((1.1 + 0.1) / r, r)
    assert moving == pytest.approx(gegen.transform("max(g,1)", d=25, l=1)(1, r))


def test_a_missing_value_is_announced():
    with pytest.warns(gegen.AccuracyWarning, match="NaN for 1 of 2 labels"):
        gegen.transform("abs(g)", l=2)([-1, 1])
