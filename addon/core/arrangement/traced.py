"""Arranges rims and the lines inside them, so that each edge can be traced back to its segment."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Ints, inverse, where
from ..model.regions import EMPTY, Regions
from ..model.vertices import Vertices
from .graph import Graph
from .noding import split_at_contacts
from .winding import find_runs, winding_on_left


class Traced(NamedTuple):
    """Holds regions, and the given vertex or segment that each of their own comes from."""

    regions: Regions  # all of label 0
    vertex: Ints  # (v,) the given vertex that each is, or -1 where segments crossed
    segment: Ints  # (edges,) the first given segment that each lies along
    is_reversed: Bools  # (edges,) it runs against that segment


def arrange_traced(vertices: Vertices, tails: Ints, heads: Ints, rim_count: int) -> Traced:
    """Returns the Regions that the first `rim_count` segments have on their left, with the others inside.

    Vertices may come in any order. Of equal ones the first stays.
    """
    order = vertices.patch.argsort(kind="stable")
    number = inverse(order)
    segments = where(tails != heads)
    by_patch = replace(vertices.take(order), source=order)
    graph = Graph(by_patch, number[tails[segments]], number[heads[segments]], segments)
    edges = split_at_contacts(graph, None)
    of_rim = where(graph.ring < rim_count)
    along = edges.of_segment[of_rim]
    direction = 2 * (graph.tails[of_rim] == edges.tails[along]) - 1
    weight = np.bincount(along, direction, len(edges.tails)).astype(np.int64)
    winding = winding_on_left(find_runs(graph.xy, graph.rank, edges.tails, edges.heads), weight)
    left, right = winding > 0, winding > weight

    kept = where(left | right)
    kept = kept[graph.patch[edges.tails[kept]].argsort(kind="stable")]
    tails, heads, is_reversed = edges.tails[kept], edges.heads[kept], ~left[kept]
    tails, heads = np.where(is_reversed, [heads, tails], [tails, heads])
    beyond = np.where((left & right)[kept], 0, EMPTY)
    regions = Regions.of(graph.vertices(), tails, heads, np.zeros_like(beyond), beyond)
    vertex = regions.vertices.source
    regions.vertices.source = np.where(vertex < 0, -1, vertices.source[vertex])
    return Traced(regions, vertex, graph.ring[edges.first_segment[kept]], is_reversed)
