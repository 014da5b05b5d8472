"""Swaps a drawing's left and right, before it is placed and filled."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

import numpy as np

from ..core.base.arrays import Floats
from ..core.base.vectors import box_of
from ..formats.drawing import Clip, Drawing, Shape


def mirror_axis(drawing: Drawing) -> float:
    """Returns the X of the middle of a drawing's page, or 0 if it has no page."""
    return 0.0 if drawing.page is None else float(drawing.page[:, 0].mean())


def mirrored(drawing: Drawing) -> Drawing:
    """Returns the drawing mirrored about its `mirror_axis`."""
    twice_axis = 2 * mirror_axis(drawing)
    matrix = np.array([(-1.0, 0.0, twice_axis), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)])

    def points_of(points: Floats) -> Floats:
        return points * (-1, 1) + (twice_axis, 0)

    def shape_of(shape: Shape) -> Shape:
        clips, gradient = (
            tuple(map(clip_of, shape.clips)),
            shape.gradient and shape.gradient.transformed(matrix),
        )
        return replace(shape, points=points_of(shape.points), clips=clips, gradient=gradient)

    @cache  # shapes share their clips
    def clip_of(clip: Clip) -> Clip:
        return Clip([*map(shape_of, clip.shapes)])

    frame = None if drawing.frame is None else box_of(points_of(drawing.frame))
    return replace(drawing, shapes=[*map(shape_of, drawing.shapes)], frame=frame)
