import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest


class Program:
    """The built program, run in a folder of its own."""

    root = Path(__file__).resolve().parents[2]
    path = os.environ.get("GEGEN", str(root / "build" / "gegen"))

    def __call__(self, *words, status=0, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        done = subprocess.run([self.path, *map(str, words)], text=True, timeout=900, **options)
        assert done.returncode == status, done.stderr
        return done

    def json(self, *words, **options):
        return json.loads(self(*words, "--format", "json", **options).stdout)

    def start(self, *words):
        return subprocess.Popen([self.path, *map(str, words)], stdout=subprocess.DEVNULL)


@pytest.fixture
def gegen(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Program()


@pytest.fixture
def compile_latex():
    """Call it last: outside CI, it skips the rest of a test where LaTeX is absent."""

    def compile_body(body):
        if not os.environ.get("CI") and not shutil.which("pdflatex"):
            pytest.skip("LaTeX is not installed")
        preamble = r"\documentclass{article}\usepackage{amsmath,amssymb,booktabs}"
        Path("all.tex").write_text(rf"{preamble}\begin{{document}}{body}\end{{document}}")
        words = ["pdflatex", "-halt-on-error", "-draftmode", "all.tex"]
        done = subprocess.run(words, capture_output=True, stdin=subprocess.DEVNULL)
        assert done.returncode == 0, done.stdout[-800:]

    return compile_body
