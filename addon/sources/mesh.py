"""Meshes: the boundary and wire loops of a whole mesh, or of the part that is selected."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np

from ..core.arrays import Bools, Floats, owners, ring_successors, where
from ..core.errors import NoAreaError, OutlineError
from ..core.outline import Outline
from .chains import Edges, chained
from .source import Source, column, outline_of, source_of, vectors


def read_plain(obj: Any) -> Source | None:
    """The outline straight from the mesh, or None if Blender has to evaluate the object first."""
    mesh = obj.data
    if obj.modifiers or mesh.shape_keys or mesh.animation_data or mesh.is_editmode or obj.parent:
        return None
    return read_mesh(obj, mesh)


def read_evaluated(obj: Any, depsgraph: bpy.types.Depsgraph) -> Source:
    try:
        return read_mesh(obj, obj.to_mesh())
    finally:
        obj.to_mesh_clear()


def read_mesh(obj: Any, mesh: Any, faces: Bools | None = None, edges: Bools | None = None) -> Source:
    """The outline of the marked faces and edges, or with no marks that of the whole mesh."""
    outline = mesh_outline(mesh, faces, edges)
    if not len(outline.points):
        raise NoAreaError("it has no edges, so there is no area to fill")
    return source_of(obj, outline)


def read_selection(obj: Any) -> Source:
    """The boundary of the faces selected in Edit Mode, and the selected edges away from them."""
    positions, faces, edges = edit_state(obj)
    return source_of(obj, chained(positions, _outline_edges(obj.data, faces, edges))[0])


def edit_state(obj: Any) -> tuple[Floats, Bools, Bools]:
    """The vertices as Edit Mode shows them, and which faces and edges are selected."""
    obj.update_from_editmode()
    mesh, key = obj.data, obj.active_shape_key
    faces, edges = (column(items, "select", np.bool_) for items in (mesh.polygons, mesh.edges))
    if not edges.any():
        raise OutlineError("nothing is selected; select edge loops or faces", name=obj.name)
    return column(key.data if key else mesh.vertices, "co", np.float32, 3), faces, edges


def mesh_outline(mesh: Any, faces: Bools | None = None, edges: Bools | None = None) -> Outline:
    if mesh is None or not mesh.edges:
        return outline_of([])
    return chained(vectors(mesh, "position"), _outline_edges(mesh, faces, edges))[0]


def border_edges(mesh: Any, faces: Bools, edges: Bools) -> Edges:
    """The edges with just one of `faces` beside them, and those of `edges` with none."""
    # Not through `mesh.attributes`, which has no data in Edit Mode.
    ends = column(mesh.edges, "vertices", np.int32, 2).astype(np.int64)
    normals, materials = np.zeros((len(ends), 3)), np.zeros(len(ends), np.int64)
    faces_beside = np.zeros(len(ends), np.int64)
    if len(faces):
        corner_vertex, corner_edge = (
            column(mesh.loops, name, np.int32) for name in ("vertex_index", "edge_index")
        )
        starts = np.append(column(mesh.polygons, "loop_start", np.int32), len(mesh.loops)).astype(np.int64)
        face = owners(np.diff(starts))
        face_materials = column(mesh.polygons, "material_index", np.int32)
        materials[corner_edge] = face_materials[face]
        faces_beside = np.bincount(corner_edge[faces[face]], minlength=len(ends))

        corner = where(faces[face] & (faces_beside[corner_edge] == 1))
        edge = corner_edge[corner]
        ends[edge] = corner_vertex[np.column_stack([corner, ring_successors(starts)[corner]])]
        normals[edge] = column(mesh.polygon_normals, "vector", np.float32, 3)[face[corner]]
        materials[edge] = face_materials[face[corner]]
    every = Edges(np.arange(len(ends)), ends, normals, materials)
    return every.only((faces_beside == 1) | ((faces_beside == 0) & edges))


def _outline_edges(mesh: Any, faces: Bools | None, edges: Bools | None) -> Edges:
    whole = faces is None and edges is None
    found = border_edges(
        mesh,
        np.full(len(mesh.polygons), whole) if faces is None else faces,
        np.full(len(mesh.edges), whole) if edges is None else edges,
    )
    if not len(found.ends):
        raise OutlineError("the faces form a closed surface, with no boundary or wire edges to fill")
    return found
