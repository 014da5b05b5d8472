"""The straight skeleton, as the lower envelope of the slabs, with no queue of events.

A slab's cell is where it is the nearest to the rim. In the slab's frame, the cell lies under the lower
envelope of its bisectors with the other slabs, once every mitre is cut where it first runs into one
(Eppstein and Erickson, 1999). The rim moves inward in growing steps. Each step pairs only the pieces
that are still moving, which keeps the pairs near-linear in number.

Pieces that slide sideways are paired only near where they are expected. Up to the first pair that this
misses, the cells are right, so a miss shows as a cell that leaves its expected range. The step is then
taken again with more slack.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints, changes, grouped_order, where
from ..base.keys import pack
from .envelope import Ramps, lower_envelopes
from .slabs import Slabs
from .wavefront import SHORTEST_STEP, TIE, Wavefront, bisectors, end_mitres, next_step

_GROWTH = 3.0  # of a step over the last one: more makes more pairs, and less makes more steps
_WIDER = 40.0  # of a slack that was outgrown: a further try costs more than a few pairs too many
_CLOSING = 0.8131  # of the way to where the wavefront would vanish: a piece then meets about five others
_FEW_PIECES = 128  # that can all be paired with each other for the cost of a few more steps
_NARROWEST_PIECE = 5 * TIE  # more than ties leave; dropping a wider one could stop its mitre too soon
_NOTHING = 100 * TIE  # an arc this short may come of ties alone, and is left out
_SAME_ARC = 1e-7  # two stretches of one arc lie closer than this, and float32 tells nothing finer apart
_WIDEST_CRACK = 1e-4  # however steep the bisector beside it, a piece that can be seen is never dropped
_STILL_MOVING, _LEFT_SIDE, _RIGHT_SIDE = -1, -2, -3


class Arcs(NamedTuple):
    """Holds the sides of the cells, in the slab's frame, with the cell on the left. Most are there twice."""

    slab: Ints
    other: Ints  # the slab on the right, or negative where two slabs lie in one plane
    tail_u: Floats
    tail_depth: Floats
    head_u: Floats
    head_depth: Floats

    def take(self, index: Ints) -> Arcs:
        return Arcs._make(values[index] for values in self)


def skeleton(slabs: Slabs, deepest: Floats) -> Arcs:
    """Returns the arcs of every cell, as far in as `deepest`, which is given per patch."""
    mitred = slabs.spread > 0
    mitre_end = np.where(mitred, np.inf, 0)
    wave = Wavefront(
        slab=np.arange(len(mitred)),
        low=np.where(mitred, -np.inf, 0),
        high=np.where(mitred[slabs.following], np.inf, slabs.length),
        near=np.zeros(len(mitred)),
        far=_next_depth(0, _first_step(slabs)[slabs.patch], deepest[slabs.patch]),
    )
    found = []
    while len(wave.slab):
        wave, arcs, moving, mitre_end = _step(slabs, wave, mitre_end)
        found += arcs
        limit = deepest[slabs.patch[moving.slab]]
        step = np.minimum((moving.far - moving.near) * _GROWTH, moving.far * (_GROWTH - 1))
        room = _CLOSING * _depth_left(slabs, wave, moving, mitre_end)
        far = np.minimum(_next_depth(moving.far, step, limit), moving.far + room)
        moving = moving._replace(near=moving.far, far=far)
        moving = moving.take(where(moving.near < limit))
        stopped = np.isinf(mitre_end)
        stopped[moving.slab[np.isinf(moving.low)]] = False
        last = where(stopped[wave.slab])
        mitre_end[wave.slab[last]] = wave.far[last]
        wave = moving
    return _joined([*found, *_mitres(slabs, mitre_end)])


def _first_step(slabs: Slabs) -> Floats:
    """Returns for each patch a depth that ends most cells of a thin stroke, and that few edges fit into."""
    count = np.maximum(np.bincount(slabs.patch, slabs.length > 0), 1)
    perimeter = np.maximum(np.bincount(slabs.patch, slabs.length), TIE)
    area = np.bincount(slabs.patch, (slabs.origin.conj() * slabs.along).imag * slabs.length) / 2
    # Area over perimeter is half a stroke's width, and perimeter over count is the mean edge.
    # The odd factors keep a step from ending right on a node of a regular drawing.
    step: Floats = np.clip(1.4567 * area / perimeter, 1.234e-6 * perimeter / count, 7.891 * perimeter / count)
    return step


