"""Normals and UVs on the slopes, from the slab that each corner lies in.

Averaged normals go wrong beside long faces. Here a slab knows the rim's true direction at both of its
ends, and a corner blends them by where it lies between the two bisectors.
"""

from __future__ import annotations

import math

import numpy as np

from ...base.arrays import XY, Bools, Floats, Ints, changes, where
from ...model.limits import CORNER
from ...skeleton.slabs import Slabs

_KINK = math.radians(8)  # over a step of a quarter circle in 12; a corner too, if the turn is abrupt
_ABRUPT = 4  # times the turns beside it; from point to point of a curve, they change less
_TIP = 0.05  # of a slab's length; where its bisectors are closer, rounding would pick the side
_STRETCH = 0.1  # of a slab's length, by which UVs give at each end to stay in one piece; more would show


def facings(slabs: Slabs, slab: Ints, local: XY) -> XY:
    """Returns the direction in the plane that the slope faces, at points given in their slabs' frames."""
    is_smooth = ~_is_corner(slabs)
    before = _share_before(slabs)
    # A rounded corner stays a corner on the wall, so the edges beside it keep their directions.
    start = (-slabs.turn * (1 - before) * is_smooth)[slab]
    end = (slabs.turn * before * is_smooth)[slabs.following][slab]
    # A slab of no length blends all the distance to the mitre beside it, so that no facet shows.
    is_join = slabs.length == 0
    lean = np.tan(slabs.turn / 2) * (is_smooth | is_join | is_join[slabs.preceding])
    # At its tip it agrees with the neighbour that it joins smoothly.
    at_tip = 0.5 + 0.5 * is_join * (1.0 * is_smooth[slabs.following] - is_smooth)
    share = _share_along(slabs, slab, local, lean, at_tip)
    angle = start + share * (end - start)
    facing: XY = (-1j * slabs.along)[slab] * (np.cos(angle) + 1j * np.sin(angle))
    return facing


def unrolled(slabs: Slabs, slab: Ints, local: XY) -> Floats:
    """Returns the distance along the rim to points given in their slabs' frames.

    Slabs are laid side by side. A seam runs where joining them would stretch the texture.
    """
    deepest = np.zeros(len(slabs.length))
    np.maximum.at(deepest, slab, local.imag)
    lean = np.tan(slabs.turn.clip(-3, 3) / 2)  # finite at a spike too
    room = np.minimum(slabs.length, slabs.length[slabs.preceding])
    lean *= np.abs(lean) * np.maximum(deepest, deepest[slabs.preceding]) < _STRETCH * room
    left, right = lean[slab] * local.imag, lean[slabs.following][slab] * local.imag
    length = np.maximum(slabs.length, 1e-300)[slab]
    along: Floats = _passed(slabs)[slab] + (local.real - left) / (1 - (left + right) / length)
    return along


def _passed(slabs: Slabs) -> Floats:
    """Returns the distance round its loop to each slab's origin."""
    begins = changes(slabs.loop)
    loop = begins.cumsum() - 1
    # Summed as shares of their loop, a tiny shape's lengths are not lost behind a huge one's.
    perimeter = np.bincount(loop, slabs.length)[loop]
    passed = np.append(0, (slabs.length / perimeter).cumsum()[:-1])
    distance: Floats = (passed - passed[where(begins)][loop]) * perimeter
    return distance


def _is_corner(slabs: Slabs) -> Bools:
    """Returns whether the rim has a corner at each slab's origin, as against a point of a curve."""
    turn = np.abs(slabs.turn)
    gentle = np.where(turn > CORNER, 0, turn)
    beside = np.maximum(gentle[slabs.preceding], gentle[slabs.following])
    is_between_edges = (slabs.length > 0) & (slabs.length[slabs.preceding] > 0)
    is_corner: Bools = (turn > CORNER) | (turn > _KINK) & (turn > _ABRUPT * beside) & is_between_edges
    return is_corner


def _share_before(slabs: Slabs) -> Floats:
    """Returns how much of the turn at each slab's origin falls to the slab before it.

    On a curve it is half. An edge far longer than its neighbour is straight, and takes none.
    """
    size = np.log2(np.maximum(slabs.length, 1e-300))
    # Edges of one curve differ in length by up to 2 times, and hardly by 2**2.5.
    share: Floats = np.interp(size - size[slabs.preceding], [-2.5, -1, 1, 2.5], [0, 0.5, 0.5, 1])
    return share


def _share_along(slabs: Slabs, slab: Ints, local: XY, lean: Floats, at_tip: Floats) -> Floats:
    """Returns where each point lies between the bisectors at its slab's two ends, from 0 to 1."""
    left = lean[slab] * local.imag
    width = slabs.length[slab] - lean[slabs.following][slab] * local.imag - left
    is_wide = width > _TIP * slabs.length[slab]
    share: Floats = np.divide(local.real - left, width, out=at_tip[slab], where=is_wide).clip(0, 1)
    return share
