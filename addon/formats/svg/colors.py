"""What CSS colours, paints and opacities mean. tinycss2 reads them."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any, NamedTuple

import tinycss2

from ..colors import CLEAR, Color, clamped, css_color

_RRGGBB = re.compile("#[0-9a-fA-F]{6}")


class PaintValue(NamedTuple):
    """Holds a `fill` or `stroke`: the URL of a gradient or pattern, if any, and the colour without it."""

    url: str | None
    color: Color | None  # None is `currentColor`


def _tokens(text: str) -> list[Any]:
    tokens = tinycss2.parse_component_value_list(text, skip_comments=True)
    return [token for token in tokens if token.type != "whitespace"]


@lru_cache(maxsize=1024)
def parse_paint(text: str) -> PaintValue | None:
    """Returns the paint, or None if it is unreadable. A tail such as Inkscape's `icc-color()` is ignored."""
    if _RRGGBB.fullmatch(text):  # as nearly all are, and a gradient has one for each stop
        red, green, blue = bytes.fromhex(text[1:])
        return PaintValue(None, Color(red / 255, green / 255, blue / 255, 1.0))
    tokens = _tokens(text)
    url = _url(tokens[0]) if tokens else None
    if url is not None:
        tokens = tokens[1:]
    if not tokens:
        return None if url is None else PaintValue(url, CLEAR)
    if tokens[0].type == "ident" and tokens[0].lower_value in ("none", "currentcolor"):
        return PaintValue(url, CLEAR if tokens[0].lower_value == "none" else None)
    color = css_color(tokens[0])
    return color and PaintValue(url, Color(*map(clamped, color)))


@lru_cache(maxsize=1024)
def parse_opacity(text: str) -> float | None:
    """Returns an opacity from 0 to 1, or None if it cannot be read."""
    token = tinycss2.parse_one_component_value(text, skip_comments=True)
    if token.type not in ("number", "percentage"):
        return None
    return clamped(token.value / (100 if token.type == "percentage" else 1))


@lru_cache(maxsize=1024)
def url_of(text: str) -> str | None:
    """Returns what `url()` holds, in a value that starts with it."""
    return _url(tokens[0]) if (tokens := _tokens(text)) else None


def _url(token: Any) -> str | None:
    if token.type == "function" and token.lower_name == "url":
        return "".join(part.value for part in token.arguments if part.type == "string")
    return token.value if token.type == "url" else None