def _next_depth(near: Floats | float, step: Floats, limit: Floats) -> Floats:
    """Returns the depth a step further, or the limit if less than most of a step would be left."""
    return np.where(near + 1.75 * step > limit, limit, near + step)


def _depth_left(slabs: Slabs, before: Wavefront, after: Wavefront, mitre_end: Floats) -> Floats:
    """Returns for each piece the depth to go until its wavefront vanishes, at the rate that it last shrank.

    A gear's or a circle's edges all meet at that depth, so steps close in on it while the pieces are many.
    """
    patch = slabs.patch[after.slab]
    is_many = np.bincount(patch)[patch] > _FEW_PIECES
    if not is_many.any():
        return np.full(len(patch), np.inf)
    was, now = (
        np.bincount(slabs.patch[wave.slab], -np.subtract(*wave.reach(slabs, mitre_end, depth)))[patch]
        for wave, depth in ((before, before.near), (after, after.far))
    )
    # Thin limbs that vanish all at once, as a gear's teeth do, say little of the rest.
    steps = np.maximum(now / np.maximum(was - now, TIE), 1 - _CLOSING)
    return np.where(is_many, np.maximum(steps * (after.far - after.near), SHORTEST_STEP), np.inf)


def _step(
    slabs: Slabs, wave: Wavefront, mitre_end: Floats
) -> tuple[Wavefront, list[Arcs], Wavefront, Floats]:
    """Returns the wavefront as it has stepped, its arcs, the pieces that last, and the mitres' ends."""
    slack = wave.slack(slabs, mitre_end)
    while True:
        wave, one, other = next_step(slabs, wave, mitre_end, slack)
        ends = end_mitres(slabs, wave, one, other, mitre_end)
        arcs, moving, outgrown = _advance(slabs, wave, one, other, ends, slack)
        if not outgrown.any():
            return wave, arcs, moving, ends
        slack = np.where(outgrown, _WIDER * slack, slack)
        slack[outgrown & (slack > np.abs(wave.drift(slabs)) * (wave.far - wave.near))] = np.inf


def _advance(
    slabs: Slabs, wave: Wavefront, one: Ints, other: Ints, mitre_end: Floats, slack: Floats
) -> tuple[list[Arcs], Wavefront, Bools]:
    """Returns the arcs that one step traces, the pieces that last, and which outgrew their `slack`."""
    low, high = wave.reach(slabs, mitre_end, wave.far)
    piece, met, segments = bisectors(slabs, wave, one, other, low, high)
    count = len(low)
    # A level lid at the step's end is the lowest wherever a piece lasts through it.
    lids = Ramps(low - TIE, high + TIE, wave.far + 2 * TIE, np.zeros(count))
    piece, met = np.append(piece, np.arange(count)), np.append(met, np.full(count, count))
    order = pack(piece, met).argsort()
    segments = Ramps(*(np.concatenate(both)[order] for both in zip(segments, lids, strict=True)))
    piece, met = piece[order], met[order]

    segment, left, right = lower_envelopes(segments, piece, low, high)
    least = np.where(met[segment] == count, _NARROWEST_PIECE, _NOTHING)
    kept = where((right - left) * (1 + np.abs(segments.slope[segment])) > least)
    kept = kept[grouped_order(piece[segment[kept]], left[kept])]
    each = segment[kept]
    kept = kept[~_cracks(segments.take(each), piece[each], met[each] == count, left[kept], right[kept])]
    segment, left, right = segment[kept], left[kept], right[kept]
    piece, tops = piece[segment], segments.take(segment)
    slab, neighbour = wave.slab[piece], np.append(wave.slab, _STILL_MOVING)[met[segment]]
    arcs = Arcs(slab, neighbour, right, tops.at(right), left, tops.at(left))

    first = where(changes(piece))
    last = np.append(first[1:], len(piece))[: len(first)] - 1
    swept = wave.take(piece[first])
    ends = mitre_end[swept.slab], mitre_end[slabs.following[swept.slab]]
    floors = [np.clip(end, swept.near, swept.far) for end in ends]
    floors = [np.where(np.isinf(u), at, swept.near) for u, at in zip(swept[1:3], floors, strict=True)]
    side = np.full(len(first), _LEFT_SIDE), np.full(len(first), _RIGHT_SIDE)
    left_sides = Arcs(swept.slab, side[0], left[first], arcs.head_depth[first], left[first], floors[0])
    right_sides = Arcs(swept.slab, side[1], right[last], floors[1], right[last], arcs.tail_depth[last])

    low, high = left.copy(), right.copy()
    low[first[np.isinf(swept.low) & np.isinf(ends[0])]] = -np.inf
    high[last[np.isinf(swept.high) & np.isinf(ends[1])]] = np.inf
    moving = Wavefront(slab, low, high, wave.near[piece], wave.far[piece])
    # A piece without width may slip through an apex, and its sides would cross all the cells beyond.
    has_width = right[last] - left[first] > _SAME_ARC
    traced = [
        arcs.take(where(neighbour >= 0)),
        left_sides.take(where(has_width & (left_sides.tail_depth > floors[0] + _SAME_ARC))),
        right_sides.take(where(has_width & (right_sides.head_depth > floors[1] + _SAME_ARC))),
    ]
    outgrown = np.zeros(count, np.bool_)
    if len(sliding := where(np.isfinite(slack)[piece])):
        own = piece[sliding]
        for u, depth in (arcs[2:4], arcs[4:]):
            least, most = wave.take(own).expected(slabs, mitre_end, slack[own], depth[sliding])
            outgrown[own[np.where(np.isinf(wave.low[own]), u[sliding] > most, u[sliding] < least)]] = True
    return traced, moving.take(where(neighbour < 0)), outgrown


