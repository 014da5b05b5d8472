"""The rings of a whole batch, in flat arrays."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .arrays import Bools, Floats, Ints, ranges, starts_of


@dataclass
class Rings:
    """Shape after shape. Every ring has three points or more."""

    points: Floats  # (n, 3) float64
    source: Ints  # (n,) index into the points of its shape's outline
    starts: Ints  # (rings + 1,)
    shape: Ints  # (rings,)
    materials: Ints  # (rings,)
    sides: Floats  # (rings, 3) zero where no side is asked for

    @property
    def counts(self) -> Ints:
        return self.starts[1:] - self.starts[:-1]

    def take(self, rings: Ints) -> Rings:
        counts = self.counts[rings]
        return self._select(ranges(self.starts[rings], counts), counts, rings)

    def keep_points(self, kept: Bools) -> Rings:
        counts = np.add.reduceat(kept.astype(np.int64), self.starts[:-1])
        return self._select(kept.nonzero()[0], counts, np.arange(len(counts)))

    def _select(self, points: Ints, counts: Ints, rings: Ints) -> Rings:
        per_ring = self.shape[rings], self.materials[rings], self.sides[rings]
        return Rings(self.points.take(points, axis=0), self.source[points], starts_of(counts), *per_ring)
