"""A smooth closed curve through given points: the centripetal Catmull-Rom spline.

Its knots are spaced by the square root of the distance between the points. Yuksel, Schaefer and Keyser
showed that only this spacing keeps every span free of cusps and loops, however uneven the points are.
"""

from __future__ import annotations

import numpy as np

from ..core.base.arrays import Floats


def closed_spline(points: Floats, segments: int) -> Floats:
    """The curve through (n, 3) points as (n * segments, 3) points, each span starting at its own point.

    A point given twice in a row makes a corner.
    """
    chords = np.roll(points, -1, axis=0) - points
    spans = np.sqrt(np.linalg.norm(chords, axis=1, keepdims=True))
    velocities = chords / np.where(spans, spans, 1)
    before = np.roll(spans, 1, axis=0)
    weights = np.where(before + spans, before + spans, 1)
    tangents = (spans * np.roll(velocities, 1, axis=0) + before * velocities) / weights

    # A cubic Hermite span, as offsets from its first point, so that a shared coordinate stays exact.
    t = (np.arange(segments) / segments)[:, None, None]
    leaving, arriving = spans * tangents, spans * np.roll(tangents, -1, axis=0)
    offsets = t * t * (3 - 2 * t) * chords + t * (1 - t) * ((1 - t) * leaving - t * arriving)
    curve: Floats = (points + offsets).transpose(1, 0, 2).reshape(-1, 3)
    return curve
