"""Douglas and Peucker's algorithm, on many polylines at once.

Each round, every span between two kept points keeps its farthest one if that is too far off.
"""

from __future__ import annotations

import numpy as np

from .arrays import XY, Bools, Floats, Ints, first_extremes, owners, ranges, starts_of, where

_FREE_ROUNDS = 12  # after these, long spans split near their middle: a comb would lose one tooth a round
_LONG = 64  # points; a shorter span costs little however it splits


class Shortcuts:
    """Holds the kept points of polylines, and what is known of the span from each to the next.

    The polylines lie end to end in `xy`, and `is_last` marks where each ends. A closed one repeats its
    first point. `height` is above the plane, or None if all are level.
    """

    def __init__(self, xy: XY, is_last: Bools, height: Floats | None = None) -> None:
        self._xy, self._is_last, self._height, self._rounds = xy, is_last, height, 0
        self.is_kept = is_last | np.roll(is_last, 1)
        # The rest is per span, at its first point.
        self.head = np.full(len(xy), -1)
        self.worst = np.arange(len(xy))  # the point to keep if it is split
        self.error = np.zeros(len(xy))  # the farthest that a dropped point lies from the shortcut
        self.left, self.right = np.zeros((2, len(xy)))  # how far the dropped points reach to each side
        self.is_fresh = np.zeros(len(xy), np.bool_)  # measured since the caller last cleared this

    def fit(self, tolerance: Floats) -> Ints:
        """Returns the first point of each span, once all are split to within their points' `tolerance`."""
        while True:
            kept = where(self.is_kept)
            onward = where(~self._is_last[kept])
            tails, heads = kept[onward], kept[onward + 1]
            new = where(self.head[tails] != heads)
            self._measure(tails[new], heads[new])
            self._rounds += 1
            too_far = tails[self.error[tails] >= tolerance[tails]]
            if not len(too_far):
                return tails
            self.split(too_far)

    def split(self, tails: Ints) -> None:
        """Keeps one more point in each of the spans that begin at `tails`."""
        self.is_kept[self.worst[tails]] = True

    def _measure(self, tails: Ints, heads: Ints) -> None:
        """Fills in the spans from `tails` to `heads`."""
        self.head[tails], self.is_fresh[tails] = heads, True
        self.error[tails] = self.left[tails] = self.right[tails] = 0
        longer = where(heads - tails > 1)
        if not len(longer):
            return
        xy, height, tails, heads = self._xy, self._height, tails[longer], heads[longer]
        counts = heads - tails - 1
        begins, dropped = starts_of(counts)[:-1], ranges(tails + 1, counts)

        length, heading = polar(xy[heads] - xy[tails])
        offset = (xy[dropped] - xy[tails].repeat(counts)) * heading.conj().repeat(counts)
        along, across, run = offset.real, offset.imag, length.repeat(counts)
        if height is None:
            squared = (along - np.minimum(np.maximum(along, 0), run)) ** 2 + across**2
        else:
            rise = (height[heads] - height[tails]).repeat(counts)
            above = height[dropped] - height[tails].repeat(counts)
            share = ((along * run + above * rise) / np.maximum(run**2 + rise**2, 1e-300)).clip(0, 1)
            squared = (along - share * run) ** 2 + across**2 + (above - share * rise) ** 2
        self.error[tails] = np.sqrt(np.maximum.reduceat(squared, begins))
        self.left[tails] = np.maximum.reduceat(across, begins).clip(min=0)
        self.right[tails] = np.minimum.reduceat(across, begins).clip(max=0)

        if self._rounds >= _FREE_ROUNDS:
            span = owners(counts)
            off_middle = np.abs(4 * (dropped - tails[span]) - 2 * counts[span]) > counts[span]
            squared[(counts[span] > _LONG) & off_middle] = -1
        self.worst[tails] = dropped[first_extremes(squared, begins, np.maximum)]


def polar(vectors: XY) -> tuple[Floats, XY]:
    """Returns the length of each vector, and its direction with length 1. A zero vector heads along x."""
    length = np.abs(vectors)
    heading: XY = np.divide(vectors, length, out=np.ones_like(vectors), where=length > 0)
    return length, heading
