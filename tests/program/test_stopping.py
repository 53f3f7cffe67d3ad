"""Signals, timeouts, full disks and short memory."""

import os
import pty
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest

RUN = ["simulate", "spectral", "abs(g) + 0.3*noise", "-d", 200, "-m", "400,2000", "--trials", 150]


def wait_for_lines(path, count):
    while not path.exists() or path.read_text().count("\n") < count:
        time.sleep(0.002)


def limit_files_to(size):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return limit


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_stopped_run_resumes_with_nothing_lost_or_repeated(gegen, stop, status):
    whole = gegen.json(*RUN, "--out", "whole.csv")
    process = gegen.start(*RUN, "--out", "runs.csv", "--threads", 1)
    wait_for_lines(Path("runs.csv"), 20)
    process.send_signal(stop)
    assert process.wait() == status
    kept = Path("runs.csv").read_text()
    Path("runs.csv").write_text(kept + "200,2000,149,0.")
    assert gegen.json(*RUN, "--out", "runs.csv", "--resume") == whole
    resumed = Path("runs.csv").read_text()
    assert resumed.startswith(kept)
    assert sorted(resumed.splitlines()) == sorted(Path("whole.csv").read_text().splitlines())


def test_a_run_file_is_neither_overwritten_nor_mixed(gegen):
    gegen(*RUN[:-1], 2, "--out", "runs.csv")
    before = Path("runs.csv").read_text()
    assert "--resume" in gegen(*RUN, "--out", "runs.csv", status=2).stderr
    assert (
        "not begun by" in gegen(*RUN, "--out", "runs.csv", "--resume", "--seed", 1, status=2).stderr
    )
    assert Path("runs.csv").read_text() == before


@pytest.mark.parametrize(
    "words",
    [
        ["simulate", "sgd", "abs(g)", "-d", 100, "-m", "1e14"],
        ["simulate", "sgd", "abs(g)", "-d", 100, "-m", "1e14", "--full"],
        ["spectrum", "cos(40*g) + 1e-5*noise", "-d", 100, "--digits", 50],
        ["deepsets", "simulate", "--steps", "1e9", "--tolerance", 0],
        ["verify", "--level", "full"],
        ["simulate", "detection", "abs(g)", "-d", 300, "-m", 200000],
        ["lowdegree", "abs(g) + 0.3*noise", "-d", 3, "--degree", 200, "--digits", 40],
        ["planted", "tensor", "-d", "1e18", "--order", 10, "--degree", 500, "--digits", 1000],
        ["powersum", "t1^500*t2^250", "-N", 3],
    ],
)
def test_long_work_obeys_the_timeout(gegen, words):
    done = gegen(*words, "--timeout", 0.3, status=3)
    assert "timeout" in done.stderr + done.stdout or "not reached" in done.stdout


def test_work_that_reports_nothing_shows_a_running_clock(gegen):
    screen, terminal = pty.openpty()
    words = [gegen.path, "powersum", "t1^500*t2^250", "-N", "3", "--timeout", "60"]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=terminal) as run:
        os.close(terminal)
        shown = b""
        try:
            while shown.count(b"working, ") < 2:
                shown += os.read(screen, 1000)
        finally:
            run.send_signal(signal.SIGINT)
        assert run.wait(60) == 130
    os.close(screen)


def test_a_full_disk_is_an_error(gegen):
    with open("/dev/full", "w") as full:
        assert "cannot write" in gegen("exponents", "g", stdout=full, status=2).stderr
    assert (
        "cannot write"
        in gegen(*RUN, "--out", "runs.csv", preexec_fn=limit_files_to(500), status=2).stderr
    )


def test_a_file_is_written_whole_or_not_at_all(gegen):
    Path("dimensions.md").write_text("earlier")
    gegen("table", "dimensions", "--out", ".", preexec_fn=limit_files_to(100), status=2)
    assert [path.read_text() for path in Path().iterdir()] == ["earlier"]


def test_narrow_noise_at_many_radii_needs_little_memory(gegen):
    # If every panel were kept, this would take over 4 GB.
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000, 1_500_000_000))

    def signal_of(noise):
        words = [f"z^2*cos(6*z) + {noise}", "-d", 50, "--max-degree", 4, "--digits", 5]
        return gegen.json("spectrum", *words, preexec_fn=limit)["degrees"][3]["xi_norm2"]["value"]

    assert 0 < signal_of("0") - signal_of("student(2.5, 0, 1e-4)") < 1e-3
