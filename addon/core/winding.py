"""What lies on each side of edges that meet only at their ends.

A run is a chain of edges that nothing else joins, so it has one face along each side. At its
leftmost point it rests on an earlier edge that bounds the face below it too. Following what rests
on what leads to the outside, and adding up the rings crossed on the way gives the winding number.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .arrays import XY, Bools, Ints, changes, starts_of, where
from .rays import SweptEdges, nearest_edges
from .sweep import sweep_position


class Runs(NamedTuple):
    of_edge: Ints
    lowest: Ints  # (runs,) its lowest edge at its leftmost point
    support: Ints  # (runs,) an edge of the face below that one, or -1 for the outside
    on_left: Bools  # (runs,) that face is on the support's left
    rightward: Bools  # (edges,) so that its left side is its upper side


def find_runs(xy: XY, rank: Ints, tails: Ints, heads: Ints) -> Runs:
    degree = np.bincount(np.concatenate([tails, heads]))
    begins = degree[tails] != 2
    begins[1:] |= tails[1:] != heads[:-1]
    begins[0] = True
    run = begins.cumsum() - 1
    rightward = rank[tails] < rank[heads]
    left = np.where(rightward, tails, heads)
    right = tails + heads - left
    left_rank, right_rank = rank[left], rank[right]
    leftmost = np.minimum.reduceat(left_rank, where(begins))
    is_foot = np.zeros(len(rank), np.bool_)
    is_foot[leftmost] = True

    edges = SweptEdges(xy[left], xy[right], left_rank)
    fan = _fans(edges, where(is_foot[left_rank]), left_rank, 1)
    slot = np.empty_like(leftmost)
    downwards = where(left_rank[fan] == leftmost[run[fan]])[::-1].copy()
    slot[run[fan[downwards]]] = downwards  # the last one written, the lowest, stays
    support = fan[slot - 1]
    from_above = np.ones(len(slot), np.bool_)
    at_bottom = where(changes(left_rank[fan])[slot])

    # The lowest edge that leaves a vertex has the same face below it as the lowest that arrives.
    if len(arriving := where(is_foot[right_rank])):
        arriving = _fans(edges, arriving, right_rank, -1)
        arriving = arriving[where(changes(right_rank[arriving]))]
        lowest_arriving = np.full(len(rank), -1)
        lowest_arriving[right_rank[arriving]] = arriving
        support[at_bottom] = lowest_arriving[leftmost[at_bottom]]
        from_above[at_bottom] = support[at_bottom] < 0
        at_bottom = at_bottom[from_above[at_bottom]]

    at_bottom = at_bottom[leftmost[at_bottom].argsort()]
    feet = edges.left[fan[slot[at_bottom]]]
    feet_before = starts_of(np.bincount(leftmost[at_bottom], minlength=len(rank)))
    support[at_bottom] = nearest_edges(edges, feet, feet_before[left_rank + 1], feet_before[right_rank])[0]
    return Runs(run, fan[slot], support, rightward[support] == from_above, rightward)


def _fans(edges: SweptEdges, members: Ints, vertex: Ints, heading: int) -> Ints:
    """Edges by the vertex that they leave (heading 1) or reach (-1), and from the bottom up at each."""
    along = edges.right[members] - edges.left[members]
    slope = np.arctan2(along.imag, np.abs(sweep_position(along)))
    return edges.stacked(vertex[members], members, heading * slope)


def winding_on_left(runs: Runs, weight: Ints) -> Ints:
    """Per edge. `weight` counts the rings that run along it, less those that run against it."""
    rests = runs.support >= 0
    total = weight[runs.lowest] * runs.rightward[runs.lowest]
    total -= weight[runs.support] * (rests & ~runs.on_left)
    parent = np.where(rests, runs.of_edge[runs.support], -1)
    pending = where(rests)
    while len(pending):
        total[pending] += total[parent[pending]]
        parent[pending] = parent[parent[pending]]
        pending = pending[where(parent[pending] >= 0)]
    return total[runs.of_edge]
