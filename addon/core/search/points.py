"""Points against edges, patch by patch: which lie on one, and which edge lies below each."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import XY, Floats, Ints, changes, inverse, where
from ..base.sweep import sweep_ranks
from .boxes import Grid
from .pairs import EdgeBoxes
from .rays import SweptEdges, nearest_edges


class Touches(NamedTuple):
    """Holds pairs of a point and an edge, sorted by point and then by distance."""

    point: Ints
    edge: Ints
    share: Floats  # of the way along the edge

    def nearest(self) -> Touches:
        firsts = where(changes(self.point))
        return Touches(self.point[firsts], self.edge[firsts], self.share[firsts])


def touches(points: XY, point_patch: Ints, tails: XY, heads: XY, edge_patch: Ints, radius: Floats) -> Touches:
    """Returns the edges within the (patches,) radius of each point. Coordinates are at most about 1."""
    count = len(points)
    if not count or not len(tails):
        return Touches(edge_patch[:0], edge_patch[:0], np.zeros(0))
    patch = np.append(point_patch, edge_patch)
    starts, ends = np.append(points, tails), np.append(points, heads)  # a point is an edge without length
    order = np.tile(patch, 2).argsort(kind="stable")
    grid = Grid(np.append(starts, ends)[order], np.tile(patch, 2)[order], radius)
    is_edge = np.arange(len(patch)) >= count
    margin = np.ceil(radius[patch] * grid.scale[patch]).astype(np.int64) * is_edge
    fewer = is_edge if len(tails) < count else ~is_edge
    boxes = EdgeBoxes(grid.to_grid(starts, patch), grid.to_grid(ends, patch), margin, fewer)

    def near(one: Ints, other: Ints) -> tuple[Ints, Ints, Floats, Floats]:
        mixed = where((is_edge[one] != is_edge[other]) & (patch[one] == patch[other]))
        point, edge = np.minimum(one, other)[mixed], np.maximum(one, other)[mixed] - count
        along, offset = heads[edge] - tails[edge], points[point] - tails[edge]
        share = ((offset * along.conj()).real / np.maximum(np.abs(along) ** 2, 1e-300)).clip(0, 1)
        distance = np.abs(offset - share * along)
        close = where(distance <= radius[patch[point]])
        return point[close], edge[close], share[close], distance[close]

    found = [near(*pairs) for pairs in boxes.pairs(np.append(0, starts[1:] != ends[:-1]).cumsum())]
    point, edge, share, distance = map(np.concatenate, zip(near(patch[:0], patch[:0]), *found, strict=True))
    order = np.lexsort((edge, distance, point))
    return Touches(point[order], edge[order], share[order])


def edges_below(xy: XY, patch: Ints, tails: Ints, heads: Ints, points: Ints) -> tuple[Ints, Ints]:
    """Returns the edge below each of the vertices `points`, or -1, and that edge's left end.

    No other vertex lies on one of the points, and the edges do not cross.
    An edge that passes through a point counts as above it.
    """
    rank = sweep_ranks(xy, patch)[0]
    left = np.where(rank[tails] < rank[heads], tails, heads)
    right, order = tails + heads - left, rank[points].argsort()
    first, stop = (rank[points[order]].searchsorted(rank[ends]) for ends in (left, right))
    spanning = where(stop > first)
    if not len(spanning):
        return np.full(len(points), -1), np.full(len(points), -1)
    edges = SweptEdges(xy[left[spanning]], xy[right[spanning]], rank[left[spanning]])
    below = nearest_edges(edges, xy[points[order]], first[spanning], stop[spanning])[0]
    below = np.append(spanning, -1)[below[inverse(order)]]
    return below, np.append(left, -1)[below]
