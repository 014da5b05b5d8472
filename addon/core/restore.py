"""Put the corners that `coarsen` took back into a mesh, a round at a time.

Each corner adds one triangle: an ear is glued on, and a dent is cut out of what paved it.
A half-edge on the boundary has as its twin `~edge`, the complement of its edge's number, which is
how a corner finds its place.
"""

from __future__ import annotations

import numpy as np

from .arrays import XY, Bools, Ints, distinct, where
from .coarsen import Corners, Round
from .connectivity import components
from .flip import flip_edges, flip_once
from .halfedges import following, heads_of, move_half_edges, others, pair_up
from .mountains import clip_mountains
from .predicates import turn


class GrowingMesh:
    def __init__(self, xy: XY, rank: Ints, tails: Ints, heads: Ints, edges: Ints, edge_count: int) -> None:
        """Start from the coarsest outline: the `edges` that remain of `edge_count`, with their ends."""
        self._xy, self._rank = xy, rank
        self._half_edge_of = np.empty(edge_count, np.int64)
        base = clip_mountains(xy, rank, tails, heads)
        self._used = len(base)
        self.corners = np.concatenate([base, np.empty(3 * (edge_count - len(edges)), np.int64)])
        self._twin = np.empty_like(self.corners)
        self._link(np.arange(self._used), tails, heads, ~edges)
        self._flip(None)

    def restore(self, taken: Round) -> None:
        self._find_boundary()
        suspects = [self._glue(taken.ears)]
        dents = taken.dents
        if len(dents.edge):
            # Most dents reach only one or two triangles, and need no search for a new filling.
            shallow, crossed = self._shallow(dents)
            suspects.append(self._split(dents.take(where(shallow))))
            suspects.append(flip_once(self.corners, self._twin, self._twin[crossed]))
            if not shallow.all():
                self._find_boundary(np.concatenate(suspects[-2:]))
                suspects.append(self._carve(dents.take(where(~shallow))))
        self._flip(np.concatenate(suspects))

    def _flip(self, suspects: Ints | None) -> None:
        flip_edges(self._xy, self.corners[: self._used], self._twin[: self._used], suspects)

    def _find_boundary(self, among: Ints | None = None) -> None:
        boundary = (
            where(self._twin[: self._used] < 0) if among is None else among[where(self._twin[among] < 0)]
        )
        self._half_edge_of[~self._twin[boundary]] = boundary

    def _add(self, corners: tuple[Ints, Ints, Ints], twins: tuple[Ints, Ints, Ints]) -> None:
        end = self._used + 3 * len(corners[0])
        for side in range(3):
            self.corners[self._used + side : end : 3] = corners[side]
            self._twin[self._used + side : end : 3] = twins[side]
        self._used = end

    def _glue(self, ears: Corners) -> Ints:
        ab = self._half_edge_of[ears.edge]
        self._twin[ab] = self._used + 3 * np.arange(len(ab)) + 2
        self._add(
            (self.corners[ab], ears.vertex, self.corners[following(ab)]), (~ears.edge, ~ears.lost_edge, ab)
        )
        return ab

    def _shallow(self, dents: Corners) -> tuple[Bools, Ints]:
        """The dents that have their one or two triangles to themselves, and the entries to second ones."""
        ab, tips = self._half_edge_of[dents.edge], self._xy[dents.vertex]
        last = ab.copy()
        shallow = self._holds(ab, tips)
        deeper = where(~shallow)
        last[deeper] = self._step(ab[deeper], self._xy[self.corners[ab[deeper]]], tips[deeper])
        shallow[deeper] = self._holds(last[deeper], tips[deeper])
        # The lowest edge number wins a triangle, which is the same choice in any batch.
        claim, wanting = np.empty(self._used // 3, np.int64), where(shallow)[::-1]
        claim[np.stack([ab[wanting], last[wanting]], axis=1).ravel() // 3] = wanting.repeat(2)
        each = np.arange(len(ab))
        shallow &= (claim[ab // 3] == each) & (claim[last // 3] == each)
        return shallow, last[where(shallow & (last != ab))]

    def _holds(self, entry: Ints, points: XY) -> Bools:
        """Whether each point is strictly inside the two sides of a triangle other than `entry`."""
        a, b, c = (self._xy[self.corners[edge]] for edge in (entry, *others(entry)))
        return (turn(b, c, points) > 0) & (turn(c, a, points) > 0)

    def _step(self, entry: Ints, starts: XY, tips: XY) -> Ints:
        """The entry to the next triangle on the straight line from a dent's start to its tip."""
        after, before = others(entry)
        way_out = np.where(turn(starts, tips, self._xy[self.corners[before]]) > 0, after, before)
        onward: Ints = self._twin[way_out]
        return onward

    def _split(self, dents: Corners) -> Ints:
        """Turn abc into avc and vbc. Where v is beyond a side, a flip of that side must follow."""
        ab = self._half_edge_of[dents.edge]
        bc, ca = others(ab)
        new_bc = self._used + 3 * np.arange(len(ab)) + 1
        self._add((dents.vertex, self.corners[bc], self.corners[ca]), (~dents.lost_edge, bc, bc))
        move_half_edges(self._twin, bc, new_bc)
        self._twin[bc] = new_bc + 1
        self.corners[bc] = dents.vertex
        return np.concatenate([ca, new_bc])

    def _carve(self, dents: Corners) -> Ints:
        """Take out every triangle that the dents cut into, and fill what is left of their room."""
        ab = self._half_edge_of[dents.edge]
        triangles = self._cut_triangles(ab, self._xy[dents.vertex])
        slots = (3 * triangles[:, None] + np.arange(3)).ravel()
        outside = self._twin[slots]
        number = np.full(self._used // 3, -1)
        number[triangles] = np.arange(len(triangles))
        beyond = np.where(outside < 0, -1, number[np.maximum(outside, 0) // 3])
        on_rim = beyond < 0
        cavity = components(len(triangles), where(~on_rim) // 3, beyond[where(~on_rim)])
        on_rim[slots.searchsorted(ab)] = False
        rim = slots[where(on_rim)]
        tails = np.concatenate([self.corners[rim], self.corners[ab], dents.vertex])
        heads = np.concatenate([self.corners[following(rim)], dents.vertex, self.corners[following(ab)]])
        outside = np.concatenate([self._twin[rim], ~dents.edge, ~dents.lost_edge])
        rim_cavity = cavity[number[np.concatenate([rim, ab, ab]) // 3]]
        order = rim_cavity.argsort(kind="stable")
        tails, heads, outside = tails[order], heads[order], outside[order]
        # Each cavity refills its own slots, so a shape's triangles have one order in any batch.
        slots = np.concatenate([slots, self._used + np.arange(3 * len(ab))])
        slot_cavity = np.concatenate([cavity, rim_cavity[len(rim) + len(ab) :]]).repeat(3)
        refilled: Ints = slots[slot_cavity.argsort(kind="stable")]
        self._used += 3 * len(ab)
        self.corners[refilled] = clip_mountains(self._xy, self._rank, tails, heads, rim_cavity[order])
        self._link(refilled, tails, heads, outside)
        return refilled

    def _cut_triangles(self, entry: Ints, tips: XY) -> Ints:
        """Walk in a straight line from the tail of each entry edge to its dent's tip."""
        starts, found = self._xy[self.corners[entry]], [entry]
        while len(onward := where(~self._holds(entry, tips))):
            entry, starts, tips = entry[onward], starts[onward], tips[onward]
            found.append(entry := self._step(entry, starts, tips))
        return distinct(np.concatenate(found) // 3)

    def _link(self, slots: Ints, tails: Ints, heads: Ints, outside: Ints) -> None:
        """Give new half-edges their twins: each other, or what lies `outside` the rim edges."""
        corners = self.corners[slots]
        mates = pair_up(np.concatenate([corners, tails]), np.concatenate([heads_of(corners), heads]))
        self._twin[slots] = np.concatenate([slots, outside])[mates[: len(slots)]]
        inner = where(outside >= 0)
        self._twin[outside[inner]] = slots[mates[len(slots) + inner]]
