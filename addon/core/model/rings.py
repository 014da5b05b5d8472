"""The rings of a whole batch, in flat arrays."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Bools, Floats, Ints, owners, ranges, starts_of, where
from .outline import Outline
from .planes import Planes


@dataclass
class Rings:
    """Holds closed rings, shape after shape, and among them open *lines*, which enclose nothing."""

    points: Floats  # (n, 3) float64
    source: Ints  # (n,) index into the points of its shape's outline, or -1
    starts: Ints  # (rings + 1,)
    shape: Ints  # (rings,)
    patch: Ints  # (rings,) the same as `shape` until the planes are found
    materials: Ints  # (rings,)
    fronts: Floats  # (rings, 3) zero where no side is asked for
    is_line: Bools | None = None  # (rings,); None when none is

    def __post_init__(self) -> None:
        if self.is_line is not None and not self.is_line.any():
            self.is_line = None

    @classmethod
    def of(cls, outlines: Sequence[Outline]) -> Rings:
        """Returns every polyline of the outlines: as a ring, or as a line if it is open."""
        sizes = np.array([len(outline.points) for outline in outlines])
        lines = np.array([len(outline.starts) - 1 for outline in outlines])
        first_point, first_line = starts_of(sizes).tolist(), starts_of(lines).tolist()
        points, fronts = np.zeros((first_point[-1], 3)), np.zeros((first_line[-1], 3))
        materials = np.zeros(first_line[-1], np.int64)
        is_line = np.zeros(first_line[-1], np.bool_)
        for index, outline in enumerate(outlines):
            if outline.closed is not None:
                is_line[first_line[index] : first_line[index + 1]] = ~outline.closed
            points[first_point[index] : first_point[index + 1], : outline.points.shape[1]] = outline.points
            if outline.materials is not None:
                materials[first_line[index] : first_line[index + 1]] = outline.materials
            if outline.fronts is not None:
                fronts[first_line[index] : first_line[index + 1]] = outline.fronts
        shape, offset = owners(lines), starts_of(sizes)[:-1]
        starts = (
            np.concatenate([outline.starts[:-1] for outline in outlines]).astype(np.int64) + offset[shape]
        )
        source = np.arange(len(points)) - offset.repeat(sizes)
        starts = np.append(starts, len(points))
        return cls(points, source, starts, shape, shape, materials, fronts, is_line)

    @classmethod
    def joined(cls, parts: Sequence[Rings]) -> Rings:
        """Returns all the given rings as one batch, patch by patch."""
        points, source, counts, shape, patch, materials, fronts = (
            np.concatenate([getattr(part, name) for part in parts])
            for name in ("points", "source", "counts", "shape", "patch", "materials", "fronts")
        )
        is_line = np.concatenate([part.lines() for part in parts])
        whole = cls(points, source, starts_of(counts), shape, patch, materials, fronts, is_line)
        return whole.take(patch.argsort(kind="stable")) if (patch[1:] < patch[:-1]).any() else whole

    @classmethod
    def on_planes(
        cls,
        planes: Planes,
        points: Floats,
        starts: Ints,
        patch: Ints,
        materials: Ints,
        source: Ints | None = None,
    ) -> Rings:
        """Returns rings whose patches are known. Their (n, 3) points are rounded, and new by default."""
        source = np.full(len(points), -1) if source is None else source
        return cls(points, source, starts, planes.shape[patch], patch, materials, np.zeros((len(patch), 3)))

    @property
    def counts(self) -> Ints:
        return self.starts[1:] - self.starts[:-1]

    def lines(self) -> Bools:
        """Returns for each ring whether it is a line."""
        return np.zeros(len(self.shape), np.bool_) if self.is_line is None else self.is_line

    def without_area(self) -> Rings:
        """Returns the lines, and the rings of one or two points."""
        return self.take(where((self.lines() | (self.counts < 3)) & (self.counts > 0)))

    def take(self, rings: Ints) -> Rings:
        counts = self.counts[rings]
        points = ranges(self.starts[rings], counts)
        return Rings(
            self.points.take(points, axis=0),
            self.source[points],
            starts_of(counts),
            self.shape[rings],
            self.patch[rings],
            self.materials[rings],
            self.fronts[rings],
            None if self.is_line is None else self.is_line[rings],
        )
