"""A drawn profile's points, read from Blender's profile widget and shown in it.

The widget has the rim on its right, so its x is 1 - across. Its path is a spline through a few points, and
ends in the top left corner, which cannot be moved. So a point on the left edge ends the profile before that.
"""

from __future__ import annotations

from cmath import phase
from itertools import groupby, pairwise
from typing import Any

import numpy as np

from ..core.base.arrays import XY, Bools, Floats
from ..core.model.limits import CORNER
from ..core.model.profile_points import MOST_POINTS, Points

_SEGMENTS = 8  # between two points where the path curves; a quarter circle then shows no facets
_DIGITS = 4  # a pixel of the widget is 30 times as much
_UNSEEN_TURN, _UNSEEN_SHIFT = 0.17, 0.003  # 10 degrees, which smooth shading hides, and under a pixel
_CLOSE = 0.01  # about two pixels
_UPRIGHT = 0.002  # a narrower band is made a step, or a small bevel would be too fine for its coordinates
_EDGE = 0.002  # a point that is dragged to the left edge is this near to it
_MOST_HANDLES = 60  # more could not be told apart with the mouse
_STRAIGHT = 0.3  # a longer segment is a straight run, and no part of a curve


def read_points(widget: Any) -> Points:
    """Returns the points along a `CurveProfile`. An overhang, which a bevel cannot have, is made upright."""
    path, last = _path(widget), complex(*widget.points[-2].location)
    if last.real < _EDGE:
        path = path[: np.abs(path - last).argmin() + 1]
    across = [0.0]
    for share in (1 - path.real).clip(0, 1).tolist():
        across.append(share if share > across[-1] + _UPRIGHT else across[-1])
    xy = np.array(across[1:]) + 1j * path.imag.clip(0, 1)
    return tuple((point.real, point.imag) for point in _thinned(xy.round(_DIGITS)))


def _thinned(xy: XY) -> list[complex]:
    """Returns the points without those that would not show, since each costs a loop round the outline."""
    points = [point for point, _ in groupby(xy.tolist())]
    kept = points[:1]
    for point, onward in pairwise(points[1:]):
        before, after = point - kept[-1], onward - point
        turn = abs(phase(after * before.conjugate()))
        if turn > _UNSEEN_TURN or turn * min(abs(before), abs(after)) > _UNSEEN_SHIFT:
            kept.append(point)
    return kept + points[1:][-1:]


def show_points(widget: Any, points: Points) -> None:
    """Makes a `CurveProfile` follow the points, with handles at their corners and a few along each curve."""
    given = np.array([(0, 0), *points, (1, points[-1][1])]) @ np.array([-1, 1j]) + 1
    if given[-1] == 1j:  # a last step up to the corner must stay off the edge
        given.real[given != 1j] = given.real[given != 1j].clip(2 * _EDGE)
    given = np.append(given, 1j)
    given = given[np.diff(given, prepend=np.inf) != 0]
    steps = np.diff(given)
    is_straight = (np.abs(steps) > _STRAIGHT) | (steps.real == 0)
    is_corner = (np.abs(np.angle(steps[1:] / steps[:-1])) > CORNER) | is_straight[1:] | is_straight[:-1]
    is_corner = np.concatenate([[True], is_corner, [True]])
    is_corner[-2] |= given[-2].real < _EDGE
    is_handle = is_corner.copy()
    if is_handle.sum() > _MOST_HANDLES:
        is_handle[1:-2] = False
    while True:
        _set_handles(widget, given[is_handle], is_corner[is_handle])
        astray = _distances(given, _path(widget)) * ~is_handle
        if astray.max() < _CLOSE or is_handle.sum() >= _MOST_HANDLES:
            return
        is_handle[astray.argmax()] = True


def _path(widget: Any) -> XY:
    """Returns points along the widget's path, with each of its own among them."""
    handles = widget.points
    is_curved = [{a.handle_type_2, b.handle_type_1} != {"VECTOR"} for a, b in pairwise(handles)]
    widget.initialize(min(len(is_curved) + (_SEGMENTS - 1) * sum(is_curved), MOST_POINTS - 1))
    return np.array([complex(*each.location) for each in (*widget.segments, handles[-1])])


def _set_handles(widget: Any, places: XY, is_corner: Bools) -> None:
    handles = widget.points
    while len(handles) > len(places):
        handles.remove(handles[1])
    for _ in range(len(places) - len(handles)):
        handles.add(0.5, 0.5)
    handles.foreach_set("location", np.stack([places.real, places.imag], axis=1).ravel())
    for kind, chosen in (("VECTOR", is_corner), ("AUTO", ~is_corner)):
        for handle, is_chosen in zip(handles, chosen.tolist(), strict=True):
            handle.select = is_chosen
        handles[0].handle_type_1 = kind  # which Blender sets on both sides of every selected point
    for handle in handles:
        handle.select = False


def _distances(points: XY, path: XY) -> Floats:
    """Returns how far each point is from a polyline."""
    steps, arms = np.diff(path), points[:, None] - path[:-1]
    share = ((arms * steps.conj()).real / np.maximum(np.abs(steps) ** 2, 1e-30)).clip(0, 1)
    distances: Floats = np.abs(arms - share * steps).min(axis=1)
    return distances
