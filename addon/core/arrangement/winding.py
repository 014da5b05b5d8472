r"""The winding number on each side of edges that meet only at their ends.

A *run* is a chain of edges that nothing else joins, so it has one face along each side. The face below
its leftmost vertex (o) is also bounded by an earlier edge, the run's *support*.
Supports lead from any run to the outside, and the rings crossed on the way add up to its winding number.

          / run             / run             / run
         o---- support     o                 o
                          / support          :
                                         ----:---- support
    (1) leaves lower      (2) arrives        (3) lies straight below
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import XY, Bools, Ints, changes, starts_of, where
from ..search.rays import SweptEdges, nearest_edges

_NONE = -1


class Runs(NamedTuple):
    """Holds the runs of the edges, each with its support."""

    of_edge: Ints  # (edges,)
    lowest: Ints  # (runs,) its lowest edge at its leftmost vertex
    support: Ints  # (runs,) an edge of the face below that one, or -1 for the outside
    on_left: Bools  # (runs,) that face is on the support's left
    rightward: Bools  # (edges,) so that its left side is its upper side


def find_runs(xy: XY, rank: Ints, tails: Ints, heads: Ints) -> Runs:
    """Returns the runs of directed edges, and their supports. `xy` and `rank` are given per vertex."""
    begins = _run_begins(tails, heads)
    run = begins.cumsum() - 1
    rightward = rank[tails] < rank[heads]
    left = np.where(rightward, tails, heads)
    right = tails + heads - left
    edges, right_rank = SweptEdges(xy[left], xy[right], rank[left]), rank[right]
    leftmost = np.minimum.reduceat(edges.left_rank, where(begins))
    is_leftmost = np.zeros(rank.max() + 1, np.bool_)
    is_leftmost[leftmost] = True

    lowest, support = _lower_leaving_edges(edges, run, leftmost, is_leftmost)
    lies_below = np.ones(len(leftmost), np.bool_)  # the support, as seen from the face
    waiting = where(support == _NONE)
    support[waiting] = _lowest_arriving_edges(edges, right_rank, is_leftmost)[leftmost[waiting]]
    lies_below[waiting] = support[waiting] == _NONE
    waiting = waiting[lies_below[waiting]]
    waiting = waiting[leftmost[waiting].argsort()]
    support[waiting] = _edges_straight_below(edges, right_rank, lowest[waiting], len(is_leftmost))
    return Runs(run, lowest, support, rightward[support] == lies_below, rightward)


def _run_begins(tails: Ints, heads: Ints) -> Bools:
    """Returns for each edge whether it does not simply follow on from the one before it."""
    degree = np.bincount(np.concatenate([tails, heads]))
    begins: Bools = degree[tails] != 2
    begins[1:] |= tails[1:] != heads[:-1]
    begins[0] = True
    return begins


def _lower_leaving_edges(
    edges: SweptEdges, run: Ints, leftmost: Ints, is_leftmost: Bools
) -> tuple[Ints, Ints]:
    """Returns each run's lowest edge at its leftmost vertex, and any that leaves just below it (case 1)."""
    fan = edges.leaving_fans(where(is_leftmost[edges.left_rank]))
    fan_rank = edges.left_rank[fan]
    slot = np.empty_like(leftmost)
    downwards = where(fan_rank == leftmost[run[fan]])[::-1].copy()
    slot[run[fan[downwards]]] = downwards  # the last one written, the lowest, stays
    return fan[slot], np.where(changes(fan_rank)[slot], _NONE, fan[slot - 1])


def _lowest_arriving_edges(edges: SweptEdges, right_rank: Ints, is_leftmost: Bools) -> Ints:
    """Returns by rank the lowest edge that arrives at a run's leftmost vertex, if any (case 2)."""
    lowest = np.full(len(is_leftmost), _NONE)
    if len(arriving := where(is_leftmost[right_rank])):
        fan = edges.arriving_fans(arriving, right_rank)
        fan = fan[where(changes(right_rank[fan]))]
        lowest[right_rank[fan]] = fan
    return lowest


def _edges_straight_below(edges: SweptEdges, right_rank: Ints, lowest: Ints, ranks: int) -> Ints:
    """Returns the edge below the left end of each of the `lowest` edges, given in sweep order (case 3)."""
    runs_before = starts_of(np.bincount(edges.left_rank[lowest], minlength=ranks))
    first, stop = runs_before[edges.left_rank + 1], runs_before[right_rank]
    return nearest_edges(edges, edges.left[lowest], first, stop)[0]


def winding_on_left(runs: Runs, weight: Ints) -> Ints:
    """Returns the winding number left of each edge. `weight` counts the rings with it, less those against."""
    rests = runs.support >= 0
    total = weight[runs.lowest] * runs.rightward[runs.lowest]
    total -= weight[runs.support] * (rests & ~runs.on_left)
    parent = np.where(rests, runs.of_edge[runs.support], _NONE)
    pending = where(rests)
    while len(pending):  # pointer jumping
        total[pending] += total[parent[pending]]
        parent[pending] = parent[parent[pending]]
        pending = pending[where(parent[pending] >= 0)]
    return total[runs.of_edge]
