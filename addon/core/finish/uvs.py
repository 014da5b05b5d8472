"""Texture coordinates."""

from __future__ import annotations

import numpy as np

from ..arrays import XY
from ..surface import Surface


def cap_uvs(surface: Surface, mode: str) -> XY:
    xy = surface.xy
    if mode == "WORLD":
        return xy
    begins = np.ones(len(xy), bool)
    begins[1:] = surface.patch[1:] != surface.patch[:-1]
    firsts = begins.nonzero()[0]
    counts = np.diff(firsts, append=len(xy))
    pairs = xy.view(np.float64).reshape(-1, 2)
    low = np.minimum.reduceat(pairs, firsts)
    size = (np.maximum.reduceat(pairs, firsts) - low).max(axis=1)
    uvs: XY = (xy - low.view(np.complex128).ravel().repeat(counts)) / size.repeat(counts)
    return uvs
