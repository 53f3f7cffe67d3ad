"""The audit of `predict`. From its own spectrum, μ_k and λ_k², the judge finds the best degrees,
the exponents, the large-d laws, the algorithms' costs and the sharp numbers of samples."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from operator import truediv

from judges import laws
from judges.case import Audit, Case, Json
from judges.single_index import claims, exponents, low_degree, spectrum
from judges.single_index.kernel import Kernel, sphere_overlaps
from judges.single_index.signals import Known, signals, with_appeal

POWERS = {"samples": 0.5, "runtime": 1.0}


def cost_range(d: int, degree: int, power: float, known: Known) -> tuple[float, float]:
    value, doubt = known[degree]
    least = claims.harmonic_count(d, degree) ** power
    return least / (value + doubt), least / (value - doubt) if value > doubt else math.inf


def judge_optimum(case: Case, answer: Json, name: str, known: Known) -> None:
    d, last, power = answer["d"], len(known.values) - 1, POWERS[name]
    best = answer["sample_optimal" if name == "samples" else "runtime_optimal"]
    ranges = {degree: cost_range(d, degree, power, known) for degree in range(1, last + 1)}
    if best is None:
        is_final = answer["search"]["complete"]
        case.proves(not is_final or not any(map(known.is_nonzero, ranges)), "there is a signal")
        return
    degree = best["degree"]
    low = ranges[degree][0] if degree <= last else float(best[name]["decimal"]) * (1 - 1e-2)
    searched = last if best["search_complete"] else answer["search"]["last_degree"]
    better = {other for other in ranges if other <= searched and ranges[other][1] < low}
    case.proves(better <= set(best["within_error"]), f"{better} need less {name} than {degree}")
    if best["search_complete"]:
        beyond = claims.harmonic_count(d, answer["search"]["last_degree"] + 1) ** power
        case.proves(beyond >= low, f"a degree beyond the search may need less {name}")
    if degree <= last:
        cost = partial(truediv, claims.harmonic_count(d, degree) ** power)
        claims.follows(case, f"the least {name}", best[name], known, degree, cost)
    law = next(row["large_d"] for row in answer["degrees"] if row["degree"] == degree)
    if law and law["power"] is not None:
        # judge_laws and judge_slopes hold the law itself against the judge's numbers.
        stated = best["sample_exponent" if name == "samples" else "runtime_exponent"]
        wanted = max(degree * power - law["power"], 0)
        case.proves(abs(stated - wanted) < 1e-9, f"the {name} grow like d^{wanted}")


def judge_frontier(case: Case, answer: Json, known: Known) -> None:
    degrees = range(1, min(len(known.values) - 1, answer["search"]["last_degree"]) + 1)
    costs = {k: [cost_range(answer["d"], k, p, known) for p in POWERS.values()] for k in degrees}
    listed = {row["degree"] for row in answer["frontier"]}
    for k in listed & costs.keys():
        # The margin is for a signal that gegen took to three digits.
        beaten = [j for j in costs if all(costs[j][i][1] < 0.9 * costs[k][i][0] for i in (0, 1))]
        resolved = {row["degree"] for row in answer["degrees"] if row["samples"]}
        case.proves(not resolved & set(beaten), f"degree {k} is on the frontier, behind {beaten}")


def orders(key: str, degree: int, d: float) -> tuple[float, float] | None:
    """The samples and the time, times the signal, from the tables of docs/mathematics.md."""
    log = max(math.log(d), 1)
    saddle = {1: d, 2: d * log}.get(degree, d ** (degree - 1))
    return {
        "spectral_1_detection": (d**0.5, d**1.5),
        "spectral_2": (d, d * d * log),
        "unfolding_even": (d ** (degree / 2), d**degree * log),
        "unfolding_odd": (d ** (degree / 2), d ** (degree + 0.5) * log),
        "sgd_harmonic": (d ** (degree - 1), d**degree),
        "sgd_transformed": (saddle, saddle * d),
    }.get(key.partition("_degree_")[0])


def judge_algorithms(case: Case, answer: Json, known: Known) -> None:
    for row in answer["algorithms"]:
        key, degree = row["key"], row["degree"]
        if degree and degree < len(known.values) and (pair := orders(key, degree, answer["d"])):
            for name, order in zip(POWERS, pair, strict=True):
                claims.follows(
                    case, f"{name} of {key}", row[name], known, degree, partial(truediv, order)
                )


def judge_sharp(case: Case, answer: Json, known: Known) -> None:
    d = answer["d"]
    for row in answer["sharp"]:
        degree = row["degree"] or 1
        count = float(claims.harmonic_count(d, degree))
        formulas: dict[str, Callable[[float], float]] = {
            # m(m − 1)/2 = n/‖ξ‖⁴
            "detection": lambda s, n=count: 0.5 + math.sqrt(0.25 + 2 * n / s**2),  # type: ignore[misc]
            "mean_half_overlap": lambda s: d / s,
            # dZ² − 1 is Q_2 times the standard deviation of dZ², and E Z⁴ = 3/(d(d + 2)).
            "spectral_threshold": lambda s: d / ((3 * d / (d + 2) - 1) * s),
        }
        if degree < len(known.values):
            claims.follows(case, row["key"], row["samples"], known, degree, formulas[row["key"]])


def judge(case: Case) -> None:
    question, built = claims.drawn(case.rng, 0.1)
    shown = case.rng.choice([4, 4, 8])
    options = [*(["--max-degree", "4"] if shown == 4 else []), *claims.digits(case.rng)]
    answer = case.ask("predict", *question.words(), *options)
    if case.rng.random() < 0.1:
        other = case.ask_again("predict", *claims.disguised(case.rng, question).words(), *options)
        for key, name in [("sample_optimal", "samples"), ("runtime_optimal", "runtime")]:
            if other and answer[key] and other[key] and other["search"] == answer["search"]:
                case.agree(f"the least {name}, in disguise", answer[key][name], other[key][name])

    def hear(level: int) -> None:
        known = signals(question, question.d, 8 if question.d <= 4 else max(shown, 6), level)
        spectrum.judge_degrees(case, answer["degrees"], question.d, known, built)
        for name in POWERS:
            judge_optimum(case, answer, name, known)
        judge_frontier(case, answer, known)
        judge_algorithms(case, answer, known)
        judge_sharp(case, answer, known)
        if rows := answer.get("low_degree", {}).get("degrees"):
            moments = Kernel.of(known, question.d).moments(sphere_overlaps(question.d), 8)
            for row in rows:
                low_degree.judge_least_samples(case, row, moments[: row["degree"]])
        if claims.is_of_g_alone(question):
            gaussian = replace(question, input=laws.GAUSSIAN)
            means, limit = exponents.coefficients(case, gaussian, max(shown, 6), level)
            exponents.judge_exponents(case, answer, gaussian, means, limit, built)
            if claims.has_limit(question) and limit.is_decided(0):
                spectrum.judge_laws(case, answer["degrees"], question.norm_seen, limit, built)
        if not claims.has_limit(question) and case.seed % 2:
            spectrum.judge_slopes(case, answer, question, level)

    with_appeal(case, hear)


AUDITS = [Audit("predict", 500, judge)]
