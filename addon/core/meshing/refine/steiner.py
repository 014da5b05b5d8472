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
    """Cavities, each to be replaced by the fan of triangles from one new vertex to its walls."""

    triangles: Ints  # of all cavities
    triangle_vertex: Ints  # the position of each one's new vertex
    walls: Ints  # the half-edges round the cavities
    wall_vertex: Ints
    splits: Ints  # the constrained half-edges that new vertices lie on; these are no walls
    split_vertex: Ints

    def only(self, kept: Bools) -> Fans:
        """The fans of the vertices that have a flag, with these numbered anew."""
        number = kept.cumsum() - 1
        fields: list[Ints] = []
        for items, vertex in zip(self[::2], self[1::2], strict=True):
            found = where(kept[vertex])
            fields += items[found], number[vertex[found]]
        return Fans(*fields)


class SteinerMesh:
    """The arrays of a TriMesh, with unused room at their ends.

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
        """The mesh as it is now. `source` is that of its first vertices, and the others are new points."""
        count, triangles = self.vertex_count, self.triangle_count
        patch = self.patch[:count]
        source = np.append(source, np.full(count - len(source), -1))
        vertices = Vertices(
            self.planes, self.points[:count], self.xy[:count] / self.zoom[patch], patch, source
        )
        used = slice(3 * triangles)
        return TriMesh(
            vertices, self.corners[used], self.twin[used], self.labels[:triangles]
        ).sorted_by_patch()

    def placed(self, xy: XY, heights: Floats, patch: Ints) -> tuple[Floats, XY]:
        """The (n, 3) stored points nearest to places above the planes, and where those lie on the planes."""
        planes = self.planes
        points = planes.stored(planes.unproject(xy / self.zoom[patch], heights, patch), patch)
        return points, planes.project(points, patch) * self.zoom[patch]

    def insert(self, points: Floats, xy: XY, heights: Floats, patch: Ints, fans: Fans) -> Ints:
        """Add the vertices, and flip back to Delaunay. Returns the changed triangles, sorted."""
        first = self.vertex_count
        self.vertex_count += len(xy)
        segments = np.full(len(xy), FREE)
        segments[fans.split_vertex] = self.edge_segment[~self.twin[fans.splits] >> 1]
        self.points, self.xy = _appended(self.points, first, points), _appended(self.xy, first, xy)
        self.heights, self.patch = (
            _appended(self.heights, first, heights),
            _appended(self.patch, first, patch),
        )
        self.vertex_segment = _appended(self.vertex_segment, first, segments)
        triangles = self._fill(fans, first)
        used = slice(3 * self.triangle_count)
        # Spokes are suspect as well as walls, since each cavity was found before its vertex was rounded.
        suspects = np.append(3 * triangles, 3 * triangles + 1)
        flipped = list(flip_rounds(self.xy, self.corners[used], self.twin[used], suspects))
        changed = distinct(np.concatenate([triangles, *(edges // 3 for edges in flipped)]))
        self._find_sides(half_edges_of(changed))
        return changed

    def _fill(self, fans: Fans, first_vertex: int) -> Ints:
        """Make a triangle of each wall and its vertex, beginning with the wall. Returns the triangles."""
        walls, vertex, splits = fans.walls, fans.wall_vertex, fans.splits
        tails, heads, labels = self.corners[walls], self.corners[following(walls)], self.labels[walls // 3]
        split_tails, split_heads = self.corners[splits], self.corners[following(splits)]
        first_halves, second_halves = self._halved(splits, fans.split_vertex)
        triangles = self._slots(fans)
        ab = 3 * triangles
        move_half_edges(self.twin, walls, ab)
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
        """The sides of the first and the second half of each half-edge. One half is a new subsegment."""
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
        """A triangle for each wall: those of its own cavity, so that no batch changes a shape's order."""
        count, walls = self.triangle_count, len(fans.walls)
        self.triangle_count += walls - len(fans.triangles)
        added = np.arange(count, self.triangle_count)
        self.labels = _appended(self.labels, count, added)
        self.corners = _appended(self.corners, 3 * count, added.repeat(3))
        self.twin = _appended(self.twin, 3 * count, added.repeat(3))
        extra = np.bincount(fans.wall_vertex) - np.bincount(fans.triangle_vertex)
        order = np.append(fans.triangle_vertex, owners(extra)).argsort(kind="stable")
        slots = np.empty(walls, np.int64)
        slots[fans.wall_vertex.argsort(kind="stable")] = np.append(fans.triangles, added)[order]
        return slots

    def _find_sides(self, edges: Ints) -> None:
        edges = edges[where(self.twin[edges] < 0)]
        self.half_edge_of[~self.twin[edges]] = edges


def _appended(array: NDArray[Any], used: int, more: NDArray[Any]) -> NDArray[Any]:
    """The array with `more` after its first `used` rows: itself if it has room, or else a larger copy."""
    end = used + len(more)
    if end > len(array):
        array = np.concatenate(
            [array[:used], np.empty((end + end // 2 - used, *array.shape[1:]), array.dtype)]
        )
    array[used:end] = more
    return array
