"""Split long edges at their middles, round by round, and flip back to Delaunay after each."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...base.arrays import XY, Floats, Ints, changes, where
from ...base.halfedges import following, preceding, split_half_edges
from ...base.predicates import orient2d
from ...cdt.flip import flip_edges, scattered
from ...model.errors import OutlineError, format_point
from ...model.limits import MAX_POINTS
from ...model.triangles import TriMesh
from ...model.vertices import Vertices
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
        chosen, middles = _longest_apart(mesh, edges, across[edges], lengths[long], zoom, sizes)
        if len(vertices) > 2 * MAX_POINTS or not len(chosen):
            break
        mesh, changed = _split(mesh, edges[chosen], across[edges[chosen]], middles)
        flip_edges(mesh.vertices.xy * zoom[mesh.vertices.patch], mesh.corners, mesh.twin, changed)
    vertex = tails[long[0]]
    raise OutlineError(
        f"near {format_point(vertices.points[vertex])} it is too thin or too steep for edges of "
        f"{format_length(sizes.max_edge)}; raise {option_name('max_edge')}, or mend the outline there",
        points=vertices.points[[vertex]],
        index=int(vertices.planes.shape[vertices.patch[vertex]]),
    )


def _longest_apart(
    mesh: TriMesh, edges: Ints, mates: Ints, lengths: Floats, zoom: Floats, sizes: Sizes
) -> tuple[Ints, Vertices]:
    """Returns which edges share no triangle and can be split in one round, and their middles."""
    vertices = mesh.vertices
    quad = mesh.corners[np.stack([edges, preceding(mates), mates, preceding(edges)])]
    patch = vertices.patch[quad[0]]
    middles = Vertices.at(vertices.planes, (vertices.points[quad[0]] + vertices.points[quad[2]]) / 2, patch)
    corners, zoomed = vertices.xy[quad] * zoom[patch], middles.xy * zoom[patch]
    chosen = where(np.all([orient2d(corners[k - 1], corners[k], zoomed) > 0 for k in range(4)], axis=0))
    chosen = chosen[np.lexsort((scattered(zoomed[chosen]), -lengths[chosen]))]
    chosen = chosen[_spread_out(middles.xy[chosen] / (3 * _APART * sizes.max_edge), patch[chosen])]
    pairs = np.stack([edges[chosen] // 3, mates[chosen] // 3], axis=1)
    is_first = np.zeros(pairs.size, np.bool_)
    is_first[np.unique(pairs, return_index=True)[1]] = True
    chosen = chosen[is_first[::2] & is_first[1::2]]
    return chosen, middles.take(chosen)


def _split(mesh: TriMesh, edges: Ints, mates: Ints, middles: Vertices) -> tuple[TriMesh, Ints]:
    """Returns the mesh with a vertex on each edge, and the half-edges that may need a flip."""
    both, room = np.append(edges, mates), np.empty(6 * len(edges), np.int64)
    corners, twin = np.append(mesh.corners, room), np.append(mesh.twin, room)
    vertices = np.tile(len(mesh.vertices) + np.arange(len(edges)), 2)
    added = split_half_edges(corners, twin, both, vertices, len(mesh.corners))
    opposite = np.roll(added, len(edges))
    twin[both], twin[opposite] = opposite, both

    # Of a constrained edge, one half keeps its pair of sides and the other gets a new pair.
    held = where(mesh.twin[edges] < 0)
    old, new = ~mesh.twin[edges[held]], mesh.new_sides(len(held))
    twin[edges[held]], twin[opposite[held]] = ~old, ~(old ^ 1)
    twin[added[held]], twin[mates[held]] = ~new, ~(new ^ 1)
    labels = np.append(mesh.labels, mesh.labels[both // 3])
    grown = TriMesh(mesh.vertices.extended(middles), corners, twin, labels)
    return grown, np.concatenate([added + 1, preceding(both), following(both), both])


def _spread_out(cells: XY, patch: Ints) -> Ints:
    """Returns the points that are first in their cell of three shifted grids, and so a third apart."""
    chosen = np.arange(len(cells))
    for shift in (0, 1 / 3, 2 / 3):
        keys = np.floor(cells[chosen].real + shift), np.floor(cells[chosen].imag + shift), patch[chosen]
        order = np.lexsort(keys)
        chosen = chosen[np.sort(order[np.logical_or.reduce([changes(key[order]) for key in keys])])]
    return chosen
