"""Merge values that differ only by rounding: the same node comes out of several arcs, a hair apart."""

from __future__ import annotations

import numpy as np

from ...base.arrays import XY, Floats, Ints, changes, where

_SHIFTS = (0.1372 + 0.2191j, 0.6372 + 0.7191j)  # off the round numbers that drawings are made of
_MIX = np.array([0x2545F4914F6CDD1D, 0x5851F42D4C957F2D, 0x14057B7EF767814F])  # large and odd, for a hash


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


def snapped(depth: Floats, contours: Floats, radius: Floats) -> Floats:
    """Returns the (n,) depths, with those within their `radius` of a contour exactly on it."""
    if not len(contours):
        return depth
    nearest = contours[((contours[1:] + contours[:-1]) / 2).searchsorted(depth)]
    return np.where(np.abs(depth - nearest) <= radius, nearest, depth)
