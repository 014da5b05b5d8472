"""One mesh of a target and of a result that stands on it, is cut into it, or is painted on it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from ..base.arrays import Bools, Floats, Ints, distinct, is_among, starts_of, where
from ..base.keys import pack
from ..base.vectors import ring_areas
from ..model.caps import SolidPart
from ..model.mesh import Domain, Mesh
from ..model.target import Inherited
from ..polygons import face_triangles, fans
from .bend import Bend, Bent
from .carried import mesh_of, pieces_of, plan_areas
from .collisions import check_clear
from .faults import ONE_PART
from .follow import cut_at, followed, needed_cuts
from .hole import Hole, hole_for
from .inlay import inlaid, with_partitions
from .options import WrapOptions
from .pieces import FIXED, Pieces, in_order, reversed_corners
from .slivers import without_overturned
from .surface import barycentric, blended, corners_of

_GAP_ULPS = 6  # between an inlay and its cut, so that a slicer keeps their vertices apart


def merged(flat: Mesh, bend: Bend, tolerance: float, options: WrapOptions) -> Mesh:
    """Returns the target with the flat mesh in place of what that covers, with its vertices in space."""
    faces, vertices = pieces_of(flat), bend.bent(flat.vertices.astype(np.float64))
    ulp, is_back = bend.chart.frame.ulp(vertices.points), _are_on_the_plane(faces, vertices.flat)
    rim = _rim(faces, is_back, flat.is_solid)
    vertices.flat[rim[0], 2] = 0
    guide = bend.levelled() if options.inflate else bend
    vertices = guide.bent(vertices.flat)
    hole = hole_for(*rim, vertices, bend, ulp, tolerance)
    is_inlay, origin = flat.is_solid and options.meeting == "INLAY", np.arange(len(is_back))
    if is_inlay:
        faces, solid, origin = with_partitions(faces, vertices.flat, flat.materials, is_back)
        if np.ptp(flat.materials) and not solid.any():
            flat = replace(flat, warnings=(*flat.warnings, ONE_PART.format(target=bend.chart.frame.name)))
    elif flat.is_solid:
        faces = faces.take(where(~is_back))
    faces, vertices, node = _cut_along(faces, vertices, guide, rim, hole, tolerance)
    faces, vertices = without_overturned(*followed(faces, vertices, guide, tolerance), guide)
    vertices = bend.raised(vertices) if options.inflate else vertices
    check_clear(faces, vertices, bend, 4 * tolerance / bend.chart.frame.stretch[2, 2])
    faces = in_order(faces, guide.heeded(vertices.flat), options.faces != "TRIANGLES")

    lining = 0
    if is_inlay:
        is_own, is_top = faces.face < len(is_back), is_back[origin[faces.face]] & (faces.face < len(is_back))
        solids, given, points = inlaid(faces, solid[faces.face], is_top, vertices, _GAP_ULPS * ulp)
        cut = faces.take(where(is_own & ~is_top))
        solids = _facing_out(solids._replace(corners=solids.corners + len(vertices.flat)), is_top, flat)
        vertices = vertices.extended(Bent._make(each[given] for each in vertices)._replace(points=points))
        faces, lining = Pieces.joined([cut, solids]), len(cut.face)
        is_top = np.append(np.zeros(lining, np.bool_), is_top)
    own = mesh_of(flat, faces._replace(face=origin[faces.face]), vertices, bend)
    own.is_target = np.arange(len(faces.face)) < lining
    if is_inlay and own.parts is not None:
        hidden = np.where(own.parts == SolidPart.FRONT, SolidPart.BACK, own.parts)
        own.parts = np.where(is_top | own.is_target, SolidPart.FRONT, hidden)
    return _with_target(own, vertices, node, hole, bend)


def _are_on_the_plane(faces: Pieces, flat: Floats) -> Bools:
    """Returns which faces lie on the target: a solid's back, or all of a sheet."""
    z = flat[:, 2]
    is_low = np.maximum.reduceat(z[faces.corners], faces.starts[:-1]) <= min(
        z.max() / 16, 1e-5 * np.ptp(flat)
    )
    return is_low & (plan_areas(faces, flat) < 0) if z.any() else is_low


def _rim(faces: Pieces, is_back: Bools, is_solid: bool) -> tuple[Ints, Ints]:
    """Returns the tails and heads of the edges round these faces, with the footprint on their left."""
    corners = where(is_back.repeat(faces.sizes))
    edge = faces.edges(corners)[0]
    corners = corners[np.bincount(edge)[edge] == 1]
    ends = faces.corners[corners], faces.heads[corners]
    return ends[::-1] if is_solid else ends


def _cut_along(
    faces: Pieces, vertices: Bent, bend: Bend, rim: tuple[Ints, Ints], hole: Hole, tolerance: float
) -> tuple[Pieces, Bent, Ints]:
    """Returns triangles that have the hole's rim, their vertices, and the node of each vertex or -1."""
    # The other edges are cut in the same round, so that a wall's top and foot are joined like to like.
    corners = np.arange(len(faces.corners))
    edges = faces.edges(corners)
    along_rim = pack(*edges[1:]).searchsorted(pack(np.minimum(*rim), np.maximum(*rim)))
    faces = faces._replace(marks=faces.marks | FIXED * is_among(edges[0], along_rim))
    others = np.delete(np.arange(len(edges[1])), along_rim)
    edge, along = needed_cuts(vertices, bend, edges[1][others], edges[2][others], tolerance)
    is_backward = (rim[0] > rim[1])[hole.cut_edge]
    edge = np.append(along_rim[hole.cut_edge], others[edge])
    along = np.append(np.where(is_backward, 1 - hole.cut_along, hole.cut_along), along)
    step = np.append(
        np.arange(len(is_backward)) * np.where(is_backward, -1, 1), np.arange(len(edge) - len(is_backward))
    )
    order, count = np.lexsort((step, edge)), len(vertices.flat)
    faces, vertices = cut_at(faces, vertices, bend, corners, edges, (edge[order], along[order]))
    on_rim = np.append(rim[0], count + order.argsort()[: len(is_backward)])
    node = np.full(len(vertices.flat), -1)
    node[on_rim], vertices.points[on_rim] = hole.node, hole.points[hole.node]
    return faces, vertices, node


