"""The density of u = location + scale × noise, on panels in u and in g that resolve it."""

import math
from dataclasses import dataclass

import numpy as np

from judges.case import Undecided
from judges.curves.grids import Grid, among, cut_at, normal, place, root_between, shares_of_nodes
from judges.expressions import Expr, Values
from judges.laws import Label

KINKS = {"laplace": [0], "uniform": [-1, 1]}
MOST_PAIRS = 250_000  # Of a label and a panel.


@dataclass(frozen=True)
class Noise:
    """The tails are followed until the mean of |noise|^power has all its digits."""

    label: Label
    weight: Expr
    level: int
    power: float

    @property
    def reach(self) -> float:
        if self.label.law == "student":
            decay = max(float(self.label.nu) - self.power, 0.7)
            return float(3 * 10 ** ((12 + 2 * self.level) / decay))
        depth = 33 + 6 * self.level + 3 * self.power
        return {"normal": math.sqrt(2 * depth), "laplace": depth, "uniform": 1}[self.label.law]

    def density(self, z: Values) -> Values:
        if self.label.law == "student":
            nu = float(self.label.nu)
            top = math.exp(math.lgamma((nu + 1) / 2) - math.lgamma(nu / 2))
            return top / math.sqrt(nu * math.pi) * (1 + z * z / nu) ** (-(nu + 1) / 2)
        if self.label.law == "normal":
            return normal(z)
        return np.exp(-abs(z)) / 2 if self.label.law == "laplace" else (abs(z) < 1) / 2

    def pace(self, z: Values) -> Values:
        """A panel may span one unit of this."""
        if self.label.law == "student":
            return np.arcsinh(z) / 1.1
        return np.clip(z, -self.reach, self.reach) / (3 if self.label.law == "normal" else 7)

    def ridges(self) -> list[Expr]:
        """The u, as functions of g, along which the density has a kink or its peak."""
        a, s = self.label.location, self.label.scale
        return [a + k * s if k else a for k in KINKS.get(self.label.law, [0])]

    def edges(self, grid: Grid) -> tuple[Values, Values]:
        """In u, and those of them that are rough. No panel is much wider than the image of a panel
        in g beside it, or than the noise beside the image of a kink or a turn."""
        scales = self.label.scale.at(grid.ends)
        marks = np.concatenate([grid.kinks, grid.turns, grid.edges[[0, -1]]])
        is_mark = among(grid.edges, marks)
        is_mark = np.stack([is_mark[:-1], is_mark[1:]], axis=1)
        images = [ridge.at(grid.ends) for ridge in self.ridges()]
        tips = np.concatenate([image[is_mark] for image in images])
        lows = np.concatenate([image.min(axis=1) for image in images] + [tips])
        highs = np.concatenate([image.max(axis=1) for image in images] + [tips])
        units = np.concatenate([scales.min(axis=1)] * len(images) + [scales[is_mark]] * len(images))
        sizes = np.maximum(1.01 * (highs - lows), 1.7 * units)
        plain, growth = {"normal": (5, 1), "student": (1, 1.5)}.get(self.label.law, (0, 2))
        if self.label.law in KINKS:  # A kink carries the shape of the link, however wide the noise.
            spans = np.maximum(1.01 * (highs - lows), 1e-5 * np.minimum(units, 1))
            sizes = np.where(highs > lows, spans, sizes)
        spread = 0 if self.label.law == "uniform" else self.reach * scales.max()
        edges = np.array([lows.min() - spread, highs.max() + spread])
        rough = tips if self.label.law in KINKS else np.zeros(0)
        edges = cut_at(edges, rough)
        low, high = edges[:-1], edges[1:]
        while len(low):
            if len(edges) > 1200:
                raise Undecided("the judge's labels would need too many panels")
            gaps = np.maximum(lows - high[:, None], low[:, None] - highs) - plain * units
            is_wide = high - low > (sizes + growth * np.maximum(gaps, 0)).min(axis=1)
            low, high = low[is_wide], high[is_wide]
            middle = (low + high) / 2
            edges = np.union1d(edges, middle)
            low, high = np.concatenate([low, middle]), np.concatenate([middle, high])
        return edges, rough

    def standard(self, u: Values, g: Values) -> Values:
        return (u - self.label.location.at(g)) / self.label.scale.at(g)

    def is_within_reach(self, a: Values, b: Values) -> Values:
        return (np.minimum(a, b) < self.reach) & (np.maximum(a, b) > -self.reach)

    def has_kink(self, a: Values, b: Values) -> Values:
        return sum(((a - k) * (b - k) < 0 for k in KINKS.get(self.label.law, [])), 0 * a) > 0

    def split(self, u: Values, low: Values, high: Values) -> tuple[Values, Values, Values]:
        """Each interval in parts on which the density at its u is tame, and whose part each is."""
        owner = np.arange(len(u))
        for k in KINKS.get(self.label.law, []):
            at = (self.standard(u[owner], low) - k) * (self.standard(u[owner], high) - k) < 0
            crossing = root_between(
                lambda g, v=u[owner[at]], k=k: self.standard(v, g) - k,  # type: ignore[misc]
                low[at],
                high[at],
            )
            owner, low = np.concatenate([owner, owner[at]]), np.concatenate([low, crossing])
            high = np.concatenate([high, high[at]])
            high[np.flatnonzero(at)] = crossing
        done = [(owner[:0], low[:0], high[:0])]
        a, b = self.standard(u[owner], low), self.standard(u[owner], high)
        while len(owner):
            if len(owner) + sum(len(part[0]) for part in done) > MOST_PAIRS:
                raise Undecided("the noise would need too many panels")
            matters = self.is_within_reach(a, b)
            is_wide = matters & (abs(self.pace(a) - self.pace(b)) > 1) & (high - low > 1e-13)
            done.append(tuple(x[matters & ~is_wide] for x in (owner, low, high)))
            owner, low, high, a, b = (x[is_wide] for x in (owner, low, high, a, b))
            middle = (low + high) / 2
            c = self.standard(u[owner], middle)
            pairs = [(owner, owner), (low, middle), (middle, high), (a, c), (c, b)]
            owner, low, high, a, b = (np.concatenate(pair) for pair in pairs)
        owner, low, high = (np.concatenate(column) for column in zip(*done, strict=True))
        return owner, low, high

    def likelihood(self, u: Values, grid: Grid) -> tuple[Values, Values, Values]:
        """Which u and which panel, and the weights of its nodes under weight(g) p(u | g) dg."""
        if len(u) * len(grid.ends) > 16 * MOST_PAIRS:
            raise Undecided("the noise would need too many panels")
        a, b = (self.standard(u[:, None], end) for end in grid.ends.T)
        row, panel = np.nonzero(self.is_within_reach(a, b))
        if len(row) > MOST_PAIRS:
            raise Undecided("the noise would need too many panels")
        a, b = a[row, panel], b[row, panel]
        is_split = (abs(self.pace(a) - self.pace(b)) > 1) | self.has_kink(a, b)
        g, w = grid.rule
        location, scale = self.label.location.at(g), self.label.scale.at(g)
        i, j = row[~is_split], panel[~is_split]
        factor = w * self.weight.at(g) / scale
        whole = self.density((u[i, None] - location[j]) / scale[j]) * factor[j]

        row, panel = row[is_split], panel[is_split]
        owner, low, high = self.split(u[row], *grid.ends[panel].T)
        row, panel = row[owner], panel[owner]
        g, w = place(low, high, grid.n)
        scale = self.label.scale.at(g)
        w *= self.density((u[row, None] - self.label.location.at(g)) / scale) / scale
        t = (g - grid.edges[panel, None]) / np.diff(grid.edges)[panel, None]
        parts = shares_of_nodes(t, w * self.weight.at(g), grid.n)
        return np.concatenate([i, row]), np.concatenate([j, panel]), np.vstack([whole, parts])
