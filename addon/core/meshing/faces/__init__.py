"""The faces of a triangle mesh, as loops of its half-edges: the triangles, quads or n-gons."""

from __future__ import annotations

import numpy as np

from ...model.triangles import Loops, TriMesh
from .ngons import ngons, with_convex_cuts, with_cuts_constrained
from .quads import quads
from .squaring import squared

__all__ = ["faces_of", "squared", "with_convex_cuts", "with_cuts_constrained"]


def faces_of(mesh: TriMesh, kind: str) -> Loops:
    """The faces for a value of the `faces` option."""
    if kind == "TRIANGLES":
        return Loops(np.arange(len(mesh.corners)), np.arange(0, len(mesh.corners) + 1, 3))
    return quads(mesh) if kind == "QUADS" else ngons(mesh)
