"""Measures how often `gegen verify FILE` is wrong, for the table in docs/trust.md.

    scripts/verify_rates.py build/gegen [--right 280] [--wrong 280] [--seed 0] [--log FILE]

It fails if more than 1% of the right experiments fail, if fewer than 95% of the wrong ones fail
where an ideal test would, or if a pass excludes the truth.
"""

import argparse
import json
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from verify_experiments import Array, Design, Experiment, draw, really_run, runs_in_numpy

FAULTS = ["noise", "loss", "rate", "transformation", "m", "failed runs", "random numbers"]
IDEAL_LEVEL = 0.001


@dataclass
class Outcome:
    fault: str
    seed: int
    verdict: str
    is_carried: bool
    ideal_rejects: bool = False
    ideal_power: float = 0
    excludes_truth: bool = False


def runs_in_gegen(program: str, run: Experiment, design: Design, count: int, seed: int) -> Array:
    rows = []
    for d, sizes in design.sizes.items():
        ms = [round(run.m_factor * m) for m in sizes]
        words = ["simulate", run.algorithm, run.model(), *run.options(), "-d", str(d), "-m"]
        words += [",".join(map(str, ms)), f"--trials={count}", f"--seed={seed}", "--threads=1"]
        with TemporaryDirectory() as folder:
            path = Path(folder, "runs.csv")
            subprocess.run([program, *words, "--out", path], capture_output=True, check=True)
            table = np.loadtxt(path, delimiter=",", skiprows=3, usecols=(1, 3))
        rows += [table[table[:, 0] == m, 1] for m in ms]
    return np.array(rows)


def spoiled(values: Array, fault: str, share: float, design: Design, seed: int) -> Array:
    rng = np.random.default_rng(seed)
    if fault == "random numbers":
        return rng.random(values.shape) ** 2
    if fault != "failed runs":
        return values
    ds = np.array([[d] for d, sizes in design.sizes.items() for _ in sizes])
    at_chance = rng.beta(0.5, (ds - 1) / 2, values.shape)
    return np.where(rng.random(values.shape) < share, at_chance, values)


def file_text(values: Array, design: Design, name: str) -> str:
    points = [f"{d},{m}" for d, sizes in design.sizes.items() for m in sizes]
    form = f".{design.decimals}f"
    if design.as_means:
        lines = [f"d,m,{name}_mean,{name}_std,runs"]
        for point, row in zip(points, values, strict=True):
            lines.append(f"{point},{row.mean():{form}},{row.std():{form}},{len(row)}")
    else:
        lines = [f"d,m,{name}"]
        for point, row in zip(points, values, strict=True):
            lines += [f"{point},{value:{form}}" for value in row]
    return "\n".join(lines) + "\n"


def ideal_test(values: Array, claimed: Array, true: Array, design: Design) -> tuple[bool, float]:
    """Whether the likelihood ratio rejects this file, and its power. It is told both laws, takes
    each for normal, and is calibrated on the claimed one. Of runs that share their data it takes
    the best point."""
    rng = np.random.default_rng(0)

    def log_ratio(x: Array) -> Array:
        def log_density(law: Array) -> Array:
            deviation = law.std(axis=1, keepdims=True) + 1e-6
            z = (x - law.mean(axis=1, keepdims=True)) / deviation
            return np.asarray(-np.log(deviation) - z**2 / 2)

        return log_density(true) - log_density(claimed)

    under_claim, under_truth, of_file = log_ratio(claimed), log_ratio(true), log_ratio(values)
    points = list(range(len(values)))
    if design.shares_data:
        points = [int(np.argmin(under_claim.mean(axis=1)))]

    def resampled(terms: Array) -> Array:
        sums = [rng.choice(terms[i], (20_000, design.runs)).sum(axis=1) for i in points]
        return np.asarray(np.sum(sums, axis=0))

    threshold = np.quantile(resampled(under_claim), 1 - IDEAL_LEVEL)
    return bool(of_file[points].sum() > threshold), float(
        np.mean(resampled(under_truth) > threshold)
    )


def excludes_truth(excludes: dict[str, float], claimed: Array, true: Array, failed: float) -> bool:
    """Beyond three standard errors of the truth itself. Failed runs have a bound of their own."""
    if 0 < failed <= excludes["stray_share"]:
        return False
    gaps = true.mean(axis=1) - claimed.mean(axis=1)
    errors = np.sqrt((true.var(axis=1) + claimed.var(axis=1)) / true.shape[1])
    pooled = abs(gaps.mean()) - 3 * np.linalg.norm(errors) / len(gaps)
    worst = np.max(np.abs(gaps) - 3 * errors)
    return bool(pooled > excludes["shift"] or worst > excludes["shift_at_a_point"])


