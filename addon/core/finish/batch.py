"""The finished mesh of a whole batch, split into one per shape."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..base.arrays import Ints, changes, inverse, ranges, starts_of, where
from ..model.outline import Fill
from ..model.planes import Planes
from ..model.triangles import NO_MARKS, PolyMesh


def sorted_by_shape(batch: PolyMesh, planes: Planes) -> PolyMesh:
    """The same mesh, with its vertices, triangles, faces and marked edges shape after shape."""
    shape = planes.shape[batch.patch]
    if (shape == shape[0]).all():
        return batch
    order = shape.argsort(kind="stable")
    number = inverse(order)

    def regrouped(rows: Ints) -> Ints:
        grouped: Ints = rows.take(shape[rows[:, 0]].argsort(kind="stable"), axis=0)
        return number[grouped]

    faces = shape[batch.corners[batch.face_starts[:-1]]].argsort(kind="stable")
    counts = np.diff(batch.face_starts)[faces]
    corners = ranges(batch.face_starts[faces], counts)
    return replace(
        batch,
        points=batch.points.take(order, axis=0),
        patch=batch.patch[order],
        source=batch.source[order],
        triangles=regrouped(batch.triangles),
        corners=number[batch.corners[corners]],
        face_starts=starts_of(counts),
        materials=batch.materials[faces],
        uvs=None if batch.uvs is None else batch.uvs[corners],
        smooth=None if batch.smooth is None else batch.smooth[faces],
        sharp_edges=None if batch.sharp_edges is None else regrouped(batch.sharp_edges),
        seams=None if batch.seams is None else regrouped(batch.seams),
        normals=None if batch.normals is None else batch.normals.take(corners, axis=0),
        parts=None if batch.parts is None else batch.parts[faces],
    )


def split(batch: PolyMesh, planes: Planes) -> dict[int, Fill]:
    """A mesh per shape, from a batch that is sorted by shape."""
    shape = planes.shape[batch.patch]
    firsts = where(changes(shape))
    bounds = np.append(firsts, len(shape))

    def per_shape(rows: Ints | None) -> list[Ints | None]:
        return [None] * len(firsts) if rows is None else [*_renumbered(rows, bounds)[0]]

    triangles, _ = _renumbered(batch.triangles, bounds)
    corners, corner_bounds = _renumbered(batch.corners, bounds)
    faces = pairwise(batch.face_starts.searchsorted(corner_bounds).tolist())
    uvs = None if batch.uvs is None else batch.uvs.view(np.float64).reshape(-1, 2)
    normals = planes.normal.take(batch.patch[firsts], axis=0)
    sharp_edges, seams = per_shape(batch.sharp_edges), per_shape(batch.seams)
    creases, fills = per_shape(batch.creases), {}
    spans = zip(shape[firsts].tolist(), pairwise(bounds.tolist()), faces, strict=True)
    for place, (key, (first_vertex, end_vertex), (first_face, end_face)) in enumerate(spans):
        first_corner, end_corner = corner_bounds[place], corner_bounds[place + 1]
        fills[key] = Fill(
            vertices=batch.points[first_vertex:end_vertex],
            triangles=triangles[place],
            source=batch.source[first_vertex:end_vertex],
            corners=corners[place],
            face_starts=batch.face_starts[first_face : end_face + 1] - first_corner,
            uvs=None if uvs is None else uvs[first_corner:end_corner],
            normal=normals[place],
            materials=batch.materials[first_face:end_face],
            smooth=None if batch.smooth is None else batch.smooth[first_face:end_face],
            sharp_edges=sharp_edges[place],
            seams=seams[place],
            creases=creases[place],
            marks=NO_MARKS if batch.marks is NO_MARKS else batch.marks.between(first_vertex, end_vertex),
            normals=None if batch.normals is None else batch.normals[first_corner:end_corner],
            parts=None if batch.parts is None else batch.parts[first_face:end_face],
        )
    return fills


def _renumbered(rows: Ints, bounds: Ints) -> tuple[list[Ints], list[int]]:
    """Each shape's rows of vertex numbers, counted from its own first vertex, and where they begin."""
    if len(bounds) == 2:
        return [rows], [0, len(rows)]
    # The numbers are not sorted, but those of one shape are all below the next shape's.
    flat = rows.ravel()
    starts = flat.searchsorted(bounds)
    local = (flat - bounds[:-1].repeat(np.diff(starts))).reshape(rows.shape)
    row_starts = (starts // (rows.shape[1] if rows.ndim > 1 else 1)).tolist()
    return [local[first:end] for first, end in pairwise(row_starts)], row_starts
