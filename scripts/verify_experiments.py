"""Seeded experiments for scripts/verify_rates.py: what is claimed, and what was really run.

The spectral method, SGD and the kernel are written here in NumPy, as a user would write them.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Function = Callable[[Array], Array]

FUNCTIONS: dict[str, Function] = {
    "abs(g)": np.abs,
    "g^2": np.square,
    "tanh(g)": np.tanh,
    "tanh(g)^2": lambda g: np.tanh(g) ** 2,
    "max(g, 0)": lambda g: np.maximum(g, 0),
    "sin(g)": np.sin,
    "sign(g)": np.sign,
    "y": lambda y: y,
    "y^3": lambda y: y**3,
    "1 - 1/y": lambda y: 1 - 1 / y,
    "tanh(y)": np.tanh,
    "sign(y)": np.sign,
    "min(y, 1)": lambda y: np.minimum(y, 1),
    "min(y, 2)": lambda y: np.minimum(y, 2),
    "min(y, 20)": lambda y: np.minimum(y, 20),
    "1 - 1/(max(y, 0) + 0.3)": lambda y: 1 - 1 / (np.maximum(y, 0) + 0.3),
}
SLOPES: dict[str, Function] = {
    "g^2": lambda s: 2 * s,
    "tanh(g)": lambda s: 1 - np.tanh(s) ** 2,
    "max(g, 0)": lambda s: np.heaviside(s, 0),
    "sin(g)": np.cos,
}
# The transformations of each degree, and the links that have signal there.
TRANSFORMS = {
    1: ["y", "y^3", "tanh(y)", "sign(y)"],
    2: ["min(y, 1)", "min(y, 2)", "min(y, 20)", "tanh(y)", "1 - 1/(max(y, 0) + 0.3)"],
}
LINKS = {1: ["tanh(g)", "max(g, 0)", "sign(g)", "sin(g)"], 2: ["abs(g)", "g^2", "tanh(g)^2"]}
# Those that only gegen simulates: the link, the options, and m/d^power.
OTHERS = [
    ("unfolding", "He3(g)", ("--degree", "3", "--transform", "tanh(y/3)"), 1.5, 8.0),
    ("unfolding", "tanh(g1*g2)", ("--degree", "2", "--transform", "y"), 1.0, 5.0),
    ("partial-trace", "He4(g)", ("--degree", "4", "--transform", "tanh(y/5)"), 2.0, 4.0),
    ("smoothing", "tanh(g)^2", ("--degree", "2"), 1.0, 30.0),
    ("spectral", "abs(g)", (), 1.0, 3.0),
    ("sequential", "g1*g2", (), 1.0, 8.0),
]


@dataclass(frozen=True)
class Experiment:
    algorithm: str
    link: str
    noise: float
    degree: int = 0
    transform: str = ""
    loss: str = ""
    rate: float = 0  # times 1/d
    start: str = ""
    raw_x: bool = False
    m_factor: float = 1
    more: tuple[str, ...] | None = None  # the options of an algorithm that only gegen simulates

    def model(self) -> str:
        return f"{self.link} + {self.noise:.4g}*noise"

    def options(self) -> list[str]:
        if self.more is not None:
            return list(self.more)
        if self.algorithm == "kernel":
            return ["--kernel", "exp(t)", "--ridge", "0.1"]
        words = ["--transform", self.transform]
        if self.algorithm == "spectral":
            return [*words, "--degree", str(self.degree), *(["--raw-x"] if self.raw_x else [])]
        words += ["--activation", self.link, "--loss", self.loss, "--start", self.start]
        return [*words, "--rate", f"{self.rate:.4g}/d"]

    def labels(self, g: Array, rng: np.random.Generator) -> Array:
        return FUNCTIONS[self.link](g) + self.noise * rng.standard_normal(g.shape)


@dataclass(frozen=True)
class Design:
    """The sizes of a file, and how it is written."""

    sizes: dict[int, list[int]]
    runs: int
    as_means: bool = False
    shares_data: bool = False  # a run is followed through all m
    decimals: int = 6
    effort: float = 1


def spectral_runs(run: Experiment, d: int, ms: list[int], rng: np.random.Generator) -> Array:
    x = rng.standard_normal((ms[-1], d))
    weights = FUNCTIONS[run.transform](run.labels(x[:, 0], rng))
    z = x if run.raw_x else x / np.linalg.norm(x, axis=1, keepdims=True)
    found = []
    for m in ms:
        if run.degree == 1:
            w = weights[:m] @ z[:m]
        else:
            w = np.linalg.eigh(z[:m].T @ (weights[:m, None] * z[:m]))[1][:, -1]
        found.append(w[0] ** 2 / (w @ w))
    return np.array(found)


def kernel_runs(run: Experiment, d: int, ms: list[int], rng: np.random.Generator) -> Array:
    tests = 500
    x = rng.standard_normal((tests + ms[-1], d))
    y = run.labels(x[:, 0], rng)
    z = x / np.linalg.norm(x, axis=1, keepdims=True)
    gram = np.exp(z @ z[tests:].T)
    errors = []
    for m in ms:
        fit = np.linalg.solve(gram[tests : tests + m, :m] + 0.1 * np.eye(m), y[tests : tests + m])
        errors.append(np.mean((gram[:tests, :m] @ fit - y[:tests]) ** 2))
    return np.array(errors)


def sgd_runs(run: Experiment, d: int, ms: list[int], count: int, rng: np.random.Generator) -> Array:
    w = rng.standard_normal((count, d))
    if run.start != "random":
        w[:, 1:] /= np.linalg.norm(w[:, 1:], axis=1, keepdims=True)
        w[:, 0] = np.tan(np.arcsin(float(run.start)))
    w /= np.linalg.norm(w, axis=1, keepdims=True)
    found = []
    for step in range(1, ms[-1] + 1):
        x = rng.standard_normal((count, d))
        s = np.einsum("ij,ij->i", w, x)
        pull = FUNCTIONS[run.transform](run.labels(x[:, 0], rng))
        if run.loss == "squared":
            pull = pull - FUNCTIONS[run.link](s)
        w += (run.rate / d * pull * SLOPES[run.link](s))[:, None] * (x - s[:, None] * w)
        w /= np.linalg.norm(w, axis=1, keepdims=True)
        if step in ms:
            found.append(w[:, 0] ** 2)
    return np.array(found)


def runs_in_numpy(run: Experiment, d: int, design: Design, rng: np.random.Generator) -> Array:
    """One row for each m, and one column for each run."""
    ms = [round(run.m_factor * m) for m in design.sizes[d]]
    parts = []
    for part in [ms] if design.shares_data else [[m] for m in ms]:
        if run.algorithm == "sgd":
            parts.append(sgd_runs(run, d, part, design.runs, rng))
        else:
            once = kernel_runs if run.algorithm == "kernel" else spectral_runs
            parts.append(np.array([once(run, d, part, rng) for _ in range(design.runs)]).T)
    return np.concatenate(parts)


def draw_claim(rng: np.random.Generator, kind: str) -> tuple[Experiment, list[int], float, float]:
    """With dimensions that suit it, and the power and the factor of its middle m."""
    noise = float(rng.choice([0.1, 0.2, 0.3, 0.5]))
    if kind == "spectral":
        degree = int(rng.choice([1, 2, 2]))
        link, transform = str(rng.choice(LINKS[degree])), str(rng.choice(TRANSFORMS[degree]))
        run = Experiment(kind, link, noise, degree, transform, raw_x=rng.random() < 0.5)
        return run, [30, 50, 80, 120], 1, 3.0 * degree
    if kind == "sgd":
        link = str(rng.choice(list(SLOPES)))
        rate = float(rng.choice([0.5, 1])) * (0.04 if link == "g^2" else 1)
        loss = str(rng.choice(["squared", "correlation"]))
        start = str(rng.choice(["random", "0.3"]))
        run = Experiment(kind, link, noise, transform="y", loss=loss, rate=rate, start=start)
        return run, [25, 40, 64], 1, (0.6 if link == "g^2" else 2) / rate
    if kind == "kernel":
        return Experiment(kind, str(rng.choice(LINKS[1] + LINKS[2])), noise), [6, 10], 1, 5.0
    algorithm, link, more, power, factor = OTHERS[rng.integers(len(OTHERS))]
    return Experiment(algorithm, link, noise, more=more), [12, 16, 20], power, factor


def draw(rng: np.random.Generator, fault: str) -> tuple[Experiment, Design]:
    """One in eight is too dear for its --effort, so that the theory stands in."""
    kinds = {"loss": ["sgd"], "rate": ["sgd"], "transformation": ["spectral"]}.get(
        fault, 4 * ["spectral"] + 3 * ["sgd"] + 2 * ["other"] + ["kernel"]
    )
    if fault in ("failed runs", "random numbers"):
        kinds = kinds[:-1]
    kind = str(rng.choice(kinds))
    run, dimensions, power, middle = draw_claim(rng, kind)
    chosen = sorted(rng.choice(dimensions, rng.integers(1, 3), replace=False).tolist())
    effort = 1.0
    if kind in ("spectral", "sgd") and rng.random() < 0.18:
        chosen, effort = ([512], 0.02) if kind == "spectral" else ([4096], 0.003)
        effort *= 25 if run.link == "g^2" and kind == "sgd" else 1
        effort /= 6 if run.degree == 1 else 1
        run = replace(run, more=tuple(run.options()))
    factors = np.geomspace(0.4, 2.5, rng.integers(3, 8 if effort == 1 else 5))
    sizes = {d: [round(middle * f * d**power) for f in factors] for d in chosen}
    return run, Design(
        sizes,
        runs=int(rng.choice([5, 8, 16, 32])),
        as_means=rng.random() < 0.2,
        shares_data=run.more is None and rng.random() < 0.2,
        decimals=int(rng.choice([3, 6, 16])),
        effort=max(effort, 0.001),
    )


def really_run(claim: Experiment, fault: str, rng: np.random.Generator) -> Experiment:
    true = replace(claim, more=None) if claim.degree or claim.loss else claim
    up = rng.random() < 0.5
    if fault == "noise":
        true = replace(true, noise=claim.noise + 0.2 if up else claim.noise * 2)
    elif fault == "loss":
        true = replace(true, loss="squared" if claim.loss == "correlation" else "correlation")
    elif fault == "rate":
        true = replace(true, rate=claim.rate * (2 if up else 0.5))
    elif fault == "transformation":
        others = [name for name in TRANSFORMS[claim.degree] if name != claim.transform]
        true = replace(true, transform=str(rng.choice(others)))
    elif fault == "m":
        true = replace(true, m_factor=1.5 if up else 1 / 1.5)
    return true if claim.more is None else replace(true, more=tuple(true.options()))
