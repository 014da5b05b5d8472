"""A copy of a cut-out's image, for a mesh on which the image itself would look wrong."""

from __future__ import annotations

import numpy as np

from ..drawing import Pixels
from .chunks import encode_png
from .srgb import ROWS, srgb_of


def touches_border(pixels: Pixels) -> bool:
    """Returns whether something shows in the outermost pixels, which engines stretch beyond the image."""
    alpha = pixels.rgba[..., 3]
    return bool(alpha[[0, -1]].any() or alpha[:, [0, -1]].any())


def backed_png(pixels: Pixels, on_card: bool, border: int) -> bytes:
    """Returns an 8-bit PNG of the image with `border` clear pixels round it, over white if `on_card`."""
    height, width, _ = pixels.rgba.shape
    padded = np.full((height + 2 * border, width + 2 * border, 4), 255, np.uint8)
    padded[..., 3] = 0
    inner = padded[border : border + height, border : border + width]
    for at in range(0, height, ROWS):
        rows = pixels.rgba[at : at + ROWS].copy()
        color, alpha = rows[..., :3], rows[..., 3:].clip(0, 1)
        if pixels.linear:
            color[:] = srgb_of(rows, linear=True)
        if on_card:
            color[:] = color * alpha + (1 - alpha)
        inner[at : at + ROWS] = rows.clip(0, 1) * 255 + 0.5
    return encode_png(padded[::-1, :, : 3 if on_card else 4])
