"""Undo, after the handlers have added, deleted or moved objects.

Blender stores an undo step before the handlers run. To go back, it reads again only what differs between two
steps, and frees all that the earlier one lacks. So a collection that a handler has since added an object to
would keep a pointer to freed memory. With Global Undo off, Blender reads the whole step.

It is off only between the handlers before and after one undo, where no step is stored and no preference is
saved. To store a step from the handlers instead would double each undo, and close the redo panel.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np

from ..scene.attributes import column

_is_ahead = False  # the file may differ from its last undo step by more than meshes, which mend themselves
_before: tuple[bool, int] | None = None  # while Global Undo is off: `is_dirty`, and the scene's address


def note_change() -> None:
    """Makes the next undo or redo read its whole step."""
    global _is_ahead
    _is_ahead = True


@contextmanager
def noting_new_data() -> Iterator[None]:
    """Notes a change if the block adds or deletes any objects, meshes or materials."""
    before = _identity()
    try:
        yield
    finally:
        if _identity() != before:
            note_change()


def _identity() -> list[bytes]:
    kinds = bpy.data.objects, bpy.data.meshes, bpy.data.materials
    return [column(blocks, "session_uid", np.int32).tobytes() for blocks in kinds]


def before_undo() -> None:
    """Switches Global Undo off for this one step, if that is needed."""
    global _before
    context: Any = bpy.context
    if _is_ahead and context.preferences.edit.use_global_undo:
        _before = context.preferences.is_dirty, context.scene.as_pointer()
        context.preferences.edit.use_global_undo = False


def after_undo() -> bool:
    """Returns whether the whole step was read, and puts the preferences back as they were."""
    global _before, _is_ahead
    context: Any = bpy.context
    if not _before:
        return False
    (was_dirty, scene), _before = _before, None
    context.preferences.edit.use_global_undo = True
    context.preferences.is_dirty = was_dirty
    _is_ahead = context.scene.as_pointer() == scene  # a step of Edit Mode reads nothing again
    return not _is_ahead
