r"""The profile: how high the front is, and how it is tilted, at each depth in from the rim.

ROUND   .--     COVE     .--     STEP    .--     with a roof    /
      /                  |             .-'                   .-'
     |               .--'            .-'                    /
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats, Ints, owners, ranges, where
from ...model.profile_points import points_of
from ..options import HeightOptions
from .drawn import drawn_curve

# A gentler band gets as many contours as one of this slope. Its edge along the mitre of a 60° corner is then
# still short enough for `max_edge`.
GENTLEST = 1.5


def _round(share: Floats) -> tuple[Floats, Floats]:
    sine = np.sin(share * math.pi / 2)
    cosine = np.sin(share[::-1] * math.pi / 2)  # unlike the cosine, it ends on exactly 0
    return np.stack([1 - cosine, sine], axis=1), np.stack([sine, cosine], axis=1)


def _cove(share: Floats) -> tuple[Floats, Floats]:
    points, tangents = _round(share)
    return points[:, ::-1], tangents[:, ::-1]


def _steps(share: Floats) -> tuple[Floats, Floats]:
    twice = share.repeat(2)
    return np.stack([twice[1:], twice[:-1]], axis=1), np.tile([1.0, 0.0], (len(twice) - 1, 1))


_CURVES = {"ROUND": _round, "COVE": _cove, "STEP": _steps}
"""For shares of the way along it, each gives a curve's points in a unit square, and its tangents there."""


class Profile(NamedTuple):
    """Holds the bands of a front. Band `k` runs from `levels[k]` to the next, and the last has no end."""

    levels: Floats  # (bands,) from 0 to the bevel's width
    ramp: Floats  # (bands,) the height at each level, without the steps
    steps: Floats  # (bands,) the height of the steps under each band
    tilts: Floats  # (2, bands) radians between the normal and the vertical, where each band begins and ends
    pitch: float  # the slope of the last band
    height: float  # the room that the bevel takes, without the roof

    @classmethod
    def of(cls, options: HeightOptions) -> Profile:
        """Returns the profile of the options' bevel and roof. Without either it is one level band."""
        if not options.bevel:
            return cls.through(np.zeros((1, 2)), np.zeros(1), options.roof_pitch)
        size = np.array([options.bevel, options.bevel_height or options.bevel])
        if options.bevel_profile == "CUSTOM":
            points, tangents = drawn_curve(points_of(options.bevel_points))
        else:
            points, tangents = _CURVES[options.bevel_profile](np.linspace(0, 1, options.bevel_segments + 1))
            tangents = np.ones((2, 2)) if len(points) == 2 else tangents  # a chamfer is flat
        tilts = np.arctan2(tangents[..., 1] * size[1], tangents[..., 0] * size[0])
        profile = cls.through(points * size, tilts, options.roof_pitch)
        return profile._replace(height=float(size[1])) if options.bevel_profile == "CUSTOM" else profile

    @classmethod
    def through(cls, points: Floats, tilts: Floats, roof_pitch: float) -> Profile:
        """Returns the profile through (n, 2) depths and heights, at which the true curve has these tilts.

        There is a tilt for each point, or (2, n - 1) for the ends of each segment. Depths never decrease.
        Where one repeats, the front steps straight up or down.
        """
        depth, height = points.T
        is_step = np.diff(depth) == 0
        steps, last = np.append(0, (np.diff(height) * is_step).cumsum()), where(np.append(~is_step, True))
        pitch = math.radians(roof_pitch)
        ends = tilts if tilts.ndim == 2 else (tilts[:-1], tilts[1:])
        tilts = np.stack([np.append(each[last[:-1]], pitch) for each in ends])
        ramp = np.append(0, (np.diff(height) * ~is_step).cumsum()) if is_step.any() else height
        return cls(depth[last], ramp[last], steps[last], tilts, math.tan(pitch), float(ramp[-1] + steps[-1]))

    @property
    def width(self) -> float:
        return float(self.levels[-1])

    @property
    def narrowest(self) -> float:
        """Returns the width of the narrowest band."""
        return float(np.diff(self.levels).min(initial=np.inf))

    @property
    def lowest(self) -> float:
        """Returns the least height in from the rim where it has fallen or not yet risen, or else infinity."""
        heights = np.stack([self.ramp + np.append(0, self.steps[:-1]), self.ramp + self.steps]).T.ravel()
        is_low = (heights < np.maximum.accumulate(heights)) | (heights <= 0) & (self.levels.repeat(2) > 0)
        return float(heights.min(initial=np.inf, where=is_low))

    @property
    def deepest(self) -> float:
        """Returns the depth past which the front is flat."""
        return math.inf if self.pitch else self.width

    def bands(self, depth: Floats) -> Ints:
        """Returns the band that holds each depth. A level belongs to the band that begins there."""
        band: Ints = self.levels.searchsorted(depth, "right") - 1
        return band

    def rise(self, depth: Floats, band: Ints, squash: Floats) -> Floats:
        """Returns the height above the rim, with the bevel's share of it scaled by `squash`."""
        rise: Floats = (np.interp(depth, self.levels, self.ramp) + self.steps[band]).clip(0) * squash
        return rise + np.maximum(depth - self.width, 0) * self.pitch if self.pitch else rise

    def tilt(self, depth: Floats, band: Ints) -> Floats:
        """Returns the true curve's tilt at the levels, and a blend between them."""
        share = ((depth - self.levels[band]) / np.append(np.diff(self.levels), np.inf)[band]).clip(0, 1)
        tilt: Floats = self.tilts[0][band] + (self.tilts[1] - self.tilts[0])[band] * share
        return tilt

    def surface_distance(self, depth: Floats) -> Floats:
        """Returns the distance from the rim along the surface, without the risers of steps."""
        passed = np.append(0, np.hypot(np.diff(self.levels), np.diff(self.ramp)).cumsum())
        along: Floats = np.interp(depth, self.levels, passed)
        return along + np.maximum(depth - self.width, 0) * math.hypot(1, self.pitch) if self.pitch else along

    def depths_at(self, rises: Floats, squash: Floats, slack: float) -> tuple[Floats, Ints]:
        """Returns the depths at which it passes these heights, if squashed so, and which height each is of.

        A level that is within `slack` of such a height serves in its place.
        """
        under = rises[:, None] - (self.ramp + self.steps) * squash[:, None]
        start = under[:, :-1]
        end = start - np.diff(self.ramp) * squash[:, None]
        own, band = ((start * end < 0) & (np.minimum(np.abs(start), np.abs(end)) > slack)).nonzero()
        on_bevel = (
            self.levels[band] + np.diff(self.levels)[band] * start[own, band] / (start - end)[own, band]
        )
        roofed = where((under[:, -1] > slack) & (self.pitch > 0))
        return np.append(on_bevel, self.width + under[roofed, -1] / self.pitch), np.append(own, roofed)

    def contours(self, deepest: float, rise: float) -> Floats:
        """Returns the levels after the rim, and more wherever a band would climb more than `rise`."""
        climb = np.maximum(np.abs(np.diff(self.ramp)), np.diff(self.levels) * GENTLEST)
        rows = np.ceil(climb / rise).clip(min=1).astype(np.int64)
        band = owners(rows)
        to_go = (rows[band] - ranges(np.ones_like(rows), rows)) / rows[band]
        on_bevel = self.levels[band + 1] - to_go * np.diff(self.levels)[band]
        run = rise / max(self.pitch, GENTLEST) if self.pitch else math.inf
        count = int(max(deepest - self.width, 0) / run)
        return np.append(on_bevel, self.width + np.arange(1, count + 1) * run)
