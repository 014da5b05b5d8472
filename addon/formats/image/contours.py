"""The exact outline of a mask, along the sides of its pixels."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...core.base.arrays import XY, Bools, Floats, Ints, owners, ring_successors, starts_of, where
from ...core.base.connectivity import cycles
from ...core.base.keys import pack
from ...core.base.vectors import ring_areas


class PixelRings(NamedTuple):
    """Holds rings with the covered side on their left: islands run counter-clockwise, holes clockwise."""

    xy: XY  # (n,) in pixels, from the image's bottom left corner
    starts: Ints  # (rings + 1,)

    def areas(self) -> Floats:
        """Returns the area of each ring, negative for a hole."""
        return ring_areas(self.xy, self.starts)

    def keep(self, kept: Bools) -> PixelRings:
        """Returns only the points that are set in `kept` (n,), and the rings that still have one."""
        counts = np.add.reduceat(kept.astype(np.int64), self.starts[:-1])
        return PixelRings(self.xy[kept], starts_of(counts[counts > 0]))

    def islands(self) -> list[PixelRings]:
        """Returns each island with its holes, from the largest to the smallest."""
        areas, ring = self.areas(), owners(np.diff(self.starts))
        owner, tails, heads = np.arange(len(areas)), self.xy, self.xy[ring_successors(self.starts)]
        for hole in where(areas < 0):
            # A hole belongs to the smallest island that a ray from the middle of one of its edges leaves.
            start = (tails[self.starts[hole]] + heads[self.starts[hole]]) / 2
            level = where((tails.imag > start.imag) != (heads.imag > start.imag))
            tail, head = tails[level] - start, heads[level] - start
            is_right = (tail.conj() * head).imag * (head - tail).imag > 0
            is_round = (np.bincount(ring[level[is_right]], minlength=len(areas)) % 2 == 1) & (areas > 0)
            owner[hole] = np.where(is_round, areas, np.inf).argmin()
        return [self.keep(owner[ring] == each) for each in (-areas).argsort(kind="stable") if areas[each] > 0]


def pixel_contours(mask: Bools, most_corners: int) -> PixelRings:
    """Returns the rings round the set pixels of `mask` (rows from the bottom), which must have one.

    While they would have more than `most_corners`, blocks of 2 x 2 pixels become one, set if any of them is.
    """
    rows, columns = where(mask.any(axis=1)), where(mask.any(axis=0))
    mask = mask[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    (height, width), block = mask.shape, 1
    while True:
        padded = np.pad(mask, 1)
        corners, saddles = _corners(padded)
        if np.count_nonzero(corners) + np.count_nonzero(saddles) <= most_corners:
            break
        even = padded[1 : 1 + (len(padded) - 1) // 2 * 2, 1 : 1 + (padded.shape[1] - 1) // 2 * 2]
        pairs = even[0::2] | even[1::2]
        mask, block = pairs[:, 0::2] | pairs[:, 1::2], 2 * block
    xy, starts = _linked(padded, corners, saddles)
    x, y = np.minimum(xy.real * block, width), np.minimum(xy.imag * block, height)
    return PixelRings(x + columns[0] + 1j * (y + rows[0]), starts)


def _corners(padded: Bools) -> tuple[Bools, Bools]:
    """Returns the grid points where the outline turns, and those of them where it does so twice."""
    sides = padded[:, 1:] ^ padded[:, :-1]
    saddles = sides[1:] & sides[:-1] & (padded[1:, 1:] ^ padded[:-1, 1:])
    return (sides[1:] ^ sides[:-1]) | saddles, saddles


def _linked(padded: Bools, corners: Bools, saddles: Bools) -> PixelRings:
    """Returns the rings. Along each grid line, the corners pair up in order into the outline's edges."""
    at = where(corners.ravel())
    twice = saddles.ravel()[at]
    y, x = np.divmod(at.repeat(1 + twice), corners.shape[1])
    set_above_right = padded[y + 1, x + 1]
    # Pixels that touch at a corner stay connected: each copy of a saddle turns round an empty pixel.
    is_right_copy = np.arange(len(x)) % 2 == 0
    by_column = pack(x, 2 * y + (is_right_copy != set_above_right)).argsort()
    above_or_below = np.empty_like(by_column)
    above_or_below[by_column[0::2]], above_or_below[by_column[1::2]] = by_column[1::2], by_column[0::2]
    tails = np.arange(0, len(x), 2) + ~set_above_right[0::2]
    successors = above_or_below
    successors[tails] = tails ^ 1
    order, starts = cycles(successors)
    return PixelRings((x + 1j * y)[order], starts)
