"""Put the corners that `coarsen` took back into a mesh, a round at a time.

Each corner adds one triangle. A half-edge on the boundary has as its twin `~edge`, the
complement of its edge's number, which is how a corner finds its place.
"""

from __future__ import annotations

import numpy as np

from .arrays import XY, Bools, Ints, distinct, where
from .coarsen import Corners, Round
from .flip import flip_edges
from .halfedges import following, heads_of, pair_up, preceding
from .mountains import clip_mountains
from .predicates import turn


class GrowingMesh:
    def __init__(self, xy: XY, rank: Ints, edges: int, base: Ints) -> None:
        """`base` holds the corners of the coarsest triangles, and `edges` counts the full outline's."""
        self._xy, self._rank = xy, rank
        self._half_edge_of = np.empty(edges, np.int64)
        self.corners, self._twin = base, np.empty_like(base)
        self._used = len(base)

    def start(self, tails: Ints, heads: Ints, edges: Ints, corners_to_come: int) -> None:
        room = np.empty(3 * corners_to_come, np.int64)
        self.corners, self._twin = np.concatenate([self.corners, room]), np.concatenate([self._twin, room])
        self._link(np.arange(self._used), tails, heads, ~edges)
        self._flip(None)

    def restore(self, taken: Round) -> None:
        self._find_boundary()
        glued = self._glue(taken.ears)
        fits = self._fits_its_triangle(taken.dents)
        suspects = [glued, self._split(taken.dents.take(where(fits)))]
        if not fits.all():
            self._find_boundary()
            suspects.append(self._carve(taken.dents.take(where(~fits))))
        self._flip(np.concatenate(suspects))

    def _flip(self, suspects: Ints | None) -> None:
        flip_edges(self._xy, self.corners[: self._used], self._twin[: self._used], suspects)

    def _find_boundary(self) -> None:
        boundary = where(self._twin[: self._used] < 0)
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

    def _fits_its_triangle(self, dents: Corners) -> Bools:
        """Whether a dent lies within the triangle on its edge, and has that triangle to itself."""
        ab = self._half_edge_of[dents.edge]
        fits = self._holds(ab, self._xy[dents.vertex])
        claim = np.empty(self._used // 3, np.int64)
        claim[ab // 3] = ab
        alone: Bools = claim[ab // 3] == ab
        return fits & alone

    def _holds(self, entry: Ints, points: XY) -> Bools:
        """Whether each point is strictly inside the two sides of a triangle other than `entry`."""
        a, b, c = (self._xy[self.corners[edge]] for edge in (entry, following(entry), preceding(entry)))
        return (turn(b, c, points) > 0) & (turn(c, a, points) > 0)

    def _split(self, dents: Corners) -> Ints:
        """Turn abc into avc and vbc."""
        ab = self._half_edge_of[dents.edge]
        bc, ca = following(ab), preceding(ab)
        new_bc = self._used + 3 * np.arange(len(ab)) + 1
        outside = self._twin[bc]
        self._twin[bc] = new_bc + 1
        # Where the neighbour was split as well, its half of the shared edge has just moved too.
        inner = where(outside >= 0)
        moved = inner[where(self._twin[outside[inner]] != bc[inner])]
        outside[moved] = self._twin[outside[moved]] - 1
        self._add((dents.vertex, self.corners[bc], self.corners[ca]), (~dents.lost_edge, outside, bc))
        self._twin[outside[inner]] = new_bc[inner]
        self.corners[bc] = dents.vertex
        return np.concatenate([ca, new_bc])

    def _carve(self, dents: Corners) -> Ints:
        """Take out every triangle that the dents cut into, and fill what is left of their room."""
        ab = self._half_edge_of[dents.edge]
        triangles = self._cut_triangles(ab, self._xy[dents.vertex])
        slots = (3 * triangles[:, None] + np.arange(3)).ravel()
        outside = self._twin[slots]
        is_cut = np.zeros(self._used // 3, np.bool_)
        is_cut[triangles] = True
        on_rim = (outside < 0) | ~is_cut[np.maximum(outside, 0) // 3]
        on_rim[slots.searchsorted(ab)] = False
        rim = slots[where(on_rim)]
        tails = np.concatenate([self.corners[rim], self.corners[ab], dents.vertex])
        heads = np.concatenate([self.corners[following(rim)], dents.vertex, self.corners[following(ab)]])
        outside = np.concatenate([self._twin[rim], ~dents.edge, ~dents.lost_edge])
        slots = np.concatenate([slots, self._used + np.arange(3 * len(ab))])
        self._used += 3 * len(ab)
        self.corners[slots] = clip_mountains(self._xy, self._rank, tails, heads)
        self._link(slots, tails, heads, outside)
        return slots

    def _cut_triangles(self, entry: Ints, tips: XY) -> Ints:
        """Walk in a straight line from the tail of each entry edge to its dent's tip."""
        starts, found = self._xy[self.corners[entry]], [entry]
        while len(onward := where(~self._holds(entry, tips))):
            entry, starts, tips = entry[onward], starts[onward], tips[onward]
            apex_on_left = turn(starts, tips, self._xy[self.corners[preceding(entry)]]) > 0
            found.append(entry := self._twin[np.where(apex_on_left, following(entry), preceding(entry))])
        return distinct(np.concatenate(found) // 3)

    def _link(self, slots: Ints, tails: Ints, heads: Ints, outside: Ints) -> None:
        """Give new half-edges their twins: each other, or what lies `outside` the rim edges."""
        corners = self.corners[slots]
        mates = pair_up(np.concatenate([corners, tails]), np.concatenate([heads_of(corners), heads]))
        self._twin[slots] = np.concatenate([slots, outside])[mates[: len(slots)]]
        inner = where(outside >= 0)
        self._twin[outside[inner]] = slots[mates[len(slots) + inner]]
