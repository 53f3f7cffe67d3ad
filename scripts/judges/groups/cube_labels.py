"""Random labels on a few coordinates of the hypercube, and their law at each corner.

Bit j of a corner is set where the j-th of those coordinates is −1. The parameters of the law have
3000 bits, so that equal labels and zero coefficients are told from near misses.
"""

import itertools
import math
import random
import re
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import mpmath
import numpy as np
from scipy.special import gammaln, xlogy

from judges.groups.costs import Array

mp = mpmath.mp.clone()
mp.prec = 3000
SURE_BITS = 2900


def snapped(x: Any) -> Any:
    """Without its rounding error, so that a sum of decimals can be 0 or a whole number."""
    return mp.ldexp(mp.nint(mp.ldexp(x, SURE_BITS)), -SURE_BITS)


FUNCTIONS = {
    "sign": lambda x: mp.sign(snapped(x)),
    "step": lambda x: mp.mpf(snapped(x) > 0),
    "floor": lambda x: mp.floor(snapped(x)),
    "relu": lambda x: max(x, mp.zero),
    "sigmoid": lambda x: 1 / (1 + mp.exp(-x)),
    "Phi": lambda x: mp.ncdf(x),
} | {name: getattr(mp, name) for name in ("tanh", "exp", "sqrt", "cos", "pi", "mpf")}


def at_corners(text: str, read: list[int]) -> list[Any]:
    python = re.sub(r"(?<![\w.])\d[\d.]*(e-?\d+)?", r"mpf('\g<0>')", text).replace("^", "**")
    code = compile(python, "link", "eval")
    names = FUNCTIONS | {name: cache(FUNCTIONS[name]) for name in ("tanh", "sigmoid", "Phi")}
    corners = (
        {f"x{i}": mp.mpf(1 - 2 * (u >> j & 1)) for j, i in enumerate(read)}
        for u in range(1 << len(read))
    )
    return [snapped(eval(code, names | corner)) for corner in corners]


def shape(law: str, z: Any, library: Any) -> Any:
    """The density at scale 1. A law is a name, or the ν of Student's."""
    if law == "normal":
        return library.exp(-z * z / 2) / math.sqrt(2 * math.pi)
    if law == "laplace":
        return library.exp(-abs(z)) / 2
    if law == "uniform":
        return (abs(z) < 1) * 0.5
    nu = int(law)
    height = math.gamma((nu + 1) / 2) / math.gamma(nu / 2) / math.sqrt(nu * math.pi)
    return height / library.sqrt(1 + z * z / nu) ** (nu + 1)


@dataclass(frozen=True)
class Part:
    """A component of a mixture, as expressions. An `atom` has no noise."""

    weight: str
    law: str
    location: str
    scale: str = "0"


