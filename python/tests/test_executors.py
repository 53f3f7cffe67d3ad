import os
import signal
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest
from distributed import Client, LocalCluster

import gegen

RUN = {
    "algorithm": "spectral",
    "model": "abs(g) + 0.3*noise",
    "d": [100, 300],
    "alpha": [1, 4],
    "trials": 24,
}


@pytest.mark.parametrize(
    "run", [RUN, {"algorithm": "sgd", "model": "tanh(g)", "d": 50, "find_m": True}]
)
def test_an_executor_gives_the_result_of_one_process(run):
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        assert gegen.simulate(**run, executor=pool) == gegen.simulate(**run)


def test_a_shared_run_resumes_its_file(tmp_path):
    path = tmp_path / "runs.csv"
    gegen.simulate(**RUN | {"trials": 5}, out=path)
    begun = path.read_text() + "300,1200,7,0."
    path.write_text(begun)
    with ThreadPoolExecutor(2) as pool:
        for options, cause in [({}, "exists"), ({"resume": True, "seed": 1}, "not begun by")]:
            with pytest.raises(gegen.InputError, match=cause):
                gegen.simulate(**RUN, out=path, executor=pool, **options)
            assert path.read_text() == begun
        assert gegen.simulate(**RUN, out=path, resume=True, executor=pool) == gegen.simulate(**RUN)
    assert len(path.read_text().splitlines()) == 3 + 4 * 24


def test_dask_survives_the_death_of_a_worker(tmp_path):
    path = tmp_path / "runs.csv"
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        Client(cluster) as client,
        ThreadPoolExecutor(1) as caller,
    ):
        worker = min(client.run(os.getpid).values())
        shared = caller.submit(gegen.simulate, **RUN, out=path, executor=client)
        while not shared.done() and (not path.exists() or path.read_text().count("\n") < 10):
            time.sleep(0.002)
        os.kill(worker, signal.SIGKILL)
        assert not shared.done()
        assert shared.result() == gegen.simulate(**RUN)
        sweep = {"model": "tanh(g) + s*noise", "set": {"s": [1, 2, 3]}, "max_degree": 2}
        assert gegen.exponents(**sweep, executor=client) == gegen.exponents(**sweep)


def outputs(result):
    return [result.status, *map(result.render, ["json", "text", "csv"])]


def test_a_sweep_is_the_same_on_an_executor(tmp_path):
    spec = tmp_path / "spec.toml"
    spec.write_text(
        "command = 'spectrum'\nround = 4\nset = {s = [1, 2]}\n"
        "options = {model = 'abs(g) + s*noise', d = 100, max_degree = 4}"
    )
    noise = {"set": {"s": [0.5, 1]}}
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        for command, words, options in [
            (gegen.predict, ["tanh(g) + s*noise"], noise | {"d": [100, 1000], "explain": True}),
            (gegen.curve, ["spectral", "abs(g) + s*noise"], noise | {"alpha": [2, 4]}),
            (gegen.simulate, ["spectral", "abs(g) + s*noise"], noise | {"d": 20, "m": 60}),
            (gegen.simulate, ["spectrum", "abs(g) + s*noise"], noise | {"d": 20, "m": 200}),
            (gegen.table, [spec], {}),
        ]:
            shared = command(*words, **options, executor=pool)
            assert outputs(shared) == outputs(command(*words, **options))
        with pytest.warns(gegen.AccuracyWarning, match="1 of 2 rows.*probability"):
            rows = gegen.exponents("bernoulli(p*(g > 0))", set={"p": [2, 1]}, executor=pool).sweep
    assert [row.status for row in rows] == [2, 0]


def test_the_rows_run_on_the_executor_in_the_order_of_the_keywords():
    class Counting(ThreadPoolExecutor):
        def submit(self, *arguments):
            futures.append(super().submit(*arguments))
            return futures[-1]

    futures = []
    with Counting(2) as pool:
        rows = gegen.spectrum("g + s*noise", set={"s": [1, 2]}, d=[50, 60], executor=pool).sweep
    assert [(row.at.s, row.at.d) for row in rows] == [(1, 50), (1, 60), (2, 50), (2, 60)]
    assert [type(future.result()) for future in futures] == [bytes] * 4
