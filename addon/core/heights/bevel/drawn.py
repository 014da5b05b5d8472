"""The curve of a drawn profile, and its tangents: blended along curved runs, and apart at corners."""

from __future__ import annotations

import math

import numpy as np

from ...base.arrays import Bools, Floats
from ...model.limits import CORNER
from ...model.profile_points import Points

_FINEST = 1.2e-4  # of the bevel: the narrowest band of a round one of 100 segments
_ABRUPT = 4  # times the turns beside it; from point to point of a curve, they change less
_STRAIGHT = 4  # times its neighbour's length, past which a segment is a straight run beside a curve


def drawn_curve(given: Points) -> tuple[Floats, Floats]:
    """Returns (n, 2) points across the unit square, and (2, n - 1, 2) tangents at each segment's ends.

    The curve starts at the top of the wall, (0, 0), and goes on level from the last given point.
    """
    points = _cleaned(given)
    run, climb = np.diff(points, axis=0).T
    angles = _end_angles(np.arctan2(climb, run), np.hypot(run, climb), run == 0)
    return points, np.stack([np.sin(math.pi / 2 - np.abs(angles)), np.sin(angles)], axis=2)  # exact on axes


def _cleaned(given: Points) -> Floats:
    """Returns the points with both ends added, one step at most in each place, and no band too narrow."""
    kept = [(0.0, 0.0)]
    for across, up in (*given, (1.0, given[-1][1])):
        if across - kept[-1][0] < _FINEST:
            across = kept[-1][0]
            if len(kept) > 1 and kept[-2][0] == across:
                kept.pop()
            if abs(up - kept[-1][1]) < _FINEST:
                continue
        kept.append((across, up))
    return np.array(kept)


def _end_angles(angle: Floats, length: Floats, is_step: Bools) -> Floats:
    """Returns the (2, n) angles of the true curve where each segment begins and ends."""
    # The wall comes before and the front after. Like a step, they keep their own normals.
    angles = np.concatenate([[math.pi / 2], angle, [0]])
    lengths = np.concatenate([[np.inf], np.where(is_step, np.inf, length), [np.inf]])
    turn = np.diff(angles)
    gentle = np.pad(np.abs(turn) * (np.abs(turn) <= CORNER), 1)
    is_smooth = np.abs(turn) <= np.minimum(CORNER, _ABRUPT * np.maximum(gentle[:-2], gentle[2:]))

    # On a circle the turn at a point is shared in proportion to the chords. A straight run takes none.
    before, after = lengths[:-1], lengths[1:]
    share = np.minimum(before, 2) / (np.minimum(before, 2) + np.minimum(after, 2))
    share[before > _STRAIGHT * after], share[after > _STRAIGHT * before] = 0, 1
    through = angles[:-1] + share * turn
    smooth_ends = np.stack([is_smooth[:-1], is_smooth[1:]])
    bend = (np.stack([through[:-1], through[1:]]) - angle) * smooth_ends
    # A curve that ends in a corner bends as much there as at the segment's other end.
    ends: Floats = angle + np.where(smooth_ends, bend, -bend[::-1])
    return ends.clip(-math.pi / 2, math.pi / 2)
