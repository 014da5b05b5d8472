"""Splits edges of a triangle mesh at their middles, many at a time."""

from __future__ import annotations

import numpy as np

from ..base.arrays import XY, Bools, Floats, Ints, changes, where
from ..base.halfedges import following, preceding, split_half_edges
from ..base.predicates import orient2d
from ..model.triangles import TriMesh
from ..model.vertices import Vertices
from .flip import flip_edges, scattered


def halvable(
    mesh: TriMesh, edges: Ints, mates: Ints, lengths: Floats, zoom: Floats, cell: Floats | None = None
) -> tuple[Ints, Vertices]:
    """Returns which edges to split in one round, the longest first, and their middles.

    No two share a triangle, and none turns a triangle over when its middle is rounded. `mates` is -1 on a
    rim. Middles with one `cell` size keep a third of it apart; else a fan of long edges gives a dense row.
    """
    vertices, has_mate = mesh.vertices, mates >= 0
    mates = np.where(has_mate, mates, edges)
    quad = mesh.corners[np.stack([edges, preceding(mates), following(edges), preceding(edges)])]
    patch = vertices.patch[quad[0]]
    middles = Vertices.at(vertices.planes, (vertices.points[quad[0]] + vertices.points[quad[2]]) / 2, patch)
    corners, zoomed = vertices.xy[quad] * zoom[patch], middles.xy * zoom[patch]
    turns: list[Bools] = [orient2d(corners[k - 1], corners[k], zoomed) > 0 for k in range(4)]
    chosen = where(turns[0] & turns[3] & (turns[1] & turns[2] | ~has_mate))
    chosen = chosen[np.lexsort((scattered(zoomed[chosen]), -lengths[chosen]))]
    if cell is not None:
        chosen = chosen[_spread_out(middles.xy[chosen] / cell[chosen], patch[chosen])]
    holder, rank = np.full(len(mesh.labels), len(chosen)), np.arange(len(chosen))
    pairs = np.stack([edges[chosen], mates[chosen]]) // 3
    np.minimum.at(holder, pairs.ravel(), np.tile(rank, 2))
    chosen = chosen[(holder[pairs] == rank).all(axis=0)]
    return chosen, middles.take(chosen)


def split_to_delaunay(mesh: TriMesh, edges: Ints, mates: Ints, middles: Vertices, zoom: Floats) -> TriMesh:
    """Returns the Delaunay mesh with a vertex on each edge."""
    mesh, suspects = split_edges(mesh, edges, mates, middles)
    flip_edges(mesh.vertices.xy * zoom[mesh.vertices.patch], mesh.corners, mesh.twin, suspects)
    return mesh


def split_edges(mesh: TriMesh, edges: Ints, mates: Ints, middles: Vertices) -> tuple[TriMesh, Ints]:
    """Returns the mesh with a vertex on each edge, after its own, and the half-edges that may need a flip."""
    inner = where(mates >= 0)
    both = np.append(edges, mates[inner])
    room = np.empty(3 * len(both), np.int64)
    corners, twin = np.append(mesh.corners, room), np.append(mesh.twin, room)
    vertices = len(mesh.vertices) + np.append(np.arange(len(edges)), inner)
    added = split_half_edges(corners, twin, both, vertices, len(mesh.corners))
    second, mate_second = added[: len(edges)], added[len(edges) :]

    # Of a constrained edge, one half keeps its pair of sides and the other gets a new pair.
    is_held, old = mesh.twin[edges] < 0, ~mesh.twin[edges]
    new = np.zeros_like(old)
    new[is_held] = mesh.new_sides(int(is_held.sum()))
    twin[second] = np.where(is_held, ~new, mates)
    twin[mates[inner]] = np.where(is_held, ~(new ^ 1), second)[inner]
    twin[mate_second] = np.where(is_held, ~(old ^ 1), edges)[inner]
    twin[edges[inner]] = np.where(is_held[inner], ~old[inner], mate_second)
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
