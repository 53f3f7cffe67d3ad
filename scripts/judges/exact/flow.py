"""`deepsets flow`: both losses, exponents up to 100, starts down to 1e-30 and on or beside the
lines that the flow cannot leave, and δ next to ε. The judge integrates the paper's equations in
decimals at two tolerances, and decides by itself whether and where the flow ends."""

import decimal
import random
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import mpmath

from judges.case import Audit, Case, Json, Real
from judges.exact.forms import Number, holds, is_null, real, value_of
from judges.exact.links import LINKS, PAPER_LINK
from judges.exact.trajectory import Start, State, Trajectory, dec

MOST_DIGITS = 30  # Of the judge.
HALF_TURNS = ["0", "1", "1/2", "1/3", "1/9", "2/3", "-1/4", "0.9", "0.333"]


class Flows:
    """One flow at two tolerances."""

    def __init__(self, start: Start, digits: int) -> None:
        self.both = Trajectory(start, digits + 3), Trajectory(start, digits + 6)
        self.fine, self.s = self.both[1], min(start.weights)

    def known(self, find: Callable[[Trajectory], State | None]) -> dict[str, tuple[Number, Number]]:
        """t, r, cos sθ and v with their doubts; nothing if there is no such state."""
        rows = []
        for flow in self.both:
            if not (state := find(flow)):
                return {}
            row = [state[3], flow.radius(state), flow.cosine(state, self.s), state[2]]
            rows.append([real(str(x)) for x in row])
        floor = 100 * real(str(self.fine.tolerance))
        return {
            key: (b, abs(a - b) + floor * (1 if key == "cos" else abs(b)))
            for key, a, b in zip(["t", "r", "cos", "v"], *rows, strict=True)
        }


def judge_state(case: Case, name: str, answer: Json, known: Json, more_doubt: Real = 0) -> None:
    for key, (truth, doubt) in known.items():
        holds(case, f"{key} at {name}", answer[key], truth, doubt + more_doubt)


def judge_rest(case: Case, answer: Json, flows: Flows) -> None:
    """At a minimum the Jacobian of ṁ, with v at its own rest, has a positive determinant."""
    known, flow = flows.known(Trajectory.rest), flows.fine
    x, y, v, _ = flow.rest()
    falls = flow.radius([x, y]) < Decimal("1e-20")
    slack = 1e-20 if falls else 1e4 * real(str(flow.tolerance))
    known |= {"r": (0, 0), "v": (0, 0)} if falls else {}
    judge_state(case, "the rest", answer["limit"], {k: known[k] for k in ["r", "cos", "v"]}, slack)

    def field(x: Decimal, y: Decimal) -> State:
        return flow.slope([x, y, flow.delta / (1 - flow.delta) * (x * x + y * y), v])

    h = flow.tolerance.sqrt() * flow.radius([x, y])
    here, right, up = field(x, y), field(x + h, y), field(x, y + h)
    area = (right[0] - here[0]) * (up[1] - here[1]) - (up[0] - here[0]) * (right[1] - here[1])
    is_global = flow.cosine([x, y], flow.start.period) > 1 - Decimal("1e-6")
    ending = "saddle" if falls or area < 0 else f"{'global' if is_global else 'local'} minimum"
    case.proves(answer["ends_in"] == ending, f"it ends in a {ending}, not a {answer['ends_in']}")
    if not falls and answer["limit_theta"]:
        theta = mpmath.pi * real(flow.start.half_turns) + mpmath.atan2(str(y), str(x))
        theta += (
            2 * mpmath.pi * mpmath.nint((answer["limit_theta"]["value"] - theta) / 2 / mpmath.pi)
        )
        holds(case, "θ at the rest", answer["limit_theta"], theta, slack)


