"""The skeleton as a graph: its arcs between welded nodes."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...base.arrays import XY, Floats, Ints, where
from ...model.vertices import Vertices
from ...skeleton.skeleton import Arcs
from ...skeleton.slabs import Slabs
from .levels import Levels
from .weld import merged_apexes, weld


class SkeletonPoints(NamedTuple):
    """Holds the rims' vertices, then the new points."""

    xy: XY
    depth: Floats
    lift: Floats  # off the plane, where the outline is not quite flat
    patch: Ints

    def extended(self, xy: XY, depth: Floats, lift: Floats, patch: Ints) -> SkeletonPoints:
        """Returns these points followed by the given ones."""
        return SkeletonPoints._make(map(np.append, self, (xy, depth, lift, patch)))


class SkeletonGraph(NamedTuple):
    """Holds the skeleton graph: the sides of the cells, as arcs between points."""

    points: SkeletonPoints
    tails: Ints  # (arcs,)
    heads: Ints
    cell: Ints  # (arcs,) on the left: twice its slab, plus 1 for a wedge that is cut off from it


def graph_of(
    vertices: Vertices, origin: Ints, slabs: Slabs, arcs: Arcs, levels: Levels, radius: Floats
) -> SkeletonGraph:
    """Returns the arcs with their ends welded to within each patch's `radius`. `origin` is per slab."""
    slab, u = np.tile(arcs.slab, 2), np.append(arcs.tail_u, arcs.head_u)
    depth, patch, length = np.append(arcs.tail_depth, arcs.head_depth), slabs.patch[slab], slabs.length[slab]
    at_head = u > length / 2
    node = origin[np.where(at_head, slabs.following[slab], slab)]
    inner = where(np.abs(u - length * at_head) + np.abs(depth) > radius[patch])
    xy = slabs.place(slab[inner], u[inner], depth[inner])
    number, kept = merged_apexes(xy, depth[inner], patch[inner], *weld(xy, patch[inner], radius))
    node[inner] = len(vertices) + number

    xy, kept, lift = xy[kept], inner[kept], vertices.heights()
    first, last = lift[origin[slab[kept]]], lift[origin[slabs.following[slab[kept]]]]
    share = u[kept].clip(0, length[kept]) / np.maximum(length[kept], 1e-300)
    depth = levels.snapped(depth[kept].clip(0), patch[kept], radius[patch[kept]])
    on_rims = SkeletonPoints(vertices.xy, np.zeros(len(lift)), lift, vertices.patch)
    points = on_rims.extended(xy, depth, first + share * (last - first), patch[kept])
    return SkeletonGraph(points, node[: len(arcs.slab)], node[len(arcs.slab) :], 2 * arcs.slab)
