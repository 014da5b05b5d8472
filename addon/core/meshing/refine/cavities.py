"""Where new points lie in a mesh, the cavities that they open, and which of them can go in at once."""

from __future__ import annotations

import numpy as np

from ...base.arrays import XY, Bools, Floats, Ints, where
from ...base.halfedges import following, half_edges_of, others
from ...base.keys import LOW_BITS, pack
from ...base.predicates import orient2d
from ...cdt.flip import not_delaunay
from .steiner import Fans, SteinerMesh

_DEEPEST = 12  # triangles from the first; flips open the rest of a cavity
_PASSES = 3  # of choosing cavities that do not overlap; a point that is left waits for the next round
_NOBODY = 2**63 - 1  # a rank after all others


def walk(mesh: SteinerMesh, entries: Ints, targets: XY) -> tuple[Ints, Bools]:
    """Returns where straight walks to the targets end, and which of them a constrained edge has blocked.

    Each starts in the middle of its entry half-edge. It ends on a half-edge of the target's triangle, or on
    the constrained one in its way.
    """
    xy, corners = mesh.xy, mesh.corners
    found, blocked = entries.copy(), np.zeros(len(entries), np.bool_)
    walker = np.arange(len(entries))
    left, right = xy[corners[entries]] - targets, xy[corners[following(entries)]] - targets
    heading = -(left + right).conj()
    while len(walker):
        after, before = others(entries)
        apex = xy[corners[before]] - targets[walker]
        apex_on_left = (heading * apex).imag > 0
        left, right = np.where(apex_on_left, apex, left), np.where(apex_on_left, right, apex)
        found[walker] = exits = np.where(apex_on_left, after, before)
        beyond, entries = (right.conj() * left).imag < 0, mesh.twin[exits]
        blocked[walker] = beyond
        onward = where(beyond & (entries >= 0))
        walker, entries = walker[onward], entries[onward]
        left, right, heading = left[onward], right[onward], heading[onward]
    return found, blocked


def cavities_in(mesh: SteinerMesh, triangles: Ints, points: XY, reach: Floats) -> Fans:
    """Returns the cavities of points that lie in the triangles."""
    each = np.arange(len(points))
    seeds = Fans(triangles, each, half_edges_of(triangles), each.repeat(3), each[:0], each[:0])
    return _grown(mesh, seeds, points, reach)


def cavities_on(mesh: SteinerMesh, edges: Ints, points: XY, reach: Floats) -> Fans:
    """Returns the cavities of points on constrained half-edges, on both sides where both are filled."""
    mates = mesh.half_edge_of[~mesh.twin[edges] ^ 1]
    shared = where(mates >= 0)
    splits, vertex = np.append(edges, mates[shared]), np.append(np.arange(len(edges)), shared)
    seeds = Fans(splits // 3, vertex, np.concatenate(others(splits)), np.tile(vertex, 2), splits, vertex)
    return _grown(mesh, seeds, points, reach)


def _grown(mesh: SteinerMesh, seeds: Fans, points: XY, reach: Floats) -> Fans:
    """Returns the seeds with each triangle whose circumcircle holds the point, across edges within `reach`.

    A whole Bowyer-Watson cavity can be the whole mesh, as in a circle. Its near part is enough to keep
    the points of one round apart.
    """
    xy, corners = mesh.xy, mesh.corners
    triangles, triangle_vertex, sides, side_vertex = [seeds.triangles], [seeds.triangle_vertex], [], []
    edges, vertex = seeds.sides, seeds.side_vertex
    tails, heads = xy[corners[edges]] - points[vertex], xy[corners[following(edges)]] - points[vertex]
    for _ in range(_DEEPEST):
        mates = mesh.twin[edges]
        after, before = others(np.maximum(mates, 0))
        far, near = xy[corners[before]] - points[vertex], tails.conj() * heads
        opens = not_delaunay(near, (heads - far).conj() * (tails - far))
        opens &= (mates >= 0) & (near.imag <= reach[vertex] * np.abs(heads - tails))
        closed, opened = where(~opens), where(opens)
        sides.append(edges[closed])
        side_vertex.append(vertex[closed])
        vertex, far = vertex[opened], far[opened]
        triangles.append(mates[opened] // 3)
        triangle_vertex.append(vertex)
        edges, vertex = np.concatenate([after[opened], before[opened]]), np.concatenate([vertex, vertex])
        if not len(edges):
            break
        tails, heads = np.concatenate([tails[opened], far]), np.concatenate([far, heads[opened]])
    lists = triangles, triangle_vertex, [*sides, edges], [*side_vertex, vertex]
    return Fans(*map(np.concatenate, (*lists, [seeds.splits], [seeds.split_vertex])))


def together(one: Fans, other: Fans, count: int) -> Fans:
    """Returns the fans of `count` vertices, followed by those of others."""
    return Fans(*(np.append(a, b + count * (k % 2)) for k, (a, b) in enumerate(zip(one, other, strict=True))))


def independent(triangles: Ints, owner: Ints, priority: Ints, triangle_count: int) -> Bools:
    """Returns which owners get all their triangles, when the lowest of their 30-bit priorities goes first."""
    rank = pack(priority, np.arange(len(priority)))
    wins = np.zeros(len(priority), np.bool_)
    holder = np.empty(triangle_count, np.int64)
    for _ in range(_PASSES):
        holder[triangles] = _NOBODY
        np.minimum.at(holder, triangles, rank[owner])
        holders = holder[triangles] & LOW_BITS
        leads = np.zeros(len(priority), np.bool_)
        leads[owner] = True
        leads[owner[where(holders != owner)]] = False
        wins |= leads
        is_out = np.zeros(len(priority), np.bool_)
        is_out[owner[where(leads[holders])]] = True
        if not len(left := where(~is_out[owner])):
            break
        triangles, owner = triangles[left], owner[left]
    return wins


def are_sound(mesh: SteinerMesh, fans: Fans, points: XY, clearance: Floats) -> Bools:
    """Returns whether each point lies strictly inside its cavity, and clear of the vertices round it."""
    tails, heads = mesh.xy[mesh.corners[fans.sides]], mesh.xy[mesh.corners[following(fans.sides)]]
    own = points[fans.side_vertex]
    faulty = (orient2d(tails, heads, own) <= 0) | (np.abs(tails - own) < clearance[fans.side_vertex])
    sound: Bools = np.bincount(fans.side_vertex[faulty], minlength=len(points)) == 0
    return sound


def heights_in(mesh: SteinerMesh, triangles: Ints, points: XY) -> Floats:
    """Returns the height of the mesh above its plane, at points in the triangles."""
    corners = mesh.corners[half_edges_of(triangles)].reshape(-1, 3).T
    (a, b, c), (first, second, third) = mesh.xy[corners] - points, mesh.heights[corners]
    weights = [np.maximum((u.conj() * v).imag, 1e-300) for u, v in ((b, c), (c, a), (a, b))]
    heights: Floats = first + ((second - first) * weights[1] + (third - first) * weights[2]) / sum(weights)
    return heights
