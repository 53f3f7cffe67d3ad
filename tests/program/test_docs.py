"""What the README and the manual show must work."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", filter(blocks, PAGES), ids=lambda page: page.name)
def test_the_examples_run(gegen, page):
    names, output = {}, ""
    for language, code in blocks(page):
        if language == "sh":
            for program, *words in (shlex.split(line, comments=True) for line in code.splitlines()):
                if program in ("gegen", "scripts/run"):
                    output = gegen(*words).stdout
                else:
                    assert (ROOT / program).exists()
        elif language == "python":
            exec(code, names)
        elif language == "toml":
            Path("spec.toml").write_text(code)
        elif language == "cpp":
            assert code == (ROOT / "tests" / "consumer" / "consumer.cpp").read_text()
        else:
            assert set(code.splitlines()) <= set(output.splitlines())


def test_the_links_lead_somewhere():
    for page in PAGES:
        for path, heading in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", page.read_text()):
            assert (page.parent / path).exists(), page
            if heading:
                assert (
                    f"# {heading.replace('-', ' ')}\n" in (page.parent / path).read_text().lower()
                )
