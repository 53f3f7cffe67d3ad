"""A calculator for the theory of learning hidden directions.

Each command is a function, and each flag a keyword: `predict("tanh(g) + 0.5*noise", d=1000)`.
"""

from gegen import _core, basis, deepsets, laws, results
from gegen._arguments import trace
from gegen._commands import run
from gegen._functions import (
    align,
    curve,
    evaluate,
    exponents,
    leap,
    lowdegree,
    planted,
    powersum,
    predict,
    simulate,
    spectrum,
    table,
    transform,
    verify,
)
from gegen._record import Record, Records
from gegen._result import Result
from gegen._transform import Transform
from gegen._value import Formula, Value
from gegen.errors import AccuracyWarning, InputError, NotReached

__version__ = _core.version

__all__ = [
    "AccuracyWarning",
    "Formula",
    "InputError",
    "NotReached",
    "Record",
    "Records",
    "Result",
    "Transform",
    "Value",
    "align",
    "basis",
    "curve",
    "deepsets",
    "evaluate",
    "exponents",
    "laws",
    "leap",
    "lowdegree",
    "planted",
    "powersum",
    "predict",
    "results",
    "run",
    "simulate",
    "spectrum",
    "table",
    "trace",
    "transform",
    "verify",
]
