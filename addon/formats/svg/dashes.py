"""Cuts polylines into dashes."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...core.base.arrays import XY, Bools, Floats, Ints, changes, owners, ranges, starts_of, where
from ..limits import check_limit
from .limits import MAX_DASHES
from .tree import Pen

_NEAR_AN_END = 4  # points that keep their fine spacing at a dash's end, as they set the slant of its cap


class Lines(NamedTuple):
    """Holds polylines, end to end."""

    xy: XY
    smooth: Bools  # (points,) whether the path has no corner there
    spare: Bools  # (points,) whether it is needed only near the end of a dash
    starts: Ints  # (lines + 1,)
    closed: Bools  # (lines,)


def dashed(lines: Lines, pen: Pen, shortest: float, before: int) -> Lines:
    """Returns the dashes along lines. The pen's pattern starts anew on each line.

    A length under `shortest` counts as none, so such a dash is a dot. Other strokes have `before` dashes.
    """
    track, distance, origin, length = _unrolled(lines)
    unit = float(length.sum()) / pen.path_length if pen.path_length else 1.0
    line, begin, end = _spans(length, np.array(pen.dashes) * unit, pen.dash_offset * unit, shortest, before)

    # On a closed line, a dash that reaches the end runs on into one that leaves the start.
    first = where(changes(line))
    last = np.append(first[1:], len(line))[: len(first)] - 1
    meet = (first < last) & (begin[first] == 0) & (end[last] > length[line[last]] - shortest)
    first, last = (dash[meet & lines.closed[line[first]]] for dash in (first, last))
    end[last] = length[line[last]] + end[first]
    line, begin, end = np.delete(line, first), np.delete(begin, first), np.delete(end, first)

    begin, end = begin + origin[line], np.where(end - begin < shortest, begin, end) + origin[line]
    after = distance.searchsorted(begin + shortest / 2)
    inner = (distance.searchsorted(end - shortest / 2) - after).clip(min=0)
    starts = starts_of(inner + 2)
    point = track.take(ranges(after - 1, inner + 2), mode="clip")
    xy = lines.xy[point]
    xy[starts[:-1]] = np.interp(begin, distance, lines.xy[track])
    xy[starts[1:] - 1] = np.interp(end, distance, lines.xy[track])

    # Inside a tight bend, the edges of a wide stroke all cross each other, so it must have few.
    step = ranges(np.zeros_like(inner), inner + 2)
    kept = ~lines.spare[point] | (np.minimum(step, (inner + 1).repeat(inner + 2) - step) <= _NEAR_AN_END)
    point, starts = point[kept], starts_of(kept.astype(np.int64))[starts]
    return Lines(xy[kept], lines.smooth[point], lines.spare[point], starts, np.zeros(len(line), np.bool_))


def _unrolled(lines: Lines) -> tuple[Ints, Floats, Floats, Floats]:
    """Returns the points of all lines as one track, which goes twice round each closed line.

    With them come the distance along the track to each, and each line's first distance and length.
    """
    counts = np.diff(lines.starts)
    sizes = np.where(lines.closed, 2 * counts + 1, counts)
    line, firsts = owners(sizes), starts_of(sizes)[:-1]
    track = lines.starts[line] + ranges(np.zeros_like(sizes), sizes) % counts[line]
    distance = np.concatenate([[0.0], np.abs(np.diff(lines.xy[track])).cumsum()])
    return track, distance, distance[firsts], distance[firsts + counts - ~lines.closed] - distance[firsts]


def _spans(
    length: Floats, pattern: Floats, offset: float, shortest: float, before: int
) -> tuple[Ints, Floats, Floats]:
    """Returns each dash's line, and how far along it the dash begins and ends."""
    period = pattern.sum()
    with np.errstate(all="ignore"):
        phase = offset % period
        begins, ends = (np.concatenate([[0.0], pattern.cumsum()[:-1]]) - phase).reshape(-1, 2).T
        # Dashes are numbered through the repeats of the pattern. A line has those from `first` to `stop`.
        first = np.count_nonzero((ends <= shortest / 2) & (begins < -shortest / 2))
        repeats, rest = np.divmod(length - shortest + phase, period)
        stop = repeats * len(begins) + begins.searchsorted(rest - phase)
    counts = np.where(length > shortest, stop - first, 0).clip(min=0)
    check_limit(before + counts.sum(), MAX_DASHES, "its strokes have", "dashes; make the dashes longer")
    counts = counts.astype(np.int64)
    line = owners(counts)
    repeat, dash = np.divmod(ranges(np.full(len(counts), first), counts), len(begins))
    begin, end = begins[dash] + repeat * period, ends[dash] + repeat * period
    return line, np.where(begin < shortest / 2, 0.0, begin), np.minimum(end, length[line])
