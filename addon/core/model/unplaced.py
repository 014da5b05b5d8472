"""A finished mesh before it is placed in space."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats
from .mesh import Mesh
from .vertices import Vertices


class Clearance(NamedTuple):
    """Holds, for each patch, how far apart its vertices must be to stay distinct in an export."""

    in_plane: Floats
    along_normal: Floats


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
    is_apart: Bools | None = None  # (v,) as in `Caps`

    @classmethod
    def joined(cls, solids: Sequence[Unplaced]) -> Unplaced:
        """Returns solids that lie on the same planes as one."""
        if len(solids) == 1:
            return solids[0]
        meshes, feet, *columns, clearances, is_apart = zip(*solids, strict=True)
        height, inward = map(np.concatenate, columns)
        whole = Mesh.joined(meshes), reduce(Vertices.extended, feet)
        return cls(*whole, height, inward, clearances[0], np.concatenate(is_apart))

    def coordinates(self) -> Floats:
        """Returns the (v, 3) vertices in the frames of their planes."""
        height = self.feet.heights() + (0 if self.height is None else self.height)
        return np.stack([self.feet.xy.real, self.feet.xy.imag, height], axis=1)
