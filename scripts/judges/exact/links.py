"""Links and activations of DeepSets, each with its Taylor coefficients in closed form."""

from collections.abc import Callable
from dataclasses import dataclass

import mpmath as mp

from judges.exact.forms import Number, real, value_of

LAST_DEGREE = 40  # Where gegen says that it cuts a link off.


@dataclass(frozen=True)
class Analytic:
    """`coefficient(k, N)` is that of z^k for k ≥ 1. `radius` is a number on the same side of 1 as
    the radius of convergence, and `degree` is that of a polynomial."""

    text: str
    coefficient: Callable[[int, int], Number]
    radius: float = 2
    degree: int | None = None
    at_zero: int = 0

    def alphas(self) -> dict[int, Number]:
        """Of f = Σ α_j z^j/√j!."""
        terms = {j: self.coefficient(j, 0) for j in range(1, LAST_DEGREE + 1)}
        return {j: c * mp.sqrt(mp.factorial(j)) for j, c in terms.items() if c}


def polynomial(terms: dict[int, str]) -> Analytic:
    text = " + ".join(f"({c})*z^{k}" for k, c in terms.items())
    return Analytic(text, lambda k, n: value_of(terms.get(k, "0")), degree=max(terms))


def sine(k: int, n: int = 0) -> Number:
    return k % 2 * (-1) ** (k // 2) / mp.factorial(k)


def tanh(k: int, n: int) -> Number:
    return k % 2 and 2 * sine(k) * mp.factorial(k) * mp.zeta(k + 1) * (
        2 ** (k + 1) - 1
    ) / mp.pi ** (k + 1)


def arctan(k: int, n: int) -> Number:
    odd = k - 1 + k % 2
    return (1 - 1 / mp.sqrt(n)) ** k * (-1) ** (odd // 2) / odd


EXPONENTIAL = Analytic("exp(z) - 1", lambda k, n: 1 / mp.factorial(k))
PAPER_LINK = polynomial({3: "1/sqrt(18)", 4: "1/sqrt(72)", 5: "1/sqrt(360)"})
LINKS = [
    PAPER_LINK,
    PAPER_LINK,
    polynomial({1: "1", 2: "1/2"}),
    polynomial({1: "0.01", 3: "-1"}),
    polynomial({2: "1"}),
    polynomial({2: "-1/2", 3: "2"}),
    polynomial({2: "0.1", 4: "1/5"}),
    polynomial({3: "1/sqrt(6)", 6: "0.05"}),
    polynomial({4: "1e-3", 7: "1"}),
    EXPONENTIAL,
    Analytic("sin(z) - z", lambda k, n: k > 1 and sine(k)),
]
EXPERIMENT = Analytic("experiment", lambda k, n: (1 - real(1) / n) ** k / mp.sqrt(k))
ACTIVATIONS = [
    *[EXPERIMENT] * 5,
    *[Analytic("arctan", arctan)] * 3,
    EXPONENTIAL,
    Analytic("exp(z/2)", lambda k, n: 0.5**k / mp.factorial(k), at_zero=1),
    Analytic("tanh(z)", tanh),
    Analytic("sin(2*z)", lambda k, n: 2**k * sine(k)),
    Analytic("(exp(z) - exp(-z))/2", lambda k, n: abs(sine(k))),
    Analytic("z^2*exp(z)", lambda k, n: k > 1 and 1 / mp.factorial(k - 2)),
    Analytic("z + sin(z^2)", lambda k, n: k == 1 or (k % 2 == 0 and sine(k // 2))),
    Analytic("z/(1 - (1 - 1/N)*z)", lambda k, n: (1 - real(1) / n) ** (k - 1)),
    Analytic("log(1 + 0.9*z)", lambda k, n: -(real("-0.9") ** k) / k),
    Analytic("z/(1 - 2*z)", lambda k, n: real(2) ** (k - 1), radius=0.5),
    polynomial({1: "1", 2: "1e-20", 5: "-1/3"}),
]
