"""Live fills that move by themselves, and carry their sources along as children.

A source belongs to one such result, so a duplicate gets a copy. A merged result also carries its target.
When the result is deleted, a source of the user's comes back, and one that Earclip made is deleted too.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np

from ..scene.attributes import column
from ..scene.hierarchy import (
    all_collections,
    ancestors,
    collections_by_uid,
    editable,
    parent_space,
    set_parent,
)
from ..scene.objects import hide_objects
from . import registry, wiring
from .kinds import links_of
from .settings import PROPERTY, erase, has_target, is_from_library, is_live, notes_of

LENT, OWNED = "LENT", "OWNED"  # a source that the user made, and one that Earclip made

_ever_carried: set[int] = set()  # in this file, by session_uid, which outlasts undo


def carry(result: Any, role: str = LENT) -> bool:
    """Makes a new live fill the parent of its sources. Returns False, and does nothing, if it cannot."""
    links = _carried_links(result)
    if not all(_can_carry(result, link.object) for link in links):
        return False
    result.earclip.carries = True
    wiring.unpin(result)
    for link in links:
        if is_carried(source := link.object):  # the copy shares its data, so both fills follow one outline
            copy = source.copy()
            set_parent(copy, result)
            _take_copy(result, link, copy)
        else:
            _adopt(result, source, role)
    return True


def update(result: Any) -> None:
    """Makes a result carry the sources that it has now, and notes where they stand."""
    if not result.earclip.carries or is_from_library(result):
        return
    for link in _carried_links(result):
        source = link.object
        if source.parent == result and _has_role(source):
            _keep_track(source)
        elif is_carried(source):  # the result is a duplicate
            copy = _independent_copy(source)
            copy.parent, copy.matrix_parent_inverse = result, source.matrix_parent_inverse
            _take_copy(result, link, copy)
        elif _can_carry(result, source):
            _adopt(result, source, LENT)
            if source == result.earclip.onto:
                hide_objects([source])
    target = result.earclip.onto
    if target and target.parent == result and _has_role(target) and not _carries_target(result):
        _give_back(target)


def tidy(results: Iterable[Any]) -> None:
    """Lets go of whatever none of the live `results` carries any more, and keeps the rest beside them."""
    if not _ever_carried:
        return
    collections = collections_by_uid(all_collections())
    kept = set()
    for result in (result for result in results if is_live(result) and result.earclip.carries):
        for source in (link.object for link in _carried_links(result) if link.object.parent == result):
            present, wanted = collections[source.session_uid], collections[result.session_uid]
            if present and not wanted and source.earclip.carried_as == LENT:
                continue  # a deleted result stays in the file while something else uses it
            kept.add(source.session_uid)
            if source.hide_render and not is_from_library(result):
                _follow_into(source, present, wanted)
    unwanted = []
    for source in _objects_with(_ever_carried - kept):
        if _has_role(source) and not is_from_library(source):
            is_deleted = not (source.parent and collections[source.parent.session_uid])
            if is_deleted and _is_disposable(source, collections[source.session_uid]):
                data = source.data if source.type != "EMPTY" else None
                unwanted += [source, data] if data and data.users == 1 else [source]
            else:
                _give_back(source, is_baked=not (is_deleted or is_live(source.parent)))
    if unwanted:
        bpy.data.batch_remove(unwanted)


def is_carried(obj: Any) -> bool:
    """Returns whether an object is the child of a result that follows it."""
    parent = obj.parent
    is_held = parent and _has_role(obj) and is_live(parent)
    return bool(is_held and any(link.object == obj for link in links_of(parent.earclip)))


def has_ever_carried() -> bool:
    """Returns whether any result has carried a source since this file was opened."""
    return bool(_ever_carried)


def remember(results: Iterable[Any]) -> None:
    """Starts afresh with what the live `results` of a file that has just been opened carry."""
    _ever_carried.clear()
    for result in results:
        if result.earclip.carries:
            _ever_carried.update(link.object.session_uid for link in _carried_links(result))


def _carries_target(result: Any) -> bool:
    return bool(has_target(result.earclip) and result.earclip.hide_target and notes_of(result).is_merged)


def _carried_links(result: Any) -> list[Any]:
    """Returns the links to what a result is to carry. The first is the one in whose space it is built."""
    links = links_of(result.earclip)
    if has_target(result.earclip):
        *sources, target = links
        links = [target, *sources] if _carries_target(result) else sources
    return [link for link in links if link.object and not link.deleted]


def _has_role(obj: Any) -> bool:
    return bool(obj.is_property_set(PROPERTY) and obj.earclip.carried_as != "NONE")


def _can_carry(result: Any, source: Any) -> bool:
    """Returns whether a source can become a result's child without losing what moves it now."""
    if not result.matrix_world.determinant():
        return False
    if is_carried(source):
        return True
    if is_from_library(source) or source.rigid_body or source.constraints:
        return False
    if not source.matrix_basis.determinant():
        return False
    if (parent := source.parent) and (source.parent_type != "OBJECT" or _is_path(parent)):
        return False
    moves_anyway = [result, result.parent, *(link.object for link in links_of(result.earclip))]
    return parent in moves_anyway or not any(map(wiring.is_animated, ancestors(source)))


