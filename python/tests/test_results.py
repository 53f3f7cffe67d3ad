"""Results as arrays, as SymPy, in plots, and in Python's words."""

import pickle
from pathlib import Path

import matplotlib
import numpy
import pandas
import pytest
import sympy
from matplotlib import pyplot

import gegen
from gegen._rewording import Rewording

matplotlib.use("agg")
d, n, k, D = sympy.symbols("d n k D")


def test_columns_are_arrays_with_nan_for_none():
    rows = gegen.spectrum("sign(g)", d=10, max_degree=3).degrees
    assert rows.degree.tolist() == [1, 2, 3] and rows.degree.dtype == int
    assert rows.samples.dtype == float and rows["samples"][2] == float(rows[2].samples)
    assert numpy.isnan(rows.samples).tolist() == [False, True, False]
    assert numpy.isnan(rows.errors("samples")[1])
    assert rows.errors("xi_norm2")[0] == float(rows[0].xi_norm2.error) > 0
    assert rows[::2].large_d.power.tolist() == [0, 0]
    assert pickle.loads(pickle.dumps(rows)).degree.tolist() == [1, 2, 3]
    with pytest.raises(AttributeError, match="no column signal here; there is degree, dim"):
        _ = rows.signal
    with pytest.raises(KeyError):
        rows["lower_bound"]


def test_columns_of_a_sweep_with_a_failed_row_and_of_an_empty_list():
    with pytest.warns(gegen.AccuracyWarning, match=r"\(d=\) must be"):
        rows = gegen.predict("sign(g)", d=[1, 10], max_degree=1).sweep
    assert rows.at.d.tolist() == [1, 10]
    assert numpy.isnan(rows.sample_optimal.samples).tolist() == [True, False]
    assert gegen.evaluate("g").points.value.shape == (0,)
    huge = gegen.basis.dimension(d=10**18, l=[1, 300]).sweep.dimension
    assert huge[0] == 1e18 and numpy.isnan(huge[1])


def test_formulas_in_d_give_the_values_at_a_number():
    formulas, numbers = (gegen.basis.hermite(d=size, k=5, l=3) for size in ("d", 7))
    for pick in (lambda one: one, lambda one: one.norm2, lambda one: one.mean):
        exact = sympy.sympify(pick(numbers))
        assert not exact.has(sympy.Float)
        assert sympy.simplify(sympy.sympify(pick(formulas)).subs(d, 7) - exact) == 0
    assert float(numbers.mean.to_sympy()) == pytest.approx(numbers.mean, rel=1e-9)
    small = gegen.basis.smoothing(d="d", l=3).small_lambda.to_sympy()
    assert float(small.subs({d: 6, sympy.Symbol("lambda"): 0.5})) == pytest.approx(
        gegen.basis.smoothing(d=6, l=3, lambda_=0.5).value, rel=1e-9
    )


def test_exact_values_of_any_size_are_exact():
    assert sympy.sympify(gegen.powersum("i*t1/3", "t1", N=2).inner_product) == sympy.I / 3
    assert d * gegen.powersum("t1/3", "t1", N=2).inner_product == d / 3
    huge = gegen.basis.dimension(d=10**18, l=300).dimension
    assert sympy.sympify(huge) == int(huge)
    mean = gegen.basis.hermite(d=10**18, k=1, l=1).mean
    assert float(mean.to_sympy().evalf(30)) == pytest.approx(mean, rel=1e-9)


def test_the_closed_forms_of_hermite_coefficients():
    assert sympy.sympify(gegen.exponents("relu(g)").hermite[2].mu_exact) == 1 / sympy.sqrt(
        4 * sympy.pi
    )
    for row in gegen.exponents("sign(g - 1)", max_degree=2).hermite:
        assert float(sympy.sympify(row.mu_exact)) == pytest.approx(row.mu, rel=1e-9)


def test_what_is_not_exact_stays_a_float():
    (row,) = gegen.spectrum("g", d=10, max_degree=1, digits=1).degrees
    assert row.xi_norm2.grade == "estimated" and isinstance(
        sympy.sympify(row.xi_norm2), sympy.Float
    )
    law = gegen.spectrum("g^2*exp(-g^2)", d=10, max_degree=2, digits=1).degrees[1].large_d
    assert law.constant.exact is None
    assert sympy.sympify(law.formula) * d == sympy.Float(law.constant.decimal)
    long = gegen.exponents("tanh(g)", max_degree=1, digits=30).hermite[1].mu
    assert str(long.to_sympy()) == long.decimal


@pytest.mark.parametrize(
    ("text", "expression"),
    [
        ("d^(3/2) log^2 d", d ** sympy.Rational(3, 2) * sympy.log(d) ** 2),
        ("order d^(-1)", 1 / d),
        ("d^(2 ± 3e-7)", d**2.0),
        ("1/(2√π)", 1 / (2 * sympy.sqrt(sympy.pi))),
        ("-2^2/d*e^-1", -4 / d / sympy.E),
        ("m ≍ min(n, k^2 D^(-1))/β²", sympy.Min(n, k**2 / D) / sympy.Symbol("beta") ** 2),
    ],
)
def test_orders_and_closed_forms(text, expression):
    assert sympy.srepr(sympy.sympify(gegen.Formula(text))) == sympy.srepr(expression)


