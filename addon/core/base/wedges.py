"""Wedges: the angles between the edges that meet at a vertex, each on the side of one face."""

from __future__ import annotations

import numpy as np

from .arrays import XY, Floats, Ints, changes, ring_successors, where


def corners_between(tails: Ints, heads: Ints, along: XY) -> tuple[Ints, Floats]:
    """Returns the edge before each directed edge round the face on its left, and the angle between them.

    A reflex angle is given as a negative one.
    """
    arriving = np.empty(tails.max() + 1, np.int64)
    arriving[heads] = np.arange(len(heads))
    before = arriving[tails]
    is_busy = np.bincount(tails) > 1
    into, out = where(is_busy[heads]), where(is_busy[tails])
    if len(out):
        edge, vertex = np.append(into, out), np.append(heads[into], tails[out])
        order = np.lexsort((np.angle(np.append(-along[into], along[out]) + (0.0 + 0.0j)), vertex))
        onward = order[ring_successors(np.append(where(changes(vertex[order])), len(order)))]
        leaves = order >= len(into)
        before[edge[order[leaves]]] = edge[onward[leaves]]
    return before, np.angle(-along[before] * along.conj())
