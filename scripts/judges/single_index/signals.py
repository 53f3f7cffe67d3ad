"""‖ξ_ℓ‖² = Σ over norms of ∫ N_ℓ(y)²/N_0(y) dy, in doubles, from two passes that share no node."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from judges import laws
from judges.case import Case, Undecided
from judges.expressions import Expr, Values, call, landmarks
from judges.formulas import Question
from judges.laws import Label, Model
from judges.single_index import inputs
from judges.single_index.channels import Channel, Setting, channel
from judges.single_index.panels import Effort, TooHard, distinct, nodes_of, refined, roughness

ONE_TO_ONE = ["tanh", "sigmoid", "erf", "Phi", "atan", "asinh", "cbrt", "sqrt", "softplus", "elu"]
ONE_TO_ONE += ["exp", "expm1", "log1p", "neg", "typed"]
CUTS = [1e-32, 1e-8, 1e-4]
WORK = 6e7


@dataclass
class Known:
    """Numbers, each within its doubt of the truth."""

    values: Values
    doubts: Values

    def __getitem__(self, i: int) -> tuple[float, float]:
        return float(self.values[i]), float(self.doubts[i])

    def is_decided(self, i: int) -> bool:
        return bool(np.isfinite(self.values[i] + self.doubts[i]))

    def is_nonzero(self, i: int) -> bool:
        return bool(abs(self.values[i]) > self.doubts[i])


def is_constant(f: Expr) -> bool:
    return not f.uses("g") and not f.uses("r")


def without_offset(f: Expr) -> Expr:
    """f less a constant, which doubles might not hold beside the rest."""
    if f.op == "typed":
        return without_offset(f.args[0])
    if f.op not in ("+", "-"):
        return f
    a, b = f.args
    return without_offset(a) if is_constant(b) else call(f.op, *map(without_offset, (a, b)))


def peeled(f: Expr) -> Expr:
    """An expression with the level sets of f, which saturates less in doubles."""
    f = without_offset(f)
    if f.op in ONE_TO_ONE or (f.op == "/" and is_constant(f.args[1])):
        return peeled(f.args[0])
    if f.op == "*" and f.args[0].op == "number" and f.args[0].value != 0:
        return peeled(f.args[1])
    return call("abs", f.args[0]) if f.op == "bump" else f


def simplified(model: Model) -> Model:
    """A model whose label tells as much."""
    if not isinstance(model, Label) or model.law in laws.COUNTS:
        return model
    if model.law == "exact":
        return replace(model, location=peeled(model.location))
    if model.outer and peeled(model.outer).op != "g":
        return model
    return replace(model, location=without_offset(model.location), outer=None)


def norm_cut(question: Question, effort: Effort) -> float:
    """A wide law of the norm is cut sooner than a narrow one."""
    return effort.cut if question.input.width(1e6) < 0.01 else max(effort.cut, 1e-14)


def channels_of(model: Model, weights: inputs.Weights, at: Setting) -> list[Channel]:
    return [channel(weights, share, label, at) for share, label in model.components()]


def at_one_norm(
    model: Model, d: float, last: int, effort: Effort, size: float = 1, share: float = 1
) -> list[Channel]:
    weights = inputs.given_norms(np.array([size]), np.array([share]), d, last, effort)
    return channels_of(model, weights, Setting(size * math.sqrt(d), d, effort))


def groups(question: Question, d: float, last: int, effort: Effort) -> Iterator[list[Channel]]:
    """The learner can tell the groups apart, and in each the norms, but not its channels."""
    model, law, cut = question.model, question.input, norm_cut(question, effort)
    if d == math.inf or law.log_density is None:
        yield at_one_norm(model, d, last, effort)
    elif laws.uses(model, "r"):
        rule = inputs.norm_rule(law, d, np.zeros(0), 4 + 2 * effort.level, cut)
        each = (at_one_norm(model, d, last, effort, *norm) for norm in zip(*rule, strict=True))
        yield from each if question.norm_seen else [[one for some in each for one in some]]
    elif question.norm_seen:
        marks = np.concatenate(landmarks(laws.expressions(model), -13, 13, d=d))
        rule = inputs.norm_rule(law, d, marks, 10 + 3 * effort.level, cut, effort.level**2)
        weights = inputs.given_norms(*rule, d, last, effort)
        yield channels_of(model, weights, Setting(math.nan, d, effort))
    else:
        weights = inputs.norm_hidden(law, d, last, cut, effort)
        yield channels_of(model, weights, Setting(math.nan, d, effort))


def squares(columns: Values, last: int) -> Values:
    """Σ over norms of N_ℓ²/N_0."""
    by_norm = columns.reshape(*columns.shape[:-1], -1, last + 1)
    mass = by_norm[..., :1]
    return (by_norm * by_norm * np.where(mass > 1e-290, 1 / mass, 0)).sum(axis=-2)


def atoms_of(group: list[Channel]) -> dict[str, Values]:
    labels = {label for one in group for label in one.atoms}
    return {label: sum(one.atoms.get(label, 0) for one in group) for label in sorted(labels)}


def signal_of(group: list[Channel], last: int, effort: Effort) -> Values:
    """Its entry 0 is the probability that was found."""
    total = sum((squares(atom, last) for atom in atoms_of(group).values()), np.zeros(last + 1))
    edges, scale = distinct(np.concatenate([one.breaks for one in group])), []

    def evaluate(low: Values, high: Values) -> tuple[Values, Values]:
        y, stretch = nodes_of(low, high, effort.nodes)
        density = sum(one.density(y.ravel()) for one in group if len(one.breaks))
        effort.spend(np.size(density))
        values = squares(density, last).reshape(*y.shape, -1) * stretch[..., None]
        scale.append(total + 2 * values.mean(axis=1).sum(axis=0) + 1e-10)
        return values, (roughness(values) / scale[0]).max(axis=1) / (300 * effort.tolerance)

    if len(edges) < 2:
        return total
    return total + refined(edges, evaluate, effort, 50 + 30 * effort.level).integrals().sum(axis=0)


def one_pass(question: Question, d: float, last: int, effort: Effort) -> Known:
    total, lost, rounding = np.zeros(last + 1), np.zeros(last + 1), 0.0
    for group in groups(replace(question, model=simplified(question.model)), d, last, effort):
        found = signal_of(group, last, effort)
        total += found
        rounding += found[0] * max(one.rounding for one in group)
        for panels in (one.lost for one in group if one.lost and len(one.lost.low)):
            lost += replace(panels, values=squares(panels.values, last)).integrals().sum(axis=0)
    missing = abs(1 - total[0])
    doubts = 3 * lost + 10 * lost[0] + inputs.beyond_farthest(d, last, effort.cut)
    # What the sum for the probability lacks, the sums for ξ may lack too.
    doubts += 2 * (rounding + missing) * np.sqrt(total) + 4 * rounding**2 + 1e-28
    # A shift of a flat law that double rounds away still leaves a layer of labels at its edges.
    if any(label.law == "uniform" for _, label in question.model.components()):
        doubts += rounding
    doubts += 3 * missing * (total if missing < 1e-10 else 1)
    if d < math.inf and question.input.log_density:
        doubts += norm_cut(question, effort) * (2 if question.norm_seen else 30)
    return Known(total, doubts)


def two_passes(compute: Callable[[Effort], Known], level: int) -> Known:
    """The second pass, with eight times its distance from the first, and no digit at all unless
    they share two. If the tails of the input take too much work, more of them is left out."""
    for cut in CUTS:
        try:
            with np.errstate(all="ignore"):
                first = compute(Effort(level, cut, WORK * 4**level))
                second = compute(Effort(level + 1, cut, 3 * WORK * 4**level))
        except TooHard:
            if cut == CUTS[-1]:
                raise
        else:
            break
    with np.errstate(invalid="ignore"):
        gap, size = abs(first.values - second.values), abs(second.values)
    return Known(second.values, second.doubts + 8 * gap + np.where(gap > size / 300, size, 0))


def signals(question: Question, d: float, last: int, level: int) -> Known:
    """By degree, from 0. An infinite d gives λ_k²."""
    found = two_passes(lambda effort: one_pass(question, d, last, effort), level)
    if not np.isfinite(found.values + found.doubts).all() or found.doubts[1:].min() > 0.1:
        raise Undecided("doubles cannot hold this label")
    # Beside a turn without noise the density is infinite, and the passes converge only slowly.
    is_slow = any(label.law == "exact" for _, label in question.model.components())
    return Known(found.values, found.doubts * (10 if is_slow else 1))


def with_appeal(case: Case, judge: Callable[[int], None]) -> None:
    """Two passes can agree by chance, so a fault must also stand before two finer ones."""
    faults, counts = list(case.faults), case.counts.copy()
    judge(0)
    if case.faults != faults:
        first, case.faults, case.counts = case.faults, faults, counts
        try:
            judge(2)
        except Undecided:
            case.faults = first
