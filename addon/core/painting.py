"""The material beside each edge of an outline that has a `paint` to choose it.

The face above a run is the face below it, with the rings along the run added. So the faces form a
tree, and one table of windings, changed on the way up and restored on the way down, serves them all.
"""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from .arrays import Ints, where
from .materials import Windings
from .outline import Paint
from .winding import Runs

_OUTSIDE = -1


def painted_sides(runs: Runs, wanted: Ints, along: dict[int, Windings], paint: Paint) -> Ints:
    """(wanted, 2) the material on the left and right of these runs. `along` counts rings by material."""
    base = _bases(runs)[wanted]
    rightward = runs.rightward[runs.lowest]
    resting_on = defaultdict(list)
    for run, below in zip(wanted.tolist(), base.tolist(), strict=True):
        resting_on[below].append(run)

    above = np.full(len(runs.lowest) + 1, -1)  # the last is the outside's
    windings: Windings = {}
    pending = [(run, True) for run in resting_on[_OUTSIDE]]
    while pending:
        run, upwards = pending.pop()
        sign = 1 if upwards == rightward.item(run) else -1
        for material, count in along[run].items():
            if total := windings.pop(material, 0) + sign * count:
                windings[material] = total
        if upwards:
            above[run] = paint(windings)
            pending += [(run, False), *((higher, True) for higher in resting_on.pop(run, ()))]
    sides = np.stack([above[wanted], above[base]], axis=1)
    return np.where(rightward[wanted, None], sides, sides[:, ::-1])


def _bases(runs: Runs) -> Ints:
    """For each run, the one that has above it the face that this one has below it."""
    base = np.where(runs.support < 0, _OUTSIDE, runs.of_edge[runs.support])
    # Where a run has turned back over itself, what rests on it is in the face that it has below it.
    turned = (base >= 0) & (runs.on_left != runs.rightward[runs.lowest[base]])
    while len(pending := where(turned)):
        turned[pending], base[pending] = turned[base[pending]], base[base[pending]]
    return base
