"""Live fills that move by themselves, and carry their sources along as children.

A source belongs to one such result, so a duplicate gets a copy. When the result goes, a source that the
user lent to it comes back, and one that Earclip made goes too. A merged result also carries its target.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ..scene.attributes import column
from ..scene.objects import hide_objects
from . import wiring
from .kinds import links_of
from .settings import PROPERTY, erase, has_target, is_from_library, is_live, notes_of

LENT, OWNED = "LENT", "OWNED"

_seen: set[int] = set()  # by session_uid, which outlasts undo, all that has been carried in this file


def carry(result: Any, role: str = LENT) -> bool:
    """Returns whether a new live fill now carries its sources. If one cannot be moved, it stays pinned."""
    links = _carried_links(result)
    if not (_is_invertible(result) and all(_can_move(link.object, result) for link in links)):
        return False
    if _is_carried(links[0].object) and result.parent == links[0].object.parent:
        _set_parent(result, result.parent.parent)  # it is no part of the earlier result
    result.earclip.carries = True
    wiring.unpin(result)
    for link in links:
        if _is_carried(link.object):
            _copy_for(result, link, shares_data=True)  # so that both fills still follow one outline
        else:
            _adopt(result, link.object, role)
    return True


def update(result: Any) -> None:
    """Makes a result carry the sources that it has now, and notes where they stand."""
    if not result.earclip.carries or is_from_library(result):
        return
    links = _carried_links(result)
    for link in links:
        source = link.object
        if source.parent == result and _is_marked(source):
            _note(source)
        elif _is_carried(source):
            _copy_for(result, link)
        elif _is_invertible(result) and _can_move(source, result):
            _adopt(result, source, LENT)
            if source == result.earclip.onto:
                hide_objects([source])
    target = result.earclip.onto
    if target and target.parent == result and _is_marked(target) and not _carries_target(result):
        _give_back(target)


def tidy(results: Iterable[Any]) -> None:
    """Lets go of whatever none of the live `results` carries any more, and keeps the rest beside them."""
    if not _seen:
        return
    collections = _collections_by_uid()
    carried = set()
    for result in results:
        if is_live(result) and result.earclip.carries and (places := collections.get(result.session_uid)):
            for source in (link.object for link in _carried_links(result) if link.object.parent == result):
                carried.add(source.session_uid)
                if source.hide_render and not is_from_library(result):
                    _move(source, collections[source.session_uid], places)
    uids = column(bpy.data.objects, "session_uid", np.int32)
    loose = np.flatnonzero(np.isin(uids, list(_seen - carried)))
    everything = bpy.data.objects[:] if len(loose) else []
    for source in [everything[position] for position in loose]:
        if _is_marked(source) and not is_from_library(source):
            _release(source, is_deleted=not (source.parent and collections.get(source.parent.session_uid)))


def is_used() -> bool:
    """Returns whether any result has carried a source since this file was opened."""
    return bool(_seen)


def remember(results: Iterable[Any]) -> None:
    """Starts afresh with what the live `results` of a file that has just been opened carry."""
    _seen.clear()
    for result in results:
        if result.earclip.carries:
            _seen.update(link.object.session_uid for link in _carried_links(result))


def _carries_target(result: Any) -> bool:
    return bool(has_target(result.earclip) and result.earclip.hide_target and notes_of(result).is_merged)


def _carried_links(result: Any) -> list[Any]:
    """Returns the links to what a result is to carry. The first is the one in whose space it is built."""
    links = links_of(result.earclip)
    if has_target(result.earclip):
        links = links[-1:] * _carries_target(result) + links[:-1]
    return [link for link in links if link.object and not link.deleted]


def _is_marked(obj: Any) -> bool:
    return bool(obj.is_property_set(PROPERTY) and obj.earclip.carried_as != "NONE")


def _is_carried(obj: Any) -> bool:
    """Returns whether an object is the child of a result that follows it."""
    parent = obj.parent
    is_held = parent and _is_marked(obj) and is_live(parent)
    return bool(is_held and any(link.object == obj for link in links_of(parent.earclip)))


def _is_invertible(obj: Any) -> bool:
    return bool(obj.matrix_world.determinant())


def _can_move(source: Any, result: Any) -> bool:
    """Returns whether a source can become a result's child without losing what moves it now."""
    if _is_carried(source):
        return True
    if is_from_library(source) or source.rigid_body or not source.matrix_basis.determinant():
        return False
    if source.constraints or (source.parent and source.parent_type != "OBJECT"):
        return False
    kept = [result, result.parent, *(link.object for link in links_of(result.earclip))]
    return source.parent in kept or not any(map(wiring.is_animated, _ancestors(source)))


def _ancestors(obj: Any) -> list[Any]:
    return [obj.parent, *_ancestors(obj.parent)] if obj.parent else []


