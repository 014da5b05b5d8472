"""What every reader gives, and the helpers that they share."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import bpy
import numpy as np
from numpy.typing import DTypeLike, NDArray

from ..core.arrays import Floats, starts_of
from ..core.errors import OutlineError
from ..core.limits import MAX_POINTS
from ..core.outline import Outline


@dataclass
class Source:
    """An object's outline, in float32 and its own space."""

    outline: Outline
    materials: tuple[bpy.types.Material | None, ...]  # the slots that `outline.materials` indexes
    warnings: tuple[str, ...] = ()  # what the reader had to leave out


class Polyline(NamedTuple):
    points: Floats  # (n, 3)
    closed: bool
    material: int


def outline_of(polylines: Iterable[Polyline]) -> Outline:
    """Stops as soon as the point limit is passed, before any more polylines are made."""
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
    """The outline with the object's materials. As in Blender, an index past the last slot means the last."""
    materials = tuple([slot.material and slot.material.original for slot in obj.material_slots])
    if outline.materials is not None:
        outline.materials = outline.materials.clip(0, len(materials) - 1) if len(materials) > 1 else None
    return Source(outline, materials, warnings)


def check_size(points: int) -> None:
    if points > MAX_POINTS:
        raise OutlineError(
            f"the outline has more than the limit of {MAX_POINTS:,} points; "
            "lower its resolution, or split it into several objects"
        )


def column(items: Any, name: str, dtype: DTypeLike, width: int = 1) -> NDArray[Any]:
    """One property of every item in a Blender collection: (n,), or (n, width)."""
    values = np.empty(len(items) * width, dtype)
    items.foreach_get(name, values)
    return values.reshape(-1, width) if width > 1 else values


def attribute(data: Any, name: str, count: int, default: float) -> NDArray[Any]:
    """A scalar attribute as the type of `default`, which stands for it where Blender has left it out."""
    found = data.attributes.get(name)
    if found is None or len(found.data) != count:
        return np.full(count, default)
    stored = {"BOOLEAN": np.bool_, "FLOAT": np.float32}.get(found.data_type, np.int32)
    return column(found.data, "value", stored).astype(type(default))


def vectors(data: Any, name: str) -> Floats:
    found = data.attributes.get(name)
    return column(found.data, "vector", np.float32, 3) if found else np.empty((0, 3), np.float32)


def area_vector(ring: Floats) -> Floats:
    """The normal that a ring runs counter-clockwise around, as long as twice its area."""
    offsets = ring.astype(np.float64) - ring[0]
    total: Floats = np.cross(offsets[:-1], offsets[1:]).sum(axis=0)
    return total
