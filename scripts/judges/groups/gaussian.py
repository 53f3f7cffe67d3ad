"""`leap` and `align` for several Gaussian indices.

A link is a staircase or a symmetric sum of products of Hermite polynomials, steps and activations,
perhaps with a tiny term, under any law; a rotation hides it. Its true chains come from the Hermite
tensors of its powers in the plain coordinates. Γ, the costs and the thresholds come from a
quadrature of their definitions for up to three indices, and otherwise from a second rotation.
"""

import random
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from judges.case import Audit, Case, Json, Undecided
from judges.groups import links
from judges.groups.chains import Step, Tensors
from judges.groups.costs import NORMS, Array, judge_by_degrees, judge_cost, over
from judges.groups.links import Frame, Model, Term
from judges.groups.quadrature import Stage


def with_appeal(case: Case, judge: Callable[[float], None]) -> None:
    """Two rules can agree by chance, so a fault stands only if finer rules find one too."""
    faults, counts = list(case.faults), case.counts.copy()
    judge(1)
    if case.faults != faults:
        case.faults, case.counts = faults, counts
        judge(1.7)


def work_options(rng: random.Random, model: Model) -> list[object]:
    """A hard model takes all the work that it is allowed, so most get a twentieth of it. Their
    quadratures are then cut short, which is where an error bar is most easily too small."""
    share = 0.1 if model.law.name == "mirrored" else 0.05  # Those are dearer to sample.
    effort = [] if rng.random() < 0.05 else ["--effort", share]
    return ["--seed", rng.randrange(1000), "--threads", 1, *effort]


def true_chain(model: Model, powers: tuple[int, ...], in_time: bool) -> list[Step]:
    """A direction that moves with the size of a tiny term gets the error 1."""
    steps = Tensors(model.with_stand_in(0.618), powers).chain(in_time)
    if not any(term.tiny for term in model.terms):
        return steps
    others = Tensors(model.with_stand_in(0.271), powers).chain(in_time)
    if [(s.level, s.count) for s in steps] != [(s.level, s.count) for s in others]:
        raise Undecided("the chain depends on the size of the tiny term")
    moves = [
        abs(a.found - b.found).max() + abs(a.known - b.known).max() > 1e-9 + 2 * (a.doubt + b.doubt)
        for a, b in zip(steps, others, strict=True)
    ]
    return [replace(s, doubt=1) if moved else s for s, moved in zip(steps, moves, strict=True)]


def judge_steps(
    case: Case, name: str, stated: list[Json], truth: list[Step], is_sure: bool
) -> list[tuple[Json, Step]]:
    """Returns the steps that start from the true known space. A chain that is not sure of its zeros
    may miss a signal, but every later step must then say that it is a bound."""
    levels = [int(s["exponent"]) if name == "runtime" else s["order"] for s in stated]
    shared = []
    for k, (step, level, true) in enumerate(zip(stated, levels, truth, strict=False)):
        place = f"step {k + 1} of the {name} chain has the level {true.level}"
        case.proves(level >= true.level if step["is_bound"] else level == true.level, place)
        shared.append((step, true))
        if level == true.level:
            case.proves(
                (step["order"], step["degree"]) in true.probes, f"{place}, by {true.probes}"
            )
            counts = (true.count,) if is_sure else range(true.count + 1)
            case.proves(step["directions"] in counts, f"{place} and {true.count} directions")
            judge_basis(case, f"step {k + 1} of the {name} chain", step["basis"], true)
        if (level, step["directions"]) != (true.level, true.count):
            later = zip(stated[k + 1 :], levels[k + 1 :], strict=True)
            holds = all(s["is_bound"] or own == 1 for s, own in later)
            case.proves(holds, f"the {name} chain misses a signal, and does not say so")
            break
    return shared


def judge_basis(case: Case, name: str, basis: list[list[Json]], true: Step) -> None:
    size = len(true.found)
    values, errors = (
        np.array([[float(x[key]) for x in row] + [0] * (size - len(row)) for row in basis])
        for key in ("decimal", "error")
    )
    slack = np.linalg.norm(errors, axis=1) + 1e-13
    gaps = abs(values @ values.T - np.eye(len(values)))
    case.proves((gaps <= 2 * (slack + slack[:, None])).all(), f"{name} is not orthonormal")
    if true.doubt < 1:
        outside = np.linalg.norm(values - values @ true.found, axis=1)
        holds = (outside <= slack + 3 * true.doubt).all()
        case.proves(holds, f"{name} is off its span by {outside.max():.1e}")


