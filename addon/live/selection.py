"""The loops that were selected in a mesh when its live fill was made.

They are marked with hidden attributes, which stay with their faces and edges as the mesh is edited.
Indices would silently come to mean other ones.
"""

from __future__ import annotations

from itertools import count
from typing import Any

import bpy
import bmesh

from ..core.errors import OutlineError
from ..sources import Source
from ..sources.mesh import read_mesh
from ..sources.source import attribute
from .settings import is_live


def mark(source: Any) -> str:
    """Mark the selection of a mesh in Edit Mode. Returns the mark's name."""
    edited: Any = bmesh.from_edit_mesh(source.data)
    names = (f".earclip_{number}" for number in count(1))
    name = next(name for name in names if f"{name}_faces" not in edited.faces.layers.int)
    face_mark = edited.faces.layers.int.new(f"{name}_faces")
    edge_mark = edited.edges.layers.int.new(f"{name}_edges")
    for face in edited.faces:
        face[face_mark] = face.select
    for edge in edited.edges:
        edge[edge_mark] = edge.select and not any(face.select for face in edge.link_faces)
    bmesh.update_edit_mesh(source.data)
    return name


def unmark(source: Any, name: str) -> None:
    """Remove a mark, unless a live fill still follows it."""
    for obj in filter(is_live, bpy.data.objects):
        other = obj.earclip.source.object  # type: ignore[attr-defined]
        if other and other.data == source.data and obj.earclip.selection == name:  # type: ignore[attr-defined]
            return
    attributes = source.data.attributes
    for part in ("faces", "edges"):
        if found := attributes.get(f"{name}_{part}"):
            attributes.remove(found)


def read(source: Any, name: str, depsgraph: Any) -> Source:
    """The boundary of the marked faces, and the marked edges."""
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
