"""The gradient flow of a DeepSets student in decimals of any length, by extrapolating the midpoint
rule (Gragg, Bulirsch and Stoer). It follows v itself, and uses no first integral."""

import decimal
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import reduce
from math import gcd

import mpmath

from judges.case import Real, Undecided
from judges.exact.forms import Number, real

State = list[Decimal]  # Re and Im of m/e^(iθ₀), v, t.
Event = Callable[[State], Decimal]
MOST_SLOPES = 80_000


def dec(x: Real) -> Decimal:
    return Decimal(mpmath.nstr(real(x), decimal.getcontext().prec))


@dataclass(frozen=True)
class Start:
    """The weights are the c_j of the loss, and θ₀ is π × `half_turns`."""

    weights: dict[int, Number]
    delta: Real
    r: Real
    half_turns: Real
    v: Real

    @property
    def period(self) -> int:
        return reduce(gcd, self.weights)


class Trajectory:
    """Use it within a decimal context of 15 digits more than `digits`."""

    def __init__(self, start: Start, digits: int) -> None:
        self.start, self.tolerance, self.slopes = start, Decimal(10) ** -digits, 0
        self.stages = min(3 + digits // 3, 14)
        self.delta = dec(start.delta)
        self.terms = [
            (j, dec(start.weights.get(j, 0)), *self.turn(j))
            for j in range(1, max(start.weights) + 1)
        ]
        self.lowest = min(start.weights)
        self.nodes = [[dec(start.r), Decimal(0), dec(start.v), Decimal(0)]]
        self.lengths: list[Decimal] = []
        self.step = Decimal("0.3")

    def turn(self, j: int) -> tuple[Decimal, Decimal]:
        """e^(ijθ₀), which is exactly real on a line of symmetry."""
        angle = real(j * self.start.half_turns)
        return dec(mpmath.cospi(angle)), dec(mpmath.sinpi(angle))

    def slope(self, state: State) -> State:
        """In a variable that runs at the pace of the fastest term."""
        x, y, v, _ = state
        r2 = x * x + y * y
        u, r = v + r2, r2.sqrt() if self.lowest > 2 else 1 + r2
        turns = r2 > 0 or self.lowest == 1
        re, im, u_power, r_power = Decimal(1), Decimal(0), Decimal(1), Decimal(1)
        pull_x = pull_y = decay = pace = Decimal(0)
        for j, c, cos, sin in self.terms:
            if c:
                pull_x += c * (re * cos - im * sin)
                pull_y -= c * (re * sin + im * cos)
                decay += c * u_power
                pace += j * c * (u_power + r_power * turns)
            re, im, u_power = re * x - im * y, re * y + im * x, u_power * u
            r_power *= r if j > 1 else 1
        self.slopes += 1
        a, speed = 1 - self.delta, 1 / (pace or Decimal(1))
        spread = 2 * (self.delta * (pull_x * x + pull_y * y) - decay * v)
        return [
            (a * pull_x - decay * x) * speed,
            (a * pull_y - decay * y) * speed,
            spread * speed,
            speed,
        ]

    def advance(self, state: State, length: Decimal) -> tuple[State, Decimal]:
        """With the relative error."""
        if self.slopes * (8 + len(self.terms)) > 12 * MOST_SLOPES:
            raise Undecided("the flow takes too many steps")
        first, table = self.slope(state), list[State]()
        for stage in range(1, self.stages + 1):
            h = length / stage
            before, now = state, [y + h / 2 * f for y, f in zip(state, first, strict=True)]
            for _ in range(2 * stage - 1):
                before, now = now, [y + h * f for y, f in zip(before, self.slope(now), strict=True)]
            row = [now]
            for k, older in enumerate(table, 1):
                gain = Decimal((stage - k) ** 2) / (stage**2 - (stage - k) ** 2)
                row.append([a + gain * (a - b) for a, b in zip(row[-1], older, strict=True)])
            table = row
        end, size = table[-1], abs(table[-1][0]) + abs(table[-1][1])
        scales = [size, min(size, abs(end[1]) + abs(state[1])), end[2], end[3]]
        gaps = zip(end, table[-2], scales, strict=True)
        return end, max((abs((a - b) / scale) for a, b, scale in gaps if scale), default=Decimal(0))

    def radius(self, state: State) -> Decimal:
        return (state[0] ** 2 + state[1] ** 2).sqrt()

    def cosine(self, state: State, multiple: int) -> Decimal:
        (re, im), r = self.turn(multiple), self.radius(state)
        for _ in range(multiple if r else 0):
            re, im = (re * state[0] - im * state[1]) / r, (re * state[1] + im * state[0]) / r
        return re

    def climb(self, state: State) -> Decimal:
        """The slope of log r."""
        x, y, _, _ = self.slope(state)
        return (x * state[0] + y * state[1]) / (self.radius(state) ** 2 or 1)

    def unrest(self, state: State) -> Decimal:
        slope = self.slope(state)
        return self.radius(slope) / (self.radius(state) or 1) + abs(slope[2])

    def crossing(self, i: int, event: Event) -> tuple[Decimal, State]:
        """Where the event changes its sign within step i, by the Pegasus method."""
        state = self.nodes[i + 1]
        a, b, f_a, f_b = Decimal(0), self.lengths[i], event(self.nodes[i]), event(state)
        while f_b and abs(c := f_b * (b - a) / (f_b - f_a)) > self.tolerance * b:
            state = self.advance(self.nodes[i], b - c)[0]
            f_c = event(state)
            a, f_a = (b, f_b) if (f_c < 0) != (f_b < 0) else (a, f_a * f_b / (f_b + f_c))
            b, f_b = b - c, f_c
        return b, state

    def extend(self) -> None:
        while True:
            try:
                end, error = self.advance(self.nodes[-1], length := self.step)
            except (decimal.Overflow, decimal.InvalidOperation):
                error = Decimal(1)
            ratio = float(min(error / self.tolerance, Decimal("1e100"))) + 1e-30
            self.step *= Decimal(min(max(0.85 * ratio ** (-0.5 / self.stages), 0.25), 2))
            self.step = min(self.step, Decimal(2 * self.lowest))
            if error <= self.tolerance:
                self.nodes.append(end)
                self.lengths.append(length)
                return

    def steps(self) -> Iterator[int]:
        """Until the flow rests, or has fallen into the saddle at 0."""
        i, floor = 0, self.nodes[0][0] ** 3 * Decimal("1e-25")
        while self.unrest(self.nodes[i]) > 30 * self.tolerance:
            if i == len(self.lengths):
                self.extend()
            yield i
            i += 1
            if self.lowest > 1 and self.radius(self.nodes[i]) < floor:
                return

    def first(self, events: list[Event]) -> State | None:
        """The first state at which no event is negative."""
        if all(event(self.nodes[0]) >= 0 for event in events):
            return self.nodes[0]
        for i in self.steps():
            ends = [(event(self.nodes[i]), event(self.nodes[i + 1])) for event in events]
            if any(max(pair) < 0 for pair in ends):
                continue
            rising = [e for e, (before, _) in zip(events, ends, strict=True) if before < 0]
            found = [(*self.crossing(i, event), k) for k, event in enumerate(rising)]
            _, state, k = max(found)
            if all(event(state) >= 0 for event in events if event is not rising[k]):
                return state
        return None

    def accurate(self, epsilon: Real) -> State | None:
        gap, period = dec(epsilon), self.start.period
        return self.first(
            [
                lambda state: self.radius(state) - 1 + gap,
                lambda state: self.cosine(state, period) - 1 + gap,
                lambda state: gap - state[2],
            ]
        )

    def at(self, time: Real) -> State | None:
        until = dec(time)
        return self.first([lambda state: state[3] - until])

    def dip(self, before: Decimal | None) -> State | None:
        """The first minimum of r that is not lost in the rounding near a rest."""
        for i in self.steps():
            if before is not None and self.nodes[i][3] > before:
                break
            if self.unrest(self.nodes[i]) < Decimal("1e-12"):
                break
            if self.climb(self.nodes[i]) < 0 < self.climb(self.nodes[i + 1]):
                # The slope of r² has no pole where the flow passes close to the origin.
                return self.crossing(i, lambda y: self.climb(y) * self.radius(y) ** 2)[1]
        return None

    def rest(self) -> State:
        for _ in self.steps():
            pass
        return self.nodes[-1]
