"""Where a drawing lies in the output, and how large it is there.

Size and origin refer to what is seen, which only its figures tell: spikes, cropped parts and rings that
cancel are not. Crossings are rounded where they are stored, so a figure cannot be moved, and a drawing that
shows less than it draws is arranged anew.
"""

from __future__ import annotations

import numpy as np

from ..core.base.arrays import Floats
from ..core.base.vectors import box_of
from ..core.model.figure import Figure
from ..core.model.outline import Outline
from ..formats.drawing import Drawing
from ..formats.flatten import snapped
from ..formats.placement import Placement
from .groups import Group

_GRID_BITS = 22  # two short of float32's, so that points which differ only by rounding merge
_SAME_BOX = 1e-6  # of its size: a few steps of the grid that points are snapped to


class Placing:
    """Holds the box that a drawing is known to fill, and the `anchor` and `scale` that put it in place."""

    def __init__(self, drawing: Drawing, placement: Placement, metres_per_unit: float) -> None:
        self._placement = placement
        self._frame = (
            drawing.page if placement.bounds == "PAGE" and drawing.page is not None else drawing.frame
        )
        self._true_scale = drawing.metres_per_unit / metres_per_unit if drawing.metres_per_unit else 1.0
        self.fit(np.concatenate([shape.points for shape in drawing.shapes]))

    @property
    def size(self) -> float:
        """Returns the longest side, in the drawing's units."""
        return _size_of(self.box)

    def fit(self, points: Floats) -> None:
        """Places the drawing as one that fills the box round these points."""
        self.box = box_of(points)
        frame = self.box if self._frame is None else self._frame
        self.anchor, self.scale = self._placement.fit(frame, self._true_scale)

    def refit(self, figures: list[Figure]) -> bool:
        """Returns whether the drawing has moved, once it is fitted to what its figures show."""
        anchor, scale = self.anchor, self.scale
        points = [figure.visible_points()[:, :2] for figure in figures if not figure.is_empty]
        if points:
            seen = box_of(np.concatenate(points)) / scale + anchor
            if abs(seen - self.box).max() > _SAME_BOX * self.size:
                self.fit(seen)
        return self.scale != scale or bool((self.anchor != anchor).any())

    def outline_of(self, group: Group) -> Outline:
        """Returns a group's outline in its place."""
        outline = group.outline()
        with np.errstate(over="ignore"):  # the core refuses what is not finite
            points = (outline.points - self.anchor) * self.scale
            outline.points = snapped(points, _size_of(group.box) * self.scale, _GRID_BITS).astype(np.float32)
        return outline

    def uv_map_of(self, to_uv: Floats) -> Floats:
        """Returns the (4, 2) UV map of a label in its place, from the (2, 3) one of the drawing's points."""
        linear = to_uv[:, :2].T
        return np.array([*linear / self.scale, (0, 0), self.anchor @ linear + to_uv[:, 2]])


def _size_of(box: Floats) -> float:
    """Returns the longer side of a (2, 2) box."""
    (left, bottom), (right, top) = box.tolist()
    return float(max(right - left, top - bottom))
