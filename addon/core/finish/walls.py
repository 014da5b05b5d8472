"""The walls of a solid: under every rim, and wherever its front jumps in height."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..base.arrays import (
    XY,
    Bools,
    Floats,
    Ints,
    changes,
    first_extremes,
    mirrored,
    owners,
    ranges,
    rotated,
    starts_of,
    where,
)
from ..base.connectivity import chains
from ..base.halfedges import following
from ..base.keys import pack
from ..model.limits import CORNER
from ..model.triangles import TriMesh
from .nodes import Nodes

_NARROWEST = 2.0**-22  # of its wall: a narrower face would have no width in a float32 UV map


class TopEdges(NamedTuple):
    """Holds the half-edges that walls hang from. A wall is the faces under one chain of them."""

    edges: Ints  # (k,) wall after wall
    starts: Ints  # (walls + 1,)
    is_corner: Bools  # (k,) the wall is sharp under the half-edge's tail


class Walls(NamedTuple):
    """Holds the faces between the 2k vertical edges: those left of each top edge, then those right of it."""

    vertex: Ints  # (n,) the solid's vertices up each vertical edge
    top_edge: Ints  # (n,) the one that each belongs to
    starts: Ints  # (2k + 1,) where each vertical edge begins in `vertex`
    triangles: Ints  # (t, 3) positions in `vertex`, counter-clockwise from outside
    is_second_half: Bools  # (t,) with the triangle before it, it makes a quad


def find_top_edges(mesh: TriMesh, across: Ints, nodes: Nodes) -> TopEdges:
    """Returns the half-edges with a drop on their right. A closed wall begins at its sharpest corner."""
    edges = where(mesh.twin < 0)
    mates, height = across[edges], nodes.height[nodes.of_corner]
    drops = (height[edges] > height[following(mates)]) | (height[following(edges)] > height[mates])
    edges = edges[where((mates < 0) | drops)]
    if not height[edges].any():  # the front comes down to the midplane all round; one edge stands for it
        edges = edges[:1]
    ends = nodes.of_corner[np.stack([edges, following(edges)], axis=1)]
    edges = edges[(order := ends[:, 0].argsort())]  # most rims then follow on, which makes chaining quick
    entries, starts = chains(ends.take(order, axis=0).ravel())
    edges = edges[np.where(entries & 1, entries[mirrored(starts)], entries) >> 1]

    firsts, lasts = starts[:-1], starts[1:] - 1
    is_open = nodes.of_corner[edges[firsts]] != nodes.of_corner[following(edges[lasts])]
    xy = mesh.vertices.xy
    heading = np.angle(xy[mesh.corners[following(edges)]] - xy[mesh.corners[edges]])
    before = np.roll(heading, 1)
    before[firsts] = heading[lasts]
    turn = np.abs((heading - before + math.pi) % math.tau - math.pi)
    turn[firsts[is_open]] = math.inf
    order = rotated(starts, first_extremes(turn, firsts, np.maximum))
    return TopEdges(edges[order], starts, turn[order] > CORNER)


def build_walls(tops: Ints, bottoms: Ints, below: Ints, height: Floats) -> Walls:
    """Returns the faces between the (2k,) vertical edges that run from `tops` down to `bottoms`.

    `below` and `height` are given per vertex of the solid.
    """
    vertex, starts = _vertical_edges(tops, bottoms, below)
    edge, count = owners(np.diff(starts)), len(tops) // 2
    drop = np.maximum(height[tops] - height[bottoms], 1e-300)
    share = (height[vertex] - height[bottoms][edge]) / drop[edge]
    # Each step up one edge makes a triangle with the other's latest vertex. The right one goes first.
    steps = where(~changes(edge))
    keys = pack(edge[steps] % count, np.rint(share[steps] * 2**30).astype(np.int64))
    split = steps.searchsorted(starts[count])
    (left, right), (left_keys, right_keys) = np.split(steps, [split]), np.split(keys, [split])
    lefts_before = left_keys.searchsorted(right_keys)
    rights_before = right_keys.searchsorted(left_keys, "right")
    triangles = np.empty((len(steps), 3), np.int64)
    right_slot, left_slot = np.arange(len(right)) + lefts_before, np.arange(len(left)) + rights_before
    triangles[right_slot] = np.stack([lefts_before + edge[right] - count, right - 1, right], axis=1)
    triangles[left_slot] = np.stack([left - 1, starts[count] + rights_before + edge[left], left], axis=1)
    is_second_half = np.zeros(len(steps), np.bool_)
    is_second_half[left_slot] = (np.append(-1, right_keys)[rights_before] == left_keys) & changes(left_keys)
    return Walls(vertex, edge % count, starts, triangles, is_second_half)


def _vertical_edges(tops: Ints, bottoms: Ints, below: Ints) -> tuple[Ints, Ints]:
    """Returns the vertices of each vertical edge from its bottom up, and where each edge begins."""
    edge, vertex = np.arange(len(tops)), tops
    rows = [(edge, vertex)]
    while len(onward := where(vertex != bottoms[edge])):
        edge, vertex = edge[onward], below[vertex[onward]]
        rows.append((edge, vertex))
    starts = starts_of(np.bincount(np.concatenate([edge for edge, _ in rows])))
    upward = np.empty(starts[-1], np.int64)
    for depth, (edge, vertex) in enumerate(rows):
        upward[starts[edge + 1] - 1 - depth] = vertex
    return upward, starts


def wall_faces(walls: Walls, as_quads: bool) -> tuple[Ints, Ints]:
    """Returns the faces' corners as positions in `walls.vertex`, and how many each face has."""
    if not as_quads:
        return walls.triangles.ravel(), np.full(len(walls.triangles), 3)
    is_corner = np.ones(walls.triangles.shape, np.bool_)
    is_corner[walls.is_second_half, :2] = False
    return walls.triangles[is_corner], 3 + np.append(walls.is_second_half[1:], False)[~walls.is_second_half]


