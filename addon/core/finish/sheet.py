"""The finished mesh of shapes that have no thickness."""

from __future__ import annotations

from ..model.triangles import Loops, PolyMesh, TriMesh
from .uvs import Layout


def sheet(mesh: TriMesh, faces: Loops, layout: Layout | None) -> PolyMesh:
    """The faces as they lie on their planes."""
    corners, labels, vertices = mesh.corners, mesh.labels, mesh.vertices
    if len(faces.edges) < len(corners):  # some triangles were merged
        corners, labels = corners[faces.edges], labels[faces.edges[faces.starts[:-1]] // 3]
    uvs = None if layout is None else layout.front[corners]
    return PolyMesh(
        vertices.points, vertices.patch, vertices.source, mesh.triangles, corners, faces.starts, labels, uvs
    )
