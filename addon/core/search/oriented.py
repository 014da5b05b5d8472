"""Boxes that turn with their contents, for long slanting edges, of which upright boxes tell little."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import XY, Bools, Floats, Ints


class OrientedBoxes(NamedTuple):
    centre: XY
    axis: XY  # of length 1
    half_length: Floats
    half_width: Floats

    @classmethod
    def round_edges(cls, tails: XY, heads: XY, margin: Floats) -> OrientedBoxes:
        along = heads - tails + (tails == heads) * 1e-9
        length = np.abs(along)
        axis: XY = along / length
        return cls((tails + heads) / 2, axis, length / 2 + margin, margin)

    def take(self, index: Ints | slice) -> OrientedBoxes:
        centre, axis, half_length, half_width = self
        return OrientedBoxes(centre[index], axis[index], half_length[index], half_width[index])

    def looseness(self) -> float:
        """Returns a score that is lower for boxes of less area, and that weighs small and large alike."""
        return float(np.log(self.half_length * self.half_width).sum())

    def parents(self) -> OrientedBoxes:
        """Returns a box round each two neighbours, along the longer of them."""
        first = np.arange(0, len(self.axis), 2)
        second = np.minimum(first + 1, len(self.axis) - 1)
        swap = self.half_length[second] > self.half_length[first]
        long, short = self.take(first + swap), self.take(second - swap)
        offset, along, across = long._view_of(short)
        back = np.minimum(-long.half_length, offset.real - along)
        front = np.maximum(long.half_length, offset.real + along)
        low = np.minimum(-long.half_width, offset.imag - across)
        high = np.maximum(long.half_width, offset.imag + across)
        centre = long.centre + long.axis * ((back + front) + 1j * (low + high)) / 2
        return OrientedBoxes(centre, long.axis, (front - back) / 2, (high - low) / 2)

    def may_meet(self, other: OrientedBoxes) -> Bools:
        """Returns False where a long side of either box has the other box wholly beyond it."""
        offset, turned = other.centre - self.centre, other.axis * self.axis.conj()
        cos, sin = np.abs(turned.real), np.abs(turned.imag)
        met: Bools = np.abs((offset * self.axis.conj()).imag) <= (
            self.half_width + other.half_length * sin + other.half_width * cos
        )
        met &= np.abs((offset * other.axis.conj()).imag) <= (
            other.half_width + self.half_length * sin + self.half_width * cos
        )
        return met

    def _view_of(self, other: OrientedBoxes) -> tuple[XY, Floats, Floats]:
        """Returns the other box's centre in this one's frame, and its reach along and across this one."""
        turned = other.axis * self.axis.conj()
        cos, sin = np.abs(turned.real), np.abs(turned.imag)
        return (
            (other.centre - self.centre) * self.axis.conj(),
            other.half_length * cos + other.half_width * sin,
            other.half_length * sin + other.half_width * cos,
        )
