"""Colours as files give them, and how they mix."""

from __future__ import annotations

from typing import Any, NamedTuple


class Color(NamedTuple):
    """Holds an sRGB colour and its alpha, each from 0 to 1."""

    red: float
    green: float
    blue: float
    alpha: float

    def hex(self) -> str:
        """Returns RRGGBB, and then AA if it is translucent."""
        return bytes(round(channel * 255) for channel in self[: 3 + (self.alpha < 1)]).hex().upper()


CLEAR = Color(0.0, 0.0, 0.0, 0.0)
BLACK = Color(0.0, 0.0, 0.0, 1.0)
WHITE = Color(1.0, 1.0, 1.0, 1.0)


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
    return Color(*(round(channel * 255) / 255 for channel in color))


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
