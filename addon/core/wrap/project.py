"""The chart of a projection: the target as it is seen along the outline's normal."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..base.arrays import XY, Bools, Floats, Ints, dense_ids, where
from ..base.halfedges import half_edges_of
from ..search.buckets import PlaneTriangles
from .chart import Chart, box_round, reach_into
from .faults import MISSES
from .frame import Frame
from .surface import Surface, faces_within, ground_among, sheets_of, surface_of

_STEEPEST = 0.02  # the cosine of 89 degrees: a steeper face is a cliff, at which the result is cut
_MOST_SAMPLES = 500


def projection_chart(frame: Frame, outline: XY) -> Chart:
    """Returns the chart of the faces that are turned to the outline, given its flat points."""
    bounds, shift = box_round(outline), frame.axes @ frame.origin
    box = box_round(frame.lengths_of(outline), 0.01 * np.ptp(frame.lengths_of(outline).real))
    faces = ground_among(frame, faces_within(frame, frame.axes[:2], *(box + shift[:2])))
    if not len(faces):
        raise frame.error(MISSES)
    surface = surface_of(frame, faces)
    seen = surface.points @ frame.axes.T - shift
    lengths = seen[:, 0] + 1j * seen[:, 1]
    facing = surface.normals @ frame.axes[2] * reach_into(lengths[surface.corners], box)
    xy, height = frame.flat_of(lengths), seen[:, 2]
    side, is_flipped = _side(surface, xy, height, facing, outline)
    if is_flipped:
        surface, facing = surface.flipped(), -facing
    if not len(parent := where(side * facing > _STEEPEST)):
        raise frame.error(MISSES)
    if side < 0:  # from behind, the result is its own mirror image, and so is what it is built in
        frame = _mirrored(frame)
        surface = _mirrored_surface(surface)
    corners = surface.corners[half_edges_of(parent)]
    rank = _ranks(surface, parent, side * height[corners])
    return Chart(frame, surface, bounds, parent, corners, xy[corners], rank=rank)


def _side(surface: Surface, xy: XY, height: Floats, facing: Floats, outline: XY) -> tuple[int, bool]:
    """Returns 1 if the result rises along the outline's normal or -1, and whether it is on faces' backs."""
    turned = where(np.abs(facing) > _STEEPEST)
    triangles = surface.corners.reshape(-1, 3)[turned]
    samples = np.append(outline[:: len(outline) // _MOST_SAMPLES + 1], _lattice(box_round(outline)))
    point, hit, weights = PlaneTriangles(xy[triangles].T, box_round(outline)).holding(samples)
    heights, is_front = (height[triangles[hit]] * weights).sum(axis=1), facing[turned[hit]] > 0
    if is_front.all() or not is_front.any():  # an open sheet has two sides
        return 1, bool(not is_front.any() and facing.sum() < 0)
    top, bottom = np.full((2, len(samples)), [[-np.inf], [np.inf]])
    np.maximum.at(top, point, heights)
    np.minimum.at(bottom, point, heights)
    is_outermost: Bools = (heights == top[point]) & (heights > bottom[point])
    is_inside_out = (is_outermost & ~is_front).sum() > (is_outermost & is_front).sum()
    is_ahead = heights.min() > 1e-4 * np.ptp(heights)
    return -1 if is_ahead and is_outermost.any() else 1, bool(is_inside_out)


def _lattice(box: Floats) -> XY:
    x, y = np.linspace(box[0], box[1], 12).T
    lattice: XY = (x + 1j * y[:, None]).ravel()
    return lattice


def _ranks(surface: Surface, parent: Ints, height: Floats) -> Floats:
    """Returns ranks that put the connected sheet nearest to the outline first, and in a sheet the top."""
    sheet = dense_ids(sheets_of(surface, parent))[0].repeat(3)
    nearest = np.full(sheet.max() + 1, np.inf)
    np.minimum.at(nearest, sheet, np.abs(height))
    depth = (height.max() - height) / (np.ptp(height) + 1e-300)
    ranks: Floats = 2.0 * nearest.argsort(kind="stable").argsort()[sheet] + depth
    return ranks


def _mirrored(frame: Frame) -> Frame:
    """Returns the frame in a space that is mirrored in X, with the outline's normal turned round."""
    mirror = np.array([-1.0, 1, 1])
    return frame._replace(
        from_target=frame.from_target * mirror[:, None],
        origin=frame.origin * mirror,
        axes=frame.axes * mirror * np.array([[1], [1], [-1]]),
        to_outline=frame.to_outline * np.append(mirror, 1),
    )


def _mirrored_surface(surface: Surface) -> Surface:
    return replace(surface.flipped(), points=surface.points * [-1, 1, 1], is_flipped=surface.is_flipped)
