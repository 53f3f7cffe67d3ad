"""A sweep of 100 rows against 100 single calls in one process, in the CPU time of all threads."""

from collections.abc import Iterator

from harness import Row, built, in_turns, median_of, printed_seconds

JOBS = [
    ("curve", "abs(g) + sigma*noise", "threshold", "algorithm", "spectral"),
    ("predict", "tanh(g) + sigma*noise", "degrees.0.xi_norm2", "d", 1000),
    ("spectrum", "tanh(g) + sigma*noise", "degrees.0.xi_norm2", "d", 100),
]
# The two do the same work. A shared machine's speed drifts, and each thread fills its own caches.
AS_FAST = 0.9


def rows() -> Iterator[Row]:
    program = built("sweep")
    for job in JOBS:
        runs = in_turns(
            *([program, *way, *job] for way in [("calls", 1), ("rows", 1), ("rows", 0)])
        )
        calls, *sweeps = (median_of(one, printed_seconds) for one in runs)
        for sweep, cores in zip(sweeps, ["one core", "all cores"], strict=True):
            yield Row(
                f"{job[0]}: 100 rows on {cores}, against 100 calls",
                sweep.cpu_seconds,
                calls.cpu_seconds,
                AS_FAST,
                sweep.output.split()[1:] == calls.output.split()[1:],
            )
