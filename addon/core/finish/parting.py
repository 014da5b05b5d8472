"""Part the vertices of a solid that coincide, by a few ulps.

An STL file has no vertex numbers, so a slicer takes equal points for one vertex. Where rims or terraces
touch, it would then find an edge with four faces.
"""

from __future__ import annotations

import numpy as np

from ..base.arrays import XY, Bools, Floats, Ints, changes, dense_ids, where
from ..base.halfedges import others
from ..base.keys import pack
from ..base.predicates import orient2d
from ..model.meshes import TriMesh
from ..model.planes import Planes
from ..model.vertices import Vertices
from .posts import Nodes

_ULPS = (2, 3, 5, 8)
_SKEW = np.array([0.7548776662466927, 0.5698402909980532, 0.4301597090019468]) / 4


def parted_feet(mesh: TriMesh, nodes: Nodes) -> Vertices:
    r"""The point on the plane under each node. Of fans that touch, all but one draw back from their vertex.

    \###/        \###/
     \#/          \#/
      o     ->     o
     /#\           o
    /###\         /#\
    """
    vertices = mesh.vertices
    feet = vertices.take(nodes.vertex)
    if len(feet) == len(vertices):
        return feet
    siblings = dense_ids(pack(nodes.vertex, nodes.parent + 1))[0]
    touches = np.bincount(siblings)[siblings] > 1
    fan = nodes.nearest_marked(touches)
    corners = where(touches[fan][nodes.of_corner])
    if not len(corners):
        return feet
    zoom = vertices.zoom()[feet.patch]
    triangles = fan[nodes.of_corner[np.stack([corners, *others(corners)])]]
    xy = feet.xy * zoom
    inward, room = _ways_in(xy, triangles)

    # The sharpest fan stays, since it has the least room to move.
    order = where(touches)
    order = order[np.lexsort((np.abs(inward[order]), siblings[order]))]
    waiting = order[~changes(siblings[order])]
    inward *= 1 / np.maximum(np.abs(inward), 1e-300)
    planes = vertices.planes
    ulp = planes.ulps(vertices.largest_coordinates())[feet.patch]
    ulp = np.maximum(ulp, planes.ulps(nodes.height, feet.patch) * (planes.tolerance > 0)[feet.patch])
    for ulps in _ULPS:
        patch = feet.patch[waiting]
        step = inward[waiting] * np.minimum(ulps * ulp[waiting], room[waiting] / zoom[waiting] / 4)
        shift = step.real[:, None] * planes.right[patch] + step.imag[:, None] * planes.up[patch]
        trial = Vertices.at(planes, feet.points[waiting] + shift, patch)
        moved = _move_where_sound(xy, triangles, waiting, trial.xy * zoom[waiting])
        done = waiting[moved]
        feet.points[done], feet.xy[done], feet.source[done] = trial.points[moved], trial.xy[moved], -1
        waiting = waiting[~moved]
    return feet.take(fan)


def _ways_in(xy: XY, triangles: Ints) -> tuple[XY, Floats]:
    """For the vertices in the first row of (3, k) triangles, their fan's bisector and its shortest edge."""
    first, second = xy[triangles[1:]] - xy[triangles[0]]
    inward, room = np.zeros(len(xy), np.complex128), np.full(len(xy), np.inf)
    np.add.at(inward, triangles[0], 1j * (first / np.abs(first) - second / np.abs(second)))
    np.minimum.at(room, triangles[0], np.minimum(np.abs(first), np.abs(second)))
    return inward, room


def _move_where_sound(xy: XY, triangles: Ints, vertices: Ints, targets: XY) -> Bools:
    """Move those of the vertices whose move turns none of the (3, k) triangles over. Returns which moved."""
    origins = xy[vertices]
    moved: Bools = targets != origins
    while True:
        xy[vertices] = np.where(moved, targets, origins)
        is_spoilt = np.zeros(len(xy), np.bool_)
        is_spoilt[triangles[:, orient2d(*xy[triangles]) <= 0]] = True
        if not (moved & is_spoilt[vertices]).any():
            return moved
        moved &= ~is_spoilt[vertices]


def part_equal_points(planes: Planes, points: Floats, patch: Ints, inward: Floats) -> None:
    """Move each of (n, 3) points that still equals an earlier one of its shape, in place, along its normal.

    `inward` (n,) is 1 or -1. This is left for fans with no room, solids on two planes that meet, and
    points that merge when a tilted cap is rounded.
    """
    shape = planes.shape[patch]
    while True:
        sums = points @ _SKEW
        order = sums.argsort()
        tied = where(sums[order[1:]] == sums[order[:-1]])
        suspects = np.union1d(order[tied], order[tied + 1])
        suspects = suspects[np.lexsort((suspects, *points[suspects].T, shape[suspects]))]
        is_first = np.logical_or.reduce([changes(key) for key in (*points[suspects].T, shape[suspects])])
        if is_first.all():
            return
        copy = np.arange(len(suspects)) - where(is_first)[is_first.cumsum() - 1]
        own = patch[suspects]
        size = np.zeros(len(planes.shape))
        np.maximum.at(size, patch, np.abs(points).max(axis=1))
        distance = _ULPS[0] * copy * inward[suspects] * planes.ulps(size)[own]
        points[suspects] = planes.stored(points[suspects] + planes.normal[own] * distance[:, None], own)
