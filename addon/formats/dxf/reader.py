"""A DXF file as a drawing: a shape for its line work, and one for each hatch, solid or band."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from ...core.base.arrays import Bools, Floats, Ints, ranges, starts_of, where
from ...core.base.vectors import in_3d
from ...core.model.errors import OutlineError
from ...core.model.outline import Outline
from ...core.model.wording import counted
from ...core.search.copies import repeated_rings
from ..drawing import Drawing, Shape, loose_points, split_by
from ..flatten import snapped
from ..limits import File
from ..settings import Host, ImportSettings
from .blocks import Expanded, Reading, Topic, expand
from .document import load
from .frames import frame_layers
from .layers import Layers, Style
from .limits import MAX_COORDINATE, MAX_SPANS
from .messages import nothing_to_fill, tell_frames, tell_layouts, tell_remarks, tell_view
from .paths import LINE_WORK, Paths
from .polylines import GRID_BITS, flattened
from .scale import scale_of
from .spaces import drawn_layouts
from .view import view_of

_NO_NUMBERS = f"it has coordinates that are not numbers, or past the limit of {MAX_COORDINATE:g}"


def read(file: File, settings: ImportSettings, host: Host) -> Drawing:
    """Returns the drawing in a DXF file. Raises `OutlineError` if it is unreadable or has nothing to fill."""
    document = load(file)
    scale = scale_of(document.header, settings, host)
    drawing = Drawing([], scale.metres_per_unit, parts_overlap=True)
    paths, styles, remarks, points = _expanded(document, drawing, settings, host)
    tell_remarks(drawing, remarks)
    if not len(paths.counts):
        raise nothing_to_fill(drawing, remarks)
    if not abs(paths.controls).max() < MAX_COORDINATE:
        raise OutlineError(_NO_NUMBERS)
    drawing.notes += scale.notes

    view = view_of(paths)
    tell_view(drawing, view)
    paths = replace(paths, controls=view.flat(paths.controls))
    size = max(float(np.ptp(paths.controls[..., axis])) for axis in range(2)) or 1.0
    lines = Outline(*flattened(paths, size), paths.closed)
    # Lines join across layers and colours, as a hole may have its own, unless each is to be an object.
    by_layer = settings.parts == "LAYER"
    joining = [Style(each.layer if by_layer else "", each.color, fill_rule=each.fill_rule) for each in styles]
    drawing.shapes, copies = _shapes(lines, paths, joining, scale.widest_gap)
    if copies:
        drawing.notes.append(f"left out, as copies of others: {counted(copies, 'closed outline')}")
    if not by_layer and not host.strokes_lines:
        layers = [each.layer for each in styles]
        tell_frames(drawing, frame_layers(lines, paths.area == LINE_WORK, paths.style, layers))
    if points is None:
        drawing.point_fault = f"it has more than the limit of {MAX_SPANS:,} points; pick fewer layers"
    for style, own in (points or {}).items():
        if not abs(own).max() < MAX_COORDINATE:
            drawing.point_fault = _NO_NUMBERS
            break
        shape = loose_points(snapped(view.flat(own), size, GRID_BITS))
        shape.fill_rule, shape.color, shape.layer = "EVEN_ODD", style.color, style.layer if by_layer else ""
        drawing.shapes.append(shape)
    return drawing


def _expanded(document: Any, drawing: Drawing, settings: ImportSettings, host: Host) -> Expanded:
    """Returns what is to be read of the document. Broken lines are guides, unless they are all there is."""
    layouts = drawn_layouts(document)
    tell_layouts(drawing, list(layouts))
    space = next(iter(layouts.values()), document.modelspace())
    reading = Reading(Layers(document, settings), bool(settings.layer), widths=not host.strokes_lines)
    with np.errstate(all="ignore"):  # what is not finite is refused later
        found = expand(space, document.blocks, reading)
        if not len(found.paths.counts) and any(remark.topic is Topic.BROKEN for remark in found.remarks):
            found = expand(space, document.blocks, reading._replace(broken_lines=True))
    if missing := reading.layers.missing():
        drawing.warnings.append(missing)
    return found


def _shapes(lines: Outline, paths: Paths, styles: list[Style], widest_gap: float) -> tuple[list[Shape], int]:
    """Returns the line work of each style and then the areas, and how many rings were left out as copies."""
    points, starts = lines.points, lines.starts
    distinct = list(dict.fromkeys(styles))
    numbers = {style: number for number, style in enumerate(distinct)}
    style = np.array([numbers[each] for each in styles])[paths.style]
    is_line_work = paths.area == LINE_WORK
    shape = np.where(is_line_work, style, len(distinct) + paths.area)
    kept = where(~_is_copy(points, starts, paths.closed, shape))
    shapes = []
    for own, own_points, own_starts in split_by(shape, points, starts, kept):
        layer, color, _, rule = distinct[style[own[0]]]
        closed = paths.closed[own] if is_line_work[own[0]] else None
        shapes.append(Shape(own_points, own_starts, closed, rule, color, layer=layer, widest_gap=widest_gap))
    return shapes, len(shape) - len(kept)


def _is_copy(points: Floats, starts: Ints, closed: Bools, shape: Ints) -> Bools:
    """Returns which polylines are rings that repeat another of their shape, and so would cancel it."""
    counts = np.diff(starts)
    ends_at_start = (points[starts[:-1]] == points[starts[1:] - 1]).all(axis=1)
    rings = where((closed | ends_at_start) & (counts > 2))
    is_copy = np.zeros(len(counts), np.bool_)
    own = in_3d(points[ranges(starts[rings], counts[rings])])
    is_copy[rings] = repeated_rings(own, starts_of(counts[rings]), shape[rings])
    return is_copy
