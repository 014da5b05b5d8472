"""Arrays into a mesh datablock."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np

from .core import halfedges
from .core.arrays import Ints
from .core.outline import Fill

_LAYOUTS = {
    "BOOLEAN": ("value", np.bool_),
    "FLOAT2": ("vector", np.float32),
    "FLOAT_VECTOR": ("vector", np.float32),
    "INT": ("value", np.int32),
}


def write_mesh(mesh: bpy.types.Mesh, fill: Fill) -> None:
    """Replace the mesh's geometry. Its materials stay."""
    if mesh.vertices:
        mesh.clear_geometry()
    vertices = fill.vertices
    if vertices.shape[1] == 2:
        vertices = np.pad(vertices, ((0, 0), (0, 1)))
    faces = len(fill.face_starts) - 1
    if faces <= 0:
        return
    mesh.vertices.add(len(vertices))
    mesh.loops.add(len(fill.corners))
    mesh.polygons.add(faces)
    attributes = mesh.attributes
    _set(attributes["position"], "FLOAT_VECTOR", vertices)
    _set(attributes[".corner_vert"], "INT", fill.corners)
    mesh.polygons.foreach_set("loop_start", fill.face_starts[:-1].astype(np.int32))
    mesh.update(calc_edges=True)

    _add(
        attributes,
        "sharp_face",
        "BOOLEAN",
        "FACE",
        np.ones(faces, bool) if fill.smooth is None else ~fill.smooth,
    )
    if np.count_nonzero(fill.materials):
        _add(attributes, "material_index", "INT", "FACE", fill.materials)
    if fill.uvs is not None:
        _add(attributes, "UVMap", "FLOAT2", "CORNER", fill.uvs)
    _mark_edges(mesh, "use_edge_sharp", fill.sharp_edges)
    _mark_edges(mesh, "use_seam", fill.seams)


def _add(attributes: Any, name: str, kind: str, domain: str, values: np.ndarray[Any, Any]) -> None:
    _set(attributes.new(name, kind, domain), kind, values)


def _set(attribute: Any, kind: str, values: np.ndarray[Any, Any]) -> None:
    # Blender copies a buffer of exactly its own type whole, and anything else item by item.
    field, dtype = _LAYOUTS[kind]
    attribute.data.foreach_set(field, np.ascontiguousarray(values, dtype).ravel())


def _mark_edges(mesh: Any, flag: str, pairs: Ints | None) -> None:
    if pairs is None or not len(pairs):
        return
    edges = np.empty((len(mesh.edges), 2), np.int32)
    mesh.attributes[".edge_verts"].data.foreach_get("value", edges.ravel())
    mesh.edges.foreach_set(flag, np.isin(edge_keys(edges), edge_keys(pairs)))


def edge_keys(pairs: np.ndarray[Any, Any]) -> Ints:
    """A number per vertex pair, the same in either direction."""
    return halfedges.edge_keys(*pairs.astype(np.int64).T)
