"""Sort rings into patches, each on one plane, and give every patch a frame.

Most shapes lie along two of their axes. They need no fit, and their projection is exact.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from .arrays import Bools, Floats, Ints, changes, owners, where
from .errors import OutlineError, place
from .fit import BLUR_STEPS, Fits, dots, fit_planes, unit
from .grouping import group_rings
from .limits import MAX_BULGE
from .rings import Rings
from .surface import Planes

_AXES = np.eye(3)
_FRONTS = np.array([1.0, -1.0, 1.0])  # Blender's front view looks at the -Y side


def find_planes(rings: Rings, single: Bools, always_project: Bools, flip: bool) -> tuple[Rings, Ints, Planes]:
    """The rings patch by patch, the patch of each, and the planes. The flags are given per shape."""
    patch = changes(rings.shape).cumsum() - 1
    axis = _flat_axes(rings, patch, single)
    origin, normal, tolerance = np.zeros((len(axis), 3)), _AXES[axis], np.zeros(len(axis))
    if (axis < 0).any():
        rings, patch = _split_by_plane(rings, (axis < 0)[patch], single, always_project)
        axis = _flat_axes(rings, patch, single)
        origin, normal, tolerance = np.zeros((len(axis), 3)), _AXES[axis], np.zeros(len(axis))
        if len(tilted := where(axis < 0)):
            own = rings.take(where(axis[patch] < 0))
            group = changes(patch[axis[patch] < 0]).cumsum() - 1
            origin[tilted], normal[tilted], tolerance[tilted] = _fitted(own, group, single, always_project)
    first_ring = where(changes(patch))
    shape = rings.shape[first_ring]
    front = _facing_front(normal, np.add.reduceat(rings.sides, first_ring))
    right, up = _frames(front)
    if flip:
        right, front = -right, -front
    return rings, patch, Planes(shape, origin, right, up, front, single[shape], tolerance)


def _flat_axes(rings: Rings, group: Ints, single: Bools) -> Ints:
    """The axis along which each group has no extent but for rounding, or -1."""
    first_ring = where(changes(group))
    firsts = rings.starts[first_ring]
    low, high = np.minimum.reduceat(rings.points, firsts), np.maximum.reduceat(rings.points, firsts)
    extent = high - low
    axis: Ints = 2 - extent[:, ::-1].argmin(axis=1)
    if not extent.min(axis=1).any():
        return axis
    least, middle, most = np.sort(extent, axis=1).T
    noise = np.maximum(np.maximum(high, -low)[np.arange(len(axis)), axis], most) * BLUR_STEPS * 2.0**-23
    noise *= np.where(single[rings.shape[first_ring]], 1, 2.0**-29)
    return np.where((least <= noise) & (least <= 1e-3 * middle), axis, -1)


def _normalised(rings: Rings, single: Bools) -> tuple[Rings, Floats, Floats]:
    """Rings scaled shape by shape to just under 1, with the scale and the blur of each ring."""
    begins = changes(rings.shape)
    firsts, shape = rings.starts[where(begins)], begins.cumsum() - 1
    scale = np.ldexp(1.0, np.frexp(np.maximum.reduceat(np.abs(rings.points).ravel(), 3 * firsts))[1] - 1)[
        shape
    ]
    # Points that were float32 once are as blurred as if they still were. Float64 ones have seen more sums.
    with np.errstate(over="ignore"):
        was_single = np.logical_and.reduceat(
            (rings.points.astype(np.float32) == rings.points).ravel(), 3 * firsts
        )
    blur = BLUR_STEPS * np.where(single[rings.shape] | was_single[shape], 2.0**-24, 2.0**-50)
    points = rings.points / scale[owners(rings.counts), None] / 2
    return replace(rings, points=points), scale * 2, blur


def _split_by_plane(rings: Rings, tilted: Bools, single: Bools, always_project: Bools) -> tuple[Rings, Ints]:
    plane = np.zeros(len(tilted), np.int64)
    rings_in_shape = np.bincount(rings.shape)[rings.shape]
    if len(chosen := where(tilted & (rings_in_shape > 1) & ~always_project[rings.shape])):
        own, _, blur = _normalised(rings.take(chosen), single)
        group = changes(own.shape).cumsum() - 1
        fits = fit_planes(own, group, blur)
        starts, nearly_flat = np.append(where(changes(group)), len(group)), fits.nearly_flat
        for shape in where(~fits.flat):
            members = np.arange(starts[shape], starts[shape + 1])
            plane[chosen[members]] = group_rings(own.take(members), fits.blur[shape], nearly_flat[shape])
    keys = rings.shape << 32 | plane
    if plane.any():
        order = keys.argsort(kind="stable")
        rings, keys = rings.take(order), keys[order]
    return rings, changes(keys).cumsum() - 1


def _fitted(rings: Rings, group: Ints, single: Bools, always_project: Bools) -> tuple[Floats, Floats, Floats]:
    """The origin, normal and tolerance of each group."""
    scaled, scale, blur = _normalised(rings, single)
    fits = fit_planes(scaled, group, blur)
    first_ring = where(changes(group))
    scale, shape = scale[first_ring], rings.shape[first_ring]
    if len(warped := where(~fits.nearly_flat & ~always_project[shape])):
        raise _far_from_flat(rings.take(where(group == warped[0])), fits, warped[0], scale[warped[0]])

    # A wavy outline that an axis fits about as well is projected along that axis, exactly.
    axis = np.abs(fits.normal).argmax(axis=1)
    each, firsts = np.arange(len(axis)), rings.starts[first_ring]
    extent = (np.maximum.reduceat(scaled.points, firsts) - np.minimum.reduceat(scaled.points, firsts))[
        each, axis
    ]
    upright = ~fits.flat & (np.abs(fits.normal[each, axis]) > 0.985) & (extent <= 2.1 * fits.extent[:, 0])
    normal = np.where(upright[:, None], _AXES[axis], fits.normal)
    # Whole numbers are exact at any size, so blur is never allowed to swallow an outline.
    tolerance = np.minimum(fits.blur, fits.extent[:, 1] / 16)
    is_line = fits.extent[:, 1] <= np.minimum(fits.blur, fits.extent[:, 2] / 64)
    scale = scale * ~upright
    return fits.centre * scale[:, None], normal, np.where(is_line, 2 * fits.blur, tolerance) * scale


def _far_from_flat(rings: Rings, fits: Fits, group: int, scale: float) -> OutlineError:
    distance = np.abs((rings.points / scale - fits.centre[group]) @ fits.normal[group])
    size = fits.size[group]
    return OutlineError(
        f"it is far from flat: the point at {place(rings.points[distance.argmax()])} is "
        f"{distance.max() * scale:.3g} from the plane that fits best, {distance.max() / size:.0%} of the "
        f"outline's size, and the limit is {MAX_BULGE:.0%}; flatten it, or split it into flat rings",
        points=rings.points[distance > MAX_BULGE * size],
        index=int(rings.shape[0]),
    )


def _facing_front(normal: Floats, asked: Floats) -> Floats:
    # At 45 degrees rounding must not pick the side, so Z wins a near tie, and then Y.
    axis = (np.abs(normal) * [1, 1 + 1e-5, 1 + 2e-5]).argmax(axis=1)
    wish = dots(normal, asked)
    wish = np.where(wish == 0, normal[np.arange(len(axis)), axis] * _FRONTS[axis], wish)
    front: Floats = normal * np.sign(wish)[:, None] + 0.0
    return front


def _frames(normal: Floats) -> tuple[Floats, Floats]:
    """Up is towards +Z, or towards +Y on a plane that is more floor than wall."""
    x, y, z = normal.T
    floor = np.abs(z) * (1 + 2e-5) >= np.maximum(np.abs(x), np.abs(y))
    right = unit(np.where(floor, [z, 0 * z, -x], [-y, x, 0 * z]).T)
    return right, normal[:, [1, 2, 0]] * right[:, [2, 0, 1]] - normal[:, [2, 0, 1]] * right[:, [1, 2, 0]]
