"""Custom normals in the form that follows the surface when it is mirrored, bent or joined.

Blender stores such a normal as two angles in the frame of its fan: the corners round one vertex that no
sharp edge parts. `normals_split_custom_set` works them out, but takes half as long as the whole bevel.
From Blender 4.5 the angles are an attribute, so they are worked out here and written at once.
"""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import bpy
import numpy as np

from ..core.base.arrays import Bools, Floats, Ints, ring_successors, where
from ..core.base.vectors import dots
from .attributes import attribute, column, read_attribute, vectors, write_attribute

CUSTOM_NORMAL = "custom_normal"
_PARALLEL = np.float32(1 - 1e-4)  # the cosine from which Blender takes two directions for one
# A fan whose end edge is parallel to its normal has no frame, and shades black. This leaves room to bend.
_NEARLY_PARALLEL = 0.99
# A face without area has any normal. Where it cancels the others to this length, the frame is noise.
_CANCELLED = 0.1
_FULL = 32767  # an angle is stored as a share of its reference angle, in 16 bits


class Corners(NamedTuple):
    """How the face corners of a closed mesh hang together. All are (corners,)."""

    edge: Ints  # from this corner to the next
    onward: Ints  # the next corner of the face
    mate: Ints  # the corner that begins the same edge in the other face

    @staticmethod
    def of(mesh: Any) -> Corners:
        edge = read_attribute(mesh.attributes[".corner_edge"]).astype(np.int64)
        every, starts = np.arange(len(edge)), column(mesh.polygons, "loop_start", np.int32).astype(np.int64)
        both = np.bincount(edge, every).astype(np.int64)  # each edge has two corners
        return Corners(edge, ring_successors(np.append(starts, len(edge))), both[edge] - every)


class _Fans(NamedTuple):
    """The fans of a mesh and their frames. All but `of_corner` have a row for each fan."""

    of_corner: Ints
    first: Ints  # the corner at which it begins, counter-clockwise
    normal: Floats  # the mean of its faces' normals, weighted by their angles; zero if they cancel
    first_edge: Floats  # unit vectors away from the vertex
    last_edge: Floats
    mean_tilt: Floats  # of its edges, from the normal


def write_normals(mesh: Any, corners: Corners, normals: Floats, sharp: Bools) -> None:
    """Give a closed mesh these (corners, 3) normals, which may jump only across the `sharp` edges.

    A zero normal stands for Blender's own. The edges of a fan that has no frame become sharp too.
    """
    while True:
        fans = _fans(mesh, corners, sharp)
        lean = np.maximum(*(np.abs(dots(edge, fans.normal)) for edge in (fans.first_edge, fans.last_edge)))
        is_frameless = (lean > _NEARLY_PARALLEL) | ~fans.normal.any(axis=1)
        edges = corners.edge[is_frameless[fans.of_corner]]
        if sharp[edges].all():
            break
        sharp[edges] = True
    write_attribute(mesh, "sharp_edge", "BOOLEAN", "EDGE", sharp)
    wanted = normals.take(fans.first, axis=0)
    wanted = np.where(dots(wanted, wanted)[:, None] > 0, wanted, fans.normal)
    if bpy.app.version >= (4, 5):
        angles = _angles(fans, wanted).take(fans.of_corner, axis=0)
        write_attribute(mesh, CUSTOM_NORMAL, "INT16_2D", "CORNER", angles)
    else:
        mesh.normals_split_custom_set(wanted.take(fans.of_corner, axis=0).tolist())


def _fans(mesh: Any, corners: Corners, sharp: Bools) -> _Fans:
    """Returns the fans between the `sharp` edges and the flat faces, with the frames that Blender uses."""
    edge, onward, mate = corners
    every = np.arange(len(edge))
    back = np.empty_like(onward)
    back[onward] = every
    face = np.cumsum(back > every) - 1
    is_flat = attribute(mesh, "sharp_face", len(mesh.polygons), False)[face]
    begins = sharp[edge] | is_flat | is_flat[mate]
    first_of = _first_corners(np.where(begins, every, onward[mate]), begins)
    first = where(first_of == every)
    fan = (np.cumsum(first_of == every) - 1)[first_of]
    last = onward[mate[first]]  # right for a fan that closes
    ends = where(begins[back])
    last[fan[ends]] = ends

    points = vectors(mesh, "position").take(read_attribute(mesh.attributes[".corner_vert"]), axis=0)
    along = _unit(points.take(onward, axis=0) - points)
    weight = _acos(-dots(along, along.take(back, axis=0)))
    weight[begins & begins[back]] = 1  # alone in its fan, however thin
    face_normals = column(mesh.polygon_normals, "vector", np.float32, 3)
    sums = [np.bincount(fan, weight * face_normals[:, axis][face]) for axis in range(3)]
    mean = (np.stack(sums, axis=1) / np.maximum(np.bincount(fan, weight), 1e-30)[:, None]).astype(np.float32)
    normal = _unit(mean) * (dots(mean, mean) > _CANCELLED**2)[:, None]

    last_edge = -along.take(back[last], axis=0)
    is_open = edge[back[last]] != edge[first]
    tilts = np.bincount(fan, _acos(dots(along, normal.take(fan, axis=0))))
    mean_tilt = (tilts + is_open * _acos(dots(last_edge, normal))) / (np.bincount(fan) + is_open)
    return _Fans(fan, first, normal, along.take(first, axis=0), last_edge, mean_tilt.astype(np.float32))


def _first_corners(before: Ints, begins: Bools) -> Ints:
    """Returns the corner that `begins` each corner's fan, or the lowest one if the fan closes."""
    count = len(before)
    lowest = np.arange(count) + count * ~begins
    while not np.array_equal(lower := np.minimum(lowest, lowest[before]), lowest):
        lowest, before = lower, before[before]
    return np.where(lowest < count, lowest, lowest - count)


def _angles(fans: _Fans, wanted: Floats) -> Ints:
    """Returns the stored form of each `wanted` normal: its tilt from the fan's, and its turn round that."""
    normal = fans.normal
    x_axis, end = (
        _unit(edge - normal * dots(edge, normal)[:, None]) for edge in (fans.first_edge, fans.last_edge)
    )
    y_axis = np.cross(normal, x_axis)
    end_x = dots(end, x_axis)
    span = np.where(end_x < _PARALLEL, np.arctan2(dots(end, y_axis), end_x) % math.tau, math.tau)
    x, y = dots(wanted, x_axis), dots(wanted, y_axis)
    tilt, turn = np.arctan2(np.hypot(x, y), dots(wanted, normal)), np.arctan2(y, x) % math.tau
    return np.stack([_share(tilt, fans.mean_tilt), _share(turn, span)], axis=1)


def _share(angle: Floats, reference: Floats) -> Ints:
    """Returns each angle as a share of its reference, or past that as a negative share of what is left."""
    past = np.float32(math.tau) * (angle > reference)
    share = (angle - past) / np.maximum(np.abs(reference - past), 1e-9)
    return np.asarray(np.rint(share.clip(-1, 1) * _FULL), np.int16)


def _unit(directions: Floats) -> Floats:
    """Returns (n, 3) float32 vectors at length 1. A zero vector stays zero."""
    return np.asarray(directions / np.maximum(np.sqrt(dots(directions, directions)), 1e-30)[:, None])


def _acos(cosines: Floats) -> Floats:
    return np.asarray(np.arccos(cosines.clip(-1, 1)))
