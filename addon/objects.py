"""New mesh objects, each in its source's place and collections."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import bpy
from mathutils import Matrix

from .core.outline import Fill
from .mesh import write_mesh
from .sources import Source
from .sources.curve import DEFORMING_PARENTS

_IDENTITY = Matrix()
_LOCAL_TRANSFORM = (
    *("location", "rotation_mode", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale"),
    *("delta_location", "delta_rotation_euler", "delta_rotation_quaternion", "delta_scale"),
)


def create_objects(
    originals: Sequence[Any],
    sources: Sequence[Source],
    fills: Sequence[Fill | None],
    progress: Callable[[float], None],
) -> list[bpy.types.Object]:
    """One per original, in their order. If any cannot be made, none is left."""
    if any(original.constraints for original in originals):
        bpy.context.evaluated_depsgraph_get()  # only evaluation tells where constraints put an object
    collections = _collections_by_object()
    fallback = [bpy.context.scene.collection]  # type: ignore[union-attr]
    # Blender keeps datablocks sorted by name, and searches for a new one's place from the end. So the
    # work stays linear if the names arrive in order and sort after the originals', as these do.
    names = [_result_name(original.name) for original in originals]
    order = sorted(range(len(names)), key=lambda index: names[index].lower())
    meshes: dict[int, Any] = {}
    results: dict[int, Any] = {}
    try:
        # A pass for each kind, so that the end of Blender's list stays in the processor's cache.
        for index in order:
            meshes[index] = bpy.data.meshes.new(names[index])
        for index in order:
            results[index] = bpy.data.objects.new(names[index], meshes[index])
        for index, (original, source, fill) in enumerate(zip(originals, sources, fills, strict=True)):
            if fill:
                write_mesh(meshes[index], fill)
            for material in source.materials:
                meshes[index].materials.append(material)
            _place(results[index], original)
            progress(index / len(names))
        for index, original in enumerate(originals):
            for collection in collections.get(original, fallback):
                collection.objects.link(results[index])
    except BaseException:
        bpy.data.batch_remove([*results.values(), *meshes.values()])
        raise
    return [results[index] for index in range(len(names))]


def remove_objects(results: Sequence[Any]) -> None:
    bpy.data.batch_remove([*results, *(result.data for result in results)])


def copy_placement(result: Any, original: Any) -> None:
    """Copy the parent and the local transform, since a world matrix cannot carry shear."""
    result.parent = original.parent
    if original.parent:
        if original.parent_type not in DEFORMING_PARENTS:  # their work is in the outline already
            result.parent_bone, result.parent_vertices = original.parent_bone, original.parent_vertices
            result.parent_type = original.parent_type
        result.matrix_parent_inverse = original.matrix_parent_inverse
    for name in _LOCAL_TRANSFORM:
        setattr(result, name, getattr(original, name))


def select_only(objects: Sequence[bpy.types.Object], active: bpy.types.Object) -> None:
    """Select those of the objects that the view layer shows, and nothing else."""
    layer_objects: Any = bpy.context.view_layer.objects  # type: ignore[union-attr]
    visible = [obj for obj in objects if obj.visible_get()]
    if not visible:
        return
    for obj in layer_objects.selected.values():
        obj.select_set(False)
    for obj in visible:
        obj.select_set(True)
    layer_objects.active = active if active in visible else visible[-1]


def _result_name(name: str) -> str:
    """Curve.001 gives Curve_fill.001."""
    stem = name.rstrip("0123456789").rstrip(" ._-") or name
    return f"{stem}_fill{name[len(stem) :]}"


def _collections_by_object() -> dict[Any, list[Any]]:
    """`users_collection` searches the whole file for each object; this does so once."""
    scenes: Any = bpy.data.scenes
    simulated = [scene.rigidbody_world.collection for scene in scenes if scene.rigidbody_world]
    found = defaultdict(list)
    for collection in (*bpy.data.collections, *(scene.collection for scene in scenes)):
        if not (collection.library or collection.override_library or collection in simulated):
            for obj in collection.objects.values():
                found[obj].append(collection)
    return found


def _place(result: Any, original: Any) -> None:
    if not original.parent and not original.constraints and original.matrix_basis == _IDENTITY:
        return
    result.matrix_world = original.matrix_world  # right at once, with no wait for the next evaluation
    copy_placement(result, original)
    if original.constraints:
        result.matrix_world = original.matrix_world
