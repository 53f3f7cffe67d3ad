"""`deepsets model`: activations with zero, growing and fast falling coefficients, weights that
nearly or partly coincide, typed teachers and students, and surveys. δ comes from elimination in
decimals, the time from the judge of the flow, the squared loss from that of `powersum`, and the
sampled quantiles from thousands of starts in NumPy."""

import decimal
import math
import random
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

import mpmath
import numpy as np

from judges.case import Audit, Case, Json
from judges.exact import haar, students
from judges.exact.flow import Flows
from judges.exact.forms import Number, holds, is_null, real, rounding
from judges.exact.links import ACTIVATIONS, LINKS, Analytic
from judges.exact.trajectory import Start
from judges.expressions import Values
from judges.sampled import bars

VECTORS: dict[str, list[complex]] = {
    "1": [1],
    "0, 1": [0, 1],
    "1, 2*i": [1, 2j],
    "0.5 - i, 0.25": [0.5 - 1j, 0.25],
    "2^(-60), 1, -3*i": [2**-60, 1, -3j],
}
STARTS = 2500
DRAWN_DOUBT = 1e-15  # A drawn teacher and start are doubles, which the judge rounds its own way.


@dataclass
class Problem:
    link: Analytic
    activation: Analytic
    n: int
    width: int
    rows: int
    turns: list[Fraction]
    teacher: list[complex]
    epsilon: Fraction

    def scales(self, count: int) -> list[Number]:
        return [
            self.activation.coefficient(k, self.n) * mpmath.sqrt(k) for k in range(1, count + 1)
        ]

    def instance(self, seed: int) -> tuple[Values, list[Number], list[complex], int]:
        """A, h*, the start and the rank."""
        turns, start, teacher = students.instance(self.n, self.width, seed)
        turns, scales = self.turns or turns, self.scales(self.rows)
        h = mpmath.matrix(self.teacher or teacher)
        a = students.matrix(scales, turns)
        return a, list(h / mpmath.norm(h)), start, students.rank_of(scales, turns)


