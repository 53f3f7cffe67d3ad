#!/usr/bin/env python3
"""Holds every command against an independent judge: scripts/audit.py PROGRAM [AUDIT ...].

The cases are seeded, and scripts/judges has the judges. It exits with 1 if an error bar is
exceeded, a proof or a headline is wrong, a run fails, or under 99% of the cases are answered.
"""

import argparse
import importlib
import json
import multiprocessing
import os
import pkgutil
import shlex
import sys
import time
from collections import Counter
from functools import cache

import judges
from judges.case import Audit, Case, Json, Unanswered, Undecided

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Before a judge imports NumPy: each job has one core.
ANSWERED = 0.99
COLUMNS = [
    "cases",
    "answered",
    "wrong",
    "failed",
    "judged",
    "numbers",
    "sharp",
    "proofs",
    "invariances",
]


@cache
def audits() -> dict[str, Audit]:
    names = [module.name for module in pkgutil.walk_packages(judges.__path__, "judges.")]
    lists = [getattr(importlib.import_module(name), "AUDITS", []) for name in names]
    return {audit.name: audit for listed in lists for audit in listed}


def hear(task: tuple[str, str, int]) -> Json:
    case, start = Case(*task), time.process_time()
    try:
        audits()[case.audit].judge(case)
    except (Unanswered, Undecided) as reason:
        case.remark = str(reason)
    except Exception as error:
        case.faults.append(f"the judge could not read the answer: {error!r}")
    record = {key: value for key, value in vars(case).items() if key not in ("program", "rng")}
    return record | {"verdict": case.verdict, "judge_seconds": time.process_time() - start}


def tally(records: list[Json]) -> Counter[str]:
    total: Counter[str] = Counter()
    for record in records:
        counts = Counter(record["counts"])
        total.update(counts)
        total.update(["cases", record["verdict"]])
        total["judged"] += counts["numbers"] + counts["proofs"] > 0
    return total


def print_table(records: list[Json]) -> None:
    print("| audit |", " | ".join(COLUMNS), "|\n|---|" + "--:|" * len(COLUMNS))
    names = sorted({record["audit"] for record in records})
    rows = {name: tally([r for r in records if r["audit"] == name]) for name in names}
    for name, row in (rows | {"all": tally(records)}).items():
        print(f"| {name} |", " | ".join(str(row[column]) for column in COLUMNS), "|")


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("names", nargs="*", metavar="AUDIT", help="by default all")
    parser.add_argument("--count", type=int, help="cases of each audit; by default a full run")
    parser.add_argument("--seed", type=int, default=0, help="that of each audit's first case")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--log", default=os.devnull, help="gets a line of JSON for each case")
    parser.add_argument("--first-fault", action="store_true", help="stop at a wrong answer")
    options = parser.parse_args()
    if unknown := set(options.names) - set(audits()):
        parser.error(f"{', '.join(unknown)}: the audits are {', '.join(audits())}")
    return options


def main() -> int:
    options = read_options()
    sizes = {name: options.count or audits()[name].cases for name in options.names or audits()}
    # The audits advance together, so that a run that is cut short has sampled them all.
    order = sorted((i / size, name, i) for name, size in sizes.items() for i in range(size))
    tasks = [(options.program, name, options.seed + i) for _, name, i in order]
    records = []
    with multiprocessing.Pool(options.jobs) as pool, open(options.log, "w") as log:
        for record in pool.imap_unordered(hear, tasks):
            records.append(record)
            print(json.dumps(record), file=log, flush=True)
            if record["verdict"] != "answered":
                print("{audit} {seed} {verdict}:".format(**record), shlex.join(record["words"]))
                for line in record["faults"][:3] or record["remark"].splitlines()[:1]:
                    print("   ", line)
                sys.stdout.flush()
            if record["faults"] and options.first_fault:
                break
    print_table(records)
    total = tally(records)
    return int(total["wrong"] + total["failed"] > 0 or total["answered"] < ANSWERED * len(records))


if __name__ == "__main__":
    sys.exit(main())
