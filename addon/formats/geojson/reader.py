"""A GeoJSON file as a drawing in metres: a shape for each feature."""

from __future__ import annotations

from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np

from ...core.base.arrays import Bools, Floats, Ints, changes, mirrored, ranges, starts_of, where
from ...core.base.vectors import in_3d, newell_normals
from ...core.model.wording import counted, option_name
from ..drawing import Drawing, Shape
from ..settings import Host, ImportSettings
from .document import load
from .features import Features, Role, read_features
from .heights import metres, missing_heights
from .origin import frame_of, locate, named_system


def read(path: Path, settings: ImportSettings, host: Host) -> Drawing:
    found, system = _parsed(path, host.keeps_lines)
    drawing = Drawing([], metres_per_unit=1.0)
    lines = len(np.unique(found.feature[found.role == Role.LINE]))
    if found.point_features:
        drawing.warnings.append(f"the points of {counted(found.point_features, 'feature')} are left out")
    if lines and not (host.draws_lines or host.keeps_lines):
        drawing.warnings.append(
            f"the lines of {counted(lines, 'feature')} are left out; "
            f"give a {option_name('stroke')} width to draw them"
        )
    if not len(found.points):
        drawing.skipped = +Counter({"without geometry": len(found.features) - found.point_features})
        return drawing

    points, starts, is_ring = _unclosed(found)
    located = locate(points, starts, is_ring, system, host.map_origins)
    drawing.map_origin, drawing.notes = located.origin, located.notes
    drawing.frame = frame_of(located.origin)  # the first map's, so that maps line up at any size
    drawing.warnings += located.warnings
    points = _oriented(located.points, located.starts, found.role)
    is_drawn = found.role <= (Role.LINE if host.draws_lines else Role.HOLE)
    kept = where(~is_drawn & host.keeps_lines)
    drawing.shapes = _shapes(found, points, located.starts, is_ring, where(is_drawn))
    drawing.parts_overlap = settings.parts == "SHAPE" and not len(kept)  # a line may cross many features
    if key := settings.height_from:
        for shape in drawing.shapes:
            shape.thickness = metres((shape.properties or {}).get(key))
        if lacking := [shape.properties or {} for shape in drawing.shapes if shape.thickness is None]:
            drawing.warnings.append(missing_heights(lacking, len(drawing.shapes), key))
    if host.draws_lines and settings.parts != "SHAPE":
        drawing.shapes = _networks(drawing.shapes)
    if len(kept) and drawing.shapes:
        drawing.shapes.append(_inlay(points, located.starts, is_ring, kept))
    elif len(kept):
        drawing.warnings.append("its lines and points have no polygon to be kept in")
    return drawing


def _parsed(path: Path, keeps_points: bool) -> tuple[Features, str]:
    """In a function of its own, so that the parsed coordinates are freed at once."""
    document = load(path)
    return read_features(document, keeps_points), named_system(document)


def _unclosed(found: Features) -> tuple[Floats, Ints, Bools]:
    """The polylines without a last point that repeats their first, and which of them are closed."""
    counts, firsts = np.diff(found.starts), found.starts[:-1]
    repeats = (found.points[firsts] == found.points[firsts + counts - 1]).all(axis=1) & (counts > 3)
    counts -= repeats
    return found.points[ranges(firsts, counts)], starts_of(counts), repeats | (found.role <= Role.HOLE)


def _oriented(points: Floats, starts: Ints, role: Ints) -> Floats:
    """Outer rings counter-clockwise and holes clockwise, whatever the file has, for the non-zero rule."""
    backward = (newell_normals(in_3d(points), starts)[:, 2] < 0) != (role == Role.HOLE)
    return points[np.where(backward.repeat(np.diff(starts)), mirrored(starts), np.arange(len(points)))]


def _shapes(found: Features, points: Floats, starts: Ints, closed: Bools, drawn: Ints) -> list[Shape]:
    """A shape for each feature among the `drawn` polylines."""
    counts, feature, closed = np.diff(starts)[drawn], found.feature[drawn], closed[drawn]
    points, starts = points[ranges(starts[drawn], counts)], starts_of(counts)
    has_lines = set(feature[found.role[drawn] == Role.LINE].tolist())
    owner, offsets = feature.tolist(), starts.tolist()
    shapes = []
    for first, stop in pairwise([*where(changes(feature)).tolist(), len(feature)]):
        name, properties = found.features[owner[first]]
        shapes.append(
            Shape(
                points[offsets[first] : offsets[stop]],
                starts[first : stop + 1] - offsets[first],
                closed[first:stop] if owner[first] in has_lines else None,
                name=name,
                properties=properties,
            )
        )
    return shapes


def _inlay(points: Floats, starts: Ints, closed: Bools, kept: Ints) -> Shape:
    """The `kept` lines and points. A closed line, as a contour is, fills nothing."""
    counts = np.diff(starts)[kept] + closed[kept]
    source, own_starts = ranges(starts[kept], counts), starts_of(counts)
    source[own_starts[1:][closed[kept]] - 1] = starts[kept][closed[kept]]
    return Shape(points[source], own_starts, np.zeros(len(kept), np.bool_), encloses=False)


def _networks(shapes: list[Shape]) -> list[Shape]:
    """All lines and rings of one height as one shape of line work.

    A road comes as many features, which must be chained, and a border between polygons must be drawn too.
    """
    groups: dict[float | None, list[Shape]] = {}
    for shape in shapes:
        groups.setdefault(shape.thickness, []).append(shape)
    networks = []
    for thickness, group in groups.items():
        counts = [np.diff(shape.starts) for shape in group]
        closed = [
            np.ones(len(shape.starts) - 1, np.bool_) if shape.closed is None else shape.closed
            for shape in group
        ]
        points = np.concatenate([shape.points for shape in group])
        networks.append(
            Shape(points, starts_of(np.concatenate(counts)), np.concatenate(closed), thickness=thickness)
        )
    return networks
