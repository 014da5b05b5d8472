"""The colours of decoded pixels, as an image editor shows them."""

from __future__ import annotations

import numpy as np

from ...core.base.arrays import Floats

ROWS = 16  # to convert at a time: they stay in the processor's cache, and the image is not copied in floats


def srgb_of(rgba: Floats, linear: bool) -> Floats:
    """Returns the (..., 3) sRGB colours of (..., 4) pixels. Linear ones come multiplied by their alpha."""
    if not linear:
        return rgba[..., :3]
    light = (rgba[..., :3] / rgba[..., 3:].clip(1e-6, 1)).clip(0, 1)
    srgb: Floats = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return srgb
