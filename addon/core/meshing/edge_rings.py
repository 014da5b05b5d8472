r"""Loop cuts across the bands of a bevel or a roof, which divide them along their length only.

    flat top
    +---o-----+      An *edge ring* is a run of edges that face each other across quads, here from the rim
   /    |      \     to the flat top. A cut divides all of them at the same share of their length, so that
  +-----o-------+    every quad becomes two quads and every contour stays a loop.
 /      |        \
+-------o---------+  rim
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import XY, Floats, Ints, changes, grouped_order, owners, ranges, starts_of
from ..base.connectivity import components
from ..model.caps import Bands
from ..model.limits import SNAP_ULPS
from ..model.regions import Edges, Regions
from ..model.triangles import TriMesh
from ..search.points import Touches, touches
from .refine.divide import divided
from .sizes import Sizes

# An edge ring ends where its edges have shrunk by this factor, as toward the tip of a roof. Cuts that went
# on would crowd together there.
_MOST_TAPER = 8


class LoopCuts(NamedTuple):
    """Holds loop cuts: the edge ring of each, and how far along that ring's edges it lies, from 0 to 1."""

    ring: Ints
    share: Floats


class EdgeRings:
    """Holds the constrained edges of a front in edge rings. One that faces no other is a ring alone."""

    def __init__(self, bands: Bands) -> None:
        mesh, is_slope, on_contour, _ = bands
        self.regions, half_edges = mesh.regions()
        vertices, tails, heads = mesh.vertices, self.regions.tails, self.regions.heads
        self._length = np.linalg.norm(vertices.points[heads] - vertices.points[tails], axis=1)
        self._patch, self._ulp = vertices.patch[tails], vertices.planes.ulps(vertices.largest_coordinates())
        side = np.empty(len(mesh.corners) + 1, np.int64)
        side[half_edges] = np.arange(len(half_edges))
        self._is_level = np.append(on_contour, False)[half_edges].reshape(-1, 2).any(axis=1)

        quads = mesh.lone_quads(is_slope)[1]
        lower, quad = on_contour[quads].nonzero()
        self._lower, self._upper = side[quads[lower, quad]], side[quads[(lower + 2) % 4, quad]]
        self._link()
        taper = np.log(self._of_ring(np.maximum, self._length)[self._ring] / self._length)
        stretch = np.floor(taper / np.log(_MOST_TAPER))
        alike = stretch[self._lower >> 1] == stretch[self._upper >> 1]
        self._lower, self._upper = self._lower[alike], self._upper[alike]
        self._link()

    def _link(self) -> None:
        """Numbers each edge's ring, and notes the edges that run against their ring's direction."""
        # Opposite sides of a quad run opposite ways, so each goes with the other's reverse.
        one, other = np.append(self._lower, self._lower ^ 1), np.append(self._upper ^ 1, self._upper)
        root = components(2 * len(self._length), one, other)[::2]
        self._ring, self._is_reversed = root >> 1, (root & 1) == 1

    def _of_ring(self, extreme: np.ufunc, values: Floats) -> Floats:
        """Returns the `np.minimum` or `np.maximum` of (edges,) values in each ring."""
        found = values.copy()
        extreme.at(found, self._ring, values)
        return found

    def even_cuts(self, sizes: Sizes | None) -> LoopCuts:
        """Returns the cuts that divide each ring evenly into edges that the sizes allow."""
        if sizes is None:
            return LoopCuts(self._ring[:0], np.zeros(0))
        patch = self._patch
        # Along a band, an edge must leave room for the diagonal of its quad.
        is_long = self._length > np.where(self._is_level, sizes.spacing[patch], sizes.longest[patch])
        pieces = self._of_ring(np.maximum, np.where(is_long, np.ceil(self._length / sizes.spacing[patch]), 1))
        counts = np.where(self._ring == np.arange(len(patch)), pieces - 1, 0).astype(np.int64)
        ring = owners(counts)
        return LoopCuts(ring, ranges(np.ones_like(counts), counts) / pieces[ring])

    def with_cuts_of(self, cuts: LoopCuts, mesh: TriMesh) -> LoopCuts:
        """Returns the cuts, and one more wherever the mesh has a further vertex on one of the edges."""
        points, patch = mesh.vertices.take(mesh.corners[mesh.twin < 0]), self._patch
        _, edge, share = on_edges(points.xy, points.patch, self.regions, slice(None)).nearest()
        share = np.where(self._is_reversed[edge], 1 - share, share)
        ring, share = np.append(cuts.ring, self._ring[edge]), np.append(cuts.share, share)
        order = grouped_order(ring, share)
        ring, share = ring[order], share[order]
        least = (2 * SNAP_ULPS * self._ulp[patch] / self._of_ring(np.minimum, self._length))[ring]
        is_apart = changes(ring) | (np.diff(share, prepend=0) > least)
        is_apart &= np.minimum(share, 1 - share) > least
        return LoopCuts(ring[is_apart], share[is_apart])

    def cut(self, cuts: LoopCuts) -> Edges:
        """Returns the edges divided at the cuts, and the cuts as inner edges. Rounding may cross them."""
        regions = self.regions
        if not len(cuts.ring):
            return regions
        per_ring = np.bincount(cuts.ring, minlength=len(self._ring))
        counts, start = per_ring[self._ring], np.where(self._is_reversed, regions.heads, regions.tails)
        share = cuts.share[ranges(starts_of(per_ring)[self._ring], counts)]
        vertices, *pieces = divided(regions, start, counts, share)
        first, lower, upper = len(regions.vertices) + starts_of(counts), self._lower >> 1, self._upper >> 1
        label = np.where(self._lower & 1, regions.right[lower], regions.left[lower]).repeat(counts[lower])
        across = ranges(first[lower], counts[lower]), ranges(first[upper], counts[lower]), label, label
        return Edges.of(vertices, *map(np.append, pieces, across))


def on_edges(xy: XY, patch: Ints, regions: Regions, edges: Ints | slice) -> Touches:
    """Returns which points lie on which of these edges of the regions, but for rounding."""
    vertices, tails, heads = regions.vertices, regions.tails[edges], regions.heads[edges]
    zoom, reach = vertices.zoom(), SNAP_ULPS * vertices.planes.ulps(vertices.largest_coordinates())
    ends = vertices.xy * zoom[vertices.patch]
    return touches(xy * zoom[patch], patch, ends[tails], ends[heads], vertices.patch[tails], reach * zoom)
