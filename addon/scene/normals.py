"""Custom normals in the form that follows the surface when it is mirrored, bent or joined.

Blender stores such a normal as two angles in the frame of its fan: the corners round one vertex that no
sharp edge parts. `normals_split_custom_set` works them out, but takes half as long as the whole bevel.
From Blender 4.5 the angles are an attribute, so they are worked out here and written at once.
"""

from __future__ import annotations

import math
from itertools import pairwise
from typing import Any, NamedTuple

import bpy
import numpy as np
from numpy.typing import NDArray

from ..core.base.arrays import (
    Bools,
    Floats,
    Ints,
    distinct,
    inverse,
    ranges,
    ring_successors,
    starts_of,
    where,
)
from ..core.base.vectors import crosses, dots, jumps
from ..core.model.limits import SHARP
from .attributes import attribute, column, face_starts, read_attribute, vectors, write_attribute, write_seams

CUSTOM_NORMAL = "custom_normal"
HAS_ANGLES = bpy.app.version >= (4, 5)
_PARALLEL = np.float32(1 - 1e-4)  # the cosine from which Blender takes two directions for one
# A fan whose end edge is parallel to its normal has no frame, and shades black. This leaves room to bend.
_NEARLY_PARALLEL = 0.99
# A face without area has any normal. Where it cancels the others to this length, the frame is noise.
_CANCELLED = 0.1
UV_SEAM = 1e-6  # of the texture: more than rounding leaves between equal UVs
_RUN = 500_000  # corners, which take about 100 MB to work on
_FULL = 32767  # an angle is stored as a share of its reference angle, in 16 bits


class _Corners(NamedTuple):
    """Holds the corners of some of a mesh's faces. Vectors here are (3, n), which NumPy is quicker at."""

    edge: Ints  # from this corner to the next
    onward: Ints  # the next corner of the face
    mate: Ints  # the corner that begins the same edge in the other face, or itself if there is not just one
    points: Floats
    face_normals: Floats
    is_flat: Bools


class _Fans(NamedTuple):
    """Holds fans and their frames. All but `of_corner` have a column for each fan."""

    of_corner: Ints
    first: Ints  # the corner at which it begins, counter-clockwise
    normal: Floats  # the mean of its faces' normals, weighted by their angles; zero if they cancel
    first_edge: Floats  # unit vectors away from the vertex
    last_edge: Floats
    mean_tilt: Floats  # of its edges, from the normal


class Shading(NamedTuple):
    """Holds a mesh's normals as Blender stores them, and the flags of its edges."""

    stored: NDArray[Any]  # (corners, 2) angles, or (corners, 3) directions before Blender 4.5
    is_sharp: Bools
    is_seam: Bools | None = None


def write_normals(mesh: Any, normals: Floats, sharp: Bools | None = None, uvs: Floats | None = None) -> None:
    """Gives a mesh these (corners, 3) normals, of which a zero stands for Blender's own.

    The `sharp` edges are by default those across which the normals jump. Where the `uvs` jump is a seam.
    """
    write_shading(mesh, shading_of(Faces.of(mesh), len(mesh.edges), normals, sharp, uvs))


def shading_of(
    faces: Faces, edge_count: int, normals: Floats, sharp: Bools | None = None, uvs: Floats | None = None
) -> Shading:
    """Returns what `write_normals` writes to a mesh that has these faces."""
    (is_sharp, is_seam), values = np.zeros((2, edge_count), np.bool_), _blank(len(normals))
    for first, stop in pairwise([0, *_cuts(faces.vertex, faces.starts), len(faces.normals)]):
        run = slice(faces.starts[first], faces.starts[stop])
        corners = faces.corners(np.arange(first, stop), run)
        one = where(corners.mate > np.arange(len(corners.mate)))
        edges, sides = corners.edge[one], (one, corners.mate[one], corners.onward)
        is_sharp[edges] = jumps(normals[run], *sides, SHARP) if sharp is None else sharp[edges]
        if uvs is not None:
            is_seam[edges] = jumps(uvs[run], *sides, UV_SEAM)
        values[run] = _stored(_framed_fans(corners, is_sharp), normals[run])
    return Shading(values, is_sharp, None if uvs is None else is_seam)


