from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from gegen import _core
from gegen._arguments import as_arguments, as_text
from gegen._commands import checked, described_as, run_anywhere
from gegen._native import run_native
from gegen._result import Snapshot
from gegen.errors import InputError
from gegen.results import TransformTable

if TYPE_CHECKING:
    import numpy
    from numpy.typing import ArrayLike, NDArray

LABELS_A_CALL = 2000


class Transform(TransformTable):
    """The table of the best transformation, which is also the function ξ(y, r)."""

    def __init__(self, native: _core.Result | Snapshot, arguments: dict[str, str]) -> None:
        super().__init__(native)
        self._arguments = {
            key: text for key, text in arguments.items() if key not in ("y", "radius", "pairs")
        }

    def __call__(self, y: ArrayLike, r: ArrayLike | None = None) -> NDArray[numpy.float64]:
        """ξ at each label y and norm r, which broadcast. It is NaN for a label that cannot occur.

        Each value is computed, not interpolated. r is ignored where ξ does not depend on it.
        With weights="optimal" it gives those weights in place of ξ.

        >>> gegen.transform("g", d=25, l=1)([1, 2, 9], r=[5, 4, 4]).round(6)
        array([1. , 2.5, nan])
        """
        import numpy

        if "sweep" in self:
            raise InputError("a sweep holds several transformations: make one with single values")
        uses_norm = self.points[0].r is not None
        if uses_norm and r is None:
            raise InputError(
                "give the norms r too, or make the transform without d or with no_norm=True"
            )
        labels, norms = numpy.broadcast_arrays(
            numpy.asarray(y, float), numpy.asarray(0 if r is None else r, float)
        )
        pairs = numpy.column_stack([norms.ravel() * uses_norm, labels.ravel()])
        distinct, positions = numpy.unique(pairs, axis=0, return_inverse=True)
        column = "weight" if self._arguments.get("weights", "").lower() == "optimal" else "xi"
        values: list[float | None] = []
        for first in range(0, len(distinct), LABELS_A_CALL):
            radii, ys = distinct[first : first + LABELS_A_CALL].T
            arguments = self._arguments | {"y": as_text(ys)}
            if uses_norm and radii[0] == radii[-1]:
                arguments |= {"radius": as_text(radii[0])}
            elif uses_norm:
                arguments |= {"radius": as_text(radii), "pairs": "true"}
            native = run_native("transform", arguments)
            if native.status != 0:
                checked(native)
            points = json.loads(native.render("json"))["points"]
            values += [point[column] and float(point[column]["decimal"]) for point in points]
        return numpy.array(values, float)[positions.ravel()].reshape(labels.shape)[()]

    def __reduce__(self) -> tuple[Any, ...]:
        return Transform, (*super().__reduce__()[1], self._arguments)


@described_as("transform")
def transform(*words: object, executor: Any = None, **options: object) -> Transform:
    """The result is also a vectorised function of the labels y and the norms r."""
    arguments = as_arguments("transform", words, options)
    native = run_anywhere("transform", arguments, executor)
    checked(native)
    return Transform(native, arguments)
