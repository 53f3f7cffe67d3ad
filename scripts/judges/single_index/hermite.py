"""μ_k = E[Y he_k(G)], from the even and the odd part of the label's mean.

A part that cancels in doubles is evaluated in mpmath, so a tiny odd term keeps its digits. So is a
whole integral that cancels, if the trapezoid rule converges on it.
"""

import math

import mpmath
import numpy as np

from judges.case import Undecided
from judges.expressions import Expr, G, Values, landmarks, number
from judges.laws import Label, Model
from judges.single_index import inputs
from judges.single_index.channels import EPSILON, NoiseFree, Setting, channel, lay_out
from judges.single_index.panels import Effort, gauss, nodes_of
from judges.single_index.signals import Known, two_passes

REACH = 17.0
DIGITS = 90
GROWTH = {"abs": 1, "relu": 1, "floor": 1, "^": 2, "He": 3}  # Of the unbounded outer functions.


def half_line(expressions: list[Expr], reach: float, unit: Expr, at: Setting) -> Values:
    """Edges in g ≥ 0, between which the expressions are smooth at g and at −g."""
    steps = np.append(np.arange(1 - at.effort.shift / 2, reach - 0.5, 1.5), [0, reach])
    weights = inputs.Weights(np.ones_like, lambda g: np.exp(-g * g / 3), np.sort(steps))
    return lay_out(weights, expressions + [f.of(-G) for f in expressions], [], unit, at)[0]


def precise_part(f: Expr, sign: int, g: Values) -> Values:
    """f(g) ± f(−g); the sum less its value at the first point."""
    with mpmath.workdps(DIGITS):
        part = [f.precisely_at(x) + sign * f.precisely_at(-x) for x in g.ravel()]
        return np.reshape([float(x - (part[0] if sign > 0 else 0)) for x in part], g.shape)


def by_panels(f: Expr, last: int, effort: Effort) -> Known:
    at = Setting(math.nan, math.nan, effort)
    edges = half_line([f], REACH, number(0), at)
    g, stretch = nodes_of(edges[:-1], edges[1:], effort.nodes)
    mass = inputs.coordinate_density(g, math.inf) * stretch * gauss(effort.nodes)[1]
    weights = inputs.harmonics(g, math.inf, last, mass)
    right, left = f.at(g), f.at(-g)
    size = abs(right) + abs(left) + at.rounding(f) / EPSILON
    if size.max() < 1e-280 and (f.switches() or f.precisely_at(g.flat[0]) != 0):
        raise Undecided("the label's mean underflows, or lies beyond the judge's reach")
    values, doubts = np.zeros(last + 1), np.zeros(last + 1)
    for sign, degrees in [(1, slice(0, None, 2)), (-1, slice(1, None, 2))]:
        part, error = right + sign * left, 3 * EPSILON * size
        varying = part - (np.average(part, weights=mass) if sign > 0 else 0)
        sums = np.tensordot(part, weights), np.tensordot(error, abs(weights))
        values[degrees], doubts[degrees] = sums[0][degrees], sums[1][degrees]
        if (abs(varying) * mass).sum() < 1e-4 * (size * mass).sum():
            floor = 10.0 ** (20 - DIGITS) * size.max()
            is_absent = abs(precise_part(f, sign, g[:, effort.nodes // 3])).max() <= floor
            effort.spend(0 if is_absent else 2e4 * g.size)
            part = 0 * g if is_absent else precise_part(f, sign, g)
            error = 3 * EPSILON * abs(part) + floor
            degrees = slice(2 if sign > 0 else 1, None, 2)
            values[degrees] = np.tensordot(part, weights)[degrees]
            doubts[degrees] = np.tensordot(error, abs(weights))[degrees]
    # A jump is placed only to a double, and the tails are left out.
    places = np.append(np.concatenate([edges, -edges]), REACH)
    step = 1e-13 * abs(places) + 1e-18
    jumps = abs(f.at(places + step) - f.at(places - step)) * step / 100
    jumps[
        np.isin(places, landmarks([f], -REACH, REACH)[0], invert=True) & (jumps < 1e-9 * step)
    ] = 0
    jumps[-1] = size.max()
    there = inputs.harmonics(places, math.inf, last, inputs.coordinate_density(places, math.inf))
    return Known(values, doubts + jumps @ abs(there))


def by_trapezoids(f: Expr, last: int, level: int) -> Known:
    """On two grids of one step, each halfway between the other's points."""
    with mpmath.workdps(50):
        step, sums = mpmath.mpf(1) / (6 + level), [[0] * (last + 1), [0] * (last + 1)]
        for i in range(-30 * (6 + level), 30 * (6 + level) + 1):
            g = i * step / 2
            before, now = 0, f.precisely_at(g) * mpmath.exp(-g * g / 2)
            for k in range(last + 1):
                sums[i % 2][k] += now
                before, now = now, g * now - k * before
    first, second = np.array(sums) * float(step) / math.sqrt(2 * math.pi)
    norms = np.sqrt([float(math.factorial(k)) for k in range(last + 1)])
    values, gaps = (second / norms).astype(float), abs((first - second) / norms).astype(float)
    floor = 1e-38 * abs(f.at(np.linspace(-15, 15, 61))).max()
    return Known(values, 4 * gaps + EPSILON * abs(values) + floor)


def through_outer(share: Expr, label: Label, last: int, effort: Effort) -> Known:
    """∫ h(u) N_k(u) du. The outermost panels stand in for the tails."""
    weights = inputs.given_norms(np.ones(1), np.ones(1), math.inf, last, effort)
    found = channel(weights, share, label, Setting(math.nan, math.inf, effort))
    assert isinstance(found, NoiseFree)
    terms = found.times_label.integrals()
    rounding = (30 * found.rounding + effort.cut**0.5 * 10) * abs(terms).sum(axis=0).max()
    doubts = rounding + 3 * abs(terms[[0, -1]]).sum(axis=0) + 1e-25
    if label.law == "student" and label.outer:
        # Events of probability p, which the judge leaves out, hold p^(1 − growth/ν) of the mean.
        doubts += 30 * effort.cut ** (1 - GROWTH.get(label.outer.op, 0) / float(label.nu))
    return Known(terms.sum(axis=0), doubts)


def hermite_means(model: Model, last: int, level: int) -> Known:
    """By degree, from 0. The label must have a mean."""
    plain = [share * label.location for share, label in model.components() if not label.outer]
    mean = sum(plain[1:], plain[0]) if plain else number(0)

    def one_pass(effort: Effort) -> Known:
        parts = [by_panels(mean, last, effort)]
        parts += [through_outer(*one, last, effort) for one in model.components() if one[1].outer]
        return Known(sum(part.values for part in parts), sum(part.doubts for part in parts))

    found = two_passes(one_pass, level)
    cancels = (found.doubts > 1e-11 * abs(found.values)) & (found.values != 0)
    is_smooth = not mean.switches() and all(f.op == "g" for f in mean.centres())
    if not cancels.any() or not is_smooth or len(plain) < len(model.components()):
        return found
    other = by_trapezoids(mean, last, level)
    better = other.doubts < found.doubts
    return Known(np.where(better, other.values, found.values), np.fmin(other.doubts, found.doubts))
