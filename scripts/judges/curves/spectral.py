"""`curve spectral` at degrees 1 and 2, with the best, typed or ξ weights, with and without d.

The joint law of label and index comes from the judge's own Gauss panels at two resolutions, and the
curve from the formulas of Lu and Li and of Luo, Alghamdi and Lu. Whether the weights are bounded
and have a variance is read off the drawn model. `several` has the models of several indices.
"""

import math
import re
from dataclasses import dataclass, replace

import numpy as np

from judges import laws
from judges.case import Audit, Case, Json, Undecided
from judges.curves import checks, several
from judges.curves.checks import Weights, hold, says, value
from judges.curves.grids import LEVELS
from judges.curves.joint import Needs, tail_index
from judges.curves.spectral_theory import BestEigenvector, Eigenvector, Mean, Theory
from judges.curves.views import View, has_limit, reach_for, views
from judges.expressions import G, Values, call
from judges.formulas import Question

LAST_ALPHA = 1e11  # Transitions are compared up to here.
KEYS = ["threshold", "alpha_needed", "overlap2"]


@dataclass(frozen=True)
class Method:
    """`norm_power` is that of a factor r/√d of the weights."""

    degree: int
    weights: Weights | None = None
    takes_xi: bool = False
    norm_power: int = 0

    def words(self, factor: str = "") -> list[str]:
        words = ["--degree", str(self.degree)]
        if self.weights:
            words += [f"--transform={self.weights.text(factor)}{'*r/sqrt(d)' * self.norm_power}"]
        return words + ["--transform", "xi"] * self.takes_xi


@dataclass(frozen=True)
class Truth:
    """Without a theory, the weights have no curve for the `reason`."""

    theory: Theory | None
    leak: float = 0
    reason: str = ""


def largest_weights(view: View, weights: Weights) -> Values:
    """Over the labels of the rule, and over those up to 1e6 and up to 1e13 besides."""
    joint = view.joint
    seen = weights.at(joint.y[joint.mass.sum(axis=1) > 0]).max()
    tops = []
    for far in (1e6, 1e13):
        outwards = np.outer([-1, 1], np.geomspace(8, far, 300)).ravel()
        g = np.append(joint.grid.ends, outwards if view.d is None else [])
        labels = [np.zeros(0)]
        for _, label in view.components:
            u, s = label.location.at(g), label.scale.at(g)
            if label.law == "poisson":
                labels.append(abs(outwards).round())
            elif label.law in ("exact", "uniform"):
                labels.append((label.outer or G).at(np.append(u - s, u + s)))
            elif label.law in laws.NOISES:
                labels.append((label.outer or G).at(outwards))
        tops.append(np.nanmax(np.append(weights.at(np.concatenate(labels)), seen)))
    peaks = weights.needs(1).levels
    moving = joint.y[joint.atoms :]
    peaks = peaks[[bool(np.any(abs(moving - peak) < 3e-5)) for peak in peaks]]
    sides = np.append(peaks - 1e-14, peaks + 1e-14)
    return np.maximum(tops, weights.at(sides).max(initial=-np.inf))


def truth_of(question: Question, d: int | None, method: Method, level: int) -> Truth:
    weights, exponent = method.weights, 2 if method.degree == 1 else 0
    if weights and exponent * weights.power >= tail_index(question.model):
        return Truth(None, reason="E T² is infinite")
    if (weights and not method.norm_power or method.takes_xi and method.degree == 2) and (
        has_limit(question)
    ):
        d = None
    needs = weights.needs(exponent) if weights else Needs()
    columns, tops, leak = [], [], 0.0
    for view in views(question, d, level, needs, 0.6, reach_for(question, 9.5)):
        joint = view.joint
        density, x = view.density(joint.grid.g), view.scaled(joint.grid.g)
        leak += joint.leak(density.sum(axis=1))
        mass = joint.mass @ density
        moment = joint.mass @ (density * (x if method.degree == 1 else x * x - 1))
        if not method.norm_power and (weights or not question.norm_seen):
            mass, moment = mass.sum(axis=1, keepdims=True), moment.sum(axis=1, keepdims=True)
        factor = (view.radii / math.sqrt(d or 1)) ** method.norm_power if method.norm_power else 1
        weight = (weights.at(joint.y) if weights else 0 * joint.y)[:, None] * factor + 0 * mass
        kept = mass > 1e-200
        columns.append((mass[kept], weight[kept], moment[kept] / mass[kept]))
        if weights and method.degree == 2:
            tops.append(largest_weights(view, weights))
    mass, weight, mean = map(np.concatenate, zip(*columns, strict=True))
    leak += abs(mass.sum() - 1)
    # At a small d the integrand has a kink where r passes one of the link, between the nodes.
    has_kinks = any(label.location.switches() for _, label in question.model.components())
    leak += 1e-4 * bool(d and d <= 8 and has_kinks and question.input is not laws.SPHERE)
    if weights and not (weight if method.degree == 1 else weight > 0).any():
        return Truth(None, reason="no weight")
    if method.degree == 1:
        weight = weight if weights else mean
        square = mass @ weight**2
        return Truth(Mean((mass @ (weight * mean)) ** 2 / square if square else 0), leak)
    if method.takes_xi and mean.max() > 0:
        return Truth(Eigenvector(mass, mean / mean.max(), mean), leak)
    if not weights:
        return Truth(BestEigenvector(mass, mean), leak)
    near, top = np.max(tops, axis=0)
    if top > 1.5 * near and top > 10:
        return Truth(None, reason="not bounded above")
    if d and question.input is not laws.SPHERE and top > 1.001 * weight[mass > 1e-9].max():
        raise Undecided("the largest weight may lie past the judge's norms")
    return Truth(Eigenvector(mass, weight / top, mean), leak)


