"""A file of runs against one with a quarter of its rows, each row at an m of its own."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import Row, Run, gegen

CLAIMS: dict[str, list[object]] = {
    "spectral": ["--algorithm", "spectral", "--degree", 1],
    "sgd": ["--algorithm", "sgd", "--rate", "1/d", "--start", "random"],
}
# Linear growth gives 1 or more, and quadratic growth 1/4.
LINEAR = 0.8


def checked(claim: list[object], count: int) -> Run:
    with TemporaryDirectory() as folder:
        path = Path(folder, "runs.csv")
        ms = ",".join(str(100 + i * 10_000 // count) for i in range(count))
        gegen(
            "simulate",
            *claim[1:],
            "tanh(g)",
            "-d",
            500,
            "-m",
            ms,
            "--trials=1",
            f"--out={path}",
            "--resume",
        )
        return gegen("verify", path, "--model", "tanh(g)", *claim)


def rows() -> Iterator[Row]:
    for name, claim in CLAIMS.items():
        few, many = checked(claim, 2500), checked(claim, 10_000)
        agree = few.json["verdict"] == many.json["verdict"] == "pass"
        job = f"verify {name}: 10,000 distinct m, against four times 2500"
        yield Row(job, many.cpu_seconds, 4 * few.cpu_seconds, LINEAR, agree)
        yield Row(job, many.megabytes, 4 * few.megabytes, LINEAR, agree, "MB")
