"""Closed forms, proofs by degree, and the seeds of a survey."""

import math

import mpmath
import pytest
import sympy

import gegen as package

# A model, the mean of its label, the points where that is not smooth, and its least label of two.
LINKS = [
    ("relu(g) + 0.5*noise", lambda g: max(g, 0), [0], None),
    ("sign(g^3 - 3*g)", lambda g: mpmath.sign(g**3 - 3 * g), [-(3**0.5), 0, 3**0.5], -1),
    ("g > 1/2", lambda g: int(g > 0.5), [0.5], 0),
    ("g^2*exp(-g^2) + cos(g)", lambda g: g**2 * mpmath.exp(-(g**2)) + mpmath.cos(g), [0], None),
    ("clip(g, -1, 2)", lambda g: min(max(g, -1), 2), [-1, 2], None),
    ("2^g", lambda g: 2**g, [0], None),
]


@pytest.mark.parametrize(("model", "mean", "cuts", "least"), LINKS, ids=[one[0] for one in LINKS])
def test_a_closed_form_is_the_integral(gegen, model, mean, cuts, least):
    def coefficient(k):
        def integrand(g):
            return mean(g) * mpmath.hermite(k, g / mpmath.sqrt(2)) * mpmath.npdf(g)

        return float(mpmath.quad(integrand, [-14, *cuts, 14])) / math.sqrt(2**k * math.factorial(k))

    mu = [coefficient(k) for k in range(5)]
    for k, row in enumerate(gegen.json("exponents", model, "--max-degree", 4)["hermite"]):
        assert (row["mu_exact"] is None) == (abs(mu[k]) < 1e-12)
        if row["mu_exact"] is None:
            continue
        assert float(sympy.sympify(row["mu_exact"])) == pytest.approx(mu[k], abs=1e-12)
        if least is not None and k > 0:
            expected = mu[k] ** 2 / ((mu[0] - least) * (1 - mu[0]))
            assert float(sympy.sympify(row["lambda2_exact"])) == pytest.approx(expected, abs=1e-12)


def test_python_reads_a_closed_form():
    first = package.exponents("clip(g, -1, 1)", max_degree=1).hermite[1]
    assert sympy.sympify(first.mu_exact) == sympy.erf(1 / sympy.sqrt(2))


def test_closed_forms_are_shown_and_never_guessed(gegen):
    assert "  1/(2*sqrt(pi))\n" in gegen("exponents", "relu(g)").stdout
    assert r"$\frac{1}{2\,\sqrt{\pi}}$" in gegen("exponents", "relu(g)", "--format", "latex").stdout
    # μ_1 is 1/2 here too, but only quadrature says so.
    (_, first) = gegen.json("exponents", "softplus(g)", "--max-degree", 1)["hermite"]
    assert (first["mu"]["value"], first["mu_exact"]) == (0.5, None)
    assert "3333  1/3" in gegen("evaluate", "g/3", "--at", 1).stdout


@pytest.mark.parametrize("words", [["exponents"], ["predict", "-d", 100]])
def test_a_proof_has_a_line_for_each_degree(gegen, words):
    run = [*words, "g^2*exp(-g^2)"]
    lines = gegen(*run).stdout.splitlines()
    data = gegen.json(*run)
    for name, symbol in [("information", "μ"), ("generative", "λ")]:
        first = lines.index(f"  {name} exponent 4 (proved)") + 1
        steps = [line.strip() for line in lines[first : first + 4]]
        claims = [f"{symbol}_{k} {'=' if k < 4 else '≠'} 0" for k in range(1, 5)]
        assert [step.partition(":")[0] for step in steps] == claims
        assert data[f"{name}_exponent_proof"]["steps"] == steps


def test_a_survey_gives_each_seed_s_delta(gegen):
    run = ["deepsets", "model", "-N", 4, "--seed", 5, "--seeds", 2]
    (size,) = gegen.json(*run)["sizes"]
    assert [trial["seed"] for trial in size["trials"]] == [5, 6]
    for trial in size["trials"]:
        alone = gegen.json("deepsets", "model", "-N", 4, "--seed", trial["seed"])["delta"]
        assert trial["delta"]["value"] == pytest.approx(alone["value"], rel=1e-3)
        assert trial["delta"]["decimal"] in gegen(*run, "--table", "each seed").stdout
