"""Plain values and arrays as bytes for a .blend file. Unlike a pickle, they cannot carry code."""

from __future__ import annotations

import json
from typing import Any

import numpy as np


def pack(value: Any) -> bytes:
    """Returns a line of JSON in which each array stands as its type, shape and offset, then the arrays."""
    chunks: list[bytes] = []

    def reference(array: Any) -> dict[str, Any]:
        chunks.append(array.tobytes())
        return {"array": [array.dtype.str, array.shape, sum(map(len, chunks[:-1]))]}

    return b"".join([json.dumps(value, default=reference).encode(), b"\n", *chunks])


def unpack(data: bytes) -> Any:
    """Returns what was packed, with its arrays read-only."""
    line, _, arrays = data.partition(b"\n")

    def resolved(found: dict[str, Any]) -> Any:
        if "array" not in found:
            return found
        dtype, shape, offset = found["array"]
        return np.frombuffer(arrays, dtype, int(np.prod(shape)), offset).reshape(shape)

    return json.loads(line, object_hook=resolved)
