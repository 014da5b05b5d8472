"""A mesh's layers as arrays: its attributes, vertex groups, shape keys and custom normals.

A layer's key is its kind, its domain and its name, with spaces between them.
"""

from __future__ import annotations

from typing import Any

import bpy
import bmesh
import numpy as np
from numpy.typing import NDArray

from ..scene.attributes import attribute, column, read_attribute, vectors, write_attribute
from ..scene.normals import CUSTOM_NORMAL, write_normals

Layers = dict[str, NDArray[Any]]

UV, WEIGHT, SHAPE_KEY = "FLOAT2 CORNER ", "WEIGHT POINT ", "SHAPE_KEY POINT "  # each before a name
MATERIALS, FLAT, SHARP = "INT FACE material_index", "BOOLEAN FACE sharp_face", "BOOLEAN EDGE sharp_edge"
NORMALS = "NORMAL CORNER custom"  # read as Blender stores them where it can, but written as directions
SEAMS = "FLAG EDGE use_seam"  # a flag is a property of the elements, with no attribute of a steady name
_FREESTYLE = ("FLAG EDGE use_freestyle_mark", "FLAG FACE use_freestyle_mark")
# Marks single out vertices or edges, so they do not spread to what is merely near. Earclip makes the first.
OWN_MARKS = {SHARP, SEAMS, "FLOAT EDGE crease_edge", "FLOAT POINT crease_vert"}
MARKS = {
    *(*OWN_MARKS, "FLOAT EDGE bevel_weight_edge", "FLOAT POINT bevel_weight_vert"),
    *("BOOLEAN EDGE freestyle_edge", "FLAG EDGE use_freestyle_mark"),
}
ZERO_IF_ABSENT = {*MARKS, *_FREESTYLE, MATERIALS, FLAT}
_ELEMENTS = {"POINT": "vertices", "EDGE": "edges", "FACE": "polygons"}
_SELECTED = [f"FLAG {domain} select" for domain in _ELEMENTS]
_HIDDEN = ["BOOLEAN POINT .hide_vert", "BOOLEAN EDGE .hide_edge", "BOOLEAN FACE .hide_poly"]
SELECTED_OR_HIDDEN = _SELECTED + _HIDDEN  # vertices, edges and faces must agree on these, so none is guessed
_KEYS = {CUSTOM_NORMAL: NORMALS, "uv_seam": SEAMS, ".uv_seam": SEAMS}
_NOT_WORK = (".edge_verts", ".corner_", ".select_", ".uv_select_", ".vs.", ".es.")


def read_layers(obj: Any, weights: Layers | None = None) -> Layers:
    """Returns every layer of a mesh object. Its `weights` are slow to read, so they may be given."""
    mesh, layers = obj.data, {}
    for name, found in mesh.attributes.items():
        if name == "position" or name.startswith(_NOT_WORK):
            continue
        kind = found.data_type
        values = np.array([each.value for each in found.data]) if kind == "STRING" else read_attribute(found)
        if not name.startswith(".") or values.any():  # Blender adds empty ones as the user looks round
            layers[_KEYS.get(name) or f"{kind} {found.domain} {name}"] = values
    if mesh.has_custom_normals and NORMALS not in layers:  # before Blender 4.5 they are no attribute
        layers[NORMALS] = corner_normals(mesh)
    if mesh.skin_vertices and "skin_modifier_radius" not in mesh.attributes:  # nor are these in Blender 4
        layers["SKIN POINT radius"] = column(mesh.skin_vertices[0].data, "radius", np.float32, 2)
        layers["SKIN POINT use_root"] = column(mesh.skin_vertices[0].data, "use_root", np.bool_)
    flags = list(_FREESTYLE) if bpy.app.version < (5, 0) else []  # from then on they are attributes
    if not attribute(mesh, ".select_vert", len(mesh.vertices), False).all():  # a new mesh is all selected
        flags += _SELECTED
    for key in flags:
        _, domain, name = key.split(" ")
        layers[key] = column(getattr(mesh, _ELEMENTS[domain]), name, np.bool_)
    layers |= _read_weights(obj) if weights is None else weights
    for block in mesh.shape_keys.key_blocks if mesh.shape_keys else ():
        layers[SHAPE_KEY + block.name] = column(block.data, "co", np.float32, 3) - vectors(mesh, "position")
    return {key: values for key, values in layers.items() if key not in ZERO_IF_ABSENT or values.any()}


def _read_weights(obj: Any) -> Layers:
    """Returns (vertices, 2) for each vertex group: the weight, and 1 for a member."""
    if not (names := obj.vertex_groups.keys()):
        return {}
    vertices = obj.data.vertices
    rows = [(g.group, index, g.weight) for index, vertex in enumerate(vertices) for g in vertex.groups]
    group, member, weight = np.array([row for row in rows if row[0] < len(names)]).reshape(-1, 3).T
    weights = np.zeros((len(names), len(vertices), 2), np.float32)
    weights[group.astype(int), member.astype(int)] = np.column_stack([weight, np.ones_like(weight)])
    return dict(zip((WEIGHT + name for name in names), weights, strict=True))


def corner_normals(mesh: Any) -> NDArray[Any]:
    """Returns the (corners, 3) normals that the mesh is shaded with."""
    return column(mesh.corner_normals, "vector", np.float32, 3)


def write_layer(obj: Any, key: str, values: NDArray[Any]) -> None:
    """Writes one layer that is no shape key. Its vertex group must be there; an attribute is added."""
    mesh, (kind, domain, name) = obj.data, key.split(" ", 2)
    if kind == "WEIGHT":
        group, members = obj.vertex_groups[name], np.flatnonzero(values[:, 1])
        group.remove(range(len(values)))
        add = group.add
        for member, weight in zip(members.tolist(), values[members, 0].tolist(), strict=True):
            add([member], weight, "REPLACE")
    elif kind == "NORMAL" and mesh.has_custom_normals and not values.any(axis=1).all():
        # Blender's setter would take a zero for the normal that is there. Only a closed solid has any yet.
        write_normals(mesh, values, attribute(mesh, "sharp_edge", len(mesh.edges), False))
    elif kind == "NORMAL":
        mesh.normals_split_custom_set(values.tolist())
    elif kind == "FLAG":
        getattr(mesh, _ELEMENTS[domain]).foreach_set(name, values)
    elif kind == "SKIN":
        if not mesh.skin_vertices:  # only BMesh can add the layer
            carrier: Any = bmesh.new()
            carrier.from_mesh(mesh)
            carrier.verts.layers.skin.verify()
            carrier.to_mesh(mesh)
        mesh.skin_vertices[0].data.foreach_set(name, values.ravel())
    elif kind == "STRING":
        for each, value in zip(mesh.attributes.new(name, kind, domain).data, values.tolist(), strict=True):
            each.value = value
    else:
        write_attribute(mesh, name, kind, domain, values)
