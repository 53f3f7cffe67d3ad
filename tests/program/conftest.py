import json
import os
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
