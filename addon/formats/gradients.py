"""Gradients as files give them, and as the images that materials show them with."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import NamedTuple

from ..core.base.arrays import Floats
from ..core.model.wording import option_name
from .colors import Color, mixed

PRINT_NOTE = "for printing, each gradient is one part in its average colour"


class Stop(NamedTuple):
    offset: float  # from 0 to 1
    color: Color


class Focus(NamedTuple):
    """Holds the circle on which a radial gradient starts."""

    x: float = 0.0
    y: float = 0.0
    radius: float = 0.0

    @property
    def clearance(self) -> float:
        """Returns how far inside the unit circle it stays. Without any, the gradient fills only a cone."""
        return 1 - self.radius - math.hypot(self.x, self.y)


class Gradient(NamedTuple):
    """Holds a gradient. In its own space it runs from x = 0 to 1, or from its focus to the unit circle."""

    stops: tuple[Stop, ...]  # whose offsets never decrease
    to_own: tuple[float, ...]  # the two rows of the affine map from its shape's points into its own space
    focus: Focus | None = None  # None if it is linear
    spread: str = "PAD"  # or "REFLECT" or "REPEAT": how it goes on past its ends
    opacity: float = 1.0

    @property
    def is_opaque(self) -> bool:
        covers = self.focus is None or self.focus.clearance > 0
        return covers and self.opacity == 1 and all(stop.color.alpha == 1 for stop in self.stops)

    def transformed(self, matrix: Floats) -> Gradient:
        """Returns the gradient of a shape that an invertible (3, 3) affine map has moved."""
        (a, b, x), (c, d, y), _ = matrix.tolist()
        area, to_own = a * d - b * c, []
        for p, q, r in self.to_own[:3], self.to_own[3:]:
            across, up = (p * d - q * c) / area, (q * a - p * b) / area
            to_own += [across, up, r - across * x - up * y]
        return self._replace(to_own=tuple(to_own))


class GradientImage(NamedTuple):
    """Holds what a material shows in place of one colour. The UVs of its faces place the image."""

    average: Color  # for the solid view, and for a print
    png: bytes
    has_alpha: bool
    tiles: bytes = b""  # if it is an atlas, five int32 for each: left, bottom, width, height, average as RGB


FileMaterial = Color | GradientImage
"""A material as a file gives it. Equal ones become the same Blender material."""


def flat_color_remedy() -> str:
    """Returns what a user can do about a file that has too many gradients."""
    return f"{option_name('colors')} makes each a flat colour"


def average_color(stops: tuple[Stop, ...]) -> Color:
    """Returns the mean colour between a gradient's ends or, if all is clear there, that of its stops."""
    offsets, colors = [stop.offset for stop in stops], [stop.color for stop in stops]
    # Each stop counts for the stretch that is nearer to it than to its neighbours.
    borders = [0.0, *((before + after) / 2 for before, after in pairwise(offsets)), 1.0]
    average = mixed(colors, [end - start for start, end in pairwise(borders)])
    return average if average.alpha else mixed(colors, [1 / len(colors)] * len(colors))
