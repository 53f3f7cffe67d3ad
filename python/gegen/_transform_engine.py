"""The library's ξ on arrays, with a count of the values that fall short."""

import os
from typing import Any

import numpy

from gegen import _core
from gegen._label_axis import Array
from gegen._result import Result

# Each call has a limit on work of its own.
LABELS_A_CALL = 2000


class TransformEngine:
    def __init__(self, table: Result, arguments: dict[str, str]) -> None:
        def number(name: str) -> Any:
            return _core.read_list(name, arguments[name])[0] if name in arguments else None

        digits = number("digits") and int(number("digits"))
        self.digits: int = digits or 10
        self.timeout = number("timeout")
        self.short = 0
        self.native = _core.TransformFunction(
            os.fsencode(table["model"]),
            os.fsencode(table["input"]),
            table["norm_seen"],
            table["d"],
            table["degree"],
            # Fewer would leave a polynomial nothing smooth to fit.
            digits and max(digits, 10),
            "weight" in table["points"][0],
        )

    def at(self, y: Array, r: float) -> tuple[Array, Array]:
        starts = range(0, len(y), LABELS_A_CALL)
        parts = [self.native.at(y[i : i + LABELS_A_CALL].tolist(), r, self.timeout) for i in starts]
        values, errors = numpy.hstack(parts)
        return values, errors

    def computed(self, y: Array, r: Array) -> Array:
        norms = numpy.broadcast_to(r, y.shape)
        order = numpy.argsort(norms, kind="stable")
        values = numpy.empty(len(y))
        for places in numpy.split(order, numpy.flatnonzero(numpy.diff(norms[order])) + 1):
            labels = numpy.unique(y[places])
            found, errors = self.at(labels, norms[places[0]])
            allowed = 10.0 ** -min(self.digits, 15) * numpy.fmax(1, abs(found))
            self.short += int((errors > allowed).sum())
            values[places] = found[numpy.searchsorted(labels, y[places])]
        return values

    def map(self, r: float) -> tuple[Array, Array, Array, bool]:
        ends, probes, norms, has_counts = self.native.map(r)
        return numpy.array(ends), numpy.array(probes), numpy.array(norms), has_counts
