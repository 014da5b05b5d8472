"""Closes the slivers of an outline that are only a few rounding steps wide, and so could hold no quads."""

from __future__ import annotations

import numpy as np

from ...arrangement import rearrange
from ...base.arrays import Floats, split_segments, where
from ...base.connectivity import components
from ...model.regions import Edges, Regions
from ...search.points import touches


def without_slivers(edges: Edges, reach: Floats) -> Regions:
    """Returns clean regions, in which a vertex within its patch's `reach` of another edge is on it."""
    regions = rearrange(edges)
    vertices, tails, heads, zoom = regions.vertices, regions.tails, regions.heads, regions.vertices.zoom()
    xy, reach = vertices.xy * zoom[vertices.patch], reach * zoom
    point, edge, share = touches(xy, vertices.patch, xy[tails], xy[heads], vertices.patch[tails], reach)
    apart = where((point != tails[edge]) & (point != heads[edge]))
    if not len(apart):
        return regions
    point, edge, share = point[apart], edge[apart], share[apart]
    end = np.where(share < 0.5, tails[edge], heads[edge])
    is_at_end = np.abs(xy[end] - xy[point]) <= 2 * reach[vertices.patch[point]]
    welded = components(len(xy), point[is_at_end], end[is_at_end])
    stops = where(~is_at_end)
    stops = stops[np.lexsort((share[stops], edge[stops]))]
    counts = np.bincount(edge[stops], minlength=len(tails))
    tails, heads, whole = split_segments(tails, heads, np.arange(len(tails)), tails, counts, point[stops])
    kept = where(welded[tails] != welded[heads])
    left, right = regions.left[whole[kept]], regions.right[whole[kept]]
    return rearrange(Edges.of(vertices, welded[tails[kept]], welded[heads[kept]], left, right))
