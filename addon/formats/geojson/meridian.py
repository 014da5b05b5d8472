"""Polylines in degrees at the 180th meridian and the poles.

RFC 7946 has every edge run straight in longitude and latitude, so one from 170 to -170 spans 340 degrees.
But many files mean such a *jump* to cross the 180th meridian, and only the polyline's shape tells which.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...core.base.arrays import XY, Bools, Floats, Ints, distinct, owners, ring_successors, starts_of, where
from ...core.base.vectors import ring_areas
from ...core.model.errors import OutlineError
from ...core.model.limits import MAX_POINTS
from .features import boxes_of

# All in degrees.
_LONGEST_EDGE = 1.0  # so short an edge hardly bends when it is projected
_ROUNDING = 1e-3  # how far files miss the 180th meridian and the poles
_SMALL = 15.0  # about the size of Fiji; an outline that is so small if it crosses, does cross
_QUARTER = 90.0  # a longer edge, or a larger box, is taken not to cross
_POLAR = 60.0  # past this latitude a ring may go round the pole in a few long edges


class Unwrapped(NamedTuple):
    """Holds polylines whose longitudes run on past 180 where they cross it, so every edge is straight."""

    degrees: Floats  # (n, 2)
    starts: Ints  # (polylines + 1,)
    closed: Bools  # (polylines,)
    is_hole: Bools  # (polylines,) a hole follows its outer ring
    laps: Floats  # (polylines,) how often each ring goes eastward round a pole

    def subdivided(self) -> tuple[Floats, Ints]:
        """Returns the points and starts with points added along long edges, which a projection bends."""
        degrees, starts, lasts = self.degrees, self.starts, self.starts[1:] - 1
        heads = degrees[ring_successors(starts)]
        heads[lasts, 0] += 360 * self.laps
        steps = np.ceil(np.maximum(*abs(heads - degrees).T) / _LONGEST_EDGE).astype(np.int64).clip(1)
        steps[lasts[~self.closed]] = 1
        firsts = starts_of(steps)
        if firsts[-1] == len(degrees):
            return degrees, starts
        if firsts[-1] > MAX_POINTS:
            raise OutlineError(f"its long edges need {firsts[-1]:,} points, and the limit is {MAX_POINTS:,}")
        edge = owners(steps)
        step, count = (np.arange(len(edge)) - firsts[edge])[:, None], steps[edge, None]
        # Summed symmetrically, so that neighbours which run along one border in opposite directions agree.
        return degrees[edge] * ((count - step) / count) + heads[edge] * (step / count), firsts[starts]

    def spans_the_world(self) -> bool:
        """Returns whether a polyline reaches more than halfway round, other than at or round a pole."""
        west, east = boxes_of(self.degrees[:, 0], self.starts[:-1])
        at_pole = np.maximum.reduceat(abs(self.degrees[:, 1]), self.starts[:-1]) > 90 - _ROUNDING
        return bool(((east - west > 180) & (self.laps == 0) & ~at_pole).any())

    def on_world_map(self) -> tuple[Floats, Ints]:
        """Returns the points and starts with each polygon's middle between -180 and 180.

        One that crosses the 180th meridian stays whole and juts out. A ring round a pole is closed over it.
        """
        degrees, counts = self.degrees.copy(), np.diff(self.starts)
        if len(polar := where(self.laps != 0)):
            pieces = np.split(degrees, np.stack([self.starts[polar], self.starts[polar + 1]], axis=1).ravel())
            pieces[1::2] = map(_closed_over_pole, pieces[1::2], self.laps[polar])
            degrees, counts[polar] = np.concatenate(pieces), [len(ring) for ring in pieces[1::2]]
        middle = np.mean(boxes_of(degrees[:, 0], starts_of(counts)[:-1]), axis=0)
        outer = np.maximum.accumulate(np.arange(len(counts)) * ~self.is_hole)
        degrees[:, 0] -= 360 * np.round((middle - self.is_hole * wrapped(middle[outer])) / 360).repeat(counts)
        return degrees, starts_of(counts)


def wrapped(longitude: Floats) -> Floats:
    """Returns the same longitudes between -180 and 180."""
    return longitude - 360 * np.round(longitude / 360)


def unwrapped(degrees: Floats, starts: Ints, closed: Bools, is_hole: Bools) -> Unwrapped:
    """Returns the polylines with whole turns added after each jump that crosses the 180th meridian."""
    degrees, laps = degrees.copy(), np.zeros(len(closed))
    turns = np.round((degrees[:, 0] - degrees[ring_successors(starts), 0]) / 360)
    turns[starts[1:][~closed] - 1] = 0
    for index in distinct(starts.searchsorted(where(turns != 0), side="right") - 1).tolist():
        own = slice(starts[index], starts[index + 1])
        if _crosses(degrees[own] @ np.array([1, 1j]), closed[index], is_hole[index]):
            degrees[own, 0] += 360 * (turns[own].cumsum() - turns[own])
            laps[index] = turns[own].sum()
    return Unwrapped(degrees, starts, closed, is_hole, laps)


def _crosses(xy: XY, is_ring: bool, is_hole: bool) -> bool:
    """Returns whether a polyline's jumps go the short way round."""
    edges = np.diff(np.append(xy, xy[0]) if is_ring else xy)
    edges = edges[edges != 0]
    is_jump, steps = abs(edges.real) > 180, wrapped(edges.real)
    before, after = np.roll(edges, 1), np.roll(edges, -1)
    runs_along = np.maximum(np.maximum(abs(before.real), abs(after.real)), abs(steps)) < _ROUNDING
    if (is_jump & runs_along & (before.imag * after.imag < 0)).any():
        return False  # down one side of the world's map, across, and up the other
    rings_pole = is_ring and abs(steps.sum()) > 180
    if rings_pole and abs(xy.imag).min() >= _POLAR:
        return True
    if not _ROUNDING < abs(steps).max() <= _QUARTER:
        return False
    if abs(steps[is_jump]).max() <= 2 * abs(steps[~is_jump]).max(initial=0):
        return True  # they are edges like its others, as along a coast
    short = np.append(0, (steps + 1j * edges.imag).cumsum())
    size = max(np.ptp(short.real), np.ptp(short.imag))
    if size <= _SMALL or size > _QUARTER or not is_ring:
        return bool(size <= _SMALL)
    # RFC 7946 has outer rings run counter-clockwise, which a box does in only one of the two readings.
    return bool((ring_areas(short, np.array([0, len(short)]))[0] > 0) != is_hole)


def _closed_over_pole(ring: Floats, laps: float) -> Floats:
    """Returns a ring round a pole, opened where it crosses the 180th meridian nearest to the pole."""
    lap, pole = np.array([360 * laps, 0]), np.copysign(90, ring[:, 1].sum())
    heads = np.vstack([ring[1:], ring[0] + lap])
    sheets = np.floor((np.stack([ring[:, 0], heads[:, 0]]) + 180) / 360)
    edges = where(sheets[0] != sheets[1])
    tails, along = ring[edges], heads[edges] - ring[edges]
    share = (sheets[:, edges].max(axis=0) * 360 - 180 - tails[:, 0]) / along[:, 0]
    crossings = tails + share[:, None] * along
    nearest = (crossings[:, 1] * pole).argmax()
    cut, first = crossings[nearest], edges[nearest] + 1
    return np.vstack(
        [cut, ring[first:], ring[:first] + lap, cut + lap, (cut[0] + lap[0], pole), (cut[0], pole)]
    )
