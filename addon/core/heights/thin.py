"""Keeps the front of a solid off its back, where the solid thins out to a sharp rim."""

from __future__ import annotations

import numpy as np

from ..base.arrays import Floats, where
from ..base.halfedges import following, half_edges_of
from ..model.caps import Caps
from ..model.labels import PLATE
from ..model.triangles import TriMesh
from ..model.vertices import Vertices

THINNEST = 4  # ulps between the front and the back, so that rounding both cannot bring them together


def least_heights(vertices: Vertices, lift: Floats | float) -> Floats:
    """Returns for each patch the least height that outlasts rounding, this far in front of its plane."""
    planes = vertices.planes
    upward = np.abs(vertices.points) * (planes.normal != 0)[vertices.patch]
    return THINNEST * planes.ulps(vertices.largest(upward.max(axis=1) + np.abs(vertices.xy) / 8) + lift)


def kept_apart(mesh: TriMesh, heights: Floats, least: Floats) -> Floats:
    """Returns the (3t,) heights, raised to each patch's `least` so that the caps meet only along rims."""
    across, is_raised = mesh.neighbours(), np.ones(len(mesh.vertices), np.bool_)
    is_raised[mesh.corners[where(across < 0)]] = False
    is_low = heights < least[mesh.vertices.patch[mesh.corners]]
    touching = where(is_low & ~is_raised[mesh.corners])
    onward = following(touching)
    both = is_low[onward] & ~is_raised[mesh.corners[onward]]
    is_flat = is_low[following(onward)] & ~is_raised[mesh.corners[following(onward)]]
    is_raised[mesh.corners[touching[both & ((across[touching] >= 0) | is_flat)]]] = True
    return np.maximum(heights, (least[mesh.vertices.patch] * is_raised)[mesh.corners])


def off_the_back(caps: Caps, base: float) -> Caps:
    """Returns the caps with the front `kept_apart` from the back, or from the top of its plate."""
    mesh, heights = caps.front.mesh, caps.front.heights
    assert heights is not None
    least = least_heights(mesh.vertices, base if caps.midplane is None else base + caps.midplane)
    if base:
        relief, heights = where(mesh.labels != PLATE), heights.copy()
        heights[half_edges_of(relief)] = kept_apart(mesh.take(relief), heights[half_edges_of(relief)], least)
    else:
        heights = kept_apart(mesh, heights, least)
    return caps._replace(front=caps.front._replace(heights=heights))
