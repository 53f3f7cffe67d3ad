"""Several Gaussian indices against the audit's own quadrature, and frames that are hard to undo."""

import math
import sys
from pathlib import Path

import numpy as np
import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))
from judges.groups.chains import Tensors
from judges.groups.links import Frame, Law, Model, Term
from judges.groups.quadrature import Stage


def model_of(terms, law=None, loads=(0, 0)):
    forms = [f"(g{j} + {load}*g3)" for j, load in enumerate(loads, 1)]
    return Model(terms, Frame(forms, [1, 1], list(loads), 3), law or Law("exact", "{0}"))


def holds(number, truth, doubt):
    return abs(number["value"] - truth) <= float(number["error"]) + doubt


def test_the_judge_finds_the_chain_of_two_signs():
    model = model_of([Term(1, ((0, "sign"),)), Term(1, ((1, "sign"),))])
    first, second = Tensors(model, model.law.powers).chain(in_time=False)
    assert (first.level, second.level) == (1, 2)
    assert first.found[:2, :2] == pytest.approx(np.full((2, 2), 0.5))


def test_degrees_that_share_a_quadrature_keep_their_digits(gegen):
    terms = [Term(1, ((0, "tanh"),)), Term(1, ((0, "sign"), (1, "cos")))]
    truth = Stage(model_of(terms, Law("signed", "", 2)), np.zeros((3, 3)), 50).spectrum(6, 1)
    words = ("align", "signed((tanh(g1) + sign(g1)*cos(g2))/2)", "-d", 50, "--max-degree", 6)
    assert "Γ of degrees 2 to 6" in gegen(*words, "--explain").stdout
    for row in gegen.json(*words)["irreps"]:
        gamma = truth.gammas[row["degree"] - 1]
        for key in ("trace", "frobenius", "operator"):
            assert holds(row[key], getattr(gamma, key), gamma.doubt)
            assert float(row[key]["error"]) < 1e-8


def test_the_error_of_an_alignment_spans_a_rival_degree(gegen):
    # Degree 1 wins, but its signal lies in the tails, and degree 2 has the narrower error.
    terms = [Term(0.5, ((1, "square"),)), Term(1, ((0, "u"), (1, "He4")))]
    truth = Stage(model_of(terms, Law("normal", "", 0.5)), np.zeros((3, 3)), 60).spectrum(2, 1.5)
    model = "0.5*g2^2 + g1*He4(g2) + 0.5*noise"
    answer = gegen.json("align", model, "-d", 60, "--max-degree", 2, "--effort", 0.1)
    assert answer["sample_optimal"]["within_error"] == [1]
    low, high = truth.cost("samples")
    assert holds(answer["samples"], (low + high) / 2, (high - low) / 2)


def test_student_noise_is_sampled_within_a_small_effort(gegen):
    terms = [Term(2, ((0, "tanh"),)), Term(1, ((0, "bump"), (1, "sin")))]
    stage = Stage(model_of(terms, Law("student", "", 0.3)), np.zeros((3, 3)), 1000)
    gamma = stage.spectrum(1, 1).gammas[0]
    model = "student(3, 2*tanh(g1) + exp(-g1^2/2)*sin(g2), 0.3)"
    answer = gegen.json("align", model, "-d", 1000, "--max-degree", 1, "--effort", 0.05)
    trace = answer["irreps"][0]["trace"]
    assert trace["grade"] == "sampled"
    assert holds(trace, gamma.trace, gamma.doubt)
    assert float(trace["error"]) < 0.02


FIRST, SECOND = (
    "(cos(1)*(3*g1 + 4*g3)/5 + sin(1)*(4*g1 - 3*g3)/5)",
    "(cos(1)*(4*g1 - 3*g3)/5 - sin(1)*(3*g1 + 4*g3)/5)",
)


def test_a_direction_at_a_transcendental_angle_can_be_given(gegen):
    words = (f"0.5*{FIRST} - {SECOND}", "-d", 10, "--given", f"{FIRST} - 2*{SECOND}")
    assert gegen.json("align", *words)["hidden"] == 0


def test_a_basis_at_a_transcendental_angle_is_enclosed(gegen):
    model = f"sign({FIRST}) + sign({SECOND}) + sign(g2) + sign(g4)"
    steps = gegen.json("leap", model, "--effort", 0.05)["sample_chain"]
    rows = np.array([[x["value"] for x in row] for step in steps for row in step["basis"]])
    c, s = math.cos(1), math.sin(1)
    along = [(3 * (c - s) + 4 * (c + s)) / 10, 0.5, (4 * (c - s) - 3 * (c + s)) / 10, 0.5]
    assert rows[0] == pytest.approx(along)
    assert rows @ rows.T == pytest.approx(np.eye(4), abs=1e-9)


@pytest.mark.parametrize(
    ("model", "directions"),
    [
        ("(sign(g1 + g2)*sign(g1 - g2) + 0.5*noise)^2", 0),
        ("mix(0.5, relu(g1)*(2*(g2 > 0) - 1), relu(g1)*(1 - 2*(g2 > 0)))", 1),
        ("mix(0.4, relu(g1)*sign(g2), -relu(g1)*sign(g2))", 2),
        ("(relu(g1)*sign(g2) + 1e-3 + noise)^2", 2),
    ],
)
def test_a_sign_that_only_exchanges_components_is_no_direction(gegen, model, directions):
    assert gegen.json("leap", model, "--effort", 0.2)["directions"] == directions


def test_the_first_hermite_polynomial_is_part_of_a_linear_form(gegen):
    answer = gegen.json("leap", "(0.5 + 1e-40)*He1(g1 + g2) - he(1, g1 - g2) + noise")
    assert (answer["directions"], answer["generative_leap"]) == (1, 1)
