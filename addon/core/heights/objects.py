"""One solid cut into a closed solid for each object of its labels, which together have the same surface."""

from __future__ import annotations

import numpy as np

from ..base.arrays import where
from ..model.caps import Caps, Triangles
from ..model.labels import Labels
from ..model.triangles import TriMesh


def cut_into_objects(lifted: Caps, triangles: Triangles, labels: Labels) -> tuple[Caps, Triangles]:
    """Returns a solid's caps, and any triangles of its back, with a rim on each side of an object's border.

    Every half-edge keeps its number, and so its height and its normal.
    """
    assert lifted.back is not None
    mesh = _cut(lifted.front.mesh, labels)
    front, back = lifted.front._replace(mesh=mesh), lifted.back._replace(mesh=mesh)
    if triangles.back is not None and triangles.along is not None:
        under, rims = _cut(triangles.back, labels), where(triangles.back.twin < 0)
        along = np.full(under.new_sides(1)[0], -1)
        along[~under.twin[rims]] = triangles.along[~triangles.back.twin[rims]]
        triangles = triangles._replace(back=under, along=along)
    return lifted._replace(front=front, back=back, is_apart=True), triangles._replace(front=mesh)


def _cut(mesh: TriMesh, labels: Labels) -> TriMesh:
    shape = mesh.vertices.planes.shape[mesh.vertices.patch[mesh.corners[::3]]]
    return mesh.take(np.arange(len(shape)), labels.object[labels.starts[shape] + mesh.labels])
