"""The slab of each rim edge: the strip that the edge sweeps as it moves inward.

A slab has a frame of its own: u runs along the edge, and the depth runs inward from it. The slab
ends square at a convex corner, and along the bisector, its mitre, at a reflex one.

        \\  slab  |
   mitre \\       |            depth
          \\______|              |
          |   edge               +-- u
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..base.arrays import (
    XY,
    Bools,
    Floats,
    Ints,
    changes,
    first_extremes,
    inverse,
    owners,
    ranges,
    ring_successors,
    where,
)

NO_SLAB = -1

PARALLEL = 1e-9
"""Radians. Slabs whose directions differ by less have no bisector and no mitre."""

_SQUARED = math.radians(120.001)  # past this turn a mitre is over twice the width
_ROUND_STEP = math.radians(15.001)  # a mitre of this turn strays from the circle by under 1%


class RimLoops(NamedTuple):
    """Closed rims that do not cross, with the inside on their left."""

    xy: XY  # (points,) each area about 1 across, near the origin
    starts: Ints  # (loops + 1,)
    area: Ints  # (loops,) rising; loops of different areas never act on each other


@dataclass
class Slabs:
    """Loop after loop. A squared or round join is made of slabs of no length."""

    origin: XY
    along: XY  # of length 1; the inward normal is `1j * along`
    length: Floats
    turn: Floats  # at the origin, from the preceding slab; negative at a reflex corner
    spread: Floats  # how far back in u the mitre at the origin moves per depth; 0 without one
    following: Ints
    preceding: Ints
    point: Ints  # the loops' point at the origin
    loop: Ints
    area: Ints

    def place(self, slab: Ints, u: Floats, depth: Floats) -> XY:
        xy: XY = self.origin[slab] + self.along[slab] * (u + 1j * depth)
        return xy

    def frame(self, slab: Ints, xy: XY) -> XY:
        """Points as u + i * depth."""
        local: XY = (xy - self.origin[slab]) * self.along[slab].conj()
        return local


def slabs_of(loops: RimLoops, short: Floats, tolerance: Floats, round_joins: bool) -> Slabs:
    """Edges under `short` share a slab where it stays within `tolerance` of them. Both are per loop."""
    loop = owners(np.diff(loops.starts))
    onward = ring_successors(loops.starts)
    step = loops.xy[onward] - loops.xy
    point = where(_thinned(loops, np.abs(step) < short[loop], tolerance[loop]))
    following = ring_successors(point.searchsorted(loops.starts))
    preceding = inverse(following)
    chord = loops.xy[point[following]] - loops.xy[point]
    length = np.abs(chord)
    along = np.where(length > 0, chord, 1) / np.where(length > 0, length, 1)
    turn = np.angle(along * along[preceding].conj())

    widest = np.full(len(point), _ROUND_STEP if round_joins else _SQUARED)
    if len(point) < len(loop):
        drawn = np.angle(step * step[inverse(onward)].conj())
        # Thinning must not take a hairline slit for a spike, nor put a mitre on a corner drawn round.
        turn += math.tau * np.rint((_turns_as_drawn(drawn, np.abs(step), point, preceding) - turn) / math.tau)
        sharpest = np.maximum.reduceat(-drawn, point)
        widest = np.clip(np.maximum(sharpest, sharpest[preceding]) + 0.02, _ROUND_STEP, widest)
    parts = np.maximum(np.ceil(-turn / widest), 1).astype(np.int64)

    edge = owners(parts)
    to_go = parts.cumsum()[edge] - 1 - np.arange(len(edge))
    turn = (turn / parts)[edge]
    point = point[edge]
    following = ring_successors(point.searchsorted(loops.starts))
    return Slabs(
        origin=loops.xy[point],
        along=along[edge] * np.exp(-1j * turn * to_go),
        length=np.where(to_go == 0, length[edge], 0),
        turn=turn,
        spread=np.where(turn < -PARALLEL, np.tan(-turn / 2), 0),
        following=following,
        preceding=inverse(following),
        point=point,
        loop=loop[point],
        area=loops.area[loop[point]],
    )


def _turns_as_drawn(drawn: Floats, length: Floats, point: Ints, preceding: Ints) -> Floats:
    """The turn between the mean headings of the runs of edges that meet at each `point`."""
    heading = drawn.cumsum()
    mean = np.add.reduceat(heading * length, point) / np.maximum(np.add.reduceat(length, point), 1e-300)
    last = heading[np.append(point[1:], len(drawn)) - 1]
    turn: Floats = (last - mean)[preceding] + drawn[point] + mean - heading[point]
    return turn


def _thinned(loops: RimLoops, is_short: Bools, tolerance: Floats) -> Bools:
    """The points to keep: Douglas-Peucker, between the points that have no short edge."""
    onward = ring_successors(loops.starts)
    kept = ~is_short
    kept[onward[is_short]] = False
    kept[loops.starts[:-1]] = True
    anchors = where(kept)
    first, end = anchors, np.append(anchors[1:], len(kept))
    while len(open_runs := where(end - first > 1)):
        first, end = first[open_runs], end[open_runs]
        run, inner = owners(end - first - 1), ranges(first + 1, end - first - 1)
        chord = (loops.xy[onward[end - 1]] - loops.xy[first])[run]
        offset = loops.xy[inner] - loops.xy[first][run]
        share = (offset * chord.conj()).real / np.maximum(np.abs(chord) ** 2, 1e-300)
        away = np.abs(offset - chord * share.clip(0, 1))
        farthest = first_extremes(away, where(changes(run)), np.maximum)
        split = where(away[farthest] > tolerance[first])
        middle = inner[farthest[split]]
        kept[middle] = True
        first, end = np.concatenate([first[split], middle]), np.concatenate([middle, end[split]])
    counts = np.diff(loops.starts)
    flattened = np.add.reduceat(kept, loops.starts[:-1], dtype=np.int64) < 3
    return kept | flattened.repeat(counts)
