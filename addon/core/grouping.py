"""Which rings of a shape that is not flat belong on one plane.

Rings that lie over each other must be filled together or a hole is lost, so they are linked
pair by pair. Flat rings on distinct parallel planes, and flat rings that fold or cut through each
other, stay apart.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from .arrays import Bools, Ints, changes, chunks, dense_ids, inverse, ranges, where
from .connectivity import components
from .fit import Fits, dots, fit_planes
from .limits import MAX_BULGE
from .rings import Rings

_SIMILAR = 0.8  # cosine of the widest angle between rings of one nearly flat outline
_PROBES = 16  # about this many corners of a ring show whether it lies within another
_SLANT = np.array([[0.3713, 0.5857, 0.7205], [0.8191, -0.2749, 0.5035]])  # along nothing that people draw


def group_rings(rings: Rings, blur: float, whole_is_nearly_flat: bool) -> Ints:
    """For the rings of one shape, the number of the plane that each goes on."""
    each = np.arange(len(rings.shape))
    fits = fit_planes(rings, each, np.full(len(each), blur))
    pairs_by_bond: list[list[Ints]] = [[np.zeros((2, 0), np.int64)] for _ in range(3)]
    for pairs in _neighbours(rings, fits):
        bond = _bonds(rings, fits, *pairs)
        for kind, found in enumerate(pairs_by_bond):
            found.append(pairs[:, bond == kind])
    apart, loose, firm = (np.concatenate(found, axis=1) for found in pairs_by_bond)
    loose = loose[:, ~np.isin(loose[1], firm[1])]  # a bore belongs to its own end of a short tube
    group = dense_ids(components(len(each), *np.concatenate([loose, firm], axis=1)))[0]
    if loose.size:
        holds = _fit_groups(rings, group, blur).nearly_flat[group[loose[0]]]
        group = dense_ids(components(len(each), *np.concatenate([loose[:, holds], firm], axis=1)))[0]
    large, small = apart
    if whole_is_nearly_flat and not fits.flat.all() and (group[large] == group[small]).all():
        alike = np.abs(fits.normal @ fits.normal[fits.size.argmax()]) >= _SIMILAR
        if (alike | ~_has_plane(fits)).all():
            return np.zeros_like(each)
    return _join_coplanar(rings, group, blur)


def _has_plane(fits: Fits) -> Bools:
    return fits.nearly_flat & (fits.extent[:, 1] > 2 * fits.blur)


def _neighbours(rings: Rings, fits: Fits) -> Iterator[Ints]:
    """(2, k) pairs of a larger and a smaller ring whose boxes, each a little thickened, meet."""
    margin = np.abs(fits.normal) * (MAX_BULGE * fits.size)[:, None] + fits.blur[:, None]
    low = np.minimum.reduceat(rings.points, rings.starts[:-1]) - margin
    high = np.maximum.reduceat(rings.points, rings.starts[:-1]) + margin
    after = np.arange(1, len(low) + 1)
    orders = low.argsort(axis=0).T
    sweeps = [
        (order, low[order, k].searchsorted(high[order, k], "right") - after) for k, order in enumerate(orders)
    ]
    order, counts = min(sweeps, key=lambda sweep: int(sweep[1].sum()))
    size = fits.size
    for part in chunks(counts, 1 << 16):
        one, other = order[part].repeat(counts[part]), order[ranges(after[part], counts[part])]
        pairs = np.where(size[one] >= size[other], [one, other], [other, one])
        yield pairs[:, ((low[one] <= high[other]) & (low[other] <= high[one])).all(axis=1)]


def _bonds(rings: Rings, fits: Fits, large: Ints, small: Ints) -> Ints:
    """0 for rings that stay apart, 2 for rings of one plane, 1 if only as long as that is nearly flat."""
    normal, extent, flat, has_plane = fits.normal[large], fits.extent, fits.flat, _has_plane(fits)
    leaning = dots(fits.axes[small], normal[:, None])
    middle = (
        dots(fits.centre[small] - fits.centre[large], normal)
        + dots(leaning, (fits.low + fits.high)[small]) / 2
    )
    thickness = dots(np.abs(leaning), extent[small])
    # A plane fitted to a narrow ring is less sure away from it.
    blur = fits.blur[large] * (1 + extent[small, 2] / np.maximum(extent[large, 1], fits.blur[large]))
    both_flat, parallel = flat[large] & flat[small], thickness <= 2 * blur
    coplanar = both_flat & parallel & (np.abs(middle) <= blur)

    gap = np.abs(middle) - (thickness + extent[large, 0]) / 2
    # A hole in a dome is further from the rim than the rim is uneven. The other end of a tube is as large.
    as_large = fits.size[small] >= 0.9 * fits.size[large]
    leeway = np.where(as_large, 1, 8) * (thickness + extent[large, 0])
    near = (gap <= leeway) & (np.abs(middle) <= 2 * MAX_BULGE * fits.size[large])
    near &= ((np.abs(leaning[:, 0]) >= _SIMILAR) | ~has_plane[small]) & ~(both_flat & parallel)
    # A ring that is plainly on another plane can only be a hole that is tipped or raised.
    distinct = both_flat | (gap > extent[small, 0] + extent[large, 0])
    for pair in where(near & distinct & (both_flat | as_large)):
        one, other = large[pair], small[pair]  # either way, as a square may be measured along its diagonal
        near[pair] = _surrounds(rings, fits, one, other) or _surrounds(rings, fits, other, one)
    bonds: Ints = (2 * coplanar + near * (2 - distinct)) * has_plane[large]
    return bonds


def _surrounds(rings: Rings, fits: Fits, large: int, small: int) -> bool:
    view = fits.axes[large, 1] + 1j * fits.axes[large, 2]
    outer, inner = (rings.points[rings.starts[k] : rings.starts[k + 1]] @ view for k in (large, small))
    # Just beside the corners, since a hole's corner may touch the ring around it.
    probes = (0.99 * inner + 0.01 * np.roll(inner, 1))[:: 1 + len(inner) // _PROBES]
    probes += 1e-4 * (probes - inner.mean())  # so that a ring does not surround its own likeness
    seen = outer - probes[:, None]
    return bool((np.abs(np.angle(np.roll(seen, 1, axis=1) * seen.conj()).sum(axis=1)) > np.pi).all())


def _fit_groups(rings: Rings, group: Ints, blur: float) -> Fits:
    order = group.argsort(kind="stable")
    return fit_planes(rings.take(order), group[order], np.full(len(group), blur))


def _join_coplanar(rings: Rings, group: Ints, blur: float) -> Ints:
    """Join flat groups that share a plane, such as the letters of a word, so they share a UV square."""
    fits = _fit_groups(rings, group, blur)
    # One number per plane, whichever way it faces. Groups whose numbers agree are tried together.
    lean, other_lean = _SLANT @ fits.normal.T
    reach = np.ptp(rings.points, axis=0).max()
    key = lean * dots(fits.normal, fits.centre - fits.centre[0]) / reach + other_lean**2
    sure = fits.flat & (fits.extent[:, 1] > 64 * blur)
    doubt = np.where(sure, 4 * blur / np.maximum(fits.extent[:, 1], blur), 0)
    key = np.where(sure, key, 8 + np.arange(len(key)))
    order = (key - doubt).argsort()
    begins = changes(np.zeros(len(key)))
    begins[1:] = (key - doubt)[order[1:]] > np.maximum.accumulate((key + doubt)[order])[:-1]
    joined = (begins.cumsum() - 1)[inverse(order)][group]
    plane = np.where(_fit_groups(rings, joined, blur).flat[joined], joined, len(key) + group)
    first_ring = np.full(2 * len(key), len(group))
    np.minimum.at(first_ring, plane, np.arange(len(group)))
    return dense_ids(first_ring[plane])[0]
