"""What a figure shows: the theory, the bars, the texts, and the options."""

import re
import struct
from pathlib import Path
from xml.etree import ElementTree

import numpy
import pytest

import gegen as package

MODEL = "abs(g) + 0.3*noise"
RUNS = Path(__file__).resolve().parents[1] / "stored" / "schema-1" / "runs.csv"


def panels(result):
    return result._native.figure()


def in_style(panel, style):
    return [series for series in panel["series"] if series["style"] == style]


def texts(name="a.svg"):
    all_texts = ElementTree.parse(name).iter("{http://www.w3.org/2000/svg}text")
    return ["".join(text.itertext()).strip() for text in all_texts]


@pytest.mark.parametrize(
    ("words", "options"),
    [
        (["spectral", MODEL], {"alpha": 4}),
        (["spectral", MODEL], {"transform": "min(y, 2)", "d": 30}),
        (["spectral", "relu(g)"], {"degree": 1, "alpha": [1, 2, 30]}),
        (["sgd", "relu(g)"], {"alpha": [0.5, 1, 3]}),
        (["sgd", "abs(g)"], {"d": 100, "overlap": 0.8}),
        (["kernel", "relu(g)"], {"d": 20, "m": 100, "overlap": 0.7}),
        (["amp", "sign(g)"], {"prior": "rademacher", "alpha": 1}),
    ],
)
def test_the_line_passes_through_the_points_of_the_table(words, options):
    (panel,) = panels(package.curve(*words, **options))
    (points,), (line,) = in_style(panel, "points"), in_style(panel, "line")
    assert len(line["x"]) > 100
    assert line["x"][0] < min(points["x"]) <= max(points["x"]) < line["x"][-1]
    assert numpy.interp(points["x"], line["x"], line["y"]) == pytest.approx(points["y"], abs=3e-3)


@pytest.mark.parametrize("alpha", [0.01, 50])
@pytest.mark.parametrize("command", ["curve", "simulate"])
def test_the_threshold_is_marked_wherever_the_points_lie(command, alpha):
    options = {"d": 200, "alpha": alpha} | ({"trials": 2} if command == "simulate" else {})
    (panel,) = panels(package.run(command, "spectral", MODEL, **options))
    threshold = float(package.curve("spectral", MODEL, d=200).threshold)
    (mark,), (line,) = in_style(panel, "dots"), in_style(panel, "line")
    assert mark["x"] == pytest.approx([threshold] * 2, rel=1e-3)
    x, y = numpy.array(line["x"]), numpy.array(line["y"])
    assert set(y[x < 0.99 * threshold]) == {0}
    assert y[x > 1.01 * threshold].min() > 0


@pytest.mark.parametrize(
    "run",
    [
        ["curve", "spectral"],
        ["curve", "spectral", "--alpha", 3],
        ["simulate", "spectral", "-d", 30, "--alpha", "2,3", "--trials", 2],
        ["verify", RUNS, "--algorithm", "spectral", "--effort", 0.01, "--verdict-only", "--model"],
    ],
)
def test_each_row_of_a_sweep_has_its_theory(gegen, run):
    gegen(*run, "abs(g) + s*noise", "--set", "s=0,0.01", "--plot", "a.svg")
    assert {"s = 0", "s = 0.01"} <= set(texts())
    assert re.search("Lines: theory.*Dotted: thresholds", " ".join(texts()))


def test_the_lines_of_a_sweep_span_the_panel():
    result = package.curve("spectral", "abs(g) + s*noise", set={"s": [0, 2]})
    panel = panels(result)[-1]
    first, second = in_style(panel, "line")
    assert (first["x"][0], first["x"][-1]) == pytest.approx((second["x"][0], second["x"][-1]))
    marks = [mark["x"][0] for mark in in_style(panel, "dots")]
    assert marks == pytest.approx([float(row.threshold) for row in result.sweep])


