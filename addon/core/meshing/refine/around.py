"""The triangulation of Regions round a part that is meshed already."""

from __future__ import annotations

import numpy as np

from ...base.arrays import inverse, where
from ...base.halfedges import following
from ...cdt import triangulate_regions
from ...model.regions import EMPTY, Regions
from ...model.triangles import TriMesh


def triangulate_around(regions: Regions, inner: TriMesh) -> TriMesh:
    """The mesh of the regions, made of `inner`, which keeps clear of their edges, and of a band round it."""
    if not len(inner.corners):
        return triangulate_regions(regions)
    vertices = regions.vertices.extended(inner.vertices)
    shore = where(inner.twin < 0)
    tails = np.append(regions.tails, len(regions.vertices) + inner.corners[following(shore)])
    heads = np.append(regions.heads, len(regions.vertices) + inner.corners[shore])
    left, right = (
        np.append(regions.left, inner.labels[shore // 3]),
        np.append(regions.right, np.full(len(shore), EMPTY)),
    )

    # Sorted here, so that the band's vertices and edges can be traced back.
    used = where(np.bincount(np.append(tails, heads)) > 0)
    used = used[vertices.patch[used].argsort(kind="stable")]
    number = inverse(used, len(vertices))
    edges = vertices.patch[tails].argsort(kind="stable")
    band = triangulate_regions(
        Regions(vertices.take(used), number[tails[edges]], number[heads[edges]], left[edges], right[edges])
    )

    twin = np.append(band.twin, inner.twin + len(band.twin))
    constrained = where(band.twin < 0)
    side = ~band.twin[constrained]
    edge = edges[side >> 1]
    twin[constrained] = ~(2 * edge + (side & 1))
    seam = where(edge >= len(regions.tails))
    mates = len(band.twin) + shore[edge[seam] - len(regions.tails)]
    twin[constrained[seam]], twin[mates] = mates, constrained[seam]
    corners = np.append(used[band.corners], inner.corners + len(regions.vertices))
    return TriMesh(vertices, corners, twin, np.append(band.labels, inner.labels)).sorted_by_patch()
