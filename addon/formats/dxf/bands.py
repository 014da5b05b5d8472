"""The band that a polyline with widths covers, as rings to fill by the non-zero rule.

A ring runs along the right side of the polyline and back along the left. Like a raw offset curve, it goes
through the vertex on the inside of a corner, so that it winds round all that each segment covers.
"""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from .paths import STRAIGHT, Path, polyline

Vertex = Sequence[float]
"""x, y, and the start width, end width and bulge of the segment that begins there."""

_HAIRLINE = 1e-4  # of its size: so narrow a polyline is a line, as cutting programs mark theirs
_MITER_LIMIT = 4  # in half widths: corners sharper than about 29 degrees are bevelled, as in AutoCAD
_TAPER_STEP = math.pi / 32  # the side of a tapered arc is a spiral, which arcs of this sweep follow
_SMOOTH = 1e-6  # of the width, or in radians: sides that differ by less meet without a corner


class _Segment(NamedTuple):
    start: complex
    end: complex
    start_width: float
    end_width: float
    bulge: float

    def reversed(self) -> _Segment:
        return _Segment(self.end, self.start, self.end_width, self.start_width, -self.bulge)


class _Side(NamedTuple):
    """Holds the right side of a segment."""

    points: list[complex]
    bulge: float  # from each point to the next
    leaving: complex  # the unit direction at its start
    arriving: complex  # and at its end


class Band(NamedTuple):
    rings: list[Path]
    is_whole: bool  # every segment has a width


def band_of(vertices: Sequence[Vertex], z: float, closed: bool) -> Band:
    """Returns the band of a polyline, which has no rings if it is a mere line."""
    points = [complex(x, y) for x, y, *_ in vertices]
    segments = [
        _Segment(start, end, abs(start_width), abs(end_width), bulge)
        for start, end, (_, _, start_width, end_width, bulge) in zip(
            points, points[1:] + points[:closed], vertices, strict=False
        )
        if start != end
    ]
    hairline = _HAIRLINE * max(abs(point - points[0]) for point in points)
    is_wide = [max(each.start_width, each.end_width) > hairline for each in segments]
    if closed and all(is_wide):
        rings = [_along(segments, True), _along(_backward(segments), True)]
    else:
        first = is_wide.index(False) if closed else 0  # so that no run is cut where the ring starts
        order = [*range(first, len(segments)), *range(first)]
        runs = [[segments[k] for k in run] for wide, run in groupby(order, is_wide.__getitem__) if wide]
        rings = [_along(run, False) + _along(_backward(run), False) for run in runs]
    paths = [polyline([(point.real, point.imag, bulge) for point, bulge in ring], z, True) for ring in rings]
    return Band(paths if segments else [], all(is_wide))


def _backward(segments: list[_Segment]) -> list[_Segment]:
    return [segment.reversed() for segment in reversed(segments)]


def _along(segments: list[_Segment], closed: bool) -> list[tuple[complex, float]]:
    """Returns the points on the right of the segments, each with the bulge to the next."""
    sides = [_side(segment) for segment in segments]
    corners: list[list[complex]] = [[] for _ in sides]
    for k in range(len(sides) if closed else len(sides) - 1):
        corners[k] = _join(sides[k], sides[(k + 1) % len(sides)], segments[k].end)
    return [
        vertex
        for side, corner in zip(sides, corners, strict=True)
        for vertex in (
            *((point, side.bulge) for point in side.points[:-1]),
            *((point, 0.0) for point in (side.points[-1], *corner)),
        )
    ]


def _side(segment: _Segment) -> _Side:
    start, end, start_width, end_width, bulge = segment
    ahead = (end - start) / abs(end - start)
    if abs(bulge) < STRAIGHT:
        first, last = start - 0.5j * ahead * start_width, end - 0.5j * ahead * end_width
        heading = cmath.rect(1, cmath.phase(last - first))
        return _Side([first, last], 0.0, heading, heading)

    sweep = 4 * math.atan(bulge)
    leaving = ahead * cmath.rect(1, -sweep / 2)
    radius = abs(end - start) / (2 * math.sin(sweep / 2))  # negative if it turns right
    centre = start + 1j * leaving * radius
    steps = 1 if start_width == end_width else math.ceil(abs(sweep) / _TAPER_STEP)
    points = []
    for step in range(steps + 1):
        width = start_width + (end_width - start_width) * step / steps
        stretch = max(1 + width / (2 * radius), 0.0)  # an inner side stops at the centre
        points.append(centre + (start - centre) * stretch * cmath.rect(1, sweep * step / steps))
    return _Side(points, math.tan(sweep / steps / 4), leaving, leaving * cmath.rect(1, sweep))


def _join(before: _Side, after: _Side, vertex: complex) -> list[complex]:
    """Returns the points of the corner between two sides, and extends a straight side to its miter."""
    end, start = before.points[-1], after.points[0]
    half_width = max(abs(end - vertex), abs(start - vertex))
    if abs(start - end) <= _SMOOTH * half_width:
        before.points[-1] = start
        return []
    if ((end - vertex).conjugate() * (start - vertex)).imag < -_SMOOTH * half_width**2:
        return [vertex]  # the inside of the corner
    turn = (before.arriving.conjugate() * after.leaving).imag
    if turn < _SMOOTH:
        return []
    run_on = ((start - end).conjugate() * after.leaving).imag / turn
    run_up = (before.arriving.conjugate() * (start - end)).imag / turn
    miter = end + before.arriving * run_on
    if min(run_on, run_up) < 0 or abs(miter - vertex) > _MITER_LIMIT * half_width:
        return []
    if not before.bulge:
        before.points[-1] = miter
    if not after.bulge:
        after.points[0] = miter
    return [miter]
