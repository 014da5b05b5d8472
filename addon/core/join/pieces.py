"""Open pieces as a graph.

Piece `p` has the ends `2p` and `2p + 1`. A dart is a piece walked from one of its ends, and has
that end's number, so `dart ^ 1` is both the end it arrives at and the way back.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..arrays import Bools, Floats, Ints, changes, inverse, owners, ranges, starts_of, where
from ..halfedges import edge_keys

_SKEW = np.array([0.7548776662466927, 0.5698402909980532, 0.4301597090019468])


@dataclass
class Pieces:
    points: Floats  # (n, 2 or 3) float64: those of the open polylines, without repeats in a row
    source: Ints  # (n,) index into the outline's points
    ends: Ints  # (2 * pieces,) index into `points`
    node: Ints  # (2 * pieces,) ends that meet share a number
    polyline: Ints  # (pieces,) the polyline each was cut from
    copies: Ints  # (pieces,) how often it was drawn

    @cached_property
    def tips(self) -> Floats:
        """Where each end is."""
        return self.points.take(self.ends, axis=0)

    @cached_property
    def degree(self) -> Ints:
        """For each end, how many ends are at its node."""
        return np.bincount(self.node)[self.node]

    @cached_property
    def lengths(self) -> Floats:
        steps = np.append(distances(self.points[1:], self.points[:-1]), 0)
        sums: Floats = np.add.reduceat(steps, self.ends)[::2]
        return sums

    def along(self, darts: Ints) -> tuple[Ints, Ints]:
        """The points of the darts, end to end, and how many each has."""
        span = self.ends[darts ^ 1] - self.ends[darts]
        counts = np.abs(span) + 1
        steps = ranges(np.zeros_like(counts), counts) * np.sign(span).repeat(counts)
        return self.ends[darts].repeat(counts) + steps, counts


@dataclass
class Walks:
    """Runs of darts, each of which leaves from the node where the last one arrived."""

    darts: Ints
    starts: Ints

    @classmethod
    def of(cls, walks: list[list[int]]) -> Walks:
        darts = np.array([dart for walk in walks for dart in walk], np.int64)
        return cls(darts, starts_of(np.array([len(walk) for walk in walks], np.int64)))

    def lists(self) -> list[list[int]]:
        darts = self.darts.tolist()
        return [darts[first:last] for first, last in pairwise(self.starts.tolist())]

    @cached_property
    def owner(self) -> Ints:
        return owners(np.diff(self.starts))

    @cached_property
    def ends(self) -> Ints:
        """(walks, 2) the end where each begins and the end where it stops."""
        return np.stack([self.darts[self.starts[:-1]], self.darts[self.starts[1:] - 1] ^ 1], axis=1)

    def lengths(self, pieces: Pieces) -> Floats:
        sums: Floats = np.add.reduceat(pieces.lengths[self.darts >> 1], self.starts[:-1])
        return sums


def distances(a: Floats, b: Floats) -> Floats:
    offsets = a - b
    lengths: Floats = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
    return lengths


def cut_pieces(points: Floats, firsts: Ints, counts: Ints, polylines: Ints) -> Pieces:
    """The given polylines, whose two ends differ, cut wherever an end lies on one of their points."""
    source, polyline = ranges(firsts[polylines], counts[polylines]), polylines.repeat(counts[polylines])
    place = _places(points.take(source, axis=0))
    moves = where(changes(place) | changes(polyline))
    source, polyline, place = source[moves], polyline[moves], place[moves]
    begins = changes(polyline)
    is_node = np.zeros(place.max() + 1, np.bool_)
    is_node[place[begins | np.roll(begins, -1)]] = True
    cuts = where(is_node[place])
    inside = where(~begins[cuts[1:]])
    ends = np.stack([cuts[inside], cuts[inside + 1]], axis=1).ravel()
    copies = np.ones(len(inside), np.int64)
    return Pieces(points.take(source, axis=0), source, ends, place[ends], polyline[ends[::2]], copies)


def _places(points: Floats) -> Ints:
    """A number for each point, shared by equal points."""
    order = np.lexsort(points.T)
    new = np.logical_or.reduce([changes(column[order]) for column in points.T])
    place: Ints = (new.cumsum() - 1)[inverse(order)]
    return place


def without_duplicates(pieces: Pieces) -> Pieces:
    """Keep the first of the pieces that run between the same nodes along the same path."""
    keys = edge_keys(pieces.node[::2], pieces.node[1::2])
    order = keys.argsort()
    same = keys[order[1:]] == keys[order[:-1]]
    suspects = np.union1d(order[1:][same], order[:-1][same])
    if not len(suspects):
        return pieces

    darts = 2 * suspects + (pieces.node[2 * suspects] > pieces.node[2 * suspects + 1])
    path, counts = pieces.along(darts)
    skew = pieces.points.take(path, axis=0) @ _SKEW[: pieces.points.shape[1]]
    order = np.lexsort((np.add.reduceat(skew, starts_of(counts)[:-1]), counts, keys[suspects]))
    darts, suspects = darts[order], suspects[order]
    alike = where(~(changes(keys[suspects]) | changes(counts[order])))
    new = np.ones(len(darts), np.bool_)
    new[alike] = ~_same_path(pieces, darts[alike - 1], darts[alike])

    copies = pieces.copies.copy()
    copies[suspects] = 0
    groups = where(new)
    copies[np.minimum.reduceat(suspects, groups)] = np.add.reduceat(pieces.copies[suspects], groups)
    kept = copies > 0
    ends = kept.repeat(2)
    pieces = replace(pieces, ends=pieces.ends[ends], node=pieces.node[ends])
    return replace(pieces, polyline=pieces.polyline[kept], copies=copies[kept])


def _same_path(pieces: Pieces, one: Ints, other: Ints) -> Bools:
    """Whether darts with equally many points stay about as close together as their ends are."""
    path, counts = pieces.along(one)
    starts = starts_of(counts)
    apart = distances(pieces.points[path], pieces.points[pieces.along(other)[0]])
    at_ends = apart[starts[:-1]] + apart[starts[1:] - 1]
    close = np.maximum.reduceat(apart, starts[:-1]) <= 2 * at_ends
    # Two pieces that meet only each other, across gaps, are the sides of a narrow shape.
    at_junctions = np.minimum(pieces.degree[one], pieces.degree[one ^ 1]) > 2
    same: Bools = close & ((at_ends == 0) | at_junctions)
    return same


def chains_of(pieces: Pieces) -> Walks:
    """Every piece once, in the longest walks that pass only nodes where exactly two ends meet."""
    paired = where(pieces.degree == 2)
    paired = paired[pieces.node[paired].argsort()]
    mate = np.full(len(pieces.node), -1)
    mate[paired[::2]], mate[paired[1::2]] = paired[1::2], paired[::2]
    mates = mate.tolist()
    unseen = [True] * len(pieces.copies)
    darts: list[int] = []
    starts = [0]
    for dart in [*where(mate < 0).tolist(), *range(0, len(mate), 2)]:
        if unseen[dart >> 1]:
            while dart >= 0 and unseen[dart >> 1]:
                unseen[dart >> 1] = False
                darts.append(dart)
                dart = mates[dart ^ 1]
            starts.append(len(darts))
    return Walks(np.array(darts, np.int64), np.array(starts))
