"""Advice on `cut_color`: a background that wants cutting, and a colour that cut nothing."""

from __future__ import annotations

import math

import numpy as np

from ..core.base.arrays import Floats
from ..core.base.vectors import ring_areas
from ..core.model.regions import EMPTY, Regions
from ..core.model.wording import how_to_set
from ..formats.colors import Color
from ..formats.drawing import Shape
from .mosaic import Painter

_MOST_OF_THE_PAGE = 0.95  # which allows for rounded corners, and for a border


def background_notes(painter: Painter, page: Floats | None, regions: Regions, scale: float) -> list[str]:
    """Returns a note if the lowest shape that shows fills the page, under other colours."""
    if page is None or len({each.color for each in painter.appearances}) < 2:
        return []
    xy, is_rim = regions.vertices.xy / scale, regions.right == EMPTY
    filled_area = float((xy[regions.tails].conj() * xy[regions.heads]).imag[is_rim].sum()) / 2
    lowest = painter.seen_shapes()[0]
    least = _MOST_OF_THE_PAGE * float(np.ptp(page, axis=0).prod())
    if lowest.color is None or filled_area < least or _area_on(page, lowest) < least:
        return []
    color = lowest.color._replace(alpha=1.0).hex()
    advice = how_to_set("cut_color", color)
    return [f"a background fills the page, so the result is a slab; {advice} to empty it"]


def uncut_warnings(painter: Painter, wanted: list[Color]) -> list[str]:
    """Returns a warning for each colour that was to be cut, but does not show."""
    shown = [each.color for each in painter.appearances if each.color]
    warnings = []
    for color in dict.fromkeys(wanted):
        if color not in painter.colors_cut:
            nearest = min(shown, key=lambda each: math.dist(each[:3], color[:3]), default=None)
            advice = f"; the nearest is {nearest._replace(alpha=1.0).hex()}" if nearest else ""
            warnings.append(f"nothing shows in the cut color {color.hex()}{advice}")
    return warnings


def _area_on(page: Floats, shape: Shape) -> float:
    """Returns roughly the shape's area on the page: points off the page are only moved to its edge."""
    x, y = (shape.points.clip(*page) - page[0]).T
    return abs(float(ring_areas(x + 1j * y, np.unique(shape.starts)).sum()))
