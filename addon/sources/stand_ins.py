"""Temporary copies of objects that Blender would not evaluate as they are, or not to a bare outline."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import bpy

from . import curve


@contextmanager
def stand_ins(objects: Sequence[Any], as_outlines: bool = True) -> Iterator[list[Any]]:
    """Yields a list with each object, or with a visible copy of it that is removed afterwards.

    Curves that are read `as_outlines` are copied without their bevel and fill.
    """
    scene: Any = bpy.context.scene
    made: list[Any] = []

    def stand_in(obj: Any, visible: bool) -> Any:
        stripped = as_outlines and obj.type in ("CURVE", "FONT") and curve.needs_stripping(obj)
        if visible and not stripped:
            return obj
        if obj.mode == "EDIT":
            obj.update_from_editmode()
        copy = obj.copy()
        made.append(copy)
        copy.hide_viewport = False
        if stripped:
            made.append(obj.data.copy())
            copy.data = made[-1]
            curve.strip(copy)
        scene.collection.objects.link(copy)
        return copy

    # Asked first, since Blender sorts out visibility anew after each new object.
    visibilities = [obj.visible_get() for obj in objects]
    try:
        yield [stand_in(obj, visible) for obj, visible in zip(objects, visibilities, strict=True)]
    finally:
        if made:
            bpy.data.batch_remove(made)
