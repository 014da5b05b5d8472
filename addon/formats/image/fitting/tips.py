"""Cuts back the sharp tips that the pixels do not show.

Two sides that close in on each other are fitted as far as they meet. The pixels may show that much of the
wedge, too faintly to be labelled, or the shape may end bluntly before it.
"""

from __future__ import annotations

import numpy as np

from ....core.base.arrays import XY, Bools, Floats, Ints, inverse, owners, ring_successors, starts_of, where
from ....core.base.shortcuts import polar
from ..borders import Borders, Polylines
from ..edges import Segmentation, shares_at
from .spans import Samples

_LEAST_CUT = 0.7  # pixels: a shorter cut is within what the pixels can tell, so the tip stays sharp
_CLUTTER = 0.22  # of a pixel: with so much more than the tip along its axis, other shapes hide it
_STEPS = 8  # places along a tip at which its width is measured
_ACROSS = np.array([-1.0, 0.0, 1.0])  # pixels from its axis, whose shares add up to that width


def without_false_tips(
    lines: Polylines, near: Ints, samples: Samples, borders: Borders, segmentation: Segmentation
) -> Polylines:
    """Returns the lines with two points in place of each false tip. `near` has a sample for each point."""
    is_last, is_closed = lines.is_last(), samples.is_closed
    in_ring = is_closed.repeat(np.diff(lines.starts))
    is_own = ~(is_last & in_ring)
    is_junction = ((is_last | np.roll(is_last, 1)) & ~in_ring)[is_own]
    (xy, starts), near = lines.keep(is_own), near[is_own]
    after = ring_successors(starts)
    sides = polar(np.array([xy[inverse(after)], xy[after]]) - xy)[1]
    axis = polar(sides.sum(axis=0))[1]
    half = np.angle(sides[0] * axis.conj())  # of its angle: positive where the wedge is on the left
    gap = ((samples.xy[near] - xy) * axis.conj()).real
    tips = where((gap > _LEAST_CUT) & (abs(half) < np.pi / 4) & (half != 0) & ~is_junction)
    slope = np.tan(abs(half[tips]))

    along = (np.arange(_STEPS)[:, None] + 0.5) / _STEPS * (gap[tips] + 0.3)
    places = xy[tips] + axis[tips] * (along + 1j * _ACROSS[:, None, None])
    shares = shares_at(
        segmentation, borders, samples.cracks[near[tips]], places.reshape(len(_ACROSS) * _STEPS, len(tips))
    )
    shown = np.where(half[tips] > 0, shares, 1 - shares).clip(0, 1).reshape(places.shape)
    widths: Floats = 2 * slope * along
    missing = (widths - np.minimum(shown.sum(axis=0), widths + 0.1)).mean(axis=0) * (gap[tips] + 0.3)
    cut = np.minimum(np.sqrt(missing.clip(min=0) / slope), gap[tips])
    cut = np.where((shown[1] - widths).clip(min=0).mean(axis=0) > _CLUTTER, gap[tips] - 0.4, cut)
    tips, cut = tips[cut > _LEAST_CUT], cut[cut > _LEAST_CUT]

    counts, is_fixed = np.ones(len(xy), np.int64), is_junction | (abs(half) < np.pi / 4)
    ends = [_cut_at(xy, tips, cut, onward, is_fixed, counts) for onward in (inverse(after), after)]
    counts[tips] = 2
    xy, firsts = xy[owners(counts)], starts_of(counts)
    xy[firsts[tips]], xy[firsts[tips] + 1] = ends
    starts, closed = firsts[starts], where(is_closed)
    return Polylines(np.insert(xy, starts[closed + 1], xy[starts[closed]]), starts + starts_of(is_closed * 1))


def _cut_at(xy: XY, tips: Ints, cut: Floats, onward: Ints, is_fixed: Bools, counts: Ints) -> XY:
    """Returns the point so far from each tip along one side. Sets the `counts` of those on the way to 0."""
    at = tips.copy()
    while len(going := where((abs(xy[onward[at]] - xy[tips]) < cut) & ~is_fixed[onward[at]])):
        at[going] = onward[at[going]]
        counts[at[going]] = 0
    length, heading = polar(xy[onward[at]] - xy[at])
    ends: XY = xy[at] + heading * np.minimum(cut - abs(xy[at] - xy[tips]), 0.9 * length)
    return ends