def judge_point(case: Case, row: Json, flows: Flows) -> None:
    """At the row's own time, whose error moves the state by its slope."""
    known = flows.known(lambda flow: flow.at(row["t"]["decimal"]))
    if known and (state := flows.fine.at(row["t"]["decimal"])):
        slope = flows.fine.slope(state)
        shift = Decimal(row["t"]["error"]) / slope[3]
        moved = real(str(2 * shift * flows.fine.radius(slope)))
        more = {"r": moved, "v": real(str(2 * shift * abs(slope[2])))}
        more["cos"] = flows.s * moved / (known["r"][0] or 1)
        for key in more if shift < Decimal("1e-3") else []:
            judge_state(case, f"t = {row['t']['decimal']}", row, {key: known[key]}, more[key])


def lost_digits(start: Start, epsilon: Fraction) -> int:
    """The time is as sensitive as ε − δ is small."""
    return -int(mpmath.log10(real(abs(epsilon - start.delta) or 1)))


def judge_theorem(case: Case, answer: Json, start: Start, epsilon: Fraction) -> None:
    s, r, delta = min(start.weights), start.r, start.delta
    cos = mpmath.cospi(real(s * start.half_turns))
    truths = [0 < r <= 1, cos > 0.5 - real(1e-40), start.v == 1 - r * r]
    truths += [2 * delta <= epsilon, delta * s**s <= r**4]
    case.proves([row["holds"] for row in answer["conditions"]] == truths, f"{truths} hold")
    lost = lost_digits(start, epsilon)
    for row, smaller in zip(answer["growth"], [r, r / 10, r / 100], strict=False):
        bound = (s > 1) * 2 ** (s * s) / real(smaller) ** (4 * s) - mpmath.log(real(epsilon))
        holds(case, "the bound", row["bound"], bound)
        if smaller == r / 10 and case.rng.random() < 0.3:
            flows = Flows(replace(start, r=smaller, v=start.v + r * r - smaller**2), 3 + lost)
            if known := flows.known(lambda flow: flow.accurate(epsilon)):
                holds(case, "the time from r₀/10", row["time"], *known["t"])
            else:
                is_null(case, "the time from r₀/10", row["time"])


def draw_start(rng: random.Random) -> tuple[Start, Fraction, dict[str, object]]:
    """With ε and the options."""
    s = rng.choices([1, 2, 3, 4, 5, rng.randint(6, 20), 100], [12, 20, 30, 15, 12, 9, 2])[0]
    weights, options = {s: real(1)}, dict[str, object]({"-s": s})
    if rng.random() < 0.3:
        link = rng.choices(LINKS, [3 if link.degree else 1 for link in LINKS])[0]
        weights = {j: j * alpha**2 for j, alpha in link.alphas().items()}
        s, options = min(weights), {"--loss": "full", "--link": link.text}
        if link is PAPER_LINK:
            del options["--link"]
    epsilon = Fraction(rng.choices(["0.01", "0.1", "0.6", "1e-4", "1e-9"], [9, 5, 3, 2, 1])[0])
    shares = [
        "0",
        "0",
        "1e-6",
        "0.1",
        "0.5",
        "0.5",
        "0.01",
        "0.3",
        "0.9",
        "0.999999",
        "1",
        "1.001",
        "1.5",
    ]
    delta = epsilon * Fraction(rng.choice(shares))
    sizes = ["0.1", "0.1", "0.5", "0.3", "0.01", "1e-3", "0.995", "1.5", "1e-8", "1e-30", "0"]
    r = Fraction(rng.choice(sizes[:5] * 2 + sizes[: 8 if s > 5 else None]))
    least = delta * r * r / (1 - delta)
    v = rng.choice([1 - r * r] * 5 + [least, least + Fraction(1, 1000), least + 3])
    v = max(v, least)
    options |= {"--delta": delta, "--r0": r} | ({"--v0": v} if v != 1 - r * r else {})
    half_turns: Real = Fraction(rng.choice(HALF_TURNS))
    if rng.random() < 0.3:
        options["--theta0"] = f"pi*({half_turns})"
    else:
        cos = rng.choice(["0.5", "0.5", "1", "0", "0.9", "-0.7", "0.2", "-1 + 1e-12", "-1"])
        options["--cos0"], half_turns = cos, mpmath.acos(value_of(cos)) / mpmath.pi / s
        half_turns = Fraction(1, s) if cos == "-1" else half_turns
    return Start(weights, delta, r, half_turns, v), epsilon, options


