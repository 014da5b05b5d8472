"""The Bézier, NURBS and poly splines of a curve or a text, as polylines."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..core.base.arrays import Bools, dense_ids, mirrored
from ..core.base.vectors import newell_normals
from ..core.model.outline import Outline
from ..scene.attributes import column
from . import sampling
from .source import Polyline, outline_of


def splines_outline(splines: Any, resolution: int = 0) -> Outline:
    """Returns a polyline per spline that has points. A `resolution` above 0 replaces the splines' own."""
    return outline_of(_polyline(spline, resolution) for spline in splines)


def contrary_rings(splines: Any, outline: Outline) -> Bools:
    """Returns which rings belong to letters or underlines that run against the text's first letter.

    Blender fills each on its own. Under one non-zero rule they would cancel where they overlap, since an
    underline has a fixed direction, and TrueType and PostScript fonts have opposite ones.
    """
    # The poly spline of a character is its underline.
    parts = [2 * s.character_index + (s.type == "POLY") for s in splines if s.point_count_u]
    if not parts:
        return np.zeros(0, np.bool_)
    part = dense_ids(np.array(parts))[0]
    area = np.bincount(part, newell_normals(outline.points, outline.starts)[:, 2])
    contrary: Bools = (area * area[np.argmax(area != 0)] < 0)[part]
    return contrary


def reverse_rings(outline: Outline, chosen: Bools) -> None:
    """Turns round the rings that `chosen` (rings,) marks."""
    if chosen.any():
        turned = chosen.repeat(np.diff(outline.starts))[:, None]
        outline.points = np.where(turned, outline.points[mirrored(outline.starts)], outline.points)


def _polyline(spline: Any, resolution: int) -> Polyline:
    kind, closed = spline.type, spline.use_cyclic_u
    if kind == "BEZIER":
        knots = spline.bezier_points
        co, left, right = (
            column(knots, name, np.float32, 3) for name in ("co", "handle_left", "handle_right")
        )
        arrives, leaves = (
            column(knots, f"handle_{side}_type", np.uint8) == sampling.VECTOR_HANDLE
            for side in ("left", "right")
        )
        straight = leaves & np.roll(arrives, -1)
        points = sampling.bezier(co, left, right, straight, resolution or spline.resolution_u, closed)
    else:
        controls = column(spline.points, "co", np.float32, 4)
        points = controls[:, :3]
        if kind == "NURBS":
            shape = (spline.order_u, resolution or spline.resolution_u, closed)
            points = sampling.nurbs(
                points, controls[:, 3], *shape, spline.use_endpoint_u, spline.use_bezier_u
            )
    return Polyline(points, closed, spline.material_index)
