"""The label laws, for a Python function that is a model: `lambda z: laws.poisson(np.exp(z))`."""

from typing import Any

from gegen.errors import InputError

__all__ = [
    "bernoulli",
    "hard",
    "hard_sphere",
    "laplace",
    "mix",
    "normal",
    "poisson",
    "signed",
    "student",
    "uniform",
]


def _law(name: str, *arguments: Any) -> Any:
    from gegen._calls import law_in_this_call

    law = law_in_this_call(name, arguments)
    if law is None:
        raise InputError(f"laws.{name} draws nothing itself: call it within a model's function")
    return law


def normal(mean: Any, sd: Any) -> Any:
    return _law("normal", mean, sd)


def laplace(mean: Any, scale: Any) -> Any:
    """mean + scale × L, where L has the density exp(−|t|)/2."""
    return _law("laplace", mean, scale)


def uniform(low: Any, high: Any) -> Any:
    return _law("uniform", low, high)


def student(nu: Any, mean: Any, scale: Any) -> Any:
    return _law("student", nu, mean, scale)


def bernoulli(p: Any) -> Any:
    """1 with probability p, and else 0."""
    return _law("bernoulli", p)


def signed(mean: Any) -> Any:
    """1 or −1, with this mean."""
    return _law("signed", mean)


def poisson(rate: Any) -> Any:
    return _law("poisson", rate)


def hard(k: Any) -> Any:
    """±1, with both exponents equal to k."""
    return _law("hard", k)


def hard_sphere(degree: Any) -> Any:
    """±1, with no signal below this degree."""
    return _law("hard_sphere", degree)


def mix(p: Any, first: Any, second: Any) -> Any:
    """The first label with probability p, and else the second."""
    return _law("mix", p, first, second)
