"""Pairs of moving segments that may be in one place at one time: a tree of boxes whose sides move.

A node has one box at the start and one at the end, and in between its sides move at a steady speed, as in
a time-parameterized R-tree (Saltenis and others, 2000).
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..base.arrays import CHUNK, XY, Bools, Floats, Ints, where
from .boxes import Grid, cells_of, z_order
from .pairs import children

_MARGIN = 2.0  # cells of the grid, so that segments which touch but for rounding are paired


def moving_pairs(ends: XY, patch: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Yields chunks of pairs of segments, among them all of one patch that meet on their way.

    `ends` (n, 4) holds each segment's two ends at the start, then at the end. They come patch by patch.
    """
    owner = patch.repeat(4)
    placed = Grid(ends.ravel(), owner).to_grid(ends.ravel(), owner).reshape(-1, 4)
    order = z_order(cells_of((placed[:, 0] + placed[:, 1]) / 2)).argsort(kind="stable")
    placed = placed[order].T
    sides = np.stack([placed.real, placed.imag, -placed.real, -placed.imag])
    rows = [np.minimum(sides[:, 0::2], sides[:, 1::2]) - _MARGIN]  # (4 sides, 2 times, nodes)
    while (count := rows[-1].shape[2]) > 2:
        rows.append(np.minimum.reduceat(rows[-1], np.arange(0, count, 2), axis=2))
    firsts = [np.arange(0, row.shape[2] - 1, 2) for row in rows]
    work = [(level, first, first + 1) for level, first in enumerate(firsts)]
    while work:
        level, one, other = work.pop()
        while work and work[-1][0] == level and len(one) < CHUNK:
            one, other = (np.concatenate(both) for both in zip((one, other), work.pop()[1:], strict=True))
        kept = where(other < rows[level].shape[2])  # the last node may have one child only
        kept = kept[where(_meet(rows[level].take(one[kept], axis=2), rows[level].take(other[kept], axis=2)))]
        if level:
            work.extend((level - 1, *pairs) for pairs in children(one[kept], other[kept], CHUNK // 4))
        else:
            yield order[one[kept]], order[other[kept]]


def _meet(one: Floats, other: Floats) -> Bools:
    """Returns whether there is a time at which no side of either box has the other box beyond it."""
    before, after = (one + other[[2, 3, 0, 1]]).swapaxes(0, 1)  # the gaps, negative where they overlap
    change = before - after
    closes = before / np.where(change == 0, 1, change)
    earliest = (closes * (before > 0)).max(axis=0)
    latest = np.where(after > 0, closes, 1).min(axis=0)
    met: Bools = (earliest <= latest) & (np.minimum(before, after).max(axis=0) <= 0)
    return met
