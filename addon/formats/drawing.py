"""What every reader gives: shapes in paint order, as polylines in the file's own units, with Y up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..core.base.arrays import Bools, Floats, Ints
from .colors import Color

MapOrigin = Mapping[str, float | str]
"""The place on Earth that a map's (0, 0) stands for, as its reader describes it."""


@dataclass(eq=False)
class GroupOpacity:
    """The shapes that share one of these are stacked first, then faded as one."""

    opacity: float


@dataclass(eq=False)
class Clip:
    """A region outside which a shape does not show: the union of these shapes.

    One that `hides` takes away from those below it. The shapes have rules and clips of their own.
    """

    shapes: list[Shape]  # bottom first


@dataclass(eq=False, slots=True)
class Shape:
    """Rings that are filled by one rule or, with `closed`, line work.

    Line work is first joined into rings, each shape's by itself. With `stroke` it is drawn as a band.
    """

    points: Floats  # (n, 2) float64
    starts: Ints  # (polylines + 1,)
    closed: Bools | None = None  # (polylines,)
    fill_rule: str = "NONZERO"  # or "EVEN_ODD", or "BAND": non-zero whatever the option says, for strokes
    color: Color | None = None  # None is opaque, and gets no material
    opacities: tuple[GroupOpacity, ...] = ()  # outermost first
    clips: tuple[Clip, ...] = ()  # it shows only inside all of them
    hides: bool = False  # in a clip, as black does in a mask
    encloses: bool = True  # or its lines and points are only for `keep_lines` to lay into the other shapes
    name: str = ""
    element: int | None = None  # shapes that share this are one part, as a fill and its stroke are
    layer: str = ""  # or the top group
    thickness: float | None = None  # in the drawing's units, in place of the option
    properties: Mapping[str, Any] | None = None  # for its object, if it gets one of its own
    warnings: tuple[str, ...] = ()  # given only if it is seen


@dataclass
class Pixels:
    """A decoded image."""

    rgba: Floats  # (rows from the bottom, columns, 4), from 0 to 1
    linear: bool  # or sRGB


@dataclass
class Texture:
    """An image that the drawing's page shows, in place of colours. UVs run from 0 to 1 across the page."""

    data: bytes  # the image file
    has_alpha: bool


@dataclass
class Drawing:
    shapes: list[Shape]  # bottom first
    metres_per_unit: float | None  # its true size; None is one unit of the output
    page: Floats | None = None  # (2, 2) the lowest and highest corner; nothing shows outside it
    frame: Floats | None = None  # (2, 2) what size and origin refer to, in place of what is filled
    parts_overlap: bool = False  # it has no paint order, so each of its parts is whole
    map_origin: MapOrigin | None = None
    texture: Texture | None = None
    warnings: list[str] = field(default_factory=list)  # where the mesh differs from the file
    notes: list[str] = field(default_factory=list)  # what was assumed, or may help
    skipped: Counter[str] = field(default_factory=Counter)  # elements left out, by what they are
