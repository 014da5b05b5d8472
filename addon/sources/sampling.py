"""Smooth splines as polylines, with the points that Blender's viewport draws."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import bpy
import numpy as np

from ..core.base.arrays import Bools, Floats, Ints, ring_successors, starts_of
from .source import check_size

VECTOR_HANDLE = 2  # as stored; a segment between two such handles is straight
_SAMPLES_EACH_KNOT_SPAN = bpy.app.version >= (5, 0)  # earlier ones spread the samples evenly


class Knots(NamedTuple):
    """Holds the knots of Bézier splines, end to end."""

    points: Floats  # (n, 3)
    left: Floats  # (n, 3) handles
    right: Floats
    arrives_straight: Bools  # (n,) the left handle is a vector handle
    leaves_straight: Bools


@np.errstate(invalid="ignore")  # an infinite handle is for the core to report
def beziers(knots: Knots, starts: Ints, resolution: Ints, closed: Bools) -> list[Floats]:
    """Returns the points along each spline, of which none is empty. A straight segment gets only its knot.

    They are sampled in one go, since a page of text has hundreds.
    """
    points, left, right, arrives, leaves = knots
    onward = ring_successors(starts)
    counts = np.where(leaves & arrives[onward], 1, np.maximum(resolution, 1).repeat(np.diff(starts)))
    counts[starts[1:][~closed] - 1] = 1
    firsts = starts_of(counts)
    check_size(firsts[-1])
    t = ((np.arange(firsts[-1]) - firsts[:-1].repeat(counts)) / counts.repeat(counts))[:, None]
    s = 1 - t
    # Offsets from the segment's start keep knots, and coordinates that never change, exact.
    start = points.astype(np.float64)
    start, out, back, end = (
        each.repeat(counts, axis=0)
        for each in (start, right - start, left[onward] - start, points[onward] - start)
    )
    sampled = start + t * (3 * s * (s * out + t * back) + t * t * end)
    return [sampled[first:last] for first, last in pairwise(firsts[starts].tolist())]


def bezier(knots: Knots, resolution: int, closed: bool) -> Floats:
    """Returns the points along one Bézier spline."""
    if not (count := len(knots.points)):
        return knots.points
    return beziers(knots, np.array([0, count]), np.array([resolution]), np.array([closed]))[0]


def catmull_rom(knots: Floats, resolution: int, closed: bool) -> Floats:
    padded = np.pad(knots.astype(np.float64), ((1, 1), (0, 0)), "wrap" if closed else "edge")
    reach, is_straight = (padded[2:] - padded[:-2]) / 6, np.zeros(len(knots), np.bool_)
    return bezier(Knots(knots, knots - reach, knots + reach, is_straight, is_straight), resolution, closed)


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
