"""Components, cycles and chains of graphs that are given as index arrays.

Walks go a stretch at a time, so their Python loops are short where the input is mostly in order.
"""

from __future__ import annotations

import numpy as np

from .arrays import Ints, ranges, starts_of, where


def components(count: int, one: Ints, other: Ints) -> Ints:
    """Returns for each of `count` nodes the lowest node that links between `one` and `other` lead to."""
    root = np.arange(count)
    while len(apart := where(one != other)):
        one, other = one[apart], other[apart]
        np.minimum.at(root, np.maximum(one, other), np.minimum(one, other))
        while ((above := root[root]) != root).any():
            root = above
        one, other = root[one], root[other]
    return root


def cycles(successors: Ints) -> tuple[Ints, Ints]:
    """Returns a permutation's cycles end to end, each from its lowest member, and where each begins.

    A number whose successor is -1 is no member.
    """
    bounds = np.append(0, where(successors != np.arange(1, len(successors) + 1)) + 1)
    pending = (bounds.searchsorted(successors[bounds[1:] - 1], "right") - 1).tolist()
    stretches: list[int] = []
    starts = [0]
    for first, onward in enumerate(pending):
        if onward >= 0:
            stretch = first
            while pending[stretch] >= 0:
                stretches.append(stretch)
                pending[stretch], stretch = -1, pending[stretch]
            starts.append(len(stretches))
    order = np.array(stretches, np.int64)
    counts = np.diff(bounds)[order]
    return ranges(bounds[order], counts), starts_of(counts)[starts]


def chains(node: Ints) -> tuple[Ints, Ints]:
    """Returns the end by which each edge is entered, chain after chain, and where each chain begins.

    A *chain* is a longest walk that passes only nodes where exactly two ends meet. Open ones come first. Edge
    `e` has the ends `2e` and `2e + 1`, and `node` (2 * edges,) says where each end is.
    """
    is_passed = np.bincount(node) == 2
    is_last = np.ones(len(node) // 2, np.bool_)
    is_last[:-1] = (node[1:-1:2] != node[2::2]) | ~is_passed[node[2::2]]
    bounds = np.append(0, where(is_last) + 1)
    ends = np.stack([2 * bounds[:-1], 2 * bounds[1:] - 1], axis=1).ravel()  # of the stretches

    paired = where(is_passed[node[ends]])
    paired = paired[node[ends[paired]].argsort()]
    mate = np.full(len(ends), -1)
    mate[paired[::2]], mate[paired[1::2]] = paired[1::2], paired[::2]
    entries, starts = _walks(mate)

    counts, backward = np.diff(bounds)[entries >> 1], entries & 1
    steps = ranges(np.zeros_like(counts), counts) * (2 - 4 * backward).repeat(counts)
    return ends[entries].repeat(counts) + steps, starts_of(counts)[starts]


def _walks(mate: Ints) -> tuple[Ints, list[int]]:
    """Returns the entry ends and the starts of the chains, given the end that each end meets, or -1."""
    mates = mate.tolist()
    unseen = [True] * (len(mate) // 2)
    entries: list[int] = []
    starts = [0]
    for end in [*where(mate < 0).tolist(), *range(0, len(mate), 2)]:
        if unseen[end >> 1]:
            while end >= 0 and unseen[end >> 1]:
                unseen[end >> 1] = False
                entries.append(end)
                end = mates[end ^ 1]
            starts.append(len(entries))
    return np.array(entries, np.int64), starts
