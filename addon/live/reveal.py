"""Showing a hidden source or control for as long as the user works on it.

How it was hidden is stored in the settings, so that it is hidden again after an undo or a reload too.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .kinds import kind_of, links_of


@contextmanager
def showing(settings: Any, followed: Any, view_layer: Any, while_selected: bool = False) -> Iterator[None]:
    """Makes `followed` visible for a block that starts the work on it. `update` then takes over."""
    hide_again(settings, view_layer)
    hidden_by = _show(followed, view_layer)
    try:
        yield
    finally:
        if hidden_by:
            settings.shown, settings.hidden_by = (
                followed,
                hidden_by | {"SELECTED"} if while_selected else hidden_by,
            )


def update(obj: Any, view_layer: Any) -> None:
    """Shows a live object's source while it is in Edit Mode, and what is to be moved while it is selected."""
    settings, active = obj.earclip, view_layer.objects.active
    shown = settings.shown
    if not shown:
        # Undo can return to Edit Mode on a source that has been hidden again.
        is_unseen = (
            active and active.mode.startswith("EDIT") and not active.visible_get(view_layer=view_layer)
        )
        if is_unseen and any(link.object == active for link in links_of(settings)):
            settings.shown, settings.hidden_by = active, _show(active, view_layer)
    elif "SELECTED" in settings.hidden_by or not kind_of(obj).follows_shape:
        if not shown.select_get(view_layer=view_layer):
            hide_again(settings, view_layer)
    elif shown.mode == "OBJECT":
        if active == shown and obj.visible_get(view_layer=view_layer):
            view_layer.objects.active = obj
            obj.select_set(True, view_layer=view_layer)
        hide_again(settings, view_layer)


def hide_again(settings: Any, view_layer: Any) -> None:
    """Hides the object that is being shown, if any, in the ways in which it was hidden before."""
    if not (shown := settings.shown):
        return
    hidden_by, in_scene = settings.hidden_by, view_layer.id_data.collection.objects
    settings.shown, settings.hidden_by = None, set()
    if "HIDDEN" in hidden_by and shown in view_layer.objects.values():
        shown.hide_set(True, view_layer=view_layer)
    if "COLLECTION" in hidden_by and shown in in_scene.values() and len(shown.users_collection) > 1:
        in_scene.unlink(shown)
    if "DISABLED" in hidden_by:
        shown.hide_viewport = True


def _show(obj: Any, view_layer: Any) -> set[str]:
    """Makes the object visible in the view layer. Returns the ways in which it was hidden."""
    hidden_by = set()
    if obj.hide_viewport:
        obj.hide_viewport = False
        hidden_by.add("DISABLED")
    if obj.hide_get(view_layer=view_layer):
        obj.hide_set(False, view_layer=view_layer)
        hidden_by.add("HIDDEN")
    in_scene = view_layer.id_data.collection.objects
    if not obj.visible_get(view_layer=view_layer) and obj not in in_scene.values():
        in_scene.link(obj)  # showing its collection would show everything else in there too
        hidden_by.add("COLLECTION")
    return hidden_by
