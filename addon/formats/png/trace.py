"""An image's pixels into the rings of its cut-out, for PNG files and Image Empties alike."""

from __future__ import annotations

import numpy as np

from ..drawing import Shape
from .enclose import enclose
from .limits import SCAN_POINTS, SPRITE_POINTS
from .mask import PixelMask

_LOOSE = 1.2  # times the ink's area: a scan's mesh is its picture, so more than this is worth a warning


def trace(mask: PixelMask, max_points: int) -> Shape:
    """Returns the cut-out in pixels from the bottom left. `max_points` 0 suits a sprite or a scan."""
    max_points = max_points or (SCAN_POINTS if mask.is_scan else SPRITE_POINTS)
    rings = enclose(mask.pixels, max_points)
    covered = float(rings.areas().sum()) / np.count_nonzero(mask.pixels)
    is_loose = mask.is_scan and covered > _LOOSE and len(rings.xy) > max_points / 2
    warning = f"with {max_points:,} points the outline covers {covered - 1:.0%} more than what is dark"
    warnings = (f"{warning}; allow more points for a closer one",) if is_loose else ()
    return Shape(np.stack([rings.xy.real, rings.xy.imag], axis=1), rings.starts, warnings=warnings)
