"""Rings that only touch each other: a network in which an even number of edges meet at every vertex."""

from __future__ import annotations

from collections import defaultdict
from itertools import islice

import numpy as np

from ..base.arrays import Ints
from .linework import LineGraph, Walks, darts_of

_CHOICES = 8  # darts compared at a vertex, so that a hub costs no more per spoke


def touching_rings(graph: LineGraph, edges: Ints, materials: Ints) -> Walks:
    """The edges as cycles that pass no vertex twice, each keeping to its material, direction and course.

    `materials` has one for each edge of the graph.
    """
    darts = darts_of(edges)
    vertex, material = graph.vertex[darts].tolist(), materials[edges].tolist()
    heading = graph.headings(darts).tolist()
    unused: dict[int, dict[int, None]] = defaultdict(dict)
    for dart, here in enumerate(vertex):
        unused[here][dart] = None
    # Where as many edges arrive as leave, the lines were drawn round their rings.
    directed = {here: 2 * sum(dart & 1 for dart in fan) == len(fan) for here, fan in unused.items()}

    def mismatch(last: int, dart: int) -> tuple[bool, bool, float]:
        against = directed[vertex[dart]] and bool((last ^ dart) & 1)
        turn = sum(a * b for a, b in zip(heading[last ^ 1], heading[dart], strict=True))
        return material[last >> 1] != material[dart >> 1], against, turn

    rings = []
    for dart in range(len(vertex)):
        walk: list[int] = []
        left_at: dict[int, int] = {}
        while dart in unused[vertex[dart]]:
            here = vertex[dart ^ 1]
            del unused[vertex[dart]][dart], unused[here][dart ^ 1]
            left_at[vertex[dart]] = len(walk)
            walk.append(dart)
            if here in left_at:
                rings.append(walk[left_at[here] :])
                del walk[left_at[here] :]
                for step in rings[-1]:
                    del left_at[vertex[step]]
            if walk:
                choices = islice(reversed(unused[here]), _CHOICES)
                dart = min((mismatch(walk[-1], choice), choice) for choice in choices)[1]
    walks = Walks.of(rings)
    return Walks(darts[walks.darts.astype(np.int64)], walks.starts)
