"""The straight skeleton, as the lower envelope of the slabs, with no queue of events.

A slab's cell is where it is the nearest to the rim. In the slab's frame, the cell lies under the lower
envelope of its bisectors with the other slabs, once every mitre is cut where it first runs into one
(Eppstein and Erickson, 1999). The rim moves inward in growing steps. Each step pairs only the pieces
that are still moving, which keeps the pairs near-linear in number.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints, changes, grouped_order, where
from ..base.keys import pack
from .envelope import Ramps, lower_envelopes
from .slabs import Slabs
from .wavefront import TIE, Wavefront, bisectors, end_mitres, next_step

_GROWTH = 3.0
_NOTHING = 100 * TIE
_STILL_MOVING, _LEFT_SIDE, _RIGHT_SIDE = -1, -2, -3


class Arcs(NamedTuple):
    """The sides of the cells, in the slab's frame, with the cell on the left. Most are there twice."""

    slab: Ints
    other: Ints  # the slab on the right, or negative where two slabs lie in one plane
    tail_u: Floats
    tail_depth: Floats
    head_u: Floats
    head_depth: Floats


def skeleton(slabs: Slabs, deepest: Floats) -> Arcs:
    """The arcs of every cell, as far in as `deepest`, which is given per area."""
    mitred = slabs.spread > 0
    mitre_end = np.where(mitred, np.inf, 0)
    front = Wavefront(
        slab=np.arange(len(mitred)),
        low=np.where(mitred, -np.inf, 0),
        high=np.where(mitred[slabs.following], np.inf, slabs.length),
        near=np.zeros(len(mitred)),
        far=_next_depth(0, _first_step(slabs)[slabs.area], deepest[slabs.area]),
    )
    found = []
    while len(front.slab):
        front, one, other = next_step(slabs, front, mitre_end)
        mitre_end = end_mitres(slabs, front, one, other, mitre_end)
        arcs, moving = _advance(slabs, front, one, other, mitre_end)
        found += arcs
        limit = deepest[slabs.area[moving.slab]]
        step = np.minimum((moving.far - moving.near) * _GROWTH, moving.far * (_GROWTH - 1))
        moving = moving._replace(near=moving.far, far=_next_depth(moving.far, step, limit))
        moving = moving.take(where(moving.near < limit))
        stopped = np.isinf(mitre_end)
        stopped[moving.slab[np.isinf(moving.low)]] = False
        last = where(stopped[front.slab])
        mitre_end[front.slab[last]] = front.far[last]
        front = moving
    return _joined([*found, *_mitres(slabs, mitre_end)])


def _first_step(slabs: Slabs) -> Floats:
    """Per area, a depth that ends most cells of a thin stroke, and that few edges fit into."""
    count = np.maximum(np.bincount(slabs.area, slabs.length > 0), 1)
    perimeter = np.maximum(np.bincount(slabs.area, slabs.length), TIE)
    size = np.bincount(slabs.area, (slabs.origin.conj() * slabs.along).imag * slabs.length) / 2
    # The odd factors keep a step from ending right on a node of a regular drawing.
    step: Floats = np.clip(1.4567 * size / perimeter, 1.234e-6 * perimeter / count, 7.891 * perimeter / count)
    return step


def _next_depth(near: Floats | float, step: Floats, limit: Floats) -> Floats:
    """A step further, or right to the limit if little would be left."""
    return np.where(near + 1.75 * step > limit, limit, near + step)


