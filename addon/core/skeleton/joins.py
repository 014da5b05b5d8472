r"""How the turn at a reflex corner is shared out between a mitre and the steps that round it.

A mitre turns by 120 degrees at most. The rest of a sharper turn is rounded beside it, so that a single valley
still runs out of the corner. Where a stroke joins a stem, it is rounded on the stroke's side alone, and the
stem's slope stays flat.

    stem |   / /
         |  / /       The stem's edge goes on in line past the junction,
         |/  /        at the next reflex corner.
            /
         |
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..base.arrays import XY, Floats, Ints, grouped_order, inverse, owners, ranges, where
from ..base.shortcuts import polar
from ..model.limits import CORNER

SHARPEST = math.radians(120)  # past this turn, a mitre reaches over twice the depth
_ROUND_STEP = math.radians(15.001)  # a mitre of this turn strays from the circle by under 1%
_ROUNDING = math.radians(0.001)  # by which a corner that was drawn at a limit may pass it
_IN_LINE = math.cos(math.radians(20))  # a curved stem turns by less across a junction
_GENTLEST = math.radians(10)  # of the corner across a junction; most points of a curve turn by less
_WIDEST = 4  # mean widths of the strokes; a corner that is further off belongs to another junction
_CANDIDATES = 24  # corners to either side in x, which is a letter's width on a page of ten lines
_LONGER = 2  # times the length of the other edge; the two sides of a fork differ by less


class Chords(NamedTuple):
    """Holds the edges of the thinned rims, each with the corner at its origin."""

    origin: XY
    along: XY  # of length 1
    length: Floats
    turn: Floats  # from the preceding one; negative at a reflex corner
    preceding: Ints
    patch: Ints


def joins(chords: Chords, mitre: Floats) -> tuple[Ints, Floats, Floats]:
    """Returns for each slab its chord, its share of the corner's turn, and the turn that is left after it.

    A reflex corner is mitred by up to `mitre`, and rounded for the rest.
    """
    turn = chords.turn
    is_split = -turn > np.maximum(mitre + _ROUNDING, _ROUND_STEP)
    is_round = is_split & (mitre <= _ROUND_STEP)
    middle, share = turn.copy(), np.zeros(len(turn))
    if len(sharp := where(is_split & ~is_round)):
        middle[sharp], share[sharp] = -mitre[sharp], _share_before(chords, sharp)
    first, last = (turn - middle) * share, (turn - middle) * (1 - share)
    turns = np.stack([first, middle, last], axis=1).ravel()
    later = np.stack([middle + last, last, np.zeros(len(turn))], axis=1).ravel()
    counts = np.ceil(-turns / mitre.clip(_ROUND_STEP, CORNER).repeat(3)).astype(np.int64)
    counts[1::3] = np.where(is_round, counts[1::3], 1)
    third = owners(counts)
    each = turns[third] / counts[third]
    return third // 3, each, later[third] - each * ranges(1 - counts, counts)


def _share_before(chords: Chords, corner: Ints) -> Floats:
    """Returns how much of each corner's rounding comes before its mitre: none if a stem arrives there.

    The stem is the edge that goes on in line across the narrower junction, or else the far longer one.
    """
    origin, along, length, turn, preceding, patch = chords
    reflex = where(turn < -_GENTLEST)
    reflex = reflex[grouped_order(patch[reflex], origin[reflex].real)]
    place = inverse(reflex, len(turn))[corner, None] + np.arange(-_CANDIDATES, _CANDIDATES + 1)
    other, own = reflex[place.clip(0, len(reflex) - 1)], corner[:, None]
    distance, direction = polar(origin[other] - origin[own])
    twice_area = np.bincount(patch, (origin.conj() * along).imag * length)
    width = twice_area[patch[own]] / np.bincount(patch, length)[patch[own]]
    is_near = (patch[other] == patch[own]) & (distance > 0) & (distance < _WIDEST * width)

    def junction(heading: XY, beyond: XY) -> Floats:
        """Returns the distance to the nearest corner at which the rim goes on along `heading`."""
        cosine = np.minimum((direction * heading.conj()).real, (beyond * heading.conj()).real)
        # Both edges of a very sharp corner may find the same one, and the better aligned is the stem.
        nearest: Floats = np.where(is_near & (cosine > _IN_LINE), distance * (2 - cosine), np.inf).min(axis=1)
        return nearest

    arriving = junction(along[preceding[own]], along[other])
    leaving = junction(-along[own], -along[preceding[other]])
    before, after = length[preceding[corner]], length[corner]
    by_length = np.where(before > _LONGER * after, 0, np.where(after > _LONGER * before, 1, 0.5))
    return np.where(arriving == leaving, by_length, leaving < arriving)
