"""The stubs are current and true, and the examples run and have the right types."""

import ast
import doctest
import inspect
import json
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import matplotlib
import pytest

import gegen
from gegen._arguments import COMMANDS
from gegen._fields import RESULTS, SHAPES, ListOf
from gegen._keywords import CHOICES

matplotlib.use("agg")
ROOT = Path(__file__).resolve().parents[2]
CALLS = Path(__file__).with_name("calls.txt").read_text().splitlines()
LEAVES = {"None": type(None), "int": int, "float": float, "bool": bool, "str": str}
LEAVES |= {"Value": gegen.Value, "Formula": gegen.Formula}


def test_the_stubs_are_current():
    stubs = runpy.run_path(ROOT / "scripts" / "python_stubs.py")["stubs"]()
    # As syntax trees, since another version of ruff may lay them out differently.
    stale = [
        name
        for name, text in stubs.items()
        if ast.dump(ast.parse((ROOT / "python/gegen" / name).read_text()))
        != ast.dump(ast.parse(text))
    ]
    assert not stale, "run scripts/python_stubs.py"


def mistakes(node, union, path, seen):
    """Where a part of a result is not what the list of fields says."""
    if isinstance(node, gegen.Records):
        lists = [member.items for member in union if isinstance(member, ListOf)]
        found = [
            [one for item in node for one in mistakes(item, items, f"{path}[]", seen)]
            for items in lists
        ]
        return min(found, key=len, default=[f"{path} is a list"])
    if not isinstance(node, gegen.Record):
        if isinstance(node, gegen.Formula | gegen.Value):
            node.to_sympy(**({"bound": True} if isinstance(node, str) else {}))
        fits = any(type(node) is LEAVES.get(member) for member in union)
        return [] if fits else [f"{path} is {node!r}"]
    name = type(node).__name__
    if name not in union:
        return [f"{path} is a {name}"]
    if name == "AnyRecord":
        return []
    fields, keys = SHAPES[name].fields, node.keys()
    seen.update((key, fields[key].meaning) for key in keys if key in fields)
    found = [f"{path}.{key} is not listed" for key in keys if key not in fields]
    for key in fields.keys() & keys:
        found += mistakes(node[key], fields[key].type, f"{path}.{key}", seen)
    return found


def call(line):
    name, _, rest = line.partition(":")
    words = [
        word.replace("{runs}", str(ROOT / "tests/reference/runs")) for word in shlex.split(rest)
    ]
    options = dict(word.split("=", 1) for word in words if re.match(r"\w+=", word))
    return gegen.run(name, *(word for word in words if not re.match(r"\w+=", word)), **options)


@pytest.mark.filterwarnings("ignore::gegen.AccuracyWarning")
def test_the_fields_are_those_of_the_results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    seen, found = set(), []
    for line in CALLS:
        result = call(line)
        found += mistakes(result, [type(result).__name__], line.partition(":")[0], seen)
    assert sorted(set(found)) == []
    assert {line.partition(":")[0] for line in CALLS} == COMMANDS.keys() == RESULTS.keys()
    # These need a call that is slow.
    rare = {
        "ties_are_of_bounds",
        "sample_exponent_is_bound",
        "runtime_exponent_is_bound",
        "is_bound",
    }
    rare |= {"first_m", "last_m"}
    listed = {(key, f.meaning) for shape in SHAPES.values() for key, f in shape.fields.items()}
    assert sorted(one for one in listed - seen if one[0] not in rare) == []


def test_a_wrong_field_would_be_noticed():
    result = gegen.basis.dimension(d=3, l=2)
    result._fields |= {"extra": 1, "degree": None}
    assert sorted(mistakes(result, ["Dimension"], "", set())) == [
        ".degree is None",
        ".extra is not listed",
    ]


RUNS = "{runs}/d-alpha.csv model=abs(g) algorithm=spectral"
REFUSED = {
    "curve algorithm": "curve: model=g",
    "simulate algorithm": "simulate: model=g d=9 m=9",
    "verify algorithm": "verify: {runs}/d-alpha.csv model=g",
    "planted kind": "planted: d=9 degree=2",
    "transform weights": "transform: g l=1",
    "null": "align: g d=9",
    "loss": "curve: sgd g",
    "deepsets flow loss": "deepsets flow: r0=0.1",
    "deepsets flow method": "deepsets flow: r0=0.1",
    "deepsets simulate loss": "deepsets simulate: ",
    "verify level": "verify: ",
    "verify shared-data": f"verify: {RUNS}",
    "verify only": "verify: ",
}


def has_a_curve(algorithm):
    try:
        return bool(gegen.curve(algorithm, "g", d=10, alpha=1, digits=2))
    except gegen.InputError:
        return False


