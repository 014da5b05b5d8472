"""The flat triangle meshes of a batch, between clipping and finishing.

A patch is the part of one shape that lies in one plane.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .arrays import XY, Bools, Floats, Ints


@dataclass
class Planes:
    """A frame per patch. Seen from the front, `right` and `up` are as a reader expects."""

    shape: Ints  # (patches,) never decreasing
    origin: Floats  # (patches, 3); zero on axis-aligned planes, which makes projection exact
    right: Floats  # (patches, 3)
    up: Floats  # (patches, 3)
    normal: Floats  # (patches, 3) towards the front, `flip_normals` included
    single: Bools  # (patches,) stored in float32
    tolerance: Floats  # (patches,) how far storage blurs a tilted plane; zero on axis-aligned ones

    def stored(self, points: Floats, patch: Ints) -> Floats:
        """(n, 3) float64 points, rounded as they will be stored."""
        rounded = points.copy()
        single = self.single[patch]
        rounded[single] = points[single].astype(np.float32)
        return rounded

    def project(self, points: Floats, patch: Ints) -> XY:
        """(n, 3) float64 points in the frames of their patches."""
        xy = np.empty(len(points), np.complex128)
        offsets = points - self.origin.take(patch, axis=0) if self.origin.any() else points
        for part, axis in ((xy.real, self.right), (xy.imag, self.up)):
            part[:] = sum(offsets[:, k] * axis[:, k][patch] for k in range(3) if axis[:, k].any())
        return xy


@dataclass
class Surface:
    """Vertices and triangles, both sorted by patch. No vertex is loose or in two patches.

    Rings that touch share the vertex, and so do materials along their border.
    """

    planes: Planes
    points: Floats  # (v, 3) float64, holding stored values
    xy: XY  # (v,) `planes.project(points, patch)`
    patch: Ints  # (v,)
    source: Ints  # (v,) index into its shape's points, -1 for a new point
    triangles: Ints  # (t, 3), strictly counter-clockwise in `xy`
    materials: Ints  # (t,)
