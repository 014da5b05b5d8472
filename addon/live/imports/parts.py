"""Which object shows which part of a model. Parts that appear get objects, and those that go lose theirs.

An import lists the parts that it has had. One that is listed and has no object was deleted, and stays away.
An object whose part has gone waits for it, empty, if the user has changed it.
"""

from __future__ import annotations

import json
import re
from collections import Counter
from contextlib import suppress
from typing import Any, NamedTuple

import bpy

from ...core.model.errors import OutlineError
from ...core.model.wording import counted, how_to_set
from ...formats.model import Model, ModelObject
from ...scene.names import plain_name
from ...scene.objects import remove_objects
from .. import registry
from ..settings import is_from_library
from . import changes, stored
from .matching import box_in, matched
from .models import PlacedModel
from .paints import Paints
from .recipes import ImportRecipe
from .sharing import is_animated, last_edited

MOST_PARTS = 2000  # every change rebuilds them all, at about a millisecond each
_LIST_MEGABYTES = 100  # far more than so many names need
_WAITING = "\nwaiting"  # ends the key of a part that has gone, as another may take that key
_NUMBERED = re.compile(r"^(Feature \d+)?\n\d*\b|\n.*\n")  # the keys of shapes without a name of their own

_leaving: list[Any] = []  # to be removed once the handler has done with them


class _PartList(NamedTuple):
    """Holds the parts that an import has had, and the file and the `parts` setting that gave them."""

    file: str
    grouping: str
    keys: list[str]
    boxes: dict[str, list[float]]


def by_key(model: Model) -> dict[str, ModelObject]:
    """Returns a model's objects, each under its name and suffix, and a number where those repeat."""
    found, seen = {}, Counter[str]()
    for each in model.objects:
        seen[key := plain_name(each.name) + "\n" + ("" if each.name else each.suffix)] += 1
        found[key if seen[key] == 1 else f"{key}\n{seen[key]}"] = each
    return found


def check_count(model: Model) -> None:
    """Refuses a model of more objects than can stay editable."""
    if (count := len(model.objects)) > MOST_PARTS:
        cause = f"it would be {count:,} objects, and the limit for a live import is {MOST_PARTS:,}"
        raise OutlineError(f"{cause}; {how_to_set('parts', 'one')}")


def arrange(
    parts: list[Any], recipe: ImportRecipe, model: PlacedModel, paints: Paints, may_change: bool
) -> tuple[dict[Any, str], list[Any]]:
    """Returns the key of each object that stays or is new, and those that are reassigned to another part.

    Unless it `may_change` the scene, which neither a render nor a library can, that stays as it is.
    """
    objects, listed = by_key(model), _listed(parts[0])
    grouping = "ONE" if recipe.options.merges else recipe.settings.parts
    now = _PartList(recipe.file.digest, grouping, list(objects), {})
    if now[:3] == listed[:3] or not objects:
        return {obj: obj.earclip.part for obj in parts}, []
    now.boxes.update({key: box_in(model, each.fill) for key, each in objects.items() if each.fill})
    main = _main(parts)
    keys, free, reassigned = _matches(parts, main, listed, now)
    if not may_change or is_from_library(main):
        if free:
            cause = "a library has no object for" if may_change else "a render cannot add an object for"
            model.warnings.append(f"{cause} {counted(len(free), 'part')} of it")
        return keys, reassigned

    is_regrouped = grouping != listed.grouping
    staying = [obj for obj in parts if keys[obj] in objects]
    spare = [] if is_animated(parts) else [obj for obj in parts if keys[obj] not in objects]

    def expendable(some: list[Any]) -> list[Any]:
        some = [obj for obj in some if not paints.would_lose(obj, staying, is_regrouped)]
        return changes.unchanged(some, parts, main)

    leaving = expendable(spare)
    if main in leaving and (now.file == listed.file or not staying):
        # The user may be dragging one of its sliders, so another object goes in its place.
        leaving.remove(main)
        for other in expendable([obj for obj in staying if changes.are_alike(obj, main)])[:1]:
            keys[main], staying[staying.index(other)] = keys[other], main
            leaving.append(other)
            reassigned.append(main)
    for obj in leaving:
        del keys[obj]
        obj.name = obj.data.name = f"Earclip {obj.session_uid}"  # which leaves its name to another
    _leaving.extend(leaving)
    pattern = main if is_regrouped else changes.plainest(staying or [main])
    for obj, key in keys.items():
        if key in objects:
            has_new_name = key != obj.earclip.part and not _is_numbered(key, grouping)
            renames = obj in reassigned or (has_new_name and changes.is_plain(obj))
            changes.describe(obj, model, objects[key], renames)
        obj.earclip.part = key
    added = {_added(pattern, key, model, objects[key]): key for key in free}
    _link_beside(list(added), pattern)
    _note_list([*keys, *added], now)
    return keys | added, [*reassigned, *added]


