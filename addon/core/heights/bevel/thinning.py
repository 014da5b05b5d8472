"""Chooses the points of the rims that shape a bevel. The others stay in the mesh, but sweep no slab.

The direction of a very short edge is mostly rounding, yet its slab would carry it up to the ridge.
A *speck* is a run of edges too small to see, such as a step, a spike or a point drawn twice. It shrinks to
one point if that hardly moves the rim. Its mitres go no further than it turns in all, nor than its
sharpest corner does, and the rest of a turn is rounded.
"""

from __future__ import annotations

import math

import numpy as np

from ...base.arrays import XY, Bools, Floats, Ints, distinct, inverse, ranges, ring_successors, rotated, where
from ...base.connectivity import components
from ...base.shortcuts import Shortcuts, polar
from ...model.limits import CORNER
from ...skeleton.skeleton import Arcs
from ...skeleton.slabs import Slabs, ThinnedRims
from .precision import Precision

_KINK = math.radians(8)  # over a step of a quarter circle in 12, so that a small curve is no speck
_SPECK_PATH = 3  # specks; the way out and back along a spike, and a step beside it
_TOUCH = 1e-9  # of a patch's size: over the skeleton's ties, and under float32's steps


def thinned(xy: XY, starts: Ints, patch: Ints, precision: Precision) -> tuple[ThinnedRims, Ints]:
    """Returns the rims with each patch scaled to size 1, and the position in `xy` of each of their points."""
    size = precision.size[patch]
    xy = (xy - precision.centre[patch]) / size
    onward = ring_successors(starts)
    step = xy[onward] - xy
    turn = np.angle(step * step[inverse(onward)].conj())
    speck, most_shift = precision.speck[patch] / size, precision.speck_shift[patch] / size
    is_kinked = np.maximum(np.abs(turn), np.abs(turn[onward])) > _KINK
    stand_in, shift = _specks(xy, onward, np.abs(step) < np.where(is_kinked, speck, most_shift), speck)
    is_shrunk, sharpest = shift <= most_shift, turn.copy()
    np.minimum.at(sharpest, stand_in, np.where(is_shrunk, turn, np.inf))
    mitre = -np.maximum(np.bincount(stand_in, turn)[stand_in], sharpest)
    stays = ~is_shrunk | (stand_in == np.arange(len(xy)))
    point = where(_with_three_a_loop(stays, starts))
    short, tolerance = (each[patch[point]] / size[point] for each in (precision.short, precision.tolerance))
    is_kept = np.zeros(len(xy), np.bool_)
    is_kept[point] = _on_chords(xy[point], point.searchsorted(starts), short, tolerance)

    kept = where(is_kept)
    order = rotated(starts, kept[kept.searchsorted(starts[:-1])])
    kept, area = where(is_kept[order]), patch[starts[:-1]]
    return ThinnedRims(xy[order], turn[order], mitre[order], kept, starts, area), order


def uncrossed(rims: ThinnedRims, slabs: Slabs, arcs: Arcs) -> ThinnedRims:
    """Returns the rims with all points kept along the chords that cross, where an arc begins in mid-edge.

    The cell of a chord that has strayed behind another meets nothing there, and runs on through the shape.
    """
    is_inside = (arcs.tail_u > _TOUCH) & (arcs.tail_u < slabs.length[arcs.slab] - _TOUCH)
    crossing = where(is_inside & (arcs.tail_depth < _TOUCH) & (arcs.other >= 0))
    chord = rims.kept.searchsorted(slabs.point[np.append(arcs.slab[crossing], arcs.other[crossing])])
    restored = ranges(rims.kept[chord], np.diff(rims.kept, append=len(rims.xy))[chord])
    return rims._replace(kept=distinct(np.append(rims.kept, restored)))


def _specks(xy: XY, onward: Ints, is_tiny: Bools, speck: Floats) -> tuple[Ints, Floats]:
    """Returns the point that can stand in for each, and how far the rim moves if it does.

    That is one end of the speck that it is part of, or else the point itself. `is_tiny` marks the edges
    that specks are made of, and `speck` is the longest that such an edge may be.
    """
    stand_in, shift, step = np.arange(len(xy)), np.zeros(len(xy)), xy[onward] - xy
    tiny, before = where(is_tiny), inverse(onward)
    if not len(tiny):
        return stand_in, shift
    run = components(len(xy), tiny, onward[tiny])
    first, last = where(is_tiny & ~is_tiny[before]), where(~is_tiny & is_tiny[before])
    first, last = first[run[first].argsort()], last[run[last].argsort()]
    # The edge at the end that is dropped swings over to the other, so drop the end that turns its edge less.
    gap, arriving, leaving = xy[last] - xy[first], step[before[first]], step[last]
    swings = [np.abs(np.angle((edge + gap) * edge.conj())) for edge in (arriving, leaving)]
    path = np.bincount(run, np.abs(step) * is_tiny)[run[first]]
    # Between edges that are not twice as long, the run is part of a tight curve.
    is_speck = (path < _SPECK_PATH * speck[first]) & (
        2 * path < np.minimum(np.abs(arriving), np.abs(leaving))
    )
    first, last, end = first[is_speck], last[is_speck], np.where(swings[0] < swings[1], last, first)[is_speck]

    member = where(np.isin(run, run[first]))
    own = run[first].searchsorted(run[member])
    stand_in[member] = end[own]
    offset, moves = xy[member] - xy[end[own]], np.zeros(len(end))
    sides = (polar(xy[beyond] - xy[end])[1][own] for beyond in (before[first], onward[last]))
    local = np.stack([offset * heading.conj() for heading in sides])
    np.maximum.at(moves, own, np.hypot(local.real.clip(max=0), local.imag).min(axis=0))
    shift[member] = moves[own]
    return stand_in, shift


def _on_chords(xy: XY, starts: Ints, short: Floats, tolerance: Floats) -> Bools:
    """Returns which points Douglas-Peucker keeps, where only the ends of `short` edges may be dropped."""
    onward = ring_successors(starts)
    step, before = xy[onward] - xy, inverse(onward)
    is_long: Bools = np.abs(step) >= short
    if is_long.all():
        return is_long
    closed = np.insert(np.arange(len(xy)), starts[1:], starts[:-1])
    is_last = np.zeros(len(closed), np.bool_)
    is_last[starts[1:] + np.arange(len(starts) - 1)] = True
    shortcuts = Shortcuts(xy[closed], is_last)
    # Left to Douglas-Peucker, equal steps of about the tolerance are kept at random, and their ridges tangle.
    height = np.abs(((xy - xy[before]) * polar(xy[onward] - xy[before])[1].conj()).imag)
    is_corner = np.abs(np.angle(step * step[before].conj())) > CORNER
    shortcuts.is_kept |= (is_long & is_long[before] | is_corner & (height >= tolerance))[closed]
    shortcuts.fit(tolerance[closed])
    return _with_three_a_loop(shortcuts.is_kept[~is_last], starts)


def _with_three_a_loop(is_kept: Bools, starts: Ints) -> Bools:
    """Returns `is_kept`, with all points kept in the loops that would enclose nothing."""
    is_flat = np.add.reduceat(is_kept, starts[:-1], dtype=np.int64) < 3
    is_enough: Bools = is_kept | is_flat.repeat(np.diff(starts))
    return is_enough
