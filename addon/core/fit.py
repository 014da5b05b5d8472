"""The plane that fits each group of rings best, and how far the rings stray from it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .arrays import Bools, Floats, Ints, changes, owners, ring_successors, where
from .limits import MAX_BULGE
from .rings import Rings

BLUR_STEPS = 4
"""Within this many float steps of a plane or an edge, a point counts as on it."""


class Fits(NamedTuple):
    """Lengths are in units of the shape's largest coordinate."""

    centre: Floats  # (groups, 3)
    axes: Floats  # (groups, 3, 3) rows: the normal, the short way across, the long way
    low: Floats  # (groups, 3) along those axes, from the centre
    high: Floats
    blur: Floats  # (groups,) what storage alone can have done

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
        return np.maximum(self.high[:, 0], -self.low[:, 0])

    @property
    def flat(self) -> Bools:
        return self.bulge <= self.blur

    @property
    def nearly_flat(self) -> Bools:
        return self.flat | (self.bulge <= MAX_BULGE * self.size)


def fit_planes(rings: Rings, group: Ints, blur: Floats) -> Fits:
    """`group` counts up from 0 along the rings, and `blur` is given per ring."""
    first_ring = where(changes(group))
    firsts = rings.starts[first_ring]
    counts = np.diff(firsts, append=len(rings.points))
    owner = owners(counts)
    # Summing offsets from one point keeps a distant outline's centre exact enough.
    centre = rings.points[firsts]
    offsets = rings.points - centre.take(owner, axis=0)
    shift = np.add.reduceat(offsets, firsts) / counts[:, None]
    offsets -= shift.take(owner, axis=0)
    spread = np.stack([np.add.reduceat(offsets * offsets[:, [k]], firsts) for k in range(3)], axis=1)

    def measured(axes: Floats) -> Fits:
        local = np.stack([dots(offsets, axes[:, k].take(owner, axis=0)) for k in range(3)], axis=1)
        low, high = np.minimum.reduceat(local, firsts), np.maximum.reduceat(local, firsts)
        return Fits(centre + shift, axes, low, high, blur[first_ring])

    fits = measured(np.linalg.eigh(spread)[1].transpose(0, 2, 1))
    if fits.flat.all():
        return fits

    # A narrow strip that sags is thinnest seen from the side, where it encloses nothing.
    facing = unit(_area_vectors(rings, offsets, group, first_ring))
    long_way = unit(fits.axes[:, 2] - facing * dots(facing, fits.axes[:, 2])[:, None])
    axes = np.stack([facing, np.cross(long_way, facing), long_way], axis=1)
    differs = ~fits.flat & (np.abs(dots(facing, fits.normal)) < 0.9) & axes[:, 1].any(axis=1)
    if not differs.any():
        return fits
    by_area = measured(axes)
    in_doubt = by_area.nearly_flat | (by_area.extent[:, 1] < 2 * MAX_BULGE * by_area.size)
    return measured(np.where((differs & in_doubt)[:, None, None], axes, fits.axes))


def dots(a: Floats, b: Floats) -> Floats:
    return np.asarray(a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1] + a[..., 2] * b[..., 2])


def unit(vectors: Floats) -> Floats:
    """(n, 3) of length 1, or 0."""
    scaled: Floats = vectors / np.maximum(np.sqrt(dots(vectors, vectors)), 1e-300)[:, None]
    return scaled


def _area_vectors(rings: Rings, offsets: Floats, group: Ints, first_ring: Ints) -> Floats:
    """Per group, the area vector of its largest ring (Newell's normal)."""
    swept = np.cross(offsets, offsets.take(ring_successors(rings.starts), axis=0))
    areas = np.add.reduceat(swept, rings.starts[:-1])
    largest: Floats = areas[np.lexsort((-dots(areas, areas), group))[first_ring]]
    return largest