def write_normals_at(
    mesh: Any, normals: Floats, is_changed: Bools, sharp: Bools, others: NDArray[Any] | None
) -> None:
    """Gives a mesh these normals at the vertices that are changed, and adds the `sharp` edges they need.

    The `others` are given in their stored form, or else are Blender's own.
    """
    faces, values = Faces.of(mesh), _blank(len(normals)) if others is None else others.copy()
    sizes = np.diff(faces.starts)
    near = distinct(faces.starts.searchsorted(where(is_changed[faces.vertex]), "right") - 1)
    run = ranges(faces.starts[near], sizes[near])
    corners, wanted, is_wanted = faces.corners(near, run), normals[run], is_changed[faces.vertex[run]]
    mate = corners.mate
    one = where((mate > np.arange(len(mate))) & ~corners.is_flat & ~corners.is_flat[mate])
    one = one[is_wanted[one] | is_wanted[mate[one]]]
    sharp[corners.edge[one]] |= jumps(wanted, one, mate[one], corners.onward, SHARP)
    values[run[is_wanted]] = _stored(_framed_fans(corners, sharp, is_wanted), wanted)[is_wanted]
    write_shading(mesh, Shading(values, sharp))


def _blank(corners: int) -> NDArray[Any]:
    """Returns the stored form of Blender's own normals."""
    return np.zeros((corners, 2), np.int16) if HAS_ANGLES else np.zeros((corners, 3), np.float32)


def _stored(fans: _Fans, normals: Floats) -> NDArray[Any]:
    """Returns the stored form of the normal that each corner's fan begins with."""
    wanted = normals.take(fans.first, axis=0).T.copy()
    wanted = np.where(_dots(wanted, wanted) > 0, wanted, fans.normal)
    return (_angles(fans, wanted) if HAS_ANGLES else wanted.T.copy()).take(fans.of_corner, axis=0)


def write_shading(mesh: Any, shading: Shading) -> None:
    """Gives a mesh its stored normals, its sharp edges and any seams."""
    stored, is_sharp, is_seam = shading
    if is_seam is not None:
        write_seams(mesh, is_seam)
    write_attribute(mesh, "sharp_edge", "BOOLEAN", "EDGE", is_sharp)
    if HAS_ANGLES:
        write_attribute(mesh, CUSTOM_NORMAL, "INT16_2D", "CORNER", stored)
    elif len(given := where(dots(stored, stored) > 0)) < _RUN:
        rows = [(0.0, 0.0, 0.0)] * len(stored)  # a list is quicker to read, but takes ten times the memory
        for corner, row in zip(given.tolist(), zip(*stored[given].T.tolist(), strict=True), strict=True):
            rows[corner] = row
        mesh.normals_split_custom_set(rows)
    else:
        mesh.normals_split_custom_set(stored)


class Faces(NamedTuple):
    """Holds a whole mesh, whose corners are worked on a run at a time to save memory."""

    vertex: Ints  # (corners,)
    edge: Ints
    starts: Ints
    points: Floats
    normals: Floats  # (faces, 3)
    is_flat: Bools

    @classmethod
    def of(cls, mesh: Any) -> Faces:
        vertex, edge = (read_attribute(mesh.attributes[name]) for name in (".corner_vert", ".corner_edge"))
        starts = face_starts(mesh).astype(np.int64)
        normals = column(mesh.polygon_normals, "vector", np.float32, 3)
        is_flat = attribute(mesh, "sharp_face", len(normals), False)
        return cls(vertex, edge, starts, vectors(mesh, "position"), normals, is_flat)

    def corners(self, faces: Ints, run: slice | Ints) -> _Corners:
        """Returns the `run` of corners that these faces have."""
        sizes = self.starts[faces + 1] - self.starts[faces]
        edges, vertex = self.edge[run].astype(np.int64), self.vertex[run]
        every = np.arange(len(edges))
        mate = np.bincount(edges, every)[edges].astype(np.int64) - every
        if ((uses := np.bincount(edges)) != 2).any():
            mate = np.where(uses[edges] == 2, mate, every)
        opposed = where(vertex[mate] == vertex)  # the two faces point opposite ways
        mate[opposed] = opposed
        points, normals = self.points.take(vertex, axis=0).T.copy(), self.normals.take(faces, axis=0).T
        of_faces = normals.repeat(sizes, axis=1), self.is_flat[faces].repeat(sizes)
        return _Corners(edges, ring_successors(starts_of(sizes)), mate, points, *of_faces)


