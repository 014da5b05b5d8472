"""Which region holds a point, and which edges of Regions belong to one island."""

from __future__ import annotations

import numpy as np

from ..base.arrays import Ints, changes, first_extremes, where
from ..base.connectivity import components
from ..base.sweep import sweep_ranks
from ..model.regions import EMPTY, Regions
from ..model.vertices import Vertices
from .points import edges_below


def labels_at(regions: Regions, points: Vertices) -> tuple[Ints, Ints]:
    """Returns the label round each point, or `EMPTY`, and the edge below it. An edge through it is above."""
    if not len(points):
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    both = regions.vertices.extended(points)
    xy = both.xy * both.take(both.patch.argsort(kind="stable")).zoom()[both.patch]
    rank, firsts = sweep_ranks(xy, both.patch)
    distinct, copy = np.unique(firsts[rank[len(regions.vertices) :]], return_inverse=True)
    below, left_end = edges_below(xy, both.patch, regions.tails, regions.heads, distinct)
    above = np.where(regions.tails[below] == left_end, regions.left[below], regions.right[below])
    return np.where(below >= 0, above, EMPTY)[copy], below[copy]


def islands_of(regions: Regions) -> Ints:
    """Returns for each vertex the lowest one of its island: a connected area, with its holes."""
    vertices = regions.vertices
    root = components(len(vertices), regions.tails, regions.heads)
    order = root.argsort(kind="stable")
    leftmost = order[first_extremes(vertices.sweep_ranks()[order], where(changes(root[order])), np.minimum)]
    # Edges that lie within an area see it below their leftmost vertex, and beyond it another of its edges.
    label, below = labels_at(regions, vertices.take(leftmost))
    inner = where(label != EMPTY)
    return components(len(vertices), root[leftmost[inner]], root[regions.tails[below[inner]]])[root]
