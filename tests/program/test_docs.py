"""What the README and the manual show must work.

A page's code blocks run in order, in one folder. A command may end in `> FILE`, or in the comment
`# exits with N`. A block of `text` holds lines of the last command's output, where … stands for
the rest of a line. In `text sampled` the numbers need only be close, as they rest on random draws
and on the processor's rounding.
"""

import os
import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e-?\d+)?")

# On a busy machine, the threads of NumPy's BLAS only slow the tutorial's small matrices down.
os.environ["OPENBLAS_NUM_THREADS"] = "1"


def blocks(page):
    return re.findall(r"^```([\w ]+)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def name_of(page):
    return str(page.relative_to(ROOT))


def output_of(gegen, words, status):
    if words[-2:-1] != [">"]:
        return gegen(*words, status=status).stdout
    with open(words[-1], "w") as file:
        gegen(*words[:-2], status=status, stdout=file)
    return Path(words[-1]).read_text()


def is_shown_as(line, shown, sampled):
    if shown.endswith(" …"):
        shown = shown.removesuffix(" …")
        line, shown = (" ".join(text.split()[: len(shown.split())]) for text in (line, shown))
    if not sampled:
        return line == shown
    words, shown_words = (NUMBER.sub("0", text).split() for text in (line, shown))
    numbers, shown_numbers = (list(map(float, NUMBER.findall(text))) for text in (line, shown))
    return words == shown_words and numbers == pytest.approx(shown_numbers, rel=0.05, abs=0.011)


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=name_of)
def test_the_examples_run(gegen, page):
    names, output = {}, ""
    for language, code in blocks(page):
        if language == "sh":
            for line in code.splitlines():
                program, *words = shlex.split(line, comments=True)
                status = re.search(r"# exits with (\d+)$", line)
                if program in ("gegen", "scripts/run"):
                    output = output_of(gegen, words, int(status[1]) if status else 0)
                else:
                    assert (ROOT / program).exists()
        elif language == "python":
            exec(code, names)
        elif language == "console":  # Ways to install, which scripts/check-release tries.
            assert all((ROOT / path).exists() for path in re.findall(r"scripts/\S+|\S+\.yml", code))
        elif language == "toml":
            Path("spec.toml").write_text(code)
        elif language == "cpp":
            assert code == (ROOT / "tests" / "consumer" / "consumer.cpp").read_text()
        else:
            sampled = language == "text sampled"
            for shown in code.splitlines():
                found = any(is_shown_as(line, shown, sampled) for line in output.splitlines())
                assert found, f"{shown!r} is no line of\n{output}"


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text().lower(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings}


def links(page):
    prose = re.sub(r"^```.*?^```|^    .*?$", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose):
        yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_leads_to_every_page():
    assert set(PAGES[1:]) <= {target for target, _ in links(PAGES[0])}
