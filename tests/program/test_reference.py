"""The manual's reference is what its sources give today."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
REFERENCE = ROOT / "docs" / "reference"


def test_the_reference_is_current(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts" / "reference", tmp_path], check=True)
    fresh, committed = (
        {page.name: page.read_bytes() for page in folder.iterdir()}
        for folder in (tmp_path, REFERENCE)
    )
    stale = sorted({name for name, _ in fresh.items() ^ committed.items()})
    package = os.environ.get("PYTHONPATH", "")
    assert not stale, (
        f"docs/reference is out of date: {', '.join(stale)}. To write it again, run\n"
        f"PYTHONPATH={package} {sys.executable} {ROOT / 'scripts' / 'reference'}"
    )


def words_of(text):
    return " ".join(re.findall(r"[^\W_]+", text))


@pytest.mark.parametrize(
    "header", sorted((ROOT / "include" / "gegen").glob("*.hpp")), ids=lambda h: h.name
)
def test_no_public_comment_of_a_header_is_lost(header):
    page = words_of(
        re.sub(r"\[([\w.-]+)\]\(\.\./\1\)", r"docs/\1", (REFERENCE / "cpp.md").read_text())
    )
    public = re.sub(r"^ private:.*?^};", "", header.read_text(), flags=re.MULTILINE | re.DOTALL)
    comments = re.findall("///<?(.*)", public)
    assert [comment for comment in comments if words_of(comment) not in page] == []


def test_each_option_of_the_help_is_in_its_section(gegen):
    opening, *sections = (REFERENCE / "commands.md").read_text().split("\n## ")
    assert len(sections) > 20
    for section in sections:
        name = section.partition("\n")[0]
        flags = re.findall(r"^ +(?:-\w, ?)?(--[\w-]+)", gegen(*name.split(), "--help").stdout, re.M)
        missing = {flag for flag in flags if f"`{flag}`" not in opening + section}
        assert missing == {"--help"}, name
