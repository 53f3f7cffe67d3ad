"""E f(U) conj(g(U)) over U(N) for polynomials in the traces, by two routes from Weyl's formula."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, permutations
from math import factorial, prod

import mpmath

from judges.exact.forms import Number

Product = tuple[int, ...]  # The k of its factors t_k, rising.
Polynomial = dict[Product, Number]
FEW_FACTORS = 6


def plus(f: Polynomial, g: Polynomial, factor: Number = 1) -> Polynomial:
    return {key: f.get(key, 0) + factor * g.get(key, 0) for key in f | g}


def times(f: Polynomial, g: Polynomial) -> Polynomial:
    result: Polynomial = {}
    for a, x in f.items():
        for b, y in g.items():
            key = tuple(sorted(a + b))
            result[key] = result.get(key, 0) + x * y
    return result


def partitions(weight: int, least: int = 1) -> Iterator[Product]:
    if weight == 0:
        yield ()
    for first in range(least, weight + 1):
        yield from ((first, *rest) for rest in partitions(weight - first, first))


def symmetries(product: Product) -> int:
    return prod(k**count * factorial(count) for k, count in Counter(product).items())


@lru_cache(maxsize=4096)
def monomials(product: Product, n: int) -> dict[tuple[int, ...], int]:
    """The product times Vandermonde's determinant, multiplied out. That is antisymmetric, so the
    monomials with rising exponents stand for all."""
    if not product:
        return {tuple(range(n)): 1}
    result: Counter[tuple[int, ...]] = Counter()
    for exponents, coefficient in monomials(product[:-1], n).items():
        for place, exponent in enumerate(exponents):
            if (raised := exponent + product[-1]) not in exponents:
                others = exponents[:place] + exponents[place + 1 :]
                key = tuple(sorted((*others, raised)))
                result[key] += -coefficient if (key.index(raised) - place) % 2 else coefficient
    return result


def groupings(powers: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """For each way to put the factors on distinct eigenvalues, the powers that those get."""
    if not powers:
        yield ()
        return
    for rest in groupings(powers[1:]):
        yield (powers[0], *rest)
        yield from ((*rest[:i], rest[i] + powers[0], *rest[i + 1 :]) for i in range(len(rest)))


@lru_cache(maxsize=4096)
def on_distinct_points(powers: tuple[int, ...], n: int) -> int:
    """E Σ x^a y^b … over distinct eigenvalues, whose density is a determinant of the kernel
    Σ_(j<N) (x/y)^j. A cycle of it counts the walks with these steps that stay within N places."""
    if not powers:
        return 1
    total = 0
    for length in range(len(powers)):
        for cycle in permutations(range(1, len(powers)), length):
            walk = list(accumulate(powers[i] for i in (0, *cycle)))
            if walk[-1] == 0:
                rest = tuple(k for i, k in enumerate(powers) if i and i not in cycle)
                room = max(n - max(walk) + min(walk), 0)
                total += (-room if length % 2 else room) * on_distinct_points(rest, n)
    return total


def product_mean(a: Product, b: Product, n: int) -> int:
    """Of two products of one weight. Any N above that weight gives what the weight does."""
    if len(a) + len(b) <= FEW_FACTORS:
        powers = (*a, *(-k for k in b))
        return sum(on_distinct_points(tuple(sorted(some)), n) for some in groupings(powers))
    first, second = monomials(a, min(n, sum(a))), monomials(b, min(n, sum(a)))
    return sum(x * second.get(key, 0) for key, x in first.items())


def inner_product(f: Polynomial, g: Polynomial, n: int | None) -> tuple[Number, Number]:
    """With the sum of the sizes of its terms. Without N the traces are independent Gaussians."""
    pairs = [(a, b) for a in f for b in g if (sum(a) == sum(b) if n else a == b)]
    terms = [
        f[a] * mpmath.conj(g[b]) * (product_mean(a, b, n) if n else symmetries(a)) for a, b in pairs
    ]
    return mpmath.mpc(mpmath.fsum(terms)), mpmath.fsum(terms, absolute=True)