def _cuts(vertex: Ints, starts: Ints) -> Ints:
    """Returns faces, about a run apart, before which all corners have lower vertices than from there on."""
    if len(vertex) <= _RUN:
        return starts[:0]
    highest = np.maximum.accumulate(np.maximum.reduceat(vertex, starts[:-1]))
    lowest = np.minimum.accumulate(np.minimum.reduceat(vertex, starts[:-1])[::-1])[::-1]
    gaps = where(highest[:-1] < lowest[1:]) + 1
    return gaps[np.diff(starts[gaps] // _RUN, prepend=0) > 0]


def _framed_fans(corners: _Corners, sharp: Bools, is_wanted: Bools | bool = True) -> _Fans:
    """Returns the fans, after it has made the edges of any wanted fan that has no frame `sharp` too."""
    while True:
        fans = _fans(corners, sharp)
        lean = np.maximum(*(np.abs(_dots(edge, fans.normal)) for edge in (fans.first_edge, fans.last_edge)))
        is_frameless = (lean > _NEARLY_PARALLEL) | ~fans.normal.any(axis=0)
        if not is_frameless.any():
            return fans
        edges = corners.edge[is_frameless[fans.of_corner] & is_wanted]
        if sharp[edges].all():
            return fans
        sharp[edges] = True


def _fans(corners: _Corners, sharp: Bools) -> _Fans:
    """Returns the fans between the `sharp` edges and the flat faces, with the frames that Blender uses."""
    edge, onward, mate, points, face_normals, is_flat = corners
    every = np.arange(len(edge))
    back = np.empty_like(onward)
    back[onward] = every
    begins = sharp[edge] | is_flat | is_flat[mate] | (mate == every)
    first_of = _first_corners(onward[mate], begins)
    first = where(first_of == every)
    fan = inverse(first, len(every))[first_of]
    last = onward[mate[first]]  # right for a fan that closes
    ends = where(begins[back])
    last[fan[ends]] = ends

    along = _unit(points.take(onward, axis=1) - points)
    weight = _acos(-_dots(along, along.take(back, axis=1)))
    weight[ends[begins[ends]]] = 1  # alone in its fan, however thin
    sums = [np.bincount(fan, each) for each in weight * face_normals]
    mean = (sums / np.maximum(np.bincount(fan, weight), 1e-30)).astype(np.float32)
    normal = _unit(mean) * (_dots(mean, mean) > _CANCELLED**2)

    last_edge = -along.take(back[last], axis=1)
    is_open = edge[back[last]] != edge[first]
    tilts = np.bincount(fan, _acos(_dots(along, normal.take(fan, axis=1))))
    mean_tilt = (tilts + is_open * _acos(_dots(last_edge, normal))) / (np.bincount(fan) + is_open)
    return _Fans(fan, first, normal, along.take(first, axis=1), last_edge, mean_tilt.astype(np.float32))


def _first_corners(before: Ints, begins: Bools) -> Ints:
    """Returns the corner that `begins` each corner's fan, or the lowest one if the fan closes."""
    count, firsts = len(before), where(begins)
    lowest, before[firsts] = np.arange(count, 2 * count, dtype=np.int32), firsts
    lowest[firsts] = firsts
    while ((earlier := lowest.take(before)) < lowest).any():
        lowest, before = np.minimum(lowest, earlier), before.take(before)
    return np.asarray(lowest - count * (lowest >= count))


def _angles(fans: _Fans, wanted: Floats) -> Ints:
    """Returns the stored form of each `wanted` normal: its tilt from the fan's, and its turn round that."""
    normal = fans.normal
    x_axis, end = (_unit(edge - normal * _dots(edge, normal)) for edge in (fans.first_edge, fans.last_edge))
    y_axis = crosses(normal.T, x_axis.T).T
    end_x = _dots(end, x_axis)
    span = np.where(end_x < _PARALLEL, _turns(end_x, _dots(end, y_axis)), math.tau)
    x, y = _dots(wanted, x_axis), _dots(wanted, y_axis)
    tilt, turn = np.arctan2(np.sqrt(x * x + y * y), _dots(wanted, normal)), _turns(x, y)
    return np.stack([_share(tilt, fans.mean_tilt), _share(turn, span)], axis=1)


def _share(angle: Floats, reference: Floats) -> Ints:
    """Returns each angle as a share of its reference, or past that as a negative share of what is left."""
    past = np.float32(math.tau) * (angle > reference)
    share = (angle - past) / np.maximum(np.abs(reference - past), 1e-9)
    return np.asarray(np.rint(share.clip(-1, 1) * _FULL), np.int16)


def _turns(x: Floats, y: Floats) -> Floats:
    """Returns the angles of directions, from 0 to a full turn."""
    angles: Floats = np.arctan2(y, x)
    return angles + np.float32(math.tau) * (angles < 0)


def _dots(a: Floats, b: Floats) -> Floats:
    return dots(a.T, b.T)


def _unit(directions: Floats) -> Floats:
    """Returns (3, n) float32 vectors at length 1. A zero vector stays zero."""
    return np.asarray(directions / np.maximum(np.sqrt(_dots(directions, directions)), 1e-30))


def _acos(cosines: Floats) -> Floats:
    return np.asarray(np.arccos(cosines.clip(-1, 1)))
