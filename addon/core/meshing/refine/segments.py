"""The segments of a mesh under refinement: where to split them, and the sharp corners between them."""

from __future__ import annotations

import math

import numpy as np

from ...base.arrays import XY, Bools, Floats, Ints, where
from ...base.halfedges import following, preceding
from ...base.wedges import corners_between
from .steiner import SteinerMesh

_ACUTE = math.radians(80)  # under a right angle, halving the two legs of a corner in turn may never end
_FORCED = 0.6  # of a corner's angle: a thinner triangle is not the corner's doing


class Segments:
    """Holds the constrained edges that a mesh begins with. Arrays go by side, as the mesh numbers them."""

    def __init__(self, mesh: SteinerMesh, min_angle: float) -> None:
        self._mesh = mesh
        sides = where(mesh.half_edge_of >= 0)
        edges = mesh.half_edge_of[sides]
        tails, heads = mesh.corners[edges], mesh.corners[following(edges)]
        self._tails = np.zeros(len(mesh.half_edge_of), np.int64)
        self._tails[sides], self._tails[sides ^ 1] = tails, heads
        along = mesh.xy[heads] - mesh.xy[tails]
        before, angles = corners_between(tails, heads, along)
        self._is_acute = np.zeros(mesh.vertex_count + 1, np.bool_)  # the last stands for all new vertices
        self._is_acute[tails[(angles > 0) & (angles < _ACUTE)]] = True

        # For the corner at each side's tail, then at its head: the other side, if the corner is sharp.
        sharp = where((angles > 0) & (angles < min_angle) & (sides[before] != sides ^ 1))
        self._other = np.full((2, len(self._tails)), -1)
        self._angle = np.zeros((2, len(self._tails)))
        for end, (own, other) in enumerate(((sharp, before[sharp]), (before[sharp], sharp))):
            self._other[end, sides[own]], self._angle[end, sides[own]] = sides[other], angles[sharp]
        self._has_sharp = (self._other >= 0).any(axis=0)

    def _sides(self, edges: Ints) -> Ints:
        sides = ~self._mesh.twin[edges]
        whole: Ints = 2 * self._mesh.edge_segment[sides >> 1] + (sides & 1)
        return whole

    def meet_sharply(self, edges: Ints, others: Ints) -> Bools:
        """Returns whether pairs of constrained half-edges lie on the two legs of a sharp corner."""
        return np.asarray((self._other[:, self._sides(edges)] == self._sides(others)).any(axis=0))

    def are_forced(self, shortest: Ints, sines: Floats) -> Bools:
        """Returns whether thin triangles lie between the legs of a sharp corner, and are about as thin.

        They are given by their shortest half-edges, and the sines of their least angles.
        """
        mesh, forced = self._mesh, np.zeros(len(shortest), np.bool_)
        edges = np.concatenate([following(shortest), preceding(shortest)])
        found = where(mesh.twin[edges] < 0)
        sides = self._sides(edges[found])
        near = where(self._has_sharp[sides])
        if not len(near):
            return forced
        triangle, sides = found[near] % len(shortest), sides[near]
        apex = mesh.corners[preceding(edges[found[near]])]
        for end in (0, 1):
            other = self._other[end, sides]
            is_between = (mesh.vertex_segment[apex] == other >> 1) | (apex == self._tails[other ^ end])
            is_between &= (other >= 0) & (sines[triangle] >= _FORCED * self._angle[end, sides])
            forced[triangle[is_between]] = True
        return forced

    def split_points(self, edges: Ints) -> tuple[XY, Floats]:
        """Returns where to split constrained half-edges, and the heights there.

        That is the middle, but next to an acute corner a power of two away from it. On these concentric
        circles, the splits of the corner's two legs do not encroach on each other without end.
        """
        mesh, sides = self._mesh, self._sides(edges)
        tails, heads = mesh.corners[edges], mesh.corners[following(edges)]
        from_tail, from_head = (self._is_acute.take(ends, mode="clip") for ends in (tails, heads))
        along = mesh.xy[heads] - mesh.xy[tails]
        length = np.abs(along)
        radius = np.ldexp(0.5, np.frexp(length / 1.5)[1]) / length
        share = np.where(from_tail, radius, np.where(from_head, 1 - radius, 0.5))
        # Measured along the whole segment, so that rounding does not add up from split to split.
        start, end = self._tails[sides], self._tails[sides ^ 1]
        whole = mesh.xy[end] - mesh.xy[start]
        share = ((mesh.xy[tails] - mesh.xy[start] + share * along) / whole).real
        climb = mesh.heights[end] - mesh.heights[start]
        return mesh.xy[start] + share * whole, mesh.heights[start] + share * climb

    def outward(self, edges: Ints, points: XY) -> XY:
        """Returns the outward normal for each point that lies outside its half-edge's rim, and else 0."""
        mesh, sides = self._mesh, self._sides(edges)
        start = mesh.xy[self._tails[sides]]
        whole = mesh.xy[self._tails[sides ^ 1]] - start
        offset = points - start
        is_outside = whole.real * offset.imag < whole.imag * offset.real
        return np.where(is_outside & (mesh.half_edge_of[sides ^ 1] < 0), -1j * whole / np.abs(whole), 0)
