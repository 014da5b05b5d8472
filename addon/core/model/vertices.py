"""The vertices of a batch, as the stages after `planes` hold them."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ..base.arrays import XY, Floats, Ints, changes, where
from ..base.sweep import sweep_ranks
from ..base.vectors import dots, unit_zoom
from .planes import Planes


@dataclass
class Vertices:
    """Holds points on their planes. In Regions and in a TriMesh they come patch by patch."""

    planes: Planes
    points: Floats  # (v, 3) float64, holding stored values
    xy: XY  # (v,) `planes.project(points, patch)`
    patch: Ints  # (v,)
    source: Ints  # (v,) index into its shape's points, -1 for a new point
    known_ranks: Ints | None = field(default=None, compare=False)  # (v,) saves `sweep_ranks` a sort

    @classmethod
    def at(cls, planes: Planes, points: Floats, patch: Ints) -> Vertices:
        """Returns new vertices at (n, 3) points, rounded as they will be stored."""
        points = planes.stored(points, patch)
        return cls(planes, points, planes.project(points, patch), patch, np.full(len(patch), -1))

    @classmethod
    def none(cls, planes: Planes) -> Vertices:
        index = np.zeros(0, np.int64)
        return cls(planes, np.zeros((0, 3)), np.zeros(0, np.complex128), index, index)

    def __len__(self) -> int:
        return len(self.xy)

    def take(self, index: Ints) -> Vertices:
        points = self.points.take(index, axis=0)
        return Vertices(self.planes, points, self.xy[index], self.patch[index], self.source[index])

    def extended(self, more: Vertices) -> Vertices:
        """Returns these vertices, then the others."""
        return Vertices(
            self.planes,
            np.concatenate([self.points, more.points]),
            np.concatenate([self.xy, more.xy]),
            np.concatenate([self.patch, more.patch]),
            np.concatenate([self.source, more.source]),
        )

    def zoom(self) -> Floats:
        """Returns for each patch the power of two that brings `xy` under 1, as the predicates need it."""
        return unit_zoom(self.xy, self.patch, len(self.planes.shape))

    def sweep_ranks(self) -> Ints:
        """Returns numbers that rise in the order in which the sweep line meets the vertices."""
        if self.known_ranks is None:
            self.known_ranks = sweep_ranks(self.xy * self.zoom()[self.patch], self.patch)[0]
        return self.known_ranks

    def heights(self) -> Floats:
        """Returns how far each vertex lies in front of its plane."""
        offsets = self.points - self.planes.origin.take(self.patch, axis=0)
        return dots(offsets, self.planes.normal.take(self.patch, axis=0))

    def largest(self, values: Floats) -> Floats:
        """Returns the largest of (v,) values in each patch, and 0 for a patch without vertices."""
        firsts = where(changes(self.patch))
        largest = np.zeros(len(self.planes.shape))
        largest[self.patch[firsts]] = np.maximum.reduceat(values, firsts)
        return largest

    def largest_coordinates(self) -> Floats:
        """Returns the size of the largest coordinate in each patch, which sets its rounding step."""
        return self.largest(np.abs(self.points).max(axis=1))
