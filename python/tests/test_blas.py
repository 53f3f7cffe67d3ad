"""gegen leaves the system's BLAS to the host."""

import subprocess
import sys

import pytest

from gegen import _core

# What a NumPy on the system's BLAS does. The module alone is loaded, since the package would load
# this environment's NumPy first.
HOST = """
import ctypes, sys
if sys.argv[1:]:
    ctypes.CDLL(sys.argv[1])
ctypes.CDLL("libblas.so.3")
print(ctypes.CDLL("libopenblas.so.0").openblas_get_parallel())
"""


def host(*loaded):
    return subprocess.run([sys.executable, "-c", HOST, *loaded], capture_output=True, text=True)


def test_a_later_numpy_gets_the_blas_that_it_would_get_alone():
    alone = host()
    if alone.returncode != 0:
        pytest.skip("the system has no OpenBLAS")
    after = host(_core.__file__)
    assert (after.stdout, after.stderr) == (alone.stdout, "")
