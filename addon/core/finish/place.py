"""The last step: a mesh from the frames of its planes into space, rounded as it will be stored."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..base.arrays import Ints, where
from ..base.keys import pack, unpack
from ..base.vectors import dots, facing_outward
from ..model.figure import Figure
from ..model.labels import Support
from ..model.mesh import Mesh
from ..model.unplaced import Unplaced
from .normals import in_space
from .parting import part_equal_points


def placed(built: Unplaced, figure: Figure) -> dict[tuple[int, int], Mesh]:
    """Returns the mesh of each shape and object in space, with the materials and the UVs of its labels."""
    feet, labels, sizes = built.feet, figure.labels, np.diff(built.mesh.face_starts)
    shape = feet.planes.shape[feet.patch]
    row = labels.starts[shape][built.mesh.corners[built.mesh.face_starts[:-1]]] + built.mesh.materials
    number = labels.object[labels.starts[shape]]
    if built.is_apart is not None and built.is_apart.any():
        number[built.mesh.corners] = labels.object[row].repeat(sizes) * built.is_apart[built.mesh.corners]
    owner = pack(shape, number)
    mesh = _on_planes(built, owner)
    mesh = replace(mesh, materials=labels.material[row])
    if labels.support.any():
        mesh.is_base = labels.support[row] == Support.IS_PLATE
    if mesh.uvs is not None and (has_map := ~np.isnan(labels.uv_map[:, 0, 0])).any():
        mesh.uv_rates = None if mesh.uv_rates is None else mesh.uv_rates * ~has_map[row]
        row, mesh.uvs = row.repeat(sizes), mesh.uvs.copy()
        corners = where(has_map[row])
        maps, points = labels.uv_map[row[corners]], feet.points[mesh.corners[corners]]
        mesh.uvs[corners] = np.einsum("ck,cku->cu", points, maps[:, :3]) + maps[:, 3]
    meshes = mesh.split(owner)
    shapes, numbers = unpack(np.array(list(meshes)))
    for each, normal in zip(
        meshes.values(), feet.planes.normal[feet.planes.shape.searchsorted(shapes)], strict=True
    ):
        each.normal = normal
    return dict(zip(zip(shapes.tolist(), numbers.tolist(), strict=True), meshes.values(), strict=True))


def _on_planes(built: Unplaced, owner: Ints) -> Mesh:
    """Returns the mesh with each vertex at its height over its plane, and no two of an owner in one place."""
    mesh, feet, height, inward, clearance, _ = built
    if height is None or inward is None or clearance is None:
        return mesh
    planes, patch, normals = feet.planes, feet.patch, mesh.normals
    normal = planes.normal.take(patch, axis=0)
    lift = normal * height[:, None]
    points = np.where(lift == 0, feet.points, planes.stored(feet.points + lift, patch))
    tops = np.where(inward < 0, dots(feet.points, normal) + height, np.nan)
    tops[part_equal_points(planes, points, patch, owner, inward, clearance)] = np.inf
    if normals is not None:
        size = np.zeros(len(planes.shape))
        np.maximum.at(size, patch, np.abs(feet.xy))
        corners = (points / size[patch, None]).take(mesh.corners, axis=0)  # so that no product overflows
        normals = facing_outward(in_space(normals, planes, patch[mesh.corners]), corners, mesh.face_starts)
    return replace(mesh, vertices=points, normals=normals, tops=tops)
