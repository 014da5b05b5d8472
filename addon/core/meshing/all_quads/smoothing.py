"""Moves the free vertices so that quads come closer to rectangles. A move that spoils one is taken back."""

from __future__ import annotations

import math

import numpy as np

from ...base.arrays import XY, Bools, Floats, Ints, where
from ..faces.quads import skews
from ..faces.squaring import pushed

_SHRINK = 0.9  # of each quad's rectangle. At 0 this is Laplace's smoothing, which folds at inner corners
_THINNEST = 0.3  # of its length; a thinner quad pushes back, which opens the loop along a rim
_PUSH = 1.5  # times its width at most, or the rows of a hairline would buckle
_SKEWED = math.radians(46)  # a corner further than this from a right angle is pushed back
_SAFE_SINE = 0.1  # a move may leave any corner at this sine, and a worse one at half of what it was
_PULLS = 24  # rounds; each passes an excess of length on by one edge
_SLACK = 0.98  # of the longest side: a pull only closes in on its aim
_TRIES = 3  # of a move, each half as far, before it is given up


def relaxed(xy: XY, quads: Ints, is_free: Bools, rounds: int) -> XY:
    """Returns the points once each free one has gone to the mean of its corners in its quads' rectangles."""
    corners, xy = quads.T.copy(), xy.copy()
    free, flat = where(is_free), corners.ravel()
    for _ in range(rounds):
        a, b, c, d = xy[corners]
        u, v, centre = b - a + c - d, d - a + c - b, (a + b + c + d) / 4
        width, height = np.abs(u), np.abs(v)
        along = u - 1j * v
        along *= _SHRINK / 4 / (np.abs(along) + 1e-300)
        weight = 1 / np.sqrt(width * height + 1e-200)  # or large quads would crush the small ones beside them
        width, height = (
            (_THINNEST * height).clip(width, _PUSH * width),
            (_THINNEST * width).clip(height, _PUSH * height),
        )
        rising, falling = along * (width + 1j * height), along * (width - 1j * height)
        weight = np.tile(weight, 4)
        wanted = np.concatenate([centre - rising, centre + falling, centre + rising, centre - falling])
        wanted = (wanted - xy[flat]) * weight
        sums = np.bincount(flat, wanted.real, len(xy)) + 1j * np.bincount(flat, wanted.imag, len(xy))
        xy[free] += 1.6 * sums[free] / np.bincount(flat, weight, len(xy))[free]
    return xy


def squared(xy: XY, quads: Ints, is_free: Bools) -> XY:
    """Returns the points once the skewed corners have pushed the free ones round them."""
    with np.errstate(invalid="ignore"):
        is_skewed = skews(xy[quads.T]).max(axis=0) > _SKEWED
    is_free = is_free & (np.bincount(quads[is_skewed].ravel(), minlength=len(xy)) > 0)
    near = quads[is_free[quads].any(axis=1)]
    return pushed(xy, is_free, near, near[:0, :3], 0, np.full(len(xy), np.inf))


def shortened(xy: XY, quads: Ints, is_free: Bools, longest: Floats) -> XY:
    """Returns the points once the sides that are longer than their quad's `longest` have pulled them in."""
    is_near = np.abs(_sides(xy, quads)).max(axis=0) > longest
    for _ in range(2):
        is_moved = np.zeros(len(xy), np.bool_)
        is_moved[quads[is_near]] = True
        is_near = is_moved[quads].any(axis=1)
    quads, is_free = quads[is_near], is_free & is_moved
    tails, heads, most = (
        quads.ravel(),
        np.roll(quads, -1, axis=1).ravel(),
        longest[is_near].repeat(4) * _SLACK,
    )
    once = where((tails < heads) & (is_free[tails] | is_free[heads]))
    tails, heads, most, xy = tails[once], heads[once], most[once], xy.copy()
    for _ in range(_PULLS):
        along = xy[heads] - xy[tails]
        long = where(np.abs(along) > most)
        pull = along[long] * (1 - _SLACK * most[long] / np.abs(along[long])) * 0.5
        np.add.at(xy, tails[long], pull * is_free[tails[long]])
        np.add.at(xy, heads[long], -pull * is_free[heads[long]])
    return xy


def approached(old: XY, new: XY, quads: Ints, longest: Floats | None = None) -> XY:
    """Returns the points as near to the new ones as leaves each quad convex and within its `longest`."""
    xy, tries = new.copy(), np.zeros(len(old), np.int64)
    due = where((old != new)[quads].any(axis=1))
    quads = quads[due]
    least, most = (
        np.full(len(due), _SAFE_SINE),
        np.full(len(due), np.inf) if longest is None else longest[due],
    )
    suspects = where(_are_spoilt(xy, quads, least, most))
    is_known = np.zeros(len(due), np.bool_)
    while len(suspects):
        fresh = suspects[~is_known[suspects]]
        sines, is_known[fresh] = least_sines(old, quads[fresh]), True
        least[fresh] = np.minimum(np.minimum(sines, sines / 2), _SAFE_SINE)
        most[fresh] = np.maximum(most[fresh], np.abs(_sides(old, quads[fresh])).max(axis=0))
        spoilt = suspects[_are_spoilt(xy, quads[suspects], least[suspects], most[suspects])]
        is_moved = (np.bincount(quads[spoilt].ravel(), minlength=len(xy)) > 0) & (xy != old)
        moved = where(is_moved)
        tries[moved] += 1
        xy[moved] = old[moved] + (xy[moved] - old[moved]) / 2 * (tries[moved] < _TRIES)
        suspects = where(is_moved[quads].any(axis=1))
    return xy


def least_sines(xy: XY, quads: Ints) -> Floats:
    """Returns the least sine of each quad's corners, which is positive if it is strictly convex."""
    return _measures(xy, quads)[0]


def _are_spoilt(xy: XY, quads: Ints, least: Floats, most: Floats) -> Bools:
    sines, lengths = _measures(xy, quads)
    return ~((sines >= least) & (lengths <= most))


def _sides(xy: XY, quads: Ints) -> XY:
    corners = xy[quads.T]
    sides: XY = corners[[1, 2, 3, 0]] - corners
    return sides


def _measures(xy: XY, quads: Ints) -> tuple[Floats, Floats]:
    sides = _sides(xy, quads)
    lengths = np.abs(sides)
    sines = (sides[[3, 0, 1, 2]].conj() * sides).imag / (lengths[[3, 0, 1, 2]] * lengths + 1e-300)
    return sines.min(axis=0), lengths.max(axis=0)
