"""The faces of any mesh as triangles on their own corners, so that a closed mesh stays closed."""

from __future__ import annotations

import numpy as np

from ..core.base.arrays import Floats, Ints, owners, ranges, where
from ..core.base.vectors import dots, newell_normals
from ..core.model.mesh import Mesh
from ..core.model.options import Options
from ..core.model.outline import Outline
from ..core.pipeline import fill_outlines


def face_triangles(points: Floats, face_starts: Ints) -> Ints:
    """Returns the (t, 3) corners of the triangles, face after face, given a point for each corner."""
    points, sizes = points.astype(np.float64), np.diff(face_starts)
    face = owners(sizes - 2)
    steps = ranges(np.ones_like(sizes), sizes - 2)
    fans = np.stack([0 * steps, steps, steps + 1], axis=1)

    # A quad keeps the diagonal that Blender shows: from its first corner, unless that lies outside it.
    a, b, c, d = points[face_starts[quads := where(sizes == 4)] + np.arange(4)[:, None]]
    is_turned = np.zeros(len(sizes), np.bool_)
    is_turned[quads] = dots(np.cross(b - a, c - a), np.cross(c - a, d - a)) < 0
    fans[is_turned[face]] = (fans[is_turned[face]] + 1) % 4

    for ngon, mesh in _filled(points, face_starts, where(sizes > 4)).items():
        # Where its rim meets itself, the fill has other vertices. The fan stays, whose overlaps cancel.
        if (np.sort(mesh.source) == np.arange(len(mesh.source))).all() and len(mesh.triangles) == sizes[
            ngon
        ] - 2:
            first = face_starts[ngon] - 2 * ngon
            fans[first : first + len(mesh.triangles)] = mesh.source[mesh.triangles]
    triangles: Ints = fans + face_starts[face, None]
    return triangles


def _filled(points: Floats, face_starts: Ints, faces: Ints) -> dict[int, Mesh]:
    """Returns the core's fill of each of these faces that has an area, facing as the face does."""
    normals, outlines = newell_normals(points, face_starts), []
    for face in faces.tolist():
        rim = points[face_starts[face] : face_starts[face + 1]]
        outlines.append(Outline(rim, np.array([0, len(rim)]), fronts=normals[[face]], always_project=True))
    found = fill_outlines(outlines, Options(uv="NONE")) if outlines else []
    return {face: mesh for face, mesh in zip(faces.tolist(), found, strict=True) if isinstance(mesh, Mesh)}
