"""Meshes: the boundary and wire loops of a whole mesh, or of the part that is selected."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ..core.base.arrays import Bools, Floats, where
from ..core.model.errors import NoAreaError, OutlineError
from ..core.model.outline import Outline
from ..scene.attributes import column, vectors
from .chains import MeshEdges, chained
from .faces import corners_of, faces_beside
from .source import Source, outline_of, source_of, with_loose_points


def read_plain(obj: Any) -> Source | None:
    """Returns the outline straight from the mesh, or None if Blender has to evaluate the object first."""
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
    """Returns the outline of the chosen faces and edges, or by default that of the whole mesh."""
    source = source_of(obj, mesh_outline(mesh, faces, edges))
    if faces is None and edges is None:
        source = with_loose_points(source, loose_points(mesh))
    if not len(source.outline.points):
        raise NoAreaError("it has no edges, so there is no area to fill")
    # Points alone are never extra: they are of use where they are combined with an area.
    return source if mesh.edges else replace(source, extra_lines=0)


def read_selection(obj: Any) -> Source:
    """Returns the boundary of the faces selected in Edit Mode, and the selected edges away from them."""
    positions, faces, edges = edit_state(obj)
    source = source_of(obj, _outline(obj.data, positions, faces, edges))
    ends = column(obj.data.edges, "vertices", np.int32, 2)
    alone = column(obj.data.vertices, "select", np.bool_)
    alone[ends[edges]] = False
    return with_loose_points(source, positions[alone])


def edit_state(obj: Any) -> tuple[Floats, Bools, Bools]:
    """Returns the (v, 3) vertices as Edit Mode shows them, and which faces and edges are selected."""
    obj.update_from_editmode()
    mesh, key = obj.data, obj.active_shape_key
    faces, edges = (column(items, "select", np.bool_) for items in (mesh.polygons, mesh.edges))
    if not edges.any():
        raise OutlineError("nothing is selected; select edge loops or faces", name=obj.name)
    return column(key.data if key else mesh.vertices, "co", np.float32, 3), faces, edges


def mesh_outline(mesh: Any, faces: Bools | None = None, edges: Bools | None = None) -> Outline:
    """Returns the boundary of the chosen faces, and the other chosen edges. By default, all count."""
    if mesh is None or not mesh.edges:
        return outline_of([])
    return _outline(mesh, vectors(mesh, "position"), faces, edges)


def loose_points(mesh: Any) -> Floats:
    """Returns the (k, 3) vertices that are on no edge."""
    if mesh is None:
        return np.empty((0, 3), np.float32)
    alone = np.ones(len(mesh.vertices), np.bool_)
    alone[column(mesh.edges, "vertices", np.int32, 2)] = False
    return vectors(mesh, "position")[alone]


def border_edges(mesh: Any, faces: Bools, edges: Bools) -> MeshEdges:
    """Returns the edges with just one of `faces` beside them, and those of `edges` with none."""
    # Not through `mesh.attributes`, which has no data in Edit Mode.
    ends = column(mesh.edges, "vertices", np.int32, 2).astype(np.int64)
    normals, materials = np.zeros((len(ends), 3)), np.zeros(len(ends), np.int64)
    face_count = np.zeros(len(ends), np.int64)
    if len(faces):
        corners = corners_of(mesh)
        face_materials = column(mesh.polygons, "material_index", np.int32)
        materials[corners.edge] = face_materials[corners.face]
        face_count = np.bincount(corners.edge[faces[corners.face]], minlength=len(ends))

        on_rim = where(faces[corners.face] & (face_count[corners.edge] == 1))
        edge, face = corners.edge[on_rim], corners.face[on_rim]
        ends[edge] = corners.vertex[np.column_stack([on_rim, corners.next[on_rim]])]
        normals[edge] = column(mesh.polygon_normals, "vector", np.float32, 3)[face]
        materials[edge] = face_materials[face]
    every = MeshEdges(np.arange(len(ends)), ends, normals, materials)
    return every.only((face_count == 1) | ((face_count == 0) & edges))


def _outline(mesh: Any, positions: Floats, faces: Bools | None, edges: Bools | None) -> Outline:
    whole = faces is None and edges is None
    faces = np.full(len(mesh.polygons), whole) if faces is None else faces
    found = border_edges(mesh, faces, np.full(len(mesh.edges), whole) if edges is None else edges)
    if not len(found.ends):
        raise OutlineError("the faces form a closed surface, with no boundary or wire edges to fill")
    chains = chained(positions, found)
    outline = chains.outline
    lies_along_two_axes = (outline.points == outline.points[0]).all(axis=0).any()
    if len(faces) and len(outline.starts) > 2 and not lies_along_two_axes:  # else there is only one plane
        outline.beside = faces_beside(mesh, positions, chains, faces)
    return outline