def draw_problem(rng: random.Random) -> tuple[Problem, list[object]]:
    n = rng.choices([2, 3, 4, 6, 9, 25, 250], [20, 20, 20, 15, 15, 7, 3])[0]
    link, activation = rng.choice(LINKS), rng.choice(ACTIVATIONS)
    epsilon = Fraction(rng.choice(["0.01", "0.01", "0.1", "0.5", "1e-4"]))
    words: list[object] = ["--link", link.text, "--activation", activation.text, "-N", n]
    words += ["--epsilon", epsilon]
    width, turns = 4 * n, []
    if rng.random() < 0.25:
        count, base = rng.choice([2, 3, 4, 6, 8]), Fraction(rng.choice([0, 1, 3]), 10)
        spacing = rng.choice([Fraction(1, count), Fraction(1, 20), Fraction(1, 10**9)])
        width, turns = count, [(base + j * spacing) % 1 for j in range(count)]
        words += ["--weights", ",".join(map(str, turns))]
    elif n > 6 or rng.random() < 0.5:
        words += ["-M", width := rng.choice([1, 2, 5, 9, 14, 14, 20, 36])]
    rows = max(6 * n, 3 * width // 2)
    if n > 9 or rng.random() < 0.3:
        rows = max(rng.choice([width, width + 1, 2 * width, 3 * width + 5]), math.isqrt(n), 3)
        words += ["--rows", rows]
    teacher = rng.choice(list(VECTORS)) if rng.random() < 0.4 else ""
    words += ["--teacher", teacher] * bool(teacher)
    return Problem(
        link, activation, n, width, rows, turns, VECTORS.get(teacher, []), epsilon
    ), words


def judge_range(case: Case, row: Json, problem: Problem, seed: int, digits: int) -> Number:
    """Returns δ."""
    places = 2 * digits + 60
    while True:
        with mpmath.workdps(places):
            a, h, _, rank = problem.instance(seed)
            delta, doubt, condition = students.range_of(a, h, rank)
        live = sum(map(any, a))
        if doubt < 10.0 ** (-digits - 12) * (delta if rank < live else 1e-20):
            break
        places = students.next_places(places)
    holds(case, "δ", row["delta"], delta, doubt + (0 if problem.teacher else 1e-13 * abs(delta)))
    if "condition_number" in row and condition and rank < live:
        holds(case, "the condition number", row["condition_number"], condition, 1e-14 * condition)
    elif not condition:
        is_null(case, "the condition number", row.get("condition_number"))
    return max(delta, 0)


def judge_start(case: Case, row: Json, problem: Problem, seed: int, delta: Number) -> list[Number]:
    """Returns Aw."""
    a, h, start, _ = problem.instance(seed)
    u = mpmath.matrix(list(a @ np.array(start, dtype=object)))
    u, s = list(u / mpmath.norm(u)), min(problem.link.alphas())
    m = mpmath.fdot(u[: len(h)], h, conjugate=True)
    doubt = 100 * DRAWN_DOUBT * mpmath.fdot(map(abs, u[: len(h)]), map(abs, h))
    holds(case, "r₀", row["r0"], abs(m), doubt)
    if m and "cos0" in row:
        holds(case, "cos sθ₀", row["cos0"], mpmath.cos(s * mpmath.arg(m)), s * doubt / abs(m))
    if real(problem.epsilon) <= delta and abs(m) < 1 - real(problem.epsilon):
        is_null(case, "the time", row["time"])
        return u
    if 0 < real(problem.epsilon) - delta < 1e-9:
        return u  # The judge's flow comes to rest before it is so near its limit.
    with decimal.localcontext(prec=35, Emax=10**9, Emin=-(10**9)):
        begin = Start({s: 1}, delta, abs(m), mpmath.arg(m) / mpmath.pi, max(1 - abs(m) ** 2, 0))
        end = Flows(begin, 7).known(lambda flow: flow.accurate(problem.epsilon))
    if end:
        holds(case, "the time", row["time"], *end["t"])
    else:
        is_null(case, "the time", row["time"])
    return u


def judge_assumptions(case: Case, answer: Json, problem: Problem) -> None:
    link, activation, n, root = problem.link, problem.activation, problem.n, math.isqrt(problem.n)
    # The slowest of the activations falls like (1 − 1/N)^k, or like 0.9^k.
    scales = problem.scales(max(16 * n, 200, problem.rows))
    for k in {0, 1, problem.rows - 2, problem.rows - 1}:
        holds(case, f"the scale of row {k + 1}", answer["row_scales"][k], scales[k])
    least = min(map(abs, scales[:root]))
    holds(case, "σ₊", answer["sigma_plus"], max(map(abs, scales[:n])))
    holds(case, "σ₋", answer["sigma_minus"], least)
    tail = mpmath.fsum(scales[n:], squared=True) if activation.radius > 1 else mpmath.inf
    if activation.radius > 1:
        rest = 4 * mpmath.fsum(scales[-n - 4 :], squared=True)
        case.encloses("the tail", answer["tail"], tail, rest + rounding(tail))
    else:
        is_null(case, "the tail", answer["tail"])
    degrees = list(link.alphas())
    truths = [
        (link.degree or math.inf) <= root,
        not any(problem.teacher[root:]),
        any(math.gcd(a, b) == 1 for a in degrees for b in degrees),
        all(scales) and not activation.at_zero,
        activation.radius > 1,
        least * n >= 1 - rounding(1),
        tail <= mpmath.exp(-mpmath.sqrt(n)),
    ]
    for row, truth in zip(answer["assumptions"], truths, strict=True):
        if row["holds"] is not None and (row["holds"] or "proved" not in row["condition"]):
            case.proves(row["holds"] == truth, f"'{row['condition']}' is {truth}")


def judge_losses(
    case: Case, answer: Json, problem: Problem, h: list[Number], u: list[Number]
) -> None:
    m, length2 = mpmath.fdot(zip(u, h, strict=False), conjugate=True), mpmath.norm(u) ** 2
    alphas, link = problem.link.alphas(), problem.link
    terms = {j: length2**j / 2 - (m**j).real for j in range(1, 100)}
    doubt, s = 1000 * DRAWN_DOUBT, min(alphas)
    holds(case, "L", answer["loss"], abs(alphas[s]) * terms[s], doubt * abs(alphas[s]) * length2**s)
    squares = {j: link.coefficient(j, 0) ** 2 * mpmath.factorial(j) for j in terms}
    size = sum(c * length2**j for j, c in squares.items()) + 1
    holds(case, "L̂", answer["full_loss"], sum(squares[j] * terms[j] for j in terms), doubt * size)
    if answer["squared_loss"] is None or (link.degree or 0) * max(len(u), len(h)) > 12:
        return
    gap: haar.Polynomial = {}
    for sign, vector in [(1, h), (-1, u)]:
        form: haar.Polynomial = {(k,): x / mpmath.sqrt(k) for k, x in enumerate(vector, 1)}
        for j in alphas:
            gap = haar.plus(gap, reduce(haar.times, [form] * j), sign * link.coefficient(j, 0))
    loss, size = haar.inner_product(gap, gap, problem.n)
    holds(case, "the squared loss", answer["squared_loss"], loss.real, doubt * size + 1e-30)


def random_starts(case: Case, a: Values, h: Values) -> Values:
    """⟨Aw, h*⟩/‖Aw‖. A and h* may have a first axis of STARTS instances."""
    rng = np.random.default_rng(case.seed)
    u = (a @ rng.standard_normal((STARTS, a.shape[-1], 2)).view(complex))[..., 0]
    return (u[:, : h.shape[-1]] * h.conj()).sum(axis=1) / np.linalg.norm(u, axis=1)


def judge_law(
    case: Case, row: Json, problem: Problem, m: Values, delta: Values, limit: float
) -> None:
    """`row` has the quantiles of r₀ and of the time, and the chance to be in time."""
    bars.judge_quantiles(case, "r₀", row["r0"], abs(m), 1e-9)
    epsilon, s = float(problem.epsilon), min(problem.link.alphas())
    if np.max(delta) < epsilon / 2 and 1e-6 < np.median(abs(m)) < 0.999:
        times = students.arrival_times(s, delta, m, epsilon)
        bars.judge_quantiles(case, "the time", row["time"], times, 0.01)
        bars.judge_mean(case, "the chance", row["chance_in_time"], 1.0 * (times <= limit), 0.003)


def rounded(a: Values) -> Values:
    return (a / abs(a[:, 0]).max()).astype(complex)


def judge_survey(
    case: Case, problem: Problem, words: list[object], seed: int, limit: float
) -> None:
    seeds = case.rng.choice([2, 3, 5, 10, 40])
    size = case.ask("deepsets", "model", *words, "--seeds", seeds)["sizes"][0]
    trial = case.rng.choice(size["trials"])
    delta = judge_range(case, trial, problem, trial["seed"], 10)
    judge_start(case, trial, problem, trial["seed"], delta)
    scales = rounded(np.array(problem.scales(problem.rows))[:, None]).real
    if (
        problem.turns
        or problem.width > 9
        or problem.rows <= problem.width
        or abs(scales[:12]).min() < 1e-4
    ):
        return
    rng, rows = np.random.default_rng(seed), np.arange(1, problem.rows + 1)[:, None]
    a = scales * np.exp(2j * np.pi * rows * rng.random((STARTS, 1, problem.width)))
    drawn = rng.standard_normal((STARTS, math.isqrt(problem.n), 2)).view(complex)[..., 0]
    h = np.tile(problem.teacher, (STARTS, 1)) if problem.teacher else drawn
    h = h / np.linalg.norm(h, axis=1, keepdims=True)
    deltas = 1 - (abs(h.conj()[:, None] @ np.linalg.qr(a)[0][:, : h.shape[1]]) ** 2).sum(
        axis=(1, 2)
    )
    if np.quantile(deltas, 0.05) > 1e-10:
        bars.judge_quantiles(case, "δ", size["delta"], deltas, 1e-4)
    judge_law(case, size, problem, random_starts(case, a, h), deltas, limit)


def judge(case: Case) -> None:
    rng = case.rng
    digits, seed, limit = rng.choice([10] * 5 + [3, 25]), rng.randrange(10**6), rng.choice([5, 50])
    problem, words = draw_problem(rng)
    words += ["--seed", seed, "--time", limit]
    with mpmath.workdps(digits + 50), np.errstate(all="ignore"):
        if rng.random() < 0.2:
            judge_survey(case, problem, words, seed, limit)
            return
        student = rng.choice(list(VECTORS)) if rng.random() < 0.5 else ""
        words += ["--student", student] * bool(student) + ["--digits", digits] * (digits != 10)
        answer = case.ask("deepsets", "model", *words)
        s = min(problem.link.alphas())
        case.proves(answer["information_exponent"] == s, f"the information exponent is {s}")
        judge_assumptions(case, answer, problem)
        delta = judge_range(case, answer, problem, seed, digits)
        u = judge_start(case, answer, problem, seed, delta)
        a, h, _, _ = problem.instance(seed)
        judge_losses(case, answer, problem, h, VECTORS.get(student, u))
        if chance := answer["chance_of_success"]:
            is_right = chance["value"] == (delta < real(problem.epsilon))
            case.proves(is_right, f"the chance of success is not {chance['value']}")
        if rng.random() < 0.6:
            law = answer | {"r0": answer["r0_quantiles"], "time": answer["time_quantiles"]}
            starts = random_starts(case, rounded(a), np.array(h).astype(complex))
            judge_law(case, law, problem, starts, float(delta), limit)


AUDITS = [Audit("deepsets-model", 300, judge)]
