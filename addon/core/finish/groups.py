"""Find the vertices that lie on the rim or on a kept line, or on a solid above or below one."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..base.arrays import where
from ..model.limits import SNAP_ULPS
from ..model.regions import EMPTY, Regions
from ..model.triangles import PolyMesh
from ..model.vertices import Vertices
from ..search.points import touches


def with_groups(mesh: PolyMesh, regions: Regions, points: Vertices) -> PolyMesh:
    """The mesh of the regions with `on_rim`, and with `on_line` for their inner edges and the points."""
    planes, zoom = regions.vertices.planes, regions.vertices.zoom()
    largest = np.zeros(len(zoom))
    np.maximum.at(largest, mesh.patch, np.abs(mesh.points).max(axis=1))
    radius = np.maximum(SNAP_ULPS * planes.ulps(largest) * zoom, 2.0**-46)
    edges = where((regions.right == EMPTY) | (regions.right == regions.left))
    ends = regions.vertices.extended(points)
    tails, heads = (
        np.append(each[edges], np.arange(len(regions.vertices), len(ends)))
        for each in (regions.tails, regions.heads)
    )
    xy, feet = ends.xy * zoom[ends.patch], planes.project(mesh.points, mesh.patch) * zoom[mesh.patch]
    vertex, edge, _ = touches(feet, mesh.patch, xy[tails], xy[heads], ends.patch[tails], radius)
    is_rim = np.append(regions.right[edges] == EMPTY, np.zeros(len(points), np.bool_))[edge]
    on_rim, on_line = np.zeros((2, len(feet)), np.bool_)
    on_rim[vertex[is_rim]] = on_line[vertex[~is_rim]] = True
    return replace(mesh, marks=mesh.marks._replace(on_rim=on_rim, on_line=on_line))
