"""Triangles as half-edges.

Half-edge `h` belongs to triangle `h // 3` and runs from `corners[h]` to `corners[following(h)]`.
`twin[h]` runs the other way in the neighbouring triangle. A negative twin marks an edge that must stay,
and the number moves with its half-edge.
"""

from __future__ import annotations

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from .arrays import Ints, inverse, where
from .keys import edge_keys

_Scalar = TypeVar("_Scalar", bound=np.generic)
_FORWARD = np.array([1, 1, -2])
_BACKWARD = np.array([2, -1, -1])


def following(edges: Ints) -> Ints:
    """Returns the next half-edge of the same triangle."""
    step: Ints = _FORWARD.take(edges - edges // 3 * 3)
    return edges + step


def preceding(edges: Ints) -> Ints:
    """Returns the previous half-edge of the same triangle."""
    step: Ints = _BACKWARD.take(edges - edges // 3 * 3)
    return edges + step


def others(edges: Ints) -> tuple[Ints, Ints]:
    """Returns the following and the preceding half-edges, faster than two calls do."""
    first = edges // 3 * 3
    after = edges + _FORWARD.take(edges - first)
    return after, 3 * first + 3 - edges - after


def half_edges_of(triangles: Ints) -> Ints:
    """Returns the (3k,) half-edges of (k,) triangles."""
    edges: Ints = (3 * triangles).repeat(3)
    edges[1::3] += 1
    edges[2::3] += 2
    return edges


def heads_of(corners: NDArray[_Scalar]) -> NDArray[_Scalar]:
    """Returns the vertex, or any other value of a corner, at which each half-edge ends."""
    corners = corners.ravel()
    heads = np.empty_like(corners)
    heads[:-1], heads[2::3] = corners[1:], corners[::3]
    return heads


def pair_up(tails: Ints, heads: Ints) -> Ints:
    """Returns for each edge the other one between the same two vertices, or -1."""
    return _paired(edge_keys(tails, heads))[0]


def link(corners: Ints, tails: Ints, heads: Ints) -> tuple[Ints, Ints]:
    """Returns the twins of triangles, or -1, and the half-edge along each given directed edge."""
    twin, order, keys = _paired(edge_keys(corners, heads_of(corners)))
    found = order[keys.searchsorted(edge_keys(tails, heads))]
    against = where(corners[found] != tails)
    found[against] = twin[found[against]]
    return twin, found


def _paired(keys: Ints) -> tuple[Ints, Ints, Ints]:
    """Returns the position of each key's equal or -1, the order that sorts the keys, and the sorted keys."""
    order = keys.argsort(kind="stable")
    keys = keys[order]
    pairs = where(keys[1:] == keys[:-1])
    one, other = order[pairs], order[pairs + 1]
    mate = np.full(len(keys), -1)
    mate[one], mate[other] = other, one
    return mate, order, keys


def move_half_edges(twin: Ints, old: Ints, new: Ints) -> None:
    """Keeps twins paired as half-edges move from `old` to `new`, also where both of a pair move."""
    outside = twin[old]
    inner = where(outside >= 0)
    twin[outside[inner]] = new[inner]
    twin[new] = twin[old]


def split_half_edges(corners: Ints, twin: Ints, ab: Ints, vertices: Ints, first_free: int) -> Ints:
    r"""Splits each half-edge's triangle at a vertex, writing new triangles from half-edge `first_free` on.

            c                 c
           / \              / | \
          /   \     ->     /  |  \
         a-----b          a---v---b

    `ab` becomes av and keeps its twin. Returns the half-edges vb, whose twins are for the caller to set.
    """
    bc, ca = others(ab)
    vb = first_free + 3 * np.arange(len(ab))
    corners[vb], corners[vb + 1], corners[vb + 2] = vertices, corners[bc], corners[ca]
    move_half_edges(twin, bc, vb + 1)
    corners[bc], twin[bc], twin[vb + 2] = vertices, vb + 2, bc
    return vb


def reordered(corners: Ints, twin: Ints, order: Ints) -> tuple[Ints, Ints]:
    """Returns the corners and twins of the same triangles in another order."""
    edges = half_edges_of(order)
    twin = twin[edges]
    inner = where(twin >= 0)
    twin[inner] = inverse(edges)[twin[inner]]
    return corners[edges], twin
