"""Divide the long edges of Regions into equal parts."""

from __future__ import annotations

import numpy as np

from ...arrangement import rearrange
from ...base.arrays import Ints, owners, ranges, where
from ...base.vectors import dots
from ...model.regions import Regions
from ...model.vertices import Vertices
from ..sizes import Sizes


def divide_edges(regions: Regions, sizes: Sizes) -> Regions:
    """The same regions, with no edge longer than the sizes allow."""
    vertices, parts = regions.vertices, _parts(regions, sizes)
    edge, step = owners(parts), ranges(np.zeros_like(parts), parts)
    tails, heads = regions.tails[edge], regions.heads[edge]
    later = where(step > 0)
    start, end = (vertices.points.take(ends[later], axis=0) for ends in (tails, heads))
    points = start + (step[later] / parts[edge[later]])[:, None] * (end - start)
    added = Vertices.at(vertices.planes, points, vertices.patch[tails[later]])
    tails[later] = heads[later - 1] = len(vertices) + np.arange(len(later))
    # Rounding puts the new vertices a little off their edges, which can make those cross.
    return rearrange(
        Regions.of(vertices.extended(added), tails, heads, regions.left[edge], regions.right[edge])
    )


def _parts(regions: Regions, sizes: Sizes) -> Ints:
    """How many parts each edge needs, for its own sake and for the diagonals of a wall on it."""
    vertices = regions.vertices
    patch, spans = (
        vertices.patch[regions.tails],
        vertices.points[regions.heads] - vertices.points[regions.tails],
    )
    length, rise = np.linalg.norm(spans, axis=1), sizes.rise[patch]
    lean = rise * np.abs(dots(spans, vertices.planes.normal[patch])) / length
    longest = np.sqrt(sizes.longest[patch] ** 2 - rise**2 + lean**2) - lean
    parts = np.ceil(length / np.minimum(longest, sizes.spacing[patch])).astype(np.int64)
    return np.where(length > longest, parts, 1)