def test_a_bound_is_no_value_and_a_text_is_never_run(tmp_path):
    with pytest.raises(ValueError, match="only a bound"):
        gegen.Formula("≤ d^2").to_sympy()
    assert gegen.Formula("≤ d^2").to_sympy(bound=True) == d**2
    with pytest.raises(ValueError, match="not a formula"):
        sympy.sympify(gegen.Formula(f"open('{tmp_path}/made', 'w')"))
    assert not list(tmp_path.iterdir())
    assert type(gegen.evaluate("g^2").reading) is str


def legend_of(axes):
    return [text.get_text() for text in axes.get_legend().get_texts()]


def test_results_overlay_with_colours_of_their_own_and_one_legend():
    _, axes = pyplot.subplots()
    axes.plot([1, 2], [0, 1], label="mine")
    result = gegen.transform("g + noise", l=1, points=3)
    for i in range(12):
        assert result.plot(ax=axes, label=f"${i}") is axes.figure
    assert legend_of(axes) == ["mine", *(f"${i}" for i in range(12))]
    assert len({matplotlib.colors.to_hex(line.get_color()) for line in axes.lines}) == 13
    axes.figure.canvas.draw()
    axes.clear()
    gegen.transform("g + noise", d=9, l=1, points=3, r=[2, 3]).plot(axes, label="a")
    assert legend_of(axes) == ["a: r = 2", "a: r = 3"]


def test_only_the_first_result_shades_its_phases():
    _, axes = pyplot.subplots()
    gegen.curve("amp", "abs(g)", alpha=[0.3, 1], digits=2).plot(ax=axes, label="a")
    shades = len(axes.collections)
    gegen.curve("amp", "g", alpha=[0.3, 1], digits=2).plot(ax=axes, label="b")
    assert len(axes.collections) == shades > 0
    curves = {line.get_color() for line in axes.lines if line.get_linestyle() != ":"}
    assert {line.get_color() for line in axes.lines} == curves
    assert legend_of(axes)[0] == "impossible" and legend_of(axes)[-2:] == ["a: theory", "b"]


def test_a_figure_keeps_its_caption_and_the_names_on_its_axis():
    sampled = gegen.simulate("spectral", "abs(g)", d=9, m=30, trials=4).plot().axes[0]
    assert "Bars: ±" in sampled.get_xlabel()
    result = gegen.align("x1*x2", d=8, input="hypercube", group="cyclic")
    ticks = result.plot().axes[0].get_xticklabels()
    assert [tick.get_text() for tick in ticks] == result.irreps.name.tolist()


def test_results_without_labels_go_by_their_titles():
    axes = gegen.transform("g + noise", l=1, points=3).plot().axes[0]
    first = axes.get_title()
    gegen.transform("g + noise", l=2, points=3).plot(axes)
    assert (legend_of(axes), axes.get_title()) == ([first, first.replace("1", "2")], "")
    with pytest.warns(UserWarning, match="against degree is drawn over one against y"):
        gegen.spectrum("sign(g)", d=9, max_degree=1).plot(axes)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: gegen.spectrum("g", d=9, max_degree=0), "max_degree= must be"),
        (lambda: gegen.curve("spectral", "g", m=9), "m= needs d="),
        (
            lambda: gegen.simulate("amp", "g", d=9, m=9, no_norm=True),
            "whose norm no_norm=True hides",
        ),
        (lambda: gegen.align("g", d=9, group="cyclic"), 'needs input="hypercube"'),
        (lambda: gegen.exponents("g + s"), 'with set={"s": VALUE}'),
        (lambda: gegen.basis.smoothing(d=9, l=2, lambda_=-1), "lambda_= must not"),
        (lambda: gegen.spectrum("g", d="it's -d --certify"), "not 'it's -d --certify'"),
        (lambda: gegen.spectrum("g -d --digits *", d=9), "\n  g -d --digits *\n"),
    ],
)
def test_an_error_names_keywords_and_keeps_what_was_typed(call, words):
    with pytest.raises(gegen.InputError) as caught:
        call()
    assert words in str(caught.value)


def test_a_formula_or_a_shell_command_is_not_reworded():
    for text in ["as in r^(d-1)*exp(-r)", 'gegen simulate sgd "g" -d 9 --rate 1', "from -1 to 1"]:
        assert Rewording()(text) == text


def test_notes_name_keywords_wherever_they_are_shown():
    result = gegen.curve("spectral", "g", alpha=1)
    for text in (" ".join(result.notes), repr(result), result._repr_html_()):
        assert "use degree=1" in text and "--degree" not in text
    assert 'ask for render("csv")' in repr(gegen.powersum(gram=12, N=2))


def test_the_warnings_on_a_frame_speak_of_rows_and_keywords():
    runs = {"d": 20, "m": 60, "alpha": [3, 3, 7, 3], "overlap": [0.5, 0.6, 0.7, 0.4]}
    frame = pandas.DataFrame(runs, index=["a", "#b", "c", "d"])
    result = gegen.verify(
        frame, model="abs(g)", algorithm="spectral", effort=0.01, verdict_only=True
    )
    assert result.runs == 4
    for text in (result.warnings[0], repr(result)):
        assert 'columns="alpha=alpha"' in text and "row 2" in text
        assert "line" not in text and "--" not in text


def test_a_pickle_of_an_earlier_release_opens():
    path = Path(__file__).resolve().parents[2] / "tests" / "stored" / "schema-1" / "python.pickle"
    result, rows = pickle.loads(path.read_bytes())
    assert result.coefficients == rows and rows.power.tolist() == [2, 0]
    assert result.to_sympy() == gegen.basis.gegenbauer(d=3, l=2).to_sympy()
