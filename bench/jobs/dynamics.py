"""SGD from a random start: a large dimension against a small one, and against simulating it."""

from collections.abc import Iterator

from harness import Row, gegen

CASES = [("tanh(g)", "1/d"), ("g^2", "0.03/d"), ("he(3, g)", "0.02/d^1.5")]
# The aim is the same time, within the drift of a shared machine.
AS_FAST = 0.9


def rows() -> Iterator[Row]:
    for link, rate in CASES:
        run = ["sgd", f"{link} + 0.1*noise", "--loss", "squared", "--transform", "y"]
        run += ["--activation", link, "--rate", rate, "--start", "random"]
        small, large = (gegen("curve", *run, "-d", d) for d in (256, 65536))
        yield Row(f"{link}: d = 65536, against 256", large.cpu_seconds, small.cpu_seconds, AS_FAST)
        simulated = gegen("simulate", *run, "-d", 256, "--find-m", "--trials", 200)
        median = simulated.json["points"][0]["hitting_time"]
        yield Row(
            f"{link}: the whole law at d = 256, against 200 runs of the chain",
            small.cpu_seconds,
            simulated.cpu_seconds,
            0,
            abs(small.json["hitting_time"]["value"] - median["value"]) <= float(median["error"]),
        )
