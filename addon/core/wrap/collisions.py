"""Finds where a merged result would pass through its own target."""

from __future__ import annotations

import numpy as np

from ..base.arrays import Floats, where
from ..base.vectors import box_of, crosses, dots
from ..search.buckets import Buckets
from .bend import Bend, Bent
from .faults import BREAKS_THROUGH, RUNS_INTO
from .pieces import Pieces
from .surface import faces_within, triangles_of


def check_clear(faces: Pieces, vertices: Bent, bend: Bend, margin: float) -> None:
    """Refuses faces with an edge through the target, further than the flat `margin` from where they stand."""
    frame, z = bend.chart.frame, vertices.flat[:, 2]
    _, tails, heads = faces.edges(where(np.maximum(z[faces.corners], z[faces.heads]) > margin))
    if not len(tails):
        return
    mesh, bounds = frame.target.mesh, box_of(vertices.points)
    triangles = triangles_of(frame, faces_within(frame, np.eye(3), *bounds))[0]
    is_other = np.ones(len(mesh.corners), np.bool_)  # what it stands on is checked for folds instead
    is_other[bend.chart.surface.within[bend.chart.parent[bend.under], 1]] = False
    triangles = triangles[is_other[triangles[:, 1]]]
    corners = (mesh.points.take(mesh.corners[triangles.T.ravel()], axis=0) @ frame.from_target.T).reshape(
        3, -1, 3
    )
    starts, ends = vertices.points.take(tails, axis=0), vertices.points.take(heads, axis=0)
    low, high = corners.min(axis=0).T, corners.max(axis=0).T
    near = Buckets(np.minimum(starts, ends).T, np.maximum(starts, ends).T, bounds).near(low, high)
    for triangle, edge in near:
        share = _piercings(corners[:, triangle], starts[edge], ends[edge])
        with np.errstate(invalid="ignore"):
            hits = where(z[tails[edge]] + share * (z[heads[edge]] - z[tails[edge]]) > margin)
        if len(hits):
            edge, share = edge[hits[0]], share[hits[0]]
            place = starts[edge] + share * (ends[edge] - starts[edge])
            raise frame.error(BREAKS_THROUGH if bend.sign < 0 else RUNS_INTO, place)


def _piercings(corners: Floats, starts: Floats, ends: Floats) -> Floats:
    """Returns the share of each segment at which it meets its one of (3, n, 3) triangles, or NaN."""
    # The method of Möller and Trumbore, with a little slack so that a floor on the far wall counts.
    second, third, along, offset = (
        corners[1] - corners[0],
        corners[2] - corners[0],
        ends - starts,
        starts - corners[0],
    )
    one, other = crosses(along, third), crosses(offset, second)
    with np.errstate(divide="ignore", invalid="ignore"):
        u, v, share = np.stack([dots(offset, one), dots(along, other), dots(third, other)]) / dots(
            second, one
        )
        return np.where(
            (u >= -1e-6) & (v >= -1e-6) & (u + v <= 1 + 1e-6) & (abs(share - 0.5) <= 0.5001), share, np.nan
        )
