"""The strokes that a Grease Pencil object shows, in Blender 4.2's data model and the later one."""

from __future__ import annotations

import warnings
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ..scene.attributes import attribute, column
from . import curve_arrays
from .source import Polyline


class PencilStroke(NamedTuple):
    line: Polyline
    fill: Hashable  # the same for strokes that make one fill; None for a bare line


def shown_strokes(obj: Any, depsgraph: bpy.types.Depsgraph) -> list[PencilStroke]:
    """Returns the visible strokes of an evaluated object, from the bottom up."""
    # With Time Stretching this is not the frame that the timeline shows.
    frame = int(depsgraph.scene_eval.frame_current_final)  # type: ignore[union-attr]
    strokes = _legacy_strokes(obj) if obj.type == "GPENCIL" else _strokes(obj, frame)
    return [each for each in strokes if len(each.line.points) and not style(obj, each.line.material, "hide")]


def has_masks(obj: Any) -> bool:
    """Returns whether a layer that is shown is masked by another."""
    switch = "use_mask_layer" if obj.type == "GPENCIL" else "use_masks"
    layers = [layer for layer in obj.data.layers if _is_shown(layer) and getattr(layer, switch)]
    return any(not mask.hide for layer in layers for mask in getattr(layer, "mask_layers", ()))


def _legacy_strokes(obj: Any) -> Iterator[PencilStroke]:
    """Yields the strokes in Blender 4.2, where evaluation has already applied their layer's transform."""
    for layer in obj.data.layers:
        if not _is_shown(layer) or not layer.active_frame:
            continue
        for index, stroke in enumerate(layer.active_frame.strokes):
            line = Polyline(
                column(stroke.points, "co", np.float32, 3), stroke.use_cyclic, stroke.material_index
            )
            filled = style(obj, line.material, "show_fill") and not stroke.is_nofill_stroke
            yield PencilStroke(line, (layer.info, index) if filled else None)


def _strokes(obj: Any, frame_number: int) -> Iterator[PencilStroke]:
    for position, layer in enumerate(obj.data.layers):
        frame = layer.get_frame_at(frame_number)
        if not _is_shown(layer) or not frame or not frame.drawing:
            continue
        drawing = frame.drawing
        lines = list(curve_arrays.polylines(drawing, drawing.curve_offsets))
        if "fill_id" in drawing.attributes:
            fills = attribute(drawing, "fill_id", len(lines), 0).tolist()
        else:
            fills = [style(obj, line.material, "show_fill") and n for n, line in enumerate(lines, 1)]
        matrix = np.array(_layer_matrix(obj, layer))
        for line, fill in zip(lines, fills, strict=True):
            moved = line._replace(points=line.points @ matrix[:3, :3].T + matrix[:3, 3])
            yield PencilStroke(moved, (position, fill) if fill else None)


def _is_shown(layer: Any) -> bool:
    return bool(layer.opacity > 0) and not _is_hidden(layer)


def _is_hidden(node: Any) -> bool:
    return node is not None and (node.hide or _is_hidden(getattr(node, "parent_group", None)))


def _layer_matrix(obj: Any, layer: Any) -> Any:
    if not layer.parent:
        return layer.matrix_local
    bone = layer.parent.pose.bones.get(layer.parent_bone) if layer.parent.pose else None
    parent = layer.parent.matrix_world @ (bone.matrix if bone else Matrix())
    return obj.matrix_world.inverted_safe() @ parent @ layer.matrix_parent_inverse @ layer.matrix_local


def style(obj: Any, slot: int, switch: str) -> bool:
    """Returns whether the material in that slot has this Grease Pencil switch on."""
    slots = obj.material_slots
    material = slots[slot].material if 0 <= slot < len(slots) else None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # `show_fill`, where `fill_id` replaces it
        return bool(material and getattr(material.grease_pencil, switch, False))
