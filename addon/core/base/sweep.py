"""The order in which a sweep line meets points.

The line leans: it meets points by 8x + y, then by y. Drawings are full of equal x, and a key
with few ties needs only one sort. "Left", "right", "above" and "below" all refer to this line.
"""

from __future__ import annotations

import numpy as np

from .arrays import XY, Floats, Ints, changes, where
from .predicates import sum_error


def sweep_position(xy: XY) -> Floats:
    return xy.real * 8 + xy.imag


def sweep_ranks(xy: XY, patch: Ints) -> tuple[Ints, Ints]:
    """Returns each point's rank, patch after patch, and the first point of each. Equal points share one."""
    position = sweep_position(xy)
    # One key for both is one sort. What it rounds away shows as ties, which are settled exactly below.
    key = position + patch * (4 * np.abs(position).max() + 1e-300) if patch.any() else position
    order = key.argsort(kind="stable")
    begins = changes(key[order])
    if not begins.all():
        tied = ~begins
        tied[:-1] |= tied[1:]
        slots = where(tied)
        points = order[slots]
        x, y = xy.real[points], xy.imag[points]
        exact = np.lexsort((points, y, sum_error(x * 8, y), position[points], begins[slots].cumsum()))
        order[slots] = points = points[exact]
        begins[slots] |= changes(xy[points])
    rank = np.empty_like(order)
    rank[order] = begins.cumsum() - 1
    return rank, order[where(begins)]
