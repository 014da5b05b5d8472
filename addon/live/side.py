"""Which way a live mesh faces as its outline turns.

An outline that has turned over winds the other way, but so does one that was dragged inside out on
its own plane. The tilt from the first plane tells them apart, so frames may come in any order. Only
an outline that is reversed and back on that plane looks at how it faced before.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..core.base.arrays import Floats, ring_successors
from ..core.base.vectors import front_signs, newell_normals, principal_axes
from ..core.model.limits import MAX_BULGE
from ..core.model.outline import Outline

# The cosine of the tilt that counts as turning: a degree, or 25 where a changing shape wobbles the plane.
_TILT_IF_RIGID = 0.9999
_TILT_IF_DEFORMED = 0.9
_NO_WINDING = 1e-6  # the roundness of a figure of eight, whose lobes cancel


def keep_side(outline: Outline, notes: Any, rig: Floats | None = None) -> None:
    """Gives an outline the front that it had, turned as the outline has, and notes that in `notes`.

    `rig` (3, 3) is the transform of a parent that carries the whole outline.
    """
    has_own = outline.fronts is not None and outline.fronts.any()  # as faces have
    if len(outline.points) and not has_own and (side := _front(outline, notes, rig)) is not None:
        outline.fronts = side[None].repeat(len(outline.starts) - 1, axis=0)


def _front(outline: Outline, notes: Any, rig: Floats | None) -> Floats | None:
    """Returns the front's direction, or None for an outline without one plane."""
    first, last = np.array([notes.first_side[:], notes.last_side[:]])
    if rig is None and first @ last > _TILT_IF_RIGID and _lies_across(outline.points, first):
        return np.asarray(first)  # as it usually does, which saves fitting a plane
    plane = _plane(outline)
    if plane is None:
        return None
    normal, roundness = plane
    if not first.any():
        sign = float(front_signs(normal[None])[0])  # as a still fill
        notes.first_side = normal * sign if rig is None else normal * sign @ rig
        notes.first_roundness = roundness * sign
    else:
        if rig is not None:
            first, last = np.array([first, last]) @ np.linalg.pinv(rig)
        sign = _sign_now(normal, roundness, first, last, notes.first_roundness)
    side: Floats = normal * sign
    notes.last_side = side if rig is None else side @ rig
    return side


def _lies_across(points: Floats, direction: Floats) -> bool:
    with np.errstate(invalid="ignore"):  # NaN is for the core to report
        heights = points @ direction
    return bool((heights == heights[:1]).all())


def _sign_now(normal: Floats, roundness: float, first: Floats, last: Floats, first_roundness: float) -> float:
    """Returns 1 if `normal` is the front, else -1: by the winding, unless that reversed without a tilt."""
    if min(abs(roundness), abs(first_roundness)) > _NO_WINDING:
        by_winding = math.copysign(1, roundness * first_roundness)
        rigid = math.isclose(abs(roundness), abs(first_roundness), rel_tol=1e-3)
        tilt = _TILT_IF_RIGID if rigid else _TILT_IF_DEFORMED
        if by_winding * (normal @ first) > -tilt * math.hypot(*first):
            return by_winding
    return math.copysign(1, normal @ last)


def _plane(outline: Outline) -> tuple[Floats, float] | None:
    """Returns a flat outline's normal, of either sign, and its roundness: signed area over length squared."""
    points = outline.points.astype(np.float64)
    if len(points) < 3 or not np.isfinite(points).all():
        return None
    points -= points.sum(axis=0) / len(points)
    (spread,), (axes,) = principal_axes(points)
    is_a_line = spread[1] <= 1e-12 * spread[2]
    if is_a_line or (spread[0] > MAX_BULGE**2 * spread[2] and not outline.always_project):
        return None
    normal, starts = axes[0], np.unique(outline.starts)
    area = newell_normals(points, starts).sum(axis=0) @ normal / 2
    length = np.linalg.norm((points[ring_successors(starts)] - points) @ axes[1:].T, axis=1).sum()
    return normal, float(area / length**2) if length else 0.0
