"""OpenStreetMap's conventions: which closed ways are areas, and buildings that are drawn in parts."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...core.base.arrays import where
from ...core.base.vectors import box_of
from ..drawing import Role, Shape
from .features import Feature, Kind, Polylines, boxes_of
from .nesting import covers, nested
from .tags import Tags, has

_PART = "building:part"
_AREA_KEYS = ("building", _PART, "landuse", "amenity", "leisure", "natural")
_LINE_KEYS = ("highway", "railway", "barrier")
_LINE_TAGS = (
    ("area", "no"),
    ("leisure", "track"),
    *(("natural", kind) for kind in ("coastline", "cliff", "tree_row")),
)
_SAMPLES = 12  # along each side of a building, which tells the share that its parts cover to a few percent
_MOSTLY = 0.9  # parts that cover less of a building are only its towers or porches


def is_building(tags: Tags) -> bool:
    return has(tags, "building") or has(tags, _PART)


def with_closed_ways(found: Polylines, features: list[Feature]) -> Polylines:
    """Returns the polylines with each closed way that is tagged as an area made a ring.

    Where a way comes both as a line and as a polygon, as osmium writes it, its tags decide which stays.
    """
    is_way = found.end_where_they_begin() & (np.bincount(found.feature)[found.feature] == 1)
    if not len(lines := where(is_way & (found.kind == Kind.LINE))):
        return found
    kind, is_kept = found.kind.copy(), np.ones(len(is_way), np.bool_)
    boxes = np.hstack(boxes_of(found.points, found.starts[:-1]))
    rings: dict[bytes, list[int]] = {}
    for ring in where(is_way & (kind == Kind.OUTER)).tolist():
        rings.setdefault(boxes[ring].tobytes(), []).append(ring)
    for line in lines.tolist():
        tags = features[found.feature[line]].tags
        same_box = rings.get(boxes[line].tobytes(), ())
        copies = [ring for ring in same_box if features[found.feature[ring]].tags == tags]
        if _is_area(tags):
            kind[line], is_kept[line] = Kind.OUTER, not copies
        elif any(has(tags, key) for key in _LINE_KEYS):
            is_kept[copies] = False
    return replace(found, kind=kind).only(is_kept)


def open_buildings(found: Polylines, features: list[Feature]) -> dict[int, str]:
    """Returns a fault for each building that is an open line, as where the edge of an export cuts it."""
    lines = found.feature[(found.kind == Kind.LINE) & ~found.end_where_they_begin()].tolist()
    cut = [index for index in lines if is_building(features[index].tags)]
    # In other maps, "building" may say which one a corridor is in.
    is_osm = cut and any(feature.tags.get("building") == "yes" for feature in features)
    return dict.fromkeys(cut if is_osm else (), "it is a building whose outline does not close")


def replaced_by_parts(shapes: list[Shape], features: list[Feature]) -> set[Shape]:
    """Returns the buildings that their parts cover. Gives each part without a height its building's."""
    areas = [(shape, features[shape.element or 0].tags) for shape in shapes if shape.role is Role.AREA]
    if not (parts := [shape for shape, tags in areas if has(tags, _PART)]):
        return set()
    buildings = [shape for shape, tags in areas if has(tags, "building") and not has(tags, _PART)]
    steps = (np.arange(_SAMPLES) + 0.5) / _SAMPLES
    grid = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    replaced = set()
    for building, members in nested(parts, buildings):
        low, high = box_of(building.points)
        samples = (low + grid * (high - low)) @ np.array([1, 1j])
        samples = samples[covers(building, samples)]
        own = [parts[member] for member in members]
        if np.any([covers(part, samples) for part in own], axis=0).sum() > _MOSTLY * len(samples):
            replaced.add(building)
        for part in own:
            part.thickness = part.thickness or building.thickness
    return replaced


def _is_area(tags: Tags) -> bool:
    if any(tags.get(key) == value for key, value in _LINE_TAGS):
        return False
    return tags.get("area") == "yes" or any(has(tags, key) for key in _AREA_KEYS)
