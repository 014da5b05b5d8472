"""The pieces that a print falls into, and how far apart they lie."""

from __future__ import annotations

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from ..core.base.arrays import Floats, Ints, owners, ranges, where
from ..core.base.connectivity import components, cycles
from ..core.base.halfedges import heads_of, pair_up
from ..core.base.vectors import in_3d, norms
from ..core.model.mesh import Mesh
from ..core.model.options import Options
from ..core.model.outline import Outline
from ..core.pipeline import fill_outlines
from ..core.search.nearby import pairs_within
from .parts import shells_of

_TOUCHING = 2e-5  # of the size: rims that touch are parted by a quarter of this
_WALL = 1e-3  # the largest sine of a wall's lean; less is rounding
_FIRST_REACH = 1 / 128  # of the size: 0.8 mm of a print 100 mm across, and little enough to search quickly
_SAMPLES = 8  # points on a rim for each length of the reach; a gap then comes out within about a fifth


class Pieces(NamedTuple):
    """Holds the rims of the pieces, as seen from above."""

    points: Floats  # (v, 2)
    tails: Ints  # (edges,)
    heads: Ints
    piece: Ints  # (edges,) counted from 0

    @property
    def total(self) -> int:
        return int(self.piece.max(initial=0)) + 1


def pieces_of(points: Floats, triangles: Ints, may_touch: bool) -> Pieces:
    """Returns the pieces of solids that lie flat. Each shell is one, unless shells `may_touch` or overlap."""
    a, b, c = points[triangles.T]
    normals = np.cross(b - a, c - a)
    below = where(normals[:, 2] < -_WALL * norms(normals))
    shells = _rims(points[:, :2], triangles[below], shells_of(triangles)[below])
    if shells.total == 1 or not may_touch:
        return shells
    successors = np.empty_like(shells.tails)
    successors[shells.heads.argsort()] = shells.tails.argsort()
    edges, starts = cycles(successors)
    outline = Outline(shells.points[shells.tails[edges]], starts, fill_rule="NONZERO")
    offset = _TOUCHING * float(np.ptp(outline.points, axis=0).max())
    (union,) = fill_outlines([outline], Options(offset=offset, quality="FAST", uv="NONE"))
    if not isinstance(union, Mesh):
        raise union
    return _rims(union.vertices, union.triangles, shells_of(union.triangles))


def widest_gap(pieces: Pieces) -> float:
    """Returns the widest gap that must be bridged to join two or more pieces, or slightly more."""
    reach = _FIRST_REACH * float(np.ptp(pieces.points, axis=0).max())
    while (gap := _widest_gap_within(pieces, reach)) is None:
        reach *= 2
    return gap


def _widest_gap_within(pieces: Pieces, reach: float) -> float | None:
    points, piece = _sampled(pieces, reach / _SAMPLES)
    one, other, apart = pairs_within(points, reach)
    links = where(piece[one] < piece[other])  # the shortest first

    def are_joined(last: int) -> bool:
        used = links[: last + 1]
        return not components(pieces.total, piece[one[used]], piece[other[used]]).any()

    last = bisect_left(range(len(links)), True, key=are_joined)
    return float(apart[links[last]]) if last < len(links) else None


def _rims(points: Floats, triangles: Ints, piece: Ints) -> Pieces:
    tails, heads = triangles.ravel(), heads_of(triangles)
    rim = where(pair_up(tails, heads) < 0)
    return Pieces(points, tails[rim], heads[rim], np.unique(piece[rim // 3], return_inverse=True)[1])


def _sampled(pieces: Pieces, spacing: float) -> tuple[Floats, Ints]:
    """Returns points along the rims, about so far apart, and the piece of each."""
    starts = pieces.points[pieces.tails]
    steps = pieces.points[pieces.heads] - starts
    counts = (norms(in_3d(steps)) // spacing).astype(np.int64) + 1
    edge = owners(counts)
    points = starts[edge] + steps[edge] * (ranges(0 * counts, counts) / counts[edge])[:, None]
    cells = np.column_stack([points // spacing, pieces.piece[edge]])
    kept = np.unique(cells, axis=0, return_index=True)[1]  # a curve has far more points than are needed
    return points[kept], pieces.piece[edge[kept]]
