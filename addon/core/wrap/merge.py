"""Joins a result to its target along its rim: standing on it, cut into it, or painted on it."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..base.arrays import Bools, Floats, Ints, is_among, where
from ..base.keys import pack
from ..model.mesh import Mesh
from .assemble import with_target
from .bend import Bend, Bent
from .carried import faces_of, mesh_of, plan_areas
from .collisions import check_clear
from .faces import FIXED, Faces, in_order
from .follow import cut_at, followed, needed_cuts
from .hole import Hole, hole_for
from .inlay import Inlay
from .options import WrapOptions
from .slivers import without_overturned


def merged(flat: Mesh, bend: Bend, tolerance: float, options: WrapOptions) -> Mesh:
    """Returns the target with the flat mesh in place of what that covers, with its vertices in space."""
    faces, points = faces_of(flat), flat.vertices.astype(np.float64)
    is_back = _are_on_the_plane(faces, points)
    rim = _rim(faces, is_back, flat.is_solid)
    points[rim[0], 2] = 0
    guide = bend.levelled() if options.inflate else bend
    vertices = guide.bent(points)
    hole = hole_for(*rim, vertices, bend.chart, max(tolerance, bend.chart.noise))
    inlay = (
        Inlay.of(faces, points, flat.materials, is_back)
        if flat.is_solid and options.meeting == "INLAY"
        else None
    )
    if flat.is_solid:
        faces = inlay.faces if inlay else faces.take(where(~is_back))

    faces, vertices, node = _cut_along(faces, vertices, guide, rim, hole, tolerance)
    faces, vertices = without_overturned(*followed(faces, vertices, guide, tolerance), guide)
    vertices = bend.raised(vertices) if options.inflate else vertices
    check_clear(faces.corners.reshape(-1, 3), vertices, bend, tolerance)
    faces = in_order(faces, guide.heeded(vertices.flat), options.faces != "TRIANGLES")
    if inlay:
        own, vertices = inlay.with_cut(flat, faces, vertices, bend)
    else:
        own = replace(mesh_of(flat, faces, vertices, bend), is_target=np.zeros(len(faces.face), np.bool_))
    return with_target(
        own, vertices, np.append(node, np.full(len(vertices.flat) - len(node), -1)), hole, bend.chart
    )


def _are_on_the_plane(faces: Faces, flat: Floats) -> Bools:
    """Returns which faces lie on the target: a solid's back, or all of a sheet."""
    z = flat[:, 2]
    hair = min(z.max() / 16, 1e-5 * np.ptp(flat))  # by which vertices that coincide have been parted
    is_low: Bools = np.maximum.reduceat(z[faces.corners], faces.starts[:-1]) <= hair
    return is_low & (plan_areas(faces, flat) < 0) if z.any() else is_low


def _rim(faces: Faces, is_back: Bools, is_solid: bool) -> tuple[Ints, Ints]:
    """Returns the tails and heads of the edges round these faces, with the footprint on their left."""
    corners = where(is_back.repeat(faces.sizes))
    edge = faces.edges(corners)[0]
    corners = corners[np.bincount(edge)[edge] == 1]
    ends = faces.corners[corners], faces.heads[corners]
    return ends[::-1] if is_solid else ends


def _cut_along(
    faces: Faces, vertices: Bent, bend: Bend, rim: tuple[Ints, Ints], hole: Hole, tolerance: float
) -> tuple[Faces, Bent, Ints]:
    """Returns triangles that have the hole's rim, their vertices, and the node of each vertex or -1."""
    # The other edges are cut in the same round, so that a wall's top and foot are joined like to like.
    corners = np.arange(len(faces.corners))
    edges = faces.edges(corners)
    along_rim = pack(*edges[1:]).searchsorted(pack(np.minimum(*rim), np.maximum(*rim)))
    faces = faces._replace(marks=faces.marks | FIXED * is_among(edges[0], along_rim))
    others = np.delete(np.arange(len(edges[1])), along_rim)
    edge, along = needed_cuts(vertices, bend, edges[1][others], edges[2][others], tolerance)
    is_backward = (rim[0] > rim[1])[hole.cut_edge]
    step = np.append(np.arange(len(is_backward)) * np.where(is_backward, -1, 1), np.arange(len(edge)))
    edge = np.append(along_rim[hole.cut_edge], others[edge])
    along = np.append(np.where(is_backward, 1 - hole.cut_along, hole.cut_along), along)
    order, count = np.lexsort((step, edge)), len(vertices.flat)
    faces, vertices = cut_at(faces, vertices, bend, corners, edges, (edge[order], along[order]))
    on_rim = np.append(rim[0], count + order.argsort()[: len(is_backward)])
    node = np.full(len(vertices.flat), -1)
    node[on_rim], vertices.points[on_rim] = hole.node, hole.points[hole.node]
    return faces, vertices, node
