"""The two measurements that ear clipping rests on, for callers' own use."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from .base.arrays import XY, Bools, Floats
from .base.predicates import orient2d
from .base.vectors import dots, front_signs, in_3d, newell_normals
from .model.limits import SNAP_ULPS

_FLOAT32_STEP = float(np.finfo(np.float32).eps)


def signed_area(ring: ArrayLike) -> float:
    """Returns the shoelace area of a ring, which is positive when it runs counter-clockwise.

    An (n, 3) ring gives its area on its own plane, positive when it runs counter-clockwise as seen
    from the side that its fill would face.
    """
    points = np.asarray(ring, dtype=np.float64)
    if not points.size:
        return 0.0
    if points.ndim != 2 or points.shape[1] not in (2, 3):
        raise ValueError(f"a ring must have the shape (n, 2) or (n, 3), not {points.shape}")
    normal = newell_normals(in_3d(points), np.array([0, len(points)]))
    return math.copysign(math.hypot(*normal[0]) / 2, front_signs(normal)[0]) + 0.0


def point_in_triangle(p: ArrayLike, a: ArrayLike, b: ArrayLike, c: ArrayLike) -> Bools:
    """Returns whether `p` is in the triangle or on its edge. Takes (..., 2) or (..., 3), and broadcasts.

    A flat triangle contains only its own segment. In 2D the answer is exact. In 3D a point is on
    the plane within four float32 steps of the largest coordinate.
    """
    arrays = [np.asarray(point, dtype=np.float64) for point in (p, a, b, c)]
    if {array.shape[-1:] for array in arrays} not in ({(2,)}, {(3,)}):
        raise ValueError(
            f"points must be all 2D or all 3D, not of shapes {[array.shape for array in arrays]}"
        )
    stacked = np.stack(np.broadcast_arrays(*arrays))
    points = stacked.reshape(4, -1, stacked.shape[-1])
    finite = np.isfinite(points).all(axis=(0, 2))
    points[:, ~finite] = 0
    largest, exponent = np.frexp(np.abs(points).max(axis=(0, 2)))
    points = np.ldexp(points, -exponent[:, None])
    if points.shape[-1] == 2:
        inside = _inside_2d(*points.view(np.complex128)[..., 0])
    else:
        inside = _inside_3d(points, np.sign(largest) * SNAP_ULPS * _FLOAT32_STEP / 2)
    return (inside & finite).reshape(stacked.shape[1:-1])[()]


def normals_agree_by_cross(a: Floats, b: Floats, c: Floats) -> Bools:
    """Returns whether the origin is in a triangle of its plane: b x c, c x a and a x b all point one way."""
    u, v, w = np.cross(b, c), np.cross(c, a), np.cross(a, b)
    return (dots(u, v) >= 0) & (dots(v, w) >= 0) & (dots(w, u) >= 0)


def _inside_2d(p: XY, a: XY, b: XY, c: XY) -> Bools:
    sides = np.stack([orient2d(a, b, p), orient2d(b, c, p), orient2d(c, a, p)])
    inside: Bools = (sides.min(axis=0) >= 0) | (sides.max(axis=0) <= 0)
    for axis in (np.real, np.imag):
        corners = axis(np.stack([a, b, c]))
        inside &= (corners.min(axis=0) <= axis(p)) & (axis(p) <= corners.max(axis=0))
    return inside


def _inside_3d(points: Floats, blur: Floats) -> Bools:
    corners = points[1:] - points[0]
    sides = np.roll(corners, -1, axis=0) - corners
    normal = np.cross(sides[0], sides[1])
    area, lengths = np.sqrt(dots(normal, normal)), dots(sides, sides)
    has_plane = area > 1e-14 * lengths.max(axis=0)
    normal /= np.where(has_plane, area, 1)[:, None]
    height = dots(corners[0], normal)
    inside = (
        has_plane & (np.abs(height) <= blur) & normals_agree_by_cross(*(corners - height[:, None] * normal))
    )
    # Storage moves a point of a slanting edge off it, to either side.
    share = np.clip(-dots(corners, sides) / np.maximum(lengths, 1e-300), 0, 1)
    nearest = corners + sides * share[..., None]
    on_boundary: Bools = (dots(nearest, nearest) <= blur**2).any(axis=0)
    return inside | on_boundary
