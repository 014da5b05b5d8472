"""Finished quads, and the triangles that stand for them in the later stages."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Ints, inverse, where
from ...cdt.flip import not_delaunay
from ...model.triangles import TriMesh
from ...model.vertices import Vertices
from .splitting import twins_in

_HALVES = np.array([[0, 1, 2, 2, 3, 0], [3, 0, 1, 1, 2, 3]])  # a quad's corners, for either diagonal
_PLACES = np.array([[0, 1, 3, 4], [1, 3, 4, 0]])  # and where its sides stand among those six


class QuadMesh(NamedTuple):
    """Holds convex quads, counter-clockwise. Neither they nor their vertices are in any order."""

    vertices: Vertices
    quads: Ints  # (q, 4)
    is_held: Bools  # (q, 4) the side from each corner is constrained
    labels: Ints  # (q,)

    def replaced(self, other: QuadMesh, is_replaced: Bools) -> QuadMesh:
        """Returns the mesh with the other's quads in the (patches,) chosen patches."""
        vertices = self.vertices.extended(other.vertices)
        quads = np.concatenate([self.quads, other.quads + len(self.vertices)])
        is_held, labels = np.concatenate([self.is_held, other.is_held]), np.append(self.labels, other.labels)
        is_kept = is_replaced[vertices.patch] == (np.arange(len(vertices)) >= len(self.vertices))
        kept = where(is_kept[quads[:, 0]])
        number = is_kept.cumsum() - 1
        return QuadMesh(vertices.take(where(is_kept)), number[quads[kept]], is_held[kept], labels[kept])

    def triangles(self) -> tuple[TriMesh, Ints]:
        """Returns two triangles for each quad, each with its diagonal last, and the corners that they use."""
        patch, count = self.vertices.patch, len(self.quads)
        vertices = self.vertices.take(by_patch := patch.argsort(kind="stable"))
        # The diagonal leaves a corner between two constrained sides, so that no triangle lies on them alone.
        # Else it is the Delaunay one.
        at_corner = self.is_held & np.roll(self.is_held, 1, axis=1)
        a, b, c, d = (self.vertices.xy * vertices.zoom()[patch])[self.quads.T]
        is_long = not_delaunay((c - b).conj() * (a - b), (a - d).conj() * (c - d))
        turned = 2 * (at_corner[:, 1] | at_corner[:, 3]) + is_long > 2 * (at_corner[:, 0] | at_corner[:, 2])
        order = patch[self.quads[:, 0]].argsort(kind="stable")
        picks = (4 * order[:, None] + _HALVES[1 * turned[order]]).ravel()
        places = (6 * inverse(order)[:, None] + _PLACES[1 * turned]).ravel()

        twin, mates, held = np.empty(6 * count, np.int64), twins_in(self.quads), where(self.is_held.ravel())
        twin[places] = places[mates]
        twin[2::6], twin[5::6] = np.arange(5, 6 * count, 6), np.arange(2, 6 * count, 6)
        number = np.full(len(mates) + 1, len(held))
        number[held] = own = np.arange(len(held))
        twin[places[held]] = ~np.where(own < (mate := number[mates[held]]), 2 * own, 2 * mate + 1)
        corners = inverse(by_patch)[self.quads.ravel()[picks]]
        return TriMesh(vertices, corners, twin, self.labels[order].repeat(2)), picks
