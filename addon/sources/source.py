"""What every reader gives, and the helpers that they share."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import bpy
import numpy as np

from ..core.base.arrays import Floats, starts_of
from ..core.model.errors import OutlineError
from ..core.model.limits import MAX_POINTS
from ..core.model.outline import LineUse, Outline
from ..scene.cutouts import Picture


@dataclass
class Source:
    """Holds an object's outline, in float32 and its own space."""

    outline: Outline
    materials: tuple[bpy.types.Material | None, ...]  # the slots that `outline.materials` indexes
    warnings: tuple[str, ...] = ()  # what the reader had to leave out
    picture: Picture | None = None  # for the first slot, whose material is made with the result
    extra_lines: int = 0  # how many of the last polylines are only of use to a stroke, or to be kept
    if_left_out: tuple[str, ...] = ()  # the warnings for a fill that has no use for these


class Polyline(NamedTuple):
    points: Floats  # (n, 3)
    closed: bool
    material: int


def outline_of(polylines: Iterable[Polyline]) -> Outline:
    """Returns the polylines as one outline. Past the point limit it refuses them before making any more."""
    kept, total = [], 0
    for polyline in polylines:
        if count := len(polyline.points):
            kept.append(polyline)
            total += count
            check_size(total)
    if len(kept) == 1:  # the usual case in a scene of many objects, where every NumPy call counts
        ((points, closed, material),) = kept
        return Outline(
            np.ascontiguousarray(points, np.float32),
            np.array((0, total)),
            None if closed else np.array([False]),
            np.array([material]) if material else None,
        )
    if not kept:
        return Outline(np.empty((0, 3), np.float32), np.zeros(1, np.int64))
    pieces, are_closed, materials = zip(*kept, strict=True)
    return Outline(
        np.concatenate(pieces, dtype=np.float32),
        starts_of(np.fromiter(map(len, pieces), np.int64)),
        None if all(are_closed) else np.array(are_closed),
        np.array(materials, np.int64) if any(materials) else None,
    )


def source_of(obj: Any, outline: Outline, warnings: tuple[str, ...] = ()) -> Source:
    """Returns the outline with the object's materials. As in Blender, an index past the end is the last."""
    materials = tuple([slot.material and slot.material.original for slot in obj.material_slots])
    if outline.materials is not None:
        outline.materials = outline.materials.clip(0, len(materials) - 1) if len(materials) > 1 else None
    return Source(outline, materials, warnings)


def with_loose_points(source: Source, points: Floats) -> Source:
    """Returns the source with these (k, 3) points as its extra lines, each an open polyline."""
    if not len(points):
        return source
    outline, more = source.outline, len(points)
    closed = np.ones(len(outline.starts) - 1, np.bool_) if outline.closed is None else outline.closed
    own_points = np.append(np.arange(len(outline.points)), np.full(more, -1))
    dotted = replace(
        outline,
        points=np.concatenate([outline.points, points]),
        starts=np.append(outline.starts, outline.starts[-1] + 1 + np.arange(more)),
        closed=np.pad(closed, (0, more)),
        materials=None if outline.materials is None else np.pad(outline.materials, (0, more)),
        fronts=None if outline.fronts is None else np.pad(outline.fronts, ((0, more), (0, 0))),
        beside=outline.beside and outline.beside.take(own_points),
    )
    return replace(source, outline=dotted, extra_lines=more)


def as_used(source: Source, use: LineUse) -> Source:
    """Returns the source without its extra lines, unless they are stroked or kept.

    The outline is then exactly what a reader gives without them, since live meshes store its digest.
    """
    if not source.extra_lines or use.stroke or use.keep:
        return source
    whole, count = source.outline, len(source.outline.starts) - 1 - source.extra_lines
    outline, points = whole.part(np.arange(count))
    outline.beside = whole.beside and whole.beside.take(points)
    if outline.closed is not None and outline.closed.all():
        outline.closed = None
    if whole.materials is not None and whole.materials.any() and not whole.materials[:count].any():
        outline.materials = None
    return Source(outline, source.materials, source.warnings + source.if_left_out)


def check_size(points: int) -> None:
    if points > MAX_POINTS:
        raise OutlineError(
            f"the outline has more than the limit of {MAX_POINTS:,} points; "
            "lower its resolution, or split it into several objects"
        )
