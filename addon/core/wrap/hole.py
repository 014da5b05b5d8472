"""Cuts a result's footprint out of a surface, so that the two can be joined along its rim.

The rim gets a vertex wherever it crosses an edge of the surface. A vertex that is a hair from an edge or a
vertex of the surface moves onto it. Each triangle that the rim passes is then triangulated anew with the rim
in it, and whatever can be reached from the rim's inner side is taken away.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import (
    Bools,
    Floats,
    Ints,
    changes,
    dense_ids,
    distinct,
    is_among,
    split_segments,
    where,
)
from ..base.connectivity import components
from ..base.halfedges import half_edges_of, heads_of
from ..base.keys import edge_keys, pack
from ..base.vectors import barycentric, norms
from ..polygons import in_own_planes, triangles_within
from .bend import Bent
from .chart import Chart
from .faults import TOUCHES
from .surface import Surface, twins_of

# The hair, in ulps. Snapping can make a crowded rim cross itself, and then a finer one is tried.
_HAIRS = (24, 7, 2, 0.1, 1e-4)
_SPACING = 10  # tolerances between a rim's vertices, where only the chart has an edge and the surface none
_NONE = -1


class Hole(NamedTuple):
    """Holds a surface with a hole. Its *nodes* are its own vertices, and after those the rim's."""

    cut_edge: Ints  # for each vertex that the rim has gained, which of its edges it is on, in order
    cut_along: Floats
    node: Ints  # of the tail of each of the rim's edges, and then of each of those cuts
    points: Floats  # (nodes, 3)
    triangles: Ints  # (t, 3) the nodes of what is left
    parent: Ints  # (t,) the surface's triangle that each lies in
    is_changed: Bools  # for each triangle of the surface


class _Sites(NamedTuple):
    """Holds points of a surface."""

    among: Ints  # (n, 3) rising: the vertex, edge or triangle that each is on, after `_NONE` for the rest
    points: Floats

    @property
    def dimension(self) -> Ints:
        return 2 - (self.among[:, 0] < 0) - (self.among[:, 1] < 0)

    def take(self, index: Ints) -> _Sites:
        return _Sites(self.among[index], self.points[index])


