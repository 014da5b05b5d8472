"""Earclip for scripts. Nothing here needs a selection, a mode or a 3D view."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from typing import Any

import bpy

from .core.errors import OutlineError
from .core.options import Options
from .filling import fill_batch
from .live import polygon, radar_chart
from .objects import select_only

__all__ = ["OutlineError", "fill", "polygon", "radar_chart"]


def fill(
    objects: Iterable[bpy.types.Object] | bpy.types.Object, *, live: bool = False, **options: Any
) -> list[bpy.types.Object]:
    """Fill each object's outline into a new mesh object, and return these in the same order.

    The sources are curve, text, mesh, Curves or Grease Pencil objects, and stay as they are. With
    `live`, each result keeps following its source. In Object Mode the results become the selection.

    Raises `OutlineError` for an object that cannot be filled and `ValueError` for a bad option value;
    then nothing has changed. A piece of an outline that stays unfilled gives a `UserWarning`.
    """
    checked = Options(**options)
    if live not in (True, False):
        raise ValueError(f"live must be True or False, not {live!r}")
    sources: list[Any] = (
        list(objects) if isinstance(objects, Iterable) and not isinstance(objects, str) else [objects]
    )
    for index, obj in enumerate(sources):
        if not isinstance(obj, bpy.types.Object):
            raise OutlineError(f"{obj!r} is not a Blender object", index=index)

    batch = fill_batch([obj.original for obj in sources], checked, bool(live))
    for message in batch.warnings():  # first, so that a warning turned into an error leaves nothing behind
        warnings.warn(message, stacklevel=2)
    results = batch.create()
    if bpy.context.mode == "OBJECT":
        select_only(results, results[-1])
    return results