def unrolled(mesh: TriMesh, top: TopEdges, walls: Walls, feet: XY, height: Floats) -> XY:
    """Returns `walls.vertex` laid flat, as the distance along the wall and the height above its foot."""
    firsts, counts = top.starts[:-1], np.diff(top.starts)
    ends = mesh.corners[top.edges], mesh.corners[following(top.edges)]
    left, right = feet[walls.vertex[walls.starts[1:] - 1]].reshape(2, -1)
    lengths = np.abs(right - left)
    # Summed as shares of their wall, a tiny shape's lengths are not lost behind a huge one's.
    perimeter = np.add.reduceat(lengths, firsts).repeat(counts)
    passed = np.append(0, np.maximum(lengths / perimeter, _NARROWEST).cumsum())
    along = (np.stack([passed[:-1], passed[1:]]) - passed[firsts].repeat(counts)) * perimeter
    ground = mesh.vertices.heights()[np.stack(ends)]
    ground -= np.minimum.reduceat(ground[0], firsts).repeat(counts)
    flat: XY = (along + 1j * ground).ravel().repeat(np.diff(walls.starts)) + 1j * height[walls.vertex]
    return flat


def wall_edges(top: TopEdges, walls: Walls, is_chosen: Bools) -> Ints:
    """Returns the (e, 2) edges round each wall, and the vertical ones left of the chosen top edges."""
    count, starts = len(top.edges), walls.starts
    ends = np.stack([walls.vertex[starts[:-1]], walls.vertex[starts[1:] - 1]], axis=1)
    level = np.stack([ends[:count].ravel(), ends[count:].ravel()], axis=1)
    firsts, lasts = top.starts[:-1], top.starts[1:] - 1 + count
    vertical = np.append(where(is_chosen), lasts[ends[firsts, 1] != ends[lasts, 1]])
    lower = ranges(starts[vertical], np.diff(starts)[vertical] - 1)
    return np.concatenate([level, np.stack([walls.vertex[lower], walls.vertex[lower + 1]], axis=1)])
