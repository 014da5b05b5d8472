"""How thick each label of each shape in a batch is made."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints, starts_of
from .outline import Outline


class Thicknesses(NamedTuple):
    values: Floats  # shape after shape
    starts: Ints  # (shapes + 1,)
    is_solid: bool  # else the whole batch stays flat

    @classmethod
    def of(cls, outlines: Sequence[Outline], default: float) -> Thicknesses:
        """The outlines' own thicknesses, and the default for every label of the others."""
        given = (outline.thicknesses for outline in outlines)
        own = [[default] if each is None or not len(each) else each for each in given]
        values = np.concatenate(own, dtype=np.float64)
        is_solid = bool(default) or outlines[0].thicknesses is not None
        return cls(values, starts_of(np.array([len(each) for each in own])), is_solid)

    def at(self, shape: Ints, labels: Ints) -> Floats:
        """(n,) the thickness of each label of its shape. A label past the last is as thick as the last."""
        index: Ints = np.minimum(self.starts[shape] + labels, self.starts[shape + 1] - 1)
        return self.values[index]

    def extremes(self) -> tuple[Floats, Floats]:
        """(shapes,) the least and the greatest."""
        return np.minimum.reduceat(self.values, self.starts[:-1]), np.maximum.reduceat(
            self.values, self.starts[:-1]
        )
