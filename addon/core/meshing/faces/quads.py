"""Pairs triangles into quads, the squarest first."""

from __future__ import annotations

import math

import numpy as np

from ...base.arrays import XY, Bools, Floats, Ints, starts_of, where
from ...base.halfedges import following, preceding
from ...base.keys import pack
from ...base.matching import matching
from ...base.vectors import dots
from ...cdt.flip import scattered
from ...model.triangles import Loops, TriMesh

MAX_SKEW = math.radians(55)  # of a corner from a right angle; two equilateral triangles, at 30, pair easily
SQUARE = math.radians(1)  # a quad with less skew is never given up for the sake of two others
_MAX_FOLD = math.cos(math.radians(20))  # between the triangles of a warped quad; more shades as a crease


def quads(mesh: TriMesh) -> Loops:
    """Returns quads and leftover triangles. A quad begins on its diagonal, where Blender splits it."""
    twin = mesh.twin
    diagonals = where(twin > np.arange(len(twin)))
    quad = mesh.corners[sides_round(diagonals, twin)]
    skew = skews(mesh.vertices.xy[quad.T]).max(axis=0)
    fits = skew <= MAX_SKEW
    fits[fits] = _lie_flat(mesh, quad[fits])
    halves, places = np.stack([diagonals, twin[diagonals]]) // 3, mesh.vertices.xy[quad[:, ::2]].sum(axis=1)
    return merged_across(mesh, diagonals[best_pairs(len(mesh.labels), halves, skew, fits, places)])


def merged_across(mesh: TriMesh, diagonals: Ints) -> Loops:
    """Returns a quad round each of the diagonals, which share no triangle, and the other triangles."""
    twin = mesh.twin
    # A quad takes the place of its first triangle, so the faces stay sorted by patch.
    counts = np.full(len(mesh.labels), 3)
    counts[twin[diagonals] // 3] = 0
    counts[diagonals // 3] = 4
    edges = np.arange(0, len(twin), 3)[:, None] + np.arange(4)
    edges[diagonals // 3] = sides_round(diagonals, twin)
    return Loops(edges[np.arange(4) < counts[:, None]], starts_of(counts[where(counts > 0)]))


def best_pairs(count: int, halves: Ints, skew: Floats, fits: Bools, places: XY) -> Ints:
    """Returns which (2, k) pairs of triangles to join: the squarest first, then as many as can be found.

    Ties are broken by a hash of the pairs' places. In their order along a row, one would win per round.
    """
    fit = where(fits)
    grade = (skew[fit] / SQUARE).astype(np.int64)
    order = pack(grade, scattered(places[fit])).argsort(kind="stable")
    fit = fit[order]
    return fit[matching(count, halves[0, fit], halves[1, fit], grade[order] == 0)]


def sides_round(diagonals: Ints, twin: Ints) -> Ints:
    """Returns the (k, 4) half-edges round the two triangles beside each diagonal."""
    mates = twin[diagonals]
    return np.stack([following(diagonals), preceding(diagonals), following(mates), preceding(mates)], axis=1)


def skews(xy: XY) -> Floats:
    """Returns by how many radians each of the (4, k) corners of quads strays from a right angle."""
    sides = xy.take([1, 2, 3, 0], axis=0) - xy
    sides /= np.abs(sides)
    return np.abs(np.angle(-1j * sides * sides.take([3, 0, 1, 2], axis=0).conj()))


def _lie_flat(mesh: TriMesh, quad: Ints) -> Bools:
    a, b, c, d = (mesh.vertices.points.take(vertices, axis=0) for vertices in quad.T)
    diagonal = (c - a) / np.abs(c - a).max(axis=1, keepdims=True)
    one, other = np.cross(b - a, diagonal), np.cross(diagonal, d - a)
    sizes = np.linalg.norm(one, axis=1) * np.linalg.norm(other, axis=1)
    return dots(one, other) >= _MAX_FOLD * sizes
