"""Models that differ by a tiny term or by the names of their labels, against the plain ones."""

import pytest
from mpmath import diff, hyperu, mp, mpf, npdf, quad, sqrt


def holds(number, truth, doubt=0):
    return abs(mpf(number["decimal"]) - truth) <= mpf(number["error"]) + doubt


def overlaps(gegen, *words):
    return [point["overlap2"] for point in gegen.json("curve", *words)["points"]]


def signal_of_split_turns(link, turn, tilt):
    """λ_1² where a tilt splits the equal minima at ±turn by 2·tilt·turn.

    At t gaps above the higher one, the two have the densities 1/√(1 + t) and 1/√t."""
    unit = npdf(turn) * sqrt(2 * (2 * tilt * turn) / diff(link, turn, 2))
    shared = quad(
        lambda t: (t**-0.5 - (1 + t) ** -0.5) ** 2 / (t**-0.5 + (1 + t) ** -0.5), [0, 1, mp.inf]
    )
    return turn**2 * unit * (2 + shared)


@pytest.mark.parametrize("tilt", ["1e-18", "1e-30", "1e-45"])
def test_a_tilt_below_the_rounding_still_splits_equal_turns(gegen, tilt):
    truth = signal_of_split_turns(lambda g: (g**4 - 6 * g**2 + 3) / sqrt(24), sqrt(3), mpf(tilt))
    signal = gegen.json("exponents", f"he(4, g) + {tilt}*g", "--max-degree", 1)["hermite"][1]
    assert holds(signal["lambda2"], truth, 1e-6 * truth)
    assert mpf(signal["lambda2"]["error"]) < 1e-13


def test_amp_grows_from_a_signal_too_small_to_resolve(gegen):
    words = ("--prior", "rademacher", "--alpha", "2.2,3.5,10")
    plain = overlaps(gegen, "amp", "(0.2 + abs(g)/2)*noise", *words)
    tilted = overlaps(gegen, "amp", "(g > 12) + (0.2 + abs(g)/2)*noise", *words)
    for one, other in zip(plain, tilted, strict=True):
        assert one["value"] > 0.01
        assert holds(other, one["value"], float(one["error"]))


@pytest.mark.parametrize("name", ["asinh", "cbrt"])
def test_an_odd_function_of_the_size_only_renames_the_label(gegen, name):
    for model in ["abs(g) + 0.3*noise", "g1*g2 + 0.5*noise"]:
        (plain,) = overlaps(gegen, "amp", model, "--alpha", 1)
        (renamed,) = overlaps(gegen, "amp", f"{name}({model})", "--alpha", 1)
        assert holds(renamed, plain["value"], float(plain["error"]))


def test_an_odd_function_that_turns_back_is_no_renaming(gegen):
    answer = gegen.json("exponents", "sign(g)*log(abs(g) + 0.5)", "--max-degree", 1)
    assert answer["hermite"][1]["lambda2"]["value"] < 0.99


def test_a_slightly_broken_symmetry_moves_the_state_to_second_order(gegen):
    at = [
        overlaps(gegen, "bayes", f"g1*g2 + {tilt}*g1 + 0.5*noise", "--alpha", 1.5)[0]["value"]
        for tilt in (0, 0.01, 0.03)
    ]
    assert 9 * (at[1] - at[0]) == pytest.approx(at[2] - at[0], rel=0.05)


def test_weights_that_fall_along_every_direction_find_none(gegen):
    words = ("spectral", "g1^2 + 2*g2^2 + 0.5*noise", "--alpha", 100, "--transform")
    assert overlaps(gegen, *words, "sigmoid(1 - y) - 0.2")[0]["decimal"] == "0"
    assert overlaps(gegen, *words, "0.2 - sigmoid(1 - y)")[0]["value"] > 0.5


@pytest.mark.parametrize("d", [60, 10**9])
def test_the_label_g_with_a_hidden_norm_has_tricomis_posterior(gegen, d):
    """E[√d g/r | g], where r² − g² is χ² with d − 1 degrees."""
    answer = gegen.json("transform", "g", "-d", d, "--no-norm", "-l", 1, "--y=0.5,-7")
    with mp.workdps(40):
        for point, g in zip(answer["points"], [mpf("0.5"), -7], strict=True):
            truth = sqrt(d) * g / sqrt(2) * hyperu(0.5, 2 - mpf(d) / 2, mpf(g) ** 2 / 2)
            assert holds(point["xi"], truth)


@pytest.mark.parametrize("nu", [1, 2, 5])
def test_students_noise_gets_a_lower_bound(gegen, nu):
    words = ("exponents", f"student({nu}, tanh(g), 0.5)", "--max-degree", 1, "--digits", 3)
    row = gegen.json(*words, "--certify")["hermite"][1]
    assert 0.01 < row["lower_bound"]["value"] < row["lambda2"]["value"]
