"""A row of Steiner points beside the constrained edges, one opposite each of their vertices.

Two triangles on a smooth rim cannot make a quad together. So for each to find a mate, the first row
inside needs as many points as the rim has.
"""

from __future__ import annotations

import math

import numpy as np

from ...base.arrays import XY, Floats, Ints, where
from ...base.halfedges import following
from ...base.wedges import corners_between
from ...cdt.flip import scattered
from ...model.triangles import TriMesh
from ..sizes import Sizes
from .cavities import are_sound, cavities_in, heights_in, independent, walk
from .steiner import SteinerMesh

_DEPTH = 1.1  # of the row, in lengths of the edges beside it, so that its quads are about square
_ROOM = 1.6  # of that depth must lie inside, or the row would leave slivers at the far rim
_CLEAR = 0.6  # of those lengths from any other point; under 1, so that neighbours in the row both fit


def with_collar(triangles: TriMesh, sizes: Sizes) -> TriMesh:
    """Returns the Delaunay mesh with those points of the row that have room."""
    mesh = SteinerMesh(triangles)
    side, vertex, step = _corner_dividers(mesh)
    patch = mesh.patch[vertex]
    length = np.minimum(np.abs(step), sizes.spacing[patch] * mesh.zoom[patch] / _DEPTH)
    step *= _DEPTH * length / np.abs(step)
    has_room = ~walk(mesh, mesh.half_edge_of[side], mesh.xy[vertex] + _ROOM * step)[1]
    waiting = where(has_room & (length > sizes.finest[patch] * mesh.zoom[patch]))
    targets = mesh.xy[vertex] + step
    while len(waiting):
        found, blocked = walk(mesh, mesh.half_edge_of[side[waiting]], targets[waiting])
        waiting, holders = waiting[~blocked], found[~blocked] // 3
        heights = heights_in(mesh, holders, targets[waiting])
        points, xy = mesh.placed(targets[waiting], heights, patch[waiting])
        clearance = _CLEAR * length[waiting]
        fans = cavities_in(mesh, holders, xy, clearance)
        sound = are_sound(mesh, fans, xy, clearance)
        fans, tried = fans.only(sound), where(sound)
        wins = independent(fans.triangles, fans.triangle_vertex, scattered(xy[tried]), mesh.triangle_count)
        if len(won := tried[wins]):
            mesh.insert(points[won], xy[won], heights[won], patch[waiting[won]], fans.only(wins))
        waiting = waiting[tried[~wins]]
    return mesh.finished(triangles.vertices.source)


def _corner_dividers(mesh: SteinerMesh) -> tuple[Ints, Ints, XY]:
    """Returns the lines that divide the corners into about right angles.

    Each has the side next to it, its vertex, and its direction at the mean length of the corner's legs.
    """
    sides = where(mesh.half_edge_of >= 0)
    edges = mesh.half_edge_of[sides]
    tails, heads = mesh.corners[edges], mesh.corners[following(edges)]
    along = mesh.xy[heads] - mesh.xy[tails]
    before, angles = corners_between(tails, heads, along)
    angles = np.where(angles > 0, angles, angles + math.tau)
    sectors = np.rint(angles / (math.pi / 2))
    lengths: Floats = np.abs(along)
    scaled = along / lengths * (lengths + lengths[before]) / 2
    first, last = where(sectors > 1), where(sectors > 2)
    share = angles / sectors.clip(1)
    turns, corner = np.append(share[first], (angles - share)[last]), np.append(first, last)
    return sides[np.append(first, before[last])], tails[corner], scaled[corner] * np.exp(1j * turns)
