"""The way back from Regions to rings: the loops of sides round each region."""

from __future__ import annotations

import numpy as np

from ..base.arrays import Ints, changes, inverse, ring_successors, where
from ..base.connectivity import cycles
from ..model.regions import Edges, Regions
from ..model.rings import Rings
from ..model.triangles import Loops
from ..search.rays import SweptEdges


def loops_of(regions: Edges) -> Loops:
    """Returns loops of positions in `regions.sides()`: counter-clockwise round regions, clockwise in holes.

    Where several edges meet, a loop keeps to its own wedge. So a hole that touches a rim belongs to the
    rim's loop, and a loop goes along both sides of an inner edge.
    """
    sides, count = regions.sides(), len(regions.vertices)
    leaving = inverse(sides.tails, count)
    successors = leaving[sides.heads]
    is_junction = np.bincount(sides.tails, minlength=count) > 1
    if len(arriving := where(is_junction[sides.heads])):
        fans = _fans(regions, where(is_junction[np.stack([regions.tails, regions.heads], axis=1).ravel()]))
        origin = np.where(fans & 1, regions.heads[fans >> 1], regions.tails[fans >> 1])
        clockwise = np.empty(2 * len(regions.tails), np.int64)
        clockwise[fans[ring_successors(np.append(where(changes(origin)), len(fans)))]] = fans
        successors[arriving] = inverse(sides.ids, len(clockwise))[clockwise[sides.ids[arriving] ^ 1]]
    return Loops(*cycles(successors))


def rings_of(regions: Regions) -> Rings:
    """Returns the loops of `loops_of` as rings, patch by patch, with their labels for materials."""
    vertices, sides, (members, starts) = regions.vertices, regions.sides(), loops_of(regions)
    corners, firsts = sides.tails[members], members[starts[:-1]]
    patch = vertices.patch[sides.tails[firsts]]
    points, source = vertices.points.take(corners, axis=0), vertices.source[corners]
    rings = Rings.on_planes(vertices.planes, points, starts, patch, sides.labels[firsts], source)
    return rings.take(patch.argsort(kind="stable"))


def _fans(regions: Edges, sides: Ints) -> Ints:
    """Returns the sides sorted by the vertex that they leave, and exactly counter-clockwise round each."""
    vertices = regions.vertices
    xy, rank = vertices.xy * vertices.zoom()[vertices.patch], vertices.sweep_ranks()
    tails, heads = regions.tails[sides >> 1], regions.heads[sides >> 1]
    origin, end = np.where(sides & 1, heads, tails), np.where(sides & 1, tails, heads)
    rightward = rank[origin] < rank[end]
    left, right = np.where(rightward, origin, end), np.where(rightward, end, origin)
    edges = SweptEdges(xy[left], xy[right], rank[left])
    # Up the right of a vertex, then down its left.
    up, down = edges.leaving_fans(where(rightward)), edges.arriving_fans(where(~rightward), rank[right])[::-1]
    order = np.append(up, down)
    fans: Ints = sides[order[origin[order].argsort(kind="stable")]]
    return fans
