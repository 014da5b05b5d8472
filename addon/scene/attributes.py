"""Blender's collections and attributes as NumPy arrays."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ..core.base.arrays import Bools, Floats, Ints

# For each type of attribute: the property that holds its value, the type of its numbers, and their count.
LAYOUTS: dict[str, tuple[str, type, int]] = {
    "BOOLEAN": ("value", np.bool_, 1),
    "INT8": ("value", np.int8, 1),
    "INT": ("value", np.int32, 1),
    "INT16_2D": ("value", np.int16, 2),
    "INT32_2D": ("value", np.int32, 2),
    "FLOAT": ("value", np.float32, 1),
    "FLOAT2": ("vector", np.float32, 2),
    "FLOAT_VECTOR": ("vector", np.float32, 3),
    "FLOAT4": ("vector", np.float32, 4),
    "FLOAT_COLOR": ("color", np.float32, 4),
    "BYTE_COLOR": ("color_srgb", np.float32, 4),
    "QUATERNION": ("value", np.float32, 4),
    "FLOAT4X4": ("value", np.float32, 16),
}


def column(items: Any, name: str, dtype: DTypeLike, width: int = 1) -> NDArray[Any]:
    """Returns one property of every item in a Blender collection, as (n,) or (n, width)."""
    values = np.empty(len(items) * width, dtype)
    items.foreach_get(name, values)
    return values.reshape(-1, width) if width > 1 else values


def face_starts(mesh: Any) -> Ints:
    """Returns where each face's corners begin, and then their count, in int32."""
    faces, corners = len(mesh.polygons), len(mesh.loops)
    if corners == 3 * faces:  # Blender is slow to read them, a face at a time
        return np.arange(0, corners + 1, 3, dtype=np.int32)
    return np.append(column(mesh.polygons, "loop_start", np.int32), np.int32(corners))


def read_attribute(found: Any) -> NDArray[Any]:
    """Returns the values of an attribute whose type is in `LAYOUTS`."""
    return column(found.data, *LAYOUTS[found.data_type])


def write_attribute(mesh: Any, name: str, kind: str, domain: str, values: NDArray[Any]) -> None:
    """Sets the values of an attribute, which is added if the mesh lacks it."""
    field, dtype, _ = LAYOUTS[kind]
    found = mesh.attributes.get(name) or mesh.attributes.new(name, kind, domain)
    # Blender copies a buffer of exactly its own type whole, and anything else item by item.
    found.data.foreach_set(field, np.ascontiguousarray(values, dtype).ravel())


def write_seams(mesh: Any, is_seam: Bools) -> None:
    """Marks the UV seams of a mesh that has edges, many times faster than `use_seam` does edge by edge."""
    mesh.edges[0].use_seam = True  # adds the attribute, under the name that this Blender has for it
    write_attribute(
        mesh, "uv_seam" if "uv_seam" in mesh.attributes else ".uv_seam", "BOOLEAN", "EDGE", is_seam
    )


def attribute(data: Any, name: str, count: int, default: float) -> NDArray[Any]:
    """Returns a scalar attribute in the type of `default`, or that default if Blender has left it out."""
    found = data.attributes.get(name)
    if found is None or len(found.data) != count:
        return np.full(count, default)
    return read_attribute(found).astype(type(default))


def vectors(data: Any, name: str) -> Floats:
    found = data.attributes.get(name)
    return column(found.data, "vector", np.float32, 3) if found else np.empty((0, 3), np.float32)
