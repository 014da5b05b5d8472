"""Components and cycles of graphs given as index arrays."""

from __future__ import annotations

import numpy as np

from .arrays import Ints, where


def components(count: int, one: Ints, other: Ints) -> Ints:
    """For each of `count` nodes, the lowest node that the links between `one` and `other` lead to."""
    root = np.arange(count)
    while len(apart := where(one != other)):
        one, other = one[apart], other[apart]
        np.minimum.at(root, np.maximum(one, other), np.minimum(one, other))
        while ((above := root[root]) != root).any():
            root = above
        one, other = root[one], root[other]
    return root


def cycles(successors: Ints) -> tuple[Ints, Ints]:
    """A permutation's cycles end to end, each from its lowest member, and where each begins."""
    pending = successors.tolist()
    members: list[int] = []
    starts = [0]
    for first, onward in enumerate(pending):
        if onward >= 0:
            member = first
            while pending[member] >= 0:
                members.append(member)
                pending[member], member = -1, pending[member]
            starts.append(len(members))
    return np.array(members, np.int64), np.array(starts)
