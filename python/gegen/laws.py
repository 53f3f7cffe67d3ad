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
    """A normal label of this mean and deviation.

    >>> gegen.trace(lambda z: gegen.laws.normal(z, 0.5))
    'normal(g, 0.5)'
    """
    return _law("normal", mean, sd)


def laplace(mean: Any, scale: Any) -> Any:
    """mean + scale × L, where L has the density exp(−|t|)/2.

    >>> gegen.trace(lambda z: gegen.laws.laplace(z, 0.5))
    'laplace(g, 0.5)'
    """
    return _law("laplace", mean, scale)


def uniform(low: Any, high: Any) -> Any:
    """A label that is uniform between these ends.

    >>> gegen.trace(lambda z: gegen.laws.uniform(z - 1, z + 1))
    'uniform((g - 1), (g + 1))'
    """
    return _law("uniform", low, high)


def student(nu: Any, mean: Any, scale: Any) -> Any:
    """mean + scale × T, where T has Student's law with nu degrees of freedom.

    >>> gegen.trace(lambda z: gegen.laws.student(3, z, 0.5))
    'student(3, g, 0.5)'
    """
    return _law("student", nu, mean, scale)


def bernoulli(p: Any) -> Any:
    """1 with probability p, and else 0.

    >>> gegen.trace(lambda z: gegen.laws.bernoulli(1 / (1 + abs(z))))
    'bernoulli((1 / (1 + abs(g))))'
    """
    return _law("bernoulli", p)


def signed(mean: Any) -> Any:
    """1 or −1, with this mean.

    >>> gegen.trace(lambda z: gegen.laws.signed(z / (1 + abs(z))))
    'signed((g / (1 + abs(g))))'
    """
    return _law("signed", mean)


def poisson(rate: Any) -> Any:
    """A count of this mean.

    >>> gegen.trace(lambda z: gegen.laws.poisson(z**2))
    'poisson((g ** 2))'
    """
    return _law("poisson", rate)


def hard(k: Any) -> Any:
    """±1, with both exponents equal to k.

    >>> gegen.trace(lambda z: gegen.laws.hard(3))
    'hard(3)'
    """
    return _law("hard", k)


def hard_sphere(degree: Any) -> Any:
    """±1, with no signal below this degree.

    >>> gegen.trace(lambda z: gegen.laws.hard_sphere(4))
    'hard_sphere(4)'
    """
    return _law("hard_sphere", degree)


def mix(p: Any, first: Any, second: Any) -> Any:
    """The first label with probability p, and else the second.

    >>> gegen.trace(lambda z: gegen.laws.mix(0.1, z, -z))
    'mix(0.1, g, (-g))'
    """
    return _law("mix", p, first, second)
