"""Depths and slabs for a mesh that was refined, or overlaid with borders, from the cells that it lies in."""

from __future__ import annotations

import numpy as np

from ..base.arrays import XY, Ints, dense_ids, where
from ..base.halfedges import following
from ..base.keys import pack
from ..base.sweep import sweep_ranks
from ..model.meshes import TriMesh
from ..model.regions import Regions
from ..search.rays import SweptEdges, nearest_edges
from .cells import Cells
from .edges import regions_of
from .meshing import Depths, faces_between_edges
from .slabs import NO_SLAB
from .weld import snapped

_WELD_REACH = 3  # radii by which welding can move a line


def sampled_depths(cells: Cells, mesh: TriMesh, patch: Ints, on_rim: Ints, at_foot: Ints) -> Depths:
    """Of any mesh that has the cells' edges among its constrained ones.

    `patch` (t,) is the patch of the cells that each triangle lies in. The half-edges `on_rim` lie along the
    cells' rims, and those `at_foot` may.
    """
    (regions, along), known = regions_of(cells.mesh), cells.depths
    xy = (mesh.vertices.xy * mesh.vertices.zoom()[mesh.vertices.patch])[mesh.triangles]
    by_size = ((xy[:, 1] - xy[:, 0]).conj() * (xy[:, 2] - xy[:, 0])).imag.argsort(kind="stable")
    face = faces_between_edges(mesh)
    largest = np.empty_like(face)
    largest[face[by_size]] = by_size  # the last one written stays
    asking = where(largest[face] == np.arange(len(face)))
    side = _sides_under(regions, mesh.vertices.xy[mesh.triangles[asking]].mean(axis=1), patch[asking])
    holder = np.append(along, -1) // 3
    found = np.empty_like(face)
    found[asking] = holder[side]
    found = found[largest[face]]
    slab, floor = np.append(known.slab, NO_SLAB)[found], np.append(known.floor, cells.deepest)[found]

    # A vertex has one depth in each patch that it touches, and its largest triangle there measures it.
    vertex = dense_ids(pack(patch.repeat(3), mesh.corners))[0]
    corner = np.empty(vertex.max() + 1, np.int64)
    in_order = (3 * by_size[:, None] + np.arange(3)).ravel()
    corner[vertex[in_order]] = in_order
    own = slab[corner // 3]
    measured = cells.slabs.frame(own, mesh.vertices.xy[mesh.corners[corner]]).imag.clip(0, cells.deepest)
    depth = np.where(own == NO_SLAB, np.where(np.isinf(floor), 0, floor)[corner // 3], measured)
    depth = snapped(depth, cells.contours, _WELD_REACH * cells.precision.weld[patch[corner // 3]])
    feet = vertex[np.append(at_foot, following(at_foot))]
    depth[feet[depth[feet] <= cells.precision.tolerance[patch[corner[feet] // 3]] * 2]] = 0
    depth[vertex[on_rim]] = depth[vertex[following(on_rim)]] = 0
    ceiling = np.zeros(len(face))
    np.maximum.at(ceiling, face.repeat(3), depth[vertex])
    return Depths(depth[vertex], slab, np.minimum(floor, ceiling[face]))


def _sides_under(regions: Regions, xy: XY, patch: Ints) -> Ints:
    """For each point, the upper side of the edge below it, or -1."""
    vertices = regions.vertices
    patch = np.append(vertices.patch, patch)
    xy = np.append(vertices.xy, xy) * vertices.zoom()[patch]
    rank, firsts = sweep_ranks(xy, patch)
    xy, tails, heads = xy[firsts], rank[regions.tails], rank[regions.heads]
    left, right = np.minimum(tails, heads), np.maximum(tails, heads)
    below = nearest_edges(SweptEdges(xy[left], xy[right], left), xy, left + 1, right)[0][
        rank[len(vertices) :]
    ]
    return np.where(below < 0, -1, 2 * below + (tails > heads)[below])
