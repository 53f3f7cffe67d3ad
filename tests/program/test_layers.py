"""The layer check must be able to fail."""

import runpy
from pathlib import Path

import pytest

faults = runpy.run_path(Path(__file__).resolve().parents[2] / "scripts/check_layers.py")["faults"]
ROOMS = {"core": "", "numeric": "core", "sim": "core", "a/low": "numeric", "a/high": "a/low"}


def check(root, name, text):
    for path, content in {"src/a/high/top.hpp": "", name: text}.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(content)
    return list(faults(root, ROOMS))


def test_a_room_sees_all_that_is_below_it(tmp_path):
    headers = ['"a/high/top.hpp"', '"a/low/x.hpp"', '"core/x.hpp"', '"gegen/x.hpp"', "<arb.h>"]
    assert check(tmp_path, "src/a/high/x.cpp", "".join(f"#include {h}\n" for h in headers)) == []


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("src/a/low/x.cpp", '"a/high/top.hpp"'),
        ("src/a/low/x.cpp", "<a/high/top.hpp>"),
        ("src/a/low/x.cpp", '"../high/top.hpp"'),
        ("src/sim/x.cpp", '"numeric/ball.hpp"'),
        ("src/sim/x.cpp", "<flint/fmpz.h>"),
        ("src/core/x.hpp", "<fmt/core.h>"),
        ("include/gegen/x.hpp", '"core/x.hpp"'),
        ("include/gegen/x.hpp", "<gmp.h>"),
    ],
)
def test_an_include_from_above_or_beside_is_a_fault(tmp_path, name, header):
    assert check(tmp_path, name, f"#include {header}  // why\n") == [
        f"{name}: its room may not include {header[1:-1]}"
    ]


@pytest.mark.parametrize("name", ["src/a/low/new/x.cpp", "src/a/x.hpp", "src/x.cpp"])
def test_an_unknown_folder_is_a_fault(tmp_path, name):
    (fault,) = check(tmp_path, name, "")
    assert "no room" in fault


def test_the_rooms_must_have_an_order(tmp_path):
    assert "rest on each other" in next(faults(tmp_path, ROOMS | {"core": "a/high"}))
    assert "'b', which is no room" in next(faults(tmp_path, ROOMS | {"sim": "b"}))
