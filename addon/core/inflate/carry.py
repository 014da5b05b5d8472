"""Carries a cushion from its graded mesh to the same triangles cut up, as by the borders between colours.

Solved on the slivers that the cuts leave, it would ripple. Carried, it has the very shape and shading that it
would have in one colour.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..base.arrays import Bools, Ints, where
from ..base.halfedges import following, half_edges_of
from ..model.regions import EMPTY, Regions
from ..model.triangles import TriMesh
from ..model.vertices import Vertices
from ..search.regions import labels_at
from .lift import Blend, Cushion
from .panels import Panels


def carried(cushion: Cushion, graded: TriMesh, mesh: TriMesh, panels: Panels) -> Cushion:
    """Returns the graded mesh's cushion on the panels of the other."""
    edges = half_edges_of(where(panels.swells))
    vertex = mesh.corners[edges]
    xy, patch = mesh.vertices.xy[vertex], mesh.vertices.patch[vertex]
    centres = replace(mesh.vertices.take(vertex[::3]), xy=(xy[::3] + xy[1::3] + xy[2::3]) / 3)
    parent, is_found = _holders(graded, centres)
    corners = 3 * parent.repeat(3) + np.arange(3)[:, None]
    spokes = (graded.vertices.xy[graded.corners[corners]] - xy) * mesh.vertices.zoom()[patch]
    weights = np.maximum((spokes[[1, 2, 0]].conj() * spokes[[2, 0, 1]]).imag, 1e-300)
    weights /= weights.sum(axis=0)

    of_vertex, found = np.zeros(len(mesh.vertices)), where(is_found.repeat(3))
    of_vertex[vertex[found]] = (cushion.height[corners] * weights).sum(axis=0)[found]
    of_vertex[mesh.corners[panels.is_seam]] = 0
    height = np.zeros(len(mesh.corners))
    height[edges] = of_vertex[vertex]
    return cushion._replace(swells=panels.swells, height=height, blend=Blend(corners, weights))


def _holders(mesh: TriMesh, points: Vertices) -> tuple[Ints, Bools]:
    """Returns the triangle that holds each point, and whether one does: rounding may put it just outside."""
    across = mesh.neighbours()
    edges = where(across < np.arange(len(across)))
    right = np.where(across[edges] < 0, EMPTY, across[edges] // 3)
    regions = Regions(mesh.vertices, mesh.corners[edges], mesh.corners[following(edges)], edges // 3, right)
    holder, below = labels_at(regions, points)
    return np.where(holder == EMPTY, regions.left[below], holder), holder != EMPTY
