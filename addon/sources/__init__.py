"""Blender objects as outlines: one reader per kind of data, each giving polylines."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import bpy

from ..core.errors import OutlineError
from . import curve, curve_arrays, grease_pencil, mesh
from .source import Source
from .stand_ins import stand_ins

__all__ = ["SOURCE_TYPES", "Source", "read_objects", "read_selections"]

_READERS: dict[str, Callable[[Any, bpy.types.Depsgraph], Source]] = {
    "CURVE": curve.read_evaluated,
    "FONT": curve.read_evaluated,
    "MESH": mesh.read_evaluated,
    "CURVES": curve_arrays.read_evaluated,
    "GPENCIL": grease_pencil.read_evaluated,
    "GREASEPENCIL": grease_pencil.read_evaluated,
}
_PLAIN_READERS = {"CURVE": curve.read_plain, "CURVES": curve_arrays.read_plain, "MESH": mesh.read_plain}
SOURCE_TYPES = frozenset(_READERS)


def read_objects(
    objects: Sequence[bpy.types.Object], depsgraph: bpy.types.Depsgraph | None = None
) -> list[Source | OutlineError]:
    """Each object's outline as the viewport shows it, or what is wrong with the object.

    A handler passes its depsgraph. Then nothing is created or updated, and it is for the caller to
    see that hidden objects are evaluated.
    """
    if depsgraph is not None:
        found = [_attempt(_read_evaluated, obj, depsgraph) for obj in objects]
    else:
        found = [_attempt(_read_plain, obj) for obj in objects]
        if waiting := [index for index, source in enumerate(found) if source is None]:
            with stand_ins([objects[index] for index in waiting]) as readable:
                depsgraph = bpy.context.evaluated_depsgraph_get()
                for index, obj in zip(waiting, readable, strict=True):
                    found[index] = _attempt(_read_evaluated, obj, depsgraph)
    return _named(objects, found)


def read_selections(objects: Sequence[bpy.types.Object]) -> list[Source | OutlineError]:
    """The selected loops of each mesh in Edit Mode."""
    return _named(objects, [_attempt(mesh.read_selection, obj) for obj in objects])


def _read_plain(obj: Any) -> Source | None:
    """Without the depsgraph, which costs more per object than all the rest of a small fill."""
    _check_type(obj)
    read = _PLAIN_READERS.get(obj.type)
    return read(obj) if read else None


def _read_evaluated(obj: Any, depsgraph: bpy.types.Depsgraph) -> Source:
    _check_type(obj)
    return _READERS[obj.type](obj.evaluated_get(depsgraph), depsgraph)


def _check_type(obj: Any) -> None:
    if obj.type not in _READERS:
        raise OutlineError(
            f"an object of type {obj.type} has no outline; "
            "use a curve, text, mesh, Curves or Grease Pencil object"
        )


def _attempt(read: Callable[..., Source | None], *arguments: Any) -> Any:
    try:
        return read(*arguments)
    except OutlineError as error:
        return error


def _named(objects: Sequence[bpy.types.Object], found: list[Any]) -> list[Source | OutlineError]:
    for index, source in enumerate(found):
        if isinstance(source, OutlineError):
            source.index, source.name = index, objects[index].name
    return found
