"""The user's shading and UV map names, which are carried from one build of a live mesh to the next.

They pass through the mesh's notes, since a mesh that has shrunk to nothing can hold neither.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from ..scene.attributes import column

_UNIFORM = ("FLAT", "SMOOTH")


def remember(mesh: Any) -> None:
    """Note what the user has changed since the last build."""
    if not mesh.polygons:
        return
    notes, shading = mesh.earclip, _shading(mesh)
    if shading != notes.user_shading:
        notes.user_shading = shading if shading in _UNIFORM and shading != notes.built_shading else ""

    maps = [(layer.name, layer.active, layer.active_render) for layer in mesh.uv_layers]
    noted = [(each.name, each.active, each.active_render) for each in notes.uv_maps]
    if notes.built_without_uvs:  # the first place stays free for Earclip's own map
        maps.insert(0, (noted[0][0] if noted else "UVMap", False, False))
    if maps != noted:
        notes.uv_maps.clear()
        for values in maps:
            each = notes.uv_maps.add()
            each.name, each.active, each.active_render = values


def note_built(mesh: Any, notes: Any) -> None:
    """Note how Earclip itself has shaded and mapped a newly written mesh."""
    notes.built_shading, notes.built_without_uvs = _shading(mesh), not mesh.uv_layers


def note_first_release(obj: Any) -> None:
    """That release made no such notes. It smoothed a solid's walls, and nothing else."""
    notes, settings = obj.data.earclip, obj.earclip
    notes.built_shading = "MIXED" if settings.thickness else "FLAT"
    notes.built_without_uvs = settings.uv == "NONE"


def restore(mesh: Any, notes: Any) -> None:
    """Give a newly written mesh what was remembered. Each further UV map is a copy of the first."""
    note_built(mesh, notes)
    if notes.user_shading:
        (mesh.shade_smooth if notes.user_shading == "SMOOTH" else mesh.shade_flat)()
    layers, maps = mesh.uv_layers, notes.uv_maps[:]
    if maps and layers and layers[0].name != maps[0].name:
        layers[0].name = maps[0].name
    for each in maps[1:]:
        if not (layer := layers.new(name=each.name)):
            break  # Blender allows eight
        if each.active:
            layer.active = True
        if each.active_render:
            layer.active_render = True


def _shading(mesh: Any) -> str:
    sharp = mesh.attributes.get("sharp_face")
    flat_faces = np.count_nonzero(column(sharp.data, "value", np.bool_)) if sharp else 0
    return "SMOOTH" if not flat_faces else "FLAT" if flat_faces == len(mesh.polygons) else "MIXED"
