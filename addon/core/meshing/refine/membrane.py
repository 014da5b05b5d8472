"""Heights for the inside of an outline that is not quite flat: those of a membrane stretched over it."""

from __future__ import annotations

import numpy as np

from ...base.arrays import Bools, Floats, Ints, where

_MOST_STEPS = 200  # each spreads a crease over one more cell
_SETTLED = 1e-8  # of the first squared residual; what is left is a ten-thousandth of the unevenness


def relaxed(heights: Floats, is_free: Bools, right: Ints, above: Ints) -> Floats:
    """Returns the heights of lattice points, with each free one drawn to the mean of its neighbours.

    `right` and `above` are each point's neighbours, or negative.
    Solves Laplace's equation by conjugate gradients.
    """
    one = np.append(where(right >= 0), where(above >= 0))
    other = np.append(right[right >= 0], above[above >= 0])
    scale = np.abs(heights).max(initial=1e-300)

    def pull(values: Floats) -> Floats:
        slope = values[other] - values[one]
        total = np.bincount(one, slope, len(values)) - np.bincount(other, slope, len(values))
        return np.where(is_free, total, 0)

    heights = heights / scale
    direction = residual = pull(heights)
    first = squared = residual @ residual
    for _ in range(_MOST_STEPS):
        if squared <= _SETTLED * first:
            break
        response = pull(direction)
        step = -squared / (direction @ response)
        heights, residual = heights + step * direction, residual + step * response
        before, squared = squared, residual @ residual
        direction = residual + squared / before * direction
    settled: Floats = heights * scale
    return settled
