"""`basis`: each subcommand, with d from 2 to 1e18 or as a symbol, up to the last degree and 1000
digits. The polynomials come from Jacobi's matrix in mpmath, and the smoothing from a trapezoid rule
on its definition. Each closed form, formula in d and leading term is evaluated and judged too."""

import decimal
import math
import random
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import accumulate
from typing import Any

import mpmath

from judges.case import Audit, Case, Json, Real
from judges.exact.forms import Number, holds, real, rounding, value_of

Truths = dict[str, tuple[Number, Number]]  # By name, each with its doubt.
DIMENSIONS = [2, 2, 3, 3, 4, 5, 7, 10, 25, 100, 101, 1000, 99991, 10**9, 10**18 - 1, 10**18]
RATIONAL_POINTS = ["0", "1", "-1", "1/2", "1/3", "-0.999", "1e-20", "7/3", "1 - 1e-30", "1e10"]
POINTS = [*RATIONAL_POINTS, "1/sqrt(d)", "sqrt(3/(d + 2))", "sqrt(d)", "sqrt(d + 2)", "pi/4", "2/d"]
STRENGTHS = ["0", "1", "2", "1/2", "0.999", "1 + 1e-9", "1e-10", "30", "1e5", "sqrt(2)", "d^(1/4)"]
MOST_NODES = 6000


def couplings(d: int, last: int, root: Callable[[int, int], Any]) -> list[Any]:
    """The b_n of t Q_n = b_(n+1) Q_(n+1) + b_n Q_(n−1), from b_0 = 0."""
    above = (root(n * (n + d - 3), (2 * n + d - 2) * (2 * n + d - 4)) for n in range(2, last + 1))
    return [0, root(1, d), *above]


def mp_root(above: int, below: int) -> Number:
    return mpmath.sqrt(mpmath.mpf(above) / below)


def harmonic_at(b: list[Any], degree: int, t: Any) -> Any:
    before, now = 0 * t, 1 + 0 * t
    for n in range(degree):
        before, now = now, (t * now - b[n] * before) / b[n + 1]
    return now


def harmonic(d: int, degree: int) -> dict[int, Number]:
    """The coefficients of Q, by power."""
    b = couplings(d, degree, mp_root)
    before, now = {}, {0: real(1)}  # type: dict[int, Number], dict[int, Number]
    for n in range(degree):
        powers = range(n + 1, -1, -2)
        following = {j: (now.get(j - 1, 0) - b[n] * before.get(j, 0)) / b[n + 1] for j in powers}
        before, now = now, following
    return now


def count(d: int, degree: int) -> int:
    """A harmonic polynomial is fixed by its values and its slope across a hyperplane."""
    return sum(math.comb(d - 2 + j, j) for j in (degree, degree - 1) if j >= 0)


def summed(terms: list[Number]) -> tuple[Number, Number]:
    return mpmath.fsum(terms), rounding(mpmath.fsum(terms, absolute=True))


def polynomial_truths(coefficients: dict[int, Number], point: str | None, d: int) -> Truths:
    truths = {f"power {j}": summed([c]) for j, c in coefficients.items()}
    if point:
        x = value_of(point, d=d)
        truths["value"] = summed([c * x**j for j, c in coefficients.items()])
    return truths