def judge_headline(case: Case, name: str, stated: float | None, grade: str, truth: int) -> None:
    if stated is not None:
        holds = stated >= truth if grade == "at most" else stated == truth
        case.proves(holds, f"the {name} is {truth}, not {stated} ({grade})")


def is_sure(proof: Json) -> bool:
    return bool(proof) and proof["reason"].startswith(("by ", "its zeros are proved"))


def judge_chains(case: Case, answer: Json, model: Model) -> dict[str, list[tuple[Json, Step]]]:
    samples, time = (true_chain(model, model.law.powers, in_time) for in_time in (False, True))
    relevant, proof = sum(step.count for step in samples), answer["generative_leap_proof"]
    is_done = sum(step["directions"] for step in answer["sample_chain"]) == answer["directions"]
    case.proves(
        answer["directions"] == relevant if is_done else answer["directions"] >= relevant,
        f"the label depends on {relevant} directions",
    )
    if not samples:
        return {}
    leap, grade = max(step.level for step in samples), answer["runtime_exponent_grade"]
    if answer["generative_leap"] is not None:
        judge_headline(case, "generative leap", answer["generative_leap"], proof["grade"], leap)
        doubled = 2 * answer["sample_exponent"]
        judge_headline(case, "doubled exponent", doubled, answer["sample_exponent_grade"], leap)
    judge_headline(case, "time", answer["runtime_exponent"], grade, max(s.level for s in time))
    shared = {
        "samples": judge_steps(case, "sample", answer["sample_chain"], samples, is_sure(proof)),
        "runtime": judge_steps(
            case, "runtime", answer["runtime_chain"], time, grade == "certified"
        ),
    }
    if model.law.mean is not None:
        means = true_chain(model, (model.law.mean,), False) if model.law.mean else []
        stated, proof = answer["information_leap"], answer["information_leap_proof"]
        judge_steps(case, "information", answer["information_chain"], means, is_sure(proof))
        if sum(step.count for step in means) < relevant:
            case.proves(stated is None, "the mean does not depend on every direction")
        elif stated is not None:
            leap = max(step.level for step in means)
            judge_headline(case, "information leap", stated, proof["grade"], leap)
    return shared


def judge_numbers_of_steps(
    case: Case, model: Model, d: int | None, steps: list[tuple[str, Json, Step]], effort: float
) -> None:
    """The steps start from one known space."""
    known = steps[0][2].known
    stage = Stage(model, known)
    thresholds = [step["threshold"] for _, step, _ in steps if step["threshold"]]
    if stage.route and thresholds:
        truth = over(1, *stage.top_of_second_order(effort))
        judge_cost(case, "the threshold", thresholds[0], truth)
    if d and (stage := Stage(model, known, d)).route:
        spectrum = stage.spectrum(4, effort)
        for key, step, _ in steps:
            judge_cost(case, f"a step's {key}", step["cost"], spectrum.cost(key), may_lack=True)


def ask_turned(case: Case, model: Model, words: list[object]) -> Json:
    """The case's command on the same link, respelled, with other axes."""
    new = links.rotation(case.rng, model.frame.size, 1)

    def turned(text: object) -> str:
        return re.sub(r"\bg(\d)", lambda index: new[int(index[1]) - 1], str(text))

    return case.ask_again(case.words[0], turned(model.spelled(case.rng)), *map(turned, words))


def leap_model(rng: random.Random) -> Model:
    count = rng.choice([2, 2, 2, 2, 3, 3, 3, 4, 5])
    palettes = [links.HERMITE] * 3 + [links.SIGNS, links.STEPS, links.HOMOGENEOUS, links.GENTLE]
    palette = rng.choice([*palettes, list(links.FACTORS)])
    terms = links.random_terms(rng, count, palette, near=0.25)
    model = Model(terms, links.random_frame(rng, count, may_slant=count < 4))
    return replace(model, law=links.random_law(rng, model, exact=0.55))


def judge_leap(case: Case) -> None:
    rng = case.rng
    model = leap_model(rng)
    d = rng.choice([20, 100, 10**4]) if len(model.frame.forms) == 2 and rng.random() < 0.2 else None
    words = [*["-d", d] * bool(d), *work_options(rng, model)]
    answer = case.ask("leap", model.spelled(rng), *words)
    shared = judge_chains(case, answer, model)
    if any("may be better" in note or "may be as good" in note for note in answer["notes"]):
        d = None
    stages: dict[bytes, list[tuple[str, Json, Step]]] = {}
    for key, steps in shared.items():
        for k, (step, true) in enumerate(steps):
            if k == 0 or steps[k - 1][1].doubt < 1e-9:
                stages.setdefault((true.known.round(6) + 0.0).tobytes(), []).append(
                    (key, step, true)
                )
    for listed in stages.values():
        with_appeal(case, partial(judge_numbers_of_steps, case, model, d, listed))
    first = answer["sample_chain"][:1]
    if first and first[0]["threshold"] and not case.counts["numbers"]:
        for step in (ask_turned(case, model, words) or {}).get("sample_chain", [])[:1]:
            case.agree("the threshold, turned", first[0]["threshold"], step["threshold"])


