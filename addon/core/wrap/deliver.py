"""The last step of wrapping: a mesh from *space* (see `frame`) into its outline's own, fit to be stored."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from ..base.arrays import Floats, changes, reversed_corners, where
from ..base.vectors import SLANT, norms, unit
from ..model.mesh import Domain, Mesh
from .frame import Frame


def delivered(mesh: Mesh, frame: Frame, ulp: float) -> Mesh:
    """Returns a mesh that is given in space, with its vertices and normals in the outline's own space."""
    assert mesh.normals is not None
    if frame.is_single:
        _part_close_points(mesh, frame, ulp)
    normals = mesh.normals @ np.linalg.inv(frame.to_outline[:, :3]).astype(np.float32)
    normals /= np.maximum(norms(normals), 1e-30)[:, None]
    mesh = replace(mesh, vertices=frame.delivered(mesh.vertices), normals=normals, normal=frame.from_flat[2])
    return turned_over(mesh) if np.linalg.det(frame.to_outline[:, :3]) < 0 else mesh


def turned_over(mesh: Mesh) -> Mesh:
    """Returns the mesh with the corners of each face the other way round."""
    rows, inherited = reversed_corners(mesh.face_starts), mesh.inherited
    if inherited:
        early, later = np.split(rows, [count := len(inherited.whole_corners)])
        inherited = inherited._replace(
            whole_corners=inherited.whole_corners[early],
            corners=inherited.corners[later - count],
            weights=inherited.weights[later - count],
        )
    turned: dict[str, Any] = {
        name: each[rows] for name, domain, each in mesh.attributes() if domain is Domain.CORNER
    }
    return replace(
        mesh, corners=mesh.corners[rows], triangles=mesh.triangles[:, ::-1], inherited=inherited, **turned
    )


def _part_close_points(mesh: Mesh, frame: Frame, ulp: float) -> None:
    """Moves each new vertex that would be stored as the same point as another, which a slicer would weld."""
    assert mesh.normals is not None
    is_new = np.ones(len(mesh.vertices), np.bool_) if mesh.inherited is None else mesh.inherited.vertices < 0
    for attempt in range(1, 9):
        if mesh.inherited is None:
            stored = frame.delivered(mesh.vertices)
        else:
            stored = mesh.vertices @ np.linalg.pinv(frame.from_target).T
        keys: Floats = stored.astype(np.float32) @ SLANT
        order = keys.argsort(kind="stable")
        repeated = order[~changes(keys[order])]
        if not len(repeated := repeated[is_new[repeated]]):
            return
        corners = where(np.isin(mesh.corners, repeated))
        inward = np.zeros((len(keys), 3))
        np.subtract.at(inward, mesh.corners[corners], mesh.normals[corners])
        mesh.vertices[repeated] += unit(inward[repeated] + 1e-3 * SLANT) * ulp * attempt