@pytest.mark.parametrize("option", CHOICES)
def test_the_choices_are_those_that_a_refusal_lists(option):
    with pytest.raises(gegen.InputError) as caught:
        call(f"{REFUSED[option]} {option.split()[-1].replace('-', '_')}=zzz")
    listed = re.search(r"(?:one of|must be) ((?:[\w-]+(?:, | or ))+[\w-]+), not", str(caught.value))
    choices = set(re.split(", | or ", listed[1])) - {"true", "false"}
    if option == "curve algorithm":
        choices = {one for one in choices if has_a_curve(one)}
    assert choices == set(CHOICES[option])


def public_functions():
    everything = {name: getattr(gegen, name) for name in gegen.__all__}
    for module in (gegen.basis, gegen.deepsets, gegen.laws):
        everything |= {
            f"{module.__name__}.{name}": one
            for name, one in vars(module).items()
            if getattr(one, "__module__", "") == module.__name__ and name[0] != "_"
        }
    return {name: one for name, one in everything.items() if inspect.isfunction(one)}


DOCUMENTED = public_functions() | {
    one.__qualname__: one
    for one in (
        *(gegen.Records, gegen.Result.plot, gegen.Transform.__call__),
        *(gegen.Value.to_sympy, gegen.Formula.to_sympy),
    )
}


@pytest.mark.parametrize("name", DOCUMENTED)
def test_each_docstring_has_an_example_that_runs(name):
    text = inspect.getdoc(DOCUMENTED[name])
    example = doctest.DocTestParser().get_doctest(text, {"gegen": gegen}, name, None, None)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted > 0 and failed == 0
    assert not re.search(r"(?<![\w-])--[a-z]| -[a-zA-Z]\b", text.partition(">>>")[0])


def examples():
    for name, one in DOCUMENTED.items():
        parts = doctest.DocTestParser().get_examples(inspect.getdoc(one))
        yield name, "import gegen\n" + "".join(part.source for part in parts)
    for page in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]:
        blocks = re.findall(r"^```python\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
        yield str(page.relative_to(ROOT)), "\n".join(blocks)
    for notebook in (ROOT / "examples").glob("*.ipynb"):
        cells = json.loads(notebook.read_text())["cells"]
        code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
        yield notebook.name, "\n".join(code)


# Each line with a code must be refused for that reason, and no other line may be.
MISUSE = """\
from typing import assert_type
import numpy
from numpy.typing import NDArray
import gegen
gegen.spectrum("g", d=10, max_degre=3)  # call-overload
gegen.spectrum("g", d=10, certify="yes")  # call-overload
gegen.curve("spectrall", "g")  # call-overload
gegen.planted("clique", d=10)  # call-overload
gegen.spectrum("g", d=10).degree  # attr-defined
gegen.spectrum("g", d=10).degrees[0].xi_norm  # attr-defined
gegen.spectrum("g", d=10).degrees.xi_norm  # attr-defined
gegen.spectrum("g", d=10).degrees[0].xi_norm2.decimal  # union-attr
gegen.spectrum("g", d=[10, 20]).degrees  # attr-defined
gegen.curve("amp", "s*g", set={"s": [1, 2]}).sweep[0].treshold  # attr-defined
gegen.basis.dimension(d="d", l=2).dimension.decimal  # attr-defined
assert_type(gegen.curve("amp", "s*g", set={"s": 1}, alpha=[1, 2]), gegen.results.Curve)
assert_type(gegen.curve("amp", numpy.tanh).points.overlap2, NDArray[numpy.float64])
assert_type(gegen.predict("g", d=numpy.arange(3, 9)), gegen.results.PredictionSweep)
assert_type(gegen.predict("g", d=[3, 4]).sweep.sample_optimal.samples, NDArray[numpy.float64])
assert_type(gegen.basis.dimension(d=1e3, l=2).dimension, gegen.Value)
"""


def test_mypy_accepts_the_examples_and_refuses_misuse(tmp_path):
    files = {re.sub(r"\W", "_", name) + "_example.py": code for name, code in examples() if code}
    for name, code in (files | {"misuse.py": MISUSE}).items():
        (tmp_path / name).write_text(code)
    cache = Path(gegen.__file__).parents[2] / "mypy"
    command = [sys.executable, "-m", "mypy", "--strict", f"--cache-dir={cache}", str(tmp_path)]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    errors = [line for line in output.splitlines() if ": error:" in line]
    assert not (wrong := [line for line in errors if "misuse.py:" not in line]), "\n".join(wrong)
    refused = dict(re.findall(r"misuse\.py:(\d+): error: .*\[([\w-]+)\]", output))
    lines = enumerate(MISUSE.splitlines(), 1)
    expected = {str(number): line.split("# ")[1] for number, line in lines if "# " in line}
    assert refused == expected
