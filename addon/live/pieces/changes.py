"""Whether the user has changed a piece: in its shape, which no rebuild can keep, or in any way."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ...scene.marks import GROUPS
from .. import edits, wiring
from ..settings import PROPERTY
from ..work import is_as_noted
from ..writing import scratch_object
from .placing import is_animated, was_moved, was_renamed

# The properties that Earclip or Blender set, or that `_has_work` judges in another way.
_NOT_COMPARED = {
    *("name", "data", "parent", "location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle"),
    *("scale", "dimensions", "rna_type", "library_weak_reference", PROPERTY),
}
_NOT_COMPARED_PREFIXES = ("matrix_", "active_", "texspace_", "uv_layer_")


def is_edited(child: Any) -> bool:
    """Returns whether a piece's object, if it has one, holds a shape that a rebuild would lose."""
    if not child:
        return False
    if child.type != "MESH" or any(each.type == "MULTIRES" and each.total_levels for each in child.modifiers):
        return True
    noted = edits.noted_digests(child.data)
    return edits.is_in_use(child) or noted != edits.mesh_digests(child.data, noted.recipe)[0]


def untouched(result: Any, records: Sequence[Any]) -> list[Any]:
    """Returns the records whose objects are as Earclip left them, and are used by nothing but the result."""
    records = [record for record in records if not _has_work(record)]
    if not records:
        return []
    with scratch_object() as fresh:
        wiring.add_modifier(fresh)
        defaults = _all_settings(fresh)
    data: Any = bpy.data
    users = data.user_map(subset=[record.object for record in records])
    collections = set(result.users_collection)

    def is_unused(child: Any) -> bool:
        own = set(child.users_collection)
        # A scene is listed for each object in it, so only the count of users tells that it refers to one.
        others = (user for user in users[child] - own - {result} if not isinstance(user, bpy.types.Scene))
        return own <= collections and child.users <= len(own) + 1 and not any(others)

    return [each for each in records if is_unused(each.object) and _all_settings(each.object) == defaults]


def _has_work(record: Any) -> bool:
    """Returns whether the user has moved, named or edited a piece, or has added anything to it."""
    child, mesh = record.object, record.object.data
    if record.has_own_materials or was_moved(record) or is_edited(child):
        return True
    added = (
        *(was_renamed(block, record) for block in (child, mesh)),
        *({*block.keys()} - {*block.bl_rna.properties.keys()} for block in (child, mesh)),
        *(group.name not in GROUPS for group in child.vertex_groups),
        *(uv_map.name != "UVMap" for uv_map in mesh.earclip.uv_maps),
        *(is_animated(child), child.hide_get(), mesh.shape_keys, mesh.earclip.work, mesh.users > 1),
    )
    return any(added) or not is_as_noted(child)


def _all_settings(obj: Any) -> list[Any]:
    return [_settings(each) for each in (obj, obj.data, *obj.modifiers)]


def _settings(struct: Any, depth: int = 1) -> dict[str, Any]:
    """Returns what can be set on a struct and on those in it, such as an object's Line Art or force field."""
    found = {}
    for each in struct.bl_rna.properties:
        name = each.identifier
        if name in _NOT_COMPARED or name.startswith(_NOT_COMPARED_PREFIXES):
            continue
        if not each.is_readonly:
            value = getattr(struct, name)
            found[name] = np.ravel(value).tolist() if getattr(each, "is_array", False) else value
        elif (
            each.type == "POINTER" and depth and not isinstance(inner := getattr(struct, name), bpy.types.ID)
        ):
            found[name] = inner and _settings(inner, depth - 1)
    return found