def _adopt(result: Any, source: Any, role: str) -> None:
    if source in _ancestors(result):  # as a target is of a label that was parented to it
        result.earclip.last_parent = result.parent.name
        _set_parent(result, source.parent)
    if source.parent != result:
        source.earclip.last_parent = source.parent.name if source.parent else ""
    source.earclip.carried_as = role
    is_in_place = source.parent == result.parent and source.matrix_world == result.matrix_world
    if is_in_place and not wiring.is_animated(source):  # exactly, however far from the origin
        source.parent, source.matrix_basis = result, Matrix()
    else:
        _set_parent(source, result)
    if role == OWNED:
        _own(source)
    _seen.add(source.session_uid)
    _note(source)


def _set_parent(obj: Any, parent: Any, space: Matrix | None = None) -> None:
    """Gives an object another parent or none, and keeps the `space` that its transform and keys are in."""
    if space is None:
        space = obj.parent.matrix_world @ obj.matrix_parent_inverse if obj.parent else Matrix()
    obj.parent = parent
    if parent:
        obj.matrix_parent_inverse = parent.matrix_world.inverted_safe() @ space
    elif space != Matrix():
        obj.matrix_basis = space @ obj.matrix_basis


def _note(source: Any) -> None:
    """Notes the space that a source is in, since Blender forgets it when the parent is deleted."""
    space = source.parent.matrix_world @ source.matrix_parent_inverse
    if space.determinant() and space != source.earclip.last_place:  # a title may be scaled up from nothing
        source.earclip.last_place = space
    if source.session_uid not in _seen:  # it was pasted, or duplicated along with its result
        _seen.add(source.session_uid)
        if source.hide_render:
            _own(source)


def _own(source: Any) -> None:
    """Hides a source that Earclip made, in every view layer and from Alt+H."""
    source.earclip.carried_as = OWNED
    source.hide_viewport = source.hide_render = True
    _seen.add(source.session_uid)


def _copy_for(result: Any, link: Any, shares_data: bool = False) -> None:
    """Points a result's link at a hidden copy of the object that another result carries."""
    source = link.object
    copy = source.copy()
    if source.data and source.type != "EMPTY" and not shares_data:
        copy.data = source.data.copy()
    if shares_data:
        _set_parent(copy, result)
    else:
        copy.parent, copy.matrix_parent_inverse = result, source.matrix_parent_inverse
    for collection in _editable(result.users_collection):
        collection.objects.link(copy)
    _own(copy)
    _note(copy)
    link.object = copy
    if is_live(copy):
        update(copy)


def _editable(collections: Sequence[Any]) -> list[Any]:
    """Returns the collections that a source can be put in. That of the rigid bodies would make it one."""
    scenes: Any = bpy.data.scenes
    simulated = [scene.rigidbody_world.collection for scene in scenes if scene.rigidbody_world]
    return [each for each in collections if not is_from_library(each) and each not in simulated]


def _collections_by_uid() -> defaultdict[int, list[Any]]:
    found = defaultdict(list)
    for collection in (*bpy.data.collections, *(scene.collection for scene in bpy.data.scenes)):
        for uid in column(collection.objects, "session_uid", np.int32).tolist():
            found[uid].append(collection)
    return found


def _move(source: Any, present: list[Any], wanted: list[Any]) -> None:
    """Puts a hidden source into its result's collections, if the result has left all of the source's."""
    if present and not set(present) & set(wanted) and (wanted := _editable(wanted)):
        for collection in wanted:
            collection.objects.link(source)
        for collection in _editable(present):
            collection.objects.unlink(source)


def _release(source: Any, is_deleted: bool) -> None:
    """Lets go of a source whose result `is_deleted`, has been baked, or follows it no longer."""
    is_finished = is_deleted or not is_live(source.parent)
    is_unused = source.users <= len(source.users_collection) and source.hide_viewport
    if is_finished and is_unused and source.earclip.carried_as == OWNED:
        data = source.data if source.type != "EMPTY" else None
        bpy.data.batch_remove([source, *([data] if data and data.users == 1 else [])])
    else:
        _give_back(source, shows=is_deleted or not is_finished)


def _give_back(source: Any, shows: bool = True) -> None:
    """Returns a source to the parent that it had, at the place to which it was carried."""
    result, settings = source.parent, source.earclip
    parent = bpy.data.objects.get((settings.last_parent, None))
    _set_parent(source, None if parent and source in _ancestors(parent) else parent, settings.last_place)
    if result and is_live(result) and result.earclip.last_parent == source.name:
        _set_parent(result, source)
    if shows:
        source.hide_viewport = source.hide_render = False
        for layer in (layer for scene in source.users_scene for layer in scene.view_layers):
            if source.name in layer.objects:
                source.hide_set(False, view_layer=layer)
    settings.carried_as = "NONE"
    if not is_live(source):
        erase(source)
