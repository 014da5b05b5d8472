"""Curves kept as attribute arrays: Curves objects, and Grease Pencil drawings from Blender 4.3."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np

from ..core.model.errors import OutlineError
from ..scene.attributes import attribute, column, vectors
from . import sampling
from .source import Polyline, Source, outline_of, source_of

_CATMULL_ROM, _POLY, _BEZIER, _NURBS = range(4)
_CLAMPED_KNOTS, _BEZIER_KNOTS, _CUSTOM_KNOTS = 1, 2, 4


def read_plain(obj: Any) -> Source | None:
    """Returns the outline straight from the curves, or None if Blender has to evaluate the object first."""
    return None if obj.modifiers or obj.data.animation_data else read_evaluated(obj, None)


def read_evaluated(obj: Any, depsgraph: bpy.types.Depsgraph | None) -> Source:
    return source_of(obj, outline_of(polylines(obj.data, obj.data.curve_offset_data)))


def polylines(data: Any, offsets: Any) -> Iterator[Polyline]:
    """Yields a polyline for each curve. `offsets` is the collection that says where each begins."""
    positions = vectors(data, "position")
    if not len(positions):
        return
    starts = column(offsets, "value", np.int32).tolist()

    def per_curve(name: str, default: int) -> Any:
        return attribute(data, name, len(starts) - 1, default).tolist()

    left, right = vectors(data, "handle_left"), vectors(data, "handle_right")
    arrives, leaves = (
        attribute(data, f"handle_type_{side}", len(positions), 0) == sampling.VECTOR_HANDLE
        for side in ("left", "right")
    )
    weights = attribute(data, "nurbs_weight", len(positions), 1.0)
    cyclic, resolutions = per_curve("cyclic", False), per_curve("resolution", 12)
    orders, knot_modes = per_curve("nurbs_order", 4), per_curve("knots_mode", 0)
    materials = per_curve("material_index", 0)

    for index, kind in enumerate(per_curve("curve_type", _CATMULL_ROM)):
        own = slice(starts[index], starts[index + 1])
        points, resolution, closed = positions[own], resolutions[index], cyclic[index]
        if kind == _CATMULL_ROM:
            points = sampling.catmull_rom(points, resolution, closed)
        elif kind == _BEZIER and len(left) and len(right):
            controls = sampling.Knots(points, left[own], right[own], arrives[own], leaves[own])
            points = sampling.bezier(controls, resolution, closed)
        elif kind == _NURBS:
            mode = knot_modes[index]
            if mode == _CUSTOM_KNOTS:
                cause = f"curve {index} has custom knots, which add-ons cannot read; convert it to a mesh"
                raise OutlineError(cause, points=points[:1])
            knots = bool(mode & _CLAMPED_KNOTS), bool(mode & _BEZIER_KNOTS)
            points = sampling.nurbs(points, weights[own], orders[index], resolution, closed, *knots)
        yield Polyline(points, closed, materials[index])
