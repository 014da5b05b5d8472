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
_SAMPLES = 4  # of the ramp across a texel, which is enough to keep a hard stop from looking jagged
_ACROSS_A_TEXEL = (np.arange(_SAMPLES)[:, None] + 0.5) / _SAMPLES - 0.5
_FEW_TEXELS = 256  # for which a table of the ramp saves no time
_LEAST_ALPHA = 1e-5  # so that a clear texel keeps its colour, which filtering mixes into its neighbours
_FARTHEST = 1e9  # coordinates are clipped to this, so that nothing overflows


class Ramp:
    """Holds a gradient as arrays, for all the images that it is seen in."""

    def __init__(self, gradient: Gradient) -> None:
        self.focus, self._spread = gradient.focus, gradient.spread
        self.to_own = np.array(gradient.to_own).reshape(2, 3)
        if self.focus is None:
            self.to_own[1] = 0  # nothing changes that way
        self._offsets, *self._rgb, alpha = np.array([(at, *color) for at, color in gradient.stops]).T.copy()
        self._alpha = np.maximum(alpha * gradient.opacity, _LEAST_ALPHA)
        self.steepness = _steepness(gradient)

    def texels(self, to_drawing: Floats, width: int, height: int) -> Floats:
        """Returns the (4, height, width) sRGB colours, multiplied by their alpha, which is the last.

        `to_drawing` is the (3, 3) map from a texel's column and row.
        """
        rows = (self.to_own @ to_drawing).clip(-_FARTHEST, _FARTHEST).tolist()
        across, up = np.arange(width), np.arange(height)[:, None]
        step = max(abs(each) for row in rows for each in row[:2])  # in the offset, from one texel to the next
        x, y = (a * across + c + b * up for a, b, c in rows)
        if self.focus is None:
            return self._filtered(x, step)
        offsets = _radial_offsets(self.focus, x, y)
        if self.focus.clearance > 0:
            return self._filtered(offsets, step)
        is_in_cone = np.isfinite(offsets)
        texels = self._filtered(np.where(is_in_cone, offsets, 1), step)
        texels[:, ~is_in_cone] *= _LEAST_ALPHA
        return texels

    def _filtered(self, offsets: Floats, step: float) -> Floats:
        """Returns the mean of the ramp over a `step` round each offset."""
        if self._spread == "PAD":
            offsets = offsets.clip(-min(step, 1), 1 + min(step, 1))
        elif np.ptp(offsets) > 2:  # the period of both the other kinds
            offsets = offsets % 2
        is_steep = self.steepness * step > _SAMPLES * _FAINT
        if not is_steep and offsets.size <= _FEW_TEXELS:
            return self._colors(offsets)
        low, high, count = offsets.min(), offsets.max(), min(_SAMPLES * max(offsets.shape), offsets.size - 1)
        spacing = (high - low) / count or 1.0
        at = low + spacing * np.arange(count + 1)
        if is_steep:
            table = self._colors((at + step * _ACROSS_A_TEXEL).clip(low, high)).mean(axis=1)
        else:
            table = self._colors(at)
        return table.take(((offsets - (low - spacing / 2)) / spacing).astype(np.intp), axis=1, mode="clip")

    def _colors(self, offsets: Floats) -> Floats:
        """Returns the (4, ...) colours at the offsets, multiplied by their alpha."""
        if self._spread == "REPEAT":
            offsets = offsets % 1
        elif self._spread == "REFLECT":
            offsets = 1 - abs(offsets % 2 - 1)
        colors = np.array(
            [np.interp(offsets, self._offsets, each) for each in (*self._rgb, self._alpha)], "f4"
        )
        colors[:3] *= colors[3]
        return colors


def _steepness(gradient: Gradient) -> float:
    """Returns about the most that a channel changes along one unit of the gradient's own space."""
    stops, focus = gradient.stops, gradient.focus
    if focus is not None and focus.clearance < 0:  # the cone has a hard edge
        return _HARD
    if gradient.spread == "REPEAT":
        stops += (stops[-1]._replace(color=stops[0].color),)  # it jumps back to its first colour
    total = steepest = 0.0
    for (start, before), (end, after) in pairwise(stops):
        rgb = max(abs(before[0] - after[0]), abs(before[1] - after[1]), abs(before[2] - after[2]))
        change = gradient.opacity * max(rgb * max(before.alpha, after.alpha), abs(before.alpha - after.alpha))
        total += change
        if change > _FAINT:
            steepest = max(steepest, change / max(end - start, 1 / _HARD))
    return max(total, steepest) / (1.0 if focus is None else max(focus.clearance, _NEAR_RIM))


def _radial_offsets(focus: Focus, x: Floats, y: Floats) -> Floats:
    """Returns the largest offset whose circle passes through each point, or NaN if none does.

    The circles run from the focus to the unit circle and on, as far as their radius is positive.
    """
    if not any(focus):
        return np.sqrt(x * x + y * y)
    x, y, growth = x - focus.x, y - focus.y, 1 - focus.radius
    # The offsets are the roots of a t² - 2 b t + c.
    a = focus.x * focus.x + focus.y * focus.y - growth * growth
    b = focus.radius * growth - x * focus.x - y * focus.y
    c = x * x + y * y - focus.radius * focus.radius
    pivot = b + np.copysign(np.sqrt(b * b - a * c), b)
    roots = np.array([pivot / a, np.where(c == 0, 0, c / pivot)])
    roots[np.isinf(roots) | (focus.radius + roots * growth < 0)] = np.nan
    offsets: Floats = np.fmax(*roots)
    return offsets if focus.clearance <= 0 else np.nan_to_num(offsets)  # which only rounding can leave
