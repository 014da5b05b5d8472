"""Rings of few points that cover a mask: its exact outline, grown by the cheapest moves first."""

from __future__ import annotations

import numpy as np

from ...core.base.arrays import Bools, Floats, Ints, inverse, owners, ring_successors, where
from ...core.base.connectivity import cycles
from ...core.model.outline import Outline
from ..rims import rims_of
from .contours import PixelRings, pixel_contours
from .moves import bridges, collapses, cross

_CORNERS, _CORNERS_PER_POINT = 20_000, 16  # more detail than this could not show in the result
_SHARE_PER_ROUND = 0.12  # of the points, as candidates; a smaller share is slower and hardly tighter
_FEATURE_WEIGHT = 2.0  # a hole or a gap between islands shows more than the same area along an edge
_UNSEEN_HEIGHT = 0.25  # pixels: less than the error of the pixel grid itself
_UNSEEN_SHARE = 1e-3  # of the area: in pixel art, one step of a staircase is more than this


def enclose(mask: Bools, max_points: int) -> PixelRings:
    """Returns rings that cover every set pixel of `mask` (rows from the bottom, columns), and little else.

    They stay within the image, do not cross, and have at most `max_points` in all, which is 4 or more.
    """
    size = complex(*mask.shape[::-1])
    exact = pixel_contours(mask, _CORNERS + _CORNERS_PER_POINT * max_points)
    unseen = _UNSEEN_SHARE * float(exact.areas().sum())
    rings = _without_noise(_without_stairs(exact, unseen), unseen, size)
    spare = 0
    while True:
        target = max(max_points - spare, len(rings.xy) // 2)
        reduced = _reduced(rings, target, size)
        # Uniting drops what has come to be covered twice, but each crossing that it finds is a new point.
        rings, before = _united(reduced), rings
        if len(rings.xy) <= max_points:
            return min(rings, _box(exact), key=lambda each: float(each.areas().sum()))
        if len(rings.xy) >= len(before.xy):
            if len(reduced.xy) > target or spare > max_points:
                return _box(exact)
            spare = 2 * spare + 1


def _without_stairs(rings: PixelRings, unseen: float) -> PixelRings:
    """Returns the rings without the inner corner of each step that is one pixel high."""
    after = ring_successors(rings.starts)
    before = inverse(after)
    arriving, leaving = rings.xy - rings.xy[before], rings.xy[after] - rings.xy
    turn = cross(arriving, leaving)
    is_step = (
        (turn < 0) & (turn[before] > 0) & (turn[after] > 0) & (np.minimum(abs(arriving), abs(leaving)) == 1)
    )
    return rings.keep(~is_step | (-turn / 2 > unseen))


def _without_noise(rings: PixelRings, unseen: float, size: complex) -> PixelRings:
    """Returns the rings after the collapses that move them by a small part of a pixel."""
    while True:
        xy, after = rings.xy.copy(), ring_successors(rings.starts)
        before, counts = inverse(after), np.diff(rings.starts)
        found = collapses(xy[before], xy, xy[after], xy[after[after]], size)
        edges = where((found.height <= _UNSEEN_HEIGHT) & (found.area <= unseen) & (counts > 4).repeat(counts))
        if not len(edges):
            return rings
        edges = edges[_cheapest(found.area[edges], len(edges))]
        edges = edges[_independent(edges, edges, before, after)]
        xy[edges] = found.point[edges]
        kept = np.ones(len(xy), np.bool_)
        kept[after[edges]] = False
        rings = PixelRings(xy, rings.starts).keep(kept)


def _reduced(rings: PixelRings, target: int, size: complex) -> PixelRings:
    """Returns the rings with `target` points, or as few as the moves can reach. They may then cross."""
    is_hole = rings.areas() < 0
    while len(rings.xy) > target:
        count = len(rings.xy)
        rings, is_hole = _round(rings, is_hole, count - target, size)
        if len(rings.xy) == count:
            break
    return rings


def _round(rings: PixelRings, is_hole: Bools, excess: int, size: complex) -> tuple[PixelRings, Bools]:
    """Returns the rings and holes after a few of the cheapest moves, which save up to `excess` points."""
    xy, after, counts = rings.xy.copy(), ring_successors(rings.starts), np.diff(rings.starts)
    before, ring, edges = inverse(after), owners(counts), np.arange(len(xy))
    in_hole = is_hole[ring]
    collapse = collapses(xy[before], xy, xy[after], xy[after[after]], size)
    # A collapse is listed as a bridge from an edge to itself, so that one piece of code makes both.
    moves = [
        (edges, edges, collapse.point, collapse.point, np.where(counts[ring] > 3, collapse.area, np.inf))
    ]
    if np.count_nonzero(~is_hole) > 1:
        bridge = bridges(xy, before, after, ring, in_hole, size)
        moves.append(bridge._replace(area=_FEATURE_WEIGHT * bridge.area / min(2, excess)))
    one, other, one_point, other_point, cost = (np.concatenate(each) for each in zip(*moves, strict=True))
    holes = where(is_hole)
    filling = _FEATURE_WEIGHT * -rings.areas()[holes] / np.minimum(counts[holes], excess)

    tried = _cheapest(np.append(cost, filling), max(1, min(int(_SHARE_PER_ROUND * len(xy)), excess // 2)))
    filled = holes[tried[tried >= len(cost)] - len(cost)]
    filled = filled[counts[filled].cumsum() - counts[filled] < excess]
    kept = ~np.isin(ring, filled)
    made = tried[tried < len(cost)]
    made = made[kept[one[made]] & kept[other[made]]]
    made = made[_independent(one[made], other[made], before, after)]
    made = made[: max(0, excess - int(counts[filled].sum()))]

    one, other = one[made], other[made]
    xy[one], xy[other] = one_point[made], other_point[made]
    kept[after[one]] = kept[after[other]] = False
    if (one == other).all():
        return PixelRings(xy, rings.starts).keep(kept), np.delete(is_hole, filled)
    after[one], after[other] = after[other], after[one]
    order, starts = cycles(after)
    # A hole that has been bridged to an island is no longer safe to fill: the island would go with it.
    is_hole = np.logical_and.reduceat(in_hole[order], starts[:-1])
    left = np.logical_or.reduceat(kept[order], starts[:-1])
    return PixelRings(xy[order], starts).keep(kept[order]), is_hole[left]


def _cheapest(cost: Floats, count: int) -> Ints:
    """Returns the positions of up to `count` finite costs, from the lowest."""
    # Equal costs, which pixels give in long runs, are shuffled: in a row they would block each other.
    shuffled = cost * (1 + 1e-9 * (np.arange(len(cost)) * 0.6180339887 % 1))
    lowest = where(np.isfinite(cost) & (shuffled <= np.partition(shuffled, count - 1)[count - 1]))
    return lowest[np.lexsort((lowest * 0.6180339887 % 1, shuffled[lowest]))][:count]


def _independent(one: Ints, other: Ints, before: Ints, after: Ints) -> Bools:
    """Returns which moves, listed best first by their two edges, have no better one on or beside those."""
    touched = np.array([before[one], one, after[one], before[other], other, after[other]])
    rank = np.arange(len(one))
    best = np.full(len(after), len(one))
    np.minimum.at(best, touched.ravel(), np.tile(rank, len(touched)))
    independent: Bools = (best[touched] == rank).all(axis=0)
    return independent


def _box(rings: PixelRings) -> PixelRings:
    x, y = rings.xy.real, rings.xy.imag
    corners = np.array([x.min(), x.max()])[[0, 1, 1, 0]] + 1j * np.array([y.min(), y.max()])[[0, 0, 1, 1]]
    return PixelRings(corners, np.array([0, 4]))


def _united(rings: PixelRings) -> PixelRings:
    """Returns the rims of what the rings cover, with no crossings."""
    points = np.column_stack([rings.xy.real, rings.xy.imag])
    (rims,) = rims_of([Outline(points, rings.starts, fill_rule="NONZERO")])
    return PixelRings(rims.points[:, 0] + 1j * rims.points[:, 1], rims.starts)
