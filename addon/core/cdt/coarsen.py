"""Thins an outline out, in rounds that each take up to every other corner.

A corner can go when its triangle holds no other vertex. A convex one is an ear, and is clipped.
A reflex one is a dent, an ear of the outside, and is paved over for now. Taking both is what keeps
a corridor from offering only two ears a round. The outline never comes to cross itself.
"""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np

from ..base.arrays import XY, Ints, in_pieces, starts_of, where
from ..base.predicates import orient2d
from .blockers import Blockers

_STAYS, _EAR, _DENT = range(3)
_SMALL = 128  # edges of a patch that is cheaper to clip as it stands
_LITTLE = 24  # a patch stops when two rounds take under one corner in this many: more would not pay


class TakenCorners(NamedTuple):
    """Holds the corners that a round took: `edge` skips `vertex`, and runs on to the head of `lost_edge`."""

    edge: Ints
    lost_edge: Ints
    vertex: Ints

    def take(self, index: Ints) -> TakenCorners:
        return TakenCorners(self.edge[index], self.lost_edge[index], self.vertex[index])


class Round(NamedTuple):
    """Holds the corners that one round took off the outline."""

    ears: TakenCorners
    dents: TakenCorners


def coarsen(xy: XY, patch: Ints, tails: Ints, heads: Ints) -> tuple[list[Round], Ints, Ints]:
    """Returns the rounds, the edges that remain, and their heads. Edges come patch by patch."""
    sizes = edge_counts = np.bincount(patch[tails])
    going_on = sizes > _SMALL
    if not going_on.any():
        return [], np.arange(len(tails)), heads
    loops, blockers = _Loops(tails, heads, len(xy)), Blockers(xy, patch)
    remains = np.ones(len(tails), np.bool_)
    rounds: list[Round] = []
    taken_before = sizes
    while going_on.any():
        in_play = remains & going_on.repeat(edge_counts)
        alive = np.zeros(len(xy), np.bool_)
        alive[tails[where(in_play)]] = True
        blockers.keep(alive)
        chosen = loops.independent(_every_other(where(in_play), sizes * going_on, len(rounds)))
        kind = in_pieces(partial(_corner_kinds, xy, loops, blockers), chosen)
        chosen, kind = chosen[where(kind != _STAYS)], kind[kind != _STAYS]
        corners = TakenCorners(chosen, loops.after[chosen], loops.heads[chosen])
        rounds.append(Round(corners.take(where(kind == _EAR)), corners.take(where(kind == _DENT))))
        loops.skip(corners)
        remains[corners.lost_edge] = False
        taken = np.bincount(patch[corners.vertex], minlength=len(sizes))
        sizes = sizes - taken
        going_on &= (sizes > _SMALL) & ((taken + taken_before) * _LITTLE > sizes)
        taken_before = taken
    edges = where(remains)
    return rounds, edges, loops.heads[edges]


def _every_other(edges: Ints, sizes: Ints, phase: int) -> Ints:
    """Returns the even edges of each patch or, in an odd `phase`, the odd ones. `sizes` counts them."""
    starts_odd = (starts_of(sizes)[:-1] + phase) % 2 == 1
    keep = starts_odd.repeat(sizes)
    keep[::2] ^= True
    return edges[where(keep)]


class _Loops:
    """Holds edges that are linked through each vertex that the boundary passes once. Other links are -1."""

    def __init__(self, tails: Ints, heads: Ints, vertices: int) -> None:
        leaving, arriving = np.empty((2, vertices), np.int64)
        leaving[tails] = arriving[heads] = np.arange(len(tails))
        pinches = where(np.bincount(tails) > 1)
        leaving[pinches] = arriving[pinches] = -1
        self.tails, self.heads = np.append(tails, -1), np.append(heads, -1)
        self.after, self.before = np.append(leaving[heads], -1), np.append(arriving[tails], -1)

    def independent(self, edges: Ints) -> Ints:
        """Returns the edges whose head corners can all go at once without laying two edges on each other."""
        offered = np.zeros(len(self.tails), np.bool_)
        offered[edges] = offered[-1] = True
        return in_pieces(self._without_short_loops, edges[where(~offered[self.after[edges]])])

    def _without_short_loops(self, edges: Ints) -> Ints:
        second = self.after[edges]
        third, previous = self.after[second], self.before[edges]
        start, end = self.tails[edges], self.heads[second]
        short_way_back = (self.heads[third] == start) | (self.heads[self.after[third]] == start)
        short_way_back |= (self.tails[previous] == end) | (self.tails[self.before[previous]] == end)
        return edges[where(~short_way_back & ((third >= 0) | (previous >= 0)))]

    def skip(self, corners: TakenCorners) -> None:
        onward = self.after[corners.lost_edge]
        self.heads[corners.edge] = self.heads[corners.lost_edge]
        self.after[corners.edge] = onward
        self.before[onward] = corners.edge
        self.before[-1] = -1


def _corner_kinds(xy: XY, loops: _Loops, blockers: Blockers, edges: Ints) -> Ints:
    """Returns for the corner at the head of each edge `_EAR` or `_DENT` if it can go, or else `_STAYS`."""
    start, corner, end = loops.tails[edges], loops.heads[edges], loops.heads[loops.after[edges]]
    a, b, c = xy[start], xy[corner], xy[end]
    is_ear = orient2d(a, b, c) > 0
    # A deep dent would cut through many triangles when it comes back.
    tried = where(is_ear | (((b - a).conj() * (c - b)).real > 0))
    first = np.where(is_ear, start, end)[tried]
    empty = tried[where(~blockers.block(first, corner[tried], (start + end)[tried] - first))]
    kind = np.full(len(edges), _STAYS)
    kind[empty] = np.where(is_ear[empty], _EAR, _DENT)
    return kind
