"""What a map's coordinates stand for: degrees, Mercator's projection of them, or lengths on a plane."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.base.arrays import Floats, distinct
from ...core.model.wording import how_to_set, option_name
from ..units import METRES
from .epsg import IN_DEGREES, IN_FEET, is_listed
from .features import Feature, Kind, Polylines
from .projection import ECCENTRICITY, from_mercator

UNNAMED = "unnamed"
DEGREE_RANGE = np.array([360.001, 90.001])  # with room for rounding
_NAMES_IN_DEGREES = re.compile(
    r"CRS:?(84|83|27)|^(WGS|NAD|ETRS) ?\d+$|^GCS_|^GEOG|longlat|^ESRI:(104|37)\d\d\d$", re.IGNORECASE
)
_NAMES_OF_WEB_MERCATOR = re.compile(r"(Pseudo|Web).?Mercator|^OSGEO:41001$", re.IGNORECASE)
# The eccentricity of the Earth in each, by its code. Web Mercator has had several codes.
_MERCATORS = {
    **dict.fromkeys((3857, 3785, 900913, 102100, 102113), 0.0),
    **dict.fromkeys((3395, 54004), ECCENTRICITY),
}
_TOWN = 1.0  # degrees: as a length, less than this is too small for a map
_OUTLYING = 10  # outliers are this many times rarer than the rest, and lie this many times further out


@dataclass(frozen=True)
class System:
    """Holds a map's coordinate system, and what the user is to be told of how it was chosen."""

    name: str
    unit: float | None = None  # in metres; None for degrees and Mercator
    mercator: float | None = None  # its eccentricity
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    def unprojected(self, points: Floats) -> Floats:
        """Returns (n, 2) Mercator coordinates as degrees, and any others as they are."""
        return points if self.mercator is None else from_mercator(points, self.mercator)


def named_system(document: Any, features: list[Feature]) -> str:
    """Returns what the "crs" of a file from before RFC 7946 names, if possible as "EPSG:25833".

    It stands at the top of the file or, as PostGIS writes it, in each geometry.
    """
    top = document[0] if isinstance(document, list) and document else document
    holders = top, next((feature.geometry for feature in features if feature.geometry), None)
    crs = next((each["crs"] for each in holders if isinstance(each, dict) and each.get("crs")), None)
    if isinstance(crs, dict):
        crs = crs.get("properties")
    if isinstance(crs, dict):
        crs = crs.get("name") or crs.get("code") or crs.get("href")
    name = str(crs or UNNAMED)[:200]
    if _NAMES_OF_WEB_MERCATOR.search(name):
        return "EPSG:3857"
    # The first code is the horizontal system of a compound one. A version such as 6.6 may precede it.
    code = re.search(r"(?:^|(EPSG|ESRI)\W+(?:[\d.]+[:/])?)(\d{4,6})\b", name, re.IGNORECASE)
    return f"{(code[1] or 'EPSG').upper()}:{code[2]}" if code else name


def system_of(points: Floats, name: str, input_unit: float | None) -> System:
    """Returns the system of (n, 2) positions, from its name, their size, and any unit given in metres."""
    reach, code, setting = abs(points).max(axis=0), _code_of(name), option_name("input_unit")
    are_degrees = _may_be_degrees(name) and (reach <= DEGREE_RANGE).all()
    if input_unit and are_degrees and _is_town(points):
        return System(name, warnings=(f"{setting} does not apply to it, as its coordinates are degrees",))
    if input_unit:
        note = f"its coordinates could be degrees, but are taken as lengths, as {setting} says"
        return System(name, input_unit, notes=(note,) if are_degrees else ())
    if are_degrees:
        return System(name)
    if (reach <= DEGREE_RANGE).all() and _is_town(points):
        warning = f"its coordinates look like degrees, and are read as such, though it names {name}"
        return System(name, warnings=(f"{warning}; if they are lengths, set {setting}",))
    if code in _MERCATORS:
        return System(name, mercator=_MERCATORS[code])
    if is_listed(code, IN_FEET):
        return System(name, METRES["ft"], notes=(f"its coordinates are in {name}, which is in feet",))
    if _may_be_degrees(name) and (reach[::-1] <= DEGREE_RANGE).all():
        warning = (
            f"a latitude of {reach[1]:g} cannot be, so the coordinates are taken as metres; "
            "if they are degrees, swap them: GeoJSON has the longitude first"
        )
        return System(UNNAMED, 1.0, warnings=(warning,))
    name, why = (UNNAMED, "too large for degrees") if _may_be_degrees(name) else (name, f"in {name}")
    advice = f"if they are feet, {how_to_set('input_unit', 'ft')}"
    return System(name, 1.0, notes=(f"its coordinates are {why}, so they are taken as metres; {advice}",))


def stray_features(found: Polylines, name: str) -> dict[int, str]:
    """Returns a fault for each feature that lies outside the range of degrees, if the rest are degrees."""
    excess = np.maximum.reduceat(np.maximum(*(abs(found.points) / DEGREE_RANGE).T), found.starts[:-1])
    strays = distinct(found.feature[excess > 1])
    if not len(strays) or not _may_be_degrees(name):
        return {}
    rest = found.only(~np.isin(found.feature, strays) & (found.kind != Kind.POINT))
    if (sound := len(distinct(rest.feature))) < len(strays):
        return {}
    is_small = np.ptp(rest.points, axis=0).max() < _TOWN
    are_outliers = sound >= _OUTLYING * len(strays) and excess[excess > 1].min() > _OUTLYING
    fault = "it has a position that is no longitude and latitude"
    return dict.fromkeys(strays.tolist(), fault) if is_small or are_outliers else {}


def _is_town(points: Floats) -> bool:
    """Returns whether positions lie close together and far from (0, 0), unlike a small drawing's."""
    return float(np.ptp(points, axis=0).max()) < min(_TOWN, float(abs(points).max()) / _OUTLYING)


def _may_be_degrees(name: str) -> bool:
    return name == UNNAMED or bool(_NAMES_IN_DEGREES.search(name)) or is_listed(_code_of(name), IN_DEGREES)


def _code_of(name: str) -> int:
    """Returns the number in a name such as "EPSG:25833", or 0."""
    return int(code[1]) if (code := re.fullmatch(r"(?:EPSG|ESRI):(\d+)", name)) else 0
