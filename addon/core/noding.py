"""Split edges until they meet only at their ends.

A crossing point is rounded as it will be stored, which bends both edges a little and can make
them cross others. So the changed edges are checked again, until nothing crosses.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .arrays import XY, Bools, Floats, Ints, changes, distinct, grouped_order, where
from .boxes import Grid
from .contacts import NO_CONTACTS, Contacts, crossing_points, find_contacts, nearest_end
from .errors import OutlineError, place
from .graph import Edges, Graph
from .halfedges import edge_keys
from .hubs import find_spokes
from .limits import MAX_CROSSINGS
from .pairs import CrowdedError, EdgeBoxes
from .surface import Planes

_GENTLE_PASSES = 6
_MOST_PASSES = 64


def split_at_contacts(graph: Graph, planes: Planes, zoom: Floats, vertex_ring: Ints) -> Edges:
    """Change the graph in place, and return its distinct edges. `graph.xy` is projected, times `zoom`."""
    blur = planes.tolerance * zoom if planes.tolerance.any() else None
    noder = _Noder(
        graph, planes, zoom, blur, Grid(graph.xy, graph.patch, blur), np.zeros(planes.shape[-1] + 1)
    )
    edges, fresh = graph.distinct_edges(), None
    contacts = noder.contacts(edges, fresh)
    if _merge_close_points(graph, contacts, vertex_ring):
        edges = graph.distinct_edges()
        noder.crossings[:] = 0
        contacts = noder.contacts(edges, fresh)
    for done in range(_MOST_PASSES):
        if not len(contacts.touched) and not len(contacts.one):
            return edges
        edge, vertex = noder.stops(edges, contacts, done)
        was_split = np.zeros(len(edges.tails), np.bool_)
        was_split[edge] = was_split[contacts.one] = was_split[contacts.other] = True
        piece_is_fresh = was_split[graph.split(edges, edge, vertex)]
        edges = graph.distinct_edges()
        fresh = piece_is_fresh[edges.first_piece]
        contacts = noder.contacts(edges, fresh)
    knot = edges.tails[np.concatenate([contacts.one, contacts.touched, edges.of_piece[:1]])[0]]
    raise OutlineError(
        f"edges near {place(graph.points[knot])} cross too densely for the precision of their coordinates; "
        "move the outline closer to its origin, or simplify it",
        points=graph.points[[knot]],
        index=int(planes.shape[graph.patch[knot]]),
    )


def _merge_close_points(graph: Graph, contacts: Contacts, vertex_ring: Ints) -> bool:
    """Where two rings have all but the same corner, keep the earlier. No point moves twice."""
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


def _rounding_reach(xy: XY, single: Bools, passes_done: int) -> Floats:
    """How far storing each crossing point can move it. A knot that lasts is pulled ever tighter."""
    size = np.maximum(np.abs(xy.real), np.abs(xy.imag))
    float32_step = np.spacing(size.astype(np.float32)) * single
    floor = min(2.0**-51 * 4.0 ** max(passes_done - _GENTLE_PASSES, 0), 1.5 * 2.0**-24)
    reach: Floats = np.maximum(0.75 * float32_step, floor)
    return reach


@dataclass
class _Noder:
    graph: Graph
    planes: Planes
    zoom: Floats
    blur: Floats | None
    grid: Grid
    crossings: Floats  # per shape, so far

    def contacts(self, edges: Edges, fresh: Bools | None) -> Contacts:
        graph = self.graph
        patch = graph.patch[edges.tails]
        active = np.arange(len(patch))
        if fresh is not None:
            active = where((np.bincount(patch[fresh], minlength=len(self.zoom)) > 0)[patch])
            patch, fresh = patch[active], fresh[active]
        if not len(active):
            return NO_CONTACTS
        placed = self.grid.place(graph.xy, graph.patch)
        margin = None if self.blur is None else np.ceil(self.blur * self.grid.scale).astype(np.int64)[patch]
        tails, heads = edges.tails[active], edges.heads[active]
        boxes = EdgeBoxes(placed[tails], placed[heads], margin, fresh)
        try:
            return self._gather(edges, active, boxes.upright_pairs())
        except CrowdedError:
            ring, spokes = graph.ring[edges.first_piece[active]], find_spokes(graph.xy, tails, heads)
            return self._gather(edges, active, boxes.oriented_pairs(ring, spokes))

    def _gather(self, edges: Edges, active: Ints, pairs: Iterator[tuple[Ints, Ints]]) -> Contacts:
        found, crossings = [NO_CONTACTS], self.crossings.copy()
        for one, other in pairs:
            contacts = find_contacts(self.graph, edges, active[one], active[other], self.blur)
            if contacts is NO_CONTACTS:
                continue
            found.append(contacts)
            # A touching corner is met twice, once for each of its edges.
            crossings += self._per_shape(edges, contacts.one) + self._per_shape(edges, contacts.touched) / 2
            if crossings.max() > MAX_CROSSINGS:
                raise OutlineError(
                    f"its edges cross or touch more than {MAX_CROSSINGS:,} times, which is the limit; "
                    "check the order of its points, or fill it in parts",
                    index=int(crossings.argmax()),
                )
        self.crossings = crossings
        return Contacts(*map(np.concatenate, zip(*found, strict=True))) if found[1:] else NO_CONTACTS

    def _per_shape(self, edges: Edges, edge: Ints) -> Ints:
        return np.bincount(
            self.planes.shape[self.graph.patch[edges.tails[edge]]], minlength=len(self.crossings)
        )

    def stops(self, edges: Edges, contacts: Contacts, passes_done: int) -> tuple[Ints, Ints]:
        """Edges, and the vertices that they must pass through, in order along each."""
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
            more = self._part(edges, one[order], other[order], passes_done)
            edge, vertex = np.concatenate([edge, more[0]]), np.concatenate([vertex, more[1]])
        keys = distinct(
            (edge << 32 | vertex)[where((vertex != edges.tails[edge]) & (vertex != edges.heads[edge]))]
        )
        edge, vertex = keys >> 32, keys & (2**32 - 1)
        tail = graph.xy[edges.tails[edge]]
        progress = ((graph.xy[edges.heads[edge]] - tail).conj() * (graph.xy[vertex] - tail)).real
        order = grouped_order(edge, progress)
        if not (changes(edge) | changes(progress[order])).all():
            heading = np.sign(graph.rank[edges.heads[edge]] - graph.rank[edges.tails[edge]])
            order = np.lexsort((graph.rank[vertex] * heading, progress, edge))
        return edge, vertex[order]

    def _part(self, edges: Edges, one: Ints, other: Ints, passes_done: int) -> tuple[Ints, Ints]:
        """Stops that part crossing edges: a new point, or an end that is within rounding of the other."""
        graph = self.graph
        points = crossing_points(graph, self.planes, edges, one, other)
        patch = graph.patch[edges.tails[one]]
        xy = self.planes.project(points, patch) * self.zoom[patch]
        edge, end, distance = nearest_end(graph.xy, edges, one, other)
        step = _rounding_reach(xy, self.planes.single[patch], passes_done)
        by_end, new = where(distance <= step), where(distance > step)
        first_new = len(graph.xy)
        graph.add_points(points.take(new, axis=0), xy[new], patch[new])
        made = graph.merge_equal_points()[first_new:]
        return np.concatenate([edge[by_end], one[new], other[new]]), np.concatenate([end[by_end], made, made])
