"""Smooth splines as polylines, with the points that Blender's viewport draws."""

from __future__ import annotations

import bpy
import numpy as np

from ..core.base.arrays import Bools, Floats, owners, starts_of
from .source import check_size

VECTOR_HANDLE = 2  # as stored; a segment between two such handles is straight
_SAMPLES_EACH_KNOT_SPAN = bpy.app.version >= (5, 0)  # earlier ones spread the samples evenly


@np.errstate(invalid="ignore")  # an infinite handle is for the core to report
def bezier(
    knots: Floats, left: Floats, right: Floats, straight: Bools, resolution: int, closed: bool
) -> Floats:
    """Returns the points along a Bézier spline. A segment that is `straight` (n,) gets only its knot."""
    counts = np.where(straight, 1, max(resolution, 1))
    if not closed:
        counts[-1:] = 1
    starts = starts_of(counts)
    check_size(starts[-1])
    segment = owners(counts)
    following = (segment + 1) % max(len(knots), 1)
    t = ((np.arange(starts[-1]) - starts[segment]) / counts[segment])[:, None]
    s = 1 - t
    # Offsets from the segment's start keep knots, and coordinates that never change, exact.
    start = knots[segment].astype(np.float64)
    pull = 3 * s * (s * (right[segment] - start) + t * (left[following] - start))
    return start + t * (pull + t * t * (knots[following] - start))


def catmull_rom(knots: Floats, resolution: int, closed: bool) -> Floats:
    padded = np.pad(knots.astype(np.float64), ((1, 1), (0, 0)), "wrap" if closed else "edge")
    reach = (padded[2:] - padded[:-2]) / 6
    return bezier(knots, knots - reach, knots + reach, np.zeros(len(knots), bool), resolution, closed)


@np.errstate(invalid="ignore", divide="ignore")
def nurbs(
    controls: Floats,
    weights: Floats,
    order: int,
    resolution: int,
    closed: bool,
    clamped: bool,
    as_bezier: bool,
) -> Floats:
    """Returns the points along a NURBS spline by De Boor's algorithm, or its controls if they are too few."""
    count, degree = len(controls), order - 1
    too_few = count < order or (as_bezier and (count % degree if closed else count == order and not clamped))
    if degree < 1 or too_few:
        return controls
    check_size(count * resolution)
    knots = _knot_vector(count, order, closed, clamped, as_bezier)
    breaks = np.unique(knots[degree:-degree])
    if _SAMPLES_EACH_KNOT_SPAN:
        samples = resolution * (len(breaks) - 1) + (not closed)
    else:
        samples = resolution * (count - (not closed))
    times = np.linspace(breaks[0], breaks[-1], samples, endpoint=not closed)
    span = np.minimum(knots.searchsorted(times, "right"), knots.searchsorted(breaks[-1])) - 1

    origin = controls[0].astype(np.float64)
    weighted = np.column_stack([(controls - origin) * weights[:, None], weights])
    blend = [weighted[(span - degree + k) % count] for k in range(order)]
    for level in range(1, order):
        for k in range(degree, level - 1, -1):
            low, high = knots[span - degree + k], knots[span + 1 + k - level]
            blend[k] = blend[k - 1] + ((times - low) / (high - low))[:, None] * (blend[k] - blend[k - 1])
    points: Floats = origin + blend[-1][:, :3] / blend[-1][:, 3:]
    return points


def _knot_vector(count: int, order: int, closed: bool, clamped: bool, as_bezier: bool) -> Floats:
    """Returns Blender's knots: whole numbers, the first `head` times and the others `repeat` times each."""
    repeat = order - 1 if as_bezier else 1
    head = order if clamped else min(2, repeat)
    knots = np.maximum((np.arange(count + 1) - head) // repeat + 1, 0)
    if closed:
        if clamped:
            knots[1:] += 1
        laps, position = np.divmod(np.arange(count + 2 * order - 1), count)
        return np.asarray(knots[position] + laps * knots[count], np.float64)
    tail = np.full(order - 1, knots[-1]) if clamped else (np.arange(1, order) + count - head) // repeat + 1
    return np.concatenate([knots, tail], dtype=np.float64)
