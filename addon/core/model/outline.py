"""What goes into the pipeline, and what comes out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..base.arrays import Bools, Floats, Ints, starts_of
from .beside import FacesBeside
from .triangles import NO_MARKS, Marks

Windings = dict[int, int]
"""How often the rings of each material wind round a face. Those that do not are left out."""

Paint = Callable[[Windings], int]
"""A face's label from its winding numbers, or -1 to leave it empty. It must not keep or change them."""


@dataclass
class Outline:
    """One shape, as polylines laid end to end.

    New points are rounded to the dtype of `points`, float32 or float64, as they will be stored.
    """

    points: Floats  # (n, 2) or (n, 3)
    starts: Ints  # (polylines + 1,)
    closed: Bools | None = None  # (polylines,); None when all are rings
    materials: Ints | None = None  # (polylines,), 0 or more; None when all are 0
    fronts: Floats | None = None  # (polylines, 3): a plane faces the way its polylines' sum points
    fill_rule: str = "EVEN_ODD"  # what "AUTO" means for this shape
    always_project: bool = False  # fill on one plane, however far from flat
    paint: Paint | None = None  # decides in place of the fill rule and the innermost ring
    # By label, in place of the option. It is read after painting, so a paint may add to it as it goes.
    thicknesses: Sequence[float] | Floats | None = None
    beside: FacesBeside | None = None  # for the loops of a mesh that may need several planes
    noise: float = 0.0  # how far rounding may have moved it against the outlines that it is combined with
    uvs: Floats | None = (
        None  # (n, 2) where the points lie on a picture, in place of the `uv` option's layout
    )

    @staticmethod
    def joined(outlines: Sequence[Outline]) -> Outline:
        """The polylines of all the outlines, with the first one's settings."""

        def column(name: str, default: ArrayLike) -> NDArray[Any]:
            given = ((getattr(outline, name), len(outline.starts) - 1) for outline in outlines)
            return np.concatenate(
                [np.repeat([default], count, 0) if own is None else own for own, count in given]
            )

        closed = column("closed", True)
        return replace(
            outlines[0],
            points=np.concatenate([outline.points for outline in outlines]),
            starts=starts_of(np.concatenate([np.diff(outline.starts) for outline in outlines])),
            closed=None if closed.all() else closed,
            materials=column("materials", 0),
            fronts=column("fronts", np.zeros(3)),
            beside=None,
            uvs=None,
        )


@dataclass
class Result:
    """The mesh of one shape."""

    vertices: Floats  # (v, 2), or (v, 3) for 3D input or thickness; in the input's dtype
    triangles: Ints  # (t, 3), counter-clockwise from the front
    source: Ints  # (v,) index into the input points, -1 for a new point
    corners: Ints  # (c,) the vertex at each face corner
    face_starts: Ints  # (faces + 1,) where each face begins in `corners`, then their count
    uvs: Floats | None  # (c, 2); None when `uv` is "NONE"
    normals: Floats | None = field(default=None, kw_only=True)  # (c, 3) float32, with a bevel or a roof
    parts: Ints | None = field(default=None, kw_only=True)  # (faces,) of `SolidPart`, with `part_materials`


@dataclass
class Fill(Result):
    """A result with what only Blender has a use for. Not public."""

    normal: Floats  # (3,) of the first plane
    materials: Ints  # (faces,)
    smooth: Bools | None = None  # (faces,); None when all shade flat
    sharp_edges: Ints | None = None  # (k, 2) vertex pairs
    seams: Ints | None = None  # (k, 2) vertex pairs
    creases: Ints | None = None  # (k, 2) vertex pairs
    marks: Marks = NO_MARKS
    gaps_closed: int = 0
    warnings: tuple[str, ...] = ()  # what was left unfilled, and where
