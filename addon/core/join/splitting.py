"""Splits lines where they meet, to within a tolerance, so that they form a graph.

The work is done in space and needs no plane. Unlike the arrangement, which is exact and comes later,
it forgives the hair's breadth by which a CAD program's lines miss each other.

      weld            touch           cross
    ----oo----      ----o----       ----+----
                        |               |
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints, distinct, where
from ..base.connectivity import components
from ..base.keys import edge_keys, pack, unpack
from ..base.vectors import dots, norms
from ..model.errors import OutlineError
from ..model.limits import MAX_CROSSINGS
from ..search.segments import close_segments
from .linework import SMALL, Linework

_MOST_PASSES = 12  # what still crosses then is within a few tolerances, and is left to the arrangement


class NearContacts(NamedTuple):
    welds: Ints  # packed pairs of vertices that are all but equal
    touches: Ints  # packed: an edge, and a vertex that lies on it
    crossings: Ints  # packed pairs of edges


def split_lines(lines: Linework, clean: Linework | None = None, cross: bool = True) -> Linework:
    """Returns line work whose edges meet only at vertices or, with `cross` off, also where they cross.

    `clean` is an earlier result, whose edges need no second check against each other.
    """
    for _ in range(_MOST_PASSES):
        graph = lines.graph
        fresh = np.ones(len(graph.tails), np.bool_)
        if clean is not None:
            fresh = ~np.isin(edge_keys(graph.tails, graph.heads), edge_keys(clean.tails, clean.heads))
        if not fresh.any():
            break
        contacts = find_contacts(lines, fresh)
        if not cross:
            contacts = contacts._replace(crossings=contacts.crossings[:0])
        clean, lines = lines, _split_at(lines, contacts)
    return lines


def find_contacts(lines: Linework, fresh: Bools) -> NearContacts:
    """Returns the contacts that the `fresh` edges of the graph have, with each other and with the rest."""
    graph = lines.graph
    tolerance = lines.tolerance[graph.segment]
    at_vertex = np.full(len(lines.points), np.inf)
    np.minimum.at(at_vertex, graph.vertex, tolerance.repeat(2))
    short = where(fresh & (graph.lengths <= np.minimum(at_vertex[graph.tails], at_vertex[graph.heads])))
    found = [NearContacts(edge_keys(graph.tails[short], graph.heads[short]), short[:0], short[:0])]
    copies, count = np.bincount(graph.edge), 0.0
    for one, other in close_segments(lines.points, graph.tails, graph.heads, tolerance, fresh):
        found.append(contacts := _contacts_of(lines, one, other, tolerance, at_vertex))
        # A vertex inside a polyline is met twice, once for each of its edges.
        cuts = (unpack(contacts.touches)[0], *unpack(contacts.crossings))
        count += (sum(copies[edges].sum() for edges in cuts) + len(contacts.welds) / 8) / 2
        if count > MAX_CROSSINGS:
            raise OutlineError(
                f"its lines cross or touch more than {MAX_CROSSINGS:,} times, which is the limit; "
                "delete the lines that are no part of the outline, or fill it in parts"
            )
    return NearContacts(*(distinct(np.concatenate(kind)) for kind in zip(*found, strict=True)))


def nearest_on(points: Floats, tails: Floats, heads: Floats) -> tuple[Floats, Floats]:
    """Returns how far along each segment, from 0 to 1, it is nearest to its (k, 3) point, and how near."""
    steps, offsets = heads - tails, points - tails
    share = np.clip(dots(offsets, steps) / np.maximum(dots(steps, steps), 1e-300), 0, 1)
    return share, norms(offsets - steps * share[:, None])


def _contacts_of(
    lines: Linework, one: Ints, other: Ints, tolerance: Floats, at_vertex: Floats
) -> NearContacts:
    graph, points = lines.graph, lines.points
    edge = np.concatenate([one, one, other, other])
    vertex = np.concatenate([graph.tails[other], graph.heads[other], graph.tails[one], graph.heads[one]])
    tail, head = graph.tails[edge], graph.heads[edge]
    point, start, stop = (points.take(each, axis=0) for each in (vertex, tail, head))
    share, distance = nearest_on(point, start, stop)
    meets = (vertex == tail) | (vertex == head)
    near = where(~meets & (distance <= np.minimum(at_vertex[vertex], tolerance[edge])))
    meets[near] = True

    edge, vertex, share = edge[near], vertex[near], share[near]
    end = np.where(share < 0.5, tail[near], head[near])
    welds = norms(points[end] - points[vertex]) <= np.minimum(at_vertex[vertex], tolerance[edge])
    apart = where(~meets.reshape(4, -1).any(axis=0))
    one, other = one[apart], other[apart]
    crosses = _closest_approach(lines, one, other)[1]
    return NearContacts(
        edge_keys(end, vertex)[welds], pack(edge, vertex)[~welds], edge_keys(one, other)[crosses]
    )


def _closest_approach(lines: Linework, one: Ints, other: Ints) -> tuple[Floats, Bools]:
    """Returns the (k, 3) point of each edge `one` that is nearest to `other`, and whether they cross."""
    graph = lines.graph
    a, b, c, d = (lines.points[ends[edge]] for edge in (one, other) for ends in (graph.tails, graph.heads))
    normal = np.cross(b - a, d - c)
    square = dots(normal, normal)
    along_one, along_other = (dots(np.cross(c - a, step), normal) for step in (d - c, b - a))
    depth = np.minimum(lines.lengths.depth, SMALL * np.minimum(graph.lengths[one], graph.lengths[other]))
    crosses = np.abs(dots(c - a, normal)) <= (depth + 2 * lines.lengths.ulp) * np.sqrt(square)
    crosses &= (np.minimum(along_one, along_other) > 0) & (np.maximum(along_one, along_other) < square)
    point = a + (b - a) * (along_one / np.where(crosses, square, 1))[:, None]
    return np.where((c == d) & (a != b), c, point), crosses  # exactly on an edge that runs along an axis


def _split_at(lines: Linework, contacts: NearContacts) -> Linework:
    """Returns the line work with a vertex at each contact. That bends edges, so they need a new check."""
    if not any(map(len, contacts)):
        return lines
    one, other = unpack(contacts.crossings)
    edge, stop = unpack(contacts.touches)
    welds = unpack(contacts.welds)
    degree = lines.graph.degree
    # Only new points are compared here: lines through one point would else be split a pair at a time.
    crossings = _closest_approach(lines, one, other)[0].astype(lines.dtype)
    places, place = np.unique(crossings, axis=0, return_inverse=True)
    lines, made = lines.mended_at(np.concatenate([end[degree[end] == 1] for end in welds])).with_points(
        places
    )
    made = made[place.ravel()]
    lines = lines.split(np.concatenate([edge, one, other]), np.concatenate([stop, made, made]))
    return lines.merged(components(len(lines.points), *welds))
