"""What the user has changed in a part's object, found by comparing it with what Earclip gave it."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np
from bpy.types import Collection, Scene

from ...formats.model import Model, ModelObject
from ...scene.marks import GROUPS
from ...scene.model import MAP_ORIGIN
from ...scene.names import plain_name, set_properties
from .. import edits, wiring
from ..work import has_work

_OF_THE_PANEL = ("is_active", "active", "show_expanded", "is_override_data", "is_valid")


def describe(obj: Any, model: Model, each: ModelObject, renames: bool) -> None:
    """Gives an object the name and the properties of its part, where the user has not set others."""
    given, properties = _given(obj), dict[str, Any]()
    if renames and given.get("name", obj.name) == obj.name:
        obj.name = obj.data.name = plain_name(model.name_of(each))
        given["name"] = obj.name
    set_properties(properties, each.properties)
    before = given.get("properties", {})
    for name in before | properties:
        if obj.get(name) == before.get(name):
            obj.pop(name, None)
            if name in properties:
                obj[name] = properties[name]
    if "place" not in given:
        given |= {"place": _place_of(obj), "setup": _setup_of(obj)}
    obj.earclip.given = json.dumps(given | {"properties": properties})


def note_map_origin(obj: Any, model: Model) -> None:
    """Notes on an object the origin of the map that it now shows, if any, for later maps to line up with."""
    if not model.map_origin:
        obj.pop(MAP_ORIGIN, None)
    elif dict(obj.get(MAP_ORIGIN, {})) != model.map_origin:
        obj[MAP_ORIGIN] = dict(model.map_origin)


def forget_description(obj: Any) -> None:
    """Takes from a copy the properties of the part that its original shows."""
    for name in _given(obj).get("properties", ()):
        obj.pop(name, None)
    obj.earclip.given = ""


def is_plain(obj: Any) -> bool:
    """Returns whether the user has added nothing to an object, and has neither renamed nor hidden it."""
    given = _given(obj)
    properties = {name: value for name, value in obj.items() if not name.startswith(("earclip", "cycles"))}
    is_same = (obj.name, properties, _setup_of(obj)) == tuple(map(given.get, ("name", "properties", "setup")))
    has_nodes = any(modifier.type == "NODES" for modifier in obj.modifiers)  # whose inputs are not compared
    return is_same and not has_nodes


def are_alike(one: Any, other: Any) -> bool:
    """Returns whether two parts have the same place, animation, modifiers and the like."""
    return (_place_of(one), _setup_of(one)) == (_place_of(other), _setup_of(other))


def plainest(parts: list[Any]) -> Any:
    """Returns the part that the user has changed least, as the pattern for a new one."""
    places = Counter(map(_place_of, parts))
    return max(parts, key=lambda obj: (is_plain(obj), places[_place_of(obj)], not _has_moved(obj)))


def unchanged(spare: list[Any], parts: list[Any], main: Any) -> list[Any]:
    """Returns those of the spare parts whose object and mesh hold nothing of the user's."""
    if not spare:
        return []
    users = bpy.data.user_map(subset=[main, *spare])  # type: ignore[call-arg]
    homes = {user for user in users[main] if isinstance(user, Collection | Scene)}
    # To have moved along with a part that stays, or with most of them, is no change.
    places = {*map(_place_of, set(parts) - set(spare))}
    places |= {place for place, count in Counter(map(_place_of, parts)).items() if 2 * count > len(parts)}
    return [
        obj
        for obj in spare
        if is_plain(obj)
        and users[obj] == homes
        and (not _has_moved(obj) or _place_of(obj) in places)
        and obj.data.users == 1
        and not (edits.is_in_use(obj) or edits.was_edited(obj) or has_work(obj))
    ]


def _given(obj: Any) -> dict[str, Any]:
    return dict(json.loads(obj.earclip.given or "{}"))


def _place_of(obj: Any) -> str:
    rows = (*obj.matrix_basis, *obj.earclip.frame)
    return edits.sha1(repr([obj.parent and obj.parent.name, *(row[:] for row in rows)]).encode())


def _has_moved(obj: Any) -> bool:
    return bool(_place_of(obj) != _given(obj).get("place"))


def _setup_of(obj: Any) -> str:
    """Returns a digest of an object's animation, modifiers and the like. A new part has those of another."""
    animation = obj.animation_data
    action = animation and animation.action
    setup = [
        action and action.name,
        [
            (curve.data_path, len(curve.keyframe_points))
            for curve in wiring.animating_curves(obj)
            if not wiring.is_own_driver(curve)
        ],
        [
            [*_values(each)]
            for each in (*obj.modifiers, *obj.constraints, obj.rigid_body)
            if each and getattr(each, "name", "") != wiring.MODIFIER
        ],
        sorted(set(obj.vertex_groups.keys()) - set(GROUPS)),
        obj.hide_render,
        obj.hide_viewport,
    ]
    return edits.sha1(repr(setup).encode())


def _values(struct: Any) -> Iterator[Any]:
    for prop in struct.bl_rna.properties:
        if not (prop.is_readonly or prop.identifier in _OF_THE_PANEL):
            value = getattr(struct, prop.identifier)
            if prop.type == "POINTER":
                yield getattr(value, "name", None)
            else:
                yield sorted(value) if isinstance(value, set) else np.array(value).tolist()
