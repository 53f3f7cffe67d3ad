"""A DeepSets student's matrix: its range in long decimals, and the law of its starts in NumPy."""

import decimal
import math
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import reduce

import mpmath
import numpy as np

from judges.case import Undecided
from judges.exact.forms import Number, real
from judges.exact.trajectory import dec
from judges.expressions import Values

MOST_PLACES = 1500


def twister(seed: int) -> Iterator[float]:
    """The uniform numbers of C++'s mt19937_64, from the top 53 bits of each word."""
    words = [seed]
    for i in range(1, 312):
        words.append((6364136223846793005 * (words[-1] ^ words[-1] >> 62) + i) % 2**64)
    while True:
        joined = words[-312] >> 31 << 31 | words[-311] % 2**31
        x = words[-156] ^ joined >> 1 ^ joined % 2 * 0xB5026F5AA96619E9
        words.append(x)
        x ^= x >> 29 & 0x5555555555555555
        x ^= x << 17 & 0x71D67FFFEDA60000
        x ^= x << 37 & 0xFFF7EEE000000000
        yield ((x ^ x >> 43) >> 11) / 2**53


def instance(n: int, width: int, seed: int) -> tuple[list[Fraction], list[complex], list[complex]]:
    """The weights in turns, the start and the teacher that a seed stands for. They are the
    question, of which gegen prints only a part."""
    uniform = twister(seed)

    def normal() -> complex:
        size, angle = math.sqrt(-math.log1p(-next(uniform))), 2 * math.pi * next(uniform)
        return complex(size * math.cos(angle), size * math.sin(angle))

    pairs = [(Fraction(next(uniform)), normal()) for _ in range(width)]
    return [t for t, _ in pairs], [w for _, w in pairs], [normal() for _ in range(math.isqrt(n))]


def matrix(scales: list[Number], turns: list[Fraction]) -> Values:
    """A, of mpc."""
    phases = np.array([mpmath.expjpi(2 * real(turn)) for turn in turns])
    return np.cumprod(np.tile(phases, (len(scales), 1)), axis=0) * np.array(scales)[:, None]


def rank_of(scales: list[Number], turns: list[Fraction]) -> int:
    """The most that it can be: columns are parallel if their phases agree on the live rows."""
    live = [k for k, scale in enumerate(scales) if scale]
    differences = [turn - turns[0] for turn in turns]
    if all(20 % x.denominator == 0 or 24 % x.denominator == 0 for x in differences):
        phases = np.exp(2j * np.pi * np.outer(live, [float(x) for x in differences]))
        if max(differences) - min(differences) >= Fraction(1, 2):  # Then doubles can tell.
            return int(np.linalg.matrix_rank(phases, 1e-9))
    step = reduce(math.gcd, (k - live[0] for k in live), 0)
    return min(len(live), len({turn * step % 1 for turn in turns}))


def largest_eigenvalue(symmetric: Values) -> Number:
    trace = symmetric.trace()
    return real(str(trace)) * np.linalg.eigvalsh((symmetric / trace).astype(float))[-1]


def range_of(a: Values, teacher: list[Number], rank: int) -> tuple[Number, Number, Number]:
    """δ, its doubt, and the condition number if A has one. Gauss and Jordan's method with pivots
    sweeps the real Gram matrix of A and h, which leaves δ and −(A†A)⁻¹."""
    with decimal.localcontext(prec=mpmath.mp.dps, Emax=10**9, Emin=-(10**9)):
        whole = np.column_stack([a, teacher + [0] * (len(a) - len(teacher))])
        x = np.vectorize(lambda z: dec(z.real), "O")(whole)
        y = np.vectorize(lambda z: dec(z.imag), "O")(whole)
        inner, twisted = x.T @ x + y.T @ y, x.T @ y
        twisted = twisted - twisted.T
        width = a.shape[1]
        order = [*range(width), *range(width + 1, 2 * width + 1), width]
        gram = np.block([[inner, -twisted], [twisted, inner]])[np.ix_(order, order)]
        top, size, left = largest_eigenvalue(gram[:-1, :-1]), gram[0, 0], list(range(2 * width))
        for _ in range(2 * rank):
            left.remove(j := max(left, key=lambda i: gram[i, i]))
            if not gram[j, j] > size * Decimal(10) ** (30 - mpmath.mp.dps):
                return 0, 1, None
            row, pivot = gram[j] / gram[j, j], gram[j, j]
            gram -= np.outer(gram[j], row)
            gram[j], gram[:, j], gram[j, j] = row, row, -1 / pivot
        swept = [i for i in range(2 * width) if i not in left]
        condition2 = top * largest_eigenvalue(-gram[np.ix_(swept, swept)])
        doubt = condition2 * mpmath.mpf(10) ** (10 - mpmath.mp.dps)
        return real(str(gram[-1, -1])), doubt, None if left else mpmath.sqrt(condition2)


def next_places(places: int) -> int:
    if places > MOST_PLACES:
        raise Undecided("A is too near to singular")
    return 5 * places // 2


def arrival_times(s: int, delta: Values, m: Values, epsilon: float) -> Values:
    """For ε well above δ, to about 1%: Runge and Kutta's steps on log r, cos sθ, log v and t."""

    def slope(state: Values) -> Values:
        r, cos, v = np.exp(state[0]), state[1], np.exp(state[2])
        pull, decay = (1 - gaps) * r ** (s - 2), (v + r * r) ** (s - 1)
        feed = 2 * gaps * r**s * cos / v
        rates = [pull * cos - decay, s * pull * (1 - cos * cos), feed - 2 * decay, 0 * r + 1]
        return np.array(rates) / (s * (pull + decay) + abs(feed))

    def margins(state: Values) -> Values:
        return np.array([np.exp(state[0]) - 1, state[1] - 1, -np.exp(state[2])]) + epsilon

    state = np.array(
        [np.log(abs(m)), np.cos(s * np.angle(m)), np.log1p(-(abs(m) ** 2)), 0 * m.real]
    )
    times, waiting, h = np.where(margins(state).min(0) >= 0, 0, np.inf), np.arange(len(m)), 0.25
    for _ in range(4000):
        is_left = times[waiting] == np.inf
        state, waiting = state[:, is_left], waiting[is_left]
        if not len(waiting):
            break
        gaps = np.broadcast_to(delta, m.shape)[waiting]
        first = slope(state)
        second = slope(state + h / 2 * first)
        third = slope(state + h / 2 * second)
        moved = state + h / 6 * (first + 2 * second + 2 * third + slope(state + h * third))
        before, after = margins(state), margins(moved)
        share = np.divide(before, before - after, out=0 * before, where=(before < 0) & (after >= 0))
        crossing = state[3] + (moved[3] - state[3]) * share.max(0)
        times[waiting], state = np.where(after.min(0) >= 0, crossing, np.inf), moved
    return times
