"""Makes a mesh of quads alone follow a surface, by loop cuts, which add no other face and no pole."""

from __future__ import annotations

import numpy as np

from ..base.arrays import Bools, Floats, where
from ..base.connectivity import components
from ..base.vectors import unit
from .bend import Bend, Bent
from .faces import Faces
from .follow import needed_cuts
from .surface import blended

# A loop cannot follow a crease, and only narrows the corner that it cuts, so the quads multiply only so far.
_GROWTH, _FEW, _MANY = 16, 8_000, 120_000
_MOST_ROUNDS = 12


def with_loop_cuts(quads: Faces, vertices: Bent, bend: Bend, tolerance: float) -> tuple[Faces, Bent]:
    """Returns the quads with each edge ring halved until it follows the surface within the tolerance."""
    most = np.clip(_GROWTH * len(quads.face), _FEW, _MANY)
    for _ in range(_MOST_ROUNDS):
        edge, tails, heads = quads.edges(np.arange(len(quads.corners)))
        sides = edge.reshape(-1, 4)
        ring = components(len(tails), sides[:, :2].ravel(), sides[:, 2:].ravel())
        is_cut = np.zeros(len(tails), np.bool_)
        is_cut[ring[needed_cuts(vertices, bend, tails, heads, tolerance)[0]]] = True
        is_cut = is_cut[ring[sides[:, :2]]]
        if not is_cut.any() or (1 + is_cut).prod(axis=1).sum() > most:
            break
        quads, vertices = _halved(quads, vertices, bend, is_cut)
    return quads, vertices


def lifted_clear(quads: Faces, vertices: Bent, bend: Bend, tolerance: float) -> Bent:
    """Returns the vertices of a decal, raised by as much as its edges still stray past the tolerance."""
    (_, tails, heads), stray = quads.edges(np.arange(len(quads.corners))), tolerance
    while len(cut := needed_cuts(vertices, bend, tails, heads, stray)[0]):
        tails, heads, stray = tails[cut], heads[cut], 1.5 * stray
    rising = unit(blended(bend.rising, vertices.places.corners, vertices.weights))
    return vertices._replace(points=vertices.points + 2 * (stray - tolerance) * rising)


def _halved(quads: Faces, vertices: Bent, bend: Bend, is_cut: Bools) -> tuple[Faces, Bent]:
    """Returns the quads cut across their first and their second pair of sides, where (q, 2) `is_cut`."""
    # Each quad becomes a grid of 3 by 3 points, of which it uses those on the sides that are cut.
    corners = where(np.tile(is_cut, 2).ravel())
    edge, tails, heads = quads.edges(corners)
    ends, both, count = quads.corners.reshape(-1, 4), where(is_cut.all(axis=1)), len(vertices.flat)
    middles, centres = np.zeros(len(quads.corners), np.int64), np.zeros(len(ends), np.int64)
    middles[corners], centres[both] = count + edge, count + len(tails) + np.arange(len(both))
    grid = np.column_stack([ends, middles.reshape(-1, 4), centres])[:, [0, 4, 1, 7, 8, 5, 3, 6, 2]]
    flat = np.concatenate(
        [(vertices.flat[tails] + vertices.flat[heads]) / 2, vertices.flat[ends[both]].mean(1)]
    )

    quad, row, column = np.nonzero(
        (is_cut[:, 1, None, None] >= [[0], [1]]) & (is_cut[:, 0, None, None] >= [0, 1])
    )
    right, top = column + 2 - is_cut[quad, 0], row + 2 - is_cut[quad, 1]
    x, y = np.stack([column, right, right, column], axis=1), np.stack([row, row, top, top], axis=1)
    weights: Floats = (
        np.stack([(2 - x) * (2 - y), x * (2 - y), x * y, (2 - x) * y], axis=2).astype(np.float32) / 4
    )
    values = weights @ quads.values.reshape(len(ends), 4, -1)[quad]
    marks = quads.marks.reshape(-1, 4)[quad] * np.stack([row == 0, right == 2, top == 2, column == 0], axis=1)
    halves = Faces(
        grid[quad[:, None], 3 * y + x].ravel(),
        4 * np.arange(len(quad) + 1),
        quads.face[quad],
        values.reshape(marks.size, -1),
        marks.ravel(),
    )
    return halves, vertices.extended(bend.bent(flat))
