"""Longitude and latitude, in degrees on WGS 84, into metres east and north of an origin."""

from __future__ import annotations

import numpy as np

from ...core.base.arrays import Floats
from .meridian import wrapped

EQUATOR_RADIUS = 6_378_137.0
_ECCENTRICITY_SQUARED = 6.69437999014e-3
ECCENTRICITY: float = _ECCENTRICITY_SQUARED**0.5
_MERCATOR_ROUNDS = 5  # each gains two digits, and the first guess is 20 km off
_COMPACT = 20.0  # degrees: about a large country, whose box still has a meaningful middle


def centre_of(degrees: Floats) -> Floats:
    """Returns the middle of the box round (n, 2) positions, which may lie across the 180th meridian.

    If they are spread widely it is their mean, so that a few far islands do not tilt the mainland.
    """
    offsets = np.stack([wrapped(degrees[:, 0] - degrees[0, 0]), degrees[:, 1] - degrees[0, 1]], axis=1)
    if np.ptp(offsets, axis=0).max() <= _COMPACT:
        longitude, latitude = degrees[0] + (offsets.min(axis=0) + offsets.max(axis=0)) / 2
        return np.array([wrapped(longitude), latitude])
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


def equirectangular(degrees: Floats, origin: Floats) -> Floats:
    """Returns the positions on a map of the world: (n, 2) metres from the origin, as along the equator."""
    return np.radians(degrees - origin) * EQUATOR_RADIUS


def from_mercator(points: Floats, eccentricity: float) -> Floats:
    """Returns (n, 2) metres in Mercator's projection as degrees. Web Mercator has the eccentricity 0."""
    longitude, northing = points.T / EQUATOR_RADIUS
    sine = np.tanh(northing)
    for _ in range(_MERCATOR_ROUNDS if eccentricity else 0):
        sine = np.tanh(northing + eccentricity * np.arctanh(eccentricity * sine))
    return np.degrees(np.stack([longitude, np.arcsin(sine)], axis=1))


def _verticals(degrees: Floats) -> Floats:
    longitude, latitude = np.radians(degrees).T
    radius = np.cos(latitude)
    return np.stack([radius * np.cos(longitude), radius * np.sin(longitude), np.sin(latitude)], 1)


def _earth_centred(degrees: Floats) -> Floats:
    verticals = _verticals(degrees)
    radius = EQUATOR_RADIUS / np.sqrt(1 - _ECCENTRICITY_SQUARED * verticals[:, 2:] ** 2)
    return radius * verticals * (1, 1, 1 - _ECCENTRICITY_SQUARED)
