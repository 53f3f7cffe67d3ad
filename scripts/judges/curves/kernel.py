"""`curve kernel` for typed kernels and those of networks, at d from 3 to 1e9, for every input law.

Each kernel is written in closed form, and its eigenvalues come from the trapezoid rule in extended
precision. The label's energies come from Gauss panels in the index at each norm, and the
deterministic equivalent is solved from those.
"""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import optimize

from judges import laws
from judges.case import Audit, Case, Json, Undecided
from judges.curves import checks
from judges.curves.checks import hold
from judges.curves.grids import LEVELS
from judges.curves.joint import Needs, tail_index
from judges.curves.views import View, reach_for, views
from judges.expressions import Values
from judges.formulas import Question

WIDE = np.longdouble
PI = 4 * np.arctan(WIDE(1))
DEGREES = (70, 110)


@dataclass(frozen=True)
class Kernel:
    """`h` takes the angle between two inputs."""

    words: list[str]
    h: Callable[[Values], Values]

    @property
    def has_cusp(self) -> bool:
        return any(name in self.words[-1] for name in ("max", ">", "sqrt", "acos"))


def relu_pair(angle: Values) -> Values:
    return (np.sin(angle) + (PI - angle) * np.cos(angle)) / (2 * PI)


def some_network(rng: random.Random) -> Kernel:
    """E σ(u) σ(v) and E σ′(u) σ′(v) are known for these σ."""
    c, cos = rng.choice([0.5, 1, 2]), np.cos
    leak, k = rng.choice([0, 0, 0.25, -1]), WIDE(2 * c * c) / (1 + 2 * c * c)
    networks: dict[str, tuple[Callable[[Values], Values], Callable[[Values], Values]]] = {
        f"max(g, {leak}*g)": (
            lambda a: (1 - leak) ** 2 * relu_pair(a) + leak * cos(a),
            lambda a: (1 - leak) ** 2 * (PI - a) / (2 * PI) + leak,
        ),
        f"erf({c}*g)": (
            lambda a: 2 / PI * np.arcsin(k * cos(a)),
            lambda a: 2 / PI * k / np.sqrt(1 - (k * cos(a)) ** 2),
        ),
        f"sin({c}*g) + cos({c}*g)": (
            lambda a: np.exp(c * c * (cos(a) - 1)),
            lambda a: c * c * np.exp(c * c * (cos(a) - 1)),
        ),
        "g^3 + g^2": (
            lambda a: 1 + 9 * cos(a) + 2 * cos(a) ** 2 + 6 * cos(a) ** 3,
            lambda a: 9 + 4 * cos(a) + 18 * cos(a) ** 2,
        ),
        "g + (g > 0)": (
            lambda a: (1 + np.sqrt(2 / PI)) * cos(a) + (PI - a) / (2 * PI),
            np.ones_like,
        ),
    }
    activation = rng.choice([*networks, next(iter(networks))])
    features, slopes = networks[activation]
    if rng.random() < 0.35:
        return Kernel(
            ["--kernel", rng.choice(["rf", "nngp"]), "--activation", activation], features
        )
    return Kernel(["--activation", activation], lambda a: features(a) + cos(a) * slopes(a))


def some_kernel(rng: random.Random) -> Kernel:
    c, p = rng.choice([0.25, 1, 4]), rng.randint(1, 5)
    typed: dict[str, Callable[[Values], Values]] = {
        f"exp({c}*t)": lambda a: np.exp(c * np.cos(a)),
        f"({c} + t)^{p}": lambda a: (c + np.cos(a)) ** p,
        f"1/(1 + {c} - t)": lambda a: 1 / (1 + c - np.cos(a)),
        f"exp(-{c}*sqrt(2 - 2*t))": lambda a: np.exp(-2 * c * np.sin(a / 2)),
        "1 - acos(t)/pi": lambda a: 1 - a / PI,
        f"1e6*t^2*cosh({c}*t)": lambda a: 1e6 * np.cos(a) ** 2 * np.cosh(c * np.cos(a)),
    }
    text = rng.choice(list(typed))
    return some_network(rng) if rng.random() < 0.5 else Kernel(["--kernel", text], typed[text])


def harmonic_means(z: Values, weighted: Values, d: int, count: int) -> Values:
    """The sums of `weighted` times Q_ℓ(z), for the first degrees."""
    before, now, link, sums = 0 * z, weighted, 0 * z.flat[0], []
    for n in (z.dtype.type(n) for n in range(1, count + 1)):
        sums.append(now.sum())
        following = np.sqrt(n * (n + d - 3) / (2 * n + d - 2) / (2 * n + d - 4) if n > 1 else n / d)
        before, now, link = now, (z * now - link * before) / following, following
    return np.array(sums)


