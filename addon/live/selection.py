"""The loops that were selected in a mesh when its live fill was made.

They are stored in hidden attributes, which stay with their faces and edges as the mesh is edited.
Indices would silently come to mean other ones.
"""

from __future__ import annotations

from itertools import count
from typing import Any

import bpy
import bmesh

from ..core.model.errors import OutlineError
from ..scene.attributes import attribute
from ..sources import Source
from ..sources.mesh import read_mesh
from .settings import is_live, selections_of


def store(source: Any) -> str:
    """Returns the name under which it stores the selection of a mesh in Edit Mode."""
    edited: Any = bmesh.from_edit_mesh(source.data)
    names = (f".earclip_{number}" for number in count(1))
    name = next(name for name in names if f"{name}_faces" not in edited.faces.layers.int)
    on_faces = edited.faces.layers.int.new(f"{name}_faces")
    on_edges = edited.edges.layers.int.new(f"{name}_edges")
    for face in edited.faces:
        face[on_faces] = face.select
    for edge in edited.edges:
        edge[on_edges] = edge.select and not any(face.select for face in edge.link_faces)
    bmesh.update_edit_mesh(source.data)
    return name


def discard(source: Any, name: str) -> None:
    """Removes a stored selection, if there is one, unless a live fill still follows it."""
    if not (source and source.type == "MESH" and name):
        return
    for obj in filter(is_live, bpy.data.objects):
        followed = selections_of(obj.earclip)  # type: ignore[attr-defined]
        if any(other and other.data == source.data and stored == name for other, stored in followed):
            return
    attributes = source.data.attributes
    for elements in ("faces", "edges"):
        if found := attributes.get(f"{name}_{elements}"):
            attributes.remove(found)


def read(source: Any, name: str, depsgraph: Any) -> Source:
    """Returns the boundary of a stored selection's faces, and its other edges."""
    evaluated = source.evaluated_get(depsgraph)
    try:
        mesh = evaluated.to_mesh() if source.type == "MESH" else None
        if mesh is not None:
            faces = attribute(mesh, f"{name}_faces", len(mesh.polygons), False)
            edges = attribute(mesh, f"{name}_edges", len(mesh.edges), False)
            if faces.any() or edges.any():
                return read_mesh(evaluated, mesh, faces, edges)
    finally:
        evaluated.to_mesh_clear()
    raise OutlineError("the faces and edges that were selected in it are gone", name=source.name)
