"""The last step: a mesh from the frames of its planes into space, rounded as it will be stored."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, changes, where
from ..model.labels import Labels
from ..model.mesh import Mesh
from ..model.vertices import Vertices
from .normals import facing_outward, in_space
from .parting import Clearance, part_equal_points


class Unplaced(NamedTuple):
    """Holds a batch's mesh with each vertex as a foot on its plane, and a height above that.

    A foot keeps its stored point, so that the outline's own points come out bit for bit. The mesh's
    vertices are those feet, its normals are in the planes' frames, and its materials are still labels.
    """

    mesh: Mesh
    feet: Vertices
    height: Floats | None = None  # (v,); None for sheets
    inward: Floats | None = None  # (v,) 1 or -1: which way along the normal leads into the solid
    clearance: Clearance | None = None

    def coordinates(self) -> Floats:
        """Returns the (v, 3) vertices in the frames of their planes."""
        height = self.feet.heights() + (0 if self.height is None else self.height)
        return np.stack([self.feet.xy.real, self.feet.xy.imag, height], axis=1)


def placed(built: Unplaced, labels: Labels) -> dict[int, Mesh]:
    """Returns the mesh of each shape in space, with the materials and the pictures' UVs of its labels."""
    mesh, feet = _lifted(built), built.feet
    shape = feet.planes.shape[feet.patch]
    row = labels.starts[shape][mesh.corners[mesh.face_starts[:-1]]] + mesh.materials
    mesh = replace(mesh, materials=labels.material[row])
    if mesh.uvs is not None and (has_map := ~np.isnan(labels.uv_map[:, 0, 0])).any():
        row, mesh.uvs = row.repeat(np.diff(mesh.face_starts)), mesh.uvs.copy()
        corners = where(has_map[row])
        maps, points = labels.uv_map[row[corners]], mesh.vertices[mesh.corners[corners]]
        mesh.uvs[corners] = np.einsum("ck,cku->cu", points, maps[:, :3]) + maps[:, 3]
    meshes, firsts = mesh.split(shape), where(changes(feet.planes.shape))
    for own, normal in zip(feet.planes.shape[firsts].tolist(), feet.planes.normal[firsts], strict=True):
        if own in meshes:
            meshes[own].normal = normal
    return meshes


def _lifted(built: Unplaced) -> Mesh:
    """Returns the mesh with each vertex at its height, and no two of a solid in one place."""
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
