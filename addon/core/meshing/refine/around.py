"""The triangulation of Regions round a mesh that lies inside them already."""

from __future__ import annotations

import numpy as np

from ...base.arrays import inverse, where
from ...base.halfedges import following
from ...cdt import triangulate_regions
from ...model.regions import EMPTY, Regions
from ...model.triangles import TriMesh


def triangulate_around(regions: Regions, inner: TriMesh) -> TriMesh:
    """Returns the regions' mesh: `inner`, which keeps clear of their edges, and the margin round it."""
    if not len(inner.corners):
        return triangulate_regions(regions)
    vertices = regions.vertices.extended(inner.vertices)
    boundary = where(inner.twin < 0)
    tails = np.append(regions.tails, len(regions.vertices) + inner.corners[following(boundary)])
    heads = np.append(regions.heads, len(regions.vertices) + inner.corners[boundary])
    left = np.append(regions.left, inner.labels[boundary // 3])
    right = np.append(regions.right, np.full(len(boundary), EMPTY))

    # Sorted here, so that the margin's vertices and edges can be traced back.
    used = where(np.bincount(np.append(tails, heads)) > 0)
    used = used[vertices.patch[used].argsort(kind="stable")]
    number = inverse(used, len(vertices))
    edges = vertices.patch[tails].argsort(kind="stable")
    margin = triangulate_regions(
        Regions(vertices.take(used), number[tails[edges]], number[heads[edges]], left[edges], right[edges])
    )

    twin = np.append(margin.twin, inner.twin + len(margin.twin))
    constrained = where(margin.twin < 0)
    side = ~margin.twin[constrained]
    edge = edges[side >> 1]
    twin[constrained] = ~(2 * edge + (side & 1))
    shared = where(edge >= len(regions.tails))
    mates = len(margin.twin) + boundary[edge[shared] - len(regions.tails)]
    twin[constrained[shared]], twin[mates] = mates, constrained[shared]
    corners = np.append(used[margin.corners], inner.corners + len(regions.vertices))
    return TriMesh(vertices, corners, twin, np.append(margin.labels, inner.labels)).sorted_by_patch()
