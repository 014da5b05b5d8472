"""The spaces that wrapping passes through.

*Flat* space has the outline on z = 0, in its own lengths. *Space* is the world, moved and turned so that the
target's origin is 0 and its Z axis is Z. It is mirrored where that makes the outline's frame right-handed.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrangement import rearrange
from ..base.arrays import XY, Floats
from ..model.errors import OutlineError, format_point
from ..model.figure import Figure
from ..model.planes import Planes
from ..model.regions import Edges, Regions
from ..model.target import Target
from ..model.vertices import Vertices

_PARALLEL = 1 - 1e-6  # the cosine between planes that count as one


class Frame(NamedTuple):
    """Holds where a target and a flat outline stand in space."""

    target: Target
    from_target: Floats  # (3, 3) from the target's own coordinates
    origin: Floats  # (3,) the outline's, on its plane
    axes: Floats  # (3, 3) rows of length 1: its right, its up and its normal
    stretch: Floats  # (3, 3) upper triangular: from flat steps to lengths along the axes
    anchor: complex  # the origin in flat space
    to_outline: Floats  # (3, 4) into the space that the outline was given in
    from_flat: Floats  # (4, 3) takes (x, y, z, 1) to that space too
    is_single: bool  # the result is stored in float32

    @property
    def name(self) -> str:
        """Returns the target's name as a message shows it."""
        return f'"{self.target.name}"'

    @property
    def is_mirrored(self) -> bool:
        """Returns whether the target's faces run clockwise in space."""
        return bool(np.linalg.det(self.from_target) < 0)

    def lengths_of(self, xy: XY) -> XY:
        """Returns flat points as lengths from the origin."""
        (wide, shear), (_, tall) = self.stretch[:2, :2]
        offset = xy - self.anchor
        lengths: XY = wide * offset.real + (shear + 1j * tall) * offset.imag
        return lengths

    def flat_of(self, lengths: XY) -> XY:
        """Returns the flat points at these lengths from the origin."""
        (wide, shear), (_, tall) = self.stretch[:2, :2]
        xy: XY = lengths.real / wide + (1j - shear / wide) / tall * lengths.imag + self.anchor
        return xy

    def flat_points(self, points: Floats) -> XY:
        """Returns (n, 3) points of the outline's own space in flat space."""
        xy: XY = (points - self.from_flat[3]) @ (self.from_flat[0] + 1j * self.from_flat[1])
        return xy

    def delivered(self, points: Floats) -> Floats:
        """Returns (n, 3) points of space in the outline's own."""
        moved: Floats = points @ self.to_outline[:, :3].T + self.to_outline[:, 3]
        return moved

    def ulp(self, points: Floats) -> float:
        """Returns the step between stored numbers near these points, in the coarsest of their spaces."""
        shifts = (np.linalg.norm(each) for each in (self.origin, self.target.to_world[:3, 3]))
        return float((np.abs(points).max() + max(shifts)) * (2.0**-23 if self.is_single else 2.0**-36))

    def error(self, cause: str, point: Floats | None = None) -> OutlineError:
        """Returns an error whose cause has {target} for the name, and {place} for where a point is."""
        if point is None:
            return OutlineError(cause.format(target=self.name))
        points = self.delivered(point[None])
        in_world = self.target.outline_to_world[:3] @ np.append(points, 1)
        place = format_point(np.round(in_world, 3 - int(np.log10(np.abs(in_world).max() + 1e-30))))
        return OutlineError(cause.format(target=self.name, place=place), points=points)


def laid_flat(figure: Figure, target: Target) -> tuple[Figure, Frame]:
    """Returns a reshaped figure of one shape in flat space, and the frame that it came from."""
    vertices, planes = figure.regions.vertices, figure.planes
    plane = planes.take(vertices.patch[:1])
    if (planes.normal[vertices.patch] @ plane.normal[0] < _PARALLEL).any():
        raise OutlineError(
            f'it lies in several planes, and only a flat outline can be put on "{target.name}"'
        )
    level = Planes.level(plane.shape, single=bool(plane.single[0]))

    def flat(given: Vertices) -> Vertices:
        xy = plane.project(given.points, first := 0 * given.patch)
        return replace(
            Vertices.at(level, np.stack([xy.real, xy.imag, 0 * xy.real], 1), first), source=given.source
        )

    old, new = figure.regions, flat(vertices)
    regions = Regions(new, old.tails, old.heads, old.left, old.right)
    if vertices.patch[0] != vertices.patch[-1] or (new.xy != vertices.xy).any():
        regions = rearrange(regions)
    axes = np.concatenate([plane.right, plane.up, plane.normal])
    zero = plane.origin[0] + ((vertices.points - plane.origin) @ axes[2]).mean() * axes[2]
    maps = figure.labels.uv_map
    uv_map = np.concatenate([axes @ maps[:, :3], (zero @ maps[:, :3] + maps[:, 3])[:, None]], axis=1)
    return replace(
        figure,
        regions=regions,
        stroked=Edges.empty(level),
        points=figure.points._replace(vertices=flat(figure.points.vertices)),
        labels=figure.labels._replace(uv_map=uv_map),
    ), _frame(target, zero, axes, bool(plane.single[0]))


def _frame(target: Target, zero: Floats, axes: Floats, is_single: bool) -> Frame:
    """Returns the frame of a flat space that has this origin and these (3, 3) axes in the outline's."""
    own, theirs = (np.asarray(each, np.float64) for each in (target.outline_to_world, target.to_world))
    if not (np.isfinite([own, theirs]).all() and np.linalg.det(own[:3, :3])):
        raise OutlineError(f'it has a scale of 0, so it cannot be put on "{target.name}"')
    turn = _orthonormal(theirs[:3, [2, 0, 1]])[0][:, [1, 2, 0]]
    turn[:, 0] *= np.sign(np.linalg.det(turn.T @ own[:3, :3] @ axes.T))
    in_space, stretch = _orthonormal(turn.T @ own[:3, :3] @ axes.T)
    stretch[:2, 2] = 0
    origin = turn.T @ (own[:3, :3] @ axes[2] * (zero @ axes[2]) + own[:3, 3] - theirs[:3, 3])
    to_outline = np.linalg.solve(own[:3, :3], np.column_stack([turn, theirs[:3, 3] - own[:3, 3]]))
    anchor = -complex(*axes[:2] @ zero)
    from_target, from_flat = turn.T @ theirs[:3, :3], np.vstack([axes, zero])
    return Frame(target, from_target, origin, in_space.T, stretch, anchor, to_outline, from_flat, is_single)


def _orthonormal(columns: Floats) -> tuple[Floats, Floats]:
    """Returns the QR decomposition in which each column of Q points as the given one does."""
    q, r = np.linalg.qr(columns)
    signs = np.where(r.diagonal() < 0, -1, 1)
    return q * signs, r * signs[:, None]
