"""Whether triangles hold a vertex besides their own three: the test that makes a corner an ear.

Vertices lie in Z-order under a box tree. A triangle's box gives a range of them, mostly a short
one, so its search starts low in the tree.
"""

from __future__ import annotations

import numpy as np

from .arrays import XY, Bools, Ints, in_pieces, where
from .boxes import Boxes, Cells, Grid, as_probes, box_tree, boxes_between, cells_of, meet, z_order
from .predicates import turn

_FEW_NODES = 4
_MOST_NODES = 16  # a triangle near more nodes of one row than this is taken as blocked


class Blockers:
    """The vertices that are still part of the outline."""

    def __init__(self, xy: XY, patch: Ints) -> None:
        self._xy = xy
        self._cells = cells_of(Grid(xy, patch).place(xy, patch))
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
        return in_pieces(self._block, a, b, c)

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
        strips = None
        for level in reversed(range(entry.max(initial=-1) + 1)):
            new = where(entry == level)
            two_nodes = new[where(first[new] >> level != last[new] >> level)]
            triangle = np.concatenate([triangle, triangle, new, two_nodes])
            node = np.concatenate([2 * node, 2 * node + 1, first[new] >> level, last[two_nodes] >> level])
            kept = where(meet(self._tree[level].take(node, axis=0), probes.take(triangle, axis=0)))
            triangle, node = triangle[kept], node[kept]
            if level > 1 and (counts := np.bincount(triangle)).max(initial=0) > _FEW_NODES:
                strips = strips or _Strips(one, two, three)
                busy = where(counts[triangle] > _FEW_NODES)
                near = np.ones(len(node), np.bool_)
                near[busy] = strips.reach(triangle[busy], self._tree[level].take(node[busy], axis=0))
                too_crowded |= np.bincount(triangle[where(near)], minlength=len(a)) > _MOST_NODES
                kept = where(near & ~too_crowded[triangle])
                triangle, node = triangle[kept], node[kept]
        return triangle, self._vertices[node]


class _Strips:
    """For each triangle, the strip along its side c-a that holds it. A slanting one's box is far larger."""

    def __init__(self, *corners: Cells) -> None:
        a, b, c = (cells.astype(np.float64).view(np.complex128).ravel() for cells in corners)
        self._across = (c - a).conj()
        # Offsets and widths are doubled, which spares halving every box.
        self._middle = (self._across * (a + b)).imag
        self._width = np.abs((self._across * (b - a)).imag) + 6 * np.abs(self._across)  # and a cell or two

    def reach(self, triangle: Ints, boxes: Boxes) -> Bools:
        left, bottom, minus_right, minus_top = boxes.T
        across = self._across[triangle]
        offset = (
            across.imag * (left - minus_right) + across.real * (bottom - minus_top) - self._middle[triangle]
        )
        minus_size = np.abs(across.imag) * (left + minus_right) + np.abs(across.real) * (bottom + minus_top)
        near: Bools = np.abs(offset) + minus_size <= self._width[triangle]
        return near
