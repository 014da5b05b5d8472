"""The points that an error is about, selected in Edit Mode."""

from __future__ import annotations

from typing import Any

import bpy
import bmesh
import numpy as np
from mathutils.kdtree import KDTree

from ..core.model.errors import OutlineError


def select_faults(context: bpy.types.Context, error: OutlineError) -> None:
    """Selects the points nearest to the places that the error names, if it names any."""
    editing: Any = context.objects_in_mode_unique_data or ()
    at_fault = next((obj for obj in editing if obj.name == error.name and obj.mode == "EDIT"), None)
    if at_fault is None or not error.points.size:
        return
    if at_fault.type == "MESH":
        _select_vertices(context, at_fault.data, error)
    elif at_fault.type == "CURVE":
        _select_control_points(at_fault.data, error)


def _select_vertices(context: Any, mesh: Any, error: OutlineError) -> None:
    edited = bmesh.from_edit_mesh(mesh)
    faults = _nearest([vert for vert in edited.verts if vert.select], error)
    context.tool_settings.mesh_select_mode = (True, False, False)  # other modes cannot show a lone point
    bpy.ops.mesh.select_all(action="DESELECT")
    for vert in faults:
        vert.select = True
    edited.select_flush_mode()
    bmesh.update_edit_mesh(mesh)


def _select_control_points(curve: Any, error: OutlineError) -> None:
    bpy.ops.curve.select_all(action="DESELECT")
    points = [point for spline in curve.splines for point in spline.bezier_points or spline.points]
    for point in _nearest(points, error):
        if isinstance(point, bpy.types.BezierSplinePoint):
            point.select_control_point = point.select_left_handle = point.select_right_handle = True
        else:
            point.select = True


def _nearest(candidates: list[Any], error: OutlineError) -> list[Any]:
    """Returns the candidate nearest to each place, or those that have no finite position."""
    positions = np.array([candidate.co[:3] for candidate in candidates]).reshape(-1, 3)
    broken = np.flatnonzero(~np.isfinite(positions).all(axis=1))
    if len(broken) or not candidates:
        return [candidates[index] for index in broken]
    tree: Any = KDTree(len(candidates))
    for index, position in enumerate(positions.tolist()):
        tree.insert(position, index)
    tree.balance()
    places = error.points[np.isfinite(error.points).all(axis=1)]
    return [candidates[tree.find(place)[1]] for place in places.tolist()]
