"""The triangles of a front with a bevel or a roof, and of the flat back under it.

Only what is flat is refined. The points that refinement adds on its boundary become loop cuts across the
bands, so the front, the walls and the back still meet vertex to vertex.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrangement import rearrange, uncrossed
from ..base.arrays import Bools, where
from ..base.cache import cached
from ..base.halfedges import heads_of, pair_up
from ..cdt import triangulate_regions
from ..model.caps import Bands, Triangles
from ..model.regions import EMPTY, Edges, Regions
from ..model.triangles import TriMesh
from ..model.vertices import Vertices
from ..search.regions import labels_at
from .edge_rings import EdgeRings, on_edges
from .flat import flat_mesh
from .options import MeshOptions
from .refine.around import triangulate_around
from .refine.bisect import bisect_long_edges
from .refine.points import insert_points
from .sizes import Sizes

# Cuts for the flat top leave thin triangles on the back, and the other way round. On glyphs, three rounds of
# refining both leave about one in a thousand.
_ROUNDS = 3


class _Inside(NamedTuple):
    """Holds what refinement has put inside a flat area, clear of its edges."""

    core: TriMesh | None  # the triangles that are too far from the edges for a cut to change them
    points: Vertices  # the other inner vertices


def sloped_meshes(
    bands: Bands, regions: Regions, loose: Vertices, sizes: Sizes | None, options: MeshOptions
) -> Triangles:
    """Returns the triangles of the regions' front, and of their back if that is flat."""
    front, on_back, rise = bands.mesh, _Inside(None, loose), sizes.rise if sizes else None
    if sizes or options.min_angle or loose or (options.crease and options.faces == "NGONS"):
        front, on_back = _refined_front(bands, regions, loose, sizes, options)
    if not bands.has_flat_back:
        return Triangles(front, wall_rise=rise)
    whole, along = front.regions(inner_edges=bool((regions.left == regions.right).any()))
    shown = where(_shows_on_back(whole, regions))
    back = cached(_filled, whole.take(shown), on_back, sizes, options)  # most bevels leave the rims alone
    return Triangles(front, back, along.reshape(-1, 2)[shown].ravel(), rise)


def _refined_front(
    bands: Bands, regions: Regions, loose: Vertices, sizes: Sizes | None, options: MeshOptions
) -> tuple[TriMesh, _Inside]:
    """Returns the refined front, and the inside of a flat back that matches it."""
    # The lowest bit of a label marks a slope, which so stays known while the edges are cut.
    rings = EdgeRings(bands._replace(mesh=replace(bands.mesh, labels=2 * bands.mesh.labels + bands.is_slope)))
    cuts, on_front, on_back = rings.even_cuts(sizes), _Inside(None, loose), _Inside(None, loose)
    rounds = _ROUNDS if options.min_angle and bands.has_flat_back else 1
    for _ in range(rounds * _adds_inner_points(sizes, options)):
        count = len(cuts.ring)
        if bands.has_flat_back:
            whole = _relabelled(rings.cut(cuts), with_slopes=True)
            shown = rearrange(whole.take(where(_shows_on_back(whole, regions))))
            back = flat_mesh(shown, loose, sizes, options)
            cuts, on_back = rings.with_cuts_of(cuts, back), _inside_of(back)
        level = _relabelled(rings.cut(cuts), with_slopes=False)
        if len(level.tails) and len((flat := uncrossed(level)).tails):
            is_on_top = labels_at(flat, loose)[0] != EMPTY
            top = flat_mesh(flat, loose.take(where(is_on_top)), sizes, options)
            cuts, on_front = rings.with_cuts_of(cuts, top), _inside_of(top)
            on_front = on_front._replace(points=on_front.points.extended(loose.take(where(~is_on_top))))
        if len(cuts.ring) == count:
            break
    front = rearrange(_relabelled(rings.cut(cuts), with_slopes=True))
    return _filled(front, on_front, sizes, options), on_back


def _adds_inner_points(sizes: Sizes | None, options: MeshOptions) -> bool:
    return options.faces != "NGONS" and bool(sizes or options.min_angle)


def _filled(regions: Regions, inside: _Inside, sizes: Sizes | None, options: MeshOptions) -> TriMesh:
    """Returns triangles on the regions' vertices and their inside, with more where an edge is too long."""
    if not _adds_inner_points(sizes, options):
        return flat_mesh(regions, inside.points, sizes, options)
    mesh = triangulate_around(regions, inside.core) if inside.core else triangulate_regions(regions)
    mesh = insert_points(mesh, inside.points)
    return bisect_long_edges(mesh, sizes) if sizes else mesh


def _inside_of(mesh: TriMesh) -> _Inside:
    on_edge, is_near, in_core = np.zeros((3, len(mesh.vertices)), np.bool_)
    on_edge[mesh.corners[mesh.twin < 0]] = True
    is_near[mesh.triangles[on_edge[mesh.triangles].any(axis=1)]] = True
    far = where(~is_near[mesh.triangles].any(axis=1))
    in_core[mesh.triangles[far]] = True
    corners = (in_core.cumsum() - 1)[mesh.triangles[far].ravel()]
    twin = pair_up(corners, heads_of(corners))
    core = TriMesh(mesh.vertices.take(where(in_core)), corners, twin, mesh.labels[far])
    return _Inside(core, mesh.vertices.take(where(~(on_edge | in_core))))


def _relabelled(edges: Edges, with_slopes: bool) -> Edges:
    """Returns the regions under their own labels again, either whole or with their slopes left empty."""
    left, right = (
        each >> 1 if with_slopes else np.where(each & 1, EMPTY, each >> 1)
        for each in (edges.left, edges.right)
    )
    return Edges(edges.vertices, edges.tails, edges.heads, left, right).filled()


def _shows_on_back(front: Edges, regions: Regions) -> Bools:
    """Returns which of the front's edges are rims or borders, or lie along an inner edge of the regions."""
    is_shown: Bools = front.left != front.right
    if len(lines := where(regions.left == regions.right)):
        inner = where(~is_shown)
        xy, tails, heads = front.vertices.xy, front.tails[inner], front.heads[inner]
        found = on_edges((xy[tails] + xy[heads]) / 2, front.vertices.patch[tails], regions, lines)
        is_shown[inner[found.point]] = True
    return is_shown
