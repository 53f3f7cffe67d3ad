"""`planted`: every model, with n and m up to 1e18, degrees up to 500, and strengths that put χ² at
or next to 1. The kernel's series is averaged over the overlap's law in whole numbers, and Γ comes
from zonal functions. An order of growth must be the slope of the judge's own thresholds."""

import random
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import accumulate
from math import comb, factorial, prod

import mpmath

from judges.case import Audit, Case, Json, Real
from judges.exact.forms import Number, holds, is_null, real, rounding, value_of
from judges.exact.overlaps import Part, Spike, parts_on_sets, shared_mean

KINDS = ["wigner", "wishart", "tensor", "submatrix", "clique", "subgraph"]
HIGHEST_POWER = 100  # Of J, where k is larger. The degrees that need more are not judged.
MOST_SAMPLES = 10**40


@dataclass(frozen=True)
class Planted:
    kind: str
    n: int
    k: int | None = None
    m: int | None = None
    order: int = 2
    symmetric: bool = False

    @property
    def is_graph(self) -> bool:
        return self.kind in ("clique", "subgraph")

    @property
    def step(self) -> int:
        return 2 if self.kind == "wishart" else 1

    def power_of_shared(self, terms: int) -> int:
        if self.is_graph or self.kind == "submatrix":
            return terms * (2 if self.is_graph or self.symmetric else 1)
        return terms * self.order // 2

    def coefficient(self, j: int, terms: int) -> Fraction:
        """Of the signal to the power j ≤ terms, in χ²."""
        n, k, top = self.n, self.k or 0, self.power_of_shared(terms)
        if self.is_graph:
            return shared_mean(n, k, top, lambda shared: comb(comb(shared, 2), j))
        if self.kind == "submatrix":
            side = shared_mean(n, k, top, lambda shared: int(shared ** (j + j * self.symmetric)))
            return (side if self.symmetric else side * side) / factorial(j)
        term = Spike(n, self.k).moment(j * self.order, terms * self.order) / factorial(j)
        if self.kind == "wishart":
            return term * Fraction(prod((self.m or 0) + 2 * i for i in range(j)), 2**j)
        return term * Fraction(n, 2) ** j if self.kind == "wigner" else term

    def series(self, terms: int) -> list[Number]:
        return [real(self.coefficient(j, terms)) for j in range(1, terms + 1)]

    def parts(self) -> list[Part]:
        n, k = self.n, self.k or 0
        if self.is_graph:
            return parts_on_sets(n, k, 2, lambda shared: comb(shared, 2))
        if self.kind != "submatrix":
            factor = {"wigner": Fraction(n, 2), "wishart": Fraction(1, 2)}.get(self.kind, 1)
            return [(i, size, factor * g) for i, size, g in Spike(n, self.k).parts(self.order)]
        if self.symmetric:
            return parts_on_sets(n, k, 2, lambda shared: shared * shared)
        side = parts_on_sets(n, k, 1, lambda shared: shared)
        return [(i + j, a * b, g * h) for i, a, g in side for j, b, h in side]


def chi2(series: list[Number], signal: Real) -> Number:
    return signal * mpmath.polyval(series[::-1], signal) if series else mpmath.mpf(0)


def reaches_one(series: list[Number], signal: Real) -> bool:
    return bool(chi2(series, signal) >= 1 - rounding(1))


def critical_signal(series: list[Number]) -> Number:
    """By regula falsi on the logarithms. At the upper end one term is 1, and at the lower the
    terms are below 1/3, 1/9, …."""
    if not any(series):
        return None
    high = min(-mpmath.log(c) / (j + 1) for j, c in enumerate(series) if c)
    ends = high - mpmath.log(3), high + 0.01
    root = mpmath.findroot(
        lambda t: mpmath.log(chi2(series, mpmath.exp(t))), ends, solver="pegasus", maxsteps=200
    )
    return mpmath.exp(root)


def whole(rng: random.Random, least: int, most: int) -> int:
    """Near either end, or spread evenly in its logarithm, and then often a round number."""
    spread = int(least * (most / least) ** rng.random()) + rng.randrange(2)
    choices = [least + rng.randrange(4), most - rng.randrange(3), 10 ** (len(str(spread)) - 1)]
    return max(least, min(most, rng.choice([*choices, spread, spread, spread, spread])))