def _is_numbered(key: str, grouping: str) -> bool:
    return grouping == "SHAPE" and bool(_NUMBERED.search(key))


def _main(parts: list[Any]) -> Any:
    """Returns the part whose settings were last edited, or else the active one."""
    active = getattr(bpy.context, "object", None)
    return max(parts, key=lambda obj: (obj.session_uid in last_edited, obj == active))


def _matches(
    parts: list[Any], main: Any, listed: _PartList, now: _PartList
) -> tuple[dict[Any, str], list[str], list[Any]]:
    """Returns each object's new key, the keys that need an object, and the objects that are reassigned.

    It adds to the boxes of `now` the parts that the user has deleted, and the numbered ones that wait.
    """
    old = listed.boxes if now.grouping == listed.grouping else {}
    numbered = {key for key in old if _is_numbered(key, now.grouping)}
    held = {obj.earclip.part for obj in parts}
    old = {key: box for key, box in old.items() if key in held or _WAITING not in key}
    renamed = matched(old, now.boxes, numbered)
    deleted = {renamed.get(key, key): box for key, box in old.items() if key not in held}
    now.boxes.update(deleted | now.boxes)
    taken = {*renamed.values(), *deleted}
    free = dict.fromkeys(key for key in now.keys if key not in taken)
    keys = {obj: renamed[obj.earclip.part] for obj in parts if obj.earclip.part in renamed}
    reassigned = []
    for obj in [obj for obj in parts if obj not in keys and obj.earclip.part not in old]:
        if (key := obj.earclip.part.partition(_WAITING)[0]) in free:  # it was kept for this part
            del free[key]
            keys[obj] = key
            reassigned.append(obj)
    # The main one takes a new part if all are new, or if its own setting has ended the part that it had.
    is_reused = not keys or (now.file == listed.file and changes.is_plain(main))
    if main not in keys and free and (is_reused or not old):
        del free[key := next(iter(free))]
        keys[main] = key
        reassigned.append(main)
    for obj in [obj for obj in parts if obj not in keys]:
        keys[obj] = key = obj.earclip.part
        if _WAITING not in key:
            while keys[obj] in held:  # another may wait under the same number
                keys[obj] += _WAITING
            held.add(keys[obj])
        if key in numbered:  # its number will not tell its shape, if that returns
            now.boxes[keys[obj]] = old[key]
    return keys, list(free), reassigned


def remove_left() -> None:
    """Removes the objects whose parts have gone."""
    if _leaving:
        lists = {obj.earclip.known_parts for obj in _leaving}
        for obj in _leaving:
            registry.discard(obj)
        remove_objects(_leaving)
        _leaving.clear()
        for text in lists:
            stored.release(text)


def _listed(obj: Any) -> _PartList:
    """Returns an import's stored list of parts, or an empty one if that is lost."""
    with suppress(OutlineError):
        if text := obj.earclip.known_parts:
            return _PartList(*json.loads(stored.load(text, _LIST_MEGABYTES)))
    return _PartList("", "", [], {})


def _note_list(parts: list[Any], listed: _PartList) -> None:
    before, text = parts[0].earclip.known_parts, stored.store(json.dumps(listed).encode())
    for obj in parts:
        obj.earclip.known_parts = text
    stored.release(before)


def _added(pattern: Any, key: str, model: Model, each: ModelObject) -> Any:
    """Returns the object of a new part, which has the settings, the place and the modifiers of another."""
    obj = pattern.copy()
    obj.data = bpy.data.meshes.new("Earclip")
    obj.earclip.part = key
    onto = obj.earclip.onto
    if onto and onto.parent == pattern and obj.earclip.last_parent == onto.name:
        # The other has just ceased to be merged, and is about to be its target's child again.
        space = pattern.matrix_world @ pattern.matrix_basis.inverted_safe()
        obj.parent, obj.matrix_parent_inverse = onto, onto.matrix_world.inverted_safe() @ space
    changes.forget_description(obj)
    changes.describe(obj, model, each, renames=True)
    registry.add(obj)
    return obj


def _link_beside(added: list[Any], pattern: Any) -> None:
    for collection in pattern.users_collection if added else ():
        for obj in added:
            collection.objects.link(obj)
    if added and pattern.visible_get() and pattern.select_get():  # so that G goes on moving the whole
        for obj in added:
            obj.select_set(True)
