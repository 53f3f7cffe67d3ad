"""Two-sided enclosures, against closed forms and integrals of one variable."""

import pytest
from mpmath import erfc, exp, gamma, inf, mp, mpf, ncdf, npdf, pi, quad, sqrt


@pytest.fixture(autouse=True)
def thirty_digits():
    with mp.workdps(30):
        yield


def signals(gegen, model, *words, digits):
    """The values from degree 1 up."""
    command = "spectrum" if "-d" in words else "exponents"
    answer = gegen.json(command, model, *words, "--digits", digits, "--certify")
    if command == "spectrum":
        return [row["xi_norm2"] for row in answer["degrees"]]
    return [row["lambda2"] for row in answer["hermite"][1:]]


def check(numbers, truths, digits):
    for number, truth in zip(numbers, truths, strict=True):
        assert number["grade"] in ("certified", "exact")
        assert abs(mpf(number["decimal"]) - truth) <= mpf(number["error"])
        assert mpf(number["error"]) <= truth * 10 ** (1 - digits)


def mean_size(d):
    """E |Q_1(Z)|."""
    return sqrt(d / pi) * gamma(mpf(d) / 2) / gamma(mpf(d + 1) / 2)


@pytest.mark.parametrize(
    ("model", "truths", "digits"),
    [
        ("g + 0.5*noise", lambda: [(mpf(4) / 5) ** k for k in (1, 2, 3, 4)], 20),
        ("1e6 - g + 1e-3*noise", lambda: [(1 + mpf("1e-6")) ** -k for k in (1, 2)], 12),
        ("g + 1000*noise", lambda: [mpf(1000001) ** -k for k in (1, 2, 3)], 10),
        ("abs(g)", lambda: [0, 1, 0, 1], 12),
        ("relu(g)", lambda: [0.5 + 1 / pi, 0.5], 12),
        ("g^3", lambda: [1, 1], 8),
        ("mix(0.75, 1/g, -1/g)", lambda: [0.25, 1], 6),
        ("mix(0.25, g + noise, 0)", lambda: [mpf(1) / 8, mpf(1) / 16], 10),
        # Given the count k, g² has a gamma law with the mean (2k + 1)/3.
        ("poisson(g^2)", lambda: [0, mpf(2) / 3], 10),
        # The label −1 is no count, and 0 is one. N_0(0) = (1 + 1/√3)/2, and N_2(0) = −1/(3√6).
        ("mix(0.5, poisson(g^2), -1)", lambda: [0, mpf(1) / 3], 8),
        (
            "mix(0.5, poisson(g^2), 0)",
            lambda: [0, mpf(1) / 3 - sqrt(3) / 27 + 1 / (27 * (1 + 1 / sqrt(3)))],
            8,
        ),
    ],
)
def test_limit(gegen, model, truths, digits):
    truths = truths()
    check(signals(gegen, model, "--max-degree", len(truths), digits=digits), truths, digits)


@pytest.mark.parametrize(
    ("d", "law"),
    [
        (2, "gaussian"),
        (5, "gaussian"),
        (1000, "gaussian"),
        (10**15, "gaussian"),
        (2, "sphere"),
        (1000, "ball"),
        (1000, "student:30"),
    ],
)
def test_a_flat_piece_beside_a_branch(gegen, d, law):
    """relu(g) and r give Z where it is positive, and otherwise its sign."""
    found = signals(gegen, "relu(g)", "-d", d, "--input", law, "--max-degree", 1, digits=7)
    with mp.workdps(60):
        check(found, [(1 + mean_size(d) ** 2) / 2], 7)


@pytest.mark.parametrize(
    ("d", "law", "digits"),
    [(3, "sphere", 12), (2, "gaussian", 3), (6, "gaussian", 6), (200, "gaussian", 8)],
)
def test_two_branches(gegen, d, law, digits):
    """With t = y/r, Z is t or −t/2, whatever the law of r."""

    def density(z):
        scale = gamma(mpf(d) / 2) / gamma(mpf(d - 1) / 2) / sqrt(pi)
        return scale * (1 - z * z) ** (mpf(d - 3) / 2) if z < 1 else 0

    def integrand(t):
        right, left = density(t), density(t / 2) / 2
        return d * t * t * (right - left / 2) ** 2 / (right + left) if left else 0

    found = signals(
        gegen, "max(g, -2*g)", "-d", d, "--input", law, "--max-degree", 1, digits=digits
    )
    check(found, [quad(integrand, [0, 0.25, 0.5, 1, 2])], digits)


def test_branches_that_mirror_each_other(gegen):
    found = signals(gegen, "mix(0.75, g, -g)", "-d", 4, "--max-degree", 2, digits=6)
    check(found, [0.25, 1], 6)


@pytest.mark.parametrize(("law", "digits"), [("sphere", 15), ("gaussian", 4)])
def test_noise_up_to_the_poles(gegen, law, digits):
    """At d = 3, Z is uniform, and y/r is Z plus noise."""

    def integrand(t):
        mass = ncdf(1 - t) - ncdf(-1 - t)
        return 3 * (t * mass + npdf(t + 1) - npdf(t - 1)) ** 2 / mass

    words = ["-d", 3, "--input", law, "--max-degree", 1]
    found = signals(gegen, "g + r*noise", *words, digits=digits)
    check(found, [quad(integrand, [0, 1, 3, 6, 14])], digits)


def test_hidden_norm(gegen):
    """At d = 3, E[1/R | g] is √(π/2) exp(g²/2) erfc(|g|/√2)."""
    truth = quad(
        lambda g: 3 * pi * (g * erfc(g / sqrt(2))) ** 2 * exp(g * g) * npdf(g), [0, 4, inf]
    )
    check(signals(gegen, "g", "-d", 3, "--no-norm", "--max-degree", 1, digits=8), [truth], 8)


@pytest.mark.parametrize(
    "words",
    [
        ["tanh(g - 0.3) + (0.2 + abs(g)/2)*noise", "-d", 1000],
        ["g^3 + 0.5*noise", "-d", 300],
        ["he(3, g)", "-d", 1000, "--no-norm"],
        ["cos(0.7*(g > 3))", "-d", 25, "--no-norm"],
        ["sin(g)/g + 0.3*noise", "-d", 4, "--input", "sphere"],
    ],
)
def test_the_estimate_lies_in_the_enclosure(gegen, words):
    estimates = gegen.json("spectrum", *words, "--max-degree", 2)["degrees"]
    truths = [mpf(row["xi_norm2"]["decimal"]) for row in estimates]
    check(signals(gegen, *words, "--max-degree", 2, digits=5), truths, 5)


def test_another_law_keeps_its_estimate_and_gets_a_lower_bound(gegen):
    answer = gegen.json("exponents", "laplace(g, 1)", "--max-degree", 1, "--certify")
    row = answer["hermite"][1]
    assert row["lambda2"]["grade"] == "estimated"
    assert 0 < row["lower_bound"]["value"] < row["lambda2"]["value"]
    assert any("No upper bound" in note for note in answer["notes"])


def test_digits_out_of_reach_leave_a_close_lower_bound(gegen):
    answer = gegen.json("exponents", "g + noise", "--max-degree", 1, "--digits", 150, "--certify")
    assert 0.498 < answer["hermite"][1]["lower_bound"]["value"] < 0.5
    assert any("No enclosure reached" in note for note in answer["notes"])
