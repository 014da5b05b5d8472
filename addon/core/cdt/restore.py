"""Puts the corners that `coarsen` took back into a mesh, a round at a time.

Each corner adds one triangle: an ear is glued on, and a dent is cut out of what paved it.
A half-edge on the boundary has as its twin `~edge`, the complement of its edge's number, which is
how a corner finds its place.
"""

from __future__ import annotations

from functools import partial

import numpy as np

from ..base.arrays import XY, Bools, Ints, chunks, distinct, starts_of, where
from ..base.connectivity import components
from ..base.halfedges import following, half_edges_of, link, others, preceding, split_half_edges
from ..base.predicates import orient2d
from .coarsen import Round, TakenCorners
from .flip import flip_edges, flip_once
from .mountains import clip_mountains

_MOST_SLOTS = 1 << 15  # that are refilled at once, to stay in the processor's cache


class GrowingMesh:
    """Holds the corners and twins of a triangulation that grows to have `edge_count` boundary edges."""

    def __init__(self, xy: XY, rank: Ints, edge_count: int, has_inner_edges: bool) -> None:
        self._xy, self._clip = xy, partial(clip_mountains, xy, rank, has_inner_edges=has_inner_edges)
        self._half_edge_of = np.empty(edge_count, np.int64)
        self.corners = self.twin = np.zeros(0, np.int64)
        self._used = 0

    def start(self, tails: Ints, heads: Ints, edges: Ints) -> None:
        """Triangulates the coarsest outline: the `edges` that remain, with their ends."""
        corners = self._clip(tails, heads)
        twin, along = link(corners, tails, heads)
        twin[along] = ~edges
        flip_edges(self._xy, corners, twin)
        room = np.empty(3 * (len(self._half_edge_of) - len(edges)), np.int64)
        self.corners, self.twin = np.append(corners, room), np.append(twin, room)
        self._used = len(twin)

    def restore(self, taken: Round) -> None:
        """Brings back the corners of the latest round that is still missing, and flips to Delaunay."""
        self._find_boundary()
        suspects = [self._glue(taken.ears)]
        dents = taken.dents
        if len(dents.edge):
            # Most dents reach only one or two triangles, and need no search for a new filling.
            shallow, crossed = self._shallow(dents)
            suspects.append(self._split(dents.take(where(shallow))))
            suspects.append(flip_once(self.corners, self.twin, self.twin[crossed]))
            if not shallow.all():
                self._find_boundary(np.concatenate(suspects[-2:]))
                suspects.append(self._carve(dents.take(where(~shallow))))
        inner = np.concatenate([edges[where(self.twin[edges] >= 0)] for edges in suspects])
        flip_edges(self._xy, self.corners[: self._used], self.twin[: self._used], inner)

    def _find_boundary(self, among: Ints | None = None) -> None:
        boundary = where(self.twin[: self._used] < 0) if among is None else among[where(self.twin[among] < 0)]
        self._half_edge_of[~self.twin[boundary]] = boundary

    def _glue(self, ears: TakenCorners) -> Ints:
        """Adds the triangle avb outside each boundary half-edge ab. Returns those half-edges."""
        ab = self._half_edge_of[ears.edge]
        self.twin[ab] = self._used + 3 * np.arange(len(ab)) + 2
        corners = self.corners[ab], ears.vertex, self.corners[following(ab)]
        end = self._used + 3 * len(ab)
        for offset, twins in enumerate((~ears.edge, ~ears.lost_edge, ab)):
            self.corners[self._used + offset : end : 3] = corners[offset]
            self.twin[self._used + offset : end : 3] = twins
        self._used = end
        return ab

    def _shallow(self, dents: TakenCorners) -> tuple[Bools, Ints]:
        """Returns which dents have one or two triangles to themselves, and the ways into second ones."""
        ab, tips = self._half_edge_of[dents.edge], self._xy[dents.vertex]
        last = ab.copy()
        shallow = self._holds(ab, tips)
        deeper = where(~shallow)
        last[deeper] = self._step(ab[deeper], self._xy[self.corners[ab[deeper]]], tips[deeper])
        shallow[deeper] = self._holds(last[deeper], tips[deeper])
        # The lowest edge number wins a triangle, which is the same choice in any batch.
        winner, wanting = np.empty(self._used // 3, np.int64), where(shallow)[::-1]
        winner[np.stack([ab[wanting], last[wanting]], axis=1).ravel() // 3] = wanting.repeat(2)
        each = np.arange(len(ab))
        shallow &= (winner[ab // 3] == each) & (winner[last // 3] == each)
        return shallow, last[where(shallow & (last != ab))]

    def _holds(self, entry: Ints, points: XY) -> Bools:
        """Returns whether each point is strictly inside the two sides of a triangle other than `entry`."""
        a, b, c = (self._xy[self.corners[edge]] for edge in (entry, *others(entry)))
        return (orient2d(b, c, points) > 0) & (orient2d(c, a, points) > 0)

    def _step(self, entry: Ints, starts: XY, tips: XY) -> Ints:
        """Returns the half-edge by which the line from a dent's start to its tip enters the next triangle."""
        after, before = others(entry)
        way_out = np.where(orient2d(starts, tips, self._xy[self.corners[before]]) > 0, after, before)
        return self.twin[way_out]

    def _split(self, dents: TakenCorners) -> Ints:
        """Turns abc into avc and vbc, and returns ca and bc. If v is beyond one of these, it must flip."""
        ab = self._half_edge_of[dents.edge]
        vb = split_half_edges(self.corners, self.twin, ab, dents.vertex, self._used)
        self._used += 3 * len(ab)
        self.twin[vb] = ~dents.lost_edge
        return np.concatenate([preceding(ab), vb + 1])

    def _carve(self, dents: TakenCorners) -> Ints:
        r"""Replaces every triangle that the dents cut into. Returns the half-edges of the new ones.

        +---+---+        +---+---+
        |\  v  /|        |   v   |      The dent avb cuts into three triangles.
        | \   / |   ->   |  / \  |      Their room, less the dent, is one cavity.
        +--a-b--+        +-a   b-+
        """
        ab = self._half_edge_of[dents.edge]
        triangles = self._cut_triangles(ab, self._xy[dents.vertex])
        slots = half_edges_of(triangles)
        cavity, on_rim = self._cavity_of_each(triangles, slots)
        dent_slots = slots.searchsorted(ab)
        on_rim[dent_slots] = False
        rim, dent_cavity = slots[where(on_rim)], cavity[dent_slots // 3]
        # Round each cavity run the half-edges of its rim that stay, and av and vb of each of its dents.
        tails = np.concatenate([self.corners[rim], self.corners[ab], dents.vertex])
        heads = np.concatenate([self.corners[following(rim)], dents.vertex, self.corners[following(ab)]])
        outside = np.concatenate([self.twin[rim], ~dents.edge, ~dents.lost_edge])
        edge_cavity = np.concatenate([cavity[where(on_rim) // 3], dent_cavity, dent_cavity])
        by_cavity = edge_cavity.argsort(kind="stable")

        # Each cavity refills its own slots, so a shape's triangles have one order in any batch.
        slots = np.concatenate([slots, self._used + np.arange(3 * len(ab))])
        slot_cavity = np.concatenate([cavity, dent_cavity]).repeat(3)
        slots = slots[slot_cavity.argsort(kind="stable")]
        self._used += 3 * len(ab)
        sizes = np.bincount(slot_cavity)
        slot_starts, edge_starts = starts_of(sizes), starts_of(np.bincount(edge_cavity))
        for some in chunks(sizes, _MOST_SLOTS):
            if len(edges := by_cavity[edge_starts[some.start] : edge_starts[some.stop]]):
                own = slots[slot_starts[some.start] : slot_starts[some.stop]]
                self._refill(own, tails[edges], heads[edges], outside[edges], edge_cavity[edges])
        return slots

    def _cut_triangles(self, entry: Ints, tips: XY) -> Ints:
        """Returns the triangles on the lines from the tail of each entry edge to its dent's tip, sorted."""
        starts, found = self._xy[self.corners[entry]], [entry]
        while len(onward := where(~self._holds(entry, tips))):
            entry, starts, tips = entry[onward], starts[onward], tips[onward]
            found.append(entry := self._step(entry, starts, tips))
        return distinct(np.concatenate(found) // 3)

    def _cavity_of_each(self, triangles: Ints, slots: Ints) -> tuple[Ints, Bools]:
        """Returns a number that neighbouring triangles share, and which half-edges face none of them."""
        outside = self.twin[slots]
        beyond = np.minimum(triangles.searchsorted(outside // 3), len(triangles) - 1)
        on_rim: Bools = triangles[beyond] != outside // 3
        return components(len(triangles), where(~on_rim) // 3, beyond[where(~on_rim)]), on_rim

    def _refill(self, slots: Ints, tails: Ints, heads: Ints, outside: Ints, cavity: Ints) -> None:
        """Triangulates cavities into the `slots`. `outside` is the twin beyond each edge round them."""
        corners = self._clip(tails, heads, cavity)
        twin, along = link(corners, tails, heads)
        self.corners[slots], self.twin[slots] = corners, slots[twin]
        self.twin[slots[along]] = outside
        inner = where(outside >= 0)
        self.twin[outside[inner]] = slots[along[inner]]
