"""Merges values that differ only by rounding: the same node comes out of several arcs, a hair apart."""

from __future__ import annotations

import numpy as np

from ...base.arrays import XY, Floats, Ints, changes, grouped_order, where

_SHIFTS = (0.1372 + 0.2191j, 0.6372 + 0.7191j)  # off the round numbers that drawings are made of
_MIX = np.array([0x2545F4914F6CDD1D, 0x5851F42D4C957F2D, 0x14057B7EF767814F])  # large and odd, for a hash

_WIDTH = 4e-3  # of the greatest depth: it tilts a face that reaches the apex by under a quarter of a degree
_CELL = 16  # widths: an apex is sought in each cell of a grid, whose lines should seldom cut a crowd
_LOPSIDED = 0.2  # widths off centre; a crowd that is only the flank of an apex in the next cell has 0.4
_CROWD = 600  # ends of arcs, or about 100 nodes; fewer cannot cross often enough to cost much


def weld(xy: XY, patch: Ints, radius: Floats) -> tuple[Ints, Ints]:
    """Returns the number of each point's cluster, and the first point of each. `radius` is given per patch.

    Clusters are cells of two grids in turn, so that a dense row of points cannot merge into one.
    """
    scaled = xy / radius[patch]
    number = kept = np.arange(len(xy))
    for shift in _SHIFTS:
        cells = np.floor((scaled[kept] + shift).view(np.float64)).astype(np.int64)
        keys = cells[::2] * _MIX[0] + cells[1::2] * _MIX[1] + patch[kept] * _MIX[2]
        order = keys.argsort()
        begins = changes(keys[order])
        first = np.empty_like(order)
        first[order] = np.minimum.reduceat(order, where(begins))[begins.cumsum() - 1]
        is_first = first == np.arange(len(first))
        number, kept = (is_first.cumsum() - 1)[first[number]], kept[where(is_first)]
    return number, kept


def merged_apexes(xy: XY, depth: Floats, patch: Ints, number: Ints, kept: Ints) -> tuple[Ints, Ints]:
    """Returns the `number` and `kept` that `weld` gave, with each crowd of nodes merged into its deepest.

    Thousands of ridges end at the apex of a star's or a gear's roof, closer to each other than welding moves
    them, so that each would cross hundreds of others. Ridges that end in one point cross none.
    """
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


def snapped(values: Floats, marks: Floats, radius: Floats) -> Floats:
    """Returns the (n,) values, with those within their `radius` of one of the sorted marks exactly on it."""
    if not len(marks):
        return values
    nearest = marks[((marks[1:] + marks[:-1]) / 2).searchsorted(values)]
    return np.where(np.abs(values - nearest) <= radius, nearest, values)
