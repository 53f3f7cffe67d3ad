#!/usr/bin/env python3
"""Shows that the audit can fail: it must catch each fault of scripts/audit_faults.toml.

A copy of the source is built in build/faulty, with every fault behind a switch, and one is switched
on at a time. A fault is caught if the audit finds a case wrong that is right without it.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from judges.case import Json

ROOT = Path(__file__).resolve().parents[1]
COPY = ROOT / "build" / "faulty"
FAULTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())["fault"]
SWITCH = """#ifndef GEGEN_FAULT_SWITCH
#define GEGEN_FAULT_SWITCH
#include <cstdlib>
inline bool is_planted(int fault) {
  static const char* const chosen = std::getenv("GEGEN_FAULT");
  return chosen != nullptr && std::atoi(chosen) == fault;
}
#endif
"""


def planted_sources() -> dict[str, str]:
    sources = {fault["file"]: SWITCH + (ROOT / fault["file"]).read_text() for fault in FAULTS}
    for number, fault in enumerate(FAULTS):
        if sources[fault["file"]].count(fault["right"]) != 1:
            sys.exit(f"{fault['file']} must hold this once: {fault['right']}")
        wrong = fault["wrong"].replace("FAULT", f"is_planted({number})")
        sources[fault["file"]] = sources[fault["file"]].replace(fault["right"], wrong)
    return sources


def build(sources: dict[str, str]) -> None:
    shutil.copytree(ROOT, COPY, ignore=shutil.ignore_patterns("build", ".*"), dirs_exist_ok=True)
    for name, text in sources.items():
        (COPY / name).write_text(text)
    script = "source scripts/packages.sh; build gegen -- -DGEGEN_TESTS=OFF"
    subprocess.run(["bash", "-ec", script], cwd=COPY, check=True)


def first_wrong(audit: str, fault: int | None, *options: object) -> Json:
    log = COPY / "audit.jsonl"
    log.unlink(missing_ok=True)
    words = [sys.executable, ROOT / "scripts" / "audit.py", COPY / "build" / "gegen", audit]
    words += ["--first-fault", "--log", log, *options]
    switch = {} if fault is None else {"GEGEN_FAULT": str(fault)}
    subprocess.run(list(map(str, words)), env=os.environ | switch, stdout=subprocess.DEVNULL)
    records = map(json.loads, log.read_text().splitlines())
    return next((record for record in records if record["verdict"] == "wrong"), None)


def first_caught(audit: str, fault: int, seed: int) -> Json:
    """A case that is wrong without the fault too shows nothing, and the search goes on."""
    while found := first_wrong(audit, fault, "--seed", seed):
        if not first_wrong(audit, None, "--seed", found["seed"], "--count", 1):
            break
        seed = found["seed"] + 1
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--check", action="store_true", help="only see that each can be planted")
    options = parser.parse_args()
    sources = planted_sources()
    if options.check:
        return 0
    build(sources)
    print("| fault | audit | caught at case | by |\n|---|---|--:|---|")
    missed = 0
    for number, fault in enumerate(FAULTS):
        found = first_caught(fault["audit"], number, options.seed)
        missed += not found
        how = f"{found['seed'] - options.seed + 1} | {found['faults'][0]}" if found else "missed |"
        print(f"| {fault['name']} | {fault['audit']} | {how} |", flush=True)
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
