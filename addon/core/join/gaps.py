"""Decide which loose ends meet across a gap."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import Ints, where
from ..connectivity import components
from .nearby import pairs_within, uncrowded_radius
from .pieces import Pieces, Walks, chains_of, distances

# A chain's length over the distance between its own two ends.
_BENT = 1.2  # from here on it is a ring with a gap; below, it first looks for other pieces
_NOT_STRAIGHT = 1 + 1e-6

_SMALL = 1 / 20  # of the lines beside it: a gap this narrow is plainly an inaccuracy
_SCATTER = 8  # ends meant for one junction lie within this many median gaps


def close_gaps(pieces: Pieces, gap: float, step: float) -> Pieces:
    """The pieces, with ends that meet across a gap given one node. `step` is that of their rounding."""
    # A gap drawn exactly as wide as the setting still closes once both have been rounded.
    reach = gap * (1 + 1e-6) + step
    if (pieces.degree > 1).all():
        return pieces
    pairs = pair_loose_ends(pieces, chains_of(pieces), reach)
    pieces = _linked(pieces, pairs)
    if len(pairs) > 1:
        pieces = _linked(pieces, _scattered_junctions(pieces, pairs, reach, step))
    if (pieces.degree == 1).any():
        pieces = _linked(pieces, _odd_ends_out(pieces, reach))
    return pieces


def pair_loose_ends(pieces: Pieces, chains: Walks, reach: float) -> Ints:
    """(k, 2) loose ends that are each other's nearest once nearer pairs are taken."""
    loose = where(pieces.degree == 1)
    if len(loose) < 2:
        return np.empty((0, 2), np.int64)
    far_ends, lengths = np.zeros(len(pieces.node), np.int64), np.zeros(len(pieces.node))
    far_ends[chains.ends], lengths[chains.ends] = chains.ends[:, ::-1], chains.lengths(pieces)[:, None]
    far, length = far_ends.tolist(), lengths.tolist()
    free = bytearray(pieces.degree == 1)
    pairs = []

    # The radius doubles as ends are used up, so no end ever has many candidates.
    reach = min(reach, 2 * float(np.ptp(pieces.tips, axis=0).max()))
    radius = uncrowded_radius(pieces.tips[loose], reach)
    while len(loose) > 1:
        ones, others, widths = pairs_within(pieces.tips[loose], np.arange(len(loose)), radius)
        once = where(ones < others)
        found = loose[ones[once]].tolist(), loose[others[once]].tolist(), widths[once].tolist()
        for bend in (_BENT,) if radius < reach else (_BENT, _NOT_STRAIGHT):
            for one, other, width in zip(*found, strict=True):
                if free[one] and free[other] and (far[one] != other or length[one] > bend * width):
                    free[one] = free[other] = False
                    pairs.append((one, other))
                    first, last = far[one], far[other]
                    far[first], far[last] = last, first
                    length[first] = length[last] = length[one] + length[other] + width
        if radius >= reach:
            break
        loose, radius = where(np.frombuffer(free, np.bool_)), min(2 * radius, reach)
    return np.array(pairs, np.int64).reshape(-1, 2)


def _scattered_junctions(pieces: Pieces, pairs: Ints, reach: float, step: float) -> Ints:
    """Links between pairs that lie about as close together as the ends within a pair typically do."""
    typical = float(np.median(distances(pieces.tips[pairs[:, 0]], pieces.tips[pairs[:, 1]])))
    radius = min(reach, _SCATTER * typical)
    # Ends that scatter by a few rounding steps also coincide by chance, and then are in no pair.
    ends = np.unique(pieces.node, return_index=True)[1] if typical <= _SCATTER * step else pairs[:, 0]
    tips = pieces.tips[ends]
    # In a hub with thousands of spokes, the full radius would pair each with each.
    radius = min(radius, 8 * uncrowded_radius(tips, radius))
    one, other, widths = pairs_within(tips, np.arange(len(tips)), radius)
    shortest = np.full(pieces.node.max() + 1, np.inf)
    np.minimum.at(shortest, pieces.node, pieces.lengths.repeat(2))
    links = ends[np.stack([one, other], axis=1)]
    return links.take(where(widths < shortest[pieces.node[links]].min(axis=1) * _SMALL), axis=0)


def _odd_ends_out(pieces: Pieces, reach: float) -> Ints:
    """Links from ends that found no partner to the nearest node, as where three pieces meet."""
    chains = chains_of(pieces)
    lengths = pieces.lengths[chains.darts >> 1]
    chain, mileage = np.empty(len(pieces.node), np.int64), np.empty(len(pieces.node))
    chain[chains.darts] = chain[chains.darts ^ 1] = chains.owner
    mileage[chains.darts ^ 1] = lengths.cumsum()
    mileage[chains.darts] = mileage[chains.darts ^ 1] - lengths

    loose, other, widths = pairs_within(pieces.tips, where(pieces.degree == 1), reach)
    own = chain[loose] == chain[other]
    beside = np.where(own, np.abs(mileage[loose] - mileage[other]), chains.lengths(pieces)[chain[loose]])
    allowed = where(widths < beside * _SMALL)
    nearest = allowed[np.unique(loose[allowed], return_index=True)[1]]
    return np.stack([loose[nearest], other[nearest]], axis=1)


def _linked(pieces: Pieces, links: Ints) -> Pieces:
    one, other = pieces.node[links.T]
    return replace(pieces, node=components(int(pieces.node.max()) + 1, one, other)[pieces.node])
