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
SILENCED = [
    "unknown-warning-option",
    "ignored-optimization-argument",
    "unused-command-line-argument",
    "deprecated-declarations",  # Clang reports one inside GCC 12's std::inplace_merge.
]
Unit = dict[str, str]


def output_of(words: list[str], folder: str | Path = ROOT) -> str:
    return subprocess.run(words, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def fingerprint(unit: Unit, linter: str) -> str:
    """Of the linter, the unit's flags and every file that it reads."""
    words = shlex.split(unit["command"])
    words[words.index("-o") + 1] = "-"
    rule = output_of([*words, "-M"], unit["directory"]).replace("\\\n", " ")
    digest = hashlib.sha256((linter + unit["command"]).encode())
    for name in shlex.split(rule)[1:]:
        digest.update(Path(unit["directory"], name).read_bytes())
    return digest.hexdigest()


def joined(units: list[Unit]) -> Unit:
    """One unit that includes them all, and so parses their headers once. It has the flags of the
    one with the most."""
    file = PASSED / "library.cpp"
    file.write_text("".join(f'#include "{unit["file"]}"\n' for unit in units))
    return max(units, key=lambda unit: len(unit["command"])) | {"file": str(file)}


def passes(units: list[Unit]) -> bool:
    unit = joined(units) if len(units) > 1 else units[0]
    flags = shlex.split(unit["command"])
    flags = flags[1 : flags.index("-o")] + [f"-Wno-{warning}" for warning in SILENCED]
    words = [TIDY, "--quiet", f"--config-file={ROOT / '.clang-tidy'}", unit["file"], "--", *flags]
    done = subprocess.run(words, cwd=unit["directory"], capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout, done.stderr, flush=True)
        return False
    for one in units:
        Path(one["mark"]).touch()
    return True


def main() -> int:
    PASSED.mkdir(exist_ok=True)
    linter = output_of([TIDY, "--version"]) + (ROOT / ".clang-tidy").read_text()
    units = {u["file"]: u for u in json.loads((BUILD / "compile_commands.json").read_text())}
    for unit in units.values():
        unit["mark"] = str(PASSED / fingerprint(unit, linter))
    changed = [unit for unit in units.values() if not Path(unit["mark"]).exists()]
    library = [unit for unit in changed if Path(unit["file"]).parent.name == "units"]
    jobs = [job for job in [library, *([unit] for unit in changed if unit not in library)] if job]
    with ThreadPoolExecutor(int(os.environ.get("JOBS", os.cpu_count() or 1))) as pool:
        failed = list(pool.map(passes, jobs)).count(False)
    print(f"clang-tidy: {len(changed)} of {len(units)} units read, and {failed} runs found faults")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
