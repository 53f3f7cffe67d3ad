"""Certified spectra of the atlas's links at 6 digits, against the 10 seconds that each may take."""

import statistics
import tomllib
from collections.abc import Iterator

from harness import ROOT, Row, Run, program, run_once

ALLOWED_SECONDS = 10


def holds_estimates(certified: Run, estimated: Run) -> bool:
    """Each estimate lies in its enclosure, or above its lower bound."""
    for row, other in zip(certified.json["degrees"], estimated.json["degrees"], strict=True):
        number, estimate = row["xi_norm2"], other["xi_norm2"]["value"]
        if number["grade"] == "estimated":
            if not row["lower_bound"]["value"] <= estimate:
                return False
        elif abs(number["value"] - estimate) > float(number["error"]) + 1e-9 * estimate:
            return False
    return True


def rows() -> Iterator[Row]:
    atlas = tomllib.loads((ROOT / "tables" / "atlas.toml").read_text())
    seconds, agree, enclosed = {}, True, 0
    for model in atlas["sweep"]["model"]:
        words = ["spectrum", model, "-d", atlas["options"]["d"], "--threads", 1]
        run = run_once(program(*words, "--digits", 6, "--certify"))
        seconds[model] = run.cpu_seconds
        agree = agree and holds_estimates(run, run_once(program(*words)))
        enclosed += all(row["xi_norm2"]["grade"] != "estimated" for row in run.json["degrees"])
    slowest = max(seconds, key=seconds.__getitem__)
    median = statistics.median(seconds.values())
    count = f"{enclosed} of {len(seconds)} enclosed"
    yield Row(f"certify, the atlas's median ({count})", median, ALLOWED_SECONDS, 1, agree)
    yield Row(f"certify, its slowest: {slowest}", seconds[slowest], ALLOWED_SECONDS, 1, agree)
