"""The options that the meshing stage reads."""

from __future__ import annotations

from typing import NamedTuple


class MeshOptions(NamedTuple):
    faces: str
    quality: str
    max_edge: float
    min_angle: float
    crease: bool  # for which n-gons are cut into convex ones
    most_refined_points: int
    has_slopes: bool  # the rest are for all quads
    contour_count: int
    makes_solid: bool
    inflates: bool
    has_target: bool
    keeps_rims: bool
