"""A triangle mesh that takes Steiner points in place, many at a time."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import XY, Bools, Floats, Ints, distinct, owners, where
from ...base.halfedges import following, half_edges_of, move_half_edges
from ...base.keys import pack
from ...cdt.flip import flip_rounds
from ...model.triangles import TriMesh
from ...model.vertices import Vertices

FREE = -1
"""The segment of a vertex that was not put on one."""


class Fans(NamedTuple):
    """Holds cavities, each to be replaced by the fan of triangles from one new vertex to its sides."""

    triangles: Ints  # of all cavities
    triangle_vertex: Ints  # the position of each one's new vertex
    sides: Ints  # the half-edges round the cavities
    side_vertex: Ints
    splits: Ints  # the constrained half-edges that new vertices lie on; these are no sides
    split_vertex: Ints

    def only(self, kept: Bools) -> Fans:
        """Returns the fans of the vertices that are kept, with these numbered anew."""
        number = kept.cumsum() - 1
        fields: list[Ints] = []
        for items, vertex in zip(self[::2], self[1::2], strict=True):
            found = where(kept[vertex])
            fields += items[found], number[vertex[found]]
        return Fans(*fields)


class SteinerMesh:
    """Holds the arrays of a TriMesh, with unused room at their ends.

    A *segment* is a constrained edge of the first mesh. Splitting cuts it into subsegments.
    """

    def __init__(self, mesh: TriMesh) -> None:
        vertices = mesh.vertices
        self.planes, self.zoom = vertices.planes, vertices.zoom()
        self.points, self.patch, self.heights = vertices.points, vertices.patch, vertices.heights()
        self.xy = vertices.xy * self.zoom[self.patch]  # under 1 in size
        self.vertex_segment = np.full(len(vertices), FREE)
        self.corners, self.twin, self.labels = mesh.corners.copy(), mesh.twin.copy(), mesh.labels.copy()
        self.vertex_count, self.triangle_count = len(vertices), len(mesh.labels)
        self._edge_count = int(mesh.new_sides(1)[0]) >> 1
        self.edge_segment = np.arange(self._edge_count)  # by subsegment
        self.half_edge_of = np.full(2 * self._edge_count, -1)  # by side; -1 outside a rim
        self._find_sides(np.arange(len(self.twin)))

    def finished(self, source: Ints) -> TriMesh:
        """Returns the mesh as it stands. `source` is that of its first vertices, and the others are new."""
        count, used = self.vertex_count, slice(3 * self.triangle_count)
        points, xy, patch = self.points[:count], self.xy[:count], self.patch[:count]
        source = np.append(source, np.full(count - len(source), -1))
        vertices = Vertices(self.planes, points, xy / self.zoom[patch], patch, source)
        labels = self.labels[: self.triangle_count]
        return TriMesh(vertices, self.corners[used], self.twin[used], labels).sorted_by_patch()

    def placed(self, xy: XY, heights: Floats, patch: Ints) -> tuple[Floats, XY]:
        """Returns the (n, 3) stored points nearest to places above the planes, and their places on those."""
        planes = self.planes
        points = planes.stored(planes.unproject(xy / self.zoom[patch], heights, patch), patch)
        return points, planes.project(points, patch) * self.zoom[patch]

    def insert(self, points: Floats, xy: XY, heights: Floats, patch: Ints, fans: Fans) -> Ints:
        """Returns the changed triangles, sorted, once the vertices are in and the mesh is Delaunay again."""
        first = self.vertex_count
        self.vertex_count += len(xy)
        segments = np.full(len(xy), FREE)
        segments[fans.split_vertex] = self.edge_segment[~self.twin[fans.splits] >> 1]
        self.points, self.xy = _appended(self.points, first, points), _appended(self.xy, first, xy)
        self.heights = _appended(self.heights, first, heights)
        self.patch = _appended(self.patch, first, patch)
        self.vertex_segment = _appended(self.vertex_segment, first, segments)
        triangles = self._fill(fans, first)
        used = slice(3 * self.triangle_count)
        # Spokes are suspect as well as sides, since each cavity was found before its vertex was rounded.
        suspects = np.append(3 * triangles, 3 * triangles + 1)
        flipped = list(flip_rounds(self.xy, self.corners[used], self.twin[used], suspects))
        changed = distinct(np.concatenate([triangles, *(edges // 3 for edges in flipped)]))
        self._find_sides(half_edges_of(changed))
        return changed

    def _fill(self, fans: Fans, first_vertex: int) -> Ints:
        """Returns the triangles made of each cavity's vertex and sides. Each begins with its side."""
        sides, vertex, splits = fans.sides, fans.side_vertex, fans.splits
        tails, heads, labels = self.corners[sides], self.corners[following(sides)], self.labels[sides // 3]
        split_tails, split_heads = self.corners[splits], self.corners[following(splits)]
        first_halves, second_halves = self._halved(splits, fans.split_vertex)
        triangles = self._slots(fans)
        ab = 3 * triangles
        move_half_edges(self.twin, sides, ab)
        self.corners[ab], self.corners[ab + 1], self.corners[ab + 2] = tails, heads, first_vertex + vertex
        self.labels[triangles] = labels

        # The spokes pair up by their outer ends. Those along a split edge are its halves.
        arriving, leaving = pack(vertex, heads), pack(vertex, tails)
        inward, outward = arriving.argsort(), leaving.argsort()
        first = arriving[inward].searchsorted(pack(fans.split_vertex, split_tails))
        second = leaving[outward].searchsorted(pack(fans.split_vertex, split_heads))
        inward, outward = ab[inward] + 1, ab[outward] + 2
        self.twin[inward[first]], self.twin[outward[second]] = ~first_halves, ~second_halves
        inward, outward = np.delete(inward, first), np.delete(outward, second)
        self.twin[inward], self.twin[outward] = outward, inward
        return triangles

    def _halved(self, splits: Ints, vertex: Ints) -> tuple[Ints, Ints]:
        """Returns the sides of each half-edge's first and second half. One half is a new subsegment."""
        old = ~self.twin[splits]
        vertices = distinct(vertex)
        rank = vertices.searchsorted(vertex)
        segments = np.empty_like(vertices)
        segments[rank] = self.edge_segment[old >> 1]
        count = self._edge_count
        self._edge_count += len(vertices)
        self.edge_segment = _appended(self.edge_segment, count, segments)
        self.half_edge_of = _appended(self.half_edge_of, 2 * count, np.full(2 * len(vertices), -1))
        new = 2 * (count + rank) + (old & 1)
        return np.where(old & 1, new, old), np.where(old & 1, old, new)

    def _slots(self, fans: Fans) -> Ints:
        """Returns a triangle for each side, from its own cavity first, so no batch changes an order."""
        count, sides = self.triangle_count, len(fans.sides)
        self.triangle_count += sides - len(fans.triangles)
        added = np.arange(count, self.triangle_count)
        self.labels = _appended(self.labels, count, added)
        self.corners = _appended(self.corners, 3 * count, added.repeat(3))
        self.twin = _appended(self.twin, 3 * count, added.repeat(3))
        extra = np.bincount(fans.side_vertex) - np.bincount(fans.triangle_vertex)
        order = np.append(fans.triangle_vertex, owners(extra)).argsort(kind="stable")
        slots = np.empty(sides, np.int64)
        slots[fans.side_vertex.argsort(kind="stable")] = np.append(fans.triangles, added)[order]
        return slots

    def _find_sides(self, edges: Ints) -> None:
        edges = edges[where(self.twin[edges] < 0)]
        self.half_edge_of[~self.twin[edges]] = edges


def _appended(array: NDArray[Any], used: int, more: NDArray[Any]) -> NDArray[Any]:
    """Returns the array with `more` after its first `used` rows: itself if it has room, or a larger copy."""
    end = used + len(more)
    if end > len(array):
        room = np.empty((end + end // 2 - used, *array.shape[1:]), array.dtype)
        array = np.concatenate([array[:used], room])
    array[used:end] = more
    return array