def _advance(
    slabs: Slabs, front: Wavefront, one: Ints, other: Ints, mitre_end: Floats
) -> tuple[list[Arcs], Wavefront]:
    """The arcs that one step traces, and the pieces that last through it."""
    low, high = front.reach(slabs, mitre_end)
    piece, met, segments = bisectors(slabs, front, one, other, low, high)
    count = len(low)
    lids = Ramps(low - TIE, high + TIE, front.far + 2 * TIE, np.zeros(count))
    piece, met = np.append(piece, np.arange(count)), np.append(met, np.full(count, count))
    order = pack(piece, met).argsort()
    segments = Ramps(*(np.concatenate(both)[order] for both in zip(segments, lids, strict=True)))
    piece, met = piece[order], met[order]

    segment, left, right = lower_envelopes(segments, piece, low, high)
    kept = where((right - left) * (1 + np.abs(segments.slope[segment])) > _NOTHING)
    kept = kept[grouped_order(piece[segment[kept]], left[kept])]
    segment, left, right = segment[kept], left[kept], right[kept]
    piece, tops = piece[segment], segments.take(segment)
    slab, neighbour = front.slab[piece], np.append(front.slab, _STILL_MOVING)[met[segment]]
    arcs = Arcs(slab, neighbour, right, tops.at(right), left, tops.at(left))

    first = where(changes(piece))
    last = np.append(first[1:], len(piece))[: len(first)] - 1
    swept = front.take(piece[first])
    ends = mitre_end[swept.slab], mitre_end[slabs.following[swept.slab]]
    floors = [np.clip(end, swept.near, swept.far) for end in ends]
    floors = [np.where(np.isinf(u), at, swept.near) for u, at in zip(swept[1:3], floors, strict=True)]
    side = np.full(len(first), _LEFT_SIDE), np.full(len(first), _RIGHT_SIDE)
    left_sides = Arcs(swept.slab, side[0], left[first], arcs.head_depth[first], left[first], floors[0])
    right_sides = Arcs(swept.slab, side[1], right[last], floors[1], right[last], arcs.tail_depth[last])

    low, high = left.copy(), right.copy()
    low[first[np.isinf(swept.low) & np.isinf(ends[0])]] = -np.inf
    high[last[np.isinf(swept.high) & np.isinf(ends[1])]] = np.inf
    moving = Wavefront(slab, low, high, front.near[piece], front.far[piece])
    traced = [
        _take(arcs, where(neighbour >= 0)),
        _take(left_sides, where(left_sides.tail_depth > floors[0] + 100 * _NOTHING)),
        _take(right_sides, where(right_sides.head_depth > floors[1] + 100 * _NOTHING)),
    ]
    return traced, moving.take(where(neighbour < 0))


def _mitres(slabs: Slabs, mitre_end: Floats) -> list[Arcs]:
    slab = where(slabs.spread > 0)
    before, depth, zero = slabs.preceding[slab], mitre_end[slab], np.zeros(len(slab))
    shift, length = slabs.spread[slab] * depth, slabs.length[before]
    return [
        Arcs(slab, before, -shift, depth, zero, zero),
        Arcs(before, slab, length, zero, length + shift, depth),
    ]


def _take(arcs: Arcs, index: Ints) -> Arcs:
    return Arcs(arcs.slab[index], arcs.other[index], *(values[index] for values in arcs[2:]))


def _joined(parts: list[Arcs]) -> Arcs:
    """One arc for the stretches of it that successive steps have traced."""
    arcs = Arcs(*map(np.concatenate, zip(*parts, strict=True)))
    pair = pack(arcs.slab, arcs.other - _RIGHT_SIDE)
    climb = np.where(arcs.other == _RIGHT_SIDE, 1, np.where(arcs.other == _LEFT_SIDE, -1, 0))
    order = np.lexsort((np.where(climb, climb * arcs.tail_depth, -arcs.tail_u), pair))
    arcs = _take(arcs, order)
    gap = np.hypot(arcs.tail_u[1:] - arcs.head_u[:-1], arcs.tail_depth[1:] - arcs.head_depth[:-1])
    begins = changes(pair[order])
    begins[1:] |= gap > 100 * _NOTHING
    first = where(begins)
    last = np.append(first[1:], len(order))[: len(first)] - 1
    return _take(arcs, first)._replace(head_u=arcs.head_u[last], head_depth=arcs.head_depth[last])
