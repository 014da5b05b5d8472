"""The normals at the corners of a bevelled solid, in float32 and in the frame of its plane."""

from __future__ import annotations

import math

import numpy as np

from ..base.arrays import Floats, Ints, inverse, ring_successors, where
from ..base.halfedges import following
from ..model.caps import Slopes
from ..model.planes import Planes
from ..model.triangles import TriMesh
from .walls import TopEdges

_ASTRAY = math.cos(math.radians(35))  # the most that a wall's shading turns from it: just over `CORNER`


def cap_normals(slopes: Slopes | None, corners: Ints) -> Floats:
    """Returns the (n, 3) normals at these corners of a cap. Without slopes the cap is flat."""
    normals = np.zeros((len(corners), 3), np.float32)
    if slopes is None:
        normals[:, 2] = 1
        return normals
    tilt = slopes.tilt[corners].astype(np.float32)
    outward = slopes.facing[corners] * np.sin(tilt)
    normals[:, 0], normals[:, 1], normals[:, 2] = outward.real, outward.imag, np.cos(tilt)
    return normals


def wall_normals(mesh: TriMesh, slopes: Slopes | None, top: TopEdges, mates: Ints) -> Floats:
    """Returns the (2k, 3) normals of the walls under the tails of (k,) top edges, then under their heads.

    A wall faces as the slope above it does, so that a round bevel runs into it with no line.
    The riser under a flat top faces as the tread at its `mates` does. Any other is smooth between corners.
    """
    ends = np.append(top.edges, following(top.edges))
    tail, head = mesh.vertices.xy[mesh.corners[ends]].reshape(2, -1)
    along, onward = head - tail, ring_successors(top.starts)
    # Long edges weigh more, so that a straight side stays flat up to its round corner.
    through = np.where(top.is_corner[onward], 0, along + along[onward])
    facing = np.append(through[inverse(onward)], through)
    facing = np.exp(1j * np.angle(facing)) * -1j * (facing != 0)
    if slopes is not None:
        below = slopes.facing[np.append(following(mates), mates)] * np.tile(mates >= 0, 2)
        for known in (below, slopes.facing[ends]):
            facing = np.where(known == 0, facing, known)
    own = np.tile(np.exp(1j * np.angle(along)) * -1j, 2)
    facing = np.where((facing * own.conj()).real < -_ASTRAY, -facing, facing)  # a step down faces inward
    facing = np.where((facing * own.conj()).real > _ASTRAY, facing, own)
    normals = np.zeros((len(ends), 3), np.float32)
    normals[:, 0], normals[:, 1] = facing.real, facing.imag
    return normals


def in_space(normals: Floats, planes: Planes, patch: Ints) -> Floats:
    """Returns the (n, 3) normals, turned in place from the frames of their patches into space."""
    frames = np.stack([planes.right, planes.up, planes.normal], axis=1).astype(np.float32)
    turned = where((frames != np.eye(3)).any(axis=(1, 2))[patch])
    own, local = patch[turned], normals.take(turned, axis=0)
    normals[turned] = sum(frames[:, k].take(own, axis=0) * local[:, [k]] for k in range(3))
    return normals
