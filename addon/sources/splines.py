"""The Bézier, NURBS and poly splines of a curve or a text, as polylines."""

from __future__ import annotations

from itertools import pairwise
from typing import Any

import numpy as np

from ..core.base.arrays import Bools, Floats, dense_ids, mirrored, starts_of
from ..core.base.vectors import newell_normals
from ..core.model.outline import Outline
from ..scene.attributes import column
from . import sampling
from .source import Polyline, outline_of


def splines_outline(splines: Any, resolution: int = 0) -> Outline:
    """Returns a polyline per spline that has points. A `resolution` above 0 replaces the splines' own."""
    smooth = [each for each in splines if each.type == "BEZIER" and each.point_count_u]
    sampled = dict(zip(smooth, _along_beziers(smooth, resolution), strict=True)) if smooth else {}
    return outline_of(
        Polyline(
            sampled[each] if each in sampled else _along(each, resolution),
            each.use_cyclic_u,
            each.material_index,
        )
        for each in splines
    )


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


def _along_beziers(splines: list[Any], resolution: int) -> list[Floats]:
    """Returns the points along each of these Bézier splines."""
    knots = [each.bezier_points for each in splines]
    starts = starts_of(np.array([len(each) for each in knots]))
    places, types = np.empty((3, 3 * starts[-1]), np.float32), np.empty((2, starts[-1]), np.uint8)
    for each, (first, end) in zip(knots, pairwise(starts.tolist()), strict=True):
        for name, values in zip(
            ("co", "handle_left", "handle_right"), places[:, 3 * first : 3 * end], strict=True
        ):
            each.foreach_get(name, values)
        each.foreach_get("handle_left_type", types[0, first:end])
        each.foreach_get("handle_right_type", types[1, first:end])
    found = sampling.Knots._make([*places.reshape(3, -1, 3), *(types == sampling.VECTOR_HANDLE)])
    resolutions = np.array([resolution or each.resolution_u for each in splines])
    return sampling.beziers(found, starts, resolutions, np.array([each.use_cyclic_u for each in splines]))


def _along(spline: Any, resolution: int) -> Floats:
    """Returns the points along a NURBS or poly spline."""
    controls = column(spline.points, "co", np.float32, 4)
    if spline.type != "NURBS":
        return controls[:, :3]
    shape = spline.order_u, resolution or spline.resolution_u, spline.use_cyclic_u
    return sampling.nurbs(controls[:, :3], controls[:, 3], *shape, spline.use_endpoint_u, spline.use_bezier_u)