def dimensions(d: int, most: int) -> list[int]:
    """n_ℓ, until no sample size here comes near it."""
    sizes = [1, d]
    while len(sizes) < most and (sizes[-1] < 1e28 or len(sizes) < 7):
        sizes.append(
            math.comb(d + len(sizes) - 1, len(sizes)) - math.comb(d + len(sizes) - 3, d - 1)
        )
    return sizes


def eigenvalues(kernel: Kernel, d: int, sizes: Values, level: int) -> Values:
    """With t = tanh x the weight is sech^(d−1) x, and the cusps at t = ±1 are gone."""
    reach = min(
        math.acosh(math.exp(50 / (d - 1))) + math.sqrt(4 * len(sizes) / d), 100 / (d - 1) + 5
    )
    step = (0.9 - level / 4) / (len(sizes) + math.sqrt(d * (len(sizes) + 10)))
    x = WIDE(step) * np.arange(-int(reach / step), int(reach / step) + 1)
    w = np.exp(-(d - 1) * np.log1p(2 * np.sinh(x / 2) ** 2))
    weighted = w / w.sum() * kernel.h(2 * np.arctan(np.exp(-x)))
    return harmonic_means(np.tanh(x), weighted, d, len(sizes)) / np.sqrt(sizes)


def label_moments(view: View) -> tuple[Values, Values, Values]:
    """The nodes, and their weights times E[y | g] and times E[y² | g]."""
    if any(label.outer for _, label in view.components):
        joint = view.joint
        joint.leak(view.density(joint.grid.g).sum(axis=1))
        return joint.grid.g, joint.y @ joint.mass, joint.y**2 @ joint.mass
    grid = view.grid()
    first, second = np.zeros((2, len(grid.g)))
    for weight, label in view.components:
        mean, nu = label.location.at(grid.g), float(label.nu)
        spread = {"normal": 1, "laplace": 2, "uniform": 1 / 3, "student": nu / (nu - 2)}
        squares = {"bernoulli": mean, "signed": 1, "poisson": mean + mean**2}
        noisy = mean**2 + spread.get(label.law, 0) * label.scale.at(grid.g) ** 2
        first += weight.at(grid.g) * mean
        second += weight.at(grid.g) * squares.get(label.law, noisy)
    return grid.g, first * grid.weights, second * grid.weights


@dataclass(frozen=True)
class Regression:
    sizes: Values
    kappa: Values
    trace: Values
    energies: Values
    square: float

    def error_at(self, q: float) -> float:
        return float(self.square - self.energies @ q ** np.arange(len(self.energies)))

    def fit(self, log_s: float, ridge: float) -> tuple[float, float]:
        """The m and the mse at this effective ridge. An eigenvalue far below it counts only through
        the trace."""
        s = np.exp(WIDE(log_s))
        kappa = np.where(self.kappa > 30 * self.rounding, self.kappa, 0)
        learned, both = kappa / (kappa + s), min(len(kappa), len(self.energies))
        rest = max(self.trace + ridge - self.sizes @ (kappa * learned), 0)
        m, left = rest / s, self.square - self.energies[:both] @ (learned * (2 - learned))[:both]
        return float(m), float(left / (1 - self.sizes @ learned**2 / m))

    @property
    def rounding(self) -> Values:
        return 4 * np.finfo(WIDE).eps * self.trace / np.sqrt(self.sizes)

    def mse(self, m: float, ridge: float) -> tuple[float, float]:
        """And the share of it that the eigenvalues' rounding may make."""
        high = math.log(float(self.trace + ridge) / m)
        if self.fit(high - 32, ridge)[0] < m:
            return math.nan, 0
        x = optimize.brentq(lambda x: self.fit(x, ridge)[0] - m, high - 32, high + 1, xtol=1e-14)
        kappa = np.where(self.kappa > 30 * self.rounding, self.kappa, 30 * self.rounding)
        blur = self.sizes * self.rounding * np.minimum(kappa / math.exp(x), 1)
        return self.fit(x, ridge)[1], float(100 * blur.sum() / (m * math.exp(x)))

    def samples_for(self, q: float, ridge: float) -> float:
        """NaN beyond 1e13."""
        target, x = self.error_at(q), math.log(float(self.trace + ridge))
        if self.fit(x, ridge)[1] < target:
            return math.nan
        for x in np.arange(x, x - 32, -0.1):  # noqa: B020
            m, mse = self.fit(x, ridge)
            if 0 < mse < target and m < 1e13:
                root = optimize.brentq(
                    lambda t: self.fit(t, ridge)[1] - target, x, x + 0.1, xtol=1e-14
                )
                return self.fit(root, ridge)[0]
        return math.nan


