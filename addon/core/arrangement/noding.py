"""Splits edges until they meet only at their ends: iterated snap rounding.

A crossing point is rounded as it will be stored, which bends both edges a little and can make
them cross others. So the changed edges are checked again, until nothing crosses.
"""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from ..base.arrays import XY, Bools, Floats, Ints, changes, distinct, grouped_order, in_pieces, where
from ..base.keys import edge_keys, pack, unpack
from ..model.errors import OutlineError, format_point
from ..model.limits import MAX_CROSSINGS, MAX_POINTS
from ..search.boxes import Grid
from ..search.hubs import find_spokes
from ..search.pairs import EdgeBoxes
from .contacts import NO_CONTACTS, Contacts, crossing_points, find_contacts, nearest_end
from .graph import DistinctEdges, Graph

_GENTLE_PASSES = 6  # ordinary crossings settle sooner, and so never get a wider snap
_MOST_PASSES = 64  # long after the snap radius has stopped growing


def split_at_contacts(graph: Graph, vertex_ring: Ints | None) -> DistinctEdges:
    """Splits the graph's segments in place where they meet, and returns its distinct edges.

    Given the (v,) ring of each vertex, corners of two rings merge if they are within the snap tolerance.
    """
    noder = _Noder(graph)
    edges = graph.distinct_edges()
    contacts = noder.contacts(edges, None)
    if vertex_ring is not None and _merge_close_points(graph, contacts, vertex_ring):
        edges = graph.distinct_edges()
        noder.crossings[:] = 0
        contacts = noder.contacts(edges, None)
    for done in range(_MOST_PASSES):
        if not len(contacts.touched) and not len(contacts.one):
            return edges
        edge, vertex = noder.stops(edges, contacts, done)
        noder.check_segments(edges, edge)
        was_split = np.zeros(len(edges.tails), np.bool_)
        was_split[edge] = was_split[contacts.one] = was_split[contacts.other] = True
        is_fresh = was_split[graph.split(edges, edge, vertex)]
        edges = graph.distinct_edges()
        contacts = noder.contacts(edges, is_fresh[edges.first_segment])
    knot = edges.tails[np.concatenate([contacts.one, contacts.touched, edges.of_segment[:1]])[0]]
    raise OutlineError(
        f"edges near {format_point(graph.points[knot])} cross too densely for the precision of "
        "their coordinates; move the outline closer to its origin, or simplify it",
        points=graph.points[[knot]],
        index=int(graph.planes.shape[graph.patch[knot]]),
    )


def _merge_close_points(graph: Graph, contacts: Contacts, vertex_ring: Ints) -> bool:
    """Merges near corners of two rings into the earlier, moving none twice. Returns whether it did."""
    if not len(contacts.close):
        return False
    apart = where(vertex_ring[contacts.close] != vertex_ring[contacts.close_to])
    one, other = contacts.close[apart], contacts.close_to[apart]
    stand_in = np.arange(len(graph.xy))
    np.minimum.at(stand_in, np.maximum(one, other), np.minimum(one, other))
    chained = where(stand_in[stand_in] != stand_in)
    stand_in[chained] = chained
    graph.redirect(stand_in)
    return len(apart) > 0


def _snap_radius(xy: XY, single: Bools, passes_done: int) -> Floats:
    """Returns how near to an edge an end must be to stand in for each crossing point: under one ulp.

    In float64 the radius grows with each late pass, so that edges which keep crossing are drawn together.
    """
    size = np.maximum(np.abs(xy.real), np.abs(xy.imag))
    float32_ulp = np.spacing(size.astype(np.float32)) * single
    floor = min(2.0**-51 * 4.0 ** max(passes_done - _GENTLE_PASSES, 0), 1.5 * 2.0**-24)
    radius: Floats = np.maximum(0.75 * float32_ulp, floor)
    return radius


def _check_crossings(per_shape: Floats, limit: int) -> None:
    if per_shape.max() > limit:
        raise OutlineError(
            f"its edges cross or touch more than {MAX_CROSSINGS:,} times, which is the limit; "
            "check the order of its points, or fill it in parts",
            index=int(per_shape.argmax()),
        )


