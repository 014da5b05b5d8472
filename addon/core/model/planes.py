"""The plane of each patch. A patch is the part of one shape that lies in one plane."""

from __future__ import annotations

from dataclasses import dataclass, fields

import numpy as np

from ..base.arrays import XY, Bools, Floats, Ints


@dataclass
class Planes:
    """Holds a frame for each patch. Seen from the front, `right` and `up` are as a reader expects."""

    shape: Ints  # (patches,) never decreasing
    origin: Floats  # (patches, 3); zero on axis-aligned planes, which makes projection exact
    right: Floats  # (patches, 3)
    up: Floats  # (patches, 3)
    normal: Floats  # (patches, 3) towards the front, `flip_normals` included
    single: Bools  # (patches,) stored in float32
    tolerance: Floats  # (patches,) for snapping: how far storage moves points off a tilted plane; else 0

    @classmethod
    def none(cls) -> Planes:
        axis = np.zeros((0, 3))
        return cls(np.zeros(0, np.int64), axis, axis, axis, axis, np.zeros(0, np.bool_), np.zeros(0))

    @classmethod
    def level(cls, shape: Ints, single: bool) -> Planes:
        """Returns the plane z = 0 for each patch, given its shape."""
        origin, right, up, normal = np.eye(4)[:, None, 1:].repeat(len(shape), axis=1)
        return cls(shape, origin, right, up, normal, np.full(len(shape), single), np.zeros(len(shape)))

    def take(self, patches: Ints) -> Planes:
        return Planes(*(getattr(self, field.name)[patches] for field in fields(self)))

    def stored(self, points: Floats, patch: Ints) -> Floats:
        """Returns (n, 3) float64 points rounded as they will be stored."""
        if self.single.all():
            return points.astype(np.float32).astype(np.float64)
        rounded, single = points.copy(), self.single[patch]
        rounded[single] = points[single].astype(np.float32)
        return rounded

    def ulps(self, sizes: Floats, patch: Ints | None = None) -> Floats:
        """Returns the distance between stored numbers of these sizes: one per patch, or per given `patch`."""
        return np.spacing(sizes) * np.where(self.single if patch is None else self.single[patch], 2.0**29, 1)

    def project(self, points: Floats, patch: Ints) -> XY:
        """Returns (n, 3) float64 points in the frames of their patches."""
        xy = np.empty(len(points), np.complex128)
        offsets = points - self.origin.take(patch, axis=0) if self.origin.any() else points
        for part, axis in ((xy.real, self.right), (xy.imag, self.up)):
            part[:] = sum([offsets[:, k] * axis[:, k][patch] for k in axis.any(axis=0).nonzero()[0].tolist()])
        return xy

    def unproject(self, xy: XY, heights: Floats, patch: Ints) -> Floats:
        """Returns the (n, 3) points at these heights above places on their patches, not yet rounded."""
        points = self.origin.take(patch, axis=0)
        for offset, axis in ((xy.real, self.right), (xy.imag, self.up), (heights, self.normal)):
            points += offset[:, None] * axis.take(patch, axis=0)
        return points
