"""Objects in the scene: where they stand, and whether they are selected or hidden."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import bpy
from mathutils import Matrix

from .hierarchy import all_collections, collections_by_uid, editable

DEFORMING_PARENTS = ("ARMATURE", "LATTICE")
_IDENTITY = Matrix()
_LOCAL_TRANSFORM = (
    *("location", "rotation_mode", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale"),
    *("delta_location", "delta_rotation_euler", "delta_rotation_quaternion", "delta_scale"),
)


def put_beside(results: Sequence[Any], originals: Sequence[Any]) -> None:
    """Gives each new object the place and the collections of its original."""
    if any(original.constraints for original in originals):
        bpy.context.evaluated_depsgraph_get()  # only evaluation tells where constraints put an object
    collections = collections_by_uid(editable(all_collections()))
    fallback = [bpy.context.scene.collection]  # type: ignore[union-attr]
    for result, original in zip(results, originals, strict=True):
        _place(result, original)
    for result, original in zip(results, originals, strict=True):
        for collection in collections.get(original.session_uid, fallback):
            collection.objects.link(result)


def remove_objects(results: Sequence[Any]) -> None:
    bpy.data.batch_remove([*results, *(result.data for result in results)])


def copy_placement(result: Any, original: Any) -> None:
    """Copies the parent and the local transform, since a world matrix cannot carry shear."""
    result.parent = original.parent
    if original.parent:
        if original.parent_type not in DEFORMING_PARENTS:  # their work is in the outline already
            result.parent_bone, result.parent_vertices = original.parent_bone, original.parent_vertices
            result.parent_type = original.parent_type
        result.matrix_parent_inverse = original.matrix_parent_inverse
    for name in _LOCAL_TRANSFORM:
        setattr(result, name, getattr(original, name))


def select_only(objects: Sequence[bpy.types.Object], active: bpy.types.Object) -> None:
    """Selects those of the objects that the view layer shows, and nothing else."""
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
    """Hides the objects in renders, and in the viewport as the H key does, so that Alt+H shows them."""
    in_view_layer = set(bpy.context.view_layer.objects.values())  # type: ignore[union-attr]
    for obj in objects:
        if obj in in_view_layer:
            obj.select_set(False)
            obj.hide_set(True)
        else:  # it has no eye to close
            obj.hide_viewport = True
    for obj in objects:
        obj.hide_render = True


def _place(result: Any, original: Any) -> None:
    if not original.parent and not original.constraints and original.matrix_basis == _IDENTITY:
        return
    result.matrix_world = original.matrix_world  # right at once, with no wait for the next evaluation
    copy_placement(result, original)
    if original.constraints:
        result.matrix_world = original.matrix_world
