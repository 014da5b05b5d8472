"""Which triangles of a lifted front swell, and along which edges they are held down."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Ints, where
from ..base.halfedges import following
from ..model.caps import Cap
from ..model.labels import PLATE
from ..model.limits import SNAP_ULPS
from ..model.regions import Regions
from ..model.triangles import TriMesh
from ..search.points import touches


class Panels(NamedTuple):
    """Holds the level tops of a front. A border between two labels at one height is no seam."""

    swells: Bools  # (t,)
    is_seam: Bools  # (3t,) the half-edge bounds its panel
    across: Ints  # (3t,) as `TriMesh.neighbours` gives it


def panels_of(front: Cap, regions: Regions | None, has_plate: bool) -> Panels:
    """Returns the panels of a front. The inner edges of its regions are seams, or else all of its own."""
    mesh, across = front.mesh, front.mesh.neighbours()
    swells = mesh.labels != PLATE if has_plate else np.ones(len(mesh.labels), np.bool_)
    if front.slopes is not None:
        swells &= ~front.slopes.is_slope
    edges = where(mesh.twin < 0)
    edges = edges[swells[edges // 3]]
    mates = across[edges]
    bounds = (mates < 0) | ~swells[mates // 3]
    if front.heights is not None:
        bounds |= front.heights[edges] != front.heights[following(mates)]
    if regions is None:
        bounds |= mesh.labels[edges // 3] == mesh.labels[mates // 3]
    elif len(lines := where(regions.left == regions.right)) and len(inner := where(~bounds)):
        bounds[inner] = _lie_along(mesh, edges[inner], regions, lines)
    is_seam = np.zeros(len(across), np.bool_)
    is_seam[edges[bounds]] = True
    return Panels(swells, is_seam, across)


def _lie_along(mesh: TriMesh, edges: Ints, regions: Regions, lines: Ints) -> Bools:
    """Returns which half-edges of the mesh have both ends and their middle on these edges of the regions."""
    vertices, zoom = regions.vertices, regions.vertices.zoom()
    radius = np.maximum(SNAP_ULPS * vertices.planes.ulps(vertices.largest_coordinates()) * zoom, 2.0**-46)
    patch = mesh.vertices.patch[mesh.corners[edges]]
    tails, heads = mesh.vertices.xy[mesh.corners[np.stack([edges, following(edges)])]] * zoom[patch]
    ends = (vertices.xy * zoom[vertices.patch])[np.stack([regions.tails[lines], regions.heads[lines]])]
    points = np.concatenate([tails, (tails + heads) / 2, heads])
    found = touches(points, np.tile(patch, 3), ends[0], ends[1], vertices.patch[regions.tails[lines]], radius)
    is_on = np.zeros(len(points), np.bool_)
    is_on[found.point] = True
    return np.asarray(is_on.reshape(3, -1).all(axis=0))
