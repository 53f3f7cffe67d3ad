"""Formats, plots and the project's tables."""

import csv
import html
import io
import json
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import pytest

TABLES = Path(__file__).resolve().parents[2] / "tables"
DETERMINISTIC = sorted(
    path.stem
    for path in TABLES.glob("*.toml")
    if not tomllib.loads(path.read_text()).get("sampled")
)
AWKWARD = '=1+1 `touch ran` @x "q" \\input{ran} $x_1^2$ 50% <b>&amp; &#65; a|b, \\'


@pytest.fixture
def awkward_spec(gegen):
    text = json.dumps(AWKWARD)
    part = f"""title = {text}
        command = "basis dimension"
        options = {{ l = 2 }}
        sweep = {{ d = [3, 5] }}
        columns = {{ {text} = "dimension" }}
        plot = {{ x = "d", y = {text} }}"""
    Path("spec.toml").write_text(f"title = {json.dumps(AWKWARD + chr(39))}\n[[part]]\n{part}")
    return "spec.toml"


@pytest.mark.parametrize("name", DETERMINISTIC)
def test_the_committed_table_is_current(gegen, name):
    gegen("table", name, "--out", ".")
    assert Path(f"{name}.md").read_text() == (TABLES / f"{name}.md").read_text()
    assert Path(f"{name}.svg").exists() == (TABLES / f"{name}.svg").exists()


def test_the_index_lists_every_table(gegen):
    index = (TABLES / "README.md").read_text()
    assert all(f"({table['name']}.md)" in index for table in gegen.json("table")["tables"])


def test_latex_compiles(gegen, awkward_spec, compile_latex):
    commands = [
        ["table", awkward_spec],
        ["table", "atlas"],
        ["table", "hermite-harmonics"],
        ["predict", "−z² e^(−z²) + 0.05·noise", "-d", 1000],
        ["exponents", "relu(g)"],
        ["lowdegree", "g", "-d", 20, "-k", 3, "-m", 5, "--degree", 2],
        ["basis", "tensor", "-d", "d", "-l", 4],
        ["basis", "smoothing", "-d", "d", "-l", 3],
        ["leap", "x1 + x1*x2*x3", "--input", "hypercube"],
        ["align", "x1*x2", "--input", "hypercube", "-d", 8],
        ["curve", "sgd", "abs(g)", "-d", 100],
        ["powersum", "t1^4", "i*t2^2", "-N", 2],
        ["deepsets", "flow", "--r0", 0.1],
        ["deepsets", "model", "-N", 4],
        ["table", "planted"],
        ["planted", "submatrix", "-d", 100, "-k", 9, "--strength", "k/n", "--degree", 2],
        ["planted", "subgraph", "-d", 100, "-k", 9, "-p", 0.9, "-q", 0.5, "--degree", 2],
        ["verify", "--only", "detection"],
    ]
    compile_latex("\n".join(gegen(*words, "--format", "latex").stdout for words in commands))


def test_text_stays_text(gegen, awkward_spec):
    header = next(csv.reader(io.StringIO(gegen("table", awkward_spec, "--format", "csv").stdout)))
    assert header[1] == "'" + AWKWARD
    page = gegen("table", awkward_spec, "--format", "html", "--plot", "plot.svg").stdout
    assert "<b>" not in page
    assert AWKWARD in html.unescape(page)
    assert AWKWARD in "".join(ElementTree.parse("plot.svg").getroot().itertext()).replace(
        "\u200b", ""
    )
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("words", "name", "magic"),
    [
        (["predict", "hard(4)", "-d", 100], "a.png", b"\x89PNG"),
        (["transform", "sign(g)", "-l", 1], "it's `a`.PDF", b"%PDF"),
        (["leap", "g1 + g1*g2*g3"], "a.svg", b"directions known"),
        (["planted", "clique", "-d", 1000, "-k", 30, "--degree", 9], "a.svg", "‖L‖²".encode()),
        (["simulate", "spectral", "abs(g)", "-d", 50, "-m", "50,200"], "a.svg", b"theory, d = 50"),
        (["simulate", "sgd", "abs(g)", "-d", 50, "-m", "500,2000"], "a.svg", b"theory, d = 50"),
        (["deepsets", "flow", "--r0", 0.1], "a.svg", b"DeepSets flow"),
    ],
)
def test_plots(gegen, words, name, magic):
    gegen(*words, "--plot", name)
    assert magic in Path(name).read_bytes()


def test_a_plot_that_cannot_be_made_says_why(gegen):
    words = ["spectrum", "g", "-d", 5, "--plot"]
    assert "gnuplot-nox" in gegen(*words, "a.svg", env={"PATH": ""}, status=2).stderr
    assert ".svg, .png or .pdf" in gegen(*words, "a.jpg", status=2).stderr
    assert "nothing to plot" in gegen("powersum", "t1", "-N", 2, "--plot", "a.svg", status=2).stderr


def test_a_chain_reads_as_one_table(gegen):
    text = gegen("leap", "sign(g1) + sign(g2)").stdout
    assert text.count("new directions") == 1
    assert "1.4308  if the earlier directions are known exactly" in text
    bound = gegen("leap", "g1^2*exp(-g1^2) + sign(g1*g2*g3*g4)").stdout
    assert "leap is at most 4" in bound
    assert "lower bound" not in bound
    assert bound.count("new directions") == 2


def test_sampled_answers_name_what_their_errors_assume(gegen):
    def notes(*words):
        return " ".join(gegen.json(*words)["notes"])

    few = ["-d", 8, "-m", 60, "--trials", 5]
    assert "exponential tail" in notes("simulate", "sgd", "tanh(g)", *few)
    assert "no rare run" in notes("simulate", "kernel", "tanh(g)", *few)
    assert "assume" not in notes("simulate", "spectral", "abs(g)", *few)


@pytest.mark.parametrize("width", [9, 36])
def test_a_missing_quantile_of_the_time_is_explained(gegen, width):
    answer = gegen.json("deepsets", "model", "--link", "z^2", "-N", 9, "-M", width, "--seeds", 20)
    is_missing = answer["sizes"][0]["time"]["q90"] is None
    assert is_missing == (width == 9)
    assert is_missing == any("quantile of the time" in note for note in answer["notes"])


def test_a_long_proof_is_cut_short_in_text_alone(gegen):
    words = ["exponents", "sign(g)*noise", "--max-degree", 2]
    steps = json.loads(gegen(*words, "--format", "json").stdout)["generative_exponent_proof"]
    shown = gegen(*words).stdout
    listed = sum(step in shown for step in steps["steps"])
    assert 0 < listed < 30
    assert f"and {len(steps['steps']) - listed} more steps" in shown
