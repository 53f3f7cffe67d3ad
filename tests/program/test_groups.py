"""Finite groups on the hypercube: against brute force, against each other, and bad input."""

import itertools
import math
import random
import sys
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))
from judges.groups.cube_labels import Label, Part, two_valued
from judges.groups.finite_groups import analyse, closure, cycle, fixing, kernel_on
from judges.groups.large_groups import by_degrees

SHIFT = cycle(6, [1, 2, 3, 4, 5, 6])
NAMED = {
    "cyclic": [SHIFT],
    "dihedral": [SHIFT, (6, 5, 4, 3, 2, 1)],
    "translations:2x3": [(4, 5, 6, 1, 2, 3), (2, 3, 1, 5, 6, 4)],
    "blocks:3": [cycle(6, [1, 2]), cycle(6, [1, 2, 3]), (4, 5, 6, 1, 2, 3)],
    "blocks:2": [cycle(6, [1, 2]), (3, 4, 5, 6, 1, 2), (3, 4, 1, 2, 5, 6)],
    "permutation": [cycle(5, [1, 2, 3, 4, 5]), cycle(5, [1, 2])],
    "signed-permutation": [(2, 3, 1), (2, 1, 3), (-1, 2, 3)],
}


def on_cube(gegen, command, model, d, group, null, *more, **options):
    words = ["--input", "hypercube", "-d", d, "--group", group, "--null", null]
    return gegen.json(command, model, *words, *more, **options)


def numbers(answer, keys):
    return {key: answer[key]["value"] if answer[key] else 0 for key in keys}


def listed(generators):
    return "generators:" + ";".join(str(list(g)) for g in generators)


def random_generators(dice):
    while True:
        d = dice.randint(3, 7)
        cycles = [cycle(d, dice.sample(range(1, d + 1), dice.randint(2, d))) for _ in range(2)]
        signs = dice.choice([[1], [1, 1, -1]])
        generators = [tuple(x * dice.choice(signs) for x in g) for g in cycles]
        if closure(generators, 130):
            return generators


