"""Checks every #include against the rooms of docs/architecture.md.

Each folder of src/ with sources is a room. It may include its own headers, the public ones, and
those of the rooms that it rests on, directly or through others.
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

RESTS_ON = {
    "core": "",
    "syntax": "core",
    "model": "syntax",
    "numeric": "core",
    "calculus": "syntax numeric",
    "basis": "numeric",
    "channel": "model calculus",
    "analysis": "channel",
    "expectation/problem": "analysis",
    "expectation/radial": "expectation/problem",
    "expectation/layout": "expectation/radial",
    "expectation/label": "expectation/layout",
    "expectation": "expectation/label",
    "expectation/joint": "basis expectation/radial",
    "expectation/smoothed": "expectation",
    "enclosure": "basis expectation/radial",
    "enclosure/cells": "enclosure",
    "theory/single_index": "enclosure/cells expectation expectation/joint",
    "theory/sharp": "theory/single_index",
    "theory/bayes": "theory/sharp expectation/smoothed",
    "theory/sgd": "theory/sharp",
    "theory/kernel": "theory/sharp",
    "theory/low_degree": "theory/single_index",
    "theory/equivariant": "theory/single_index",
    "theory/planted": "theory/low_degree",
    "theory/groups/hypercube": "theory/equivariant",
    "theory/groups/orthogonal": "theory/groups/hypercube",
    "theory/groups/finite/algebra": "syntax numeric",
    "theory/groups/finite/kernel": "theory/groups/finite/algebra theory/groups/hypercube",
    "theory/groups/finite": "theory/groups/finite/kernel theory/low_degree",
    "theory/groups": "theory/groups/orthogonal theory/groups/finite",
    "theory/deepsets": "theory/groups/orthogonal",
    "theory/matrix_spectral": "theory/groups/orthogonal theory/sharp",
    "theory/matrix_bayes": "theory/bayes theory/matrix_spectral",
    "sim/kernels": "core",
    "sim/data": "model sim/kernels",
    "sim/run": "sim/data",
    "sim/estimators": "sim/run",
    "sim/amp": "sim/estimators",
    "sim/deepsets": "model sim/kernels",
    "sim/planted": "sim/run",
    "algorithms": "theory/matrix_bayes theory/groups theory/sgd theory/kernel sim/amp",
    "verify/reader": "core",
    "verify": "algorithms theory/deepsets sim/deepsets verify/reader theory/planted sim/planted",
    "api": "verify",
    "api/single_index": "api",
    "api/multi_index": "api/single_index",
    "api/low_degree": "api/multi_index",
    "api/simulation": "api",
    "api/deepsets": "api",
    "api/planted": "api",
    "report": "model",
    "present": "report",
    "present/multi_index": "present",
    "present/single_index": "present/multi_index",
    "present/simulation": "present",
    "present/deepsets": "present",
    "present/sweep": "present",
    "command/sweep": "api present/sweep",
    "command": "command/sweep present/single_index present/simulation",
    "command/single_index": "command",
    "command/simulation": "command api/simulation present/simulation",
    "command/deepsets": "command/simulation command/single_index present/deepsets",
    "command/table": "command",
    "cli": "command",
}
STANDARD_HEADER = re.compile(r"[a-z_]+")
POSIX_HEADER = re.compile(r"(fcntl|pthread|unistd|xlocale|sys/[a-z]+)\.h")
FLINT_HEADER = re.compile(r"flint/|calcium/|arb|acb|gmp|mpfr")
INCLUDE = re.compile(r'^\s*#\s*include\s*([<"])([^>"]+)[>"]', re.MULTILINE)


def visible_rooms(rests_on: dict[str, str]) -> dict[str, set[str]]:
    """What each room may include. Raises CycleError, or KeyError for an unknown room."""
    below = {room: lower.split() for room, lower in rests_on.items()}
    visible: dict[str, set[str]] = {}
    for room in TopologicalSorter(below).static_order():
        visible[room] = {room}.union(*(visible[lower] for lower in below[room]))
    return visible


def is_allowed(root: Path, rooms: set[str], bracket: str, header: str) -> bool:
    """For a file that sees these rooms. A public header sees none."""
    folder = header.rpartition("/")[0]
    if folder == "gegen":
        return True
    if bracket == '"' or (root / "src" / header).is_file():
        return folder in rooms or (bool(rooms) and not folder and header.endswith(".inc"))
    if rooms == {"core"} and POSIX_HEADER.fullmatch(header):
        return True
    if rooms <= {"core"}:
        return STANDARD_HEADER.fullmatch(header) is not None
    return "numeric" in rooms or FLINT_HEADER.match(header) is None


def faults(root: Path, rests_on: dict[str, str]) -> Iterator[str]:
    try:
        visible = visible_rooms(rests_on)
    except CycleError as cycle:
        yield f"these rooms rest on each other: {' < '.join(cycle.args[1])}"
        return
    except KeyError as unknown:
        yield f"a room rests on {unknown}, which is no room"
        return
    visible["../include/gegen"] = set()
    for path in sorted([*root.glob("include/**/*.hpp"), *root.glob("src/**/*.[ch]pp")]):
        name = path.relative_to(root)
        room = f"../{name.parent.as_posix()}".removeprefix("../src/")
        if room not in visible:
            yield f"{name}: its folder is no room; say in check_layers.py what it rests on"
            continue
        for bracket, header in INCLUDE.findall(path.read_text()):
            if not is_allowed(root, visible[room], bracket, header):
                yield f"{name}: its room may not include {header}"
            elif header == "fmt/core.h":
                yield f"{name}: include fmt/format.h; from fmt 12 on, {header} cannot format"


def main() -> int:
    found = list(faults(Path(__file__).resolve().parent.parent, RESTS_ON))
    print("\n".join(found) or f"layering: {len(RESTS_ON)} rooms in order")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
