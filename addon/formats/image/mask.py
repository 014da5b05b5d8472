"""Which pixels of an image are its shape: by their alpha, or by their contrast with the background."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core.base.arrays import Bools, Floats
from ...core.model.errors import NoAreaError
from ...core.model.wording import how_to_set, option_name
from ..colors import Color
from ..drawing import Pixels
from .background import background_of, border_of, corners_of, is_sprite
from .colors.space import Values, contrast_with, values_of

_ROUNDING = 1e-6  # an alpha of 51/255 is not above a threshold of 0.2; a 16-bit step is 15 times this
_LEAST_CONTRAST = 0.1  # a blank page has less
PALEST_INK = 0.15  # what is paler is a watermark, or print that shows through the page
_EVEN = 0.01  # neighbours that differ by less are one colour; a soft edge is steeper
_SAMPLES = 256  # along each side: plenty to find the colours that have some area
_SOFT_EDGES = 0.1  # of the border: so much of a plain background may be the soft edges of shapes
_RIPPLES, _RIPPLE_HEIGHT = 16, 0.15  # pixels from ink to the end of JPEG's block, and a share of its contrast
_FEW = 0.02  # of the shape's area: a colour that has less is ignored
_STRAYS = 0.02  # faint pixels to each pixel of a hard outline; anti-aliasing leaves ten times as many


@dataclass(frozen=True)
class PixelMask:
    """Holds the pixels whose value is above a level. Between two pixels, the edge is where it is met."""

    values: NDArray[Any]  # (rows from the bottom, columns) alpha up to 1, or contrast up to 255
    level: float
    pixels: Bools
    background: Color | None = None  # None for a sprite
    warnings: list[str] = field(default_factory=list)
    is_plain: bool = False  # it is a scan whose background has no grain and no uneven light
    colors: Values | None = None  # of a scan's pixels, from which its contrast was taken
    behind: float = 0.0  # the alpha of a sprite's background, which is taken off the values

    def is_hard(self) -> bool:
        """Returns whether the edge has no anti-aliasing, which would leave faint pixels along it."""
        inside = self.pixels
        sides = np.count_nonzero(inside[1:] ^ inside[:-1]) + np.count_nonzero(inside[:, 1:] ^ inside[:, :-1])
        faint = np.count_nonzero(self.values > self.level / 2) - np.count_nonzero(inside)
        return bool(faint <= _STRAYS * sides)


def mask_of(pixels: Pixels, threshold: float, covers: bool) -> PixelMask:
    """Returns the pixels whose alpha or, in a scan, whose contrast is above the threshold.

    A threshold of 0 stands for the middle of a soft edge, unless the mask `covers` all that a sprite shows.
    """
    alpha = pixels.rgba[..., 3]
    if not is_sprite(alpha):
        return _ink(pixels, threshold)
    return _above(alpha, threshold) if threshold or covers else _more_than_half(alpha)


def _above(alpha: Floats, threshold: float) -> PixelMask:
    visible = alpha > threshold + _ROUNDING
    if not visible.any():
        strongest = float(alpha.max())
        raise NoAreaError(
            f"{_blank_at(threshold)}: its highest alpha is {strongest:.3g}; go below that"
            if strongest > 0
            else "the image is blank: every pixel is transparent"
        )
    return PixelMask(alpha, threshold + _ROUNDING, visible)


def _more_than_half(alpha: Floats) -> PixelMask:
    """Returns the pixels whose alpha is nearer to the highest than to that of the image's corners."""
    strongest, behind = float(alpha.max()), float(corners_of(alpha).min())
    if 0 < behind < strongest - _LEAST_CONTRAST:
        alpha, strongest = alpha - behind, strongest - behind
    else:
        behind = 0.0
    mask, even = replace(_above(alpha, strongest / 2), behind=behind), _even_values(alpha, _EVEN)
    kept = np.count_nonzero(even > mask.level)
    if np.count_nonzero(even > PALEST_INK) - kept > _FEW * kept:
        advice = how_to_set("threshold", "0.1")
        mask.warnings.append(f"faint parts, such as a shadow, are left out; {advice} to keep them")
    return mask


def _ink(pixels: Pixels, threshold: float) -> PixelMask:
    background, warnings = background_of(pixels)
    colors = values_of(pixels, background)
    contrast = contrast_with(background, colors)
    strongest = int(contrast.max())
    if not strongest:
        raise NoAreaError("the image is blank: it has no transparency, and nothing but its background")
    if strongest < 255 * _LEAST_CONTRAST and not threshold:
        raise NoAreaError(
            f"the image is almost blank: its highest contrast with the background is {strongest / 255:.3g}; "
            f"to trace that, give a lower {option_name('threshold')}"
        )
    is_plain = _is_plain(contrast, strongest)
    # On paper with grain or uneven light, what is pale is a stain or a shadow.
    palest = _palest_ink(contrast, strongest) if is_plain else strongest
    level = 255 * (threshold + _ROUNDING) if threshold else palest / 2
    if strongest <= level:
        raise NoAreaError(
            f"{_blank_at(threshold)}: it has no transparency, and its highest contrast "
            f"with the background is {strongest / 255:.3g}; go below that"
        )
    return PixelMask(contrast, level, contrast > int(level), background, warnings, is_plain, colors)


def _is_plain(contrast: NDArray[np.uint8], strongest: int) -> bool:
    """Returns whether the border has the background's very colour, but for JPEG's ripples near ink."""
    border = border_of(contrast)
    strips = contrast[:_RIPPLES], contrast[-_RIPPLES:], contrast.T[:_RIPPLES], contrast.T[-_RIPPLES:]
    inward = np.pad(np.concatenate([strip.max(axis=0) for strip in strips]), _RIPPLES)
    nearby = np.lib.stride_tricks.sliding_window_view(inward, 2 * _RIPPLES + 1).max(axis=1)
    is_stained = (border > np.maximum(255 * _EVEN, _RIPPLE_HEIGHT * nearby)) & (border < strongest / 2)
    return bool(is_stained.mean() < _SOFT_EDGES)


def _palest_ink(contrast: NDArray[np.uint8], strongest: int) -> float:
    """Returns the contrast of the palest colour that has some area, and else the strongest contrast."""
    even = _even_values(contrast, 255 * _EVEN)
    inks = even[even > 255 * PALEST_INK]
    return float(np.quantile(inks, _FEW)) if len(inks) else strongest


def _even_values(values: NDArray[Any], within: float) -> Floats:
    """Returns a sample of the values away from edges: those of pixels whose four neighbours are alike."""
    rows, columns = (np.arange(1, side - 1, side // _SAMPLES + 1) for side in values.shape)
    steps = (0, 0), (0, 1), (0, -1), (1, 0), (-1, 0)
    around = np.array([values[np.ix_(rows + up, columns + right)] for up, right in steps], np.float64)
    even: Floats = around[0][np.ptp(around, axis=0) <= within]
    return even


def _blank_at(threshold: float) -> str:
    return f"the image is blank at a {option_name('threshold')} of {threshold:g}"
