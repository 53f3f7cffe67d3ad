"""From the weights on g to those on the label: N(y) = ∫ weights(g) p(y | g) dg, for one law."""

import math
from dataclasses import dataclass, field, replace
from fractions import Fraction

import mpmath
import numpy as np
from numpy.polynomial import legendre
from scipy import sparse, special

from judges.expressions import Expr, Values, landmarks, zeros
from judges.laws import COUNTS, Label
from judges.single_index import panels as rules
from judges.single_index.inputs import Weights
from judges.single_index.panels import Effort, Panels, TooHard, distinct, gauss, nodes_of, roughness
from judges.slopes import precise_value_and_slope, slope

EPSILON = 1e-15
MOST_LANDMARKS = 400


@dataclass
class Setting:
    """What the expressions are evaluated at, beside g."""

    r: float
    d: float
    effort: Effort

    def values(self, f: Expr, g: Values) -> Values:
        self.effort.spend(g.size * 6 + 5000)
        return f.at(g, self.r, self.d)

    def rounding(self, f: Expr) -> float:
        """How far doubles are from mpmath, at a few typical points."""
        points = np.array([-1.37, -0.41, 0.23, 0.91]) * np.fmin(1, self.r / 1.4)
        with mpmath.workdps(40):
            precise = [f.precisely_at(g, self.r, self.d) for g in points]
            return float(
                max(abs(a - b) for a, b in zip(precise, self.values(f, points), strict=True))
            )


@dataclass(frozen=True)
class Noise:
    """In units of the scale: where an integral is split, where the density has kinks, how far it
    reaches, and the longest step that one Gauss rule takes."""

    ladder: list[float]
    kinks: list[float]
    stride: float

    @staticmethod
    def of(law: str) -> "Noise":
        return {
            "normal": Noise([0, 7, 14], [], 4),
            "laplace": Noise([0, 10, 26, 70], [0], 10),
            "uniform": Noise([1], [-1, 1], 2),
            "student": Noise([0, *(5.0**j for j in range(21))], [], 1.5),
        }[law]


def noise_density(law: str, nu: Fraction, t: Values) -> Values:
    if law == "student":
        n = float(nu)
        return (1 + t * t / n) ** (-(n + 1) / 2) / (math.sqrt(n) * special.beta(0.5, n / 2))
    if law == "normal":
        return np.exp(-t * t / 2) / math.sqrt(2 * math.pi)
    return np.exp(-abs(t)) / 2 if law == "laplace" else (abs(t) < 1) / 2


def lay_out(
    weights: Weights, resolved: list[Expr], monotone: list[Expr], unit: Expr, at: Setting
) -> tuple[Values, Values]:
    """Edges between which the first expressions are smooth, as measured by `unit` or by their own
    variation, and the second are monotone. Also those of the edges that are kinks or turns."""
    effort, (low, high) = at.effort, weights.edges[[0, -1]]
    kinks, centres = landmarks(resolved, low, high, at.r, at.d)
    if len(kinks) + len(centres) > MOST_LANDMARKS:
        raise TooHard("the link has too many kinks")

    def evaluate(a: Values, b: Values) -> tuple[Values, Values]:
        g, _ = nodes_of(a, b, effort.nodes)
        values = np.stack([at.values(f, g) for f in resolved], axis=-1)
        size = np.ptp(values, axis=1) + at.values(unit, g).min(axis=1)[:, None] + 1e-300
        rough = (roughness(values) - 1e-14 * abs(values).max(axis=1)) / size
        share = weights.importance(np.minimum(abs(a), abs(b))) * np.minimum(b - a, 1)
        return g, rough.max(axis=1) * share / (10 * effort.tolerance)

    edges = distinct(np.concatenate([weights.edges, kinks, centres]))
    found = rules.refined(edges, evaluate, effort, 150 + 50 * effort.level)
    grid = found.values[weights.importance(found.values[:, 0]) > effort.tolerance * 1e-3].ravel()
    turns = [zeros(lambda g, f=f: slope(f, g, at.r, at.d), grid) for f in monotone]  # type: ignore[misc]
    special_points = distinct(np.concatenate([kinks, [low, high], *turns]))
    if len(special_points) > MOST_LANDMARKS:
        raise TooHard("the link has too many turns")
    return distinct(np.concatenate([found.low, special_points])), special_points


