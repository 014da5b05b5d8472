"""The CSS properties that decide what is drawn, and which values each can take."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from .colors import parse_opacity, parse_paint
from .values import Units, numbers, quantities

MARKERS = ("marker", "marker-start", "marker-mid", "marker-end")

INHERITED = frozenset(
    {"color", "fill", "fill-opacity", "fill-rule", "clip-rule", "paint-order", "visibility", *MARKERS}
    | {"stroke", "stroke-opacity", "stroke-width", "stroke-linecap", "stroke-linejoin", "stroke-miterlimit"}
    | {"stroke-dasharray", "stroke-dashoffset"}
)
GEOMETRY = frozenset({"x", "y", "width", "height", "cx", "cy", "r", "rx", "ry"})
_EITHER_WAY = (
    INHERITED
    | GEOMETRY
    | {"display", "font-size", "opacity", "overflow", "stop-color", "stop-opacity", "vector-effect"}
    | {"transform", "transform-box", "transform-origin", "clip-path", "filter", "mask", "mask-type"}
)
ATTRIBUTES = _EITHER_WAY | {"x1", "y1", "x2", "y2"}
CSS_PROPERTIES = (
    _EITHER_WAY
    | {"translate", "rotate", "scale", "mask-image", "mask-mode", "mix-blend-mode", "offset-path", "d"}
    | {"animation", "animation-name", "background", "background-color", "font", "isolation"}
)


def _lengths(text: str) -> list[float]:
    return [Units().resolve(quantity, 1.0) for quantity in quantities(text)]


def _is_position(text: str) -> bool:
    return len(_lengths(text)) == 1


def _is_size(text: str) -> bool:
    return text == "auto" or Units().length(text, 1.0) >= 0


def _is_miter_limit(text: str) -> bool:
    (limit,) = numbers(text)
    return limit >= 1


def _one_of(*keywords: str) -> Callable[[str], bool]:
    return lambda text: text in keywords


_CHECKS: dict[str, Callable[[str], bool]] = {
    **dict.fromkeys(("color", "fill", "stop-color", "stroke"), lambda text: parse_paint(text) is not None),
    **dict.fromkeys(
        ("opacity", "fill-opacity", "stop-opacity", "stroke-opacity"),
        lambda text: parse_opacity(text) is not None,
    ),
    **dict.fromkeys(("x", "y", "x1", "y1", "x2", "y2", "cx", "cy", "stroke-dashoffset"), _is_position),
    **dict.fromkeys(("width", "height", "r", "rx", "ry", "stroke-width"), _is_size),
    **dict.fromkeys(("fill-rule", "clip-rule"), _one_of("nonzero", "evenodd")),
    "stroke-linecap": _one_of("butt", "round", "square"),
    "stroke-linejoin": _one_of("miter", "round", "bevel"),
    "stroke-miterlimit": _is_miter_limit,
    "stroke-dasharray": lambda text: text == "none" or min(_lengths(text)) >= 0,
}


@lru_cache(maxsize=4096)
def is_readable(name: str, value: str) -> bool:
    """Returns whether a property can take a value. Those without a check are judged where they are used."""
    try:
        return name not in _CHECKS or _CHECKS[name](value.lower())
    except ValueError:
        return False
