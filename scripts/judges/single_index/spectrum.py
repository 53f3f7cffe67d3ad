"""The audit of `spectrum`. The models are those of judges.formulas, and one in ten nearly meets a
rule for a zero. The judge integrates over the norm, the index and the label in NumPy, twice."""

import math
from functools import partial
from operator import truediv

from judges.case import Audit, Case, Json, Undecided
from judges.formulas import Question
from judges.single_index import claims
from judges.single_index.built import Built
from judges.single_index.signals import Known, signals, with_appeal


def judge_degrees(case: Case, rows: Json, d: int, known: Known, built: Built) -> None:
    for row in (row for row in rows if row["degree"] < len(known.values)):
        degree, count = row["degree"], claims.harmonic_count(d, row["degree"])
        fact = built.signals.get(degree) if built.in_every_d else None
        claims.coefficient(case, f"‖ξ_{degree}‖²", row["xi_norm2"], known, degree, fact)
        if row["dimension"]["exact"] != str(count):
            case.faults.append(f"there are {count} harmonics of degree {degree}")
        for name, least in [("samples", math.sqrt(count)), ("runtime", float(count))]:
            cost = partial(truediv, least)
            claims.follows(case, f"{name} at {degree}", row[name], known, degree, cost)


def judge_laws(case: Case, rows: Json, norm_seen: bool, limit: Known, built: Built) -> None:
    """The large-d laws by formula, against the judge's own λ_k²."""
    for row in rows:
        degree, law, last = row["degree"], row["large_d"], len(limit.values) - 1
        if law is None or (law["order"] is None and not claims.is_proved_zero(law["constant"])):
            continue
        skipped = range(degree, min(law["order"] or last + 1, last + 1), 2)
        if skipped and not law.get("is_bound"):
            found = [k for k in skipped if limit.is_nonzero(k) or built.signals.get(k)]
            case.proves(not found, f"the law at degree {degree} passes over λ_k ≠ 0 at {found}")
        if (k := law["order"]) and k <= last:
            i = (k - degree) // 2
            holds = law["power"] == (-i if norm_seen else -2 * i) and built.signals.get(k, True)
            case.proves(holds, f"the power at degree {degree} is not {law['power']}")
            factor = float(claims.law_factor(degree, i, norm_seen))
            value, doubt = limit[k]
            case.encloses(
                f"the constant at {degree}", law["constant"], value * factor, doubt * factor
            )


def judge_slopes(case: Case, answer: Json, question: Question, level: int) -> None:
    """The measured laws of the first two degrees, against the slope from d = 1e16 to 1e18."""
    if not any("between 1e9 and 1e18" in note and "degree" not in note for note in answer["notes"]):
        return
    try:
        near, far = (signals(question, d, 2, level) for d in (1e16, 1e18))
    except Undecided:
        return
    for row in answer["degrees"][:2]:
        degree, law = row["degree"], row["large_d"]
        (a, doubt_a), (b, doubt_b) = near[degree], far[degree]
        if law and "power_error" in law and a > 10 * doubt_a and b > 10 * doubt_b:
            slope, doubt = math.log(b / a) / math.log(100), doubt_a / a + doubt_b / b
            holds = abs(slope - law["power"]) <= law["power_error"] + doubt
            case.proves(holds, f"the slope at degree {degree} is {slope}, not {law['formula']}")
            if abs(slope) < 1e-6:
                case.encloses(f"the constant at {degree}", law["constant"], b, doubt_b + abs(a - b))


def judge(case: Case) -> None:
    question, built = claims.drawn(case.rng, 0.1)
    last = case.rng.choice([2, 4, 4, 4, 6])
    options = ["--max-degree", str(last), *claims.digits(case.rng)]
    answer = case.ask("spectrum", *question.words(), *options)
    rows, has_extras = answer["degrees"], case.rng.random() < 0.3
    if case.rng.random() < 0.2:
        other = case.ask_again("spectrum", *claims.disguised(case.rng, question).words(), *options)
        for a, b in zip(rows, other["degrees"] if other else [], strict=False):
            case.agree(f"‖ξ_{a['degree']}‖², in disguise", a["xi_norm2"], b["xi_norm2"])

    def hear(level: int) -> None:
        judge_degrees(case, rows, question.d, signals(question, question.d, last, level), built)
        if has_extras and claims.has_limit(question):
            limit = signals(question, math.inf, last + 2, level)
            judge_laws(case, rows, question.norm_seen, limit, built)
        elif has_extras:
            judge_slopes(case, answer, question, level)

    with_appeal(case, hear)


AUDITS = [Audit("spectrum", 1000, judge)]
