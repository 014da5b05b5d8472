"""The names and roles of a live mesh's vertex groups, UV maps and colour attributes.

They are the user's to change, and pass through the notes, since an emptied mesh forgets them.
"""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import Any

from ..scene.marks import GROUPS
from .layers import UV


def present_names(noted: list[str], now: list[str]) -> list[str]:
    """Returns the present name for each noted one. It was renamed if a new name stands in its place."""
    return [
        now[index] if name not in now and index < len(now) and now[index] not in noted else name
        for index, name in enumerate(noted)
    ]


def marked_groups(obj: Any) -> Sequence[str]:
    """Returns the present name for each of `GROUPS`."""
    if not (noted := obj.data.earclip.vertex_groups):
        return GROUPS
    now = present_names([each.name for each in noted], obj.vertex_groups.keys())
    names = {each.mark: name for each, name in zip(noted, now, strict=True)}
    return [names.get(mark, mark) for mark in GROUPS]


def note_groups(obj: Any, marked: Sequence[str] = GROUPS) -> None:
    """Notes the object's vertex groups, of which the `marked` stand for `GROUPS`."""
    noted, marks = obj.data.earclip.vertex_groups, dict(zip(marked, GROUPS, strict=True))
    noted.clear()
    for group in obj.vertex_groups:
        each = noted.add()
        each.name, each.mark = group.name, marks.get(group.name, "")


def note_roles(mesh: Any) -> None:
    """Notes the UV maps as the user has left them, and the colours that are painted and rendered."""
    notes, attributes = mesh.earclip, mesh.attributes
    notes.active_color, notes.default_color = attributes.active_color_name, attributes.default_color_name
    if notes.is_merged:  # its maps are the target's
        return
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


def restore_uv_maps(mesh: Any, notes: Any, edited: Container[str]) -> None:
    """Gives a new mesh the noted UV maps, each a copy of Earclip's.

    Without UVs from Earclip, the first map is left out unless its key is among the `edited` layers.
    """
    layers, maps = mesh.uv_layers, notes.uv_maps[:]
    notes.built_without_uvs = not layers
    if not maps or layers.keys() == [each.name for each in maps]:
        return
    if layers:
        layers[0].name = maps[0].name
    for each in maps if not layers and UV + maps[0].name in edited else maps[1:]:
        if not (layer := layers.new(name=each.name)):
            break  # Blender allows eight
        if each.active:
            layer.active = True
        if each.active_render:
            layer.active_render = True
