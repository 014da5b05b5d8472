"""Colours as files give them, and how they mix."""

from __future__ import annotations

from typing import NamedTuple


class Color(NamedTuple):
    """sRGB, from 0 to 1."""

    red: float
    green: float
    blue: float
    alpha: float

    def hex(self) -> str:
        """RRGGBB, and then AA if it is translucent."""
        return bytes(round(channel * 255) for channel in self[: 3 + (self.alpha < 1)]).hex().upper()


CLEAR = Color(0.0, 0.0, 0.0, 0.0)
BLACK = Color(0.0, 0.0, 0.0, 1.0)
WHITE = Color(1.0, 1.0, 1.0, 1.0)


def parse_color(text: str) -> Color:
    """An opaque colour as CSS writes it, or hex digits without their "#". Raises `ValueError` otherwise."""
    from tinycss2 import color3  # on first use, not each time Blender starts

    color = color3.parse_color(text) or color3.parse_color(f"#{text}")
    if not isinstance(color, tuple) or color[3] != 1 or not all(0 <= channel <= 1 for channel in color):
        raise ValueError(f'"{text}" is not a color such as white, ffcc00 or rgb(255, 204, 0)')
    return rounded(Color(*color))


def rounded(color: Color) -> Color:
    """To 8 bits a channel."""
    return Color(*(round(channel * 255) / 255 for channel in color))


def faded(color: Color, opacity: float) -> Color:
    return color._replace(alpha=color.alpha * opacity)


def mixed(colors: list[Color], weights: list[float]) -> Color:
    """The weighted sum, in which a colour counts as much as it is opaque."""
    shares = [color.alpha * weight for color, weight in zip(colors, weights, strict=True)]
    alpha = sum(shares)
    if not alpha:
        return CLEAR
    red, green, blue = (
        sum(color[channel] * share for color, share in zip(colors, shares, strict=True)) / alpha
        for channel in range(3)
    )
    return Color(red, green, blue, alpha)
