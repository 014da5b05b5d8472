"""The slab of each rim edge: the ground that the edge sweeps as it moves inward.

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

from ..base.arrays import XY, Floats, Ints, inverse, ring_successors
from ..base.shortcuts import polar
from .joins import SHARPEST, Chords, joins

NO_SLAB = -1

PARALLEL = 1e-9
"""Radians. Slabs whose directions differ by less have no bisector and no mitre."""

_SWING = 0.01  # radians that thinning may add to a mitre, which then reaches under 1% further


class ThinnedRims(NamedTuple):
    """Holds closed rims that do not cross, with the inside on their left. Each begins at a kept point."""

    xy: XY  # (points,) each patch about 1 across, near the origin
    turn: Floats  # (points,) as drawn
    mitre: Floats  # (points,) the reflex turn that each may be mitred by
    kept: Ints  # the points at which slabs begin, rising
    starts: Ints  # (loops + 1,)
    patch: Ints  # (loops,) rising; loops of different patches never act on each other


@dataclass
class Slabs:
    """Holds the slabs, loop after loop. Those of no length round a reflex corner."""

    origin: XY
    along: XY  # of length 1; the inward normal is `1j * along`
    length: Floats
    turn: Floats  # at the origin, from the preceding slab; negative at a reflex corner
    spread: Floats  # how far back in u the mitre at the origin moves per depth; 0 without one
    following: Ints
    preceding: Ints
    point: Ints  # the rims' point at the origin
    loop: Ints
    patch: Ints

    def place(self, slab: Ints, u: Floats, depth: Floats) -> XY:
        """Returns the points in the plane that lie at `u` and `depth` in their slabs' frames."""
        xy: XY = self.origin[slab] + self.along[slab] * (u + 1j * depth)
        return xy

    def frame(self, slab: Ints, xy: XY) -> XY:
        """Returns the points in their slabs' frames, as u + i * depth."""
        local: XY = (xy - self.origin[slab]) * self.along[slab].conj()
        return local


def slabs_of(rims: ThinnedRims, round_joins: bool) -> Slabs:
    """Returns a slab for the chord from each kept point to the next, and those that round its corner."""
    point = rims.kept
    following = ring_successors(point.searchsorted(rims.starts))
    preceding = inverse(following)
    length, along = polar(rims.xy[point[following]] - rims.xy[point])
    turn: Floats = np.angle(along * along[preceding].conj())
    mitre = rims.mitre[point]
    if len(point) < len(rims.xy):
        # Thinning must not take a hairline slit for a spike, nor put a mitre on a corner drawn round.
        turn += math.tau * np.rint((_turns_as_drawn(rims, preceding) - turn) / math.tau)
        dropped = rims.mitre.copy()
        dropped[point] = -np.inf
        sharpest = np.maximum.reduceat(dropped, point)
        mitre = np.maximum.reduce([mitre, sharpest, sharpest[preceding]])
    mitre = np.minimum(mitre + _SWING, 0 if round_joins else SHARPEST)

    loop = rims.starts.searchsorted(point, "right") - 1
    edge, turn, to_turn = joins(
        Chords(rims.xy[point], along, length, turn, preceding, rims.patch[loop]), mitre
    )
    point, loop = point[edge], loop[edge]
    following = ring_successors(point.searchsorted(rims.starts))
    return Slabs(
        origin=rims.xy[point],
        along=along[edge] * np.exp(-1j * to_turn),
        length=np.where(to_turn == 0, length[edge], 0),
        turn=turn,
        spread=np.where(turn < -PARALLEL, np.tan(-turn / 2), 0),
        following=following,
        preceding=inverse(following),
        point=point,
        loop=loop,
        patch=rims.patch[loop],
    )


def _turns_as_drawn(rims: ThinnedRims, preceding: Ints) -> Floats:
    """Returns the turn between the mean headings of the runs of edges that meet at each kept point."""
    point, length = rims.kept, np.abs(rims.xy[ring_successors(rims.starts)] - rims.xy)
    heading = rims.turn.cumsum()
    mean = np.add.reduceat(heading * length, point) / np.maximum(np.add.reduceat(length, point), 1e-300)
    last = heading[np.append(point[1:], len(heading)) - 1]
    turn: Floats = (last - mean)[preceding] + rims.turn[point] + mean - heading[point]
    return turn