def judge_transitions(case: Case, answer: Json, found: list[list[float]], share: float) -> None:
    sought = re.search(r"sought up to α = (\S+)\.$", "\n".join(answer["notes"]), re.MULTILINE)
    last = min(LAST_ALPHA, float(sought[1]) / 2 if sought else math.inf)
    coarse, fine = ([alpha for alpha in one if 0 < alpha < last] for one in found)
    if len(coarse) != len(fine) or not np.allclose(coarse, fine, rtol=1e-3):
        return
    given = [one["alpha"] for one in answer["transitions"] if value(one["alpha"]) < last]
    # Two transitions that lie close together may escape the judge's scan.
    if len(given) < len(fine) and case.status == 0 or (len(given) - len(fine)) % 2 and given:
        case.proves(False, f"the transitions are at {fine}")
    elif len(given) == len(fine):
        case.proves(True, "")
        for number, *pair in zip(given, coarse, fine, strict=True):
            hold(case, "a transition", number, pair, share * max(1, math.sqrt(pair[1])))


def judge_curve(case: Case, answer: Json, theories: list[Theory], leak: float) -> None:
    signal = theories[1].signal
    if signal < checks.WITHOUT_DIGITS:
        case.proves(value(answer["alpha_needed"]) > 1e18, f"the signal is only {signal:.1g}")
        return
    if abs(theories[0].signal / signal - 1) > checks.MOST_DOUBT:
        raise Undecided("the judge's two rules differ")
    case.proves(not says(answer, "no signal."), f"the signal is {signal:.3g}, not 0")
    share = 2e-14 + (30 * leak + 3e-14) / math.sqrt(min(signal, 1))
    share += abs(theories[0].signal / signal - 1)  # One number's two levels may agree by chance.
    for point in answer["points"]:
        found = [theory.overlap2(point["alpha"]) for theory in theories]
        floor = 0 if answer["degree"] == 1 or not any(found) else share + 1e-12
        hold(case, f"overlap² at {point['alpha']}", point["overlap2"], found, share, floor)
    level = answer["target_overlap2"]
    needed = [min(theory.crossings(level), default=math.inf) for theory in theories]
    if max(needed) < LAST_ALPHA:
        hold(case, "the α needed", answer["alpha_needed"], needed, share / (1 - level))
    elif min(needed) >= LAST_ALPHA:
        case.proves(value(answer["alpha_needed"]) > LAST_ALPHA / 2, "the target is not reached")
    if answer["degree"] == 1:
        case.encloses("the threshold", answer["threshold"], 0)
    else:
        judge_transitions(case, answer, [theory.crossings(0) for theory in theories], share)


def some_question(case: Case) -> tuple[Question, int | None]:
    rng = case.rng
    question = checks.some_question(rng, 0.5)
    if has_limit(question) and rng.random() < 0.55:
        return replace(question, norm_seen=True), None
    return question, question.d


