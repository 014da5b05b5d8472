"""A mesh's layers as arrays: its attributes, vertex groups, shape keys and custom normals.

A layer's key is its kind, its domain and its name, with spaces between them.
"""

from __future__ import annotations

import zlib
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ..scene.attributes import attribute, column, read_attribute, vectors, write_attribute
from ..scene.normals import CUSTOM_NORMAL, write_normals

Layers = dict[str, NDArray[Any]]

UV, WEIGHT, SHAPE_KEY = "FLOAT2 CORNER ", "WEIGHT POINT ", "SHAPE_KEY POINT "  # each before a name
MATERIALS = "INT FACE material_index"
FLAT, SHARP = "BOOLEAN FACE sharp_face", "BOOLEAN EDGE sharp_edge"
NORMALS = "NORMAL CORNER custom"  # as directions, which is all that Blender 4.2 gives
STORED_NORMALS = "NORMAL CORNER stored"  # as the attribute holds them, which is far quicker to read
_SEAMS = "FLAG EDGE use_seam"  # the attribute's name depends on the version
_FREESTYLE = {"FLAG EDGE use_freestyle_mark": "edges", "FLAG FACE use_freestyle_mark": "polygons"}
# These single out vertices or edges, so they do not spread to what is merely near.
MARKS = {
    *(SHARP, _SEAMS, "BOOLEAN EDGE freestyle_edge", "FLAG EDGE use_freestyle_mark"),
    *("FLOAT EDGE crease_edge", "FLOAT EDGE bevel_weight_edge"),
    *("FLOAT POINT crease_vert", "FLOAT POINT bevel_weight_vert"),
}
ZERO_IF_ABSENT = {*MARKS, *_FREESTYLE, MATERIALS, FLAT}
_NOT_WORK = (".edge_verts", ".corner_", ".select_", ".uv_select_", ".vs.", ".es.", ".hide_")


def read_layers(obj: Any) -> Layers:
    """Returns every layer of a mesh object. Weights are (vertices, 2): the weight, and 1 for a member."""
    mesh, layers = obj.data, {}
    for found in mesh.attributes:
        name, kind = found.name, found.data_type
        if name == "position" or name.startswith(_NOT_WORK):
            continue
        key = {CUSTOM_NORMAL: STORED_NORMALS, "uv_seam": _SEAMS, ".uv_seam": _SEAMS}.get(name)
        values = np.array([each.value for each in found.data]) if kind == "STRING" else read_attribute(found)
        if not name.startswith(".") or values.any():  # Blender adds empty ones as the user looks round
            layers[key or f"{kind} {found.domain} {name}"] = values
    if mesh.has_custom_normals and STORED_NORMALS not in layers:
        layers[NORMALS] = corner_normals(mesh)
    if bpy.app.version < (5, 0):  # from then on they are attributes
        for key, items in _FREESTYLE.items():
            layers[key] = column(getattr(mesh, items), "use_freestyle_mark", np.bool_)
    if names := obj.vertex_groups.keys():
        rows = [(g.group, vertex.index, g.weight) for vertex in mesh.vertices for g in vertex.groups]
        group, member, weight = np.array([row for row in rows if row[0] < len(names)]).reshape(-1, 3).T
        weights = np.zeros((len(names), len(mesh.vertices), 2), np.float32)
        weights[group.astype(int), member.astype(int)] = np.column_stack([weight, np.ones_like(weight)])
        layers.update(zip((WEIGHT + name for name in names), weights, strict=True))
    for block in mesh.shape_keys.key_blocks if mesh.shape_keys else ():
        layers[SHAPE_KEY + block.name] = column(block.data, "co", np.float32, 3) - vectors(mesh, "position")
    return {key: values for key, values in layers.items() if key not in ZERO_IF_ABSENT or values.any()}


def corner_normals(mesh: Any) -> NDArray[Any]:
    return column(mesh.corner_normals, "vector", np.float32, 3)


def write_layer(obj: Any, key: str, values: NDArray[Any]) -> None:
    """Set one layer that is no shape key. Its vertex group must be there; an attribute is added."""
    mesh, (kind, domain, name) = obj.data, key.split(" ", 2)
    if kind == "WEIGHT":
        group, members = obj.vertex_groups[name], np.flatnonzero(values[:, 1])
        group.remove(range(len(values)))
        members = members[np.argsort(values[members, 0], kind="stable")]
        weights, firsts = np.unique(values[members, 0], return_index=True)
        for weight, alike in zip(weights.tolist(), np.split(members, firsts[1:]), strict=False):
            group.add(alike.tolist(), weight, "REPLACE")
    elif kind == "NORMAL" and mesh.has_custom_normals and not values.any(axis=1).all():
        # Blender's setter would take a zero for the normal that is there. Only a closed solid has any yet.
        write_normals(mesh, values, attribute(mesh, "sharp_edge", len(mesh.edges), False))
    elif kind == "NORMAL":
        mesh.normals_split_custom_set(values.tolist())
    elif kind == "FLAG":
        (mesh.edges if domain == "EDGE" else mesh.polygons).foreach_set(name, values)
    elif kind == "STRING":
        for each, value in zip(mesh.attributes.new(name, kind, domain).data, values.tolist(), strict=True):
            each.value = value
    else:
        write_attribute(mesh, name, kind, domain, values)


def checksum(mesh: Any, layers: Layers) -> str:
    """Returns a text that changes with any layer, and with the choice of colour attributes."""
    total = zlib.crc32(repr([sorted(layers), color_roles(mesh)]).encode())
    for key in sorted(layers):
        total = zlib.crc32(layers[key].tobytes(), total)
    return f"{total:08x}"


def color_roles(mesh: Any) -> list[str]:
    """Returns the names of the colour attributes that are painted and rendered."""
    return [mesh.attributes.active_color_name, mesh.attributes.default_color_name]
