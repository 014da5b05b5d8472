"""What goes into the pipeline, and what comes out."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from .arrays import Bools, Floats, Ints

Paint = Callable[[dict[int, int]], int]
"""A face's material, or -1 to leave it empty, from how often each material's rings wind round it."""


@dataclass
class Outline:
    """One shape, as polylines laid end to end.

    New points are rounded to the dtype of `points`, float32 or float64, as they will be stored.
    """

    points: Floats  # (n, 2) or (n, 3)
    starts: Ints  # (polylines + 1,)
    closed: Bools | None = None  # (polylines,); None when all are rings
    materials: Ints | None = None  # (polylines,), 0 or more; None when all are 0
    sides: Floats | None = None  # (polylines, 3): a plane faces the way its polylines' sum points
    fill_rule: str = "EVEN_ODD"  # what "AUTO" means for this shape
    always_project: bool = False  # fill on one plane, however far from flat
    paint: Paint | None = None  # decides in place of the fill rule and the innermost ring


@dataclass
class Result:
    """The mesh of one shape."""

    vertices: Floats  # (v, 2), or (v, 3) for 3D input or thickness; in the input's dtype
    triangles: Ints  # (t, 3), counter-clockwise from the front
    source: Ints  # (v,) index into the input points, -1 for a new point
    corners: Ints  # (c,) the vertex at each face corner
    face_starts: Ints  # (faces + 1,) where each face begins in `corners`, then their count
    uvs: Floats | None  # (c, 2); None when `uv` is "NONE"


@dataclass
class Fill(Result):
    """A result with what only Blender has a use for. Not public."""

    normal: Floats  # (3,) of the first plane
    materials: Ints  # (faces,)
    smooth: Bools | None = None  # (faces,); None when all shade flat
    sharp_edges: Ints | None = None  # (k, 2) vertex pairs
    seams: Ints | None = None  # (k, 2) vertex pairs
    gaps_closed: int = 0
    warnings: tuple[str, ...] = ()  # what was left unfilled, and where
