"""Edge flips towards the constrained Delaunay triangulation.

Each round flips a set of illegal edges that share no triangle, then looks again at the edges
round them. An edge is illegal only beyond doubt, so its quad is convex and the flips end.
"""

from __future__ import annotations

from collections.abc import Callable
from math import frexp
from typing import Any

import numpy as np

from .arrays import XY, Bools, Ints, in_pieces, where
from .halfedges import move_half_edges, others, preceding

Illegal = Callable[[Any, Any], Any]  # of two complex numbers, or of two arrays of them

_FEW = 24  # edges in a round that plain Python looks at faster than NumPy can
_SLANT_X, _SLANT_Y = 0.7548776662466927, 0.5698402909980532
_MIXER = 0x2545F4914F6CDD1D
_CLEARLY = 1e-10  # radians past a half turn: far above rounding, far below what anyone sees


def not_delaunay(near: XY, far: XY) -> Bools:
    """Whether the two angles that face an edge, given as complex arguments, pass a half turn."""
    total = near * far
    # Near a full turn the sine is too small to trust, but then both angles are plainly obtuse.
    both_obtuse = (total.real > 0) & (near.real < 0) & (far.real < 0)
    illegal: Bools = (total.imag < -_CLEARLY * abs(total.real)) | both_obtuse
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
    scratch = np.zeros(len(twin), np.int64)
    while len(edges := _each_inner_edge_once(edges, twin, scratch)):
        if len(edges) <= _FEW:
            edges = _flip_few(xy, corners, twin, edges, illegal)
            continue
        claims = in_pieces(lambda part: _claims(xy, corners, twin, part, illegal), edges)
        if not len(claims):
            return
        edges = _flip_the_strongest(corners, twin, claims, scratch)


def flip_once(corners: Ints, twin: Ints, edges: Ints) -> Ints:
    """Flip edges that share no triangle, legal or not. Returns the half-edges round their quads."""
    both = np.concatenate([edges, twin[edges]])
    return _flip(corners, twin, both, *others(both))


def _each_inner_edge_once(edges: Ints, twin: Ints, scratch: Ints) -> Ints:
    edges = np.minimum(edges, twin[edges])
    edges = edges[where(edges >= 0)]
    tickets = np.arange(-len(edges), 0)
    scratch[edges] = tickets
    return edges[where(scratch[edges] == tickets)]


def _claims(xy: XY, corners: Ints, twin: Ints, edges: Ints, illegal: Illegal) -> Ints:
    """The illegal edges, each under a priority in its high bits that is scattered but repeatable."""
    mates = twin[edges]
    tail, head = xy[corners[edges]], xy[corners[mates]]
    near, far = xy[corners[preceding(edges)]], xy[corners[preceding(mates)]]
    found = where(illegal((tail - near).conj() * (head - near), (head - far).conj() * (tail - far)))
    return scattered(near[found] + far[found]) << 32 | edges[found]


def _flip_the_strongest(corners: Ints, twin: Ints, claims: Ints, scratch: Ints) -> Ints:
    """Flip each edge whose claim outranks those beside it. Returns the edges to look at again."""
    edges = claims & (2**32 - 1)
    mates = twin[edges]
    both = np.concatenate([edges, mates])
    after, before = others(both)
    scratch[edges] = scratch[mates] = claims
    rivals = np.maximum(scratch[after], scratch[before])
    scratch[both] = 0
    wins = claims >= np.maximum(rivals[: len(edges)], rivals[len(edges) :])
    chosen = where(wins)
    chosen = np.concatenate([chosen, chosen + len(edges)])
    changed = _flip(corners, twin, both[chosen], after[chosen], before[chosen])
    # A waiting edge that moved is among the changed ones; its old place costs one needless look.
    return np.concatenate([changed, edges[where(~wins)]])


def scattered(xy: XY) -> Ints:
    """A 30-bit hash of each point. Priorities in ring order would let one candidate win a round."""
    digits = (np.frexp(xy.real * _SLANT_X + xy.imag * _SLANT_Y)[0] * 2.0**53).astype(np.int64)
    hashed: Ints = (digits * _MIXER >> 34) & (2**30 - 1)
    return hashed


def _flip(corners: Ints, twin: Ints, edges: Ints, after: Ints, before: Ints) -> Ints:
    """Turn abc and bad into dbc and cad. Each array holds the first triangles, then the second."""
    half = len(edges) // 2
    opposite = np.concatenate([before[half:], before[:half]])
    corners[edges] = corners[opposite]
    # db takes the place of ab, and ca that of ba. Their own places become the new diagonal.
    move_half_edges(twin, opposite, edges)
    twin[before] = opposite
    return np.concatenate([edges, after])


def _flip_few(xy: XY, all_corners: Ints, twins: Ints, suspects: Ints, illegal: Illegal) -> Ints:
    """The same rounds, with the same result, an edge at a time. Returns the suspects if they multiply."""
    point, corners, twin = xy.item, all_corners.data, twins.data
    edges: set[int] = set(suspects.tolist())
    while 0 < len(edges) <= _FEW:
        claims: dict[int, int] = {}
        quads = []
        for ab in edges:
            ba = twin[ab]
            ca, db = ab - 1 if ab % 3 else ab + 2, ba - 1 if ba % 3 else ba + 2
            a, b, c, d = point(corners[ab]), point(corners[ba]), point(corners[ca]), point(corners[db])
            near, far = (a - c).conjugate() * (b - c), (b - d).conjugate() * (a - d)
            plainly_legal = (total := near * far).imag > 0 and (total.real < 0 or near.real > 0)
            if not plainly_legal and illegal(near, far):
                place = c + d
                digits = int(frexp(place.real * _SLANT_X + place.imag * _SLANT_Y)[0] * 2.0**53)
                claims[ab] = claims[ba] = claim = (digits * _MIXER >> 34) % 2**30 << 32 | ab
                bc, ad = ca - 1 if ca % 3 else ca + 2, db - 1 if db % 3 else db + 2
                quads.append((claim, ab, ba, bc, ca, ad, db))
        again, rival = [], claims.get
        for claim, ab, ba, bc, ca, ad, db in quads:
            if rival(bc, 0) > claim or rival(ca, 0) > claim or rival(ad, 0) > claim or rival(db, 0) > claim:
                again.append(ab)
                continue
            corners[ab], corners[ba] = corners[db], corners[ca]
            twin[ab] = outside = twin[db]
            if outside >= 0:
                twin[outside] = ab
            twin[ba] = outside = twin[ca]
            if outside >= 0:
                twin[outside] = ba
            twin[ca], twin[db] = db, ca
            again += ab, ba, bc, ad
        edges = {edge if edge < mate else mate for edge in again if (mate := twin[edge]) >= 0}
    return np.array(list(edges), np.int64)
