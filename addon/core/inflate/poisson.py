"""Solves -Δw = 4 on a triangle mesh, with w = 0 at its pinned vertices, and recovers the gradient.

On a disc w is R² - r², so its root is a half sphere. The elements are linear, with cotangent weights and
Voronoi areas, which is exact there.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import XY, Bools, Floats, Ints, where
from ..base.connectivity import components
from ..base.halfedges import following, heads_of, others
from .multigrid import Laplacian, solved

_FLATTEST = 1e-9  # the sine below which a sliver counts as no thinner, so that its weights stay finite
_OVERHANG = 0.5  # of twice a triangle's area: the most that its long side may take from each of its ends
_SWEEPS, _SWEEP = 3, 0.8  # and the share of the way that each goes; more would blur the corners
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


def solution(elements: Elements, tolerance: float) -> Solution:
    """Returns the solution, once the residual has shrunk by the tolerance."""
    xy, is_free, corners, across = elements
    heads = heads_of(corners)
    along = xy[heads] - xy[corners]
    weights, areas = _weights_and_areas(along, across)
    edges = where(across > np.arange(len(across)))
    one, other, weight = corners[edges], heads[edges], weights[edges] + weights[across[edges]]

    free, links = where(is_free), where(is_free[one] & is_free[other])
    panel = components(len(xy), one[links], other[links])
    free = free[panel[free].argsort(kind="stable")]
    number = np.full(len(xy), -1)
    number[free] = np.arange(len(free))
    diagonal = np.bincount(one, weight, len(xy)) + np.bincount(other, weight, len(xy))
    matrix = Laplacian(diagonal[free], number[one[links]], number[other[links]], weight[links])
    if not len(free):
        return Solution(np.zeros(len(xy)), np.zeros(len(xy), np.complex128))
    load = 4 * np.abs(np.bincount(corners, areas, len(xy))[free])
    w = np.zeros(len(xy))
    # It is at least this if its neighbours are 0. Obtuse triangles could take it lower, and pinch the solid.
    w[free] = np.maximum(solved(matrix, load, panel[free], tolerance), load / diagonal[free])
    is_inside = np.bincount(corners, ~is_free[heads], len(xy))[free] == 0
    near = where(is_free[corners] & ~is_inside[number[corners]])
    least = _clearances(along, near, corners, len(xy)) ** 2  # the half sphere that fits round the vertex
    w[corners[near]] = np.maximum(w, least)[corners[near]]
    gradient, out = np.zeros(len(xy), np.complex128), where(is_free[corners])
    fitted = _gradients(along[out], w[heads[out]] - w[corners[out]], number[corners[out]], len(free))
    gradient[free] = _relaxed(fitted.real, matrix, is_inside) + 1j * _relaxed(fitted.imag, matrix, is_inside)
    out = out[is_inside[number[corners[out]]]]
    return Solution(_evened(Solution(w, gradient), corners[out], heads[out], along[out]), gradient)


def _clearances(along: XY, edges: Ints, corners: Ints, count: int) -> Floats:
    """Returns for the tails of these half-edges the distance to the nearest far side of their triangles."""
    start, side = along[edges], along[following(edges)]
    share = (-(start * side.conj()).real / np.maximum(np.abs(side) ** 2, 1e-300)).clip(0, 1)
    clearance = np.full(count, np.inf)
    np.minimum.at(clearance, corners[edges], np.abs(start + share * side))
    return clearance


def _evened(known: Solution, tails: Ints, heads: Ints, along: XY) -> Floats:
    """Returns w at each vertex, moved toward what its neighbours and the gradient predict, to level bumps."""
    w, gradient = known
    weight = 1 / np.maximum(along.real**2 + along.imag**2, 1e-200)
    error = w[heads] - w[tails] - ((gradient[tails] + gradient[heads]) * along.conj()).real / 2
    step = np.bincount(tails, weight * error, len(w)) / np.bincount(tails, weight, len(w)).clip(1e-300)
    return np.asarray(w + (_SWEEP * step).clip(-w / 8, w / 8))


def _relaxed(values: Floats, matrix: Laplacian, is_inside: Bools) -> Floats:
    """Returns a component of the gradient without the noise of its fit, by Jacobi sweeps: it is harmonic."""
    spread = np.abs(matrix.weight)  # which keeps the sweeps stable where weights are negative
    spread = np.bincount(matrix.one, spread, len(values)) + np.bincount(matrix.other, spread, len(values))
    step = _SWEEP * is_inside / np.maximum(spread, matrix.diagonal)
    for _ in range(_SWEEPS):
        values = values - step * matrix.times(values)
    return values


def _weights_and_areas(along: XY, across: Ints) -> tuple[Floats, Floats]:
    """Returns each half-edge's weight, and the area of its triangle that falls to its tail.

    The Voronoi areas of an obtuse triangle reach beyond its long side, where only a Delaunay neighbour
    with Voronoi areas makes up for it. On a needle the rest would dwarf the true load, so such a triangle is
    shared out as Meyer et al. (2003) do.
    """
    sides = np.ascontiguousarray(along.reshape(-1, 3).T)
    squares = sides.real**2 + sides.imag**2
    total = squares[0] + squares[1] + squares[2]
    twice = np.maximum(np.abs((sides[0].conj() * sides[1]).imag), _FLATTEST * total + 1e-300)
    weights = (total - 2 * squares) / (4 * twice)
    shares = weights * squares / 4
    areas, weights = (shares + shares[[2, 0, 1]]).T.ravel(), weights.T.ravel()
    side, triangle = np.nonzero(shares < -_OVERHANG * twice)
    long = 3 * triangle + side
    mates, is_shared_out = across[long], np.zeros(len(twice), np.bool_)
    is_alone = (mates < 0) | (
        shares[side, triangle] + shares[mates % 3, mates // 3] < -_OVERHANG * twice[triangle]
    )
    while not is_shared_out[triangle[is_alone]].all():
        is_shared_out[triangle[is_alone]] = True
        is_alone |= is_shared_out[mates // 3]
    long = long[is_alone]
    after, before = others(long)
    areas[long] = areas[after] = twice[long // 3] / 8
    areas[before] = twice[long // 3] / 4
    return weights, areas


def _gradients(along: XY, rise: Floats, tails: Ints, count: int) -> XY:
    """Returns the gradient at each vertex, of the quadratic that best fits the rises along its edges.

    The Laplacian is known, which leaves four unknowns. A slope counts by one over its edge's length.
    """
    length = np.maximum(np.abs(along), 1e-100)
    unit = along * (1 / length)
    saddle, slope = unit * along, rise / length + length
    terms = [np.ascontiguousarray(each) for each in (saddle.real, saddle.imag, unit.real, unit.imag, slope)]
    # The upper half of the normal equations, with their right side as a last column.
    rows = []
    for first, term in enumerate(terms[:4]):
        weighted = term / length
        rows.append([np.bincount(tails, weighted * other, count) for other in terms[first:]])
    for pair, share in ((rows[:2], _DAMPING), (rows[2:], 1e-9)):
        more = share * (pair[0][0] + pair[1][0]) + 1e-300
        for row in pair:
            row[0] += more
    for first, pivot in enumerate(rows):  # Gaussian elimination, three times as quick as `np.linalg.solve`
        for step, row in enumerate(rows[first + 1 :], 1):
            factor = pivot[step] / pivot[0]
            for entry, above in zip(row, pivot[step:], strict=True):
                entry -= factor * above
    y = rows[3][1] / rows[3][0]
    return np.asarray((rows[2][2] - rows[2][1] * y) / rows[2][0] + 1j * y)
