"""Paths of lines, arcs and cubics in space, in a form that any affine map leaves exact."""

from __future__ import annotations

import math
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import add
from typing import NamedTuple

import numpy as np
from ezdxf.math import OCS

from ...core.base.arrays import Bools, Floats, Ints, starts_of

Point = Sequence[float]  # x, y, z

Span = tuple[float, ...]
"""Four points and a sweep, as 13 numbers.

With a sweep of 0, the points are the controls of a cubic Bézier, which may be straight. Otherwise they
lie on an elliptical arc of that many radians, at its ends and at its thirds.
"""

LINE_WORK = -1
"""The `area` of a path that is no boundary of a hatch, a solid or a band."""

STRAIGHT = 1e-6  # the bulge of an arc that cannot be told from its chord
_NONE, _WHOLE = 1e-9, 1e-4  # radians from no turn, and from a whole one, as files round 2 pi to a few digits


class Path(NamedTuple):
    spans: list[Span]
    closed: bool


def line(start: Point, end: Point) -> Span:
    return (*start, *start, *end, *end, 0.0)


def arc(centre: Point, major: Point, minor: Point, start: float, sweep: float) -> Span:
    """Returns the span of the points `centre + major * cos(t) + minor * sin(t)`, from `t = start` on."""
    (x, y, z), (ux, uy, uz), (vx, vy, vz) = centre, major, minor
    numbers: list[float] = []
    for third in range(4):
        cos, sin = math.cos(start + sweep * third / 3), math.sin(start + sweep * third / 3)
        numbers += x + ux * cos + vx * sin, y + uy * cos + vy * sin, z + uz * cos + vz * sin
    return (*numbers, sweep)


def sweep_between(start: float, end: float) -> float:
    """Returns the counter-clockwise angle in radians: exactly a turn where a file has rounded one."""
    if abs(abs(end - start) - math.tau) < _WHOLE:
        return math.tau
    sweep = (end - start) % math.tau
    return sweep if abs(end - start) > _NONE else 0.0


def polyline(vertices: Sequence[Sequence[float]], z: float, closed: bool) -> Path:
    """Returns the path through (x, y, bulge) vertices. A bulge is tan(angle / 4) of the arc to the next."""
    spans: list[Span] = []
    for (x, y, bulge), (to_x, to_y, _) in zip(vertices, [*vertices[1:], *vertices[:closed]], strict=False):
        if x == to_x and y == to_y:
            continue
        if abs(bulge) < STRAIGHT:
            spans.append((x, y, z, x, y, z, to_x, to_y, z, to_x, to_y, z, 0.0))
            continue
        half, chord = 2 * math.atan(bulge), complex(to_x - x, to_y - y)
        # The chord of a third of the arc leaves each end at this turn from the whole chord.
        step, turn = chord * math.sin(half / 3) / math.sin(half), 1j ** (4 * half / 3 / math.pi)
        one, two = complex(x, y) + step / turn, complex(to_x, to_y) - step * turn
        spans.append((x, y, z, one.real, one.imag, z, two.real, two.imag, z, to_x, to_y, z, abs(2 * half)))
    return Path(spans, closed)


def reversed_spans(spans: list[Span]) -> list[Span]:
    return [(*span[9:12], *span[6:9], *span[3:6], *span[:3], span[12]) for span in reversed(spans)]


def moved_spans(spans: list[Span], x: float, y: float) -> list[Span]:
    return [tuple(map(add, span, (x, y, 0) * 4 + (0,))) for span in spans]


@dataclass
class Paths:
    """Holds many paths, with their spans end to end in flat arrays."""

    controls: Floats  # (spans, 4, 3), or (spans, 4, 2) once they are laid flat
    sweeps: Floats  # (spans,)
    counts: Ints  # (paths,) of spans
    closed: Bools  # (paths,)
    style: Ints  # (paths,) the number of its `Style`
    area: Ints  # (paths,) rises from 0, and is shared by the boundaries of one hatch; or LINE_WORK

    @property
    def areas(self) -> int:
        return int(self.area.max(initial=LINE_WORK)) + 1

    def copies(self, matrices: Floats) -> Paths:
        """Returns a copy of the paths for each of (k, 4, 4) matrices, which act on row vectors."""
        count = len(matrices)
        controls = self.controls.reshape(-1, 3) @ matrices[:, :3, :3]
        controls += matrices[:, 3:, :3]
        area = np.where(self.area < 0, LINE_WORK, self.area + self.areas * np.arange(count)[:, None])
        counts, style = np.tile(self.counts, count), np.tile(self.style, count)
        sweeps, closed = np.tile(self.sweeps, count), np.tile(self.closed, count)
        return Paths(controls.reshape(-1, 4, 3), sweeps, counts, closed, style, area.ravel())

    @classmethod
    def joined(cls, parts: list[Paths]) -> Paths:
        firsts = starts_of(np.array([part.areas for part in parts]))
        parts = [
            replace(part, area=np.where(part.area < 0, LINE_WORK, part.area + first))
            for part, first in zip(parts, firsts, strict=False)
        ]
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))


class Collector:
    """Holds the paths of a block's entities as they are read."""

    def __init__(self) -> None:
        self.spans = self.areas = 0
        self._numbers = array("d")
        self._paths: list[tuple[int, bool, int, int]] = []
        self._by_extrusion: dict[Point, list[int]] = {}  # spans

    def add(self, paths: list[Path], style: int, is_area: bool, extrusion: Point | None) -> None:
        """Adds an entity's paths: in the block's coordinates, or with `extrusion` in its own (its OCS)."""
        first = self.spans
        for spans, closed in paths:
            if spans:
                self._paths.append((len(spans), closed, style, self.areas if is_area else LINE_WORK))
                self.spans += len(spans)
                for span in spans:
                    self._numbers.extend(span)
        self.areas += is_area and self.spans > first
        if extrusion is not None:
            self._by_extrusion.setdefault(extrusion, []).extend(range(first, self.spans))

    def paths(self) -> Paths:
        numbers = np.array(self._numbers).reshape(-1, 13)
        controls = numbers[:, :12].reshape(-1, 4, 3)
        for extrusion, spans in self._by_extrusion.items():
            controls[spans] = controls[spans] @ axes_of(extrusion)
        counts, closed, style, area = np.array(self._paths, np.int64).reshape(-1, 4).T
        return Paths(controls, numbers[:, 12], counts, closed > 0, style, area)


def axes_of(extrusion: Point) -> Floats:
    """Returns as (3, 3) rows the axes that DXF's arbitrary axis algorithm gives an extrusion direction."""
    system = OCS(extrusion if any(extrusion) else (0, 0, 1))
    return np.array([system.ux.xyz, system.uy.xyz, system.uz.xyz])