def _is_path(obj: Any) -> bool:
    """Returns whether an object is a curve that places its children along itself."""
    return bool(obj.type == "CURVE" and obj.data.use_path)


def _adopt(result: Any, source: Any, role: str) -> None:
    if source in ancestors(result):  # as a target is of a label that was parented to it
        result.earclip.last_parent = result.parent.name
        set_parent(result, source.parent)
    if source.parent != result:
        source.earclip.last_parent = source.parent.name if source.parent else ""
    is_in_place = source.parent == result.parent and source.matrix_world == result.matrix_world
    set_parent(source, result)
    if is_in_place:  # without the rounding of their parent's matrix
        source.matrix_parent_inverse = source.matrix_basis.inverted()
    _start(source, role)


def _independent_copy(source: Any) -> Any:
    """Returns a copy of an object with data and actions of its own, as Duplicate makes it."""
    copy = source.copy()
    blocks = [copy]
    if source.data and source.type != "EMPTY":
        copy.data = source.data.copy()
        blocks += [copy.data, getattr(copy.data, "shape_keys", None)]
    for animation in (block.animation_data for block in blocks if block):
        if animation and animation.action:
            animation.action = animation.action.copy()
    return copy


def _take_copy(result: Any, link: Any, copy: Any) -> None:
    """Points a result's link at its child, the copy of an object that another result carries."""
    for collection in editable(result.users_collection):
        collection.objects.link(copy)
    _start(copy, OWNED)
    link.object = copy
    if is_live(copy):
        registry.invalidate()
        update(copy)


def _start(source: Any, role: str) -> None:
    source.earclip.carried_as = role
    if role == OWNED:  # in every view layer, and from Alt+H
        source.hide_viewport = source.hide_render = True
    _ever_carried.add(source.session_uid)
    _note_place(source)


def _keep_track(source: Any) -> None:
    """Keeps up to date what it takes to give a source back."""
    result, settings = source.parent, source.earclip
    if not wiring.is_animated(result):  # the source is not to come back as small as some frame has it
        _note_place(source)
    if result.parent and settings.last_parent and (settings.last_parent, None) not in bpy.data.objects:
        settings.last_parent = result.parent.name  # it was renamed
    if source.session_uid not in _ever_carried:
        _ever_carried.add(source.session_uid)
        if source.hide_render and not source.hide_get():  # pasting and appending open its eye
            source.hide_viewport = True


def _note_place(source: Any) -> None:
    """Notes the space that a source is in, since Blender forgets it when the parent is deleted."""
    space = parent_space(source)
    if space.determinant() and space != source.earclip.last_place:
        source.earclip.last_place = space


def _follow_into(source: Any, present: list[Any], wanted: list[Any]) -> None:
    """Puts a hidden source into its result's collections, if it is in none of them."""
    if not set(present) & set(wanted) and (wanted := editable(wanted)):
        for collection in wanted:
            collection.objects.link(source)
        for collection in editable(present):
            collection.objects.unlink(source)


def _objects_with(uids: set[int]) -> list[Any]:
    positions = np.flatnonzero(np.isin(column(bpy.data.objects, "session_uid", np.int32), list(uids)))
    everything = bpy.data.objects[:] if len(positions) else []
    return [everything[position] for position in positions]


def _is_disposable(source: Any, collections: list[Any]) -> bool:
    """Returns whether Earclip made a source, and the user has neither shown it nor used it elsewhere."""
    return bool(
        source.earclip.carried_as == OWNED and source.hide_viewport and source.users <= len(collections)
    )


def _give_back(source: Any, is_baked: bool = False) -> None:
    """Returns a source to the parent that it had, and leaves it where it was carried to.

    It is shown, unless its result `is_baked` and so still stands in its place.
    """
    stays_hidden = is_baked and source.hide_render
    result, settings = source.parent, source.earclip
    parent = bpy.data.objects.get((settings.last_parent, None))
    set_parent(source, None if parent and source in ancestors(parent) else parent, settings.last_place)
    if result and is_live(result) and result.earclip.last_parent == source.name:
        set_parent(result, source)
    source.hide_viewport = source.hide_render = False
    for layer in (layer for scene in source.users_scene for layer in scene.view_layers):
        if source.name in layer.objects:
            source.hide_set(False, view_layer=layer)
    if stays_hidden:
        hide_objects([source])
    settings.carried_as = "NONE"
    if not is_live(source):
        erase(source)
