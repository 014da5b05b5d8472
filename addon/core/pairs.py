"""Pairs of edges that may meet: a box tree joined with itself, a bounded chunk at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import XY, Bools, Ints, changes, where
from .boxes import Boxes, as_probes, box_tree, boxes_between, cells_of, meet, z_order
from .hubs import NO_SPOKES, Spokes
from .oriented import OrientedBoxes

Values = NDArray[Any]

_CHUNK = 1 << 14
_TOP = 128  # up to this many nodes, trying all pairs costs less than another level
_ROUNDING = 1e-4  # cells: above what float64 loses on the grid
_CROWD = 12  # pairs per node past which upright boxes are not doing their job


class CrowdedError(Exception):
    """Upright boxes give far too many pairs. Start again with `oriented_pairs`."""


class EdgeBoxes:
    """Edges on the grid, each with a margin. Only pairs with a `fresh` edge are of interest."""

    def __init__(self, tails: XY, heads: XY, margin: Ints | None, fresh: Bools | None) -> None:
        self._tails, self._heads, self._margin, self._fresh = tails, heads, margin, fresh
        ends = cells_of(tails), cells_of(heads)
        low, high = np.minimum(*ends), np.maximum(*ends)
        self._boxes = boxes_between(low, high)
        if margin is not None:
            self._boxes -= margin[:, None].astype(np.int32)
        self._by_place = z_order(low + high >> 1).argsort() if len(low) > _TOP else np.arange(len(low))

    def upright_pairs(self) -> Iterator[tuple[Ints, Ints]]:
        return self._join(self._by_place, None, None)

    def oriented_pairs(self, ring: Ints, spokes: Spokes = NO_SPOKES) -> Iterator[tuple[Ints, Ints]]:
        hub = np.full(len(ring), -1)
        hub[spokes.edges] = spokes.hub
        # Nested rings pack best by place, and long spikes in the order they were drawn.
        begins = changes(ring)
        by_ring = z_order(cells_of(self._tails[begins]))[begins.cumsum() - 1].argsort(kind="stable")
        orders = [np.append(order[hub[order] < 0], spokes.edges) for order in (self._by_place, by_ring)]
        trees = ((order, self._oriented_tree(order)) for order in orders)
        order, rows = min(trees, key=lambda tree: sum(row.looseness() for row in tree[1]))
        yield spokes.aligned
        yield from self._join(order, rows, hub[order])

    def _oriented_tree(self, order: Ints) -> list[OrientedBoxes]:
        margin = np.full(len(order), _ROUNDING) + (0 if self._margin is None else self._margin[order])
        tails, heads = self._tails[order], self._heads[order]
        rows = [OrientedBoxes.round_edges(tails, heads, margin)]
        while len(rows[-1].axis) > _TOP:
            rows.append(rows[-1].parents())
        return rows

    def _join(
        self, order: Ints, oriented: list[OrientedBoxes] | None, hub: Ints | None
    ) -> Iterator[tuple[Ints, Ints]]:
        rows = box_tree(self._boxes.take(order, axis=0), _TOP)
        probes = [as_probes(row) for row in rows]
        fresh = None if self._fresh is None else _summaries(self._fresh[order], rows, np.logical_or)
        hubs = None if hub is None else _summaries(hub, rows, lambda a, b: np.where(a == b, a, -1))
        allowance = [_CROWD * len(row) + len(order) // 4 + _TOP**2 for row in rows]
        work = [(level, *pairs) for level, row in enumerate(rows[:-1]) for pairs in _siblings(len(row))]
        work.append((len(rows) - 1, *_all_pairs(len(rows[-1]))))
        while work:
            level, one, other = work.pop()
            while work and work[-1][0] == level and len(one) < _CHUNK:
                one, other = (np.concatenate(both) for both in zip((one, other), work.pop()[1:], strict=True))
            met = meet(rows[level].take(one, axis=0), probes[level].take(other, axis=0))
            if fresh:
                met &= fresh[level][one] | fresh[level][other]
            if hubs:
                met &= (hubs[level][one] < 0) | (hubs[level][one] != hubs[level][other])
            kept = where(met)
            if oriented:
                kept = kept[
                    where(oriented[level].take(one[kept]).may_meet(oriented[level].take(other[kept])))
                ]
            allowance[level] -= len(kept)
            if allowance[level] < 0 and not oriented:
                raise CrowdedError
            one, other = one[kept], other[kept]
            if level:
                work.extend((level - 1, *pairs) for pairs in _children(one, other))
            else:
                yield order[one], order[other]


def _summaries(
    values: Values, rows: list[Boxes], combine: Callable[[Values, Values], Values]
) -> list[Values]:
    """A value per node of each row, from a value per leaf."""
    found = []
    for row in rows:
        found.append(np.append(values, values[-1])[: len(row)])
        values = combine(found[-1][0::2], found[-1][1::2])
    return found


@cache
def _all_pairs(count: int) -> tuple[Ints, Ints]:
    one, other = np.triu_indices(count, 1)
    return one, other


def _siblings(count: int) -> Iterator[tuple[Ints, Ints]]:
    for begin in range(0, count, 4 * _CHUNK):
        first = np.arange(begin, min(begin + 4 * _CHUNK, count), 2)
        yield first, first + 1


def _children(one: Ints, other: Ints) -> Iterator[tuple[Ints, Ints]]:
    for begin in range(0, len(one), _CHUNK):
        a, b = 2 * one[begin : begin + _CHUNK], 2 * other[begin : begin + _CHUNK]
        yield np.concatenate([a, a, a + 1, a + 1]), np.concatenate([b, b + 1, b, b + 1])
