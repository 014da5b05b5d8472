"""The mesh of shapes that have no thickness."""

from __future__ import annotations

from ..model.caps import Cap
from ..model.mesh import Mesh
from ..model.unplaced import Unplaced
from .uvs import UVFrames, as_pairs


def sheet(cap: Cap, frames: UVFrames | None) -> Unplaced:
    """Returns the cap's faces as they lie on their planes."""
    (edges, starts), vertices = cap.faces, cap.mesh.vertices
    corners, labels = cap.mesh.corners, cap.mesh.labels
    if len(edges) < len(corners):  # some triangles were merged
        corners, labels = corners[edges], labels[edges[starts[:-1]] // 3]
    mesh = Mesh(
        vertices=vertices.points,
        triangles=cap.mesh.triangles,
        corners=corners,
        face_starts=starts,
        source=vertices.source,
        materials=labels,
        uvs=None if frames is None else as_pairs(frames.front(vertices)[corners]),
    )
    return Unplaced(mesh, vertices)
