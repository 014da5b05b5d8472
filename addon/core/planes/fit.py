"""The plane that fits each group of rings best, and how far the rings stray from it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints, changes, owners, where
from ..base.vectors import dots, newell_normals, principal_axes, unit
from ..model.limits import MAX_BULGE
from ..model.rings import Rings


class Fits(NamedTuple):
    """Holds a best plane and a box for each group of rings, in units of the shape's largest coordinate."""

    centre: Floats  # (groups, 3)
    axes: Floats  # (groups, 3, 3) rows: the normal, the short way across, the long way
    low: Floats  # (groups, 3) along those axes, from the centre
    high: Floats
    tolerance: Floats  # (groups,) the snap tolerance: how far rounding alone can have moved a point

    @property
    def normal(self) -> Floats:
        return self.axes[:, 0]

    @property
    def extent(self) -> Floats:
        return self.high - self.low

    @property
    def size(self) -> Floats:
        return np.maximum(self.extent[:, 1], self.extent[:, 2])

    @property
    def bulge(self) -> Floats:
        """Returns the distance of the furthest point from the plane."""
        return np.maximum(self.high[:, 0], -self.low[:, 0])

    @property
    def flat(self) -> Bools:
        return self.bulge <= self.tolerance

    @property
    def nearly_flat(self) -> Bools:
        return self.flat | (self.bulge <= MAX_BULGE * self.size)

    @property
    def has_plane(self) -> Bools:
        """Returns whether each group is nearly flat, and not just a line."""
        return self.nearly_flat & (self.extent[:, 1] > 2 * self.tolerance)


def fit_planes(rings: Rings, group: Ints, tolerance: Floats) -> Fits:
    """Returns the plane of each group. `group` counts up from 0, and it and `tolerance` are per ring."""
    first_ring = where(changes(group))
    firsts = rings.starts[first_ring]
    counts = np.diff(firsts, append=len(rings.points))
    owner = owners(counts)
    # Summing offsets from one point keeps a distant outline's centre exact enough.
    centre = rings.points[firsts]
    offsets = rings.points - centre.take(owner, axis=0)
    shift = np.add.reduceat(offsets, firsts) / counts[:, None]
    offsets -= shift.take(owner, axis=0)

    def measured(axes: Floats) -> Fits:
        local = np.stack([dots(offsets, axes[:, k].take(owner, axis=0)) for k in range(3)], axis=1)
        low, high = np.minimum.reduceat(local, firsts), np.maximum.reduceat(local, firsts)
        return Fits(centre + shift, axes, low, high, tolerance[first_ring])

    fits = measured(principal_axes(offsets, firsts)[1])
    if fits.flat.all():
        return fits

    # A narrow strip that sags is thinnest seen from the side, where it encloses nothing.
    areas = newell_normals(offsets, rings.starts)
    facing = unit(areas[np.lexsort((-dots(areas, areas), group))[first_ring]])  # of the largest ring
    long_way = unit(fits.axes[:, 2] - facing * dots(facing, fits.axes[:, 2])[:, None])
    axes = np.stack([facing, np.cross(long_way, facing), long_way], axis=1)
    differs = ~fits.flat & (np.abs(dots(facing, fits.normal)) < 0.9) & axes[:, 1].any(axis=1)
    if not differs.any():
        return fits
    by_area = measured(axes)
    in_doubt = by_area.nearly_flat | (by_area.extent[:, 1] < 2 * MAX_BULGE * by_area.size)
    return measured(np.where((differs & in_doubt)[:, None, None], axes, fits.axes))
