"""Clips every ear of a region at once, holes and all, through the monotone mountains of its trapezoidation.

Give each boundary edge the vertices that see it straight up or down. In sweep order they form a
chain from one end of the edge to the other: a mountain with that edge as its base. The mountains
cover the region, so their chains are the bridges to the holes. A mountain's highest corner is always
an ear. Clipped from the top down, each corner goes with the nearest lower corner on either side.
"""

from __future__ import annotations

from fractions import Fraction

import numpy as np

from ..base.arrays import XY, Floats, Ints, dense_ids, starts_of, where
from ..base.halfedges import pair_up
from ..base.keys import LOW_BITS, pack, unpack
from ..base.predicates import orient2d
from ..search.rays import SweptEdges, nearest_edges

_PLAIN_JUMPS = 8  # settle all but the slots on long slopes, for which a tree is then built


def clip_mountains(
    xy: XY, rank: Ints, tails: Ints, heads: Ints, group: Ints | None = None, *, has_inner_edges: bool = False
) -> Ints:
    """Returns the (3t,) corners of triangles that cover the region to the left of (edges,) directed edges.

    Saying which `group` of edges, round a separate area, each belongs to makes the search shorter. An inner
    edge is given in both directions.
    """
    ends = np.concatenate([tails, heads])
    if group is None:
        present = np.zeros(rank.max() + 1, np.int64)
        present[rank[tails]] = 1
        local = (present.cumsum() - 1)[rank[ends]]
    else:
        local = dense_ids(pack(np.tile(group, 2), rank[ends]))[0]
    vertex = np.empty(local.max() + 1, np.int64)
    vertex[local[: len(tails)]] = tails
    xy, tails, heads = xy[vertex], local[: len(tails)], local[len(tails) :]
    left, right = np.minimum(tails, heads), np.maximum(tails, heads)
    below, above = nearest_edges(SweptEdges(xy[left], xy[right], left), xy, left + 1, right)

    is_floor = tails < heads
    if has_inner_edges:  # the search may have found either direction
        mate, each = pair_up(tails, heads), np.arange(len(tails))
        floor, ceiling = (
            np.append(np.where(facing | (mate < 0), each, mate), -1) for facing in (is_floor, ~is_floor)
        )
        below, above = floor[below], ceiling[above]

    # Chains run along their base, so that every mountain is on the left of it.
    over_floor, under_ceiling = where((below >= 0) & is_floor[below]), where((above >= 0) & ~is_floor[above])
    keys = pack(
        np.append(below[over_floor], above[under_ceiling]), np.append(over_floor, LOW_BITS - under_ceiling)
    )
    keys.sort()
    base, along = unpack(keys)
    peak = np.where(is_floor[base], along, LOW_BITS - along)
    return vertex[_clip_from_the_top(xy, peak, base, tails[base], heads[base])]


def _clip_from_the_top(xy: XY, peak: Ints, base: Ints, tail: Ints, head: Ints) -> Ints:
    # One slot of ground, lower than any corner, lies before and after each mountain.
    slot = np.arange(len(peak)) + base + 1
    heights = np.full(slot[-1] + 2, -np.inf)
    heights[slot] = ((xy[head] - xy[tail]).conj() * (xy[peak] - xy[tail])).imag
    occupant = np.full(len(heights), -1)
    occupant[slot] = peak

    def ears() -> tuple[Ints, Ints]:
        before, after = (occupant[side] for side in _nearest_lower(heights, slot))
        return np.where(before < 0, tail, before), np.where(after < 0, head, after)

    before, after = ears()
    if len(wrong := where(orient2d(xy[before], xy[after], xy[peak]) <= 0)):
        redo = where(np.isin(base, base[wrong]))
        heights[slot[redo]] = _exact_height_ranks(xy[tail[redo]], xy[head[redo]], xy[peak[redo]])
        before, after = ears()
    return np.stack([before, after, peak], axis=1).ravel()


def _exact_height_ranks(tail: XY, head: XY, peak: XY) -> Floats:
    ax, ay, bx, by, px, py = (
        np.array([Fraction(value) for value in axis.tolist()])
        for point in (tail, head, peak)
        for axis in (point.real, point.imag)
    )
    heights = (bx - ax) * (py - ay) - (by - ay) * (px - ax)
    return np.unique(heights, return_inverse=True)[1].astype(np.float64)


def _nearest_lower(heights: Floats, slot: Ints) -> tuple[Ints, Ints]:
    """Returns the nearest lower slot before and after each slot. Of equal heights the later is lower."""
    # Looking back is looking ahead in the mirror image, so one search serves both.
    mirror = 2 * len(heights) - 1
    slots = np.concatenate([slot, mirror - slot])
    ceilings = np.concatenate([heights[slot], np.nextafter(heights[slot], -np.inf)])
    found = _next_at_most(np.concatenate([heights, heights[::-1]]), slots, ceilings)
    return mirror - found[len(slot) :], found[: len(slot)]


def _next_at_most(heights: Floats, slots: Ints, ceilings: Floats) -> Ints:
    """Returns for each slot the next one that is no higher than its ceiling."""
    ahead = np.arange(1, len(heights) + 1)
    waiting = slots
    for _ in range(_PLAIN_JUMPS):
        blocked = where(heights[ahead[waiting]] > ceilings)
        if not len(blocked):
            return ahead[slots]
        waiting, ceilings = waiting[blocked], ceilings[blocked]
        ahead[waiting] = ahead[ahead[waiting]]
    ahead[waiting] = _search_minima(heights, ahead[waiting], ceilings)
    return ahead[slots]


def _search_minima(heights: Floats, node: Ints, ceilings: Floats) -> Ints:
    """Returns the first slot from `node` on that is low enough, found through a tree of minima."""
    rows = [heights]
    while len(rows[-1]) > 1:
        padded = np.append(rows[-1], np.inf)
        rows.append(np.minimum(padded[:-1:2], padded[1::2]))
    tree, row_start = np.concatenate(rows), starts_of(np.array([len(row) for row in rows]))
    level = np.zeros_like(node)
    climbing = np.arange(len(node))
    while len(climbing):
        climbing = climbing[where(tree[row_start[level[climbing]] + node[climbing]] > ceilings[climbing])]
        rises = node[climbing] & 1
        node[climbing] = node[climbing] + 1 >> rises
        level[climbing] += rises
    for row in reversed(range(level.max())):
        inside = where(level > row)
        node[inside] = 2 * node[inside] + (rows[row][2 * node[inside]] > ceilings[inside])
    return node
