"""The object that a result is to lie on, read as the viewport shows it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ..core.model.errors import OutlineError
from ..core.model.target import TargetMesh
from ..scene.attributes import face_starts, read_attribute, vectors
from ..scene.target import TargetObject
from ..scene.target_layers import read_target_layers
from .stand_ins import stand_ins

TARGET_TYPES = ("MESH", "CURVE", "FONT", "SURFACE", "META")
_FLAT = 1e-3  # of its size: an object that is thinner may be an outline


def check_target(target: Any, sources: Sequence[Any]) -> None:
    """Raises an `OutlineError` if the target is no object, or is one of the sources."""
    if not isinstance(target, bpy.types.Object):
        raise OutlineError(f"its target {target!r} is not a Blender object", name=sources[0].name)
    if target.original in sources:
        cause = f'it cannot lie on "{target.name}", which is itself; choose another object as the target'
        raise OutlineError(cause, name=target.name, index=sources.index(target.original))


def likeliest_target(objects: Sequence[Any], active: Any) -> Any:
    """Returns the one of these objects that the others are most likely meant to lie on.

    A body goes before a flat mesh, and that before any other outline. Among equals it is the active one.
    """
    depsgraph = bpy.context.evaluated_depsgraph_get()

    def rank(obj: Any) -> tuple[bool, ...]:
        is_drawn = obj.type == "FONT" or (
            obj.type == "CURVE" and obj.data.dimensions == "2D" and not obj.modifiers
        )
        try:
            points = None if is_drawn else read_target(obj, False, depsgraph).mesh.points
        except OutlineError:
            points = None
        is_body = False
        if points is not None:
            spread = np.linalg.eigvalsh(np.cov(points.T))
            is_body = spread[0] > _FLAT**2 * spread[2]
        return is_body, points is not None, obj.type == "MESH", obj == active

    return max(objects, key=rank)


def read_target(obj: Any, with_attributes: bool, depsgraph: Any = None) -> TargetObject:
    """Returns an object's faces after its modifiers. An error names the target, but no source.

    A handler passes its depsgraph. Then nothing is created, and a hidden object must be evaluated in it.
    """
    if depsgraph is not None:
        return _read_evaluated(obj.name, obj.evaluated_get(depsgraph), with_attributes, depsgraph)
    with stand_ins([obj], as_outlines=False) as (shown,):
        depsgraph = bpy.context.evaluated_depsgraph_get()
        return _read_evaluated(obj.name, shown.evaluated_get(depsgraph), with_attributes, depsgraph)


def _read_evaluated(name: str, obj: Any, with_attributes: bool, depsgraph: Any) -> TargetObject:
    if found := _read_faces(name, obj, obj.matrix_world, with_attributes):
        return found
    # A mesh that a node group makes of other geometry is an instance, as is that of a linked collection.
    for instance in depsgraph.object_instances:
        is_own = instance.is_instance and instance.parent.original == obj.original
        if is_own and instance.object.type == "MESH" and instance.object.data.polygons:
            if found:
                raise OutlineError(
                    f'its target "{name}" has no faces of its own, only instances; make them real first'
                )
            found = _read_faces(
                name, instance.object, obj.matrix_world, with_attributes, instance.matrix_world
            )
    if not found:
        raise OutlineError(f'its target "{name}" has no faces to lie on')
    return found


def _read_faces(
    name: str, obj: Any, matrix: Any, with_attributes: bool, shown_at: Any = None
) -> TargetObject | None:
    """Returns the target that an evaluated object is, or None if it has no faces.

    It is in the space that has this world `matrix`, also if it is an instance that is `shown_at` another.
    """
    if obj.type not in TARGET_TYPES:
        return None
    mesh = obj.to_mesh()
    try:
        if mesh is None or not mesh.polygons:
            return None
        if shown_at is not None:
            mesh.transform(relative := matrix.inverted_safe() @ shown_at)
            if relative.is_negative:
                mesh.flip_normals()
        points, corners = vectors(mesh, "position"), read_attribute(mesh.attributes[".corner_vert"])
        starts = face_starts(mesh).astype(np.int64)
        to_world = np.array(matrix, np.float64)
        if not (np.isfinite(points).all() and np.isfinite(to_world).all()):
            raise OutlineError(f'its target "{name}" has a coordinate that is not a finite number')
        if not np.linalg.det(to_world):
            raise OutlineError(f'its target "{name}" is scaled to zero; apply or clear that scale')
        slots = tuple(slot.material and slot.material.original for slot in obj.material_slots)
        layers = read_target_layers(mesh, obj.vertex_groups.keys()) if with_attributes else None
        return TargetObject(name, TargetMesh(points, corners, starts), to_world, slots, layers)
    finally:
        obj.to_mesh_clear()
