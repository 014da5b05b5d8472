"""Turns an image's pixels into the rings of its cut-out, for files and Image Empties alike.

`mask` picks the shape's pixels, and `enclose` covers them within a budget of points. Where the mesh itself is
to show the shape, `segments` labels the pixels, and `follow` fits a line to each border between labels.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...core.model.wording import how_to_set, option_name
from ..colors import Color, TracedColor
from ..drawing import Pixels, Shape
from ..settings import ImportSettings
from .borders import count_corners, rings_by_label
from .budget import follow_within
from .contours import PixelRings
from .enclose import enclose
from .follow import followed_borders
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
    is_photograph = segments.palette.is_photograph
    if not segments.has_background:
        cutout = Cutout([], None, [], [])
    if budget and not settings.colors:
        rings = {1: _covering(mask, budget, cutout.warnings)}
    elif budget:
        rings = follow_within(segments.segmentation, budget, is_photograph)
    elif is_photograph:
        rings = follow_within(segments.segmentation, PHOTOGRAPH_POINTS, is_noisy=True)
    else:
        rings, is_photograph = _following(segments, mask, bool(settings.colors), cutout.warnings)
    if is_photograph:
        cutout.notes.append(
            f"it looks like a photograph, so it is traced within a budget of {budget or PHOTOGRAPH_POINTS:,} "
            f"points, which {option_name('max_points')} sets"
        )
    shapes = _shapes(rings or _one_cover(segments, budget), segments, settings)
    for shape in shapes:
        shape.points = np.minimum(shape.points * segments.scale, mask.pixels.shape[::-1])
    return cutout._replace(shapes=shapes)


def _following(
    segments: Segments, mask: PixelMask, has_colors: bool, warnings: list[str]
) -> tuple[dict[int, PixelRings], bool]:
    """Returns the rings of each label, and whether their many points have shown it to be a photograph."""
    segmentation = segments.segmentation
    is_too_fine = count_corners(segmentation.labels) > MOST_CORNERS
    rings = {} if is_too_fine else rings_by_label(*followed_borders(segmentation))
    points = sum(len(each.xy) for each in rings.values())
    if segments.palette.has_shades and (is_too_fine or points > PHOTOGRAPH_POINTS):
        return follow_within(segmentation, PHOTOGRAPH_POINTS, is_noisy=True), True
    if not is_too_fine:
        return rings, False
    warnings.append(
        f"its shape has more than the {MOST_CORNERS:,} corners that can be followed, so it is traced within "
        f"a budget of {PHOTOGRAPH_POINTS:,} points; scale the image down, or give {option_name('max_points')}"
    )
    if has_colors:
        return follow_within(segmentation, PHOTOGRAPH_POINTS, is_noisy=False), False
    return {1: _covering(mask, PHOTOGRAPH_POINTS, warnings)}, False


def _covering(mask: PixelMask, budget: int, warnings: list[str]) -> PixelRings:
    """Returns rings that cover the mask, and adds a warning if the budget is too small to show its shape."""
    rings = enclose(mask.pixels, budget)
    covered = float(rings.areas().sum()) / np.count_nonzero(mask.pixels)
    if covered > _LOOSE:
        warning = f"with {budget:,} points the outline covers {covered - 1:.0%} more than the shape"
        warnings.append(f"{warning}; {how_to_set('max_points', '0')} to follow it")
    return rings


def _one_cover(segments: Segments, budget: int) -> dict[int, PixelRings]:
    """Returns a cover of the whole shape in its main colour, for a budget too small for any of its parts."""
    labels = segments.segmentation.labels
    largest = max(range(1, len(segments.colors) + 1), key=lambda label: np.count_nonzero(labels == label))
    return {largest: enclose(labels > 0, budget or SPRITE_POINTS)}


def _shapes(rings: dict[int, PixelRings], segments: Segments, settings: ImportSettings) -> list[Shape]:
    """Returns a shape for each label, or each island of a colour. One that lies round another comes first."""
    by_island = settings.colors and settings.parts == "SHAPE"
    return [
        _shape(part, segments.colors[label - 1])
        for label in sorted(rings, key=lambda label: -rings[label].areas().clip(min=0).sum())
        for part in (rings[label].islands() if by_island else [rings[label]])
    ]


def _shape(rings: PixelRings, color: Color | None = None) -> Shape:
    return Shape(
        np.column_stack([rings.xy.real, rings.xy.imag]), rings.starts, color=color and TracedColor(*color)
    )
