"""Blender's collections and attributes as NumPy arrays."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ..core.base.arrays import Floats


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
