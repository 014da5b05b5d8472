"""A DXF file as a drawing: a shape for its line work, and one for each hatch or solid."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...core.base.arrays import Bools, Floats, Ints, ranges, starts_of, where
from ...core.base.vectors import in_3d
from ...core.model.errors import NoAreaError, OutlineError
from ...core.model.wording import counted
from ...core.search.copies import repeated_rings
from ..drawing import Drawing, Shape, loose_points, split_by
from ..flatten import snapped
from ..settings import Host, ImportSettings
from .blocks import POINT, Remark, expand
from .document import load
from .layers import Layers, Style, listed
from .limits import MAX_COORDINATE, MAX_SPANS
from .paths import LINE_WORK, Paths
from .polylines import GRID_BITS, flattened
from .view import View, view_of

_NO_NUMBERS = f"it has coordinates that are not numbers, or past the limit of {MAX_COORDINATE:g}"


def read(path: Path, settings: ImportSettings, host: Host) -> Drawing:
    parts = settings.parts
    document, metres_per_unit = load(path)
    drawing = Drawing([], metres_per_unit, parts_overlap=True)
    layers = Layers(document, settings.layer, colored=parts == "COLOR")
    with np.errstate(all="ignore"):  # what is not finite is refused below
        paths, styles, remarks, points = expand(document, layers)
    if missing := layers.missing():
        drawing.warnings.append(missing)
    _tell(drawing, remarks, settings)
    if not len(paths.counts):
        raise _nothing_to_fill(drawing, remarks)
    if not abs(paths.controls).max() < MAX_COORDINATE:
        raise OutlineError(_NO_NUMBERS)
    if metres_per_unit is None and settings.keep_size:
        drawing.notes.append(f"it states no units, so each is taken to be {_length(host.metres_per_unit)}")

    view = view_of(paths)
    _tell_view(drawing, view)
    paths = replace(paths, controls=view.flat(paths.controls))
    size = max(float(np.ptp(paths.controls[..., axis])) for axis in range(2)) or 1.0
    # Lines join across layers and colours, as a hole may have its own, unless each is to be an object.
    styles = [Style(style.layer if parts == "LAYER" else "", style.color) for style in styles]
    drawing.shapes, copies = _shapes(paths, styles, size)
    if copies:
        drawing.notes.append(f"left out, as copies of others: {counted(copies, 'closed outline')}")
    if points is None:
        drawing.point_fault = f"it has more than the limit of {MAX_SPANS:,} points; pick fewer layers"
    for (layer, color), own in (points or {}).items():
        if not abs(own).max() < MAX_COORDINATE:
            drawing.point_fault = _NO_NUMBERS
            break
        shape = loose_points(snapped(view.flat(own), size, GRID_BITS))
        shape.fill_rule, shape.color, shape.layer = "EVEN_ODD", color, layer if parts == "LAYER" else ""
        drawing.shapes.append(shape)
    return drawing


def _shapes(paths: Paths, styles: list[Style], size: float) -> tuple[list[Shape], int]:
    """Returns the line work of each style and then the areas, and how many rings were left out as copies."""
    points, starts = flattened(paths, size)
    distinct = list(dict.fromkeys(styles))
    numbers = {style: number for number, style in enumerate(distinct)}
    style = np.array([numbers[each] for each in styles])[paths.style]
    is_line_work = paths.area == LINE_WORK
    shape = np.where(is_line_work, style, len(distinct) + paths.area)
    kept = where(~_is_copy(points, starts, paths.closed, shape))
    shapes = []
    for own, own_points, own_starts in split_by(shape, points, starts, kept):
        layer, color = distinct[style[own[0]]]
        closed = paths.closed[own] if is_line_work[own[0]] else None
        shapes.append(Shape(own_points, own_starts, closed, "EVEN_ODD", color, layer=layer))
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


def _tell(drawing: Drawing, remarks: Counter[Remark], settings: ImportSettings) -> None:
    left_out = [counted(count, word) for (topic, word), count in remarks.most_common() if topic == "left out"]
    if left_out:
        drawing.warnings.append(f"left out: {', '.join(left_out)}")
    if count := remarks[Remark("clipped")]:
        drawing.warnings.append(f"clipping is ignored for {counted(count, 'block reference')}")
    if count := remarks[Remark("wide")]:
        drawing.warnings.append(f"width is ignored for {counted(count, 'polyline')}; centre lines are used")
    if not settings.layer and (hidden := [name for topic, name in remarks if topic == "hidden"]):
        drawing.notes.append(f"layers that are off or frozen are left out: {listed(hidden)}")


def _tell_view(drawing: Drawing, view: View) -> None:
    if view.normal is not None:
        normal = ", ".join(f"{value + 0.0:g}" for value in view.normal.round(4))
        drawing.notes.append(f"it lies on a plane facing ({normal}), and is laid flat")
    elif view.sloping:
        sloping = counted(view.sloping, "sloping outline")
        drawing.warnings.append(f"it is not flat, and is seen from above, which shortens {sloping}")
    elif view.has_levels:
        drawing.notes.append("it lies at several heights, and is seen from above")


def _nothing_to_fill(drawing: Drawing, remarks: Counter[Remark]) -> OutlineError:
    points = remarks[POINT]
    reasons = [*drawing.warnings, *drawing.notes, *[f"it has {counted(points, 'point')}"] * bool(points)]
    return NoAreaError("nothing to fill: " + "; ".join(reasons or ["its model space is empty"]))


def _length(metres: float) -> str:
    units = {"1 mm": 0.001, "1 cm": 0.01, "1 in": 0.0254}
    return next((name for name, size in units.items() if abs(metres / size - 1) < 1e-6), f"{metres:g} m")
