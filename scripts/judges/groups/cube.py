"""`align`, `leap` and `lowdegree` on the hypercube.

A label reads two to five coordinates through any law, with coefficients that tie or nearly tie,
under a named group or one of random generators. Its Fourier support is found with 3000 bits. K and
each Γ come from brute force over the group and the cube, or at a large d from sums over the orbits
of x, over the overlaps, or over the frequencies.
"""

import itertools
import math
import random
from dataclasses import dataclass, field
from functools import cache, partial, reduce
from operator import or_

import numpy as np
from scipy.optimize import linear_sum_assignment

from judges.case import Audit, Case, Json
from judges.groups import large_groups
from judges.groups.costs import (
    COSTS,
    NORMS,
    Array,
    Gamma,
    Range,
    Spectrum,
    judge_by_degrees,
    judge_cost,
    judge_row,
    largest,
    over,
)
from judges.groups.cube_labels import Label, random_label
from judges.groups.finite_groups import Element, analyse, closure, cycle, fixing, kernel_on, orbit

MOST_ELEMENTS = 5040
MOST_SITES = 220


@dataclass
class Group:
    name: str
    d: int
    null: str
    read: list[int]
    generators: list[Element] = field(default_factory=list)
    sides: tuple[int, ...] = ()

    @property
    def has_degrees(self) -> bool:
        return self.name.endswith("permutation")

    @property
    def words(self) -> list[object]:
        return ["--input", "hypercube", "-d", self.d, "--group", self.name, "--null", self.null]

    def spectrum(self, label: Label, known: tuple[int, ...]) -> Spectrum:
        if self.has_degrees:
            signed = self.name != "permutation"
            return large_groups.by_degrees(label, self.d, signed, self.null, known)
        if not self.generators:
            return large_groups.by_frequencies(label, self.sides, self.name == "dihedral")
        return analyse(fixing(elements_of(*self.generators), known), label, self.null)


@cache
def elements_of(*generators: Element) -> list[Element]:
    elements_of.cache_clear()
    return closure(list(generators), MOST_ELEMENTS)


RANKED_UP_TO = 1e6  # Times Align_m: docs/groups.md promises no irreducible beyond.


def shifts(rng: random.Random, most: int) -> tuple[str, tuple[int, ...]]:
    if rng.random() < 0.6:
        return rng.choice(["cyclic", "dihedral"]), (rng.randint(3, most),)
    axes = rng.choice([2, 2, 3])
    sides = tuple(rng.randint(2, max(2, int(most ** (1 / axes)) + 1)) for _ in range(axes))
    return "translations:" + "x".join(map(str, sides)), sides


