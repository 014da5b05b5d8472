"""Drop the vertices that move an outline by less than a tolerance (Douglas and Peucker).

Edges are chained from junction to junction, so junctions stay and a border stays shared. Each round,
every span between two kept vertices keeps its farthest one if that is too far off. A span is also split
while its shortcut would change the topology.
"""

from __future__ import annotations

from itertools import count
from typing import NamedTuple

import numpy as np

from ..arrangement import rearrange
from ..base.arrays import (
    XY,
    Bools,
    Floats,
    Ints,
    changes,
    dense_ids,
    first_extremes,
    owners,
    ranges,
    rotated,
    starts_of,
    where,
)
from ..base.connectivity import chains
from ..base.keys import edge_keys
from ..model.regions import Regions
from ..search.boxes import Grid
from ..search.pairs import EdgeBoxes

_FREE_ROUNDS = 12  # after these, long spans split near their middle: a comb would lose one tooth a round
_LONG = 64
_STRAIGHT = 2.0**-46  # a strip that is narrower is straight but for the rounding of these sums


class _Chains(NamedTuple):
    """The stops of all chains end to end. A closed chain's first vertex is its last stop too."""

    vertex: Ints  # (stops,)
    xy: XY  # (stops,) under 1 in size
    height: Floats | None  # (stops,) above the plane; None if all are level
    patch: Ints  # (stops,)
    entry: Ints  # (stops,) the end by which the onward edge is entered, or -1 at a chain's last stop


class _Spans(NamedTuple):
    """What is known of the stretch from each kept stop to the next, by its first stop."""

    head: Ints
    worst: Ints  # the stop to keep if it is split
    error: Floats  # the farthest that a dropped stop lies from the shortcut
    left: Floats  # how far the dropped stops reach to each side of the shortcut
    right: Floats


def simplify(regions: Regions, tolerance: float) -> Regions:
    """The same regions, holes and borders, with fewer vertices. No edge moves as far as the tolerance."""
    return rearrange(simplify_edges(regions, tolerance))


def simplify_edges(regions: Regions, tolerance: float) -> Regions:
    """The edges with fewer vertices. Those that crossed before still do, and a few others may."""
    zoom = regions.vertices.zoom()
    stops = _chains_of(regions, zoom)
    tails, heads = _shortcuts(stops, np.maximum(np.minimum(tolerance, 8 / zoom) * zoom, 1e-300))
    edge, backward = stops.entry[tails] >> 1, stops.entry[tails] & 1 == 1
    tails, heads = (
        stops.vertex[np.where(backward, heads, tails)],
        stops.vertex[np.where(backward, tails, heads)],
    )
    return Regions.of(regions.vertices, tails, heads, regions.left[edge], regions.right[edge])


def _chains_of(regions: Regions, zoom: Floats) -> _Chains:
    """Patch by patch. A loop without a junction begins at its leftmost vertex, which is surely a corner."""
    vertices = regions.vertices
    node = np.stack([regions.tails, regions.heads], axis=1).ravel()
    entries, starts = chains(node)
    firsts = starts[:-1]
    leftmost = first_extremes(vertices.sweep_ranks()[node[entries]], firsts, np.minimum)
    has_junction = np.bincount(node)[node[entries[firsts]]] != 2
    entries = entries[rotated(starts, np.where(has_junction, firsts, leftmost))]

    order = vertices.patch[node[entries[firsts]]].argsort(kind="stable")
    counts = np.diff(starts)[order]
    entries = entries[ranges(firsts[order], counts)]
    lasts = counts.cumsum()
    vertex = np.insert(node[entries], lasts, node[entries[lasts - 1] ^ 1])
    patch, heights = vertices.patch[vertex], vertices.heights()
    height = heights[vertex] * zoom[patch] if np.ptp(heights) else None
    return _Chains(vertex, vertices.xy[vertex] * zoom[patch], height, patch, np.insert(entries, lasts, -1))


def _shortcuts(stops: _Chains, tolerance: Floats) -> tuple[Ints, Ints]:
    """The first and the last stop of each span that remains. `tolerance` is given per patch."""
    size = len(stops.xy)
    spans = _Spans(np.full(size, -1), np.arange(size), np.zeros(size), np.zeros(size), np.zeros(size))
    is_kept = stops.entry < 0
    is_kept |= np.roll(is_kept, 1)
    unchecked = np.zeros(size, np.bool_)
    for done in count():
        kept = where(is_kept)
        onward = where(stops.entry[kept] >= 0)
        tails, heads = kept[onward], kept[onward + 1]
        new = where(spans.head[tails] != heads)
        _measure(stops, spans, tails[new], heads[new], balanced=done >= _FREE_ROUNDS)
        unchecked[tails[new]] = True

        split = tails[spans.error[tails] >= tolerance[stops.patch[tails]]]
        if not len(split):
            split = _collapsing(stops, spans, tails)
        if not len(split):
            split = _sweeping(stops, spans, tails, unchecked[tails])
            unchecked[:] = False
        if not len(split):
            break
        is_kept[spans.worst[split]] = True
    return tails, heads


