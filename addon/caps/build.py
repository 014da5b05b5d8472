"""Planned caps, added to the mesh that is being edited."""

from __future__ import annotations

from itertools import pairwise
from typing import Any

import bpy  # noqa: F401  (bmesh can be imported only after it)
import bmesh
import numpy as np
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from ..core.base.arrays import where
from ..core.model.mesh import Mesh
from ..scene.marks import EDGE_CREASE, VERTEX_CREASE, vertex_groups
from .plan import CapPlan, half_edges, is_rim


def add_caps(caps: CapPlan) -> None:
    """Adds the planned faces to the mesh, with their UVs in every UV map, and selects only them."""
    edited: Any = bmesh.from_edit_mesh(caps.obj.data)
    _add_mark_layers(edited, caps.fill)  # first, since a new layer makes the elements' references stale
    existing = list(edited.verts)
    verts = [existing[index] if index >= 0 else None for index in caps.vertices.tolist()]
    if None in verts:
        _split_loop_edges(edited, caps, verts)
        _add_inner_vertices(edited, caps, existing, verts)

    for element in (*edited.faces, *edited.edges, *edited.verts):
        element.select = False
    fill = caps.fill
    corners = [verts[corner] for corner in fill.corners.tolist()]
    for (first, last), material in zip(
        pairwise(fill.face_starts.tolist()), fill.materials.tolist(), strict=True
    ):
        face = edited.faces.new(corners[first:last])
        face.material_index, face.smooth, face.select = material, False, True
        if fill.uvs is not None:
            for layer in edited.loops.layers.uv.values():
                for loop, uv in zip(face.loops, fill.uvs[first:last], strict=True):
                    loop[layer].uv = uv
    for tail, head in caps.wires.tolist():
        if (wire := edited.edges.get((existing[tail], existing[head]))).is_wire:
            edited.edges.remove(wire)  # the cap has it in pieces
    _write_marks(caps.obj, edited, caps.fill, verts)
    edited.select_flush_mode()
    edited.normal_update()
    bmesh.update_edit_mesh(caps.obj.data)


def _split_loop_edges(edited: Any, caps: CapPlan, verts: list[Any]) -> None:
    """Puts the points that were added to the outline into the mesh's own edges, so no crack opens."""
    sides = half_edges(caps.fill.corners, caps.fill.face_starts)
    rim = sides[is_rim(sides)].tolist()
    after_new = {tail: head for tail, head in rim if verts[tail] is None}
    for tail, head in rim:
        if tail in after_new:
            continue
        run = []
        while head in after_new:
            run.append(head)
            head = after_new[head]
        start, end = verts[tail], verts[head]
        for new in run:
            edge = edited.edges.get((start, end)) or edited.edges.new((start, end))
            position = Vector(caps.fill.vertices[new].tolist())
            _, start = bmesh.utils.edge_split(edge, start, (position - start.co).length / edge.calc_length())
            start.co, verts[new] = position, start


def _add_inner_vertices(edited: Any, caps: CapPlan, existing: list[Any], verts: list[Any]) -> None:
    """Adds the cap's inner vertices, with weights and shape keys blended from the loops' vertices."""
    used, renumbered = np.unique(caps.plain_triangles, return_inverse=True)
    triangles = renumbered.reshape(-1, 3).tolist()
    copies = [edited.verts.new(existing[index].co, existing[index]) for index in used.tolist()]
    faces = [edited.faces.new([copies[corner] for corner in triangle]) for triangle in triangles]
    for face in faces:
        face.normal_update()
    tree: Any = BVHTree.FromPolygons([copy.co for copy in copies], triangles)
    for index, position in enumerate(caps.fill.vertices.tolist()):
        if verts[index] is None:
            verts[index] = edited.verts.new(position)
            verts[index].copy_from_face_interp(faces[tree.find_nearest(position)[2]])
    for copy in copies:
        edited.verts.remove(copy)


def _add_mark_layers(edited: Any, fill: Mesh) -> None:
    """Adds the layers for the fill's creases and vertex groups, where the mesh lacks them."""
    if fill.creases is not None:
        for elements, name in ((edited.edges, EDGE_CREASE), (edited.verts, VERTEX_CREASE)):
            if name not in elements.layers.float:
                elements.layers.float.new(name)
    if fill.on_rim is not None:
        edited.verts.layers.deform.verify()


def _write_marks(obj: Any, edited: Any, fill: Mesh, verts: list[Any]) -> None:
    """Adds the cap's creases and vertex groups to those of the mesh. `verts` are in the fill's order."""
    if fill.creases is not None and fill.is_creased is not None:
        on_edges, on_verts = edited.edges.layers.float[EDGE_CREASE], edited.verts.layers.float[VERTEX_CREASE]
        for tail, head in fill.creases.tolist():
            edited.edges.get((verts[tail], verts[head]))[on_edges] = 1
        for vertex in where(fill.is_creased).tolist():
            verts[vertex][on_verts] = 1
    for group, members in vertex_groups(obj, fill):
        weights = edited.verts.layers.deform.active
        for vertex in members:
            verts[vertex][weights][group.index] = 1
