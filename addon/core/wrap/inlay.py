"""The solids that fill an engraved cut: one for each colour, and a hair smaller than its share of the cut."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints, dense_ids, inverse, ranges, ring_successors, starts_of, where
from ..base.connectivity import components
from ..base.keys import edge_keys, pack
from ..base.vectors import crosses, dots, newell_normals, ring_areas, unit
from ..model.caps import SolidPart
from ..model.mesh import Mesh
from .bend import Bend, Bent
from .carried import mesh_of
from .directions import miters
from .faces import UNCHECKED, Cuts, Faces, split
from .faults import ONE_PART

_GAP_ULPS = 6  # between an inlay and its cut, so that a slicer keeps their vertices apart
_LONGEST_MITER = 10.0  # gaps by which the tip of a sharp corner may draw back


class Inlay(NamedTuple):
    """Holds a flat solid's faces, and after them the walls between its colours.

    They are split together, so that the cut and each of the solids fit each other exactly.
    """

    faces: Faces
    # These two have a row for each face, and then one more for the other side of each wall.
    origin: Ints  # the flat solid's that it is or that it hangs from
    solid: Ints  # all 0 if the walls would not close every colour
    is_back: Bools  # for each of the flat solid's faces. The back is what shows

    @classmethod
    def of(cls, faces: Faces, flat: Floats, materials: Ints, is_back: Bools) -> Inlay:
        """Returns the inlay of a closed solid that has these flat vertices."""
        face, every = faces.face.repeat(faces.sizes), np.arange(len(faces.face))
        one, other = faces.edges(np.arange(len(face)))[0].argsort(kind="stable").reshape(-1, 2).T
        column = dense_ids(flat[:, 0] + 1j * flat[:, 1])[0]
        by_height, bottom = np.lexsort((flat[:, 2], column)), starts_of(np.bincount(column))[column]
        level = inverse(by_height) - bottom  # how many vertices lie under each
        tails, heads = faces.corners[one], faces.heads[one]
        is_border = (materials[face[one]] != materials[face[other]]) & ~is_back[face[one]]
        if len(
            walled := where(is_border & (column[tails] != column[heads]) & (level[tails] + level[heads] > 0))
        ):
            walls = _walls(
                tails[walled], heads[walled], flat, by_height, bottom, level, faces.values.shape[1]
            )
            origin = np.concatenate([every, face[one[walled]][walls.face], face[other[walled]][walls.face]])
            whole = Faces.joined([faces, walls, _from_behind(walls)])
        else:
            whole, origin = faces, every
        if _is_closed(_own_vertices(whole, materials[origin])[0], whole.starts):
            once = np.arange((len(every) + len(origin)) // 2)
            return cls(whole.take(once)._replace(face=once), origin, materials[origin], is_back)
        return cls(faces, every, 0 * every, is_back)

    def with_cut(self, flat: Mesh, pieces: Faces, vertices: Bent, bend: Bend) -> tuple[Mesh, Bent]:
        """Returns the lining of the cut and the solids in it, and their vertices, from pieces of `faces`."""
        behind = _from_behind(pieces.take(where(pieces.face >= len(self.is_back))))
        pieces = Faces.joined(
            [pieces, behind._replace(face=behind.face + len(self.origin) - len(self.faces.face))]
        )
        is_own = pieces.face < len(self.is_back)
        is_top = is_own & self.is_back[self.origin[pieces.face]]
        corners, sample = _own_vertices(pieces, self.solid[pieces.face])
        copies = Bent._make(each[pieces.corners[sample]] for each in vertices)
        gap = _GAP_ULPS * bend.chart.frame.ulp(vertices.points)
        solids, cut = pieces._replace(corners=corners), pieces.take(where(is_own & ~is_top))
        copies = copies._replace(points=copies.points + gap * _inward(solids, copies.points, is_top))
        faces = Faces.joined(
            [cut, _facing_out(solids._replace(corners=corners + len(vertices.flat)), is_top)]
        )
        vertices = vertices.extended(copies)
        mesh = mesh_of(flat, faces._replace(face=self.origin[faces.face]), vertices, bend)
        mesh.is_target = np.arange(len(faces.face)) < len(cut.face)
        if mesh.parts is not None:
            hidden = np.where(mesh.parts == SolidPart.FRONT, SolidPart.BACK, mesh.parts)
            mesh.parts = np.where(
                np.append(np.ones(len(cut.face), np.bool_), is_top), SolidPart.FRONT, hidden
            )
        if np.ptp(flat.materials) and not self.solid.any():
            mesh.warnings += (ONE_PART.format(target=bend.chart.frame.name),)
        return mesh, vertices


def _walls(
    tails: Ints, heads: Ints, flat: Floats, by_height: Ints, bottom: Ints, level: Ints, width: int
) -> Faces:
    """Returns triangles under each edge down to the back, with the vertices that lie under its ends."""
    ends = np.stack([heads, tails, by_height[bottom[tails]], by_height[bottom[heads]]], axis=1)
    is_distinct = ends != np.roll(ends, -1, axis=1)
    sizes, along = is_distinct.sum(axis=1), flat[heads] - flat[tails]
    values = np.zeros((sizes.sum(), width), np.float32)
    values[:, :3] = unit(crosses(along, np.array([0.0, 0, 1]))).repeat(sizes, axis=0)
    walls = Faces(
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


def _from_behind(walls: Faces) -> Faces:
    return walls._replace(values=-walls.values).turned_over()


def _own_vertices(faces: Faces, materials: Ints) -> tuple[Ints, Ints]:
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


def _inward(faces: Faces, points: Floats, is_top: Bools) -> Floats:
    """Returns the step that takes each vertex 1 into the cut that its faces line. The top stays flush."""
    points, onward = points.take(faces.corners, axis=0), ring_successors(faces.starts)
    after = unit(points[onward] - points)
    angles = np.arccos((-dots(after, after[inverse(onward)])).clip(-1, 1))
    normals = unit(newell_normals(points, faces.starts)) * ~is_top[:, None]
    return miters(faces.corners, normals.repeat(faces.sizes, axis=0), angles, _LONGEST_MITER)


def _facing_out(faces: Faces, is_top: Bools) -> Faces:
    """Returns the faces of a cut turned over, as those of what fills it. Its top reads as a front."""
    values, top = faces.values.copy(), where(is_top.repeat(faces.sizes))
    values[:, :3] *= -1
    if values.shape[1] > 3:
        u, v = values[top, 3:].T.astype(np.float64)
        if ring_areas(u + 1j * v, starts_of(faces.sizes[is_top])).sum() > 0:  # a picture's are not mirrored
            values[top, 3] = u.min() + u.max() - u
    return faces._replace(values=values).turned_over()
