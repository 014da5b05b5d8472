"""Chain open pieces into rings.

Ends that coincide meet at a node. Ends left loose are linked across gaps, nearest first, by a
straight edge: no point is moved or merged, so detail smaller than the gap survives.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Ints, changes, ranges, ring_successors, starts_of, where
from ..errors import NoAreaError
from ..outline import Outline
from .gaps import close_gaps
from .junctions import resolve
from .pieces import Pieces, Walks, chains_of, cut_pieces, without_duplicates
from .report import junction_warnings, leftover_warnings, open_outline_error

__all__ = ["Joined", "join"]

_AUTOMATIC_GAP = 0.001  # of the diagonal of the outline's bounding box


class Joined(NamedTuple):
    outline: Outline  # rings only
    source: Ints  # (n,) index into the input points
    gaps_closed: int
    warnings: tuple[str, ...]


class _Rings(NamedTuple):
    source: Ints  # (n,) index into the input points
    counts: Ints  # (rings,)
    polyline: Ints  # (rings,) whose material, side and place in the order each takes


def join(outline: Outline, gap: float) -> Joined:
    """The outline's own rings, and those that its open pieces form. `gap` 0 is automatic."""
    firsts, counts = outline.starts[:-1], np.diff(outline.starts)
    lines = where(counts > 1)
    if not len(lines):
        raise NoAreaError("the outline has no edges")
    is_ring = _are_rings(outline, lines)
    closed = lines[is_ring]
    own = _Rings(ranges(firsts[closed], counts[closed]), counts[closed], closed)
    if is_ring.all():
        return Joined(*_assembled(outline, own), 0, ())

    points = outline.points.astype(np.float64)
    gap = gap or _AUTOMATIC_GAP * float(np.linalg.norm(np.ptp(points, axis=0)))
    step = float(np.abs(points).max()) * float(np.finfo(outline.points.dtype).eps)
    pieces = without_duplicates(cut_pieces(points, firsts, counts, lines[~is_ring]))
    pieces = without_duplicates(close_gaps(pieces, gap, step))
    chains = chains_of(pieces)
    materials = np.zeros_like(counts) if outline.materials is None else outline.materials
    walks, leftover, odd_ends = resolve(pieces, chains, materials[pieces.polyline])
    if not len(walks.darts) and not len(closed):
        raise open_outline_error(pieces, chains, gap)

    traced, gaps_closed = _trace(pieces, walks, materials)
    rings = _Rings(*(np.concatenate(parts) for parts in zip(own, traced, strict=True)))
    warnings = leftover_warnings(pieces, chains, leftover) + junction_warnings(pieces, odd_ends)
    return Joined(*_assembled(outline, rings), gaps_closed, warnings)


def _are_rings(outline: Outline, lines: Ints) -> Bools:
    """Which polylines are closed, or end exactly where they begin."""
    first, last = outline.points[outline.starts[lines]], outline.points[outline.starts[lines + 1] - 1]
    closed = True if outline.closed is None else outline.closed[lines]
    are_rings: Bools = (first == last).all(axis=1) | closed
    return are_rings


def _trace(pieces: Pieces, walks: Walks, materials: Ints) -> tuple[_Rings, int]:
    """The points of closed walks, and the number of gaps that they cross."""
    darts, owner = walks.darts, walks.owner
    if not len(darts):
        return _Rings(darts, darts, darts), 0
    # A ring runs the way most of its length was drawn, which the non-zero rule depends on.
    lengths = pieces.lengths[darts >> 1]
    turned = (np.bincount(owner, np.where(darts & 1, lengths, -lengths)) > 0)[owner]
    places = np.arange(len(darts))
    mirrored = (walks.starts[:-1] + walks.starts[1:] - 1)[owner] - places
    darts = darts[np.where(turned, mirrored, places)] ^ turned

    onward = darts[ring_successors(walks.starts)]
    jumps = (pieces.tips[darts ^ 1] != pieces.tips[onward]).any(axis=1)
    path, counts = pieces.along(darts)
    path = np.delete(path, (counts.cumsum() - 1)[~jumps])
    counts = np.add.reduceat(counts - ~jumps, walks.starts[:-1])
    polyline = _main_polylines(pieces, darts >> 1, owner, materials)
    return _Rings(pieces.source[path], counts, polyline), len(np.unique(pieces.node[onward[jumps]]))


def _main_polylines(pieces: Pieces, piece: Ints, ring: Ints, materials: Ints) -> Ints:
    """For each ring, a polyline of the material that most of its length has."""
    polyline = pieces.polyline[piece]
    keys, examples, group = np.unique(
        ring << 32 | materials[polyline], return_index=True, return_inverse=True
    )
    order = np.lexsort((-np.bincount(group, pieces.lengths[piece]), keys >> 32))
    main: Ints = polyline[examples[order[changes(keys >> 32)]]]
    return main


def _assembled(outline: Outline, rings: _Rings) -> tuple[Outline, Ints]:
    """The rings in the order of their polylines, which settles the material where they overlap."""
    order = rings.polyline.argsort(kind="stable")
    counts, polyline = rings.counts[order], rings.polyline[order]
    source = rings.source[ranges(starts_of(rings.counts)[order], counts)]
    joined = replace(
        outline,
        points=outline.points.take(source, axis=0),
        starts=starts_of(counts),
        closed=None,
        materials=None if outline.materials is None else outline.materials[polyline],
        sides=None if outline.sides is None else outline.sides[polyline],
    )
    return joined, source
