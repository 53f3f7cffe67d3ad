"""The audit of `transform`. The labels are gegen's own choice, or drawn from the model and now and
then moved far out. The judge integrates E[Q_ℓ(Z) p(y | g)] at each label and norm."""

import math
import random
from dataclasses import replace

import numpy as np

from judges import formulas, laws
from judges.case import Audit, Case, Json, Undecided
from judges.expressions import G, Values
from judges.formulas import Question
from judges.single_index import claims
from judges.single_index.channels import Channel, NoiseFree
from judges.single_index.panels import Effort
from judges.single_index.signals import (
    Known,
    at_one_norm,
    atoms_of,
    groups,
    two_passes,
    with_appeal,
)


def drawn_label(rng: random.Random, question: Question, r: float) -> str:
    _, label = rng.choice(question.model.components())
    if label.law in laws.COUNTS:
        return str(rng.choice({"bernoulli": [0, 1], "signed": [-1, 1]}.get(label.law, range(12))))
    g = np.clip(rng.gauss(0, rng.choice([1, 1, 2])), -0.97 * r, 0.97 * r)
    noise = rng.gauss(0, rng.choice([0.5, 1, 3]))
    y = label.location.at(g, r, question.d) + noise * label.scale.at(g, r, question.d)
    y = float(label.outer.at(y) if label.outer else y)
    return repr(round(y, 6) + 0.0)


def weights_at(group: list[Channel], y: float, moved: float) -> Values:
    """N(y); NaN at a label that doubles cannot tell from an atom, a kink or a turn."""
    atoms = {label: sums for label, sums in atoms_of(group).items() if sums[0] > 0}
    near = [label for label in atoms if abs(float(label) - y) <= 1e-13 * abs(y) + 1e-290]
    if near:
        return atoms[near[0]] * (1 if near == [repr(y)] else math.nan)
    ends = [one.breaks for one in group if isinstance(one, NoiseFree)]
    is_unclear = any((abs(some - y) <= 1e-9 * abs(y) + 1e-12).any() for some in ends)
    return sum(one.density(np.array([moved]))[0] for one in group) * (math.nan if is_unclear else 1)


def posterior_means(
    question: Question, d: float, degree: int, r: float | None, labels: list[float], level: int
) -> Known:
    """ξ at each label, and then the density or the probability of each."""

    def one_pass(effort: Effort) -> Known:
        if r is None:
            group = next(groups(replace(question, norm_seen=False), d, degree, effort))
        else:
            group = at_one_norm(question.model, d, degree, effort, r / math.sqrt(d))
        # The passes take labels a few doubles apart, and so see what the rounding of y does.
        sums = np.array([weights_at(group, y, y * (1 + effort.level * 5e-16)) for y in labels])
        mass, xi = sums[:, 0], sums[:, degree] / sums[:, 0]
        rounding = 10 * max(one.rounding for one in group)
        lost = sum(one.lost.integrals()[:, 0].sum() for one in group if one.lost)
        cut = max(effort.cut, 0 if r or d == math.inf or question.input is laws.GAUSSIAN else 1e-14)
        doubts = (1 + abs(xi)) * (rounding + (1e6 * cut**1.25 + 30 * cut + 1e-24) / abs(mass))
        doubts += np.where(lost > 1e-6, math.nan, 0)
        return Known(np.concatenate([xi, mass]), np.concatenate([doubts, 1e-12 + 0 * doubts]))

    return two_passes(one_pass, level)


def judge_points(case: Case, points: Json, known: Known, d: float, degree: int) -> None:
    for i, point in enumerate(points):
        name = f"at y = {point['y']}, r = {point['r']}"
        if (
            point["xi"] is None
            and case.status == 0
            and not math.isnan(known.values[len(points) + i])
        ):
            case.proves(not known.is_nonzero(len(points) + i), f"ξ is missing {name}")
        if not known.is_decided(i):
            continue
        xi, doubt = known[i]
        case.encloses(f"ξ {name}", point["xi"], xi, doubt)
        # u = E[dZ² | y] = 1 + spread × ξ_2
        spread = math.sqrt(3 / (1 + 2 / d) - 1)
        if degree == 2 and (u := 1 + spread * xi) > 4 * doubt:
            weight = spread * xi / u
            doubt = 4 * doubt / u**2 + 1e-15 * abs(weight) * (1 + 1 / u)
            case.encloses(f"the weight {name}", point.get("weight"), weight, doubt)


def judge(case: Case) -> None:
    rng = case.rng
    question, degree = formulas.question(rng), rng.choice([1, 2, 2, 3, 4, 7])
    in_limit = claims.has_limit(question) and rng.random() < 0.3
    d = math.inf if in_limit else question.d
    r = float(f"{math.sqrt(question.d) + rng.uniform(-0.9, 1.5):.3f}")
    options = ["-l", str(degree), *claims.digits(rng)]
    if not in_limit and question.norm_seen and question.input is not laws.SPHERE:
        r = min(r, math.floor(math.sqrt(d + 2) * 1000) / 1000) if question.input is laws.BALL else r
        options += ["-r", repr(max(r, round(0.6 * math.sqrt(d), 3)))]
    if degree == 2 and rng.random() < 0.5:
        options += ["--weights", "optimal"]
    labels = [drawn_label(rng, question, r) for _ in range(4)] if rng.random() < 0.7 else []

    def words(asked: Question, sign: int) -> list[str]:
        typed = ",".join(repr(sign * float(y)) for y in labels)
        chosen = [f"--y={typed}"] if labels else ["--points", "6"]
        return ["transform", *asked.words()[: 1 if in_limit else None], *options, *chosen]

    points = case.ask(*words(question, 1))["points"]
    if labels and rng.random() < 0.3:
        negated = laws.relabelled(question.model, -G)
        model = negated or laws.mirrored(question.model)
        changed = replace(claims.disguised(rng, question), model=model or question.model)
        other = case.ask_again(*words(changed, -1 if negated else 1))
        sign = (-1) ** degree if model and not negated else 1
        for a, b in zip(points, other["points"] if other else [], strict=False):
            case.agree(f"ξ at y = {a['y']}, as {changed.words()[0]}", a["xi"], b["xi"], sign)
    if not points:
        raise Undecided("there are no labels")

    def hear(level: int) -> None:
        ys = [point["y"] for point in points]
        judge_points(
            case, points, posterior_means(question, d, degree, points[0]["r"], ys, level), d, degree
        )

    with_appeal(case, hear)


AUDITS = [Audit("transform", 600, judge)]
