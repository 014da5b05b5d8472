"""A large matching in a graph: greedy first, then enlarged along short augmenting paths."""

from __future__ import annotations

import numpy as np

from .arrays import Bools, Ints, where

_PHASES = 4  # of augmenting: each costs a pass over all links, and leaves fewer nodes to gain
_DEPTH = 5  # matched links from each end of an augmenting path; each more costs a pass over all links


def matching(count: int, one: Ints, other: Ints, is_firm: Bools) -> Ints:
    """Returns links between `count` nodes of which no two share a node. Earlier links are preferred.

    No path runs through a link that `is_firm`. Blossoms are not shrunk, so a few paths are missed.
    """
    link_of = np.full(count, -1)
    links = np.arange(len(one))
    while len(links):
        won = links[_come_first(count, one[links], other[links])]
        link_of[one[won]] = link_of[other[won]] = won
        links = links[where((link_of[one[links]] < 0) & (link_of[other[links]] < 0))]
    is_open = ~np.append(is_firm, False)[link_of]
    links = where(is_open[one] & is_open[other])
    for _ in range(_PHASES):
        if not _augment(link_of, one, other, links):
            break
    return where(link_of[one] == np.arange(len(one)))


def _come_first(count: int, one: Ints, other: Ints) -> Bools:
    """Returns for each link whether it comes before all others at both of its nodes."""
    order, first = np.arange(len(one)), np.empty(count, np.int64)
    first[np.stack([one, other], axis=1)[::-1].ravel()] = order[::-1].repeat(2)  # the last write stays
    wins: Bools = (first[one] == order) & (first[other] == order)
    return wins


def _augment(link_of: Ints, one: Ints, other: Ints, links: Ints) -> bool:
    """Enlarges the matching where alternating trees from two free nodes meet. Returns whether any did."""
    count, both = len(link_of), one + other
    root = np.where(link_of < 0, np.arange(count), -1)  # of the outer nodes
    is_seen, reached_by = link_of < 0, np.full(count, -1)
    tails, heads = (np.stack(ends, axis=1)[links].ravel() for ends in ((one, other), (other, one)))
    for _ in range(_DEPTH):
        steps = where((root[tails] >= 0) & ~is_seen[heads])
        pairs = link_of[heads[steps]]
        steps = steps[_come_first(count, one[pairs], other[pairs])]
        inner = heads[steps]
        outer = both[link_of[inner]] - inner
        is_seen[inner] = is_seen[outer] = True
        root[outer], reached_by[outer] = root[tails[steps]], links[steps >> 1]

    one_tree, other_tree = root[one[links]], root[other[links]]
    meeting = links[where((one_tree >= 0) & (other_tree >= 0) & (one_tree != other_tree))]
    meeting = meeting[_come_first(count, root[one[meeting]], root[other[meeting]])]
    nodes, taken = np.append(one[meeting], other[meeting]), np.tile(meeting, 2)
    while len(nodes):
        left = link_of[nodes]
        link_of[nodes] = taken
        nodes, left = nodes[left >= 0], left[left >= 0]
        inner, taken = both[left] - nodes, reached_by[nodes]
        link_of[inner] = taken
        nodes = both[taken] - inner
    return len(meeting) > 0
