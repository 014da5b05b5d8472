"""Bounding boxes on an integer grid, and binary trees of them.

Each patch has a square of the grid to itself, so boxes of different patches never meet. Rounding
to the grid keeps order, so boxes that meet in the plane meet on the grid.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import XY, Bools, Floats, Ints, changes, in_pieces, where

Boxes = NDArray[np.int32]  # (n, 4): min x, min y, -max x, -max y, so that a union is a minimum
GridCells = NDArray[np.int32]  # (n, 2)

_GRID_BITS = 30  # so that the sum of two cells fits in int32
_NOWHERE = np.full((1, 4), 2**31 - 1, np.int32)  # a box that meets none, to pad a row
_FOUR_TRUES = 0x01010101  # four bools read as one int32
# Each number of 15 bits, with a zero put between every two bits.
_SPREAD = sum((np.arange(1 << 15) >> bit & 1) << 2 * bit for bit in range(15)) + np.zeros(1, np.int64)


class Grid:
    """Holds a grid that is fitted round points, which come patch by patch, with a margin per patch."""

    def __init__(self, xy: XY, patch: Ints, margin: Floats | None = None) -> None:
        firsts = where(changes(patch))
        present = patch[firsts]
        (left, right), (bottom, top) = (
            (np.minimum.reduceat(axis, firsts), np.maximum.reduceat(axis, firsts))
            for axis in (xy.real, xy.imag)
        )
        room = 0 if margin is None else margin[present]
        side_bits = ((len(firsts) - 1).bit_length() + 1) // 2
        square = 1 << _GRID_BITS - side_bits
        column, row = np.zeros((2, len(firsts)), np.int64)
        for bit in range(side_bits):
            column |= (np.arange(len(firsts)) >> 2 * bit & 1) << bit
            row |= (np.arange(len(firsts)) >> 2 * bit + 1 & 1) << bit
        self.scale = np.zeros(present[-1] + 1)
        self._low, self._corner = np.zeros((2, present[-1] + 1), np.complex128)
        # The spare eighth holds new points, which rounding can put just outside.
        self.scale[present] = 0.875 * square / (np.maximum(right - left, top - bottom) + 4 * room + 1e-200)
        self._low[present] = (left - 2 * room) + 1j * (bottom - 2 * room)
        self._corner[present] = (column + 0.0625 + 1j * (row + 0.0625)) * square

    def to_grid(self, xy: XY, patch: Ints) -> XY:
        """Returns (n,) points in grid units, not yet rounded."""
        placed: XY = (xy - self._low[patch]) * self.scale[patch] + self._corner[patch]
        return placed


def cells_of(placed: XY) -> GridCells:
    return placed.view(np.float64).astype(np.int32).reshape(-1, 2)


def z_order(cells: GridCells) -> Ints:
    """Returns the cells' Morton codes. Those in a box lie between the codes of its corners."""
    return in_pieces(_interleaved, cells)


def _interleaved(cells: GridCells) -> Ints:
    wide = cells.astype(np.int64)
    spread = _SPREAD.take(wide >> 15) << 30 | _SPREAD.take(wide & 0x7FFF)
    codes: Ints = spread[:, 0] | spread[:, 1] << 1
    return codes


def boxes_between(low: GridCells, high: GridCells) -> Boxes:
    # Moving a pair of int32 as one int64 is much faster than moving a row of two.
    return np.concatenate([low.view(np.int64), (-high).view(np.int64)], axis=1).view(np.int32)


def as_probes(boxes: Boxes) -> Boxes:
    """Returns boxes in the form that `meet` takes second: max x, max y, -min x, -min y."""
    halves = boxes.view(np.int64)
    return -np.concatenate([halves[:, 1:], halves[:, :1]], axis=1).view(np.int32)


def meet(boxes: Boxes, probes: Boxes) -> Bools:
    """Returns whether each box meets its probe, which is a box in the form that `as_probes` gives."""
    met: Bools = (boxes <= probes).view(np.int32).ravel() == _FOUR_TRUES
    return met


def box_tree(boxes: Boxes, top: int = 2) -> list[Boxes]:
    """Returns rows from the leaves up to one of at most `top` nodes. Node `i` covers `2i` and `2i + 1`."""
    rows = []
    while True:
        rows.append(boxes := np.concatenate([boxes, _NOWHERE]) if len(boxes) % 2 else boxes)
        if len(boxes) <= top:
            return rows
        whole = boxes.view(np.complex128).ravel()  # a box as one item, which is quicker to copy
        even, odd = (whole[first::2].copy().view(np.int32) for first in (0, 1))
        boxes = np.minimum(even, odd).reshape(-1, 4)
