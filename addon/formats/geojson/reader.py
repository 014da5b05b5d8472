"""A GeoJSON file as a drawing in metres: shapes for the rings and for the lines of each feature."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ...core.base.arrays import Bools, Floats, Ints, mirrored, ranges, starts_of
from ...core.base.vectors import in_3d, newell_normals
from ...core.model.wording import counted, option_name
from ..drawing import Drawing, Role, Shape, loose_points, split_by
from ..settings import Host, ImportSettings
from .document import load
from .features import Features, Kind, read_features
from .heights import metres
from .origin import frame_of, locate, named_system, placed


def read(path: Path, settings: ImportSettings, host: Host) -> Drawing:
    found, system = _parsed(path)
    drawing = Drawing([], metres_per_unit=1.0, is_map=True, point_fault=found.point_fault)
    if found.point_features:
        whose = counted(found.point_features, "feature")
        drawing.if_left_out[Role.POINTS] = f"the points of {whose} are left out"
    if lines := len(np.unique(found.feature[found.kind == Kind.LINE])):
        advice = f"give a {option_name('stroke')} width to draw them"
        drawing.if_left_out[Role.LINES] = f"the lines of {counted(lines, 'feature')} are left out; {advice}"
    loose = found.loose_points
    if len(found.points):
        points, starts, closed = _unclosed(found)
        located = locate(points, starts, closed, system, host.map_origins)
        drawing.map_origin, drawing.notes, drawing.warnings = located.origin, located.notes, located.warnings
        drawing.frame = frame_of(located.origin)  # the first map's, so that maps line up at any size
        points = _oriented(located.points, located.starts, found.kind)
        drawing.shapes = list(_shapes(found, points, located.starts, closed, settings.height_from))
        loose = placed(loose, located.origin) if len(loose) else loose
    else:
        drawing.skipped = +Counter({"without geometry": len(found.features) - found.point_features})
    if len(loose):
        drawing.shapes.append(loose_points(loose))
    return drawing


def _parsed(path: Path) -> tuple[Features, str]:
    """Returns the features and their coordinate system. The parsed JSON, which is large, is freed here."""
    document = load(path)
    return read_features(document), named_system(document)


def _unclosed(found: Features) -> tuple[Floats, Ints, Bools]:
    """Returns the polylines without a last point that repeats their first, and which of them are closed."""
    counts, firsts = np.diff(found.starts), found.starts[:-1]
    repeats = (found.points[firsts] == found.points[firsts + counts - 1]).all(axis=1) & (counts > 3)
    counts -= repeats
    return found.points[ranges(firsts, counts)], starts_of(counts), repeats | (found.kind <= Kind.HOLE)


def _oriented(points: Floats, starts: Ints, kind: Ints) -> Floats:
    """Returns the points with outer rings counter-clockwise and holes clockwise, for the non-zero rule."""
    backward = (newell_normals(in_3d(points), starts)[:, 2] < 0) != (kind == Kind.HOLE)
    return points[np.where(backward.repeat(np.diff(starts)), mirrored(starts), np.arange(len(points)))]


def _shapes(
    found: Features, points: Floats, starts: Ints, closed: Bools, height_from: str
) -> Iterator[Shape]:
    """Yields for each feature a shape of its rings and then one of its lines, as far as it has them."""
    key = 2 * found.feature + (found.kind == Kind.LINE)
    for polylines, own_points, own_starts in split_by(key, points, starts, np.arange(len(key))):
        index, are_lines = divmod(key.item(polylines[0]), 2)
        name, properties = found.features[index]
        shape = Shape(own_points, own_starts, name=name, element=index, properties=properties)
        shape.thickness = metres(properties.get(height_from)) if height_from else None
        if are_lines:
            shape.closed, shape.role = closed[polylines], Role.LINES
        yield shape
