"""The arrangement while it is being built: vertices, and the segments of rings between them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import Ints, changes, owners, ring_successors, split_segments, where
from ..base.keys import edge_keys
from ..base.sweep import sweep_ranks
from ..model.planes import Planes
from ..model.rings import Rings
from ..model.vertices import Vertices


class DistinctEdges(NamedTuple):
    """Holds the distinct edges of a graph. Each runs as the first segment along it does."""

    tails: Ints  # (edges,)
    heads: Ints
    first_segment: Ints  # (edges,)
    of_segment: Ints  # (segments,) the edge that each lies along


def segments_of(rings: Rings, planes: Planes) -> tuple[Vertices, Ints, Ints, Ints]:
    """Returns the rings' vertices, and the tail, head and ring of each segment. Lines are not closed."""
    ring = owners(rings.counts)
    patch = rings.patch[ring]
    vertices = Vertices(planes, rings.points, planes.project(rings.points, patch), patch, rings.source)
    tails, heads = np.arange(len(ring)), ring_successors(rings.starts)
    drawn = slice(None) if rings.is_line is None else where((heads > tails) | ~rings.is_line[ring])
    return vertices, tails[drawn], heads[drawn], ring[drawn]


class Graph:
    """Holds segments, ring after ring and each ring's in order. Of equal vertices they use only the first.

    The vertices must come patch by patch. Those that are added later follow at the end.
    """

    def __init__(self, vertices: Vertices, tails: Ints, heads: Ints, ring: Ints) -> None:
        self.planes, self.zoom = vertices.planes, vertices.zoom()
        self.points, self.patch, self._source = vertices.points, vertices.patch, vertices.source
        self.xy = vertices.xy * self.zoom[self.patch]  # under 1 in size
        self.tails, self.heads, self.ring = tails, heads, ring
        self._merge_equal_vertices()

    def vertices(self) -> Vertices:
        """Returns all vertices, also those that no segment uses."""
        source = np.append(self._source, np.full(len(self.xy) - len(self._source), -1))
        xy = self.xy * (1 / self.zoom)[self.patch]
        return Vertices(self.planes, self.points, xy, self.patch, source, self.rank)

    def add_vertices(self, added: Vertices) -> Ints:
        """Returns the vertex that stands for each: itself, or an earlier one that it equals."""
        if not len(added):
            return added.patch
        first = len(self.xy)
        self.points = np.concatenate([self.points, added.points])
        self.xy = np.concatenate([self.xy, added.xy * self.zoom[added.patch]])
        self.patch = np.concatenate([self.patch, added.patch])
        return self._merge_equal_vertices()[first:]

    def _merge_equal_vertices(self) -> Ints:
        self.rank, firsts = sweep_ranks(self.xy, self.patch)
        stand_in = firsts[self.rank]
        if len(firsts) < len(stand_in):
            self.redirect(stand_in)
        return stand_in

    def redirect(self, stand_in: Ints) -> None:
        """Replaces each vertex by its `stand_in`, and drops the segments that are left without length."""
        tails, heads = stand_in[self.tails], stand_in[self.heads]
        kept = where(tails != heads)
        self.tails, self.heads, self.ring = tails[kept], heads[kept], self.ring[kept]

    def distinct_edges(self) -> DistinctEdges:
        segments = np.arange(len(self.tails))
        # A segment can have a double only where an end is left twice, or the next one leads straight back.
        busy = np.bincount(self.tails, minlength=len(self.xy)) > 1
        onward = np.full(len(busy), -1)
        onward[self.tails] = self.heads
        suspects = where(busy[self.tails] | busy[self.heads] | (onward[self.heads] == self.tails))
        if not len(suspects):
            return DistinctEdges(self.tails, self.heads, segments, segments)
        keys = edge_keys(self.tails[suspects], self.heads[suspects])
        order = keys.argsort(kind="stable")
        begins, suspects = changes(keys[order]), suspects[order]
        original = segments.copy()
        original[suspects] = suspects[where(begins)][begins.cumsum() - 1]
        is_first = original == segments
        first = where(is_first)
        return DistinctEdges(self.tails[first], self.heads[first], first, (is_first.cumsum() - 1)[original])

    def split(self, edges: DistinctEdges, edge: Ints, vertex: Ints) -> Ints:
        """Splits every segment along each `edge` at its `vertex`. These come in order from tail to head.

        Returns the edge that each resulting segment is, or is a piece of.
        """
        counts = np.bincount(edge, minlength=len(edges.tails))
        self.tails, self.heads, parent = split_segments(
            self.tails, self.heads, edges.of_segment, edges.tails, counts, vertex
        )
        self.ring = self.ring[parent]
        return edges.of_segment[parent]
