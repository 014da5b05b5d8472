"""Grease Pencil objects: the area that their fills paint.

The viewport closes each filled stroke and paints it over the others, so fills unite. Each is reduced to
its rims, which all run one way and their holes the other, and the rule is non-zero. A drawing that
shows no fill at all is read like a curve.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ..core.model.errors import format_point
from ..core.model.outline import Outline, Windings
from ..core.model.regions import EMPTY
from ..formats.rims import rims_of
from .pencil_strokes import has_masks, shown_strokes, style
from .source import Polyline, Source, check_size, outline_of, source_of

_IN_NO_USUAL_PLANE = np.sqrt([2.0, 3.0, 7.0])  # so fills on one plane agree on which way is round
_FILLS_ARE_EVEN_ODD = bpy.app.version >= (5, 1)  # earlier, a fill is one stroke and has no holes
_MASKS_IGNORED = "its layer masks are ignored, so what they hide is filled too; use a holdout material"


def read_evaluated(obj: Any, depsgraph: bpy.types.Depsgraph) -> Source:
    fills: dict[Hashable, list[Polyline]] = defaultdict(list)
    for line, fill in shown_strokes(obj, depsgraph):
        fills[fill].append(line)
    check_size(sum(len(line.points) for group in fills.values() for line in group))
    lines, warnings = fills.pop(None, []), (_MASKS_IGNORED,) if has_masks(obj) else ()
    if not fills:
        return source_of(obj, outline_of(lines), warnings)

    holdouts = [style(obj, group[0].material, "use_fill_holdout") for group in fills.values()]
    rims = _painted_rims(list(fills.values()), holdouts)
    outline = replace(outline_of([*rims, *map(_as_open_line, lines)]), fill_rule="NONZERO")
    source = replace(source_of(obj, outline, warnings), extra_lines=len(lines))
    if lines:
        first = format_point(lines[0].points[0])
        source.if_left_out = (f"strokes without a fill were left out: {len(lines)}, the first at {first}",)
    return source


def _as_open_line(line: Polyline) -> Polyline:
    """Returns the line open, or it would unite with the fills. A closed one repeats its first edge."""
    points = np.concatenate([line.points, line.points[:2]]) if line.closed else line.points
    return Polyline(points, False, line.material)


def _painted_rims(fills: list[list[Polyline]], holdouts: list[bool]) -> list[Polyline]:
    """Returns the rims of each fill, less what the holdouts above it erase. `fills` run bottom up."""
    points = [np.concatenate([line.points for line in group]) for group in fills]
    low, high = np.array([(each.min(axis=0), each.max(axis=0)) for each in points]).swapaxes(0, 1)
    margin = (high - low).max(axis=1, keepdims=True) / 100  # strokes of one drawing are seldom quite level
    erasers = np.flatnonzero(holdouts)
    painted = [index for index, is_holdout in enumerate(holdouts) if not is_holdout]
    outlines = []
    for index in painted:
        meets = (low[erasers] <= high[index] + margin[index]) & (high[erasers] >= low[index] - margin[index])
        above = erasers[(erasers > index) & meets.all(axis=1)]
        outlines.append(_erased([fills[each] for each in (index, *above)]))
    return [
        Polyline(rim, True, fills[painted[shape]][0].material)
        for rings in rims_of(outlines)
        for rim, shape in zip(np.split(rings.points, rings.starts[1:-1]), rings.shape.tolist(), strict=True)
    ]


def _erased(fills: list[list[Polyline]]) -> Outline:
    """Returns an outline that fills the first of the fills where none of the others is."""
    outline = outline_of(Polyline(line.points, True, k) for k, group in enumerate(fills) for line in group)
    outline.fronts = np.tile(_IN_NO_USUAL_PLANE, (len(outline.starts) - 1, 1))
    outline.fill_rule = "EVEN_ODD" if _FILLS_ARE_EVEN_ODD else "NONZERO"
    outline.paint = _first_alone if len(fills) > 1 else None
    return outline


def _first_alone(windings: Windings) -> int:
    inside = [fill for fill, winding in windings.items() if winding % 2 or not _FILLS_ARE_EVEN_ODD]
    return 0 if inside == [0] else EMPTY
