"""A file as a laser cutter takes it: a stroke of any width is a cut, and a fill is an engraving."""

from __future__ import annotations

from collections import Counter

import numpy as np

from ...core.base.arrays import starts_of
from ...core.model.wording import how_to_set
from ..drawing import Clip, Shape
from .cropping import may_cut
from .layout import Graphic
from .shapes import flattened, shapes_of
from .tree import Remarks

_HAIRLINE = 1 / 150  # of the drawing's size: a stroke this thin is more likely a cut than a picture's line


def cut_shapes(graphics: list[Graphic], size: float, remarks: Remarks) -> list[Shape]:
    """Returns the strokes' centre lines as one shape of line work, then the engravings clipped to it."""
    lines = [graphic for graphic in graphics if graphic.is_painted_stroke]
    polylines = flattened(lines, size)
    xy = np.concatenate([points for points, _ in polylines])
    colors = Counter(line.ink.color._replace(alpha=1.0) for line in lines)
    cut = Shape(
        np.column_stack([xy.real, xy.imag]),
        starts_of(np.concatenate([np.diff(starts) for _, starts in polylines])),
        np.concatenate([line.curves.closed for line in lines]),
        fill_rule="EVEN_ODD",
        color=colors.most_common(1)[0][0],
        layer=Counter(line.place.layer for line in lines).most_common(1)[0][0],
    )
    cut_out = {line.element for line in lines}
    engravings = shapes_of([graphic for graphic in graphics if graphic.element not in cut_out], size, None)
    on_pieces = Clip([cut])
    for engraving in engravings:
        engraving.clips += (on_pieces,)
    if engravings:
        remarks.note("filled shapes without a stroke are engravings: they show only on the cut pieces")
    if len(colors) > 1:
        remarks.note(f"its lines have {len(colors)} colours, and all are cut: hide any that are to be scored")
    for line, (points, _) in zip(lines, polylines, strict=True):
        if any(may_cut(clip, points.view(np.float64).reshape(-1, 2), size) for clip in line.place.clips):
            remarks.warn("clip paths and masks do not apply to the lines that are cut")
            break
    return [cut, *engravings]


def note_hairlines(graphics: list[Graphic], size: float, remarks: Remarks) -> None:
    """Names the setting for laser files, if all strokes are hairlines and most are round nothing filled."""
    filled = {graphic.element for graphic in graphics if not graphic.ink.pen}
    strokes = [(pen.width, graphic.element) for graphic in graphics if (pen := graphic.ink.pen)]
    bare = sum(element not in filled for _, element in strokes)
    if 2 * bare > len(strokes) and max(strokes)[0] < size * _HAIRLINE:
        remarks.note(f"its strokes are hairlines: {advice()}")


def advice() -> str:
    return f"if they are for a laser cutter, {how_to_set('strokes', 'cut')}"