def draw_model(rng: random.Random) -> tuple[Planted, int]:
    kind, n = rng.choice(KINDS), whole(rng, 2, rng.choice([30, 10**6, 10**18]))
    model = Planted(kind, n, symmetric=kind == "submatrix" and rng.random() < 0.5)
    if kind == "submatrix" or rng.random() < (0.8 if model.is_graph else 0.55):
        model = replace(model, k=whole(rng, 2 if model.is_graph else 1, n))
    if kind == "wishart" and rng.random() < 0.8:
        model = replace(model, m=whole(rng, 1, 10**18))
    if kind == "tensor":
        model = replace(model, order=rng.choice([2, 3, 3, 4, 5, rng.randint(6, 20)]))
    most = rng.choices([6, 30, 100, 500], [45, 45, 8, 2])[0]
    return model, min(rng.randint(1, most), 5000 // model.order)


def near(rng: random.Random, critical: Number) -> str:
    """A strength of about that size, or so close to it that χ² is hard to tell from 1."""
    if rng.random() < 0.35:
        return str(mpmath.nstr(critical, rng.choice([12, 25, 40]))).replace("e+", "e")
    size = mpmath.nstr(critical * 10 ** rng.uniform(-2, 1), 2).replace("e+", "e")
    return rng.choice([size, size, f"{size}*sqrt(2)", f"{size}*pi/3", f"{size}*(1 + 1/n)"])


def draw_constants(rng: random.Random, model: Planted, terms: int) -> dict[str, str]:
    """`terms` is small, and serves only to find a strength that matters."""
    sized = replace(model, m=model.m or whole(rng, 1, 10**20))
    if model.is_graph:
        q = rng.choice(["1/2", "1/2", "0.1", "n^(-1/3)", "1e-30", "1 - 1e-12", "1/(n + 1)"])
        if model.kind == "clique":
            return {"-q": q} if q != "1/2" else {}
        base = value_of(q, n=model.n)
        signal = critical_signal(replace(model, k=model.k or whole(rng, 2, model.n)).series(terms))
        gap = near(rng, mpmath.sqrt(signal * base * (1 - base)))
        chances = [f"{q} + {gap}"] * 3 + [f"{q} - {gap}", q, "0.9", "1 - 1e-40"]
        p = rng.choice([p for p in chances if 0 < value_of(p, n=model.n) < 1])
        return {"-q": q} | ({"-p": p} if model.k is None or rng.random() < 0.85 else {})
    if rng.random() < 0.12 and (model.m or model.kind != "wishart"):
        return {}
    strength = near(rng, mpmath.sqrt(critical_signal(sized.series(max(terms, 2)))))
    plain = rng.choice(["0", "1/2", "1", "-1/3", "1e-300", "1e200", "d^(3/4)/4", "1/2 - 1e-30"])
    return {"--strength": plain if rng.random() < 0.25 else strength}


def judge_least(case: Case, row: Json, model: Planted, signal: Number) -> None:
    key, size, most = ("least_k", "k", model.n)
    if model.kind == "wishart":
        key, size, most = "least_samples", "m", MOST_SAMPLES

    def passes(value: int) -> bool:
        sized = replace(model, k=value) if size == "k" else replace(model, m=value)
        return reaches_one(sized.series(row["degree"] // model.step), signal)

    name = f"{key} at degree {row['degree']}"
    if row[key] is None:
        case.proves(not passes(most), f"{name} is null, but χ² reaches 1 at {most}")
        return
    least = int(row[key]["exact"])
    case.proves(passes(least) and not passes(least - 1), f"{name} is not {least}")
    case.encloses(name, row[key], least)


def judge_critical(case: Case, row: Json, series: list[Number], q: Number) -> None:
    name, signal = f"the critical strength at degree {row['degree']}", critical_signal(series)
    if signal is None or (q and not reaches_one(series, (1 - q) / q)):
        is_null(case, name, row["critical_strength"])
    elif q:
        gap = mpmath.sqrt(signal * q * (1 - q))
        holds(case, name, row["critical_strength"], q + gap)
        holds(case, name + ", less q,", row["critical_gap"], gap)
    else:
        holds(case, name, row["critical_strength"], mpmath.sqrt(signal))


def judge_irreducibles(case: Case, answer: Json, model: Planted, signal: Number) -> None:
    parts = {index: (size, gamma) for index, size, gamma in model.parts() if gamma}
    rows = [*answer["irreps"], *filter(None, [answer["trivial"]])]
    listed = sorted(tuple(row["index"]) for row in rows)
    case.proves(listed == sorted(parts), f"the irreducibles are {sorted(parts)}, not {listed}")
    for row in rows if listed == sorted(parts) else []:
        size, gamma = parts[tuple(row["index"])]
        truths: dict[str, Real] = {"dimension": size, "unit_gamma": gamma}
        if signal is not None:
            truths["gamma"] = signal * gamma
        if signal:
            truths |= {"samples": mpmath.sqrt(size) / truths["gamma"]}
            truths |= {"runtime": size / truths["gamma"]}
        for key, truth in truths.items():
            holds(case, f"{key} of {row['index']}", row[key], truth)
    others = [part for index, part in parts.items() if any(index)]
    for key, power in [("samples", 0.5), ("runtime", 1)]:
        if signal and others:
            costs = (real(size) ** power / (signal * gamma) for size, gamma in others)
            holds(case, key, answer[key], min(costs))
        else:
            is_null(case, key, answer[key])


@cache
def slopes(shape: Planted, is_rare: bool) -> dict[str, float]:
    """Of the log of the critical strength, where the typical or the rare overlaps decide."""
    k = shape.k and 10 ** (8 if is_rare else 20)
    base, terms = replace(shape, n=10**26, k=k, m=10**30), 24 if is_rare else 2

    def level(model: Planted, terms: int = terms) -> float:
        return float(mpmath.log10(critical_signal(model.series(terms)))) / 2

    moved = {"n": replace(base, n=10**27), "k": replace(base, k=k and 10 * k)}
    here = level(base)
    found = {name: level(model) - here for name, model in moved.items()}
    found["m"] = level(replace(base, m=10**31)) - here
    if is_rare:
        # At a finite degree a root of the overlap's chance k²/n is left, which is taken out.
        root = found["n"] - round(2 * found["n"]) / 2
        found["n"], found["k"] = found["n"] - root, found["k"] + 2 * root
    if k is None:
        found["degree"] = (level(base, 200) - level(base, 50)) / float(mpmath.log10(4))
    return found


def judge_growth(case: Case, model: Planted, growth: Json) -> None:
    """The power of the degree is judged for a dense spike only: elsewhere it hides logarithms."""
    shape = replace(model, n=0, k=1 if model.k or model.is_graph else None, m=None)
    for is_rare, powers in enumerate(growth["least_of"]):
        with mpmath.workdps(30):
            found = slopes(shape, bool(is_rare))
        if growth["of"] != "critical_strength":
            solved = "m" if growth["of"] == "least_samples" else "k"
            found = {name: -x / found[solved] for name, x in found.items() if name != solved}
        is_right = all(abs(powers[name] - slope) < 0.06 for name, slope in found.items())
        case.proves(is_right, f"{growth['order']}, but the slopes are {found}")


def judge_rows(case: Case, answer: Json, model: Planted, signal: Number, q: Number) -> None:
    def is_in_reach(row: Json, k: int | None) -> bool:
        power = model.power_of_shared(row["degree"] // model.step)
        return k is None or min(k, power) <= HIGHEST_POWER

    rows = [row for row in answer["degrees"] if is_in_reach(row, model.k)]
    if model.k if model.is_graph else model.m or model.kind != "wishart":
        series = model.series(rows[-1]["degree"] // model.step)
        terms = [c * (signal or 0) ** (j + 1) for j, c in enumerate(series)]
        sums = list(accumulate(terms, initial=0))
        for row in rows if signal is not None else []:
            truth = sums[row["degree"] // model.step]
            holds(case, f"χ² at degree {row['degree']}", row["chi2"], truth)
            holds(case, f"the norm at degree {row['degree']}", row["norm2"], 1 + truth)
        for row in [*rows[:2], rows[-1]] if model.kind != "clique" else []:
            judge_critical(case, row, series[: row["degree"] // model.step], q)
    if signal is not None and (model.is_graph or model.kind == "wishart"):
        rows = [row for row in rows if not model.is_graph or is_in_reach(row, model.n)]
        for row in [case.rng.choice(rows[:3]), rows[-1]]:
            judge_least(case, row, model, signal)


def judge(case: Case) -> None:
    model, degree = draw_model(case.rng)
    digits = case.rng.choices([10, 1, 30, 200, 1000], [70, 5, 20, 4, 1])[0]
    # A constant such as 1 − 1e-40 loses digits to q, which the judge's rounding must cover.
    with mpmath.workdps(digits + 150):
        constants = draw_constants(case.rng, model, max(min(degree, 8) // model.step, 1))
        values = {key: value_of(text, n=model.n, d=model.n) for key, text in constants.items()}
        q = values.get("-q", real(0.5)) if model.is_graph else None
        strength = 1 if model.kind == "clique" else values.get("-p", values.get("--strength"))
        signal = (
            None if strength is None else (strength - (q or 0)) ** 2 / (q * (1 - q) if q else 1)
        )
    sizes = {"-k": model.k, "-m": model.m, "--order": model.kind == "tensor" and model.order}
    options = {key: size for key, size in sizes.items() if size} | constants
    words = [word for option in options.items() for word in option]
    words += ["--symmetric"] * model.symmetric
    answer = case.ask(
        "planted", model.kind, "-d", model.n, "--degree", degree, "--digits", digits, *words
    )
    with mpmath.workdps(digits + 90):
        judge_rows(case, answer, model, signal, q)
        last = answer["degrees"][-1]
        case.proves(all(answer[key] == last[key] for key in last), "the last degree differs")
        if model.k or not model.is_graph:
            judge_irreducibles(case, answer, model, signal)
    for growth in answer["growth"] if model.order <= 5 else []:
        judge_growth(case, model, growth)


AUDITS = [Audit("planted", 700, judge)]
