"""From the flat triangles of a batch to the finished mesh of each shape.

In order: simplify, inner points, quads or n-gons, UVs, walls.
"""

from __future__ import annotations

import numpy as np

from ..options import Options
from ..outline import Fill
from ..surface import Surface
from .batch import Batch, split
from .ngons import ngons
from .quads import quads
from .refill import simplified
from .refine import refine, refine_ngons
from .rims import Faces
from .sizes import check_sizes, sizes_of
from .solid import solid
from .uvs import Layout, lay_out

__all__ = ["finish"]


def finish(surface: Surface, options: Options) -> dict[int, Fill]:
    """A mesh for each shape that has triangles, keyed by shape."""
    if not len(surface.triangles):
        return {}
    if options.simplify:
        surface = simplified(surface, options)
    check_sizes(surface, options)
    sizes = sizes_of(surface, options) if options.max_edge else None
    if options.faces == "NGONS":
        surface, faces = refine_ngons(surface, sizes, options) if sizes else (surface, ngons(surface))
    else:
        surface = refine(surface, sizes, options) if sizes else surface
        faces = quads(surface) if options.faces == "QUADS" else _triangles(surface)
    layout = lay_out(surface, options.uv)
    if options.thickness:
        return split(solid(surface, faces, layout, sizes.rows if sizes else 1, options), surface.planes)
    return split(_sheet(surface, faces, layout), surface.planes)


def _triangles(surface: Surface) -> Faces:
    count = surface.triangles.size
    return Faces(np.arange(count), np.arange(0, count + 1, 3))


def _sheet(surface: Surface, faces: Faces, layout: Layout | None) -> Batch:
    corners, materials = surface.triangles.ravel(), surface.materials
    if len(faces.edges) < len(corners):  # some triangles were merged
        corners, materials = corners[faces.edges], materials[faces.edges[faces.starts[:-1]] // 3]
    uvs = None if layout is None else layout.front[corners]
    vertices = surface.points, surface.patch, surface.source
    return Batch(*vertices, surface.triangles, corners, faces.starts, materials, uvs)
