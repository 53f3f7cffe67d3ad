"""Whole runs of `predict`, in units of one spectral trial in NumPy."""

import math
import shlex
import subprocess
import sys
from collections.abc import Iterator

from harness import ROOT, Row, Run, baseline, gegen, program, run_once

GELUS = {
    "0.5*g*(1 + erf(g/sqrt(2)))": "gelu(g)",
    "0.5*g*(1 + tanh(sqrt(2/pi)*(g + 0.044715*g^3)))": "jax.nn.gelu(g)",
}
# Each model, and another spelling whose signals must be the same.
MODELS = {
    "sin(5*g) + 0.1*noise": "cos(5*g - pi/2) + 0.1*noise",
    "mix(0.5, g + 0.1*noise, -g + 0.1*noise)": "abs(g + 0.1*noise)",
    **GELUS,
    **{f"{written} + 0.1*noise": f"{named} + 0.1*noise" for written, named in GELUS.items()},
}
# Each dimension, and the units that a model may take there.
DIMENSIONS = {10: 10, 30: 1, 100: 1, 1000: 1}
SEEDS = 300
# Each share of the audit's models, and the units that it may take.
QUANTILES = [
    ("median", 0.5, 0.3),
    ("90th percentile", 0.9, 10),
    ("99th percentile", 0.99, 10),
    ("slowest", 1, math.inf),
]
NOT_REACHED = 3


def same_signals(first: Run, second: Run) -> bool:
    return all(
        math.isclose(a["xi_norm2"]["value"], b["xi_norm2"]["value"], rel_tol=1e-9)
        for a, b in zip(first.json["degrees"], second.json["degrees"], strict=True)
    )


def audited_models() -> list[list[str]]:
    listing = [sys.executable, "-m", "judges.formulas", "0", str(SEEDS)]
    lines = subprocess.check_output(listing, cwd=ROOT / "scripts", text=True).splitlines()
    return [shlex.split(line) for line in lines]


def rows() -> Iterator[Row]:
    unit = baseline("spectral_numpy.py", "--trials", 10).cpu_seconds / 10
    for model, respelled in MODELS.items():
        for d, units in DIMENSIONS.items():
            ours = gegen("predict", model, "-d", d)
            agree = same_signals(ours, run_once(program("predict", respelled, "-d", d)))
            yield Row(
                f"predict {model} -d {d}", ours.cpu_seconds / unit, 1, 1 / units, agree, "units"
            )

    # A model that is not reached counts with the time that it took to say so.
    timed = sorted(
        (run_once(program("predict", *words), NOT_REACHED).cpu_seconds / unit, shlex.join(words))
        for words in audited_models()
    )
    for name, share, most in QUANTILES:
        taken, words = timed[math.ceil(share * SEEDS) - 1]
        which = f", `{words}`" if share == 1 else ""
        job = f"predict on {SEEDS} models of the audit, {name}{which}"
        yield Row(job, taken, 1, 1 / most, unit="units")
