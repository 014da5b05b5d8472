"""The faces of a bevelled front: a quad for each edge and segment, however skewed."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..base.arrays import Bools, ranges, starts_of, where
from ..base.connectivity import components
from ..base.halfedges import following, others, preceding
from ..base.predicates import orient2d
from ..model.meshes import Loops, TriMesh

_STRAIGHT = 1e-2  # radians


def with_weak_corners_cut(mesh: TriMesh, is_slope: Bools) -> TriMesh:
    """The mesh with cuts, so that no n-gon on the (t,) slopes has a straight corner or one along the rim.

    Blender triangulates an n-gon anew. It would clip a straight corner as an ear without area, and one
    between two edges of the rim as a level ear, which lies on the back where the solid has no wall.
    """
    twin, xy = mesh.twin, mesh.vertices.xy[mesh.corners]
    every, free = np.arange(len(twin)), where((twin >= 0) & is_slope.repeat(3))
    wedge, before = components(len(twin), free, following(twin[free])), preceding(every)
    angles = (np.angle(xy[before] - xy) - np.angle(xy[following(every)] - xy)) % (2 * np.pi)
    on_rim = mesh.neighbours() < 0
    is_weak = np.abs(np.bincount(wedge, angles) - np.pi) < _STRAIGHT
    is_weak |= np.bincount(wedge, on_rim.astype(np.int8) + on_rim[before]) == 2
    cuts = free[(twin[free] > free) & (is_weak[wedge[free]] | is_weak[wedge[twin[free]]])]
    return mesh.with_constrained(cuts)


def with_quads_on_slopes(mesh: TriMesh, is_slope: Bools, faces_of: Callable[[TriMesh], Loops]) -> Loops:
    """`faces_of` the mesh, but of the (t,) slopes, two triangles that are alone in a face make a quad."""
    twin = mesh.twin
    is_free = twin >= 0
    is_half = is_slope & (is_free[::3].astype(np.int8) + is_free[1::3] + is_free[2::3] == 1)
    diagonals = where(twin > np.arange(len(twin)))
    diagonals = diagonals[where(is_half[diagonals // 3] & is_half[twin[diagonals] // 3])]
    sides = np.stack([*others(diagonals), *others(twin[diagonals])])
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
