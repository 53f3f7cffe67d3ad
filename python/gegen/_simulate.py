from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from gegen._arguments import as_arguments
from gegen._commands import checked, described_as, run_native
from gegen._result import Result


@described_as("simulate")
def simulate(*words: object, executor: Any = None, **options: object) -> Result:
    """executor: a Dask client or a concurrent.futures executor. The result is the same without."""
    arguments = as_arguments("simulate", words, options)
    if executor is None:
        return checked(run_native("simulate", arguments))
    from gegen._distribute import simulate_on

    return simulate_on(executor, arguments)


@described_as("verify")
def verify(file: object = None, *words: object, **options: object) -> Result:
    """The file may be a pandas DataFrame. In a message, its first row is line 2."""
    with TemporaryDirectory() as folder:
        if hasattr(file, "to_csv"):
            frame, file = file, Path(folder, "runs.csv")
            frame.to_csv(file)
        return checked(run_native("verify", as_arguments("verify", (file, *words), options)))
