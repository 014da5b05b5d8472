"""The file's live objects, kept at hand so that a scene without any costs the handlers nothing."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np

from ..core.base.arrays import Ints
from ..scene.attributes import column
from .kinds import links_of
from .settings import is_live


@dataclass(eq=False)
class Watch:
    """Holds a live object, and what the handlers know of it."""

    obj: Any
    upstream: set[int] = field(default_factory=set)  # the meshes that shape it, by session_uid
    inputs: list[Any] | None = None  # those that `upstream` was worked out for
    target: int = 0  # the session_uid of the object that it lies on, if any
    due: bool = True  # look at it next time, whether or not the depsgraph lists it as updated
    absent: bool = False  # it was out of the depsgraph, and perhaps its hidden inputs with it


_watches: dict[int, Watch] = {}  # by session_uid, as are the two below
_known = np.zeros(0, np.int64)  # the objects that have been asked whether they are live
_placed: set[int] = set()  # the objects that were in a collection at the last look
_stale = True


def watches() -> dict[int, Watch]:
    """Returns the watch of each live object in the file, by its session_uid."""
    global _stale
    if _stale or not all(_exists(watch.obj) for watch in _watches.values()):
        _scan()
        _stale = False
    return _watches


def followers(obj: Any) -> list[Any]:
    """Returns the live objects that follow `obj`, or whose guide it is. It is safe to call in a panel."""
    found = []
    for watch in _watches.values():
        if _exists(watch.obj) and is_live(watch.obj):
            settings = watch.obj.earclip
            links = (*links_of(settings), *settings.label_objects)
            if settings.grid_object == obj or any(link.object == obj for link in links):
                found.append(watch.obj)
    return found


def add(obj: Any) -> None:
    """Starts to watch a new live object."""
    _watches[obj.session_uid] = Watch(obj, absent=True)
    followed = [link.object for link in links_of(obj.earclip)]
    # Visibility first, as it is quick to ask.
    _placed.update(other.session_uid for other in followed if other.visible_get() or other.users_collection)
    invalidate()


def discard(obj: Any) -> None:
    """Stops watching an object."""
    _watches.pop(obj.session_uid, None)


def invalidate() -> None:
    """Makes the next call of `watches` search the file for new and deleted objects."""
    global _stale
    _stale = True


def drop_references(*_: Any) -> None:
    """Lets go of every object, before undo or loading frees it."""
    global _known
    _watches.clear()
    _known = _known[:0]
    invalidate()


def forget() -> None:
    """Forgets the file, before another is loaded."""
    drop_references()
    _placed.clear()


def _scan() -> None:
    global _known
    for uid in [uid for uid, watch in _watches.items() if not _exists(watch.obj)]:
        del _watches[uid]
        _known = _known[_known != uid]  # reloading a library brings it back under the same number
    uids = _uids(bpy.data.objects)
    new = np.flatnonzero(~np.isin(uids, _known))
    # Blender walks its list to find an index, so more than a few lookups cost more than listing it once.
    objects: Any = bpy.data.objects[:] if len(new) > 8 else bpy.data.objects
    for position in new.tolist():
        if is_live(obj := objects[position]):
            _watches.setdefault(obj.session_uid, Watch(obj))
            if obj.override_library and not obj.library:
                _relink(obj)
    _known = uids
    if _watches:
        _note_deletions()


def _relink(obj: Any) -> None:
    """Points an override's links at the overrides in its hierarchy. Saving without the add-on undoes that."""
    settings, root = obj.earclip, obj.override_library.hierarchy_root
    slots = [(link, "object") for link in (*links_of(settings), *settings.label_objects)]
    slots.append((settings, "grid_object"))
    linked = [(owner, name) for owner, name in slots if getattr(getattr(owner, name), "library", None)]
    if not linked:
        return
    overrides = [(other.override_library, other) for other in bpy.data.objects if other.override_library]
    override_of = {about.reference: other for about, other in overrides if about.hierarchy_root == root}
    for owner, name in linked:
        if other := override_of.get(getattr(owner, name)):
            setattr(owner, name, other)


def _note_deletions() -> None:
    """Marks the links whose object the user has deleted, which only takes it out of its collections.

    It must have been in one before: the controls of a polygon that was linked from a library never were.
    """
    collections = [*bpy.data.collections, *(scene.collection for scene in bpy.data.scenes)]
    placed = set(np.concatenate([_uids(collection.objects) for collection in collections]).tolist())
    for watch in _watches.values():
        for link in links_of(watch.obj.earclip):
            if followed := link.object:
                uid = followed.session_uid
                deleted = uid not in placed and (link.deleted or uid in _placed)
                if deleted != link.deleted:
                    link.deleted = deleted
                    watch.due, watch.inputs = True, None
    _placed.update(placed)


def _uids(objects: Any) -> Ints:
    return column(objects, "session_uid", np.int32)


def _exists(obj: Any) -> bool:
    try:
        return bool(obj.session_uid)
    except ReferenceError:
        return False
