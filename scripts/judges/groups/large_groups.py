"""Groups on the hypercube that are too large to list: (signed) permutations, and shifts."""

import itertools
import math
from collections.abc import Sequence
from functools import cache

import mpmath
import numpy as np

from judges.groups.costs import Array, Gamma, Spectrum
from judges.groups.cube_labels import Label
from judges.groups.finite_groups import Element, kernel_on, products, seen_corners, with_doubt


@cache
def slices(d: int) -> tuple[Array, Array]:
    """The numbers of −1s among d signs, with their chances. At a large d, three in each standard
    deviation give the sum of a smooth function to 70 digits."""
    step = max(1, math.isqrt(d) // 6)
    reach = min(d // 2 + 1, 6 * math.isqrt(d) // step + 1)
    counts = [w for k in range(-reach, reach + 1) if 0 <= (w := d // 2 + k * step) <= d]
    with mpmath.workdps(40):
        chances = [float(step * mpmath.ldexp(mpmath.binomial(d, w), -d)) for w in counts]
    return np.array(counts, float), np.array(chances)


def orbits_of_inputs(d: int, size: int, signed: bool) -> tuple[Array, Array]:
    """The chance of each orbit, and within it that of `size` given signs, by their −1s."""
    if signed:
        return np.ones(1), np.full((1, size + 1), 0.5**size)
    w, chances = slices(d)
    within = np.ones((len(w), size + 1))
    for ones, i in itertools.product(range(size + 1), range(size)):
        within[:, ones] *= np.maximum(w - i if i < ones else d - w - (i - ones), 0) / (d - i)
    return chances, within


def matching_bases(law: Array, hidden: int) -> list[Array]:
    """For each degree and orbit: the parities less their parts of lower degree, made orthonormal in
    the symmetric way, which treats all orbits alike. They are multiplied by √law."""
    sizes = np.array([u.bit_count() for u in range(1 << hidden)])
    corners = np.arange(1 << hidden)
    parities = np.sqrt(law)[:, :, None] * (-1.0) ** sizes[corners[:, None] & corners]
    bases: list[Array] = []
    for degree in range(hidden + 1):
        rest = parities[:, :, sizes == degree]
        for lower in bases * 2:
            rest = rest - lower @ (lower.transpose(0, 2, 1) @ rest)
        left, values, right = np.linalg.svd(rest, full_matrices=False)
        bases.append(left * (values > 1e-10)[:, None, :] @ right)
    return bases


def by_degrees(label: Label, d: int, signed: bool, null: str, known: Sequence[int]) -> Spectrum:
    """Γ = E ξ ξᵀ, where ξ is the mean of a basis given the label, the orbit and what is known."""
    p, free = len(label.read), d - len(known)
    axes = sorted(range(p), key=lambda axis: label.read[p - 1 - axis] not in known)
    hidden = sum(i not in known for i in label.read)
    chances, within = orbits_of_inputs(free, hidden, signed)
    law = within[:, [u.bit_count() for u in range(1 << hidden)]]
    bases = matching_bases(law, hidden)
    passes = []
    for table in label.tables:
        contexts = table.reshape(-1, *[2] * p).transpose(0, *(1 + axis for axis in axes))
        rows = contexts.reshape(-1, 1 << hidden) / (1 << (p - hidden))
        apart = np.repeat(table.mean(1), 1 << (p - hidden)) / (1 << (p - hidden))
        sums = np.zeros((len(law), 1 << hidden, 1 << hidden))
        for w, corners in enumerate(law):
            root = np.sqrt(corners)
            inner = products(rows, rows @ corners if null == "average" else apart)
            sums[w] = chances[w] * root[:, None] * inner * root
        passes.append([(basis.transpose(0, 2, 1) @ sums @ basis).sum(0) for basis in bases])
    total = sum(np.trace(matrix) for matrix in passes[0])
    gammas = []
    for j, (fine, coarse) in enumerate(zip(passes[0], passes[-1], strict=True)):
        n = math.comb(free, j) - (math.comb(free, j - 1) if j and not signed else 0)
        rounding = label.rounding * (total / 10 + abs(np.trace(fine)) ** 0.5 + label.rounding)
        doubt = abs(fine - coarse).sum() + rounding + label.sliver
        if n > 0:
            gammas.append(Gamma.of(n, np.linalg.eigvalsh(fine), doubt))
    return Spectrum(gammas[1:], gammas[0])


def kernel_by_overlaps(label: Label, d: int, signed: bool, null: str) -> tuple[Array, Array, Array]:
    """K, its error and its chance, for each way in which the coordinates can meet their image."""
    p, signs = len(label.read), (1, -1) if signed else (1,)
    places = [0, *(sign * j for j in range(1, p + 1) for sign in signs)]
    overlaps = [
        overlap
        for overlap in itertools.product(places, repeat=p)
        if len({*map(abs, overlap), 0}) - 1 == p - overlap.count(0) >= 2 * p - d
    ]
    fresh = [overlap.count(0) for overlap in overlaps]
    shares = [math.perm(d - p, k) / (math.perm(d, p) * len(signs) ** (p - k)) for k in fresh]
    is_uniform = signed or null == "independent"
    laws = {k: orbits_of_inputs(d, p + k, is_uniform)[1] for k in {0, *fresh}}
    chances = orbits_of_inputs(d, 0, is_uniform)[0]
    kernels = []
    for table in label.tables:
        nulls = laws[0][:, [u.bit_count() for u in range(1 << p)]] @ table.T
        inner = np.array([c * products(table, row) for c, row in zip(chances, nulls, strict=True)])
        summed = {k: np.tensordot(inner, law, (0, 0)) for k, law in laws.items()}
        kernels.append(np.array([summed[o.count(0)][seen_corners(o)].sum() for o in overlaps]))
    return *with_doubt(label, kernels), np.array(shares)


def shifted_sites(read: list[int], sides: tuple[int, ...], mirrors: bool) -> list[Element]:
    """A site for each element, of a torus and then of its mirror image."""
    cells = np.array(np.unravel_index(np.array(read) - 1, sides))[:, None, :]
    shifts = np.indices(sides).reshape(len(sides), -1, 1)
    moved = [shifts + sign * cells for sign in (1, -1)[: 1 + mirrors]]
    places = np.vstack([np.ravel_multi_index(tuple(m), sides, mode="wrap") for m in moved]) + 1
    return [tuple(site) for site in places.tolist()]


def by_frequencies(label: Label, sides: tuple[int, ...], mirrors: bool) -> Spectrum:
    """Under the independent null, by the fast Fourier transform of K over all elements."""
    kernel, doubts = kernel_on(shifted_sites(label.read, sides, mirrors), label, "independent")
    waves = [np.fft.fftn(half).ravel() / len(kernel) for half in kernel.reshape(-1, *sides)]
    # K is exactly 0 where the coordinates miss their image.
    doubt = 4 * doubts[abs(kernel) > doubts].sum() / len(kernel) + 4 * doubts.max() * min(
        1, 2 * len(label.read) ** 2 / len(kernel)
    )
    if not mirrors:
        gammas = [Gamma(1, x, abs(x), x, doubt) for x in waves[0].real.tolist()]
        return Spectrum(gammas[1:], gammas[0])
    gammas = []
    for f in range(sides[0] // 2 + 1):
        turn, flip = waves[0][f].real, waves[1][f]
        if 0 < 2 * f < sides[0]:
            gammas.append(Gamma.of(2, 2 * (turn + abs(flip) * np.array([1, -1])), doubt))
        else:
            gammas += [Gamma.of(1, np.array([turn + s * flip.real]), doubt) for s in (1, -1)]
    return Spectrum(gammas[1:], gammas[0])
