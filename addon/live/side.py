"""Which way a live mesh faces as its outline turns.

An outline that has turned over winds the other way, but so does one that was dragged inside out on
its own plane. The tilt from the first plane tells them apart, so frames may come in any order. Only
an outline that is reversed and back on that plane looks at how it faced before.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..core.arrays import Floats, ring_successors
from ..core.limits import MAX_BULGE
from ..core.outline import Outline

# The cosine of the tilt that counts as turning. An outline that also changes shape wobbles more.
_TILT_IF_RIGID = 0.9999
_TILT_IF_DEFORMED = 0.9
_TIE_BREAK = (1, 1 + 1e-5, 1 + 2e-5)  # as in a still fill at 45 degrees
_NO_WINDING = 1e-6  # the roundness of a figure of eight, whose lobes cancel


def facing(outline: Outline, build: Any, rig: Floats | None = None) -> Floats | None:
    """The front's direction, or None for an outline without one plane. Keeps its notes in `build`.

    `rig` (3, 3) is the transform of a parent that carries the whole outline.
    """
    first, last = np.array([build.first_side[:], build.last_side[:]])
    if rig is None and first @ last > _TILT_IF_RIGID and _lies_across(outline.points, first):
        return np.asarray(first)  # as it usually does, which saves fitting a plane
    plane = _plane(outline)
    if plane is None:
        return None
    normal, roundness = plane
    if not first.any():
        largest = (np.abs(normal) * _TIE_BREAK).argmax()
        sign = np.sign(normal[largest]) * (-1 if largest == 1 else 1)  # as a still fill: +X, -Y or +Z
        build.first_side = normal * sign if rig is None else normal * sign @ rig
        build.first_roundness = roundness * sign
    else:
        if rig is not None:
            first, last = np.array([first, last]) @ np.linalg.pinv(rig)
        sign = _sign_now(normal, roundness, first, last, build.first_roundness)
    side: Floats = normal * sign
    build.last_side = side if rig is None else side @ rig
    return side


def _lies_across(points: Floats, direction: Floats) -> bool:
    with np.errstate(invalid="ignore"):  # NaN is for the core to report
        heights = points @ direction
    return bool((heights == heights[:1]).all())


def _sign_now(normal: Floats, roundness: float, first: Floats, last: Floats, first_roundness: float) -> float:
    if min(abs(roundness), abs(first_roundness)) > _NO_WINDING:
        by_winding = math.copysign(1, roundness * first_roundness)
        rigid = math.isclose(abs(roundness), abs(first_roundness), rel_tol=1e-3)
        tilt = _TILT_IF_RIGID if rigid else _TILT_IF_DEFORMED
        if by_winding * (normal @ first) > -tilt * math.hypot(*first):
            return by_winding
    return math.copysign(1, normal @ last)


def _plane(outline: Outline) -> tuple[Floats, float] | None:
    """A normal of either sign, and the signed area about it over the squared length."""
    points = outline.points.astype(np.float64)
    if len(points) < 3 or not np.isfinite(points).all():
        return None
    points -= points.sum(axis=0) / len(points)
    spread, axes = np.linalg.eigh(points.T @ points)
    is_a_line = spread[1] <= 1e-12 * spread[2]
    if is_a_line or (spread[0] > MAX_BULGE**2 * spread[2] and not outline.always_project):
        return None
    normal, right, up = axes.T
    xy = points @ right + 1j * (points @ up)
    following = xy[ring_successors(np.unique(outline.starts))]
    area = (xy.conj() * following).imag.sum() / 2 * np.linalg.det(axes)
    length = np.abs(following - xy).sum()
    return normal, float(area / length**2) if length else 0.0
