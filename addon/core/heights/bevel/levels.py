"""The depths at which each terrace has a contour. They differ where a draft leans unequal walls."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...base.arrays import XY, Floats, Ints


class Levels(NamedTuple):
    """Holds depths, patch after patch and rising from the rim's 0. A *row* runs from one to the next."""

    keys: XY  # patch + depth * 1j, which NumPy sorts by patch and then by depth

    @classmethod
    def of(cls, depth: Floats, patch: Ints) -> Levels:
        return cls(np.unique(patch + 1j * depth))

    @property
    def depths(self) -> Floats:
        return self.keys.imag

    def counted_from_rims(self) -> Ints:
        """Returns the number of each level within its patch."""
        patch = self.keys.real
        number: Ints = np.arange(len(patch)) - patch.searchsorted(patch)
        return number

    def rows(self, depth: Floats, patch: Ints) -> Ints:
        """Returns the last level of its patch that each depth has reached."""
        row: Ints = self.keys.searchsorted(patch + 1j * depth, "right") - 1
        return row

    def snapped(self, depth: Floats, patch: Ints, radius: Floats) -> Floats:
        """Returns the (n,) depths, with those within their `radius` of a contour exactly on it."""
        row, depths = self.rows(depth, patch), self.depths
        below, above = depths[row], np.append(depths, 0)[row + 1]
        # A 0 is the rim, of this patch or of the next, and is no contour.
        nearest = np.where((above > 0) & ((below == 0) | (above - depth < depth - below)), above, below)
        return np.where((nearest > 0) & (np.abs(depth - nearest) <= radius), nearest, depth)
