"""`curve sgd` under both losses: from a given start, in the limit, and from a random start.

The moments of a step come from the judge's own joint law of label and index. The drift is then
integrated by adaptive quadrature, and the Fokker–Planck equation is marched in time on three grids.
"""

import math
import random
from dataclasses import dataclass, replace

import numpy as np

from judges import formulas, laws
from judges.case import Audit, Case, Json, Undecided
from judges.curves import checks
from judges.curves.checks import Weights, hold, says, value
from judges.curves.diffusion import Diffusion, limits, quantile
from judges.curves.grids import LEVELS, even_edges, normal
from judges.curves.joint import Joint, Needs, components_of, is_even, joint_law, tail_index
from judges.curves.steps import PANEL, REACH, Drift, Step, evaluated, posterior_weights, weights_at
from judges.expressions import Expr, G, call
from judges.laws import Model

CELLS = (200, 400, 800)
QUANTILES = {"hitting_q10": 0.1, "hitting_time": 0.5, "hitting_q90": 0.9}
KEYS = ["overlap2", "failure", "final_overlap", "alpha_needed", *QUANTILES]


@dataclass(frozen=True)
class Learner:
    """Without weights they are ζ of the degree. A start of None is random."""

    weights: Weights | None
    degree: int
    activation: Expr
    is_squared: bool
    d: int | None
    start: float | None
    target2: float

    def words(self, factor: str = "") -> list[str]:
        words = ["--loss", "squared" if self.is_squared else "correlation"]
        words += ["--start", str(self.start or "random"), "--overlap2", str(self.target2)]
        if self.weights:
            words += [f"--transform={self.weights.text(factor)}"]
        words += (
            ["--activation", self.activation.text()] if self.weights else ["-l", f"{self.degree}"]
        )
        return words + ["-d", str(self.d)] * bool(self.d)

    @property
    def first(self) -> float:
        return self.start or (1 / math.sqrt(self.d) if self.d else 0)

    @property
    def is_random(self) -> bool:
        return bool(self.d and not self.start)


def has_cusp(e: Expr) -> bool:
    return any(part.op in ("sqrt", "cbrt") for part in e.parts())


def some_activation(rng: random.Random, model: Model) -> Expr:
    """With a slope somewhere, whose square has a mean. It may be the teacher's own link."""
    shifted = formulas.constant(rng) * G + rng.choice(["0", "0", "0.5", "-1"])
    named = call(
        rng.choice(["tanh", "relu", "softplus", "gelu", "sin", "abs", "erf", "elu"]), shifted
    )
    polynomial = rng.choice([G, G**2, call("he", rng.randint(2, 4), G), G + G**2 / 2 - G**3 / 5])
    steep = rng.choice(
        [call("clip", 3 * G, -1, 1), call("tanh", 8 * G), G + call("sign", G - "0.3")]
    )
    own = model.components()[0][1].location
    is_fit = not has_cusp(own) and not any(p.op in ("sign", "floor", ">") for p in own.parts())
    return rng.choice([named, named, polynomial, steep, own if is_fit else named])


def some_learner(rng: random.Random, model: Model) -> Learner:
    d = rng.choice([None, None, 10, 30, 100, 100, 1000, 10**4, 10**6])
    start = rng.choice([None, None, 0.3, 0.05, 0.001, 0.7] if d else [None, 0.3, 0.01, 0.6])
    target2 = rng.choice([q for q in [0.16, 0.25, 0.25, 0.64, 0.81] if q > (start or 0) ** 2])
    weights = rng.choice([Weights(G, 1), checks.some_weights(rng), None])
    degree = rng.randint(1, 3)
    activation = some_activation(rng, model) if weights else call("he", degree, G)
    return Learner(weights, degree, activation, rng.random() < 0.4, d, start, target2)


def joint_for(model: Model, learner: Learner, level: int) -> Joint:
    has_fourth = learner.weights and 4 * learner.weights.power < tail_index(model)
    needs = learner.weights.needs(4 if has_fourth else 2) if learner.weights else Needs()
    return joint_law(components_of(model), even_edges(REACH[level], PANEL[level]), level, needs)


def drift_of(joint: Joint, learner: Learner, level: int) -> Drift:
    weights = weights_at(joint, learner.weights, learner.degree)
    step = Step(joint, weights, learner.activation, learner.is_squared, level)
    rounding = 2e-15 + 3 * joint.leak(normal(joint.grid.g))
    return Drift(step, (learner.d - 1) / 2 if learner.d else 0.5, 0 if level else rounding)


