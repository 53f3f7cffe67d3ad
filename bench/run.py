#!/usr/bin/env python3
"""Runs gegen and the baselines side by side: bench/run.py [AREA ...].

An area is a file in bench/jobs with a function rows() that yields harness.Row.
"""

import importlib
import subprocess
import sys

from harness import ROOT


def main(areas: list[str]) -> int:
    subprocess.run([ROOT / "scripts" / "run", "--version"], check=True, stdout=sys.stderr)
    subprocess.run(["cmake", "-DGEGEN_TESTS=ON", ROOT / "build"], check=True, stdout=sys.stderr)
    print("| job | gegen | baseline | ratio | target | verdict |\n|---|--:|--:|--:|--:|---|")
    all_hold = True
    for area in areas or sorted(path.stem for path in (ROOT / "bench" / "jobs").glob("*.py")):
        for row in importlib.import_module(f"jobs.{area}").rows():
            ratio = row.baseline / row.ours
            verdict = "holds" if ratio >= row.target else "short"
            verdict = verdict if row.agree else "answers differ"
            all_hold &= verdict == "holds"
            print(
                f"| {row.job} | {row.ours:.3g} {row.unit} | {row.baseline:.3g} {row.unit} "
                f"| {ratio:.3g} | {row.target:.3g} | {verdict} |",
                flush=True,
            )
    return 0 if all_hold else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
