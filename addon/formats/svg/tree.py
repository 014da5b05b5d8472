"""What a document draws, with styles and references resolved. Each node has a user space of its own."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...core.base.arrays import Floats
from ...core.pen.stroke import Join, LineCap
from ..colors import WHITE, Color, faded
from ..gradients import Gradient
from .geometry import NO_BOX, Box, bounding_box, rectangle
from .paths import Curves
from .transforms import IDENTITY, onto, transformed

_UNIT_SQUARE = np.array([0, 1, 1j, 1 + 1j])


class Pen(NamedTuple):
    """Holds how a stroke is drawn. Lengths are in user units."""

    width: float
    join: Join
    cap: LineCap
    miter_limit: float
    dashes: tuple[float, ...]  # a dash and a gap in turn; empty for a whole line
    dash_offset: float
    path_length: float | None  # what the shape's length counts as, for the dashes
    scales: bool  # whether transforms apply to it

    @property
    def reach(self) -> float:
        """Returns the farthest that its ink may lie from the path."""
        return self.width / 2 * max(self.miter_limit if self.join is Join.MITER else 1.0, math.sqrt(2))

    def scaled(self, scale: float) -> Pen:
        return self._replace(
            width=self.width * scale,
            dashes=tuple(length * scale for length in self.dashes),
            dash_offset=self.dash_offset * scale,
            path_length=self.path_length and self.path_length * scale,
        )


class Ink(NamedTuple):
    """Holds a shape's fill or, with a pen, its stroke."""

    color: Color
    fill_rule: str = "NONZERO"
    pen: Pen | None = None
    warnings: tuple[str, ...] = ()  # how its colour differs from the file's
    gradient: Gradient | None = None  # it shows in place of the colour, which is then its average

    def faded(self, opacity: float) -> Ink:
        if opacity == 1:
            return self
        gradient = self.gradient and self.gradient._replace(opacity=self.gradient.opacity * opacity)
        return self._replace(color=faded(self.color, opacity), gradient=gradient)


class Mask(NamedTuple):
    """Holds a viewport, clip path or mask. It shows where its content is opaque or, by luminance, light."""

    content: Node
    by_luminance: bool = False


@dataclass(eq=False, slots=True)
class Node:
    """Holds a shape, which has curves and inks, or a group, which has children."""

    matrix: Floats = field(default_factory=lambda: IDENTITY)  # (3, 3) to its parent's user space
    children: list[Node] = field(default_factory=list)  # bottom first
    curves: Curves | None = None
    inks: tuple[Ink, ...] = ()  # bottom first
    opacity: float = 1.0
    blend_mode: str = "normal"
    is_isolated: bool = False  # what is in it blends with nothing outside
    masks: tuple[Mask, ...] = ()  # in its own user space
    name: str = ""  # a shape's id, or a group's label
    is_layer: bool = False  # whether it is a group that the author made
    frame: Box | None = None  # an image's, outside which it shows nothing
    left_out: tuple[str, ...] = ()  # warnings about text and the like, which it would show
    effects: tuple[str, ...] = ()  # warnings about filters and the like, which would change what it shows
    unseen: Callable[[], list[Node]] | None = None  # reads what shows nothing, but counts in a bounding box
    _bounds: Box | None = None
    _blends: bool | None = None

    def has_blend_inside(self) -> bool:
        if self._blends is None:
            self._blends = any(
                each.blend_mode != "normal" or each.has_blend_inside() for each in self.children
            )
        return self._blends

    def bounds(self) -> Box:
        """Returns the box round its curves, painted or not, or round its children, in its user space."""
        if self._bounds is None:
            children = self.unseen() if self.unseen else self.children
            boxes = [(box, child.matrix) for child in children if (box := child.bounds()) != NO_BOX]
            boxes += [(self.frame, IDENTITY)] if self.frame else []
            corners = [transformed(_UNIT_SQUARE, matrix @ onto(box)) for box, matrix in boxes]
            points = np.array(corners).reshape(-1, 1).repeat(4, axis=1)
            self._bounds = bounding_box(points if self.curves is None else self.curves.controls)
        return self._bounds


def window(box: Box) -> Mask:
    """Returns the mask that shows what is inside a rectangle."""
    curves = rectangle(box)
    return Mask(Node(curves=curves, inks=(Ink(WHITE),)) if len(curves.controls) else Node())


@dataclass
class Remarks:
    """Holds what there is to tell the user about a file."""

    warnings: dict[str, None] = field(default_factory=dict)  # each once, in the order met
    notes: dict[str, None] = field(default_factory=dict)
    skipped: Counter[str] = field(default_factory=Counter)  # elements, by what they are

    def warn(self, warning: str) -> None:
        self.warnings[warning] = None

    def note(self, note: str) -> None:
        self.notes[note] = None
