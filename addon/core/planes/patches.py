"""Sorts rings into patches, each on one plane, and gives every patch a frame.

Most shapes lie along two of their axes. They need no fit, and their projection is exact.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..base.arrays import Bools, Floats, Ints, changes, owners, where
from ..base.keys import pack
from ..base.vectors import dots, front_signs, unit
from ..model.beside import FacesBeside
from ..model.errors import OutlineError, format_point
from ..model.limits import MAX_BULGE, SNAP_ULPS
from ..model.planes import Planes
from ..model.rings import Rings
from ..model.wording import format_length
from .fit import Fits, fit_planes
from .grouping import group_rings

_AXES = np.eye(3)
_UPRIGHT = 0.985  # cosine of 10 degrees: projected along an axis this near, lengths shrink by 1.5% at most


def find_planes(
    rings: Rings,
    single: Bools,
    always_project: Bools,
    flip: bool,
    beside: Mapping[int, FacesBeside] | None = None,
) -> tuple[Rings, Ints, Planes]:
    """Returns the rings in the order of their patches, the patch of each, and the patches' planes.

    `single` (stored in float32) and `always_project` are (shapes,). `beside` has the faces of those shapes
    that are the loops of a mesh. A patch that is far from flat is an `OutlineError`.
    """
    beside = beside or {}
    patch = changes(rings.shape).cumsum() - 1
    axis = _flat_axes(rings, patch, single)
    capping = np.zeros(len(single), np.bool_)  # such a shape may need several patches on one plane
    capping[[shape for shape, faces in beside.items() if faces.capping]] = True
    if (in_doubt := (axis < 0)[patch] | capping[rings.shape]).any():
        in_doubt &= ~always_project[rings.shape]
        rings, patch = _split_by_plane(rings, in_doubt, single, capping, beside)
        axis = _flat_axes(rings, patch, single)
    origin, normal, tolerance = np.zeros((len(axis), 3)), _AXES[axis], np.zeros(len(axis))
    if len(tilted := where(axis < 0)):
        own = rings.take(where(axis[patch] < 0))
        group = changes(patch[axis[patch] < 0]).cumsum() - 1
        origin[tilted], normal[tilted], tolerance[tilted] = _fitted(own, group, single, always_project)
    first_ring = where(changes(patch))
    shape = rings.shape[first_ring]
    if (axis == 2).all() and (rings.fronts[:, 2] >= 0).all():  # plain drawings, by far the commonest case
        right, up, front = _AXES[:, None].repeat(len(axis), axis=1)
    else:
        front = _facing_front(normal, np.add.reduceat(rings.fronts, first_ring))
        right, up = _frames(front)
    if flip:
        right, front = -right, -front
    return rings, patch, Planes(shape, origin, right, up, front, single[shape], tolerance)


def _flat_axes(rings: Rings, group: Ints, single: Bools) -> Ints:
    """Returns for each group the axis along which it has no extent but for a few ulps, or -1."""
    first_ring = where(changes(group))
    firsts = rings.starts[first_ring]
    low, high = np.minimum.reduceat(rings.points, firsts), np.maximum.reduceat(rings.points, firsts)
    extent = high - low
    axis: Ints = 2 - extent[:, ::-1].argmin(axis=1)
    if not extent.min(axis=1).any():
        return axis
    least, middle, most = np.sort(extent, axis=1).T
    rounding = np.maximum(np.maximum(high, -low)[np.arange(len(axis)), axis], most) * SNAP_ULPS * 2.0**-23
    rounding *= np.where(single[rings.shape[first_ring]], 1, 2.0**-29)
    return np.where((least <= rounding) & (least <= 1e-3 * middle), axis, -1)


def _normalised(rings: Rings, single: Bools) -> tuple[Rings, Floats, Floats]:
    """Returns the rings scaled shape by shape to just under 1, and each ring's scale and snap tolerance."""
    begins = changes(rings.shape)
    firsts, shape = rings.starts[where(begins)], begins.cumsum() - 1
    largest = np.maximum.reduceat(np.abs(rings.points).ravel(), 3 * firsts)
    scale = np.ldexp(1.0, np.frexp(largest)[1] - 1)[shape]
    # Points that were float32 once are as coarse as if they still were. Float64 ones have seen more sums.
    with np.errstate(over="ignore"):
        fits_single = (rings.points.astype(np.float32) == rings.points).ravel()
    was_single = np.logical_and.reduceat(fits_single, 3 * firsts)
    tolerance = SNAP_ULPS * np.where(single[rings.shape] | was_single[shape], 2.0**-24, 2.0**-50)
    points = rings.points / scale[owners(rings.counts), None] / 2
    return replace(rings, points=points), scale * 2, tolerance


