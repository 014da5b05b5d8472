"""What a merged mesh keeps of its target, read from and written to Blender's meshes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.base.arrays import Bools, Floats, changes, where
from .attributes import LAYOUTS, column, read_attribute, write_attribute, write_seams
from .normals import CUSTOM_NORMAL, HAS_ANGLES, write_normals_at
from .target import SEAM, SHARP_EDGE, Attribute, TargetLayers


def read_target_layers(mesh: Any, groups: Sequence[str]) -> TargetLayers:
    """Returns the attributes and the shading of a mesh, and the weights in its vertex `groups`."""
    edges, attributes = read_attribute(mesh.attributes[".corner_edge"]), {}
    for each in mesh.attributes:
        name = SEAM if each.name == f".{SEAM}" else each.name  # as Blender 4 calls it
        if not name.startswith(".") and name != "position" and each.data_type in LAYOUTS:
            values = read_attribute(each)
            values = values.take(edges, axis=0) if each.domain == "EDGE" else values
            attributes[name] = Attribute(each.data_type, each.domain, values)
    maps = mesh.uv_layers
    active = maps.active or next(iter(maps), None)
    rendered = next((each for each in maps if each.active_render), active)
    return TargetLayers(
        attributes,
        _read_weights(mesh, groups),
        column(mesh.corner_normals, "vector", np.float32, 3),
        np.zeros(len(mesh.vertices), np.bool_),
        mesh.has_custom_normals,
        (active.name, rendered.name) if active and rendered else (),
        (mesh.attributes.active_color_name, mesh.attributes.default_color_name),
        (mesh.texspace_location[:], mesh.texspace_size[:]),
    )


def _read_weights(mesh: Any, groups: Sequence[str]) -> dict[str, Floats]:
    weights = np.full((len(groups), len(mesh.vertices)), np.nan, np.float32)
    for index, vertex in enumerate(mesh.vertices if groups else ()):  # Blender has no bulk access to them
        for member in vertex.groups:
            if member.group < len(groups):
                weights[member.group, index] = member.weight
    return dict(zip(groups, weights, strict=True))


def write_target_layers(mesh: Any, layers: TargetLayers) -> None:
    """Gives a new mesh, which has its edges, all the layers but the weights."""
    edges, is_sharp = read_attribute(mesh.attributes[".corner_edge"]), np.zeros(len(mesh.edges), np.bool_)
    for name, (kind, domain, values) in layers.attributes.items():
        if domain == "EDGE":  # either of its faces may know the value
            known = where(values.reshape(len(values), -1).any(axis=1))
            by_corner, values = values, np.zeros((len(mesh.edges), *values.shape[1:]), values.dtype)
            values[edges[known]] = by_corner[known]
        if name == SEAM:
            write_seams(mesh, values)
        elif name == SHARP_EDGE:
            is_sharp = values
        elif name != CUSTOM_NORMAL:
            write_attribute(mesh, name, kind, domain, values)
    _write_normals(mesh, layers, is_sharp)
    if layers.uv_maps:
        active, rendered = (mesh.uv_layers[name] for name in layers.uv_maps)
        mesh.uv_layers.active, rendered.active_render = active, True
    mesh.attributes.active_color_name, mesh.attributes.default_color_name = layers.colors
    mesh.use_auto_texspace = False  # or an embossing would stretch a procedural texture
    mesh.texspace_location, mesh.texspace_size = layers.texture_space


def _write_normals(mesh: Any, layers: TargetLayers, is_sharp: Bools) -> None:
    """Sets the normals that have changed, and leaves the others in the form that the target has."""
    own, others = layers.attributes.get(CUSTOM_NORMAL), None
    if layers.has_custom_normals and not HAS_ANGLES:
        others = layers.normals
    elif own and own.kind == "INT16_2D":
        others = own.values
    write_normals_at(mesh, layers.normals, layers.is_changed, is_sharp, others)
    if HAS_ANGLES and own and own.kind == "FLOAT_VECTOR":  # these free normals have no frames to be set in
        mesh.attributes.remove(mesh.attributes[CUSTOM_NORMAL])
        write_attribute(mesh, CUSTOM_NORMAL, own.kind, "CORNER", layers.normals)


def write_weights(obj: Any, layers: TargetLayers) -> None:
    """Puts the vertices of an object's new mesh into the target's vertex groups."""
    for name, weights in layers.weights.items():
        group = obj.vertex_groups.get(name) or obj.vertex_groups.new(name=name)
        members = where(~np.isnan(weights))
        members = members[weights[members].argsort()]
        for alike in np.split(members, where(changes(weights[members]))[1:]) if len(members) else ():
            group.add(alike.tolist(), weights.item(alike[0]), "REPLACE")
