"""Raw offset curves: every edge of a ring moved to its right, before any crossing is resolved.

Each edge sweeps a rectangle, and each left turn adds a join. The raw curve winds round a
point as often as the ring does, plus once for each of these that covers it, however short the edges
are (Chen and McMains, "Polygon offsetting by computing winding numbers").

At a right turn the rectangles overlap. Where both edges are long enough, the curve turns at the
crossing X. Otherwise it goes back through the corner V, which is an *inner join*:

    ring ------->V            ring ----B-->V      the raw curve passes
                 |                     |   |      A, V and B in turn
    raw ---->X   |                     |   v
             |   |            raw -----|-->A
             v   v                     v
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import XY, Bools, Floats, Ints, inverse, owners, ring_successors, starts_of, where


class Joins(NamedTuple):
    """Holds how each corner that turns left is joined. Lengths are in offset distances."""

    longest: Floats  # how far the two edges may run on to meet in a mitre
    cut: Floats  # how far they run on if that is not enough: 0 is a bevel
    step: Floats  # for a round join, the largest angle between its sides; else infinite


class Corners(NamedTuple):
    """Holds the corners of rings in which no point repeats the one before it."""

    xy: XY
    arriving: XY  # unit vectors
    leaving: XY
    turn: Floats  # radians to the left; pi where the ring doubles back
    run_on: Floats  # tan(turn / 2): how far the moved edges run on to meet, in offset distances
    room: Floats  # the length of the shorter edge

    @classmethod
    def of(cls, xy: XY, starts: Ints) -> Corners:
        """Returns the corners of rings. A ring of two equal points, a dot, heads along +X and back."""
        after = ring_successors(starts)
        before = inverse(after)
        along = xy[after] - xy
        empty = where(along == 0)
        along[empty] = np.sign(after[empty] - empty)
        lengths = np.abs(along)
        leaving = along.real / lengths + 1j * (along.imag / lengths)
        arriving = leaving[before]
        # Written out, as a fused multiply would not give exactly 0 for an edge that doubles back.
        sine = arriving.real * leaving.imag - arriving.imag * leaving.real + 0.0
        cosine = arriving.real * leaving.real + arriving.imag * leaving.imag
        turn = np.arctan2(sine, cosine)
        run_on = np.where(cosine < -0.5, np.tan(turn / 2), sine / (1 + cosine.clip(min=-0.5)))
        return cls(xy, arriving, leaving, turn, run_on, np.minimum(lengths, lengths[before]))

    def need_inner_joins(self, distance: Floats | float) -> Bools:
        """Returns which corners turn right too sharply for their edges to be cut short at the crossing."""
        return self.run_on * distance < -0.5 * self.room


def raw_offset(corners: Corners, distance: Floats, joins: Joins) -> tuple[XY, Ints]:
    """Returns the raw curves at a positive distance per corner, and where each corner's points begin."""
    xy, arriving, leaving, turn = corners[:4]
    run_on = corners.run_on.copy()
    counts = np.ones(len(xy), np.int64)
    inner = where(corners.need_inner_joins(distance))
    cut = where(run_on > joins.longest)
    rounded = where(turn > joins.step)
    counts[inner], run_on[inner] = 3, 0
    counts[cut], run_on[cut] = 2, joins.cut[cut]
    counts[rounded] = np.ceil(turn[rounded] / joins.step[rounded] - 1e-6)
    side_angle = turn[rounded] / counts[rounded]
    run_on[rounded] = np.tan(side_angle / 2)  # the sides touch the circle, so no offset falls short

    firsts = starts_of(counts)
    outward = distance * arriving * (run_on - 1j)
    raw = xy.repeat(counts)
    arc = owners(counts[rounded])
    side = np.arange(len(arc)) - starts_of(counts[rounded])[arc]
    raw[firsts[rounded][arc] + side] += outward[rounded][arc] * np.exp(1j * side * side_angle[arc])
    raw[firsts[1:] - 1] = xy - distance * leaving * (run_on + 1j)
    raw[firsts[:-1]] = xy + outward
    return raw, firsts