def _split_by_plane(
    rings: Rings, in_doubt: Bools, single: Bools, capping: Bools, beside: Mapping[int, FacesBeside]
) -> tuple[Rings, Ints]:
    """Returns the rings in patch order, and their patches. Only shapes that are `in_doubt` may be split."""
    plane = np.zeros(len(in_doubt), np.int64)
    rings_in_shape = np.bincount(rings.shape)[rings.shape]
    if len(chosen := where(in_doubt & (rings_in_shape > 1))):
        own, _, tolerance = _normalised(rings.take(chosen), single)
        begins = changes(own.shape)
        fits = fit_planes(own, begins.cumsum() - 1, tolerance)
        starts, shapes = np.append(where(begins), len(begins)), own.shape[begins]
        nearly_flat = fits.nearly_flat
        for k in where(~fits.flat | capping[shapes]):
            members = np.arange(starts[k], starts[k + 1])
            plane[chosen[members]] = group_rings(
                own.take(members), fits.tolerance[k], nearly_flat[k], beside.get(shapes[k])
            )
    keys = pack(rings.shape, plane)
    if plane.any():
        order = keys.argsort(kind="stable")
        rings, keys = rings.take(order), keys[order]
    return rings, changes(keys).cumsum() - 1


def _fitted(rings: Rings, group: Ints, single: Bools, always_project: Bools) -> tuple[Floats, Floats, Floats]:
    """Returns the origin, the normal and the snap tolerance of each group's plane."""
    scaled, scale, tolerance = _normalised(rings, single)
    fits = fit_planes(scaled, group, tolerance)
    first_ring = where(changes(group))
    scale, shape = scale[first_ring], rings.shape[first_ring]
    if len(warped := where(~fits.nearly_flat & ~always_project[shape])):
        raise _far_from_flat(rings.take(where(group == warped[0])), fits, warped[0], scale[warped[0]])

    # A wavy outline that an axis fits about as well is projected along that axis, exactly.
    axis = np.abs(fits.normal).argmax(axis=1)
    each, firsts = np.arange(len(axis)), rings.starts[first_ring]
    low, high = np.minimum.reduceat(scaled.points, firsts), np.maximum.reduceat(scaled.points, firsts)
    extent = (high - low)[each, axis]
    upright = ~fits.flat & (np.abs(fits.normal[each, axis]) > _UPRIGHT) & (extent <= 2.1 * fits.extent[:, 0])
    normal = np.where(upright[:, None], _AXES[axis], fits.normal)
    # Whole numbers are exact at any size, so the tolerance is never allowed to swallow an outline.
    tolerance = np.minimum(fits.tolerance, fits.extent[:, 1] / 16)
    is_line = fits.extent[:, 1] <= np.minimum(fits.tolerance, fits.extent[:, 2] / 64)
    # Of all the planes through a straight line, a stroke gets the most level one.
    level = unit(_AXES[2] - fits.axes[:, 2] * fits.axes[:, 2, 2:])
    normal = np.where((is_line & level.any(axis=1))[:, None], level, normal)
    scale = scale * ~upright
    return fits.centre * scale[:, None], normal, np.where(is_line, 2 * fits.tolerance, tolerance) * scale


def _far_from_flat(rings: Rings, fits: Fits, group: int, scale: float) -> OutlineError:
    distance = np.abs((rings.points / scale - fits.centre[group]) @ fits.normal[group])
    size = fits.size[group]
    return OutlineError(
        f"it is far from flat: the point at {format_point(rings.points[distance.argmax()])} is "
        f"{format_length(distance.max() * scale, 3)} from the plane that fits best, "
        f"{distance.max() / size:.0%} of the outline's size, and the limit is {MAX_BULGE:.0%}; "
        "flatten it, or split it into flat rings",
        points=rings.points[distance > MAX_BULGE * size],
        index=int(rings.shape[0]),
    )


def _facing_front(normal: Floats, asked: Floats) -> Floats:
    """Returns the (n, 3) normals, each turned to the side that is asked for, or else to its default front."""
    wish = dots(normal, asked)
    wish = np.where(wish == 0, front_signs(normal), wish)
    return normal * np.sign(wish)[:, None] + 0.0


def _frames(normal: Floats) -> tuple[Floats, Floats]:
    """Returns right and up for (n, 3) normals. Up is towards +Z, or +Y on what is more floor than wall."""
    x, y, z = normal.T
    floor = np.abs(z) * (1 + 2e-5) >= np.maximum(np.abs(x), np.abs(y))
    right = unit(np.where(floor, [z, 0 * z, -x], [-y, x, 0 * z]).T)
    return right, normal[:, [1, 2, 0]] * right[:, [2, 0, 1]] - normal[:, [2, 0, 1]] * right[:, [1, 2, 0]]
