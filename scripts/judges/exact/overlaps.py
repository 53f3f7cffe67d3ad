"""The law of the overlap of two draws of a planted signal, and its harmonic analysis."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from math import comb, perm, prod

Index = tuple[int, ...]
Part = tuple[Index, int, Fraction]  # An irreducible, its dimension, and its share of a kernel.


@lru_cache(maxsize=64)
def shared_law(n: int, k: int, degree: int) -> tuple[list[int], int]:
    """Weights of J = 0, 1, … over one denominator, for the number J of places that two uniform
    k-sets of n share. They are its law if k ≤ degree. Otherwise they have either sign, and
    reproduce the mean of each polynomial up to that degree by Newton's interpolation."""
    if k <= degree:
        return [comb(k, j) * comb(n - k, k - j) for j in range(k + 1)], comb(n, k)
    # E C(J, r) is C(k, r) times the chance that r given places lie in the other set.
    weights = [comb(k, r) * perm(k, r) * perm(n - r, degree - r) for r in range(degree + 1)]
    for first in range(degree):
        for r in range(degree - 1, first - 1, -1):
            weights[r] -= weights[r + 1]
    return weights, perm(n, degree)


def shared_mean(n: int, k: int, degree: int, f: Callable[[int], int | Fraction]) -> Fraction:
    weights, total = shared_law(n, k, degree)
    return Fraction(sum(weight * f(j) for j, weight in enumerate(weights) if weight), total)


@lru_cache(maxsize=4096)
def signs_moment(count: int, power: int, marked: int = 0) -> int:
    """E[(a sum of signs)^power × the sum of all products of `marked` of them]."""

    def products(minus: int) -> int:
        plus = count - minus
        return sum(comb(minus, a) * comb(plus, marked - a) * (-1) ** a for a in range(marked + 1))

    terms = (comb(count, f) * (count - 2 * f) ** power * products(f) for f in range(count + 1))
    return int(sum(terms)) >> count


def sphere_moment(n: int, power: int) -> Fraction:
    """R² has the beta law of 1/2 and (n − 1)/2."""
    return Fraction(prod(range(1, power, 2)) * (1 - power % 2), prod(range(n, n + power, 2)))


def hahn(n: int, k: int, j: int, shared: int) -> Fraction:
    """The zonal function of the shape (n − j, j) on k-sets, which is 1 at J = k."""
    ratios = [
        Fraction((t - j) * (t + j - n - 1) * (t + shared - k), (t - k) * (t + k - n) * (t + 1))
        for t in range(j)
    ]
    return sum(accumulate(ratios, lambda a, b: a * b), Fraction(1))


def parts_on_sets(n: int, k: int, degree: int, f: Callable[[int], int]) -> list[Part]:
    """Of a polynomial f in J."""

    def part(j: int) -> Part:
        size = comb(n, j) - (comb(n, j - 1) if j else 0)
        return (j,), size, size * shared_mean(n, k, 2 * degree, lambda s: f(s) * hahn(n, k, j, s))

    return [part(j) for j in range(min(degree, k, n - k) + 1)]


@dataclass(frozen=True)
class Spike:
    """A uniform unit vector, or one with k entries ±1/√k."""

    n: int
    k: int | None

    def moment(self, power: int, highest: int) -> Fraction:
        """E R^power, where no power above `highest` will be asked."""
        if self.k is None or power % 2:
            return sphere_moment(self.n, power)
        mean = shared_mean(self.n, self.k, highest // 2, lambda j: signs_moment(j, power))
        return mean / Fraction(self.k) ** power

    def parts(self, power: int) -> list[Part]:
        """Of R^power."""
        return list(self.signed_parts(self.k, power) if self.k else self.harmonic_parts(power))

    def harmonic_parts(self, power: int) -> Iterator[Part]:
        """By Gram and Schmidt's method on 1, R, R², …: a zonal p has the dimension p(1)²/E p²."""
        moments = [sphere_moment(self.n, j) for j in range(2 * power + 1)]

        def against(p: list[Fraction], j: int) -> Fraction:
            return sum((c * moments[i + j] for i, c in enumerate(p)), Fraction(0))

        found: list[tuple[list[Fraction], Fraction]] = []
        for degree in range(power % 2, power + 1, 2):
            p = [Fraction(i == degree) for i in range(power + 1)]
            for lower, norm in found:
                share = against(lower, degree) / norm
                p = [a - share * b for a, b in zip(p, lower, strict=True)]
            found.append((p, against(p, degree)))
            at_one = sum(p) / found[-1][1]
            yield (degree,), int(at_one * sum(p)), at_one * against(p, power)

    def signed_parts(self, k: int, power: int) -> Iterator[Part]:
        """A zonal function is a product of i shared signs, times one of the other places."""
        for i in range(power % 2, min(power, k) + 1, 2):
            n, rest = self.n - i, k - i
            for j in range(min((power - i) // 2, rest, n - rest) + 1):

                def term(shared: int, i: int = i, j: int = j) -> Fraction:
                    return signs_moment(shared, power, i) * hahn(self.n - i, k - i, j, shared - i)

                size = comb(self.n, i) * (comb(n, j) - (comb(n, j - 1) if j else 0))
                mean = shared_mean(self.n, k, power, term)
                yield (i, j), size, size * mean / (comb(k, i) * Fraction(k) ** power)
