"""Whether two rings belong on one plane, judged from the rings alone.

Seen edge on, with the larger ring drawn as = and the smaller as - or /:

                       /                                       ------
    ====------====     ====  /  ====      ====~~--~~====    ============
       COPLANAR        LOOSE: a hole      FIRM: both are    APART: flat, on
                       that is tipped     uneven            parallel planes
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import IntEnum
from functools import partial
from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints, range_pairs, where
from ..base.vectors import dots
from ..model.limits import MAX_BULGE
from ..model.rings import Rings
from .fit import Fits

SIMILAR = 0.8  # cosine of the widest angle between rings of one uneven outline: 45 degrees is a fold
_FEWEST_PROBES = 16  # corners of a ring that are tried, to see whether it lies within another
_PROBE_BUDGET = 1 << 14  # more are tried while, times the other ring's corners, they fit in the cache


class Bond(IntEnum):
    """Says how firmly a pair of rings is tied to one plane."""

    APART = 0
    LOOSE = 1  # together only as long as their group stays nearly flat
    FIRM = 2  # together, even if the group then has to be refused as far from flat
    COPLANAR = 3  # firm, and on one plane but for rounding


class RingPairs(NamedTuple):
    """Holds pairs of rings, as two (k,) arrays."""

    large: Ints
    small: Ints

    def take(self, chosen: Ints | Bools) -> RingPairs:
        return RingPairs(self.large[chosen], self.small[chosen])


class Height(NamedTuple):
    """Holds where the smaller ring of each pair lies along the normal of the larger, as (k,) arrays."""

    distance: Floats  # from the larger ring's plane to the middle of the smaller's box
    thickness: Floats  # of the smaller ring's box
    cosine: Floats  # of the angle between the two planes, not negative


def nearby_pairs(rings: Rings, fits: Fits, margin: float) -> Iterator[RingPairs]:
    """Yields the pairs whose boxes meet, once each is thickened along its normal by `margin` of its size."""
    size = fits.size
    padding = np.abs(fits.normal) * (margin * size)[:, None] + fits.tolerance[:, None]
    low = np.minimum.reduceat(rings.points, rings.starts[:-1]) - padding
    high = np.maximum.reduceat(rings.points, rings.starts[:-1]) + padding
    after = np.arange(1, len(low) + 1)
    orders = low.argsort(axis=0).T
    # Sweep and prune, along the axis that leaves the fewest candidates.
    reached = [low[order, k].searchsorted(high[order, k], "right") - after for k, order in enumerate(orders)]
    order, counts = min(zip(orders, reached, strict=True), key=lambda sweep: int(sweep[1].sum()))
    for one, later in range_pairs(order, after, counts):
        other = order[later]
        pairs = RingPairs(*np.where(size[one] >= size[other], [one, other], [other, one]))
        yield pairs.take(((low[one] <= high[other]) & (low[other] <= high[one])).all(axis=1))


def bonds_by_position(rings: Rings, fits: Fits, pairs: RingPairs) -> Ints:
    """Returns the `Bond` of each pair. `fits` has a plane for each ring."""
    large, small = pairs
    height = heights_of(fits, pairs)
    parallel, coplanar = _parallel_and_coplanar(fits, pairs, height)
    both_flat = fits.flat[large] & fits.flat[small]
    unevenness = fits.extent[:, 0]
    clearance = height.distance - (height.thickness + unevenness[large]) / 2
    as_large = fits.size[small] >= 0.9 * fits.size[large]

    near = _near(fits, pairs, height, clearance, as_large) & ~parallel
    # A ring that is plainly on another plane can only be a hole that is tipped or raised.
    other_plane = both_flat | (clearance > unevenness[small] + unevenness[large])
    doubtful = where(near & other_plane & (both_flat | as_large))
    near[doubtful] = nested(rings, fits, pairs.take(doubtful))
    bonds = np.select(
        [coplanar, near & other_plane, near], [Bond.COPLANAR, Bond.LOOSE, Bond.FIRM], Bond.APART
    )
    return np.where(fits.has_plane[large], bonds, Bond.APART)


def heights_of(fits: Fits, pairs: RingPairs) -> Height:
    """Returns where the smaller ring of each pair lies along the normal of the larger."""
    large, small = pairs
    normal = fits.normal[large]
    rise = dots(fits.axes[small], normal[:, None])  # of each of the smaller ring's axes
    centre = dots(fits.centre[small] - fits.centre[large], normal)
    middle = centre + dots(rise, (fits.low + fits.high)[small]) / 2
    return Height(np.abs(middle), dots(np.abs(rise), fits.extent[small]), np.abs(rise[:, 0]))


def nested(rings: Rings, fits: Fits, pairs: RingPairs) -> Bools:
    """Returns for each pair whether one ring surrounds the other.

    The smaller may be the outer one, since a square's size may have been measured along its diagonal.
    """
    within = partial(share_within, rings, fits)
    return np.array([within(a, b) == 1 or within(b, a) == 1 for a, b in zip(*pairs, strict=True)], np.bool_)


def share_within(rings: Rings, fits: Fits, outer: int, inner: int) -> float:
    """Returns the share of a sample of `inner`'s corners that `outer` winds round, seen along its normal."""
    view = fits.axes[outer, 1] + 1j * fits.axes[outer, 2]
    around, within = (rings.points[rings.starts[k] : rings.starts[k + 1]] @ view for k in (outer, inner))
    stride = 1 + len(within) // max(_FEWEST_PROBES, _PROBE_BUDGET // len(around))
    # Just beside the corners, since a hole's corner may touch the ring around it.
    probes = (0.99 * within + 0.01 * np.roll(within, 1))[::stride]
    probes += 1e-4 * (probes - within.mean())  # so that a ring does not surround its own copy
    seen = around - probes[:, None]
    return float((np.abs(np.angle(np.roll(seen, 1, axis=1) * seen.conj()).sum(axis=1)) > np.pi).mean())


def _parallel_and_coplanar(fits: Fits, pairs: RingPairs, height: Height) -> tuple[Bools, Bools]:
    """Returns which pairs are two flat rings on parallel planes, and which on the same plane."""
    large, small = pairs
    tolerance = fits.tolerance[large]
    # A plane fitted to a narrow ring is less sure away from it.
    tolerance = tolerance * (1 + fits.extent[small, 2] / np.maximum(fits.extent[large, 1], tolerance))
    parallel = fits.flat[large] & fits.flat[small] & (height.thickness <= 2 * tolerance)
    return parallel, parallel & (height.distance <= tolerance)


def _near(fits: Fits, pairs: RingPairs, height: Height, clearance: Floats, as_large: Bools) -> Bools:
    """Returns which pairs are close and alike enough to belong to one uneven outline."""
    large, small = pairs
    # A hole in a dome is further from the rim than the rim is uneven. The other end of a tube is as large.
    leeway = np.where(as_large, 1, 8) * (height.thickness + fits.extent[large, 0])
    close = (clearance <= leeway) & (height.distance <= 2 * MAX_BULGE * fits.size[large])
    near: Bools = close & ((height.cosine >= SIMILAR) | ~fits.has_plane[small])
    return near
