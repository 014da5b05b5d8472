"""Which edge lies directly below a point, and which directly above, among edges that do not cross.

An edge spans a range of the points, which come in sweep order. Short ranges are tried point by
point. Long ones are cut into aligned blocks, as in a segment tree, and a point searches the sorted
edges of each block that holds it. Rounded heights only ever shortlist: exact signs decide.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ..base.arrays import (
    CHUNK,
    XY,
    Bools,
    Floats,
    Ints,
    changes,
    grouped_order,
    in_pieces,
    range_pairs,
    ranges,
    starts_of,
    where,
)
from ..base.predicates import orient2d
from ..base.sweep import sweep_position

_FIRST_BLOCK_BITS = 4  # under 16 points, trying each costs less than sorting a block of edges
_BLOCK_BITS = 2  # blocks grow fourfold, which halves the levels for a few more blocks in each
_SHORT_SPAN = 24  # points per edge, on average, up to which blocks cost more than they save
_SLAB = 1 << 14  # edges whose search fits in the processor's cache


class SweptEdges:
    """Holds edges, each from its left end to its right. Coordinates are at most 1 in size."""

    def __init__(self, left: XY, right: XY, left_rank: Ints) -> None:
        self.left, self.right, self.left_rank = left, right, left_rank

    def take(self, edges: Ints) -> SweptEdges:
        return SweptEdges(self.left[edges], self.right[edges], self.left_rank[edges])

    @cached_property
    def _gauges(self) -> tuple[XY, Floats]:
        """Returns the factor that turns an offset from each edge into a height, and that height's error."""
        along = self.right - self.left
        length = np.abs(along)
        advance = np.maximum(sweep_position(along), length * 1e-17)
        return along.conj() * (1 / advance), length / advance * 1e-12

    def height_over(self, edges: Ints, points: XY) -> tuple[Floats, Floats]:
        """Returns how far each point is above its edge's line, and a bound on the error."""
        factor, doubt = self._gauges
        return ((points - self.left[edges]) * factor[edges]).imag, doubt[edges]

    def passes_under(self, edges: Ints, points: XY) -> Bools:
        return orient2d(self.left[edges], self.right[edges], points) > 0

    def lies_above(self, one: Ints, other: Ints) -> Bools:
        """Returns whether `one` lies above `other`, for pairs of edges that one sweep line meets."""
        lead = self.left_rank[one] - self.left_rank[other]
        early, late = np.where(lead < 0, one, other), np.where(lead < 0, other, one)
        probe = np.where(lead == 0, self.right[late], self.left[late])
        above: Bools = self.passes_under(early, probe) != (lead < 0)
        return above

    def leaving_fans(self, edges: Ints) -> Ints:
        """Returns the edges sorted by their left ends, and from the bottom up at each."""
        return self.bottom_up(self.left_rank[edges], edges, self._slopes(edges))

    def arriving_fans(self, edges: Ints, right_rank: Ints) -> Ints:
        """Returns the edges sorted by their right ends, and from the bottom up at each."""
        return self.bottom_up(right_rank[edges], edges, -self._slopes(edges))

    def _slopes(self, edges: Ints) -> Floats:
        along = self.right[edges] - self.left[edges]
        return np.arctan2(along.imag, np.abs(sweep_position(along)))

    def bottom_up(self, group: Ints, edges: Ints, guess: Floats) -> Ints:
        """Returns the edges sorted by group, and exactly from the bottom up. `guess` sorts them nearly so."""
        order = grouped_order(group, guess)
        edges = edges[order]
        has_next = np.append(~changes(group[order])[1:], False)
        slots = where(has_next)
        while len(slots := slots[where(in_pieces(self.lies_above, edges[slots], edges[slots + 1]))]):
            # Of neighbouring swaps only every other one can be made at once.
            swaps = slots[where((slots % 2 == 0) | changes(slots - np.arange(len(slots))))]
            swaps = swaps[where(changes(swaps - np.arange(len(swaps))))]
            edges[swaps], edges[swaps + 1] = edges[swaps + 1], edges[swaps]
            slots = np.unique(np.concatenate([slots, swaps - 1, swaps + 1]))
            slots = slots[where(has_next[slots])]
        return edges


