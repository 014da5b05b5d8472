"""Turns the rims, ridges and contours of a bevel into a valid triangle mesh, however they were rounded.

Small faces become `tiles`. What they leave, such as the flat top, is noded and triangulated like any
outline. Where that shows tiles to overlap something, they are handed over to it.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...arrangement.traced import arrange_traced
from ...base.arrays import Bools, Floats, Ints, dense_ids, inverse, where
from ...base.connectivity import components
from ...base.halfedges import following, half_edges_of, reordered
from ...base.keys import pack
from ...cdt import triangulate_regions
from ...model.regions import EMPTY, Regions
from ...model.triangles import TriMesh
from ...model.vertices import Vertices
from ...skeleton.slabs import NO_SLAB
from .contours import FaceEdges
from .levels import Levels
from .tiles import Tiles, find_tiles

_LOCAL_TRIES = 3  # each try lays the rest anew, so after these a patch gives up all its tiles at once


class Depths(NamedTuple):
    """Holds how far each corner of a mesh lies from the rim, and the slab that each triangle lies in."""

    depth: Floats  # (3t,)
    slab: Ints  # (t,) or `NO_SLAB`
    floor: Floats  # (t,) the least depth in its face, which says what band it is in


class _Rest(NamedTuple):
    """Holds the regions that the tiles leave uncovered."""

    regions: Regions
    vertex: Ints  # (v,) the given vertex that each is, or -1
    side: Ints  # (edges,) the given side that runs with each


def triangulate_cells(
    vertices: Vertices,
    depth: Floats,
    segments: FaceEdges,
    rim_count: int,
    levels: Levels,
    deepest: Floats,
    radius: Floats,
) -> tuple[TriMesh, Depths]:
    """Returns the triangles between the segments, and their depths.

    The first `rim_count` segments are rims. `depth` is per vertex, and `deepest` and the weld
    `radius` are per patch.
    """
    segments = FaceEdges(*np.stack(segments).take(where(segments.tails != segments.heads), axis=1))
    ends, slab, row = (np.stack(segments[at : at + 2], axis=1).ravel() for at in (0, 2, 4))
    floors = levels.depths
    by_patch = vertices.patch.argsort(kind="stable")
    xy = vertices.xy * vertices.take(by_patch).zoom()[vertices.patch]
    is_flat = (slab == NO_SLAB) | (floors[row] >= deepest[vertices.patch[ends]])
    in_patch = levels.counted_from_rims()
    face = np.where(is_flat, -1, slab * (in_patch.max() + 1) + in_patch[row])
    tiles, rest = _settled(vertices, find_tiles(xy, ends, face), rim_count)

    number, blocks = np.arange(len(ends)), []
    if rest is not None:
        regions, crossings = rest.regions, where(rest.vertex < 0)
        own_depth = _depths_in(rest, vertices, depth, ends, levels, radius)
        depth[rest.vertex[rest.vertex >= 0]] = own_depth[rest.vertex >= 0]
        mesh = triangulate_regions(regions)
        sides = np.stack([rest.side, rest.side ^ 1], axis=1).ravel()
        found = _voted(
            mesh, own_depth[mesh.corners], slab[sides], deepest[mesh.vertices.patch[mesh.corners[::3]]]
        )
        number += len(sides)
        rims = where(regions.right == EMPTY)
        number[rest.side[rims] ^ 1] = 2 * rims + 1
        vertex = rest.vertex.copy()
        vertex[crossings] = len(vertices) + np.arange(len(crossings))
        vertices = vertices.extended(regions.vertices.take(crossings))
        by_patch = vertices.patch.argsort(kind="stable")
        blocks.append((vertex[mesh.corners], mesh.twin, *found))
    corners, twin = tiles.triangles(xy, number)
    side = tiles.loops.edges[tiles.fans()[1]]
    twin[twin >= 0] += sum(len(block[0]) for block in blocks)
    blocks.append((corners, twin, depth[corners], slab[side], floors[row[side]]))

    corners, twin, depth, slab, floor = map(np.concatenate, zip(*blocks, strict=True))
    patch = vertices.patch[corners[::3]]
    if (patch[1:] < patch[:-1]).any():
        order = patch.argsort(kind="stable")
        corners, twin = reordered(corners, twin, order)
        depth, slab, floor = depth[half_edges_of(order)], slab[order], floor[order]
    used = by_patch[where(np.bincount(corners, minlength=len(vertices))[by_patch] > 0)]
    mesh = TriMesh(vertices.take(used), inverse(used, len(vertices))[corners], twin, np.zeros_like(slab))
    return mesh, Depths(depth, slab, floor)


def _settled(vertices: Vertices, tiles: Tiles, rim_count: int) -> tuple[Tiles, _Rest | None]:
    """Returns the tiles whose sides stay whole when the uncovered rest is noded, and that rest."""
    ends, tries = tiles.ends, 0
    while True:
        is_open = np.ones(len(ends), np.bool_)
        is_open[1 : 2 * rim_count : 2] = False
        is_open[tiles.loops.edges] = False
        is_across_open = is_open.reshape(-1, 2)[:, ::-1].ravel()
        rims = where(is_open & ~is_across_open)
        if not len(rims):
            return tiles, None
        rest = _rest(vertices, ends, np.append(rims, 2 * where(is_open[::2] & is_open[1::2])), len(rims))
        regions, vertex, side = rest
        is_whole = (vertex[regions.tails] == ends[side]) & (vertex[regions.heads] == ends[side ^ 1])
        is_lost = np.zeros(len(ends), np.bool_)
        is_lost[tiles.loops.edges ^ 1] = True
        is_lost &= is_open
        is_lost[side[is_whole & (regions.right == EMPTY)]] = False
        # A rim that noding has bent may cross a tile's rim unseen, where only a hairline slit parts them.
        bent = vertices.patch[ends[side[~is_whole & (side < 2 * rim_count)]]]
        is_lost[tiles.loops.edges[np.isin(vertices.patch[ends[tiles.loops.edges]], bent)]] = True
        if not is_lost.any():
            return tiles, rest
        tries += 1
        at_fault: Bools = np.zeros(len(vertices), np.bool_)
        at_fault[ends[is_lost]] = at_fault[ends[where(is_lost) ^ 1]] = True
        if tries > _LOCAL_TRIES:
            at_fault = np.isin(vertices.patch, vertices.patch[at_fault])
        tiles = tiles.without(at_fault[ends[tiles.loops.edges]])


def _rest(vertices: Vertices, ends: Ints, sides: Ints, rim_count: int) -> _Rest:
    """Returns the regions that the first `rim_count` of these sides bound, and that the others divide."""
    both = ends[np.append(sides, sides ^ 1)]
    used = where(np.bincount(both, minlength=len(vertices)) > 0)
    tails, heads = inverse(used, len(vertices))[both].reshape(2, -1)
    traced = arrange_traced(vertices.take(used), tails, heads, rim_count)
    vertex = np.where(traced.vertex < 0, -1, used[traced.vertex])
    return _Rest(traced.regions, vertex, sides[traced.segment] ^ traced.is_reversed)


def _depths_in(
    rest: _Rest, given: Vertices, depth: Floats, ends: Ints, levels: Levels, radius: Floats
) -> Floats:
    """Returns the depth of each of the rest's vertices. At a crossing, it is read along one segment."""
    regions, found = rest.regions, depth[rest.vertex]
    for own in (regions.tails, regions.heads):
        cut = where(rest.vertex[own] < 0)
        tails, heads, vertex = ends[rest.side[cut]], ends[rest.side[cut] ^ 1], own[cut]
        share = (regions.vertices.xy[vertex] - given.xy[tails]) / (given.xy[heads] - given.xy[tails])
        between = depth[tails] + share.real.clip(0, 1) * (depth[heads] - depth[tails])
        found[vertex] = levels.snapped(between.clip(0), given.patch[tails], radius[given.patch[tails]])
    on_rim = (depth[ends[rest.side]] == 0) & (depth[ends[rest.side ^ 1]] == 0)
    found[regions.tails[on_rim]] = found[regions.heads[on_rim]] = 0
    return found