def tabulate(weights: Weights, share: Expr, edges: Values, at: Setting) -> Panels:
    def evaluate(a: Values, b: Values) -> tuple[Values, Values]:
        g, stretch = nodes_of(a, b, at.effort.nodes)
        values = weights.at(g) * (stretch * at.values(share, g))[..., None]
        return values, roughness(values).max(axis=1) / at.effort.tolerance

    found = rules.refined(edges, evaluate, at.effort, 40 + 20 * at.effort.level)
    return found.only(abs(found.values).max(axis=(1, 2)) > 1e-45)


@dataclass
class Channel:
    """N has atoms, under their labels to 40 digits, and a density, which may bend at `breaks`.
    `rounding` is the error of doubles in ξ, and `lost` holds what doubles cannot place."""

    panels: Panels
    at: Setting
    atoms: dict[str, Values] = field(default_factory=dict)
    breaks: Values = field(default_factory=lambda: np.zeros(0))
    rounding: float = EPSILON
    lost: Panels | None = None

    def density(self, y: Values) -> Values:
        return np.zeros((len(y), self.panels.values.shape[2]))

    def add_atom(self, label: Values, weights: Values) -> None:
        with mpmath.workdps(60):
            key = mpmath.nstr(mpmath.mpf(label), 40)
        self.atoms[key] = self.atoms.get(key, 0) + weights

    def grid(self) -> Values:
        """The nodes of each panel, between points just inside its ends."""
        low, high = self.panels.low, self.panels.high
        g, _ = nodes_of(low, high, self.panels.values.shape[1])
        nudge = np.minimum(2e-15 * np.maximum(abs(low), abs(high)), (g[:, 0] - low) / 2)
        return np.column_stack([low + nudge, g, high - nudge])

    def gathered(self, count: int, rows: Values, panels: Values, blocks: Values) -> Values:
        """Row rows[i] of the result gets blocks[i] times the values on panels[i]."""
        size, n, columns = self.panels.values.shape
        order = np.argsort(rows, kind="stable")
        starts = np.searchsorted(rows[order], np.arange(count + 1))
        matrix = sparse.bsr_array((blocks[order, None], panels[order], starts), (count, size * n))
        is_dense = count * size * (1 + columns / 20) < len(rows) * columns
        self.at.effort.spend(n * min(count * size * (1 + columns / 20), len(rows) * columns) / 4)
        return (matrix.toarray() if is_dense else matrix) @ self.panels.values.reshape(-1, columns)


def chances(law: str, mean: Values) -> tuple[Values, Values]:
    """The labels, and their probabilities at a table of means."""
    if law == "poisson":
        y = np.arange(int(mean.max() + 14 * math.sqrt(mean.max()) + 25))
        k = y[:, None, None]
        return y, np.exp(special.xlogy(k, mean) - mean - special.gammaln(k + 1))
    low = 0 if law == "bernoulli" else -1
    return np.array([low, 1]), np.array([1 - mean, mean - low]) / (1 - low)


class Counts(Channel):
    def __init__(self, panels: Panels, label: Label, at: Setting) -> None:
        super().__init__(panels, at)
        mean = at.values(label.location, self.grid()[:, 1:-1])
        y, table = chances(label.law, mean)
        weighted = (table * gauss(mean.shape[1])[1]).reshape(len(y), -1)
        sums = weighted @ panels.values.reshape(mean.size, -1)
        for value, weights in zip(y, sums, strict=True):
            self.add_atom(int(value), weights)
        # The rarest side of the label magnifies the rounding of its probability.
        rarest = 1 - abs(sums).max(axis=1).max() / abs(sums).max(axis=1).sum()
        self.rounding = (EPSILON + at.rounding(label.location)) / math.sqrt(rarest + 1e-4 * EPSILON)


