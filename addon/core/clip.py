"""Triangles for regions whose edges meet only at their ends.

Flipping from a careless start to Delaunay can take a quadratic number of flips. So the outline is
thinned out first, what remains is clipped, and the corners come back round by round, each needing
only a few flips nearby.
"""

from __future__ import annotations

import numpy as np

from .arrays import XY, Floats, Ints, changes, where
from .coarsen import coarsen
from .mountains import clip_mountains
from .restore import GrowingMesh


def unit_zoom(xy: XY, patch: Ints) -> Floats:
    """Per patch, the power of two that brings its coordinates just under 1, so no product overflows."""
    firsts = where(changes(patch))
    zoom = np.ones(patch[-1] + 1)
    largest = np.maximum.reduceat(np.abs(xy.view(np.float64)), 2 * firsts)
    zoom[patch[firsts]] = np.ldexp(1.0, -np.maximum(np.frexp(largest)[1], -1000))
    return zoom


def triangulate_regions(xy: XY, patch: Ints, rank: Ints, tails: Ints, heads: Ints, delaunay: bool) -> Ints:
    """(t, 3) triangles, sorted by patch, that tile what lies to the left of the edges.

    Coordinates are under 1. `patch` and the sweep's `rank` are given per vertex.
    """
    order = patch[tails].argsort(kind="stable")
    tails, heads = tails[order], heads[order]
    if not delaunay:
        return clip_mountains(xy, rank, tails, heads).reshape(-1, 3)
    rounds, edges, coarse_heads = coarsen(xy, patch, tails, heads)
    mesh = GrowingMesh(xy, rank, tails[edges], coarse_heads, edges, len(tails))
    for taken in reversed(rounds):
        mesh.restore(taken)
    triangles = mesh.corners.reshape(-1, 3)
    by_patch: Ints = triangles.take(patch[triangles[:, 0]].argsort(kind="stable"), axis=0)
    return by_patch
