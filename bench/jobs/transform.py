"""A transform in Python on a million labels, each with its own norm.

The baseline is the cost of computing each value, which is measured on a few hundred of them.
"""

import subprocess
import sys
from collections.abc import Iterator

from harness import ROOT, Row, reported_seconds, run

MODELS = {
    "abs(g) + 0.3*noise": "abs(g) + 0.3*noise",
    "relu(g)": "np.maximum(g, 0)",
    "g^2*exp(-g^2)": "g**2 * np.exp(-g**2)",
    "poisson(exp(g))": "rng.poisson(np.exp(g))",
}
PROGRAM = """
import json, sys, time
sys.path.insert(0, {package!r})
import numpy as np
import gegen

rng = np.random.default_rng(0)
g, noise = rng.standard_normal((2, 10**6))
y, r = {labels}, np.sqrt(g**2 + rng.chisquare(99, 10**6))
xi = gegen.transform({model!r}, d=100, l=2)
start = time.process_time()
values = xi(y, r)
middle = time.process_time()
computed = xi(y[::5000], r[::5000], interpolate=False)
error = np.max(abs(values[::5000] - computed) / np.maximum(1, abs(computed)))
each = 5000 * (time.process_time() - middle)
print(json.dumps({{"cpu_seconds": middle - start, "each": each, "error": error}}))
"""
# A single value takes 0.4 ms or more, so this is a second for a million.
TARGET = 400


def rows() -> Iterator[Row]:
    build = ROOT / "build"
    subprocess.run(["cmake", "-DGEGEN_PYTHON=ON", build], check=True, stdout=sys.stderr)
    subprocess.run(["cmake", "--build", build, "-t", "gegen_python"], check=True, stdout=sys.stderr)
    for model, labels in MODELS.items():
        code = PROGRAM.format(package=str(build / "python"), model=model, labels=labels)
        ours = run([sys.executable, "-c", code], reported_seconds)
        agree = ours.json["error"] < 1e-8
        yield Row(f"{model}: 1e6 labels", ours.cpu_seconds, ours.json["each"], TARGET, agree)
