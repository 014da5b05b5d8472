"""A sensible order for controls that come as an unordered selection."""

from __future__ import annotations

import numpy as np

from ..core.base.arrays import Floats, Ints
from ..core.base.vectors import principal_axes

_MOST_SHORTENED = 300  # with more controls, the search for a shorter loop would keep the user waiting


def loop_order(points: Floats) -> Ints:
    """Returns the order of a short loop through (n, 3) points, from the first, that does not cross itself."""
    if len(points) < 4 or not np.isfinite(points).all():
        return np.arange(len(points))
    centred = points - points.mean(axis=0)
    _, up, right = principal_axes(centred)[1][0]
    xy = centred @ right + 1j * (centred @ up)
    order = np.lexsort((np.abs(xy), np.angle(xy)))
    if len(points) <= _MOST_SHORTENED:
        order = _shortened(xy, order)
    return np.roll(order, -int(order.argmin()))


def _shortened(xy: Floats, order: Ints) -> Ints:
    """Returns the order after reversing a stretch, or moving a point, for as long as that shortens it.

    Going round by angle suits a star, but zigzags between the two sides of an L or a C.
    """
    distance = np.abs(xy[:, None] - xy)
    least_gain = 1e-6 * distance.max()
    while True:
        before, after = np.roll(order, 1), np.roll(order, -1)
        edge = distance[order, after]
        across = distance[np.ix_(order, order)]
        reversing = np.triu(edge[:, None] + edge - across - distance[np.ix_(after, after)], 2)
        leaving = distance[before, order] + edge - distance[before, after]
        moving = leaving[:, None] + edge - across - distance[np.ix_(order, after)]
        moving[(order[:, None] == order) | (order[:, None] == after)] = 0
        if max(reversing.max(), moving.max()) <= least_gain:
            return order
        if reversing.max() >= moving.max():
            first, last = divmod(int(reversing.argmax()), len(order))
            order[first + 1 : last + 1] = order[last:first:-1].copy()
        else:
            point, behind = divmod(int(moving.argmax()), len(order))
            order = np.insert(np.delete(order, point), behind + (behind < point), order[point])


def cheapest_gap(loop: Floats, point: Floats) -> int:
    """Returns the position at which a new point lengthens the (n, 3) loop least."""
    if len(loop) < 3:
        return len(loop)
    reach = np.linalg.norm(loop - point, axis=1)
    detour = reach + np.roll(reach, -1) - np.linalg.norm(np.roll(loop, -1, axis=0) - loop, axis=1)
    return int(detour.argmin()) + 1
