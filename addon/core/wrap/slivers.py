"""Mends the slivers that bending turns upside down, since the course of their long side curves past them."""

from __future__ import annotations

import numpy as np

from ..base.arrays import Ints, dense_ids, is_among, where
from ..base.halfedges import following, others, preceding
from ..base.keys import edge_keys
from ..base.vectors import crosses, dots, norms
from .bend import Bend, Bent
from .faces import FIXED, Faces
from .follow import cut_at
from .surface import twins_of

_MOST_ROUNDS = 12  # a mended sliver may overturn the next one


def without_overturned(triangles: Faces, vertices: Bent, bend: Bend) -> tuple[Faces, Bent]:
    """Returns the triangles with the long side of each such sliver flipped or, on a crease or seam, cut."""
    best = len(sides := _long_sides(triangles, vertices, bend)), triangles, vertices
    for _ in range(_MOST_ROUNDS):
        if not 0 < len(sides) <= 2 * best[0] + 2:
            break
        twins = twins_of(triangles.corners)[sides]
        ends = (sides, following(twins)), (following(sides), twins)
        steps = [
            np.abs(triangles.values[mine] - triangles.values[theirs]).max(axis=1) for mine, theirs in ends
        ]
        free = where((twins >= 0) & (np.maximum(*steps) < 1e-4) & (triangles.marks[sides] == 0))
        if (flipped := _flipped(triangles, sides[free], twins[free])) is None:
            triangles, vertices = _cut(triangles, vertices, bend, sides)
        else:
            triangles = flipped
        if len(sides := _long_sides(triangles, vertices, bend)) < best[0]:
            best = len(sides), triangles, vertices
    return best[1:]


def _long_sides(triangles: Faces, vertices: Bent, bend: Bend) -> Ints:
    """Returns the longest side of each overturned triangle, but for walls and the like."""
    ends, xy = triangles.corners.reshape(-1, 3).T, vertices.xy
    a, b, c = (vertices.points.take(each, axis=0) for each in ends)
    areas = ((xy[ends[1]] - xy[ends[0]]).conj() * (xy[ends[2]] - xy[ends[0]])).imag
    rising = bend.rising.take(3 * vertices.triangle[ends[0]], axis=0)
    suspects = where(dots(crosses(b - a, c - a), rising) * areas * bend.sign < 0)
    corners = bend.heeded(vertices.flat[ends[:, suspects].T])
    sides = corners[:, [1, 2, 0]] - corners
    is_steep = np.abs(areas[suspects]) < 0.5 * norms(crosses(sides[:, 0], sides[:, 1]))
    is_steep |= np.abs(areas[suspects]) < 1e-9 * dots(sides, sides).max(axis=1, initial=0)
    longest: Ints = (3 * suspects + norms(sides).argmax(axis=1))[~is_steep]
    free: Ints = longest[triangles.marks[longest] & FIXED == 0]
    return free


def _flipped(triangles: Faces, sides: Ints, twins: Ints) -> Faces | None:
    """Returns the triangles with as many of these edges flipped as share no triangle, or else None."""
    corners, values, marks = triangles.corners.copy(), triangles.values.copy(), triangles.marks.copy()
    new = edge_keys(corners[preceding(sides)], corners[preceding(twins)])
    is_free = ~is_among(new, edge_keys(corners, triangles.heads)) & ~is_among(twins // 3, sides // 3)
    chosen = where(is_free)[dense_ids(twins[is_free] // 3)[1]]
    if not len(chosen := chosen[dense_ids(new[chosen])[1]]):
        return None
    edges, mates = np.append(sides[chosen], twins[chosen]), np.append(twins[chosen], sides[chosen])
    after, (beyond, apex) = following(edges), others(mates)
    corners[after], values[after] = corners[apex], values[apex]
    marks[edges], marks[after] = triangles.marks[beyond], 0
    face = triangles.face.copy()
    face[sides[chosen] // 3] = face[twins[chosen] // 3]
    return Faces(corners, triangles.starts, face, values, marks)


def _cut(triangles: Faces, vertices: Bent, bend: Bend, sides: Ints) -> tuple[Faces, Bent]:
    """Returns the triangles with a vertex on each of these sides, at the foot of the corner that faces it."""
    ends = triangles.corners[sides], triangles.corners[following(sides)]
    sample = dense_ids(edge_keys(*ends))[1]
    flat = bend.heeded(vertices.flat)
    low, high = flat[np.minimum(*ends)[sample]], flat[np.maximum(*ends)[sample]]
    apex = flat[triangles.corners[preceding(sides[sample])]]
    along = (dots(apex - low, high - low) / dots(high - low, high - low)).clip(0.01, 0.99)
    is_cut = is_among(edge_keys(triangles.corners, triangles.heads), edge_keys(*ends))
    is_changed = is_cut[::3] | is_cut[1::3] | is_cut[2::3]
    changed, corners = triangles.take(where(is_changed)), where(is_cut[is_changed.repeat(3)])
    cuts = np.arange(len(along)), along
    changed, vertices = cut_at(changed, vertices, bend, corners, changed.edges(corners), cuts)
    return Faces.joined([triangles.take(where(~is_changed)), changed]), vertices
