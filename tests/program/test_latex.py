"""Models and symbols in LaTeX, and the choice of one table."""

import json
import math
import pickle
import random
import re
from pathlib import Path

import pytest

import gegen as package


def typeset(model):
    """The model as the heading of a result shows it."""
    page = package.simulate("spectrum", model, d=3, m=16, trials=2, max_degree=1).render("latex")
    return re.search(r"spectrum: \$(.*?)\$", page)[1].replace(r"\allowbreak", "")


@pytest.mark.parametrize(
    ("model", "latex"),
    [
        ("abs(g) + 0.3*noise", r"\lvert g\rvert + 0.3\,\mathrm{noise}"),
        ("g^2*exp(-g^2/2)", r"g^{2}\,\mathrm{e}^{-g^{2}/2}"),
        ("(g + 1)/(g^2 + 2)*3", r"\frac{g + 1}{g^{2} + 2} \cdot 3"),
        ("(-g)^2 - (1 - g)", r"(-g)^{2} - (1 - g)"),
        ("2.5e-3*He(3, g)", r"2.5\times10^{-3}\,\mathrm{He}_{3}(g)"),
        (
            "g + sigma_w*noise with sigma_w=1/2",
            r"g + \sigma_{w}\,\mathrm{noise}\text{ with }"
            r"\sigma_{w} = \frac{1}{2}",
        ),
        ("normal(relu(g), 1 + g^2)", r"\mathcal{N}(\operatorname{relu}(g), (1 + g^{2})^{2})"),
        ("(g > 0)^2", r"\mathbf{1}\{g > 0\}^{2}"),
        ("g >= 1", r"\mathbf{1}\{g \ge 1\}"),
        (
            "where(g > 0, g, 0)",
            r"\begin{cases}g & \text{if } g > 0 \\ 0 & \text{otherwise}\end{cases}",
        ),
        ("lambda u: np.tanh(u)", r"\tanh(u)"),
        ("def f(x):\n  h = x + 1\n  return h**2", r"(g + 1)^{2}"),
    ],
)
def test_a_model_is_mathematics(model, latex):
    assert typeset(model) == latex


def test_a_library_s_own_function_is_written_out():
    assert typeset("F.gelu(g)") == r"\operatorname{gelu}(g)"
    assert "0.044715" in typeset("jax.nn.gelu(g)")


def random_model(dice, depth):
    """Every operation has brackets, and every value is positive or a difference."""
    if depth == 0:
        return dice.choice(["g", "g", "2", "0.5", "3e-1"])
    a, b = random_model(dice, depth - 1), random_model(dice, dice.randrange(depth))
    forms = ["({}) + ({})", "({}) - ({})", "({})*({})", "({})/(1 + ({})^2)", "-({})", "({})^2"]
    forms += ["2^(sin({})/3*sin({}))", "({})/-3/2*({})", "2^(1/(2*(2 + sin({}))))", "abs({})"]
    return dice.choice(forms).format(a, b)


def as_python(latex):
    """Reads the LaTeX as a person does: braces are invisible, and brackets are not."""
    text = re.sub(r"\\left|\\right", "", latex).replace(r"\times10", "*10")
    for command, plain in [(r"\lvert", "abs("), (r"\rvert", ")"), (r"\cdot", "*"), (r"\,", "*")]:
        text = text.replace(command, plain)
    while "{" in text:
        text = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"1*(\1)/(\2)", text)
        text = re.sub(r"\^\{([^{}]*)\}", r"**(\1)", text)
    return text.replace(r"\sin", "sin")


def test_the_brackets_keep_the_value():
    dice = random.Random(6)
    names = {"g": 0.7, "sin": math.sin}
    for _ in range(150):
        model = "g + " + random_model(dice, 3)
        expected = eval(model.replace("^", "**"), names)
        assert eval(as_python(typeset(model)), names) == pytest.approx(expected), model


def test_symbols_are_typeset_in_headings_cells_and_sentences(gegen):
    page = gegen("predict", "g^2*exp(-g^2) + 0.05*noise", "-d", 1000, "--format", "latex").stdout
    for part in [r"$d = 1000$", r"$7.401\times10^{5}$", r"even $\|\xi\|^{2} = 1$ would", "$d^{2}$"]:
        assert part in page
    assert "textasciicircum" not in page
    run = ["curve", "spectral", "abs(g) + sigma*noise", "--set", "sigma=0,1", "--alpha", 2]
    page = gegen(*run, "--transform", "y/(1 + y^2)", "--format", "latex").stdout
    assert r"$\lvert g\rvert + \sigma\,\mathrm{noise}$" in page
    assert r"transform $\frac{y}{1 + y^{2}}$" in page
    assert r"\relax $\sigma$ &" in page


def test_a_long_sweep_typesets_its_model(gegen):
    page = gegen("evaluate", "g/s", "--set", "s=1..600", "--format", "latex").stdout
    assert r"evaluate: $\frac{g}{s}$" in page


def test_a_user_s_names_stay_text(gegen, compile_latex):
    Path("spec.toml").write_text(
        """title = "Run x_1 of a^b"
        command = "evaluate"
        options = { at = "1" }
        sweep = { model = ["g/2", "where(g > 0, g, 0)"] }
        columns = { "n_d" = "points.0.value" }"""
    )
    page = gegen("table", "spec.toml", "--format", "latex").stdout
    for part in [r"Run x\_1 of a\textasciicircum{}b", r"n\_d", r"$\frac{g}{2}$", r"\begin{cases}"]:
        assert part in page
    compile_latex(page)


PREDICT = ["predict", "abs(g)", "-d", 100, "--max-degree", 2]


def test_one_table_is_chosen_by_its_number_or_title(gegen):
    done = gegen(*PREDICT, "--format", "latex", "--table", "signal BY")
    assert done.stdout.count(r"\begin{tabular}") == 1
    assert done.stdout in gegen(*PREDICT, "--format", "latex").stdout
    assert "Note: No signal" in done.stderr
    assert gegen(*PREDICT, "--format", "latex", "--table", 5).stdout == done.stdout
    assert gegen(*PREDICT, "--format", "csv", "--table", 2).stdout.startswith("sample-wise degree,")
    one = gegen.json(*PREDICT, "--table", 1)
    assert one["rows"][0][one["columns"].index("samples")]["grade"] == "estimated"


@pytest.mark.parametrize(("which", "cause"), [(9, "no table"), ("lower bounds", "several")])
def test_a_wrong_choice_lists_the_tables_and_loses_nothing(gegen, which, cause):
    done = gegen(*PREDICT, "--format", "json", "--table", which, status=2)
    assert cause in done.stderr
    assert "\n  5  Signal by degree" in done.stderr
    assert json.loads(done.stdout) == gegen.json(*PREDICT)


def test_python_chooses_a_table_too(gegen):
    result = package.predict("abs(g)", d=100, max_degree=2)
    expected = gegen(*PREDICT, "--format", "latex", "--table", 3).stdout
    for one in (result, pickle.loads(pickle.dumps(result))):
        assert one.render("latex", table=3) == one.render("latex", table="algorithms") == expected
        with pytest.raises(package.InputError, match="Signal by degree"):
            one.render(table=0)
