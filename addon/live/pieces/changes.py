"""Whether the user has changed a piece: in its shape, which no rebuild can keep, or in any way."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import bpy

from .. import edits, wiring
from ..settings import PROPERTY
from ..work import is_as_noted
from ..writing import scratch_object
from .placing import is_animated, was_moved, was_renamed

# The properties of an object that Earclip or Blender set, by how their names begin.
_NOT_THE_USERS = (
    "name",
    "data",
    "parent",
    "matrix",
    "location",
    "rotation_",
    "scale",
    "dimensions",
    "active_",
)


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
    places = set(result.users_collection)
    data: Any = bpy.data
    users = data.user_map(subset=[record.object for record in records])
    with scratch_object() as fresh:
        defaults = _settings_of(fresh)
    return [
        record
        for record in records
        if all(
            user == result or user in places or isinstance(user, bpy.types.Scene)
            for user in users[record.object]
        )
        and _settings_of(record.object) == defaults
    ]


def _has_work(record: Any) -> bool:
    child, mesh = record.object, record.object.data
    if record.has_own_materials or was_moved(record) or was_renamed(record) or is_edited(child):
        return True
    added = (
        *(is_animated(child), child.rigid_body, child.asset_data, child.hide_get()),
        *(mesh.animation_data, mesh.shape_keys, mesh.earclip.work, mesh.users > 1),
        *({*block.keys()} - {PROPERTY, "cycles"} for block in (child, mesh)),  # which Blender 4 lists too
        *(modifier.name != wiring.MODIFIER for modifier in child.modifiers),
    )
    return any(added) or not is_as_noted(child)


def _settings_of(obj: Any) -> list[Any]:
    """Returns the values that can be set on an object, such as its colour and its visibility."""
    return [
        getattr(obj, each.identifier)[:]
        if getattr(each, "is_array", False)
        else getattr(obj, each.identifier)
        for each in obj.bl_rna.properties
        if not (each.is_readonly or each.identifier.startswith(_NOT_THE_USERS))
    ]
