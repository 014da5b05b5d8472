"""The triangulation of a batch of Regions, with every edge of theirs constrained."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import XY, Ints, changes, dense_ids, inverse, where
from ..base.halfedges import link, reordered
from ..base.keys import pack
from ..model.regions import Regions
from ..model.triangles import TriMesh
from ..model.vertices import Vertices
from .coarsen import coarsen
from .flip import faces_a_sliver, flip_edges
from .mountains import clip_mountains
from .restore import GrowingMesh


class _Boundaries(NamedTuple):
    """Holds directed edges that have a filled face on their left, region by region.

    A *region* is all that has one label in one patch. It has vertices of its own, so that a border can be
    thinned out from each side like a rim.
    """

    xy: XY  # (v,) under 1 in size
    region: Ints  # (v,)
    rank: Ints  # (v,) in the sweep
    vertex: Ints | None  # (v,) of the Regions; None where they are the same
    tails: Ints  # (edges,)
    heads: Ints
    side: Ints  # (edges,) of the Regions
    labels: Ints  # (edges,)


def triangulate_regions(regions: Regions, delaunay: bool = True) -> TriMesh:
    """Returns triangles on the vertices of Regions that have edges. Without `delaunay` they may be thin."""
    bounds = _boundaries(regions)
    has_inner_edges = bool((regions.left == regions.right).any())
    if delaunay:
        corners, twin = _delaunay(bounds, has_inner_edges)
    else:
        corners, twin = _any_triangles(bounds, has_inner_edges, regions.vertices)

    constrained = where(twin < 0)
    twin[constrained] = ~bounds.side[~twin[constrained]]
    label_of_region = np.zeros(bounds.region[-1] + 1, np.int64)
    label_of_region[bounds.region[bounds.tails]] = bounds.labels
    labels = label_of_region[bounds.region[corners[::3]]]
    corners = corners if bounds.vertex is None else bounds.vertex[corners]
    return TriMesh(regions.vertices, corners, twin, labels)


def _boundaries(regions: Regions) -> _Boundaries:
    vertices, sides = regions.vertices, regions.sides()
    xy, rank = vertices.xy * vertices.zoom()[vertices.patch], vertices.sweep_ranks()
    has_borders = len(sides.ids) > len(regions.tails)
    if not has_borders and not (changes(sides.labels) > changes(vertices.patch[sides.tails])).any():
        region = changes(vertices.patch).cumsum() - 1 if vertices.patch[-1] else vertices.patch
        return _Boundaries(xy, region, rank, None, sides.tails, sides.heads, sides.ids, sides.labels)
    region = dense_ids(pack(vertices.patch[sides.tails], sides.labels))[0]
    order = region.argsort(kind="stable")
    ends, region = np.concatenate([sides.tails[order], sides.heads[order]]), np.tile(region[order], 2)
    copies, sample = dense_ids(pack(region, ends))
    vertex, region = ends[sample], region[sample]
    rank = inverse(pack(region, rank[vertex]).argsort())
    tails, heads = np.split(copies, 2)
    side, labels = sides.ids[order], sides.labels[order]
    return _Boundaries(xy[vertex], region, rank, vertex, tails, heads, side, labels)


def _delaunay(bounds: _Boundaries, has_inner_edges: bool) -> tuple[Ints, Ints]:
    """Returns corners and twins, region by region. The twin along boundary edge `e` is `~e`."""
    rounds, edges, heads = coarsen(bounds.xy, bounds.region, bounds.tails, bounds.heads)
    mesh = GrowingMesh(bounds.xy, bounds.rank, len(bounds.tails), has_inner_edges)
    mesh.start(bounds.tails[edges], heads, edges)
    is_in_order = not rounds or not bounds.region[-1]
    while rounds:
        mesh.restore(rounds.pop())
    if is_in_order:
        return mesh.corners, mesh.twin
    return reordered(mesh.corners, mesh.twin, bounds.region[mesh.corners[::3]].argsort(kind="stable"))


def _any_triangles(bounds: _Boundaries, has_inner_edges: bool, vertices: Vertices) -> tuple[Ints, Ints]:
    """Returns the same as `_delaunay`, but flips only the slivers on tilted planes."""
    xy, rank = bounds.xy, bounds.rank
    corners = clip_mountains(xy, rank, bounds.tails, bounds.heads, has_inner_edges=has_inner_edges)
    twin, along = link(corners, bounds.tails, bounds.heads)
    twin[along] = ~np.arange(len(along))
    patch = vertices.patch if bounds.vertex is None else vertices.patch[bounds.vertex]
    if (tilted := vertices.planes.tolerance[patch] > 0).any():
        # Points in line on a tilted plane are a hair out of line, and an ear of them has no sure side.
        flip_edges(xy, corners, twin, where(tilted[corners]), faces_a_sliver)
    return corners, twin
