"""Whether triangles hold a vertex besides their own three: the test that makes a corner an ear.

Vertices lie in Z-order under a box tree. A triangle's box gives a range of them, mostly a short
one, so its search starts low in the tree.
"""

from __future__ import annotations

import numpy as np

from .arrays import XY, Bools, Ints, where
from .boxes import Boxes, Grid, as_probes, box_tree, boxes_between, meet, z_order
from .predicates import turn

_CHUNK = 1 << 14
_MOST_NODES = 64  # a triangle near more nodes of one row than this is taken as blocked


class Blockers:
    """The vertices that are still part of the outline."""

    def __init__(self, xy: XY, patch: Ints) -> None:
        self._xy = xy
        self._cells = Grid(xy, patch).cells(xy, patch)
        codes = z_order(self._cells)
        self._vertices = codes.argsort()
        self._codes = codes[self._vertices]
        self._tree: list[Boxes] = []

    def keep(self, alive: Bools) -> None:
        """Forget the other vertices. Call it before the first search."""
        kept = where(alive[self._vertices])
        self._vertices, self._codes = self._vertices[kept], self._codes[kept]
        cells = self._cells.take(self._vertices, axis=0)
        self._tree = box_tree(boxes_between(cells, cells))

    def block(self, a: Ints, b: Ints, c: Ints) -> Bools:
        """For triangles that are counter-clockwise or flat. A vertex on the rim blocks too."""
        parts = [slice(begin, begin + _CHUNK) for begin in range(0, len(a) or 1, _CHUNK)]
        return np.concatenate([self._block(a[part], b[part], c[part]) for part in parts])

    def _block(self, a: Ints, b: Ints, c: Ints) -> Bools:
        blocked = np.zeros(len(a), np.bool_)
        triangle, vertex = self._near(a, b, c, blocked)
        others = where((vertex != a[triangle]) & (vertex != b[triangle]) & (vertex != c[triangle]))
        triangle, point = triangle[others], self._xy[vertex[others]]
        for tail, head in ((c, a), (a, b), (b, c)):
            inside = where(turn(self._xy[tail[triangle]], self._xy[head[triangle]], point) >= 0)
            triangle, point = triangle[inside], point[inside]
        blocked[triangle] = True
        return blocked

    def _near(self, a: Ints, b: Ints, c: Ints, too_crowded: Bools) -> tuple[Ints, Ints]:
        """Pairs of a triangle and a vertex in its box."""
        one, two, three = (self._cells.take(corner, axis=0) for corner in (a, b, c))
        low, high = np.minimum(np.minimum(one, two), three), np.maximum(np.maximum(one, two), three)
        probes = as_probes(boxes_between(low, high))
        first = self._codes.searchsorted(z_order(low))
        last = self._codes.searchsorted(z_order(high), "right") - 1
        # A range of three holds the triangle's own corners and nothing else.
        entry = np.where(last - first > 2, np.minimum(np.frexp(last - first)[1], len(self._tree) - 1), -1)
        triangle = node = np.zeros(0, np.int64)
        for level in reversed(range(entry.max(initial=-1) + 1)):
            new = where(entry == level)
            two_nodes = new[where(first[new] >> level != last[new] >> level)]
            triangle = np.concatenate([triangle, triangle, new, two_nodes])
            node = np.concatenate([2 * node, 2 * node + 1, first[new] >> level, last[two_nodes] >> level])
            kept = where(meet(self._tree[level].take(node, axis=0), probes.take(triangle, axis=0)))
            triangle, node = triangle[kept], node[kept]
            if level > 1 and (counts := np.bincount(triangle, minlength=len(a))).max() > 6:
                busy = where(counts[triangle] > 4)
                kept = np.ones(len(node), np.bool_)
                kept[busy] = _in_strip(
                    self._tree[level].take(node[busy], axis=0),
                    *(cells.take(triangle[busy], axis=0) for cells in (one, two, three)),
                )
                too_crowded |= np.bincount(triangle[kept], minlength=len(a)) > _MOST_NODES
                kept = where(kept & ~too_crowded[triangle])
                triangle, node = triangle[kept], node[kept]
        return triangle, self._vertices[node]


def _in_strip(boxes: Boxes, *corners: Boxes) -> Bools:
    """Whether each box reaches the strip that holds its triangle and runs along the side c-a."""
    a, b, c = (cells.astype(np.float64).view(np.complex128).ravel() for cells in corners)
    low, minus_high = boxes.astype(np.float64).view(np.complex128).T
    across = (c - a).conj()
    apex = (across * (b - a)).imag
    offset = (across * (low - minus_high - 2 * a)).imag - apex
    size = -(low + minus_high)
    reach = np.abs(across.imag) * (size.real + 4) + np.abs(across.real) * (size.imag + 4)
    near: Bools = np.abs(offset) <= reach + np.abs(apex)
    return near
