"""Which pixels of an image a cut-out must cover."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...core.base.arrays import Bools, Floats
from ...core.model.errors import NoAreaError
from ...core.model.wording import option_name
from ..drawing import Pixels

_ROUNDING = 1e-6  # an alpha of 51/255 is not above a threshold of 0.2; a 16-bit step is 15 times this
_LEAST_CONTRAST = 0.1  # a blank page has less between its lightest and its darkest
_SAMPLES = 256  # along each side: plenty for a median of the paper's lightness
_ROWS = 64  # at a time, which stay in the processor's cache


class PixelMask(NamedTuple):
    pixels: Bools  # (rows from the bottom, columns)
    is_scan: bool  # taken as dark on light, for want of alpha


def mask_of(pixels: Pixels, threshold: float) -> PixelMask:
    """Returns the pixels whose alpha is above the threshold or, if all are opaque, whose darkness is.

    For darkness, a threshold of 0 stands for halfway between the paper and the darkest ink.
    """
    alpha = pixels.rgba[..., 3]
    if alpha.min() >= 1 - _ROUNDING:
        return PixelMask(_ink(pixels, threshold), is_scan=True)
    visible = alpha > threshold + _ROUNDING
    if not visible.any():
        strongest = float(alpha.max())
        raise NoAreaError(
            f"{_blank_at(threshold)}: its highest alpha is {strongest:.3g}; go below that"
            if strongest > 0
            else "the image is blank: every pixel is transparent"
        )
    return PixelMask(visible, is_scan=False)


def _blank_at(threshold: float) -> str:
    return f"the image is blank at a {option_name('threshold')} of {threshold:g}"


def _ink(pixels: Pixels, threshold: float) -> Bools:
    rgba = pixels.rgba
    lightness = np.concatenate(
        [_lightness(rgba[at : at + _ROWS], pixels.linear) for at in range(0, len(rgba), _ROWS)]
    )
    darkest, lightest = int(lightness.min()), int(lightness.max())
    if lightest - darkest < 255 * _LEAST_CONTRAST:
        raise NoAreaError("the image is blank: it has no transparency, and nothing dark on light")
    level = 255 * (1 - threshold - _ROUNDING)
    if not threshold:
        sample = lightness[:: len(lightness) // _SAMPLES + 1, :: lightness.shape[1] // _SAMPLES + 1]
        light = sample[sample > (darkest + lightest) / 2]
        level = (darkest + (float(np.median(light)) if len(light) else lightest)) / 2
    if darkest >= level:
        raise NoAreaError(
            f"{_blank_at(threshold)}: it has no transparency, "
            f"and its darkest pixel has a darkness of {1 - darkest / 255:.3g}; go below that"
        )
    return lightness < int(np.ceil(level))


def _lightness(rgba: Floats, linear: bool) -> np.typing.NDArray[np.uint8]:
    """Returns the weakest sRGB channel, from 0 to 255, so that yellow counts as ink just as black does."""
    weakest = np.minimum(np.minimum(rgba[..., 0], rgba[..., 1]), rgba[..., 2]).clip(0, 1)
    return np.asarray((to_srgb(weakest) if linear else weakest) * 255 + 0.5).astype(np.uint8)


def to_srgb(linear: Floats) -> Floats:
    """Returns linear light as sRGB values from 0 to 1."""
    linear = linear.clip(0, 1)
    return np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
