"""Affine maps as (3, 3) matrices: transform lists, CSS's own transform properties and view boxes."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from xml.etree.ElementTree import Element

import numpy as np

from ...core.base.arrays import XY, Floats
from .geometry import Box
from .styles import Style, keyword
from .values import Quantity, Units, numbers, quantities

IDENTITY: Floats = np.eye(3)
FLATTEST = 1e-12  # a transform that squashes more is singular, but for rounding

_PROPERTIES = ("translate", "rotate", "scale", "transform")  # outermost first
_FUNCTION = re.compile(r"(\w+)\s*\(([^()]*)\)[\s,]*")
_ORIGIN_SHARES = {"left": "0%", "top": "0%", "center": "50%", "right": "100%", "bottom": "100%"}
_ALIGNMENT = re.compile(r"x(Min|Mid|Max)Y(Min|Mid|Max)")
_ALIGNMENT_SHARES = {"Min": 0.0, "Mid": 0.5, "Max": 1.0}
_ALONG_ONE_AXIS = {"translate", "translatex", "translatey", "scalex", "scaley", "skew", "skewx", "skewy"}
_ZERO, _ONE = Quantity(0.0, ""), Quantity(1.0, "")
_FACTORS = {"": 1.0, "%": 0.01}


def affine(a: float, b: float, c: float, d: float, x: float = 0.0, y: float = 0.0) -> Floats:
    """Returns SVG's `matrix(a b c d x y)`."""
    return np.array([[a, c, x], [b, d, y], [0.0, 0.0, 1.0]])


def translation(x: float, y: float) -> Floats:
    return affine(1.0, 0.0, 0.0, 1.0, x, y)


def onto(box: Box) -> Floats:
    """Returns the map from the unit square onto the box."""
    return affine(box.width, 0.0, 0.0, box.height, box.x, box.y)


def transformed(points: XY, matrix: Floats) -> XY:
    across, down, shift = matrix[0] + 1j * matrix[1]
    moved: XY = points.real * across + points.imag * down + shift
    return moved


def stretches(matrix: Floats) -> tuple[float, float]:
    """Returns the least and the most that a matrix lengthens a line: its singular values."""
    (a, c, _), (b, d, _), _ = matrix.tolist()
    turning, mirroring = math.hypot(a + d, b - c) / 2, math.hypot(a - d, b + c) / 2
    return abs(turning - mirroring), turning + mirroring


def is_invertible(matrix: Floats) -> bool:
    least, most = stretches(matrix)
    return least > most * FLATTEST and least * most > 0


def transform_of(
    style: Style, units: Units, bounds: Callable[[], Box], warn: Callable[[str], None]
) -> Floats:
    """Returns an element's own transform, less what cannot be read. `bounds` gives its bounding box."""
    names = [name for name in _PROPERTIES if keyword(style, name) not in ("", "none")]
    if not names:
        return IDENTITY
    about_itself = keyword(style, "transform-box") not in ("", "view-box")
    box = bounds() if about_itself else Box(0.0, 0.0, units.width, units.height)
    matrix = IDENTITY
    for name in names:
        text = keyword(style, name)
        try:
            matrix = matrix @ _transform_list(text if name == "transform" else f"{name}({text})", units, box)
        except ValueError:
            warn(f'{name} "{style[name]}" cannot be read and is ignored')
    try:
        x, y = _origin(keyword(style, "transform-origin") or "0 0", units, box)
    except ValueError:
        warn(f'transform-origin "{style["transform-origin"]}" cannot be read and is ignored')
        x, y = box.x, box.y
    return _about(matrix, x, y)


def view_box_of(element: Element, warn: Callable[[str], None]) -> Box | None:
    text = element.get("viewBox", "").strip()
    try:
        x, y, width, height = numbers(text)
        if min(width, height) > 0:
            return Box(x, y, width, height)
    except ValueError:
        pass
    if text:
        warn(f'viewBox "{text}" is not four numbers that end in a positive width and height, and is ignored')
    return None


def view_transform(element: Element, view_box: Box, viewport: Box) -> Floats:
    """Returns the map that fits the view box into the viewport, as `preserveAspectRatio` says."""
    aspect = element.get("preserveAspectRatio", "")
    across, down = viewport.width / view_box.width, viewport.height / view_box.height
    if "none" not in aspect:
        across = down = max(across, down) if "slice" in aspect else min(across, down)
    alignment = _ALIGNMENT.search(aspect)
    right, below = (_ALIGNMENT_SHARES[side] for side in alignment.groups()) if alignment else (0.5, 0.5)
    x = viewport.x - view_box.x * across + right * (viewport.width - view_box.width * across)
    y = viewport.y - view_box.y * down + below * (viewport.height - view_box.height * down)
    return affine(across, 0.0, 0.0, down, x, y)


def _transform_list(text: str, units: Units, box: Box) -> Floats:
    matrix, position = IDENTITY, 0
    while position < len(text):
        function = _FUNCTION.match(text, position)
        if not function:
            raise ValueError(text)
        matrix = matrix @ _function(function[1], quantities(function[2]), units, box)
        position = function.end()
    return matrix


def _function(name: str, arguments: list[Quantity], units: Units, box: Box) -> Floats:
    """Returns the matrix of one function of a transform list, without depth, which a drawing lacks."""
    match name, arguments:
        case "matrix", [_, _, _, _, _, _]:
            return affine(*(argument.scaled({"": 1.0}) for argument in arguments))
        case ("translate", [x, y]) | ("translate3d", [x, y, _]):
            return translation(units.resolve(x, box.width), units.resolve(y, box.height))
        case "translatez", [_]:
            return IDENTITY
        case ("scale", [x, y]) | ("scale3d", [x, y, _]):
            return affine(x.scaled(_FACTORS), 0.0, 0.0, y.scaled(_FACTORS))
        case "scale", [both]:
            return _function(name, [both, both], units, box)
        case "skew", [x, y]:
            return affine(1.0, math.tan(math.radians(y.degrees())), math.tan(math.radians(x.degrees())), 1.0)
        case "rotate" | "rotatez", [angle]:
            radians = math.radians(angle.degrees())
            return affine(math.cos(radians), math.sin(radians), -math.sin(radians), math.cos(radians))
        case "rotate", [angle, x, y]:
            turn = _function(name, [angle], units, box)
            return _about(turn, units.resolve(x, box.width), units.resolve(y, box.height))
        case _, [one] if name in _ALONG_ONE_AXIS:
            other = _ONE if name.startswith("scale") else _ZERO
            return _function(name.rstrip("xy"), [other, one] if name[-1] == "y" else [one, other], units, box)
    raise ValueError(name)


def _origin(text: str, units: Units, box: Box) -> tuple[float, float]:
    x, y = [*text.split(), "center"][:2]
    if x in ("top", "bottom") or y in ("left", "right"):
        x, y = y, x
    return (
        box.x + units.length(_ORIGIN_SHARES.get(x, x), box.width),
        box.y + units.length(_ORIGIN_SHARES.get(y, y), box.height),
    )


def _about(matrix: Floats, x: float, y: float) -> Floats:
    return translation(x, y) @ matrix @ translation(-x, -y) if x or y else matrix
