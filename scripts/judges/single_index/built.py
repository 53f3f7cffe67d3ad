"""Models that are built backwards: each meets one of gegen's rules for a zero, or misses it by a
term as small as 1e-40. What is known of them is proved beside each, and needs no integral."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from judges import formulas, laws
from judges.expressions import Expr, G, call, number
from judges.laws import Label, Mix, Model


@dataclass
class Built:
    """`signals` tells for some k whether λ_k ≠ 0, and `means` whether μ_k ≠ 0. If `in_every_d`, the
    first also holds for ‖ξ_k‖² under Gaussian input."""

    model: Model
    signals: dict[int, bool] = field(default_factory=dict)
    means: dict[int, bool] = field(default_factory=dict)
    in_every_d: bool = True


def even_link(rng: random.Random) -> Expr:
    return formulas.link(rng, 1).of(rng.choice([call("abs", G), call("sqrt", 1 + G**2)]))


def rising_label(rng: random.Random, f: Expr) -> Label:
    """Its mean rises strictly with f."""
    noisy = Label(rng.choice(laws.NOISES[:3]), f, number(rng.choice(["0.1", "0.5", "2"])))
    chance = call("sigmoid", f)
    return rng.choice([noisy, noisy, Label("bernoulli", chance), Label("poisson", 3 * chance)])


def either(model: Model, k: int, tiny: Expr, of_mean: bool = True) -> Built:
    known = {k: tiny.value != 0}
    return Built(model, known, known if of_mean else {})


def nearly_even(rng: random.Random, tiny: Expr) -> Built:
    """Each term is at least as large at g > 0 as at −g, so E[y g] > 0."""
    terms = [G, G**3, call("sign", G), call("relu", G - 3), call(">", G, rng.choice([1, 8]))]
    term = rng.choice([*terms, call("bump", G - "0.8", 10 ** rng.randint(0, 6))])
    return either(rising_label(rng, even_link(rng) + tiny * term), 1, tiny)


def nearly_even_scale(rng: random.Random, tiny: Expr) -> Built:
    """E[y² g] > 0."""
    scale = "0.5" + tiny * call("tanh", G)
    return either(Label(rng.choice(laws.NOISES[:3]), even_link(rng), scale), 1, tiny, of_mean=False)


def nearly_mirrored(rng: random.Random, tiny: Expr) -> Built:
    """μ_1 is a multiple of the difference of the two shares."""
    label = rising_label(rng, even_link(rng) + G)
    return either(Mix("0.5" + tiny, label, laws.mirrored(label) or label), 1, tiny)


def nearly_even_outside(rng: random.Random, tiny: Expr) -> Built:
    """E|a + noise| rises with |a|."""
    inner = rng.choice([G, call("tanh", G), G**3]) + tiny
    outer = rng.choice([G**2, call("abs", G)])
    return either(Label(rng.choice(laws.NOISES[:3]), inner, number("0.3"), outer=outer), 1, tiny)


def nearly_antisymmetric(rng: random.Random, tiny: Expr) -> Built:
    """The even part of the mean is not constant, and is monotone in |g|."""
    odd = call("tanh", G * even_link(rng)) / 2
    signs = Label("signed", odd + tiny * call("bump", G, 1))
    step = Label("normal", call("sign", G - tiny), number("0.5"))
    return either(rng.choice([signs, signs, step]), 2, tiny)


def nearly_primitive(rng: random.Random, tiny: Expr) -> Built:
    """With f = g exp(−a g²), E[f² He_2] is 0 only at a = 1/2, where E[T(f) He_2] is for every T."""
    f = G * call("exp", -(("0.5" + tiny) * G**2))
    label = Label("normal", rng.choice([f, f**2]), number(rng.choice(["0.05", "0.3"])))
    return replace(either(label, 2, tiny, of_mean=False), in_every_d=False)


def nearly_balanced(rng: random.Random, tiny: Expr) -> Built:
    """The integral of He_k φ from c on is He_(k−1)(c) φ(c)."""
    k, size, c = rng.choice([(3, G, number(1)), (4, call("abs", G), call("sqrt", 3))])
    return replace(either(rising_label(rng, call(">", size, c + tiny)), k, tiny), in_every_d=False)


def nearly_hard(rng: random.Random, tiny: Expr) -> Built:
    """The mean of hard(k) is orthogonal to the degrees below k, and not to k."""
    low, high = sorted(rng.sample(range(1, 7), 2))
    mean = laws.hard(high).location / 2 + tiny * laws.hard(low).location
    known = first_at(low if tiny.value else high)
    return Built(Label("signed", mean), known, known, in_every_d=False)


def nearly_hermite(rng: random.Random, tiny: Expr) -> Built:
    low, high = sorted(rng.sample(range(1, 7), 2))
    f = call("he", high, G) + tiny * call("he", low, G)
    means = first_at(low if tiny.value else high)
    return Built(Label("normal", f, number(1)), {max(means): True}, means, in_every_d=False)


def first_at(k: int) -> dict[int, bool]:
    return {j: j == k for j in range(1, k + 1)}


FAMILIES: list[Callable[[random.Random, Expr], Built]] = [
    nearly_even,
    nearly_even,
    nearly_even_scale,
    nearly_mirrored,
    nearly_even_outside,
    nearly_antisymmetric,
    nearly_primitive,
    nearly_balanced,
    nearly_hard,
    nearly_hermite,
]


def built(rng: random.Random) -> Built:
    tiny = number(rng.choice(["0", "0", "1e-3", "1e-6", "1e-10", "1e-18", "1e-40"]))
    return rng.choice(FAMILIES)(rng, tiny)
