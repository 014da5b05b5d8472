"""The strip that a pen draws along polylines, as raw rings.

A line is walked there and back, which makes a ring without area, and that ring is offset by half the
pen's width. Its ends are then corners that turn by 180 degrees, and a cap is just their join.
"""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import XY, Bools, Ints, changes, owners, ranges, starts_of, where
from .raw import Corners, Joins, raw_offset

MITER_LIMIT = 2.0
"""How far a mitre of the `join` option may reach from its corner, in offset distances."""

_LIMIT_SLACK = 1.001  # or rounding would decide for a corner right at the limit, such as one of 60 degrees
_STRAIGHT = 1e-9  # a run-on so short that only rounding made it: such a corner needs no bevel
_FINEST_STEP = np.pi / 512  # bounds a circle at 1,024 sides, however small the tolerance


class Join(IntEnum):
    MITER = 0  # past the limit, a bevel, as in SVG
    ROUND = 1
    BEVEL = 2
    SQUARED_MITER = 3  # past the limit, cut off where its sides reach the limit


class LineCap(IntEnum):
    BUTT = 0
    ROUND = 1
    SQUARE = 2


class StrokeRings(NamedTuple):
    xy: XY
    starts: Ints  # (rings + 1,)
    line: Ints  # (rings,) the polyline that each ring belongs to, never decreasing


def stroke_rings(
    xy: XY,
    starts: Ints,
    closed: Bools,
    width: ArrayLike,
    *,
    join: ArrayLike,
    cap: ArrayLike,
    tolerance: ArrayLike,
    miter_limit: ArrayLike = MITER_LIMIT,
    smooth: Bools | None = None,
) -> StrokeRings:
    """Returns rings whose winding number is positive in the stroke of some polylines, and zero elsewhere.

    `width`, `join`, `cap`, `miter_limit` and `tolerance` (how far an arc may stray) are one value each,
    or one per line. `smooth` marks the points inside flattened curves, whose joins are always round.
    A line without length is a dot in the shape of its cap.
    """
    width, join, cap, tolerance, miter_limit = (
        np.broadcast_to(value, len(closed)) for value in (width, join, cap, tolerance, miter_limit)
    )
    point, starts, ring_line, is_end = _walk_both_sides(xy, starts, closed, width > 0, cap != LineCap.BUTT)
    line = ring_line.repeat(np.diff(starts))
    radius = width[line] / 2
    step = (2 * np.arccos(radius / (radius + tolerance[line]))).clip(_FINEST_STEP, np.pi / 4)
    kind = join[line] if smooth is None else np.where(smooth[point], Join.ROUND, join[line])
    joins = joins_of(kind, step, miter_limit[line])
    ends = where(is_end)
    set_caps(joins, ends, cap[line[ends]], step[ends])
    raw, firsts = raw_offset(Corners.of(xy[point], starts), radius, joins)
    return StrokeRings(raw, firsts[starts], ring_line)


def joins_of(kind: Ints, step: ArrayLike, miter_limit: ArrayLike = MITER_LIMIT) -> Joins:
    """Returns the joins of corners, from a `Join` each. `step` is the angle between a round one's sides."""
    run_on = np.sqrt(np.maximum(np.square(miter_limit) - 1, _STRAIGHT**2))
    longest = np.select([kind == Join.ROUND, kind == Join.BEVEL], [np.inf, _STRAIGHT], run_on * _LIMIT_SLACK)
    cut = np.where(kind == Join.SQUARED_MITER, run_on, 0.0)
    return Joins(longest, cut, np.where(kind == Join.ROUND, step, np.inf))


def set_caps(joins: Joins, ends: Ints, cap: ArrayLike, step: ArrayLike) -> None:
    """Turns the joins at the corners `ends` into caps."""
    joins.longest[ends] = 0
    joins.cut[ends] = np.equal(cap, LineCap.SQUARE)
    joins.step[ends] = np.where(np.equal(cap, LineCap.ROUND), step, np.inf)


def _walk_both_sides(
    xy: XY, starts: Ints, closed: Bools, drawn: Bools, dotted: Bools
) -> tuple[Ints, Ints, Ints, Bools]:
    """Returns rings along both sides of the lines that are `drawn`: one if a line is open, two if closed.

    They come as each corner's point, the rings' starts, each ring's line, and whether each corner is a line's
    end. A line without length is left out, unless it is `dotted`.
    """
    owner = owners(np.diff(starts))
    points = where((changes(xy) | changes(owner)) & drawn[owner])
    counts = np.bincount(owner[points], minlength=len(closed))
    firsts = starts_of(counts)[:-1]
    loops = where(closed & (counts > 1))
    counts[loops] -= xy[points[firsts[loops]]] == xy[points[firsts[loops] + counts[loops] - 1]]
    closed = closed & (counts > 1)

    line = owners(np.where(closed, 2, (counts > 1) | ((counts == 1) & dotted)))
    sizes = np.where(closed, counts, np.maximum(2 * counts - 2, 2))[line]
    ring = owners(sizes)
    step, last, is_open = ranges(np.zeros_like(sizes), sizes), counts[line][ring] - 1, ~closed[line][ring]
    there_and_back = (last - np.abs(last - step)).clip(min=0)
    position = np.where(is_open, there_and_back, np.where(changes(line)[ring], step, last - step))
    is_end = is_open & ((position == 0) | (position == last))
    return points[firsts[line][ring] + position], starts_of(sizes), line, is_end
