"""The meshes of pieces: each round its own origin, or all as one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..core.base.arrays import Floats
from ..core.model.errors import NoAreaError, OutlineError
from ..core.model.mesh import Mesh
from .piece import Piece


def checked_meshes(fills: Sequence[Mesh | OutlineError | None]) -> list[Mesh | None]:
    """Returns the pieces' meshes, with None for one that has no area. Raises any other error."""
    for fill in fills:
        if isinstance(fill, OutlineError) and not isinstance(fill, NoAreaError):
            raise fill
    return [fill if isinstance(fill, Mesh) else None for fill in fills]


def local_points(place: Floats, points: Floats) -> Floats:
    """Returns (n, 3) points relative to the origin and the axes of a place."""
    local: Floats = ((points - place[:3, 3]) @ place[:3, :3]).astype(np.float32)
    return local


def local_mesh(fill: Mesh, place: Floats) -> Mesh:
    """Returns a mesh relative to the origin and the axes of a place."""
    turn = place[:3, :3]
    moved = replace(fill, vertices=local_points(place, fill.vertices))
    if (turn != np.eye(3)).any():
        moved.normals = None if fill.normals is None else fill.normals @ turn.astype(np.float32)
        moved.normal = fill.normal @ turn if fill.flat is None else fill.normal  # which goes with `flat`
    return moved


def one_mesh(pieces: Sequence[Piece], fills: Sequence[Mesh | None]) -> Mesh | None:
    """Returns the pieces' meshes as one that has their numbers and their origins, or None for nothing."""
    marked = []
    for number, (piece, fill) in enumerate(zip(pieces, fills, strict=True)):
        if fill:
            pivots = np.broadcast_to(piece.place[:3, 3].astype(np.float32), fill.vertices.shape)
            marked.append(replace(fill, pieces=np.full(len(fill.face_starts) - 1, number), pivots=pivots))
    return joined(marked) if marked else None


def joined(fills: Sequence[Mesh]) -> Mesh:
    """Returns meshes that were made with the same options as one, with all their warnings."""
    warnings = tuple(dict.fromkeys(warning for fill in fills for warning in fill.warnings))
    return replace(Mesh.joined(fills), warnings=warnings)
