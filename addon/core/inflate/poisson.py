"""Solves -Δw = 4 on a triangle mesh, with w = 0 at its pinned vertices, and recovers the gradient.

On a disc w is R² - r², so its root is a half sphere. The elements are linear, with cotangent weights and
Voronoi areas, which is exact there.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import XY, Bools, Floats, Ints, where
from ..base.halfedges import heads_of
from .multigrid import Laplacian, solved

_FLATTEST = 1e-9  # the sine below which a sliver counts as no thinner, so that its weights stay finite
_OBTUSE = 1.0  # half the cotangent of 153°, past which a triangle's Voronoi areas lie too far outside it
_NEEDLE = 0.1  # of its longest side; a triangle with a shorter one is in a fan, whose areas add up rightly
_DAMPING = 3e-3  # of the second derivatives, which a vertex with three or four edges hardly settles


class Solution(NamedTuple):
    """Holds w and its gradient at each vertex, in zoomed units. Both are 0 at a pinned one."""

    w: Floats
    gradient: XY


def solution(xy: XY, patch: Ints, corners: Ints, across: Ints, is_free: Bools, tolerance: float) -> Solution:
    """Returns the solution on counter-clockwise triangles. `across` is each half-edge's twin, or negative.

    A free vertex has triangles all round it.
    """
    heads = heads_of(corners)
    along = xy[heads] - xy[corners]
    weights, areas = _elements(along.reshape(-1, 3).T)
    edges = where(across > np.arange(len(across)))
    one, other, weight = corners[edges], heads[edges], weights[edges] + weights[across[edges]]

    free = where(is_free)
    free = free[patch[free].argsort(kind="stable")]
    number = np.full(len(xy), -1)
    number[free] = np.arange(len(free))
    diagonal = np.bincount(one, weight, len(xy)) + np.bincount(other, weight, len(xy))
    links = where(is_free[one] & is_free[other])
    matrix = Laplacian(diagonal[free], number[one[links]], number[other[links]], weight[links])
    load = 4 * np.bincount(corners, areas, len(xy))[free]
    w = np.zeros(len(xy))
    # It is at least this if its neighbours are 0. Obtuse triangles could take it lower, and pinch the solid.
    w[free] = np.maximum(solved(matrix, load, patch[free], tolerance), load / matrix.diagonal)
    gradient, out = np.zeros(len(xy), np.complex128), where(is_free[corners])
    gradient[free] = _gradients(along[out], w[heads[out]] - w[corners[out]], number[corners[out]], len(free))
    return Solution(w, gradient)


def _elements(sides: XY) -> tuple[Floats, Floats]:
    """Returns each half-edge's weight and the area round its tail, for the (3, t) sides of triangles."""
    squares = sides.real**2 + sides.imag**2
    twice = (sides[0].conj() * sides[1]).imag
    twice = np.maximum(twice, _FLATTEST * squares.max(axis=0) + 1e-300)
    weights = (squares.sum(axis=0) - 2 * squares) / (4 * twice)
    shares = weights * squares / 4
    areas = shares + shares[[2, 0, 1]]
    is_needle = squares.min(axis=0) < _NEEDLE**2 * squares.max(axis=0)
    obtuse = where((weights.min(axis=0) < -_OBTUSE) & ~is_needle)
    areas[:, obtuse] = twice[obtuse] / 8 * (1 + (weights[:, obtuse][[1, 2, 0]] < 0))
    return weights.T.ravel(), areas.T.ravel()


def _gradients(along: XY, rise: Floats, tails: Ints, count: int) -> XY:
    """Returns the gradient at each vertex, of the quadratic that best fits the rises along its edges.

    The Laplacian is known, which leaves four unknowns. A slope counts by one over its edge's length.
    """
    length = np.maximum(np.abs(along), 1e-100)
    unit = along / length
    saddle, slope = unit * along, rise / length + length
    terms = unit.real, unit.imag, saddle.real, saddle.imag
    matrix, load = np.empty((4, 4, count)), np.empty((4, 1, count))
    for row, term in enumerate(terms):
        weighted = term / length
        load[row] = np.bincount(tails, weighted * slope, count)
        for column in range(row + 1):
            matrix[row, column] = matrix[column, row] = np.bincount(tails, weighted * terms[column], count)
    for pair, share in (([0, 1], 1e-12), ([2, 3], _DAMPING)):
        matrix[pair, pair] += share * matrix[pair, pair].sum(axis=0) + 1e-300
    fit = np.linalg.solve(matrix.transpose(2, 0, 1), load.transpose(2, 0, 1))
    return fit[:, 0, 0] + 1j * fit[:, 1, 0]
