"""Chooses the edges and vertices to crease, so that Catmull-Clark subdivision keeps a mesh's shape.

A chain of creased edges becomes a cubic B-spline, which cuts each corner that is not creased itself.
"""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from ..base.arrays import Floats, Ints, distinct, owners, ring_successors, where
from ..base.halfedges import pair_up
from ..base.keys import edge_keys, unpack
from ..base.vectors import dots, jumps, mean_widths
from ..model.limits import CORNER, SHARP
from ..model.mesh import Mesh
from ..model.regions import EMPTY, Regions
from ..model.unplaced import Unplaced

_MOST_CUT = 0.015  # of a patch's area, by all the corners that are rounded; a coarser curve keeps them
_MOST_SKEW = 0.75  # edge lengths from an edge's middle to its faces' centre line; well past its end, at 0.5


def with_creases(mesh: Mesh, built: Unplaced, regions: Regions) -> Mesh:
    """Returns the mesh with creases on its rims, borders and sharp edges, and at their corners."""
    points, onward = built.coordinates(), ring_successors(mesh.face_starts)
    tails, heads = mesh.corners, mesh.corners[onward]
    mates, face = pair_up(tails, heads), owners(np.diff(mesh.face_starts))
    is_creased = (mates < 0) | (mesh.materials[face] != mesh.materials[face[mates]])
    if mesh.parts is not None:  # a round bevel has no sharp edge to keep it out of the front and the wall
        is_creased |= mesh.parts[face] != mesh.parts[face[mates]]
    if mesh.normals is not None:
        is_creased |= jumps(mesh.normals, np.arange(len(mates)), mates, onward, SHARP)
    keys = [edge_keys(tails[is_creased], heads[is_creased])]
    if mesh.sharp_edges is not None:
        keys.append(edge_keys(*mesh.sharp_edges.T))
    keys.append(_folding_edges(mesh, points, mates, np.concatenate(keys)))
    edges = np.stack(unpack(distinct(np.concatenate(keys))), axis=1)

    ends = edges.ravel()
    order = ends.argsort(kind="stable")
    degree = np.bincount(ends, minlength=len(points))
    pairs = order[degree[ends[order]] == 2].reshape(-1, 2)
    vertex = ends[pairs[:, 0]]
    zoom = regions.vertices.zoom()
    patch = built.feet.patch[vertex]
    back, on = ((points[ends[end ^ 1]] - points[vertex]) * zoom[patch, None] for end in pairs.T)
    before, after = np.linalg.norm(back, axis=1), np.linalg.norm(on, axis=1)
    cut = np.linalg.norm(np.cross(back, on), axis=1) / 6
    allowed = _MOST_CUT * _area_per_length(regions, zoom)[patch] * (before + after) / 2
    is_corner = degree > 2
    is_corner[vertex] = (-dots(back, on) < math.cos(CORNER) * before * after) | (cut > allowed)
    return replace(mesh, creases=edges, is_creased=is_corner)


def _folding_edges(mesh: Mesh, points: Floats, mates: Ints, creases: Ints) -> Ints:
    """Returns the keys of the edges that subdivision would drag past an end that lies on a crease.

    An edge's middle is drawn towards the centres of its two faces. At the inner corner of a narrow face,
    the line between these runs outside the outline.
    """
    sizes, tails = np.diff(mesh.face_starts), mesh.corners
    heads, face = tails[ring_successors(mesh.face_starts)], owners(sizes)
    inner = where(mates > np.arange(len(mates)))
    inner = inner[~np.isin(edge_keys(tails[inner], heads[inner]), creases)]
    tails, heads = tails[inner], heads[inner]
    centres = np.add.reduceat(points[mesh.corners], mesh.face_starts[:-1]) / sizes[:, None]
    middles, along = (points[tails] + points[heads]) / 2, points[heads] - points[tails]
    scale = np.abs(along).max(axis=1, keepdims=True)
    one, other = (centres[face[np.stack([inner, mates[inner]])]] - middles) / scale
    along = along / scale
    near, far = (np.linalg.norm(np.cross(along, centre), axis=1) for centre in (one, other))
    skew = dots(one, along) * far + dots(other, along) * near
    is_held = np.bincount(np.concatenate(unpack(creases)), minlength=len(points)) > 0
    folds = np.abs(skew) > _MOST_SKEW * (near + far) * dots(along, along)
    folds &= is_held[np.where(skew > 0, heads, tails)]
    return edge_keys(tails[folds], heads[folds])


def _area_per_length(regions: Regions, zoom: Floats) -> Floats:
    """Returns each patch's area over the length of its rims, in zoomed units."""
    vertices, rims = regions.vertices, where(regions.right == EMPTY)
    patch: Ints = vertices.patch[regions.tails[rims]]
    origin = vertices.xy[vertices.patch.searchsorted(patch)]
    tails, heads = (vertices.xy[np.stack([regions.tails[rims], regions.heads[rims]])] - origin) * zoom[patch]
    return mean_widths(tails, heads, patch, len(zoom)) / 2
