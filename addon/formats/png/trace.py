"""An image's pixels into the rings of its cut-out, for PNG files and Image Empties alike.

pixels -> mask -> contours -> enclose, within a budget of points
                           -> follow, where the mesh itself is to show the shape
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...core.model.wording import option_name
from ..colors import Color
from ..drawing import Pixels, Shape
from ..settings import ImportSettings
from .contours import PixelRings, count_corners, pixel_contours
from .enclose import enclose
from .follow import follow
from .limits import MOST_POINTS, SCAN_POINTS, SPRITE_POINTS
from .mask import PixelMask, mask_of

_LOOSE = 1.2  # times the shape's area: where the mesh is what shows, more than this is worth a warning
_MOST_CORNERS = 20 * MOST_POINTS  # a smooth outline has up to 20 for each point that follows it


class Cutout(NamedTuple):
    shape: Shape  # in pixels from the bottom left
    background: Color | None  # None for a sprite


def trace(pixels: Pixels, settings: ImportSettings, makes_solid: bool) -> Cutout:
    """Returns the cut-out. Only a flat sprite has a budget unasked, as its alpha hides the excess."""
    budget = settings.max_points
    mask = mask_of(pixels, settings.threshold, covers=bool(budget) or not makes_solid)
    if mask.background is None and not makes_solid:
        rings, warnings = enclose(mask.pixels, budget or SPRITE_POINTS), ()
    else:
        rings, warnings = _within(mask, budget) if budget else _followed(mask)
    points = np.column_stack([rings.xy.real, rings.xy.imag])
    return Cutout(Shape(points, rings.starts, warnings=mask.warnings + warnings), mask.background)


def _within(mask: PixelMask, budget: int) -> tuple[PixelRings, tuple[str, ...]]:
    """Returns rings that cover the mask, and a warning if the budget is too small to show its shape."""
    rings = enclose(mask.pixels, budget)
    covered = float(rings.areas().sum()) / np.count_nonzero(mask.pixels)
    if covered <= _LOOSE:
        return rings, ()
    warning = f"with {budget:,} points the outline covers {covered - 1:.0%} more than the shape"
    return rings, (f"{warning}; a {option_name('max_points')} of 0 follows it",)


def _followed(mask: PixelMask) -> tuple[PixelRings, tuple[str, ...]]:
    """Returns rings that follow the mask or, with a warning, cover one that has too much detail."""
    if count_corners(mask.pixels) <= _MOST_CORNERS:
        rings = follow(mask, pixel_contours(mask.pixels, _MOST_CORNERS))
        if len(rings.xy) <= MOST_POINTS:
            return rings, ()
    warning = (
        f"its shape has more detail than {MOST_POINTS:,} points can follow, as a photograph has, "
        f"so it is covered with {SCAN_POINTS:,}; {option_name('max_points')} sets another number"
    )
    return enclose(mask.pixels, SCAN_POINTS), (warning,)
