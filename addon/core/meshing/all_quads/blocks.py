"""The coarse faces, or *blocks*, that are divided into quads: ladders in strokes, and rows elsewhere."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from ...base.arrays import XY, Bools, Floats, Ints, owners, ranges, where
from ...base.connectivity import components
from ...base.halfedges import following, half_edges_of, heads_of
from ...base.predicates import orient2d
from ...base.shortcuts import polar
from ...base.vectors import mean_widths
from ...base.wedges import corners_between
from ...cdt import triangulate_regions
from ...cdt.flip import flip_edges, scattered
from ...model.caps import Bands
from ...model.regions import Regions
from ...model.triangles import TriMesh
from ...model.vertices import Vertices
from ..faces.quads import best_pairs, sides_round, skews
from ..refine.cavities import are_sound, cavities_in, heights_in, independent, walk
from ..refine.points import insert_points
from ..refine.steiner import SteinerMesh
from .respace import Respaced

_RUNG = 1.8  # of an area's mean width; a longer edge across it is better divided. A disc's diameter is 2
_SQUARE_ON = math.cos(math.radians(45))  # between a rung and the way in from the rim
_ROOM = 0.6  # of its step, that a point must be clear of other points and of the far rim
_GROWTH = 1.5  # of the step from one row to the next, which leads from small detail to large blocks
_FINE_ROWS = 5  # across an area's mean width, past which the rows of a cap in place widen
_CENTRINGS = 3  # rounds; rows from different rims meet anyhow, and this evens them out
_SLOPED_SKEW = math.radians(89)  # on a slope, any convex pair is better than cutting all round the band


def block_triangles(edges: Regions | Bands, loose: Vertices, outline: Respaced) -> TriMesh:
    """Returns the blocks' triangles, on a height field's edges and with a vertex at each loose point."""
    if isinstance(edges, Bands):
        mesh, is_slope = edges.mesh, edges.is_slope
    else:
        mesh = triangulate_regions(edges)
        is_slope = np.zeros(len(mesh.labels), np.bool_)
    # The lowest bit of a label marks a slope, which so stays known while points are added.
    mesh = insert_points(replace(mesh, labels=2 * mesh.labels + is_slope), loose)
    mesh = with_rows(mesh, mesh.labels & 1 == 0, outline.scales.block / outline.curves.zoom)
    return replace(mesh, labels=mesh.labels >> 1)


def with_rows(triangles: TriMesh, is_flat: Bools, longest: Floats, is_fine: bool = False) -> TriMesh:
    """Returns the Delaunay mesh with rows of points in from the constrained edges of its (t,) flat areas.

    Steps grow up to each patch's `longest`. If the mesh `is_fine`, its faces will hardly be divided, so
    strokes get rows too, and steps stay short.
    """
    if not is_flat.any():
        return triangles
    mesh = SteinerMesh(triangles)
    side, vertex, step, most = _first_steps(mesh, is_flat, longest * mesh.zoom, is_fine)
    targets, patch = mesh.xy[vertex] + step, mesh.patch[vertex]
    row = np.arange(len(side))
    while len(row):
        waiting = row[~walk(mesh, mesh.half_edge_of[side[row]], targets[row] + _ROOM * step[row])[1]]
        row = row[:0]
        while len(waiting):
            inserted, waiting = _insert_some(mesh, waiting, side, targets, _ROOM * np.abs(step), patch)
            row = np.append(row, inserted)
        row.sort()
        step[row] *= np.minimum(_GROWTH, most[row] / np.abs(step[row]))
        targets[row] += step[row]
    if mesh.vertex_count > len(triangles.vertices):
        for _ in range(_CENTRINGS):
            _centre(mesh, len(triangles.vertices))
    return mesh.finished(triangles.vertices.source)


def paired(mesh: TriMesh, is_slope: Bools, most_skew: float) -> Ints:
    """Returns the (f, 4) half-edges round each block, in the triangles' order. A triangle's last is -1."""
    twin, vertices = mesh.twin, mesh.vertices
    diagonals = where(twin > np.arange(len(twin)))
    sides = sides_round(diagonals, twin)
    xy = (vertices.xy * vertices.zoom()[vertices.patch])[mesh.corners[sides.T]]
    skew = skews(xy).max(axis=0)
    fits = skew < np.where(is_slope[diagonals // 3], _SLOPED_SKEW, most_skew)
    halves = np.stack([diagonals, twin[diagonals]]) // 3
    chosen = best_pairs(len(mesh.labels), halves, skew, fits, xy[0] + xy[2])
    edges = np.arange(0, len(twin), 3)[:, None] + np.arange(4)
    edges[:, 3] = -1
    edges[halves[0, chosen]] = sides[chosen]
    return np.delete(edges, halves[1, chosen], axis=0)


def _first_steps(
    mesh: SteinerMesh, is_flat: Bools, longest: Floats, is_fine: bool
) -> tuple[Ints, Ints, XY, Floats]:
    """Returns the steps that divide the corners of flat areas into about right angles, but for rungs.

    Each has the side next to it, its vertex, its direction and length, and the length that it may grow to.
    """
    edges = where((mesh.twin < 0) & is_flat.repeat(3))
    tails, heads = mesh.corners[edges], mesh.corners[following(edges)]
    along = mesh.xy[heads] - mesh.xy[tails]
    before, angles = corners_between(tails, heads, along)
    angles = np.where(angles > 0, angles, angles + math.tau)
    sectors, lengths = np.rint(angles / (math.pi / 2) + 0.1), np.abs(along)

    inner = where(mesh.twin >= 0)
    area = components(len(is_flat), inner // 3, mesh.twin[inner] // 3)[edges // 3]
    origin = mesh.xy[mesh.corners[3 * area]]
    width = mean_widths(mesh.xy[tails] - origin, mesh.xy[heads] - origin, area, len(is_flat))[area]
    width = np.minimum(width, longest[mesh.patch[tails]])
    length = (lengths + lengths[before]) / 2
    most = np.maximum(length, width / (_FINE_ROWS if is_fine else 1))
    length = np.maximum(length, most / 16)

    first, last = where(sectors > 1), where(sectors > 2)
    share = angles / sectors.clip(1)
    turns, corner = np.append(share[first], (angles - share)[last]), np.append(first, last)
    heading = along[corner] / lengths[corner] * np.exp(1j * turns)
    sides = ~mesh.twin[edges[np.append(first, before[last])]]
    reach = _RUNG * width[corner] * (not is_fine)
    kept = where(~_has_rung(mesh, tails[corner], heading, reach))
    corner = corner[kept]
    return sides[kept], tails[corner], heading[kept] * length[corner], most[corner]


def _has_rung(mesh: SteinerMesh, vertex: Ints, heading: XY, reach: Floats) -> Bools:
    """Returns whether an edge leaves each vertex about along its heading, and ends within its reach."""
    order = mesh.corners.argsort(kind="stable")
    firsts, lasts = (mesh.corners[order].searchsorted(vertex, side) for side in ("left", "right"))
    asking, edges = owners(lasts - firsts), order[ranges(firsts, lasts - firsts)]
    along = (mesh.xy[heads_of(mesh.corners)[edges]] - mesh.xy[vertex[asking]]) * heading[asking].conj()
    is_rung = (along.real > _SQUARE_ON * np.abs(along)) & (along.real < reach[asking])
    found: Bools = np.bincount(asking[is_rung], minlength=len(vertex)) > 0
    return found


def _insert_some(
    mesh: SteinerMesh, waiting: Ints, side: Ints, targets: XY, clearance: Floats, patch: Ints
) -> tuple[Ints, Ints]:
    """Returns which of the waiting points it has inserted, and which may still find room."""
    found, blocked = walk(mesh, mesh.half_edge_of[side[waiting]], targets[waiting])
    waiting, holders = waiting[~blocked], found[~blocked] // 3
    heights = heights_in(mesh, holders, targets[waiting])
    points, xy = mesh.placed(targets[waiting], heights, patch[waiting])
    fans = cavities_in(mesh, holders, xy, clearance[waiting])
    sound = are_sound(mesh, fans, xy, clearance[waiting])
    tails, heads = (mesh.xy[mesh.corners[ends]] for ends in (fans.sides, following(fans.sides)))
    length, along = polar(heads - tails)
    offset = (xy[fans.side_vertex] - tails) * along.conj()
    is_near = np.abs(offset - offset.real.clip(0, length)) < 0.8 * clearance[waiting[fans.side_vertex]]
    sound[fans.side_vertex[is_near & (mesh.twin[fans.sides] < 0)]] = False
    fans, tried = fans.only(sound), where(sound)
    wins = independent(fans.triangles, fans.triangle_vertex, scattered(xy[tried]), mesh.triangle_count)
    if len(won := tried[wins]):
        mesh.insert(points[won], xy[won], heights[won], patch[waiting[won]], fans.only(wins))
    return waiting[won], waiting[tried[~wins]]


def _centre(mesh: SteinerMesh, first: int) -> None:
    """Moves each vertex from `first` on to the mean of its neighbours, unless a triangle would turn over."""
    count, used = mesh.vertex_count, slice(3 * mesh.triangle_count)
    corners = mesh.corners[used]
    edges = where(corners >= first)
    own, beyond, new = corners[edges] - first, mesh.xy[corners[following(edges)]], slice(first, count)
    means = np.zeros(count - first, np.complex128)
    np.add.at(means, own, beyond / np.bincount(own)[own])
    points, old = mesh.points[:count].copy(), mesh.xy[:count].copy()
    mesh.points[new], mesh.xy[new] = mesh.placed(means, mesh.heights[new], mesh.patch[new])
    triangles = corners.reshape(-1, 3)[edges // 3]
    while (mesh.xy[back := triangles[orient2d(*mesh.xy[triangles.T]) <= 0]] != old[back]).any():
        mesh.points[back], mesh.xy[back] = points[back], old[back]
    flip_edges(mesh.xy, corners, mesh.twin[used], half_edges_of(edges // 3))
