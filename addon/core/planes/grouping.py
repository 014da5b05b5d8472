"""Which rings of a shape belong on one plane.

Rings that lie over each other must be filled together or a hole is lost, so they are bonded pair by
pair, and each connected set is a group. Flat rings on distinct parallel planes, and flat rings that
fold or cut through each other, stay apart. For a mesh's loops, the faces beside them have the last word.
"""

from __future__ import annotations

import numpy as np

from ..base.arrays import Bools, Floats, Ints, dense_ids, inverse, where
from ..base.connectivity import components
from ..base.keys import pack
from ..base.vectors import dots, front_signs, principal_axes
from ..model.beside import FacesBeside
from ..model.limits import MAX_BULGE
from ..model.rings import Rings
from .bonds import SIMILAR, Bond, RingPairs, bonds_by_position, nearby_pairs
from .fit import Fits, fit_planes
from .shells import MeshLoops, bonds_for_caps, bonds_for_fill, measure_loops

_VIEWS = np.array([[0.3713, 0.5857, 0.7205], [0.8191, -0.2749, 0.5035]])  # along nothing that people draw


def group_rings(rings: Rings, tolerance: float, nearly_flat: bool, beside: FacesBeside | None) -> Ints:
    """Returns for each ring of one shape the number of the plane that it goes on.

    `tolerance` is the snap tolerance, and `nearly_flat` tells whether the shape as a whole is.
    """
    each = np.arange(len(rings.shape))
    fits = fit_planes(rings, each, np.full(len(each), tolerance))
    chunks = list(nearby_pairs(rings, fits, MAX_BULGE * (2 if beside else 1)))
    pairs = RingPairs(*np.concatenate(chunks, axis=1))
    bonds = np.concatenate([bonds_by_position(rings, fits, chunk) for chunk in chunks])
    if beside:
        loops = measure_loops(rings, beside.take(rings.source))
        if beside.capping:
            capped = bonds_for_caps(rings, fits, loops, pairs, bonds)
            group = _connected(rings, pairs, capped, tolerance)
            kind = _kinds_of_caps(loops, group, pairs.take(bonds == Bond.COPLANAR))
            return _join_coplanar(rings, group, tolerance, kind)
        bonds = bonds_for_fill(rings, fits, loops, pairs, bonds)

    group = _connected(rings, pairs, bonds, tolerance)
    if nearly_flat and _is_one_uneven_outline(fits, group, pairs.take(bonds == Bond.APART)):
        return np.zeros_like(each)
    group = _join_coplanar(rings, group, tolerance, np.zeros_like(each))
    return group if rings.is_line is None else _join_lines(rings, fits, group, tolerance)


def _join_lines(rings: Rings, fits: Fits, group: Ints, tolerance: float) -> Ints:
    """Returns each ring's group, once lines are joined to all that lies at their level.

    A line has no plane or a vague one, and surrounds nothing, so bonds miss it. Levels are taken along the
    normal that suits all the rings best, and are as vague as the most uneven ring.
    """
    firsts = rings.starts[:-1]
    normal = principal_axes(rings.points - fits.centre.repeat(rings.counts, axis=0))[1][0, 0]
    heights = rings.points @ normal
    low, high = np.minimum.reduceat(heights, firsts), np.maximum.reduceat(heights, firsts)
    lying = where(high - low <= MAX_BULGE * fits.size)
    if not len(lying):
        return group
    radius = np.full(len(lying), (high - low)[lying].max() + tolerance)
    level = _overlapping_intervals((low + high)[lying] / 2, radius)
    with_line = where(np.bincount(level, rings.lines()[lying])[level] > 0)
    count = int(group.max()) + 1
    root = components(count + len(lying), group[lying[with_line]], count + level[with_line])
    return dense_ids(root[group])[0]


def _connected(rings: Rings, pairs: RingPairs, bonds: Ints, tolerance: float) -> Ints:
    """Returns each ring's group by the bonds, without the loose bonds that would bend a group too far."""

    def groups(held: Bools) -> Ints:
        return dense_ids(components(len(rings.shape), *pairs.take(held)))[0]

    firm = bonds >= Bond.FIRM
    # A bore belongs to its own end of a short tube, not loosely to the other end too.
    loose = (bonds == Bond.LOOSE) & ~np.isin(pairs.small, pairs.small[firm])
    group = groups(firm | loose)
    if not loose.any():
        return group
    return groups(firm | (loose & _fit_groups(rings, group, tolerance).nearly_flat[group[pairs.large]]))


def _is_one_uneven_outline(fits: Fits, group: Ints, apart: RingPairs) -> bool:
    """Returns whether the rings are not all flat, face much the same way, and none must be kept apart."""
    if fits.flat.all() or (group[apart.large] != group[apart.small]).any():
        return False
    alike = np.abs(fits.normal @ fits.normal[fits.size.argmax()]) >= SIMILAR
    return bool((alike | ~fits.has_plane).all())


def _kinds_of_caps(loops: MeshLoops, group: Ints, coplanar: RingPairs) -> Ints:
    """Returns for each ring a number that groups share if their caps face one way and overlap no other."""
    winding = np.zeros((group.max() + 1, 3))
    np.add.at(winding, group, loops.winding * loops.area[:, None])
    kind = (front_signs(winding) + 1).astype(np.int64)
    one, other = group[coplanar.large], group[coplanar.small]
    alone = np.append(one[one != other], other[one != other])
    kind[alone] = 3 + alone
    return kind[group]


def _fit_groups(rings: Rings, group: Ints, tolerance: float) -> Fits:
    order = group.argsort(kind="stable")
    return fit_planes(rings.take(order), group[order], np.full(len(group), tolerance))


def _join_coplanar(rings: Rings, group: Ints, tolerance: float, kind: Ints) -> Ints:
    """Returns each ring's group, once the flat groups of one (rings,) `kind` that share a plane are one.

    So a word's letters share a UV square. The new groups are numbered by their first rings.
    """
    fits = _fit_groups(rings, group, tolerance)
    likely = _overlapping_intervals(*_plane_keys(fits, float(np.ptp(rings.points, axis=0).max())))
    joined = dense_ids(pack(likely[group], kind))[0]
    plane = np.where(_fit_groups(rings, joined, tolerance).flat[joined], joined, len(likely) + group)
    first_ring = np.full(2 * len(likely), len(group))
    np.minimum.at(first_ring, plane, np.arange(len(group)))
    return dense_ids(first_ring[plane])[0]


def _plane_keys(fits: Fits, shape_size: float) -> tuple[Floats, Floats]:
    """Returns a number for each plane, whichever way it faces, and how far rounding may have moved it."""
    lean, other_lean = _VIEWS @ fits.normal.T
    key = lean * dots(fits.normal, fits.centre - fits.centre[0]) / shape_size + other_lean**2
    width = fits.extent[:, 1]
    sure = fits.flat & (width > 64 * fits.tolerance)
    error = np.where(sure, 4 * fits.tolerance / np.maximum(width, fits.tolerance), 0)
    return np.where(sure, key, 8 + np.arange(len(key))), error  # no plane's key reaches 8


def _overlapping_intervals(middle: Floats, radius: Floats) -> Ints:
    """Returns for each interval the number of the run of overlapping intervals that it is in."""
    low, high = middle - radius, middle + radius
    order = low.argsort()
    begins = np.append(False, low[order[1:]] > np.maximum.accumulate(high[order])[:-1])
    return begins.cumsum()[inverse(order)]
