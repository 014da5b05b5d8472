"""The outlines of SVG's shapes, and their bounding boxes."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from ...core.base.arrays import XY
from .document import tag_of
from .paths import Curves, PathBuilder, draw_path
from .styles import Style
from .values import Units

SHAPES = frozenset({"circle", "ellipse", "line", "path", "polygon", "polyline", "rect"})

_NOT_IN_POINTS = re.compile(r"[a-df-zA-DF-Z]")


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


NO_BOX = Box(0.0, 0.0, 0.0, 0.0)


def curves_of(element: Element, style: Style, units: Units, warn: Callable[[str], None]) -> Curves:
    """Returns the outline of one of the `SHAPES`. It starts and runs as SVG prescribes, for its dashes."""

    def point(x: str, y: str) -> complex:
        return complex(units.get(style, x), units.get(style, y))

    tag, path = tag_of(element), PathBuilder()
    if tag == "path":
        data = element.get("d", "").strip()
        if data.lower() not in ("none", "z") and (fault := draw_path(path, data)):
            warn(f'malformed path data near "{fault}": the rest is left out')
    elif tag in ("polygon", "polyline"):
        points = element.get("points", "").strip()
        sound = _NOT_IN_POINTS.split(points, maxsplit=1)[0]
        if points and (draw_path(path, "M" + sound) or sound != points):
            warn(f'malformed points near "{points[max(len(sound) - 15, 0) :][:30]}": the rest is left out')
        if tag == "polygon" and path.is_drawing:
            path.close()
    elif tag == "line":
        path.move(point("x1", "y1"))
        path.line(point("x2", "y2"))
    else:
        rx = units.get(style, "rx", units.get(style, "ry"))
        ry = units.get(style, "ry", rx)
        if tag == "rect":
            _draw_rectangle(path, Box(*(units.get(style, name) for name in Box._fields)), rx, ry)
        else:
            radii = (units.get(style, "r"),) * 2 if tag == "circle" else (rx, ry)
            _draw_ellipse(path, point("cx", "cy"), *radii)
    return path.curves()


def rectangle(box: Box) -> Curves:
    path = PathBuilder()
    _draw_rectangle(path, box, 0.0, 0.0)
    return path.curves()


def bounding_box(controls: XY) -> Box:
    """Returns the tight box round (segments, 4) cubics."""
    if not len(controls):
        return NO_BOX
    a, b, c, d = np.array([controls.real, controls.imag]).transpose(2, 0, 1)
    # Each coordinate is extreme at an end, or at a root of its derivative, p t² + 2 q t + r.
    p, q, r = d - a + 3 * (b - c), a - 2 * b + c, b - a
    with np.errstate(all="ignore"):
        pivot = -(q + np.copysign(np.sqrt(q * q - p * r), q))
        t = np.zeros((4, *p.shape))
        t[0], t[1], t[3] = pivot / p, r / pivot, 1
        t = np.fmin(np.fmax(t, 0), 1)  # a root that does not exist is NaN, and becomes 0
        values = a + t * (3 * r + t * (3 * q + t * p))
        low, high = values.min(axis=(0, 2)), values.max(axis=(0, 2))
        return Box(*low.tolist(), *(high - low).tolist())


def _draw_rectangle(path: PathBuilder, box: Box, rx: float, ry: float) -> None:
    if min(box.width, box.height) <= 0:
        return
    rx, ry = (min(rx, box.width / 2), min(ry, box.height / 2)) if rx and ry else (0.0, 0.0)
    left, top, right, bottom = box.x, box.y, box.x + box.width, box.y + box.height
    path.move(complex(left + rx, top))
    for side_end, corner_end in (
        (complex(right - rx, top), complex(right, top + ry)),
        (complex(right, bottom - ry), complex(right - rx, bottom)),
        (complex(left + rx, bottom), complex(left, bottom - ry)),
        (complex(left, top + ry), complex(left + rx, top)),
    ):
        path.line(side_end)
        path.arc(rx, ry, 0.0, False, True, corner_end)
    path.close()


def _draw_ellipse(path: PathBuilder, center: complex, rx: float, ry: float) -> None:
    if min(rx, ry) <= 0:
        return
    path.move(center + rx)
    for quarter in (ry * 1j, -rx, ry * -1j, rx):
        path.arc(rx, ry, 0.0, False, True, center + quarter)
    path.close()