class NoiseFree(Channel):
    """A flat panel is an atom. Elsewhere N(y) sums weights/|f′| over the g with f(g) = y."""

    def __init__(self, panels: Panels, f: Expr, at: Setting) -> None:
        super().__init__(panels, at)
        self.f, grid = f, self.grid()
        values = at.values(f, grid)
        self.times_label = replace(panels, values=panels.values * values[:, 1:-1, None])
        is_level = np.ptp(values[:, 1:-1], axis=1) <= 1e-13 * abs(values[:, 1]) + 1e-290
        is_lost, integrals = is_level.copy(), panels.integrals()
        for i in np.flatnonzero(is_level):
            at.effort.spend(2e4)
            with mpmath.workdps(60):
                label = precise_value_and_slope(f, grid[i, grid.shape[1] // 2], at.r, at.d)
            if label.slope == 0:
                self.add_atom(label.value, integrals[i])
                is_lost[i] = False
        self.lost, self.panels = panels.only(is_lost), panels.only(~is_level)
        self.points, self.labels = grid[~is_level], values[~is_level]
        self.breaks = distinct(self.labels[:, [0, -1]].ravel())
        if len(self.breaks):
            self.rounding += 10 * at.rounding(f) / np.median(np.ptp(self.labels, axis=1))

    def density(self, y: Values) -> Values:
        self.at.effort.spend(len(y) * len(self.labels))
        rows, panels = np.nonzero(
            (y[:, None] < self.labels[:, 0]) != (y[:, None] < self.labels[:, -1])
        )
        if not len(rows):
            return super().density(y)
        gaps = self.labels[panels] - y[rows, None]
        g = crossing(lambda g: self.at.values(self.f, g) - y[rows], self.points[panels], gaps)
        low, high, n = self.panels.low[panels], self.panels.high[panels], gaps.shape[1] - 2
        u = rules.unplace(low, high, g)
        steepness = abs(slope(self.f, g, self.at.r, self.at.d)) * rules.stretch(low, high, u)
        blocks = legendre.legvander(u, n - 1) @ gauss(n)[2] / steepness[:, None]
        self.at.effort.spend(4 * blocks.size)
        return self.gathered(len(y), rows, panels, np.where(steepness[:, None] > 0, blocks, 0))


def crossing(f: Values, points: Values, values: Values) -> Values:
    """A zero of f in each row of points, at whose ends its values differ in sign."""
    rows, after = np.arange(len(points)), np.argmax((values > 0) != (values[:, :1] > 0), axis=1)
    ends = [table[rows, column] for table in (points, values) for column in (after - 1, after)]
    return rules.solve(f, *ends)


class Noisy(Channel):
    """For each label, a panel is cut where the noise that it needs passes a rung of its ladder."""

    def __init__(self, panels: Panels, label: Label, bends: Values, at: Setting) -> None:
        super().__init__(panels, at)
        self.label, self.noise, self.points = label, Noise.of(label.law), self.grid()
        self.f = at.values(label.location, self.points)
        self.s = at.values(label.scale, self.points)
        self.ladder = np.unique(np.outer([-1, 1], self.noise.ladder))
        self.rounding += at.rounding(label.location) / np.median(self.s)
        f, s = self.f[:, [0, -1]].ravel(), self.s[:, [0, -1]].ravel()
        ends = np.column_stack([panels.low, panels.high]).ravel()
        bent = abs(ends[:, None] - bends).min(axis=1) <= 2e-13 * abs(ends)
        around = f[:, None] + s[:, None] * self.ladder
        near = abs(self.ladder) < 100
        wanted = np.concatenate([f, around[bent][:, near].ravel(), around.min(0), around.max(0)])
        spacings = [s, np.repeat(s[bent], near.sum()), np.full(2 * len(near), np.median(s))]
        kept = [around.min()]
        for y, spacing in sorted(zip(wanted, np.concatenate(spacings), strict=True)):
            if y - kept[-1] > self.noise.stride * spacing * (1 - 0.3 * at.effort.shift):
                kept.append(y)
        kinks = f[bent, None] + s[bent, None] * np.array(self.noise.kinks)
        self.breaks = distinct(np.concatenate([kept, [around.max()], kinks.ravel()]))

    def density(self, y: Values) -> Values:
        chunks = np.array_split(y, 1 + len(y) * self.f.size // 2_000_000)
        return np.concatenate([self.density_of_few(chunk) for chunk in chunks])

    def likelihood(self, y: Values, f: Values, s: Values) -> Values:
        self.at.effort.spend(3 * f.size)
        return noise_density(self.label.law, self.label.nu, (y[:, None] - f) / s) / s

    def density_of_few(self, y: Values) -> Values:
        self.at.effort.spend(3 * len(y) * len(self.f))
        first, last = ((y[:, None] - self.f[:, end]) / self.s[:, end] for end in (0, -1))
        least, most = np.minimum(first, last), np.maximum(first, last)
        is_near = (least < self.ladder[-1]) & (most > self.ladder[0])
        step = np.arcsinh(most) - np.arcsinh(least) if self.label.nu else most - least
        is_cut = step > self.noise.stride
        for kink in self.noise.kinks:
            is_cut |= (least < kink) & (kink < most)
        rows, panels = np.nonzero(is_near & ~is_cut)
        whole = self.likelihood(y[rows], self.f[panels, 1:-1], self.s[panels, 1:-1])
        found = [(rows, panels, whole * gauss(whole.shape[1])[1])]
        rows, panels = np.nonzero(is_near & is_cut)
        if len(rows):
            rungs = (least[rows, panels, None] < self.ladder) & (
                self.ladder < most[rows, panels, None]
            )
            pairs, blocks = self.in_pieces(y[rows], panels, rungs)
            found.append((rows[pairs], panels[pairs], blocks))
        rows, panels, blocks = (np.concatenate(parts) for parts in zip(*found, strict=True))
        return self.gathered(len(y), rows, panels, blocks) if len(rows) else super().density(y)

    def in_pieces(self, y: Values, panels: Values, rungs: Values) -> tuple[Values, Values]:
        """For pairs of a label and a panel: the pair of each piece, and its nodes' weights."""
        f, s, values = self.label.location, self.label.scale, self.at.values
        low, high, n = self.panels.low[panels], self.panels.high[panels], self.f.shape[1] - 2
        pairs, which = np.nonzero(rungs)
        t, on, wanted = self.ladder[which], panels[pairs], y[pairs]
        gaps = self.f[on] + t[:, None] * self.s[on] - wanted[:, None]
        g = crossing(lambda g: values(f, g) + t * values(s, g) - wanted, self.points[on], gaps)
        cuts = np.full((len(y), len(self.ladder) + 2), -1.0)
        cuts[:, -1], cuts[pairs, which] = 1, rules.unplace(low[pairs], high[pairs], g)
        cuts.sort(axis=1)
        pairs, which = np.nonzero(np.diff(cuts) > 0)
        a, b = cuts[pairs, which], cuts[pairs, which + 1]
        g = rules.place(low[pairs], high[pairs], (a + b) / 2)
        near = abs(y[pairs] - values(f, g)) < self.ladder[-1] * values(s, g)
        pairs, a, b = pairs[near], a[near, None], b[near, None]
        nodes, weights, to_legendre = gauss(n)
        u = (a + b) / 2 + (b - a) / 2 * nodes
        self.at.effort.spend(u.size * n * 0.7)
        g = rules.place(low[pairs, None], high[pairs, None], u)
        now = self.likelihood(y[pairs], values(f, g), values(s, g)) * ((b - a) / 2 * weights)
        before, moments = np.zeros_like(now), []
        for k in range(n):
            moments.append(now @ np.ones(n))
            before, now = now, (2 * k + 1) / (k + 1) * u * now - k / (k + 1) * before
        return pairs, np.transpose(moments) @ to_legendre


def inner_label(inner: Noisy, outer: Expr) -> Panels:
    """The density of what stands inside `outer`, on panels where that is monotone."""
    at, everywhere = inner.at, Weights(np.ones_like, np.ones_like, inner.breaks)
    edges, _ = lay_out(everywhere, [outer], [outer], Expr("number"), at)

    def evaluate(a: Values, b: Values) -> tuple[Values, Values]:
        u, stretch = nodes_of(a, b, at.effort.nodes)
        values = inner.density(u.ravel()).reshape(*u.shape, -1) * stretch[..., None]
        return values, roughness(values).max(axis=1) / at.effort.tolerance

    return rules.refined(edges, evaluate, at.effort, 60 + 30 * at.effort.level)


def channel(weights: Weights, share: Expr, label: Label, at: Setting) -> Channel:
    f, s = label.location, label.scale
    if label.law in COUNTS:
        edges, _ = lay_out(weights, [f, share], [], Expr("number", value=Fraction(1, 1000)), at)
        return Counts(tabulate(weights, share, edges, at), label, at)
    offsets = [0.0] if label.law == "exact" else Noise.of(label.law).kinks or [0.0]
    monotone = [f + s * int(t) if t else f for t in offsets]
    edges, bends = lay_out(weights, [f, s, share], monotone, s, at)
    panels = tabulate(weights, share, edges, at)
    if label.law == "exact":
        return NoiseFree(panels, f, at)
    inner = Noisy(panels, label, bends, at)
    if label.outer is None:
        return inner
    outer = NoiseFree(inner_label(inner, label.outer), label.outer, at)
    outer.rounding += inner.rounding
    return outer
