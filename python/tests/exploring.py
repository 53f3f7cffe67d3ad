"""What the tests of `gegen explore` share."""

import os
import subprocess
import sys
from pathlib import Path

PROGRAM = os.environ.get("GEGEN", str(Path(__file__).resolve().parents[2] / "build" / "gegen"))
EXPLORE = [sys.executable, "-m", "gegen", "explore"]
# Seconds after which a wait has failed. Nothing here measures speed.
PATIENCE = 120
# Its prediction is immediate, and its Bayes-optimal curve takes many seconds.
SLOW_MODEL = "sign(g1*g2*g3)"


def run(*words, **options):
    return subprocess.run(words, capture_output=True, text=True, timeout=PATIENCE, **options)


def in_shell(line, folder):
    """What a pasted command line does."""
    path = f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}"
    return run("sh", "-c", line, cwd=folder, env=os.environ | {"PATH": path})