def judge_answer(
    case: Case, answer: Json, start: Start, goal: tuple[str, Fraction], digits: int
) -> None:
    flows, is_full = Flows(start, digits), answer["loss"] == "full"
    kind, size = goal
    end = flows.known(lambda flow: flow.at(size) if kind == "--until" else flow.accurate(size))
    if end:
        case.proves(answer["final"] is not None, f"the flow ends, at t = {float(end['t'][0])}")
        if answer["final"]:
            judge_state(case, "the end", answer["final"], end)
            case.encloses("the time", answer["time"], *end["t"])
            case.encloses("the time by steps", answer.get("time_by_ode"), *end["t"])
    elif kind == "--epsilon":
        is_null(case, "the time", answer["time"])
    case.proves(answer["methods_agree"] is not False, "the two methods differ")
    if kind == "--epsilon" and not is_full:
        judge_theorem(case, answer, start, size)
    if answer["trajectory"]:
        judge_point(case, case.rng.choice(answer["trajectory"]), flows)
    if answer["trajectory"] and (end or answer["dip"]):
        last = dec(end["t"][0]) if end and not is_full else None
        dip = flows.known(lambda flow: flow.dip(last))
        if dip and answer["dip"]:
            # A flow that starts opposite to the teacher passes through the origin. The judge's
            # search stops beside it, and there is no angle there.
            is_opposite = flows.s == 1 and start.half_turns == 1
            if is_opposite or dip["r"][0] <= dip["r"][1]:
                del dip["cos"]
                missed = dip["r"][0] * is_opposite
                dip |= {key: (dip[key][0], dip[key][1] + missed) for key in ("r", "v")}
            judge_state(case, "the dip", answer["dip"], dip)
        elif dip and (last is None or dip["t"][0] < end["t"][0]):
            depth = abs(flows.known(Trajectory.rest)["r"][0] - dip["r"][0])
            case.proves(depth < 10.0 ** (2 - digits), f"r has a dip, at t = {float(dip['t'][0])}")
    if is_full and answer["limit"]:
        judge_rest(case, answer, flows)
    elif answer["limit"]:
        is_held = flows.s > 1 and (start.r == 0 or flows.s * start.half_turns % 2 == 1)
        holds(case, "the limit of r", answer["limit"]["r"], 0 if is_held else 1 - start.delta)
        spread = 0 if is_held else start.delta * (1 - start.delta)
        holds(case, "the limit of v", answer["limit"]["v"], spread)


def judge(case: Case) -> None:
    rng = case.rng
    digits = rng.choices([10, 3, 6, 18, 30], [70, 12, 12, 4, 2])[0]
    with mpmath.workdps(digits + 80):
        start, epsilon, options = draw_start(rng)
        goal = "--epsilon", epsilon
        if rng.random() < 0.25:
            goal = "--until", Fraction(rng.choice(["0", "1e-6", "0.5", "3", "25", "400", "1e9"]))
        methods = ["--method=both"] * 4 + ["--method=ode", "--method=quadrature", "--certify"]
        method = rng.choice(methods[: 5 if "--loss" in options else None])
        options |= dict([goal]) | ({"--digits": digits} if digits != 10 else {})
        words = [
            f"{key}={value}" if key != "-s" else f"-s{value}" for key, value in options.items()
        ]
        answer = case.ask("deepsets", "flow", *words, method)
        places = min(digits, MOST_DIGITS) + lost_digits(start, epsilon)
        with decimal.localcontext(prec=places + 25, Emax=10**9, Emin=-(10**9)):
            judge_answer(case, answer, start, goal, places)


AUDITS = [Audit("deepsets-flow", 300, judge)]
