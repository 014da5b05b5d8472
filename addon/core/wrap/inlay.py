"""The solids that fill an engraved cut: one for each colour, and a hair smaller than its share of the cut."""

from __future__ import annotations

import numpy as np

from ..base.arrays import Bools, Floats, Ints, dense_ids, ranges, ring_successors, starts_of, where
from ..base.connectivity import components
from ..base.keys import edge_keys, pack
from ..base.vectors import crosses, dots, newell_normals, unit
from .bend import Bent
from .directions import miters
from .pieces import UNCHECKED, Cuts, Pieces, split

_LONGEST_MITER = 10.0  # gaps by which the tip of a sharp corner may draw back


def with_partitions(
    faces: Pieces, flat: Floats, materials: Ints, is_back: Bools
) -> tuple[Pieces, Ints, Ints]:
    """Returns the faces and walls under the borders between colours, and each face's solid and flat face.

    Such a wall is there twice, facing out of either solid. If they do not close every colour, all stay one solid.
    """
    face, every = faces.face.repeat(faces.sizes), np.arange(len(faces.face))
    edge = faces.edges(np.arange(len(face)))[0]
    one, other = edge.argsort(kind="stable").reshape(-1, 2).T
    is_border = materials[face[one]] != materials[face[other]]
    as_one = faces, 0 * every, every
    if not is_border.any():
        return as_one

    column, z = dense_ids(flat[:, 0] + 1j * flat[:, 1])[0], flat[:, 2]
    by_height, bottoms = np.lexsort((z, column)), starts_of(np.bincount(column))
    level = by_height.argsort() - bottoms[column]  # how many vertices lie under each
    border = one[is_border], other[is_border]
    tails, heads = faces.corners[border[0]], faces.heads[border[0]]
    is_walled = (
        (column[tails] != column[heads]) & (level[tails] + level[heads] > 0) & ~is_back[face[border[0]]]
    )
    tails, heads = tails[is_walled], heads[is_walled]
    walls = _walls(tails, heads, flat, by_height, bottoms[column], level, faces.values.shape[1])
    behind = walls.turned_over()
    behind = behind._replace(values=-behind.values)
    given = np.append(face[border[0][is_walled]][walls.face], face[border[1][is_walled]][walls.face])
    parts = [faces, walls, behind]
    whole = Pieces.joined(parts)._replace(face=np.arange(len(every) + len(given)))
    origin = np.append(every, given)
    is_closed = _is_closed(_own_vertices(whole, materials[origin])[0], whole.starts)
    return (whole, materials[origin], origin) if is_closed else as_one


def _walls(
    tails: Ints, heads: Ints, flat: Floats, by_height: Ints, bottom: Ints, level: Ints, width: int
) -> Pieces:
    """Returns triangles under each edge down to the back, with the vertices that lie under its ends."""
    ends = np.stack([heads, tails, by_height[bottom[tails]], by_height[bottom[heads]]], axis=1)
    is_distinct = ends != np.roll(ends, -1, axis=1)
    sizes, along = is_distinct.sum(axis=1), flat[heads] - flat[tails]
    values = np.zeros((sizes.sum(), width), np.float32)
    values[:, :3] = unit(crosses(along, np.array([0.0, 0, 1]))).repeat(sizes, axis=0)
    walls = Pieces(
        ends[is_distinct], starts_of(sizes), np.arange(len(ends)), values, np.zeros(len(values), np.int64)
    )
    upright = where(bottom[walls.corners] == bottom[walls.heads])
    edge, first, second = walls.edges(upright)
    counts = np.abs(level[first] - level[second]) - 1
    owner, steps = np.arange(len(first)).repeat(counts), ranges(np.ones_like(counts), counts)
    stops = by_height[
        bottom[first[owner]] + np.where(level[first[owner]] == 0, steps, counts[owner] + 1 - steps)
    ]
    walls = split(walls, upright, edge, Cuts(owner, steps / (counts[owner] + 1), stops), flat)
    return walls._replace(marks=walls.marks | UNCHECKED)


def _own_vertices(faces: Pieces, materials: Ints) -> tuple[Ints, Ints]:
    """Returns a vertex for each fan of corners of one material, and one corner of each.

    Where a colour touches itself, four of its walls meet in an upright edge, and that joins none of them.
    """
    edge = dense_ids(edge_keys(faces.corners, faces.heads))[0]
    edge = dense_ids(pack(edge, materials.repeat(faces.sizes)))[0]
    order = edge.argsort(kind="stable")
    pairs = order[np.bincount(edge)[edge[order]] == 2].reshape(-1, 2)
    return dense_ids(
        components(len(edge), pairs.ravel(), ring_successors(faces.starts)[pairs[:, ::-1]].ravel())
    )


def _is_closed(vertex: Ints, starts: Ints) -> bool:
    onward = vertex[ring_successors(starts)]
    edges, opposite = np.sort(pack(vertex, onward)), np.sort(pack(onward, vertex))
    return bool((edges == opposite).all() and np.diff(edges).all())


def inlaid(
    faces: Pieces, solid: Ints, is_back: Bools, vertices: Bent, gap: float
) -> tuple[Pieces, Ints, Floats]:
    """Returns the faces on vertices of each solid's own, the given vertex that each copies, and their points."""
    corners, sample = _own_vertices(faces, solid)
    given, points = faces.corners[sample], vertices.points.take(faces.corners, axis=0)
    onward = ring_successors(faces.starts)
    after = unit(points[onward] - points)
    angles = np.arccos((-dots(after, after[onward.argsort()])).clip(-1, 1))
    # The faces of a cut look into it. Its back is flush with the target, and stays so.
    inward = (unit(newell_normals(points, faces.starts)) * ~is_back[:, None]).repeat(faces.sizes, axis=0)
    inward = miters(corners, inward, angles, _LONGEST_MITER)
    return faces._replace(corners=corners), given, vertices.points[given] + gap * inward
