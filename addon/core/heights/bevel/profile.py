r"""The profile: how high the front is, and how it is tilted, at each depth in from the rim.

ROUND   .--     COVE     .--     STEP    .--     with a roof    /
      /                  |             .-'                   .-'
     |               .--'            .-'                    /
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats, Ints, owners, ranges
from ...model.options import Options

# A gentler band gets as many contours as one of this slope. Its edge along the mitre of a 60° corner is then
# still short enough for `max_edge`.
_GENTLEST = 1.5


class Profile(NamedTuple):
    """Band `k` lies between the depths `levels[k]` and `levels[k + 1]`. The last one has no end."""

    levels: Floats  # (bands,) from 0 to the bevel's width
    ramp: Floats  # (bands,) the height at each level, without the steps
    steps: Floats  # (bands,) the height of the steps under each band
    tilts: Floats  # (2, bands) radians between the normal and the vertical, where each band begins and ends
    pitch: float  # the slope of the last band

    @classmethod
    def of(cls, options: Options) -> Profile:
        """Of options that ask for a bevel, a roof or both."""
        width, height = options.bevel, options.bevel_height or options.bevel
        count = options.bevel_segments if width else 0
        share, none = np.linspace(0, 1, count + 1), np.zeros(count + 1)
        sine, cosine = (
            np.sin(share * math.pi / 2),
            np.sin(share[::-1] * math.pi / 2 if count else math.pi / 2),
        )
        if options.bevel_profile == "STEP":
            levels, ramp, steps, tilt = share * width, none, share * height, none
        elif options.bevel_profile == "COVE":
            levels, ramp, steps = sine * width, (1 - cosine) * height + none, none
            tilt = np.arctan2(sine * height, cosine * width)
        else:
            levels, ramp, steps = (1 - cosine) * width + none, sine * height, none
            tilt = np.arctan2(cosine * height, sine * width)
        if count == 1 and options.bevel_profile != "STEP":
            tilt = np.full(2, math.atan2(height, width))
        pitch = math.radians(options.roof_pitch)
        tilts = np.stack([np.append(tilt[:-1], pitch), np.append(tilt[1:], pitch)])
        return cls(levels, ramp, steps, tilts, math.tan(pitch))

    @property
    def width(self) -> float:
        return float(self.levels[-1])

    @property
    def height(self) -> float:
        """Of the bevel alone."""
        return float(self.ramp[-1] + self.steps[-1])

    @property
    def deepest(self) -> float:
        """The depth past which the front is flat."""
        return math.inf if self.pitch else self.width

    def bands(self, depth: Floats) -> Ints:
        """The band that begins at or before each depth."""
        band: Ints = self.levels.searchsorted(depth, "right") - 1
        return band

    def rise(self, depth: Floats, band: Ints, squash: Floats) -> Floats:
        """The height above the rim, with the bevel's share of it scaled by `squash`."""
        rise: Floats = (np.interp(depth, self.levels, self.ramp) + self.steps[band]) * squash
        return rise + np.maximum(depth - self.width, 0) * self.pitch if self.pitch else rise

    def tilt(self, depth: Floats, band: Ints) -> Floats:
        """The true curve's tilt at the levels, and blended between them."""
        share = ((depth - self.levels[band]) / np.append(np.diff(self.levels), np.inf)[band]).clip(0, 1)
        tilt: Floats = self.tilts[0][band] + (self.tilts[1] - self.tilts[0])[band] * share
        return tilt

    def way(self, depth: Floats) -> Floats:
        """How far it is from the rim along the surface, risers left out."""
        passed = np.append(0, np.hypot(np.diff(self.levels), np.diff(self.ramp)).cumsum())
        way: Floats = np.interp(depth, self.levels, passed)
        return way + np.maximum(depth - self.width, 0) * math.hypot(1, self.pitch) if self.pitch else way

    def contour_count(self, deepest: Floats, rise: float) -> Floats:
        """How many of `contours` there are, as far as each depth."""
        count: Floats = self._rows(rise).sum() + np.maximum(deepest - self.width, 0) / self._roof_run(rise)
        return count

    def contours(self, deepest: float, rise: float) -> Floats:
        """The levels after the rim, and more between them wherever a band would climb more than `rise`."""
        rows = self._rows(rise).astype(np.int64)
        band = owners(rows)
        to_go = (rows[band] - ranges(np.ones_like(rows), rows)) / rows[band]
        on_bevel = self.levels[band + 1] - to_go * np.diff(self.levels)[band]
        count = int(max(deepest - self.width, 0) / self._roof_run(rise))
        return np.append(on_bevel, self.width + np.arange(1, count + 1) * self._roof_run(rise))

    def _roof_run(self, rise: float) -> float:
        return rise / max(self.pitch, _GENTLEST) if self.pitch else math.inf

    def _rows(self, rise: float) -> Floats:
        rows: Floats = np.ceil(np.maximum(np.diff(self.ramp), np.diff(self.levels) * _GENTLEST) / rise).clip(
            min=1
        )
        return rows
