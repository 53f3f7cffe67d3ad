"""Quadrature over a label that several monotone functions can take, each of its own variable."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from judges.case import Undecided
from judges.curves.grids import among, gauss, place, root_between
from judges.expressions import Expr, Values
from judges.slopes import slope_of

MOST_POINTS = 200_000


@dataclass(frozen=True)
class Branch:
    """y = f(x) is monotone over the edges. At a `rough` x, the integrand may go like a root."""

    component: int
    f: Expr
    edges: Values
    rough: Values

    @cached_property
    def rising(self) -> tuple[Values, Values]:
        """The edges and their labels, by increasing label."""
        y = self.f.at(self.edges)
        order = 1 if y[-1] >= y[0] else -1
        return self.edges[::order], np.maximum.accumulate(y[::order])

    def preimages(self, labels: Values) -> Values:
        x, y = self.rising
        after = np.clip(np.searchsorted(y, labels), 1, len(y) - 1)
        found = root_between(lambda t: self.f.at(t) - labels, x[after - 1], x[after], 45)
        return np.where(labels <= y[0], x[0], np.where(labels >= y[after], x[after], found))

    def cut_at(self, labels: Values) -> "Branch":
        y = self.rising[1]
        inside = labels[(y[0] < labels) & (labels < y[-1])]
        return replace(self, edges=np.union1d(self.edges, self.preimages(inside)))

    def meets(self, other: "Branch") -> bool:
        a, b = self.rising[1], other.rising[1]
        low, high = max(a[0], b[0]), min(a[-1], b[-1])
        return bool(high - low > 1e-13 * max(1, abs(low)) or in_doubt(self) and low <= high)

    def nodes(self, low: Values, high: Values, n: int) -> tuple[Values, Values]:
        """The substitution t → sin²(πt/2) takes away a square root at either end."""
        x, w = place(low, high, n)
        is_rough, (t, dt) = among(low, self.rough) | among(high, self.rough), gauss(n)
        span = (high - low)[is_rough]
        x[is_rough] = low[is_rough, None] + np.outer(span, np.sin(np.pi * t / 2) ** 2)
        w[is_rough] = np.outer(abs(span), np.pi / 2 * np.sin(np.pi * t) * dt)
        return x, w


def in_doubt(branch: Branch) -> bool:
    """Whether its first or last labels round to one number, which hides what else takes them."""
    y = branch.rising[1]
    widths = abs(np.diff(branch.rising[0]))
    return bool(np.any((np.diff(y) <= 1e-13 * np.maximum(1, abs(y[1:]))) & (widths > 1e-3)))


@dataclass(frozen=True)
class Points:
    """Of one branch: the label with this number has the measure `weights` at x."""

    component: int
    label: Values
    x: Values
    weights: Values


def shared_points(branches: list[Branch], n: int) -> tuple[Values, list[Points]]:
    """Each panel of labels takes its nodes on the branch whose slope varies most, so that a fold
    leaves no singularity. The other branches are solved for those labels."""
    levels = np.unique(np.concatenate([b.rising[1] for b in branches]))
    spans = [np.searchsorted(levels, b.rising[1][[0, -1]]) for b in branches]
    if n * sum(last - first for first, last in spans) > MOST_POINTS:
        raise Undecided("the labels have too many preimages")
    cuts = [b.preimages(levels[i : j + 1]) for b, (i, j) in zip(branches, spans, strict=True)]
    bends = np.full((len(branches), len(levels) - 1), -1.0)
    for k, (b, (i, j), x) in enumerate(zip(branches, spans, cuts, strict=True)):
        slopes = np.log(np.clip(np.nan_to_num(abs(slope_of(b.f, x))), 1e-300, 1e300))
        is_rough = among(x, b.rough)
        bends[k, i:j] = abs(np.diff(slopes)) + (is_rough[1:] | is_rough[:-1])
    leader = bends.argmax(axis=0)
    y, dy = np.zeros((2, len(leader), n))
    rules = [b.nodes(x[:-1], x[1:], n) for b, x in zip(branches, cuts, strict=True)]
    for k, (b, (i, j), (x, w)) in enumerate(zip(branches, spans, rules, strict=True)):
        leads = leader[i:j] == k
        y[i:j][leads] = b.f.at(x[leads])
        dy[i:j][leads] = w[leads] * abs(slope_of(b.f, x[leads]))
    points = []
    for k, (b, (i, j), (x, w), ends) in enumerate(zip(branches, spans, rules, cuts, strict=True)):
        # On a sliver the labels are lost in rounding, and the branch's own nodes serve as well.
        # What counts as one differs between the levels, so that their difference shows the harm.
        is_rounded = np.diff(levels[i : j + 1]) <= 1e-13 * abs(levels[i:j])
        follows = (leader[i:j] != k) & (abs(np.diff(ends)) > 10.0 ** (4 - n)) & ~is_rounded
        low, high = (np.repeat(end[follows], n) for end in (ends[:-1], ends[1:]))
        wanted = y[i:j][follows].ravel()
        found = root_between(lambda t, b=b, y=wanted: b.f.at(t) - y, low, high)  # type: ignore[misc]
        x[follows] = found.reshape(-1, n)
        w[follows] = np.nan_to_num(dy[i:j][follows] / abs(slope_of(b.f, x[follows])), posinf=0)
        points.append(Points(b.component, np.arange(i * n, j * n), x.ravel(), w.ravel()))
    return y.ravel(), points


def label_points(branches: list[Branch], n: int, pooled: bool) -> tuple[Values, list[Points]]:
    """The labels, and where each is taken. Unless `pooled`, equal labels are left apart."""
    shares = [pooled and any(b.meets(c) for c in branches if c is not b) for b in branches]
    shared = [b for b, is_shared in zip(branches, shares, strict=True) if is_shared]
    y, points = shared_points(shared, n) if shared else (np.zeros(0), [])
    for b in (b for b, is_shared in zip(branches, shares, strict=True) if not is_shared):
        x, w = b.nodes(b.edges[:-1], b.edges[1:], n)
        points.append(Points(b.component, len(y) + np.arange(x.size), x.ravel(), w.ravel()))
        y = np.concatenate([y, b.f.at(x.ravel())])
    return y, points
