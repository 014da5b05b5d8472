"""Longitude and latitude, in degrees on WGS 84, into metres east and north of an origin."""

from __future__ import annotations

import numpy as np

from ...core.base.arrays import Bools, Floats, Ints, owners, ring_successors, starts_of, where
from ...core.model.errors import OutlineError
from ...core.model.limits import MAX_POINTS

EQUATOR_RADIUS = 6_378_137.0
_ECCENTRICITY_SQUARED = 6.69437999014e-3
_LONGEST_EDGE = 1.0  # degrees: so short an edge hardly bends when it is projected
_COMPACT = 20.0  # degrees: about a large country, whose box still has a meaningful middle


def centre_of(degrees: Floats) -> Floats:
    """Returns the middle of the box round (n, 2) positions, which may lie across the 180th meridian.

    If they are spread widely it is their mean, so that a few far islands do not tilt the mainland.
    """
    offsets = np.stack([_wrapped(degrees[:, 0] - degrees[0, 0]), degrees[:, 1] - degrees[0, 1]], axis=1)
    if np.ptp(offsets, axis=0).max() <= _COMPACT:
        longitude, latitude = degrees[0] + (offsets.min(axis=0) + offsets.max(axis=0)) / 2
        return np.array([_wrapped(longitude), latitude])
    x, y, z = _verticals(degrees).mean(axis=0)
    return np.degrees([np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))])


def azimuthal_equidistant(degrees: Floats, origin: Floats) -> Floats:
    """Returns the positions as (n, 2) metres, true in distance and direction from the origin (2,).

    The way to each point is measured on the circle that fits the ellipsoid at the origin, in that direction.
    """
    longitude, latitude = np.radians(origin)
    (up,), east = _verticals(origin[None]), np.array([-np.sin(longitude), np.cos(longitude), 0.0])
    chords = _earth_centred(degrees) - _earth_centred(origin[None])
    x, y, z = ((chords * axis).sum(axis=1) for axis in (east, np.cross(up, east), up))
    bearing = np.arctan2(x, y)
    squash = 1 - _ECCENTRICITY_SQUARED * np.sin(latitude) ** 2
    east_radius = EQUATOR_RADIUS / np.sqrt(squash)
    north_radius = east_radius * (1 - _ECCENTRICITY_SQUARED) / squash
    radius = 1 / (np.sin(bearing) ** 2 / east_radius + np.cos(bearing) ** 2 / north_radius)  # Euler's formula
    distance = radius * np.arctan2(np.hypot(x, y), radius + z)
    return np.stack([distance * np.sin(bearing), distance * np.cos(bearing)], axis=1)


def equirectangular(degrees: Floats, starts: Ints, is_ring: Bools) -> tuple[Floats, Ints]:
    """Returns the points and starts of polylines on a map of the world, in metres as along the equator.

    One that crosses the 180th meridian stays whole and juts out. A ring round a pole is closed over it.
    """
    counts, firsts, lasts = np.diff(starts), starts[:-1], starts[1:] - 1
    turns = _turns(degrees, starts)
    passed = turns.cumsum() - turns
    longitude = degrees[:, 0] + 360 * (passed - passed[firsts].repeat(counts))
    longitude -= 360 * np.round(np.add.reduceat(longitude, firsts) / counts / 360).repeat(counts)
    laps = np.add.reduceat(turns, firsts) * is_ring
    polar = where(laps != 0)
    begin, end = longitude[firsts[polar]], longitude[firsts[polar]] + 360 * laps[polar]
    pole = np.copysign(90, np.add.reduceat(degrees[:, 1], firsts)[polar])
    over_pole = np.array([[end, degrees[firsts[polar], 1]], [end, pole], [begin, pole]]).transpose(2, 0, 1)
    points = np.stack([longitude, degrees[:, 1]], axis=1)
    points = np.insert(points, (lasts[polar] + 1).repeat(3), over_pole.reshape(-1, 2), axis=0)
    return np.radians(points) * EQUATOR_RADIUS, starts_of(counts + 3 * (laps != 0))


def subdivided(degrees: Floats, starts: Ints, is_ring: Bools) -> tuple[Floats, Ints]:
    """Returns the polylines with points added along their long edges, which are straight only in degrees."""
    heads = degrees[ring_successors(starts)]
    heads[:, 0] += 360 * _turns(degrees, starts)
    steps = np.ceil(abs(heads - degrees).max(axis=1) / _LONGEST_EDGE).astype(np.int64).clip(1)
    steps[starts[1:][~is_ring] - 1] = 1
    firsts = starts_of(steps)
    if firsts[-1] == len(degrees):
        return degrees, starts
    if firsts[-1] > MAX_POINTS:
        raise OutlineError(f"its long edges need {firsts[-1]:,} points, and the limit is {MAX_POINTS:,}")
    edge = owners(steps)
    step, count = (np.arange(len(edge)) - firsts[edge])[:, None], steps[edge, None]
    # Summed symmetrically, so that neighbours which run along one border in opposite directions agree.
    return degrees[edge] * ((count - step) / count) + heads[edge] * (step / count), firsts[starts]


def _turns(degrees: Floats, starts: Ints) -> Floats:
    """Returns the whole turns to add to each edge's end so that it goes the short way round."""
    (longitude, latitude), counts, after = degrees.T, np.diff(starts), ring_successors(starts)
    turns: Floats = np.round((longitude - longitude[after]) / 360)
    # The top and bottom of a world map, and of a box from -180 to 180, do go the long way.
    turns[(abs(latitude) == 90) & (latitude == latitude[after])] = 0
    turns[np.logical_and.reduceat(abs(longitude) == 180, starts[:-1]).repeat(counts)] = 0
    return turns


def _wrapped(longitude: Floats) -> Floats:
    return longitude - 360 * np.round(longitude / 360)


def _verticals(degrees: Floats) -> Floats:
    longitude, latitude = np.radians(degrees).T
    radius = np.cos(latitude)
    return np.stack([radius * np.cos(longitude), radius * np.sin(longitude), np.sin(latitude)], 1)


def _earth_centred(degrees: Floats) -> Floats:
    verticals = _verticals(degrees)
    radius = EQUATOR_RADIUS / np.sqrt(1 - _ECCENTRICITY_SQUARED * verticals[:, 2:] ** 2)
    return radius * verticals * (1, 1, 1 - _ECCENTRICITY_SQUARED)
