"""The features of parsed GeoJSON (RFC 7946), with all their rings and lines in flat arrays."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain, islice
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from ...core.base.arrays import Bools, Floats, Ints, starts_of
from ...core.model.errors import OutlineError
from .document import Broken
from .tags import Tags, tags_of

MAX_FEATURES = 300_000  # each is read in Python, and becomes a shape of its own
_NAME_KEYS = ("name", "NAME", "Name", "title")
_KEYS_SHOWN = 5  # enough to recognise an object by
_FAULTS_SHOWN = 3  # an export that is cut from a larger map may have hundreds
_LARGEST_COORDINATE = 1e12  # far past any place on Earth, even in millimetres


class Kind(IntEnum):
    OUTER = 0
    HOLE = 1
    LINE = 2
    POINT = 3


_Polyline = tuple[list[Any], int, Kind]  # its positions, and the index of its feature


class Feature(NamedTuple):
    name: str
    properties: dict[str, Any]
    tags: Tags
    geometry: Any


@dataclass
class Polylines:
    """Holds the rings, lines and points of features. A point is a polyline of one position."""

    points: Floats  # (n, 2) as in the file, without altitudes
    starts: Ints  # (polylines + 1,) none is empty
    feature: Ints  # (polylines,) rising
    kind: Ints  # (polylines,)

    def only(self, wanted: Bools) -> Polylines:
        """Returns the (polylines,) that are wanted."""
        if wanted.all():
            return self
        counts = np.diff(self.starts)
        points = self.points[wanted.repeat(counts)]
        return Polylines(points, starts_of(counts[wanted]), self.feature[wanted], self.kind[wanted])

    def end_where_they_begin(self) -> Bools:
        """Returns for each polyline whether it has four positions or more, the last of which is the first."""
        repeats: Bools = (self.points[self.starts[:-1]] == self.points[self.starts[1:] - 1]).all(axis=1)
        return repeats & (np.diff(self.starts) > 3)


def boxes_of(points: Floats, firsts: Ints) -> tuple[Floats, Floats]:
    """Returns the lowest and the highest coordinates of each run of points that begins at `firsts`."""
    return np.minimum.reduceat(points, firsts), np.maximum.reduceat(points, firsts)


def read_features(document: Any) -> list[Feature]:
    """Returns the features of a FeatureCollection, a Feature, a bare geometry, or a list of those."""
    members = list(_members(document))
    if len(members) > MAX_FEATURES:
        raise OutlineError(f"it has {len(members):,} features, and the limit is {MAX_FEATURES:,}; split it")
    return [_feature(member, index) for index, member in enumerate(members)]


def read_polylines(features: list[Feature], chosen: Iterable[int]) -> tuple[Polylines, dict[int, str]]:
    """Returns the polylines of the chosen features, and what is wrong with each that is left out."""
    found: list[_Polyline] = []
    faults = {}
    for index in chosen:
        try:
            found += [(line, index, kind) for line, kind in _polylines(features[index].geometry) if line]
        except OutlineError as error:
            faults[index] = error.cause
    while (points := _points([*chain.from_iterable(each[0] for each in found)])) is None:
        for positions, index, _ in found:
            if index not in faults and _points(positions) is None:
                wrong = next(position for position in positions if _points([position]) is None)
                faults[index] = f"expected a position such as [13.4, 52.5], not {_shown(wrong)}"
        found = [each for each in found if each[1] not in faults]
    starts = starts_of(np.array([len(each[0]) for each in found], np.int64))
    feature, kinds = (np.array([each[column] for each in found], np.int64) for column in (1, 2))
    return Polylines(points, starts, feature, kinds), faults


def too_short(found: Polylines) -> dict[int, str]:
    """Returns a fault for each feature in which no ring has three corners, and no line two positions."""
    repeats = (found.points[found.starts[:-1]] == found.points[found.starts[1:] - 1]).all(axis=1)
    fewest = np.where(found.kind <= Kind.HOLE, 3 + repeats, 1 + (found.kind == Kind.LINE))
    is_short = np.diff(found.starts) < fewest
    short = np.setdiff1d(found.feature[is_short], found.feature[~is_short])
    return dict.fromkeys(short.tolist(), "it has too few positions")


def fault_warnings(features: list[Feature], faults: dict[int, str]) -> list[str]:
    """Returns warnings that name the first few features that are left out, and count them all."""
    warnings = []
    for index in sorted(faults)[:_FAULTS_SHOWN]:
        name, label = features[index].name, f"feature {index + 1}"
        label = label if name.lower() == label else f'{label}, "{name}"'
        warnings.append(f"{label}: {faults[index]}; it is left out")
    if len(faults) > _FAULTS_SHOWN:
        warnings.append(f"{len(faults):,} broken features are left out in all")
    return warnings


def _members(document: Any) -> Iterator[Any]:
    tops = document if isinstance(document, list) else [document]
    kinds = [top.get("type") if isinstance(top, dict) else None for top in tops]
    if "Topology" in kinds:
        raise OutlineError("it is TopoJSON, not GeoJSON; convert it first, as with topo2geo")
    if tops and not any(kinds):
        raise OutlineError(f'it is JSON but not GeoJSON: {_shown(tops[0])} has no "type"')
    for top, kind in zip(tops, kinds, strict=True):
        yield from _listed(top.get("features"), '"features"') if kind == "FeatureCollection" else [top]


def _feature(member: Any, index: int) -> Feature:
    if not isinstance(member, dict):
        is_known = member is None or isinstance(member, Broken)
        member = {"geometry": member if is_known else Broken(f"expected a feature, not {_shown(member)}")}
    geometry = member.get("geometry") if "geometry" in member or member.get("type") == "Feature" else member
    properties = member.get("properties")
    if not isinstance(properties, dict):
        properties = {}
    tags = tags_of(properties)
    for name in (*map(tags.get, _NAME_KEYS), member.get("id")):
        if isinstance(name, str | int) and name != "":
            return Feature(str(name), properties, tags, geometry)
    return Feature(f"Feature {index + 1}", properties, tags, geometry)


def _polylines(geometry: Any) -> Iterator[tuple[list[Any], Kind]]:
    """Yields the positions of each ring, line and point."""
    waiting = [geometry]
    while waiting:
        if (geometry := waiting.pop()) is None:
            continue
        if isinstance(geometry, Broken):
            raise OutlineError(geometry.cause)
        if not isinstance(geometry, dict):
            raise OutlineError(f"expected a geometry, not {_shown(geometry)}")
        kind = geometry.get("type")
        if kind == "GeometryCollection":
            waiting += reversed(_listed(geometry.get("geometries"), '"geometries"'))
        elif kind in ("Polygon", "MultiPolygon", "LineString", "MultiLineString", "Point", "MultiPoint"):
            coordinates = _listed(geometry.get("coordinates"), f'the "coordinates" of a {kind}')
            for part in coordinates if kind.startswith("Multi") else [coordinates]:
                if kind.endswith("Point"):
                    yield [part] if part else [], Kind.POINT
                elif kind.endswith("LineString"):
                    yield _listed(part, "a line"), Kind.LINE
                else:
                    for place, ring in enumerate(_listed(part, "a polygon")):
                        yield _listed(ring, "a ring"), Kind.HOLE if place else Kind.OUTER
        else:
            raise OutlineError(f"{_shown(kind)} is not a type of GeoJSON geometry")


def _listed(value: Any, what: str) -> list[Any]:
    if not isinstance(value, list):
        raise OutlineError(f"{what} must be an array, not {_shown(value)}")
    return value


def _points(positions: list[Any]) -> Floats | None:
    """Returns the positions as (n, 2), or None unless each starts with two finite numbers."""
    if not set(map(type, positions)) <= {list}:
        return None
    try:
        points = np.stack([np.fromiter(map(itemgetter(axis), positions), np.float64) for axis in (0, 1)], 1)
    except (IndexError, OverflowError, TypeError, ValueError):
        return None
    return points if (abs(points) <= _LARGEST_COORDINATE).all() else None


def _shown(value: Any) -> str:
    if isinstance(value, dict):  # reprlib would sort all its keys
        value = dict(islice(value.items(), _KEYS_SHOWN))
    return "null" if value is None else reprlib.repr(value)
