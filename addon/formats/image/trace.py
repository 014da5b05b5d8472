"""An image's pixels into the rings of its cut-out, for PNG files and Image Empties alike.

`mask` picks the shape's pixels, and `contours` outlines them exactly. From there `enclose` covers the shape
within a budget of points, or `follow` finds its edge, where the mesh itself is to show the shape.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...core.model.wording import how_to_set
from ..colors import Color
from ..drawing import Pixels, Shape
from ..settings import ImportSettings
from .contours import PixelRings, count_corners, pixel_contours
from .enclose import enclose
from .follow import follow
from .limits import FALLBACK_POINTS, MOST_CORNERS, SPRITE_POINTS
from .mask import PixelMask, mask_of

_LOOSE = 1.2  # times the shape's area: where the mesh is what shows, more than this is worth a warning


class Cutout(NamedTuple):
    shape: Shape  # in pixels from the bottom left
    background: Color | None  # None for a sprite


def trace(pixels: Pixels, settings: ImportSettings, makes_solid: bool) -> Cutout:
    """Returns the image's cut-out. Only a flat sprite has a budget by default: its alpha hides the excess."""
    budget = settings.max_points
    mask = mask_of(pixels, settings.threshold, covers=bool(budget) or not makes_solid)
    warnings: tuple[str, ...] = ()
    if mask.background is None and not makes_solid:
        rings = enclose(mask.pixels, budget or SPRITE_POINTS)
    else:
        rings, warnings = _within(mask, budget) if budget else _followed(mask)
    points = np.column_stack([rings.xy.real, rings.xy.imag])
    return Cutout(Shape(points, rings.starts, warnings=(*mask.warnings, *warnings)), mask.background)


def _within(mask: PixelMask, budget: int) -> tuple[PixelRings, tuple[str, ...]]:
    """Returns rings that cover the mask, and a warning if the budget is too small to show its shape."""
    rings = enclose(mask.pixels, budget)
    covered = float(rings.areas().sum()) / np.count_nonzero(mask.pixels)
    if covered <= _LOOSE:
        return rings, ()
    warning = f"with {budget:,} points the outline covers {covered - 1:.0%} more than the shape"
    return rings, (f"{warning}; {how_to_set('max_points', '0')} to follow it",)


def _followed(mask: PixelMask) -> tuple[PixelRings, tuple[str, ...]]:
    """Returns rings that follow the mask or, with a warning, cover one that has too much detail."""
    if count_corners(mask.pixels) <= MOST_CORNERS:
        return follow(mask, pixel_contours(mask.pixels, MOST_CORNERS)), ()
    warning = (
        f"its shape has more than the {MOST_CORNERS:,} corners that can be followed, so it is covered with "
        f"{FALLBACK_POINTS:,} points; scale the image down, or blur it"
    )
    return enclose(mask.pixels, FALLBACK_POINTS), (warning,)
