"""What every reader gives: shapes in paint order, as polylines in the file's own units, with Y up."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import pairwise
from typing import Any

import numpy as np

from ..core.base.arrays import Bools, Floats, Ints, changes, ranges, starts_of, where
from ..core.base.vectors import box_of
from .blending import Blending
from .colors import Color
from .gradients import Gradient

MapOrigin = Mapping[str, float | str]
"""The place on Earth that a map's (0, 0) stands for, as its reader describes it."""


class Role(Enum):
    """Says what a shape is there for. Lines and points count only if the fill strokes or keeps them."""

    AREA = auto()
    LINES = auto()
    POINTS = auto()


@dataclass(eq=False)
class Clip:
    """Holds the shapes outside whose union a clipped shape does not show.

    One that `hides` takes away from those below it. The shapes have rules and clips of their own.
    """

    shapes: list[Shape]  # bottom first


@dataclass(eq=False, slots=True)
class Shape:
    """Holds rings that are filled by one rule or, with `closed`, line work.

    Line work is first joined into rings, each shape's by itself. With `stroke` its lines are stroked.
    """

    points: Floats  # (n, 2) float64
    starts: Ints  # (polylines + 1,)
    closed: Bools | None = None  # (polylines,)
    fill_rule: str = "NONZERO"  # or "EVEN_ODD", or "STROKE": non-zero whatever the option says
    color: Color | None = None  # None is opaque, and gets no material
    gradient: Gradient | None = None  # it shows in place of the colour, which is then its average
    blendings: tuple[Blending, ...] = ()  # of the groups that it is in, outermost first
    clips: tuple[Clip, ...] = ()  # it shows only inside all of them
    hides: bool = False  # in a clip, as black does in a mask
    role: Role = Role.AREA
    encloses: bool = True  # or its lines are not joined, but only laid into the other shapes
    name: str = ""
    element: int | None = None  # shapes that share this are one object, as a fill and its stroke are
    layer: str = ""  # or the top group
    thickness: float | None = None  # in the drawing's units, in place of the option
    floor: float = 0.0  # the height at which it starts, in the drawing's units; its top stays at `thickness`
    properties: Mapping[str, Any] = field(default_factory=dict)  # for its object, if it gets one of its own
    warnings: tuple[str, ...] = ()  # given only if it is seen
    widest_gap: float = math.inf  # a limit on the automatic gap of its line work

    def are_closed(self) -> Bools:
        """Returns for each polyline whether it is a ring."""
        return np.ones(len(self.starts) - 1, np.bool_) if self.closed is None else self.closed


@dataclass
class Pixels:
    """Holds a decoded image."""

    rgba: Floats  # (rows from the bottom, columns, 4), from 0 to 1
    linear: bool  # or sRGB


@dataclass
class Texture:
    """Holds an image that the page shows in place of colours. UVs run from 0 to 1 across the page."""

    data: bytes  # the image file
    has_alpha: bool


@dataclass
class Drawing:
    shapes: list[Shape]  # bottom first
    metres_per_unit: float | None  # its true size; None is one unit of the output
    page: Floats | None = None  # (2, 2) the lowest and highest corner; nothing shows outside it
    frame: Floats | None = None  # (2, 2) what size and origin refer to, in place of what is filled
    parts_overlap: bool = False  # it has no paint order, so each of its objects is whole
    is_map: bool = False  # its shapes are features, each with a height of its own
    map_origin: MapOrigin | None = None
    texture: Texture | None = None
    palette: tuple[Color, ...] = ()  # each colour that shows becomes the nearest of these, if there are any
    is_print: bool = False  # it goes to a printer, which has no gradients
    splits_colors: bool = False  # no object has two colours, and a base is an object of its own
    warnings: list[str] = field(default_factory=list)  # where the mesh differs from the file
    notes: list[str] = field(default_factory=list)  # what was assumed, or may help
    skipped: Counter[str] = field(default_factory=Counter)  # elements left out, by what they are
    if_left_out: dict[Role, str] = field(default_factory=dict)  # the warning for a fill that drops these
    point_fault: str = ""  # why its loose points cannot be kept

    def longest_side(self) -> float:
        """Returns the longer side of the box round its points, as far as that is on the page."""
        if not any(len(shape.points) for shape in self.shapes):
            return 0.0
        box = box_of(np.concatenate([shape.points for shape in self.shapes]))
        return float(np.ptp(box if self.page is None else box.clip(*self.page), axis=0).max())


def loose_points(points: Floats) -> Shape:
    """Returns (k, 2) points as a shape of line work, in which each is an open polyline."""
    return Shape(points, np.arange(len(points) + 1), np.zeros(len(points), np.bool_), role=Role.POINTS)


def grouped_by(shapes: list[Shape], key: Callable[[Shape], Hashable]) -> list[list[Shape]]:
    """Returns the shapes of each key, in the order in which the keys first come."""
    groups: dict[Hashable, list[Shape]] = {}
    for shape in shapes:
        groups.setdefault(key(shape), []).append(shape)
    return list(groups.values())


def merged(shapes: list[Shape]) -> Shape:
    """Returns the first shape with the polylines of them all."""
    if len(shapes) == 1:
        return shapes[0]
    counts = np.concatenate([shape.starts[1:] for shape in shapes])
    counts -= np.concatenate([shape.starts[:-1] for shape in shapes])
    has_lines = any(shape.closed is not None for shape in shapes)
    closed = np.concatenate([shape.are_closed() for shape in shapes]) if has_lines else None
    points = np.concatenate([shape.points for shape in shapes])
    return replace(shapes[0], points=points, starts=starts_of(counts), closed=closed)


def split_by(key: Ints, points: Floats, starts: Ints, chosen: Ints) -> Iterator[tuple[Ints, Floats, Ints]]:
    """Yields the indices, points and starts of the `chosen` polylines that have each key, in rising order."""
    chosen = chosen[key[chosen].argsort(kind="stable")]
    counts = np.diff(starts)[chosen]
    points, starts = points[ranges(starts[chosen], counts)], starts_of(counts)
    offsets = starts.tolist()
    for first, stop in pairwise([*where(changes(key[chosen])).tolist(), len(chosen)]):
        own = points[offsets[first] : offsets[stop]]
        yield chosen[first:stop], own, starts[first : stop + 1] - offsets[first]
