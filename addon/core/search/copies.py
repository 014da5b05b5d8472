"""Rings that were drawn twice, exactly or very nearly, from any point and in either direction."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..base.arrays import Bools, Floats, Ints, changes, ring_successors, where
from ..base.vectors import SLANT, dots, newell_normals, norms
from ..model.errors import format_point
from ..model.outline import Outline
from ..model.rings import Rings
from ..model.tolerances import RING_COPY

# The axes and three diagonals, along which copies must reach equally far.
_VIEWS = np.array([(1, 0, 0), (0, 1, 0), (0, 0, 1), (0.6, 0.6, 0.5), (0.6, -0.6, 0.5), (0.6, 0.6, -0.5)])


def _find_copies(rings: Rings, share: float, most: float) -> tuple[Ints, Ints, Floats]:
    """Returns the rings that have a copy, each one's set of copies, and 1 or -1 for its way round in that.

    Copies have one shape and one material, and differ by at most `share` of their size, and by `most`.
    """
    # Two numbers for each ring rule out nearly all, at the cost of one pass over the points.
    along = dots(rings.points, SLANT / 4)
    low, high = np.minimum.reduceat(along, rings.starts[:-1]), np.maximum.reduceat(along, rings.starts[:-1])
    order = np.lexsort((low + 0.618 * high, rings.materials, rings.shape))
    low, high = low[order], high[order]
    alike = np.maximum(np.abs(np.diff(low)), np.abs(np.diff(high))) < 4 * share * (high - low)[1:]
    alike &= ~(changes(rings.shape[order]) | changes(rings.materials[order]))[1:]
    if not alike.any():
        return order[:0], order[:0], low[:0]

    pairs = where(alike)
    one, other = (_measures(rings.take(order[pairs + k]), rings.take(order[pairs])) for k in (0, 1))
    scale, bounds, perimeter, area = one
    apart = np.abs(bounds - other[1]).max(axis=1)
    same_way = np.where(dots(area, other[3]) < 0, -1.0, 1.0)
    alike[pairs] = (
        (apart <= share)
        & (apart * scale <= most)
        & (np.abs(perimeter - other[2]) <= 16 * share * perimeter)
        & (norms(area - other[3] * same_way[:, None]) <= 4 * share * perimeter)
        & (norms(area) > 16 * share * perimeter)
    )
    turns = np.ones(len(order))
    turns[pairs + 1] = same_way
    members = where(np.append(alike, False) | np.append(False, alike))
    begins, way = ~np.append(False, alike)[members], turns.cumprod()[members]
    sets = begins.cumsum() - 1
    return order[members], sets, way * way[begins][sets]


def repeated_rings(
    points: Floats, starts: Ints, group: Ints, share: float = RING_COPY, most: float = np.inf
) -> Bools:
    """Returns for each ring of (n, 3) points whether it is a copy of an earlier one in its `group`."""
    repeats = np.zeros(len(group), np.bool_)
    if len(group) > 1:
        shape, source = np.zeros_like(group), np.arange(len(points))
        rings = Rings(points, source, starts, shape, shape, group, np.zeros((len(group), 3)))
        ring, sets, _ = _find_copies(rings, share, most)
        repeats[ring[np.lexsort((ring, sets))][~changes(sets)]] = True
    return repeats


def _measures(rings: Rings, frames: Rings) -> tuple[Floats, Floats, Floats, Floats]:
    """Returns the size of each ring of `frames`, and in that unit each ring's bounds, perimeter and area.

    The bounds include the centre of the rim, which tells a ring from its mirror image.
    """
    low, high = (bound.reduceat(frames.points, frames.starts[:-1]) for bound in (np.minimum, np.maximum))
    size = (high - low).max(axis=1)
    points = (rings.points - low.repeat(rings.counts, axis=0)) / size.repeat(rings.counts)[:, None]
    firsts, onward = rings.starts[:-1], points[ring_successors(rings.starts)]
    steps = norms(onward - points)
    perimeter = np.add.reduceat(steps, firsts)
    centre = np.add.reduceat((points + onward) * steps[:, None], firsts) / (2 * perimeter[:, None])
    bounds = [bound.reduceat(points @ _VIEWS.T, firsts) for bound in (np.minimum, np.maximum)]
    return size, np.hstack([*bounds, centre]), perimeter, newell_normals(points, rings.starts)


def cancelled_rings(rings: Rings, outlines: Sequence[Outline], even_odd: Bools) -> dict[int, str]:
    """Returns a warning for each outline in which a ring and its copies cancel under its (shapes,) rule."""
    has_several = np.array([len(each.starts) > 2 and not each.paint for each in outlines])
    if len(asked := where(has_several[rings.shape] & (rings.counts >= 3) & ~rings.lines())) < 2:
        return {}
    rings = rings.take(asked)
    rings.materials[:] = 0  # the fill rule takes no notice of them
    ring, sets, way = _find_copies(rings, RING_COPY, np.inf)
    if not len(ring):
        return {}
    first = ring[changes(sets)]
    winding = np.bincount(sets, way)
    first = first[np.where(even_odd[rings.shape[first]], winding % 2, winding) == 0]
    warnings = {}
    shapes, places, counts = np.unique(rings.shape[first], return_index=True, return_counts=True)
    for shape, place, count in zip(shapes, places, counts, strict=True):
        more = f" (as do {count - 1:,} more)" if count > 1 else ""
        warnings[int(shape)] = (
            f"the ring at {format_point(rings.points[rings.starts[first[place]]])} is drawn twice, and "
            f"cancels itself under the fill rule{more}; delete the copy"
        )
    return warnings
