"""Puts the graded mesh in place of a front's panels, with the borders, bevels and plate that it had."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrangement import rearrange
from ..base.arrays import Ints, is_among, where
from ..base.halfedges import following, heads_of
from ..base.keys import edge_keys
from ..base.sweep import sweep_ranks
from ..cdt import triangulate_regions
from ..model.regions import EMPTY, Edges, Regions
from ..model.triangles import TriMesh
from ..model.vertices import Vertices
from ..search.regions import labels_at
from .graded import Graded, graded_mesh
from .panels import Panels


def remeshed(
    front: TriMesh, panels: Panels, loose: Vertices, points: Ints, max_edge: float
) -> tuple[TriMesh, Graded | None]:
    """Returns the front with graded panels, and their own mesh if borders or `loose` points cut it up."""
    across, label = panels.across, front.labels.repeat(3)
    beyond = np.where(across < 0, EMPTY, label[across])
    is_shared = (across >= 0) & panels.is_seam[across]
    seams = where(panels.is_seam & ~(is_shared & (across < np.arange(len(across)))))
    seams = seams[front.corners[seams].argsort(kind="stable")]
    ends = front.corners[seams], front.corners[following(seams)]
    graded = graded_mesh(
        Regions.of(front.vertices, *ends, 0 * seams, np.where(is_shared[seams], 0, EMPTY)), points, max_edge
    )
    labels = np.stack([label[seams], beyond[seams]], axis=1).ravel()  # by side
    if panels.swells.all() and (panels.is_seam | (label == beyond)).all() and not loose:
        of_panel = np.zeros(graded.panel.max() + 1, np.int64)
        of_panel[graded.panel] = labels[graded.side]
        return replace(graded.mesh, labels=of_panel[graded.mesh.labels]).sorted_by_patch(), None
    return _overlaid(front, panels, graded, labels, loose), graded


def _overlaid(front: TriMesh, panels: Panels, graded: Graded, labels: Ints, loose: Vertices) -> TriMesh:
    """Returns triangles on the edges of both meshes. `labels` are those of the sides of the seams."""
    mesh, across, label = graded.mesh, panels.across, front.labels.repeat(3)
    vertices, first = front.vertices.extended(mesh.vertices).extended(loose), len(front.vertices)
    tails, heads, beyond = front.corners, heads_of(front.corners), np.where(across < 0, EMPTY, label[across])
    is_held = np.bincount(tails[front.twin < 0], minlength=first) > 0
    # Outside the panels, edges that are not constrained serve only to keep the inner vertices.
    is_kept = ~panels.swells.repeat(3) & ((front.twin < 0) | ~(is_held[tails] & is_held[heads]))
    is_kept = (is_kept | (label != beyond)) & ~(panels.is_seam | panels.is_seam[across] & (across >= 0))
    old = where(is_kept & (across < np.arange(len(across))))
    pieces, mates = where(graded.side % 2 == 0), mesh.neighbours()
    new = where(mates < np.arange(len(mates)))
    new_tails, new_heads = first + mesh.corners[new], first + mesh.corners[following(new)]
    is_inner = ~is_among(
        edge_keys(new_tails - first, new_heads - first), edge_keys(graded.tails, graded.heads)
    )
    all_new = Regions(vertices, new_tails, new_heads, 0 * new, mates[new].clip(max=0))
    found, below = labels_at(all_new, loose)
    tied = where(found != EMPTY)
    tied = tied[loose.xy[tied] != vertices.xy[new_tails[below[tied]]]]
    inner_tails = np.append(new_tails[is_inner], new_tails[below[tied]])
    inner_heads = np.append(new_heads[is_inner], first + len(mesh.vertices) + tied)
    side = graded.side[pieces]
    columns = zip(
        (tails[old], heads[old], label[old], beyond[old]),
        (first + graded.tails[pieces], first + graded.heads[pieces], labels[side], labels[side + 1]),
        (inner_tails, inner_heads, 0 * inner_tails, 0 * inner_tails),
        strict=True,
    )
    whole = triangulate_regions(_snapped(Edges.of(vertices, *map(np.concatenate, columns))))
    free_old, free_new = old[front.twin[old] >= 0], mesh.twin[new] >= 0
    free = np.append(tails[free_old], new_tails[free_new]), np.append(heads[free_old], new_heads[free_new])
    return _released(whole, vertices, *free)


def _snapped(edges: Edges) -> Regions:
    """Returns the edges split where they cross, and where one passes a vertex within rounding.

    A symmetric drawing's borders run along rays, and would else leave slivers there.
    """
    planes = edges.vertices.planes
    tolerance = np.maximum(planes.tolerance, planes.ulps(edges.vertices.largest_coordinates()))
    loosely = replace(edges.vertices, planes=replace(planes, tolerance=tolerance))
    regions = rearrange(replace(edges, vertices=loosely))
    return replace(regions, vertices=replace(regions.vertices, planes=planes))


def _released(mesh: TriMesh, vertices: Vertices, tails: Ints, heads: Ints) -> TriMesh:
    """Returns the mesh with no constraint on those inner edges that run between these other vertices."""
    both, zoom = mesh.vertices.extended(vertices), mesh.vertices.zoom()
    place = sweep_ranks(both.xy * zoom[both.patch], both.patch)[0]
    across, twin, count = mesh.neighbours(), mesh.twin.copy(), len(mesh.vertices)
    edges = where((twin < 0) & (across >= 0) & (mesh.labels.repeat(3) == mesh.labels[across // 3]))
    keys = edge_keys(place[mesh.corners[edges]], place[mesh.corners[following(edges)]])
    edges = edges[is_among(keys, edge_keys(place[count + tails], place[count + heads]))]
    twin[edges] = across[edges]
    return replace(mesh, twin=twin)
