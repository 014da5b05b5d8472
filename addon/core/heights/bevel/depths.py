"""Depths and slabs for a mesh that was refined, or overlaid with borders, from the cells that it lies in."""

from __future__ import annotations

import numpy as np

from ...base.arrays import XY, Floats, Ints, dense_ids, where
from ...base.halfedges import following, half_edges_of
from ...base.keys import pack
from ...base.sweep import sweep_ranks
from ...model.triangles import TriMesh
from ...search.rays import SweptEdges, nearest_edges
from ...skeleton.slabs import NO_SLAB
from .cells import Cells
from .triangles import Depths, faces_between_edges

_WELD_REACH = 3  # radii by which welding can move a line: a cell's diagonal in each of its two grids
_INSIDE = 1e-3  # of the way to its triangle's middle: a vertex is looked up there, clear of the cells' edges


def sampled_depths(cells: Cells, mesh: TriMesh, patch: Ints, on_rim: Ints, at_foot: Ints) -> Depths:
    """Returns the depths of any mesh that has the cells' edges among its constrained ones.

    `patch` (t,) is the patch of the cells that each triangle lies in. The half-edges `on_rim` lie along the
    cells' rims, and those `at_foot` may.
    """
    known, xy = cells.depths, mesh.vertices.xy[mesh.corners]
    a, b, c = (xy * mesh.vertices.zoom()[mesh.vertices.patch[mesh.corners]]).reshape(-1, 3).T
    by_size = ((b - a).conj() * (c - a)).imag.argsort(kind="stable")
    middles = xy.reshape(-1, 3).mean(axis=1)

    # A face, and a vertex in each patch that it touches, is looked up by its largest triangle.
    face, vertex = faces_between_edges(mesh), dense_ids(pack(patch.repeat(3), mesh.corners))[0]
    largest, corner = np.empty_like(face), np.empty(vertex.max() + 1, np.int64)
    largest[face[by_size]] = by_size  # the last one written stays
    corner[vertex[half_edges_of(by_size)]] = half_edges_of(by_size)
    asking, own = where(largest[face] == np.arange(len(face))), corner // 3
    probes = np.append(middles[asking], xy[corner] + _INSIDE * (middles[own] - xy[corner]))
    holders = _triangles_at(cells.mesh, probes, patch[np.append(asking, own)])
    found = np.empty_like(face)
    found[asking] = holders[: len(asking)]
    found = found[largest[face]]
    slab = np.append(known.slab, NO_SLAB)[found]
    floor = np.where(found < 0, cells.sections.deepest[patch], known.floor[found])

    depth = _interpolated(cells.mesh, known.depth, holders[len(asking) :], xy[corner])
    depth = cells.levels.snapped(depth, patch[own], _WELD_REACH * cells.precision.weld[patch[own]])
    feet = vertex[np.append(at_foot, following(at_foot))]
    depth[feet[depth[feet] <= cells.precision.tolerance[patch[own[feet]]] * 2]] = 0
    depth[vertex[on_rim]] = depth[vertex[following(on_rim)]] = 0
    ceiling = np.zeros(len(face))
    np.maximum.at(ceiling, face.repeat(3), depth[vertex])
    return Depths(depth[vertex], slab, np.minimum(floor, ceiling[face]))


def _interpolated(mesh: TriMesh, values: Floats, triangles: Ints, xy: XY) -> Floats:
    """Returns the mesh's (3t,) values at points in or near these triangles, and 0 where that is -1."""
    corners = mesh.triangles[triangles]
    arms = (mesh.vertices.xy[corners] - xy[:, None]) * mesh.vertices.zoom()[mesh.vertices.patch[corners]]
    weights = (arms[:, [1, 2, 0]].conj() * arms[:, [2, 0, 1]]).imag.clip(1e-300)
    own = values.reshape(-1, 3)[triangles]
    least = own.min(axis=1)  # measured from here, equal values stay exact
    blend: Floats = least + ((own - least[:, None]) * (weights / weights.sum(axis=1)[:, None])).sum(axis=1)
    return blend * (triangles >= 0)


def _triangles_at(mesh: TriMesh, xy: XY, patch: Ints) -> Ints:
    """Returns the triangle that holds each point, or -1."""
    vertices, across = mesh.vertices, mesh.neighbours()
    edges = where(across < np.arange(len(across)))
    patch = np.append(vertices.patch, patch)
    xy = np.append(vertices.xy, xy) * vertices.zoom()[patch]
    rank, firsts = sweep_ranks(xy, patch)
    xy, tails, heads = xy[firsts], rank[mesh.corners[edges]], rank[mesh.corners[following(edges)]]
    left, right = np.minimum(tails, heads), np.maximum(tails, heads)
    below = nearest_edges(SweptEdges(xy[left], xy[right], left), xy, left + 1, right)[0]
    above = np.append(np.where(tails < heads, edges, across[edges]), -1)
    triangles: Ints = above[below[rank[len(vertices) :]]] // 3
    return triangles