def regression_of(question: Question, kernel: Kernel, level: int) -> Regression:
    d, count = question.d, DEGREES[level]
    sizes = np.array([WIDE(str(n)) for n in dimensions(d, count * (3 if d < 8 else 1))])
    means, square, mass = np.zeros(count), 0.0, 0.0
    width = min(0.4, 3.5 * math.sqrt(d) / count)
    for view in views(
        question, d, level, Needs(False, power=2), width, reach_for(question, 12), 1.7
    ):
        g, first, second = label_moments(view)
        density = view.density(g)
        z = np.clip(view.scaled(g) / math.sqrt(d), -1, 1)
        means += harmonic_means(z, first[:, None] * density, d, count)
        square += second @ density.sum(axis=1)
        mass += view.shares.sum()
    trace = kernel.h(np.zeros(1, WIDE))[0]
    return Regression(sizes, eigenvalues(kernel, d, sizes, level), trace, means**2, square / mass)


def judge_regression(case: Case, answer: Json, both: list[Regression]) -> None:
    fine, ridge, d = both[1], answer["ridge"], answer["d"]
    # One number's two levels may agree by chance, so all share the largest difference.
    moved = abs(both[0].energies[:12] ** 0.5 - fine.energies[:12] ** 0.5).max()
    floor = (
        1e-12 * fine.square + 4 * moved * math.sqrt(fine.square) + abs(both[0].square - fine.square)
    )
    for row in answer["degrees"]:
        degree = row["degree"]
        case.encloses(f"n_{degree}", row["dimension"], dimensions(d, 7)[degree])
        kappa = [float(one.kappa[degree]) for one in both]
        hold(case, f"κ_{degree}", row["eigenvalue"], kappa, 3e-16, float(8 * fine.rounding[degree]))
        energy = [one.energies[degree] for one in both]
        hold(
            case,
            f"b_{degree}²",
            row["energy"],
            energy,
            0,
            math.sqrt(energy[1] / fine.square) * floor + 1e-14 * floor,
        )
    for point in answer["points"]:
        (rough, _), (mse, share) = (one.mse(point["m"], ridge) for one in both)
        if share < 1e-4 and mse > 1e4 * floor:
            hold(case, f"the mse at {point['m']}", point["mse"], [rough, mse], share + floor / mse)
    if q := answer.get("target_overlap2"):
        targets = [one.error_at(q) for one in both]
        hold(case, "the target mse", answer["target_mse"], targets, 0, floor)
        needed, gain = [one.samples_for(q, ridge) for one in both], fine.error_at(0) - targets[1]
        if gain > 1e5 * floor and not np.isnan(needed).any():
            share = 10 * fine.mse(needed[1], ridge)[1] + 30 * floor / min(gain, targets[1])
            hold(case, "the samples needed", answer["samples_needed"], needed, share)


def some_question(rng: random.Random, kernel: Kernel) -> Question:
    """Below d = 7 or so, a kernel with a cusp is past the documented limits."""
    question = checks.some_question(rng, 0.1)
    dimensions = ["3", "6"] * (not kernel.has_cusp) + ["10", "20", "30", "50", "100", "1000"]
    dimension = rng.choice([*dimensions, "1e5", "1e9"])
    law = laws.SPHERE if rng.random() < 0.35 else question.input
    return replace(question, dimension=dimension, input=law, norm_seen=True)


def judge(case: Case) -> None:
    rng = case.rng
    kernel = some_kernel(rng)
    question = some_question(rng, kernel)
    most = min(3 * math.log10(question.d), 14)
    options = ["-m", checks.listed(sorted(round(2 + 10 ** rng.uniform(0, most)) for _ in range(3)))]
    if rng.random() < 0.4:
        options += ["--overlap2", rng.choice(["0.1", "0.5", "0.7"])]
    if rng.random() < 0.75:
        options += ["--ridge", rng.choice(["0", "1e-8", "0.01", "1", "300"])]
    options += kernel.words + checks.some_digits(rng, [3, 6, 8])
    answer = case.ask("curve", "kernel", *question.words(), *options)
    has_numbers = any(point["mse"] for point in answer["points"])
    if tail_index(question.model) <= 2:
        case.proves(not has_numbers, "the label has no variance")
        return
    if rng.random() < 0.2:
        twin = checks.twin_of(rng, question.model, False)
        again = case.ask_again("curve", "kernel", twin, *question.words()[1:], *options)
        checks.agree_on_curve(case, answer, again, ["mse", "target_mse", "alpha_needed"])
    if not answer["degrees"]:
        # Under a heavy norm the judge does not know how the label grows.
        if case.status == 0 and question.input in (laws.GAUSSIAN, laws.SPHERE, laws.BALL):
            case.proves(False, "the label has a variance")
        return
    with np.errstate(all="ignore"):
        both = [regression_of(question, kernel, level) for level in LEVELS]
        if not abs(both[0].square - both[1].square) < 1e-5 * both[1].square:
            raise Undecided("the judge's two rules differ")
        judge_regression(case, answer, both)


AUDITS = [Audit("curve-kernel", 300, judge)]
