"""A copy of a cut-out's image, for a mesh on which the image itself would look wrong."""

from __future__ import annotations

import math
from itertools import product

import numpy as np

from ..drawing import Pixels
from .background import border_of
from .mask import PixelMask
from .png import encode_png
from .srgb import ROWS, srgb_of

# From a pixel at a soft edge to one that is all ink, nearest first.
_STEPS = sorted(product(range(-2, 3), repeat=2), key=lambda step: math.hypot(*step))


def touches_border(pixels: Pixels) -> bool:
    """Returns whether something shows in the outermost pixels, which engines stretch beyond the image."""
    return bool(border_of(pixels.rgba[..., 3]).any())


def bleed(pixels: Pixels, mask: PixelMask) -> None:
    """Gives the pixels on both sides of the mask's edge the purest ink near them, without any background."""
    inside, (height, width) = mask.pixels, mask.pixels.shape
    padded, is_at_edge = np.pad(inside, 1, "edge"), np.zeros_like(inside)
    for up, right in product(range(3), repeat=2):
        is_at_edge |= padded[up : up + height, right : right + width] != inside
    rows, columns = np.nonzero(is_at_edge)
    purity = inside if mask.is_hard() else mask.values
    best = rows, columns
    for up, right in _STEPS[1:]:
        near = (rows + up).clip(0, height - 1), (columns + right).clip(0, width - 1)
        is_purer = purity[near] > purity[best]
        best = np.where(is_purer, near[0], best[0]), np.where(is_purer, near[1], best[1])
    pixels.rgba[rows, columns] = pixels.rgba[best]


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
