"""Moves Steiner points, so that more triangles pair into quads.

Triangles are paired within bounds that are too loose. Then each corner that is out of the true bounds
pushes its three points, as in position-based dynamics. A move that would spoil a triangle is taken back.
"""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from ...base.arrays import XY, Bools, Floats, Ints, distinct, inverse, where
from ...base.predicates import orient2d
from ...base.sweep import sweep_ranks
from ...model.triangles import TriMesh
from ...model.vertices import Vertices
from .quads import MAX_SKEW, SQUARE, best_pairs, sides_round, skews

_LOOSE = (105, 80)  # degrees from a right angle, round by round. Past 90, a straight corner can be bent
_STEPS = 6  # in a round; a step moves each point once, so a push travels this many edges
_AIM = math.radians(45)  # from a right angle; within `MAX_SKEW`, as pushes only close in on their aim
_THINNEST = math.radians(15)  # no move makes a triangle thinner, as it may be left without a mate
_SPARE = math.radians(3)  # triangles push back this much sooner, so that few moves are taken back
_MOST_TURN = 0.4  # radians in one step, since the push is linear and holds only for small turns
_DAMPING = 0.1  # keeps a lone free point on a long leg from leaping


def squared(mesh: TriMesh, fixed: Vertices, longest: Floats, min_angle: float) -> TriMesh:
    """Returns the mesh with its points moved, but for those on constrained edges and the `fixed` ones.

    No triangle gets thinner than `min_angle` degrees, nor an edge longer than the (patches,) `longest`.
    """
    diagonals, triangles, is_free = _irregular(mesh)
    if not len(triangles):
        return mesh
    used = distinct(mesh.triangles[triangles].ravel())
    number = inverse(used, len(mesh.vertices))
    corners = number[mesh.triangles[triangles]]
    quads = number[mesh.corners[sides_round(diagonals, mesh.twin)]]
    halves = triangles.searchsorted(np.stack([diagonals, mesh.twin[diagonals]]) // 3)
    near, is_free = mesh.vertices.take(used), is_free[used]
    if len(fixed):
        both = near.extended(fixed)
        rank = sweep_ranks(both.xy * mesh.vertices.zoom()[both.patch], both.patch)[0]
        is_free &= ~np.isin(rank[: len(near)], rank[len(near) :])
    zoom = mesh.vertices.zoom()[near.patch]
    thinnest, longest = max(_THINNEST, math.radians(min_angle) + 1e-6), longest[near.patch] * zoom
    is_stiff = ~np.logical_or.reduce([np.roll(is_free[quads.T], k, axis=0) for k in (-1, 0, 1)])
    places = near.xy[quads[:, ::2]].sum(axis=1)
    for bound in _LOOSE:
        skew = skews(near.xy[quads.T])
        skew = np.where(is_stiff & (skew > MAX_SKEW), np.inf, skew).max(axis=0)
        chosen = best_pairs(len(triangles), halves, skew, skew <= math.radians(bound), places)
        xy = pushed(near.xy * zoom, is_free, quads[chosen], corners, thinnest + _SPARE, longest)
        near = _moved(near, xy / zoom, corners, zoom, thinnest, longest)
    points, xy = mesh.vertices.points.copy(), mesh.vertices.xy.copy()
    points[used], xy[used] = near.points, near.xy
    return replace(mesh, vertices=replace(mesh.vertices, points=points, xy=xy, known_ranks=None))


def _irregular(mesh: TriMesh) -> tuple[Ints, Ints, Bools]:
    """Returns the inner edges and triangles near those outside lattice squares, and which points may move."""
    twin = mesh.twin
    edges = where(twin > np.arange(len(twin)))
    one, other = edges // 3, twin[edges] // 3
    squares = where(skews(mesh.vertices.xy[mesh.corners[sides_round(edges, twin).T]]).max(axis=0) < SQUARE)
    mate = np.full(len(mesh.labels), -1)
    mate[one[squares]], mate[other[squares]] = other[squares], one[squares]
    is_free = np.zeros(len(mesh.vertices), np.bool_)
    is_free[mesh.triangles[mate < 0]] = True
    is_near = is_free[mesh.triangles].any(axis=1)
    is_near[mate[is_near & (mate >= 0)]] = True
    is_free[mesh.corners[twin < 0]] = False
    return edges[is_near[one] & is_near[other]], where(is_near), is_free


def pushed(xy: XY, is_free: Bools, quads: Ints, triangles: Ints, thinnest: float, longest: Floats) -> XY:
    """Returns the points after (q, 4) quads and (t, 3) triangles have pushed the free ones."""
    at, ahead, back = (np.append(np.roll(quads, k, 1), np.roll(triangles, k, 1)) for k in (0, -1, 1))
    is_quad = np.arange(len(at)) < quads.size
    low = np.where(is_quad, math.pi / 2 - _AIM, thinnest)
    high = np.where(is_quad, math.pi / 2 + _AIM, math.pi)
    longest = np.where(is_quad, np.inf, longest[at])
    for _ in range(_STEPS):
        u, v = xy[ahead] - xy[at], xy[back] - xy[at]
        angles = np.angle(-1j * u.conj() * v) + math.pi / 2
        error = angles.clip(low, high) - angles
        out = where((error != 0) & (u != 0) & (v != 0))
        a, b, points = -1j / u[out].conj(), 1j / v[out].conj(), np.stack([ahead[out], back[out], at[out]])
        slopes = np.stack([a, b, -a - b]) * is_free[points]
        stiffness = (np.abs(slopes) ** 2).sum(axis=0) + _DAMPING * np.abs(a * b)
        moves = slopes * (error[out].clip(-_MOST_TURN, _MOST_TURN) / stiffness)

        long = where(np.abs(u) > longest)
        pull = u[long] * (1 - 0.995 * longest[long] / np.abs(u[long]))
        points = np.concatenate([points.ravel(), at[long], ahead[long]])
        moves = np.concatenate([moves.ravel(), pull, -pull]) * is_free[points]
        total = np.bincount(points, moves.real, len(xy)) + 1j * np.bincount(points, moves.imag, len(xy))
        xy = xy + total / np.sqrt(np.bincount(points, minlength=len(xy)).clip(1))
    return xy


def _moved(
    old: Vertices, xy: XY, triangles: Ints, zoom: Floats, thinnest: float, longest: Floats
) -> Vertices:
    """Returns the vertices at their new places as stored, without the moves that spoil a triangle."""
    planes, shift = old.planes, (xy - old.xy)[:, None]
    points = old.points + shift.real * planes.right[old.patch] + shift.imag * planes.up[old.patch]
    new, stays = Vertices.at(planes, points, old.patch), xy == old.xy
    sine, length = _measures((old.xy * zoom)[triangles])
    sine, length = np.minimum(sine, math.sin(thinnest)), np.maximum(length, longest[triangles[:, 0]])
    due = np.arange(len(triangles))
    while len(due):
        new.points[stays], new.xy[stays] = old.points[stays], old.xy[stays]
        corners = (new.xy * zoom)[triangles[due]]
        now = _measures(corners)
        spoilt = due[(now[0] < sine[due]) | (now[1] > length[due]) | (orient2d(*corners.T) <= 0)]
        is_undone = ~stays & (np.bincount(triangles[spoilt].ravel(), minlength=len(old)) > 0)
        stays |= is_undone
        due = where(is_undone[triangles].any(axis=1))
    return new


def _measures(corners: XY) -> tuple[Floats, Floats]:
    """Returns the sine of the least angle, and the longest edge, of (t, 3) triangles."""
    a, b, c = corners.T
    ab, bc, ca = np.abs(b - a), np.abs(c - b), np.abs(a - c)
    sines = ((b - a).conj() * (c - a)).imag * np.minimum(np.minimum(ab, bc), ca) / (ab * bc * ca + 1e-300)
    return sines, np.maximum(np.maximum(ab, bc), ca)