def hermite_truths(d: int, degree: int, order: int, point: str | None) -> Truths:
    """c(r) = E He_k(rZ) Q(Z), where E Z^j Q is an entry of a power of Jacobi's matrix."""
    b, column, c = couplings(d, order + 1, mp_root), {0: real(1)}, {}
    for j in range(order + 1):
        if degree in column and (order - j) % 2 == 0:
            pairings = math.prod(range(order - j - 1, 0, -2)) * (-1) ** ((order - j) // 2)
            c[j] = math.comb(order, j) * pairings * column[degree]
        column = {
            n: b[n] * column.get(n - 1, 0) + (b[n + 1] * column[n + 1] if n + 1 in column else 0)
            for n in range(j + 1, -1, -2)
        }
    even = list(accumulate(range(d, d + 2 * order, 2), lambda x, y: x * y, initial=real(1)))
    truths = polynomial_truths(c, point, d)
    by_power = [[(c[i], c[2 * h - i]) for i in c if 2 * h - i in c] for h in range(order + 1)]
    truths["norm2"] = summed([even[h] * mpmath.fdot(pairs) for h, pairs in enumerate(by_power)])
    odd = order % 2
    truths["mean"] = summed([x * math.prod(range(d + odd, d + j, 2)) for j, x in c.items()])
    if odd:  # The sum lacks the factor E R, which needs no more digits than are left.
        mean, doubt = truths["mean"]
        with mpmath.workdps(min(mpmath.mp.dps, 1100)):
            radius = mpmath.sqrt(2) * mpmath.gamma(real(d + 1) / 2) / mpmath.gamma(real(d) / 2)
            truths["mean"] = mean * radius, doubt * radius + rounding(mean * radius)
    return truths


def tensor_truths(d: int, degree: int) -> Truths:
    """H is traceless, so ‖H(z)‖² = w_0 ⟨H(z), z^ℓ⟩; and contracting with w^ℓ gives the constant."""
    q, at_one = harmonic(d, degree), mpmath.sqrt(count(d, degree))
    values = {f"traces {(degree - j) // 2}": weight for j, weight in q.items()}
    values |= {"reproducing_constant": 1 / at_one, "norm2": q[degree] * at_one}
    values["second_moment"] = q[degree] / at_one
    return {name: summed([x]) for name, x in values.items()}


def smoothing_limit(d: int, degree: int) -> Number:
    """The mean of a derivative of order ℓ of P(x/‖x‖), taken over Gaussian x and moved by parts
    onto He_ℓ, is E R^ℓ E[Z^ℓ P]/E R^−ℓ; and E[Z^ℓ Q] is the couplings' product."""
    pairing = mpmath.fprod(couplings(d, degree, mp_root)[1 : degree + 1])
    radii = math.prod(range(d - degree, d + degree, 2))
    return radii * pairing / mpmath.sqrt(count(d, degree)) / math.factorial(degree)


def smoothed(d: int, degree: int, strength: Number, digits: int) -> tuple[Number, Number]:
    """E P((1 + λZ)/‖w + λu‖) with Z = tanh v, whose density sech^(d−1) v is analytic in a strip.
    The step is halved until two sums agree."""
    size = (1 + strength**2) ** (-degree / 2)
    loss = -mpmath.log10(size * mpmath.sqrt(count(d, degree)))
    places = min(digits, 40) + 8 + min(max(int(loss), 0) + degree // 2, 100)
    with decimal.localcontext(prec=places + 40):
        pull, small = Decimal(mpmath.nstr(strength, places + 40)), Decimal(10) ** -places
        b = couplings(d, degree, lambda above, below: (Decimal(above) / below).sqrt())

        def nodes(first: Decimal, spacing: Decimal) -> Iterator[tuple[Decimal, Decimal]]:
            rise, growth = first.exp(), spacing.exp()
            while (weight := (2 / (rise + 1 / rise)) ** (d - 1)) > small**2 or rise == 1:
                gap = 2 / (1 + rise * rise)  # 1 − |Z|
                values = Decimal(0)
                for above in (gap, 2 - gap):  # 1 + Z
                    length = ((1 - pull) ** 2 + 2 * pull * above).sqrt()
                    values += harmonic_at(b, degree, (1 - pull + pull * above) / length)
                half = 2 if rise == 1 else 1
                yield weight * values / half, 2 * weight / half
                rise *= growth
                if weight * (1 + abs(values)) < small / 1000:
                    return

        step = 1 / Decimal(d).sqrt()
        terms, at_one = list(nodes(Decimal(0), step)), harmonic_at(b, degree, Decimal(1))
        means = [sum(x for x, _ in terms) / Decimal(sum(w for _, w in terms)) / at_one]
        while len(means) < 2 or (
            abs(means[-1] - means[-2]) > small / at_one
            and len(terms) * (degree + 8) < 8 * MOST_NODES
        ):
            terms += nodes(step / 2, step)
            step /= 2
            means.append(sum(x for x, _ in terms) / Decimal(sum(w for _, w in terms)) / at_one)
        return real(str(means[-1])), real(str(4 * abs(means[-1] - means[-2]) + small))


def named_numbers(answer: Json) -> dict[str, Json]:
    keys = ["dimension", "value", "norm2", "mean", "reproducing_constant", "second_moment"]
    found = {key: answer[key] for key in [*keys, "constant"] if answer.get(key)}
    found |= {f"power {row['power']}": row["coefficient"] for row in answer.get("coefficients", [])}
    return found | {f"traces {row['traces']}": row["weight"] for row in answer.get("weights", [])}


def judge_formula(case: Case, name: str, row: Json, d: int, truth: Real, doubt: Real) -> None:
    # A formula may be a long sum, whose terms cancel.
    with mpmath.workdps(mpmath.mp.dps + len(row["formula"]) // 20):
        value = value_of(row["formula"], d=d)
    case.proves(abs(value - truth) <= doubt, f"at d = {d}, {name} is not {row['formula'][:200]}")
    with mpmath.workdps(100):
        whole, leading = (value_of(row[key], d=10**60) for key in ("formula", "leading_term"))
        is_leading = abs(whole - leading) <= 1e-15 * abs(whole)
    case.proves(is_leading, f"{name} does not grow like {row['leading_term'][:200]}")


def judge_smoothing_formulas(case: Case, answer: Json, d: int, degree: int) -> None:
    key, strength = case.rng.choice([("small_lambda", real(0.625)), ("large_lambda", real(1.75))])
    for form, at in [("formula", min(d, 101)), ("leading_term", 10**18)]:
        truth, doubt = smoothed(at, degree, strength, 15)
        value = value_of(answer[key][form], d=at, strength=strength, C=smoothing_limit(at, degree))
        allowed = doubt + 1e-10 * abs(truth)
        case.proves(abs(value - truth) <= allowed, f"at d = {at}, m is not {answer[key][form]}")


def draw_degree(rng: random.Random, limit: int) -> int:
    return min(rng.randint(0, rng.choices([6, 20, 60, 2 * limit], [50, 35, 12, 3])[0]), limit)


def judge(case: Case) -> None:
    rng = case.rng
    command = rng.choice(["dimension"] + 2 * ["gegenbauer", "hermite", "tensor", "smoothing"])
    d, is_symbol = rng.choice(DIMENSIONS), rng.random() < 0.3
    degree = draw_degree(rng, 1000 if command == "dimension" else 200)
    digits = rng.choices([10, 1, 30, 100, 1000], [60, 5, 25, 8, 2])[0]
    order = min(max(degree + rng.choice([2 * draw_degree(rng, 200)] * 7 + [1, -2]), 0), 200)
    point = rng.choice([*(RATIONAL_POINTS if is_symbol else POINTS), None, None])
    strength = rng.choice(STRENGTHS)
    options: dict[str, list[object]] = {
        "gegenbauer": ["--at", point] if point else [],
        "hermite": ["-k", order] + (["-r", point] if point else []),
        "smoothing": ["--lambda", strength],
    }
    sizes = ["-d", "d" if is_symbol else d, "-l", degree]
    sizes += ["--digits", digits] * (digits != 10)
    answer = case.ask("basis", command, *sizes, *options.get(command, []))
    # E c(R)² cancels like d^(k−ℓ), and a value like the binomial coefficients.
    lost = max(order - degree, 0) * (len(str(d)) + 2) if command == "hermite" else 0
    with mpmath.workdps(digits + 80 + degree // 2 + lost):
        truths_of: dict[str, Callable[[], Truths]] = {
            "dimension": lambda: {"dimension": (count(d, degree), rounding(count(d, degree)))},
            "gegenbauer": lambda: polynomial_truths(harmonic(d, degree), point, d),
            "hermite": lambda: hermite_truths(d, degree, order, point),
            "tensor": lambda: tensor_truths(d, degree),
            "smoothing": lambda: {"constant": summed([smoothing_limit(d, degree)])},
        }
        truths, numbers = truths_of[command](), named_numbers(answer)
        if command == "smoothing" and is_symbol:
            judge_smoothing_formulas(case, answer, d, degree)
        elif command == "smoothing":
            truths["value"] = smoothed(d, degree, value_of(strength, d=d), digits)
        case.proves(numbers.keys() == truths.keys(), f"there are {list(truths)}")
        for name in numbers.keys() & truths.keys():
            if is_symbol:
                judge_formula(case, name, numbers[name], d, *truths[name])
            else:
                holds(case, name, numbers[name], *truths[name])
        if command == "dimension" and not is_symbol:
            case.proves(numbers["dimension"]["exact"] == str(count(d, degree)), "it is not exact")


AUDITS = [Audit("basis", 700, judge)]
