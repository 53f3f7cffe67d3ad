"""Checks every #include against the layers of docs/architecture.md."""

import re
import sys
from pathlib import Path

RESTS_ON = {
    "core": [],
    "syntax": ["core"],
    "model": ["syntax"],
    "numeric": ["core"],
    "calculus": ["syntax", "numeric"],
    "basis": ["numeric"],
    "theory": ["model", "calculus", "basis"],
    "sim": ["model"],
    "verify": ["theory", "sim"],
    "report": ["core"],
    "api": ["verify", "report"],
    "cli": ["api"],
}
STANDARD_HEADER = re.compile(r"[a-z_]+")
FLINT_HEADER = re.compile(r"flint/|calcium/|arb|acb|gmp|mpfr")
INCLUDE = re.compile(r'^\s*#\s*include\s+([<"])(.+)[>"]', re.MULTILINE)


def reachable(layer: str) -> set[str]:
    return {layer}.union(*(reachable(lower) for lower in RESTS_ON[layer]))


def is_allowed(layer: str, header: str, ours: bool) -> bool:
    if ours:
        folder = header.split("/")[0]
        if header.endswith(".inc"):  # made by the build
            return True
        return folder == "gegen" or (layer != "public" and folder in reachable(layer))
    if layer in ("public", "core"):
        return STANDARD_HEADER.fullmatch(header) is not None
    return "numeric" in reachable(layer) or FLINT_HEADER.match(header) is None


def main() -> int:
    root = Path(__file__).resolve().parent.parent
    files = [(path, "public") for path in root.glob("include/gegen/*.hpp")]
    for folder in root.glob("src/*"):
        files += [(path, folder.name) for path in folder.rglob("*.[ch]pp")]
    faults = [
        f"{path.relative_to(root)}: the {layer} layer may not include {header}"
        for path, layer in files
        for bracket, header in INCLUDE.findall(path.read_text())
        if not is_allowed(layer, header, bracket == '"')
    ]
    print("\n".join(faults) or f"layering: {len(files)} files in order")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
