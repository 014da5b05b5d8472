"""An image's pixels into the rings of its cut-out, for files and Image Empties alike.

`mask` picks the shape's pixels, and `enclose` covers them within a budget of points. Where the mesh itself is
to show the shape, `segments` labels the pixels, and `follow` fits a line to each border between labels.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...core.model.wording import how_to_set, option_name
from ..colors import Color
from ..drawing import Pixels, Shape
from ..settings import ImportSettings
from .borders import borders_of, count_corners, rings_by_label
from .budget import follow_within
from .contours import PixelRings
from .enclose import enclose
from .follow import follow
from .limits import MOST_CORNERS, PHOTOGRAPH_POINTS, SPRITE_POINTS
from .mask import PixelMask, mask_of
from .segments import Segments, segments_of

_LOOSE = 1.2  # times the shape's area: where the mesh is what shows, more than this is worth a warning


class Cutout(NamedTuple):
    """Holds a traced image."""

    shapes: list[Shape]  # in pixels from the bottom left: one for each colour, or one that shows the image
    background: Color | None  # None for a sprite, and for a photograph in colours
    warnings: list[str]
    notes: list[str]


def trace(pixels: Pixels, settings: ImportSettings, makes_solid: bool) -> Cutout:
    """Returns the image's cut-out. A flat sprite has few points by default: its alpha hides the excess."""
    budget = settings.max_points
    mask = mask_of(pixels, settings.threshold, covers=not settings.colors and (budget > 0 or not makes_solid))
    cutout = Cutout([], mask.background, [*mask.warnings], [])
    if mask.background is None and not (makes_solid or settings.colors):
        return cutout._replace(shapes=[_shape(enclose(mask.pixels, budget or SPRITE_POINTS))])

    segments = segments_of(pixels, mask, settings)
    if not segments.has_background:
        cutout = Cutout([], None, [], [])
    covers = budget > 0
    if segments.is_photograph:
        budget = budget or PHOTOGRAPH_POINTS
        cutout.notes.append(
            f"it looks like a photograph, so it is traced within a budget of {budget:,} points, "
            f"which {option_name('max_points')} sets"
        )
    elif not budget and count_corners(segments.segmentation.labels) > MOST_CORNERS:
        budget, covers = PHOTOGRAPH_POINTS, True
        cutout.warnings.append(
            f"its shape has more than the {MOST_CORNERS:,} corners that can be followed, so it is traced "
            f"within a budget of {budget:,} points; scale the image down, or give {option_name('max_points')}"
        )
    if covers and not settings.colors:
        return cutout._replace(shapes=[_shape(_covering(mask, budget, cutout.warnings))])
    return cutout._replace(shapes=_following(segments, budget))


def _covering(mask: PixelMask, budget: int, warnings: list[str]) -> PixelRings:
    """Returns rings that cover the mask, and adds a warning if the budget is too small to show its shape."""
    rings = enclose(mask.pixels, budget)
    covered = float(rings.areas().sum()) / np.count_nonzero(mask.pixels)
    if covered > _LOOSE:
        warning = f"with {budget:,} points the outline covers {covered - 1:.0%} more than the shape"
        warnings.append(f"{warning}; {how_to_set('max_points', '0')} to follow it")
    return rings


def _following(segments: Segments, budget: int) -> list[Shape]:
    """Returns a shape for each label. One that lies round another comes first, as if painted under it."""
    segmentation, colors, is_photograph, _ = segments
    labels = segmentation.labels
    if budget:
        rings = follow_within(segmentation, budget, is_photograph)
    else:
        borders = borders_of(labels)
        rings = rings_by_label(borders, follow(borders, segmentation))
    if not rings:  # the budget is too small for even its largest part
        largest = max(range(1, len(colors) + 1), key=lambda label: np.count_nonzero(labels == label))
        rings = {largest: enclose(labels > 0, budget or SPRITE_POINTS)}
    order = sorted(rings, key=lambda label: -rings[label].areas().clip(min=0).sum())
    return [_shape(rings[label], colors[label - 1]) for label in order]


def _shape(rings: PixelRings, color: Color | None = None) -> Shape:
    return Shape(np.column_stack([rings.xy.real, rings.xy.imag]), rings.starts, color=color)
