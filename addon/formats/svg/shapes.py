"""Figures as the shapes of a drawing: rings of points, with only those clips that may cut them."""

from __future__ import annotations

import numpy as np

from ...core.base.arrays import XY, Floats, Ints, starts_of
from ..colors import BLACK
from ..drawing import Shape
from .cropping import crop
from .layout import Graphic
from .paths import flatten_curves
from .strokes import bands


def shapes_of(figures: list[Graphic], size: float, page: Floats | None) -> list[Shape]:
    """The painted shapes, cropped to the (2, 2) page. The other figures become the shapes of their clips."""
    fills = iter(flattened([figure for figure in figures if not figure.ink.pen], size))
    strokes = iter(bands([figure for figure in figures if figure.ink.pen], size))
    painted: list[Shape] = []
    for figure in figures:
        ink, place = figure.ink, figure.place
        xy, starts = next(strokes if ink.pen else fills)
        if len(xy):
            (place.part_of.shapes if place.part_of else painted).append(
                Shape(
                    np.column_stack([xy.real, xy.imag]),
                    starts,
                    fill_rule="BAND" if ink.pen else ink.fill_rule,
                    color=ink.color,
                    opacities=place.opacities,
                    clips=place.clips,
                    hides=place.part_of is not None and ink.color == BLACK,
                    name=place.name,
                    element=figure.element,
                    layer=place.layer,
                    warnings=ink.warnings,
                )
            )
    crop(painted, page, size)
    return painted


def flattened(figures: list[Graphic], size: float) -> list[tuple[XY, Ints]]:
    """For each figure, the points of its subpaths and where each subpath starts."""
    if not figures:
        return []
    controls = np.concatenate([figure.curves.controls for figure in figures])
    xy, segment_starts = flatten_curves(controls, size)
    firsts = starts_of(np.array([len(figure.curves.controls) for figure in figures]))
    subpaths = (
        segment_starts[first + each.curves.starts] for each, first in zip(figures, firsts, strict=False)
    )
    return [(xy[starts[0] : starts[-1]], starts - starts[0]) for starts in subpaths]
