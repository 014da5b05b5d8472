"""The steps from an outline's loose lines to rings, or to whole polylines.

Lines are split before they are chained: at crossings, T joints and overlaps. Then copies count once,
gaps are closed, dangling ends are dropped, and the networks that remain give the rims.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints, ranges, starts_of, where
from ..base.vectors import in_3d
from ..model.errors import NoAreaError
from ..model.outline import Joined, Outline
from ..search.copies import repeated_rings
from .cells import drawn_like
from .ends import LooseEnds, gather_ends, pair_ends
from .gaps import bridged, close_gaps
from .linework import Lengths, LineGraph, Linework, Walks, both_ways
from .report import JoinMessages
from .rims import Rims, find_loops, find_rims
from .splitting import split_lines

_COPY = 5e-4  # of its size: a traced ring this near another is its copy, too thin a gap to be meant


class _Polylines(NamedTuple):
    points: Floats  # (n, 3) float64
    source: Ints  # (n,)
    counts: Ints  # (polylines,)
    closed: Bools  # (polylines,)
    like: Ints  # (polylines,) the input polyline whose material, side and place in the order each takes


def join(outline: Outline, gap: float) -> Joined:
    """Returns an outline of rings alone: its own, and those that its lines enclose. `gap` 0 is automatic."""
    rings, open_lines, lone = _kinds(outline)
    if not len(rings) and not len(open_lines):
        raise NoAreaError("the outline has no edges")
    lone_points = _as_given(outline, lone, closed=False)
    if not len(open_lines):
        rest = _assembled(outline, lone_points) if len(lone) else None
        return _assembled(outline, _as_given(outline, rings, closed=True))._replace(rest=rest)

    lengths = Lengths.of(outline.points, gap, outline.widest_gap)
    is_ring = np.isin(np.arange(len(outline.starts) - 1), rings)
    chosen = np.append(_rings_near(outline, rings, open_lines, lengths), open_lines)
    lines = gather_ends(Linework.of(outline, chosen, is_ring[chosen], lengths))
    loops = find_loops(lines, len(is_ring))
    lines = close_gaps(split_lines(lines))
    rims = find_rims(lines, _materials(outline), is_ring, loops)
    report = JoinMessages(lines, outline.points.shape[1])
    if not len(rims.polyline) and not (np.diff(outline.starts)[rings] > 2).any():
        raise report.open_outline()

    own = _own_rings(outline, lines, rings, rims)
    traced = _without_copies(outline, own, _traced(lines, rims.walks, rims.polyline), lengths)
    rest = None
    if len(rims.unused) or len(lone):
        unused = _traced_lines(outline, lines, lines.graph.chains_among(rims.unused))
        rest = _assembled(outline, unused, lone_points)
    rim_edges = np.append(rims.walks.edges, lines.graph.edge[is_ring[lines.polyline]])
    overshoots = _overshoots(lines.graph, lengths.reach)
    warnings = report.dangling(np.setdiff1d(rims.dangling, overshoots), rim_edges)
    warnings += report.branches(rims.branches)
    gaps_closed = _gaps_along(lines.mended_at(lines.graph.vertex[both_ways(overshoots)]), rims.walks)
    return _assembled(outline, *own, traced)._replace(gaps_closed=gaps_closed, warnings=warnings, rest=rest)


def chain_lines(outline: Outline, gap: float) -> Joined:
    """Returns an outline's rings, and its open lines chained end to end. Copies and overlaps count once.

    A chain stops where three or more lines meet, but not at a crossing. Lone points are left out.
    """
    rings, open_lines, _ = _kinds(outline)
    own = _as_given(outline, rings, closed=True)
    if not len(open_lines):
        return _assembled(outline, own)
    lengths = Lengths.of(outline.points, gap, outline.widest_gap)
    lines = gather_ends(Linework.of(outline, open_lines, np.zeros(len(open_lines), np.bool_), lengths))
    lines = split_lines(lines, cross=False)
    ends = LooseEnds.of(lines.graph)
    lines = bridged(lines, ends, pair_ends(ends, lengths.reach))
    walks = lines.graph.chains
    chained = _assembled(outline, own, _traced_lines(outline, lines, walks))
    return chained._replace(gaps_closed=_gaps_along(lines, walks))


def with_rest(joined: Joined) -> Joined:
    """Returns one outline of the rings and then, as open polylines, the lines that are no rims."""
    if joined.rest is None:
        return joined
    rest = opened(joined.rest)
    outline = Outline.joined([joined.outline, rest.outline])
    return joined._replace(outline=outline, source=np.append(joined.source, rest.source), rest=None)


def opened(joined: Joined) -> Joined:
    """Returns the same lines, with each ring as an open polyline that ends where it begins."""
    outline, starts = joined.outline, joined.outline.starts
    closed = np.ones(len(starts) - 1, np.bool_) if outline.closed is None else outline.closed
    order = np.insert(np.arange(starts[-1]), starts[1:][closed], starts[:-1][closed])
    starts = starts + np.append(0, closed.cumsum())
    lines = replace(outline, points=outline.points[order], starts=starts, closed=np.zeros_like(closed))
    return joined._replace(outline=lines, source=joined.source[order])


def _kinds(outline: Outline) -> tuple[Ints, Ints, Ints]:
    """Returns the polylines that are closed or end where they begin, the other lines, and the lone points."""
    counts = np.diff(outline.starts)
    lines = where(counts > 1)
    first, last = outline.points[outline.starts[lines]], outline.points[outline.starts[lines + 1] - 1]
    is_ring = (first == last).all(axis=1) | (True if outline.closed is None else outline.closed[lines])
    return lines[is_ring], lines[~is_ring], where(counts == 1)


def _materials(outline: Outline) -> Ints:
    return np.zeros(len(outline.starts) - 1, np.int64) if outline.materials is None else outline.materials


def _rings_near(outline: Outline, rings: Ints, open_lines: Ints, lengths: Lengths) -> Ints:
    """Returns the rings whose boxes come within the gap of the box round all the open lines."""
    rings = rings[np.diff(outline.starts)[rings] > 2]
    closed, loose = _as_given(outline, rings, closed=True), _as_given(outline, open_lines, False).points
    firsts, reach = starts_of(closed.counts)[:-1], lengths.reach * lengths.unit
    near = np.minimum.reduceat(closed.points, firsts) <= loose.max(axis=0) + reach
    near &= np.maximum.reduceat(closed.points, firsts) >= loose.min(axis=0) - reach
    return rings[where(near.all(axis=1))]


def _as_given(outline: Outline, polylines: Ints, closed: bool) -> _Polylines:
    counts = np.diff(outline.starts)[polylines]
    source = ranges(outline.starts[polylines], counts)
    points = in_3d(outline.points.take(source, axis=0).astype(np.float64))
    return _Polylines(points, source, counts, np.full(len(counts), closed), polylines)


def _through(lines: Linework, vertices: Ints, counts: Ints, closed: Bools, like: Ints) -> _Polylines:
    points = lines.points[vertices] * lines.lengths.unit
    return _Polylines(points, lines.source[vertices], counts, closed, like)


def _traced(lines: Linework, walks: Walks, like: Ints) -> _Polylines:
    vertex = lines.graph.vertex
    first, last = vertex[walks.ends].T
    is_open = first != last
    vertices = np.insert(vertex[walks.half_edges], walks.starts[1:][is_open], last[is_open])
    return _through(lines, vertices, np.diff(walks.starts) + is_open, ~is_open, like)


def _traced_lines(outline: Outline, lines: Linework, walks: Walks) -> _Polylines:
    """Returns walks as polylines, each with the direction and the material that most of its length has."""
    polyline = lines.polyline[lines.graph.segment]
    walks, example = drawn_like(walks, lines.graph, _materials(outline)[polyline])
    return _traced(lines, walks, polyline[example])


def _own_rings(outline: Outline, lines: Linework, rings: Ints, rims: Rims) -> tuple[_Polylines, _Polylines]:
    """Returns the closed rings that stay as given, and those that are split as a new rim runs along them."""
    beside = np.intersect1d(rings, lines.polyline[np.isin(lines.graph.edge, rims.walks.edges)])
    segments = where(np.isin(lines.polyline, beside))
    counts = np.bincount(lines.polyline[segments])[beside]
    split = _through(lines, lines.tails[segments], counts, np.ones(len(beside), np.bool_), beside)
    return _as_given(outline, np.setdiff1d(rings, beside), closed=True), split


def _without_copies(
    outline: Outline, own: tuple[_Polylines, ...], traced: _Polylines, lengths: Lengths
) -> _Polylines:
    """Returns the traced rings, less those that run beside another all the way round, too far off to weld."""
    if not len(traced.counts):
        return traced
    points, _, counts, _, like = map(np.concatenate, zip(*own, traced, strict=True))
    most = lengths.reach * lengths.unit
    repeats = repeated_rings(points, starts_of(counts), _materials(outline)[like], _COPY, most)
    return _taken(traced, where(~repeats[-len(traced.counts) :]))


def _overshoots(graph: LineGraph, reach: float) -> Ints:
    """Returns the edges that run past a junction by at most `reach`. Trimming one counts as closing a gap."""
    degrees = np.sort(graph.degree[graph.vertex].reshape(-1, 2), axis=1)
    return where((degrees[:, 0] == 1) & (degrees[:, 1] > 2) & (graph.lengths <= reach))


def _gaps_along(lines: Linework, walks: Walks) -> int:
    return int(lines.mended[np.unique(lines.graph.vertex[walks.half_edges])].sum())


def _taken(polylines: _Polylines, chosen: Ints) -> _Polylines:
    points, source, counts, closed, like = polylines
    kept = ranges(starts_of(counts)[chosen], counts[chosen])
    return _Polylines(points.take(kept, axis=0), source[kept], counts[chosen], closed[chosen], like[chosen])


def _assembled(outline: Outline, *groups: _Polylines) -> Joined:
    """Returns one outline of the polylines in the input's order, which settles the material of overlaps."""
    whole = _Polylines(*map(np.concatenate, zip(*groups, strict=True)))
    points, source, counts, closed, like = _taken(whole, whole.like.argsort(kind="stable"))
    joined = replace(
        outline,
        points=points[:, : outline.points.shape[1]].astype(outline.points.dtype),
        starts=starts_of(counts),
        closed=None if closed.all() else closed,
        materials=None if outline.materials is None else outline.materials[like],
        fronts=None if outline.fronts is None else outline.fronts[like],
    )
    return Joined(joined, source)
