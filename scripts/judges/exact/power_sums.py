"""`powersum`: polynomials with complex and irrational coefficients, sums in which nearly all
cancels, weights up to 1000, and Gram matrices. Weyl's integral is done by multiplying out the
monomials, or for a few factors by the determinantal density of the eigenvalues."""

import random
import re

import mpmath

from judges.case import Audit, Case, Json
from judges.exact import haar
from judges.exact.forms import Number, holds, rounding, value_of
from judges.exact.haar import Polynomial, Product

Typed = tuple[str, Polynomial]
FACTORS = ["1", "1", "1", "2", "-1", "1/3", "-0.25", "1e30", "1e-30", "sqrt(2)", "sqrt(3/7)", "pi"]
# The weights that take a small part of a second. The limits are about twice these.
QUICK_WEIGHT = {1: 1000, 2: 1000, 3: 400, 4: 150, 5: 80, 6: 60, 10: 40, 20: 34}


def split(rng: random.Random, weight: int, most: int) -> Product:
    cuts = sorted(rng.sample(range(1, weight), rng.randrange(min(most, weight))))
    return tuple(sorted(b - a for a, b in zip([0, *cuts], [*cuts, weight], strict=True)))


def term(rng: random.Random, product: Product) -> Typed:
    texts = [rng.choice(FACTORS)]
    factor: Number = value_of(texts[0])
    if rng.random() < 0.25:
        texts.append(rng.choice(["i", "(1 - 2*i)"]))
        factor *= 1j if texts[-1] == "i" else 1 - 2j
    for k in sorted(set(product)):
        letter, count = rng.choice("tp"), product.count(k)
        texts.append(f"{letter}{k}" + (f"^{count}" if count > 1 else ""))
        factor /= mpmath.sqrt(k) ** count if letter == "p" else 1
    return "*".join(f"({text})" if text[0] == "-" else text for text in texts), {product: factor}


def total(terms: list[Typed]) -> Typed:
    f: Polynomial = {}
    for _, one in terms:
        f = haar.plus(f, one)
    return "(" + " + ".join(text for text, _ in terms) + ")", f


def character(rng: random.Random, weight: int) -> Typed:
    """A complete or an elementary symmetric function, whose terms cancel at most N."""
    sign = rng.choice([1, -1])
    terms = []
    for product in haar.partitions(weight):
        above, below = sign ** (weight - len(product)), haar.symmetries(product)
        text = f"({above}/{below})*" + "*".join(f"t{k}" for k in product)
        terms.append((text, {product: mpmath.mpf(above) / below}))
    return total(terms)


def polynomial(rng: random.Random, weight: int, most: int) -> Typed:
    kind = rng.random() if 2 <= weight <= 8 else 1
    if kind < 0.2:
        return character(rng, weight)
    if kind < 0.4:
        first = rng.randrange(1, weight)
        (a, f), (b, g) = polynomial(rng, first, most), polynomial(rng, weight - first, most)
        return f"{a}*{b}", haar.times(f, g)
    if kind < 0.6 and weight % 2 == 0:
        a, f = polynomial(rng, weight // 2, most)
        return f"({a})^2", haar.times(f, f)
    weights = [weight] + [rng.choice([weight, weight, rng.randint(1, weight)]) for _ in range(3)]
    terms = [term(rng, split(rng, w, most)) for w in weights[: rng.randint(1, 4)]]
    return total(terms + [term(rng, ())] * (rng.random() < 0.15))


def judge_complex(case: Case, name: str, number: Json, truth: Number, size: Number) -> None:
    # The size is taken after like terms were collected, where 1 + 1e-30 − 1 has lost 30 digits.
    size *= 10**60
    parts = number if "re" in number else {"re": number, "im": None}
    holds(case, f"Re {name}", parts["re"], truth.real, rounding(size))
    if parts["im"] is None:
        case.proves(abs(truth.imag) <= rounding(size), f"{name} is not real")
    else:
        holds(case, f"Im {name}", parts["im"], truth.imag, rounding(size))


def judge_product(case: Case) -> None:
    rng, digits = case.rng, case.rng.choices([10, 1, 40, 1000], [70, 5, 22, 3])[0]
    if rng.random() < 0.35:
        n = rng.choice(list(QUICK_WEIGHT))
        weight, most = rng.randint(15, QUICK_WEIGHT[n]), haar.FEW_FACTORS // 2
        if rng.random() < 0.15:
            n, weight = rng.choice([1000, 10**18]), rng.randint(15, 1000)
    else:
        weight = most = rng.choice([rng.randint(1, 8), rng.randint(1, 16)])
        n = rng.randint(1, weight + 1)
    with mpmath.workdps(digits + 180):
        a, f = polynomial(rng, weight, most)
        b, g = (a, f) if rng.random() < 0.3 else polynomial(rng, weight, most)
        answer = case.ask("powersum", *[a, b][: 1 + (a != b)], "-N", n, "--digits", digits)
        limit, size = haar.inner_product(f, g, None)
        judge_complex(case, "the product", answer["inner_product"], *haar.inner_product(f, g, n))
        judge_complex(case, "the limit", answer["large_n"], limit, size)

        def differs(at: int) -> bool:
            value, terms = haar.inner_product(f, g, at)
            return bool(abs(value - limit) > rounding(size + terms))

        if answer["stable_from"] is not None:
            stable = 1 + next(filter(differs, range(weight, 0, -1)), 0)
            case.proves(answer["stable_from"] == stable, f"it is stable from N = {stable}")


def judge_gram(case: Case) -> None:
    weight = case.rng.randint(1, case.rng.choices([10, 16, 22], [60, 35, 5])[0])
    n = case.rng.choice([case.rng.randint(1, weight)] * 7 + [10**18])
    answer = case.ask("powersum", "--gram", weight, "-N", n)
    products = []
    for name in answer["products"]:
        factors = re.findall(r"t(\d+)\^?(\d*)", name)
        products.append(tuple(sorted(int(k) for k, e in factors for _ in range(int(e or 1)))))
    case.proves(sorted(products) == sorted(haar.partitions(weight)), "these are not the products")
    chosen = {0, *case.rng.choices(range(len(products)), k=8)}
    for i, j in ((i, j) for i in chosen for j in chosen):
        truth, entry = haar.product_mean(products[i], products[j], n), answer["gram"][i][j]
        case.proves(entry == truth, f"⟨{products[i]}, {products[j]}⟩ is {truth}, not {entry}")


def judge(case: Case) -> None:
    (judge_gram if case.rng.random() < 0.15 else judge_product)(case)


AUDITS = [Audit("powersum", 700, judge)]
