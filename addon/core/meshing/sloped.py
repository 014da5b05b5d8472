"""The triangles of a front with a bevel or a roof, and of the flat back under it.

Only what is flat is refined. The points that refinement adds on its boundary become loop cuts across the
bands, so the front, the walls and the back still meet vertex to vertex.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..base.arrays import Bools, Ints, where
from ..cdt import triangulate_regions
from ..model.caps import Bands
from ..model.limits import SNAP_ULPS
from ..model.options import Options
from ..model.regions import EMPTY, Regions
from ..model.triangles import TriMesh
from ..model.vertices import Vertices
from ..reshape.keep import labels_at
from ..search.points import touches
from .edge_rings import EdgeRings
from .flat import flat_mesh
from .refine.bisect import bisect_long_edges
from .refine.points import insert_points
from .sizes import Sizes

# Cuts for the flat top leave thin triangles on the back, and the other way round. On glyphs, three rounds of
# refining both leave about one in a thousand.
_ROUNDS = 3


def refined_front(
    bands: Bands, regions: Regions, loose: Vertices, sizes: Sizes | None, options: Options
) -> tuple[TriMesh, Vertices]:
    """Return the refined front of the regions, and the inner points for a flat back that matches it."""
    # The lowest bit of a label marks a slope, which so stays known while the edges are cut.
    rings = EdgeRings(bands._replace(mesh=replace(bands.mesh, labels=2 * bands.mesh.labels + bands.is_slope)))
    cuts, on_front, on_back = rings.even_cuts(sizes), loose, loose
    if _adds_inner_points(sizes, options):
        for _ in range(_ROUNDS if options.min_angle and not options.both_sides else 1):
            count = len(cuts.ring)
            if not options.both_sides:
                whole = _relabelled(rings.cut(cuts), with_slopes=True)
                back = flat_mesh(whole.take(where(_shows_on_back(whole, regions))), loose, sizes, options)
                cuts, on_back = rings.with_cuts_of(cuts, back), _inner_points(back)
            if len((flat := _relabelled(rings.cut(cuts), with_slopes=False)).tails):
                is_on_top = labels_at(flat, loose) != EMPTY
                top = flat_mesh(flat, loose.take(where(is_on_top)), sizes, options)
                cuts = rings.with_cuts_of(cuts, top)
                on_front = _inner_points(top).extended(loose.take(where(~is_on_top)))
            if len(cuts.ring) == count:
                break
    return _through(_relabelled(rings.cut(cuts), with_slopes=True), on_front, sizes, options), on_back


def flat_back(
    front: TriMesh, regions: Regions, points: Vertices, sizes: Sizes | None, options: Options
) -> tuple[TriMesh, Ints]:
    """Return the back's triangles, and the front's half-edge along each side of its constrained edges."""
    whole, along = front.regions(inner_edges=bool((regions.left == regions.right).any()))
    shown = where(_shows_on_back(whole, regions))
    return _through(whole.take(shown), points, sizes, options), along.reshape(-1, 2)[shown].ravel()


def _adds_inner_points(sizes: Sizes | None, options: Options) -> bool:
    return options.faces != "NGONS" and bool(sizes or options.min_angle)


def _through(regions: Regions, points: Vertices, sizes: Sizes | None, options: Options) -> TriMesh:
    """Return triangles on the regions' vertices and the points, with more only where an edge is too long."""
    if not _adds_inner_points(sizes, options):
        return flat_mesh(regions, points, sizes, options)
    mesh = insert_points(triangulate_regions(regions), points)
    return bisect_long_edges(mesh, sizes) if sizes else mesh


def _inner_points(mesh: TriMesh) -> Vertices:
    is_inner = np.ones(len(mesh.vertices), np.bool_)
    is_inner[mesh.corners[mesh.twin < 0]] = False
    return mesh.vertices.take(where(is_inner))


def _relabelled(marked: Regions, with_slopes: bool) -> Regions:
    """Return the regions under their own labels again, either whole or with their slopes left empty."""
    left, right = (
        each >> 1 if with_slopes else np.where(each & 1, EMPTY, each >> 1)
        for each in (marked.left, marked.right)
    )
    kept = where((left != EMPTY) | (right != EMPTY))
    columns = np.stack([marked.tails, marked.heads, left, right])[:, kept]
    return Regions.of(marked.vertices, *np.where(left[kept] == EMPTY, columns[[1, 0, 3, 2]], columns))


def _shows_on_back(front: Regions, regions: Regions) -> Bools:
    """Return which of the front's edges are rims or borders, or lie along an inner edge of the regions."""
    is_shown: Bools = front.left != front.right
    if len(lines := where(regions.left == regions.right)):
        vertices, inner = regions.vertices, where(~is_shown)
        zoom, patch = vertices.zoom(), front.vertices.patch[front.tails[inner]]
        xy, reach = vertices.xy * zoom[vertices.patch], vertices.planes.ulps(vertices.largest_coordinates())
        middles = (front.vertices.xy[front.tails[inner]] + front.vertices.xy[front.heads[inner]]) / 2
        tails, heads = regions.tails[lines], regions.heads[lines]
        found = touches(
            middles * zoom[patch],
            patch,
            xy[tails],
            xy[heads],
            vertices.patch[tails],
            SNAP_ULPS * reach * zoom,
        )
        is_shown[inner[found.point]] = True
    return is_shown
