"""The front and the back of a solid, as height fields over triangle meshes."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..base.arrays import XY, Bools, Floats, Ints
from .triangles import Loops, TriMesh


class SolidPart(IntEnum):
    """Says which part of a solid a face belongs to. A roof belongs to the front, or to the back."""

    FRONT = 0
    BEVEL = 1
    WALL = 2
    BACK = 3


class Bands(NamedTuple):
    """Holds a front whose contours and ridges are constrained edges. A band lies between two contours."""

    mesh: TriMesh
    is_slope: Bools  # (t,) the triangle lies in a band, and not on the flat top
    on_contour: Bools  # (3t,) the half-edge runs along the lower side of its band
    has_flat_back: bool


class Slopes(NamedTuple):
    """Holds the directions and the UVs that a cap that is not level is shaded and mapped by."""

    facing: XY  # (3t,) the direction in the plane that each corner faces, of length 1; 0 on a flat top
    tilt: Floats  # (3t,) radians by which its normal leans that way
    uvs: XY  # (3t,) in lengths; NaN where the cap is level, and mapped as it lies
    is_slope: Bools  # (t,) it lies in a band, or on a cushion
    part: Ints  # (t,) of `SolidPart`
    on_rim: Bools  # (3t,) the half-edge lies where the bevel begins

    @classmethod
    def level(cls, count: int) -> Slopes:
        """Returns the slopes of so many triangles that have none."""
        facing, uvs = np.zeros(3 * count, np.complex128), np.full(3 * count, np.nan, np.complex128)
        is_slope, part = np.zeros(count, np.bool_), np.zeros(count, np.int64)
        return cls(facing, np.zeros(3 * count), uvs, is_slope, part, np.ones(3 * count, np.bool_))

    def take(self, triangles: Ints) -> Slopes:
        return Slopes._make(each.reshape(len(self.is_slope), -1)[triangles].ravel() for each in self)


class Triangles(NamedTuple):
    """Holds the triangles of a front and, where they differ, those of the flat back under it."""

    front: TriMesh
    back: TriMesh | None = None
    along: Ints | None = None  # the front's half-edge along each side of the back's constrained edges
    wall_rise: Floats | None = None  # (patches,) the most that one row of faces may rise up a wall


class Cap(NamedTuple):
    """Holds the front or the back of a solid, or a sheet: triangles with a height at each corner."""

    mesh: TriMesh
    heights: Floats | None = None  # (3t,) away from the midplane, and free to jump at constrained edges
    slopes: Slopes | None = None
    faces: Loops = Loops(np.zeros(0, np.int64), np.zeros(1, np.int64))  # chosen once it is lifted
    rim_label: int | None = None  # of the walls under its rims, in place of that of the face above each


class Caps(NamedTuple):
    """Holds a front and a back, which meet on the *midplane*. A back without heights lies flat there."""

    front: Cap
    back: Cap | None  # None for sheets
    midplane: Floats | None = None  # (patches,) how far it is in front of the plane; None is 0
    along: Ints | None = None  # these two are as in `Triangles`
    wall_rise: Floats | None = None
    hangs: bool = False  # the solid is mirrored in the midplane, so that its back is what shows
    is_apart: bool = False  # it goes into the objects of its labels, and not into that of its plate
