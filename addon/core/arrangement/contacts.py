"""What two edges that come close do to each other: cross, touch, or nothing."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import XY, Bools, Floats, Ints, where
from ..base.predicates import orient2d
from ..model.vertices import Vertices
from .graph import DistinctEdges, Graph


class Contacts(NamedTuple):
    """Holds three kinds of pairs: a vertex on an edge, two edges that cross, and two close vertices."""

    touched: Ints  # edges that must pass through
    toucher: Ints  # these vertices
    one: Ints  # edges that cross
    other: Ints  # these edges
    close: Ints  # vertices on a tilted plane that are all but equal to
    close_to: Ints  # these vertices


NO_CONTACTS = Contacts(*[np.zeros(0, np.int64)] * 6)


def find_contacts(
    graph: Graph, edges: DistinctEdges, one: Ints, other: Ints, tolerance: Floats | None
) -> Contacts:
    """Returns the contacts among pairs of edges. A vertex within the snap `tolerance` of an edge is on it."""
    one, other = _without_plain_corners(graph.xy, edges, one, other)
    if not len(one):
        return NO_CONTACTS
    edge, vertex = _ends_against_edges(edges, one, other)
    tail, head = edges.tails[edge], edges.heads[edge]
    a, b, point = graph.xy[tail], graph.xy[head], graph.xy[vertex]
    turns = orient2d(a, b, point)
    touches = turns == 0
    in_line = where(touches)
    first, middle, last = (graph.rank[each[in_line]] for each in (tail, vertex, head))
    touches[in_line] = (middle - first) * (last - middle) > 0
    close = close_to = NO_CONTACTS.close
    if tolerance is not None:
        radius = tolerance[graph.patch[vertex]]
        touches |= _distance_beside(a, b, point) < radius
        ends, twice = np.append(tail, head), np.tile(vertex, 2)
        near = where((np.abs(np.append(point - a, point - b)) < np.tile(radius, 2)) & (twice != ends))
        close, close_to = twice[near], ends[near]
    turns, apart = turns.reshape(4, -1), ~touches.reshape(4, -1).any(axis=0)
    crosses = where((turns[0] * turns[1] < 0) & (turns[2] * turns[3] < 0) & apart)
    touching = where(touches)
    return Contacts(edge[touching], vertex[touching], one[crosses], other[crosses], close, close_to)


def crossing_points(graph: Graph, edges: DistinctEdges, one: Ints, other: Ints) -> Vertices:
    """Returns where pairs of edges cross, rounded as stored. It is exact on an axis-aligned edge."""
    length = np.abs(graph.xy[edges.heads] - graph.xy[edges.tails])
    swap = (length[other] < length[one]) | ((length[other] == length[one]) & (other < one))
    short, long = np.where(swap, other, one), np.where(swap, one, other)
    ends = edges.tails[short], edges.heads[short], edges.tails[long], edges.heads[long]
    a, b, c, d = (graph.xy[end] for end in ends)
    before, after = (np.abs((d - c).real * (end - c).imag - (d - c).imag * (end - c).real) for end in (a, b))
    start, stop, long_start, long_stop = (graph.points.take(end, axis=0) for end in ends)
    # One division, at the end, so that edges through one point of a grid agree on it to the last bit.
    total = before + after
    before, after = (np.ldexp(gap + (total == 0), -np.frexp(total)[1])[:, None] for gap in (before, after))
    points = (start * after + stop * before) / (before + after)
    points = np.clip(points, np.minimum(start, stop), np.maximum(start, stop))
    patch = graph.patch[ends[0]]
    along_axis = (long_start == long_stop) & (graph.planes.normal == 0).take(patch, axis=0)
    return Vertices.at(graph.planes, np.where(along_axis, long_start, points), patch)


def nearest_end(xy: XY, edges: DistinctEdges, one: Ints, other: Ints) -> tuple[Ints, Ints, Floats]:
    """Returns the least detour that uncrosses each pair: an edge, the vertex to visit, and its distance."""
    edge, vertex = _ends_against_edges(edges, np.minimum(one, other), np.maximum(one, other))
    distance = _distance_beside(xy[edges.tails[edge]], xy[edges.heads[edge]], xy[vertex])
    best = distance.reshape(4, -1).argmin(axis=0) * len(one) + np.arange(len(one))
    return edge[best], vertex[best], distance[best]


def _without_plain_corners(xy: XY, edges: DistinctEdges, one: Ints, other: Ints) -> tuple[Ints, Ints]:
    """Returns the pairs less most neighbours in a ring, which can only overlap if they double back."""
    a, b, c, d = edges.tails[one], edges.heads[one], edges.tails[other], edges.heads[other]
    onward: Bools = ((xy[b] - xy[a]).conj() * (xy[d] - xy[c])).real >= 0
    kept = where(~(onward & ((b == c) | (a == d))))
    return one[kept], other[kept]


def _ends_against_edges(edges: DistinctEdges, one: Ints, other: Ints) -> tuple[Ints, Ints]:
    ends = [edges.tails[other], edges.heads[other], edges.tails[one], edges.heads[one]]
    return np.concatenate([one, one, other, other]), np.concatenate(ends)


def _distance_beside(a: XY, b: XY, point: XY) -> Floats:
    """Returns each point's distance from the line ab, or infinity outside the circle on ab.

    A detour inside that circle leaves only shorter pieces, so detours cannot go on for ever.
    """
    seen = (a - point).conj() * (b - point)
    return np.where(seen.real < 0, np.abs(seen.imag) / np.abs(b - a), np.inf)
