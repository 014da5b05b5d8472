"""Merge the crowd of nodes at the apex of a star's or a gear's roof into one.

Thousands of ridges end there, closer to each other than welding moves them, so that each would cross
hundreds of others. Ridges that end in one point cross none.
"""

from __future__ import annotations

import numpy as np

from ...base.arrays import XY, Floats, Ints, changes, grouped_order, where
from .weld import weld

_WIDTH = 4e-3  # of the greatest depth: it tilts a face that reaches the apex by under a quarter of a degree
_CELL = 16  # widths: an apex is sought in each cell of a grid, whose lines should seldom cut a crowd
_LOPSIDED = 0.2  # widths off centre; a crowd that is only the flank of an apex in the next cell has 0.4
_CROWD = 600  # ends of arcs, or about 100 nodes; fewer cannot cross often enough to cost much


def merged_apexes(xy: XY, depth: Floats, patch: Ints, number: Ints, kept: Ints) -> tuple[Ints, Ints]:
    """Returns the `number` and `kept` that `weld` gave, with each crowd of nodes merged into its deepest."""
    width = np.zeros(patch.max(initial=0) + 1)
    np.maximum.at(width, patch[kept], depth[kept] * _WIDTH)
    xy, patch = xy[kept], patch[kept]
    cell = weld(xy, patch, np.maximum(_CELL * width, 1e-300))[0]
    order = grouped_order(cell, -depth[kept])
    apex = order[where(changes(cell[order]))][cell]
    offset = (xy - xy[apex]) / np.maximum(width[patch], 1e-300)
    is_near = np.abs(offset) < 1
    count, x, y = (
        np.bincount(cell[number], (each * is_near)[number]) for each in (1, offset.real, offset.imag)
    )
    is_crowded = (count >= _CROWD) & (np.hypot(x, y) < _LOPSIDED * count)
    stand_in = np.where(is_near & is_crowded[cell], apex, np.arange(len(kept)))
    stays = stand_in == np.arange(len(kept))
    return (stays.cumsum() - 1)[stand_in[number]], kept[stays]
