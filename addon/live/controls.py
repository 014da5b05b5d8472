"""A live polygon's outline, through the origins of its controls, and a good order for those."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ..core.base.arrays import Floats, Ints
from ..core.base.vectors import principal_axes
from ..core.model.errors import OutlineError
from ..core.model.outline import Outline
from ..sources.source import check_size
from .settings import FEWEST_CORNERS
from .side import keep_side

_MOST_SHORTENED = 300  # with more controls, the search for a shorter loop would keep the user waiting


def polygon_outline(polygon: Any, controls: list[Any], segments: int, depsgraph: Any) -> Outline:
    """Returns the outline in the space of an evaluated polygon: straight, or with `segments` a curve."""
    if len(controls) < FEWEST_CORNERS:
        raise OutlineError(f"a polygon needs {FEWEST_CORNERS} or more controls, not {len(controls)}")
    points, parent_space = _places(controls, depsgraph)
    _check_finite(points, controls)
    if segments:
        check_size(len(points) * segments)
        points = closed_spline(points, segments)
    to_local = np.eye(3)
    if polygon.matrix_world != Matrix():
        matrix = np.array(polygon.matrix_world)
        _check_finite(matrix.reshape(1, -1), [polygon])
        to_local = np.linalg.pinv(matrix[:3, :3])  # an animation may scale the polygon to zero
        points = (points - matrix[:3, 3]) @ to_local.T
    outline = Outline(points.astype(np.float32), np.array([0, len(points)]), always_project=True)
    share_a_parent = (parent := controls[0].parent) and all(obj.parent == parent for obj in controls)
    rig = to_local @ np.array(parent_space.to_3x3()) if share_a_parent else None
    keep_side(outline, polygon.original.data.earclip, rig)
    return outline


def _places(controls: list[Any], depsgraph: Any) -> tuple[Floats, Matrix]:
    """Returns the controls' (n, 3) places in the world, and the transform that the first has from its parent.

    A new polygon has no depsgraph: Blender would build one anew for each, which is quadratic. It is asked
    for one only if more than their own and their parents' transforms move the controls.
    """
    spaces = [] if depsgraph else [space for obj in controls if (space := _parent_space(obj)) is not None]
    if len(spaces) == len(controls):
        points = [space @ obj.matrix_basis.translation for obj, space in zip(controls, spaces, strict=True)]
        return np.array(points), spaces[0]
    depsgraph = depsgraph or bpy.context.evaluated_depsgraph_get()
    evaluated = [obj.evaluated_get(depsgraph) for obj in controls]
    space = evaluated[0].matrix_world @ evaluated[0].matrix_basis.inverted_safe()
    return np.array([each.matrix_world.translation[:] for each in evaluated]), space


def _parent_space(obj: Any) -> Matrix | None:
    """Returns the matrix from an object's local transform to the world, or None if only Blender can tell."""
    animation, parent = obj.animation_data, obj.parent
    # A hidden object's animated values are those of the frame on which it was last evaluated.
    if obj.constraints or obj.rigid_body or (animation and (animation.drivers or not obj.visible_get())):
        return None
    if not parent:
        return Matrix()
    above = _parent_space(parent) if obj.parent_type == "OBJECT" and parent.type != "CURVE" else None
    return None if above is None else above @ parent.matrix_basis @ obj.matrix_parent_inverse


def _check_finite(rows: Floats, objects: Any) -> None:
    if not (finite := np.isfinite(rows)).all():
        at_fault = objects[finite.all(axis=1).argmin()]
        raise OutlineError(f'the position of "{at_fault.name}" is NaN or infinite')


def closed_spline(points: Floats, segments: int) -> Floats:
    """Returns the centripetal Catmull-Rom spline through (n, 3) points, with `segments` points from each on.

    Its knots are spaced by the square root of the distance. Yuksel, Schaefer and Keyser showed that only this
    keeps every span free of cusps and loops. A point given twice in a row makes a corner.
    """
    chords = np.roll(points, -1, axis=0) - points
    spans = np.sqrt(np.linalg.norm(chords, axis=1, keepdims=True))
    velocities = chords / np.where(spans, spans, 1)
    before = np.roll(spans, 1, axis=0)
    weights = np.where(before + spans, before + spans, 1)
    tangents = (spans * np.roll(velocities, 1, axis=0) + before * velocities) / weights

    # A cubic Hermite span, as offsets from its first point, so that a shared coordinate stays exact.
    t = (np.arange(segments) / segments)[:, None, None]
    leaving, arriving = spans * tangents, spans * np.roll(tangents, -1, axis=0)
    offsets = t * t * (3 - 2 * t) * chords + t * (1 - t) * ((1 - t) * leaving - t * arriving)
    return (points + offsets).transpose(1, 0, 2).reshape(-1, 3)


def loop_order(points: Floats) -> Ints:
    """Returns the order of a short loop through (n, 3) points, from the first, that does not cross itself."""
    if len(points) < 4 or not np.isfinite(points).all():
        return np.arange(len(points))
    centred = points - points.mean(axis=0)
    _, up, right = principal_axes(centred)[1][0]
    xy = centred @ right + 1j * (centred @ up)
    order = np.lexsort((np.abs(xy), np.angle(xy)))
    if len(points) <= _MOST_SHORTENED:
        order = _shortened(xy, order)
    return np.roll(order, -int(order.argmin()))


def _shortened(xy: Floats, order: Ints) -> Ints:
    """Returns the order after reversing a stretch, or moving a point, for as long as that shortens it.

    Going round by angle suits a star, but zigzags between the two sides of an L or a C.
    """
    distance = np.abs(xy[:, None] - xy)
    least_gain = 1e-6 * distance.max()
    while True:
        before, after = np.roll(order, 1), np.roll(order, -1)
        edge = distance[order, after]
        across = distance[np.ix_(order, order)]
        reversing = np.triu(edge[:, None] + edge - across - distance[np.ix_(after, after)], 2)
        leaving = distance[before, order] + edge - distance[before, after]
        moving = leaving[:, None] + edge - across - distance[np.ix_(order, after)]
        moving[(order[:, None] == order) | (order[:, None] == after)] = 0
        if max(reversing.max(), moving.max()) <= least_gain:
            return order
        if reversing.max() >= moving.max():
            first, last = divmod(int(reversing.argmax()), len(order))
            order[first + 1 : last + 1] = order[last:first:-1].copy()
        else:
            point, behind = divmod(int(moving.argmax()), len(order))
            order = np.insert(np.delete(order, point), behind + (behind < point), order[point])


def cheapest_gap(loop: Floats, point: Floats) -> int:
    """Returns the position at which a new point lengthens the (n, 3) loop least."""
    if len(loop) < 3:
        return len(loop)
    reach = np.linalg.norm(loop - point, axis=1)
    detour = reach + np.roll(reach, -1) - np.linalg.norm(np.roll(loop, -1, axis=0) - loop, axis=1)
    return int(detour.argmin()) + 1
