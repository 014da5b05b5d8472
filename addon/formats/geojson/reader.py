"""A GeoJSON file as a drawing in metres: shapes for the rings and for the lines of each feature."""

from __future__ import annotations

import gc
import math
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from ...core.base.arrays import Bools, Floats, Ints, distinct, mirrored, ranges, starts_of
from ...core.base.vectors import in_3d, newell_normals
from ...core.model.wording import counted, how_to_set, option_name
from ..drawing import Drawing, Role, Shape, loose_points, split_by
from ..limits import File
from ..settings import Host, ImportSettings
from .document import load
from .features import Feature, Kind, Polylines, fault_warnings, read_features, read_polylines, too_short
from .heights import height_of
from .meridian import unwrapped
from .origin import frame_of, on_globe, on_plane, origin_warnings, place_in, placed
from .osm import open_buildings, replaced_by_parts, with_closed_ways
from .syntax import parse_height_sources, parse_place
from .systems import named_system, stray_features, system_of
from .tags import chosen


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Pauses Python's search for cycles, which would go through the growing JSON again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_garbage_collection()
def read(file: File, settings: ImportSettings, host: Host) -> Drawing:
    """Returns the drawing in a GeoJSON file, in metres from its origin."""
    drawing = Drawing([], metres_per_unit=1.0, is_map=True)
    features, found, system_name = _parsed(file, settings, drawing)
    loose, found = found.only(found.kind == Kind.POINT), found.only(found.kind != Kind.POINT)
    drawing.if_left_out = _if_left_out(found, loose)
    if not len(found.points):
        drawing.shapes = [loose_points(loose.points)] if len(loose.points) else []
        return drawing

    system = system_of(found.points, system_name, settings.metres_per_input_unit)
    place = place_in(system, given) if (given := parse_place(settings.map_origin)) else None
    points, starts, closed = _unclosed(found)
    if system.unit:
        located = on_plane(points, starts, system, place, host.map_origins)
    else:
        polylines = unwrapped(system.unprojected(points), starts, closed, found.kind == Kind.HOLE)
        located = on_globe(polylines, place, host.map_origins)
    drawing.notes += [*system.notes, *located.notes]
    drawing.warnings += [*system.warnings, *origin_warnings(located, bool(given), host.map_origins)]
    if given and settings.origin != "KEEP":
        advice = how_to_set("origin", "keep")
        drawing.warnings.append(f"it is moved away from its {option_name('map_origin')}; {advice}")
    drawing.map_origin = located.origin
    drawing.frame = frame_of(located.origin)  # the first map's, so that maps line up at any size

    found.points, found.starts = _oriented(located.points, located.starts, found.kind), located.starts
    drawing.shapes = list(_shapes(features, found, closed, settings))
    if settings.base_from and not _have_any(features, settings.base_from):
        drawing.notes.append(
            f"no feature has {settings.base_from}, which {option_name('base_from')} asks for"
        )
    if settings.height_from and (hidden := replaced_by_parts(drawing.shapes, features)):
        drawing.shapes = [shape for shape in drawing.shapes if shape not in hidden]
        drawing.notes.append(f"parts stand in for the outlines of {counted(len(hidden), 'building')}")
    if len(loose.points):
        drawing.shapes.append(loose_points(placed(system.unprojected(loose.points), located.origin)))
    return drawing


def _parsed(file: File, settings: ImportSettings, drawing: Drawing) -> tuple[list[Feature], Polylines, str]:
    """Returns the features, the polylines of the chosen ones that are not broken, and the `crs` name.

    Adds to the drawing the messages on what is left out, and frees the parsed geometry, which is large.
    """
    document = load(file)
    features = read_features(document)
    system_name = named_system(document, features)
    indices, drawing.notes = chosen([feature.tags for feature in features], settings.where)
    found, faults = read_polylines(features, indices)
    empty = len(indices) - len(faults) - len(distinct(found.feature))
    faults |= too_short(found) | open_buildings(found, features)
    if not settings.metres_per_input_unit:
        faults |= stray_features(found, system_name)
    drawing.warnings = fault_warnings(features, faults)
    drawing.skipped = +Counter({"without geometry": empty, "broken": len(faults)})
    found = with_closed_ways(found.only(~np.isin(found.feature, list(faults))), features)
    return [feature._replace(geometry=None) for feature in features], found, system_name


def _have_any(features: list[Feature], base_from: str) -> bool:
    keys = [source.key for source in parse_height_sources(base_from, "base_from")]
    return any(key in feature.tags for key in keys for feature in features)


def _if_left_out(found: Polylines, loose: Polylines) -> dict[Role, str]:
    """Returns the warnings for a fill that has no use for lines, or for points."""
    warnings = {}
    if points := len(distinct(loose.feature)):
        warnings[Role.POINTS] = f"the points of {counted(points, 'feature')} are left out"
    if lines := len(distinct(found.feature[found.kind == Kind.LINE])):
        advice = f"give a {option_name('line_width')} or a {option_name('stroke')} width to draw them"
        warnings[Role.LINES] = f"the lines of {counted(lines, 'feature')} are left out; {advice}"
    return warnings


def _unclosed(found: Polylines) -> tuple[Floats, Ints, Bools]:
    """Returns the polylines without a last point that repeats their first, and which of them are closed."""
    repeats = found.end_where_they_begin()
    counts = np.diff(found.starts) - repeats
    points = found.points[ranges(found.starts[:-1], counts)]
    return points, starts_of(counts), repeats | (found.kind <= Kind.HOLE)


def _oriented(points: Floats, starts: Ints, kind: Ints) -> Floats:
    """Returns the points with outer rings counter-clockwise and holes clockwise, for the non-zero rule."""
    backward = (newell_normals(in_3d(points), starts)[:, 2] < 0) != (kind == Kind.HOLE)
    return points[np.where(backward.repeat(np.diff(starts)), mirrored(starts), np.arange(len(points)))]


def _shapes(
    features: list[Feature], found: Polylines, closed: Bools, settings: ImportSettings
) -> Iterator[Shape]:
    """Yields for each feature a shape of its rings and then one of its lines, as far as it has them."""
    tops = parse_height_sources(settings.height_from, "height_from")
    floors = parse_height_sources(settings.base_from, "base_from")
    key = 2 * found.feature + (found.kind == Kind.LINE)
    for polylines, points, starts in split_by(key, found.points, found.starts, np.arange(len(key))):
        index, are_lines = divmod(key.item(polylines[0]), 2)
        name, properties, tags, _ = features[index]
        shape = Shape(points, starts, name=name, element=index, properties=properties)
        shape.thickness = height_of(tags, tops)
        shape.floor = height_of(tags, floors, above=-math.inf) or 0.0
        if are_lines:
            shape.closed, shape.role = closed[polylines], Role.LINES
        yield shape
