"""Grease Pencil strokes at the current frame, in Blender 4.2's data model and the later one.

The viewport closes each filled stroke and paints it over the others, so fills unite: they are all
turned one way, their holes the other, and the rule is non-zero. A drawing that shows no fill at all
is read like a curve.
"""

from __future__ import annotations

import warnings
from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ..core.arrays import Bools, Floats
from ..core.errors import place
from . import curve_arrays
from .source import Polyline, Source, area_vector, attribute, column, outline_of, source_of

_IN_NO_USUAL_PLANE = np.sqrt([2.0, 3.0, 7.0])  # so strokes on one plane agree on which way is round


class _Stroke(NamedTuple):
    line: Polyline
    fill: Hashable  # strokes that share a fill cut holes in each other; None for a bare line


def read_evaluated(obj: Any, depsgraph: bpy.types.Depsgraph) -> Source:
    strokes = _legacy_strokes(obj) if obj.type == "GPENCIL" else _strokes(obj)
    fills: dict[Hashable, list[Polyline]] = defaultdict(list)
    for line, fill in strokes:
        if len(line.points) and not _style(obj, line.material, "hide"):
            fills[fill].append(line)
    lines = fills.pop(None, [])
    if not fills:
        return source_of(obj, outline_of(lines))

    rings: list[Polyline] = []
    left_out = {"without a fill": lines, "that hold out only part of a fill": []}
    for group in fills.values():
        if not _style(obj, group[0].material, "use_fill_holdout"):
            rings += _oriented(group, holes=False)
        elif all(_within_one_fill(line, rings) for line in group):
            rings += _oriented(group, holes=True)
        else:
            left_out["that hold out only part of a fill"] += group
    outline = outline_of(rings)
    outline.fill_rule = "NONZERO"
    notes = tuple(
        f"strokes {kind} were left out: {len(found)}, the first at {place(found[0].points[0])}"
        for kind, found in left_out.items()
        if found
    )
    return source_of(obj, outline, notes)


def _legacy_strokes(obj: Any) -> Iterator[_Stroke]:
    """Evaluation has already moved these by their layer's transform."""
    for layer in obj.data.layers:
        if layer.hide or not layer.active_frame:
            continue
        for index, stroke in enumerate(layer.active_frame.strokes):
            line = Polyline(
                column(stroke.points, "co", np.float32, 3), stroke.use_cyclic, stroke.material_index
            )
            filled = _style(obj, line.material, "show_fill") and not stroke.is_nofill_stroke
            yield _Stroke(line, (layer.info, index) if filled else None)


def _strokes(obj: Any) -> Iterator[_Stroke]:
    for position, layer in enumerate(obj.data.layers):
        frame = layer.current_frame()
        if _is_hidden(layer) or not frame or not frame.drawing:
            continue
        drawing = frame.drawing
        lines = list(curve_arrays.polylines(drawing, drawing.curve_offsets))
        if "fill_id" in drawing.attributes:
            fills = attribute(drawing, "fill_id", len(lines), 0).tolist()
        else:
            fills = [_style(obj, line.material, "show_fill") and n for n, line in enumerate(lines, 1)]
        matrix = np.array(_layer_matrix(obj, layer))
        for line, fill in zip(lines, fills, strict=True):
            moved = line._replace(points=line.points @ matrix[:3, :3].T + matrix[:3, 3])
            yield _Stroke(moved, (position, fill) if fill else None)


def _is_hidden(node: Any) -> bool:
    return node is not None and (node.hide or _is_hidden(getattr(node, "parent_group", None)))


def _layer_matrix(obj: Any, layer: Any) -> Any:
    if not layer.parent:
        return layer.matrix_local
    bone = layer.parent.pose.bones.get(layer.parent_bone) if layer.parent.pose else None
    parent = layer.parent.matrix_world @ (bone.matrix if bone else Matrix())
    return obj.matrix_world.inverted_safe() @ parent @ layer.matrix_parent_inverse @ layer.matrix_local


def _style(obj: Any, slot: int, switch: str) -> bool:
    slots = obj.material_slots
    material = slots[slot].material if 0 <= slot < len(slots) else None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # `show_fill`, where `fill_id` replaces it
        return bool(material and getattr(material.grease_pencil, switch, False))


def _oriented(group: list[Polyline], holes: bool) -> Iterator[Polyline]:
    """The rings of one fill, each turned against the one around it."""
    firsts = np.array([line.points[0] for line in group])
    inside: Bools = np.array([_winding(line.points, firsts) != 0 for line in group])
    np.fill_diagonal(inside, False)
    for line, depth in zip(group, inside.sum(axis=0) + holes, strict=True):
        as_wanted = (area_vector(line.points) @ _IN_NO_USUAL_PLANE < 0) == (depth % 2 == 1)
        yield Polyline(line.points if as_wanted else line.points[::-1], True, line.material)


def _within_one_fill(line: Polyline, rings: list[Polyline]) -> bool:
    return bool(np.all(sum(_winding(ring.points, line.points) for ring in rings) == 1))


def _winding(ring: Floats, probes: Floats) -> Any:
    """How often the ring goes round each probe, seen from the side that `_oriented` goes by."""
    normal = area_vector(ring)
    axis = int(np.abs(normal).argmax())
    corners, spots = (points[:, axis - 2] + 1j * points[:, axis - 1] for points in (ring, probes))
    turns = [np.angle(np.roll(corners - spot, -1) * (corners - spot).conj()).sum() for spot in spots]
    return np.rint(np.array(turns) / (2 * np.pi)) * np.sign(normal[axis] * (normal @ _IN_NO_USUAL_PLANE))
