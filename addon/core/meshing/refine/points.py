"""Makes loose points vertices of a Delaunay mesh."""

from __future__ import annotations

import numpy as np

from ...base.arrays import distinct, where
from ...base.halfedges import following
from ...base.sweep import sweep_ranks
from ...cdt.flip import scattered
from ...model.triangles import TriMesh
from ...model.vertices import Vertices
from ...search.points import edges_below
from .cavities import are_sound, cavities_in, independent
from .steiner import SteinerMesh

_ON_EDGE = 1e-9  # of a patch's size: a point this near to an edge opens the triangle beyond it too


def insert_points(triangles: TriMesh, points: Vertices) -> TriMesh:
    """Returns the mesh with a vertex at each point. They lie inside it, and on no constrained edge."""
    if not len(points):
        return triangles
    mesh, heights, sources = SteinerMesh(triangles), points.heights(), [triangles.vertices.source]
    xy, count = points.xy * mesh.zoom[points.patch], len(triangles.vertices)
    rank = sweep_ranks(np.append(mesh.xy, xy), np.append(mesh.patch, points.patch))[0]
    waiting = np.unique(rank, return_index=True)[1] - count
    waiting = np.sort(waiting[waiting >= 0])
    while len(waiting):
        count, twin = mesh.vertex_count, mesh.twin[: 3 * mesh.triangle_count]
        mates = np.where(twin < 0, mesh.half_edge_of[np.maximum(~twin, 0) ^ 1], twin)
        edges = where(mates < np.arange(len(twin)))
        below, left_end = edges_below(
            np.append(mesh.xy[:count], xy[waiting]),
            np.append(mesh.patch[:count], points.patch[waiting]),
            mesh.corners[edges],
            mesh.corners[following(edges)],
            count + np.arange(len(waiting)),
        )
        floor = np.where(mesh.corners[edges[below]] == left_end, edges[below], mates[edges[below]])
        fans = cavities_in(mesh, floor // 3, xy[waiting], np.full(len(waiting), _ON_EDGE))
        wins = independent(fans.triangles, fans.triangle_vertex, scattered(xy[waiting]), mesh.triangle_count)
        chosen, waiting, fans = waiting[wins], waiting[~wins], fans.only(wins)
        sound = are_sound(mesh, fans, xy[chosen], np.zeros(len(chosen)))
        if len(chosen := chosen[sound]):
            mesh.insert(
                points.points[chosen], xy[chosen], heights[chosen], points.patch[chosen], fans.only(sound)
            )
            sources.append(points.source[chosen])
    return mesh.finished(np.concatenate(sources))


def with_points_anchored(mesh: TriMesh) -> TriMesh:
    """Returns the mesh with an edge constrained at each vertex that has none, so that n-gons keep it."""
    is_held = np.zeros(len(mesh.vertices), np.bool_)
    is_held[mesh.corners[mesh.twin < 0]] = True
    leaving = where(~is_held[mesh.corners])
    edges = leaving[np.unique(mesh.corners[leaving], return_index=True)[1]]
    return mesh.with_constrained(distinct(np.minimum(edges, mesh.twin[edges])))
