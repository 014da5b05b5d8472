"""The handlers, which bring live meshes up to date after each edit and each change of frame."""

from __future__ import annotations

import atexit
import contextlib
from typing import Any

import bpy
from bpy.app.handlers import persistent

from ..core.model.wording import FOR_SCRIPTS, worded
from ..scene.units import panel_wording
from . import carrying, migration, registry, settings, status, targets, undoing, wiring
from .cache import CACHE, keeping_results
from .imports import models, parts, paths
from .pieces import spares
from .refresh import refresh

_busy = False


def _after_evaluation(scene: Any, depsgraph: Any) -> None:
    global _busy
    targets.note_updates(depsgraph)  # also of the evaluations that a rebuild asks for
    if _busy:
        return
    _busy = True
    try:
        # An object cannot enter or leave a scene unless a collection changes.
        if depsgraph.id_type_updated("COLLECTION"):
            registry.invalidate()
        watches = registry.watches()
        with (
            undoing.noting_new_data() if watches or carrying.has_ever_carried() else contextlib.nullcontext()
        ):
            _bring_up_to_date(watches, scene, depsgraph)
    finally:
        _busy = False


def _bring_up_to_date(watches: dict[int, registry.Watch], scene: Any, depsgraph: Any) -> None:
    if watches:
        with worded(FOR_SCRIPTS if bpy.app.background else panel_wording(scene)), keeping_results():
            refresh(watches, scene, depsgraph)
        parts.remove_left()
    targets.keep_only({watch.target for watch in watches.values()})
    if depsgraph.mode == "VIEWPORT":
        objects = [watch.obj for watch in watches.values()]
        wiring.release_interface(objects, depsgraph)
        if depsgraph == depsgraph.view_layer.depsgraph:  # and not an exporter's
            spares.tidy(objects, depsgraph.view_layer)
        if depsgraph.id_type_updated("SCENE") or depsgraph.id_type_updated("COLLECTION"):
            carrying.tidy(objects)  # last, as it may delete some of them


def _before_undo(*_: Any) -> None:
    registry.drop_references()
    targets.mark_stale()
    # Some scripts clear these lists, and Global Undo must come back on all the same.
    for after in (bpy.app.handlers.undo_post, bpy.app.handlers.redo_post):
        if _after_undo not in after:
            after.append(_after_undo)
    undoing.before_undo()


def _after_undo(*_: Any) -> None:
    if undoing.after_undo():
        _check_all()


def _before_load(*_: Any) -> None:
    targets.keep_only(())
    registry.forget()
    status.forget()
    models.forget()
    paths.forget()
    CACHE.clear()


def _after_load(*_: Any) -> None:
    registry.drop_references()
    paths.after_load()
    carrying.remember(watch.obj for watch in registry.watches().values())
    for watch in registry.watches().values():
        migration.claim_lock(watch.obj)
    _check_all()


def _check_all() -> None:
    """Starts an update of every live object, since a file's first evaluation calls no handler."""
    if watches := registry.watches():
        bpy.context.evaluated_depsgraph_get()
        for watch in watches.values():
            watch.obj.update_tag()


# Renders call only the frame handler, and edits only the depsgraph one.
_HANDLERS = (
    ("frame_change_post", _after_evaluation),
    ("depsgraph_update_post", _after_evaluation),
    ("undo_pre", _before_undo),
    ("redo_pre", _before_undo),
    ("undo_post", _after_undo),
    ("redo_post", _after_undo),
    ("load_pre", _before_load),
    ("load_post", _after_load),
    ("save_pre", paths.before_save),
    ("save_post", paths.after_save),
    ("save_post_fail", paths.after_save),
)


def register() -> None:
    """Registers the stored properties and the handlers."""
    if settings.is_registered():
        return
    settings.register()
    for event, handler in _HANDLERS:
        getattr(bpy.app.handlers, event).append(persistent(handler))


def unregister() -> None:
    """Unregisters the stored properties and the handlers."""
    atexit.unregister(unregister)
    if not settings.is_registered():
        return
    for event, handler in _HANDLERS:
        with contextlib.suppress(ValueError):  # a script may have cleared the list
            getattr(bpy.app.handlers, event).remove(handler)
    settings.unregister()
    _before_load()


def ensure_registered() -> None:
    """Registers for a script that imports the package and never enables the add-on."""
    if not hasattr(bpy.types.Object, settings.PROPERTY):
        register()
        atexit.register(unregister)  # Blender 4 crashes at exit while a class is still registered
