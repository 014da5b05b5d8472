"""Where an imported drawing stands, and how large it is, to go onto one side of a target."""

from __future__ import annotations

from itertools import permutations
from typing import NamedTuple

import numpy as np

from ..core.base.arrays import Floats
from ..core.base.vectors import box_of, newell_normals, norms, unit
from .target import TargetObject

# The drawing's X, Y and Z, as it is seen from each side.
_AXES = {
    "FRONT": ((1, 0, 0), (0, 0, 1), (0, -1, 0)),
    "BACK": ((-1, 0, 0), (0, 0, 1), (0, 1, 0)),
    "LEFT": ((0, -1, 0), (0, 0, 1), (-1, 0, 0)),
    "RIGHT": ((0, 1, 0), (0, 0, 1), (1, 0, 0)),
    "TOP": ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    "BOTTOM": ((1, 0, 0), (0, -1, 0), (0, 0, -1)),
}
SIDES = tuple(_AXES)
_ROOM = 0.6  # of the side's shorter length: on a ball, a square's corners then lie 50° from its middle
_FLAT = 0.5  # of the front's area: a side that is larger by this much is the one to draw on
_CLEAR = 0.01  # of the target's size, between it and the drawing
_NEAREST = 0.02  # of the target's depth: what lies this near to the viewer is the crest of that side


class Site(NamedTuple):
    """Holds the place of a drawing that faces a target."""

    to_world: Floats  # (4, 4) without scale
    room: float  # the longest side of a drawing that fits there


def site_on(target: TargetObject, side: str, wrap: str) -> Site:
    """Returns the site at the middle of one of `SIDES`. "AUTO" is the front, unless another is broader."""
    frame = _upright_axes(target.to_world, keeps_z=wrap == "AROUND")
    points = _in_world(target) @ frame
    if side == "AUTO":
        side = "FRONT" if wrap == "AROUND" else _broad_side(np.ptp(points, axis=0))
    axes = np.array(_AXES[side], np.float64).T
    points = points @ axes
    low, high = box_of(points)
    place, extent = (low + high) / 2, high - low
    if side not in ("TOP", "BOTTOM"):  # a handle or a spout moves the box, but not the crest of the body
        crest = box_of(points[points[:, 2] >= high[2] - _NEAREST * extent[2]])[:, 0].mean()
        place[0] = crest if abs(crest - place[0]) < extent[0] / 4 else place[0]
    place[2] = high[2] + _CLEAR * extent.max()
    return Site(_matrix(frame @ axes, frame @ axes @ place), _ROOM * float(extent[:2].min()))


def site_at(target: TargetObject, place: Floats) -> Site:
    """Returns the upright site over a place that lies on the target, as the 3D cursor does after a click."""
    points, mesh = _in_world(target), target.mesh
    corners = points[mesh.corners]
    normals = unit(newell_normals(corners, mesh.face_starts)) * np.sign(np.linalg.det(target.to_world))
    low, high = (each.reduceat(corners, mesh.face_starts[:-1]) for each in (np.minimum, np.maximum))
    heights = ((place - corners[mesh.face_starts[:-1]]) * normals).sum(axis=1)
    distances = norms(place.clip(low, high) - place) + abs(heights)  # 0 only in a face's box and plane
    normal = normals[np.where(normals.any(axis=1), distances, np.inf).argmin()]
    across = np.cross((0, 0, 1), normal) if abs(normal[2]) < 0.99 else np.cross((0, 1, 0), normal)
    across = across / np.linalg.norm(across)
    axes = np.column_stack([across, np.cross(normal, across), normal])
    extent = np.ptp(points @ axes, axis=0)
    # Half the room, since the place may be near an edge.
    return Site(_matrix(axes, place + _CLEAR * extent.max() * normal), _ROOM / 2 * float(extent[:2].min()))


def site_of_map(target: TargetObject) -> Site:
    """Returns the site above a terrain for a map at its true size: the origin, or else the middle."""
    low, high = box_of(_in_world(target))
    is_lined_up = (low[:2] <= 0).all() and (high[:2] >= 0).all()
    place = np.append((low + high)[:2] / 2 * (not is_lined_up), high[2] + _CLEAR * (high - low).max())
    return Site(_matrix(np.eye(3), place), float((high - low)[:2].min()))


def _in_world(target: TargetObject) -> Floats:
    points: Floats = target.mesh.points @ target.to_world[:3, :3].T + target.to_world[:3, 3]
    return points


def _upright_axes(to_world: Floats, keeps_z: bool) -> Floats:
    """Returns an object's own axes as (3, 3) columns, in the order and sense nearest to the world's."""
    left, _, right = np.linalg.svd(to_world[:3, :3])
    axes = left @ right
    orders = [order for order in permutations(range(3)) if order[2] == 2 or not keeps_z]
    axes = axes[:, max(orders, key=lambda order: abs(axes[:, order].diagonal()).sum())]
    axes *= np.where(axes.diagonal() < 0, -1, 1)
    axes[:, 0] = np.cross(axes[:, 1], axes[:, 2])
    return np.asarray(axes)


def _broad_side(extent: Floats) -> str:
    x, y, z = extent.tolist()
    areas = {"FRONT": x * z * (1 + _FLAT), "TOP": x * y, "RIGHT": y * z}
    return max(areas, key=areas.__getitem__)


def _matrix(axes: Floats, place: Floats) -> Floats:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = axes, place
    return matrix
