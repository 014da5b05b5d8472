"""A mesh's faces as arrays, and what those beside an outline tell the core about its planes."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ..core.base.arrays import Bools, Floats, Ints, owners, ring_successors, where
from ..core.base.connectivity import components
from ..core.base.vectors import unit
from ..core.model.beside import NO_SHELL, FacesBeside
from ..scene.attributes import column, face_starts
from .chains import Chains


class FaceCorners(NamedTuple):
    """Holds a mesh's face corners, face after face. All arrays are (corners,)."""

    vertex: Ints
    edge: Ints  # from this corner to the next
    face: Ints
    next: Ints


def corners_of(mesh: Any) -> FaceCorners:
    """Returns the corners of a mesh that has faces. It may be in Edit Mode."""
    vertex, edge = (
        column(mesh.loops, name, np.int32).astype(np.int64) for name in ("vertex_index", "edge_index")
    )
    starts = face_starts(mesh).astype(np.int64)
    return FaceCorners(vertex, edge, owners(np.diff(starts)), ring_successors(starts))


@np.errstate(invalid="ignore")  # an infinite coordinate is for the core to report
def faces_beside(
    mesh: Any, positions: Floats, chains: Chains, chosen: Bools, capping: bool = False
) -> FacesBeside:
    """Returns the face beside each edge of the chains: its `chosen` face, or else its only one."""
    corners = corners_of(mesh)
    is_chosen = chosen[corners.face]
    on_boundary = np.bincount(corners.edge)[corners.edge] == 1
    corner_of_edge = np.full(len(mesh.edges) + 1, -1)  # the last is for the ends of open polylines
    for found in (where(on_boundary), where(is_chosen)):
        corner_of_edge[corners.edge[found]] = found
    corner = corner_of_edge[chains.edges]

    # Each vertex is two nodes, so that the chosen faces and the others never share a shell.
    node = 2 * corners.vertex + is_chosen
    shell = components(2 * len(positions), node, node[corners.next])[node]
    normal = column(mesh.polygon_normals, "vector", np.float32, 3)[corners.face[corner]].astype(np.float64)
    along = (
        positions[corners.vertex[corners.next[corner]]].astype(np.float64) - positions[corners.vertex[corner]]
    )
    normal[corner < 0] = 0
    inward = unit(np.cross(normal, along))
    if capping:  # a shell that stays open has no inside, so its faces may point either way
        left_open = on_boundary & ~np.isin(corners.edge, chains.edges)
        normal[np.isin(shell[corner], shell[left_open])] = 0
    return FacesBeside(np.where(corner < 0, NO_SHELL, shell[corner]), normal, inward, capping)
