"""A DXF file as a drawing: a shape for its line work, and one for each hatch or solid."""

from __future__ import annotations

from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np

from ...core.base.arrays import Bools, Floats, Ints, changes, ranges, starts_of, where
from ...core.base.vectors import in_3d
from ...core.model.errors import NoAreaError, OutlineError
from ...core.model.wording import counted
from ...core.search.copies import repeated_rings
from ..drawing import Drawing, Shape
from ..settings import Host, ImportSettings
from .blocks import Remark, expand
from .document import load
from .layers import Layers, Style, listed
from .limits import MAX_COORDINATE
from .paths import LINE_WORK, Paths
from .polylines import flattened
from .view import View, laid_flat


def read(path: Path, settings: ImportSettings, host: Host) -> Drawing:
    parts = settings.parts
    document, metres_per_unit = load(path)
    drawing = Drawing([], metres_per_unit, parts_overlap=True)
    layers = Layers(document, settings.layer, colored=parts == "COLOR")
    with np.errstate(all="ignore"):  # what is not finite is refused below
        paths, styles, remarks = expand(document, layers, with_points=host.keeps_lines)
    if missing := layers.missing():
        drawing.warnings.append(missing)
    _tell(drawing, remarks, settings)
    if not len(paths.counts):
        raise _nothing_to_fill(drawing, remarks)
    if not abs(paths.controls).max() < MAX_COORDINATE:
        raise OutlineError(
            f"it has coordinates that are not numbers, or past the limit of {MAX_COORDINATE:g}"
        )
    if metres_per_unit is None and settings.keep_size:
        drawing.notes.append(f"it states no units, so each is taken to be {_length(host.metres_per_unit)}")

    view = laid_flat(paths)
    _tell_view(drawing, view)
    # Lines join across layers and colours, as a hole may have its own, unless each is to be an object.
    styles = [Style(style.layer if parts == "LAYER" else "", style.color) for style in styles]
    drawing.shapes, copies = _shapes(view.paths, styles)
    if copies:
        drawing.notes.append(f"left out, as copies of others: {counted(copies, 'closed outline')}")
    return drawing


def _shapes(paths: Paths, styles: list[Style]) -> tuple[list[Shape], int]:
    """The line work of each distinct style, then the areas; and how many rings were left out as copies."""
    points, starts = flattened(paths)
    distinct = list(dict.fromkeys(styles))
    numbers = {style: number for number, style in enumerate(distinct)}
    style = np.array([numbers[each] for each in styles])[paths.style]
    is_line_work = paths.area == LINE_WORK
    shape = np.where(is_line_work, style, len(distinct) + paths.area)
    kept = where(~_is_copy(points, starts, paths.closed, shape))
    kept = kept[shape[kept].argsort(kind="stable")]

    counts = np.diff(starts)[kept]
    points, starts, closed = points[ranges(starts[kept], counts)], starts_of(counts), paths.closed[kept]
    shapes = []
    for first, stop in pairwise([*where(changes(shape[kept])).tolist(), len(kept)]):
        layer, color = distinct[style[kept[first]]]
        shapes.append(
            Shape(
                points[starts[first] : starts[stop]],
                starts[first : stop + 1] - starts[first],
                closed[first:stop] if is_line_work[kept[first]] else None,
                fill_rule="EVEN_ODD",
                color=color,
                layer=layer,
            )
        )
    return shapes, len(shape) - len(kept)


def _is_copy(points: Floats, starts: Ints, closed: Bools, shape: Ints) -> Bools:
    """For each polyline, whether it is a ring that repeats another of its shape, and so would cancel it."""
    counts = np.diff(starts)
    ends_at_start = (points[starts[:-1]] == points[starts[1:] - 1]).all(axis=1)
    rings = where((closed | ends_at_start) & (counts > 2))
    is_copy = np.zeros(len(counts), np.bool_)
    own = in_3d(points[ranges(starts[rings], counts[rings])])
    is_copy[rings] = repeated_rings(own, starts_of(counts[rings]), shape[rings])
    return is_copy


def _tell(drawing: Drawing, remarks: Counter[Remark], settings: ImportSettings) -> None:
    left_out = [
        counted(count, word)
        for (topic, word), count in remarks.most_common()
        if topic == "left out" and word != "point"  # a point has nothing to miss
    ]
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
    points = remarks[Remark("left out", "point")]
    reasons = [*drawing.warnings, *drawing.notes, *[f"it has {counted(points, 'point')}"] * bool(points)]
    return NoAreaError("nothing to fill: " + "; ".join(reasons or ["its model space is empty"]))


def _length(metres: float) -> str:
    units = {"1 mm": 0.001, "1 cm": 0.01, "1 in": 0.0254}
    return next((name for name, size in units.items() if abs(metres / size - 1) < 1e-6), f"{metres:g} m")
