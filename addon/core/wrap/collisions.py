"""Finds where a merged result would pass through its target, or through itself."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints, dense_ids, where
from ..base.halfedges import heads_of
from ..base.keys import edge_keys
from ..base.vectors import box_of, crosses, dots, norms
from ..search.buckets import Buckets
from .bend import Bend, Bent
from .faults import BREAKS_THROUGH, MEETS_ITSELF, RUNS_INTO
from .surface import blended, faces_within, triangles_of

# In tolerances. Faces that are nearer than this to the surface, or to each other when flat, only graze.
_CLEAR, _APART = 4, 30
_SLACK = 1e-6  # of a triangle, so that no edge slips between two


class _Hits(NamedTuple):
    """Holds where edges pass through triangles."""

    triangle: Ints
    weights: Floats  # (k, 3) in the triangle
    ends: Ints  # (k, 2) of the edge
    shares: Floats  # (k, 2) the weights of those


def check_clear(triangles: Ints, vertices: Bent, bend: Bend, tolerance: float) -> None:
    """Refuses (t, 3) triangles that have an edge through the target, or through another of them."""
    frame, points, tails = bend.chart.frame, vertices.points, triangles.ravel()
    flat, heads, bounds = vertices.flat @ frame.stretch.T, heads_of(tails), box_of(points)
    ends = np.stack([tails, heads])[:, dense_ids(edge_keys(tails, heads))[1]]
    if not (ends := ends[:, flat[ends, 2].max(axis=0) > _CLEAR * tolerance]).size:
        return
    edges = _Edges(ends, points, bounds)
    for hits in edges.through(_other_triangles(bend, bounds)):
        if len(faults := where(blended(flat, hits.ends, hits.shares)[:, 2] > _CLEAR * tolerance)):
            cause = BREAKS_THROUGH if bend.sign < 0 else RUNS_INTO
            raise frame.error(cause, blended(points, hits.ends, hits.shares)[faults[0]])
    if bend.is_projection:  # which is a shear, and cannot bring two points together
        return
    for hits in edges.through(points[triangles.T], triangles.T.copy()):
        apart = blended(flat, triangles[hits.triangle], hits.weights) - blended(flat, hits.ends, hits.shares)
        if len(faults := where(norms(apart) > _APART * tolerance)):
            raise frame.error(MEETS_ITSELF, blended(points, hits.ends, hits.shares)[faults[0]])


class _Edges:
    """Holds edges between points in space, given their (2, e) ends."""

    def __init__(self, ends: Ints, points: Floats, bounds: Floats) -> None:
        self._ends, self._points = ends, points
        both = np.ascontiguousarray(points.T)[:, ends]
        self._low, self._high = both.min(axis=1), both.max(axis=1)
        self._buckets = Buckets(self._low, self._high, bounds)

    def through(self, corners: Floats, own: Ints | None = None) -> Iterator[_Hits]:
        """Yields the hits on (3, t, 3) triangles, but for those by an edge from their `own` vertices."""
        low, high = np.ascontiguousarray(corners.min(axis=0).T), np.ascontiguousarray(corners.max(axis=0).T)
        for triangle, edge in self._buckets.near(low, high):
            for k in range(3):
                kept = where(
                    (self._high[k][edge] >= low[k][triangle]) & (self._low[k][edge] <= high[k][triangle])
                )
                triangle, edge = triangle[kept], edge[kept]
            for vertex in () if own is None else own:
                kept = where(
                    (vertex[triangle] != self._ends[0][edge]) & (vertex[triangle] != self._ends[1][edge])
                )
                triangle, edge = triangle[kept], edge[kept]
            yield self._hits(corners.take(triangle, axis=1), triangle, self._ends[:, edge])

    def _hits(self, corners: Floats, triangle: Ints, ends: Ints) -> _Hits:
        """Returns the hits among pairs of a triangle and an edge, by the method of Möller and Trumbore."""
        start, second, third = (
            self._points.take(ends[0], axis=0),
            corners[1] - corners[0],
            corners[2] - corners[0],
        )
        along, offset = self._points.take(ends[1], axis=0) - start, start - corners[0]
        one, other, span = crosses(along, third), crosses(offset, second), crosses(second, third)
        volume = dots(second, one)
        volume[volume**2 <= 1e-12 * dots(span, span) * dots(along, along)] = np.nan  # it lies in the plane
        with np.errstate(invalid="ignore"):
            u, v, share = np.stack([dots(offset, one), dots(along, other), dots(third, other)]) / volume
            # A floor that ends on the far side of a wall counts too.
            hit = where((np.minimum(u, v) >= -_SLACK) & (u + v <= 1 + _SLACK) & (abs(share - 0.5) <= 0.5001))
        u, v, share = u[hit], v[hit], share[hit]
        return _Hits(
            triangle[hit], np.stack([1 - u - v, u, v], 1), ends[:, hit].T, np.stack([1 - share, share], 1)
        )


def _other_triangles(bend: Bend, bounds: Floats) -> Floats:
    """Returns the (3, t, 3) triangles of the target within the bounds, but for those under the result."""
    chart, frame, mesh = bend.chart, bend.chart.frame, bend.chart.frame.target.mesh
    triangles = triangles_of(frame, faces_within(frame, np.eye(3), bounds[0], bounds[1]))[0]
    is_other = np.ones(len(mesh.corners), np.bool_)
    is_other[chart.surface.within[chart.parent[bend.under], 1]] = False
    corners = mesh.corners[triangles[is_other[triangles[:, 1]]].T.ravel()]
    points: Floats = mesh.points.take(corners, axis=0) @ frame.from_target.T
    return points.reshape(3, -1, 3)
