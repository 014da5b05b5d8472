"""The core's entry points: rings as callers hold them, through the pipeline."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .base.arrays import Bools, Floats, Ints, starts_of
from .model.errors import OutlineError
from .model.mesh import Mesh
from .model.options import Options
from .model.outline import Outline
from .pipeline import fill_outlines


@dataclass
class Result:
    """Holds the mesh of one shape."""

    vertices: Floats  # (v, 2), or (v, 3) for 3D input or thickness; in the input's dtype
    triangles: Ints  # (t, 3), counter-clockwise from the front
    source: Ints  # (v,) index into the input points, -1 for a new point
    corners: Ints  # (c,) the vertex at each face corner
    face_starts: Ints  # (faces + 1,) where each face begins in `corners`, then their count
    uvs: Floats | None  # (c, 2); None when `uv` is "NONE"
    normals: Floats | None = field(default=None, kw_only=True)  # (c, 3) float32, with a bevel or a roof
    parts: Ints | None = field(default=None, kw_only=True)  # (faces,) of `SolidPart`, with `part_materials`
    is_base: Bools | None = field(default=None, kw_only=True)  # (faces,) those of the plate, with a `base`


def triangulate(rings: Iterable[ArrayLike], **options: Any) -> Result:
    """Returns the mesh of closed rings, each (n, 2) or (n, 3), given in any order and direction.

    The options are those of `Options`, except `gap`. The vertices are float32 if every ring is, and
    float64 otherwise.
    Raises `OutlineError` for rings that cannot be filled, and `ValueError` for a bad option value.
    """
    return triangulate_many([rings], **options)[0]


def triangulate_many(shapes: Iterable[Iterable[ArrayLike]], **options: Any) -> list[Result]:
    """Returns the mesh of each shape, far faster than one by one. An error carries its shape's `index`."""
    if "gap" in options:
        raise TypeError("gap is not an option of triangulate, whose rings are closed already")
    checked = Options(**options)
    results: list[Result] = []
    outlines = [_outline(rings, index) for index, rings in enumerate(shapes)]
    for result in fill_outlines(outlines, checked):
        if isinstance(result, OutlineError):
            result.name = f"shape {result.index}" if len(outlines) > 1 else ""
            raise result
        results.append(_result(result))
    return results


def _result(mesh: Mesh) -> Result:
    indices = {
        name: getattr(mesh, name).astype(np.int64, copy=False)
        for name in ("triangles", "source", "corners", "face_starts")
    }
    return Result(
        mesh.vertices, **indices, uvs=mesh.uvs, normals=mesh.normals, parts=mesh.parts, is_base=mesh.is_base
    )


def _outline(rings: Iterable[ArrayLike], index: int) -> Outline:
    try:
        arrays = [array for ring in rings if (array := _coordinates(ring)).size]
    except (TypeError, ValueError) as error:
        raise OutlineError(f"rings must be lists of points, made of numbers: {error}", index=index) from None
    widths = {array.shape[1:] for array in arrays}
    if not (widths <= {(2,)} or widths == {(3,)}):
        shapes = ", ".join(dict.fromkeys(str(array.shape) for array in arrays[:100]))
        raise OutlineError(
            f"expected a list of rings that are all (n, 2) or all (n, 3), not of shapes {shapes}; "
            "pass a lone ring as [ring]",
            index=index,
        )
    points = np.concatenate(arrays) if arrays else np.zeros((0, 2))
    return Outline(points, starts_of(np.array([len(array) for array in arrays], np.int64)))


def _coordinates(ring: ArrayLike) -> Floats:
    array = np.asarray(ring)
    return array if array.dtype == np.float32 else array.astype(np.float64, casting="same_kind", copy=False)
