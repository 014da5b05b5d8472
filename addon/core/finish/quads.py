"""Pair triangles into quads, the squarest first."""

from __future__ import annotations

import math

import numpy as np

from ..arrays import Bools, Floats, Ints, starts_of, where
from ..fit import dots
from ..halfedges import following, preceding
from ..surface import Surface
from .rims import Faces, material_twins

_MAX_SKEW = math.sin(math.radians(55))  # of a corner from a right angle
_MAX_FOLD = math.cos(math.radians(20))  # between the two triangles, where the outline is not quite flat


def quads(surface: Surface) -> Faces:
    """Each quad begins on the diagonal that its triangles shared, which is where Blender splits it."""
    corners, twin = surface.triangles.ravel(), material_twins(surface)
    diagonals = where(twin > np.arange(len(twin)))
    sides = _sides(diagonals, twin)
    skew = _skew(surface, corners[sides])
    fit = where(skew <= _MAX_SKEW)
    fit = fit[where(_lie_flat(surface, corners[sides.take(fit, axis=0)]))]
    diagonals = diagonals[fit[skew[fit].argsort(kind="stable")]]

    free = [True] * len(surface.triangles)
    chosen = []
    for edge, mate in zip(diagonals.tolist(), twin[diagonals].tolist(), strict=True):
        if free[edge // 3] and free[mate // 3]:
            free[edge // 3] = free[mate // 3] = False
            chosen.append(edge)
    diagonals = np.array(chosen, np.int64)

    # A quad takes the place of its first triangle, so the faces stay sorted by patch.
    counts = np.where(free, 3, 0)
    counts[diagonals // 3] = 4
    edges = np.arange(0, len(twin), 3)[:, None] + np.arange(4)
    edges[diagonals // 3] = _sides(diagonals, twin)
    return Faces(edges[np.arange(4) < counts[:, None]], starts_of(counts[where(counts > 0)]))


def _sides(diagonals: Ints, twin: Ints) -> Ints:
    mates = twin[diagonals]
    return np.stack([following(diagonals), preceding(diagonals), following(mates), preceding(mates)], axis=1)


def _skew(surface: Surface, quad: Ints) -> Floats:
    """The sine of the most that a corner strays from a right angle; infinite where one is reflex."""
    xy = surface.xy[quad]
    sides = xy.take([1, 2, 3, 0], axis=1) - xy
    sides /= np.abs(sides)
    turns = sides.take([1, 2, 3, 0], axis=1) * sides.conj()
    skew: Floats = np.where(turns.imag > 0, np.abs(turns.real), np.inf).max(axis=1)
    return skew


def _lie_flat(surface: Surface, quad: Ints) -> Bools:
    a, b, c, d = (surface.points.take(vertices, axis=0) for vertices in quad.T)
    diagonal = (c - a) / np.abs(c - a).max(axis=1, keepdims=True)
    one, other = np.cross(b - a, diagonal), np.cross(diagonal, d - a)
    sizes = np.linalg.norm(one, axis=1) * np.linalg.norm(other, axis=1)
    flat: Bools = dots(one, other) >= _MAX_FOLD * sizes
    return flat