def align_model(rng: random.Random) -> Model:
    kind = rng.random()
    count = 3 if rng.random() < (0.4 if kind < 0.45 else 0.1) else 2
    if kind < 0.45:
        terms, exact = (
            links.random_terms(rng, count, rng.choice([links.SIGNS, links.STEPS]), 0.15),
            0.5,
        )
    elif kind < 0.6:
        terms, exact = links.symmetric_sum(rng, count, links.HOMOGENEOUS), 1
        terms[0] = replace(terms[0], coefficient=rng.choice([1, 1, 2, 0.5]))
    elif kind < 0.72:
        terms, exact = links.staircase(rng, count - 1, links.GENTLE[1:] + links.HERMITE[6:]), 1
        terms.append(Term(rng.choice([1, -0.5, 2]), ((count - 1, "u"),)))
    else:
        terms, exact = links.random_terms(rng, count, [*links.GENTLE, "u", "He2"], 0.15), 0.1
    model = Model(terms, links.random_frame(rng, count, may_slant=True))
    return replace(model, law=links.random_law(rng, model, exact))


def random_given(rng: random.Random, frame: Frame) -> tuple[list[str], Array]:
    """A plain coordinate, or a direction that lies askew."""
    a, b = rng.sample(frame.forms, 2)
    form = rng.choice([a, a, f"-3*{a}", f"{a} + {b}", f"{a} - 2*{b}"])
    vector = frame.vector(form)
    return ["--given", form], np.outer(vector, vector) / (vector @ vector)


def judge_turned(case: Case, answer: Json, model: Model, words: list[object]) -> None:
    again = ask_turned(case, model, words)
    rows = {row["degree"]: row for row in again["irreps"]} if again else {}
    for row in answer["irreps"]:
        for key in NORMS * (row["degree"] in rows):
            case.agree(
                f"{key} at degree {row['degree']}, turned", row[key], rows[row["degree"]][key]
            )


def judge_signs(case: Case) -> None:
    """A label on the hypercube under rotations, which read x as the signs of a Gaussian input."""
    rng = case.rng
    count, d = rng.choice([2, 3]), rng.choice([6, 30, 10**5])
    frame = Frame([f"(g{j + 1})" for j in range(count)], [1] * count, [0] * count, count)
    model = Model(links.random_terms(rng, count, links.SIGNS, 0.15), frame)
    model = replace(model, law=links.random_law(rng, model, 0.5))
    places = rng.sample(range(1, d + 1), count)
    text = re.sub(r"\bg(\d)", lambda index: f"x{places[int(index[1]) - 1]}", model.spelled(rng))
    answer = case.ask("align", text, "--input", "hypercube", "--group", "orthogonal", "-d", d)
    stage = Stage(model, np.zeros((count, count)), d)
    with_appeal(case, lambda effort: judge_by_degrees(case, answer, stage.spectrum(5, effort)))


def judge_align(case: Case) -> None:
    rng = case.rng
    if rng.random() < 0.05:
        judge_signs(case)
        return
    model = align_model(rng)
    size = model.frame.size
    d = rng.choice([rng.randint(size + 2, 12), 20, 50, 100, 1000, int(10 ** rng.uniform(3, 9))])
    last = rng.choice([2, 2, 3, 4] + [6] * model.is_flat)
    words: list[object] = ["-d", d, "--max-degree", last, *work_options(rng, model)]
    stage, kind = Stage(model, np.zeros((size, size)), d), rng.random()
    if kind < 0.3:
        given, stage.known = random_given(rng, model.frame)
        words += given
    if rng.random() < 0.15:
        stage.radial = rng.choice(["sphere", "ball"])
        words += ["--input", stage.radial]
    if kind > 0.92 and model.law.name != "exact":
        stage.sees_norm = False
        words.append("--no-norm")
    answer = case.ask("align", model.spelled(rng), *words)
    if stage.route:
        last = min(max([last, *(row["degree"] for row in answer["irreps"])]), 6)
        with_appeal(
            case, lambda effort: judge_by_degrees(case, answer, stage.spectrum(last, effort))
        )
    if not stage.route or rng.random() < 0.1:
        judge_turned(case, answer, model, words)


AUDITS = [Audit("leap", 300, judge_leap), Audit("align", 300, judge_align)]
