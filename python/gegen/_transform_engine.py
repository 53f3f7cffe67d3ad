"""The library's ξ on arrays, with a count of the values that fall short."""

import os
from typing import Any

import numpy

from gegen import _core
from gegen._label_axis import Array
from gegen._result import Result
from gegen.errors import NotReached

# Each call has a limit on work of its own.
LABELS_A_CALL = 2000
# What the user's own evaluation of the model may have added to a label, in units of its last place.
ROUNDINGS = 16


def onto_atoms(y: Array, atoms: Array, epsilon: float) -> Array:
    """A label within rounding of an atom becomes that atom, where ξ has a value of its own.

    Terms that cancel leave an error of their own size, which is taken to be that of the larger
    labels. But labels may also crowd at an atom, as those of relu(g)^10 do at 0, so only a label
    that recurs gets that allowance.
    """
    if len(atoms) == 0:
        return y
    nearest = atoms[numpy.searchsorted(atoms[:-1] / 2 + atoms[1:] / 2, y)]
    gap = abs(y - nearest) / (ROUNDINGS * epsilon)
    is_atom = gap <= abs(nearest)
    size = numpy.quantile(abs(y), 0.9, method="higher")
    close = numpy.flatnonzero(~is_atom & (gap <= size))
    _, kinds, counts = numpy.unique(y[close], return_inverse=True, return_counts=True)
    # Coarse labels also meet by chance, but not one in a hundred of those that are close.
    is_atom[close] = counts[kinds] > max(1, len(close) / 100)
    return numpy.where(is_atom, nearest, y)


def by_norm(norms: Array) -> list[Array]:
    """The places of each norm."""
    order = numpy.argsort(norms, kind="stable")
    return numpy.split(order, numpy.flatnonzero(numpy.diff(norms[order])) + 1)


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
        values = numpy.empty(len(y))
        for places in by_norm(norms):
            labels = numpy.unique(y[places])
            found, errors = self.at(labels, norms[places[0]])
            allowed = 10.0 ** -min(self.digits, 15) * numpy.fmax(1, abs(found))
            self.short += int((errors > allowed).sum())
            values[places] = found[numpy.searchsorted(labels, y[places])]
        return values

    def atoms(self, r: float) -> Array:
        try:
            return numpy.unique(self.native.map(r)[0])
        except NotReached:  # Single labels may still be within reach.
            return numpy.empty(0)

    def unrounded(self, y: Array, r: Array, epsilon: float) -> Array:
        """The labels, with those that stand for an atom made exact. r is one norm, or one each."""
        atoms = self.atoms(numpy.min(r))
        if numpy.ndim(r) == 0 or numpy.array_equal(atoms, self.atoms(r.max())):
            return onto_atoms(y, atoms, epsilon)
        exact = numpy.empty(len(y))
        for places in by_norm(r):
            exact[places] = onto_atoms(y[places], self.atoms(r[places[0]]), epsilon)
        return exact

    def map(self, r: float) -> tuple[Array, Array, Array, bool]:
        _, ends, probes, norms, has_counts = self.native.map(r)
        return numpy.array(ends), numpy.array(probes), numpy.array(norms), has_counts
