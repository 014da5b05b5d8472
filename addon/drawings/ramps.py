"""The colours of a gradient at the texels of an image.

A gradient's *ramp* is its colour as a function of the offset, which is 0 at its start and 1 at its end.
"""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from ..core.base.arrays import Floats
from ..formats.gradients import Focus, Gradient

_HARD = 1e6  # the steepness of a jump: more than any image resolves
_FAINT = 0.02  # a step of less than this is not seen to be blurred
_NEAR_RIM = 1 / 8  # a focus nearer the rim squeezes the ramp further, but only along a thin crescent
_SAMPLES = 4  # of the ramp for each texel, which is enough to keep a hard stop from looking jagged
_LEAST_ALPHA = 1e-5  # so that a clear texel keeps its colour, which filtering mixes into its neighbours
_FARTHEST = 1e9  # coordinates are clipped to this, so that nothing overflows


def steepness(gradient: Gradient) -> float:
    """Returns about the most that a channel changes along one unit of the gradient's own space."""
    stops, focus = gradient.stops, gradient.focus
    if gradient.spread == "REPEAT":
        stops += (stops[-1]._replace(color=stops[0].color),)  # it jumps back to its first colour
    total = steepest = 0.0
    for (start, before), (end, after) in pairwise(stops):
        hue = max(abs(before[0] - after[0]), abs(before[1] - after[1]), abs(before[2] - after[2]))
        change = gradient.opacity * max(hue * max(before.alpha, after.alpha), abs(before.alpha - after.alpha))
        total += change
        if change > _FAINT:
            steepest = max(steepest, change / max(end - start, 1 / _HARD))
    if focus is not None and focus.clearance < 0:  # the cone has a hard edge
        return _HARD
    return max(total, steepest) / (1.0 if focus is None else max(focus.clearance, _NEAR_RIM))


def texels_of(gradient: Gradient, to_own: Floats, width: int, height: int) -> Floats:
    """Returns the (4, height, width) sRGB colours, multiplied by their alpha, which is the last.

    `to_own` is the (2, 3) map from a texel's column and row into the gradient's own space.
    """
    columns, rows = np.arange(width), np.arange(height)[:, None]
    x, y = ((a * columns + c + b * rows).clip(-_FARTHEST, _FARTHEST) for a, b, c in to_own.tolist())
    if gradient.focus is None:
        return _ramp_at(gradient, x, float(np.hypot(*to_own[0, :2])))
    offsets = _radial_offsets(gradient.focus, x, y)
    is_outside = ~np.isfinite(offsets)
    offsets[is_outside] = 1
    texels = _ramp_at(gradient, offsets, float(abs(to_own[:, :2]).max()))
    if is_outside.any():
        texels[:, is_outside] *= _LEAST_ALPHA
    return texels


def _radial_offsets(focus: Focus, x: Floats, y: Floats) -> Floats:
    """Returns the largest offset whose circle passes through each point, or NaN if none does.

    The circles run from the focus to the unit circle and on, as far as their radius is positive.
    """
    x, y, growth = x - focus.x, y - focus.y, 1 - focus.radius
    c = x * x + y * y - focus.radius * focus.radius
    if not any(focus):
        return np.sqrt(c)
    # The offsets are the roots of a t² - 2 b t + c.
    a = focus.x * focus.x + focus.y * focus.y - growth * growth
    b = focus.radius * growth - x * focus.x - y * focus.y
    pivot = b + np.copysign(np.sqrt(b * b - a * c), b)
    roots = np.array([pivot / a, np.where(c == 0, 0, c / pivot)])
    roots[np.isinf(roots) | (focus.radius + roots * growth < 0)] = np.nan
    offsets: Floats = np.fmax(*roots)
    return offsets


def _ramp_at(gradient: Gradient, offsets: Floats, step: float) -> Floats:
    """Returns the ramp's colours at the offsets, from a table. `step` is about that between two texels."""
    if gradient.spread == "PAD":
        offsets = offsets.clip(-min(step, 1), 1 + min(step, 1))
    elif np.ptp(offsets) > 2:  # the period of both the other kinds
        offsets = offsets % 2
    low, high, count = offsets.min(), offsets.max(), _SAMPLES * max(offsets.shape)
    spacing = (high - low) / count or 1.0
    at = low + spacing * np.arange(count + 1)
    # Each entry is the mean over a texel.
    table = _ramp(gradient, (at + step * (np.arange(_SAMPLES)[:, None] - 1.5) / _SAMPLES).clip(low, high))
    entries = ((offsets - low) * (1 / spacing) + 0.5).astype(np.intp)
    return (table.sum(axis=1) / _SAMPLES).astype(np.float32).take(entries, axis=1, mode="clip")


def _ramp(gradient: Gradient, offsets: Floats) -> Floats:
    """Returns the (4, ...) colours at the offsets, multiplied by their alpha."""
    if gradient.spread == "REPEAT":
        offsets = offsets % 1
    elif gradient.spread == "REFLECT":
        offsets = 1 - abs(offsets % 2 - 1)
    known, *channels = np.array([(offset, *color) for offset, color in gradient.stops]).T
    colors = np.array([np.interp(offsets, known, channel) for channel in channels])
    colors[3] = np.maximum(colors[3] * gradient.opacity, _LEAST_ALPHA)
    colors[:3] *= colors[3]
    return colors
