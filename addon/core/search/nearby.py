"""Fixed-radius near neighbours among (n, 2) or (n, 3) points, by shifted grids.

Of d + 1 grids that are shifted diagonally against each other, with cells d + 1 radii wide, at
least one has any two points within the radius in the same cell.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..base.arrays import Floats, Ints, distinct, ranges, where
from ..base.keys import pack, unpack

_MIX = np.array([0x2545F4914F6CDD1D, 0x5851F42D4C957F2D, 0x14057B7EF767814F])  # odd, and unrelated
_FINEST = 2.0**-50  # of the points' extent; keeps cell numbers exact
_CROWD = 6  # points in a cell, past which their pairs cost more than a smaller radius does


def _cells(points: Floats, radius: float) -> Iterator[Ints]:
    """Yields for each grid a hash of every point's cell."""
    grids = points.shape[1] + 1
    offsets = points - points.min(axis=0)
    scaled = offsets / (grids * max(radius * 1.001, float(offsets.max()) * _FINEST, 1e-300))
    for shift in range(grids):
        yield (scaled + shift / grids).astype(np.int64) @ _MIX[: grids - 1]


def uncrowded_radius(points: Floats, largest: float) -> float:
    """Returns a radius up to `largest` within which every point has only a few others."""
    finest = float(np.ptp(points, axis=0).max()) * _FINEST
    radius = largest
    while radius > finest:
        cells = np.sort(next(_cells(points, radius)))
        if not (cells[_CROWD:] == cells[:-_CROWD]).any():
            break
        radius /= 8
    return radius


def pairs_within(points: Floats, radius: float) -> tuple[Ints, Ints, Floats]:
    """Returns all pairs of points within the radius, both ways round, and their distances, nearest first."""
    found = []
    for cells in _cells(points, radius):
        order = cells.argsort()
        firsts, lasts = (np.searchsorted(cells[order], cells[order], side) for side in ("left", "right"))
        one, other = order.repeat(lasts - firsts), order[ranges(firsts, lasts - firsts)]
        apart = np.linalg.norm(points.take(one, axis=0) - points.take(other, axis=0), axis=1)
        found.append(pack(one, other)[where((one != other) & (apart <= radius))])
    one, other = unpack(distinct(np.concatenate(found)))
    apart = np.linalg.norm(points.take(one, axis=0) - points.take(other, axis=0), axis=1)
    order = apart.argsort(kind="stable")
    return one[order], other[order], apart[order]
