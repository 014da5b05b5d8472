"""Divides the edges of Regions into pieces."""

from __future__ import annotations

import numpy as np

from ...arrangement import rearrange
from ...base.arrays import Floats, Ints, owners, ranges, split_segments
from ...base.vectors import dots
from ...model.regions import Edges, Regions
from ...model.vertices import Vertices
from ..sizes import Sizes


def divide_edges(regions: Regions, sizes: Sizes) -> Regions:
    """Returns the same regions, with each edge that the sizes do not allow divided into equal pieces."""
    counts = _piece_counts(regions, sizes) - 1
    share = ranges(np.ones_like(counts), counts) / (counts + 1).repeat(counts)
    return rearrange(Edges.of(*divided(regions, regions.tails, counts, share)))


def divided(
    regions: Regions, start: Ints, counts: Ints, share: Floats
) -> tuple[Vertices, Ints, Ints, Ints, Ints]:
    """Returns the fields of `Edges` with `counts` new vertices on each edge, at rising shares from `start`.

    The new vertices follow the others, whatever their patches. Rounding them may make edges cross.
    """
    vertices, edge = regions.vertices, owners(counts)
    first, last = vertices.points[start[edge]], vertices.points[(regions.tails + regions.heads - start)[edge]]
    added = Vertices.at(vertices.planes, first + share[:, None] * (last - first), vertices.patch[start[edge]])
    every, new = np.arange(len(counts)), len(vertices) + np.arange(len(edge))
    tails, heads, parent = split_segments(regions.tails, regions.heads, every, start, counts, new)
    return vertices.extended(added), tails, heads, regions.left[parent], regions.right[parent]


def _piece_counts(regions: Regions, sizes: Sizes) -> Ints:
    """Returns how many pieces each edge needs, for its own length and for the diagonals of its wall."""
    vertices = regions.vertices
    patch = vertices.patch[regions.tails]
    along = vertices.points[regions.heads] - vertices.points[regions.tails]
    length, rise = np.linalg.norm(along, axis=1), sizes.rise[patch]
    lean = rise * np.abs(dots(along, vertices.planes.normal[patch])) / length
    longest = np.sqrt(sizes.longest[patch] ** 2 - rise**2 + lean**2) - lean
    pieces = np.ceil(length / np.minimum(longest, sizes.spacing[patch])).astype(np.int64)
    return np.where(length > longest, pieces, 1)
