"""Rings that only touch each other: a network in which an even number of edges meet at every vertex."""

from __future__ import annotations

from collections import defaultdict
from itertools import islice

import numpy as np

from ..base.arrays import Ints, starts_of
from .linework import LineGraph, Walks, both_ways

_CHOICES = 8  # half-edges compared at a vertex, so that a hub costs no more per spoke


def touching_rings(graph: LineGraph, edges: Ints, materials: Ints) -> Walks:
    """Returns the edges as cycles that pass no vertex twice, each keeping its material, direction and course.

    `materials` has one for each edge of the graph.
    """
    leaving = both_ways(edges)
    vertex, material = graph.vertex[leaving].tolist(), materials[edges].tolist()
    heading = graph.headings(leaving).tolist()
    unused: dict[int, dict[int, None]] = defaultdict(dict)
    for step, here in enumerate(vertex):
        unused[here][step] = None
    # Where as many edges arrive as leave, the lines were drawn round their rings.
    directed = {here: 2 * sum(step & 1 for step in fan) == len(fan) for here, fan in unused.items()}

    def mismatch(last: int, step: int) -> tuple[bool, bool, float]:
        against = directed[vertex[step]] and bool((last ^ step) & 1)
        turn = sum(a * b for a, b in zip(heading[last ^ 1], heading[step], strict=True))
        return material[last >> 1] != material[step >> 1], against, turn

    rings: list[list[int]] = []
    for step in range(len(vertex)):
        walk: list[int] = []
        left_at: dict[int, int] = {}
        while step in unused[vertex[step]]:
            here = vertex[step ^ 1]
            del unused[vertex[step]][step], unused[here][step ^ 1]
            left_at[vertex[step]] = len(walk)
            walk.append(step)
            if here in left_at:
                rings.append(walk[left_at[here] :])
                del walk[left_at[here] :]
                for taken in rings[-1]:
                    del left_at[vertex[taken]]
            if walk:
                choices = islice(reversed(unused[here]), _CHOICES)
                step = min((mismatch(walk[-1], choice), choice) for choice in choices)[1]
    counts = np.array([len(ring) for ring in rings], np.int64)
    return Walks(leaving[[step for ring in rings for step in ring]], starts_of(counts))
