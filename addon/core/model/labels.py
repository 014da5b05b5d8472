"""What the labels of Regions stand for."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints, owners, ranges, starts_of
from .regions import EMPTY

PLATE = 0
"""The label of the bare plate, in a figure that has a base."""

_FLAT = 1e-5  # of the points' size: a spread below this is rounding, across their plane


class Support(IntEnum):
    """Says what a label stands on."""

    NONE = 0
    ON_PLATE = 1
    IS_PLATE = 2  # it is the bare plate itself


class Labels(NamedTuple):
    """Holds a row for each label, shape after shape. Every shape has one at least."""

    starts: Ints  # (shapes + 1,)
    material: Ints
    thickness: Floats  # NaN where the option decides
    object: Ints  # which of its shape's objects it goes into, counted from 0. A plate goes into the first
    uv_map: Floats  # (rows, 4, 2) takes (x, y, z, 1) to a place on a picture; NaN where the option decides
    floor: Floats  # the height at which it starts. Its top stays at its thickness
    under: Ints  # the label of the next solid below its floor, or `EMPTY`
    support: Ints  # of `Support`

    @classmethod
    def plain(cls, counts: Ints) -> Labels:
        """Returns so many labels for each shape, each the number of a material and all of one object."""
        material = ranges(np.zeros_like(counts), counts)
        unset = np.broadcast_to(np.nan, (len(material), 4, 2))
        zeros = np.zeros_like(material)
        return cls(
            starts_of(counts), material, unset[:, 0, 0], zeros, unset, 0.0 * zeros, zeros + EMPTY, zeros
        )

    @property
    def shape(self) -> Ints:
        """Returns the shape of each row."""
        return owners(np.diff(self.starts))

    def take(self, rows: Ints, counts: Ints) -> Labels:
        """Returns these rows, as shapes that have `counts` of them."""
        return Labels._make([starts_of(counts), *(column[rows] for column in self[1:])])

    def thickness_at(self, shape: Ints, label: Ints) -> Floats:
        """Returns the thickness of each label of its shape."""
        thickness: Floats = self.thickness[self.starts[shape] + label]
        return thickness

    def thickness_range(self) -> tuple[Floats, Floats]:
        """Returns the least and the greatest thickness of each shape."""
        least, greatest = (
            each.reduceat(self.thickness, self.starts[:-1]) for each in (np.minimum, np.maximum)
        )
        return least, greatest

    def with_uv_map(self, shape: int, points: Floats, uvs: Floats) -> Labels:
        """Returns the labels with one shape mapped as these (n, 2 or 3) points are, along its normal."""
        points = points.astype(np.float64)
        centre, uv_centre, uv_map = points.mean(axis=0), uvs.mean(axis=0), np.zeros((4, 2))
        uv_map[: len(centre)] = np.linalg.lstsq(points - centre, uvs - uv_centre, rcond=_FLAT)[0]
        uv_map[3] = uv_centre - centre @ uv_map[: len(centre)]
        uv_maps = self.uv_map.copy()
        uv_maps[self.starts[shape] : self.starts[shape + 1]] = uv_map
        return self._replace(uv_map=uv_maps)
