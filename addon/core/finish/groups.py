"""Finds the vertices that lie on the rim or on a kept line, or on a solid above or below one."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..base.arrays import where
from ..model.limits import SNAP_ULPS
from ..model.mesh import Mesh
from ..model.regions import EMPTY, Regions
from ..model.unplaced import Unplaced
from ..model.vertices import Vertices
from ..search.points import touches


def with_groups(mesh: Mesh, built: Unplaced, regions: Regions, points: Vertices) -> Mesh:
    """Returns the mesh with `on_rim`, and with `on_line` for the regions' inner edges and the points."""
    zoom, feet = regions.vertices.zoom(), built.feet
    largest = regions.vertices.largest_coordinates()
    parted = 0 if built.clearance is None else 2 * built.clearance.in_plane
    radius = np.maximum((SNAP_ULPS * feet.planes.ulps(largest) + parted) * zoom, 2.0**-46)
    edges = where((regions.right == EMPTY) | (regions.right == regions.left))
    ends = regions.vertices.extended(points)
    loose = np.arange(len(regions.vertices), len(ends))  # each is taken as an edge of no length
    tails, heads = np.append(regions.tails[edges], loose), np.append(regions.heads[edges], loose)
    xy = ends.xy * zoom[ends.patch]
    vertex, edge, _ = touches(
        feet.xy * zoom[feet.patch], feet.patch, xy[tails], xy[heads], ends.patch[tails], radius
    )
    is_rim = np.append(regions.right[edges] == EMPTY, np.zeros(len(points), np.bool_))[edge]
    on_rim, on_line = np.zeros((2, len(feet)), np.bool_)
    on_rim[vertex[is_rim]] = on_line[vertex[~is_rim]] = True
    return replace(mesh, on_rim=on_rim, on_line=on_line)
