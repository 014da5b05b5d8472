"""How large an outline is, for lengths that suit it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import bpy
import bmesh
import numpy as np

from ..live.settings import selections_of


def outline_size(owner: Any, context: Any) -> float:
    """Returns the size of the outline of an operator or of a live object's settings, or 0 if unknown."""
    is_stored = isinstance(owner, bpy.types.PropertyGroup)
    is_import = owner.kind == "FILE" if is_stored else hasattr(owner, "keep_size")
    if is_import and not owner.keep_size:
        return float(owner.size)
    if not is_stored:
        if is_import:  # a file's true size is known only once its objects are there, in the redo panel
            return size_of(context.selected_objects) if owner == context.active_operator else 0.0
        return float(owner.outline_size(context))
    if owner.kind == "FILL" and owner.source.object and not owner.selection:
        sources = [source for source, _ in selections_of(owner) if source]
        return size_of(sources if owner.combine == "UNION" else sources[:1])
    return 2 * owner.radius if owner.kind == "RADAR" else size_of([owner.id_data])


def size_of(objects: Iterable[Any]) -> float:
    """Returns the middle one of the objects' sizes, each in its own space, or 0 for none."""
    sizes = [size for size in map(_own_size, objects) if size > 0]
    return float(np.median(sizes)) if sizes else 0.0


def _own_size(obj: Any) -> float:
    """Returns a text's font size, or else the longest side of the object or of its selected vertices."""
    if obj.type == "FONT":
        return float(obj.data.size)
    if obj.type == "EMPTY":
        return float(obj.empty_display_size)
    points = obj.bound_box
    if obj.type == "MESH" and obj.mode == "EDIT":
        points = [vertex.co for vertex in bmesh.from_edit_mesh(obj.data).verts if vertex.select] or points
    _, width, length = np.sort(np.ptp(points, axis=0))
    # The strokes of a long outline, such as a word, are as fine as those of a short one.
    return float(min(length, 2 * width) or length)
