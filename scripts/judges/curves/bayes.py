"""`curve amp` and `curve bayes` under the three priors: states, their errors, and thresholds.

The label's likelihood is smoothed by the trapezoid rule over the judge's own joint law. A rough
table of that says which fixed point is meant, and Newton's steps on direct integrals give its
digits. Past an overlap² of about 0.99 there are only bounds. `coupled` has several indices.
"""

import math
import random
import re

import numpy as np

from judges import laws
from judges.case import Audit, Case, Json, Undecided
from judges.curves import checks, coupled
from judges.curves.checks import WITHOUT_DIGITS, hold, value
from judges.curves.evolution import FAINTEST, ROUGH, Evolution
from judges.curves.grids import LEVELS, normal
from judges.curves.joint import components_of, is_even, tail_index
from judges.curves.output import MOST_CLASSES, Output
from judges.curves.priors import Prior, prior_of
from judges.laws import Model

KEYS = ["overlap2", "misclassification", "alpha_needed", *checks.THRESHOLDS]


def evolution_of(model: Model, prior: Prior) -> Evolution:
    outputs = [Output(components_of(model), level, 2 * (tail_index(model) > 2)) for level in LEVELS]
    joint = outputs[0].joint_for(1)[0]
    is_cheap = all(c.law not in laws.NOISES for _, c in model.components()) and len(joint.y) < 60
    last = 6.8 if is_cheap else 5.4 if joint.mass.nnz < 40_000 else 4.05
    evolution = Evolution(outputs, prior, last)
    assert evolution.table
    return evolution


def pinned_share(evolution: Evolution) -> float:
    joint = evolution.outputs[1].joint_for(1)[0]
    return float(joint.pinned @ (normal(joint.grid.g) * joint.grid.weights))


def judge_errors(
    case: Case, point: Json, evolution: Evolution, xs: list[float], left: float
) -> None:
    """The mse and the misclassification, at states that may be off by `left` in x."""
    states = [tuple(map(float, evolution.prior.state(x))) if x > -math.inf else (0, 1) for x in xs]
    pairs = list(zip(evolution.outputs, states, strict=True))
    q, v = states[1]
    moved = abs(float(evolution.prior.state(xs[1] + left)[0]) - q) / v if q else 0
    if evolution.outputs[1].power:
        (coarse, _), (fine, rounding) = (output.mse(*state) for output, state in pairs)
        hold(
            case, f"the mse at {point['alpha']}", point["mse"], [coarse, fine], 3 * moved, rounding
        )
    joint = evolution.outputs[1].joint_for(v)[0]
    if point.get("misclassification") and joint.atoms == len(joint.y) <= MOST_CLASSES and q > 1e-9:
        found = [output.misclassification(*state) for output, state in pairs]
        name, floor = (
            f"the misclassification at {point['alpha']}",
            1e-12 + moved * v / math.sqrt(q * v),
        )
        hold(
            case, name, point["misclassification"], found, 0, floor + 10 * evolution.outputs[1].leak
        )


def rivals(evolution: Evolution, alpha: float, is_amp: bool) -> list[float]:
    """The states that the rough table cannot rule out."""
    states = evolution.stable_states(alpha)
    if is_amp:
        return states[:1]
    potentials = [evolution.potential(alpha, x) for x in states]
    least, most = evolution.potential_beyond(alpha)
    if alpha * pinned_share(evolution) > evolution.prior.density:
        return [math.inf]
    best = max(*potentials, least)
    slack = [
        ROUGH * (p + evolution.prior.cost(np.clip(x, -40, evolution.end)))
        for x, p in zip(states, potentials, strict=True)
    ]
    near = [
        x for x, p, s in zip(states, potentials, slack, strict=True) if p >= best - s - max(slack)
    ]
    return sorted({*near, *[math.inf] * int(most > best - max(slack))})


