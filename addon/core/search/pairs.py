"""Pairs of edges that may meet: a box tree joined with itself, a bounded chunk at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import CHUNK, XY, Bools, Ints, changes, in_pieces, range_pairs, where
from .boxes import Boxes, as_probes, box_tree, boxes_between, cells_of, meet, z_order
from .hubs import NO_SPOKES, Spokes
from .oriented import OrientedBoxes

Values = NDArray[Any]

_TOP = 128  # up to this many nodes, trying all pairs costs less than another level
_HIGH = 7  # levels above the leaves from which a row is small enough to be searched whole
_ROUNDING = 1e-4  # cells: above what float64 loses on the grid
_CROWD = 12  # pairs per node past which oriented boxes repay their higher cost
_all_pairs = cache(np.triu_indices)


class _CrowdedError(Exception):
    """Says that upright boxes give far too many pairs."""


class EdgeBoxes:
    """Holds edges on the grid, each with a margin. Only pairs with a `fresh` edge are of interest."""

    def __init__(self, tails: XY, heads: XY, margin: Ints | None, fresh: Bools | None) -> None:
        self._tails, self._heads, self._margin, self._fresh = tails, heads, margin, fresh
        self._boxes = in_pieces(_boxes_round, tails, heads)
        if margin is not None:
            self._boxes -= margin[:, None].astype(np.int32)
        self._by_place = np.arange(len(tails))
        if len(tails) > _TOP:
            self._by_place = in_pieces(_places, tails, heads).argsort(kind="stable")

    def pairs(
        self, ring: Ints, spokes: Callable[[], Spokes] = lambda: NO_SPOKES
    ) -> Iterable[tuple[Ints, Ints]]:
        """Returns chunks of pairs of edges, among them all that meet. It can be called only once.

        Where upright boxes give too many pairs, oriented ones take over. They are grouped by each
        edge's `ring`, and leave out the pairs of `spokes` of one hub.
        """
        try:
            return list(self._join(self._by_place, None, None))  # `_CROWD` bounds its size
        except _CrowdedError:
            return self._oriented_pairs(ring, spokes())

    def _oriented_pairs(self, ring: Ints, spokes: Spokes) -> Iterator[tuple[Ints, Ints]]:
        order, rows = self._tightest_tree(ring, spokes)
        del self._tails, self._heads, self._by_place  # the join is the peak of a fill's memory
        hub = None
        if len(spokes.edges):
            hub = np.append(np.full(len(order) - len(spokes.edges), -1), spokes.hub)
            for one, later in range_pairs(spokes.edges, np.arange(1, len(spokes.edges) + 1), spokes.aligned):
                yield one, spokes.edges[later]
        yield from self._join(order, rows, hub)

    def _tightest_tree(self, ring: Ints, spokes: Spokes) -> tuple[Ints, list[OrientedBoxes]]:
        """Returns an order of the edges, with the spokes last, and its tree."""
        # Nested rings pack best by place, and long spikes in the order they were drawn.
        begins, is_spoke = changes(ring), np.zeros(len(ring), np.bool_)
        is_spoke[spokes.edges] = True
        by_ring = z_order(cells_of(self._tails[begins]))[begins.cumsum() - 1].argsort(kind="stable")
        orders = (np.append(order[~is_spoke[order]], spokes.edges) for order in (self._by_place, by_ring))
        trees = ((order, self._oriented_tree(_sample(order))) for order in orders)
        order, rows = min(trees, key=lambda tree: sum(row.looseness() for row in tree[1]))
        return order, rows if len(rows[0].axis) == len(order) else self._oriented_tree(order)

    def _oriented_tree(self, order: Ints) -> list[OrientedBoxes]:
        def leaves(chunk: slice) -> OrientedBoxes:
            edges = order[chunk]
            margin = np.full(len(edges), _ROUNDING) + (0 if self._margin is None else self._margin[edges])
            return OrientedBoxes.round_edges(self._tails[edges], self._heads[edges], margin)

        rows = [_row(leaves, len(order))]
        while len(rows[-1].axis) > _TOP:
            rows.append(_row(lambda chunk: rows[-1].take(chunk).parents(), len(rows[-1].axis)))
        return rows

    def _join(
        self, order: Ints, oriented: list[OrientedBoxes] | None, hub: Ints | None
    ) -> Iterator[tuple[Ints, Ints]]:
        rows = box_tree(self._boxes.take(order, axis=0), _TOP)
        fresh = None if self._fresh is None else _summaries(self._fresh[order], rows, np.logical_or)
        hubs = None if hub is None else _summaries(hub, rows, lambda a, b: np.where(a == b, a, -1))
        allowance = [_CROWD * len(row) + len(order) // 4 + _TOP**2 for row in rows]
        work = [(level, *pairs) for level, row in enumerate(rows[:-1]) for pairs in _siblings(len(row))]
        work.append((len(rows) - 1, *_all_pairs(len(rows[-1]), 1)))
        while work:
            level, one, other = work.pop()
            while work and work[-1][0] == level and len(one) < CHUNK:
                one, other = (np.concatenate(both) for both in zip((one, other), work.pop()[1:], strict=True))
            if fresh:
                kept = where(fresh[level][one] | fresh[level][other])
                one, other = one[kept], other[kept]
            met = meet(rows[level].take(one, axis=0), as_probes(rows[level].take(other, axis=0)))
            if hubs:
                met &= (hubs[level][one] < 0) | (hubs[level][one] != hubs[level][other])
            kept = where(met)
            if oriented:
                boxes = oriented[level]
                kept = kept[where(boxes.take(one[kept]).may_meet(boxes.take(other[kept])))]
            allowance[level] -= len(kept)
            if allowance[level] < 0 and not oriented:
                raise _CrowdedError
            one, other = one[kept], other[kept]
            if level:
                # High rows go whole, so that a crowd shows before any leaf is reached.
                chunk = CHUNK if level < _HIGH or oriented else len(one) + 1
                work.extend((level - 1, *pairs) for pairs in children(one, other, chunk))
            else:
                yield order[one], order[other]


def _boxes_round(tails: XY, heads: XY) -> Boxes:
    ends = cells_of(tails), cells_of(heads)
    return boxes_between(np.minimum(*ends), np.maximum(*ends))


def _places(tails: XY, heads: XY) -> Ints:
    """Returns the Morton code of each edge's middle."""
    return z_order(cells_of(tails) + cells_of(heads) >> 1)


