"""What users stored with a release must open in every later one."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

STORED = Path(__file__).resolve().parents[1] / "stored"


def stored(pattern):
    paths = sorted(STORED.glob(pattern))
    return pytest.mark.parametrize("path", paths, ids=[str(p.relative_to(STORED)) for p in paths])


def shape(node, path=""):
    """Each path into the JSON, with the type that it leads to."""
    if isinstance(node, dict):
        return {x for key, child in node.items() for x in shape(child, f"{path}.{key}")}
    if isinstance(node, list):
        return {x for child in node for x in shape(child, f"{path}[]")}
    return {(path, float if type(node) is int else type(node))} if node is not None else set()


@stored("*/*.json")
def test_a_command_keeps_its_flags_and_keys(gegen, path):
    sample = json.loads(path.read_text())
    assert shape(sample["output"]) <= shape(gegen.json(*sample["run"]))


@stored("*/*.toml")
def test_a_table_spec_still_runs(gegen, path):
    assert (
        gegen("table", path, "--format", "markdown").stdout == path.with_suffix(".md").read_text()
    )


@stored("*/runs.csv")
def test_a_run_file_is_read_and_resumed_whole(gegen, path):
    shutil.copy(path, "runs.csv")
    checked = gegen.json("verify", "runs.csv", "--model", "abs(g)", "--algorithm", "spectral")
    assert checked["runs"] == 6
    run = ["simulate", "spectral", "abs(g)", "-d", 100, "-m", "200,400", "--trials", 4]
    gegen(*run, "--out", "runs.csv", "--resume")
    resumed = Path("runs.csv").read_text()
    assert resumed.startswith(path.read_text())
    assert resumed.count("\n") == path.read_text().count("\n") + 2


@stored("*/runs-*.csv")
def test_a_run_file_is_read_and_resumed_with_the_settings_that_it_names(gegen, path):
    shutil.copy(path, "runs.csv")
    algorithm, model, *options = shlex.split(path.read_text().splitlines()[1])[3:]
    claim = ["--algorithm", algorithm, "--model", model, *options[: options.index("--level")]]
    assert gegen.json("verify", "runs.csv", *claim, "--effort", 0.1)["runs"] == 6
    points = ["-d", 20, "-m", "40,80", "--trials", 4]
    gegen("simulate", algorithm, model, *options, *points, "--out", "runs.csv", "--resume")
    resumed = Path("runs.csv").read_text()
    assert resumed.startswith(path.read_text())
    assert resumed.count("\n") == path.read_text().count("\n") + 2
