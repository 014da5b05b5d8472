r"""Divides quads into grids, and triangles into three quads each, so that they meet vertex to vertex.

+--+--+--+       +        Faces are rows of four vertices, and a triangle's last is -1. Half-edge `h`
+--+--+--+      /_\       leaves corner `h % 4` of face `h // 4`. All the edges of an edge ring are cut
+--+--+--+     /_|_\      into as many pieces, and those of a triangle into two.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Bools, Floats, Ints, owners, ranges, starts_of, where
from ...base.connectivity import components
from ...base.halfedges import pair_up

# A triangle's corners, the middles of its sides, and its centre; then the quad at each corner.
_TRIANGLE = np.array([[6, 0, 0], [0, 6, 0], [0, 0, 6], [3, 3, 0], [0, 3, 3], [3, 0, 3], [2, 2, 2]]) / 6
_THIRDS = np.array([[0, 3, 6, 5], [1, 4, 6, 3], [2, 5, 6, 4]])


def heads_in(faces: Ints) -> Ints:
    """Returns the (f, 4) vertex at which each half-edge ends."""
    heads = np.roll(faces, -1, axis=1)
    triangles = where(faces[:, 3] < 0)
    heads[triangles, 2], heads[triangles, 3] = faces[triangles, 0], -1
    return heads


def twins_in(faces: Ints) -> Ints:
    """Returns the (4f,) twin of each half-edge, or -1."""
    edges, twin = where(faces.ravel() >= 0), np.full(faces.size, -1)
    twin[edges] = np.append(edges, -1)[pair_up(faces.ravel()[edges], heads_in(faces).ravel()[edges])]
    return twin


def ring_pieces(faces: Ints, twin: Ints, wanted: Ints) -> Ints:
    """Returns for each half-edge the most of the (4f,) `wanted` pieces in its edge ring."""
    # A quad has two nodes, one for each pair of opposite sides. A triangle's sides all have one.
    edges = np.arange(faces.size)
    node = (edges >> 2 << 1) + (edges & 1) * (faces[:, 3] >= 0).repeat(4)
    inner = where(twin > edges)
    ring = components(2 * len(faces), node[inner], node[twin[inner]])[node]
    most = np.ones(2 * len(faces), np.int64)
    some = where((wanted > 1) & (faces.ravel() >= 0))
    np.maximum.at(most, ring[some], wanted[some])
    most[ring[4 * where(faces[:, 3] < 0)]] = 2
    pieces: Ints = most[ring]
    return pieces


class Subdivision:
    """Holds the quads that faces are divided into, in order. Each face has *points* of its own."""

    def __init__(self, faces: Ints, twin: Ints, pieces: Ints, vertex_count: int) -> None:
        """Divides the faces, given the (4f,) pieces of each half-edge. New vertices follow the others."""
        self._faces, self._pieces = faces, pieces
        self._is_triangle = is_triangle = faces[:, 3] < 0
        across, up = pieces[::4], pieces[1::4]
        counts = np.where(is_triangle, 7, (across + 1) * (up + 1))
        self._owner = owner = owners(counts)
        first = starts_of(counts)
        index = np.arange(first[-1]) - first[owner]
        n, m = across[owner], up[owner]
        j, i = np.divmod(index, n + 1)
        self._thirds = thirds = where(is_triangle[owner])
        self._third = index[thirds]
        self._shares = (n - i) / n, i / n, (m - j) / m, j / m

        # The half-edge that each point lies on, and how many pieces along it.
        side = np.select([(j == 0) & (i < n), (i == n) & (j < m), (j == m) & (i > 0), i == 0], range(4), -1)
        step = np.choose(side, [i, j, n - i, m - j], mode="wrap")
        side[thirds], step[thirds] = np.where(self._third < 6, self._third % 3, -1), self._third // 3
        outer, inner = where(side >= 0), where(side < 0)
        edge, step = 4 * owner[outer] + side[outer], step[outer]
        leads = (twin < np.arange(len(twin))) & (faces.ravel() >= 0)
        on_edge = vertex_count + starts_of((pieces - 1) * leads)
        between = np.where(leads[edge], on_edge[edge] + step, on_edge[twin[edge]] + pieces[edge] - step) - 1
        self._vertex = np.empty(len(owner), np.int64)
        self._vertex[outer] = np.where(step == 0, faces.ravel()[edge], between)
        self._vertex[inner] = on_edge[-1] + np.arange(len(inner))
        self._old, self.vertex_count = vertex_count, int(on_edge[-1]) + len(inner)

        sizes = np.where(is_triangle, 3, across * up)
        self._first, self.face = starts_of(sizes), owners(sizes)  # `face` is that of each quad
        index, n = np.arange(len(self.face)) - self._first[self.face], across[self.face]
        low = first[self.face] + index + index // n
        self._points = np.stack([low, low + 1, low + n + 2, low + n + 1], axis=1)
        thirds = where(is_triangle[self.face])
        self._points[thirds] = first[self.face[thirds], None] + _THIRDS[index[thirds]]
        self.quads = self._vertex[self._points]

    def ease(self, is_eased: Bools) -> None:
        """Crowds the rows of these (f,) quads toward their first side, as the squares of even shares."""
        left, right, low, high = self._shares
        high = np.where(is_eased[self._owner], high**2, high)
        self._shares = left, right, np.where(is_eased[self._owner], 1 - high, low), high

    def at_corners(self, values: NDArray[Any]) -> NDArray[Any]:
        """Returns (f, 4) values blended to the (q, 4) corners. Both sides of an edge get the same bits."""
        found: NDArray[Any] = self._blended(values, np.arange(len(self._owner)))[self._points]
        return found

    def at_vertices(self, values: NDArray[Any]) -> NDArray[Any]:
        """Returns (v,) values, followed by their blends at the new vertices."""
        return np.append(values, self._blended(values[self._faces], self._new_points()))

    def inherited(self, values: NDArray[Any]) -> NDArray[Any]:
        """Returns (v,) values, followed for each new vertex by that of a corner of its face."""
        return np.append(values, values[self._faces[self._owner[self._new_points()], 0]])

    def pieces_of(self, edges: Ints) -> tuple[Ints, Ints, Ints]:
        """Returns the half-edges that these are cut into, which each is a piece of, and which piece."""
        whole = owners(self._pieces[edges])
        step, face, side = ranges(0 * edges, self._pieces[edges]), edges[whole] >> 2, edges[whole] & 3
        n, m = self._pieces[4 * face], self._pieces[4 * face + 1]
        quad = np.choose(side, [step, step * n + n - 1, n * m - 1 - step, (m - 1 - step) * n])
        within = np.where(self._is_triangle[face], 4 * ((side + step) % 3) + 3 * step, 4 * quad + side)
        return 4 * self._first[face] + within, whole, step

    def _new_points(self) -> Ints:
        point = np.empty(self.vertex_count, np.int64)
        point[self._vertex] = np.arange(len(self._vertex))
        return point[self._old :]

    def _blended(self, values: NDArray[Any], points: Ints) -> NDArray[Any]:
        a, b, c, d = values.take(self._owner[points], axis=0).T
        left, right, low, high = (each[points] for each in self._shares)
        found = _mixed(_mixed(a, b, left, right), _mixed(d, c, left, right), low, high)
        thirds = where(self._is_triangle[self._owner[points]])
        weights = _TRIANGLE[self._third[self._thirds.searchsorted(points[thirds])]].T
        a, b, c = a[thirds], b[thirds], c[thirds]
        found[thirds] = np.where((a == b) & (a == c), a, a * weights[0] + b * weights[1] + c * weights[2])
        return found


def _mixed(one: NDArray[Any], other: NDArray[Any], share: Floats, rest: Floats) -> NDArray[Any]:
    """Returns the blend, which is exact at both ends and between equal values."""
    return np.where(one == other, one, one * share + other * rest)
