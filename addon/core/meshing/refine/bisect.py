"""Splits long edges at their middles, round by round, and flips back to Delaunay after each."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...base.arrays import where
from ...base.halfedges import following
from ...cdt.flip import flip_edges
from ...cdt.split import halvable, split_to_delaunay
from ...model.errors import OutlineError, format_point
from ...model.limits import MAX_POINTS
from ...model.triangles import TriMesh
from ...model.wording import format_length, option_name
from ..sizes import Sizes

_MOST_ROUNDS = 200  # far more than halving needs; it stops edges that rounding keeps long
_APART = 0.2  # of `max_edge` between one round's points; else a fan of long edges gives a dense row


def bisect_long_edges(mesh: TriMesh, sizes: Sizes, only_constrained: bool = False) -> TriMesh:
    """Returns the Delaunay mesh with its long edges halved. Its rims must be short enough already."""
    zoom = mesh.vertices.zoom()
    mesh = replace(mesh, corners=mesh.corners.copy(), twin=mesh.twin.copy())
    flip_edges(mesh.vertices.xy * zoom[mesh.vertices.patch], mesh.corners, mesh.twin)
    for _ in range(_MOST_ROUNDS):
        vertices, across = mesh.vertices, mesh.neighbours()
        edges = where((across > np.arange(len(across))) & ((mesh.twin < 0) | (not only_constrained)))
        points, tails, heads = vertices.points, mesh.corners[edges], mesh.corners[following(edges)]
        lengths = np.linalg.norm(points.take(heads, axis=0) - points.take(tails, axis=0), axis=1)
        long = where(lengths > sizes.longest[vertices.patch[tails]])
        if not len(long):
            return mesh.sorted_by_patch()
        edges = edges[long]
        cell = np.full(len(edges), 3 * _APART * sizes.max_edge)
        chosen, middles = halvable(mesh, edges, across[edges], lengths[long], zoom, cell)
        if len(vertices) > 2 * MAX_POINTS or not len(chosen):
            break
        mesh = split_to_delaunay(mesh, edges[chosen], across[edges[chosen]], middles, zoom)
    vertex = tails[long[0]]
    raise OutlineError(
        f"near {format_point(vertices.points[vertex])} it is too thin or too steep for edges of "
        f"{format_length(sizes.max_edge)}; raise {option_name('max_edge')}, or mend the outline there",
        points=vertices.points[[vertex]],
        index=int(vertices.planes.shape[vertices.patch[vertex]]),
    )
