"""A map's features as they are to be filled: with their heights checked, and lines as bands or networks."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..core.base.arrays import ranges, starts_of
from ..core.model.errors import OutlineError
from ..core.model.options import Options
from ..core.model.wording import counted, format_at_least, format_length, how_to_set, option_name
from ..formats.drawing import Drawing, Role, Shape, grouped_by, merged
from ..formats.geojson.heights import missing_heights
from ..formats.geojson.nesting import nested
from ..formats.geojson.osm import is_building
from ..formats.geojson.syntax import parse_height_sources
from ..formats.geojson.tags import has, tags_of
from ..formats.settings import ImportSettings
from .bands import bands_of

_LARGER = 1.2  # times as wide as what it swallows; any less is a second outline of the same thing
_THINNEST = 2.0**-19  # of the map's reach: a few steps of the grid that its points are snapped to


def as_features(
    drawing: Drawing, options: Options, settings: ImportSettings, metres_per_unit: float
) -> Drawing:
    """Returns the map with the features to draw, and one last shape of what is only kept in them."""
    draws_lines, is_apart = bool(options.stroke or settings.line_width), settings.parts == "SHAPE"
    areas = [shape for shape in drawing.shapes if shape.role is Role.AREA]
    lines = [shape for shape in drawing.shapes if shape.role is Role.LINES and draws_lines]
    keeps = {Role.AREA: False, Role.LINES: options.keep_lines and not options.stroke, Role.POINTS: True}
    kept = [shape for shape in drawing.shapes if keeps[shape.role]]
    if drawing.frame is None or not (areas or lines):
        lost = ["its lines and points have no polygon to be kept in"] if kept else []
        return replace(drawing, shapes=[], warnings=drawing.warnings + lost)

    scale = settings.placement.fit(drawing.frame, 1 / metres_per_unit)[1]
    thickness, warnings = options.thickness / scale, [*drawing.warnings]
    if settings.height_from:  # roads beside buildings are not expected to have one
        warnings += _missing_heights(areas + lines if options.stroke else areas or lines, settings)
    if options.base:  # nothing starts below the plate
        for shape in areas + lines:
            shape.floor = max(shape.floor, 0.0)
    warnings += _raise_tops(areas + lines, thickness)
    if not is_apart and not options.stroke:
        warnings += _swallowed(areas, lines, thickness)
    if settings.line_width and lines:
        _check_width(settings.line_width, float(abs(drawing.frame).max()) * scale)
        lines = bands_of(lines if is_apart else _networks(lines), settings.line_width / scale, options.join)
    drawn = areas + lines
    if is_apart:
        drawn = [merged(group) for group in grouped_by(sorted(drawn, key=_element), _element)]
    elif options.stroke and not settings.line_width:  # so that borders between polygons are drawn too
        drawn = _networks(drawn)
    if kept:
        drawn.append(_opened(merged(kept)))
    # A kept line may cross many features, which are then cut from one mesh.
    return replace(drawing, shapes=drawn, warnings=warnings, parts_overlap=is_apart and not kept)


def _element(shape: Shape) -> int:
    return shape.element or 0


def _networks(shapes: list[Shape]) -> list[Shape]:
    """Returns a shape of line work for each level, as a road comes as many features that must be chained."""
    groups = map(merged, grouped_by(shapes, lambda shape: (shape.thickness, shape.floor)))
    return [Shape(s.points, s.starts, s.are_closed(), thickness=s.thickness, floor=s.floor) for s in groups]


def _missing_heights(shapes: list[Shape], settings: ImportSettings) -> Iterator[str]:
    if lacking := {shape.element: tags_of(shape.properties) for shape in shapes if shape.thickness is None}:
        sources = parse_height_sources(settings.height_from, "height_from")
        yield missing_heights([*lacking.values()], len({shape.element for shape in shapes}), sources)


def _raise_tops(shapes: list[Shape], thickness: float) -> list[str]:
    """Gives each shape that has a floor a top above it, and returns warnings for those that had none."""
    raised, flat = [], []
    for shape in (shape for shape in shapes if shape.floor):
        shape.thickness = shape.thickness or thickness or None
        if shape.thickness is None:
            shape.floor = 0.0
            flat.append(shape)
        elif shape.thickness <= shape.floor:
            shape.thickness += shape.floor
            raised.append(shape)
    outcomes = (
        (raised, "is at or above the top, so the height counts from there"),
        (flat, "is ignored, for want of a height or a thickness"),
    )
    setting = option_name("base_from")
    return [f"for {_some(which)}, {setting} {outcome}" for which, outcome in outcomes if which]


def _swallowed(areas: list[Shape], lines: list[Shape], thickness: float) -> Iterator[str]:
    """Yields a warning if features vanish in larger areas that are as high, as a town in its district."""
    shapes, lost = areas + lines, {}
    for area, members in nested(shapes, areas, _LARGER):
        tags, top = tags_of(area.properties), area.thickness or thickness
        if not is_building(tags) and not has(tags, "highway"):  # which are meant to take in rooms and paths
            within = (shapes[member] for member in members.tolist())
            lost[area] = [s for s in within if area.floor <= s.floor and (s.thickness or thickness) <= top]
    if features := {shape.element for own in lost.values() for shape in own}:
        largest = max(lost, key=lambda area: len(lost[area]))
        yield (
            f'larger areas, such as "{largest.name}", swallow {counted(len(features), "feature")}; '
            f"to choose what is read, {how_to_set('where', 'building')} or another property"
        )


def _some(shapes: list[Shape]) -> str:
    first = f'"{shapes[0].name}"'
    return first if len(shapes) == 1 else f"{len(shapes):,} features such as {first}"


def _check_width(width: float, reach: float) -> None:
    if width < _THINNEST * reach:
        raise OutlineError(
            f"a {option_name('line_width')} of {format_length(width)} is too thin for so large a map; "
            f"give {format_at_least(_THINNEST * reach)} or more"
        )


def _opened(lines: Shape) -> Shape:
    """Returns the lines with the closed ones, such as contours, opened so that they fill nothing."""
    firsts, closed = lines.starts[:-1], lines.are_closed()
    counts = np.diff(lines.starts) + closed
    source, starts = ranges(firsts, counts), starts_of(counts)
    source[starts[1:][closed] - 1] = firsts[closed]
    return Shape(lines.points[source], starts, np.zeros_like(closed), encloses=False)
