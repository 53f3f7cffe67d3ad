"""Permissions, standard streams and signals, as the program inherits them."""

import os
import pty
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

RUN = ["simulate", "spectral", "abs(g)", "-d", "20", "-m", "60", "--trials", "3", "--threads", "1"]
CURVE = ["curve", "spectral", "abs(g)", "--alpha", "2,4"]
VERIFY = ["verify", "--model", "abs(g)", "--algorithm", "spectral"]
# Root without its capabilities obeys the modes of files, and can still reach the build folder.
UNPRIVILEGED = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []


@pytest.fixture(params=["program", "module"])
def program(request, gegen):
    return [gegen.path] if request.param == "program" else [sys.executable, "-m", "gegen"]


def run_unprivileged(*words, **options):
    return subprocess.run([*UNPRIVILEGED, *words], capture_output=True, text=True, **options)


@pytest.mark.parametrize(
    "words",
    [
        [*VERIFY, "shut/runs.csv"],
        ["table", "shut/spec.toml"],
        ["table", "dimensions", "--out", "shut"],
        ["table", "dimensions", "--out", "shut/pages"],
        [*RUN, "--out", "shut/runs.csv"],
        [*RUN, "--out", "shut/runs.csv", "--resume"],
        [*RUN, "--seed", "1,2", "--out", "shut/runs.csv"],
        [*RUN, "--out", "unreadable.csv", "--resume"],
        [*CURVE, "--plot", "shut/curve.svg"],
        [*CURVE, "--plot", "link.svg"],
        [*CURVE, "--plot", "protected.svg"],
    ],
)
def test_a_forbidden_path_is_bad_input(gegen, words):
    for name, mode in [("unreadable.csv", 0o200), ("protected.svg", 0o444)]:
        Path(name).write_text("kept")
        Path(name).chmod(mode)
    Path("link.svg").symlink_to("shut/curve.svg")
    Path("shut").mkdir(0)
    done = run_unprivileged(gegen.path, *words)
    Path("shut").rmdir()
    assert done.returncode == 2
    assert "Permission denied" in done.stdout + done.stderr
    assert "internal error" not in done.stdout + done.stderr
    assert Path("protected.svg").read_text() == "kept"


def test_the_current_folder_may_be_unreadable(gegen):
    Path("shut").mkdir()
    done = run_unprivileged(
        gegen.path, "table", "atlass", cwd="shut", preexec_fn=lambda: os.chmod(".", 0)
    )
    Path("shut").rmdir()
    assert (done.returncode, "did you mean atlas" in done.stderr) == (2, True)


def test_an_argument_typed_as_a_flag_is_shown_its_place(gegen):
    words = [gegen.path, "simulate", "g^2", "--algorithm", "spectral"]
    done = subprocess.run(words, capture_output=True, text=True)
    assert (done.returncode, "without a flag, as in: gegen simulate" in done.stderr) == (2, True)


def test_a_loop_of_links_is_bad_input(gegen):
    Path("loop.svg").symlink_to("loop.svg")
    for words in ([*CURVE, "--plot"], [*RUN, "--out"], VERIFY, ["table"]):
        assert "symbolic links" in gegen(*words, "loop.svg", status=2).stderr


def test_a_rewritten_file_keeps_its_mode_its_owner_and_its_links(gegen):
    Path("link.svg").symlink_to("curve.svg")
    gegen(*CURVE, "--plot", "link.svg", umask=0o027)
    assert Path("curve.svg").stat().st_mode & 0o777 == 0o640
    owner = (1234, 5678) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    for name, words, mode in [
        ("curve.svg", [*CURVE, "--plot", "link.svg"], 0o600),
        ("dimensions.md", ["table", "dimensions", "--out", "."], 0o664),
    ]:
        Path(name).write_text("earlier")
        os.chown(name, *owner)
        os.chmod(name, mode)
        gegen(*words, umask=0o022)
        after = Path(name).stat()
        assert (after.st_mode & 0o777, after.st_uid, after.st_gid) == (mode, *owner)
        assert Path(name).read_text() != "earlier"
    assert Path("link.svg").is_symlink()