@pytest.mark.parametrize("seed", ["1", "1,2"])
def test_a_bar_is_the_plus_minus_of_the_table(gegen, seed):
    result = package.simulate("spectral", MODEL, d=30, alpha=3, seed=seed)
    values = [
        row["points"][0]["overlap2"] for row in result.to_dict().get("sweep", [result.to_dict()])
    ]
    for panel in panels(result):
        bars = [bar for series in panel["series"] for bar in series["y_error"]]
        assert bars == [float(value["error"]) for value in values]
    for value in values:
        assert f"{value['decimal']} ± {float(value['error'])}" in result.render()
        assert float(value["error"]) >= 4 * value["stderr"]
    gegen("simulate", "spectral", MODEL, "--seed", seed, "-d", 30, "--alpha", 3, "--plot", "a.svg")
    meaning = "the whole error, at least 4 standard errors"
    assert f"± is {meaning}" in result.render()
    assert f"± {meaning}" in " ".join(texts())


@pytest.mark.parametrize("size", [[], ["--plot-size", "2x2"]])
def test_a_long_title_is_whole_and_within_the_figure(gegen, size):
    from matplotlib.image import imread

    model = " + ".join(f"0.{k}*tanh({k}*g)" for k in range(1, 13))
    run = ["transform", model + " + noise", "-l", 1, *size, "--plot"]
    gegen(*run, "a.svg")
    assert model.replace(" ", "") in "".join(texts()).replace(" ", "")
    gegen(*run, "a.png")
    picture = imread("a.png")
    for edge in (picture[0], picture[-1], picture[:, 0], picture[:, -1]):
        assert edge.min() == 1


def test_the_options_set_the_title_the_size_and_the_axes(gegen):
    run = ["curve", "spectral", MODEL, "--plot-title", "Mine", "--plot-size", "12.7x7.62cm"]
    run += ["--plot-xrange", "0:4", "--plot-yrange", "-1:2", "--plot-xlabel", "n/d"]
    assert gegen(*run, "--plot-ylabel", "cos²", "--plot", "a.svg").stderr == ""
    assert {"Mine", "n/d", "cos²", "4", "-1", "2"} <= set(texts())
    assert not {"5", "10", "overlap²"} & set(texts())
    assert gegen(*run, "--plot", "a.png").stderr == ""
    assert struct.unpack(">II", Path("a.png").read_bytes()[16:24]) == (5 * 160, 3 * 160)
    run = ["spectrum", "abs(g)", "-d", 100, "--plot", "a.svg", "--plot-panel", 2]
    gegen(*run)
    assert {"cost of detection", "10⁶"} <= set(texts()) and "signal ‖ξ‖²" not in texts()
    gegen(*run, "--plot-yscale", "linear")
    assert "10⁶" not in texts()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--plot-size", "big"], "WIDTHxHEIGHT"),
        (["--plot-size", "400x300"], "from 1 to 50 inches"),
        (["--plot-xrange", "3:1"], "must rise"),
        (["--plot-yrange", "1"], "LOW:HIGH"),
        (["--plot-xrange", "0:1", "--plot-xscale", "log"], "above 0"),
        (["--plot-yscale", "square"], "log or linear"),
    ],
)
def test_a_bad_option_is_refused_before_any_work(gegen, options, message):
    done = gegen("curve", "spectral", MODEL, "--plot", "a.svg", *options, status=2)
    assert (message in done.stderr, done.stdout) == (True, "")


def test_a_missing_panel_or_file_is_named(gegen):
    run = ["spectrum", "g", "-d", 5, "--plot-panel", 7]
    assert "needs --plot FILE" in gegen(*run, status=2).stderr
    assert "2  cost of detection against" in gegen(*run, "--plot", "a.svg", status=2).stderr


def test_a_table_has_a_rising_line_for_each_setting(gegen):
    Path("spec.toml").write_text(
        """command = "evaluate"
        sweep = { model = ["s*g", "s*g^2"], at = ["3", "1", "2"] }
        set = { s = [1, 2] }
        columns = { value = "points.0.value" }
        plot = { x = "at", y = "value", by = "model" }"""
    )
    (panel,) = panels(package.table("spec.toml"))
    lines = {series["label"]: (series["x"], series["y"]) for series in panel["series"]}
    assert len(lines) == 4
    assert lines["model = s*g^2, s = 2"] == ([1, 2, 3], [2, 8, 18])


def test_groups_are_named_once_on_the_axis(gegen):
    run = ["align", "x1*x2", "--input", "hypercube", "-d", 8, "--group", "cyclic,permutation"]
    gegen(*run, "--plot", "a.svg")
    assert (texts().count("cyclic"), texts().count("permutation")) == (1, 1)