def _cracks(tops: Ramps, piece: Ints, is_lid: Bools, left: Floats, right: Floats) -> Bools:
    """Returns which stretches of the envelopes, given in order, are only cracks between bisectors.

    Where two slabs are all but parallel, a tie moves their bisector by the tie times its slope, and it may
    end short of the next. The crack would go on as a piece, through every cell in its way. It differs from
    a true piece in that the bisector beside it has not come up to the step's end.
    """
    is_crack = np.zeros(len(piece), np.bool_)
    narrow = where(is_lid & (right - left < _WIDEST_CRACK))
    for beside, end in (((narrow - 1).clip(0), right), ((narrow + 1).clip(max=len(piece) - 1), left)):
        drop = tops.start[narrow] - tops.take(beside).at(end[beside])
        steepness = 1 + np.abs(tops.slope[beside])
        is_low = (drop > 10 * _NOTHING + TIE * steepness) & (piece[beside] == piece[narrow])
        is_crack[narrow] |= is_low & ((right - left)[narrow] < 4 * _NOTHING * steepness)
    return is_crack


def _mitres(slabs: Slabs, mitre_end: Floats) -> list[Arcs]:
    """Returns the arc along each mitre, once for the cell on either side."""
    slab = where(slabs.spread > 0)
    before, depth, zero = slabs.preceding[slab], mitre_end[slab], np.zeros(len(slab))
    shift, length = slabs.spread[slab] * depth, slabs.length[before]
    return [
        Arcs(slab, before, -shift, depth, zero, zero),
        Arcs(before, slab, length, zero, length + shift, depth),
    ]


def _joined(stretches: list[Arcs]) -> Arcs:
    """Returns the arcs, each in one piece, from the stretches that successive steps have traced."""
    arcs = Arcs(*map(np.concatenate, zip(*stretches, strict=True)))
    pair = pack(arcs.slab, arcs.other - _RIGHT_SIDE)
    climb = np.where(arcs.other == _RIGHT_SIDE, 1, np.where(arcs.other == _LEFT_SIDE, -1, 0))
    order = np.lexsort((np.where(climb, climb * arcs.tail_depth, -arcs.tail_u), pair))
    arcs = arcs.take(order)
    gap = np.hypot(arcs.tail_u[1:] - arcs.head_u[:-1], arcs.tail_depth[1:] - arcs.head_depth[:-1])
    begins = changes(pair[order])
    begins[1:] |= gap > _SAME_ARC
    first = where(begins)
    last = np.append(first[1:], len(order))[: len(first)] - 1
    return arcs.take(first)._replace(head_u=arcs.head_u[last], head_depth=arcs.head_depth[last])
