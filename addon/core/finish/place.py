"""The last step: a mesh from the frames of its planes into space, rounded as it will be stored."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..base.arrays import changes, where
from ..model.figure import Figure
from ..model.mesh import Mesh
from ..model.unplaced import Unplaced
from .normals import facing_outward, in_space
from .parting import part_equal_points


def placed(built: Unplaced, figure: Figure) -> dict[int, Mesh]:
    """Returns the mesh of each shape in space, with the materials and the pictures' UVs of its labels."""
    mesh, feet, labels = (figure.to_space or _on_planes)(built), built.feet, figure.labels
    shape = feet.planes.shape[feet.patch]
    row = labels.starts[shape][mesh.corners[mesh.face_starts[:-1]]] + mesh.materials
    mesh = replace(mesh, materials=labels.material[row])
    if mesh.uvs is not None and (has_map := ~np.isnan(labels.uv_map[:, 0, 0])).any():
        row, mesh.uvs = row.repeat(np.diff(mesh.face_starts)), mesh.uvs.copy()
        corners = where(has_map[row])
        maps, points = labels.uv_map[row[corners]], feet.points[mesh.corners[corners]]
        mesh.uvs[corners] = np.einsum("ck,cku->cu", points, maps[:, :3]) + maps[:, 3]
    meshes, firsts = mesh.split(shape), where(changes(feet.planes.shape))
    for own, normal in zip(feet.planes.shape[firsts].tolist(), feet.planes.normal[firsts], strict=True):
        if own in meshes:
            meshes[own].normal = normal
    return meshes


def _on_planes(built: Unplaced) -> Mesh:
    """Returns the mesh with each vertex at its height over its plane, and no two of a solid in one place."""
    mesh, feet, height, inward, clearance = built
    if height is None or inward is None or clearance is None:
        return mesh
    planes, patch, normals = feet.planes, feet.patch, mesh.normals
    lift = planes.normal.take(patch, axis=0) * height[:, None]
    points = np.where(lift == 0, feet.points, planes.stored(feet.points + lift, patch))
    part_equal_points(planes, points, patch, inward, clearance)
    if normals is not None:
        size = np.zeros(len(planes.shape))
        np.maximum.at(size, patch, np.abs(feet.xy))
        corners = (points / size[patch, None]).take(mesh.corners, axis=0)  # so that no product overflows
        normals = facing_outward(in_space(normals, planes, patch[mesh.corners]), corners, mesh.face_starts)
    return replace(mesh, vertices=points, normals=normals)
