"""Divides a picture's pixels among its background and its shape, or among its colours."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...core.base.arrays import Floats, Ints, where
from ..colors import CLEAR, Color
from ..drawing import Pixels
from ..settings import ImportSettings
from .borders import LabelImage
from .colors.labels import labels_of, nearest_labels
from .colors.merging import merged_colors
from .colors.palette import Palette, palette_of
from .colors.space import Values, blurred, color_of, halved, places_of, taken, values_of
from .edges import Segmentation
from .mask import PALEST_INK, PixelMask

_PALEST_COLOR = 0.04  # a contrast: on a plain background, EEEEEE is a colour and FAFAFA is not
_PHOTOGRAPH_SIDE = 1024  # pixels that are labelled; the budget of points could not show more
_LARGE, _RIPPLED = 3_000_000, 0.3  # pixels, and the noise that tells a JPEG
_EDGE_AXES = np.array([1, 0.15, 0.15, 1], np.float32)  # JPEG blurs chroma, so luma says where an edge is


class Segments(NamedTuple):
    """Holds which part of a picture each pixel belongs to, and the colours of those parts."""

    segmentation: Segmentation
    colors: list[Color | None]  # of each label but the background's
    palette: Palette
    has_background: bool = True
    scale: int = 1  # pixels of the picture along one that is labelled


def segments_of(pixels: Pixels, mask: PixelMask, settings: ImportSettings) -> Segments:
    """Returns the shape as one label or, with the `colors` setting, as a label for each colour."""
    values = values_of(pixels, None) if mask.colors is None else mask.colors
    background = 255 * np.array(mask.background or CLEAR)
    is_plain = mask.is_plain or mask.background is None
    palette = palette_of(values, background, is_plain)
    if palette.is_dithered and settings.colors:
        values = blurred(values)
        palette = palette_of(values, background, is_plain)
    by_level = Segments(_by_level(mask), [None], palette)
    # Ink of several colours has no one level that lies halfway to the paper, so it is told by its colours.
    has_inks = mask.is_plain and not (
        settings.threshold or palette.is_photograph or palette.is_pixel_art or palette.is_dithered
    )
    if not (settings.colors or has_inks):
        return by_level

    # JPEG keeps colours at half the resolution, so a large one loses little if they are traced at that.
    is_large = mask.pixels.size > _LARGE and palette.noise > _RIPPLED
    scale = 2 if settings.colors and is_large and not palette.has_hairlines else 1
    whole, values = values, halved(values) if scale > 1 else values
    is_ink = _is_ink(palette, mask, settings)
    in_palette = _photograph_labels(values, palette) if palette.is_photograph else labels_of(values, palette)
    if palette.is_pixel_art:  # a shade that the palette lacks must not pass for a soft edge
        values = palette.values.astype(np.uint8)[in_palette]
    areas = np.array([np.count_nonzero(in_palette == each) for each in range(len(is_ink))], np.float64)
    shown = where(is_ink & (areas > 0))
    if not len(shown):  # as with a few specks
        main = color_of(np.median(whole[mask.pixels], axis=0))
        return by_level._replace(colors=[main]) if settings.colors else by_level
    colors: list[Color | None] = [None] * len(shown)
    if settings.colors:
        found = [color_of(each) for each in palette.values[shown]]
        colors[:] = merged_colors(found, areas[shown], settings.colors, settings.cut_colors())
    distinct, label_of = list(dict.fromkeys(colors)), np.zeros(256, np.uint8)
    label_of[shown] = [1 + distinct.index(color) for color in colors]
    # This is `label_of[in_palette]`, several times as fast.
    labels = np.frombuffer(in_palette.tobytes().translate(label_of.tobytes()), np.uint8).reshape(
        in_palette.shape
    )
    return Segments(_by_colors(labels, in_palette, values, palette), distinct, palette, not is_ink[0], scale)


def _photograph_labels(values: Values, palette: Palette) -> LabelImage:
    """Returns the nearest of the palette's colours for each pixel, or each block of them in a large one."""
    step = max(values.shape) // _PHOTOGRAPH_SIDE + 1
    blocks = nearest_labels(np.ascontiguousarray(values[::step, ::step]), palette.values)
    return blocks.repeat(step, axis=0).repeat(step, axis=1)[: len(values), : values.shape[1]]


def _is_ink(palette: Palette, mask: PixelMask, settings: ImportSettings) -> np.typing.NDArray[np.bool_]:
    """Returns which of the palette's colours belong to the shape."""
    if mask.background is None:
        alpha = palette.values[:, 3] / 255
        return np.asarray(alpha > mask.level + mask.behind)
    if palette.is_photograph and not (mask.is_plain or settings.threshold):  # it has no background
        return np.ones(len(palette.values), np.bool_)
    level = mask.level
    if mask.is_plain and not settings.threshold:
        level = min(level, 255 * _PALEST_COLOR + 2 * palette.noise if settings.colors else 255 * PALEST_INK)
    return np.asarray(abs(palette.values - palette.values[0]).max(axis=1) > level)


def _by_level(mask: PixelMask) -> Segmentation:
    """Returns the mask as one label, whose edge is where its values meet its level."""
    width, top = mask.pixels.shape[1], 255 if mask.background else 1
    reach = max(min(mask.level, top - mask.level), top / 255)

    def shares(pixels: Ints, pair: Ints) -> Floats:
        inside = 0.5 + (mask.values[np.divmod(pixels, width)] - mask.level) / (2 * reach)
        inside = np.where(pixels < 0, 0, inside.clip(0, 1))
        return np.where(mask.pixels[np.divmod(pair[0], width)] & (pair[0] >= 0), inside, 1 - inside)

    return Segmentation(mask.pixels.view(np.uint8), shares)


def _by_colors(labels: LabelImage, in_palette: LabelImage, values: Values, palette: Palette) -> Segmentation:
    """Returns the labels, whose edges lie halfway between the palette's colours on their two sides."""
    colors = places_of(palette.values)

    def shares(pixels: Ints, pair: Ints) -> Floats:
        left, right = colors[np.where(pair < 0, 0, in_palette.ravel()[pair])]
        places = places_of(taken(values, pixels))
        places[pixels < 0] = colors[0]
        axis = (left - right) * _EDGE_AXES
        along: Floats = np.einsum("kni,ni->kn", places - right, axis).astype(np.float64)
        along /= np.einsum("ni,ni->n", left - right, axis).clip(min=1e-6)
        return along

    return Segmentation(labels, shares)
