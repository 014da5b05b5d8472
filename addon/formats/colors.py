"""Colours as files give them, and how they mix."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..core.base.arrays import where


class Color(NamedTuple):
    """Holds an sRGB colour and its alpha, each from 0 to 1."""

    red: float
    green: float
    blue: float
    alpha: float

    def hex(self) -> str:
        """Returns RRGGBB, and then AA if it is translucent."""
        return bytes(round(channel * 255) for channel in self[: 3 + (self.alpha < 1)]).hex().upper()


class TracedColor(Color):
    """Holds a colour that was found in a picture, which the name of its material then says."""


CLEAR = Color(0.0, 0.0, 0.0, 0.0)
BLACK = Color(0.0, 0.0, 0.0, 1.0)
WHITE = Color(1.0, 1.0, 1.0, 1.0)

# Björn Ottosson's Oklab: from linear sRGB to the eye's cones, and from their cube roots to L, a and b.
_TO_CONES = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]])
_TO_OKLAB = np.array([[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]])
_ALPHA_WEIGHT = 0.1  # a filament has no alpha, so that only tells colours apart which are otherwise alike


def css_color(token: Any) -> Color | None:
    """Returns the colour that CSS text or a tinycss2 token names, or None. It may lie outside sRGB."""
    from tinycss2 import color4  # on first use, not each time Blender starts

    try:
        color = color4.parse_color(token)
        if color is None or color == "currentcolor":
            return None
        if color.space == "hsl":  # tinycss2 would convert a saturation over 100% as it is
            hue, *shares = (coordinate or 0 for coordinate in color.coordinates)
            color = color4.Color("hsl", [hue, *(100 * clamped(share / 100) for share in shares)], color.alpha)
        return Color(*color.to("srgb"))
    except (NotImplementedError, ValueError):  # a colour space that tinycss2 cannot convert, or none
        return None


def parse_color(text: str) -> Color:
    """Returns an opaque colour from CSS, or from hex digits without their "#". Raises `ValueError`."""
    color = css_color(text) or css_color(f"#{text}")
    if color is None or color.alpha != 1 or not all(0 <= round(each, 9) <= 1 for each in color):
        raise ValueError(f'"{text}" is not a color such as white, ffcc00 or rgb(255, 204, 0)')
    return rounded(color)


def clamped(value: float) -> float:
    """Returns the nearest value from 0 to 1."""
    return min(max(float(value), 0.0), 1.0)


def rounded(color: Color) -> Color:
    """Returns the colour rounded to 8 bits a channel."""
    return type(color)(*(round(channel * 255) / 255 for channel in color))


@lru_cache(maxsize=1024)
def perceived(color: Color) -> tuple[float, ...]:
    """Returns a colour's place in Oklab, where distance is difference to the eye, and then its alpha."""
    linear = [each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in color[:3]]
    return (*(_TO_OKLAB @ np.cbrt(_TO_CONES @ linear)).tolist(), _ALPHA_WEIGHT * color.alpha)


def nearest_color(color: Color, palette: Sequence[Color]) -> Color:
    """Returns the palette's colour that looks most like this one, or this one if the palette is empty."""
    return min(palette, key=lambda each: math.dist(perceived(each), perceived(color)), default=color)


def merged_colors(areas: Mapping[Color, float], count: int) -> tuple[Color, ...]:
    """Returns at most `count` of the colours. Of the two nearest, the larger takes the other's area."""
    colors, area = list(areas), np.array(list(areas.values()))
    places, is_left = np.array([*map(perceived, colors)]), np.ones(len(colors), np.bool_)
    nearest, distance = np.zeros(len(colors), np.int64), np.zeros(len(colors))
    stale = where(is_left)
    for _ in range(len(colors) - count):
        for each in stale.tolist():
            apart = np.where(is_left, ((places - places[each]) ** 2).sum(axis=1), np.inf)
            apart[each] = np.inf
            nearest[each], distance[each] = apart.argmin(), apart.min()
        one = int(distance.argmin())
        gone, stays = sorted((int(nearest[one]), one), key=area.item)
        area[stays] += area[gone]
        is_left[gone], distance[gone] = False, np.inf
        stale = where(is_left & (nearest == gone))
    return tuple(colors[each] for each in where(is_left).tolist())


def faded(color: Color, opacity: float) -> Color:
    return color._replace(alpha=color.alpha * opacity)


def mixed(colors: list[Color], weights: list[float]) -> Color:
    """Returns the weighted sum, in which a colour counts as much as it is opaque."""
    shares = [color.alpha * weight for color, weight in zip(colors, weights, strict=True)]
    alpha = sum(shares)
    if not alpha:
        return CLEAR
    red, green, blue = (
        sum(color[channel] * share for color, share in zip(colors, shares, strict=True)) / alpha
        for channel in range(3)
    )
    return Color(red, green, blue, alpha)
