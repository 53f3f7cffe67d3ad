"""`gegen explore` without a browser: its options, its questions and its workers."""

import asyncio
import os
import signal
import socket
import sys
import time
from functools import partial
from types import SimpleNamespace

import pytest
from exploring import EXPLORE, PATIENCE, PROGRAM, SLOW_MODEL, in_shell, run

from gegen.explore import _workers
from gegen.explore._chart import Chart
from gegen.explore._questions import Question, Reading


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--port", "70000"], "--port must be"),
        (["--timeout", "nan"], "--timeout must be"),
        (["--plot", "a.svg"], "unexpected argument '--plot'"),
        (["g", "+", "noise"], "in quotes"),
    ],
)
def test_bad_options_are_refused(words, cause):
    done = run(*EXPLORE, *words)
    assert done.returncode == 2 and cause in done.stderr


def test_a_busy_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        done = run(*EXPLORE, "--port", str(port))
    assert done.returncode == 2
    assert done.stderr.startswith(f"gegen: cannot listen on port {port}: Address")


def test_what_is_missing_is_named():
    script = (
        "import sys; sys.modules['bokeh'] = None; from gegen.__main__ import main; exit(main())"
    )
    done = run(sys.executable, "-c", script, "explore")
    assert done.returncode == 2 and "pip install" in done.stderr
    assert "\n  explore " in run(PROGRAM, "--help").stdout
    done = run(PROGRAM, "explore", "abs(g)")
    assert done.returncode == 2 and "python -m gegen explore" in done.stderr


@pytest.mark.parametrize(
    ("model", "parameters"),
    [
        ("abs(g - b) + σ*noise", {"b": None, "σ": None}),
        ("tanh(u) + 0.1*noise*r/d", {}),
        ("mix(p, hard(k), g)", {"p": None, "k": 2}),
        ("He(2*k - 7, g) + a_1*g + a2", {"k": 4, "a_1": None, "a2": None}),
        ("sum(a_i*g_i, i=1..2)", {"a1": None, "a2": None}),
        ("lambda u, beta, c=2: c*np.tanh(beta*u) # gain", {"beta": None}),
        ("s*g + t*noise with s=2", {"t": None}),
    ],
)
def test_the_parameters_are_those_that_the_parser_asks_for(model, parameters):
    reading = Reading(model).answer()
    assert not reading.problem and dict(reading.parameters) == parameters


def test_too_many_parameters_are_refused():
    reading = Reading("sum(a_i*g^i, i=1..13)").answer()
    assert "this model has 13" in reading.problem and not reading.parameters


@pytest.mark.parametrize(
    "model",
    [
        "-d*0 + sign(g)",
        "--g",
        "--plot=smuggled.svg",
        "-h",
        "sign(g) # '; touch smuggled; ' $(touch smuggled) `touch smuggled` \"",
        "def f(x):\n    return np.sign(x)",
    ],
)
def test_the_command_line_gives_the_answer_of_the_page(model, tmp_path):
    question = Question("spectrum", model, {"dimension": "10", "max-degree": "2"})
    *_, answer = question.answers()
    done = in_shell(question.command_line().replace(" -d ", " --format html -d ", 1), tmp_path)
    assert done.stdout == answer.html
    assert done.stderr == (f"gegen: {answer.problem}\n" if answer.problem else "")
    assert not any(tmp_path.iterdir())


def test_new_numbers_move_a_plot_and_another_kind_replaces_it():
    def plot(label, y, y_error):
        series = {"label": label, "style": "points", "colour": 0, "x": [1], "y": [y]}
        axes = {"x_label": "α", "y_label": "mse", "log_x": True, "log_y": False}
        return axes | {"regions": [], "series": [series | {"y_error": y_error}]}

    chart = Chart()
    chart.show(plot("first", 2, []))
    (canvas,) = chart.view.children
    chart.show(plot("second", 30, []))
    assert chart.view.children == [canvas] and canvas.y_range.end > 30
    assert chart.entries[0].label["value"] == "second"
    chart.show(plot("second", 3, [0.5]))
    bars = chart.view.children[0].renderers[0]
    assert bars.data_source.data == {"x": [1], "y": [3], "low": [2.5], "high": [3.5]}


def test_the_library_is_given_the_timeout():
    question = Question("curve", SLOW_MODEL, {"timeout": "0.05"}, "bayes")
    answer = asyncio.run(_workers.answer_in_process(question, PATIENCE))
    assert "timeout" in answer.problem + answer.html


def test_a_computation_that_ignores_its_timeout_is_ended():
    endless = SimpleNamespace(answers=partial(time.sleep, 10 * PATIENCE))
    job = asyncio.wait_for(_workers.answer_in_process(endless, 0.01), PATIENCE)
    assert "timeout" in asyncio.run(job).problem


def test_a_crash_is_reported():
    crash = SimpleNamespace(answers=partial(os._exit, 70))
    assert "status 70" in asyncio.run(_workers.answer_in_process(crash, PATIENCE)).problem


def test_a_stale_computation_gives_way_to_the_newest():
    async def ask_twice():
        told = asyncio.Queue()
        workshop = _workers.Workshop(asyncio.get_running_loop(), 10 * PATIENCE)
        worker = _workers.Worker(workshop, lambda *both: told.put_nowait(both))
        worker.ask(SimpleNamespace(answers=partial(time.sleep, 10 * PATIENCE)))
        while not (started := _workers.PROCESSES.active_children()):
            await asyncio.sleep(0.01)
        await asyncio.to_thread(worker.ask, Reading("a*g"))
        question, answer = await asyncio.wait_for(told.get(), PATIENCE)
        started[-1].join(PATIENCE)
        return question, answer.parameters, started[-1].exitcode

    assert asyncio.run(ask_twice()) == (Reading("a*g"), [("a", None)], -signal.SIGKILL)