def _measure(stops: _Chains, spans: _Spans, tails: Ints, heads: Ints, balanced: bool) -> None:
    """Fill in the spans from `tails` to `heads`."""
    spans.head[tails] = heads
    spans.error[tails] = spans.left[tails] = spans.right[tails] = 0
    longer = where(heads - tails > 1)
    if not len(longer):
        return
    tails, heads = tails[longer], heads[longer]
    counts = heads - tails - 1
    begins, dropped = starts_of(counts)[:-1], ranges(tails + 1, counts)

    length, heading = _polar(stops.xy[heads] - stops.xy[tails])
    offset = (stops.xy[dropped] - stops.xy[tails].repeat(counts)) * heading.conj().repeat(counts)
    along, across, run = offset.real, offset.imag, length.repeat(counts)
    if stops.height is None:
        squared = (along - np.minimum(np.maximum(along, 0), run)) ** 2 + across**2
    else:
        rise = (stops.height[heads] - stops.height[tails]).repeat(counts)
        above = stops.height[dropped] - stops.height[tails].repeat(counts)
        share = ((along * run + above * rise) / np.maximum(run**2 + rise**2, 1e-300)).clip(0, 1)
        squared = (along - share * run) ** 2 + across**2 + (above - share * rise) ** 2
    spans.error[tails] = np.sqrt(np.maximum.reduceat(squared, begins))
    spans.left[tails] = np.maximum.reduceat(across, begins).clip(min=0)
    spans.right[tails] = np.minimum.reduceat(across, begins).clip(max=0)

    if balanced:
        span = owners(counts)
        off_middle = np.abs(4 * (dropped - tails[span]) - 2 * counts[span]) > counts[span]
        squared[(counts[span] > _LONG) & off_middle] = -1
    spans.worst[tails] = dropped[first_extremes(squared, begins, np.maximum)]


def _polar(vectors: XY) -> tuple[Floats, XY]:
    length = np.abs(vectors)
    heading: XY = np.divide(vectors, length, out=np.ones_like(vectors), where=length > 0)
    return length, heading


def _collapsing(stops: _Chains, spans: _Spans, tails: Ints) -> Ints:
    """The spans whose shortcut has no length or lies on another's, so that a region would vanish.

    Of spans between the same two vertices, the straightest may stay.
    """
    heads = spans.head[tails]
    one, other = stops.vertex[tails], stops.vertex[heads]
    pair = dense_ids(edge_keys(one, other))[0]
    order = np.lexsort((heads - tails, spans.error[tails], pair))
    collapsing: Ints = tails[order[~changes(pair[order]) | (one == other)[order]]]
    return collapsing


def _sweeping(stops: _Chains, spans: _Spans, tails: Ints, fresh: Bools) -> Ints:
    """The spans whose strip holds a kept vertex, of those that are `fresh` or near a fresh one.

         .  .                 The strip lies along the shortcut, and is as wide as the
       .   o    .  .          dropped stops (.) reach. The shortcut would pass on the
    tail------------head      wrong side of the kept vertex (o).
    """
    heads, patch = spans.head[tails], stops.patch[tails]
    start, end = stops.xy[tails], stops.xy[heads]
    left, right = spans.left[tails], spans.right[tails]
    width = np.maximum(left, -right)
    room = np.zeros(patch[-1] + 1)
    room[patch[changes(patch)]] = np.maximum.reduceat(width, where(changes(patch)))
    grid = Grid(np.stack([start, end], axis=1).ravel(), patch.repeat(2), room)
    margin = np.ceil(width * grid.scale[patch]).astype(np.int64)
    boxes = EdgeBoxes(grid.to_grid(start, patch), grid.to_grid(end, patch), margin, fresh)
    length, heading = _polar(end - start)
    found = np.zeros(len(tails), np.bool_)
    for one, other in boxes.pairs((stops.entry < 0).cumsum()[tails]):
        span, near = np.concatenate([one, other]), np.concatenate([other, one])
        for point in (start[near], end[near]):
            offset = (point - start[span]) * heading[span].conj()
            beside = (offset.real > 0) & (offset.real < length[span]) & (point != end[span])
            found[span[beside & (offset.imag <= left[span]) & (offset.imag >= right[span])]] = True
    return tails[found & (width > _STRAIGHT)]
