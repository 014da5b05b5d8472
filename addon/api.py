"""Earclip for scripts. Nothing here needs a selection, a mode or a 3D view."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, overload

import bpy

from .core.model.combine import COMBINE
from .core.model.errors import OutlineError
from .core.model.options import Options
from .core.model.split import Split
from .filling import plan_fill
from .live import polygon, radar_chart
from .scene.objects import hide_objects, select_only

__all__ = ["OutlineError", "fill", "polygon", "radar_chart"]

_Objects = Iterable[bpy.types.Object] | bpy.types.Object

if TYPE_CHECKING:  # at run time typing would keep these, and so bpy, alive, which crashes Blender 4 at exit

    @overload
    def fill(
        objects: _Objects, *, skip_errors: Literal[False] = False, **options: Any
    ) -> list[bpy.types.Object]: ...
    @overload
    def fill(objects: _Objects, *, skip_errors: bool, **options: Any) -> list[bpy.types.Object | None]: ...


def fill(
    objects: _Objects,
    *,
    onto: bpy.types.Object | None = None,
    combine: str = "NONE",
    split: str = "NONE",
    as_objects: bool = True,
    live: bool = False,
    skip_errors: bool = False,
    hide_source: bool = False,
    **options: Any,
) -> list[Any]:
    """Returns a new mesh object for each object's outline, in the same order.

    The sources are curve, text, mesh, Curves or Grease Pencil objects, or Image Empties.
    They stay as they are, unless `hide_source` hides them in the viewport and in renders. With `live`,
    each result keeps following its source. In Object Mode the results become the selection.

    With `combine`, the list has one object, in the space of the first source: the "UNION", "DIFFERENCE"
    (the first less the others) or "INTERSECT" of them all, or their "STACK" as one solid.

    With `onto`, the results lie on that object, which stays as it is. Where they are merged with it,
    engraved or inlaid, the list has one object, in the target's space, with all of them in it.

    With `split`, each "LETTER", "WORD", "LINE" or "ISLAND" is filled by itself. A result is then an Empty
    with a child for each piece or, without `as_objects`, one mesh with the attributes `piece` and `pivot`.
    One that is merged with a target is always such a mesh.

    Raises `OutlineError` for an object that cannot be filled and `ValueError` for a bad option value;
    then nothing has changed. With `skip_errors`, such an object gives None and a `UserWarning` instead.
    A part of an outline that stays unfilled gives a `UserWarning` too.
    """
    checked = Options(**options, has_target=onto is not None)
    COMBINE.checked(combine)
    pieces = Split.checked(split, as_objects)
    for name, value in {"live": live, "skip_errors": skip_errors, "hide_source": hide_source}.items():
        if value not in (True, False):
            raise ValueError(f"{name} must be True or False, not {value!r}")
    sources: list[Any] = (
        list(objects) if isinstance(objects, Iterable) and not isinstance(objects, str) else [objects]
    )
    for index, obj in enumerate(sources):
        if not isinstance(obj, bpy.types.Object):
            raise OutlineError(f"{obj!r} is not a Blender object", index=index)

    plan = plan_fill(
        [obj.original for obj in sources], checked, combine, live, skip_errors, onto=onto, split=pieces
    )
    for message in plan.model.warnings:  # first, so that a warning turned into an error leaves nothing behind
        warnings.warn(message, stacklevel=2)
    results: list[Any] = plan.create()
    if results and bpy.context.mode == "OBJECT":
        select_only(results, results[-1])
    if hide_source:
        hide_objects(plan.objects)
    if plan.is_one_object:
        return results or [None]
    for error in plan.skipped:
        results.insert(error.index, None)
    return results
