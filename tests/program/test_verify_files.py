"""Files of runs, right and wrong, made by NumPy where it can."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "scripts"))

from verify_experiments import Design, Experiment, runs_in_numpy  # noqa: E402

SPECTRAL = Experiment("spectral", "abs(g)", 0.3, 2, "min(y, 2)")
SGD = Experiment("sgd", "tanh(g)", 0.3, transform="y", loss="squared", rate=1, start="0.3")
DESIGN = Design({40: [80, 160, 320]}, 60)


def write_runs(run, design=DESIGN, name="overlap2", change=lambda values: values):
    rng = np.random.default_rng(1)
    lines = [f"d,m,{name}"]
    for d, ms in design.sizes.items():
        for m, row in zip(ms, change(runs_in_numpy(run, d, design, rng)), strict=True):
            lines += [f"{d},{m},{value}" for value in row]
    Path("runs.csv").write_text("\n".join(lines))


def claiming(run, model=None):
    words = ["verify", "runs.csv", "--model", model or run.model(), "--algorithm", run.algorithm]
    return [*words, *run.options()]


def fitting(answer):
    return {suspect["kind"]: suspect for suspect in answer["suspects"] if suspect["fits"]}


@pytest.mark.parametrize("run", [SPECTRAL, SGD, replace(SGD, start="random")], ids=str)
def test_right_runs_pass_and_say_what_that_excludes(gegen, run):
    write_runs(run)
    answer = gegen.json(*claiming(run), "--strict")
    assert (answer["verdict"], answer["warnings"]) == ("pass", [])
    assert 0 < answer["excludes"]["shift"] < 0.06
    assert all(point["predicted"] and point["simulated"] for point in answer["points"])
    assert f"above {answer['excludes']['shift']} over all" in gegen(*claiming(run)).stdout
    assert gegen.json(*claiming(run), "--threads", 1) == answer


def test_weights_without_a_lower_bound_are_simulated_rightly(gegen):
    run = Experiment("spectral", "g^2", 0, 2, "1 - 1/y", raw_x=True)
    write_runs(run, Design({40: [120, 240]}, 100))
    assert gegen.json(*claiming(run))["verdict"] == "pass"


def test_shuffled_paths_are_paired_by_their_seed(gegen):
    run = replace(SGD, start="random")
    rng = np.random.default_rng(2)
    ms = [40, 60, 90]
    paths = runs_in_numpy(run, 40, Design({40: ms}, 30, shares_data=True), rng)
    lines = [f"40,{m},{k},{paths[i, k]}" for i, m in enumerate(ms) for k in rng.permutation(30)]
    Path("runs.csv").write_text("\n".join(["d,m,seed,overlap2", *lines]))
    assert "seem to share" in gegen(*claiming(run)).stdout
    assert "share" not in " ".join(gegen.json(*claiming(run), "--shared-data", "no")["notes"])


def test_the_errors_of_a_kernel_are_read(gegen):
    run = Experiment("kernel", "abs(g)", 0.3)
    write_runs(run, Design({6: [20, 60]}, 30), "mse")
    assert gegen.json(*claiming(run), "--effort", 0.2)["verdict"] == "pass"
    gegen(*claiming(replace(run, noise=0.5)), "--effort", 0.2, "--verdict-only", status=1)


@pytest.mark.parametrize(
    "words",
    [
        ["unfolding", "hard(3)", "--degree", 3, "--boost", 3],
        ["detection", "abs(g)"],
        ["sequential", "x1 + x1*x2*x3", "--input", "hypercube"],
    ],
    ids=lambda words: words[0],
)
def test_an_algorithm_without_a_curve_is_simulated(gegen, words):
    sizes = [15, 25, 40] if words[0] == "sequential" else [60, 120, 240]
    gegen(
        "simulate", *words, "-d", 12, "-m", ",".join(map(str, sizes)), "--trials=60", "--out=a.csv"
    )
    claim = ["verify", "a.csv", "--algorithm", words[0], "--model", *words[1:], "--verdict-only"]
    assert gegen.json(*claim)["verdict"] == "pass"
    Path("a.csv").write_text(Path("a.csv").read_text().replace("\n12,", "\n24,"))
    gegen(*claim, status=1)


@pytest.mark.parametrize(
    ("kind", "change", "truth"),
    [("m", {"m_factor": 1.5}, 1.5), ("rate", {"rate": 2}, 2), ("noise", {"noise": 0.75}, 2.5)],
)
def test_a_factor_is_found(gegen, kind, change, truth):
    write_runs(replace(SGD, **change))
    found = fitting(gegen.json(*claiming(SGD), status=1))
    assert list(found) == [kind]
    assert 1 < found[kind]["low"] < truth < found[kind]["high"] < 1.4 * truth


def test_a_slip_is_named(gegen):
    def with_failures(values):
        values[1:, ::5] = 1e-4
        return values

    for run, change, words in [
        (SGD, np.sqrt, "a column of overlaps, read as their squares"),
        (SGD, with_failures, "failed runs among right ones (24 of 180)"),
        (replace(SGD, loss="correlation"), np.asarray, "the correlation loss"),
    ]:
        write_runs(run, change=change)
        assert f"What fits: {words}" in gegen(*claiming(SGD), status=1).stdout


def test_a_parameter_is_fitted_with_or_without_a_value(gegen):
    write_runs(replace(SGD, noise=0.6))
    claim = [*claiming(SGD, "tanh(g) + sigma*noise"), "--fit", "sigma"]
    free, wrong = gegen.json(*claim), gegen.json(*claim, "--set", "sigma=0.2", status=1)
    for fit in (free["fit"], wrong["fit"]):
        assert 0.45 < fit["low"] < 0.6 < fit["high"] < 0.75
    assert "fitted to these same runs" in free["warnings"][0]
    assert "no formula uses" in gegen(*claiming(SGD), "--fit", "tau", status=2).stderr


def test_the_method_on_x_itself_is_recognised(gegen):
    write_runs(replace(SPECTRAL, raw_x=True), replace(DESIGN, runs=300))
    answer = gegen.json(*claiming(SPECTRAL))
    assert (answer["verdict"], answer["setup"]["vectors"]) == ("pass", "x")
    assert "--raw-x" in answer["warnings"][0]
    # The bound also holds against the form that was named, which these runs differ from.
    own = gegen.json(*claiming(replace(SPECTRAL, raw_x=True)))
    assert answer["excludes"]["shift"] > own["excludes"]["shift"]


@pytest.mark.parametrize(
    ("design", "cause"),
    [(Design({40: [160]}, 1), "fewer than 3"), (Design({200: [4, 8]}, 20), "from the transition")],
)
def test_a_test_that_shows_nothing_is_inconclusive(gegen, design, cause):
    write_runs(SPECTRAL, design)
    answer = gegen.json(*claiming(SPECTRAL))
    assert (answer["verdict"], answer["excludes"]) == ("inconclusive", None)
    assert cause in answer["reason"]
    gegen(*claiming(SPECTRAL), "--strict", status=1)


def test_the_theory_stands_in_where_a_simulation_is_too_dear(gegen):
    write_runs(SPECTRAL, Design({640: [2560, 3840]}, 12))
    answer = gegen.json(*claiming(SPECTRAL), "--effort", 0.05)
    assert answer["verdict"] == "pass"
    assert all(0 < point["corrected_from"] < 640 for point in answer["points"])
    assert "too dear" in answer["warnings"][0]
    gegen(*claiming(replace(SPECTRAL, noise=0.8)), "--effort", 0.05, "--verdict-only", status=1)


def test_a_limit_that_runs_do_not_near_fails_nothing(gegen):
    """Noise reaches this cap too rarely for any affordable d to show the limit, which is 0."""
    run = Experiment("spectral", "tanh(g)^2", 0.3, 2, "min(y, 20)")
    write_runs(run, Design({400: [6000]}, 24))
    assert gegen.json(*claiming(run), "--effort", 0.02)["verdict"] == "inconclusive"


def test_paths_that_are_logged_at_every_step_are_tested_in_ranges(gegen):
    write_runs(SGD, Design({100: list(range(1, 601))}, 8, shares_data=True))
    answer = gegen.json(*claiming(SGD))
    assert (answer["verdict"], len(answer["points"]), len(answer["ranges"])) == ("pass", 600, 48)
    assert "share their data" in " ".join(answer["notes"])
    gegen(*claiming(replace(SGD, rate=0.5)), "--verdict-only", status=1)


def test_a_mixed_file_warns_until_its_rows_are_picked(gegen):
    write_runs(SPECTRAL)
    rows = [row.split(",", 1)[1] for row in Path("runs.csv").read_text().splitlines()[1:]]
    lines = [f"spectral,{row}" for row in rows] + [f"amp,{row.split(',')[0]},0.99" for row in rows]
    Path("runs.csv").write_text("\n".join(["method,P,q", *lines]))
    claim = [*claiming(SPECTRAL), "-d", 40, "--columns", "m=P,overlap2=q", "--verdict-only"]
    assert "--where method=" in gegen.json(*claim, status=1)["warnings"][0]
    picked = gegen(*claim, "--where", "method=spectral").stdout
    assert "Verdict: pass" in picked
    assert "Columns read: P for m, q for overlap2." in picked


def test_a_slice_of_the_error_rates_holds(gegen):
    script = [sys.executable, ROOT / "scripts" / "verify_rates.py", gegen.path]
    done = subprocess.run([*script, "--right=7", "--wrong=7", "--seed=9", "--jobs=1"])
    assert done.returncode == 0
