"""The part of a target that is near an outline, as welded triangles in space."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..base.arrays import (
    Bools,
    Floats,
    Ints,
    changes,
    dense_ids,
    distinct,
    inverse,
    owners,
    ranges,
    starts_of,
    where,
)
from ..base.connectivity import components
from ..base.halfedges import following, half_edges_of, heads_of, others
from ..base.keys import edge_keys, pack
from ..base.vectors import SLANT, crosses, dots, norms, unit
from ..polygons import face_triangles
from .frame import Frame

_SLIVER = 2.0**-21  # of the coordinates: a lower triangle has no normal but what float32's rounding gave it
_MOST_FLIPS = 8  # rounds; each takes one sliver off every fan of them


@dataclass(frozen=True)
class Surface:
    """Holds triangles as half-edges, counter-clockwise from the side that a result stands on."""

    points: Floats  # (v, 3)
    corners: Ints  # (3t,)
    twin: Ints  # (3t,) -1 where no single triangle of the same winding lies beyond
    face: Ints  # (t,) of the target
    within: Ints  # (t, 3) the corners of that face whose triangle this one lies in
    vertex: Ints  # (v,) one of the target's that are at this point
    given: Ints  # all the target's vertices that are here
    welded: Ints  # and the vertex that each of those has become
    mended: Ints  # the target's faces that had a triangle without area, and so differ here
    is_flipped: bool = False  # a result stands on the inside of the target's faces

    @cached_property
    def sides(self) -> Floats:
        """Returns the (3t, 3) vector along each half-edge."""
        return self.points.take(heads_of(self.corners), axis=0) - self.points.take(self.corners, axis=0)

    @cached_property
    def lengths(self) -> Floats:
        return norms(self.sides)

    @cached_property
    def _spans(self) -> Floats:
        return crosses(self.sides[::3], self.sides[1::3])

    @cached_property
    def areas(self) -> Floats:
        return norms(self._spans) / 2

    @cached_property
    def normals(self) -> Floats:
        return unit(self._spans)

    @cached_property
    def cotangents(self) -> Floats:
        """Returns the cotangent of the angle at each corner."""
        before = self.sides.reshape(-1, 3, 3)[:, [2, 0, 1]].reshape(-1, 3)
        return -dots(self.sides, before) / np.maximum(2 * self.areas, 1e-300).repeat(3)

    @cached_property
    def angles(self) -> Floats:
        return np.pi / 2 - np.arctan(self.cotangents)

    @cached_property
    def bends(self) -> Floats:
        """Returns the cosine between the normals on the two sides of each half-edge, and 1 on a border."""
        cosines = dots(self.normals.repeat(3, axis=0), self.normals.take(self.twin // 3, axis=0))
        return np.where(self.twin < 0, 1, cosines)

    @cached_property
    def defects(self) -> Floats:
        """Returns by how much the angles round each vertex fall short of a turn, and 0 on a border."""
        defects: Floats = 2 * np.pi - np.bincount(self.corners, self.angles, len(self.points))
        defects[self.corners[self.twin < 0]] = 0
        return defects

    def flipped(self) -> Surface:
        """Returns the same surface, seen from its other side."""
        corners = self.corners.reshape(-1, 3)[:, ::-1].ravel()
        return replace(self, corners=corners, twin=twins_of(corners), is_flipped=not self.is_flipped)


def faces_within(frame: Frame, axes: Floats, low: Floats, high: Floats) -> Ints:
    """Returns the target's faces that may reach between `low` and `high` along each of the (k, 3) axes."""
    mesh = frame.target.mesh
    if "columns" not in mesh.cache:
        mesh.cache["columns"] = np.ascontiguousarray(mesh.points.T)
    along = (axes @ frame.from_target).astype(mesh.points.dtype) @ mesh.cache["columns"]
    beyond = np.zeros(len(mesh.points), np.uint8)
    for values, least, most in zip(along, low.tolist(), high.tolist(), strict=True):
        slack = 1e-6 * (abs(least) + abs(most))
        beyond = beyond * np.uint8(4) + (values < least - slack) + (values > most + slack) * np.uint8(2)
    return where(np.bitwise_and.reduceat(beyond.take(mesh.corners), mesh.face_starts[:-1]) == 0)


def _with_neighbours(frame: Frame, faces: Ints) -> Ints:
    """Returns these faces of the target and those that touch them, without which their normals would lean."""
    mesh = frame.target.mesh
    is_used = np.zeros(len(mesh.points), np.bool_)
    is_used[mesh.corners[corners_of(mesh.face_starts, faces)[0]]] = True
    return ground_among(
        frame, where(np.logical_or.reduceat(is_used.take(mesh.corners), mesh.face_starts[:-1]))
    )


def ground_among(frame: Frame, faces: Ints) -> Ints:
    """Returns those of the target's faces that a result may lie on."""
    is_ground = frame.target.mesh.is_ground
    return faces if is_ground is None else faces[is_ground[faces]]


def corners_of(face_starts: Ints, faces: Ints) -> tuple[Ints, Ints]:
    """Returns the corners of these faces, and how many each has."""
    sizes = (face_starts[faces + 1] - face_starts[faces]).astype(np.int64)
    return ranges(face_starts[faces].astype(np.int64), sizes), sizes


