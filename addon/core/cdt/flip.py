"""Lawson flips towards the constrained Delaunay triangulation.

Each round flips an independent set of illegal edges, no two of one triangle, then looks again at the
edges round them. An edge is illegal only beyond doubt, so its quad is convex and the flips end.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from math import frexp
from typing import Any

import numpy as np

from ..base.arrays import XY, Bools, Ints, distinct, in_pieces, where
from ..base.halfedges import move_half_edges, others, preceding
from ..base.keys import LOW_BITS, pack
from ..base.vectors import SLANT

Illegal = Callable[[Any, Any], Any]  # of two complex numbers, or of two arrays of them
_Quad = tuple[int, int, int, int, int, int, int]  # an edge's priority, then ab, ba, bc, ca, ad and db

_FEW = 28  # edges in a round that plain Python looks at faster than NumPy can
_CACHED = 1 << 19  # half-edges that fit in the processor's cache
_SLANT_X, _SLANT_Y = map(float, SLANT[:2])  # plain floats are quicker in `_flip_few`
_MIXER = 0x2545F4914F6CDD1D  # odd, with well mixed bits
_CLEARLY = 1e-10  # radians past a half turn: far above rounding, far below what anyone sees


def not_delaunay(near: XY, far: XY) -> Bools:
    """Returns whether the two angles that face an edge, given as complex arguments, pass a half turn."""
    total = near * far
    # Near a full turn the sine is too small to trust, but then both angles are plainly obtuse.
    both_obtuse = (total.real > 0) & (near.real < 0) & (far.real < 0)
    return (total.imag < -_CLEARLY * abs(total.real)) | both_obtuse


def faces_a_sliver(near: XY, far: XY) -> Bools:
    """Returns whether an edge is not Delaunay and one of its triangles is all but flat."""
    flat = (near.imag < -1e-6 * near.real) | (far.imag < -1e-6 * far.real)
    return flat & not_delaunay(near, far)


def flip_edges(
    xy: XY, corners: Ints, twin: Ints, suspects: Ints | None = None, illegal: Illegal = not_delaunay
) -> None:
    """Flips illegal edges in place, starting from the half-edges `suspects`, or else from all.

    An edge whose twin is negative stays, and carries that number with it.
    """
    for _ in flip_rounds(xy, corners, twin, suspects, illegal):
        pass


def flip_rounds(
    xy: XY, corners: Ints, twin: Ints, suspects: Ints | None = None, illegal: Illegal = not_delaunay
) -> Iterator[Ints]:
    """Yields a half-edge of every triangle that changed, after each round of what `flip_edges` does."""
    edges = where(twin > np.arange(len(twin))) if suspects is None else suspects
    scratch = np.zeros(len(twin), np.int64)
    while len(edges := _each_inner_edge_once(edges, twin, scratch)):
        if len(edges) <= _FEW:
            edges, flipped = _flip_few(xy, corners, twin, edges, illegal)
            yield flipped
            continue
        priorities = in_pieces(lambda some: _illegal_edges(xy, corners, twin, some, illegal), edges)
        if not len(priorities):
            break
        edges = _flip_independent_set(corners, twin, priorities, scratch)
        yield edges


def flip_once(corners: Ints, twin: Ints, edges: Ints) -> Ints:
    """Flips edges that share no triangle, legal or not. Returns the half-edges round their quads."""
    both = np.concatenate([edges, twin[edges]])
    return _flip(corners, twin, both, *others(both))


def _each_inner_edge_once(edges: Ints, twin: Ints, scratch: Ints) -> Ints:
    def inner(some: Ints) -> Ints:
        some = np.minimum(some, twin[some])
        return some[where(some >= 0)]

    edges = in_pieces(inner, edges)
    if len(twin) > _CACHED:  # sorting costs less than reading such a mesh out of order
        return distinct(edges.astype(np.int32)).astype(np.int64)
    tickets = np.arange(-len(edges), 0)
    scratch[edges] = tickets
    return edges[where(scratch[edges] == tickets)]


def _illegal_edges(xy: XY, corners: Ints, twin: Ints, edges: Ints, illegal: Illegal) -> Ints:
    """Returns the illegal ones of the edges, each packed with a priority that is scattered but repeatable."""
    mates = twin[edges]
    tail, head = xy[corners[edges]], xy[corners[mates]]
    near, far = xy[corners[preceding(np.concatenate([edges, mates]))]].reshape(2, -1)
    found = where(illegal((tail - near).conj() * (head - near), (head - far).conj() * (tail - far)))
    return pack(scattered(near[found] + far[found]), edges[found])


def _flip_independent_set(corners: Ints, twin: Ints, priorities: Ints, scratch: Ints) -> Ints:
    """Flips each illegal edge that outranks those beside it. Returns the edges to look at again."""
    edges = priorities & LOW_BITS
    mates = twin[edges]
    scratch[edges] = scratch[mates] = priorities
    again = in_pieces(partial(_flip_winners, corners, twin, scratch), priorities, edges, mates)
    scratch[edges] = scratch[mates] = 0
    return again


def _flip_winners(
    corners: Ints, twin: Ints, scratch: Ints, priorities: Ints, edges: Ints, mates: Ints
) -> Ints:
    """Does one chunk of a round's flips. `scratch` has every priority where it stood as the round began."""
    both = np.concatenate([edges, mates])
    after, before = others(both)
    beside = np.maximum(scratch[after], scratch[before])
    wins = priorities >= np.maximum(beside[: len(edges)], beside[len(edges) :])
    chosen = where(np.concatenate([wins, wins]))
    changed = _flip(corners, twin, both[chosen], after[chosen], before[chosen])
    # A waiting edge that moved is among the changed ones; its old place costs one needless look.
    return np.concatenate([changed, edges[where(~wins)]])


