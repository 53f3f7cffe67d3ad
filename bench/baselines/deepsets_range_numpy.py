"""δ and the condition number of a DeepSets student, in double and without a proof.

The argument is a file with the JSON of `gegen deepsets model`, from which only A and h* are read.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np


def main() -> None:
    instance = json.loads(Path(sys.argv[1]).read_text())
    start = time.process_time()
    rows = np.arange(1, instance["rows"] + 1)[:, None]
    a = (1 - 1 / instance["N"]) ** rows * np.exp(2j * np.pi * rows * instance["weights"])
    teacher = np.zeros(len(a), complex)
    teacher[: len(instance["teacher"])] = [h["re"] + 1j * h["im"] for h in instance["teacher"]]
    basis, sizes, _ = np.linalg.svd(a, full_matrices=False)
    missed = teacher - basis @ (basis.conj().T @ teacher)
    found = {"delta": np.vdot(missed, missed).real, "condition_number": sizes[0] / sizes[-1]}
    print(json.dumps(found | {"cpu_seconds": time.process_time() - start}))


if __name__ == "__main__":
    main()
