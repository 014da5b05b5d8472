"""Puts a merged mesh together: the target's whole faces, the pieces of those that are cut, and the result."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from ..base.arrays import Bools, Ints, distinct, is_among, reversed_corners, starts_of, where
from ..base.vectors import barycentric
from ..model.mesh import Domain, Mesh
from ..model.target import Inherited
from ..polygons import face_triangles, fans
from .bend import Bent
from .chart import Chart
from .deliver import turned_over
from .hole import Hole
from .surface import blended, corners_of


def with_target(own: Mesh, vertices: Bent, node: Ints, hole: Hole, chart: Chart) -> Mesh:
    """Returns the result's `own` mesh in the target's hole, given each vertex's node on its rim, or -1."""
    surface, target = chart.surface, chart.frame.target.mesh
    changed = distinct(np.append(surface.face[hole.is_changed], surface.mended))
    whole = np.delete(np.arange(len(target.face_starts) - 1), changed)
    whole_corners, sizes = corners_of(target.face_starts, whole)
    if chart.frame.is_mirrored:
        whole_corners = whole_corners[reversed_corners(starts_of(sizes))]
    kept = where(is_among(surface.face[hole.parent], changed))
    pieces = hole.triangles[kept].ravel()
    if surface.is_flipped:  # the new faces keep to the target's winding
        assert own.normals is not None
        pieces, own = hole.triangles[kept, ::-1].ravel(), turned_over(replace(own, normals=-own.normals))

    of_target, of_node, of_own = _numbers(pieces, node, len(hole.points), chart)
    points = np.concatenate([target.points @ chart.frame.from_target.T, own.vertices])
    corners = np.concatenate([of_target[target.corners[whole_corners]], of_node[pieces], of_own[own.corners]])
    starts = starts_of(np.concatenate([sizes, np.full(len(kept), 3), np.diff(own.face_starts)]))
    is_used = np.zeros(len(points), np.bool_)
    is_used[corners] = True
    used, number = where(is_used), is_used.cumsum() - 1

    parent = np.append(hole.parent[kept].repeat(3), chart.parent[vertices.triangle[own.corners]])
    feet = blended(chart.points, vertices.places.corners, vertices.weights).take(own.corners, axis=0)
    within, later = surface.within[parent], starts[len(whole) :]
    weights = barycentric(points[target.corners[within]], np.concatenate([hole.points[pieces], feet]))
    faces, given = surface.face[parent[later[:-1] - later[0]]], np.where(used < len(target.points), used, -1)

    attributes = _padded(own, number[of_own], is_used[of_own], (len(used), len(starts) - 1, len(corners)))
    attributes["is_target"][: len(whole) + len(kept)] = True
    attributes["inherited"] = Inherited(whole, whole_corners, within, weights, faces, given)
    corners, points = number[corners], points.take(used, axis=0)
    early = face_triangles(points.take(corners[: later[0]], axis=0), starts[: len(whole) + 1])
    triangles = corners[np.concatenate([early, fans(later)])]
    return replace(
        own, vertices=points, triangles=triangles, corners=corners, face_starts=starts, **attributes
    )


def _numbers(pieces: Ints, node: Ints, nodes: int, chart: Chart) -> tuple[Ints, Ints, Ints]:
    """Returns the vertex that stands for each of the target's, each node, and each of the result's.

    The target's are counted first. All that it has at one point become one, if a new face uses that point.
    """
    surface, count, rim = chart.surface, len(chart.frame.target.mesh.points), where(node >= 0)
    is_shared, of_node = np.zeros(nodes, np.bool_), np.zeros(nodes, np.int64)
    is_shared[pieces] = is_shared[node[rim]] = True
    of_target, shared = np.arange(count), where(is_shared[surface.welded])
    of_target[surface.given[shared]] = surface.vertex[surface.welded[shared]]
    of_node[node[rim]] = count + rim
    of_node[: len(surface.vertex)] = surface.vertex
    return of_target, of_node, np.where(node < 0, count + np.arange(len(node)), of_node[node])


def _padded(own: Mesh, vertex: Ints, is_used: Bools, counts: tuple[int, int, int]) -> dict[str, Any]:
    """Returns the result's attributes on so many vertices, faces and corners, with zeros for the target's."""
    attributes: dict[str, Any] = {}
    for name, domain, values in own.attributes():
        if domain is Domain.EDGE:
            attributes[name] = vertex[values]
            continue
        count = counts[(Domain.VERTEX, Domain.FACE, Domain.CORNER).index(domain)]
        padded = attributes[name] = np.full((count, *values.shape[1:]), -(name == "source"), values.dtype)
        if domain is Domain.VERTEX:
            padded[vertex[is_used]] = values[is_used]
        else:
            padded[count - len(values) :] = values
    return attributes
