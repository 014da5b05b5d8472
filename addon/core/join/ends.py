"""Loose ends, and which of them belong together."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints, where
from ..base.connectivity import components
from ..base.vectors import dots, norms
from ..search.nearby import pairs_within, uncrowded_radius
from .linework import LineGraph, Linework

# A chain's length over the distance between its own two ends.
_BENT = 1.2  # from here on it is a ring with a gap; below, it first looks for other pieces
_NOT_STRAIGHT = 1 + 1e-6  # a straight line, but for rounding, never closes on itself

_FACING = 0.5  # least sum of cosines from two stubs' headings to each other, so overshoots do not pair
_SCATTER = 8  # median gaps within which ends are meant for one junction: room for the worst of them
_TINY = 1 / 50  # and within this share of their segments' lengths, so that no drawn detail is welded
_MANY = 1 / 10  # of all loose ends: if so many scatter, the drawing is imprecise throughout


class LooseEnds(NamedTuple):
    """Holds the vertices of degree one."""

    half_edge: Ints  # (k,) that leaves each
    edge: Ints  # of that half-edge
    vertex: Ints
    points: Floats  # (k, 3)
    heading: Floats  # (k, 3) the way that its line would go on
    chain: Ints
    length: Floats  # of that chain
    far: Ints  # the loose end at the chain's other end, or -1 if that is a junction
    is_stub: Bools  # the chain is about straight and comes from a junction, as one that overshoots does

    @classmethod
    def of(cls, graph: LineGraph) -> LooseEnds:
        inward = graph.chains.ends.ravel()
        loose = where(graph.degree[graph.vertex[inward]] == 1)
        number = np.full(len(inward), -1)
        number[loose] = np.arange(len(loose))
        out, far, length = inward[loose], number[loose ^ 1], graph.chains.lengths(graph)[loose >> 1]
        vertex, heading = graph.vertex[out], graph.headings(out ^ 1)
        points = graph.points[vertex]
        is_straight = length <= _BENT * norms(points - graph.points[graph.vertex[inward[loose ^ 1]]])
        return cls(out, out >> 1, vertex, points, heading, loose >> 1, length, far, is_straight & (far < 0))


class Pairs(NamedTuple):
    """Holds gaps that lie between two loose ends."""

    ends: Ints  # (k, 2) of the loose ends
    width: Floats
    length: Floats  # of the two chains, with the narrower gaps closed; a chain that closes counts twice


def pair_ends(ends: LooseEnds, reach: float) -> Pairs:
    """Returns the loose ends within `reach` that are each other's nearest, once nearer pairs are taken."""
    count = len(ends.edge)
    # A junction at the far end is the spare place `count`.
    far, length = [*np.where(ends.far < 0, count, ends.far).tolist(), count], [*ends.length.tolist(), 0.0]
    free = bytearray([True]) * count
    pairs = []

    # The radius doubles as ends are used up, so no end ever has many candidates.
    loose = np.arange(count)
    reach = min(reach, 2 * float(np.ptp(ends.points, axis=0).max())) if count else 0
    radius = uncrowded_radius(ends.points, reach) if count else 0
    while len(loose) > 1:
        found = _candidates(ends, loose, radius)
        for bend in (_BENT,) if radius < reach else (_BENT, _NOT_STRAIGHT):
            for one, other, width in zip(*found, strict=True):
                if free[one] and free[other] and (far[one] != other or length[one] > bend * width):
                    free[one] = free[other] = False
                    pairs.append((one, other, width, length[one] + length[other]))
                    first, last = far[one], far[other]
                    far[first], far[last] = last, first
                    length[first] = length[last] = length[one] + length[other] + width
        if radius >= reach:
            break
        loose, radius = where(np.frombuffer(free, np.bool_)), min(2 * radius, reach)
        # Stubs can refuse each other for good, so they give up before they crowd.
        limit = _SCATTER * ends.length[loose]
        loose = loose[~ends.is_stub[loose] | (radius <= limit)]
        if ends.is_stub[loose].sum() > 256 and uncrowded_radius(ends.points[loose], radius / 8) < radius / 8:
            loose = loose[~ends.is_stub[loose]]
    table = np.array(pairs).reshape(-1, 4)
    return Pairs(table[:, :2].astype(np.int64), table[:, 2], table[:, 3])


def _candidates(ends: LooseEnds, loose: Ints, radius: float) -> tuple[list[int], list[int], list[float]]:
    """Returns pairs of ends within the radius and their distances, nearest first, less stubs that diverge."""
    one, other, width = pairs_within(ends.points[loose], radius)
    one, other = loose[one], loose[other]
    closing = dots(ends.heading[one] - ends.heading[other], ends.points[other] - ends.points[one])
    kept = where((one < other) & ~(ends.is_stub[one] & ends.is_stub[other] & (closing < _FACING * width)))
    return one[kept].tolist(), other[kept].tolist(), width[kept].tolist()


def gather_ends(lines: Linework) -> Linework:
    """Returns the line work with loose ends welded that all but meet, or that scatter round one junction.

    The drawing itself shows how wide such a scatter is, by the median of its gaps. If many ends scatter,
    their lines are as far off everywhere, and get that as their tolerance.
    """
    graph = lines.graph
    if (graph.degree == 1).sum() < 2:
        return lines
    ends = LooseEnds.of(graph)
    gaps = pair_ends(ends, lines.lengths.reach).width
    if not len(gaps):
        return lines
    snap = lines.tolerance[graph.segment[ends.edge]]
    scatter = min(lines.lengths.reach, _SCATTER * float(np.median(gaps)))
    limit = np.maximum(snap, np.minimum(scatter, _TINY * graph.lengths[ends.edge]))
    first = _clusters(ends.points, limit)

    # Links can run on and on, as along the ends of hatching. That is no junction.
    allowed = np.where(np.bincount(first)[first] > 2, limit, np.minimum(snap, snap[first]))
    sprawls = np.bincount(first, norms(ends.points - ends.points[first]) > allowed) > 0
    moved = where(~sprawls[first] & (first != np.arange(len(first))))
    stand_in = np.arange(len(lines.points))
    stand_in[ends.vertex[moved]] = ends.vertex[first[moved]]
    if (np.bincount(first)[first[moved]] > 2).sum() >= _MANY * len(first):
        tolerance, segment = lines.tolerance.copy(), graph.segment[ends.edge]
        tolerance[segment] = np.maximum(snap, np.minimum(limit, lines.lengths.depth))
        lines = replace(lines, tolerance=tolerance)
    return lines.mended_at(ends.vertex[moved]).merged(stand_in)


def _clusters(points: Floats, limit: Floats) -> Ints:
    """Returns for each point the first of those that it is linked to by steps within both their limits."""
    first, widest = np.arange(len(points)), float(limit.max())
    while True:
        # In a hub with thousands of spokes, the full radius would pair each with each. So it grows.
        heads = where(first == np.arange(len(first)))
        radius = min(widest, 16 * uncrowded_radius(points[heads], widest))
        one, other, width = pairs_within(points[heads], radius)
        near = where(width <= np.minimum(limit[heads[one]], limit[heads[other]]))
        first = components(len(first), heads[one[near]], heads[other[near]])[first]
        if radius == widest or not len(near):
            return first
