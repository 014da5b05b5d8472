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
from .posts import Nodes

_NARROWEST = 2.0**-22  # of its strip: a narrower face would have no width in a float32 UV map


class Columns(NamedTuple):
    """A column of faces hangs from each edge at the top of a wall. Columns side by side form a strip."""

    edges: Ints  # (k,) half-edges, strip after strip
    starts: Ints  # (strips + 1,)
    is_corner: Bools  # (k,) the wall is sharp at the column's left


class Walls(NamedTuple):
    """Faces whose corners are *stops*: the vertices up each column's left post, then up its right."""

    vertex: Ints  # (stops,) of the solid
    column: Ints  # (stops,)
    post_starts: Ints  # (2k + 1,)
    triangles: Ints  # (t, 3) stops, counter-clockwise from outside
    is_second_half: Bools  # (t,) with the triangle before it, it makes a quad


def find_columns(mesh: TriMesh, across: Ints, nodes: Nodes) -> Columns:
    """The half-edges that have a drop on their right. A closed strip begins at its sharpest corner."""
    edges = where(mesh.twin < 0)
    mates, height = across[edges], nodes.height[nodes.of_corner]
    drops = (height[edges] > height[following(mates)]) | (height[following(edges)] > height[mates])
    edges = edges[where((mates < 0) | drops)]
    ends = nodes.of_corner[np.stack([edges, following(edges)], axis=1)]
    edges = edges[(order := ends[:, 0].argsort())]  # most rims then follow on, which makes chaining quick
    entries, starts = chains(ends.take(order, axis=0).ravel())
    edges = edges[np.where(entries & 1, entries[mirrored(starts)], entries) >> 1]

    firsts, lasts = starts[:-1], starts[1:] - 1
    is_open = nodes.of_corner[edges[firsts]] != nodes.of_corner[following(edges[lasts])]
    heading = np.angle(
        mesh.vertices.xy[mesh.corners[following(edges)]] - mesh.vertices.xy[mesh.corners[edges]]
    )
    before = np.roll(heading, 1)
    before[firsts] = heading[lasts]
    turn = np.abs((heading - before + math.pi) % math.tau - math.pi)
    turn[firsts[is_open]] = math.inf
    order = rotated(starts, first_extremes(turn, firsts, np.maximum))
    return Columns(edges[order], starts, turn[order] > CORNER)


def build_walls(tops: Ints, bottoms: Ints, below: Ints, height: Floats) -> Walls:
    """Faces between posts. `tops` and `bottoms` (2k,) are the ends of the left posts, then of the right ones.

    `below` and `height` are given per vertex of the solid.
    """
    vertex, starts = _posts(tops, bottoms, below)
    counts, columns = np.diff(starts), len(tops) // 2
    post = owners(counts)
    share = (height[vertex] - height[bottoms][post]) / np.maximum(height[tops] - height[bottoms], 1e-300)[
        post
    ]
    # Each step up a post makes a triangle with the other post's latest stop. The right one goes first.
    steps = where(~changes(post))
    keys = pack(post[steps] % columns, np.rint(share[steps] * 2**30).astype(np.int64))
    split = steps.searchsorted(starts[columns])
    (left, right), (left_keys, right_keys) = np.split(steps, [split]), np.split(keys, [split])
    lefts_before, rights_before = (
        left_keys.searchsorted(right_keys),
        right_keys.searchsorted(left_keys, "right"),
    )
    triangles = np.empty((len(steps), 3), np.int64)
    right_slot, left_slot = np.arange(len(right)) + lefts_before, np.arange(len(left)) + rights_before
    triangles[right_slot] = np.stack([lefts_before + post[right] - columns, right - 1, right], axis=1)
    triangles[left_slot] = np.stack([left - 1, starts[columns] + rights_before + post[left], left], axis=1)
    is_second_half = np.zeros(len(steps), np.bool_)
    is_second_half[left_slot] = (np.append(-1, right_keys)[rights_before] == left_keys) & changes(left_keys)
    return Walls(vertex, post % columns, starts, triangles, is_second_half)


def _posts(tops: Ints, bottoms: Ints, below: Ints) -> tuple[Ints, Ints]:
    """The vertices of each post from its bottom up, and where each post begins."""
    post, vertex = np.arange(len(tops)), tops
    rows = [(post, vertex)]
    while len(onward := where(vertex != bottoms[post])):
        post, vertex = post[onward], below[vertex[onward]]
        rows.append((post, vertex))
    starts = starts_of(np.bincount(np.concatenate([post for post, _ in rows])))
    stops = np.empty(starts[-1], np.int64)
    for depth, (post, vertex) in enumerate(rows):
        stops[starts[post + 1] - 1 - depth] = vertex
    return stops, starts


def wall_faces(walls: Walls, as_quads: bool) -> tuple[Ints, Ints]:
    """The stops at the faces' corners, and how many each face has."""
    if not as_quads:
        return walls.triangles.ravel(), np.full(len(walls.triangles), 3)
    is_corner = np.ones(walls.triangles.shape, np.bool_)
    is_corner[walls.is_second_half, :2] = False
    return walls.triangles[is_corner], 3 + np.append(walls.is_second_half[1:], False)[~walls.is_second_half]


def unrolled(mesh: TriMesh, columns: Columns, walls: Walls, feet: XY, height: Floats) -> XY:
    """(stops,) each strip laid flat: the way along it, and the height above its lowest point on the plane."""
    firsts, counts = columns.starts[:-1], np.diff(columns.starts)
    ends = mesh.corners[columns.edges], mesh.corners[following(columns.edges)]
    left, right = feet[walls.vertex[walls.post_starts[1:] - 1]].reshape(2, -1)
    lengths = np.abs(right - left)
    # Summed as shares of their strip, a tiny shape's lengths are not lost behind a huge one's.
    perimeter = np.add.reduceat(lengths, firsts).repeat(counts)
    passed = np.append(0, np.maximum(lengths / perimeter, _NARROWEST).cumsum())
    along = (np.stack([passed[:-1], passed[1:]]) - passed[firsts].repeat(counts)) * perimeter
    ground = mesh.vertices.heights()[np.stack(ends)]
    ground -= np.minimum.reduceat(ground[0], firsts).repeat(counts)
    flat: XY = (along + 1j * ground).ravel().repeat(np.diff(walls.post_starts)) + 1j * height[walls.vertex]
    return flat


def wall_edges(columns: Columns, walls: Walls, with_left_post: Bools) -> Ints:
    """(e, 2) the top and bottom edges of all columns, and those up the chosen posts and the strips' ends."""
    count, starts = len(columns.edges), walls.post_starts
    ends = np.stack([walls.vertex[starts[:-1]], walls.vertex[starts[1:] - 1]], axis=1)
    level = np.stack([ends[:count].ravel(), ends[count:].ravel()], axis=1)
    firsts, lasts = columns.starts[:-1], columns.starts[1:] - 1 + count
    posts = np.append(where(with_left_post), lasts[ends[firsts, 1] != ends[lasts, 1]])
    lower = ranges(starts[posts], np.diff(starts)[posts] - 1)
    return np.concatenate([level, np.stack([walls.vertex[lower], walls.vertex[lower + 1]], axis=1)])
