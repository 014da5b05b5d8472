"""Brings outlines that lie on parallel planes onto one of these, so that they can be combined."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..base.arrays import Floats, Ints, changes, inverse, where
from ..base.vectors import dots
from ..model.checks import listed
from ..model.errors import OutlineError
from ..model.limits import MAX_BULGE, SNAP_ULPS
from ..model.outline import Outline
from ..model.planes import Planes
from ..model.rings import Rings
from .fit import Fits, fit_planes
from .patches import find_planes

_TILT = 5e-4  # radians between planes that count as parallel: above rounding, below a meant turn
_LEVEL = 1e-6  # of the size of all the outlines: a few float32 steps, within which parallel planes are one


def flattened(
    outlines: Sequence[Outline], names: Sequence[str], flip: bool, onto_lowest: bool
) -> tuple[list[Outline], Planes, Floats]:
    """Returns the outlines moved onto one plane, that plane, and how far in front of it each one lay.

    It is the plane of the first or of the lowest, and the first that asks for a front decides that. The
    outlines are (n, 3), and some have points. Planes that are not parallel are an `OutlineError`.
    """
    rings = Rings.of(outlines)
    rings = rings.take(where(rings.counts > 0))
    begins = changes(rings.shape)
    drawn, firsts, group = rings.shape[begins], rings.starts[where(begins)], begins.cumsum() - 1
    is_single = outlines[0].points.dtype == np.float32
    scale = float(np.ldexp(1.0, np.frexp(np.abs(rings.points).max())[1]))
    scaled = replace(rings, points=rings.points / scale)
    rounding = np.full(len(group), SNAP_ULPS * (2.0**-24 if is_single else 2.0**-50))
    fits, whole = fit_planes(scaled, group, rounding), fit_planes(scaled, 0 * group, rounding)
    if len(warped := where(~fits.nearly_flat)):
        raise OutlineError(
            f"it is far from flat, by more than {MAX_BULGE:.0%} of its size, so it has no plane to be "
            "combined on; flatten it, or split it into flat objects",
            index=int(drawn[warped[0]]),
        )

    # The plane that is known best is the model. Straight pieces have one only together.
    sureness = fits.extent[:, 1] / (fits.extent[:, 0] + fits.tolerance)
    model = int(sureness.argmax())
    is_shared = whole.flat[0] or sureness[model] < 4
    asked = np.add.reduceat(rings.fronts, where(begins))
    front = asked[asked.any(axis=1).argmax()]
    own = rings if is_shared else rings.take(where(group == model))
    own = replace(own, shape=0 * own.shape, fronts=np.broadcast_to(front, own.fronts.shape))
    plane = find_planes(own, np.array([is_single]), np.array([True]), flip)[2]
    heights = dots(rings.points - plane.origin, plane.normal)
    low, high = np.minimum.reduceat(heights, firsts), np.maximum.reduceat(heights, firsts)
    tilt = _TILT + (0 if is_shared else 1 / sureness[model])
    if ((high - low) / scale > 2 * fits.extent[:, 0] + tilt * fits.size + 4 * fits.tolerance).any():
        raise _not_parallel(fits, names, drawn)

    level = _merged((low + high) / 2, (_LEVEL * whole.size[0] + 2 * whole.tolerance[0]) * scale)
    base = level.min() if onto_lowest else level[0]
    levels = np.zeros(len(outlines))
    levels[drawn] = level - base
    off = np.where(np.abs(heights - base) > plane.tolerance[0], heights - base, 0)
    points = (rings.points - off[:, None] * plane.normal).astype(outlines[0].points.dtype)
    moved = list(outlines)
    for index, flat in zip(drawn.tolist(), np.split(points, firsts[1:]), strict=True):
        moved[index] = replace(outlines[index], points=flat)
    tolerance = np.maximum(plane.tolerance, rounding[0] * scale * (plane.tolerance > 0))
    origin = plane.origin + base * plane.normal * (plane.tolerance > 0)
    return moved, replace(plane, origin=origin, tolerance=tolerance), levels


def _merged(levels: Floats, tolerance: float) -> Floats:
    """Returns the levels, with those within the tolerance of each other set to the first of them."""
    order = levels.argsort(kind="stable")
    begins = np.diff(levels[order], prepend=-np.inf) > tolerance
    return levels[np.minimum.reduceat(order, where(begins))][begins.cumsum() - 1][inverse(order)]


def _not_parallel(fits: Fits, names: Sequence[str], drawn: Ints) -> OutlineError:
    """Returns the error for the `drawn` outline that leans most against the first that has a plane."""
    first = int(fits.has_plane.argmax())
    if not fits.has_plane[first]:
        return OutlineError(f"the straight lines {listed([names[k] for k in drawn])} share no plane")
    across = np.linalg.norm(np.cross(fits.normal, fits.normal[first]), axis=1)
    sines = np.where(fits.has_plane, across, np.abs(fits.axes[:, 2] @ fits.normal[first])).clip(max=1)
    return OutlineError(
        f'its plane is not parallel to that of "{names[drawn[first]]}": they are '
        f"{np.degrees(np.arcsin(sines.max())):.3g} degrees apart; turn it, or fill it by itself",
        index=int(drawn[sines.argmax()]),
    )