def triangles_of(frame: Frame, faces: Ints) -> tuple[Ints, Ints]:
    """Returns the (t, 3) corners of these faces, counter-clockwise in space, and the face of each."""
    mesh = frame.target.mesh
    corners, sizes = corners_of(mesh.face_starts, faces)
    triangles = corners[face_triangles(mesh.points.take(mesh.corners[corners], axis=0), starts_of(sizes))]
    return triangles[:, ::-1] if frame.is_mirrored else triangles, faces[owners(sizes - 2)]


def surface_of(frame: Frame, faces: Ints) -> Surface:
    """Returns these faces of the target, of which there is one at least, and their neighbours."""
    mesh = frame.target.mesh
    within, face = triangles_of(frame, _with_neighbours(frame, faces))
    given = mesh.corners[within.ravel()]
    is_used = np.zeros(len(mesh.points), np.bool_)
    is_used[given] = True
    used = where(is_used)
    # Files such as glTF split the vertices along every seam.
    points = mesh.points.take(used, axis=0).astype(np.float64)
    welded, sample = dense_ids(dots(points, SLANT))
    corners: Ints = welded[inverse(used, len(is_used))[given]].reshape(-1, 3)
    is_whole = (
        (corners[:, 0] != corners[:, 1]) & (corners[:, 1] != corners[:, 2]) & (corners[:, 2] != corners[:, 0])
    )
    kept, points = where(is_whole), points[sample] @ frame.from_target.T
    corners, twin = _wound_alike(corners[kept].ravel())
    surface = Surface(
        points,
        corners,
        twin,
        face[kept],
        within[kept],
        used[sample],
        used,
        welded,
        face[~is_whole],
    )
    for _ in range(_MOST_FLIPS):
        if not len(slivers := _long_sides_of_slivers(surface)):
            break
        surface = _with_flips(surface, slivers)
    return surface


def sheets_of(surface: Surface, triangles: Ints) -> Ints:
    """Returns for each of these triangles the first of them that it is connected to through the others."""
    number = np.full(len(surface.face) + 1, -1)
    number[triangles] = np.arange(len(triangles))
    beyond = number[surface.twin[half_edges_of(triangles)] // 3]
    edges = where(beyond > np.arange(len(beyond)) // 3)
    return components(len(triangles), edges // 3, beyond[edges])


def twins_of(corners: Ints) -> Ints:
    """Returns each half-edge's twin, or -1 unless exactly one other joins its ends, and the other way."""
    one, other = _pairs(corners)
    opposed = where(corners[one] != corners[other])
    twin = np.full(len(corners), -1)
    twin[one[opposed]], twin[other[opposed]] = other[opposed], one[opposed]
    return twin


def _pairs(corners: Ints) -> tuple[Ints, Ints]:
    """Returns the two half-edges of each edge that has exactly two."""
    keys = edge_keys(corners, heads_of(corners))
    order = keys.argsort()
    firsts = where(np.append(changes(keys[order]), True))
    pairs = firsts[:-1][np.diff(firsts) == 2]
    return order[pairs], order[pairs + 1]


def _wound_alike(corners: Ints) -> tuple[Ints, Ints]:
    """Returns the corners and twins of triangles, each turned to face as most of those connected to it do."""
    twin = twins_of(corners)
    borders = where(twin < 0)
    if len(distinct(pack(corners[borders], corners[following(borders)]))) == len(borders):
        return corners, twin
    one, other = _pairs(corners)
    is_reversed = corners[one] == corners[other]
    tails, heads = one // 3 * 2, other // 3 * 2 + is_reversed  # a node for either side of each triangle
    side = components(len(corners) // 3 * 2, np.append(tails, tails ^ 1), np.append(heads, heads ^ 1))
    votes = np.bincount(side[::2], minlength=len(side)) - 0.5 * np.arange(len(side)) / len(side)
    triangles = corners.reshape(-1, 3)
    corners = np.where((votes[side[1::2]] > votes[side[::2]])[:, None], triangles[:, ::-1], triangles).ravel()
    return corners, twins_of(corners)


def _long_sides_of_slivers(surface: Surface) -> Ints:
    """Returns half-edges that a corner of their own triangle lies on, no two of them on one triangle."""
    longest = np.maximum(np.maximum(surface.lengths[::3], surface.lengths[1::3]), surface.lengths[2::3])
    is_sliver: Bools = 2 * surface.areas < longest * _SLIVER * np.abs(surface.points).max(initial=0)
    edges = 3 * where(is_sliver) + surface.lengths.reshape(-1, 3)[is_sliver].argmax(axis=1)
    edges = edges[(surface.twin[edges] >= 0) & ~is_sliver[surface.twin[edges] // 3]]
    chosen: Ints = edges[dense_ids(surface.twin[edges] // 3)[1]]
    return chosen


def _with_flips(surface: Surface, edges: Ints) -> Surface:
    """Returns the surface with each sliver gone, and the triangle beyond its long side split in its place."""
    corners, face, within = surface.corners.copy(), surface.face.copy(), surface.within.copy()
    twins = surface.twin[edges]
    corners[following(edges)], corners[following(twins)] = (
        corners[others(twins)[1]],
        corners[others(edges)[1]],
    )
    mended = distinct(np.concatenate([surface.mended, face[edges // 3], face[twins // 3]]))
    face[edges // 3], within[edges // 3] = face[twins // 3], within[twins // 3]
    return replace(surface, corners=corners, twin=twins_of(corners), face=face, within=within, mended=mended)


def blended(values: Floats, corners: Ints, weights: Floats) -> Floats:
    """Returns the sums of the rows of `values` at (n, 3) corners, by these weights."""
    sums: Floats = np.einsum("nk,nkd->nd", weights, values.take(corners, axis=0))
    return sums
