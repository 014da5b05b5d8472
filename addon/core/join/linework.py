"""Polylines as segments between shared vertices, and the graph that they form."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..base import connectivity
from ..base.arrays import (
    Bools,
    Floats,
    Ints,
    changes,
    inverse,
    mirrored,
    owners,
    ranges,
    split_segments,
    starts_of,
    where,
)
from ..base.keys import edge_keys
from ..base.vectors import dots, in_3d, norms
from ..model.outline import Outline
from ..model.tolerances import POINT_WELD

_AUTOMATIC_GAP = 1e-3  # of the outline's diagonal: about a pixel when it fills the screen
SMALL = 1 / 20  # of a segment's length: moving its end by less leaves its shape alone


class Lengths(NamedTuple):
    """Holds the lengths that joining goes by. All but `unit` are in units of `unit`."""

    unit: float  # a power of two near the largest coordinate, so that no product overflows
    size: float  # the diagonal of the bounding box
    gap: float
    ulp: float  # a rounding step of the largest coordinate

    @classmethod
    def of(cls, points: Floats, gap: float, widest_gap: float = math.inf) -> Lengths:
        """Returns the lengths for an outline's points. A `gap` of 0 is automatic, up to `widest_gap`."""
        unit = float(np.ldexp(1.0, np.frexp(float(np.abs(points).max()))[1]))
        low, high = (bound.astype(np.float64) / unit for bound in (points.min(axis=0), points.max(axis=0)))
        size = float(np.linalg.norm(high - low))
        ulp = float(np.maximum(high, -low)[high > low].max(initial=0)) * float(np.finfo(points.dtype).eps)
        automatic = min(_AUTOMATIC_GAP * size, widest_gap / unit)
        return cls(unit, size, min(gap / unit, 2 * size) if gap else automatic, ulp)

    @property
    def reach(self) -> float:
        """Returns the gap with a margin, so that one drawn exactly as wide still closes after rounding."""
        return self.gap * (1 + 1e-6) + self.ulp

    @property
    def depth(self) -> float:
        """Returns how far one line may pass above another, and still cross it."""
        return min(self.gap, _AUTOMATIC_GAP * self.size) + 2 * self.ulp

    def tolerance(self, lengths: Floats) -> Floats:
        """Returns the snap tolerance of segments with these lengths. Short ones get less, to keep detail."""
        weld = min(self.gap, POINT_WELD * self.size)
        tolerance: Floats = np.maximum(
            np.minimum(weld, SMALL * lengths), np.minimum(2 * self.ulp, lengths / 3)
        )
        return tolerance


@dataclass
class Linework:
    """Holds segments in the order in which they were drawn, copies included. A vertex never moves."""

    lengths: Lengths
    dtype: np.dtype[np.floating]  # new points are rounded to it
    points: Floats  # (v, 3) float64, in units of `lengths.unit`
    source: Ints  # (v,) index into the outline's points, -1 for a new point
    mended: Bools  # (v,) a gap was closed here
    tails: Ints  # (segments,)
    heads: Ints
    polyline: Ints  # (segments,)
    tolerance: Floats  # (segments,) a piece of a segment keeps that of the whole

    @classmethod
    def of(cls, outline: Outline, polylines: Ints, closed: Bools, lengths: Lengths) -> Linework:
        """Returns the line work of some polylines, each `closed` or not, with one vertex for equal points."""
        firsts, counts = outline.starts[polylines], np.diff(outline.starts)[polylines]
        source, starts = ranges(firsts, counts + closed), starts_of(counts + closed)
        source[starts[1:][closed] - 1] = firsts[closed]
        points = in_3d(outline.points.take(source, axis=0).astype(np.float64)) / lengths.unit
        order = np.lexsort(points.T)
        new = np.logical_or.reduce([changes(column[order]) for column in points.T])
        vertex = order[where(new)][new.cumsum() - 1][inverse(order)]
        polyline = polylines.repeat(counts + closed)
        kept = where((polyline[1:] == polyline[:-1]) & (vertex[1:] != vertex[:-1]))
        tails, heads = vertex[kept], vertex[kept + 1]
        tolerance = lengths.tolerance(norms(points[heads] - points[tails]))
        mended = np.zeros(len(points), np.bool_)
        dtype = outline.points.dtype
        return cls(lengths, dtype, points, source, mended, tails, heads, polyline[kept], tolerance)

    @cached_property
    def graph(self) -> LineGraph:
        _, first, edge = np.unique(edge_keys(self.tails, self.heads), return_index=True, return_inverse=True)
        order = first.argsort()
        first = first[order]
        vertex = np.stack([self.tails[first], self.heads[first]], axis=1).ravel()
        return LineGraph(self.points, vertex, first, inverse(order)[edge])

    def with_points(self, points: Floats) -> tuple[Linework, Ints]:
        """Returns the line work with new vertices at (k, 3) points, rounded as stored, and their numbers."""
        more = replace(
            self,
            points=np.concatenate([self.points, points.astype(self.dtype)]),
            source=np.append(self.source, np.full(len(points), -1)),
            mended=np.append(self.mended, np.zeros(len(points), np.bool_)),
        )
        return more, np.arange(len(self.points), len(more.points))

    def merged(self, stand_in: Ints) -> Linework:
        """Returns the line work with each vertex replaced by its stand-in, less segments without length."""
        mended = self.mended.copy()
        mended[stand_in[self.mended]] = True
        tails, heads = stand_in[self.tails], stand_in[self.heads]
        kept = where(tails != heads)
        return replace(self._copies(kept, tails[kept], heads[kept]), mended=mended)

    def split(self, edge: Ints, stop: Ints) -> Linework:
        """Returns the line work with all the segments along each `edge` split at the vertex `stop`."""
        graph = self.graph
        tail, head = self.points[graph.tails[edge]], self.points[graph.heads[edge]]
        stop = stop[np.lexsort((stop, dots(self.points[stop] - tail, head - tail), edge))]
        per_edge = np.bincount(edge, minlength=len(graph.tails))
        tails, heads, parent = split_segments(self.tails, self.heads, graph.edge, graph.tails, per_edge, stop)
        kept = where(tails != heads)
        return self._copies(parent[kept], tails[kept], heads[kept])

    def extended(self, segment: Ints, end: Ints, target: Ints) -> Linework:
        """Returns the line work with each `segment` carried on from its vertex `end` to `target`."""
        onward = self.heads[segment] == end
        tails = np.append(self.tails, np.where(onward, end, target))
        heads = np.append(self.heads, np.where(onward, target, end))
        return self._copies(np.append(np.arange(len(self.tails)), segment), tails, heads)

    def mended_at(self, vertices: Ints) -> Linework:
        """Returns the line work with a closed gap counted at each of the vertices."""
        mended = self.mended.copy()
        mended[vertices] = True
        return replace(self, mended=mended)

    def _copies(self, parent: Ints, tails: Ints, heads: Ints) -> Linework:
        polyline, tolerance = self.polyline[parent], self.tolerance[parent]
        return replace(self, tails=tails, heads=heads, polyline=polyline, tolerance=tolerance)


