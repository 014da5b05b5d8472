"""Boxes in the cells of an even grid, in the plane or in space, for many lookups among the same ones."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..base.arrays import XY, Floats, Ints, range_pairs, ranges, starts_of, where

_CELLS_PER_BOX = 12  # on average; where long slanting boxes would take more, the cells grow
_FEW = 4096  # so many cells cost nothing, however few the boxes


class Buckets:
    """Holds boxes, given by their (d, n) lowest and highest corners, within the (2, d) `bounds`."""

    def __init__(self, low: Floats, high: Floats, bounds: Floats) -> None:
        self._bounds = bounds[:, :, None]
        boxes = self._within(low, high)
        low, high = (each[:, boxes].clip(*self._bounds) for each in (low, high))
        extent = np.maximum(bounds[1] - bounds[0], 1e-30)
        typical = (high - low).mean(axis=1) if len(boxes) else extent
        # Half a box wide, and few enough that a lone tiny box does not fill the memory with them.
        counts = (2 * extent / np.maximum(typical, 1e-6 * extent)).clip(1, None)
        budget = _CELLS_PER_BOX * len(boxes) + _FEW
        while True:
            self._counts = np.ceil(counts).astype(np.int64)
            self._scale = (self._counts / extent)[:, None]
            first, last = self._cell_of(low), self._cell_of(high)
            if max((last - first + 1.0).prod(axis=0).sum(), self._counts.prod(dtype=float)) <= budget:
                break
            counts /= 1.5
        box, cell = self._cells_between(first, last)
        self._boxes = boxes[box[cell.astype(np.min_scalar_type(self._counts.prod())).argsort(kind="stable")]]
        self._starts = starts_of(np.bincount(cell, minlength=self._counts.prod()))

    def near(self, low: Floats, high: Floats | None = None) -> Iterator[tuple[Ints, Ints]]:
        """Yields chunks of pairs of one of these (d, k) points or boxes, and a box that it may meet."""
        items = self._within(low, low if high is None else high)
        first = self._cell_of(low[:, items])
        item, cell = self._cells_between(first, None if high is None else self._cell_of(high[:, items]))
        counts = self._starts[cell + 1] - self._starts[cell]
        for one, slot in range_pairs(items[item], self._starts[cell], counts):
            yield one, self._boxes[slot]

    def _within(self, low: Floats, high: Floats) -> Ints:
        return where(np.logical_and.reduce((high >= self._bounds[0]) & (low <= self._bounds[1])))

    def _cell_of(self, points: Floats) -> Ints:
        cells: Ints = ((points - self._bounds[0]) * self._scale).clip(0, self._counts[:, None] - 1)
        return cells.astype(np.int64)

    def _cells_between(self, first: Ints, last: Ints | None) -> tuple[Ints, Ints]:
        """Returns each box paired with every cell from its first to its last, or with its first alone."""
        box, cell = np.arange(first.shape[1]), np.zeros(first.shape[1], np.int64)
        for axis, count in enumerate(self._counts.tolist()):
            cell = cell * count + first[axis][box]
            if last is not None:
                spans = (last[axis] - first[axis] + 1)[box]
                box, cell = box.repeat(spans), ranges(cell, spans)
        return box, cell


class PlaneTriangles:
    """Holds (3, t) triangles of either direction, to find those that hold points within the `bounds`."""

    def __init__(self, corners: XY, bounds: Floats) -> None:
        both = np.stack([corners.real, corners.imag])
        self._buckets = Buckets(both.min(axis=1), both.max(axis=1), bounds)
        self._first, second, third = corners[0], corners[1] - corners[0], corners[2] - corners[0]
        area = (second.conj() * third).imag
        with np.errstate(divide="ignore", invalid="ignore"):  # one without area holds nothing
            self._second, self._third = -third.conj() / area, second.conj() / area

    def holding(self, xy: XY) -> tuple[Ints, Ints, Floats]:
        """Returns the pairs of a point and a triangle that holds it, and its (k, 3) barycentric weights."""
        found = []
        for point, triangle in self._buckets.near(np.stack([xy.real, xy.imag])):
            offset = xy[point] - self._first[triangle]
            with np.errstate(invalid="ignore"):
                second, third = (offset * self._second[triangle]).imag, (offset * self._third[triangle]).imag
                first = 1 - second - third
            hits = where((first >= 0) & (second >= 0) & (third >= 0))
            found.append((point[hits], triangle[hits], np.stack([first[hits], second[hits], third[hits]], 1)))
        point, triangle, weights = map(np.concatenate, zip(*found, strict=True))
        return point, triangle, weights
