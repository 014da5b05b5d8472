"""Blender objects as outlines: one reader per kind of data, each giving polylines."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import bpy
import numpy as np

from ..core.base.arrays import Floats
from ..core.model.errors import NoAreaError, OutlineError
from ..core.model.options import Options
from ..core.model.outline import LineUse
from . import curve, curve_arrays, grease_pencil, image, mesh
from .long_text import check_text_size
from .source import Source as Source
from .source import as_used, outline_of, source_of
from .stand_ins import stand_ins

_READERS: dict[str, Callable[[Any, bpy.types.Depsgraph], Source]] = {
    "CURVE": curve.read_evaluated,
    "FONT": curve.read_evaluated,
    "MESH": mesh.read_evaluated,
    "CURVES": curve_arrays.read_evaluated,
    "GPENCIL": grease_pencil.read_evaluated,
    "GREASEPENCIL": grease_pencil.read_evaluated,
}
_PLAIN_READERS = {"CURVE": curve.read_plain, "CURVES": curve_arrays.read_plain, "MESH": mesh.read_plain}
_NO_PERSISTENT_ID = 2**31 - 1  # what Blender puts in the levels that an instance lacks
SOURCE_TYPES = frozenset(_READERS)  # every object of these types has an outline


def read_objects(
    objects: Sequence[bpy.types.Object], options: Options, depsgraph: bpy.types.Depsgraph | None = None
) -> list[Source | OutlineError]:
    """Returns each object's outline as the viewport shows it, or what is wrong with the object.

    A handler passes its depsgraph. Then nothing is created or updated, and it is for the caller to
    see that hidden objects are evaluated.
    """
    if depsgraph is not None:
        found = _read_all_evaluated(objects, options, depsgraph)
    else:
        found = [_attempt(_read_plain, obj, options) for obj in objects]
        if waiting := [index for index, source in enumerate(found) if source is None]:
            with stand_ins([objects[index] for index in waiting]) as readable:
                evaluated = _read_all_evaluated(readable, options, bpy.context.evaluated_depsgraph_get())
            for index, source in zip(waiting, evaluated, strict=True):
                found[index] = source
    return _finished(objects, found, options)


def read_selections(objects: Sequence[bpy.types.Object], options: Options) -> list[Source | OutlineError]:
    """Returns the selected loops of each mesh in Edit Mode, or what is wrong with them."""
    return _finished(objects, [_attempt(mesh.read_selection, obj) for obj in objects], options)


def read_placed(
    objects: Sequence[bpy.types.Object], options: Options, *, selection: bool = False
) -> tuple[list[Source | OutlineError], Floats]:
    """Returns the outlines of objects that are to be combined, and their (objects, 4, 4) world matrices.

    An empty object is no error here, since the others may make up for it.
    """
    if selection:
        found = read_selections(objects, options)
        matrices = world_matrices(objects, bpy.context.evaluated_depsgraph_get())
    else:
        with stand_ins(objects) as readable:  # a hidden object's own matrix is out of date
            depsgraph = bpy.context.evaluated_depsgraph_get()
            found = _finished(objects, _read_all_evaluated(readable, options, depsgraph), options)
            matrices = world_matrices(readable, depsgraph)
    return [empty_if_no_area(*each) for each in zip(objects, found, strict=True)], matrices


def read_matrices(objects: Sequence[bpy.types.Object]) -> Floats:
    """Returns the (objects, 4, 4) world matrices as they are now, of hidden objects too."""
    with stand_ins(objects, as_outlines=False) as shown:
        return world_matrices(shown, bpy.context.evaluated_depsgraph_get())


def world_matrices(objects: Sequence[bpy.types.Object], depsgraph: bpy.types.Depsgraph) -> Floats:
    """Returns the (objects, 4, 4) world matrices as the depsgraph has evaluated them."""
    return np.array([obj.evaluated_get(depsgraph).matrix_world for obj in objects], np.float64)


def empty_if_no_area(obj: bpy.types.Object, found: Source | OutlineError) -> Source | OutlineError:
    """Returns what was found, with an empty source in place of a `NoAreaError`."""
    return source_of(obj, outline_of([])) if isinstance(found, NoAreaError) else found


def has_outline(obj: bpy.types.Object) -> bool:
    return obj.type in SOURCE_TYPES or (obj.type == "EMPTY" and obj.empty_display_type == "IMAGE")


def _read_plain(obj: Any, options: Options) -> Source | None:
    """Returns the source, or None if that needs the depsgraph, which costs more than a small fill."""
    _check_type(obj)
    if obj.type == "FONT":
        check_text_size(obj, options)
    read = _PLAIN_READERS.get(obj.type)
    return read(obj) if read else None


def _read_all_evaluated(
    objects: Sequence[Any], options: Options, depsgraph: bpy.types.Depsgraph
) -> list[Any]:
    has_nodes = any(modifier.type == "NODES" for obj in objects for modifier in obj.modifiers)
    unreadable = _with_node_instances(depsgraph) if has_nodes else set()
    cause = (
        "its node group gives instances, or geometry of another kind than the object's own; "
        "end it with Realize Instances, and on a mesh with Curve to Mesh"
    )
    return [
        OutlineError(cause)
        if obj.original in unreadable
        else _attempt(_read_evaluated, obj, options, depsgraph)
        for obj in objects
    ]


def _with_node_instances(depsgraph: Any) -> set[Any]:
    """Returns the objects whose node groups show more than their evaluated data holds."""
    found = set()
    for instance in depsgraph.object_instances:
        if instance.is_instance and not instance.parent.is_instancer:
            nested = instance.persistent_id[1] != _NO_PERSISTENT_ID
            is_curves_own_mesh = instance.parent.type in ("CURVE", "FONT") and instance.object.type == "MESH"
            if nested or not is_curves_own_mesh:
                found.add(instance.parent.original)
    return found


def _read_evaluated(obj: Any, options: Options, depsgraph: bpy.types.Depsgraph) -> Source:
    _check_type(obj)
    if obj.type == "EMPTY":
        return image.read_cutout(obj.evaluated_get(depsgraph), options.makes_solid or options.merges)
    return _READERS[obj.type](obj.evaluated_get(depsgraph), depsgraph)


def _check_type(obj: Any) -> None:
    if not has_outline(obj):
        raise OutlineError(
            f"an object of type {obj.type} has no outline; "
            "use a curve, text, mesh, Curves or Grease Pencil object, or an Image Empty"
        )


def _attempt(read: Callable[..., Source | None], *arguments: Any) -> Any:
    try:
        return read(*arguments)
    except OutlineError as error:
        return error


def _finished(objects: Sequence[Any], found: list[Any], options: Options) -> list[Source | OutlineError]:
    """Returns each source with the lines that the options use, or its error with the object's name."""
    use = LineUse.of(options)
    for index, each in enumerate(found):
        if isinstance(each, OutlineError):
            each.index, each.name = index, objects[index].name
    return [each if isinstance(each, OutlineError) else as_used(each, use) for each in found]
