"""Where to cut a region with holes, so that few faces come of it.

One tour that leaves the outer loop, visits every hole and returns cuts a region into two faces.
Tours grow by taking in a hole that neighbours both ends of one of their cuts. Each hole that is
missed starts another tour, at the cost of one more face.
"""

from __future__ import annotations

from collections import defaultdict
from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from ...base.arrays import XY, Bools, Ints

_EFFORT = 1000  # loops visited in a region over all tries, which bounds the time spent in plain Python


class _Cut(NamedTuple):
    edge: int
    here: complex
    there: complex


Between = dict[int, dict[int, list[_Cut]]]  # the edges from each loop to each of its neighbours


def choose_cuts(ends: XY, loops: Ints) -> Bools:
    """Returns which edges stay as cuts, given their (k, 2) end points and the loops that those lie on."""
    between: Between = defaultdict(dict)
    for edge, ((tail, head), (one, other)) in enumerate(zip(ends.tolist(), loops.tolist(), strict=True)):
        if one != other:
            between[one].setdefault(other, []).append(_Cut(edge, tail, head))
            between[other].setdefault(one, []).append(_Cut(edge, head, tail))
    is_cut = np.zeros(len(ends), np.bool_)
    done: set[int] = set()
    for root in sorted(between, key=lambda loop: -len(between[loop])):
        if root not in done:
            tours = _fewest_tours(between, root)
            done.update(tours.cuts)
            is_cut[[edge for cuts in tours.cuts.values() for edge in cuts]] = True
    return is_cut


def _fewest_tours(between: Between, root: int) -> _Tours:
    """Returns the best of several tries in the root's region, each begun from another loop."""
    best = _Tours(between, root, 0)
    loops = list(best.cuts)
    for attempt in range(1, min(_EFFORT // len(loops), 4 * len(loops))):
        if best.count <= 1:
            break
        tours = _Tours(between, loops[attempt % len(loops)], attempt // len(loops))
        if (-len(tours.cuts), tours.count) < (-len(best.cuts), best.count):
            best = tours
    return best


class _Tours:
    def __init__(self, between: Between, root: int, skipped: int) -> None:
        """Reaches every loop of the root's region, leaving the first `skipped` neighbours for last."""
        self.between = between
        self.count = 0
        self.cuts: dict[int, dict[int, complex]] = {}  # for each loop reached, where its cuts begin
        self._reached: list[int] = []
        self._choices: dict[int, int] = {}  # for each loop, its neighbours not yet reached
        self._offers: list[tuple[int, int, int, int, int, int]] = []
        self._reach(root, {})
        for loop in self._reached:
            neighbours = list(between[loop])
            for hole in neighbours[skipped:] + neighbours[:skipped]:
                if hole not in self.cuts:
                    others = (other for other in between[hole] if other in self.cuts and other != loop)
                    if any(self._take_in(hole, loop, other, -1) for other in (*others, loop)):
                        self.count += 1
                        self._grow()

    def _grow(self) -> None:
        while self._offers:
            *_, hole, one, other, edge = heappop(self._offers)
            if hole not in self.cuts and edge in self.cuts[one]:
                self._take_in(hole, one, other, edge)

    def _take_in(self, hole: int, one: int, other: int, replaced: int) -> bool:
        """Returns whether it could cut from `one` to the hole and on to `other`, in place of `replaced`."""
        first = self._best_cut(one, hole, self._taken(one, replaced), [])
        if first is None:
            return False
        taken = self._taken(other, replaced) + [first.here] * (one == other)
        second = self._best_cut(other, hole, taken, [first.there])
        if second is None:
            return False
        self._reach(hole, {first.edge: first.there, second.edge: second.there})
        for loop, cut in ((one, first), (other, second)):
            self.cuts[loop].pop(replaced, None)
            self.cuts[loop][cut.edge] = cut.here
            for neighbour in self.between[hole]:
                if neighbour not in self.cuts and neighbour in self.between[loop]:
                    # The hole with the fewest chances left goes first, and else the newest offer.
                    priority = self._choices[neighbour], -len(self._reached)
                    heappush(self._offers, (*priority, neighbour, loop, hole, cut.edge))
        return True

    def _reach(self, loop: int, cuts: dict[int, complex]) -> None:
        self.cuts[loop] = cuts
        self._reached.append(loop)
        for neighbour in self.between[loop]:
            self._choices[neighbour] = self._choices.get(neighbour, len(self.between[neighbour])) - 1

    def _taken(self, loop: int, replaced: int) -> list[complex]:
        """Returns where the loop's only other cut begins. A face would pass that point twice if both did."""
        cuts = self.cuts[loop]
        return [point for edge, point in cuts.items() if edge != replaced] if len(cuts) <= 2 else []

    def _best_cut(
        self, loop: int, hole: int, not_here: list[complex], not_there: list[complex]
    ) -> _Cut | None:
        """Returns a short cut that is far from the others, so that neither face is a sliver."""

        def cost(cut: _Cut) -> float:
            room = sum(abs(cut.there - point) for point in not_there)
            return abs(cut.here - cut.there) - room

        free = (cut for cut in self.between[loop][hole] if cut.here not in not_here)
        return min((cut for cut in free if cut.there not in not_there), key=cost, default=None)