def hopeful(learner: Learner, joint: Joint, rng: random.Random) -> Learner:
    """Mostly with a degree that has a signal, or with weights of the sign that leads outwards."""
    if not learner.weights:
        mass = joint.mass @ normal(joint.grid.g)
        degrees = [k for k in range(1, 6) if mass @ posterior_weights(joint, k) ** 2 > 1e-14]
        if not degrees:  # Weights that are 0 would be refused.
            return replace(learner, weights=Weights(call("sigmoid", G)))
        degree = rng.choice(degrees[:1] * 2 + degrees[:2])
        return replace(learner, degree=degree, activation=call("he", degree, G))
    if not learner.weights.at(joint.y).any():  # Which would be refused.
        return replace(learner, weights=Weights(call("sigmoid", G)))
    if evaluated(drift_of(joint, learner, 0).pull, learner.first) < 0 and rng.random() < 0.85:
        learner = replace(learner, weights=replace(learner.weights, f=-learner.weights.f))
    return learner


def some_rate(rng: random.Random, learner: Learner, drifts: list[Drift]) -> tuple[list[str], float]:
    """The words for the rate and the points, and the rate; 0 if gegen is to choose it."""
    d, target = learner.d or 1, math.sqrt(learner.target2)
    rate, steps, may_choose = 0.01 / d, 100.0 * d, False
    if drifts:
        drift = drifts[-1]
        rough, largest = (one.largest_rate(learner.first, target) for one in (drifts[0], drift))
        usual = 1 / (d * drift.step.size)
        leaves = learner.first > 0 or evaluated(drift.pull, 0) > 1e-9 * drift.step.size
        may_choose = leaves and 1e-9 * usual < largest < math.inf and learner.first < target
        # A rate that is only the judge's rounding would rightly be refused.
        may_choose = may_choose and abs(rough - largest) < largest / 2
        rate = largest * rng.choice([0.03, 0.2, 0.5, 0.9, 1.3]) if may_choose else 0.02 * usual
        rate = min(rate, 0.3 * usual * math.sqrt(d)) if learner.is_random else rate
        steps = 0.5 / (rate * drift.step.size)
        if may_choose:
            steps = abs(drift.steps_to(min(rate, largest / 2), learner.first, target))
    if not (1e-90 < rate * d < 1e5 and steps > 0):
        rate, steps, may_choose = 0.01 / d, 100.0 * d, False
    factors = [rng.uniform(0.05, 0.5), rng.uniform(0.5, 1.3), rng.uniform(1.3, 4)]
    alphas = [checks.rounded(min(max(steps * f / d, 1e-9), 1e14)) for f in factors]
    words = ["--alpha", checks.listed(alphas)]
    if may_choose and rng.random() < 0.25:
        return words, 0
    return [*words, "--rate", f"{checks.rounded(rate * d, 2)}/d"], checks.rounded(rate * d, 2) / d


def judge_drift(case: Case, answer: Json, learner: Learner, drifts: list[Drift]) -> None:
    rate, start, target = answer["rate"], learner.first, math.sqrt(learner.target2)
    for row in answer["drift"]:
        found = [drift.at(rate)(row["overlap"]) for drift in drifts]
        floor = (
            1e-14 * rate * drifts[1].step.size * (1 + rate * drifts[1].half_d * drifts[1].step.size)
        )
        hold(case, f"the drift at {row['overlap']}", row["drift"], found, 1e-13, floor)
    first = [evaluated(drift.pull, target if learner.is_random else start) for drift in drifts]
    if start == 0 and abs(first[1]) < 1e-13 * drifts[1].step.size:
        case.proves(value(answer["alpha_needed"]) > 1e9 / rate / drifts[1].step.size, "0 is left")
    if not abs(first[0] - first[1]) < 1e-4 * abs(first[1]):
        raise Undecided("the pull is lost in the judge's rounding")
    largest = [drift.largest_rate(start, target) for drift in drifts]
    if start < target and abs(largest[0] / largest[1] - 1) < 1e-3:
        found = [x if x > 0 else math.inf for x in largest]
        hold(case, "the largest rate", answer["largest_rate"], found, 1e-12)
    rests = [drift.rest(rate, target if learner.is_random else start) for drift in drifts]
    # The judge's series are cut, and so it does not follow a drift to the overlap 1.
    if max(map(abs, rests)) < 0.99 and abs(rests[1]) > 1e-5:
        hold(case, "the final overlap", answer["final_overlap"], rests, 1e-12)
    if learner.is_random:
        return
    d = learner.d or 1
    if min(map(abs, rests)) > target * (1 + 1e-6) and rests[0] * rests[1] > 0:
        end = math.copysign(target, rests[1])
        found = [drift.steps_to(rate, start, end) / d for drift in drifts]
        hold(case, "the α needed", answer["alpha_needed"], found, 1e-11)
    elif max(map(abs, rests)) < target * (1 - 1e-6):
        case.proves(answer["alpha_needed"] is None, f"the drift ends at {rests[1]}")
    for point in answer["points"]:
        ends = [drift.overlap_after(rate, start, point["alpha"] * d) for drift in drifts]
        if 1e-7 < abs(ends[1][0]) < 0.99:
            found, floor = [a * a for a, _ in ends], 2 * max(off for _, off in ends)
            hold(case, f"overlap² at {point['alpha']}", point["overlap2"], found, 1e-11, floor)


