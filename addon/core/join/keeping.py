"""Joins an outline for `keep_lines`, which tells the lines inside an area from those that enclose it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..base.arrays import Bools, Floats, Ints, owners, ring_successors, where
from ..base.keys import pack, unpack
from ..base.vectors import crosses_ray, in_3d
from ..model.errors import OutlineError
from ..model.outline import Joined, Outline
from ..search.segments import close_segments, spread_out
from .joining import chain_lines, join, opened, with_rest


def with_inner_lines(joined: Joined, outline: Outline, gap: float, around: Sequence[Outline]) -> Joined:
    """Returns the outline's `joined` rings and then, as open polylines, its other lines and loose points.

    Lines that cross inside an area, as in a #, cut no hole in it. Lines that meet end to end do.
    That area may be one of the outlines `around`.
    """
    loose = _overrunning_lines(outline, joined)
    whole = Outline.joined([outline, *around]) if around else outline
    others = _joined_without(whole, loose, gap) if len(loose) else None
    if others and len(inner := loose[_are_enclosed(_middles(outline, loose), others.outline)]):
        if around or len(inner) < len(loose):
            others = _joined_without(outline, inner, gap)
        if others is None:
            return join_as_lines(outline, gap)
        lines, source = outline.part(inner)
        joined = with_rest(others)._replace(rest=_renumbered(join_as_lines(lines, gap), source))
    return with_rest(joined)._replace(warnings=())


def join_as_lines(outline: Outline, gap: float) -> Joined:
    """Returns the lines and loose points of an outline that is to enclose nothing, as open polylines."""
    return with_lone_points(opened(chain_lines(outline, gap)), outline)


def with_lone_points(joined: Joined, outline: Outline) -> Joined:
    """Returns the joined outline, followed by the given outline's polylines of one point."""
    lone = where(np.diff(outline.starts) == 1)
    if not len(lone):
        return joined
    points, source = outline.part(lone)
    points.closed = np.zeros(len(lone), np.bool_)
    return with_rest(joined._replace(rest=Joined(points, source)))


def _overrunning_lines(outline: Outline, joined: Joined) -> Ints:
    """Returns the open lines that run on past the rims, if open lines have closed any ring."""
    counts, none = np.diff(outline.starts), np.zeros(0, np.int64)
    if joined.rest is None or outline.closed is None:
        return none
    polyline, on_rims = owners(counts), joined.source[joined.source >= 0]
    if len(on_rims) == len(joined.source) and outline.closed[polyline[on_rims]].all():
        return none
    loose = np.unique(polyline[np.setdiff1d(joined.rest.source, np.append(on_rims, -1))])
    return loose[(counts[loose] > 1) & ~outline.closed[loose]]


def _middles(outline: Outline, lines: Ints) -> Floats:
    """Returns the (k, 3) middle of each line's middle segment."""
    middle = (outline.starts[lines] + outline.starts[lines + 1] - 1) // 2
    return in_3d((outline.points[middle].astype(np.float64) + outline.points[middle + 1]) / 2)


def _joined_without(outline: Outline, left_out: Ints, gap: float) -> Joined | None:
    """Returns the join of all the polylines but some, or None if they enclose nothing."""
    others, source = outline.part(np.setdiff1d(np.arange(len(outline.starts) - 1), left_out))
    try:
        joined = join(others, gap)
    except OutlineError:
        return None
    return _renumbered(joined, source)._replace(rest=joined.rest and _renumbered(joined.rest, source))


def _renumbered(joined: Joined, source: Ints) -> Joined:
    return joined._replace(source=np.append(source, -1)[joined.source])


def _are_enclosed(points: Floats, rings: Outline) -> Bools:
    """Returns whether a ray from each of (k, 3) points crosses some ring an odd number of times."""
    count, ring = len(rings.points), owners(np.diff(rings.starts))
    both = np.concatenate([in_3d(rings.points), points])
    xy = spread_out(both / np.abs(both).max())
    xy = np.append(xy, xy.real.max() + 1j * xy.imag[count:])
    tails = np.arange(len(both))
    heads = np.append(ring_successors(rings.starts), len(both) + np.arange(len(points)))
    flat, crossings = np.stack([xy.real, xy.imag, 0 * xy.real], axis=1), [tails[:0]]
    for one, other in close_segments(flat, tails, heads, np.zeros(len(tails)), tails >= count):
        edge, ray = np.minimum(one, other), np.maximum(one, other)
        crosses = (edge < count) & crosses_ray(xy[edge] - xy[ray], xy[heads[edge]] - xy[ray])
        crossings.append(pack(ray - count, edge)[crosses])
    ray, edge = unpack(np.unique(np.concatenate(crossings)))
    pairs, times = np.unique(pack(ray, ring[edge]), return_counts=True)
    return np.isin(np.arange(len(points)), unpack(pairs[where(times % 2 == 1)])[0])
