"""Runs clang-tidy on the units of build/, except those that have passed and not changed since."""

import hashlib
import json
import os
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("BUILD", "build")
PASSED = BUILD / "tidy"
# Before version 22 clang-tidy also walks the system's headers, which takes most of its time.
TIDY = shutil.which("clang-tidy-22") or "clang-tidy"
FOR_GCC_ALONE = [
    "unknown-warning-option",
    "ignored-optimization-argument",
    "unused-command-line-argument",
    "deprecated-declarations",  # Clang reports one inside GCC 12's std::inplace_merge.
]


def output_of(words: list[str], folder: str | Path = ROOT) -> str:
    return subprocess.run(words, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def fingerprint(unit: dict[str, str], linter: str) -> str:
    """Of the linter, the unit's flags and every file that it reads."""
    words = shlex.split(unit["command"])
    words[words.index("-o") + 1] = "-"
    rule = output_of([*words, "-M"], unit["directory"]).replace("\\\n", " ")
    digest = hashlib.sha256((linter + unit["command"]).encode())
    for name in shlex.split(rule)[1:]:
        digest.update(Path(unit["directory"], name).read_bytes())
    return digest.hexdigest()


def passes(unit: dict[str, str], linter: str) -> bool:
    mark = PASSED / fingerprint(unit, linter)
    if mark.exists():
        return True
    words = [TIDY, "-p", str(BUILD), "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
    words += [f"--extra-arg=-Wno-{warning}" for warning in FOR_GCC_ALONE]
    done = subprocess.run([*words, unit["file"]], capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout, done.stderr, flush=True)
        return False
    mark.touch()
    return True


def main() -> int:
    PASSED.mkdir(exist_ok=True)
    linter = output_of([TIDY, "--version"]) + (ROOT / ".clang-tidy").read_text()
    units = {u["file"]: u for u in json.loads((BUILD / "compile_commands.json").read_text())}
    with ThreadPoolExecutor(int(os.environ.get("JOBS", os.cpu_count() or 1))) as pool:
        failed = list(pool.map(lambda unit: passes(unit, linter), units.values())).count(False)
    print(f"clang-tidy: {failed} of {len(units)} units have faults")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
