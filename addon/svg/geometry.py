"""Lengths, transforms and the outlines of shapes. The one module that knows svgelements.

svgelements passes over what it cannot read, so each reader here checks that nothing was left,
and raises `ValueError` if something was.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
import svgelements

from ..core.arrays import Floats, Ints
from .document import tag_of
from .styles import Style, keyword

SHAPES = frozenset({"circle", "ellipse", "line", "path", "polygon", "polyline", "rect"})
PIXELS_PER_INCH = 96

_WIDEST_ARC = math.pi / 4  # a cubic follows this much of a circle to 4 millionths of its radius
_ORIGIN_SHARES = {"left": "0%", "top": "0%", "center": "50%", "right": "100%", "bottom": "100%"}


class Curves(NamedTuple):
    """Closed rings of cubic Béziers. A line is a cubic too."""

    controls: Floats  # (segments, 4, 2)
    starts: Ints  # (rings + 1,)


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def corners(self) -> Floats:
        right, bottom = self.x + self.width, self.y + self.height
        return np.array([(self.x, self.y), (right, self.y), (right, bottom), (self.x, bottom)])


@dataclass(frozen=True)
class Units:
    """What percentages and ems refer to."""

    width: float = 300.0  # as a browser sizes an image that states no size
    height: float = 150.0
    font_size: float = 16.0

    def length(self, text: str, whole: float) -> float:
        """In user units. `whole` is what 100% stands for."""
        value = None
        if (match := svgelements.REGEX_LENGTH.match(text)) and match.end() == len(text):
            value = svgelements.Length(text.lower().replace("rem", "pc")).value(  # both are 16 pixels
                ppi=PIXELS_PER_INCH,
                relative_length=whole,
                font_size=self.font_size,
                font_height=self.font_size / 2,
                viewbox=f"0 0 {self.width} {self.height}",
            )
        if not isinstance(value, float) or not math.isfinite(value):
            raise ValueError(f'"{text}" is not a length')
        return value

    def get(self, style: Style, name: str, default: float = 0.0) -> float:
        """A geometry property, such as "x" or "r", in user units."""
        if keyword(style, name) in ("", "auto"):
            return default
        if name in ("x", "cx", "rx", "width"):
            return self.length(style[name], self.width)
        if name in ("y", "cy", "ry", "height"):
            return self.length(style[name], self.height)
        return self.length(style[name], math.hypot(self.width, self.height) / math.sqrt(2))


def translation(x: float, y: float) -> Floats:
    return np.array([[1.0, 0.0, x], [0.0, 1.0, y], [0.0, 0.0, 1.0]])


def transformed(points: Floats, matrix: Floats) -> Floats:
    moved: Floats = points[..., :1] * matrix[:2, 0] + points[..., 1:] * matrix[:2, 1] + matrix[:2, 2]
    return moved


def transform_of(style: Style, units: Units) -> Floats:
    """The (3, 3) matrix of `transform`, about `transform-origin`."""
    text = keyword(style, "transform")
    if text in ("", "none"):
        return np.eye(3)
    try:
        if svgelements.REGEX_TRANSFORM_TEMPLATE.sub("", text).replace(",", "").strip():
            raise ValueError
        for name, arguments in svgelements.REGEX_TRANSFORM_TEMPLATE.findall(text):
            left_over = svgelements.REGEX_TRANSFORM_PARAMETER.sub("", arguments).strip(" \t\r\n,.")
            if left_over or (name == "matrix" and len(svgelements.REGEX_FLOAT.findall(arguments)) != 6):
                raise ValueError
        matrix = _array(
            svgelements.Matrix(
                text, ppi=PIXELS_PER_INCH, width=units.width, height=units.height, font_size=units.font_size
            )
        )
    except (IndexError, TypeError, ValueError) as error:
        raise ValueError(f'transform "{style["transform"]}" cannot be read') from error
    x, y = _transform_origin(keyword(style, "transform-origin") or "0 0", units)
    return translation(x, y) @ matrix @ translation(-x, -y)


def view_box_of(element: Element) -> Box | None:
    text = element.get("viewBox", "").strip()
    if not text:
        return None
    box = svgelements.Viewbox(text)
    if box.height is None or not (0 < box.width < math.inf and 0 < box.height < math.inf):
        raise ValueError(f'viewBox "{text}" is not four numbers that end in a positive width and height')
    return Box(box.x, box.y, box.width, box.height)


def view_transform(element: Element, view_box: Box, viewport: Box) -> Floats:
    """The (3, 3) matrix that fits the view box into the viewport."""
    aspect = " ".join(element.get("preserveAspectRatio", "").replace("defer", "").split()) or None
    return _array(svgelements.Matrix(svgelements.Viewbox.viewbox_transform(*viewport, *view_box, aspect)))


def curves_of(element: Element, style: Style, units: Units) -> Curves:
    """The outline of one of the `SHAPES`, with open subpaths closed."""
    rings: list[list[tuple[complex, ...]]] = [[]]
    for segment in _segments(element, style, units):
        if isinstance(segment, svgelements.Move | svgelements.Close):
            rings.append([])
        else:
            rings[-1] += _cubics(segment)
    rings = [[*ring, _line(ring[-1][3], ring[0][0])] for ring in rings if ring]
    controls = np.array([cubic for ring in rings for cubic in ring], np.complex128)
    return Curves(controls.view(np.float64).reshape(-1, 4, 2), np.cumsum([0, *map(len, rings)]))


def _array(matrix: Any) -> Floats:
    return np.array([[matrix.a, matrix.c, matrix.e], [matrix.b, matrix.d, matrix.f], [0, 0, 1]], np.float64)


def _transform_origin(text: str, units: Units) -> tuple[float, float]:
    x, y = [*text.split(), "center"][:2]
    if x in ("top", "bottom") or y in ("left", "right"):
        x, y = y, x
    return (
        units.length(_ORIGIN_SHARES.get(x, x), units.width),
        units.length(_ORIGIN_SHARES.get(y, y), units.height),
    )


def _segments(element: Element, style: Style, units: Units) -> Any:
    def lengths(*names: str) -> list[float]:
        return [units.get(style, name) for name in names]

    tag = tag_of(element)
    if tag == "path":
        return _parse_path(element.get("d", "").strip(), "path data")
    if tag in ("polygon", "polyline"):
        points = element.get("points", "").strip()
        return _parse_path(points and "M" + points, "points")
    rx = units.get(style, "rx", units.get(style, "ry"))
    ry = units.get(style, "ry", rx)
    if tag == "rect" and min(lengths("width", "height")) > 0:
        return svgelements.Rect(*lengths("x", "y", "width", "height"), rx, ry).segments()
    radii = lengths("r", "r") if tag == "circle" else [rx, ry]
    if tag in ("circle", "ellipse") and min(radii) > 0:
        return svgelements.Ellipse(*lengths("cx", "cy"), *radii).segments()
    return ()


class _Path(svgelements.Path):  # type: ignore[misc]
    """S and T mirror a control point only after a curve of their own kind, which svgelements overlooks."""

    def smooth_cubic(self, *points: Any, **options: Any) -> Any:
        return self.cubic(self._mirrored(svgelements.CubicBezier), *points, **options)

    def smooth_quad(self, *points: Any, **options: Any) -> Any:
        return self.quad(self._mirrored(svgelements.QuadraticBezier), *points, **options)

    def arc(self, rx: float, ry: float, *rest: Any, **options: Any) -> Any:
        return super().arc(abs(rx), abs(ry), *rest, **options)

    def _mirrored(self, kind: type) -> Any:
        return self.smooth_point if isinstance(self[-1], kind) else self.current_point


def _parse_path(text: str, what: str) -> Any:
    if text.lower() in ("", "none", "z"):
        return ()
    path, lexer = _Path(), svgelements.SVGLexicalParser()
    try:
        if text[0] in "Mm":
            lexer.parse(path, text)
        whole = lexer.pos == len(text) and path[-1].end.x is not None and path[-1].end.y is not None
    except (ArithmeticError, AttributeError, IndexError, TypeError, ValueError):
        whole = False
    if not whole:
        raise ValueError(f'malformed {what} near "{text[max(lexer.pos - 20, 0) : lexer.pos + 10]}"')
    return path


def _cubics(segment: Any) -> list[tuple[complex, ...]]:
    start, end = _complex(segment.start), _complex(segment.end)
    if isinstance(segment, svgelements.CubicBezier):
        return [(start, _complex(segment.control1), _complex(segment.control2), end)]
    if isinstance(segment, svgelements.QuadraticBezier):
        control = _complex(segment.control)
        return [(start, (start + 2 * control) / 3, (end + 2 * control) / 3, end)]
    if isinstance(segment, svgelements.Arc) and segment.sweep:
        return _arc_cubics(segment, start, end)
    return [_line(start, end)]


def _line(start: complex, end: complex) -> tuple[complex, ...]:
    return start, start, end, end


def _arc_cubics(arc: Any, start: complex, end: complex) -> list[tuple[complex, ...]]:
    """The ellipse is `center + cos(t) * major + sin(t) * minor`, with its axes at a right angle."""
    center = _complex(arc.center)
    major, minor = _complex(arc.prx) - center, _complex(arc.pry) - center
    if not major or not minor:
        return [_line(start, end)]
    first = math.atan2(((start - center) / minor).real, ((start - center) / major).real)
    pieces = max(math.ceil(abs(arc.sweep) / _WIDEST_ARC - 1e-6), 1)
    angles = [first + arc.sweep * piece / pieces for piece in range(pieces + 1)]
    points = [start, *(center + math.cos(t) * major + math.sin(t) * minor for t in angles[1:-1]), end]
    reach = 4 / 3 * math.tan(arc.sweep / pieces / 4)
    handles = [reach * (math.cos(t) * minor - math.sin(t) * major) for t in angles]
    return [(a, a + out, b - back, b) for (a, out), (b, back) in pairwise(zip(points, handles, strict=True))]


def _complex(point: Any) -> complex:
    return complex(point.x, point.y)