def _sample(order: Ints) -> Ints:
    """Returns stretches of a long order that show how well it packs, or the whole of a short one."""
    return order[where(np.arange(len(order)) // CHUNK % (len(order) // (4 * CHUNK) + 1) == 0)]


def _row(boxes_of: Callable[[slice], OrientedBoxes], count: int) -> OrientedBoxes:
    """Returns the boxes of `count` items, made a chunk at a time."""
    chunks = [boxes_of(slice(begin, begin + CHUNK)) for begin in range(0, count, CHUNK)]
    return OrientedBoxes(*map(np.concatenate, zip(*chunks, strict=True)))


def _summaries(
    values: Values, rows: list[Boxes], combine: Callable[[Values, Values], Values]
) -> list[Values]:
    """Returns a value per node of each row, from a value per leaf."""
    found = []
    for row in rows:
        found.append(np.append(values, values[-1])[: len(row)])
        values = combine(found[-1][0::2], found[-1][1::2])
    return found


def _siblings(count: int) -> Iterator[tuple[Ints, Ints]]:
    for begin in range(0, count, 4 * CHUNK):
        first = np.arange(begin, min(begin + 4 * CHUNK, count), 2)
        yield first, first + 1


def children(one: Ints, other: Ints, chunk: int) -> Iterator[tuple[Ints, Ints]]:
    """Yields the four pairs of children of each pair of nodes, for `chunk` pairs at a time."""
    for begin in range(0, len(one), chunk):
        a, b = 2 * one[begin : begin + chunk], 2 * other[begin : begin + chunk]
        yield np.concatenate([a, a, a + 1, a + 1]), np.concatenate([b, b + 1, b, b + 1])
