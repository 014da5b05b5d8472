"""How large an outline is, for lengths that suit it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import bpy
import bmesh
import numpy as np

from ..core.base.vectors import in_3d
from ..core.model.errors import OutlineError
from ..core.model.options import Options
from ..live.imports.sharing import parts_of
from ..live.settings import selections_of
from ..sources import read_objects


def outline_size(owner: Any, context: Any) -> float:
    """Returns the size of the outline for an operator's properties or live settings, or 0 if unknown."""
    if isinstance(owner, bpy.types.PropertyGroup):
        return _of_live(owner)
    if hasattr(owner, "source_size"):
        return float(owner.source_size)
    if hasattr(owner, "radius"):
        return float(2 * owner.radius)
    if hasattr(owner, "font"):
        return 1.0  # as of any new text
    if not hasattr(owner, "keep_size"):
        return size_of([context.object] if context.object else [])
    if not owner.keep_size:
        return float(owner.size)
    # A file's true size is known only once its objects are there, in the redo panel.
    has_run = any(each.properties == owner for each in context.window_manager.operators)
    return _largest(context.selected_objects) if has_run else 0.0


def _of_live(settings: Any) -> float:
    if settings.kind == "FILE":
        return _largest(parts_of(settings.id_data)) if settings.keep_size else float(settings.size)
    if settings.kind == "FILL" and settings.source.object and not settings.selection:
        sources = [source for source, _ in selections_of(settings) if source]
        return size_of(sources if settings.combine == "UNION" else sources[:1])
    return 2 * settings.radius if settings.kind == "RADAR" else size_of([settings.id_data])


def size_of(objects: Iterable[Any]) -> float:
    """Returns the middle one of the objects' sizes, each in its own space, or 0 for none."""
    sizes = [size for size in map(_own_size, objects) if size > 0]
    return float(np.median(sizes)) if sizes else 0.0


def _largest(parts: Iterable[Any]) -> float:
    return max(map(_own_size, parts), default=0.0)


def _own_size(obj: Any) -> float:
    """Returns a text's font size, or else the longest side of the object or of its selected vertices."""
    if obj.type == "FONT":
        return float(obj.data.size)
    if obj.type == "EMPTY":
        return float(obj.empty_display_size)
    points = obj.bound_box
    if obj.type == "MESH" and obj.mode == "EDIT":
        points = [vertex.co for vertex in bmesh.from_edit_mesh(obj.data).verts if vertex.select] or points
    elif obj.type != "MESH":  # the box of a curve may be widened by the radius of its points
        (source,) = read_objects([obj], Options())
        if isinstance(source, OutlineError) or not len(source.outline.points):
            return 0.0
        points = in_3d(source.outline.points)
    _, width, length = np.sort(np.ptp(points, axis=0))
    # The strokes of a long outline, such as a word, are as fine as those of a short one.
    return float(min(length, 2 * width) or length)
