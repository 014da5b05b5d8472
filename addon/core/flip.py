"""Edge flips towards the constrained Delaunay triangulation.

Each round flips a set of illegal edges that share no triangle, then looks again at the edges
round them. An edge is illegal only beyond doubt, so its quad is convex and the flips end.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from .arrays import XY, Bools, Ints, where
from .halfedges import following, preceding

Illegal = Callable[[XY, XY], Bools]

_CLEARLY = 1e-10  # radians past a half turn: far above rounding, far below what anyone sees


def not_delaunay(near: XY, far: XY) -> Bools:
    """Whether the two angles that face an edge, given as complex arguments, pass a half turn."""
    total = near * far
    # Near a full turn the sine is too small to trust, but then both angles are plainly obtuse.
    both_obtuse = (total.real > 0) & (np.maximum(near.real, far.real) < 0)
    illegal: Bools = (total.imag < -_CLEARLY * np.abs(total.real)) | both_obtuse
    return illegal


def faces_a_sliver(near: XY, far: XY) -> Bools:
    """Whether an edge is not Delaunay and one of its triangles is all but flat."""
    flat = (near.imag < -1e-6 * near.real) | (far.imag < -1e-6 * far.real)
    return flat & not_delaunay(near, far)


def flip_edges(
    xy: XY, corners: Ints, twin: Ints, suspects: Ints | None = None, illegal: Illegal = not_delaunay
) -> None:
    """Flip in place, from the `suspects` half-edges on (by default, all).

    An edge whose twin is negative stays, and carries that number with it.
    """
    edges = where(twin > np.arange(len(twin))) if suspects is None else suspects
    claim = np.zeros(len(twin), np.int64)
    moved_to = np.arange(len(twin))
    while len(edges := _each_inner_edge_once(edges, twin, claim)):
        edges, priority = _illegal_edges(xy, corners, twin, edges, illegal)
        if not len(edges):
            return
        mates = twin[edges]
        sides = np.stack([following(edges), preceding(edges), following(mates), preceding(mates)])
        claim[edges] = claim[mates] = priority
        wins = priority > claim.take(sides).max(axis=0)
        claim[edges] = claim[mates] = 0
        chosen = where(wins)
        waiting = edges[where(~wins)]
        changed = _flip(corners, twin, edges[chosen], mates[chosen], sides.take(chosen, axis=1), moved_to)
        # A waiting edge that moved is among `changed`; its old place costs one needless look.
        edges = np.concatenate([changed, waiting])


def _each_inner_edge_once(edges: Ints, twin: Ints, scratch: Ints) -> Ints:
    edges = np.minimum(edges, twin[edges])
    edges = edges[where(edges >= 0)]
    tickets = np.arange(len(edges))
    scratch[edges] = tickets
    edges = edges[where(scratch[edges] == tickets)]
    scratch[edges] = 0
    return edges


def _illegal_edges(xy: XY, corners: Ints, twin: Ints, edges: Ints, illegal: Illegal) -> tuple[Ints, Ints]:
    """The illegal edges, each with a distinct priority that is scattered but repeatable."""
    mates = twin[edges]
    tail, head = xy[corners[edges]], xy[corners[mates]]
    near, far = xy[corners[preceding(edges)]], xy[corners[preceding(mates)]]
    found = where(illegal((tail - near).conj() * (head - near), (head - far).conj() * (tail - far)))
    edges = edges[found]
    return edges, scattered(near[found] + far[found]) << 32 | (edges + 1)


def scattered(xy: XY) -> Ints:
    """A 30-bit hash of each point. Priorities in ring order would let one candidate win a round."""
    bits = (xy.real * 0.7548776662466927 + xy.imag * 0.5698402909980532).view(np.int64)
    hashed: Ints = (bits * 0x2545F4914F6CDD1D >> 34) & (2**30 - 1)
    return hashed


def _flip(corners: Ints, twin: Ints, edges: Ints, mates: Ints, sides: Ints, moved_to: Ints) -> Ints:
    """Turn abc and bad into dbc and cad. Returns the half-edges round each quad."""
    bc, ca, ad, db = sides
    corners[edges], corners[mates] = corners[db], corners[ca]
    # db takes the place of ab, and ca that of ba. Their own places become the new diagonal.
    old, new = np.concatenate([db, ca]), np.concatenate([edges, mates])
    rim = np.concatenate([new, bc, ad])
    outside = twin[np.concatenate([old, bc, ad])]
    inner = where(outside >= 0)
    moved_to[old] = new
    outside[inner] = moved_to[outside[inner]]
    moved_to[old] = old
    twin[rim] = outside
    twin[outside[inner]] = rim[inner]
    twin[ca], twin[db] = db, ca
    return rim
