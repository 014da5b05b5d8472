"""Pairs of segments in space that may come close: the box tree, on a view that spreads them out."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from ..base.arrays import XY, Bools, Floats, Ints
from ..base.vectors import principal_axes
from .boxes import Grid
from .hubs import find_spokes
from .pairs import EdgeBoxes

_FLAT = 1e-2  # thickness over width, under which a square view hides few segments behind others
# Right and up of a view that sees no plane that people draw on from its edge, and no storeys in line.
_OBLIQUE = np.linalg.qr([[0.8191, 0.3713], [-0.5749, 0.5857], [0.0535, 0.7205]])[0].T


def spread_out(points: Floats) -> XY:
    """Returns (n, 3) points in an orthographic view: square on if they lie on one plane, else oblique."""
    offsets = points - points[0]
    extent = np.ptp(offsets, axis=0)
    if extent.min() <= _FLAT * np.median(extent):
        right, up = np.delete(np.eye(3), extent.argmin(), axis=0)
    else:
        (spread,), (axes,) = principal_axes(offsets)
        right, up = axes[1:] if spread[0] <= _FLAT**2 * spread[1] else _OBLIQUE
    xy: XY = offsets @ right + 1j * (offsets @ up)
    return xy


def close_segments(
    points: Floats, tails: Ints, heads: Ints, margin: Floats, fresh: Bools
) -> Iterable[tuple[Ints, Ints]]:
    """Returns chunks of pairs of segments, among them all that come within the sum of their margins.

    Segments run between (n, 3) points, and may have no length. Each pair has a `fresh` segment.
    """
    xy, patch = spread_out(points), np.zeros(len(points), np.int64)
    grid = Grid(xy, patch, margin.max(keepdims=True))
    placed = grid.to_grid(xy, patch)
    boxes = EdgeBoxes(placed[tails], placed[heads], np.ceil(margin * grid.scale).astype(np.int64), fresh)
    polyline = np.append(0, tails[1:] != heads[:-1]).cumsum()
    return boxes.pairs(polyline, lambda: find_spokes(xy, tails, heads))
