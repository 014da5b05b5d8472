"""Cubic Béziers into polylines, all at once, and points onto a grid."""

from __future__ import annotations

import math

import numpy as np

from ..core.base.arrays import Floats, Ints, owners, starts_of
from ..core.model.errors import OutlineError
from ..core.model.limits import MAX_POINTS

TOLERANCE = 1 / 4000
"""How far a polyline may stray from its curve, as a share of the drawing's size: a pixel of a 4K screen."""

# Small curves are followed more closely, so that a dot is still round: to this share of their own
# length, but no closer than this share of the tolerance.
_SHARE_OF_LENGTH = 1 / 200
_FINEST = 1 / 20
_MOST_STEPS = 1024  # reached only by a curve that runs far off the page


def flatten(controls: Floats, size: float | Floats) -> tuple[Floats, Ints]:
    """Returns points along (segments, 4, 2) cubics, without their ends, and where each one's points begin.

    `size` is the drawing's, or one for each segment.
    """
    steps = _steps(controls, size * TOLERANCE)
    starts = starts_of(steps)
    check_curve_points(starts[-1])
    segment = owners(steps)
    step, count = np.arange(starts[-1]) - starts[segment], steps[segment]
    t, s = (step / count)[:, None], ((count - step) / count)[:, None]
    a, b, c, d = (controls[:, k][segment] for k in range(4))
    # Summed symmetrically, so that two shapes that run along one border in opposite directions agree.
    return (s**3 * a + t**3 * d) + 3 * (s * t) * (s * b + t * c), starts


def check_curve_points(count: int) -> None:
    if count > MAX_POINTS:
        raise OutlineError(f"its curves need {count:,} points, more than the limit of {MAX_POINTS:,}")


def snapped(points: Floats, size: float, bits: int) -> Floats:
    """Returns the points on an even grid that has about 2 ** `bits` steps across `size`."""
    step = math.ldexp(1.0, math.frexp(size)[1] - bits)
    return np.round(points / step) * step


def _steps(controls: Floats, tolerance: float | Floats) -> Ints:
    a, b, c, d = (controls[:, k, 0] + 1j * controls[:, k, 1] for k in range(4))
    length = abs(b - a) + abs(c - b) + abs(d - c)
    allowed = np.clip(length * _SHARE_OF_LENGTH, tolerance * _FINEST, tolerance)
    bend = np.maximum(abs(a + c - 2 * b), abs(b + d - 2 * c))
    steps = np.ceil(np.sqrt(0.75 * bend / allowed))  # Wang's bound
    chord = (d - a).conj()
    handles = np.array([b - a, c - a]) * chord  # along and across the chord, times its length
    off_chord = abs(handles - handles.real.clip(0, abs(chord) ** 2)).max(axis=0)  # past its ends too
    steps[off_chord < tolerance * _FINEST * abs(chord)] = 1
    counts: Ints = np.clip(steps, 1, _MOST_STEPS).astype(np.int64)
    return counts
