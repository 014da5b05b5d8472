"""Which coordinates a map has, and the origin that it is laid out from: its own or an earlier map's."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...core.base.arrays import Bools, Floats, Ints
from ..drawing import MapOrigin
from .projection import EQUATOR_RADIUS, azimuthal_equidistant, centre_of, equirectangular, subdivided

_LOCAL, _WORLD, _UNNAMED = "azimuthal equidistant", "equirectangular", "unnamed"
# EPSG numbers its systems in degrees from 4000 to 4999, but for a few recent national ones.
_IN_DEGREES = re.compile(r"CRS:?(84|83|27)|WGS ?84$|^EPSG:(4\d\d\d|6318|6668|6706|7844)$", re.IGNORECASE)
_SIDES = ("west", "south", "east", "north")
_DEGREE_RANGE = (360.001, 90.001)  # with room for rounding
_WIDEST_LOCAL = np.radians(120) * EQUATOR_RADIUS  # a radius; further out, shapes are smeared round the rim
_WIDEST_GAP = 500e3  # metres between maps that line up; at this distance float32 still holds 3 cm


@dataclass
class Located:
    points: Floats  # (n, 2) metres from the origin
    starts: Ints  # (polylines + 1,)
    origin: MapOrigin
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def named_system(document: Any) -> str:
    """Returns what the "crs" of a file from before RFC 7946 names, if possible as "EPSG:25833", or ""."""
    crs = document.get("crs") if isinstance(document, dict) else None
    if isinstance(crs, dict):
        crs = crs.get("properties")
    if isinstance(crs, dict):
        crs = crs.get("name") or crs.get("code") or crs.get("href")
    name = str(crs or "")[:200]
    code = re.search(r"(?:^|EPSG.*\D)(\d{4,6})\D*$", name, re.IGNORECASE)
    return f"EPSG:{code[1]}" if code else name


def locate(
    points: Floats, starts: Ints, is_ring: Bools, system: str, earlier: Sequence[MapOrigin]
) -> Located:
    """Returns the polylines as metres from the origin of a near earlier map, or else from their own."""
    reach = abs(points).max(axis=0)
    may_be_degrees = not system or _IN_DEGREES.search(system)
    if may_be_degrees and (reach <= _DEGREE_RANGE).all():
        located = _projected(points, starts, is_ring, earlier)
    else:
        located = _recentred(points, starts, _UNNAMED if may_be_degrees else system, earlier)
        if may_be_degrees and (reach[::-1] <= _DEGREE_RANGE).all():
            located.warnings.append(
                f"a latitude of {reach[1]:g} cannot be, so the coordinates are taken as metres; "
                "if they are degrees, swap them: GeoJSON has the longitude first"
            )
        else:
            why = "are too large for degrees" if may_be_degrees else f"are in {system}"
            located.notes.append(f"its coordinates {why}, so they are kept as they are and taken as metres")
    if earlier and located.origin not in earlier:
        located.warnings.append(
            "it does not line up with the earlier map, which is far away or in other coordinates; "
            "it has an origin of its own"
        )
    return located


def placed(points: Floats, origin: MapOrigin) -> Floats:
    """Returns (k, 2) points in the file's coordinates as metres from the origin."""
    if "x" in origin:
        return points - np.array([origin["x"], origin["y"]], np.float64)
    if origin["projection"] == _LOCAL:
        return azimuthal_equidistant(points, np.array([origin["longitude"], origin["latitude"]]))
    return equirectangular(points, np.arange(len(points) + 1), np.zeros(len(points), np.bool_))[0]


def frame_of(origin: MapOrigin) -> Floats:
    """Returns the (2, 2) box of the first map that had this origin, in metres from it."""
    return np.array([origin[side] for side in _SIDES], np.float64).reshape(2, 2)


def _recentred(points: Floats, starts: Ints, system: str, earlier: Sequence[MapOrigin]) -> Located:
    for origin in earlier:
        if "x" in origin and (origin["crs"] == system or _UNNAMED in (origin["crs"], system)):
            moved = placed(points, origin)
            if _is_near(moved, origin):
                return Located(moved, starts, origin)
    x, y = ((points.min(axis=0) + points.max(axis=0)) / 2).tolist()
    moved = points - (x, y)
    return Located(moved, starts, {"crs": system, "x": x, "y": y, **_extent(moved)})


def _projected(degrees: Floats, starts: Ints, is_ring: Bools, earlier: Sequence[MapOrigin]) -> Located:
    world: MapOrigin | None = None
    fine, fine_starts = subdivided(degrees, starts, is_ring)
    for origin in earlier:
        if origin.get("projection") == _WORLD:
            world = origin
            break
        if origin.get("projection") == _LOCAL:
            points = placed(fine, origin)
            if _is_near(points, origin) and _is_local(fine, points):
                return Located(points, fine_starts, origin)
    else:
        centre = centre_of(fine)
        points = azimuthal_equidistant(fine, centre)
        if _is_local(fine, points):
            longitude, latitude = centre.tolist()
            own: MapOrigin = {"projection": _LOCAL, "longitude": longitude, "latitude": latitude}
            return Located(points, fine_starts, {**own, **_extent(points)})
    note = "it is laid out as a map of the world, on which widths are true only at the equator"
    points, starts = equirectangular(degrees, starts, is_ring)
    world = world or {"projection": _WORLD, "longitude": 0.0, "latitude": 0.0, **_extent(points)}
    return Located(points, starts, world, notes=[note])


def _is_near(points: Floats, origin: MapOrigin) -> bool:
    """Returns whether the box round the points comes near the map that has this origin."""
    low, high = frame_of(origin)
    return bool(np.maximum(points.min(axis=0) - high, low - points.max(axis=0)).max() <= _WIDEST_GAP)


def _extent(points: Floats) -> dict[str, float]:
    return dict(zip(_SIDES, [*points.min(axis=0).tolist(), *points.max(axis=0).tolist()], strict=True))


def _is_local(degrees: Floats, points: Floats) -> bool:
    """Returns whether positions, which project to the points, avoid the far side and one of the poles."""
    return bool(np.hypot(*points.T).max() <= _WIDEST_LOCAL and np.ptp(degrees[:, 1]) < 170)