@dataclass
class Label:
    text: str
    read: list[int]
    parts: list[Part]
    mean: str | None = None  # Where it is not that of the parts, which tell as much as the label.

    @cached_property
    def sources(self) -> dict[tuple[str, Any, Any], list[Any]]:
        """The chance at each corner of each law, location and scale."""
        found: dict[tuple[str, Any, Any], list[Any]] = {}
        for part in self.parts:
            columns = [at_corners(e, self.read) for e in (part.weight, part.location, part.scale)]
            for u, (weight, location, scale) in enumerate(zip(*columns, strict=True)):
                is_atom = (location if part.law == "poisson" else scale) == 0
                key = ("atom" if is_atom else part.law, location, abs(scale))
                found.setdefault(key, [mp.zero] * (1 << len(self.read)))[u] += weight
        return found

    @cached_property
    def on_line(self) -> list[tuple[str, Any, Any]]:
        return [key for key in self.sources if key[0] not in ("atom", "poisson")]

    def mixed(self, factors: dict[tuple[str, Any, Any], Any]) -> list[Any]:
        return [
            mp.fsum(
                factor * chance
                for key, factor in factors.items()
                if (chance := self.sources[key][u])
            )
            for u in range(1 << len(self.read))
        ]

    @cached_property
    def support(self) -> set[int]:
        """The sets S with E[x_S | y] ≠ 0, seen at each atom and at a label beside each source."""
        found: set[int] = set()
        for row in self.exact_rows():
            found |= fourier_support(row)
            if len(found) == len(row) - 1:
                break
        return found

    def exact_rows(self) -> Any:
        rates = {key: mp.exp(-key[1]) for key in self.sources if key[0] == "poisson"}
        atoms = {key[1]: key for key in self.sources if key[0] == "atom"}
        for y in {*atoms, *map(mp.mpf, range(len(rates) + len(atoms) if rates else 0))}:
            factors = {atoms[y]: 1} if y in atoms else {}
            if y >= 0 and mp.isint(y):
                factors |= {k: e * k[1] ** int(y) / mp.factorial(y) for k, e in rates.items()}
            yield self.mixed(factors)
        edges = sorted({snapped(m + side * s) for _, m, s in self.on_line for side in (-1, 1)})
        for a, b in itertools.pairwise(edges):
            y = a + (b - a) / mp.e
            yield self.mixed({k: shape(k[0], (y - k[1]) / k[2], mp) / k[2] for k in self.on_line})

    def is_changed_by(self, site: tuple[int, ...]) -> bool:
        """Whether the law differs if these signed coordinates are read in place of its own."""
        own, moved = tuple(self.read), {*self.read, *map(abs, site)}
        for signs in itertools.product((1, -1), repeat=len(moved)):
            x = {s * i: s * sign for i, sign in zip(moved, signs, strict=True) for s in (1, -1)}
            a, b = (sum((x[i] < 0) << j for j, i in enumerate(read)) for read in (own, site))
            if self.law_names[a] != self.law_names[b]:
                return True
        return False

    @cached_property
    def law_names(self) -> list[int]:
        """For each corner, the first at which the label has the same law."""
        columns = list(zip(*self.sources.values(), strict=True))
        tiny = mp.ldexp(1, 150 - SURE_BITS)
        return [
            next(
                v
                for v, b in enumerate(columns)
                if all(abs(x - y) < tiny for x, y in zip(a, b, strict=True))
            )
            for a in columns
        ]

    @cached_property
    def mean_support(self) -> set[int]:
        if self.mean:
            return fourier_support(at_corners(self.mean, self.read))
        return fourier_support(self.mixed({key: key[1] for key in self.sources}))

    @cached_property
    def rounding(self) -> float:
        """The relative error of `table`."""
        rates = [float(key[1]) for key in self.sources if key[0] == "poisson"]
        spans = [float(abs(m) / s) for _, m, s in self.on_line]
        return 2e-14 + 1e-15 * max([0, *spans, *(5 * rate for rate in rates)])

    @property
    def sliver(self) -> float:
        """The mass that rounding moves past the edges of uniform laws."""
        return self.rounding * any(key[0] == "uniform" for key in self.sources)

    @cached_property
    def tables(self) -> list[Array]:
        """P(y | corner), with a row for each value or node: by a finer and a coarser rule."""
        chances = {key: np.array(row, float) for key, row in self.sources.items()}
        rows = {key[1]: row for key, row in chances.items() if key[0] == "atom"}
        for (law, rate, _), row in chances.items():
            if law == "poisson":
                k = np.arange(int(rate + 12 * float(rate) ** 0.5 + 30))
                masses = np.exp(xlogy(k, float(rate)) - float(rate) - gammaln(k + 1))
                for count, mass in enumerate(masses):
                    rows[count] = rows.get(count, 0) + mass * row
        atoms = np.array(list(rows.values())).reshape(-1, 1 << len(self.read))
        if not self.on_line:
            return [atoms]
        laws = [(law, float(m), float(s)) for law, m, s in self.on_line]
        tables = []
        for order in (12, 8):
            y, weights = line_rule(laws, order)
            densities = np.array([shape(law, (y - m) / s, np) / s for law, m, s in laws])
            mixed = (densities * weights).T @ np.array([chances[key] for key in self.on_line])
            tables.append(np.vstack([atoms, mixed[mixed.max(1) > 1e-200]]))
        return tables


