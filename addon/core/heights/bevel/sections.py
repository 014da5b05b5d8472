r"""The section through each terrace: a wall, upright or leaning, and on it the profile.

           .-----  thickness
          /        the profile, squashed if the terrace is too low for it
         |         ---
        /          rise
       /           ---
      |            foot
------+--+-------  the midplane
      run
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Floats, Ints, owners, ranges, where
from ..options import THROUGH, HeightOptions
from ..thin import THINNEST, least_heights
from .levels import Levels
from .precision import ulps_of
from .profile import GENTLEST, Profile
from .terraces import Terraces
from .weld import snapped

_FEWEST_ULPS = 16  # across each row of a draft, so that contours stay apart; a slighter draft leans so far
_ROUNDING = 1e-14  # of a depth or a height that is the sum of a few others
_UNSEEN = math.radians(15)  # up to this draft, shading hides the crease under a bevel that starts upright


class Sections(NamedTuple):
    """Holds the profile, and the measures of the wall under it for each terrace."""

    profile: Profile
    squash: Floats  # the factor on the bevel's height
    foot: Floats  # the height of the upright wall
    rise: Floats  # that of the leaning wall
    run: Floats  # the depth at which that ends
    slope: Floats  # rise over run
    joint: Floats  # the depth up to which it leans as one with its neighbours, or 0

    def take(self, terraces: Ints) -> Sections:
        return Sections(self.profile, *(each[terraces] for each in self[1:]))

    @property
    def deepest(self) -> Floats:
        """Returns the depth past which each terrace is flat."""
        return self.run + self.profile.deepest

    def narrowest(self, climb: float) -> Floats:
        """Returns the width of each terrace's narrowest band, where a draft has rows that `climb` so far."""
        bands = np.stack([self.joint, self.run - self.joint]) / (1 + self.rise // climb)
        narrowest: Floats = bands.min(axis=0, initial=self.profile.narrowest, where=bands > 0)
        return narrowest

    def levels(self, deepest: float, climb: float, ceiling: float) -> Levels:
        """Returns a level for each band, more where a row would pass `climb`, and at the `ceiling`'s height.

        A roof ends at the depth `deepest`. A ceiling of 0 is none.
        """
        count, shared = len(self.run), np.append(0, self.profile.contours(deepest, climb))
        every = np.arange(count)
        found = [((self.run[:, None] + shared).ravel(), every.repeat(len(shared)))]
        for start, end in ((0 * self.run, self.joint), (self.joint, self.run)):
            rows = (
                np.ceil((end - start) * np.maximum(self.slope, GENTLEST) / climb).clip(min=1).astype(np.int64)
            )
            own = owners(rows)
            found.append((start[own] + (end - start)[own] * ranges(0 * rows, rows) / rows[own], own))
        if ceiling:
            rises, slack = ceiling - self.foot, ceiling * (1 - THROUGH) / 2
            own = where((rises > slack) & (rises < self.rise - slack))
            found.append((rises[own] / self.slope[own], own))
            depth, own = self.profile.depths_at(rises - self.rise, self.squash, slack)
            found.append((self.run[own] + depth, own))
        return Levels.of(*map(np.concatenate, zip(*found, strict=True)))

    def bands(self, floor: Floats, terrace: Ints) -> Ints:
        """Returns the profile's band that holds each depth, or -1 for the draft."""
        return np.where(floor < self.run[terrace], -1, self.profile.bands(self._past(floor, terrace)))

    def heights(self, depth: Floats, band: Ints, terrace: Ints) -> Floats:
        """Returns the height above the upright wall at each depth in its band."""
        heights = self.profile.rise(self._past(depth, terrace), band, self.squash[terrace])
        if not self.run.any():
            return heights
        on_draft = np.where(depth < self.run[terrace], depth * self.slope[terrace], self.rise[terrace])
        return np.where(band < 0, on_draft, heights + self.rise[terrace])

    def tilts(self, depth: Floats, band: Ints, terrace: Ints) -> Floats:
        """Returns the angle between the normal and the vertical at each depth in its band."""
        tilt = self.profile.tilt(self._past(depth, terrace), band)
        if len(some := where(self.squash[terrace] < 1)):
            tilt[some] = np.arctan2(np.sin(tilt[some]) * self.squash[terrace[some]], np.cos(tilt[some]))
        if not self.run.any():
            return tilt
        of_wall = np.arctan(self.slope)[terrace]
        # Where a profile starts steeper than the draft, its first bands are shaded as more of the wall.
        steepest = np.minimum.accumulate(self.profile.tilts[0])[band]
        blends = (of_wall >= math.pi / 2 - _UNSEEN) & (steepest >= of_wall) & (tilt > of_wall)
        return np.where((band < 0) | blends, of_wall, tilt)

    def distances(self, depth: Floats, terrace: Ints) -> Floats:
        """Returns the distance from the rim along the surface, without the risers of steps."""
        profile, past, squash = self.profile, self._past(depth, terrace), self.squash[terrace]
        distance = profile.surface_distance(past)
        for value in np.unique(self.squash[self.squash < 1]).tolist() if profile.ramp.any() else ():
            alike = where(squash == value)
            distance[alike] = profile._replace(ramp=profile.ramp * value).surface_distance(past[alike])
        if self.run.any():
            distance += np.minimum(depth, self.run[terrace]) * np.hypot(1, self.slope)[terrace]
        return distance

    def is_tilted(self, band: Ints) -> Bools:
        """Returns whether each band slopes, as against a tread or the flat top."""
        profile = self.profile
        return np.append(profile.tilts.any(axis=0) | np.append(np.diff(profile.ramp) != 0, False), True)[band]

    def evened(self, heights: Floats) -> Floats:
        """Returns the heights, with those exactly equal that only rounding sets off from a terrace's."""
        walls = self.foot + self.rise
        marks = np.unique([self.foot, walls, walls + self.squash * self.profile.height])
        marks = marks[np.diff(marks, prepend=0) > _ROUNDING * marks]
        return snapped(heights, marks, _ROUNDING * heights)

    def _past(self, depth: Floats, terrace: Ints) -> Floats:
        """Returns the depths as the profile counts them, from where the draft ends."""
        if not self.run.any():
            return depth
        return snapped((depth - self.run[terrace]).clip(0), self.profile.levels, _ROUNDING * depth)


def sections_of(
    terraces: Terraces, profile: Profile, squash: Floats, midplane: Floats, options: HeightOptions
) -> Sections:
    """Returns the sections of the terraces. `squash` and `midplane` are given for each."""
    vertices, height = terraces.rims.vertices, profile.height
    squash = np.minimum(squash, terraces.step / height if height else 1)
    walls = np.stack([terraces.thickness - midplane, terraces.step]) - squash * height
    if profile.deepest:  # else the wall is all there is
        least = least_heights(vertices, midplane + options.base)
        rounding = THINNEST * vertices.planes.ulps(terraces.thickness, np.arange(len(squash)))
        walls[walls < np.maximum(least, rounding)] = 0
    wall, none = walls[0], np.zeros(len(squash))
    if not options.draft:
        return Sections(profile, squash, wall, none, none, none, none)

    rise, lean = walls.min(axis=0), math.tan(math.radians(options.draft))
    fewest = _FEWEST_ULPS * ulps_of(vertices)
    least_run = fewest * (1 + rise // options.climb)
    run = np.maximum(rise * lean, least_run) * (rise > 0)
    slope = np.where(run > least_run, 1 / max(lean, 1e-300), rise / np.maximum(least_run, 1e-300))
    # Side by side, terraces would each lean away from their border, and meet only in a line on the back.
    joint = run[terraces.patch.searchsorted(terraces.patch)] * (terraces.has_neighbour & (rise == wall))
    joint = np.where(run - joint < fewest, run, joint) * (joint > 0)
    return Sections(profile, squash, wall - rise, rise, run, slope, joint)
