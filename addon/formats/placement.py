"""How large a filled file is made, and which of its points lies at the origin."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..core.base.arrays import Floats
from ..core.model.option_specs import Choice

SMALLEST_SIZE, LARGEST_SIZE = 1e-6, 1e9
DEFAULT_SIZE = 1.0

ORIGINS = (
    Choice("CENTER", "Center", "The middle"),
    Choice("BOTTOM", "Bottom", "The middle of the bottom edge"),
    Choice("BOTTOM_LEFT", "Bottom Left", "The bottom left corner"),
    Choice("TOP_LEFT", "Top Left", "The top left corner"),
    Choice("KEEP", "Keep", "The file's own origin"),
)
BOUNDS = (
    Choice("DRAWING", "Drawing", "Size and origin refer to what is filled"),
    Choice("PAGE", "Page", "Size and origin refer to the page, so the icons of a set keep their margins"),
)

# How far to the right, and how far up, each origin lies in the bounding box.
_SHARES = {"CENTER": (0.5, 0.5), "BOTTOM": (0.5, 0.0), "BOTTOM_LEFT": (0.0, 0.0), "TOP_LEFT": (0.0, 1.0)}


@dataclass(frozen=True)
class Placement:
    size: float | None = DEFAULT_SIZE  # of the longest side; None keeps the file's own
    origin: str = "CENTER"
    bounds: str = "DRAWING"

    def fit(self, points: Floats, true_scale: float) -> tuple[Floats, float]:
        """Returns the anchor and scale for which `(points - anchor) * scale` is in place, in 2D or 3D.

        `true_scale` is the scale that keeps the file's own size.
        """
        low, extent = points.min(axis=0), np.ptp(points, axis=0)
        scale = self.size / float(extent.max()) if self.size and extent.any() else true_scale
        if self.origin == "KEEP":
            return np.zeros_like(low), scale
        up = 1 + int(extent[1:].argmax())  # Y for what lies flat, Z for what stands
        across = 0 if len(low) == 2 or extent[0] >= extent[3 - up] else 3 - up
        shares = np.full(len(low), 0.5)
        shares[[across, up]] = _SHARES[self.origin]
        return low + shares * extent, scale