def judge_best_rate(
    case: Case, number: Json, diffusion: Diffusion, target: float, last: float
) -> None:
    """The median is least where its central difference in log η vanishes."""
    shifts, found = np.array([-0.06, -0.03, 0, 0.03, 0.06]), []
    for cells in CELLS[:2]:
        rates = value(number) * np.exp(shifts)
        laws_of_exit = [replace(diffusion, rate=r).march(target, cells, last, True) for r in rates]
        medians = [quantile(one, 0.5, last) for one in laws_of_exit]
        if not min(medians) > 0 or np.isnan(medians).any():
            return
        roots = np.roots(np.polyder(np.polyfit(shifts, np.log(medians), 4)))
        found.append(value(number) * math.exp(min(roots, key=abs).real))
    hold(case, "the best rate", number, found, 2e-4)


def judge_diffusion(case: Case, answer: Json, learner: Learner, drifts: list[Drift]) -> None:
    assert learner.d
    counts_length, target = not says(answer, "a fourth moment"), math.sqrt(learner.target2)
    rough, diffusion = (Diffusion(one, learner.d, answer["rate"], counts_length) for one in drifts)
    steps = np.array([point["alpha"] * learner.d for point in answer["points"]])
    last = 4 * max([*steps, *(value(answer[k]) for k in QUANTILES if answer[k])])

    def readings(one: Diffusion, cells: int) -> list[float]:
        staying = one.march(target, cells, last, True)
        means = one.march(1, cells, steps.max(), False)(steps)
        return [*means, *staying(steps), *(quantile(staying, p, last) for p in QUANTILES.values())]

    table = np.array([readings(diffusion, cells) for cells in CELLS])
    by_series = 4 * abs(readings(rough, CELLS[0]) - table[0])
    # Two limits may agree by chance, so a part of the last correction counts too.
    first, second = np.diff(table, axis=0)
    floors = by_series + abs(second) * np.where(abs(first / second - 4) < 0.5, 1 / 30, 3)
    spreads = table[:, -1] - table[:, -3]
    if abs(spreads[1] - spreads[2]) > spreads[2] / 30:  # The law of the time is too narrow.
        floors[len(steps) :] = np.inf
    numbers = [(key, point[key]) for key in ("overlap2", "failure") for point in answer["points"]]
    numbers += [(key, answer[key]) for key in QUANTILES]
    for (key, number), found, floor in zip(numbers, limits(table).T, floors, strict=True):
        floor += 1e-8 * (key == "failure")
        is_resolved = floor < 3e-4 * (1 if key == "failure" else abs(found[1]))
        if is_resolved and number:
            hold(case, key, number, found, 1e-6, floor)
    if answer["best_rate"] and answer["hitting_time"] and case.rng.random() < 0.4:
        judge_best_rate(case, answer["best_rate"], diffusion, target, last)


def judge(case: Case) -> None:
    rng = case.rng
    model = checks.some_model(rng, 0.2)
    learner = some_learner(rng, model)
    if not np.ptp(learner.activation.at(np.linspace(-9, 9, 181))):  # SGD would never move.
        learner = replace(learner, activation=call("tanh", G))
    has_variance = not learner.weights or 2 * learner.weights.power < tail_index(model)
    drifts: list[Drift] = []
    with np.errstate(all="ignore"):
        try:
            for level in LEVELS if has_variance else []:
                joint = joint_for(model, learner, level)
                learner = learner if level else hopeful(learner, joint, rng)
                drifts.append(drift_of(joint, learner, level))
        except Undecided as reason:
            case.remark = str(reason)
        if not drifts and not learner.weights and is_even(components_of(model)):
            # Its odd degrees have no signal, and would rightly be refused.
            learner = replace(learner, degree=2, activation=call("he", 2, G))
        options, rate = some_rate(rng, learner, drifts)
        options += checks.some_digits(rng, [2, 3, 4] if learner.is_random else [3, 6, 8])
        answer = case.ask("curve", "sgd", laws.text(model), *learner.words(), *options)
        if rate and has_variance and (len(drifts) < 2 or rng.random() < 0.2):
            twin = checks.twin_of(rng, model, not learner.weights)
            factor = "8*" if learner.weights and not learner.is_squared else ""
            options = [word.replace("/d", "/d/8") if factor else word for word in options]
            again = case.ask_again("curve", "sgd", twin, *learner.words(factor), *options)
            checks.agree_on_curve(case, answer, again, KEYS)
        has_numbers = any(point["overlap2"] for point in answer["points"])
        if not has_variance or case.status == 0:
            case.proves(has_numbers == has_variance, f"E T² is {'in' * (not has_variance)}finite")
        if len(drifts) < 2 or not has_numbers:
            return
        if learner.weights and learner.d and 4 * learner.weights.power >= tail_index(model):
            case.proves(answer["heavy_steps"], "the steps have no fourth moment")
        judge_drift(case, answer, learner, drifts)
        if learner.is_random:
            judge_diffusion(case, answer, learner, drifts)


AUDITS = [Audit("curve-sgd", 300, judge)]