def judge_point(case: Case, point: Json, evolution: Evolution, is_amp: bool) -> None:
    alpha, number, prior = point["alpha"], point["overlap2"], evolution.prior
    counts = {len(evolution.stable_states(alpha * (1 + k * ROUGH))) for k in (-1, 0, 1)}
    if number is None or len(counts) > 1:
        return
    q, name = value(number), f"overlap² at {alpha}"
    candidates = rivals(evolution, alpha, is_amp)
    x = min(candidates, key=lambda t: abs(prior.state(np.clip(t, -99, evolution.end))[0] - q))
    if x == math.inf:
        v = float(prior.state(min(evolution.least_place_beyond(alpha), prior.table[0][-1]))[1])
        case.encloses(name, number, 1, v * 1.01)
    elif x == -math.inf or evolution.fisher_at(x) < FAINTEST:
        is_zero = x == -math.inf and is_even(evolution.outputs[0].components)
        case.encloses(name, number, 0, 0 if is_zero else 10 * FAINTEST * max(alpha, 1))
        if alpha < 1e6:
            judge_errors(case, point, evolution, [-math.inf] * 2, 0)
    elif (slope := abs(float(evolution.log_alpha(x, 1)))) > 0.01:
        # gegen's own state, if it is the one that is meant, is the best start for Newton's steps.
        own = prior.place_of(math.log(q / (1 - q))) if 1e-40 < q < 1 - 1e-6 else math.inf
        start = own if abs(own - x) < ROUGH / slope else x
        enough = float(number["error"]) / max(q * (1 - q), 1e-300) / 30
        xs, left = evolution.refined_state(alpha, start, min(max(enough, 1e-12), 1e-6))
        found = [float(prior.state(one)[0]) for one in xs]
        # Where labels without noise meet others, the two levels scatter by 3e-7, and may agree.
        kinds = [c.law for _, c in evolution.outputs[0].components]
        share = 1e-6 if "exact" in kinds and set(kinds) & set(laws.NOISES) else 1e-13
        hold(case, name, number, found, share, abs(prior.state(xs[1] + left)[0] - found[1]))
        left = abs(left) + (share > 1e-13) * share / (1 - q + share)
        judge_errors(case, point, evolution, xs, left)


def judge_weak_threshold(case: Case, thresholds: Json, evolution: Evolution) -> None:
    first, second = np.array([evolution.signals(level) for level in LEVELS]).T[:2]
    noise = max(WITHOUT_DIGITS, (30 * evolution.outputs[1].leak) ** 2)
    weak = thresholds["weak"]
    if first[1] > noise and abs(first[0] / first[1] - 1) < 0.01:
        case.proves(value(weak) == 0 == value(thresholds["weak_information"]), "λ_1 is not 0")
    elif value(weak) == 0:
        case.proves(not is_even(evolution.outputs[0].components), "an even link has λ_1 = 0")
    elif second[1] > 1e4 * noise:
        share = (1e-14 + 10 * evolution.outputs[1].leak) / math.sqrt(second[1])
        hold(case, "the weak threshold", weak, list(1 / (2 * second)), share)
    else:
        case.proves(value(weak) > 1e-5 / noise, "λ_2 is 0, or nearly")


def is_smooth(evolution: Evolution) -> bool:
    output = evolution.outputs[0]
    has_edges = any(label.law == "uniform" for _, label in output.components)
    return not has_edges and output.joint_for(1)[0].grid.kinks.size == 0


def judge_exact_recovery(case: Case, answer: Json, evolution: Evolution) -> None:
    thresholds, rho, kappa = answer["thresholds"], evolution.prior.density, pinned_share(evolution)
    if kappa > 1e-9:
        if answer["thresholds_are_complete"] or thresholds["exact_information"]:
            number = thresholds["exact_information"]
            hold(case, "the exact threshold", number, [rho / kappa] * 2, 1e-14 / kappa)
    elif kappa == 0 and rho > 0:
        case.proves(value(thresholds["exact_information"]) > 1e15, "recovery is never exact")
    elif kappa == 0 and is_smooth(evolution):
        case.proves(thresholds["exact_information"] is None, "a smooth law is never exact")
    known = evolution.table[1][evolution.table[0] - evolution.table[1] > math.log(FAINTEST)]
    least = math.exp(known.max() - ROUGH)
    case.proves(value(thresholds["exact_amp"]) > least, f"AMP is not exact before {least}")


