"""A flat mesh as faces that can be split, and those faces as a mesh again, with all that they carry."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from ..base.arrays import Bools, Floats, is_among, where
from ..base.keys import edge_keys
from ..base.vectors import facing_outward, norms, ring_areas
from ..model.mesh import Domain, Mesh
from ..polygons import fans
from .bend import Bend, Bent
from .faces import UNCHECKED, Faces

# The bit that marks each kind of edge. A vertex group takes in the new vertices between its members.
_MARKS = {"seams": 4, "creases": 8, "on_rim": 16, "on_line": 32}


def faces_of(flat: Mesh) -> Faces:
    """Returns the faces, whose values are each corner's normal and then any UVs."""
    corners, count = flat.corners.astype(np.int64), len(flat.face_starts) - 1
    normals = np.broadcast_to([0, 0, 1], (len(corners), 3)) if flat.normals is None else flat.normals
    values = np.hstack([normals] if flat.uvs is None else [normals, flat.uvs]).astype(np.float32)
    marks = np.full(len(corners), UNCHECKED)
    faces = Faces(corners, flat.face_starts.astype(np.int64), np.arange(count), values, marks)
    heads = faces.heads
    for name, domain, given in flat.attributes():
        if name in _MARKS and domain is Domain.EDGE:
            marks[is_among(edge_keys(corners, heads), edge_keys(*given.astype(np.int64).T))] |= _MARKS[name]
        elif name in _MARKS:
            is_marked = given[corners] & given[heads]
            marks[is_marked & (_along_rims(faces, flat.vertices) if name == "on_rim" else True)] |= _MARKS[
                name
            ]
    return faces


def plan_areas(faces: Faces, flat: Floats) -> Floats:
    """Returns the area of each face as it is seen from the front, negative for one that is turned away."""
    xy = flat[:, 0].astype(np.float64) + 1j * flat[:, 1]
    first = xy[faces.corners[faces.starts[:-1]]].repeat(faces.sizes)
    return ring_areas(xy[faces.corners] - first, faces.starts)


def _along_rims(faces: Faces, flat: Floats) -> Bools:
    """Returns whether each corner's edge lacks a like face on one side: two fronts, or two backs."""
    edge = faces.edges(np.arange(len(faces.corners)))[0]
    is_along: Bools = (
        np.abs(np.bincount(edge, np.sign(plan_areas(faces, flat)).repeat(faces.sizes)))[edge] < 2
    )
    return is_along


def mesh_of(flat: Mesh, faces: Faces, vertices: Bent, bend: Bend) -> Mesh:
    """Returns the mesh of faces that were split from the flat one's, with its vertices in space."""
    frame, added = bend.chart.frame, len(vertices.flat) - len(flat.vertices)
    attributes: dict[str, Any] = {}
    for name, domain, given in flat.attributes():
        marked = where(faces.marks & _MARKS[name] > 0) if name in _MARKS else faces.corners[:0]
        if domain is Domain.FACE:
            attributes[name] = given[faces.face]
        elif domain is Domain.EDGE:
            attributes[name] = np.stack(faces.edges(marked)[1:], axis=1) if name in _MARKS else None
        elif domain is Domain.VERTEX:
            attributes[name] = np.append(given, np.full(added, -1 if name == "source" else 0, given.dtype))
            attributes[name][faces.corners[marked]] = True
    normals = bend.normals(vertices, faces, faces.values[:, :3])
    normals /= np.maximum(norms(normals), 1e-30)[:, None]
    attributes |= {
        "flat": vertices.flat @ frame.from_flat[:3] + frame.from_flat[3],
        "smooth": np.ones(len(faces.face), np.bool_),
        "uvs": None if flat.uvs is None else faces.values[:, 3:],
        "normals": facing_outward(normals, vertices.points.take(faces.corners, axis=0), faces.starts),
    }
    attributes |= {"corners": faces.corners, "face_starts": faces.starts}
    return replace(flat, vertices=vertices.points, triangles=faces.corners[fans(faces.starts)], **attributes)