class _Noder:
    def __init__(self, graph: Graph) -> None:
        planes = graph.planes
        self.graph = graph
        self.tolerance = planes.tolerance * graph.zoom if planes.tolerance.any() else None
        self.grid = Grid(graph.xy, graph.patch, self.tolerance)
        self.crossings = np.zeros(planes.shape[-1] + 1)  # per shape, so far

    def contacts(self, edges: DistinctEdges, fresh: Bools | None) -> Contacts:
        """Returns the contacts that involve a `fresh` edge, or all of them."""
        graph = self.graph
        patch = graph.patch[edges.tails]
        active = np.arange(len(patch))
        if fresh is not None:
            active = where((np.bincount(patch[fresh], minlength=len(graph.zoom)) > 0)[patch])
            patch, fresh = patch[active], fresh[active]
        if not len(active):
            return NO_CONTACTS
        margin = None
        if self.tolerance is not None:
            scale = self.grid.scale
            margin = np.ceil(self.tolerance[: len(scale)] * scale).astype(np.int64)[patch]
        tails, heads = edges.tails, edges.heads
        if len(active) < len(tails):
            tails, heads = tails[active], heads[active]
        boxes = EdgeBoxes(*self._on_grid(tails, heads), margin, fresh)
        ring = graph.ring[edges.first_segment[active]]
        return self._gather(edges, active, boxes.pairs(ring, lambda: find_spokes(graph.xy, tails, heads)))

    def _on_grid(self, tails: Ints, heads: Ints) -> tuple[XY, XY]:
        placed = in_pieces(self.grid.to_grid, self.graph.xy, self.graph.patch)
        return placed[tails], placed[heads]

    def _gather(self, edges: DistinctEdges, active: Ints, pairs: Iterable[tuple[Ints, Ints]]) -> Contacts:
        found, crossings = [NO_CONTACTS], self.crossings.copy()
        for one, other in pairs:
            contacts = find_contacts(self.graph, edges, active[one], active[other], self.tolerance)
            if contacts is NO_CONTACTS:
                continue
            found.append(contacts)
            # A touching corner is met twice, once for each of its edges.
            crossings += self._per_shape(edges, contacts.one) + self._per_shape(edges, contacts.touched) / 2
            _check_crossings(crossings, MAX_CROSSINGS)
        self.crossings = crossings
        return Contacts(*map(np.concatenate, zip(*found, strict=True))) if found[1:] else NO_CONTACTS

    def check_segments(self, edges: DistinctEdges, edge: Ints) -> None:
        """Refuses to split edges that so many rings share that the pieces would not fit in memory."""
        _check_crossings(self._per_shape(edges, edge, np.bincount(edges.of_segment)[edge]), MAX_POINTS)

    def _per_shape(self, edges: DistinctEdges, edge: Ints, weights: Ints | None = None) -> Floats:
        shape = self.graph.planes.shape[self.graph.patch[edges.tails[edge]]]
        return np.bincount(shape, weights, len(self.crossings)).astype(np.float64)

    def stops(self, edges: DistinctEdges, contacts: Contacts, passes_done: int) -> tuple[Ints, Ints]:
        """Returns pairs of an edge and a vertex that it must pass through, in order along each edge."""
        graph = self.graph
        edge, vertex = contacts.touched, contacts.toucher
        one, other = contacts.one, contacts.other
        if not passes_done and len(edge):
            # Touches first: edges that overlap must become one edge before a crossing bends them.
            waits = np.isin(graph.patch[edges.tails[one]], graph.patch[vertex])
            self.crossings -= self._per_shape(edges, one[waits])
            one, other = one[~waits], other[~waits]
        if len(one):
            order = edge_keys(one, other).argsort()
            more = self._stops_at_crossings(edges, one[order], other[order], passes_done)
            edge, vertex = np.concatenate([edge, more[0]]), np.concatenate([vertex, more[1]])
        between = where((vertex != edges.tails[edge]) & (vertex != edges.heads[edge]))
        edge, vertex = unpack(distinct(pack(edge, vertex)[between]))
        tail = graph.xy[edges.tails[edge]]
        along = ((graph.xy[edges.heads[edge]] - tail).conj() * (graph.xy[vertex] - tail)).real
        order = grouped_order(edge, along)
        if not (changes(edge) | changes(along[order])).all():
            heading = np.sign(graph.rank[edges.heads[edge]] - graph.rank[edges.tails[edge]])
            order = np.lexsort((graph.rank[vertex] * heading, along, edge))
        return edge, vertex[order]

    def _stops_at_crossings(
        self, edges: DistinctEdges, one: Ints, other: Ints, passes_done: int
    ) -> tuple[Ints, Ints]:
        """Returns the stops that uncross pairs of edges: a new point, or an end all but on the other edge."""
        graph = self.graph
        crossings = crossing_points(graph, edges, one, other)
        edge, end, distance = nearest_end(graph.xy, edges, one, other)
        patch = crossings.patch
        radius = _snap_radius(crossings.xy * graph.zoom[patch], graph.planes.single[patch], passes_done)
        by_end, new = where(distance <= radius), where(distance > radius)
        made = graph.add_vertices(crossings.take(new))
        return np.concatenate([edge[by_end], one[new], other[new]]), np.concatenate([end[by_end], made, made])