def nearest_edges(edges: SweptEdges, points: XY, first: Ints, stop: Ints) -> tuple[Ints, Ints]:
    """Returns the edge below and the edge above each point, or -1.

    Edge `e` spans `points[first[e]:stop[e]]`, and passes through none of them.
    """
    width = len(points) * _SLAB // max(len(first), 1) + 1
    if len(first) < 4 * _SLAB or width >= len(points):
        return _nearest_in_slab(edges, points, first, stop)
    spanning = where(stop > first)
    slab = first[spanning] // width
    counts = (stop[spanning] - 1) // width - slab + 1
    if counts.sum() > 2 * len(first):  # long edges would come up in every slab
        return _nearest_in_slab(edges, points, first, stop)

    # Slab by slab, the search stays in the processor's cache.
    slab = ranges(slab, counts)
    members = spanning.repeat(counts)[slab.argsort(kind="stable")]
    below, above = np.full((2, len(points)), -1)
    for index, own in enumerate(np.split(members, np.bincount(slab).cumsum()[:-1])):
        begin, end = index * width, min((index + 1) * width, len(points))
        spans = (ends[own].clip(begin, end) - begin for ends in (first, stop))
        found = _nearest_in_slab(edges.take(own), points[begin:end], *spans)
        below[begin:end], above[begin:end] = np.append(own, -1)[np.stack(found)]
    return below, above


def _nearest_in_slab(edges: SweptEdges, points: XY, first: Ints, stop: Ints) -> tuple[Ints, Ints]:
    nearest = np.full(2 * len(points), -1)  # below, above, below, above, ...
    clearance = np.full(2 * len(points), np.inf)
    shortlist = []
    for edge, point in _candidates(edges, points, first, stop):
        height, doubt = edges.height_over(edge, points[point])
        distance, overhead = np.abs(height), height < 0
        if len(close := where(distance <= doubt)):
            overhead[close] = ~edges.passes_under(edge[close], points[point[close]])
        ray = 2 * point + overhead
        np.minimum.at(clearance, ray, distance + doubt)
        distance -= doubt
        kept = where(distance <= clearance[ray])
        shortlist.append((edge[kept], ray[kept], distance[kept]))
    edge, ray, distance = (np.concatenate(column) for column in zip(*shortlist, strict=True))
    rivals = where(distance <= clearance[ray])
    while len(rivals):
        edge, ray = edge[rivals], ray[rivals]
        nearest[ray] = edge
        rivals = where(nearest[ray] != edge)
        if len(rivals):
            higher = edges.lies_above(edge[rivals], nearest[ray[rivals]])
            rivals = rivals[where(higher == (ray[rivals] % 2 == 0))]
    return nearest[0::2], nearest[1::2]


def _candidates(edges: SweptEdges, points: XY, first: Ints, stop: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Yields pairs of an edge and a point that it spans, among them each point's nearest edges."""
    edge = where(stop > first)
    first, stop = first[edge], stop[edge]
    if (stop - first).sum() <= _SHORT_SPAN * len(edges.left):
        yield from range_pairs(edge, first, stop - first)
        return
    shift, bits = 0, _FIRST_BLOCK_BITS
    while len(edge):
        # The middle of each range moves up to larger blocks, and its two ends are dealt with here.
        low = np.minimum(-(-first >> bits) << bits, stop)
        high = np.maximum(stop >> bits << bits, low)
        ends = range_pairs(np.tile(edge, 2), np.append(first, high), np.append(low - first, stop - high))
        if shift:
            member, block = (np.concatenate(column) for column in zip(*ends, strict=True))
            ends = _search_blocks(edges, points, member, block, shift)
        yield from ends
        longer = where(high > low)
        edge, first, stop = edge[longer], low[longer] >> bits, high[longer] >> bits
        shift, bits = shift + bits, _BLOCK_BITS


def _search_blocks(
    edges: SweptEdges, points: XY, member: Ints, block: Ints, shift: int
) -> Iterator[tuple[Ints, Ints]]:
    """Yields each point with the two edges of its block between which it lies."""
    middle = (block << shift) + (1 << shift - 1)
    guess = in_pieces(lambda edge, point: -edges.height_over(edge, points[point])[0], member, middle)
    ordered = edges.bottom_up(block, member, guess)
    counts = np.bincount(block)
    starts = starts_of(counts)
    blocks = where(counts > 0)
    searching = ranges(blocks << shift, np.full(len(blocks), 1 << shift))
    for begin in range(0, len(searching), CHUNK):
        point = searching[begin : begin + CHUNK]
        xy, under, top = points[point], starts[point >> shift], starts[(point >> shift) + 1] - 1
        for power in reversed(range(int((top - under).max()).bit_length())):
            probe = np.minimum(under + (1 << power), top)
            under += (probe - under) * edges.passes_under(ordered[probe], xy)
        yield ordered[under], point
        yield ordered[np.minimum(under + 1, top)], point