def listed_group(rng: random.Random, most: int) -> tuple[str, list[Element]]:
    kind = rng.random()
    if kind < 0.3:
        name, sides = shifts(rng, most)
        cells = np.arange(1, math.prod(sides) + 1).reshape(sides)
        turns = [np.roll(cells, 1, axis) for axis in range(len(sides))]
        return name, [
            tuple(m.ravel().tolist()) for m in turns + [cells[::-1]] * (name == "dihedral")
        ]
    if kind < 0.45:
        size = rng.randint(1, 5)
        d = size * rng.randint(1 + (size < 3), max(2, min(most, 24) // size))
        turn = [*range(size + 1, d + 1), *range(1, size + 1)]
        swap = [*turn[:size], *range(1, size + 1), *range(2 * size + 1, d + 1)][:d]
        within = [cycle(d, range(1, size + 1)), cycle(d, range(1, min(size, 2) + 1))]
        return f"blocks:{size}", [tuple(turn), tuple(swap), *within]
    d = rng.randint(3, min(most, 13))
    if kind < 0.6:
        units = [a for a in range(1, d) if math.gcd(a, d) == 1]
        maps = [(1, rng.randint(1, 2)), (rng.choice(units), 0)]
        moves = [[(a * i + b) % d + 1 for i in range(d)] for a, b in maps]
    else:
        moves = []
        for _ in range(rng.choice([1, 2, 2, 3])):
            points, length = rng.sample(range(1, d + 1), d), rng.randint(2, d)
            loops = [points[k * length :][:length] for k in range(rng.randint(1, d // length))]
            images = {a: b for c in loops for a, b in zip(c, c[1:] + c[:1], strict=True)}
            moves.append([images.get(i, i) for i in range(1, d + 1)])
    signs = rng.choice([[1], [1], [1, 1, -1], [-1]])
    generators = [tuple(x * rng.choice(signs) for x in move) for move in moves]
    return "generators:" + ";".join(str(list(g)) for g in generators), generators


def random_group(rng: random.Random, command: str) -> Group:
    null, kind = rng.choice(["average", "independent"]), rng.random()
    p = rng.choice([2, 3, 3, 3, 4, 4])
    if kind < (0.55 if command == "leap" else 0.35):
        p += command != "lowdegree" and rng.random() < 0.3
        d = rng.choice([p, rng.randint(p, 12), rng.randint(13, 200), int(10 ** rng.uniform(2, 9))])
        name = rng.choice(["permutation", "permutation", "signed-permutation"])
        return Group(name, d, null, sorted(rng.sample(range(1, d + 1), p)))
    if kind < 0.47 and command != "leap":
        name, sides = shifts(rng, 3000)
        d = math.prod(sides)
        near = range(1, min(d, rng.choice([6, 40, d])) + 1)
        return Group(name, d, "independent", sorted(rng.sample(near, min(p, d))), sides=sides)
    while True:
        name, generators = listed_group(rng, 9 if null == "average" else 60)
        d = len(generators[0])
        read = sorted(rng.sample(range(1, d + 1), min(p, d)))
        sites = orbit(generators, tuple(read), 2000 if command == "lowdegree" else MOST_SITES)
        is_small = d <= 10 or null == "independent"
        if len(sites) > 1 and is_small and (command == "lowdegree" or elements_of(*generators)):
            return Group(name, d, null, read, generators)


def coordinates(label: Label, bits: int) -> list[int]:
    return [i for j, i in enumerate(label.read) if bits >> j & 1]


def misfits(rows: list[Json], gammas: list[Gamma]) -> Array:
    """How many numbers of each row exclude each Γ. Among those that fit, the earlier is better."""
    known = {key: np.array([getattr(g, key) for g in gammas], float) for key in vars(gammas[0])}
    ends = {key: known[key] + np.outer([-1, 1], known["doubt"]) for key in NORMS}
    ends |= {key: np.array([g.cost(key) for g in gammas]).T for key in COSTS}
    counts = np.tile(1e-9 * np.arange(len(gammas)), (len(rows), 1))
    for row, line in zip(rows, counts, strict=True):
        line += 9 * (known["dimension"] != row["dimension"]["value"])
        for key, (low, high) in ends.items():
            if row[key]:
                value, error = float(row[key]["decimal"]), float(row[key]["error"])
                error += 2e-15 * value
                line += (value + error < low) | (value - error > high)
    return counts


def judge_by_names(case: Case, answer: Json, truth: Spectrum, shown: int) -> None:
    for key in COSTS:
        judge_cost(case, key, answer[key], truth.cost(key))
    judge_cost(case, "M", answer["pair_samples"], truth.cost("pair_samples"))
    case.encloses("Γ_0", answer["invariant_signal"], truth.trivial.trace, truth.trivial.doubt)
    rows = [row for row in answer["irreps"] for _ in range(row["count"])]
    case.proves(len(rows) <= len(truth.gammas), "there are fewer irreducibles")
    left = sorted(truth.gammas, key=lambda gamma: gamma.cost("samples"))
    if rows and left:
        pairs = list(zip(*linear_sum_assignment(misfits(rows, left)), strict=True))
        for i, j in pairs:
            judge_row(case, rows[i], left[j])
        taken = {j for _, j in pairs}
        left = [gamma for j, gamma in enumerate(left) if j not in taken]
    costs = sorted(row["samples"]["value"] for row in answer["irreps"] if row["samples"])
    last = costs[shown - 1] * (1 - 1e-5) if len(costs) >= shown else math.inf
    last = min(last, RANKED_UP_TO * truth.cost("samples")[0])
    if case.status == 0:
        missed = [g for g in left if g.cost("samples")[1] < last]
        case.proves(not missed, f"a cheaper irreducible is not listed: {missed[:1]}")


def judge_align(case: Case) -> None:
    rng = case.rng
    group = random_group(rng, "align")
    label = random_label(rng, group.read, may_be_steep=group.has_degrees)
    known: tuple[int, ...] = ()
    if (group.has_degrees or group.generators) and rng.random() < 0.35:
        pool = sorted({*group.read, rng.randint(1, group.d)})
        known = tuple(rng.sample(pool, rng.randint(1, min(2, len(group.read) - 1))))
    shown = rng.choice([2, 8, 8, 40])
    given = ["--given", ",".join(f"x{i}" for i in known)] * bool(known)
    more = ["--max-degree", shown, *given, *rng.choice([[], [], ["--digits", 6]])]
    answer = case.ask("align", label.text, *group.words, *more)
    truth = group.spectrum(label, known)
    if group.has_degrees:
        judge_by_degrees(case, answer, truth)
    else:
        judge_by_names(case, answer, truth, shown)
    if len(label.parts) == 1 and label.parts[0].law == "atom" and rng.random() < 0.5:
        other = case.ask_again("align", f"exp(-({label.text})/7)", *group.words, *more)
        for key in [*COSTS, "pair_samples"] * bool(other):
            case.agree(f"{key} of the relabelled model", answer[key], other[key])


def greedy_chain(label: Label, support: set[int]) -> list[tuple[int, list[int]]]:
    """The order and the new coordinates of each step."""
    steps, known = [], 0
    while rests := {bits & ~known for bits in support} - {0}:
        order = min(bits.bit_count() for bits in rests)
        found = reduce(or_, (bits for bits in rests if bits.bit_count() == order))
        steps.append((order, coordinates(label, found)))
        known |= found
    return steps


def judge_orders(case: Case, answer: Json, label: Label) -> None:
    relevant = reduce(or_, label.support)
    case.proves(answer["directions"] == relevant.bit_count(), "the relevant coordinates")
    for name, support in [("sq", label.support), ("csq", label.mean_support)]:
        steps, chain = greedy_chain(label, support), answer[f"{name}_chain"]
        if case.status != 0 and not chain:
            continue
        stated = [(step["order"], step["basis"]) for step in chain]
        case.proves(stated == steps, f"the {name} chain is {steps}, not {stated}")
        leap = cover = None
        if reduce(or_, support, 0) == relevant:
            leap = max(order for order, _ in steps)
            bits = [1 << j for j in range(len(label.read)) if relevant >> j & 1]
            cover = max(min(s.bit_count() for s in support if s & bit) for bit in bits)
        case.proves(answer[f"{name}_leap"] == leap, f"the {name} leap is {leap}")
        # Both covers are left out unless both chains are reached.
        if case.status == 0 or answer[f"{name}_cover"] is not None:
            case.proves(answer[f"{name}_cover"] == cover, f"the {name} cover is {cover}")
        if name == "sq":
            exponents = 2 * answer["sample_exponent"], answer["runtime_exponent"]
            case.proves(exponents == (leap, leap), f"the exponents are those of the leap {leap}")


def cheapest_step(label: Label, known: tuple[int, ...], stage: Spectrum, key: str) -> list[int]:
    """The coordinates that the cheapest degree finds; none unless one degree plainly wins."""
    bits = sum(1 << label.read.index(i) for i in known)
    rests = {s & ~bits for s in label.support}
    costs = [gamma.cost(key) for gamma in stage.gammas]
    for degree, cost in enumerate(costs, 1):
        if all(1.01 * cost[1] < other[0] for other in costs if other is not cost):
            return coordinates(label, reduce(or_, (s for s in rests if s.bit_count() == degree), 0))
    return []


def with_known(chain: Json) -> list[tuple[tuple[int, ...], Json]]:
    """Each step, after the coordinates that are known before it."""
    known = itertools.accumulate((tuple(step["basis"]) for step in chain), initial=())
    return list(zip(known, chain, strict=False))


def judge_greedy_costs(case: Case, answer: Json, label: Label, group: Group) -> None:
    spectrum = cache(partial(group.spectrum, label))
    steps = [found for _, found in greedy_chain(label, label.support)]
    moving: dict[str, list[Spectrum]] = {}
    for key, stem in zip(COSTS, ("sample", "runtime"), strict=True):
        large_d, at_d = (with_known(answer[stem + end]) for end in ("_chain", "_chain_at_d"))
        case.proves(
            [step["basis"] for _, step in large_d] == steps, f"{key}: the steps are {steps}"
        )
        for known, step in large_d + at_d:
            judge_cost(case, f"{key} of a step", step["cost"], spectrum(known).cost(key))
        moving[key] = [spectrum(u) for u, _ in large_d + at_d if moves_model(label, group, u)]
        for known, step in at_d or large_d:
            found = cheapest_step(label, known, spectrum(known), key)
            if found and case.status == 0 and moves_model(label, group, known):
                case.proves(step["basis"] == found, f"{key}: the cheapest step finds {found}")
    for key, stages in (moving | {"pair_samples": moving["samples"]}).items():
        costs = [stage.cost(key) for stage in stages] or [(math.inf, math.inf)]
        judge_cost(case, key, answer[key], largest(costs))


def judge_dearest_sets(case: Case, answer: Json, label: Label, group: Group) -> None:
    relevant = coordinates(label, reduce(or_, label.support))
    case.proves(answer["directions"] == len(relevant), "the relevant coordinates")
    sets = [s for size in range(len(relevant)) for s in itertools.combinations(relevant, size)]
    stages = {known: group.spectrum(label, known) for known in sets}
    moving = {known for known in sets if moves_model(label, group, known)}
    for key, stem in [("samples", "sample"), ("runtime", "runtime"), ("pair_samples", "pair")]:
        costs = {known: stages[known].cost(key) for known in moving}
        judge_cost(case, key, answer[key], largest(costs.values()) if costs else (math.inf,) * 2)
        above = {0, *relevant}
        for step in reversed(answer[f"{stem}_chain"]):
            dearest = largest(cost for known, cost in costs.items() if set(known) < above)
            own = costs[tuple(step["known"])]
            case.proves(own[1] >= dearest[0] * (1 - 1e-8), f"a set is dearer than {step['known']}")
            judge_cost(case, f"{key} given {step['known']}", step["cost"], own)
            above = set(step["known"])


def moves_model(label: Label, group: Group, known: tuple[int, ...]) -> bool:
    """Whether an element that fixes those coordinates changes the law of the label."""
    if not group.has_degrees:
        elements = fixing(elements_of(*group.generators), known)
    elif group.name == "permutation" and group.d == len(label.read):
        free = [i for i in label.read if i not in known]
        elements = [cycle(group.d, pair) for pair in itertools.combinations(free, 2)]
    else:
        return True
    sites = {tuple(g[i - 1] for i in label.read) for g in elements}
    return any(label.is_changed_by(site) for site in sites)


def judge_leap(case: Case) -> None:
    group = random_group(case.rng, "leap")
    label = random_label(case.rng, group.read, needs_mean=True, may_be_steep=group.has_degrees)
    if group.has_degrees and case.rng.random() < 0.3:
        answer = case.ask("leap", label.text, "--input", "hypercube", "--group", group.name)
        return judge_orders(case, answer, label)
    answer = case.ask("leap", label.text, *group.words)
    if not group.has_degrees:
        return judge_dearest_sets(case, answer, label, group)
    judge_orders(case, answer, label)
    return judge_greedy_costs(case, answer, label, group)


def law_of_kernel(label: Label, group: Group) -> tuple[Array, Array, Array]:
    """The values of K, their errors and their chances."""
    if group.has_degrees:
        signed = group.name != "permutation"
        return large_groups.kernel_by_overlaps(label, group.d, signed, group.null)
    if group.generators:
        sites = orbit(group.generators, tuple(group.read), 10**6)
    else:
        sites = large_groups.shifted_sites(group.read, group.sides, group.name == "dihedral")
    return *kernel_on(sites, label, group.null), np.full(len(sites), 1 / len(sites))


def judge_bounded(case: Case, row: Json, key: str, truth: Range) -> None:
    judge_cost(case, key, row[key], truth, may_lack=True)
    bounds = row[f"{key}_bounds"]
    low = math.inf if bounds["infinite"] else (bounds["at_least"] or {"value": 0})["value"] or 0
    high = (bounds["at_most"] or {"value": math.inf})["value"]
    holds = low <= truth[1] * (1 + 1e-14) and (high is None or high >= truth[0] * (1 - 1e-14))
    case.proves(holds, f"{key} lies in {truth}, not in {low, high}")


def judge_low_degree(case: Case) -> None:
    rng = case.rng
    group = random_group(rng, "lowdegree")
    label = random_label(rng, group.read)
    degree, m = rng.choice([2, 3, 4, 8, 20]), int(10 ** rng.uniform(0, 5))
    answer = case.ask("lowdegree", label.text, *group.words, "--degree", degree, "-m", m)
    kernel, doubts, chances = law_of_kernel(label, group)
    moments = [(1.0, 1.0), (0.0, 0.0)][: 1 + (group.null == "average")]
    for t in range(len(moments), degree + 1):
        middle = float(chances @ kernel**t)
        doubt = float(chances @ (t * doubts * (abs(kernel) + doubts) ** (t - 1))) + 1e-300
        moments.append((max(middle - doubt, 0), middle + doubt))

    def chi2(samples: int, last: int) -> Range:
        low, high = np.array([float(math.comb(samples, t)) for t in range(1, last + 1)]) @ np.array(
            moments[1 : last + 1]
        )
        return low, high

    # Without noise all chances are simple fractions, so what is 1 to 11 digits is 1.
    slack = 1e-11 * (len(label.parts) == 1 and label.parts[0].law == "atom")
    for row in [answer, *answer["degrees"]]:
        t, least = row["degree"], row["least_samples"]
        judge_bounded(case, row, "chi2", chi2(m, t))
        if "moment" in row:
            judge_bounded(case, row, "moment", moments[t])
        if least is not None and least < 1e15:
            holds = chi2(least, t)[1] >= 1 and chi2(least - 1, t)[0] < 1 - slack * (least < 1000)
            case.proves(holds, f"χ² of degree {t} does not pass 1 at {least}")
        elif row["samples_bounds"]["infinite"]:
            case.proves(chi2(t, t)[0] == 0, f"some m will do at degree {t}")
    pairs = over(1, moments[2][1] ** 0.5, 0)[0], over(1, moments[2][0] ** 0.5, 0)[0]
    judge_bounded(case, answer, "pair_samples", pairs)


AUDITS = [
    Audit("align-cube", 500, judge_align),
    Audit("leap-cube", 400, judge_leap),
    Audit("lowdegree-cube", 300, judge_low_degree),
]
