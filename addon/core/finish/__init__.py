"""From the flat triangles of a batch to the finished mesh of each shape."""

from __future__ import annotations

from ..options import Options
from ..outline import Fill
from ..surface import Surface
from .batch import Batch, split
from .uvs import cap_uvs

__all__ = ["finish"]


def finish(surface: Surface, options: Options) -> dict[int, Fill]:
    """A mesh for each shape that has triangles, keyed by shape."""
    if not len(surface.triangles):
        return {}
    corners = surface.triangles.ravel()
    uvs = None if options.uv == "NONE" else cap_uvs(surface, options.uv)[corners]
    return split(Batch(surface, uvs))