def try_one(program: str, case: tuple[str, int]) -> Outcome:
    fault, seed = case
    rng = np.random.default_rng(seed)
    claim, design = draw(rng, fault)
    true = really_run(claim, fault, rng)
    share = float(rng.choice([0.1, 0.25, 0.5])) if fault == "failed runs" else 0
    if true.more is None:
        values = np.concatenate([runs_in_numpy(true, d, design, rng) for d in design.sizes])
    else:
        values = runs_in_gegen(program, true, design, design.runs, seed)
    values = spoiled(values, fault, share, design, seed)
    if seed % 4 == 0:  # as after a sort by m that is not stable
        values = rng.permuted(values, axis=1)
    with TemporaryDirectory() as folder:
        path = Path(folder, "runs.csv")
        name = "mse" if claim.algorithm == "kernel" else "overlap2"
        path.write_text(file_text(values, design, name))
        words = ["verify", str(path), "--model", claim.model(), "--algorithm", claim.algorithm]
        words += [*claim.options(), f"--effort={design.effort}", f"--seed={seed}", "--threads=1"]
        done = subprocess.run(
            [program, *words, "--verdict-only", "--format=json"], capture_output=True, text=True
        )
    if not done.stdout:
        raise RuntimeError(f"{case}: {done.stderr}")
    answer = json.loads(done.stdout)
    outcome = Outcome(
        fault, seed, answer["verdict"], any(point["corrected_from"] for point in answer["points"])
    )
    if fault != "none":
        count = 400 if design.effort == 1 and claim.algorithm != "kernel" else 100
        claimed = runs_in_gegen(program, claim, design, count, seed + 1)
        truth = runs_in_gegen(program, true, design, count, seed + 2)
        truth = spoiled(truth, fault, share, design, seed + 2)
        outcome.ideal_rejects, outcome.ideal_power = ideal_test(values, claimed, truth, design)
        if answer["excludes"] and all(point["verdict"] for point in answer["points"]):
            outcome.excludes_truth = excludes_truth(answer["excludes"], claimed, truth, share)
    return outcome


def is_detectable(outcome: Outcome) -> bool:
    return outcome.ideal_power >= 0.99


def row_of(name: str, outcomes: list[Outcome]) -> str:
    verdicts = [one.verdict for one in outcomes]
    cells = [len(outcomes), *map(verdicts.count, ["pass", "inconclusive", "fail"])]
    clear = [one.verdict == "fail" for one in outcomes if is_detectable(one)]
    rejected = [one.verdict == "fail" for one in outcomes if one.ideal_rejects]
    shares = [f"{sum(hits)} of {len(hits)}" if hits else "" for hits in (clear, rejected)]
    return "| " + " | ".join([name, *map(str, cells), *shares]) + " |"


def report(outcomes: list[Outcome]) -> bool:
    right = [one for one in outcomes if one.fault == "none"]
    wrong = [one for one in outcomes if one.fault != "none"]
    print(
        "| experiments | all | pass | inconclusive | fail | fail, where the ideal test is sure |",
        end="",
    )
    print(" fail, where it rejects |\n|---|--:|--:|--:|--:|--:|--:|")
    for name, group in (("right", right), ("wrong", wrong)):
        print(row_of(name, group))
        print(row_of("of these, by the corrected theory", [one for one in group if one.is_carried]))
    for fault in FAULTS:
        print(row_of(fault, [one for one in wrong if one.fault == fault]))
    false_claims = sum(one.excludes_truth for one in wrong)
    print(f"\nPasses that exclude the truth: {false_claims}")
    clear = [one.verdict == "fail" for one in wrong if is_detectable(one)]
    false_alarms = sum(one.verdict == "fail" for one in right)
    return (
        false_alarms <= 0.01 * len(right) and sum(clear) >= 0.95 * len(clear) and not false_claims
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--right", type=int, default=280)
    parser.add_argument("--wrong", type=int, default=280)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--log", type=Path, help="a file for each outcome, as a line of JSON")
    options = parser.parse_args()
    faults = ["none"] * options.right + [FAULTS[i % len(FAULTS)] for i in range(options.wrong)]
    cases = [(fault, 100_000 * options.seed + 3 * i) for i, fault in enumerate(faults)]
    outcomes = []
    with ProcessPoolExecutor(options.jobs) as pool:
        for outcome in pool.map(partial(try_one, options.program), cases):
            outcomes.append(outcome)
            if options.log:
                with options.log.open("a") as log:
                    print(json.dumps(asdict(outcome)), file=log)
    return 0 if report(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
