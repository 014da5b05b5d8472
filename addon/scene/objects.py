"""New mesh objects, each in its source's place and collections."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import bpy
from mathutils import Matrix

from ..core.model.mesh import Mesh
from .marks import write_marks
from .mesh import write_meshes
from .slots import with_part_slots

DEFORMING_PARENTS = ("ARMATURE", "LATTICE")
_COPY_NUMBER = re.compile(r"(\.[0-9]{3,})?\Z")  # what Blender appends to a name that is taken
_AHEAD = 500  # a little under the 512 names that Blender searches at a time
_MESHES_AT_ONCE = 128
_IDENTITY = Matrix()
_LOCAL_TRANSFORM = (
    *("location", "rotation_mode", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale"),
    *("delta_location", "delta_rotation_euler", "delta_rotation_quaternion", "delta_scale"),
)


def create_objects(
    originals: Sequence[Any],
    materials: Sequence[Sequence[bpy.types.Material | None]],
    fills: Sequence[Mesh | None],
    progress: Callable[[float], None],
) -> list[bpy.types.Object]:
    """One per original, in their order. If any cannot be made, none is left."""
    if any(original.constraints for original in originals):
        bpy.context.evaluated_depsgraph_get()  # only evaluation tells where constraints put an object
    collections = _collections_by_object()
    fallback = [bpy.context.scene.collection]  # type: ignore[union-attr]
    names = [_result_name(original.name) for original in originals]
    results = new_mesh_objects(names, materials, fills, progress)
    try:
        for result, original in zip(results, originals, strict=True):
            _place(result, original)
        for result, original in zip(results, originals, strict=True):
            for collection in collections.get(original, fallback):
                collection.objects.link(result)
    except BaseException:
        remove_objects(results)
        raise
    return results


def new_mesh_objects(
    names: list[str],
    materials: Sequence[Sequence[bpy.types.Material | None]],
    fills: Sequence[Mesh | None],
    progress: Callable[[float], None] = lambda share: None,
) -> list[bpy.types.Object]:
    """One per name, in no collection yet. If any cannot be made, none is left."""
    order = _quickest_order(names)
    slotted = [with_part_slots(*each) for each in zip(fills, materials, strict=True)]
    fills, materials = [fill for fill, _ in slotted], [slots for _, slots in slotted]
    meshes: dict[int, Any] = {}
    results: dict[int, Any] = {}
    try:
        # A pass for each kind, so that the end of Blender's list stays in the processor's cache.
        for index in order:
            meshes[index] = bpy.data.meshes.new(names[index])
        for index in order:
            results[index] = bpy.data.objects.new(names[index], meshes[index])
        for first in range(0, len(names), _MESHES_AT_ONCE):
            some = range(first, min(first + _MESHES_AT_ONCE, len(names)))
            write_meshes([meshes[index] for index in some], [fills[index] for index in some])
            progress(some.stop / len(names))
        for index, slots in enumerate(materials):
            for material in slots:
                meshes[index].materials.append(material)
            write_marks(results[index], fills[index])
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


def hide_objects(objects: Sequence[Any]) -> None:
    """Hide the objects in renders, and in the viewport as the H key does, so that Alt+H shows them again."""
    in_view_layer = set(bpy.context.view_layer.objects.values())  # type: ignore[union-attr]
    for obj in objects:
        if obj in in_view_layer:
            obj.select_set(False)
            obj.hide_set(True)
        else:  # it has no eye to close
            obj.hide_viewport = True
    for obj in objects:
        obj.hide_render = True


def _result_name(name: str) -> str:
    """Room101 gives Room101_fill, and Curve.001 gives Curve_fill.001."""
    return _COPY_NUMBER.sub(r"_fill\1", name, count=1)


def _quickest_order(names: list[str]) -> list[int]:
    """The order in which to create datablocks of these names. Any order gives the same file.

    Blender keeps them sorted by name. To place a new one it steps back from the end by 512 names, then
    compares forward one by one. So the last names go in first, and the others each land just ahead of
    those, which takes a dozen comparisons in place of 512.
    """
    order = sorted(range(len(names)), key=lambda index: names[index].lower())
    return order[-_AHEAD:][::-1] + order[:-_AHEAD]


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
