"""gegen within a Python process: its locale, its forks, its files and its executors."""

import locale
import os
import subprocess
import sys
import time
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from textwrap import dedent

import pytest

import gegen

RUN = {"algorithm": "spectral", "model": "abs(g) + 0.3*noise", "d": 20, "m": 60, "trials": 6}
ENDLESS = {"algorithm": "sgd", "model": "abs(g)", "d": 100, "m": 1e14, "full": True}


def run_script(text, **options):
    """In a process of its own, with `simulate(**options)` and a `pool` at hand."""
    start = (
        "import functools, os, concurrent.futures, gegen\n"
        f"simulate = functools.partial(gegen.simulate, **{RUN}, threads=1)\n"
        "pool = concurrent.futures.ThreadPoolExecutor(1)\n"
    )
    subprocess.run([sys.executable, "-c", start + dedent(text)], check=True, **options)


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.skipif(
    not os.environ.get("CI") and not Path("/usr/share/i18n/locales/tr_TR").exists(),
    reason="the sources of locales are not installed",
)
def test_decimal_commas_change_nothing(tmp_path, monkeypatch):
    def outputs():
        results = [
            gegen.simulate(**RUN | {"trials": 40}, out="runs.csv", resume=True),
            gegen.verify("runs.csv", model=RUN["model"], algorithm="spectral"),
            gegen.curve("bayes", "g1*g2 + 0.5*noise", digits=2),
            gegen.spectrum("Φ(g) + σ*noise", set={"σ": [0.5, 1.5]}, d=12345, input="GAUSSIAN"),
        ]
        formats = ["text", "json", "csv", "markdown", "latex", "html"]
        return [result.render(form) for result in results for form in formats]

    name = "tr_TR.ISO-8859-9"
    subprocess.run(["localedef", "-i", "tr_TR", "-f", "ISO-8859-9", tmp_path / name], check=True)
    expected = outputs()
    before = locale.setlocale(locale.LC_ALL)
    try:
        with monkeypatch.context() as patch:
            patch.setenv("LOCPATH", str(tmp_path))
            locale.setlocale(locale.LC_ALL, name)
        assert outputs() == expected
        assert locale.str(0.5) == "0,5"
    finally:
        locale.setlocale(locale.LC_ALL, before)


def test_no_thread_outlives_a_call():
    run_script("""
        import time
        before = os.listdir("/proc/self/task")
        simulate(threads=0)
        for _ in range(500):  # The system lists a thread for a moment after it is joined.
            if os.listdir("/proc/self/task") != before:
                time.sleep(0.01)
        assert os.listdir("/proc/self/task") == before
    """)


def test_workers_that_are_forked_within_a_call_keep_nothing_of_it():
    expected = gegen.simulate(**RUN)
    with ProcessPoolExecutor(2, get_context("fork")) as pool:
        assert gegen.simulate(**RUN, out="runs.csv", executor=pool) == expected
    with ProcessPoolExecutor(2, get_context("fork")) as pool:
        with pytest.raises(gegen.NotReached):
            gegen.spectrum(
                "cos(40*g) + 1e-5*noise", d=[99, 100], digits=50, timeout=0.1, executor=pool
            )
        assert gegen.simulate(**RUN, executor=pool) == expected


class Queue(ThreadPoolExecutor):
    """Its first tasks begin at once, and the others after a wait."""

    def __init__(self, at_once, wait):
        super().__init__(1)
        self.waits = [0] * at_once + [wait]

    def submit(self, *task):
        super().submit(time.sleep, self.waits.pop(0) if self.waits else 0)
        return super().submit(*task)


def test_the_timeout_counts_for_all_rows():
    with Queue(1, 1) as queue, pytest.warns(gegen.AccuracyWarning, match="2 of 3 rows.*timeout"):
        rows = gegen.basis.dimension(d=[5, 6, 7], l=2, timeout=1, executor=queue).sweep
    assert [row.status for row in rows] == [0, 3, 3]


def test_the_timeout_counts_for_all_trials_and_keeps_the_finished_ones():
    with Queue(3, 1.5) as queue, pytest.warns(gegen.AccuracyWarning, match="timeout"):
        result = gegen.simulate(**RUN, timeout=1.5, out="runs.csv", executor=queue)
    assert result.points == gegen.simulate(**RUN | {"trials": 3}).points
    assert gegen.simulate(**RUN, out="runs.csv", resume=True) == gegen.simulate(**RUN)


def test_the_timeout_stops_a_task_and_the_wait_for_a_worker():
    class Idle:
        def submit(self, *task):
            futures.append(Future())
            return futures[-1]

    futures = []
    with ThreadPoolExecutor(1) as pool:
        for executor in (pool, Idle()):
            with pytest.raises(gegen.NotReached, match="timeout"):
                gegen.simulate(**ENDLESS, trials=4, timeout=0.2, executor=executor)
    assert [future.cancelled() for future in futures] == [True] * 4


@pytest.mark.parametrize("error", ["ENOLCK", "ENOSYS", "EOPNOTSUPP"])
def test_a_file_system_need_not_have_locks(tmp_path, error):
    source = f"#include <errno.h>\nint flock(int f, int how) {{ errno = {error}; return -1; }}"
    compiler = [os.environ.get("CC", "cc"), "-shared", "-fPIC", "-x", "c", "-", "-o", "unlocked.so"]
    subprocess.run(compiler, input=source, text=True, check=True)
    script = f"""
        import errno, fcntl
        try:
            fcntl.flock(0, fcntl.LOCK_UN)
        except OSError as error:
            assert error.errno == errno.{error}
            assert simulate(out="a.csv") == simulate(out="b.csv", executor=pool)
    """
    run_script(script, env=os.environ | {"LD_PRELOAD": str(tmp_path / "unlocked.so")})
    assert Path("a.csv").read_text().count("\n") == Path("b.csv").read_text().count("\n") == 3 + 6


def test_a_run_file_is_locked_but_a_device_is_not():
    run_script("""
        import fcntl
        for executor in (None, pool):
            with open("runs.csv", "w") as file, open("/dev/null", "w") as device:
                fcntl.flock(file, fcntl.LOCK_EX)
                fcntl.flock(device, fcntl.LOCK_SH)
                simulate(out="/dev/null", executor=executor)
                try:
                    simulate(out="runs.csv", executor=executor)
                except gegen.InputError as error:
                    assert "another run" in str(error)
    """)
    assert Path("runs.csv").read_text() == ""


def test_an_executor_can_write_to_the_standard_output():
    gegen.simulate(**RUN, out="runs.csv")
    with open("log", "w") as log:
        run_script(
            "assert simulate(out='/dev/stdout', executor=pool) == simulate(); print('end')",
            stdout=log,
        )
    expected = [*Path("runs.csv").read_text().splitlines(), "end"]
    assert sorted(Path("log").read_text().splitlines()) == sorted(expected)


def test_an_executor_refuses_a_path_as_one_process_does():
    with ThreadPoolExecutor(1) as pool, pytest.raises(gegen.InputError, match="cannot write"):
        gegen.simulate(**RUN, out="missing/runs.csv", executor=pool)


def test_a_run_file_never_takes_the_place_of_a_closed_stream():
    run_script("""
        import contextlib
        class Noisy:
            def submit(self, *task):
                with contextlib.suppress(OSError):
                    os.write(2, b"a warning")
                return pool.submit(*task)
        os.close(2)
        assert simulate(out="runs.csv", executor=Noisy()) == simulate()
    """)
    assert "warning" not in Path("runs.csv").read_text()
