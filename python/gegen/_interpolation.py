"""ξ at many labels, from polynomials that are fitted to the engine's values and checked.

The norms are cut into bands. Within a band, the labels are cut at the engine's singular points, and
then into cells, each with a Chebyshev series in both coordinates. A series is accepted if its last
terms are small, and if it meets the engine at a probe within every feature of the label's law. A
cell that fails is halved, or its band is. Where few labels are left, each is computed.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, Protocol

import numpy

from gegen._label_axis import Array, End, Grid, Part, matched_ends, polynomials
from gegen.errors import NotReached

LABELS, NORMS, POINT = Grid(21), Grid(19), Grid(1)
# At a kink the error is about the degree times the last terms.
TAIL_MARGIN = 30
# So many cost less to compute than to fit: at one norm, and each at its own.
FEW_LABELS, FEW_PAIRS = 1000, 150
FEW_LABELS_IN_A_CELL, FEW_PAIRS_IN_A_CELL = 40, 4
# In t, from a part's median. Towards an end ξ changes ever more slowly in t.
FIRST_CUTS = numpy.array([-18, -6, -2, 0, 2, 6, 18])
# A cell that is rough in both directions is halved this often before its band is.
HALVINGS_BEFORE_THE_BAND = 3
# So many labels' polynomials stay in the cache.
BLOCK = 8192
# BLAS would share a product with more labels among threads, which costs more than it saves.
PRODUCT = 512
# A small ξ is fitted relative to its own size, down to this. Below, it may be all rounding.
LEAST_SIZE = 1e-3
SAMPLE = 64


class Engine(Protocol):
    def at(self, y: Array, r: float) -> tuple[Array, Array]:
        """The values, and their errors."""

    def computed(self, y: Array, r: Array) -> Array:
        """The values, for the answer."""

    def map(self, r: float) -> tuple[Array, Array, Array, bool]:
        """The ends, the probes, the norms at which the model may jump, and if it has counts."""


@dataclass
class Cell:
    """Some labels by rising t, with their places in the band. Without a part, t is the label."""

    part: Part | None
    t: Array
    places: Array
    depth: int = 0

    @property
    def grid(self) -> Grid:
        return LABELS if self.t[0] < self.t[-1] else POINT

    def scaled(self, t: Array) -> Array:
        return (t - self.t[0]) * (2 / ((self.t[-1] - self.t[0]) or 1)) - 1

    def nodes(self, x: float) -> Array:
        t = self.t[0] + (self.t[-1] - self.t[0]) * (self.grid.nodes + 1) / 2
        return self.part.label(t, x) if self.part else t

    def cut(self, starts: Array) -> list["Cell"]:
        pieces = zip(numpy.split(self.t, starts), numpy.split(self.places, starts), strict=True)
        return [replace(self, t=t, places=p, depth=self.depth + 1) for t, p in pieces if len(t)]

    def halves(self) -> list["Cell"]:
        middle = self.t.searchsorted((self.t[0] + self.t[-1]) / 2, "right")
        # Rounding must not keep a cell whole.
        return self.cut([min(middle, len(self.t) - 1)])


def sorted_cell(part: Part | None, t: Array, places: Array) -> Cell:
    order = numpy.argsort(t)
    return Cell(part, t[order], places[order])


def sample_of(values: Array) -> Array:
    return values[:: max(1, len(values) // SAMPLE)]


class Band:
    """Labels whose norms lie in one range, or are one number. Their x is linear in log r."""

    def __init__(self, engine: Engine, tolerance: float, y: Array, r: Array) -> None:
        self.engine, self.tolerance, self.y = engine, tolerance, y
        low, high = numpy.min(r), numpy.max(r)
        self.grid = NORMS if low < high else POINT
        self.radii = (low * (high / low) ** ((self.grid.nodes + 1) / 2)).clip(low, high)
        self.x = numpy.log(r / low) * (2 / numpy.log(high / low)) - 1 if low < high else None
        self.values = numpy.empty(len(y))
        self.to_compute = numpy.zeros(len(y), bool)
        self.to_narrow = numpy.zeros(len(y), bool)
        self.probes: dict[int, Array] = {}
        self.size = 1.0

    def x_of(self, places: Array) -> Array:
        return 0.0 if self.x is None else self.x[places]

    def cells_between(self, ends: list[End], has_counts: bool, free: Part) -> Iterator[Cell]:
        y = self.y
        is_atom = (y >= 0) & (y == numpy.floor(y)) if has_counts else numpy.zeros(len(y), bool)
        part_of = numpy.searchsorted(sorted(end.at(0) for end in ends if not end.moves), y)
        for end in ends:
            if end.moves:
                part_of += y > end.at(self.x)
        for k in numpy.flatnonzero(numpy.bincount(part_of)):
            part = replace(free, low=ends[k - 1] if k else None, high=[*ends, None][k])
            places = numpy.flatnonzero((part_of == k) & ~is_atom)
            for end in filter(None, (part.low, part.high)):
                is_near = (
                    abs(y[places] - end.at(self.x_of(places) if end.moves else 0)) <= end.margin
                )
                (self.to_compute if end.moves else is_atom)[places[is_near]] = True
                places = places[~is_near]
            t = part.coordinate(y[places], self.x_of(places))
            is_finite = numpy.isfinite(t)
            self.to_compute[places[~is_finite]] = True
            if is_finite.any():
                whole = sorted_cell(part, t[is_finite], places[is_finite])
                yield from whole.cut(whole.t.searchsorted(whole.t[len(whole.t) // 2] + FIRST_CUTS))
        if self.x is None:
            self.to_compute |= is_atom
        elif is_atom.any():
            atoms = sorted_cell(None, y[is_atom], numpy.flatnonzero(is_atom))
            yield from atoms.cut(numpy.flatnonzero(numpy.diff(atoms.t)) + 1)

    def first_cells(self) -> list[Cell] | None:
        """None if the singular labels do not move smoothly across the band."""
        maps = [self.engine.map(radius) for radius in self.radii]
        sample = sample_of(self.y)
        first, centre, third = numpy.quantile(sample, [0.25, 0.5, 0.75])
        span = self.y.min(), self.y.max()
        spread = (third - first) or (span[1] - span[0]) or 1.0
        ends = matched_ends([one[0] for one in maps], self.grid, span, spread, self.tolerance)
        if ends is None:
            return None
        has_counts = any(one[3] for one in maps)
        # The features of a model that is free of r stay where they are.
        few = {0, self.grid.size // 2, self.grid.size - 1}
        for j, (own_ends, probes, norms, _) in enumerate(maps):
            probes = numpy.union1d(own_ends, probes if len(norms) or j in few else [])
            self.probes[j] = probes[probes != numpy.floor(probes)] if has_counts else probes
        xi = self.engine.at(numpy.unique(sample), self.radii[self.grid.size // 2])[0]
        if numpy.isfinite(xi).any():
            self.size = numpy.sqrt(numpy.nanmean(xi**2)).clip(LEAST_SIZE, 1)
        return list(self.cells_between(ends, has_counts, Part(None, None, centre, spread)))

    def measured(self, cells: list[Cell], j: int) -> Iterator[tuple[Array, Array, Array]]:
        """For each cell at one norm: its probes, and the values and errors at nodes and probes."""
        labels, probes = [], []
        for cell in cells:
            nodes = cell.nodes(self.grid.nodes[j])
            within = (self.probes[j] > nodes[0]) & (self.probes[j] < nodes[-1])
            probes.append(self.probes[j][within])
            labels.append(numpy.concatenate([nodes, probes[-1]]))
        starts = numpy.cumsum([len(some) for some in labels])[:-1]
        values, errors = self.engine.at(numpy.concatenate(labels), self.radii[j])
        return zip(probes, numpy.split(values, starts), numpy.split(errors, starts), strict=True)

    def judged(
        self, cell: Cell, rows: tuple[tuple[Array, Array, Array], ...]
    ) -> Literal["impossible", "rough in y", "rough in r"] | Array:
        """The series, if it is good."""
        grid = cell.grid
        table = numpy.array([values[: grid.size] for _, values, _ in rows])
        everything = numpy.concatenate([values for _, values, _ in rows])
        error = max(errors.max() for _, _, errors in rows)
        may_narrow = cell.depth > HALVINGS_BEFORE_THE_BAND or grid is POINT
        if not numpy.isfinite(everything).all():
            is_missing = numpy.isnan(table)
            if numpy.isnan(everything).all() and numpy.isfinite(error):
                return "impossible"
            return (
                "rough in r" if may_narrow and (is_missing != is_missing[0]).any() else "rough in y"
            )
        errors = numpy.concatenate([errors for _, _, errors in rows])
        if (errors > self.tolerance / 10 * numpy.maximum(1, abs(everything))).any():
            return "rough in y"
        allowed = self.tolerance * max(self.size, float(abs(table).min()))
        series = grid.to_series @ table.T
        is_smooth = TAIL_MARGIN * grid.tail(table.T) <= allowed
        for j, (probes, values, _) in enumerate(rows):
            if is_smooth and cell.part and len(probes):
                t = cell.scaled(cell.part.coordinate(probes, self.grid.nodes[j]))
                misses = grid.basis(t) @ series[:, j] - values[grid.size :]
                is_smooth = abs(misses).max() <= allowed / 10
        if TAIL_MARGIN * self.grid.tail(table) > allowed and (is_smooth or may_narrow):
            return "rough in r"
        return self.grid.to_series @ series.T if is_smooth else "rough in y"

    def evaluate(self, cell: Cell, series: Array) -> None:
        # Trailing terms that add up to no more than the accepted last ones are left out.
        sizes = abs(series)
        least = self.tolerance * self.size / TAIL_MARGIN
        rows, columns = (max(1, (sizes.sum(i)[::-1].cumsum() > least).sum()) for i in (1, 0))
        for first in range(0, len(cell.t), BLOCK):
            places = cell.places[first : first + BLOCK]
            basis = polynomials(cell.scaled(cell.t[first : first + BLOCK]), columns)
            terms = numpy.empty((rows, len(places)))
            for i in range(0, len(places), PRODUCT):
                some = slice(i, i + PRODUCT)
                numpy.matmul(series[:rows, :columns], basis[:, some], out=terms[:, some])
            if self.x is not None:
                terms *= polynomials(self.x[places], rows)
            self.values[places] = terms.sum(0)

    def fit(self) -> None:
        cells = self.first_cells()
        self.to_narrow |= cells is None
        few = FEW_LABELS_IN_A_CELL if self.x is None else FEW_PAIRS_IN_A_CELL
        while cells:
            # One more round costs a call at each norm.
            is_last = sum(len(cell.t) for cell in cells) <= 2 * self.grid.size
            for cell in cells:
                self.to_compute[cell.places] = is_last or len(cell.t) <= few
            cells = [cell for cell in cells if not self.to_compute[cell.places[0]]]
            by_norm = [self.measured(cells, j) for j in range(self.grid.size) if cells]
            halves = []
            for cell, rows in zip(cells, zip(*by_norm, strict=True), strict=True):
                verdict = self.judged(cell, rows)
                if not isinstance(verdict, str):
                    self.evaluate(cell, verdict)
                elif verdict == "impossible":
                    self.values[cell.places] = numpy.nan
                elif verdict == "rough in r":
                    self.to_narrow[cell.places] = True
                elif cell.grid is POINT:
                    self.to_compute[cell.places] = True
                else:
                    halves += cell.halves()
            cells = halves


def in_one_band(engine: Engine, tolerance: float, y: Array, r: Array) -> Array:
    is_single = numpy.ndim(r) == 0
    if len(y) <= (FEW_LABELS if is_single else FEW_PAIRS):
        return engine.computed(y, r)
    if not is_single and len(numpy.unique(sample_of(r))) <= NORMS.size:
        norms = numpy.unique(r)
        if len(norms) <= NORMS.size:
            return in_bands(engine, tolerance, y, r, norms[:-1])
    band = Band(engine, tolerance, y, r)
    try:
        band.fit()
    except NotReached:
        # A link may be too wild to be mapped, where single labels are still within reach.
        return engine.computed(y, r)
    if (left := band.to_compute).any():
        band.values[left] = engine.computed(y[left], r if is_single else r[left])
    if (left := band.to_narrow).any():
        middle = min(numpy.sqrt(r.min() * r.max()), numpy.nextafter(r.max(), 0))
        band.values[left] = in_bands(engine, tolerance, y[left], r[left], [max(middle, r.min())])
    return band.values


def in_bands(engine: Engine, tolerance: float, y: Array, r: Array, cuts: Array) -> Array:
    values = numpy.empty(len(y))
    band_of = numpy.searchsorted(cuts, r)
    for k in numpy.flatnonzero(numpy.bincount(band_of)):
        places = numpy.flatnonzero(band_of == k)
        norms = r[places]
        norms = norms[0] if norms.min() == norms.max() else norms
        values[places] = in_one_band(engine, tolerance, y[places], norms)
    return values


def interpolated(engine: Engine, tolerance: float, y: Array, r: Array) -> Array:
    """For finite labels in a flat array, and one norm or one for each."""
    with numpy.errstate(all="ignore"):
        if numpy.ndim(r) == 0 or len(y) <= FEW_PAIRS:
            return in_one_band(engine, tolerance, y, r)
        try:
            cuts = numpy.unique(engine.map(r[0])[2])
        except NotReached:
            return engine.computed(y, r)
        return in_bands(engine, tolerance, y, r, cuts)
