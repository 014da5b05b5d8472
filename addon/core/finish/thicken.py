"""A finished solid at another thickness, where that only makes its walls taller or shorter."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints, ranges, where
from ..model.mesh import Mesh


class Extrusion(NamedTuple):
    """Holds a solid whose normal is one of the axes, and what in it moves with its thickness."""

    mesh: Mesh
    vertices: Ints  # of its front
    tops: Floats  # how far along the normal each of those lies, before rounding
    corners: Ints  # at the top of a wall
    uv_rates: Floats  # how much the v of each of those grows for a thickness of 1


def extrusion_of(mesh: Mesh) -> Extrusion | None:
    """Returns a solid of one plane as an extrusion, or None if it cannot be stretched.

    That is so for a sheet, on a tilted plane, and where vertices that rounding made equal were parted.
    """
    tops, rates = mesh.tops, mesh.uv_rates
    if tops is None or rates is None or np.count_nonzero(mesh.normal) != 1 or np.isinf(tops).any():
        return None
    moves, walls = ~np.isnan(tops), where(rates > 0)
    sizes = mesh.face_starts[walls + 1] - mesh.face_starts[walls]
    corners = ranges(mesh.face_starts[walls], sizes)
    is_top = moves[mesh.corners[corners]]
    return Extrusion(mesh, where(moves), tops[moves], corners[is_top], rates[walls].repeat(sizes)[is_top])


def thickened(extrusion: Extrusion, more: float, precision: np.dtype[Any]) -> Mesh:
    """Returns the solid `more` thicker, which may be negative, and rounded as it will be stored."""
    mesh, vertices, tops, corners, uv_rates = extrusion
    points, uvs = mesh.vertices, mesh.uvs
    if more:
        axis, points = int(np.abs(mesh.normal).argmax()), points.astype(precision)
        points[:, axis][vertices] = (tops + more) * mesh.normal[axis]
    if more and uvs is not None:
        uvs = uvs.copy()
        uvs[:, 1][corners] += more * uv_rates
    return replace(mesh, vertices=points, uvs=uvs).made_of(mesh.originals or [mesh])
