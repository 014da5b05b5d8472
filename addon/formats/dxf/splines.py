"""B-splines, rational or not, as cubic spans."""

from __future__ import annotations

from itertools import pairwise
from typing import Any

import numpy as np
from ezdxf.math import BSpline, closed_uniform_bspline

from ...core.base.arrays import Floats
from ...core.model.errors import OutlineError
from .limits import MAX_FIT_POINTS
from .paths import Span

_PIECES = 8  # of each knot span that is no cubic: a quarter circle is then off by a millionth of its radius
_HIGHEST_DEGREE = 25  # as in AutoCAD
_APART = 1e-4  # of a spline's size: ends that are nearer differ only by the rounding of the file's digits
_JACOBI_STEPS = 24  # each halves the error, which so ends below float32's

# From a cubic's points at 0, 1/3, 2/3 and 1 to its Bézier controls.
_TO_CONTROLS = np.array([[6, 0, 0, 0], [-5, 18, -9, 2], [2, -9, 18, -5], [0, 0, 0, 6]]) / 6


def check_fit_points(controls: int, fit_points: int) -> None:
    """Refuses a spline with these counts if it would take too long to solve."""
    if not controls and fit_points > MAX_FIT_POINTS:
        raise OutlineError(
            f"a spline has {fit_points:,} fit points and no control points, and the limit is "
            f"{MAX_FIT_POINTS:,}; convert it to a polyline"
        )


def closed_through(fit_points: Any) -> list[Span]:
    """Returns the smooth closed curve through (n, 3) points. ezdxf would leave it open."""
    points = np.array(fit_points, np.float64)
    points = points[(points != np.roll(points, 1, axis=0)).any(axis=1) | (np.arange(len(points)) == 0)]
    points = points[:-1] if (points[0] == points[-1]).all() else points
    ahead = np.roll(points, -1, axis=0)
    after = np.linalg.norm(ahead - points, axis=1, keepdims=True)
    before, slopes = np.roll(after, 1), (ahead - points) / after
    # The tangents of the periodic cubic spline by chord length. Each Jacobi step halves their error.
    wanted, tangents = 3 * (after * np.roll(slopes, 1, axis=0) + before * slopes), slopes
    for _ in range(_JACOBI_STEPS):
        neighbours = after * np.roll(tangents, 1, axis=0) + before * np.roll(tangents, -1, axis=0)
        tangents = (wanted - neighbours) / (2 * (before + after))
    handles = points + tangents * after / 3, ahead - np.roll(tangents, -1, axis=0) * after / 3
    return [(*numbers, 0.0) for numbers in np.hstack([points, *handles, ahead]).tolist()]


def is_unwrapped(spline: BSpline) -> bool:
    """Returns whether a spline is clamped to ends that lie apart, as older LibreCAD writes a periodic one."""
    points, knots = spline.control_points, spline.knots()
    size = max(point.distance(points[0]) for point in points)
    return knots[0] == knots[spline.degree] and points[-1].distance(points[0]) > _APART * size


def wrapped(spline: BSpline) -> BSpline:
    """Returns the uniform periodic spline that has the same control points."""
    return closed_uniform_bspline(spline.control_points, spline.order, spline.weights() or None)


def spline_spans(spline: BSpline) -> list[Span]:
    """Returns the spline as cubics, exactly if it is polynomial and of degree 3 or less.

    Raises `ValueError` for one that is no curve.
    """
    degree, knots, weights = spline.degree, spline.knots(), spline.weights()
    if not 0 < degree <= _HIGHEST_DEGREE or any(one > other for one, other in pairwise(knots)):
        raise ValueError("its degree is out of range, or its knots do not rise")
    points, is_rational = [point.xyz for point in spline.control_points], len(set(weights)) > 1
    if degree == 3 and not is_rational and _is_bezier_chain(list(knots)):
        return [(*a, *b, *c, *d, 0.0) for a, b, c, d in zip(*(points[k::3] for k in range(4)), strict=False)]

    pieces = _PIECES if is_rational or degree > 3 else 1
    homogeneous = np.column_stack([points, np.ones(len(points))])
    if is_rational:
        homogeneous *= np.array(weights)[:, None]
    shares = (np.arange(pieces)[:, None] + np.arange(4) / 3).ravel() / pieces
    samples = _de_boor(homogeneous, np.array(knots), degree, shares).reshape(-1, 4, 4)
    controls = _TO_CONTROLS @ (samples[..., :3] / samples[..., 3:])
    return [(*numbers, 0.0) for numbers in controls.reshape(-1, 12).tolist()]


def _is_bezier_chain(knots: list[float]) -> bool:
    """Returns whether a cubic spline is Béziers laid end to end, as drawing programs write it."""
    return knots[0] == knots[1] and knots[-1] == knots[-2] and knots[1:-1:3] == knots[3:-1:3]


def _de_boor(controls: Floats, knots: Floats, degree: int, shares: Floats) -> Floats:
    """Returns the (knot spans, shares, 4) points at these shares of each knot span that is not empty."""
    span = degree + np.flatnonzero(np.diff(knots[degree : len(controls) + 1]))
    t = (knots[span, None] * (1 - shares) + knots[span + 1, None] * shares)[:, :, None]
    index = span[:, None, None] + np.arange(-degree, 1)
    points: Floats = controls[index]
    for level in range(degree):
        index = index[..., 1:]
        low, high = knots[index], knots[index + degree - level]
        share = ((t - low) / (high - low))[..., None]
        points = points[:, :, :-1] * (1 - share) + points[:, :, 1:] * share
    return points[:, :, 0]
