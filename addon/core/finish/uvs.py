"""Texture coordinates, as complex numbers. Every patch has one scale, for its caps and its walls."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import XY, Bools, Floats, Ints, changes, where
from ..base.vectors import ring_areas
from ..model.vertices import Vertices

_ROUNDING = 2.0**-23  # a step of float32, as a share of the number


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


def have_area(uvs: XY, starts: Ints) -> Bools:
    """Returns which faces keep some area when their corners' UVs are rounded to float32."""
    first = uvs[starts[:-1]]
    offsets = uvs - first.repeat(np.diff(starts))
    reach = np.abs(offsets[starts[:-1] + 1]) + np.abs(offsets[starts[1:] - 1])
    has_area: Bools = ring_areas(offsets, starts) > _ROUNDING * reach * (np.abs(first) + reach)
    return has_area


def in_true_shape(from_above: XY, heights: Floats) -> XY:
    """Returns the (3, k) UVs of triangles in their true shape, from those seen from above.

    Parting stands a sliver on end, and from above it then has no area.
    """
    (base, side), (base_rise, side_rise) = from_above[1:] - from_above[0], heights[1:] - heights[0]
    base_length = np.maximum(np.hypot(np.abs(base), base_rise), 1e-300)
    heading = np.exp(1j * np.angle(base))
    side, cosine, sine = side * heading.conj(), np.abs(base) / base_length, base_rise / base_length
    along, up = side.real * cosine + side_rise * sine, side_rise * cosine - side.real * sine
    laid: XY = from_above[0] + heading * np.stack(
        [0 * along, base_length, along + 1j * np.hypot(side.imag, up)]
    )
    return np.where((heights[1:] == heights[0]).all(axis=0), from_above, laid)


def as_pairs(uvs: XY) -> Floats:
    """Returns a view of complex numbers as (n, 2) real ones."""
    return uvs.view(np.float64).reshape(-1, 2)
