"""Path data as cubic Béziers. A point is one complex number."""

from __future__ import annotations

import cmath
import math
import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...core.base.arrays import XY, Bools, Floats, Ints
from ..flatten import flatten
from .values import NUMBER, SEPARATOR

_WIDEST_ARC = math.pi / 4  # a cubic follows this much of a circle to 4 millionths of its radius
_NEAR_MISS = 1.5e-4  # of an arc's chord; a few steps of the third decimal in an icon 24 wide

_Cubic = tuple[complex, complex, complex, complex]
_VALUE, _FLAG = f"({NUMBER}){SEPARATOR}", f"([01]){SEPARATOR}"
_COUNTS = {"Z": 0, "H": 1, "V": 1, "M": 2, "L": 2, "T": 2, "Q": 4, "S": 4, "C": 6}
_ARGUMENTS = {command: re.compile(_VALUE * count) for command, count in _COUNTS.items()}
_ARGUMENTS["A"] = re.compile(_VALUE * 3 + _FLAG * 2 + _VALUE * 2)
_COMMAND = re.compile(r"([ZHVMLTQSCAzhvmltqsca])\s*")
_IMPLIED = {"M": "L", "m": "l", "Z": "", "z": ""}  # what more numbers mean, if not the same command again


class Curves(NamedTuple):
    """Holds subpaths of cubic Béziers, in which a line is a cubic too.

    Each ends in a line back to its start. That bounds the fill, but is stroked only if the subpath is closed.
    """

    controls: XY  # (segments, 4)
    starts: Ints  # (subpaths + 1,)
    closed: Bools  # (subpaths,)


def flatten_curves(controls: XY, size: float | Floats) -> tuple[XY, Ints]:
    """Returns points along (segments, 4) complex cubics, less their ends, and where each one's begin."""
    points, starts = flatten(controls.view(np.float64).reshape(-1, 4, 2), size)
    return points[:, 0] + 1j * points[:, 1], starts


class PathBuilder:
    """Holds the cubics that a path's commands have drawn so far."""

    def __init__(self) -> None:
        self.point = 0j
        self._cubics: list[_Cubic] = []
        self._starts = [0]
        self._closed: list[bool] = []

    @property
    def is_drawing(self) -> bool:
        """Returns whether the present subpath has a segment yet."""
        return len(self._cubics) > self._starts[-1]

    def move(self, point: complex) -> None:
        self._end_subpath(closed=False)
        self.point = point

    def line(self, end: complex) -> None:
        self.cubic(self.point, end, end)

    def quadratic(self, control: complex, end: complex) -> None:
        self.cubic((self.point + 2 * control) / 3, (end + 2 * control) / 3, end)

    def cubic(self, first: complex, second: complex, end: complex) -> None:
        self._cubics.append((self.point, first, second, end))
        self.point = end

    def arc(self, rx: float, ry: float, degrees: float, large: bool, clockwise: bool, end: complex) -> None:
        """Draws an elliptical arc, worked out on the unit circle that the ellipse is an image of.

        Points are found from the start and the chord. The centre would lose them to rounding when the
        chord is tiny or the radius huge.
        """
        start, rx, ry = self.point, abs(rx), abs(ry)
        if end == start:
            return
        axis = cmath.rect(1, math.radians(degrees))
        chord = (end - start) / axis
        chord = complex(chord.real / rx, chord.imag / ry) if rx and ry else 0j
        if not 0 < abs(chord) < math.inf:
            self.line(end)
            return
        growth = max(abs(chord) / 2, 1)  # radii that cannot span the chord grow until they do
        # A half circle that misses its subpath's start by a rounding step would lose 100 times as much width.
        miss = abs(self._cubics[self._starts[-1]][0] - end) if self.is_drawing else math.inf
        if 0 < miss < _NEAR_MISS * abs(end - start) and abs(chord) / 2 > 1 - _NEAR_MISS:
            growth = abs(chord) / 2
        sweep = 2 * math.asin(abs(chord) / 2 / growth)
        sweep = math.tau - sweep if large else sweep
        turn = 1 if clockwise else -1

        def along(angle: float, length: float) -> complex:
            """Returns the image of a vector that has turned by `angle` from the tangent at the start."""
            vector = cmath.rect(length * growth, turn * (angle - sweep / 2)) * (chord / abs(chord))
            return complex(vector.real * rx, vector.imag * ry) * axis

        pieces = max(math.ceil(sweep / _WIDEST_ARC - 1e-6), 1)
        angles = [sweep * piece / pieces for piece in range(pieces + 1)]
        points = [*(start + along(angle / 2, 2 * math.sin(angle / 2)) for angle in angles[1:-1]), end]
        handles = [along(angle, 4 / 3 * math.tan(sweep / pieces / 4)) for angle in angles]
        for point, (out, back) in zip(points, pairwise(handles), strict=True):
            self.cubic(self.point + out, point - back, point)

    def close(self) -> None:
        if not self.is_drawing:  # "M 5 5 Z" is a dot
            self.line(self.point)
        self._end_subpath(closed=True)

    def curves(self) -> Curves:
        self._end_subpath(closed=False)
        controls = np.array(self._cubics, np.complex128).reshape(-1, 4)
        return Curves(controls, np.array(self._starts, np.int64), np.array(self._closed, np.bool_))

    def _end_subpath(self, closed: bool) -> None:
        if self.is_drawing:
            self.line(self._cubics[self._starts[-1]][0])
            self._starts.append(len(self._cubics))
            self._closed.append(closed)


def draw_path(path: PathBuilder, data: str) -> str | None:
    """Draws path data up to its first fault, as a browser does. Returns the text round the fault, if any."""
    data, position = data.strip(), 0
    command, previous, control = "", "", 0j
    while position < len(data):
        letter = _COMMAND.match(data, position)
        command = letter[1] if letter else _IMPLIED.get(command, command)
        kind = command.upper()
        may_follow = kind == "M" or (kind and previous)
        match = _ARGUMENTS[kind].match(data, letter.end() if letter else position) if may_follow else None
        if not match or not math.isfinite(sum(values := [*map(float, match.groups())])):
            return data[max(position - 15, 0) : position + 15]
        # S and T mirror the last control point, but only after a curve of their own degree.
        mirrors = previous in ("CS" if kind == "S" else "QT")
        control = _draw(path, command, values, 2 * path.point - control if mirrors else path.point)
        position, previous = match.end(), kind
    return None


def _draw(path: PathBuilder, command: str, values: list[float], mirrored: complex) -> complex:
    """Draws one command, and returns its last control point."""
    kind, origin = command.upper(), path.point if command.islower() else 0j
    points = [origin + complex(x, y) for x, y in zip(values[::2], values[1::2], strict=False)]
    if kind in "ST":
        points.insert(0, mirrored)
    if kind in "CS":
        path.cubic(*points)
    elif kind in "QT":
        path.quadratic(*points)
    elif kind == "M":
        path.move(*points)
    elif kind == "L":
        path.line(*points)
    elif kind == "H":
        path.line(complex(origin.real + values[0], path.point.imag))
    elif kind == "V":
        path.line(complex(path.point.real, origin.imag + values[0]))
    elif kind == "A":
        rx, ry, degrees, large, clockwise, x, y = values
        path.arc(rx, ry, degrees, bool(large), bool(clockwise), origin + complex(x, y))
    else:
        path.close()
    return points[-2] if kind in "CSQT" else path.point
