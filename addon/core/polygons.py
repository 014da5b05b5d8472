"""Triangles on the corners of faces in space, so that a closed mesh stays closed."""

from __future__ import annotations

import numpy as np

from .arrangement import uncrossed
from .base.arrays import XY, Bools, Floats, Ints, owners, ranges, ring_successors, starts_of, where
from .base.vectors import SLANT, crosses, dots, newell_normals, unit
from .cdt import triangulate_regions
from .model.planes import Planes
from .model.regions import EMPTY, Edges
from .model.vertices import Vertices


def fans(face_starts: Ints) -> Ints:
    """Returns the (t, 3) corners of the triangles that fan out from the first corner of each face."""
    counts = np.diff(face_starts) - 2
    second = ranges(face_starts[:-1] + 1, counts)
    return np.stack([face_starts[:-1].repeat(counts), second, second + 1], axis=1)


def face_triangles(points: Floats, face_starts: Ints) -> Ints:
    """Returns the (t, 3) corners of the triangles, face after face, given a point for each corner."""
    face_starts = face_starts.astype(np.int64, copy=False)
    sizes, triangles = np.diff(face_starts), fans(face_starts)
    first = starts_of(sizes - 2)

    # A quad keeps the diagonal that Blender shows: from its first corner, unless that lies outside it.
    quads = where(sizes == 4)
    a, b, c, d = (points.take(face_starts[quads] + k, axis=0).astype(np.float64) for k in range(4))
    turned = quads[dots(crosses(b - a, c - a), crosses(c - a, d - a)) < 0]
    triangles[first[turned, None] + np.arange(2)] = face_starts[turned, None, None] + [[1, 2, 3], [1, 3, 0]]

    if len(ngons := where(sizes > 4)):
        corners, ngon = ranges(face_starts[ngons], sizes[ngons]), owners(sizes[ngons])
        starts, rims = starts_of(sizes[ngons]), points.take(corners, axis=0).astype(np.float64)
        xy = in_own_planes(rims - rims[starts[ngon]], newell_normals(rims, starts)[ngon])
        found, face = triangles_within(xy, ngon, np.arange(len(xy)), ring_successors(starts))
        # Where its rim meets itself, the fill has other vertices. The fan stays, whose overlaps cancel.
        is_simple = np.bincount(face, minlength=len(ngons)) == sizes[ngons] - 2
        is_simple[face[(found < 0).any(axis=1)]] = False
        is_simple[ngon[np.bincount(found[found >= 0], minlength=len(xy)) == 0]] = False
        simple = ngons[is_simple]
        triangles[ranges(first[simple], sizes[simple] - 2)] = corners[found[is_simple[face]]]
    return triangles


def in_own_planes(offsets: Floats, normals: Floats) -> XY:
    """Returns (n, 3) offsets as they are seen from the front of the planes that have these normals."""
    right = unit(crosses(normals, SLANT))
    xy: XY = dots(offsets, right) + 1j * dots(offsets, crosses(unit(normals), right))
    return xy


def triangles_within(
    xy: XY, face: Ints, tails: Ints, heads: Ints, is_inner: Bools | bool = False
) -> tuple[Ints, Ints]:
    """Returns the (t, 3) vertices of triangles that fill faces, and the face of each.

    The vertices come face by face, and the edges run counter-clockwise round the faces or lie inside them.
    A vertex where edges cross is -1.
    """
    points = np.stack([xy.real, xy.imag, np.zeros(len(xy))], axis=1)
    planes = Planes.level(np.zeros(face[-1] + 1, np.int64), single=False)
    vertices = Vertices(planes, points, xy, face, np.arange(len(xy)))
    kept = where(xy[tails] != xy[heads])
    right = np.where(is_inner, 0, np.full(len(tails), EMPTY))[kept]
    edges = Edges.of(vertices, tails[kept], heads[kept], 0 * right, right)
    if not len(kept) or not len((regions := uncrossed(edges)).tails):
        return np.zeros((0, 3), np.int64), np.zeros(0, np.int64)
    mesh = triangulate_regions(regions)
    return mesh.vertices.source[mesh.triangles], mesh.vertices.patch[mesh.corners[::3]]
