"""Which features of a map lie within the polygons of others."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ...core.base.arrays import XY, Bools, Floats, Ints, inverse, range_pairs, ring_successors, starts_of
from ..drawing import Shape
from .features import boxes_of

_INWARD = 1e-3  # of an edge's length: well inside any footprint, and well past rounding
_SLACK = 0.01  # of a shape's size: how far it may stick out, since the two were drawn separately


def nested(inner: Sequence[Shape], outer: Sequence[Shape], ratio: float = 0) -> Iterator[tuple[Shape, Ints]]:
    """Yields each outer shape that has inner ones within it, and their indices.

    A shape is within another if that one covers a point of it, and has a box round its own that is more than
    `ratio` times as large. Outer rings run counter-clockwise.
    """
    if not inner or not outer:
        return
    points, firsts = _laid_out(inner)
    (low, high), (outer_low, outer_high) = boxes_of(points, firsts), boxes_of(*_laid_out(outer))
    size, outer_size = (high - low).sum(axis=1), (outer_high - outer_low).sum(axis=1)
    low, high = low + _SLACK * size[:, None], high - _SLACK * size[:, None]
    tails, heads = ((points @ np.array([1, 1j])).take(firsts + step, mode="clip") for step in (0, 1))
    samples = tails + (heads - tails) * (0.5 + _INWARD * 1j)  # just left of each one's first edge
    candidates: dict[int, list[int]] = {}
    for box, each in _points_in_boxes(samples, outer_low, outer_high):
        fits = ((outer_low[box] <= low[each]) & (high[each] <= outer_high[box])).all(axis=1)
        fits &= outer_size[box] > ratio * size[each]
        for index, member in zip(box[fits].tolist(), each[fits].tolist(), strict=True):
            candidates.setdefault(index, []).append(member)
    for index, members in candidates.items():
        if len(within := np.array(members)[covers(outer[index], samples[members])]):
            yield outer[index], within


def covers(shape: Shape, points: XY) -> Bools:
    """Returns for each point whether the shape's rings wind round it."""
    tails, order = shape.points @ np.array([1, 1j]), points.imag.argsort()
    first = points.imag[order].searchsorted(tails.imag)
    after = ring_successors(shape.starts)
    rises = np.sign(first[after] - first)
    winding = np.zeros(len(points))
    level_with = np.minimum(first, first[after]), abs(first[after] - first)  # each edge's run of points
    for edge, place in range_pairs(np.arange(len(tails)), *level_with):
        side = ((tails[after[edge]] - tails[edge]).conj() * (points[order[place]] - tails[edge])).imag
        winding += np.bincount(order[place], rises[edge] * (side * rises[edge] > 0), len(points))
    is_covered: Bools = winding != 0
    return is_covered


def _laid_out(shapes: Sequence[Shape]) -> tuple[Floats, Ints]:
    """Returns the shapes' points end to end, and where each one's begin."""
    points = [shape.points for shape in shapes]
    return np.concatenate(points), starts_of(np.fromiter(map(len, points), np.int64))[:-1]


def _points_in_boxes(points: XY, low: Floats, high: Floats) -> Iterator[tuple[Ints, Ints]]:
    """Yields pairs of a box and a point, a chunk at a time. Among them is every point that is in a box."""
    count = len(points)
    by_x, by_y = points.real.argsort(), points.imag.argsort()
    left, bottom = points.real[by_x].searchsorted(low[:, 0]), points.imag[by_y].searchsorted(low[:, 1])
    right, top = points.real[by_x].searchsorted(high[:, 0]), points.imag[by_y].searchsorted(high[:, 1])
    # The points stand in columns of equal count, each sorted upward, so a box has one run in each column.
    width = int(count**0.5)
    keys = inverse(by_x) // width * count + inverse(by_y)
    order = keys.argsort()
    keys = keys[order]
    for box, column in range_pairs(np.arange(len(low)), left // width, right // width - left // width + 1):
        first, stop = (keys.searchsorted(column * count + side[box]) for side in (bottom, top))
        for owner, place in range_pairs(box, first, stop - first):
            yield owner, order[place]
