"""The colour that is seen where shapes lie over each other, in one face or at every texel of an image.

Colours are sRGB, multiplied by their alpha. The four channels run along an array's first axis.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import groupby

import numpy as np

from ..core.base.arrays import Floats
from ..formats.blending import BLEND_MODES
from ..formats.colors import BLACK, CLEAR, Color
from ..formats.drawing import Shape

_FAINTEST = 1e-20  # in place of an alpha of 0, as a divisor


def seen_color(shapes: list[Shape]) -> Color:
    """Returns the colour of shapes, bottom first, with each gradient as its average."""
    if len(shapes) == 1 and not shapes[0].blendings:
        return shapes[0].color or BLACK
    red, green, blue, alpha = composite(shapes, flat_color).tolist()
    return Color(red / alpha, green / alpha, blue / alpha, alpha) if alpha else CLEAR


def flat_color(shape: Shape) -> Floats:
    """Returns the (4,) colour of a shape."""
    red, green, blue, alpha = shape.color or BLACK
    return np.array([red * alpha, green * alpha, blue * alpha, alpha])


def composite(shapes: Iterable[Shape], color_of: Callable[[Shape], Floats], depth: int = 0) -> Floats:
    """Returns the colours of shapes, bottom first, that share their outer `depth` blendings."""
    below = None
    for own, members in groupby(shapes, lambda shape: shape.blendings[depth : depth + 1]):
        for layer in (
            [composite(members, color_of, depth + 1) * own[0].opacity] if own else map(color_of, members)
        ):
            below = layer if below is None else _over(below, layer, own[0].mode if own else "normal")
    assert below is not None
    return below


def _over(below: Floats, above: Floats, mode: str) -> Floats:
    result: Floats = below * (1 - above[3]) + above
    if mode != "normal":  # where both are there, the blend takes the place of the colour above
        lower, upper = ((each[:3] / np.maximum(each[3], _FAINTEST)).clip(0, 1) for each in (below, above))
        result[:3] += below[3] * above[3] * (BLEND_MODES[mode](lower, upper) - upper)
    return result
