"""Solves -Δw = 4 on a triangle mesh, with w = 0 at its pinned vertices, and recovers the gradient.

On a disc w is R² - r², so its root is a half sphere. The elements are linear, with cotangent weights and
Voronoi areas, which is exact there.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import XY, Bools, Floats, Ints, where
from ..base.connectivity import components
from ..base.halfedges import heads_of, others
from .multigrid import Laplacian, solved

_FLATTEST = 1e-9  # the sine below which a sliver counts as no thinner, so that its weights stay finite
_OBTUSE = 1.0  # half the cotangent of 153°, past which a triangle's Voronoi areas lie too far outside it
_DAMPING = 3e-3  # of the second derivatives, which a vertex with three or four edges hardly settles


class Solution(NamedTuple):
    """Holds w and its gradient at each vertex, in zoomed units. Both are 0 at a pinned one."""

    w: Floats
    gradient: XY


class Elements(NamedTuple):
    """Holds counter-clockwise triangles as half-edges. A free vertex has triangles all round it."""

    xy: XY  # (v,) zoomed
    is_free: Bools  # (v,)
    corners: Ints  # (3t,)
    across: Ints  # (3t,) each half-edge's twin, or negative
    is_delaunay: Bools  # (3t,) the edge was free to be flipped


def solution(elements: Elements, tolerance: float) -> Solution:
    """Returns the solution, once the residual has shrunk by the tolerance."""
    xy, is_free, corners, across, _ = elements
    heads = heads_of(corners)
    along = xy[heads] - xy[corners]
    weights, areas = _weights_and_areas(along, elements)
    edges = where(across > np.arange(len(across)))
    one, other, weight = corners[edges], heads[edges], weights[edges] + weights[across[edges]]

    free, links = where(is_free), where(is_free[one] & is_free[other])
    panel = components(len(xy), one[links], other[links])
    free = free[panel[free].argsort(kind="stable")]
    number = np.full(len(xy), -1)
    number[free] = np.arange(len(free))
    diagonal = np.bincount(one, weight, len(xy)) + np.bincount(other, weight, len(xy))
    matrix = Laplacian(diagonal[free], number[one[links]], number[other[links]], weight[links])
    load = 4 * np.abs(np.bincount(corners, areas, len(xy))[free])
    w = np.zeros(len(xy))
    # It is at least this if its neighbours are 0. Obtuse triangles could take it lower, and pinch the solid.
    w[free] = np.maximum(solved(matrix, load, panel[free], tolerance), load / diagonal[free])
    gradient, out = np.zeros(len(xy), np.complex128), where(is_free[corners])
    gradient[free] = _gradients(along[out], w[heads[out]] - w[corners[out]], number[corners[out]], len(free))
    return Solution(w, gradient)


def _weights_and_areas(along: XY, elements: Elements) -> tuple[Floats, Floats]:
    """Returns each half-edge's weight, and the area of its triangle that falls to its tail.

    The Voronoi areas of an obtuse triangle reach beyond its long side, where only a Delaunay neighbour makes
    up for it. Any other is shared out as Meyer et al. (2003) do.
    """
    sides = np.ascontiguousarray(along.reshape(-1, 3).T)
    squares = sides.real**2 + sides.imag**2
    total = squares[0] + squares[1] + squares[2]
    twice = np.maximum(np.abs((sides[0].conj() * sides[1]).imag), _FLATTEST * total + 1e-300)
    weights = (total - 2 * squares) / (4 * twice)
    shares = weights * squares / 4
    areas, weights = (shares + shares[[2, 0, 1]]).T.ravel(), weights.T.ravel()
    long = where(weights < -_OBTUSE)
    long = long[~elements.is_delaunay[long] | (weights[long] + weights[elements.across[long]] < -_OBTUSE)]
    after, before = others(long)
    areas[long] = areas[after] = twice[long // 3] / 8
    areas[before] = twice[long // 3] / 4
    return weights, areas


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
