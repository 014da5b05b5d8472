"""Triangles as half-edges.

Half-edge `h` belongs to triangle `h // 3` and runs from `corners[h]` to `corners[following(h)]`.
`twin[h]` runs the other way in the neighbouring triangle, or is -1 where there is none.
"""

from __future__ import annotations

import numpy as np

from .arrays import Ints, where

_FORWARD = np.array([1, 1, -2])
_BACKWARD = np.array([2, -1, -1])


def following(edges: Ints) -> Ints:
    step: Ints = _FORWARD.take(edges - edges // 3 * 3)
    return edges + step


def preceding(edges: Ints) -> Ints:
    step: Ints = _BACKWARD.take(edges - edges // 3 * 3)
    return edges + step


def others(edges: Ints) -> tuple[Ints, Ints]:
    """The following and the preceding half-edges, for the price of one."""
    first = edges // 3 * 3
    after = edges + _FORWARD.take(edges - first)
    return after, 3 * first + 3 - edges - after


def move_half_edges(twin: Ints, old: Ints, new: Ints) -> None:
    """Keep twins paired as half-edges change places, also where both of a pair move."""
    outside = twin[old]
    inner = where(outside >= 0)
    twin[outside[inner]] = new[inner]
    twin[new] = twin[old]


def heads_of(corners: Ints) -> Ints:
    """The vertex at which each half-edge ends."""
    return corners.reshape(-1, 3).take([1, 2, 0], axis=1).ravel()


def edge_keys(tails: Ints, heads: Ints) -> Ints:
    """One number per edge, the same in both directions."""
    keys: Ints = np.minimum(tails, heads) << 32 | np.maximum(tails, heads)
    return keys


def pair_up(tails: Ints, heads: Ints) -> Ints:
    """For each edge, the other one between the same two vertices, or -1."""
    keys = edge_keys(tails, heads)
    order = keys.argsort()
    keys = keys[order]
    pairs = where(keys[1:] == keys[:-1])
    one, other = order[pairs], order[pairs + 1]
    twin = np.full(len(keys), -1)
    twin[one], twin[other] = other, one
    return twin


def twins(corners: Ints) -> Ints:
    return pair_up(corners, heads_of(corners))
