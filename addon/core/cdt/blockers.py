"""Whether triangles hold a vertex besides their own three: the test that makes a corner an ear.

Vertices lie in Z-order under a box tree. A triangle's box gives a range of them, mostly a short
one, so its search starts low in the tree.
"""

from __future__ import annotations

import numpy as np

from ..base.arrays import XY, Bools, Ints, in_pieces, where
from ..base.predicates import orient2d
from ..search.boxes import Boxes, Grid, GridCells, as_probes, box_tree, boxes_between, cells_of, meet, z_order

_FEW_NODES = 8  # of one row, which are cheaper to search than to test against a narrower box
_MOST_NODES = 16  # a triangle near more nodes of one row counts as blocked, which bounds its search


class Blockers:
    """Holds the vertices that are still on the outline, in a box tree."""

    def __init__(self, xy: XY, patch: Ints) -> None:
        self._xy = xy
        self._cells = cells_of(in_pieces(Grid(xy, patch).to_grid, xy, patch))
        codes = z_order(self._cells)
        self._vertices = codes.argsort(kind="stable")
        self._codes = codes[self._vertices]
        self._tree: list[Boxes] = []

    def keep(self, alive: Bools) -> None:
        """Forgets the vertices that are not `alive`. It must be called before the first search."""
        self._tree.clear()  # so that two trees are never held at once
        kept = where(alive[self._vertices])
        self._vertices, self._codes = self._vertices[kept], self._codes[kept]
        cells = self._cells.take(self._vertices, axis=0)
        self._tree = box_tree(boxes_between(cells, cells))

    def block(self, a: Ints, b: Ints, c: Ints) -> Bools:
        """Returns whether each counter-clockwise or flat triangle abc has another vertex in it or on it."""
        blocked = np.zeros(len(a), np.bool_)
        triangle, vertex = self._near(a, b, c, blocked)
        others = where((vertex != a[triangle]) & (vertex != b[triangle]) & (vertex != c[triangle]))
        triangle, point = triangle[others], self._xy[vertex[others]]
        for tail, head in ((c, a), (a, b), (b, c)):
            inside = where(orient2d(self._xy[tail[triangle]], self._xy[head[triangle]], point) >= 0)
            triangle, point = triangle[inside], point[inside]
        blocked[triangle] = True
        return blocked

    def _near(self, a: Ints, b: Ints, c: Ints, too_crowded: Bools) -> tuple[Ints, Ints]:
        """Returns pairs of a triangle and a vertex in its box. Those it gives up are marked `too_crowded`."""
        corners = [self._cells.take(corner, axis=0) for corner in (a, b, c)]
        low, high = (pick(pick(corners[0], corners[1]), corners[2]) for pick in (np.minimum, np.maximum))
        probes = as_probes(boxes_between(low, high))
        # Only the leaves from `first` to `last` can lie in the box, and on row `top` two nodes cover them.
        first = self._codes.searchsorted(z_order(low))
        last = self._codes.searchsorted(z_order(high), "right") - 1
        top = np.minimum(np.frexp(last - first)[1], len(self._tree) - 1)
        top[last - first <= 2] = -1  # three leaves are the triangle's own corners
        triangle = node = np.zeros(0, np.int64)
        for level in reversed(range(top.max(initial=-1) + 1)):
            new = where(top == level)
            one, other = first[new] >> level, last[new] >> level
            two = where(one != other)
            triangle = np.concatenate([triangle, triangle, new, new[two]])
            node = np.concatenate([2 * node, 2 * node + 1, one, other[two]])
            boxes = self._tree[level].take(node, axis=0)
            kept = where(meet(boxes, probes.take(triangle, axis=0)))
            if level > 1:
                kept = _in_narrow_boxes(kept, triangle, boxes, corners, too_crowded)
            triangle, node = triangle[kept], node[kept]
        return triangle, self._vertices[node]


def _in_narrow_boxes(
    pairs: Ints, triangle: Ints, boxes: Boxes, corners: list[GridCells], too_crowded: Bools
) -> Ints:
    """Returns the pairs that remain once each triangle that meets many nodes gets a narrower box."""
    own = triangle[pairs]
    busy = where(np.bincount(own)[own] > _FEW_NODES)
    if not len(busy):
        return pairs
    near = np.ones(len(pairs), np.bool_)
    a, b, c = (cells.take(own[busy], axis=0) for cells in corners)
    near[busy] = _meets_narrow_box(a, b, c, boxes.take(pairs[busy], axis=0))
    too_crowded |= np.bincount(own[where(near)], minlength=len(too_crowded)) > _MOST_NODES
    return pairs[where(near & ~too_crowded[own])]


def _meets_narrow_box(a: GridCells, b: GridCells, c: GridCells, boxes: Boxes) -> Bools:
    """Returns whether each box meets the space between the line ca and its parallel through b.

    +---------c
    |      .'/      A thin, slanting triangle fills little of its own box,
    |   b' /        but half of the space between the two lines.
    | .' /
    a-'-------+
    """
    start, tip, end = (cells.astype(np.float64).view(np.complex128).ravel() for cells in (a, b, c))
    across = (end - start).conj()
    # Offsets and widths are doubled, which spares halving every box.
    width = np.abs((across * (tip - start)).imag) + 6 * np.abs(across)  # and a cell or two
    left, bottom, minus_right, minus_top = boxes.T
    offset = (
        across.imag * (left - minus_right)
        + across.real * (bottom - minus_top)
        - (across * (start + tip)).imag
    )
    minus_size = np.abs(across.imag) * (left + minus_right) + np.abs(across.real) * (bottom + minus_top)
    near: Bools = np.abs(offset) + minus_size <= width
    return near
