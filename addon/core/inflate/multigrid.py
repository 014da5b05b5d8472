"""Solves a weighted graph Laplacian by conjugate gradients, with an additive multigrid preconditioner.

Each coarser level joins every node to its strongest neighbour. Without them a finely drawn rim would take
thousands of steps. Each group of nodes has its own steps and its own end, so that a small one is solved as
well as a large one, and a batch changes no result.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints, dense_ids, where
from ..base.connectivity import components
from ..base.keys import edge_keys

_MOST_STEPS = 400  # far more than any outline that was tried needs
_STRONG = 0.1  # of a node's diagonal; a node with no link this strong is held by the rim, and needs no more


class Laplacian(NamedTuple):
    """Holds a symmetric matrix: its diagonal, and minus a weight between the two nodes of each link."""

    diagonal: Floats  # (nodes,)
    one: Ints  # (links,)
    other: Ints
    weight: Floats

    def times(self, values: Floats) -> Floats:
        product: Floats = self.diagonal * values
        product -= np.bincount(self.one, self.weight * values.take(self.other), len(values))
        product -= np.bincount(self.other, self.weight * values.take(self.one), len(values))
        return product


class _Level(NamedTuple):
    parent: Ints  # (nodes of the level below,) the node of this level that each belongs to
    inverse: Floats  # of the diagonal; 0 for the last node, which takes all that have no parent


def solved(matrix: Laplacian, load: Floats, group: Ints, tolerance: float) -> Floats:
    """Returns the values that the matrix takes to the load. The nodes come in groups that no link joins."""
    values = np.zeros(len(load))
    levels, inverse = _levels(matrix), 1 / matrix.diagonal
    _, firsts, counts = np.unique(group, return_index=True, return_counts=True)

    def preconditioned(residual: Floats) -> Floats:
        sums = [residual]
        for level in levels:
            sums.append(np.bincount(level.parent, sums[-1], len(level.inverse)))
        correction = np.zeros(len(sums[-1]))
        for level in reversed(levels):
            correction = (correction + sums.pop() * level.inverse).take(level.parent)
        return correction + residual * inverse

    residual = load.copy()
    direction = preconditioned(residual)
    size = np.add.reduceat(residual * direction, firsts)
    goal = size * tolerance**2
    for _ in range(_MOST_STEPS):
        if not (is_open := size > goal).any():
            break
        response = matrix.times(direction)
        step = _ratio(size * is_open, np.add.reduceat(direction * response, firsts)).repeat(counts)
        values += step * direction
        residual -= step * response
        smoothed = preconditioned(residual)
        before, size = size, np.add.reduceat(residual * smoothed, firsts)
        direction = smoothed + _ratio(size * is_open, before).repeat(counts) * direction
    return values


def _ratio(above: Floats, below: Floats) -> Floats:
    ratio: Floats = np.divide(above, below, out=np.zeros(len(above)), where=below > 0)
    return ratio


def _levels(matrix: Laplacian) -> list[_Level]:
    """Returns ever coarser levels, until no link is left that is worth one."""
    levels: list[_Level] = []
    while True:
        diagonal, one, other, weight = matrix
        strongest = _STRONG * diagonal
        for end in (one, other):
            np.maximum.at(strongest, end, weight)
        links = where(weight >= np.minimum(strongest[one], strongest[other]))
        if not len(links):
            return levels
        root = components(len(diagonal), one[links], other[links])
        is_parent = np.bincount(root, minlength=len(root)) > 1
        count = int(is_parent.sum())
        parent = np.where(is_parent, is_parent.cumsum() - 1, count)[root]
        one, other = parent[one], parent[other]
        is_within = one == other
        diagonal = np.bincount(parent, diagonal, count + 1)
        within = 2 * np.bincount(one, weight * is_within, count + 1)
        diagonal = np.maximum(diagonal - within, diagonal * 1e-15)  # which rounding could take under 0
        levels.append(_Level(parent, np.append(1 / diagonal[:-1], 0)))
        kept = where(~is_within & (np.maximum(one, other) < count))
        link, sample = dense_ids(edge_keys(one[kept], other[kept]))
        matrix = Laplacian(diagonal, one[kept[sample]], other[kept[sample]], np.bincount(link, weight[kept]))
