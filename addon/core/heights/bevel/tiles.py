"""Triangulates the small faces of a bevel directly, as fans. Most are the quads between two contours.

The lines that bound them have been rounded and may cross, but they need no search for crossings. Triangles
that all run counter-clockwise, and whose shared edges cancel, cover each point as often as their boundary
winds round it. So it is enough to check what they leave uncovered, which is far smaller.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...base.arrays import XY, Bools, Ints, changes, owners, starts_of, where
from ...base.keys import pack
from ...base.predicates import orient2d
from ...cdt.flip import flip_edges
from ...model.triangles import Loops

_MOST_SIDES = 8  # each side is a round of the walk, and a fan seldom fills a larger face


class Tiles(NamedTuple):
    """Holds small faces as loops of sides. Side `2s` runs with segment `s`, and side `2s + 1` against it."""

    ends: Ints  # (2 * segments,) the first vertex of each side
    loops: Loops  # of sides

    def without(self, is_dropped: Bools) -> Tiles:
        """Returns the tiles that have no dropped side. `is_dropped` runs along `loops.edges`."""
        sides, starts = self.loops
        if not is_dropped.any():
            return self
        is_kept, sizes = ~np.logical_or.reduceat(is_dropped, starts[:-1]), np.diff(starts)
        return Tiles(self.ends, Loops(sides[is_kept.repeat(sizes)], starts_of(sizes[is_kept])))

    def fans(self) -> tuple[Ints, Ints]:
        """Returns for each triangle its tile, and the position of its outer side in the loops."""
        tile = owners(np.diff(self.loops.starts) - 2)
        return tile, np.arange(len(tile)) + 2 * tile + 1

    def triangles(self, xy: XY, number: Ints) -> tuple[Ints, Ints]:
        """Returns corners and twins, tile by tile and Delaunay within each. `number` renames the sides."""
        sides, starts = self.loops
        tile, outer = self.fans()
        first, here = starts[tile], 3 * np.arange(len(tile))
        corners = self.ends[sides[np.stack([first, outer, outer + 1], axis=1).ravel()]]
        named = ~number[sides]
        back = np.where(outer == first + 1, named[first], here - 1)
        onward = np.where(outer + 2 == starts[tile + 1], named[outer + 1], here + 3)
        twin = np.stack([back, named[outer], onward], axis=1).ravel()
        flip_edges(xy, corners, twin)
        return corners, twin


def find_tiles(xy: XY, ends: Ints, face: Ints) -> Tiles:
    """Returns the faces whose few sides form one loop that a fan fills. `face` is per side, or is -1."""
    counts = np.bincount(face + 1)
    counts[0] = 0
    sides = where(((counts >= 3) & (counts <= _MOST_SIDES))[face + 1])
    keys = pack(face[sides], ends[sides])
    order = keys.argsort()
    sides, keys = sides[order], keys[order]
    wanted = pack(face[sides], ends[sides ^ 1])
    onward = keys.searchsorted(wanted).clip(max=len(keys) - 1)
    is_stuck = (keys[onward] != wanted) | ~changes(keys)

    firsts = where(changes(face[sides]))
    sizes = counts[face[sides[firsts]] + 1]
    walk, place, at, left = np.empty_like(sides), firsts, firsts, sizes
    while len(at):
        walk[place] = at
        going = where(left > 1)
        place, at, left = place[going] + 1, onward[at[going]], left[going] - 1
    is_stuck |= np.bincount(walk, minlength=len(walk)) != 1
    is_stuck[firsts] |= onward[walk[firsts + sizes - 1]] != firsts

    tiles = Tiles(ends, Loops(sides[walk], np.append(firsts, len(sides))))
    (tile, outer), corners = tiles.fans(), xy[ends[tiles.loops.edges]]
    is_stuck[outer] |= orient2d(corners[firsts[tile]], corners[outer], corners[outer + 1]) <= 0
    return tiles.without(is_stuck)