def judge_crossing(
    case: Case, phase: Json, evolution: Evolution, alpha: float, tries: int = 3
) -> None:
    """The first hard phase begins where a better state has the potential of AMP's. From the states
    at one α, the ratio of their gaps in cost and in information is Newton's step towards that."""
    prior = evolution.prior
    if not 0 < alpha < math.inf or alpha * pinned_share(evolution) > 0.999 * prior.density > 0:
        return
    own, *others = evolution.stable_states(alpha)
    better = max(others, key=lambda x: evolution.potential(alpha, x), default=math.inf)
    if any(abs(evolution.log_alpha(x, 1)) < 0.01 for x in (own, better) if math.isfinite(x)):
        return
    if own == math.inf or own > -math.inf and evolution.fisher_at(own) < FAINTEST:
        return
    is_exact = phase["recovery"] == "exact"
    if is_exact or better == math.inf:
        if prior.density or evolution.whole_information[1] == math.inf:
            return
        x = min(evolution.least_place_beyond(alpha), prior.table[0][-1])
        short = 0 if is_exact else max(math.log(2) - prior.cost(x), 0) + 1e-10
        upper = np.array(evolution.whole_information), math.log(2), short
    else:
        upper = evolution.refined_terms(alpha, better)
    lower = evolution.refined_terms(alpha, own)
    gain, cost = upper[0] - lower[0], upper[1] - lower[1]
    found = cost / gain
    if found[1] > 1.01 * alpha and not is_exact and evolution.potential_beyond(alpha)[1] > 0:
        return  # A state beyond the table may have overtaken it first.
    share = (upper[2] + lower[2] + 1e-11 * upper[1]) / cost + (
        1e-13 + 30 * evolution.outputs[1].leak
    ) / gain[1]
    step = abs(found[1] / alpha - 1)
    if step > 1e-6 and tries > 1:
        judge_crossing(case, phase, evolution, found[1], tries - 1)
    else:
        share += min(step, 1e4 * step**2)
        hold(case, "the information threshold", phase["information"], list(found), share)


def place_followed_to(answer: Json, evolution: Evolution) -> float:
    """A note may say that no transition beyond some overlap is listed."""
    found = re.search(r"F was followed until 1 − overlap² = (\S+)\. ", " ".join(answer["notes"]))
    if not found:
        return math.inf
    gap = min(float(found[1]), 0.99)
    if gap <= evolution.prior.state(evolution.prior.table[0][-1])[1]:
        return math.inf
    return float(evolution.prior.place_of(math.log((1 - gap) / gap)))


def judge_hard_phases(case: Case, answer: Json, evolution: Evolution) -> None:
    phases, (x, log_alpha, _) = answer["hard_phases"], evolution.table
    followed = place_followed_to(answer, evolution)
    for sign, key in [(1, "algorithmic"), (-1, "spinodal")]:
        turns = evolution.turns(sign)
        alphas = np.exp(evolution.log_alpha(turns))
        for turn, alpha in list(zip(turns, alphas, strict=True))[:2]:
            close = [p[key] for p in phases if abs(value(p[key]) / alpha - 1) < ROUGH]
            is_alone = np.sum(abs(alphas / alpha - 1) < 3 * ROUGH) == 1
            if close and is_alone and abs(log_alpha[0] - math.log(alpha)) > 3 * ROUGH:
                hold(case, f"the {key} threshold", close[0], *evolution.refined_turn(turn))
            if sign > 0 and log_alpha[x < turn].max() < math.log(alpha) + 1e-6:
                ends = [(value(p["information"]), value(p["algorithmic"])) for p in phases]
                is_listed = any(a * (1 - ROUGH) < alpha < b * (1 + ROUGH) for a, b in ends)
                if answer["thresholds_are_complete"] and turn < followed:
                    case.proves(is_listed, f"AMP jumps at {alpha}, in no hard phase")
    if phases:
        judge_crossing(case, phases[0], evolution, value(phases[0]["information"]))


