"""The features of parsed GeoJSON (RFC 7946), with all their rings and lines in flat arrays."""

from __future__ import annotations

import reprlib
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain, islice
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from ...core.base.arrays import Floats, Ints, starts_of
from ...core.model.errors import OutlineError

MAX_FEATURES = 300_000  # each is read in Python, and becomes a shape of its own
_NAME_KEYS = ("name", "NAME", "Name", "title")
_KEYS_SHOWN = 5  # enough to recognise an object by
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


@dataclass
class Features:
    features: list[Feature]
    points: Floats  # (n, 2) as in the file, without altitudes
    starts: Ints  # (polylines + 1,) none is empty
    feature: Ints  # (polylines,) rising
    kind: Ints  # (polylines,)
    loose_points: Floats  # (k, 2)
    point_features: int  # how many features have them
    point_fault: str  # what is wrong with one of them, if anything; then there are none


def read_features(document: Any) -> Features:
    """Returns the features of a FeatureCollection, a Feature, a bare geometry, or a list of those."""
    members = list(_members(document))
    if len(members) > MAX_FEATURES:
        raise OutlineError(f"it has {len(members):,} features, and the limit is {MAX_FEATURES:,}; split it")
    features = [_feature(member, index) for index, member in enumerate(members)]
    polylines: list[_Polyline] = []
    loose: list[_Polyline] = []
    for index, member in enumerate(members):
        is_feature = "geometry" in member or member.get("type") == "Feature"
        try:
            for positions, kind in _polylines(member.get("geometry") if is_feature else member):
                if positions:
                    (loose if kind == Kind.POINT else polylines).append((positions, index, kind))
        except OutlineError as error:
            raise OutlineError(f"{_label(features, index)}: {error.cause}") from None
    points = _positions(polylines, features)
    starts = starts_of(np.array([len(each[0]) for each in polylines], np.int64))
    feature, kinds = (np.array([each[column] for each in polylines], np.int64) for column in (1, 2))
    try:
        loose_points, fault = _positions(loose, features), ""
    except OutlineError as error:
        loose_points, fault = points[:0], error.cause
    with_points = {index for _, index, _ in loose}
    return Features(features, points, starts, feature, kinds, loose_points, len(with_points), fault)


def _positions(polylines: list[_Polyline], features: list[Feature]) -> Floats:
    """Returns the (n, 2) positions of the polylines. Refuses the first that is none, naming its feature."""
    if (points := _points([*chain.from_iterable(each[0] for each in polylines)])) is not None:
        return points
    positions, index, _ = next(each for each in polylines if _points(each[0]) is None)
    wrong = _shown(next(position for position in positions if _points([position]) is None))
    raise OutlineError(f"{_label(features, index)}: expected a position such as [13.4, 52.5], not {wrong}")


def _members(document: Any) -> Iterator[dict[str, Any]]:
    for top in document if isinstance(document, list) else [document]:
        kind = top.get("type") if isinstance(top, dict) else None
        if kind == "Topology":
            raise OutlineError("it is TopoJSON, not GeoJSON; convert it first, as with topo2geo")
        if kind is None:
            raise OutlineError(f'it is JSON but not GeoJSON: {_shown(top)} has no "type"')
        for member in _listed(top.get("features"), '"features"') if kind == "FeatureCollection" else [top]:
            if isinstance(member, dict):
                yield member
            elif member is not None:
                raise OutlineError(f"expected a feature, not {_shown(member)}")


def _feature(member: dict[str, Any], index: int) -> Feature:
    properties = member.get("properties")
    if not isinstance(properties, dict):
        properties = {}
    for name in (*map(properties.get, _NAME_KEYS), member.get("id")):
        if isinstance(name, str | int) and name != "":
            return Feature(str(name), properties)
    return Feature(f"Feature {index + 1}", properties)


def _polylines(geometry: Any) -> Iterator[tuple[list[Any], Kind]]:
    """Yields the positions of each ring, line and point."""
    waiting = [geometry]
    while waiting:
        if (geometry := waiting.pop()) is None:
            continue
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


def _label(features: list[Feature], index: int) -> str:
    name, label = features[index].name, f"feature {index + 1}"
    return label if name.lower() == label else f'{label}, "{name}"'


def _shown(value: Any) -> str:
    if isinstance(value, dict):  # reprlib would sort all its keys
        value = dict(islice(value.items(), _KEYS_SHOWN))
    return "null" if value is None else reprlib.repr(value)