def _voted(mesh: TriMesh, depth: Floats, side_slab: Ints, deepest: Floats) -> Depths:
    """Returns the (3t,) depths with each face's floor and slab, which is the one that its sides name."""
    face = faces_between_edges(mesh)
    floor = np.full(len(face), np.inf)
    np.minimum.at(floor, face, np.minimum(np.minimum(depth[::3], depth[1::3]), depth[2::3]))

    edges = where(mesh.twin < 0)
    edges = edges[where(side_slab[~mesh.twin[edges]] != NO_SLAB)]
    voter, vote = face[edges // 3], side_slab[~mesh.twin[edges]]
    slab = np.full(len(face), NO_SLAB)
    slab[voter] = vote
    # Where rounding has merged lines, a face's sides disagree, and the longest stretch decides.
    is_disputed = np.zeros(len(face), np.bool_)
    is_disputed[voter[slab[voter] != vote]] = True
    is_disputed &= floor < deepest
    if len(asked := where(is_disputed[voter])):
        xy, edges = mesh.vertices.xy, edges[asked]
        party, sample = dense_ids(pack(voter[asked], vote[asked]))
        lengths = np.abs(xy[mesh.corners[following(edges)]] - xy[mesh.corners[edges]])
        winners = asked[sample[np.bincount(party, lengths).argsort(kind="stable")]]
        slab[voter[winners]] = vote[winners]  # the last one written, the longest, stays
    slab[floor >= deepest] = NO_SLAB
    return Depths(depth, slab[face], floor[face])


def faces_between_edges(mesh: TriMesh) -> Ints:
    """Returns a number for each triangle, shared by those that no constrained edge separates."""
    edges = where(mesh.twin > np.arange(len(mesh.twin)))
    return components(len(mesh.labels), edges // 3, mesh.twin[edges] // 3)