def hole_for(tails: Ints, heads: Ints, vertices: Bent, chart: Chart, tolerance: float) -> Hole:
    """Returns the surface less what lies to the left of these edges, which are on it and form loops."""
    xy, ulp = vertices.xy, chart.frame.ulp(vertices.points[tails])
    crossings = chart.crossings(vertices.triangle[tails], xy[tails], xy[heads])
    lengths = norms(vertices.points[heads] - vertices.points[tails])
    rim, first, ends = np.unique(tails, return_index=True, return_inverse=True)
    ends = np.stack([ends, rim.searchsorted(heads)])
    points = np.concatenate([vertices.points[rim], crossings.blend(chart.points)])
    parent = chart.parent[np.append(vertices.triangle[rim], crossings.edge // 3)]
    room = np.append(lengths[first], lengths[crossings.segment]) / 4
    np.minimum.at(room, ends[1], lengths / 4)
    for ulps in _HAIRS:
        hair = np.minimum(ulps * ulp, room)
        sites = _snapped(chart.surface, parent, points, hair, len(rim))
        cuts = where(_are_needed(sites, len(rim), crossings.segment, ends, _SPACING * tolerance))
        sites, edge = sites.take(np.append(np.arange(len(rim)), len(rim) + cuts)), crossings.segment[cuts]
        counts, stops = np.bincount(edge, minlength=len(tails)), len(rim) + np.arange(len(cuts))
        pieces = split_segments(ends[0], ends[1], np.arange(len(tails)), ends[0], counts, stops)[:2]
        if (found := _cut_out(chart.surface, sites, *pieces)) is not None:
            return Hole(edge, crossings.along[cuts], found[0][np.append(ends[0], stops)], *found[1:])
    raise chart.frame.error(TOUCHES)


def _snapped(surface: Surface, parent: Ints, points: Floats, hair: Floats, fixed: int) -> _Sites:
    """Returns the sites of points in these triangles. The first so many have the first claim to a vertex."""
    every, ends = np.arange(len(parent)), surface.corners.reshape(-1, 3)[parent]
    corners = surface.points[ends]
    weights = barycentric(corners, points)
    off_side = (
        weights * 2 * surface.areas[parent, None] / surface.lengths.reshape(-1, 3)[parent][:, [1, 2, 0]]
    )
    on_side = where(off_side.min(axis=1) < hair)
    apex = off_side[on_side].argmin(axis=1)
    tail, side = corners[on_side, apex - 2], corners[on_side, apex - 1] - corners[on_side, apex - 2]
    share = (((points[on_side] - tail) * side).sum(axis=1) / (side * side).sum(axis=1)).clip(1e-9, 1 - 1e-9)
    among, snapped = ends.copy(), points.copy()
    among[on_side, apex], snapped[on_side] = _NONE, tail + share[:, None] * side

    off_corner = norms(corners - points[:, None])
    nearest, distance = ends[every, off_corner.argmin(axis=1)], off_corner.min(axis=1)
    near = where(distance < hair)
    near = near[np.lexsort((distance[near], near >= fixed, nearest[near]))]
    near = near[changes(nearest[near])]
    among[near, :2], among[near, 2], snapped[near] = _NONE, nearest[near], surface.points[nearest[near]]
    return _Sites(np.sort(among, axis=1), snapped)


def _are_needed(sites: _Sites, count: int, edge: Ints, ends: Ints, spacing: float) -> Bools:
    """Returns which crossings, the sites after so many, are left once the rim has moved onto the others."""
    dimension, own = sites.dimension, count + np.arange(len(edge))
    members, owner = (
        np.concatenate([*ends, own]),
        np.concatenate([np.tile(np.arange(ends.shape[1]), 2), edge]),
    )
    at_vertex = pack(owner, sites.among[members, 2])[dimension[members] == 0]
    # An edge is not crossed by a line that passes through one of its ends, or that begins or ends on it.
    is_spare = is_among(pack(edge, sites.among[own, 1]), at_vertex) | is_among(
        pack(edge, sites.among[own, 2]), at_vertex
    )
    before = np.where(changes(edge), ends[0, edge], own - 1)
    after = np.where(np.append(changes(edge)[1:], True)[: len(edge)], ends[1, edge], own + 1)
    for other in (before, ends[0, edge], ends[1, edge]):
        is_spare |= (sites.among[own] == sites.among[other]).all(axis=1)
    gaps = np.minimum(*(norms(sites.points[own] - sites.points[other]) for other in (before, after)))
    return np.choose(dimension[own], [True, ~is_spare, gaps > spacing]).astype(np.bool_)


def _cut_out(
    surface: Surface, sites: _Sites, tails: Ints, heads: Ints
) -> tuple[Ints, Floats, Ints, Ints, Bools] | None:
    """Returns each site's node and the rest of a `Hole`, or None if the rim's pieces cross or overlap."""
    count, dimension = len(surface.points), sites.dimension
    node = np.where(dimension == 0, sites.among[:, 2], count + np.arange(len(dimension)))
    points = np.concatenate([surface.points, sites.points])
    spanned = np.sort(np.hstack([sites.among[tails], sites.among[heads]]), axis=1)
    spanned[:, 1:][spanned[:, 1:] == spanned[:, :-1]] = _NONE
    spanned.sort(axis=1)
    inner = where(spanned[:, 3] >= 0)  # the others run along an edge
    if (spanned[:, 2] >= 0).any() or (within := _triangles_on(surface, spanned[inner, 3:])) is None:
        return None

    on_edge = where(dimension == 1)
    keys = pack(sites.among[on_edge, 1], sites.among[on_edge, 2])
    order = np.lexsort((norms(sites.points[on_edge] - surface.points[sites.among[on_edge, 1]]), keys))
    keys, stops = keys[order], node[on_edge[order]]
    side_keys = edge_keys(surface.corners, heads_of(surface.corners))
    cut = distinct(np.append(within, where(is_among(side_keys, keys)) // 3))
    is_whole = np.ones(len(surface.face), np.bool_)
    is_whole[cut] = False
    triangles, parent = surface.corners.reshape(-1, 3)[is_whole], where(is_whole)
    if len(cut):
        pieces = node[tails[inner]], node[heads[inner]], cut.searchsorted(within)
        if (filled := _triangulated(surface, points, cut, (keys, stops), pieces)) is None:
            return None
        triangles, parent = np.concatenate([triangles, filled[0]]), np.append(parent, filled[1])
    open_sides = (surface.twin < 0).sum() + is_among(keys, side_keys[surface.twin < 0]).sum()
    if (is_left := _outside(triangles.ravel(), node[tails], node[heads], int(open_sides))) is None:
        return None
    is_whole[parent[~is_left]] = False
    return node, points, triangles[is_left], parent[is_left], ~is_whole


def _triangles_on(surface: Surface, wanted: Ints) -> Ints | None:
    """Returns the triangles that have these (n, 3) rising vertices, or None if one is missing."""
    digits = np.array([len(surface.points) ** 2, len(surface.points), 1], np.uint64)
    keys = np.sort(surface.corners.reshape(-1, 3), axis=1).astype(np.uint64) @ digits
    order, sought = keys.argsort(), wanted.astype(np.uint64) @ digits
    found = order.take(keys[order].searchsorted(sought), mode="clip")
    return found if (keys[found] == sought).all() else None


def _triangulated(
    surface: Surface, points: Floats, cut: Ints, on_edges: tuple[Ints, Ints], inner: tuple[Ints, Ints, Ints]
) -> tuple[Ints, Ints] | None:
    """Returns the nodes and the parents of triangles that fill those `cut`, or None if edges cross.

    `on_edges` has sorted edge keys and the nodes on them. `inner` has tails, heads and positions in `cut`.
    """
    (keys, stops), sides = on_edges, half_edges_of(cut)
    tails, heads = surface.corners[sides], heads_of(surface.corners[sides])
    edge, sample = dense_ids(own := edge_keys(tails, heads))
    counts = keys.searchsorted(own[sample], "right") - keys.searchsorted(own[sample])
    tails, heads, side = split_segments(tails, heads, edge, np.minimum(tails, heads)[sample], counts, stops)
    face = np.tile(np.append(side // 3, inner[2]), 2)
    ends = np.concatenate([tails, inner[0], heads, inner[1]])
    vertex, sample = dense_ids(pack(face, ends))
    node, face = ends[sample], face[sample]
    xy = in_own_planes(points[node] - points[surface.corners[3 * cut[face]]], surface.normals[cut[face]])
    is_inner = np.arange(len(ends) // 2) >= len(tails)
    found, face = triangles_within(xy, face, vertex[: len(is_inner)], vertex[len(is_inner) :], is_inner)
    return None if (found < 0).any() else (node[found], cut[face])


def _outside(corners: Ints, tails: Ints, heads: Ints, open_sides: int) -> Bools | None:
    """Returns which triangles are not within the loops of these edges, or None if the two do not fit."""
    twin, keys = twins_of(corners), pack(corners, heads_of(corners))
    rim = where(is_among(keys, pack(tails, heads)))
    if len(rim) != len(tails) or (twin[rim] < 0).any() or (twin < 0).sum() != open_sides:
        return None
    beyond = twin[rim]
    twin[rim] = twin[beyond] = -1
    inner = where(twin > np.arange(len(twin)))
    area = components(len(corners) // 3, inner // 3, twin[inner] // 3)
    is_inside = is_among(area, area[rim // 3])
    return None if is_inside[beyond // 3].any() else ~is_inside
