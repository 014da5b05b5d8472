"""What CSS colours, paints and opacities mean. tinycss2 reads them."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

import tinycss2
from tinycss2 import color4


class Color(NamedTuple):
    """sRGB, from 0 to 1."""

    red: float
    green: float
    blue: float
    alpha: float


class Paint(NamedTuple):
    """A `fill` or `stroke`: the URL of a gradient or pattern, if any, and the colour to use without it."""

    url: str | None
    color: Color | None  # None is `currentColor`


CLEAR = Color(0.0, 0.0, 0.0, 0.0)
BLACK = Color(0.0, 0.0, 0.0, 1.0)


def significant(tokens: list[Any]) -> list[Any]:
    return [token for token in tokens if token.type not in ("whitespace", "comment")]


def tokens_of(text: str) -> list[Any]:
    return significant(tinycss2.parse_component_value_list(text))


@lru_cache(maxsize=1024)
def parse_paint(text: str) -> Paint | None:
    """None if it cannot be read. What follows the colour, such as Inkscape's `icc-color()`, is left out."""
    tokens = tokens_of(text)
    url = _url(tokens[0]) if tokens else None
    if url is not None:
        tokens = tokens[1:]
    if not tokens:
        return None if url is None else Paint(url, CLEAR)
    if tokens[0].type == "ident" and tokens[0].lower_value == "none":
        return Paint(url, CLEAR)
    try:
        color = color4.parse_color(tokens[0])
        if color is None:
            return None
        if color == "currentcolor":
            return Paint(url, None)
        return Paint(url, Color(*map(_clamped, color.to("srgb"))))
    except (NotImplementedError, ValueError):  # a colour space that tinycss2 cannot convert, or none
        return None


@lru_cache(maxsize=1024)
def parse_opacity(text: str) -> float | None:
    """None if it cannot be read."""
    token = tinycss2.parse_one_component_value(text, skip_comments=True)
    if token.type not in ("number", "percentage"):
        return None
    return _clamped(token.value / (100 if token.type == "percentage" else 1))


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


def _url(token: Any) -> str | None:
    if token.type == "function" and token.lower_name == "url":
        return "".join(part.value for part in token.arguments if part.type == "string")
    return token.value if token.type == "url" else None


def _clamped(value: float) -> float:
    return min(max(float(value), 0.0), 1.0)
