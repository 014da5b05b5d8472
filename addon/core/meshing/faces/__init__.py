"""The faces of a triangle mesh, as loops of its half-edges.

`quads` pairs triangles, which `squaring` has moved to suit it. `ngons` merges all that it can, with `cuts` to
the holes. On a bevel, `slopes` comes before either.
"""

from __future__ import annotations

import numpy as np

from ...model.caps import Cap
from ...model.triangles import Loops
from .ngons import ngons
from .quads import merged_across, quads
from .slopes import with_quads_on_slopes, with_weak_corners_cut


def faces_of(cap: Cap, kind: str) -> Loops:
    """Returns the cap's faces for a value of the `faces` option."""
    mesh = cap.mesh
    if kind == "TRIANGLES":
        return Loops(np.arange(len(mesh.corners)), np.arange(0, len(mesh.corners) + 1, 3))
    if kind == "ALL_QUADS":  # they were made as pairs, each triangle with its diagonal last
        diagonals = np.arange(2, len(mesh.corners), 3)
        return merged_across(mesh, diagonals[mesh.twin[diagonals] > diagonals])
    merged = quads if kind == "QUADS" else ngons
    if cap.slopes is None:
        return merged(mesh)
    is_slope = cap.slopes.is_slope
    mesh = with_weak_corners_cut(mesh, is_slope) if kind == "NGONS" else mesh
    return with_quads_on_slopes(mesh, is_slope, merged)