def some_method(case: Case, question: Question, d: int | None) -> Method:
    rng = case.rng
    degree = rng.choice([1, 2, 2])
    if rng.random() < 0.55:
        sees_norm = degree == 1 and d and question.norm_seen and rng.random() < 0.3
        return Method(degree, checks.some_weights(rng), norm_power=int(bool(sees_norm)))
    has_two_values = all(c.law in ("signed", "bernoulli") for _, c in question.model.components())
    may_take_xi = degree == 1 or has_two_values and has_limit(question)
    return Method(degree, takes_xi=may_take_xi and rng.random() < 0.4)


def words_of(question: Question, d: int | None, text: str) -> list[str]:
    return ["curve", "spectral", text, *(question.words()[1:] if d else [])]


def some_points(case: Case, theory: Theory | None) -> list[str]:
    rng = case.rng
    starts = theory.crossings(0.01) if theory and theory.signal > checks.WITHOUT_DIGITS else []
    scale = min(starts[0], 1e11) if starts else 1
    factors = [rng.uniform(0.5, 1.1), rng.uniform(1.1, 3), 10 ** rng.uniform(0.5, 3)]
    alphas = checks.listed([checks.rounded(scale * factor) for factor in factors])
    level = rng.choice(["0.001", "0.1", "0.3", "0.5", "0.8", "0.99"])
    return ["--alpha", alphas, "--overlap2", level, *checks.some_digits(rng, [3, 6, 8, 9])]


def judge_one_index(case: Case) -> None:
    question, d = some_question(case)
    method, truths = some_method(case, question, d), []
    try:
        truths = [truth_of(question, d, method, 0)]
        if truths[0].reason == "no weight":  # Which would be refused.
            method = replace(method, weights=Weights(call("sigmoid", G)))
            truths = [truth_of(question, d, method, 0)]
        truths.append(truth_of(question, d, method, LEVELS[1]))
    except Undecided as reason:
        case.remark = str(reason)
        if method.weights and not truths:
            method = replace(method, weights=Weights(call("sigmoid", G)))
    points = some_points(case, truths[-1].theory if truths else None)
    answer = case.ask(*words_of(question, d, question.words()[0]), *method.words(), *points)
    if len(truths) < 2 or case.rng.random() < 0.25:
        twin = checks.twin_of(case.rng, question.model, not method.weights and not method.takes_xi)
        again = case.ask_again(*words_of(question, d, twin), *method.words("0.003*"), *points)
        checks.agree_on_curve(case, answer, again, KEYS)
    if len(truths) < 2:
        return
    theories = [truth.theory for truth in truths if truth.theory]
    has_numbers = any(value(point["overlap2"]) not in (0, math.inf) for point in answer["points"])
    if truths[0].reason and truths[0].reason == truths[1].reason:
        case.proves(not has_numbers, f"there is no curve: {truths[0].reason}")
    elif len(theories) == 2:
        # Under a heavy norm the judge does not know how the label grows.
        if says(answer, "is infinite") or says(answer, "are not bounded above"):
            is_light = question.input in (laws.GAUSSIAN, laws.SPHERE, laws.BALL)
            case.proves(not is_light, "the weights are bounded above, or have a variance")
            return
        judge_curve(case, answer, theories, truths[1].leak)


def judge_several_indices(case: Case) -> None:
    rng = case.rng
    degree, weights = rng.choice([1, 2, 2, 2]), checks.some_weights(rng)
    model = several.some_spectral_model(rng)
    is_typed = weights.power == 0 and rng.random() < 0.7 or degree == 2 and not model.is_scalar
    if is_typed and weights.power:
        weights = Weights(call("tanh", G - "0.5"))
    method, theories, leak = Method(degree, weights if is_typed else None), [], 0.0
    try:
        for level in LEVELS:
            nodes = model.nodes(level, method.weights)
            if is_typed and not (nodes.weight[nodes.mass > 1e-9] > 0).any():
                method = Method(degree, Weights(call("sigmoid", G)))
                nodes = model.nodes(level, method.weights)
            theories.append(nodes.theory(degree, is_typed))
            leak = abs(nodes.mass.sum() - 1)
    except Undecided as reason:
        case.remark = str(reason)
    points = some_points(case, theories[-1] if theories else None)[:4]
    answer = case.ask("curve", "spectral", model.text, *method.words(), *points)
    if len(theories) == 2:
        judge_curve(case, answer, theories, leak)


def judge(case: Case) -> None:
    with np.errstate(all="ignore"):
        (judge_several_indices if case.rng.random() < 0.1 else judge_one_index)(case)


AUDITS = [Audit("curve-spectral", 400, judge)]
