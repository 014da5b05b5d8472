"""The edges of Regions as chains, and shortcuts along those that keep the topology.

Edges are chained from junction to junction, so junctions stay and a border stays shared. A span is
split while it is too far off, and also while its shortcut would change the topology.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import XY, Bools, Floats, Ints, changes, dense_ids, first_extremes, ranges, rotated, where
from ..base.connectivity import chains
from ..base.keys import edge_keys
from ..base.shortcuts import Shortcuts, polar
from ..model.regions import Edges
from .boxes import Grid
from .pairs import EdgeBoxes

_STRAIGHT = 2.0**-46  # a span that strays less is straight but for the rounding of these sums


class Chains(NamedTuple):
    """Holds the vertices of all chains end to end, as *stops*. A closed chain ends with its first again."""

    vertex: Ints  # (stops,)
    xy: XY  # (stops,) under 1 in size
    height: Floats | None  # (stops,) above the plane; None if all are level
    patch: Ints  # (stops,)
    entry: Ints  # (stops,) the end by which the onward edge is entered, or -1 at a chain's last stop


def chains_of(regions: Edges, zoom: Floats, rank: Ints) -> Chains:
    """Returns the chains by patch. A loop without a junction begins at its vertex of the lowest (v,) rank."""
    vertices = regions.vertices
    node = np.stack([regions.tails, regions.heads], axis=1).ravel()
    entries, starts = chains(node)
    firsts = starts[:-1]
    lowest = first_extremes(rank[node[entries]], firsts, np.minimum)
    has_junction = np.bincount(node)[node[entries[firsts]]] != 2
    entries = entries[rotated(starts, np.where(has_junction, firsts, lowest))]

    order = vertices.patch[node[entries[firsts]]].argsort(kind="stable")
    counts = np.diff(starts)[order]
    entries = entries[ranges(firsts[order], counts)]
    lasts = counts.cumsum()
    vertex = np.insert(node[entries], lasts, node[entries[lasts - 1] ^ 1])
    patch, heights = vertices.patch[vertex], vertices.heights()
    height = heights[vertex] * zoom[patch] if np.ptp(heights) else None
    return Chains(vertex, vertices.xy[vertex] * zoom[patch], height, patch, np.insert(entries, lasts, -1))


def sound_shortcuts(stops: Chains, spans: Shortcuts, tolerance: Floats) -> tuple[Ints, Ints]:
    """Returns the first and the last stop of each span that remains. `tolerance` is given per patch."""
    while True:
        tails = spans.fit(tolerance[stops.patch])
        split = _collapsing(stops, spans, tails)
        if not len(split):
            split = _passing_a_vertex(stops, spans, tails, spans.is_fresh[tails])
            spans.is_fresh[:] = False
        if not len(split):
            return tails, spans.head[tails]
        spans.split(split)


def _collapsing(stops: Chains, spans: Shortcuts, tails: Ints) -> Ints:
    """Returns the spans whose shortcut has no length or lies on another's, so that a region would vanish.

    Of spans between the same two vertices, the straightest may stay.
    """
    heads = spans.head[tails]
    one, other = stops.vertex[tails], stops.vertex[heads]
    pair = dense_ids(edge_keys(one, other))[0]
    order = np.lexsort((heads - tails, spans.error[tails], pair))
    collapsing: Ints = tails[order[~changes(pair[order]) | (one == other)[order]]]
    return collapsing


def _passing_a_vertex(stops: Chains, spans: Shortcuts, tails: Ints, fresh: Bools) -> Ints:
    """Returns the spans, `fresh` or near a fresh one, whose shortcut may pass over a kept vertex.

         .  .                 The box lies along the shortcut, and is as wide as the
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
    length, heading = polar(end - start)
    found = np.zeros(len(tails), np.bool_)
    for one, other in boxes.pairs((stops.entry < 0).cumsum()[tails]):
        span, near = np.concatenate([one, other]), np.concatenate([other, one])
        for point in (start[near], end[near]):
            offset = (point - start[span]) * heading[span].conj()
            beside = (offset.real > 0) & (offset.real < length[span]) & (point != end[span])
            found[span[beside & (offset.imag <= left[span]) & (offset.imag >= right[span])]] = True
    return tails[found & (width > _STRAIGHT)]