def line_rule(laws: list[tuple[str, float, float]], order: int) -> tuple[Array, Array]:
    """Gauss panels that end at each kink, and are no wider than a scale near each location."""
    cuts = []
    for law, m, s in laws:
        reach = {"normal": 10, "laplace": 40, "uniform": 0}.get(law, 4)
        step = 2.0 ** math.floor(math.log2(s))
        count = int(reach * s / step)
        cuts += [step * (round(m / step) + np.arange(-count, count + 1))]
        cuts += [np.array({"laplace": [m], "uniform": [m - s, m + s]}.get(law, []))]
        if law.isdigit():
            for wide in step * 2.0 ** np.arange(1, 50 // int(law) + 4):
                cuts += [wide * (round(m / wide) + np.arange(-3, 4))]
    ends = np.unique(np.concatenate(cuts))
    nodes, weights = np.polynomial.legendre.leggauss(order)
    half = np.diff(ends)[:, None] / 2
    return (ends[:-1, None] + half * (1 + nodes)).ravel(), (half * weights).ravel()


def fourier_support(values: list[Any]) -> set[int]:
    sums, tiny = list(values), mp.ldexp(max(map(abs, values)), 150 - SURE_BITS)
    for bit in (1 << j for j in range(len(sums).bit_length() - 1)):
        sums = [sums[u ^ bit] - x if u & bit else x + sums[u ^ bit] for u, x in enumerate(sums)]
    return {u for u, x in enumerate(sums) if u and abs(x) > tiny}


def polynomial(rng: random.Random, read: list[int], steep: bool = False) -> str:
    """Often a staircase, with coefficients that tie or nearly tie."""
    pool = rng.choice(
        [["1"], ["1", "2"], ["1", "2", "3"], ["0.1", "0.2", "0.3", "0.7"]] * 2
        + [["1", "sqrt(2)", "pi/4"], ["1", "1", "1e-4"], ["1", "1.000000001", "1e-12"]]
    )
    if steep:
        pool = ["4", "7", "70", "150"]
    order, sets = rng.sample(read, len(read)), []
    for end in range(1, len(read) + 1):
        if end == len(read) or rng.random() < 0.55:
            sets.append(order[rng.choice([0, 0, rng.randrange(end)]) : end])
    sets += [rng.sample(read, rng.randint(0, len(read))) for _ in range(rng.randint(0, 2))]
    terms = ("*".join([rng.choice(pool), *(f"x{i}" for i in chosen)]) for chosen in sets)
    return "".join(rng.choice([" + ", " + ", " - "]) + term for term in terms).lstrip(" +")


def link(rng: random.Random, read: list[int]) -> str:
    forms = ["{}"] * 6 + ["relu({})", "abs({})", "sign({})", "step({})", "tanh({})", "({})^2/4"]
    forms += ["floor({})", "max({}, {})", "exp(({})/3)", "cos({})", "({})*sign({})"]
    return rng.choice(forms).format(polynomial(rng, read), polynomial(rng, read))


def two_valued(chance: str, low: str = "0") -> list[Part]:
    return [Part(chance, "atom", "1"), Part(f"1 - ({chance})", "atom", low)]


def plain_label(rng: random.Random, read: list[int], may_be_steep: bool) -> tuple[str, list[Part]]:
    f, s = link(rng, read), rng.choice(["0.05", "0.3", "0.5", "1", "2", "30"])
    if rng.random() < 0.2:
        s = f"({s}*(2 + x{rng.choice(read)}*x{rng.choice(read)}))"
    p = polynomial(rng, read, may_be_steep and rng.random() < 0.3)
    nu = rng.choice("235")
    return rng.choice(
        [(f, [Part("1", "atom", f)])] * 6
        + [(f"{f} + {s}*noise", [Part("1", "normal", f, s)])] * 2
        + [
            (f"({f})*noise", [Part("1", "normal", "0", f)]),
            (f"laplace({f}, {s})", [Part("1", "laplace", f, s)]),
            (f"uniform({f} - {s}, {f} + {s})", [Part("1", "uniform", f, s)]),
            (f"student({nu}, {f}, {s})", [Part("1", nu, f, s)]),
            (f"poisson(abs({f}))", [Part("1", "poisson", f"abs({f})")]),
            (f"signed(tanh({p}))", two_valued(f"(1 + tanh({p}))/2", "-1")),
            (f"bernoulli(sigmoid({p}))", two_valued(f"sigmoid({p})")),
            (f"signed(0.8*sign({f}))", two_valued(f"0.5 + 0.4*sign({f})", "-1")),
        ]
    )


def any_label(rng: random.Random, read: list[int], needs_mean: bool, may_be_steep: bool) -> Label:
    kind, f, s = rng.random(), polynomial(rng, read), rng.choice(["0.5", "1", "3"])
    if kind < 0.05:
        return Label(f"{f} + {s}*noise > 0", read, two_valued(f"Phi(({f})/{s})"))
    if kind < 0.1:
        both = [Part("0.5", "normal", f"{sign}({f})", s) for sign in "+-"]
        return Label(f"({f} + {s}*noise)^2", read, both, f"({f})^2")
    if kind < 0.13 and not needs_mean:
        return Label(f"tanh({f} + {s}*noise)", read, [Part("1", "normal", f, s)])
    text, parts = plain_label(rng, read, may_be_steep)
    if kind < 0.85:
        return Label(text, read, parts)
    other, more = plain_label(rng, read, False)
    if rng.random() < 0.3:
        (text, parts), (other, more) = ((e, [Part("1", "atom", e)]) for e in (f, f"-({f})"))
    share = rng.choice(["0.5", "0.5", "0.001", f"(2 + x{rng.choice(read)})/4"])
    weighted = [
        Part(f"({weight})*({part.weight})", part.law, part.location, part.scale)
        for weight, listed in [(share, parts), (f"1 - {share}", more)]
        for part in listed
    ]
    return Label(f"mix({share}, {text}, {other})", read, weighted)


def random_label(
    rng: random.Random, read: list[int], needs_mean: bool = False, may_be_steep: bool = False
) -> Label:
    """One that depends on x."""
    while True:
        label = any_label(rng, read, needs_mean, may_be_steep)
        if label.support:
            return label
