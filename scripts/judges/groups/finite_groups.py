"""Small groups on the hypercube by brute force, over every element and every corner.

An element is the tuple of the signed images of 1, …, d. A site is its part on the coordinates that
the label reads. No character is used: random matrices that commute with the group split the
functions of a site into irreducibles.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from judges.groups.costs import Array, Gamma, Spectrum
from judges.groups.cube_labels import Label

Element = tuple[int, ...]


def product(a: Element, b: Element) -> Element:
    return tuple([a[x - 1] if x > 0 else -a[-x - 1] for x in b])


def cycle(d: int, points: Sequence[int]) -> Element:
    following = dict(zip(points, [*points[1:], points[0]], strict=True))
    return tuple(following.get(i, i) for i in range(1, d + 1))


def orbit(generators: list[Element], first: Element, most: int) -> list[Element]:
    """Empty if it has more than `most` members."""
    members, seen = [first], {first}
    for member in members:
        for image in [product(s, member) for s in generators]:
            if image not in seen:
                seen.add(image)
                members.append(image)
        if len(members) > most:
            return []
    return members


def closure(generators: list[Element], most: int = 400) -> list[Element]:
    return orbit(generators, cycle(len(generators[0]), [1]), most)


def fixing(elements: list[Element], known: Sequence[int]) -> list[Element]:
    return [g for g in elements if all(g[i - 1] == i for i in known)]


@cache
def seen_corners(overlap: Element) -> tuple[Array, Array, Array]:
    """Over the corners of the label's p coordinates and of an image of them: the corner of the
    first, that of the second, and the number of −1s. Entry j of `overlap` is the signed place of
    the j-th image among the p, counted from 1, or 0 if it lies elsewhere."""
    p = len(overlap)
    x = np.arange(1 << (p + overlap.count(0)))
    fresh = iter(range(p, 2 * p))
    bits = [(x >> (abs(i) - 1 if i else next(fresh)) & 1) ^ (i < 0) for i in overlap]
    ones = sum(x >> j & 1 for j in range(2 * p))
    return x % (1 << p), sum(bit << j for j, bit in enumerate(bits)), ones


def products(table: Array, null: Array) -> Array:
    """Σ_y (P(y | u) − P_0(y)) (P(y | u′) − P_0(y))/P_0(y)."""
    seen = null > 1e-250
    scaled = (table - null[:, None])[seen] / np.sqrt(null[seen, None])
    return scaled.T @ scaled


def independent_kernel(table: Array, sites: list[Element]) -> Array:
    inner = products(table, table.mean(1))
    place = {sign * i: sign * j for j, i in enumerate(sites[0], 1) for sign in (1, -1)}
    at_overlap = cache(lambda overlap: inner[seen_corners(overlap)[:2]].mean())
    return np.array([at_overlap(tuple([place.get(i, 0) for i in site])) for site in sites])


def average_kernel(table: Array, sites: list[Element]) -> Array:
    signed = np.array(sites)
    reached, places = np.unique(abs(signed), return_inverse=True)
    x = np.arange(1 << len(reached))
    bits = x >> np.arange(len(reached))[:, None] & 1
    seen: Array = sum(
        (bits[column] ^ (signed[:, j, None] < 0)) << j
        for j, column in enumerate(places.reshape(signed.shape).T)
    )
    size = table.shape[1]
    shares = np.bincount((x * size + seen).ravel(), minlength=len(x) * size) / len(sites)
    null = shares.reshape(-1, size) @ table.T
    ratio = (table.T[seen[0]] - null) / np.where(null > 0, null, 1)
    inner = ratio @ table - (ratio * null).sum(1, keepdims=True)
    return inner[x, seen].mean(1)


def kernel_on(sites: list[Element], label: Label, null: str) -> tuple[Array, Array]:
    """K at each site, the label's own first, and the error there."""
    kernel = average_kernel if null == "average" else independent_kernel
    return with_doubt(label, [kernel(table, sites) for table in label.tables])


def with_doubt(label: Label, kernels: list[Array]) -> tuple[Array, Array]:
    top = abs(kernels[0]).max()
    rounding = label.rounding * (top + top**0.5 + label.rounding) + label.sliver
    return kernels[0], abs(kernels[0] - kernels[-1]) + rounding


def orbitals(elements: Array, read: list[int]) -> tuple[list[Element], Array, Array]:
    """The sites; for each pair of them, where the second goes if the first is taken back to the
    label's own; and for each site, a name of its orbit under the stabiliser of that."""
    d = elements.shape[1]
    images = np.hstack([-elements[:, ::-1], np.zeros_like(elements[:, :1]), elements]) + d
    digits = (2 * d + 1) ** np.arange(len(read))
    own = images[:, np.array(read) + d]
    first = np.sort(np.unique(own @ digits, return_index=True)[1])
    sites = own[first]
    order = np.argsort(sites @ digits)

    def moved(by: Array) -> Array:
        return order[np.searchsorted(sites @ digits, by[:, sites] @ digits, sorter=order)]

    names = moved(images[(own == own[0]).all(1)]).min(0)
    return [tuple(s) for s in (sites - d).tolist()], moved(np.argsort(images[first])), names


def analyse(elements: list[Element], label: Label, null: str) -> Spectrum:
    """The identity comes first. The eigenspaces of one random matrix that commutes with the group
    are irreducible, and a second such matrix links those of one kind."""
    sites, relative, names = orbitals(np.array(elements), label.read)
    kernel, doubts = kernel_on(sites, label, null)
    draws = np.random.default_rng(0).normal(size=(2, len(sites), 2)) @ [1, 1j]
    first, second = draws[:, names[relative]]
    values, vectors = np.linalg.eigh(first + first.conj().T)
    space = np.concatenate([[0], np.cumsum(np.diff(values) > 1e-9)])
    is_linked = abs(vectors.conj().T @ second @ vectors) > 1e-5
    member = (space == np.arange(space[-1] + 1)[:, None]) * 1.0
    kind = (member @ is_linked @ member.T + np.eye(len(member)) > 0).argmax(1)[space]
    blocks = vectors.conj().T @ kernel[relative] @ vectors / len(sites)
    gammas, doubt = [], doubts.mean()
    for k in np.unique(kind):
        chosen, n = np.flatnonzero(kind == k), int((space == k).sum())
        if abs(vectors[:, chosen[0]].sum()) < 1e-3:
            eigenvalues = np.linalg.eigvalsh(blocks[np.ix_(chosen, chosen)])[::n]
            gammas.append(Gamma.of(n, n * eigenvalues, len(chosen) * doubt))
    return Spectrum(gammas, Gamma.of(1, kernel.mean(keepdims=True), doubt))