def scattered(xy: XY) -> Ints:
    """Returns a 30-bit hash of each point, as a priority. In ring order only one would win each round."""
    digits = (np.frexp(xy.real * _SLANT_X + xy.imag * _SLANT_Y)[0] * 2.0**53).astype(np.int64)
    return (digits * _MIXER >> 34) & (2**30 - 1)


def _flip(corners: Ints, twin: Ints, edges: Ints, after: Ints, before: Ints) -> Ints:
    """Turns abc and bad into dbc and cad. Each array holds the first triangles, then the second."""
    half = len(edges) // 2
    opposite = np.concatenate([before[half:], before[:half]])
    corners[edges] = corners[opposite]
    # db takes the place of ab, and ca that of ba. Their own places become the new diagonal.
    move_half_edges(twin, opposite, edges)
    twin[before] = opposite
    return np.concatenate([edges, after])


def _flip_few(xy: XY, all_corners: Ints, twins: Ints, suspects: Ints, illegal: Illegal) -> tuple[Ints, Ints]:
    """Runs the same rounds an edge at a time, with the same result, for as long as the suspects are few.

    Returns the suspects that are left, and the half-edges round each flip.
    """
    changed: list[int] = []
    point, corners, twin = xy.item, all_corners.data, twins.data
    edges: set[int] = set(suspects.tolist())
    waiting: list[_Quad] = []  # illegal edges whose triangles no flip has touched since
    while 0 < len(edges) + len(waiting) <= _FEW:
        quads = waiting
        for ab in edges:
            ba = twin[ab]
            ca, db = ab - 1 if ab % 3 else ab + 2, ba - 1 if ba % 3 else ba + 2
            a, b, c, d = point(corners[ab]), point(corners[ba]), point(corners[ca]), point(corners[db])
            near, far = (a - c).conjugate() * (b - c), (b - d).conjugate() * (a - d)
            plainly_legal = (total := near * far).imag > 0 and (total.real < 0 or near.real > 0)
            if not plainly_legal and illegal(near, far):
                place = c + d
                digits = int(frexp(place.real * _SLANT_X + place.imag * _SLANT_Y)[0] * 2.0**53)
                bc, ad = ca - 1 if ca % 3 else ca + 2, db - 1 if db % 3 else db + 2
                quads.append(((digits * _MIXER >> 34) % 2**30 << 32 | ab, ab, ba, bc, ca, ad, db))
        quads.sort(reverse=True)
        outranked: set[int] = set()  # the half-edges beside an illegal edge that came earlier
        again: list[int] = []
        waiting = []
        for quad in quads:
            _, ab, ba, bc, ca, ad, db = quad
            if ab in outranked or ba in outranked:
                waiting.append(quad)
            else:
                corners[ab], corners[ba] = corners[db], corners[ca]
                twin[ab] = outside = twin[db]
                if outside >= 0:
                    twin[outside] = ab
                twin[ba] = outside = twin[ca]
                if outside >= 0:
                    twin[outside] = ba
                twin[ca], twin[db] = db, ca
                again += ab, ba, bc, ad
            outranked.update((bc, ca, ad, db))
        changed += again
        edges = {edge if edge < mate else mate for edge in again if (mate := twin[edge]) >= 0}
        touched = {edge // 3 for edge in again}
        waiting = [quad for quad in waiting if quad[1] // 3 not in touched and quad[2] // 3 not in touched]
    return np.array([*edges, *(quad[1] for quad in waiting)], np.int64), np.array(changed, np.int64)