@dataclass
class LineGraph:
    """Holds the distinct edges of line work.

    Edge `e` has the half-edges `2e`, as it was first drawn, and `2e + 1`, the way back.
    """

    points: Floats  # (v, 3)
    vertex: Ints  # (2 * edges,) the vertex that each half-edge leaves
    segment: Ints  # (edges,) the first segment along each
    edge: Ints  # (segments,) the edge that each lies along

    @property
    def tails(self) -> Ints:
        return self.vertex[::2]

    @property
    def heads(self) -> Ints:
        return self.vertex[1::2]

    @cached_property
    def degree(self) -> Ints:
        """Returns the number of edges at each vertex."""
        return np.bincount(self.vertex, minlength=len(self.points))

    @cached_property
    def lengths(self) -> Floats:
        return norms(self.points[self.heads] - self.points[self.tails])

    def headings(self, half_edges: Ints) -> Floats:
        """Returns the (k, 3) unit direction of each half-edge."""
        steps = self.points[self.vertex[half_edges ^ 1]] - self.points[self.vertex[half_edges]]
        headings: Floats = steps / np.maximum(self.lengths[half_edges >> 1], 1e-300)[:, None]
        return headings

    @cached_property
    def chains(self) -> Walks:
        """Returns every edge once, in the longest walks that pass only vertices of degree two."""
        return Walks(*connectivity.chains(self.vertex))

    def chains_among(self, edges: Ints) -> Walks:
        """Returns the chains of the subgraph that has only these edges."""
        half_edges = both_ways(edges)
        order, starts = connectivity.chains(self.vertex[half_edges])
        return Walks(half_edges[order], starts)


@dataclass
class Walks:
    """Holds walks of half-edges, each of which leaves from the vertex where the last one arrived."""

    half_edges: Ints
    starts: Ints  # (walks + 1,)

    @cached_property
    def edges(self) -> Ints:
        return self.half_edges >> 1

    @cached_property
    def owner(self) -> Ints:
        """Returns the walk that each place in `half_edges` belongs to."""
        return owners(np.diff(self.starts))

    @cached_property
    def ends(self) -> Ints:
        """Returns the (walks, 2) half-edges that lead into each walk from its two ends."""
        return np.stack([self.half_edges[self.starts[:-1]], self.half_edges[self.starts[1:] - 1] ^ 1], axis=1)

    def lengths(self, graph: LineGraph) -> Floats:
        return np.bincount(self.owner, graph.lengths[self.edges], len(self.starts) - 1)

    def as_drawn(self, graph: LineGraph, group: Ints) -> Walks:
        """Returns the walks, with each (walks,) `group` turned the way that most of its length was drawn."""
        lengths = graph.lengths[self.edges]
        backward = np.bincount(group[self.owner], np.where(self.half_edges & 1, lengths, -lengths)) > 0
        turned, places = backward[group[self.owner]], np.arange(len(self.half_edges))
        return Walks(self.half_edges[np.where(turned, mirrored(self.starts), places)] ^ turned, self.starts)


def both_ways(edges: Ints) -> Ints:
    """Returns the two half-edges of each edge: [3, 5] -> [6, 7, 10, 11]."""
    return np.stack([2 * edges, 2 * edges + 1], axis=1).ravel()
