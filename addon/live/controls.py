"""Where a polygon's controls are: in a depsgraph, or worked out without one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ..core.base.arrays import Floats


class Controls(NamedTuple):
    objects: Sequence[Any]
    points: Floats  # (n, 3) in world space
    rig: Matrix | None  # the world transform that their common parent gives them, if they have one


def evaluated_controls(objects: Sequence[Any], depsgraph: Any) -> Controls:
    evaluated = [obj.evaluated_get(depsgraph) for obj in objects]
    points = np.array([x for each in evaluated for x in each.matrix_world.translation[:]]).reshape(-1, 3)
    rig = None
    if _share_a_parent(objects):
        rig = evaluated[0].matrix_world @ evaluated[0].matrix_basis.inverted_safe()
    return Controls(objects, points, rig)


def present_controls(objects: Sequence[Any]) -> Controls:
    """The controls as they are now, for a new polygon.

    Each new polygon makes Blender build the scene's depsgraph anew, so to ask it for every one would be
    quadratic. It is asked only about controls that more than their own and their parents' transforms move.
    """
    spaces = [space for obj in objects if (space := _parent_space(obj)) is not None]
    if len(spaces) < len(objects):
        return evaluated_controls(objects, bpy.context.evaluated_depsgraph_get())
    points = [space @ obj.matrix_basis.translation for obj, space in zip(objects, spaces, strict=True)]
    return Controls(objects, np.array(points).reshape(-1, 3), spaces[0] if _share_a_parent(objects) else None)


def _share_a_parent(objects: Sequence[Any]) -> bool:
    parent = objects[0].parent if objects else None
    return bool(parent and all(obj.parent == parent for obj in objects))


def _parent_space(obj: Any) -> Matrix | None:
    """The matrix from an object's local transform to the world, or None if only Blender can tell."""
    animation, parent = obj.animation_data, obj.parent
    # A hidden object's animated values are those of the frame on which it was last evaluated.
    if obj.constraints or obj.rigid_body or (animation and (animation.drivers or not obj.visible_get())):
        return None
    if not parent:
        return Matrix()
    above = _parent_space(parent) if obj.parent_type == "OBJECT" and parent.type != "CURVE" else None
    return None if above is None else above @ parent.matrix_basis @ obj.matrix_parent_inverse
