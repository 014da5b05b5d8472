"""The pieces that a print falls into, and how far apart they lie."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..core.base.arrays import XY, Floats, Ints, dense_ids, owners, ranges, where
from ..core.base.connectivity import components, cycles
from ..core.base.halfedges import heads_of, pair_up
from ..core.base.keys import pack
from ..core.base.vectors import in_3d, norms, unit
from ..core.model.mesh import Mesh
from ..core.model.options import Options
from ..core.model.outline import Outline
from ..core.pipeline import fill_outlines
from .parts import shells_of

_TOUCHING = 2e-5  # of the size: rims that touch are parted by a quarter of this
_WALL = 1e-3  # the largest sine of a wall's lean; less is rounding
_CELL = 1 / 128  # of the size: how finely gaps are measured. It bounds the work at 128 ** 4 / 2 distances
_ROWS = 64  # points whose distances to all others are held at once


class Pieces(NamedTuple):
    """Holds the rims of the pieces, as seen from above."""

    points: Floats  # (v, 2)
    tails: Ints  # (edges,)
    heads: Ints
    piece: Ints  # (edges,) counted from 0

    @property
    def total(self) -> int:
        return int(self.piece.max(initial=0)) + 1

    @property
    def size(self) -> float:
        return float(np.ptp(self.points, axis=0).max())


def pieces_of(points: Floats, triangles: Ints, may_touch: bool) -> Pieces:
    """Returns the pieces of solids that lie flat. If shells `may_touch`, those that share a face are one."""
    a, b, c = points[triangles.T]
    normals = np.cross(b - a, c - a)
    below = where(normals[:, 2] < -_WALL * norms(normals))
    shells = _rims(points[:, :2], triangles[below], shells_of(triangles)[below])
    if shells.total == 1 or not may_touch:
        return shells
    return _refilled(_bulged(shells, _TOUCHING * shells.size), Options())


def without_holes(pieces: Pieces) -> Pieces:
    """Returns the pieces with their holes filled. A piece in a hole becomes part of the one round it."""
    return _refilled(pieces, Options(fill_holes=True))


def widest_gap(pieces: Pieces) -> float:
    """Returns the widest gap that must be bridged to join the pieces, or up to a few cells more.

    That is the longest link of their minimum spanning tree, by Prim's algorithm on one point in each cell.
    """
    cell = _CELL * pieces.size
    xy, piece = _along_rims(pieces, cell)
    xy -= complex(xy.real.min(), xy.imag.min())
    ids, kept = dense_ids(pack((xy.real / cell).astype(np.int64), (xy.imag / cell).astype(np.int64)))
    xy, piece = xy[kept], components(pieces.total, piece, piece[kept][ids])[piece[kept]]
    widest = math.sqrt(2) * cell  # pieces that share a cell now count as one
    distance, nearest = np.full(len(xy), np.inf), 0
    while not (is_joined := piece == piece[nearest]).all():
        joined, xy, piece, distance = xy[is_joined], xy[~is_joined], piece[~is_joined], distance[~is_joined]
        for at in range(0, len(joined), _ROWS):
            distance = np.minimum(distance, abs(joined[at : at + _ROWS, None] - xy).min(axis=0))
        nearest = int(distance.argmin())
        widest = max(widest, distance.item(nearest))
    return widest


def _bulged(pieces: Pieces, distance: float) -> Pieces:
    """Returns clockwise rims with the middle of each edge moved out by the distance.

    Pieces that share an edge then overlap, and those that only meet at a corner do not.
    """
    tails, heads = pieces.points[pieces.tails], pieces.points[pieces.heads]
    outward = unit(in_3d(heads - tails))[:, [1, 0]] * (-1, 1)
    middles = len(pieces.points) + np.arange(len(tails))
    points = np.concatenate([pieces.points, (tails + heads) / 2 + distance * outward])
    return Pieces(
        points, np.append(pieces.tails, middles), np.append(middles, pieces.heads), np.tile(pieces.piece, 2)
    )


def _refilled(pieces: Pieces, options: Options) -> Pieces:
    """Returns the pieces of the union of these, once it is filled with the options."""
    successors = np.empty_like(pieces.tails)
    successors[pieces.heads.argsort()] = pieces.tails.argsort()
    edges, starts = cycles(successors)
    (union,) = fill_outlines(
        [Outline(pieces.points[pieces.tails[edges]], starts, fill_rule="NONZERO")], options
    )
    if not isinstance(union, Mesh):
        raise union
    twin = pair_up(union.triangles.ravel(), heads_of(union.triangles))
    inner = where(twin >= 0)
    piece = components(len(union.triangles), inner // 3, twin[inner] // 3)
    return _rims(union.vertices, union.triangles, piece)


def _rims(points: Floats, triangles: Ints, piece: Ints) -> Pieces:
    tails, heads = triangles.ravel(), heads_of(triangles)
    rim = where(pair_up(tails, heads) < 0)
    return Pieces(points, tails[rim], heads[rim], np.unique(piece[rim // 3], return_inverse=True)[1])


def _along_rims(pieces: Pieces, spacing: float) -> tuple[XY, Ints]:
    """Returns points along the rims, at most so far apart, and the piece of each."""
    xy = pieces.points @ np.array([1, 1j])
    starts, steps = xy[pieces.tails], xy[pieces.heads] - xy[pieces.tails]
    counts = (abs(steps) / spacing).astype(np.int64) + 1
    edge = owners(counts)
    return starts[edge] + steps[edge] * ranges(0 * counts, counts) / counts[edge], pieces.piece[edge]
