"""Drops the corners of contours that a wide offset would bury, before their raw curves can cross.

Cutting off a right turn V by the chord from A to B adds the triangle to the region. Whatever is within
the distance d of that chord is within sqrt(d^2 + (AB/2)^2) of A or B, however deep V lay. A and B are
corners of the input, so the error of many rounds is that of one.

    --->A - - - B--->       The sweep goes up here.
         \\     /
           \\ /
            V
"""

from __future__ import annotations

import numpy as np

from ..base.arrays import Bools, Ints, changes, inverse, owners, ring_successors, where
from ..pen.raw import Corners
from .contours import Contours, CornerRole

_LONGEST_CHORD = 0.2  # in offset distances; it moves the offset outward by 0.5% of the distance at most
_CROWD = 6  # inner joins within one offset distance. Fewer are left alone, and their offset stays exact


def thinned(contours: Contours, distance: float) -> tuple[Contours, Ints]:
    """Returns the contours without most of their crowded right turns, and which corners were kept."""
    after = ring_successors(contours.starts)
    is_cap = contours.role == CornerRole.CAP
    is_pinned = contours.label_changes() | is_cap[after] | is_cap[inverse(after)]
    is_pinned[contours.starts[:-1]] = True
    contour = owners(contours.counts)
    is_kept = np.ones(len(contour), np.bool_)
    active, starts, corners = np.arange(len(contour)), contours.starts, contours.corners
    while len(dropped := active[_droppable(corners, starts, contour[active], is_pinned[active], distance)]):
        is_kept[dropped] = False
        has_changed = np.bincount(contour[dropped], minlength=len(contours.counts)) > 0
        active = active[is_kept[active] & has_changed[contour[active]]]
        starts = np.append(where(changes(contour[active])), len(active))
        corners = Corners.of(contours.corners.xy[active], starts)

    kept = where(is_kept)
    if len(kept) == len(is_kept):
        return contours, kept
    thin = contours.through(kept)
    # A chord only turns its two corners further right, so one that seems to turn further left has wrapped.
    thin.role[thin.corners.turn > contours.corners.turn[kept].clip(min=0) + 1e-3] = CornerRole.NOTHING
    return thin, kept


def _droppable(corners: Corners, starts: Ints, contour: Ints, is_pinned: Bools, distance: float) -> Ints:
    """Returns corners that can be dropped at once. No two are neighbours."""
    xy, inner = corners.xy, where(corners.need_inner_joins(distance))
    firsts, lasts = inner[: 1 - _CROWD], inner[_CROWD - 1 :]
    crowds = where((contour[firsts] == contour[lasts]) & (np.abs(xy[lasts] - xy[firsts]) < distance))
    is_crowded = np.zeros(len(inner), np.bool_)
    for member in range(_CROWD):
        is_crowded[crowds + member] = True
    found = inner[is_crowded & ~is_pinned[inner]]
    chord = np.abs(xy[ring_successors(starts)[found]] - xy[found - 1])  # a contour's first corner is pinned
    found = found[(chord > 0) & (chord <= _LONGEST_CHORD * distance)]
    places = np.arange(len(found))
    place_in_row = places - np.maximum.accumulate(places * changes(found - places))
    every_other: Ints = found[place_in_row % 2 == 0]
    return every_other
