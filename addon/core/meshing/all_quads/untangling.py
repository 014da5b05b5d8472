"""Moves the free vertices to where the quads are least distorted, even from a start at which some are folded.

Each corner costs its condition number, over an area that is kept positive as in Escobar et al. (2003).
That opens thin quads and reflex corners, which `smoothing` cannot, but it takes many more rounds.
"""

from __future__ import annotations

import numpy as np

from ...base.arrays import XY, Bools, Floats, Ints, where

_ROUNDS = 80
_SOFTNESS = (0.3, 0.003)  # of a quad's area, in the first and last round: how far a corner may fold cheaply
_STEP = 0.7  # of Newton's step, since a vertex's neighbours move too


def untangled(xy: XY, quads: Ints, is_free: Bools) -> XY:
    """Returns the points after rounds in which each free one takes a Newton step on its corners' cost."""
    free = where(is_free & (np.bincount(quads.ravel(), minlength=len(xy)) > 0))
    if not len(free):
        return xy
    at, ahead, back = points = np.stack([np.roll(quads, k, axis=1).ravel() for k in (0, -1, 1)])
    xy = xy.copy()

    def summed(values: Floats) -> Floats:
        return np.bincount(points.ravel(), values.ravel(), len(xy))[free]

    for softness in np.geomspace(*_SOFTNESS, _ROUNDS):
        u, v = xy[ahead] - xy[at], xy[back] - xy[at]
        product, squares = u.conj() * v, np.abs(u) ** 2 + np.abs(v) ** 2
        size = np.abs(product).reshape(-1, 4).mean(axis=1).repeat(4)
        root = np.hypot(product.imag, softness * size + 1e-100)
        weight = 2 / (product.imag + root)  # one over the area
        growth = 1j * np.stack([v - u, -v, u])  # the area's gradient at each of the three points
        force = weight * (squares / root * growth - 2 * np.stack([-u - v, u, v]))
        # The Hessian takes a step z to even * z + odd * conj(z).
        stiffness = weight * squares / root**2
        even, odd = summed(stiffness * np.abs(growth) ** 2 + weight * [[4], [2], [2]]), stiffness * growth**2
        force, odd = (summed(each.real) + 1j * summed(each.imag) for each in (force, odd))
        odd /= even
        xy[free] += _STEP * (force - odd * force.conj()) / (even * np.maximum(1 - np.abs(odd) ** 2, 1e-9))
    return xy
