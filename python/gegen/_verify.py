from pathlib import Path
from tempfile import TemporaryDirectory

from gegen._arguments import as_arguments
from gegen._commands import checked, described_as
from gegen._native import run_native
from gegen._result import Result


@described_as("verify")
def verify(file: object = None, *words: object, **options: object) -> Result:
    """The file may be a pandas DataFrame. In a message, its first row is line 2."""
    with TemporaryDirectory() as folder:
        if hasattr(file, "to_csv"):
            frame, file = file, Path(folder, "runs.csv")
            frame.to_csv(file)
        return checked(run_native("verify", as_arguments("verify", (file, *words), options)))
