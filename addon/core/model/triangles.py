"""The triangles of a batch, while they are being shaped."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Ints, dense_ids, inverse, where
from ..base.halfedges import following, half_edges_of, others, reordered
from ..base.keys import pack
from .regions import EMPTY, Regions
from .vertices import Vertices


@dataclass
class TriMesh:
    """Holds triangles as half-edges (see `base/halfedges.py`), counter-clockwise and patch by patch.

    Every edge of the Regions is *constrained*: no flip removes it and no face spans it. A half-edge
    on one has `~side` for its twin, where `side ^ 1` is the other side of the same edge.
    """

    vertices: Vertices
    corners: Ints  # (3t,) the vertex at which each half-edge begins
    twin: Ints  # (3t,)
    labels: Ints  # (t,)

    @property
    def triangles(self) -> Ints:
        """Returns the (t, 3) vertices of the triangles."""
        return self.corners.reshape(-1, 3)

    def neighbours(self) -> Ints:
        """Returns each half-edge's twin, across borders and inner edges too. It is -1 on a rim."""
        constrained = where(self.twin < 0)
        sides = ~self.twin[constrained]
        half_edge_of = np.full((sides.max() | 1) + 1, -1)
        half_edge_of[sides] = constrained
        across = self.twin.copy()
        across[constrained] = half_edge_of[sides ^ 1]
        return across

    def regions(self, inner_edges: bool = True) -> tuple[Regions, Ints]:
        """Returns the constrained edges as Regions, and the half-edge along each of their sides, or -1."""
        edges = where(self.twin < 0)
        mates = self.neighbours()[edges]
        left, right = self.labels[edges // 3], np.where(mates < 0, EMPTY, self.labels[mates // 3])
        kept = where((left > right) | (left == right) & (edges < mates) & inner_edges)
        kept = kept[self.corners[edges[kept]].argsort()]
        edges, mates = edges[kept], mates[kept]
        regions = Regions.of(
            self.vertices, self.corners[edges], self.corners[following(edges)], left[kept], right[kept]
        )
        return regions, np.stack([edges, mates], axis=1).ravel()

    def take(self, triangles: Ints, group: Ints | None = None) -> TriMesh:
        """Returns only these triangles, given in order. Their (k,) groups share no edge and no vertex."""
        edges = half_edges_of(triangles)
        own, number = np.arange(len(edges)), np.full(len(self.twin) + 1, -1)
        number[edges] = own
        mate, keys = number[self.neighbours()[edges]], self.corners[edges]
        if group is not None:
            group = group.repeat(3)
            mate, keys = np.where(group[mate] == group, mate, -1), pack(keys, group)
        side = np.where((mate < 0) | (own < mate), 2 * own, 2 * mate + 1)
        twin = np.where((self.twin[edges] >= 0) & (mate >= 0), mate, ~side)
        corners, sample = dense_ids(keys)
        return TriMesh(self.vertices.take(self.corners[edges[sample]]), corners, twin, self.labels[triangles])

    def lone_quads(self, is_wanted: Bools) -> tuple[Ints, Ints]:
        """Returns the (k,) diagonals and the (4, k) sides of quads that constrained edges enclose.

        Only the (t,) wanted triangles are looked at.
        """
        twin, is_free = self.twin, self.twin >= 0
        is_half = is_wanted & (is_free[::3].astype(np.int8) + is_free[1::3] + is_free[2::3] == 1)
        diagonals = where(twin > np.arange(len(twin)))
        diagonals = diagonals[where(is_half[diagonals // 3] & is_half[twin[diagonals] // 3])]
        return diagonals, np.stack([*others(diagonals), *others(twin[diagonals])])

    def new_sides(self, count: int) -> Ints:
        """Returns unused numbers for the left sides of so many edges that are to become constrained."""
        return (~self.twin.min() | 1) + 1 + 2 * np.arange(count)

    def with_constrained(self, edges: Ints) -> TriMesh:
        """Returns the same mesh with more constrained edges. `edges` has one half of each."""
        twin, sides = self.twin.copy(), self.new_sides(len(edges))
        twin[edges], twin[self.twin[edges]] = ~sides, ~(sides ^ 1)
        return replace(self, twin=twin)

    def sorted_by_patch(self) -> TriMesh:
        """Returns the mesh patch by patch again, after vertices and triangles were added at its end."""
        order = self.vertices.patch.argsort(kind="stable")
        faces = self.vertices.patch[self.corners[::3]].argsort(kind="stable")
        corners, twin = reordered(self.corners, self.twin, faces)
        return TriMesh(self.vertices.take(order), inverse(order)[corners], twin, self.labels[faces])


class Loops(NamedTuple):
    """Holds closed loops of half-edges, or of the sides of Regions, each with its inside on the left."""

    edges: Ints
    starts: Ints  # (loops + 1,)