def random_case(seed):
    dice = random.Random(seed)
    group = [*NAMED, None, None, None][seed // 2 % 10]
    generators = NAMED[group] if group else random_generators(dice)
    read = dice.sample(range(1, len(generators[0]) + 1), 3)
    terms = [read[:1], dice.sample(read, 2), read][dice.randint(0, 2) :]
    link = "+".join("*".join([str(dice.randint(1, 2))] + [f"x{i}" for i in t]) for t in terms)
    law = dice.choice(["{}", "signed({})", "{} + 0.3*noise"])
    link = f"tanh({link})" if law == "signed({})" else dice.choice([link, f"max({link}, 0)"])
    null = ["average", "independent"][seed % 2]
    return group or listed(generators), closure(generators), link, law, null, read


def label_of(link, law, read):
    parts = {
        "{}": [Part("1", "atom", link)],
        "signed({})": two_valued(f"(1 + {link})/2", "-1"),
        "{} + 0.3*noise": [Part("1", "normal", link, "0.3")],
    }
    return Label(law.format(link), sorted(read), parts[law])


def signals(spectrum):
    return [
        (g.dimension, g.trace, g.frobenius, g.operator) for g in spectrum.gammas if g.trace > 1e-9
    ]


def costs_of(spectrum):
    if not signals(spectrum):
        return {"samples": 0, "runtime": 0}
    return {key: spectrum.cost(key)[1] for key in ("samples", "runtime", "pair_samples")}


@pytest.mark.parametrize("seed", range(60))
def test_every_gamma_is_that_of_explicit_matrices(gegen, seed):
    group, elements, link, law, null, read = random_case(seed)
    known = read[:1] if seed >= 40 else []
    truth = analyse(fixing(elements, known), label_of(link, law, read), null)
    more = ["--max-degree", 200] + ["--given", *known] * len(known)
    answer = on_cube(gegen, "align", law.format(link), len(elements[0]), group, null, *more)
    assert numbers(answer, costs_of(truth)) == pytest.approx(costs_of(truth), rel=1e-8)
    rows = [row for row in answer["irreps"] if row["trace"]["value"] > 1e-9]
    assert sum(row["count"] for row in rows) == len(signals(truth))
    for row in rows:
        norms = [row[key]["value"] for key in ("dimension", "trace", "frobenius", "operator")]
        assert abs(np.array(signals(truth)) - norms).sum(1).min() < 1e-8
    if signals(truth):
        assert answer["invariant_signal"]["value"] == pytest.approx(truth.trivial.trace, abs=1e-8)


@pytest.mark.parametrize("seed", range(100, 140))
def test_chi_square_is_the_mean_over_the_elements(gegen, seed):
    group, elements, link, law, null, read = random_case(seed)
    sites = [tuple(g[i - 1] for i in sorted(read)) for g in elements]
    kernel, _ = kernel_on(sites, label_of(link, law, read), null)
    words = (law.format(link), len(elements[0]), group, null)
    answer = on_cube(gegen, "lowdegree", *words, "--degree", 4, "-m", 9)

    def chi2(m):
        return sum(math.comb(m, t) * np.mean(kernel**t) for t in range(1, 5))

    assert answer["chi2"]["value"] == pytest.approx(chi2(9), rel=1e-8, abs=1e-12)
    if least := answer["least_samples"]:
        assert chi2(least - 1) < 1 - 1e-12 < chi2(least)


@pytest.mark.parametrize("seed", [s for s in range(200, 220) if s // 2 % 10 not in (5, 6)])
def test_the_leap_is_the_dearest_of_all_known_sets(gegen, seed):
    group, elements, link, law, null, read = random_case(seed)
    sets = [known for size in range(3) for known in itertools.combinations(sorted(read), size)]
    label = label_of(link, law, read)
    costs = {known: costs_of(analyse(fixing(elements, known), label, null)) for known in sets}
    answer = on_cube(gegen, "leap", law.format(link), len(elements[0]), group, null)
    for key, stem in [("samples", "sample"), ("runtime", "runtime"), ("pair_samples", "pair")]:
        dearest = max(cost.get(key, 0) for cost in costs.values())
        assert answer[key]["value"] == pytest.approx(dearest, rel=1e-8)
        chain = [(set(s["known"]), costs[tuple(s["known"])][key]) for s in answer[stem + "_chain"]]
        assert chain[0][0] == set()
        assert chain[-1][1] == pytest.approx(dearest)
        assert all(a[0] < b[0] and a[1] < b[1] for a, b in itertools.pairwise(chain))


@pytest.mark.parametrize("null", ["average", "independent"])
@pytest.mark.parametrize("known", [(), (2,)])
def test_the_judge_of_large_groups_agrees_with_brute_force(null, known):
    label = label_of("x1 + 2*x1*x2*x4", "{} + 0.3*noise", [1, 2, 4])
    listed = analyse(fixing(closure(NAMED["permutation"]), known), label, null)
    summed = by_degrees(label, 5, False, null, known)
    assert np.array(sorted(signals(summed))) == pytest.approx(np.array(sorted(signals(listed))))


def test_a_step_after_which_the_group_fixes_the_model_costs_nothing(gegen):
    words = ("leap", "x1 + x1*x2*x3", 3)
    greedy, sets = (
        on_cube(gegen, *words, group, "average") for group in ("permutation", "blocks:3")
    )
    assert greedy["sample_chain"][1]["cost"] is None
    assert greedy["runtime"]["value"] == pytest.approx(sets["runtime_chain"][0]["cost"]["value"])
    assert on_cube(gegen, "leap", "x1*x2*x3", 3, "permutation", "average")["samples"] is None


def test_a_coefficient_far_below_a_saturated_label_is_found(gegen):
    # Values of tanh differ by exp(−2948). The label is odd in (x1, x2, x3), so x4 is not alone.
    answer = gegen.json("leap", "signed(tanh(900*x1+70*x2+500*x3+4*x4*x1))", "--input", "hypercube")
    assert (answer["sq_leap"], answer["sq_cover"]) == (1, 2)


def test_a_signal_far_below_a_saturated_label_has_its_digits(gegen):
    # Only the corners (1, −1) and (−1, 1) are exchanged. There P(y = 1) is about exp(−147) and
    # exp(−161), and P(y = 1) is 1/2 in all, so Γ = (exp(−147) − exp(−161))²/2.
    model = "bernoulli(sigmoid(7*x2 + 154*x2*x1))"
    answer = on_cube(gegen, "align", model, 2, "permutation", "independent")
    gamma = (math.exp(-147) - math.exp(-161)) ** 2 / 2
    assert answer["runtime"]["value"] == pytest.approx(1 / gamma, rel=1e-9)


def test_a_lone_density_is_one_more_label(gegen):
    noisy, plain = (
        on_cube(gegen, "lowdegree", model, 7, "cyclic", "average", "--degree", 3, "-m", 9)
        for model in ("(x1 + x1*x2)*noise", "x2")
    )
    assert noisy["chi2"] == plain["chi2"]


def cycle_text(first, last):
    return str(tuple(range(first, last + 1)))


@pytest.mark.parametrize(
    ("named", "typed", "d"),
    [
        ("cyclic", cycle_text(1, 360), 360),
        ("dihedral", f"{cycle_text(1, 90)};{list(range(90, 0, -1))}", 90),
        (
            "translations:4x6",
            f"{[(i + 6) % 24 + 1 for i in range(24)]};"
            + "".join(cycle_text(i + 1, i + 6) for i in range(0, 24, 6)),
            24,
        ),
        ("permutation", f"{cycle_text(1, 8)};(1,2)", 8),
    ],
)
def test_closed_forms_agree_with_generators_to_many_digits(gegen, named, typed, d):
    keys = ["samples", "runtime", "pair_samples", "invariant_signal"]
    first, second = (
        on_cube(gegen, "align", "x1 + x1*x2*x8", d, group, "independent", "--digits", 30)
        for group in (named, "generators:" + typed)
    )
    for key in keys:
        a, b = Decimal(first[key]["decimal"]), Decimal(second[key]["decimal"])
        assert abs(a - b) <= Decimal("2e-29") * a
        assert second[key]["grade"] == "certified"


@pytest.mark.parametrize(
    "model",
    [
        "x1 + 2*x2 + 4*x3 + 0.5*x3*x4 + 0.3*noise",
        "x1 + 2*x1*x2 + 3*x3*x4*x2 + 0.45*noise",
        "signed(tanh(9*x1 + 7*x2 + 5*x3 + 4*x4))",
        "x1 + 2*x2 + 3*x4 + 0.5*x3 + 0.2*noise > 0",
        "bernoulli(sigmoid(50*(x1 + x2 + x3*x1 - 1.01)))",
        "poisson(9 + 8*x1*x2 + x2*x3/2 + x4/4)",
        "mix((4 + x1 + 2*x2)/8, x3 + 0.2*noise, 3*x4 + 0.2*noise)",
    ],
)
def test_labels_that_the_null_hardly_gives_lose_no_digits(gegen, model):
    slices, sites = (
        on_cube(gegen, "align", model, 7, group, "average") for group in ("permutation", "blocks:7")
    )
    keys = ["samples", "runtime", "pair_samples"]
    assert numbers(sites, keys) == pytest.approx(numbers(slices, keys), rel=2e-9)


@pytest.mark.parametrize("group", ["cyclic", "permutation"])
def test_a_model_that_the_group_fixes_is_seen_by_invariant_tests(gegen, group):
    answer = on_cube(gegen, "align", "x1 + x2 + x3", 3, group, "independent")
    # K is the number of labels, less 1.
    expected = {"samples": 0, "invariant_signal": 3, "pair_samples": 1 / 3}
    assert numbers(answer, expected) == pytest.approx(expected)


@pytest.mark.parametrize(
    "link", ["tanh(x1 + 2*x2 + 3*x3 + 4*x4)", "tanh(0.9*x1 + 0.7*x2*x5 + x3/2 + x4/3)"]
)
def test_a_logistic_label_has_its_zeros_proved(gegen, link):
    truth = costs_of(
        analyse(closure(NAMED["dihedral"]), label_of(link, "signed({})", range(1, 6)), "average")
    )
    answer = on_cube(gegen, "align", f"signed({link})", 6, "dihedral", "average")
    assert numbers(answer, truth) == pytest.approx(truth, rel=1e-8)


def test_a_faint_part_keeps_its_digits_beside_an_invariant_one(gegen):
    words = ("align", "x1 + 1e-4*x2*x3 + noise", 7)
    slices, sites = (
        on_cube(gegen, *words, group, "independent", "--given", "x1")
        for group in ("permutation", "blocks:7")
    )
    keys = ["samples", "runtime"]
    assert numbers(sites, keys) == pytest.approx(numbers(slices, keys), rel=2e-9)


@pytest.mark.parametrize(("d", "null"), [(30, "independent"), (12, "average")])
def test_a_group_too_large_for_characters_still_has_its_runtime(gegen, d, null):
    named, typed = (
        on_cube(gegen, "align", "x1 + x1*x2*x3", d, group, null)
        for group in ("permutation", f"generators:{cycle_text(1, d)};(1,2)")
    )
    keys = ["runtime", "pair_samples"]
    assert numbers(typed, keys) == pytest.approx(numbers(named, keys), rel=2e-9)
    assert typed["samples"] is None
    assert "characters" in typed["notes"][0]


def test_a_list_of_groups_gives_one_table(gegen):
    groups = "cyclic, generators:(1,2,3),(3,4), blocks:4,10, permutation, orthogonal"
    rows = on_cube(gegen, "align", "x1*x2*x3", 100, groups, "independent")["sweep"]
    # Under the independent null a parity costs the number of its images.
    images = [100, 4, 25 * 4, 10 * math.comb(10, 3), math.comb(100, 3)]
    assert [row["runtime"]["value"] for row in rows[:5]] == images
    gaussian = gegen.json("align", "sign(g1*g2*g3)", "-d", 100)
    assert (rows[5]["runtime"], rows[5]["reads_signs"]) == (gaussian["runtime"], True)


def test_a_chi_square_of_exactly_one_is_decided(gegen):
    # (m + C(m, 2))/d = 1 at m = 4.
    answer = on_cube(gegen, "lowdegree", "x1*x2*x3", 10, "cyclic", "independent", "--degree", 2)
    assert answer["least_samples"] == 4


def test_the_pair_samples_of_one_direction_bound_the_tail(gegen):
    # K = (2/π) asin R, where R has the density (3/4)(1 − R²) in the dimension 5.
    angles = (np.arange(10_000) + 0.5) * np.pi / 20_000
    square = np.mean((2 * angles / np.pi) ** 2 * 1.5 * np.cos(angles) ** 3) * np.pi / 2
    pairs = gegen.json("align", "sign(g)", "-d", 5)["pair_samples"]
    assert abs(pairs["value"] - square**-0.5) <= float(pairs["error"]) < 0.1


@pytest.mark.parametrize(
    "text",
    [
        "(1,2,3,4);(1,-1)",
        "(1 2 3 4), (1 -1)",
        "Group([ (1,2,3,4), (1,-1) ]);",
        "PermutationGroup< 4 | (1,2,3,4), (1,-1) >",
        "PermutationGroup(['(1,2,3,4)', '(1,-1)'])",
        "[[(1,2,3,4), (-1,-2,-3,-4)], [(1,-1)]]",
        "[[2, 3, 4, 1], [−1, 2, 3, 4]]",
        "(1,2,\\\n3,4)(-1,-2,-3,-4);();(1,-1)",
    ],
)
def test_generators_are_read_as_they_are_typed(gegen, text):
    plain, typed = (
        on_cube(gegen, "align", "x1 + x1*x2", 4, "generators:" + generators, "average")["irreps"]
        for generators in ("[2,3,4,1];[-1,2,3,4]", text)
    )
    assert typed == plain


@pytest.mark.parametrize(
    ("text", "cause", "pointed"),
    [
        ("[2,3,1,4];[1,3,3,4]", "generator 2 is no permutation", "3,4]"),
        ("[1,2,3,0]", "count from 1", "0]"),
        ("(1,2,7)", "beyond d = 4", "7)"),
        ("[2,3,1]", "has 3 entries", "[2,3,1]"),
        ("(1,2)(2,3)", "disjoint", "2,3)"),
        ("(1,2)(-1,3)", "opposite images", "-1,3)"),
        ("(1,2)\n(3,4)", "ambiguous", "(3,4)"),
        ("Permutation(1,2)", "SymPy counts from 0", "Permutation(1,2)"),
        ("(1,a)", "whole number", "a)"),
        ("(1,2) x", "or the end", "x"),
    ],
)
def test_a_bad_generator_is_pointed_at(gegen, text, cause, pointed):
    words = ["align", "x1", "--input", "hypercube", "-d", 4, "--group", "generators:" + text]
    message, excerpt, caret = gegen(*words, status=2).stderr.splitlines()
    assert cause in message
    assert excerpt[caret.index("^") :] == pointed


@pytest.mark.parametrize(
    ("d", "group", "null", "way"),
    [
        (100, "cyclic", "average", "--null independent"),
        (10**6, "blocks:1000", "independent", "lowdegree"),
        (10**9, "cyclic", "independent", "lowdegree"),
        (12, "blocks:5", "average", "divides"),
        (12, "translations:3x3", "average", "9 coordinates"),
        (12, "ciclic", "average", "did you mean cyclic"),
    ],
)
def test_a_refusal_says_the_way_round(gegen, d, group, null, way):
    words = ["--input", "hypercube", "-d", d, "--group", group, "--null", null]
    assert way in gegen("align", "x1*x2*x3", *words, status=2).stderr
