"""The simplest heights: each label stands level at its thickness, or is a sheet if it has none."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints, where
from ..model.caps import Cap, Caps
from ..model.errors import OutlineError
from ..model.labels import PLATE, Labels
from ..model.planes import Planes
from ..model.regions import Regions
from ..model.triangles import TriMesh
from ..model.wording import format_length, option_name


class Prism(NamedTuple):
    """Holds regions whose shapes are either all solids or all sheets."""

    edges: Regions
    labels: Labels

    def lift(self, mesh: TriMesh) -> Caps:
        if not self.labels.thickness.any():
            return Caps(Cap(mesh), None)
        shape = mesh.vertices.planes.shape[mesh.vertices.patch[mesh.corners[::3]]]
        heights = self.labels.thickness_at(shape, mesh.labels)
        return Caps(Cap(mesh, heights.repeat(3)), Cap(mesh)) if heights.any() else Caps(Cap(mesh), None)


def check_thicknesses(regions: Regions, labels: Labels, base: float) -> None:
    """Refuses the first shape that has a base or a thickness which its coordinates cannot hold."""
    if not labels.thickness.any():
        return
    vertices, sides = regions.vertices, regions.sides()
    planes, patch = vertices.planes, vertices.patch[sides.tails]
    points = vertices.points.take(sides.tails, axis=0)
    thickness = labels.thickness_at(planes.shape[patch], sides.labels)
    if base:
        # On the plane z = 0 any number can be stored, but such a plate is lost once it is moved or turned.
        is_lost = base < planes.ulps(vertices.largest_coordinates())
        _check_lift("base", planes, points, patch, np.full(len(patch), base), is_lost[patch])
        points = planes.stored(points + planes.normal.take(patch, axis=0) * base, patch)
        thickness = thickness * (sides.labels != PLATE)
    _check_lift("thickness", planes, points, patch, thickness)


def _check_lift(
    option: str, planes: Planes, points: Floats, patch: Ints, height: Floats, is_lost: Bools | bool = False
) -> None:
    lift = planes.normal.take(patch, axis=0) * height[:, None]
    with np.errstate(over="ignore"):
        error = np.abs(planes.stored(points + lift, patch) - points - lift).max(axis=1)
    if len(faults := where(is_lost | ~(error <= height / 4))):
        first = faults[np.lexsort((np.isfinite(error[faults]), planes.shape[patch[faults]]))[0]]
        cause = (
            "is lost when its coordinates are rounded; "
            "make it thicker, or move the outline closer to its origin"
            if np.isfinite(error[first])
            else "takes it past the largest coordinate that can be stored"
        )
        raise OutlineError(
            f"a {option_name(option)} of {format_length(height[first])} {cause}",
            index=int(planes.shape[patch[first]]),
        )