def test_trials_can_go_to_the_standard_output(gegen):
    report = gegen(*RUN, "--out", "runs.csv").stdout
    both = Path("runs.csv").read_text() + report
    words = [*RUN, "--out", "/dev/stdout"]
    assert gegen(*words).stdout == both
    for mode, expected in [("w", both), ("a", both + both)]:
        with open("log", mode) as log:
            gegen(*words, stdout=log)
        assert Path("log").read_text() == expected
    screen, terminal = pty.openpty()
    gegen(*words, stdout=terminal)
    with open(screen) as shown:
        assert shown.read(len(both)) == both
    os.close(terminal)


def test_a_sweep_refuses_a_stream_for_its_files(gegen):
    with open("log", "w") as log:
        done = gegen(*RUN, "--seed", "1,2", "--out", "/dev/fd/1", stdout=log, status=2)
    assert "plain file" in done.stderr


@pytest.mark.parametrize("closed", [[0], [1], [2], [0, 2], [0, 1, 2]])
def test_closed_streams_spoil_nothing(gegen, program, closed):
    def status_of(*words):
        done = subprocess.run(
            [*program, *words], capture_output=True, preexec_fn=lambda: list(map(os.close, closed))
        )
        return done.returncode

    gegen(*RUN, "--out", "open.csv", "--plot", "open.svg")
    status = status_of(*RUN, "--out", "runs.csv", "--plot", "runs.svg", "--format", "csv")
    assert status == (2 if 1 in closed else 0)
    assert Path("runs.csv").read_text() == Path("open.csv").read_text()
    assert 1 in closed or Path("runs.svg").read_text() == Path("open.svg").read_text()
    assert status_of("predict") == 2


def test_a_full_standard_error_keeps_the_status(gegen):
    with open("/dev/full", "w") as full:
        gegen("predict", stderr=full, status=2)
        assert gegen(*RUN, "--format", "csv", stderr=full).stdout


@pytest.mark.parametrize(("handler", "status"), [(signal.SIG_IGN, 0), (signal.SIG_DFL, 130)])
def test_an_ignored_interrupt_stays_ignored(program, handler, status):
    # The trials overfill the pipe, so the run is under way at the signal and has work left.
    process = subprocess.Popen(
        [*program, "simulate", "spectral", "abs(g)", "-d", "4", "-m", "8", "--trials", "4000"]
        + ["--out", "/dev/stdout"],
        stdout=subprocess.PIPE,
        bufsize=0,
        preexec_fn=lambda: signal.signal(signal.SIGINT, handler),
    )
    process.stdout.read(1)
    process.send_signal(signal.SIGINT)
    process.communicate()
    assert process.returncode == status


def test_no_source_depends_on_the_locale(gegen):
    """src/core/c_locale.hpp and src/core/ascii.hpp have what takes their place."""
    calls = r"sto(d|f|ld)|\w*strto(d|f|ld|fr)|atof|\w*(print|scan)f|mpfr?_set_str|strerror"
    classes = "is(alnum|alpha|blank|cntrl|graph|lower|print|punct|space|upper)|to(lower|upper)"
    types = "[io]?stringstream|regex|setlocale"
    pattern = re.compile(rf"\b({calls}|{classes})\(|std::({types}|{classes})\b")
    sources = [p for p in gegen.root.glob("src/**/*.[ch]pp") if p.name != "c_locale.cpp"]
    assert len(sources) > 100
    assert [(p.name, use[0]) for p in sources for use in pattern.finditer(p.read_text())] == []


def test_a_plot_is_drawn_where_the_end_of_children_is_ignored(gegen):
    gegen(
        *CURVE, "--plot", "a.svg", preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    )
    assert Path("a.svg").read_text().rstrip().endswith("</svg>")
