"""The ways to save points that never uncover anything, each with the area that it adds.

Every move adds counter-clockwise triangles to the rings, so no winding number ever falls. What was
covered stays covered under the non-zero rule, even where rings come to cross, and no move needs a test
against the pixels. This is the plane's case of progressive hulls (Sander et al., "Silhouette Clipping").
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...core.base.arrays import XY, Bools, Floats, Ints, where
from ...core.search.boxes import cells_of, z_order

_PAIRS_TRIED = 12_000  # in one search for bridges; all pairs, once few edges are left
_LEAST_NEIGHBOURS = 4  # however many edges there are, since the very next is mostly of the same ring


class Collapses(NamedTuple):
    """Holds for each edge the one point that can stand in for both its ends."""

    point: XY
    area: Floats  # that is added; infinite where there is no such point
    height: Floats  # of the triangle that is added


class Bridges(NamedTuple):
    """Holds pairs of facing edges, a-b and c-d, that give way to a-d and c-b, which then collapse.

    ---- a      d ----        ---- a ---- d ----
         |      |        =>
    ---- b      c ----        ---- b ---- c ----
    """

    one: Ints  # a
    other: Ints  # c
    one_point: XY  # for a and d
    other_point: XY  # for c and b
    area: Floats


def cross(one: XY, other: XY) -> Floats:
    return one.real * other.imag - one.imag * other.real


def collapses(a: XY, b: XY, c: XY, d: XY, size: complex) -> Collapses:
    """Returns the cheapest point x in an image of this size for which a-x-d covers all that a-b-c-d does.

          x
         . .            b . . x . . . d          a . . . . . c
        b---c          / `.  .  _.-'              `.      .'  `.
       /     `.       a     `c'                     `.b.'       d
      a        d
    both ends convex   one end convex: its edge runs on   a reflex end is dropped
    """
    before, edge, after = b - a, c - b, d - c
    turn_b, turn_c = cross(before, edge), cross(edge, after)
    with np.errstate(divide="ignore", invalid="ignore"):
        # Where the lines a-b and c-d meet, in lengths of those edges: past b, and short of c.
        turn = cross(before, after)
        past_b, short_of_c = turn_c / turn, turn_b / turn
        meeting = b + past_b * before
        # A meeting on the image's border must not be lost to rounding.
        inside = meeting.real.clip(0, size.real) + 1j * meeting.imag.clip(0, size.imag)
        meets = (
            (past_b * turn_b > 0) & (np.minimum(past_b, short_of_c) >= -1) & (abs(inside - meeting) < 1e-9)
        )
        doubled = np.array(
            [
                np.where(turn_b <= 0, -turn_b, np.inf),
                np.where(turn_c <= 0, -turn_c, np.inf),
                np.where(meets, past_b * turn_b, np.inf),
            ]
        )
    best, least = doubled.argmin(axis=0), doubled.min(axis=0)
    base = abs(best.choose([c - a, d - b, edge]))
    return Collapses(best.choose([c, b, inside]), least / 2, least / np.maximum(base, 1e-9))


def bridges(xy: XY, before: Ints, after: Ints, ring: Ints, in_hole: Bools, size: complex) -> Bridges:
    """Returns the bridges between near edges of different rings. All arrays have a value per point."""
    one, other = _near_pairs((xy + xy[after]) / 2)
    apart = where((ring[one] != ring[other]) & ~(in_hole[one] & in_hole[other]))
    one, other = one[apart], other[apart]
    a, b, c, d = xy[one], xy[after[one]], xy[other], xy[after[other]]
    # The quad a-d-c-b is simple and counter-clockwise if a diagonal cuts it into two such triangles.
    halves = np.array(
        [[cross(d - a, c - a), cross(c - a, b - a)], [cross(c - d, b - d), cross(b - d, a - d)]]
    )
    facing = where((halves >= 0).all(axis=1).any(axis=0))
    one, other = one[facing], other[facing]
    a, b, c, d = (each[facing] for each in (a, b, c, d))
    first = collapses(xy[before[one]], a, d, xy[after[after[other]]], size)
    second = collapses(xy[before[other]], c, b, xy[after[after[one]]], size)
    return Bridges(one, other, first.point, second.point, cross(c - a, b - d) / 2 + first.area + second.area)


def _near_pairs(xy: XY) -> tuple[Ints, Ints]:
    """Returns each point paired with the next few along a Z-order curve."""
    order = z_order(cells_of(xy)).argsort(kind="stable")
    steps = np.arange(1, min(max(_PAIRS_TRIED // len(xy), _LEAST_NEIGHBOURS), len(xy) // 2) + 1)
    return order.repeat(len(steps)), order.take(np.arange(len(xy))[:, None] + steps, mode="wrap").ravel()
