"""The front and the back of a solid, as height fields over triangle meshes."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

from ..base.arrays import XY, Bools, Floats, Ints
from .triangles import Loops, TriMesh


class SolidPart(IntEnum):
    """What a face of a solid belongs to. A roof is part of the front, or of the back."""

    FRONT = 0
    BEVEL = 1
    WALL = 2
    BACK = 3


class Bands(NamedTuple):
    """A front whose contours and ridges are constrained edges. A band lies between two contours."""

    mesh: TriMesh
    is_slope: Bools  # (t,) the triangle lies in a band, and not on the flat top
    on_contour: Bools  # (3t,) the half-edge runs along the lower side of its band


class Slopes(NamedTuple):
    """How a cap with a bevel or a roof is shaded and mapped."""

    facing: XY  # (3t,) the direction in the plane that each corner faces, of length 1; 0 on a flat top
    tilt: Floats  # (3t,) radians by which its normal leans that way
    uvs: XY  # (3t,) in lengths; NaN where the cap is level, and mapped as it lies
    is_bevel: Bools  # (t,)
    on_rim: Bools  # (3t,) the half-edge lies where the bevel begins


class Cap(NamedTuple):
    mesh: TriMesh
    faces: Loops
    heights: Floats | None = None  # (3t,) away from the base, and free to jump at constrained edges
    slopes: Slopes | None = None


class Caps(NamedTuple):
    """The base is where the back has its rim. A back without heights lies flat on it."""

    front: Cap
    back: Cap
    base: Floats | None = None  # (patches,) how far it is in front of the plane; None is 0
    # For a flat back with a mesh of its own: the front's half-edge along each of its sides.
    along: Ints | None = None
