"""Vertices where many edges meet, as at the centre of a pie chart.

The boxes of a hub's spokes all meet, yet two spokes can only overlap if they point the same way.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import XY, Ints, changes, where

_HUB_EDGES = 32  # with fewer, trying all their pairs costs less than sorting them by angle
_SAME_WAY = 1e-9  # radians, far above rounding


class Spokes(NamedTuple):
    edges: Ints  # hub by hub, in order round each
    hub: Ints
    aligned: Ints  # for each, how many of the next ones point the same way


NO_SPOKES = Spokes(*[np.zeros(0, np.int64)] * 3)


def find_spokes(xy: XY, tails: Ints, heads: Ints) -> Spokes:
    """Returns the edges that end at a hub, sorted round each hub."""
    degree = np.bincount(np.concatenate([tails, heads]))
    hub = np.where(degree[tails] >= degree[heads], tails, heads)
    edges = where(degree[hub] >= _HUB_EDGES)
    hub = hub[edges]
    angle = np.angle(xy[tails[edges] + heads[edges] - hub] - xy[hub] + 0.0j)
    order = np.lexsort((angle, hub))
    edges, hub = edges[order], hub[order]
    key = 8 * changes(hub).cumsum() + angle[order]
    return Spokes(edges, hub, key.searchsorted(key + _SAME_WAY, "right") - np.arange(1, len(key) + 1))
