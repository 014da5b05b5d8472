"""The triangulation of a batch of Regions, with every edge of theirs constrained."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import XY, Bools, Ints, changes, dense_ids, inverse, where
from ..base.halfedges import link, reordered
from ..base.keys import pack
from ..model.regions import Regions
from ..model.triangles import TriMesh
from .coarsen import coarsen
from .flip import faces_a_sliver, flip_edges
from .mountains import clip_mountains
from .restore import GrowingMesh


class _Boundaries(NamedTuple):
    """Directed edges with a filled face on their left, part by part.

    A part is all that has one label in one patch. It has vertices of its own, so that a border can be
    thinned out from each side like a rim.
    """

    xy: XY  # (v,) under 1 in size
    part: Ints  # (v,)
    rank: Ints  # (v,) in the sweep
    vertex: Ints | None  # (v,) of the Regions; None where they are the same
    tails: Ints  # (edges,)
    heads: Ints
    side: Ints  # (edges,) of the Regions
    labels: Ints  # (edges,)


def triangulate_regions(regions: Regions, delaunay: bool = True) -> TriMesh:
    """Triangles on the vertices of Regions that have edges. Without `delaunay` they may be thin."""
    bounds = _boundaries(regions)
    has_inner_edges = bool((regions.left == regions.right).any())
    if delaunay:
        corners, twin = _delaunay(bounds, has_inner_edges)
    else:
        vertices = regions.vertices
        tilted = vertices.planes.tolerance[vertices.patch] > 0
        corners, twin = _any_triangles(
            bounds, has_inner_edges, tilted if bounds.vertex is None else tilted[bounds.vertex]
        )

    constrained = where(twin < 0)
    twin[constrained] = ~bounds.side[~twin[constrained]]
    label_of_part = np.zeros(bounds.part[-1] + 1, np.int64)
    label_of_part[bounds.part[bounds.tails]] = bounds.labels
    labels = label_of_part[bounds.part[corners[::3]]]
    return TriMesh(
        regions.vertices, corners if bounds.vertex is None else bounds.vertex[corners], twin, labels
    )


def _boundaries(regions: Regions) -> _Boundaries:
    vertices, sides = regions.vertices, regions.sides()
    xy, rank = vertices.xy * vertices.zoom()[vertices.patch], vertices.sweep_ranks()
    if (
        len(sides.ids) == len(regions.tails)
        and not (changes(sides.labels) > changes(vertices.patch[sides.tails])).any()
    ):
        part = changes(vertices.patch).cumsum() - 1 if vertices.patch[-1] else vertices.patch
        return _Boundaries(xy, part, rank, None, sides.tails, sides.heads, sides.ids, sides.labels)
    part = dense_ids(pack(vertices.patch[sides.tails], sides.labels))[0]
    order = part.argsort(kind="stable")
    ends, part = np.concatenate([sides.tails[order], sides.heads[order]]), np.tile(part[order], 2)
    copies, sample = dense_ids(pack(part, ends))
    vertex, part = ends[sample], part[sample]
    rank = inverse(pack(part, rank[vertex]).argsort())
    tails, heads = np.split(copies, 2)
    return _Boundaries(xy[vertex], part, rank, vertex, tails, heads, sides.ids[order], sides.labels[order])


def _delaunay(bounds: _Boundaries, has_inner_edges: bool) -> tuple[Ints, Ints]:
    """Corners and twins, part by part. A twin on the boundary is the complement of its edge's position."""
    rounds, edges, heads = coarsen(bounds.xy, bounds.part, bounds.tails, bounds.heads)
    mesh = GrowingMesh(bounds.xy, bounds.rank, len(bounds.tails), has_inner_edges)
    mesh.start(bounds.tails[edges], heads, edges)
    if not rounds:
        return mesh.corners, mesh.twin
    while rounds:
        mesh.restore(rounds.pop())
    if not bounds.part[-1]:
        return mesh.corners, mesh.twin
    return reordered(mesh.corners, mesh.twin, bounds.part[mesh.corners[::3]].argsort(kind="stable"))


def _any_triangles(bounds: _Boundaries, has_inner_edges: bool, tilted: Bools) -> tuple[Ints, Ints]:
    """As `_delaunay`, flipping only the slivers between (v,) `tilted` vertices."""
    corners = clip_mountains(
        bounds.xy, bounds.rank, bounds.tails, bounds.heads, has_inner_edges=has_inner_edges
    )
    twin, along = link(corners, bounds.tails, bounds.heads)
    twin[along] = ~np.arange(len(along))
    if tilted.any():
        # Points in line on a tilted plane are a hair out of line, and an ear of them has no sure side.
        flip_edges(bounds.xy, corners, twin, where(tilted[corners]), faces_a_sliver)
    return corners, twin
