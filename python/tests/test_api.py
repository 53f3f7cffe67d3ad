import inspect
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import reduce
from pathlib import Path

import matplotlib
import numpy
import pandas
import pytest
import sympy

import gegen
from gegen import _core
from gegen._docstrings import help_of

matplotlib.use("agg")
RUNS = Path(__file__).resolve().parents[2] / "tests" / "reference" / "runs.csv"
ENDLESS = {"algorithm": "sgd", "model": "abs(g)", "d": 100, "m": 1e14}


def signals(model):
    return [row.xi_norm2.decimal for row in gegen.spectrum(model, d=20, max_degree=3).degrees]


@pytest.mark.parametrize("command", _core.commands(), ids=lambda command: command.name)
def test_every_command_is_a_function_with_every_option(command):
    function = reduce(getattr, command.name.split(), gegen)
    assert len(inspect.signature(function).parameters) >= len(command.options)
    assert all(help_of(option) in function.__doc__ for option in command.options)
    assert pickle.loads(pickle.dumps(function)) is function


def test_a_result_is_the_programs_output():
    result = gegen.predict("tanh(g) + 0.5*noise", d=1000)
    words = ["predict", "tanh(g) + 0.5*noise", "-d", "1000"]
    assert result.render() == subprocess.check_output(
        [sys.executable, "-m", "gegen", *words], text=True
    )
    assert result.sample_optimal.samples == pytest.approx(1000**0.5 / result.degrees[0].xi_norm2)
    assert list(result.algorithms.to_pandas()["key"]) == [row.key for row in result.algorithms]
    assert result.to_pandas()["xi_norm2_grade"][0] == "estimated"
    assert len(result.plot().axes) == 3
    copy = pickle.loads(pickle.dumps(result))
    assert (copy, copy._repr_html_()) == (result, result._repr_html_())


def test_numbers_convert_without_a_wrong_digit():
    assert Fraction(gegen.powersum("t1/3", "t1", N=2).inner_product) == Fraction(1, 3)
    assert int(gegen.basis.dimension(d=10**18, l=2).dimension) == (10**18 - 1) * (10**18 + 2) // 2
    huge = gegen.basis.dimension(d=10**18, l=300).dimension
    assert Fraction(huge) > 10**4400
    with pytest.raises(OverflowError):
        float(huge)
    assert gegen.powersum(gram=3, N=2).to_pandas().shape == (3, 4)


def test_python_values_are_read_as_they_are_written():
    times = {
        gegen.deepsets.flow(s=numpy.int64(2), r0=r0, method="quadrature", digits=20).time.decimal
        for r0 in (0.1, Fraction(1, 10), numpy.float32(0.1), sympy.Rational(1, 10))
    }
    assert len(times) == 1
    for alpha in ([1, 2], range(1, 3), numpy.array([1.0, 2.0]), pandas.Series([1, 2]), "1,2"):
        assert [point.alpha for point in gegen.curve("spectral", "abs(g)", alpha=alpha).points] == [
            1,
            2,
        ]
    assert gegen.basis.smoothing(d=7, l=2, lambda_=2)["lambda"] == "2"


def test_sympy_models():
    g, noise = sympy.symbols("g noise")
    for expression, text in [
        (sympy.Abs(g) + noise * 3 / 10, "abs(g) + 0.3*noise"),
        (sympy.Max(0, g) * sympy.E + noise, "e*relu(g) + noise"),
        (sympy.Piecewise((g**2, (g > 0) & (g < 1)), (-g, True)), "(g>0)*(g<1)*(g^2 + g) - g"),
        (sympy.Heaviside(g - 1), "g > 1"),
        (-(g**2) * sympy.exp(-(g**2)), "-g^2*exp(-g^2)"),
    ]:
        assert signals(expression) == signals(text)


def test_the_transform_is_a_vectorised_function():
    y = numpy.array([[0.5, -1.0], [3.0, 0.5]])
    assert gegen.transform("g + noise", l=1)(y) == pytest.approx(y / 2)
    # Without noise g is known, and Q_1(g/r) = √d g/r.
    xi = gegen.transform("g", d=25, l=1)
    r = numpy.array([4.0, 6.0])
    assert xi(y, r) == pytest.approx(5 * y / r)
    assert pickle.loads(pickle.dumps(xi))(1, 5) == pytest.approx(1)
    assert numpy.isnan(xi(7, 5))
    with pytest.raises(gegen.InputError, match="norms"):
        xi(y)


def test_verify_takes_a_data_frame():
    runs = pandas.read_csv(RUNS)
    assert gegen.verify(runs, model="abs(g) + 0.3*noise", algorithm="spectral").verdict == "pass"
    assert gegen.verify(runs, model="abs(g) + 0.5*noise", algorithm="spectral").status == 1


def test_errors_name_their_cause():
    with pytest.raises(gegen.InputError, match="tanh"):
        gegen.predict("tanj(g)", d=10)
    with pytest.raises(gegen.InputError, match="unknown keyword max_degre .*max_degree"):
        gegen.predict("g", d=10, max_degre=3)
    with pytest.raises(gegen.InputError, match="may be a function"):
        gegen.predict("g", d=numpy.tanh)
    with pytest.raises(gegen.InputError):
        gegen.predict(b"g\xff", d=10)
    with pytest.raises(gegen.NotReached):
        gegen.simulate(**ENDLESS, timeout=0.1)
    with pytest.warns(gegen.AccuracyWarning):
        gegen.spectrum("sign(g)", d=5, input="radius:exp(-r)", certify=True)


def test_ctrl_c_stops_a_call_which_holds_no_lock():
    # The timer can only fire while the GIL is free.
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        gegen.simulate(**ENDLESS, timeout=60)
    assert gegen.exponents("g").information_exponent == 1


def test_threads_disturb_neither_results_nor_timeouts():
    models = [f"tanh(g - {shift}/7) + relu(g) + 0.3*noise" for shift in range(24)]
    with ThreadPoolExecutor(4) as pool:
        stopped = pool.submit(gegen.simulate, **ENDLESS, timeout=0.02)
        together = list(pool.map(signals, models))
    assert isinstance(stopped.exception(), gegen.NotReached)
    assert together == [signals(model) for model in models]


def test_a_phase_diagram_is_shaded():
    result = gegen.curve("amp", "g", prior="sparse:0.2,0.4,0.6")
    for one in (result, pickle.loads(pickle.dumps(result))):
        (axes,) = one.plot().axes
        assert "hard for AMP" in [text.get_text() for text in axes.get_legend().get_texts()]
        assert axes.collections
