"""Graphics as the shapes of a drawing: rings of points, with only those clips that may cut them."""

from __future__ import annotations

import numpy as np

from ...core.base.arrays import XY, Floats, Ints, starts_of
from ..colors import BLACK
from ..drawing import Shape
from .cropping import crop
from .layout import Graphic
from .paths import flatten_curves
from .strokes import strips


def shapes_of(graphics: list[Graphic], size: float, pages: Floats | None) -> list[Shape]:
    """Returns the painted shapes, cropped to the (k, 2, 2) pages. Other graphics go into their clips."""
    fills = iter(flattened([graphic for graphic in graphics if not graphic.ink.pen], size))
    strokes = iter(strips([graphic for graphic in graphics if graphic.ink.pen], size))
    painted: list[Shape] = []
    for graphic in graphics:
        ink, place = graphic.ink, graphic.place
        xy, starts = next(strokes if ink.pen else fills)
        if len(xy):
            (place.part_of.shapes if place.part_of else painted).append(
                Shape(
                    np.column_stack([xy.real, xy.imag]),
                    starts,
                    fill_rule="STROKE" if ink.pen else ink.fill_rule,
                    color=ink.color,
                    gradient=ink.gradient,
                    blendings=place.blendings,
                    clips=place.clips,
                    hides=place.part_of is not None and ink.color == BLACK,
                    name=place.name,
                    element=graphic.element,
                    layer=place.layer,
                    warnings=ink.warnings,
                )
            )
    crop(painted, pages, size)
    return painted


def flattened(graphics: list[Graphic], size: float) -> list[tuple[XY, Ints]]:
    """Returns for each graphic the points of its subpaths, and where each subpath starts."""
    if not graphics:
        return []
    controls = np.concatenate([graphic.curves.controls for graphic in graphics])
    xy, segment_starts = flatten_curves(controls, size)
    firsts = starts_of(np.array([len(graphic.curves.controls) for graphic in graphics]))
    subpaths = (
        segment_starts[first + each.curves.starts] for each, first in zip(graphics, firsts, strict=False)
    )
    return [(xy[starts[0] : starts[-1]], starts - starts[0]) for starts in subpaths]
