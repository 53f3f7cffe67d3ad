import math
import sys
import tomllib
from collections.abc import Iterable, Iterator

from harness import ROOT, Row, baseline, gegen, in_process, run, script

LINKS = {
    "tanh": "tanh(g) + 0.5*noise",
    "abs": "abs(g) + 0.3*noise",
    "bump": "g^2*exp(-g^2) + 0.05*noise",
    "he3": "g*(g^2 - 3) + noise",
}


def agree(ours: Iterable[float], theirs: list[float]) -> bool:
    return all(
        math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-20) for a, b in zip(ours, theirs, strict=True)
    )


def rows() -> Iterator[Row]:
    for name, model in LINKS.items():
        repeats = 100 if name == "he3" else 3000
        grid = baseline("spectrum_numpy.py", "--link", name, "--repeats", repeats)
        values = grid.json["xi_squared"]
        call = in_process("spectrum", model, 100, repeats)
        yield Row(
            f"spectrum in process, {name}",
            call.cpu_seconds,
            grid.cpu_seconds,
            2,
            agree(map(float, call.output.split()[1:]), values),
        )
        for digits, other, target in [
            (10, run(script("spectrum_numpy.py", "--link", name)), 5),
            (30, grid, 1 / 2000),
        ]:
            if digits == 30 and name != "tanh":
                continue
            whole = gegen(
                "spectrum", model, "-d", 100, *(["--digits", digits] if digits > 10 else [])
            )
            same = agree((row["xi_norm2"]["value"] for row in whole.json["degrees"]), values)
            yield Row(
                f"spectrum as a process, {name}, {digits} digits",
                whole.cpu_seconds,
                other.cpu_seconds,
                target,
                same and whole.megabytes < 200,
            )
    small, large = (gegen("spectrum", LINKS["abs"], "-d", d).cpu_seconds for d in (100, "1e9"))
    yield Row("spectrum at d = 1e9, against d = 100", large, small, 1 / 3)

    atlas = tomllib.loads((ROOT / "tables" / "atlas.toml").read_text())["sweep"]["model"]
    seconds, model = max(
        (gegen("predict", model, "-d", 1000).cpu_seconds, model) for model in atlas
    )
    imports = run([sys.executable, "-c", "import numpy, scipy.integrate, scipy.special"])
    yield Row(
        f"predict on the atlas's slowest link, `{model}`, against importing SciPy",
        seconds,
        imports.cpu_seconds,
        5,
    )
