"""The notebooks of examples/, each in a Jupyter kernel of its own."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
# How many figures each draws, and a part of what it must print.
EXPECTED = {
    "theory_and_experiment.ipynb": (2, "pass fail\n"),
    "formulas_and_sweeps.ipynb": (2, "\n24\n"),
}


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.ipynb")), ids=lambda path: path.name)
def test_a_notebook_is_stored_clean_and_runs(path, tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs or cell.execution_count for cell in code)

    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()

    outputs = [output for cell in code for output in cell.outputs]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    figures, printed = EXPECTED[path.name]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == figures
    assert printed in "\n".join(o.get("text") or o.data["text/plain"] for o in outputs)
