"""Corners of DeepSets, `basis` and `evaluate`, and error bars that few trials cannot show."""

import math

import mpmath
import numpy as np
import pytest


def covers(number, truth, doubt=0):
    return abs(number["value"] - truth) <= float(number["error"]) + doubt


@pytest.mark.parametrize(
    "options",
    [
        ["-N", 20],
        ["-N", 9, "-M", 12, "--rows", 200, "--activation", "arctan"],
        ["-N", 9, "-M", 6, "--activation", "tanh(z)"],
        ["-N", 9, "-M", 4, "--activation", "z + sin(z^2)"],
        ["-N", 9, "--weights", "0,1/4,1/2,3/4", "--activation", "z + sin(z^2)"],
        ["-N", 9, "--weights", "0.1,0.3,0.6", "--activation", "sin(z)"],
    ],
)
def test_delta_and_the_condition_number_are_those_of_a_singular_value_decomposition(gegen, options):
    answer = gegen.json("deepsets", "model", *options, "--digits", 16)
    scales = np.array([[scale["value"]] for scale in answer["row_scales"]])
    a = scales * np.exp(2j * np.pi * np.outer(range(1, len(scales) + 1), answer["weights"]))
    teacher = np.array([h["re"] + 1j * h["im"] for h in answer["teacher"]])
    basis, sizes, _ = np.linalg.svd(a, full_matrices=False)
    counts = sizes > 1e-13 * sizes[0]
    delta = 1 - np.linalg.norm(teacher.conj() @ basis[: len(teacher), counts]) ** 2
    assert answer["delta"]["grade"] == "certified"
    assert answer["delta"]["value"] == pytest.approx(delta, rel=1e-4)
    if counts.all():
        assert answer["condition_number"]["value"] == pytest.approx(sizes[0] / sizes[-1], rel=1e-4)
    else:
        assert answer["condition_number"] is None


def test_weights_a_whole_turn_apart_are_one_column(gegen):
    # The rows are a and a²/√2, so δ = 1 − |1 − √2 i|²/(5 × 3/2).
    run = [
        "deepsets",
        "model",
        "--activation",
        "exp(z)",
        "-N",
        4,
        "--rows",
        2,
        "--teacher",
        "1,2*i",
    ]
    answer = gegen.json(*run, "--weights", "1e-20,1.00000000000000000001")
    assert covers(answer["delta"], 0.6, 1e-15)


def test_an_odd_activation_misses_the_even_power_sums(gegen):
    answer = gegen.json("deepsets", "model", "-N", 8, "--activation", "tanh(z)", "--teacher", "1,2")
    assert answer["row_scales"][3]["error"] == "0"
    assert answer["delta"]["value"] == 0.8


@pytest.mark.parametrize("start", [["--r0", 0], ["--r0", 0.1, "--theta0", "pi/2"]])
def test_a_flow_on_an_unstable_line_ends_in_the_origin(gegen, start):
    answer = gegen.json("deepsets", "flow", "--loss", "full", "--link", "z^2", *start)
    assert answer["ends_in"] == "saddle"
    assert answer["time"] is None
    assert covers(answer["limit"]["r"], 0)
    assert covers(answer["limit"]["v"], 0)


@pytest.mark.parametrize(("cos", "digits"), [("-1 + 1e-40", 10), ("0.5", 25)])
def test_the_steps_meet_the_quadrature(gegen, cos, digits):
    run = ["deepsets", "flow", "-s", 2, "--r0", 0.2, f"--cos0={cos}", "--digits", digits]
    steps, proved = (gegen.json(*run, "--method", way)["time"] for way in ["ode", "quadrature"])
    with mpmath.workdps(40):
        gap = abs(mpmath.mpf(steps["decimal"]) - mpmath.mpf(proved["decimal"]))
    assert gap <= float(steps["error"]) + float(proved["error"])


def test_smoothing_has_many_digits_beside_its_singular_strength(gegen):
    # At d = 3 and degree 1 the multiplier is 2/(3λ) from λ = 1 on.
    run = ["basis", "smoothing", "-d", 3, "-l", 1, "--lambda", "1 + pi/10^9", "--digits", 100]
    with mpmath.workdps(120):
        value = mpmath.mpf(gegen.json(*run)["value"]["decimal"])
        assert abs(value - 2 / (3 + 3 * mpmath.pi / 10**9)) < 1e-99


def test_a_value_too_small_to_write_leaves_the_other_points(gegen):
    near, far = gegen.json("evaluate", "exp(-g^2)", "--at", "1,1e12")["points"]
    assert covers(near["value"], math.exp(-1), 1e-16)
    assert far["value"]["decimal"] == "0"


def test_a_sampled_spectrum_of_few_draws_admits_its_bias(gegen):
    run = ["simulate", "spectrum", "he(4, g) + 2*noise", "-d", 100, "-m", 16, "--seed", 621]
    assert covers(gegen.json(*run)["degrees"][3]["lambda2"], 0.561946)
    run = ["simulate", "spectrum", "where(g > 0.5, g, g + 2)", "-d", 100, "-m", 120, "--seed", 4010]
    assert covers(gegen.json(*run)["degrees"][3]["xi_norm2"], 0.799377)


def test_a_kernels_training_error_allows_for_inputs_that_nearly_coincide(gegen):
    run = ["simulate", "kernel", "relu(g) + noise", "-m", 2, "--kernel", "(1 + t)^2", "--seed", 653]
    plane, wide = gegen.json(*run, "--trials", 8, "-d", "2,50")["points"]
    assert covers(plane["training_mse"], 0.004)  # It is 0.002 ± 0.002 by 20,000 runs in NumPy.
    assert float(wide["training_mse"]["error"]) < 1e-5


def test_a_flow_that_starts_tiny_at_a_right_angle_has_the_dip_of_its_tangent(gegen):
    # m = (0.9t, r₀(1 − t)) to first order, so |m| is least at t = r₀²/0.81.
    flow = gegen.json("deepsets", "flow", "-s", 1, "--delta", 0.1, "--r0", "1e-30", "--cos0", 0)
    assert flow["dip"]["t"]["value"] / 1e-60 == pytest.approx(1 / 0.81, rel=1e-9)


def test_a_flow_that_starts_on_the_edge_of_its_goal_takes_no_time(gegen):
    start = ["-s", 2, "--delta", "1e-7", "--r0", 0.995, "--v0", 0.001, "--cos0", 0.9]
    flow = gegen.json("deepsets", "flow", *start, "--epsilon", 0.1, "--method", "ode")
    assert flow["time"]["value"] == 0
