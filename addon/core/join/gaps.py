"""Closes the gaps at loose ends: from end to end, or from an end to the line that it stops short of."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints, changes, where
from ..base.vectors import dots, norms
from ..search.segments import close_segments
from .ends import LooseEnds, Pairs, pair_ends
from .linework import SMALL, LineGraph, Linework
from .splitting import nearest_on, split_lines

_ROUNDS = 3  # closing a gap lengthens a chain, which may then reach further
_PLAINLY = 4  # a line wins over another end if this many times nearer, as ends are usually meant to meet
_NOISE = 1 / 200  # of its segments: a corner with so narrow a gap also meets a line that is about as near
_DETOUR = 4  # gaps along its own chain before an end may land on it, or it would land beside itself
_AHEAD = 0.3  # the least cosine from a stub's heading to a line, so that an overshoot does not turn back


class GapsToLines(NamedTuple):
    """Holds gaps that lead from a loose end to the nearest point of another line."""

    end: Ints  # (k,) of the loose ends
    edge: Ints
    share: Floats  # how far along the edge, from 0 to 1
    width: Floats

    def points(self, graph: LineGraph) -> Floats:
        tails, heads = graph.points[graph.tails[self.edge]], graph.points[graph.heads[self.edge]]
        return tails + (heads - tails) * self.share[:, None]


def close_gaps(lines: Linework) -> Linework:
    """Returns split line work with its gaps closed, and split again where that made new contacts."""
    for _ in range(_ROUNDS):
        if not (lines.graph.degree == 1).any():
            break
        ends = LooseEnds.of(lines.graph)
        pairs, to_lines = find_gaps(lines, ends, lines.lengths.reach)
        if not len(pairs.width) and not len(to_lines.width):
            break
        lines = split_lines(_closed(lines, ends, pairs, to_lines), lines)
    return lines


def find_gaps(lines: Linework, ends: LooseEnds, reach: float) -> tuple[Pairs, GapsToLines]:
    """Returns the gaps up to `reach` wide that would be closed. No end is in two."""
    pairs = pair_ends(ends, reach)
    limit, partner = np.minimum(reach, ends.length / 2), np.full(len(ends.edge), -1)
    width = pairs.width[:, None]
    is_noise = width < _NOISE * lines.graph.lengths[ends.edge[pairs.ends]]
    limit[pairs.ends] = np.minimum(limit[pairs.ends], np.where(is_noise, 2 * width, width / _PLAINLY))
    partner[pairs.ends] = ends.chain[pairs.ends[:, ::-1]]
    to_lines = _gaps_to_lines(lines, ends, limit, partner)
    kept = ~np.isin(pairs.ends, to_lines.end).any(axis=1)
    return Pairs(pairs.ends[kept], pairs.width[kept], pairs.length[kept]), to_lines


def bridged(lines: Linework, ends: LooseEnds, pairs: Pairs) -> Linework:
    """Returns the line work with a straight segment between each pair of ends."""
    one, other = pairs.ends.T
    segment = lines.graph.segment[ends.edge[one]]
    return lines.extended(segment, ends.vertex[one], ends.vertex[other]).mended_at(ends.vertex[one])


def _closed(lines: Linework, ends: LooseEnds, pairs: Pairs, to_lines: GapsToLines) -> Linework:
    """Returns the line work with these gaps bridged. An end moves instead if that hardly changes its edge."""
    graph = lines.graph
    end, own = ends.vertex[to_lines.end], ends.edge[to_lines.end]
    corner = np.where(to_lines.share < 0.5, graph.tails[to_lines.edge], graph.heads[to_lines.edge])
    to_corner = norms(lines.points[corner] - lines.points[end])
    inside = where(to_corner > np.minimum(2 * to_lines.width, lines.lengths.reach))
    target = corner.copy()
    lines, target[inside] = lines.with_points(to_lines.points(graph)[inside])
    moves = (to_lines.width < SMALL * graph.lengths[own]) & ~np.isin(target, end)
    stand_in = np.arange(len(lines.points))
    stand_in[end[moves]] = target[moves]

    # Edges keep their numbers while segments are only added, so the split can come last.
    lines = bridged(lines, ends, pairs).extended(graph.segment[own[~moves]], end[~moves], target[~moves])
    return lines.mended_at(end).split(to_lines.edge[inside], target[inside]).merged(stand_in)


def _gaps_to_lines(lines: Linework, ends: LooseEnds, limit: Floats, partner: Ints) -> GapsToLines:
    """Returns for each end the nearest point within its `limit` on any line but the chain `partner`."""
    graph = lines.graph
    edges, chains = len(graph.tails), graph.chains
    chain, mileage = np.empty(edges, np.int64), np.empty(2 * edges)
    chain[chains.edges], lengths = chains.owner, graph.lengths[chains.edges]
    mileage[chains.half_edges ^ 1] = lengths.cumsum()
    mileage[chains.half_edges] = mileage[chains.half_edges ^ 1] - lengths

    def allowed(end: Ints, edge: Ints, radius: Floats) -> GapsToLines:
        tails, heads = graph.points[graph.tails[edge]], graph.points[graph.heads[edge]]
        share, width = nearest_on(ends.points[end], tails, heads)
        along = mileage[2 * edge] * (1 - share) + mileage[2 * edge + 1] * share - mileage[ends.half_edge[end]]
        ahead = dots(tails + (heads - tails) * share[:, None] - ends.points[end], ends.heading[end])
        kept = (width <= radius[end]) & (chain[edge] != partner[end]) & (edge != ends.edge[end])
        kept &= (chain[edge] != ends.chain[end]) | (np.abs(along) > _DETOUR * width + lines.lengths.ulp)
        kept &= ~ends.is_stub[end] | (ahead > _AHEAD * width) | (width < SMALL * ends.length[end])
        return GapsToLines(end[kept], edge[kept], share[kept], width[kept])

    # The radius grows while ends are used up, so that few have many candidates.
    found = [allowed(partner[:0], partner[:0], limit)]
    seeking, step = np.arange(len(limit)), 8 * lines.lengths.size / edges
    while len(seeking):
        radius = np.minimum(limit, step)
        tails, heads = (np.append(side, ends.vertex[seeking]) for side in (graph.tails, graph.heads))
        margin, is_end = np.append(np.zeros(edges), radius[seeking]), np.arange(len(tails)) >= edges
        for one, other in close_segments(graph.points, tails, heads, margin, is_end):
            edge, probe = np.minimum(one, other), np.maximum(one, other) - edges
            found.append(_nearest([allowed(seeking[probe[edge < edges]], edge[edge < edges], radius)]))
        found = [_nearest(found)]
        seeking, step = seeking[(limit[seeking] > step) & ~np.isin(seeking, found[0].end)], 8 * step
    return found[0]


def _nearest(found: list[GapsToLines]) -> GapsToLines:
    end, edge, share, width = (np.concatenate(column) for column in zip(*found, strict=True))
    order = np.lexsort((edge, width, end))
    best = order[changes(end[order])]
    return GapsToLines(end[best], edge[best], share[best], width[best])
