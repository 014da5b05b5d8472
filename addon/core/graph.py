"""Rings as vertices and directed edges."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .arrays import XY, Floats, Ints, changes, starts_of, where
from .halfedges import edge_keys
from .sweep import sweep_ranks


class Edges(NamedTuple):
    """The distinct edges of a graph. Each runs as the first ring piece along it does."""

    tails: Ints
    heads: Ints
    first_piece: Ints
    of_piece: Ints  # (pieces,) the edge that each piece lies along


@dataclass
class Graph:
    """After `merge_equal_points`, no piece ends at a vertex that an earlier one equals."""

    points: Floats  # (v, 3) float64, holding stored values
    xy: XY  # (v,) under 1 in size
    patch: Ints  # (v,)
    rank: Ints  # (v,) in the sweep
    tails: Ints  # (pieces,) ring after ring, each in its own order
    heads: Ints
    ring: Ints

    def add_points(self, points: Floats, xy: XY, patch: Ints) -> None:
        self.points = np.concatenate([self.points, points])
        self.xy, self.patch = np.concatenate([self.xy, xy]), np.concatenate([self.patch, patch])

    def merge_equal_points(self) -> Ints:
        """Rank the vertices. Returns the one that now stands for each."""
        self.rank, firsts = sweep_ranks(self.xy, self.patch)
        stand_in = firsts[self.rank]
        if len(firsts) < len(stand_in):
            self.redirect(stand_in)
        return stand_in

    def redirect(self, stand_in: Ints) -> None:
        tails, heads = stand_in[self.tails], stand_in[self.heads]
        kept = where(tails != heads)
        self.tails, self.heads, self.ring = tails[kept], heads[kept], self.ring[kept]

    def distinct_edges(self) -> Edges:
        pieces = np.arange(len(self.tails))
        # A piece can have a double only where an end is passed twice, or its ring goes there and back.
        busy = np.bincount(self.tails, minlength=len(self.xy)) > 1
        busy[self.tails[where(self.tails[:-1] == self.heads[1:])]] = True
        suspects = where(busy[self.tails] | busy[self.heads])
        if not len(suspects):
            return Edges(self.tails, self.heads, pieces, pieces)
        keys = edge_keys(self.tails[suspects], self.heads[suspects])
        order = keys.argsort(kind="stable")
        begins, suspects = changes(keys[order]), suspects[order]
        original = pieces.copy()
        original[suspects] = suspects[where(begins)][begins.cumsum() - 1]
        is_first = original == pieces
        first = where(is_first)
        return Edges(self.tails[first], self.heads[first], first, (is_first.cumsum() - 1)[original])

    def split(self, edges: Edges, edge: Ints, vertex: Ints) -> Ints:
        """Lead every piece along each `edge` through its vertices, given in order from tail to head.

        Returns the edge that each piece now is, or is a part of.
        """
        counts = np.bincount(edge, minlength=len(edges.tails))
        stops = counts[edges.of_piece]
        parent: Ints = np.arange(len(stops)).repeat(stops + 1)
        step = np.arange(len(parent)) - starts_of(stops + 1)[parent]
        self.tails, self.heads, self.ring = self.tails[parent], self.heads[parent], self.ring[parent]
        later = where(step > 0)
        cut = edges.of_piece[parent[later]]
        forward = self.tails[later] == edges.tails[cut]
        stop = vertex[starts_of(counts)[cut] + np.where(forward, step[later] - 1, counts[cut] - step[later])]
        self.tails[later] = self.heads[later - 1] = stop
        return edges.of_piece[parent]