def judge_target(case: Case, answer: Json, evolution: Evolution, is_amp: bool) -> None:
    q, (x, log_alpha, _) = answer["target_overlap2"], evolution.table
    place = evolution.prior.place_of(math.log(q / (1 - q)))
    if evolution.fisher_at(place) < FAINTEST:
        return
    own, needed = float(evolution.log_alpha(place)), value(answer["alpha_needed"])
    record = log_alpha[x < place - 0.3].max()
    is_on_path = own > record + ROUGH and evolution.log_alpha(place, 1) > 0.01
    best = rivals(evolution, math.exp(own), is_amp)
    if is_on_path and (is_amp or len(best) == 1 and abs(best[0] - place) < 0.01):
        found = [math.exp(evolution.direct(place, level)[0]) for level in LEVELS]
        hold(case, "the α needed", answer["alpha_needed"], found, evolution.rounding(place))
    elif is_amp and record < 20 and needed < math.inf:
        # A peak may lie between the rows of the table.
        highest = evolution.log_alpha(np.linspace(x[0], place, 10000)).max()
        case.proves(abs(math.log(needed) - highest) < ROUGH, f"AMP needs α = {math.exp(highest)}")


def some_model(rng: random.Random) -> Model:
    """Labels with few values have the most thresholds, and so a share of their own."""
    has_few_values = rng.random() < 0.4
    while True:
        model = checks.some_model(rng, 0.3)
        labels = [label for _, label in model.components()]
        if not has_few_values or all(c.law in laws.COUNTS or is_stepped(c) for c in labels):
            return model


def is_stepped(label: laws.Label) -> bool:
    return label.law == "exact" and label.location.op in ("sign", ">", "floor")


def some_points(rng: random.Random, evolution: Evolution | None) -> list[float]:
    """Some are where the learners may differ."""
    alphas = [10 ** rng.uniform(-0.7, 1.5) for _ in range(3)]
    if evolution:
        places = [evolution.prior.place_of(rng.uniform(-3, evolution.last - 0.3)) for _ in alphas]
        alphas = list(np.exp(evolution.log_alpha(places)))
        for i, turn in enumerate(evolution.turns(1)[:1] * 2):
            alphas[i] = math.exp(evolution.log_alpha(turn)) * rng.uniform(0.75, 1.04)
    return [checks.rounded(min(alpha, 1e12), 4) for alpha in alphas]


def judge_one_index(case: Case, learner: str, prior: Prior) -> None:
    rng, model, evolution = case.rng, some_model(case.rng), None
    try:
        evolution = evolution_of(model, prior)
    except Undecided as reason:
        case.remark = str(reason)
    options = ["--prior", prior.name, "--alpha", checks.listed(some_points(rng, evolution))]
    options += checks.some_digits(rng, [3, 6, 8])
    target = rng.choice([0.05, 0.5, 0.9])
    # AMP's way to a target may lead where F is too small to compute, which is a documented limit.
    if not evolution or evolution.fisher_at(prior.place_of(-3)) > FAINTEST:
        options += ["--overlap2", str(target)]
    answer = case.ask("curve", learner, laws.text(model), *options)
    if not evolution or rng.random() < 0.1:
        again = case.ask_again("curve", learner, checks.twin_of(rng, model, True), *options)
        checks.agree_on_curve(case, answer, again, KEYS)
    if tail_index(model) <= 2:
        case.proves(not any(point["mse"] for point in answer["points"]), "E y² is infinite")
    if not evolution:
        return
    judge_weak_threshold(case, answer["thresholds"], evolution)
    judge_exact_recovery(case, answer, evolution)
    for point in answer["points"]:
        judge_point(case, point, evolution, learner == "amp")
    if answer.get("target_overlap2"):
        judge_target(case, answer, evolution, learner == "amp")
    judge_hard_phases(case, answer, evolution)


def judge(case: Case) -> None:
    rng, learner = case.rng, case.audit.removeprefix("curve-")
    sparse = "sparse:" + rng.choice(["0.001", "0.05", "0.2", "0.7"])
    prior = prior_of(rng.choice(["gaussian", "gaussian", "rademacher", "rademacher", sparse]))
    share_of_two = 0.17 if prior.density == 1 else 0.04
    with np.errstate(all="ignore"):
        (coupled.judge if rng.random() < share_of_two else judge_one_index)(case, learner, prior)


AUDITS = [Audit("curve-amp", 300, judge), Audit("curve-bayes", 300, judge)]
