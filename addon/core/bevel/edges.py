"""A triangle mesh's constrained edges as Regions again."""

from __future__ import annotations

import numpy as np

from ..base.arrays import Ints, where
from ..base.halfedges import following
from ..model.meshes import TriMesh
from ..model.regions import EMPTY, Regions


def regions_of(mesh: TriMesh, inner_edges: bool = True) -> tuple[Regions, Ints]:
    """The regions, and the mesh's half-edge along each side of their edges, or -1."""
    edges = where(mesh.twin < 0)
    mates = mesh.neighbours()[edges]
    left, right = mesh.labels[edges // 3], np.where(mates < 0, EMPTY, mesh.labels[mates // 3])
    kept = where((left > right) | (left == right) & (edges < mates) & inner_edges)
    kept = kept[mesh.corners[edges[kept]].argsort()]
    edges, mates = edges[kept], mates[kept]
    regions = Regions.of(
        mesh.vertices, mesh.corners[edges], mesh.corners[following(edges)], left[kept], right[kept]
    )
    return regions, np.stack([edges, mates], axis=1).ravel()
