"""The faces of an arrangement as a tree, for labels that depend on which rings wind round a face.

The face above a run is the face below it, with the rings along the run added. So one table of winding
numbers, changed on the way up the tree and restored on the way down, serves every face.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ..base.arrays import Floats, Ints, where
from ..model.errors import OutlineError, format_point
from ..model.limits import MAX_NESTING
from ..model.outline import Paint, Windings
from ..model.regions import EMPTY
from .winding import Runs

_OUTSIDE = -1


class FaceTree:
    """Holds a node for the face above each `wanted` run.

    Each segment of a ring lies along a `run`, belongs to a `layer` whose windings are counted together, and
    has the `direction` 1 with the run or -1 against it.
    """

    def __init__(
        self, runs: Runs, wanted: Ints, run_patch: Ints, run: Ints, layer: Ints, direction: Ints
    ) -> None:
        self._parent = _parents(runs)
        self._rightward = runs.rightward[runs.lowest]
        self._label_above = np.full(len(runs.lowest) + 1, EMPTY)  # the last is the outside's
        self._roots: dict[int, list[int]] = defaultdict(list)
        self._children: dict[int, list[int]] = defaultdict(list)
        nodes = np.stack([wanted, self._parent[wanted], run_patch[wanted]], axis=1)
        for child, parent, patch in nodes.tolist():
            (self._roots[patch] if parent == _OUTSIDE else self._children[parent]).append(child)

        self._crossed: dict[int, Windings] = defaultdict(dict)
        """By run, what crossing it upward adds to each layer's winding number."""
        upward = np.where(self._rightward[run], direction, -direction)
        for own_run, own_layer, change in np.stack([run, layer, upward], axis=1).tolist():
            changed = self._crossed[own_run]
            changed[own_layer] = changed.get(own_layer, 0) + change

    def patches(self) -> list[int]:
        return sorted(self._roots)

    def walk(self, patch: int) -> Iterator[tuple[int, bool, Windings]]:
        """Yields each run with True and the windings above it, and later with False and those below it."""
        windings: Windings = {}
        pending = [(run, True) for run in self._roots[patch]]
        while pending:
            run, upward = pending.pop()
            for layer, change in self._crossed[run].items():
                if total := windings.pop(layer, 0) + (change if upward else -change):
                    windings[layer] = total
            yield run, upward, windings
            if upward:
                pending += [(run, False), *((child, True) for child in self._children.get(run, ()))]

    def nesting(self, patch: int, points: Floats, run_vertex: Ints) -> dict[int, set[int]]:
        """Returns for each ring the rings that wind round every face along its inner side, itself too."""
        around: dict[int, set[int]] = {}
        for run, _, windings in self.walk(patch):
            if len(windings) > MAX_NESTING:
                place = points[run_vertex[run]]
                raise OutlineError(
                    f"more than {MAX_NESTING:,} rings lie around {format_point(place)}, which is the limit "
                    "for an outline with several materials; give it one material, or fill it in parts",
                    points=[place],
                )
            for ring in self._crossed[run].keys() & windings.keys():
                around[ring] = around[ring] & windings.keys() if ring in around else set(windings)
        return around

    def paint(self, patch: int, paint: Paint) -> None:
        """Labels the faces of one patch."""
        for run, upward, windings in self.walk(patch):
            if upward:
                self._label_above[run] = paint(windings)

    def sides(self) -> Ints:
        """Returns the (runs, 2) labels on the left and right of the runs that have been painted."""
        sides = np.stack([self._label_above[:-1], self._label_above[self._parent]], axis=1)
        return np.where(self._rightward[:, None], sides, sides[:, ::-1])


def innermost(around: dict[int, set[int]], windings: Windings) -> int:
    """Returns the innermost of the rings round a face, or the later of two that overlap."""
    if len(windings) == 1:
        return next(iter(windings))
    candidates: list[int] = []
    outer: set[int] = set()
    # Of two rings that lie in each other the later comes first, and rules the other out.
    for ring in sorted(windings, key=lambda ring: (len(around[ring]), ring), reverse=True):
        if ring not in outer:
            candidates.append(ring)
            outer |= around[ring]
    return max(candidates)


def _parents(runs: Runs) -> Ints:
    """Returns for each run the run whose upper face is this one's lower face, or `_OUTSIDE`."""
    parent = np.where(runs.support < 0, _OUTSIDE, runs.of_edge[runs.support])
    # Where a run has turned back over itself, what rests on it is in its lower face.
    turned = (parent >= 0) & (runs.on_left != runs.rightward[runs.lowest[parent]])
    while len(pending := where(turned)):
        turned[pending], parent[pending] = turned[parent[pending]], parent[parent[pending]]
    return parent
