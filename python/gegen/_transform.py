from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any

from gegen import _core
from gegen._arguments import as_arguments
from gegen._commands import checked, described_as, run_anywhere
from gegen._result import Snapshot
from gegen.errors import AccuracyWarning, InputError
from gegen.results import TransformTable

if TYPE_CHECKING:
    import numpy
    from numpy.typing import ArrayLike, NDArray

TOLERANCE = 1e-8
LARGEST_LABEL, LARGEST_NORM = 1e300, 1e100


class Transform(TransformTable):
    """The table of the best transformation, which is also the function ξ(y, r)."""

    def __init__(self, native: _core.Result | Snapshot, arguments: dict[str, str]) -> None:
        super().__init__(native)
        self._arguments = {
            key: text for key, text in arguments.items() if key not in ("y", "radius", "pairs")
        }

    def __call__(
        self, y: ArrayLike, r: ArrayLike | None = None, *, interpolate: bool = True
    ) -> NDArray[numpy.float64]:
        """ξ at each label y and norm r, which broadcast. It is NaN for a label that cannot occur.

        A label within rounding of one that has positive probability counts as that one. NaN comes
        with an AccuracyWarning.

        r is ignored where ξ does not depend on it. With weights="optimal" it gives those weights in
        place of ξ. Many labels are interpolated, with an estimated error below 1e-8 × max(1, |ξ|).
        With interpolate=False, or if the transform has more than 8 digits asked of it, each value
        is computed.

        >>> gegen.transform("g", d=25, l=1)([1, 2, 9], r=[5, 4, 4]).round(6)
        array([1. , 2.5, nan])
        """
        import numpy

        from gegen._interpolation import interpolated
        from gegen._transform_engine import TransformEngine

        if "sweep" in self:
            raise InputError("a sweep holds several transformations: make one with single values")
        uses_norm = self.points[0].r is not None
        if uses_norm and r is None:
            raise InputError(
                "give the norms r too, or make the transform without d or with no_norm=True"
            )
        given = numpy.asarray(1 if r is None else r, float)
        labels, norms = numpy.broadcast_arrays(numpy.asarray(y, float), given)
        is_known = (abs(labels) <= LARGEST_LABEL) & ~(uses_norm & numpy.isnan(norms))
        values = numpy.full(labels.shape, numpy.nan)
        if not is_known.any():
            return values[()]
        radii = norms[is_known] if uses_norm else numpy.ones(1)
        low, high = radii.min(), radii.max()
        if not 1 / LARGEST_NORM <= low <= high <= LARGEST_NORM:
            raise InputError(f"the norms r must lie from {1 / LARGEST_NORM} to {LARGEST_NORM}")
        engine = TransformEngine(self, self._arguments)
        at = low if low == high else radii
        is_single = numpy.asarray(y).dtype == numpy.float32
        epsilon = float(numpy.finfo(numpy.float32 if is_single else float).eps)
        points = engine.unrounded(labels[is_known], at, epsilon), at
        if interpolate and ("digits" not in self._arguments or engine.digits <= 8):
            values[is_known] = interpolated(engine, TOLERANCE, *points)
        else:
            values[is_known] = engine.computed(*points)
        if engine.short:
            message = f"{engine.short} values of ξ did not reach {engine.digits} digits"
            warnings.warn(message, AccuracyWarning, 2)
        if missing := numpy.isnan(values[is_known]).sum():
            message = (
                f"ξ is NaN for {missing} of {is_known.sum()} labels: they cannot occur, lie at an "
                "end of the labels' range, or are too rare"
            )
            warnings.warn(message, AccuracyWarning, 2)
        return values[()]

    def __reduce__(self) -> tuple[Any, ...]:
        return Transform, (*super().__reduce__()[1], self._arguments)


@described_as("transform")
def transform(*words: object, executor: Any = None, **options: object) -> Transform:
    """The result is also a vectorised function of the labels y and the norms r."""
    arguments = as_arguments("transform", words, options)
    native = run_anywhere("transform", arguments, executor)
    checked(native)
    return Transform(native, arguments)
