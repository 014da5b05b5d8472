"""The raw offset curves of contours as rings in space: whole, or cut into strips.

A *strip* is what a stretch of a contour sweeps. Its ring runs along the raw curve, from the middle of one
corner to the middle of another, and back along the contour. Its winding number is never negative.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints, owners, ranges, ring_successors, starts_of, where
from ..model.errors import OutlineError
from ..model.limits import MAX_POINTS
from ..model.rings import Rings
from ..pen.raw import raw_offset
from ..pen.stroke import Join, LineCap, joins_of, set_caps
from .contours import Contours, CornerRole

ROUND_STEP = 2 * np.pi / 48
"""The angle between the sides of a round join. They stray from the circle by 0.2% of its radius."""


class Stretches(NamedTuple):
    """Holds runs of a contour's edges. One may pass its contour's end and go on from the beginning."""

    contour: Ints
    first: Ints  # the corner at which it begins
    last: Ints  # where it ends: the same for one that goes all the way round

    @classmethod
    def between(cls, contours: Contours, is_cut: Bools) -> Stretches:
        """Returns the stretches from each cut corner to the next, and all round each uncut contour."""
        is_cut = is_cut.copy()
        is_cut[contours.starts[:-1]] |= ~np.logical_or.reduceat(is_cut, contours.starts[:-1])
        cuts = where(is_cut)
        starts = cuts.searchsorted(contours.starts)
        return cls(owners(np.diff(starts)), cuts, cuts[ring_successors(starts)])


class RawCurves:
    """Holds the raw curves of contours that are moved to their right."""

    def __init__(self, contours: Contours, distance: Floats | float, join: Join) -> None:
        self.contours, self.planes = contours, contours.vertices.planes
        joins = joins_of(np.where(contours.role == CornerRole.NOTHING, Join.BEVEL, join), ROUND_STEP)
        cap = LineCap.ROUND if join == Join.ROUND else LineCap.BUTT
        set_caps(joins, where(contours.role == CornerRole.CAP), cap, ROUND_STEP)
        self._check_size(np.ceil(contours.corners.turn / joins.step).clip(min=1))
        distances = np.broadcast_to(distance, len(contours.vertex))
        xy, self._firsts = raw_offset(contours.corners, distances, joins)
        # Each point moves from its own corner, and so keeps that corner's height above the plane.
        vertices, vertex = contours.vertices, contours.vertex.repeat(np.diff(self._firsts))
        patch, points = vertices.patch[vertex], vertices.points.take(vertex, axis=0)
        xy -= vertices.xy[vertex]
        points += xy.real[:, None] * self.planes.right.take(patch, axis=0)
        points += xy.imag[:, None] * self.planes.up.take(patch, axis=0)
        self._points = self.planes.stored(points, patch)

    def _check_size(self, counts: Floats) -> None:
        if counts.sum() <= MAX_POINTS:
            return
        per_shape = np.bincount(self.planes.shape[self.contours.vertices.patch[self.contours.vertex]], counts)
        if per_shape.max() > MAX_POINTS:
            raise OutlineError(
                f"its offset or stroke needs {per_shape.max():,.0f} points, and the limit is "
                f"{MAX_POINTS:,}; simplify it, or use mitred joins",
                index=int(per_shape.argmax()),
            )

    def rings(self) -> Rings:
        """Returns the whole raw curves, each with the label of its contour's first edge."""
        starts, labels = self._firsts[self.contours.starts], self.contours.label[self.contours.starts[:-1]]
        return Rings.on_planes(self.planes, self._points, starts, self.contours.patch, labels)

    def strips(self, stretches: Stretches, unthinned: tuple[Contours, Ints] | None = None) -> Rings:
        """Returns a strip per stretch. It reaches back to the `unthinned` contours, given with those kept."""
        contour, first, last = stretches
        contours, middle = self.contours, (self._firsts[:-1] + self._firsts[1:]) // 2
        out, out_counts = _round_from(self._firsts[contours.starts], contour, middle[first], middle[last], 1)
        inner, kept = unthinned or (contours, np.arange(len(middle)))
        back, back_counts = _round_from(inner.starts, contour, kept[last], kept[first], -1)

        starts = starts_of(out_counts + back_counts)
        points = np.empty((starts[-1], 3))
        points[ranges(starts[:-1], out_counts)] = self._points.take(out, axis=0)
        points[ranges(starts[:-1] + out_counts, back_counts)] = inner.vertices.points[inner.vertex[back]]
        return Rings.on_planes(self.planes, points, starts, contours.patch[contour], contours.label[first])


def _round_from(starts: Ints, ring: Ints, first: Ints, last: Ints, step: int) -> tuple[Ints, Ints]:
    """Returns the points from each `first` round its ring to its `last`, both included, and their counts."""
    begin, size = starts[ring], np.diff(starts)[ring]
    counts = (step * (last - first) - 1) % size + 2
    places = (first - begin).repeat(counts) + step * ranges(np.zeros_like(counts), counts)
    return begin.repeat(counts) + places % size.repeat(counts), counts
