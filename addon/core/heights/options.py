"""The options that the heights stage reads."""

from __future__ import annotations

import math
from typing import NamedTuple

from ..model.limits import CLIMB

THROUGH = 1 - 2e-4
"""The share of the base past which an engraving cuts through it. Less would be left than any print has."""


class HeightOptions(NamedTuple):
    thickness: float
    bevel: float
    bevel_height: float
    bevel_profile: str
    bevel_points: str
    bevel_segments: int
    draft: float
    roof_pitch: float
    both_sides: bool
    join: str
    max_edge: float  # which bounds the distance between contours
    base: float
    relief: str

    @property
    def climb(self) -> float:
        """Returns the most that one row of a slope may rise or fall."""
        return CLIMB * self.max_edge or math.inf

    @property
    def wall(self) -> float:
        """Returns the height of the upright wall if a change of thickness changes nothing else, or else 0."""
        if self.draft or self.max_edge or self.base:
            return 0.0
        # A thin solid squashes steps, and a drawn profile that falls. Thrice their height is room enough.
        is_squashed = self.bevel_profile in ("STEP", "CUSTOM") and self.thickness < 3 * self.least_thickness
        return 0.0 if is_squashed else max(self.thickness - self.least_thickness, 0.0)

    @property
    def least_thickness(self) -> float:
        """Returns the height that the bevels take up, on one side or both."""
        return (self.bevel and (self.bevel_height or self.bevel)) * (1 + self.both_sides)
