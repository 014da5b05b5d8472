"""What lies behind an image's shape: nothing in a *sprite*, and a colour in a *scan*, which is any other."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core.base.arrays import Floats, changes, where
from ..colors import Color
from ..drawing import Pixels
from .srgb import srgb_of

CLEAR, _OPAQUE = 0.1, 0.9  # alphas past which the eye sees no difference
_STRAY_PATCHES = 0.0005  # of the pixels: a dab of the eraser
_STRAY_PIXELS = 0.1  # of the pixels: the rows that scaling leaves half clear at a small image's edge
_FRAME = 0.01  # of the shorter side: the widest line round a page that is not its background
_OTHER_COLOR = 0.25  # a contrast that grain and uneven light do not reach
_MIXED = 0.3  # of the border: a shape that touches one side of the image takes less
_FINDER = np.array([1, 1, 3, 1, 1])  # the stripes across the square in a QR code's corner, in modules


def is_sprite(alpha: Floats) -> bool:
    """Returns whether the alpha draws a shape. Stray pixels and lines of it do not."""
    if corners_of(alpha).max() < CLEAR:
        return True
    if alpha.min() >= _OPAQUE:
        return False
    clear = alpha < CLEAR
    patches = clear[1:, 1:] & clear[1:, :-1] & clear[:-1, 1:] & clear[:-1, :-1]
    return bool(
        np.count_nonzero(patches) > _STRAY_PATCHES * alpha.size
        or np.count_nonzero(alpha < _OPAQUE) > _STRAY_PIXELS * alpha.size
    )


def background_of(pixels: Pixels) -> tuple[Color, list[str]]:
    """Returns the colour that most of a scan's border shows, and a warning if much of it shows another."""
    if (color := _qr_background(pixels)) is not None:
        return _color(color), []
    # Scanners and screenshots leave a dark line round the page, so the lighter of two borders counts.
    depths = 0, int(_FRAME * min(pixels.rgba.shape[:2]))
    border = max((srgb_of(border_of(pixels.rgba, depth), pixels.linear) for depth in depths), key=np.mean)
    median = border[abs(border - np.median(border, axis=0)).sum(axis=1).argmin()]
    is_mixed = np.mean(abs(border - median).max(axis=1) > _OTHER_COLOR) > _MIXED
    warning = (
        f"its border has several colours, and {_color(median).hex()} is taken as the background; "
        "if that is wrong, give the image a margin"
    )
    return _color(median), [warning] if is_mixed else []


def border_of(values: NDArray[Any], depth: int = 0) -> NDArray[Any]:
    """Returns the values of the pixels that lie `depth` pixels in from the image's edge."""
    return np.concatenate([values[depth], values[-1 - depth], values[:, depth], values[:, -1 - depth]])


def corners_of(values: Floats) -> Floats:
    """Returns the values of the four corner pixels."""
    return values[[0, 0, -1, -1], [0, -1, 0, -1]]


def _color(srgb: Floats) -> Color:
    red, green, blue = srgb.clip(0, 1).tolist()
    return Color(red, green, blue, 1.0)


def _qr_background(pixels: Pixels) -> Floats | None:
    """Returns the colour between the squares in three corners, if the image is a QR code without a margin.

    Its border is mostly ink, and would be taken for the background.
    """
    rgba, gaps = pixels.rgba, []
    for turned in (rgba, rgba[::-1], rgba[:, ::-1], rgba[::-1, ::-1]):
        diagonal = srgb_of(turned.diagonal().T, pixels.linear)
        contrast = abs(diagonal - diagonal[0]).max(axis=1)
        starts = where(changes(contrast > contrast.max() / 2))[: len(_FINDER) + 1]
        if len(starts) > len(_FINDER) and abs(np.diff(starts) / starts[-1] * 7 - _FINDER).max() < 0.5:
            gaps.append(diagonal[(starts[1] + starts[2]) // 2])
    return gaps[0] if len(gaps) == 3 else None
