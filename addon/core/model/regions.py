"""Regions: the clean, labelled areas that lie between arranging and triangulating."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from ..base.arrays import Ints, changes, distinct, inverse, where
from .planes import Planes
from .vertices import Vertices

EMPTY = -1
"""The label of what is not filled."""


class Sides(NamedTuple):
    """Holds the filled sides of edges, each as a directed edge that has its region on the left.

    Side `2e` is the left of edge `e` and runs with it. Side `2e + 1` is its right and runs against it.
    """

    ids: Ints
    tails: Ints
    heads: Ints
    labels: Ints


@dataclass
class Edges:
    """Holds directed edges, patch by patch, with a label on either side of each. They may cross and overlap.

    No vertex is loose. Stages are quicker where each edge follows on from the last.
    """

    vertices: Vertices
    tails: Ints  # (edges,)
    heads: Ints
    left: Ints  # (edges,) never `EMPTY`
    right: Ints

    @classmethod
    def of(cls, vertices: Vertices, tails: Ints, heads: Ints, left: Ints, right: Ints) -> Self:
        """Returns edges that are given in any order. Vertices that no edge uses are dropped."""
        is_used = np.zeros(len(vertices), np.bool_)
        is_used[tails] = is_used[heads] = True
        if not (is_used.all() and _is_sorted(vertices.patch)):
            used = where(is_used)
            used = used[vertices.patch[used].argsort(kind="stable")]
            number = inverse(used, len(vertices))
            ranks = vertices.known_ranks
            vertices, tails, heads = vertices.take(used), number[tails], number[heads]
            vertices.known_ranks = None if ranks is None else ranks[used]
        if not _is_sorted(patch := vertices.patch[tails]):
            order = patch.argsort(kind="stable")
            tails, heads, left, right = tails[order], heads[order], left[order], right[order]
        return cls(vertices, tails, heads, left, right)

    @classmethod
    def empty(cls, planes: Planes) -> Self:
        none = np.zeros(0, np.int64)
        return cls(Vertices.none(planes), none, none, none, none)

    def take(self, edges: Ints) -> Self:
        """Returns only these edges, and their vertices."""
        return self.of(
            self.vertices, self.tails[edges], self.heads[edges], self.left[edges], self.right[edges]
        )

    def filled(self) -> Self:
        """Returns the edges that have a filled side, each turned so that its left is filled."""
        kept = where((self.left != EMPTY) | (self.right != EMPTY))
        fields = np.stack([self.tails, self.heads, self.left, self.right])[:, kept]
        return self.of(self.vertices, *np.where(fields[2] == EMPTY, fields[[1, 0, 3, 2]], fields))

    def on_patches(self, patches: Ints, planes: Planes) -> Self:
        """Returns the edges of a run of patches, which become those of the given planes."""
        own = self.take(where(np.isin(self.vertices.patch[self.tails], patches)))
        patch = patches.searchsorted(own.vertices.patch)
        return replace(own, vertices=replace(own.vertices, planes=planes, patch=patch))

    def shapes(self) -> Ints:
        """Returns the shapes that have edges, each once."""
        return distinct(self.vertices.planes.shape[self.vertices.patch[changes(self.vertices.patch)]])

    def sides(self) -> Sides:
        """Returns every left side, then every right side that is filled."""
        lefts = Sides(np.arange(0, 2 * len(self.tails), 2), self.tails, self.heads, self.left)
        shared = where(self.right != EMPTY)[::-1]  # backwards, so that these follow on from each other too
        if not len(shared):
            return lefts
        rights = 2 * shared + 1, self.heads[shared], self.tails[shared], self.right[shared]
        return Sides(*map(np.concatenate, zip(lefts, rights, strict=True)))


class Regions(Edges):
    """Holds edges that meet only at their ends, and of whose vertices no two in a patch are equal.

    An edge is a *rim* if its right is `EMPTY`, a *border* if it has two labels, and an *inner edge* if it
    has the same one on both sides. `Labels` says what the labels stand for.
    """


def _is_sorted(values: Ints) -> bool:
    return bool((values[:-1] <= values[1:]).all())
