"""Finds where an outline's origin lands on its target, and on which side."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints, where
from ..base.vectors import barycentric, crosses, dots, norms, unit
from .frame import Frame
from .surface import Surface, faces_within, ground_among, surface_of, triangles_of

_TIE = 1e-5  # of the coordinates: points that are as near as this are equally near
_TURNED_AWAY = -0.5  # the cosine between the outline's normal and that of a face whose back it sees


class Landing(NamedTuple):
    """Holds the point of a target that is nearest to an outline's origin."""

    point: Floats  # (3,)
    normal: Floats  # (3,) on the side that the result stands on; between the faces' own, on an edge
    face: int
    corners: Ints  # (3,) of the target, round the triangle of that face which the point lies in

    def surface_round(self, frame: Frame, faces: Ints) -> tuple[Surface, int]:
        """Returns these faces as seen from the result's side, and the triangle that the point lies in."""
        surface = surface_of(frame, np.append(faces, self.face))
        own = where((surface.within == self.corners).all(axis=1))
        own = own if len(own) else np.arange(len(surface.face))  # it was a sliver
        nearest = nearest_points(surface.points[surface.corners.reshape(-1, 3)[own]], self.point)
        first = int(own[norms(nearest - self.point).argmin()])
        return surface.flipped() if surface.normals[first] @ self.normal < 0 else surface, first


def landing_of(frame: Frame, upright: float = 0.0) -> Landing | None:
    """Returns the nearest point on a triangle that has an area, and a normal that is so far from Z."""
    mesh = frame.target.mesh
    step = len(mesh.corners) // 20_000 + 1  # any vertex bounds the distance, and a sample bounds it well
    offsets = mesh.points.take(mesh.corners[::step], axis=0) @ frame.from_target.T - frame.origin
    distances = norms(offsets)
    for reach in (1.001 * distances.min() + _TIE * distances.max(), np.inf):
        # A box that faces the nearest vertex holds little of the target, however far away that is.
        axes = np.linalg.qr(np.column_stack([offsets[distances.argmin()], np.eye(3)]))[0].T
        faces = faces_within(frame, axes, axes @ frame.origin - reach, axes @ frame.origin + reach)
        landing = _nearest(frame, ground_among(frame, faces), upright)
        if landing and np.linalg.norm(landing.point - frame.origin) <= reach:
            break
    if landing is None or not _sees_only_the_back(frame, landing):
        return landing
    return landing._replace(normal=-landing.normal)


def point_ahead(frame: Frame) -> Floats | None:
    """Returns the nearest point of the target on the line through the origin along the outline's normal."""
    shift = frame.axes[:2] @ frame.origin
    faces = ground_among(frame, faces_within(frame, frame.axes[:2], shift, shift))
    seen = (_in_space(frame, triangles_of(frame, faces)[0]) - frame.origin) @ frame.axes.T
    weights = barycentric(seen * [1, 1, 0], np.zeros(3))
    is_hit = (weights > -1e-6).all(axis=1) & (weights[:, 1:] != 0).any(
        axis=1
    )  # all are 0 on one seen edge-on
    heights = (weights * seen[..., 2]).sum(axis=1)[is_hit]
    return frame.origin + heights[np.abs(heights).argmin()] * frame.axes[2] if len(heights) else None


def _nearest(frame: Frame, faces: Ints, upright: float) -> Landing | None:
    within, face = triangles_of(frame, faces)
    corners = _in_space(frame, within)
    normals = unit(crosses(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    is_fit = (dots(normals, normals) > 0.5) & (np.hypot(normals[:, 0], normals[:, 1]) >= upright)
    if not len(fit := where(is_fit)):
        return None
    points, normals = nearest_points(corners[fit], frame.origin), normals[fit]
    distances, tie = norms(points - frame.origin), _TIE * np.abs(corners).max()
    ties = where(distances <= distances.min() + tie)
    # The face that looks as the outline does, or else the one that a lying outline would stand up against.
    best = ties[
        (normals[ties] @ (frame.axes[2] - 0.1 * frame.axes[1]) - distances[ties] / tie * 1e-3).argmax()
    ]
    normals *= np.where(normals @ normals[best] < -0.9, -1, 1)[:, None]  # one may be wound the wrong way
    ties = ties[(norms(points[ties] - points[best]) <= tie) & (normals[ties] @ normals[best] > 0.5)]
    # Each plane counts once, however many triangles it is cut into.
    alike = (normals[ties[:64]] @ normals[ties[:64]].T > 1 - 1e-6).sum(axis=1)
    (normal,) = unit((normals[ties[:64]] / alike[:, None]).sum(axis=0, keepdims=True))
    return Landing(points[best], normal, int(face[fit[best]]), within[fit[best]])


def nearest_points(corners: Floats, point: Floats) -> Floats:
    """Returns the point of each of the (t, 3, 3) triangles that is nearest to this one."""
    weights = barycentric(corners, point)
    sides = corners[:, [1, 2, 0]] - corners
    shares = (dots(point - corners, sides) / np.maximum(dots(sides, sides), 1e-300)).clip(0, 1)
    on_sides = corners + shares[..., None] * sides
    on_rim = on_sides[np.arange(len(corners)), dots(on_sides - point, on_sides - point).argmin(axis=1)]
    inside = np.einsum("tk,tkd->td", weights, corners)
    nearest: Floats = np.where((weights >= 0).all(axis=1)[:, None], inside, on_rim)
    return nearest


def _sees_only_the_back(frame: Frame, landing: Landing) -> bool:
    """Returns whether the outline is behind an open sheet, or outside a solid that is inside out."""
    if landing.normal @ frame.axes[2] > _TURNED_AWAY or landing.normal @ (frame.origin - landing.point) > 0:
        return False
    # The generalised winding number, from the solid angles of Van Oosterom and Strackee.
    within = triangles_of(frame, np.arange(len(frame.target.mesh.face_starts) - 1))[0]
    behind = frame.origin - _TIE * np.abs(landing.point).max() * landing.normal
    a, b, c = (unit(each - behind) for each in _in_space(frame, within).transpose(1, 0, 2))
    angles = 2 * np.arctan2(dots(a, crosses(b, c)), 1 + dots(a, b) + dots(b, c) + dots(c, a))
    return bool(angles.sum() < 0.75 * 4 * np.pi)


def _in_space(frame: Frame, corners: Ints) -> Floats:
    mesh = frame.target.mesh
    points: Floats = mesh.points.take(mesh.corners[corners.ravel()], axis=0) @ frame.from_target.T
    return points.reshape(-1, 3, 3)
