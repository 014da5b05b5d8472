"""Finds where a merged result would pass through its target, or through itself."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..base.arrays import Floats, Ints, where
from ..base.vectors import box_of, crosses, dots, norms
from ..search.buckets import Buckets
from .bend import Bend, Bent
from .faults import BREAKS_THROUGH, MEETS_ITSELF, RUNS_INTO
from .pieces import Pieces
from .surface import blended, faces_within, triangles_of

# In tolerances. Faces that are nearer than this to the surface, or to each other when flat, only graze.
_CLEAR, _APART = 4, 30


def check_clear(triangles: Pieces, vertices: Bent, bend: Bend, tolerance: float) -> None:
    """Refuses triangles that have an edge through the target, or through another of them."""
    frame, flat = bend.chart.frame, vertices.flat @ bend.chart.frame.stretch.T
    is_raised = np.maximum(flat[triangles.corners, 2], flat[triangles.heads, 2]) > _CLEAR * tolerance
    _, tails, heads = triangles.edges(where(is_raised))
    if not len(tails):
        return
    starts, ends, bounds = vertices.points[tails], vertices.points[heads], box_of(vertices.points)
    edges = Buckets(np.minimum(starts, ends).T, np.maximum(starts, ends).T, bounds)

    def hits(corners: Floats, own: Ints | None = None) -> Iterator[tuple[Ints, Floats, Floats, Floats]]:
        """Yields the pierced ones of (3, t, 3) triangles, and each place: in it, when flat, and in space."""
        low, high = corners.min(axis=0), corners.max(axis=0)
        for triangle, edge in edges.near(low.T, high.T):
            for vertex in () if own is None else own:
                kept = where((vertex[triangle] != tails[edge]) & (vertex[triangle] != heads[edge]))
                triangle, edge = triangle[kept], edge[kept]
            for k in range(3):
                one, other = starts[:, k][edge], ends[:, k][edge]
                is_near = np.maximum(one, other) >= low[:, k][triangle]
                kept = where(is_near & (np.minimum(one, other) <= high[:, k][triangle]))
                triangle, edge = triangle[kept], edge[kept]
            hit, weights, share = _piercings(corners.take(triangle, axis=1), starts[edge], ends[edge])
            between, shares = (
                np.stack([tails[edge[hit]], heads[edge[hit]]], 1),
                np.stack([1 - share, share], 1),
            )
            yield (
                triangle[hit],
                weights,
                blended(flat, between, shares),
                blended(vertices.points, between, shares),
            )

    for _, _, when_flat, places in hits(_other_triangles(bend, bounds)):
        if len(faults := where(when_flat[:, 2] > _CLEAR * tolerance)):
            raise frame.error(BREAKS_THROUGH if bend.sign < 0 else RUNS_INTO, places[faults[0]])
    if not bend.is_projection:  # which is a shear, and cannot bring two points together
        own = triangles.corners.reshape(-1, 3)
        for triangle, weights, when_flat, places in hits(vertices.points[own.T], own.T.copy()):
            if len(
                faults := where(norms(blended(flat, own[triangle], weights) - when_flat) > _APART * tolerance)
            ):
                raise frame.error(MEETS_ITSELF, places[faults[0]])


def _other_triangles(bend: Bend, bounds: Floats) -> Floats:
    """Returns the (3, t, 3) triangles of the target within the bounds, but for those under the result."""
    chart, frame, mesh = bend.chart, bend.chart.frame, bend.chart.frame.target.mesh
    triangles = triangles_of(frame, faces_within(frame, np.eye(3), bounds[0], bounds[1]))[0]
    is_other = np.ones(len(mesh.corners), np.bool_)
    is_other[chart.surface.within[chart.parent[bend.under], 1]] = False
    corners = mesh.corners[triangles[is_other[triangles[:, 1]]].T.ravel()]
    points: Floats = mesh.points.take(corners, axis=0) @ frame.from_target.T
    return points.reshape(3, -1, 3)


def _piercings(corners: Floats, starts: Floats, ends: Floats) -> tuple[Ints, Floats, Floats]:
    """Returns which segments meet their one of (3, n, 3) triangles, at what weights, and at what shares."""
    # The method of Möller and Trumbore, with a little slack so that a floor on the far wall counts.
    second, third = corners[1] - corners[0], corners[2] - corners[0]
    along, offset = ends - starts, starts - corners[0]
    one, other = crosses(along, third), crosses(offset, second)
    volume, span = dots(second, one), crosses(second, third)
    volume[volume**2 <= 1e-12 * dots(span, span) * dots(along, along)] = np.nan  # it lies in the plane
    with np.errstate(invalid="ignore"):
        u, v, share = np.stack([dots(offset, one), dots(along, other), dots(third, other)]) / volume
        hit = where((u >= -1e-6) & (v >= -1e-6) & (u + v <= 1 + 1e-6) & (abs(share - 0.5) <= 0.5001))
    return hit, np.stack([1 - u[hit] - v[hit], u[hit], v[hit]], axis=1), share[hit]
