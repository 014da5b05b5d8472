"""Texture coordinates, as complex numbers. Every patch has one scale, for its caps and its walls."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import XY, Floats, changes, where
from ..model.vertices import Vertices


class UVFrames(NamedTuple):
    """Holds where the texture lies on each patch."""

    origin: XY  # (patches,) the place whose UV is 0
    scale: Floats  # (patches,) the length that the texture covers once
    width: Floats  # (patches,) the back mirrors u about half of this

    def front(self, vertices: Vertices) -> XY:
        """Returns the UVs of vertices as seen from the front."""
        uvs: XY = vertices.xy - self.origin[vertices.patch]
        as_pairs(uvs)[:] /= self.scale[vertices.patch, None]  # dividing complex numbers would round twice
        return uvs


def uv_frames(vertices: Vertices, mode: str) -> UVFrames | None:
    """Returns the frames of the patches that these vertices span, for a value of the `uv` option."""
    if mode == "NONE":
        return None
    planes, count = vertices.planes, len(vertices.planes.shape)
    # Counted from the object's origin, textures line up between shapes in one plane.
    origin = -(planes.origin * (planes.right + 1j * planes.up)).sum(axis=1).astype(np.complex128)
    scale, width = np.ones(count), np.zeros(count)
    if mode == "FIT":
        firsts, xy = where(changes(vertices.patch)), (vertices.xy.real, vertices.xy.imag)
        present, low = vertices.patch[firsts], np.array([np.minimum.reduceat(each, firsts) for each in xy])
        extent = np.array([np.maximum.reduceat(each, firsts) for each in xy]) - low
        origin[present], scale[present] = low[0] + 1j * low[1], extent.max(axis=0)
        width[present] = extent[0] / scale[present]
    return UVFrames(origin, scale, width)


def as_pairs(uvs: XY) -> Floats:
    """Returns a view of complex numbers as (n, 2) real ones."""
    return uvs.view(np.float64).reshape(-1, 2)
