"""The faces of a bevelled front: a quad for each edge and segment, however skewed."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ...base.arrays import Bools, ranges, starts_of, where
from ...base.connectivity import components
from ...base.halfedges import following, preceding
from ...base.predicates import orient2d
from ...model.triangles import Loops, TriMesh

_STRAIGHT = 1e-2  # radians; the ear at a straighter corner may lose its area when it is rounded


def with_weak_corners_cut(mesh: TriMesh, is_slope: Bools) -> TriMesh:
    """Returns the mesh with cuts, so that the n-gons on the (t,) slopes are sound however they are cut again.

    Blender triangulates an n-gon anew, in float32 and along its own normal. In a concave face it may
    choose a diagonal that a neighbour has too, and at a straight corner an ear without area. A diagonal
    from rim to rim lies on the back where the solid has no wall. So each face is left strictly convex,
    and meets the rim at one vertex or along one edge.
    """
    twin, xy = mesh.twin, mesh.vertices.xy[mesh.corners]
    every, free = np.arange(len(twin)), where((twin >= 0) & is_slope.repeat(3))
    wedge = components(len(twin), free, following(twin[free]))
    angles = np.abs(np.angle((xy[preceding(every)] - xy) / (xy[following(every)] - xy)))
    is_weak = (np.bincount(wedge, angles) > np.pi - _STRAIGHT)[wedge]

    on_rim = mesh.neighbours() < 0
    touches_rim = np.bincount(mesh.corners, on_rim)[mesh.corners] > 0
    kept = free[~(is_weak[free] | is_weak[twin[free]])]
    face = components(len(is_slope), kept // 3, twin[kept] // 3).repeat(3)
    is_side = np.ones(len(twin), np.bool_)
    is_side[kept] = False
    rim_vertices, rim_edges = np.bincount(face, touches_rim & is_side), np.bincount(face, on_rim)
    is_weak |= touches_rim & (rim_vertices > 1 + (rim_edges > 0))[face]
    return mesh.with_constrained(free[(twin[free] > free) & (is_weak[free] | is_weak[twin[free]])])


def with_quads_on_slopes(mesh: TriMesh, is_slope: Bools, faces_of: Callable[[TriMesh], Loops]) -> Loops:
    """Returns `faces_of` the mesh, with a quad wherever two triangles are alone in a face of a slope."""
    diagonals, sides = mesh.lone_quads(is_slope)
    a, b, c, d = (mesh.vertices.xy * mesh.vertices.zoom()[mesh.vertices.patch])[mesh.corners[sides]]
    convex = where((orient2d(d, a, b) > 0) & (orient2d(b, c, d) > 0))
    diagonals, sides = diagonals[convex], sides[:, convex]

    edges, starts = faces_of(mesh.with_constrained(diagonals))
    is_paired = np.zeros(len(is_slope), np.bool_)
    is_paired[sides // 3] = True
    rest = where(~is_paired[edges[starts[:-1]] // 3])
    sizes = np.diff(starts)[rest]
    return Loops(
        np.append(edges[ranges(starts[rest], sizes)], sides.T.ravel()),
        starts_of(np.append(sizes, np.full(len(diagonals), 4))),
    )
