"""A map's lines as bands: shapes that are painted among its polygons, and merge where they cross.

Line `k` has the ends `2k` and `2k + 1`.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..core.arrangement import rings_of
from ..core.base.arrays import (
    XY,
    Bools,
    Ints,
    changes,
    distinct,
    first_extremes,
    owners,
    ranges,
    ring_successors,
    starts_of,
    where,
)
from ..core.base.connectivity import chains
from ..core.model.options import Options
from ..core.model.outline import Outline
from ..core.pen.stroke import Join, LineCap, StrokeRings, stroke_rings
from ..core.pipeline import figures_of
from ..formats.drawing import Role, Shape, merged, split_by

_TOLERANCE = 1 / 400  # of the width: a round end has 16 sides
_SAME_PLACE = 1 / 100  # of the width: ends in one cell of such a grid meet, though they were rounded apart
_STRAIGHT_ON = np.radians(30)  # how far a road may turn at a crossroads, with its mitre still buried
_NONE = -1


def bands_of(networks: list[Shape], width: float, join: str) -> list[Shape]:
    """Returns a band for each shape of lines that has a length. Its lines are joined where they meet."""
    lines = merged(networks)
    network = owners(np.array([len(shape.starts) - 1 for shape in networks]))
    xy, closed = lines.points @ np.array([1, 1j]), lines.are_closed()
    partner = _partners(xy, lines.starts, closed, network, width * _SAME_PLACE)
    source, starts, first_line, is_loop = _chained(lines.starts, partner)
    xy, closed, corner, cap = xy[source], is_loop | closed[first_line], Join.SQUARED_MITER, LineCap.BUTT
    if join == "ROUND":  # whose ends overshoot by the tolerance, and would poke through the far side of a T
        xy, corner, cap = _shortened(xy, starts, closed, 2 * width * _TOLERANCE), Join.ROUND, LineCap.ROUND
    rings = stroke_rings(xy, starts, closed, width, join=corner, cap=cap, tolerance=width * _TOLERANCE)
    return list(_united(rings, network[first_line[rings.line]], networks))


def _united(rings: StrokeRings, owner: Ints, networks: list[Shape]) -> Iterator[Shape]:
    """Yields each network as the union of its rings, which is far quicker to paint than they are."""
    raw = np.stack([rings.xy.real, rings.xy.imag], axis=1)
    outlines = [Outline(*own[1:]) for own in split_by(owner, raw, rings.starts, np.arange(len(owner)))]
    waiting = distinct(owner)
    for figure in figures_of(outlines, Options(fill_rule="NONZERO")):
        if error := next((shape.error for shape in figure.shapes if shape.error), None):
            raise error
        rims = rings_of(figure.regions)
        network, waiting = waiting[rims.shape], waiting[len(figure) :]
        every = np.arange(len(network))
        for own, points, starts in split_by(network, rims.points[:, :2], rims.starts, every):
            lines = networks[network[own[0]]]
            yield replace(lines, points=points, starts=starts, closed=None, role=Role.AREA)


def _open_ends(starts: Ints, closed: Bools) -> tuple[Ints, Ints, Ints]:
    """Returns the ends of the open lines, the point at each, and the next point along its line."""
    ends = where((~closed & (np.diff(starts) > 1)).repeat(2))
    line, is_last = np.divmod(ends, 2)
    points = starts[line + is_last] - is_last
    return ends, points, points + 1 - 2 * is_last


def _partners(xy: XY, starts: Ints, closed: Bools, network: Ints, cell: float) -> Ints:
    """Returns the end that each end is joined to, or -1.

    At a crossroads both roads run straight on. At any other junction the two ends beside the widest gap are
    joined, which fills the only corner that can be open, and buries the other ends in the band.
    """
    ends, points, neighbours = _open_ends(starts, closed)
    places, bearing = np.round(xy[points] / cell), np.angle(xy[neighbours] - xy[points])
    order = np.lexsort((bearing, places.real, places.imag, network[ends // 2]))
    ends, bearing = ends[order], bearing[order]
    firsts = where(changes(places[order]) | changes(network[ends // 2]))
    counts = np.diff(firsts, append=len(ends))

    fours = firsts[counts == 4, None] + np.arange(2)
    through = fours[(abs(bearing[fours + 2] - bearing[fours] - np.pi) < _STRAIGHT_ON).all(axis=1)]
    after = ring_successors(np.append(firsts, len(ends)))
    widest = first_extremes((bearing[after] - bearing) % (2 * np.pi), firsts, np.maximum)
    widest = widest[(counts > 1) & ~np.isin(firsts, through)]
    one, other = ends[np.append(through, widest)], ends[np.append(through + 2, after[widest])]
    partner = np.full(2 * len(closed), _NONE)
    partner[one], partner[other] = other, one
    return partner


def _chained(starts: Ints, partner: Ints) -> tuple[Ints, Ints, Ints, Bools]:
    """Returns the points and starts of the chains of joined lines, a line of each, and which are loops."""
    own = np.arange(len(partner))
    ends, chain_starts = chains(np.where(partner == _NONE, own, np.minimum(own, partner)))
    line, is_backward = np.divmod(ends, 2)
    counts = np.diff(starts)[line] - (partner[ends ^ 1] != _NONE)  # the next line begins with that point
    steps = ranges(0 * counts, counts) * (1 - 2 * is_backward).repeat(counts)
    points = (starts[line + is_backward] - is_backward).repeat(counts) + steps
    firsts = chain_starts[:-1]
    return points, starts_of(counts)[chain_starts], line[firsts], partner[ends[firsts]] != _NONE


def _shortened(xy: XY, starts: Ints, closed: Bools, length: float) -> XY:
    """Returns the points with the ends of the open lines drawn back by this length, or a third of an edge."""
    _, points, neighbours = _open_ends(starts, closed)
    xy, inward = xy.copy(), xy[neighbours] - xy[points]
    xy[points] += inward * length / abs(inward).clip(min=3 * length)
    return xy
