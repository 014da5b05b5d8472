"""A cap's creases and vertex groups, written to the BMesh that is being edited."""

from __future__ import annotations

from typing import Any

from ..core.base.arrays import where
from ..core.model.mesh import Mesh
from ..scene.marks import EDGE_CREASE, VERTEX_CREASE, vertex_groups


def add_mark_layers(edited: Any, fill: Mesh) -> None:
    """Give the mesh those layers that the fill's marks need and that it lacks."""
    if fill.creases is not None:
        for elements, name in ((edited.edges, EDGE_CREASE), (edited.verts, VERTEX_CREASE)):
            if name not in elements.layers.float:
                elements.layers.float.new(name)
    if fill.on_rim is not None:
        edited.verts.layers.deform.verify()


def write_marks(obj: Any, edited: Any, fill: Mesh, verts: list[Any]) -> None:
    """Mark the cap, whose `verts` are in the fill's order. What the mesh had marked before stays."""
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
