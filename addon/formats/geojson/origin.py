"""The origin that a map is laid out from: the place that is asked for, an earlier map's, or its own."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from ...core.base.arrays import Floats, Ints
from ...core.base.vectors import box_of
from ...core.model.errors import OutlineError
from ...core.model.wording import option_name
from ..drawing import MapOrigin
from .meridian import Unwrapped
from .projection import EQUATOR_RADIUS, azimuthal_equidistant, centre_of, equirectangular
from .systems import DEGREE_RANGE, UNNAMED, System

_LOCAL, _WORLD = "azimuthal equidistant", "equirectangular"
_SIDES = ("west", "south", "east", "north")
_WIDEST_LOCAL = np.radians(120) * EQUATOR_RADIUS  # a radius; further out, shapes are smeared round the rim
_WIDEST_GAP = 500e3  # metres between maps that line up; at this distance float32 still holds 3 cm


@dataclass
class Located:
    """Holds a map's polylines in metres, and the origin that they are measured from."""

    points: Floats  # (n, 2) metres from the origin
    starts: Ints  # (polylines + 1,)
    origin: MapOrigin
    notes: list[str] = field(default_factory=list)


def on_plane(
    points: Floats, starts: Ints, system: System, place: Floats | None, earlier: Sequence[MapOrigin]
) -> Located:
    """Returns projected polylines as metres from the (2,) place, a near earlier origin or their middle."""
    for origin in _with_place(earlier, place, "x", "y"):
        is_alike = origin["crs"] == system.name or UNNAMED in (origin["crs"], system.name)
        if is_alike and origin.get("unit", 1.0) == system.unit:
            moved = placed(points, origin)
            if place is not None or _is_near(moved, origin):
                return Located(moved, starts, origin)
    x, y = (box_of(points).mean(axis=0) if place is None else place).tolist()
    own: MapOrigin = {"crs": system.name, "x": x, "y": y, "unit": system.unit or 1.0}
    moved = placed(points, own)
    return Located(moved, starts, _framed(own, moved))


def on_globe(polylines: Unwrapped, place: Floats | None, earlier: Sequence[MapOrigin]) -> Located:
    """Returns polylines in degrees as metres from the (2,) place, a near earlier origin or their middle."""
    origins = list(_with_place(earlier, place, "longitude", "latitude"))
    world = next((origin for origin in origins if origin["projection"] == _WORLD), None)
    if not polylines.spans_the_world() and np.ptp(polylines.degrees[:, 1]) < 170:  # not from pole to pole
        degrees, starts = polylines.subdivided()
        for origin in (origin for origin in origins if origin["projection"] == _LOCAL):
            points = placed(degrees, origin)
            if _is_local(points) and (place is not None or _is_near(points, origin)):
                return Located(points, starts, origin)
        own = _at(_LOCAL, centre_of(degrees) if place is None else place)
        if not world and _is_local(points := placed(degrees, own)):
            return Located(points, starts, _framed(own, points))
    degrees, starts = polylines.on_world_map()
    own = _at(_WORLD, np.zeros(2) if place is None else place)
    points = placed(degrees, world or own)
    note = "it is laid out as a map of the world, on which widths are true only at the equator"
    return Located(points, starts, world or _framed(own, points), [note])


def place_in(system: System, given: tuple[float, float]) -> Floats:
    """Returns the (2,) place of `map_origin` in a map's unprojected coordinates. Mercator takes both."""
    place = np.array(given)
    if system.unit or (abs(place) <= DEGREE_RANGE).all():
        return place
    if system.mercator is None:
        raise OutlineError(
            f"it is in degrees, so {option_name('map_origin')} must be a longitude and then a latitude, "
            f"not {given[0]:g},{given[1]:g}"
        )
    return system.unprojected(place[None]).ravel()


def origin_warnings(located: Located, is_given: bool, earlier: Sequence[MapOrigin]) -> Iterator[str]:
    """Yields a warning if the map does not lie where it was likely meant to."""
    low, high = box_of(located.points)
    gap = np.maximum(low, -high).max()
    if is_given and gap > max(_WIDEST_GAP, 10 * (high - low).max()):
        yield (
            f"it lies {gap / 1000:,.0f} km from {option_name('map_origin')}, which blurs its details; "
            "give LON,LAT in that order, or X,Y for a projected file"
        )
    if not is_given and earlier and located.origin not in earlier:
        yield (
            "it does not line up with the earlier map, which is far away or in other coordinates; "
            "it has an origin of its own"
        )


def placed(points: Floats, origin: MapOrigin) -> Floats:
    """Returns (k, 2) points in the map's unprojected coordinates as metres from the origin."""
    if "x" in origin:
        return (points - np.array([origin["x"], origin["y"]], np.float64)) * float(origin.get("unit", 1.0))
    project = azimuthal_equidistant if origin["projection"] == _LOCAL else equirectangular
    return project(points, np.array([origin["longitude"], origin["latitude"]]))


def frame_of(origin: MapOrigin) -> Floats:
    """Returns the (2, 2) box of the first map that had this origin, in metres from it."""
    return np.array([origin[side] for side in _SIDES], np.float64).reshape(2, 2)


def _with_place(origins: Sequence[MapOrigin], place: Floats | None, *keys: str) -> Iterator[MapOrigin]:
    """Yields the origins that have these two coordinates, and have them at the place if there is one."""
    for origin in origins:
        if keys[0] in origin and (place is None or [origin[key] for key in keys] == place.tolist()):
            yield origin


def _at(projection: str, place: Floats) -> MapOrigin:
    return {"projection": projection, "longitude": place.item(0), "latitude": place.item(1)}


def _framed(origin: MapOrigin, points: Floats) -> MapOrigin:
    return {**origin, **dict(zip(_SIDES, box_of(points).ravel().tolist(), strict=True))}


def _is_near(points: Floats, origin: MapOrigin) -> bool:
    """Returns whether the box round the points comes near the map that has this origin."""
    low, high = frame_of(origin)
    return bool(np.maximum(points.min(axis=0) - high, low - points.max(axis=0)).max() <= _WIDEST_GAP)


def _is_local(points: Floats) -> bool:
    """Returns whether points in the azimuthal projection avoid the far side of the globe."""
    return bool(np.hypot(*points.T).max() <= _WIDEST_LOCAL)
