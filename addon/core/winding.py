"""What lies on each side of edges that meet only at their ends.

A run is a chain of edges that nothing else joins, so it has one face along each side. At its
leftmost point it rests on an edge below, which shares the face between them. Following what rests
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
    support: Ints  # (runs,) the edge below that one, or -1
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
    left_rank = rank[left]
    leftmost = np.minimum.reduceat(left_rank, where(begins))
    is_foot = np.zeros(len(rank), np.int64)
    is_foot[leftmost] = 1

    edges = SweptEdges(xy[left], xy[right], left_rank)
    fan = where(is_foot[left_rank] > 0)
    along = edges.right[fan] - edges.left[fan]
    fan = edges.stacked(left_rank[fan], fan, np.arctan2(along.imag, np.abs(sweep_position(along))))
    bottoms = where(changes(left_rank[fan]))
    feet_before = starts_of(is_foot)
    under = np.empty_like(fan)
    under[1:] = fan[:-1]
    under[bottoms] = nearest_edges(
        edges, edges.left[fan[bottoms]], feet_before[left_rank + 1], feet_before[rank[right]]
    )[0]

    slot = np.empty_like(leftmost)
    downwards = where(left_rank[fan] == leftmost[run[fan]])[::-1].copy()
    slot[run[fan[downwards]]] = downwards  # the last one written, the lowest, stays
    return Runs(run, fan[slot], under[slot], rightward)


def winding_on_left(runs: Runs, weight: Ints) -> Ints:
    """Per edge. `weight` counts the rings that run along it, less those that run against it."""
    rests = runs.support >= 0
    total = weight[runs.lowest] * runs.rightward[runs.lowest]
    total -= weight[runs.support] * (rests & ~runs.rightward[runs.support])
    parent = np.where(rests, runs.of_edge[runs.support], -1)
    pending = where(rests)
    while len(pending):
        total[pending] += total[parent[pending]]
        parent[pending] = parent[parent[pending]]
        pending = pending[where(parent[pending] >= 0)]
    return total[runs.of_edge]
