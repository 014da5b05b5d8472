"""The names and roles of a live mesh's UV maps, which pass through its notes since an empty mesh has none."""

from __future__ import annotations

from collections.abc import Container
from typing import Any

from .layers import UV


def remember(mesh: Any) -> None:
    """Note the maps as the user has left them."""
    if not mesh.polygons:
        return
    notes = mesh.earclip
    maps = [(layer.name, layer.active, layer.active_render) for layer in mesh.uv_layers]
    noted = [(each.name, each.active, each.active_render) for each in notes.uv_maps]
    first = noted[0][0] if noted else "UVMap"
    if notes.built_without_uvs and first not in mesh.uv_layers:  # its place stays free for Earclip's own map
        maps.insert(0, (first, False, False))
    if maps != noted:
        notes.uv_maps.clear()
        for values in maps:
            each = notes.uv_maps.add()
            each.name, each.active, each.active_render = values


def restore(mesh: Any, notes: Any, edited: Container[str]) -> bool:
    """Give a new mesh its maps, each a copy of Earclip's. Returns whether that added or renamed any.

    Without UVs from Earclip, the first map is left out unless its key is among the `edited` layers.
    """
    layers, maps = mesh.uv_layers, notes.uv_maps[:]
    notes.built_without_uvs = not layers
    if not maps or layers.keys() == [each.name for each in maps]:
        return False
    if layers:
        layers[0].name = maps[0].name
    for each in maps if not layers and UV + maps[0].name in edited else maps[1:]:
        if not (layer := layers.new(name=each.name)):
            break  # Blender allows eight
        if each.active:
            layer.active = True
        if each.active_render:
            layer.active_render = True
    return True
