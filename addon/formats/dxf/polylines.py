"""Flattens paths into polylines.

Arcs get their points at angles that depend only on their circle or ellipse. So arcs that overlap, and a
hatch and the lines round it, share their points and leave no slivers between them.
"""

from __future__ import annotations

import math

import numpy as np

from ...core.base.arrays import XY, Floats, Ints, owners, ranges, starts_of, where
from ..flatten import TOLERANCE, check_curve_points, flatten, snapped
from .paths import Paths

_ROUND = 64  # steps in a full turn, at least, so that a hole looks round from near by
_SPECK = 16  # but an arc that is tiny in its drawing gets as few as these,
_FINEST = 1 / 100  # as it need be no closer than this share of the tolerance
_BESIDE_AN_END = 0.02  # of a step: a point nearer to the end of its arc would leave a tiny edge
GRID_BITS = 36  # far finer than a mesh, and yet ends that differ only by the rounding of a sine are equal


def flattened(paths: Paths, size: float) -> tuple[Floats, Ints]:
    """Returns (n, 2) points, and where each path's begin. A ring does not repeat its first point."""
    is_arc = paths.sweeps > 0
    is_line = (paths.controls[:, ::2] == paths.controls[:, 1::2]).all(axis=(1, 2))
    arcs, cubics = where(is_arc), where(~is_arc & ~is_line)
    controls = paths.controls[arcs, :, 0] + 1j * paths.controls[arcs, :, 1]
    on_arcs, arc_counts = _inside_arcs(controls, paths.sweeps[arcs], size * TOLERANCE)
    on_cubics, cubic_starts = flatten(paths.controls[cubics], size)

    # Each span gives its start and its inner points, and the last of a path that ends elsewhere its end.
    span_starts = starts_of(paths.counts)
    first, last = paths.controls[span_starts[:-1], 0], paths.controls[span_starts[1:] - 1, 3]
    ends = ~paths.closed | (abs(first - last).max(axis=1) > size * TOLERANCE * _FINEST)
    counts = np.ones(len(is_arc), np.int64)
    counts[arcs] += arc_counts
    counts[cubics] = np.diff(cubic_starts)
    counts[span_starts[1:] - 1] += ends
    places = starts_of(counts)
    check_curve_points(places[-1])
    points = np.empty((places[-1], 2))
    points[places[:-1]] = paths.controls[:, 0]
    points[ranges(places[arcs] + 1, arc_counts)] = np.column_stack([on_arcs.real, on_arcs.imag])
    points[ranges(places[cubics], np.diff(cubic_starts))] = on_cubics
    points[places[span_starts[1:]][ends] - 1] = last[ends]

    return snapped(points, size, GRID_BITS), places[span_starts]


def _inside_arcs(controls: XY, sweeps: Floats, tolerance: float) -> tuple[XY, Ints]:
    """Returns the points between the ends of arcs with (k, 4) controls, and how many each arc has."""
    # From its middle, an arc runs by `ahead * sin(t) + inward * (1 - cos(t))` for t within `half` of 0.
    start, one, two, end = controls.T
    half = sweeps / 2
    ahead = (two - one) / (2 * np.sin(half / 3))
    inward = (start - one + end - two) / (2 * (_versine(half) - _versine(half / 3)))
    middle = (one + two) / 2 - inward * _versine(half / 3)

    radius = (abs(ahead + 1j * inward) + abs(ahead - 1j * inward)) / 2  # the major one
    needed = math.pi * np.sqrt(radius / (2 * tolerance))
    per_turn = np.maximum(needed, np.clip(needed / math.sqrt(_FINEST), _SPECK, _ROUND))
    step = math.tau / (8 * np.ceil(per_turn / 8))
    rightmost = np.arctan2(ahead.real, -inward.real)
    first = np.ceil((-half - rightmost) / step + _BESIDE_AN_END)
    counts = np.maximum(np.floor((half - rightmost) / step - _BESIDE_AN_END) - first + 1, 0).astype(np.int64)
    check_curve_points(counts.sum())
    arc = owners(counts)
    t = rightmost[arc] + ranges(first.astype(np.int64), counts) * step[arc]
    return middle[arc] + ahead[arc] * np.sin(t) + inward[arc] * _versine(t), counts


def _versine(angles: Floats) -> Floats:
    """Returns 1 - cos, without its cancellation."""
    versines: Floats = 2 * np.sin(angles / 2) ** 2
    return versines