def _facing_out(solids: Pieces, is_top: Bools, flat: Mesh) -> Pieces:
    """Returns the faces of an inlay, which were those of its cut, turned over. Its top reads as a front."""
    values = solids.values * np.array([-1, -1, -1, 1, 1], np.float32)[: solids.values.shape[1]]
    if flat.uvs is not None:
        top = where(is_top.repeat(solids.sizes))
        if _is_mirrored(values[top, 3:], solids.sizes[is_top]):
            values[top, 3] = values[top, 3].min() + values[top, 3].max() - values[top, 3]
    return solids._replace(values=values).turned_over()


def _is_mirrored(uvs: Floats, sizes: Ints) -> bool:
    """Returns whether a back has UVs of its own, to be read from behind, and not those of a picture."""
    return bool(ring_areas(uvs[:, 0] + 1j * uvs[:, 1].astype(np.float64), starts_of(sizes)).sum() > 0)


def _with_target(own: Mesh, vertices: Bent, node: Ints, hole: Hole, bend: Bend) -> Mesh:
    """Returns the target's whole faces, the pieces of those that are cut, and the result's own faces."""
    chart, surface, target = bend.chart, bend.chart.surface, bend.chart.frame.target.mesh
    changed = distinct(np.append(surface.face[hole.is_changed], surface.mended))
    whole = np.delete(np.arange(len(target.face_starts) - 1), changed)
    whole_corners, sizes = corners_of(target.face_starts, whole)
    if chart.frame.is_mirrored:
        whole_corners = whole_corners[reversed_corners(starts_of(sizes))]
    pieces = where(is_among(surface.face[hole.parent], changed))

    # The target's vertices come first, then the result's. Those on the rim are the target's where they can be.
    count, rim = len(target.points), where(node >= 0)
    of_node = np.append(surface.vertex, np.zeros(len(hole.points) - len(surface.vertex), np.int64))
    new = rim[node[rim] >= len(surface.vertex)]
    of_node[node[new]] = count + new
    of_own = count + np.arange(len(own.vertices))
    of_own[rim] = of_node[node[rim]]
    of_target = _welded(surface_vertices=distinct(hole.triangles[pieces].ravel()), node=node[rim], bend=bend)
    corners = np.concatenate(
        [
            of_target[target.corners[whole_corners]],
            of_node[hole.triangles[pieces].ravel()],
            of_own[own.corners],
        ]
    )
    starts = starts_of(np.concatenate([sizes, np.full(len(pieces), 3), np.diff(own.face_starts)]))
    points = np.concatenate([target.points @ chart.frame.from_target.T, own.vertices])

    parent = np.append(hole.parent[pieces].repeat(3), chart.parent[vertices.triangle[own.corners]])
    feet = blended(chart.points, vertices.places.corners, vertices.weights)
    feet = np.concatenate([hole.points[hole.triangles[pieces].ravel()], feet.take(own.corners, axis=0)])
    within, later = surface.within[parent], starts[len(whole) :] - len(whole_corners)
    weights = barycentric(points[target.corners[within]], feet)
    normals, uvs = own.normals, own.uvs
    assert normals is not None
    if surface.is_flipped:  # the new faces keep to the target's winding
        rows = reversed_corners(later)
        corners[len(whole_corners) :], within, weights = (
            corners[len(whole_corners) :][rows],
            within[rows],
            weights[rows],
        )
        rows = reversed_corners(own.face_starts)
        own = replace(own, normals=-normals[rows], uvs=None if uvs is None else uvs[rows])

    is_used = np.zeros(len(points), np.bool_)
    is_used[corners] = True
    used, number = where(is_used), is_used.cumsum() - 1
    attributes = _padded(own, number[of_own], is_used[of_own], (len(used), len(starts) - 1, len(corners)))
    attributes["is_target"][: len(whole) + len(pieces)] = True
    corners, points = number[corners], points.take(used, axis=0)
    early = face_triangles(points.take(corners[: len(whole_corners)], axis=0), starts[: len(whole) + 1])
    inherited = Inherited(
        whole,
        whole_corners,
        within,
        weights,
        surface.face[parent[later[:-1]]],
        np.where(used < count, used, -1),
    )
    triangles = corners[np.concatenate([early, fans(starts[len(whole) :])])]
    return replace(
        own,
        vertices=points,
        triangles=triangles,
        corners=corners,
        face_starts=starts,
        inherited=inherited,
        **attributes,
    )


def _welded(surface_vertices: Ints, node: Ints, bend: Bend) -> Ints:
    """Returns the vertex that stands for each of the target's: one for all at a point that a new face uses."""
    surface, target = bend.chart.surface, bend.chart.frame.target.mesh
    nodes = np.append(surface_vertices, node)
    is_shared = np.zeros(len(surface.points), np.bool_)
    is_shared[nodes[nodes < len(surface.points)]] = True
    shared = where(is_shared[surface.welded])
    vertex = np.arange(len(target.points))
    vertex[surface.given[shared]] = surface.vertex[surface.welded[shared]]
    return vertex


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
