"""`simulate`: every algorithm at a finite d and m, often with few trials, heavy tails and rare
labels. The truth is a far larger run in NumPy; for AMP on a linear label that of ridge regression,
and without a signal the law of a random direction. The rest of AMP and of the sequential learner
is only set against a longer run of gegen's own."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import stats

from judges import formulas, laws
from judges.case import Audit, Case, Json
from judges.expressions import G, Values, call, number
from judges.laws import Input, Label, Model
from judges.sampled import bars, data, runs, spectrum
from judges.sampled.data import Samples

NUMBERS = 250_000  # That the judge draws for the labels, or four times as many for x.
TRIALS = [2, 3, 4, 5, 8, 8, 16, 16, 16, 50, 200, 400]
TRANSFORMS: dict[str, Callable[[Values, Values], Values]] = {
    "y": lambda y, r: y,
    "y - 1/2": lambda y, r: y - 0.5,
    "min(y^2, 4) - 1": lambda y, r: np.minimum(y * y, 4) - 1,
    "tanh(y)*r": lambda y, r: np.tanh(y) * r,
    "y > 1.9": lambda y, r: 1.0 * (y > 1.9),
    "y^3": lambda y, r: y * y * y,
}
ACTIVATIONS: dict[str, runs.Activation] = {
    "g": lambda s, r: (s, 1),
    "tanh(g)": lambda s, r: (np.tanh(s), 1 - np.tanh(s) ** 2),
    "g^2": lambda s, r: (s * s, 2 * s),
    "relu(g)": lambda s, r: (np.maximum(s, 0), s > 0),
}
KERNELS: dict[str, Callable[[Values], Values]] = {
    "exp(t)": np.exp,
    "(1 + t)^2": lambda t: (1 + t) ** 2,
    "random-features": lambda t: (np.sqrt(1 - t * t) + t * np.arccos(-t)) / (2 * math.pi),
    "ntk": lambda t: (np.sqrt(1 - t * t) + 2 * t * np.arccos(-t)) / (2 * math.pi),
}


def label_with_weights(rng: random.Random) -> Label:
    """With signal at every low degree, and smooth enough for a table of the best weights."""
    links = [call("relu", G), G + G**2 / 2, call("abs", G - "0.5"), call("softplus", 2 * G)]
    f = rng.choice(links)
    return rng.choice(
        [
            Label("normal", f, number(rng.choice(["0.3", "1", "5"]))),
            Label("laplace", f, number("0.5")),
            Label("bernoulli", call("sigmoid", 6 * (G - rng.choice([1, 2])))),
            Label("signed", call("tanh", 2 * f - 1)),
            Label("poisson", 3 * call("sigmoid", 2 * f - 2)),
        ]
    )


@dataclass
class Experiment:
    case: Case
    model: Model
    input: Input
    transform: str
    d: int
    m: int

    def __post_init__(self) -> None:
        self.rng = np.random.default_rng(self.case.rng.getrandbits(64))
        self.trials = self.case.rng.choice(TRIALS)

    @staticmethod
    def drawn(case: Case, sizes: list[tuple[int, int]], is_typed: bool = False) -> "Experiment":
        rng, law = case.rng, formulas.input_law(case.rng)
        d, m = rng.choice(sizes)
        if is_typed or rng.random() < 0.55:
            model = formulas.model(rng, with_norm=rng.random() < 0.1)
            return Experiment(case, model, law, rng.choice(list(TRANSFORMS)), d, m)
        return Experiment(case, label_with_weights(rng), law, "optimal", d, m)

    def ask(self, algorithm: str, *options: object) -> Json:
        """The first point, with the settings that gegen chose."""
        sizes = ["-d", self.d, "-m", self.m, "--trials", self.trials, "--input", self.input.name]
        sizes += ["--seed", self.case.seed, "--threads", 1]
        sizes += ["--transform", self.transform] * (algorithm != "kernel")
        answer = self.case.ask("simulate", algorithm, laws.text(self.model), *sizes, *options)
        return answer["points"][0] | answer["settings"][0]

    def samples(self, numbers_each: float = 1, more: int = 0) -> Samples:
        count = int(np.clip(NUMBERS / (self.m + more) / max(numbers_each, 1), 400, 20_000))
        shape = count, self.m + more
        z, r = (
            data.cosines(self.rng, self.d, shape),
            data.norms(self.rng, self.input, self.d, shape),
        )
        return Samples(z, r, data.labels(self.rng, self.model, z * r, r, self.d), self.d)

    def weights(self, samples: Samples, degree: int, is_hermite: bool = False) -> Values:
        if self.transform in TRANSFORMS:
            return TRANSFORMS[self.transform](samples.y, samples.r)
        assert isinstance(self.model, Label)
        return data.posterior(self.model, samples, degree, is_hermite)

    def judge_overlaps(self, point: Json, overlaps: Values) -> None:
        # Floats hold the data, and the best weights come from tables.
        slack = 1e-6 + (self.transform not in TRANSFORMS) * 0.004 * overlaps.std()
        bars.judge_mean(self.case, "overlap²", point["overlap2"], overlaps, slack)
        bars.judge_spread(self.case, "overlap²", point["overlap2"], overlaps, self.trials)
        bars.judge_width(self.case, "overlap²", point["overlap2"], self.trials, (0, 1))
        bars.judge_quantiles(self.case, "overlap²", point, overlaps, 1e-6)


def weighted_mean(case: Case) -> None:
    run = Experiment.drawn(case, [(2, 2), (3, 10), (20, 30), (100, 300), (400, 100), (2000, 400)])
    is_raw = case.rng.random() < 0.2
    point = run.ask("spectral", "--degree", 1, *["--raw-x"] * is_raw)
    samples = run.samples()
    weights = run.weights(samples, 1) * samples.r**is_raw
    run.judge_overlaps(point, runs.mean_overlaps(run.rng, samples, weights))


def eigenvector(case: Case) -> None:
    rng = case.rng
    algorithm = rng.choice(["spectral", "spectral", "unfolding", "partial-trace"])
    order = 2 if algorithm == "spectral" else rng.choice([3, 4])
    sizes = [(2, 2), (3, 8), (3, 40), (4, 16), (6, 4), (8, 50), (24, 100)]
    run = Experiment.drawn(case, sizes[1:4] if algorithm == "unfolding" else sizes)
    is_traced, is_raw = algorithm == "partial-trace", algorithm == "spectral" and rng.random() < 0.2
    options = ["--degree", order, *["--raw-x"] * is_raw]
    if rng.random() < 0.15:
        options += ["--boost", rng.choice([1, 5]), "--boost-degree", rng.choice([2, 3])]
    if is_traced and run.transform == "optimal":
        run.input = laws.GAUSSIAN
    point = run.ask(algorithm, *options)
    samples = run.samples(
        run.d ** (2 if algorithm == "unfolding" else 1) / 3 + (point["boost"] or 0) / 4
    )
    weights, degree = run.weights(samples, order, is_traced), 2 - order % 2 if is_traced else order
    if is_traced:
        weights = weights * runs.hermite_part(run.d, order, degree)(samples.r)
    elif degree == 2 and run.transform == "optimal":
        u = 1 + weights * math.sqrt(2 * (run.d - 1) / (run.d + 2))
        weights = 1 - 1 / np.maximum(u, 1e-3)
    z = runs.with_rest(run.rng, samples)
    w = runs.unfolded(run.rng, z, weights * samples.r ** (2 * is_raw), degree)
    if steps := point["boost"]:
        degree = point["boost_degree"]
        w = runs.boosted(z, run.weights(samples, degree), degree, steps, w)
    run.judge_overlaps(point, w[:, 0] ** 2)


def descent(case: Case) -> None:
    rng = case.rng
    algorithm, degree = rng.choice(["sgd", "sgd", "sgd", "smoothing"]), rng.choice([1, 1, 2, 3])
    sizes = [(2, 2), (3, 12), (8, 3), (8, 60), (20, 300), (100, 300), (10**6, 50)]
    run = Experiment.drawn(case, sizes[2 * (algorithm == "smoothing") :])
    start = rng.choice([0, 0.1, 0.4, 0.4, 0.9])
    level, is_search = rng.choice([0.3, 0.5, 0.5, 0.95]), rng.random() < 0.15
    options = ["--degree", degree, "--start", start or "random", "--level", level]
    options += ["--full"] * (run.d <= 100 and rng.random() < 0.3) + ["--find-m"] * is_search
    is_hermite, is_squared = algorithm == "smoothing" or not start, False
    if run.transform != "optimal" or not start or rng.random() < 0.5:
        options += ["--rate", f"{rng.choice([0.05, 0.3, 2])}/d"]
    if is_hermite and run.transform == "optimal":
        run.input = laws.GAUSSIAN
    if algorithm == "smoothing":
        activation = runs.smoothed_activation(run.d, degree)
    elif "--rate" in options and (not start or rng.random() < 0.6):
        name, is_squared = rng.choice(list(ACTIVATIONS)), rng.random() < 0.4
        options += ["--activation", name, "--loss", "squared" if is_squared else "correlation"]
        activation = ACTIVATIONS[name]
    else:
        activation = runs.harmonic_activation(run.d, degree)
    point, samples = run.ask(algorithm, *options), run.samples()
    setting = {"start": start, "level": level, "rate": point["rate"], "squared": is_squared}
    weights = run.weights(samples, degree, is_hermite)
    overlaps, times = runs.descend(run.rng, samples, weights, activation, setting)
    if not is_search:
        run.judge_overlaps(point, overlaps)
    names = {"q10": "hitting_q10", "median": "hitting_time", "q90": "hitting_q90"}
    # Of a run that has not arrived, only that is known.
    for key, share in bars.LEVELS.items():
        if np.mean(times < np.inf) > share or not point[names[key]]:
            bars.judge_quantile(case, names[key], point[names[key]], times, share)
        elif np.mean(times < np.inf) < share - 2 / math.sqrt(len(times)):
            last = point[names[key]]["value"] + float(point[names[key]]["error"])
            case.proves(last >= run.m, f"{names[key]} is beyond {run.m}")


def detection(case: Case) -> None:
    run = Experiment.drawn(case, [(2, 2), (3, 5), (5, 12), (10, 30), (40, 20)])
    degree = case.rng.randint(1, 4)
    point = run.ask("detection", "--degree", degree)
    samples = run.samples((run.m + run.d) / 5)
    z, weights = runs.with_rest(run.rng, samples), run.weights(samples, degree)
    found = runs.pair_statistics(z, weights, degree)
    shuffled = runs.pair_statistics(z, run.rng.permuted(weights, axis=1), degree)
    for key, sample in {"signal_to_noise": found, "null_mean": shuffled}.items():
        bars.judge_mean(case, key, point[key], sample)
        bars.judge_width(case, key, point[key], run.trials, (-math.inf, math.inf))
    bars.judge_mean(case, "null_variance", point["null_variance"], shuffled**2)


def kernel(case: Case) -> None:
    run = Experiment.drawn(case, [(2, 2), (2, 6), (3, 10), (10, 8), (10, 30)])
    run.model, run.input = label_with_weights(case.rng), case.rng.choice([laws.GAUSSIAN, laws.BALL])
    run.trials = min(run.trials, 50)
    name, ridge = case.rng.choice(list(KERNELS)), case.rng.choice([1e-3, 0.1, 3])
    point = run.ask("kernel", "--kernel", name, "--ridge", ridge)
    samples = run.samples(run.m / 4, more=12)
    z = runs.with_rest(run.rng, samples)
    errors = runs.ridge_errors(z, samples.y, run.m, KERNELS[name], ridge)
    for key, sample in zip(["mse", "training_mse"], errors, strict=True):
        bars.judge_mean(case, key, point[key], sample)
        bars.judge_width(case, key, point[key], run.trials, (0, math.inf))


def linear_amp(case: Case) -> None:
    """Its fixed point is the posterior mean, which for Gaussian weights is ridge regression."""
    (d, m), noise = case.rng.choice([(20, 10), (20, 40), (30, 30)]), case.rng.choice(["0.5", "2"])
    run = Experiment(case, Label("normal", G, number(noise)), laws.GAUSSIAN, "y", d, m)
    run.trials = min(run.trials, 50)
    sizes = ["-d", d, "-m", m, "--trials", run.trials, "--seed", case.seed, "--threads", 1]
    point = case.ask("simulate", "amp", laws.text(run.model), *sizes)["points"][0]
    x = run.rng.standard_normal((1500, d, m))
    y = x[:, 0] + float(noise) * run.rng.standard_normal((1500, m))
    w = np.linalg.solve(x @ x.swapaxes(1, 2) + d * float(noise) ** 2 * np.eye(d), x @ y[..., None])
    run.judge_overlaps(point, runs.unit(w[..., 0])[:, 0] ** 2)


def learners(case: Case) -> None:
    rng = case.rng
    d, trials, has_signal = rng.choice([4, 10]), rng.choice(TRIALS[:9]), rng.random() < 0.7
    choices = [
        ["sequential", "g1 + sign(g1*g2)"],
        ["sequential", "g^2 + 0.5*noise"],
        ["sequential", "x1 + x1*x2*x3 + noise", "--input", "hypercube"],
        ["amp", "abs(g)"],
        ["amp", "sign(g)", "--prior", "rademacher"],
        ["amp", "g^2", "--prior", "sparse:0.5"],
    ]
    words = rng.choice(choices) if has_signal else ["sequential", "1e-9*g + noise"]
    words += ["-d", str(d), "-m", str(d * rng.choice([2, 5])), "--threads", "1"]
    point = case.ask("simulate", *words, "--trials", trials, "--seed", case.seed)["points"][0]
    bars.judge_width(case, "overlap²", point["overlap2"], trials, (0, 1))
    if not has_signal:
        case.encloses("overlap²", point["overlap2"], 1 / d)
        for key, level in bars.LEVELS.items():
            case.encloses(key, point[key], stats.beta.ppf(level, 0.5, (d - 1) / 2))
    elif longer := case.ask_again("simulate", *words, "--trials", 150, "--seed", case.seed + 1):
        for key in ["overlap2", *bars.LEVELS]:
            case.agree(key, point[key], longer["points"][0][key])


def judge(case: Case) -> None:
    kinds = [weighted_mean, eigenvector, descent, detection, kernel, linear_amp, learners]
    kind = case.rng.choices([*kinds, spectrum.judge], [12, 22, 24, 8, 7, 3, 6, 18])[0]
    with np.errstate(all="ignore"):
        kind(case)


AUDITS = [Audit("simulate", 500, judge)]
