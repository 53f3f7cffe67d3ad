import tempfile
from collections.abc import Iterator

from harness import ROOT, Row, baseline, gegen, in_process, run


def rows() -> Iterator[Row]:
    theirs = baseline("deepsets_numpy.py", "sample")
    ours = in_process("haar")
    worst = max(float(ours.output.split()[1]), theirs.json["worst_second_moment_error"])
    yield Row("CUE power sums", ours.cpu_seconds, theirs.cpu_seconds, 5, worst < 0.025)

    theirs = baseline("deepsets_numpy.py", "train", "--dtype", "complex64")
    ours = gegen("deepsets", "simulate", "--runs", 1, "--loss", "correlation", "--threads", 1)
    final = ours.json["runs"][0]["final"]
    same = abs(final["r"] - theirs.json["r"]) < 0.05 and abs(final["v"] - theirs.json["v"]) < 0.02
    yield Row("DeepSets experiment", ours.cpu_seconds, theirs.cpu_seconds, 2, same)
    yield Row("DeepSets experiment: memory", ours.megabytes, 500, 1, unit="MB")

    # A proof against doubles, which at this seed still hold seven digits.
    ours = gegen("deepsets", "model", "-N", 100)
    with tempfile.NamedTemporaryFile("w") as instance:
        print(ours.output, file=instance, flush=True)
        theirs = baseline("deepsets_range_numpy.py", instance.name)
    same = all(
        abs(ours.json[key]["value"] / theirs.json[key] - 1) < 1e-5
        for key in ("delta", "condition_number")
    )
    yield Row("DeepSets model, N = 100", ours.cpu_seconds, theirs.cpu_seconds, 0.08, same)

    gap = ["gap", "-q", "-b", ROOT / "bench" / "baselines" / "power_sums.g"]
    theirs = run(gap, lambda one: float(one.json["table_seconds"] + one.json["product_seconds"]))
    ours = gegen("powersum", "--gram", 20, "-N", 10)
    same = sum(map(sum, ours.json["gram"])) == int(theirs.json["gram_sum"])
    yield Row("Gram matrix at weight 20", ours.cpu_seconds, theirs.cpu_seconds, 5, same)
