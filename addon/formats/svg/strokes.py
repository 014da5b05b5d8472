"""Strokes as rings to paint by the non-zero rule.

A stroke is made where its pen is round, and then mapped to the page, so an uneven transform stretches it.
"""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from ...core.base.arrays import (
    XY,
    Bools,
    Floats,
    Ints,
    inverse,
    owners,
    ranges,
    ring_successors,
    starts_of,
    where,
)
from ...core.model.limits import MAX_POINTS
from ...core.pen.stroke import Join, LineCap, stroke_rings
from ..flatten import TOLERANCE
from ..limits import check_limit
from .dashes import Lines, dashed
from .layout import Graphic
from .paths import Curves, flatten_curves
from .transforms import transformed
from .tree import Pen

_NO_LENGTH = 1e-3  # of the tolerance: a shorter segment is rounding, and its direction means nothing
_NO_HANDLE = 0.003  # of the chord: browsers pass over a shorter handle too
_FINER = 16  # which gives four times the points
_SPLIT = 4  # pieces of a chord at the end of a wide dash
_NO_CORNER = 0.01  # radians: a smooth join of two curves may turn this much once its numbers are rounded


def strips(graphics: list[Graphic], size: float) -> list[tuple[XY, Ints]]:
    """Returns for each stroke the points of its rings on the page, and where each ring starts.

    Curves are followed to a share of `size`.
    """
    pens = [graphic.ink.pen for graphic in graphics if graphic.ink.pen]
    if not pens:
        return []
    nibs = np.array([graphic.nib for graphic in graphics])
    paths = [
        graphic.curves._replace(controls=transformed(graphic.curves.controls, back))
        for graphic, back in zip(graphics, np.linalg.inv(nibs), strict=True)
    ]
    strokes = _centre_lines(paths, pens, size)
    _cut_dashes(strokes, pens, size * TOLERANCE * _NO_LENGTH)
    _check_size(strokes, pens, size * TOLERANCE)

    stroke = owners(np.array([len(lines.closed) for lines in strokes]))
    width, join, cap, miter_limit = (np.array(values)[stroke] for values in [*zip(*pens, strict=True)][:4])
    strip = stroke_rings(
        np.concatenate([lines.xy for lines in strokes]),
        starts_of(np.concatenate([np.diff(lines.starts) for lines in strokes])),
        np.concatenate([lines.closed for lines in strokes]),
        width,
        join=join,
        cap=cap,
        miter_limit=miter_limit,
        tolerance=size * TOLERANCE,
        smooth=np.concatenate([lines.smooth for lines in strokes]),
    )
    first_rings = stroke[strip.line].searchsorted(np.arange(len(strokes) + 1))
    rings = (strip.starts[first : stop + 1] for first, stop in pairwise(first_rings))
    return [
        (transformed(strip.xy[starts[0] : starts[-1]], nib), starts - starts[0])
        for starts, nib in zip(rings, nibs, strict=True)
    ]


def _centre_lines(paths: list[Curves], pens: list[Pen], size: float) -> list[Lines]:
    """Returns each path as polylines that meet their corners and caps in the curve's true direction."""
    tolerance = size * TOLERANCE
    subpaths = np.array([len(path.closed) for path in paths])
    closed = np.concatenate([path.closed for path in paths])
    controls, starts = _stroked_segments(
        np.concatenate([path.controls for path in paths]),
        starts_of(np.concatenate([np.diff(path.starts) for path in paths])),
        closed,
        tolerance * _NO_LENGTH,
    )
    leaving, arriving = _handles(controls, tolerance), _handles(controls[:, ::-1], tolerance)
    after = ring_successors(starts)
    turn = -leaving * arriving[inverse(after)].conj()
    is_corner = (turn == 0) | (np.abs(np.angle(turn)) > _NO_CORNER)

    pen = owners(subpaths)[owners(np.diff(starts))]
    is_round = [each.cap is LineCap.ROUND and each.join is Join.ROUND for each in pens]
    reach = np.where(is_round, 0.0, [each.width / 2 for each in pens])[pen]
    # A flat cap shows the slant of the chords near it: anywhere along dashes, and where a bend is tight.
    chord = np.abs(controls[:, 3] - controls[:, 0]).clip(min=tolerance)
    tightness = reach * np.abs(np.angle(-leaving * arriving.conj())) / chord  # the reach, in radii
    is_dashed = np.array([bool(each.dashes) and each.cap is not LineCap.ROUND for each in pens])[pen]
    finer = np.where((tightness > 0.5) & ((turn == 0) | (turn[after] == 0)), _FINER, 1.0)
    finer[is_dashed] = _FINER
    # On a pie chart, whose dashes are as wide as their circle, a cap would still be two tolerances off.
    is_wide = is_dashed & (reach * tightness > 2 * tolerance * _FINER)
    finer[is_wide] *= _SPLIT**2
    xy, firsts = flatten_curves(controls, size / finer)
    counts = np.diff(firsts)
    step = ranges(np.zeros_like(counts), counts)
    spare = is_wide.repeat(counts) & (step % _SPLIT > 0) & (step > 1) & (step < counts.repeat(counts) - 1)
    smooth = np.ones(len(xy), np.bool_)
    smooth[firsts[:-1]] = ~is_corner

    # A chord leaves a corner at an angle to the curve, which would tilt a mitre or a flat cap.
    has_head, head_points = _on_tangents(
        controls[:, 0], leaving, xy[(firsts[:-1] + 1) % len(xy)], reach, tolerance
    )
    has_tail, tail_points = _on_tangents(controls[:, 3], arriving, xy[firsts[1:] - 1], reach, tolerance)
    is_bent = counts > 1
    heads, tails = where(has_head & is_bent & is_corner), where(has_tail & is_bent & is_corner[after])
    places = np.concatenate([firsts[heads] + 1, firsts[tails + 1]])
    xy = np.insert(xy, places, np.concatenate([head_points[heads], tail_points[tails]]))
    smooth, spare = np.insert(smooth, places, True), np.insert(spare, places, False)
    starts = firsts[starts] + np.sort(places).searchsorted(firsts[starts], side="right")

    lines = []
    for first, stop in pairwise(starts_of(subpaths)):
        own = slice(starts[first], starts[stop])
        own_starts = starts[first : stop + 1] - starts[first]
        lines.append(Lines(xy[own], smooth[own], spare[own], own_starts, closed[first:stop]))
    return lines


def _stroked_segments(controls: XY, starts: Ints, closed: Bools, shortest: float) -> tuple[XY, Ints]:
    """Returns the segments that have a length. An open subpath ends in one without, for its last point."""
    last = starts[1:] - 1
    kept = np.abs(controls - controls[:, :1]).max(axis=1) > shortest
    ends = last[~closed | ~np.logical_or.reduceat(kept, starts[:-1])]
    controls[ends], kept[ends] = controls[ends, :1], True
    return controls[kept], starts_of(kept.astype(np.int64))[starts]


def _handles(controls: XY, shortest: float) -> XY:
    """Returns the vector from each cubic's start to its first control point that is clearly elsewhere."""
    first, second, end = (controls[:, 1:] - controls[:, :1]).T
    hair = np.maximum(np.abs(end) * _NO_HANDLE, shortest)
    handles: XY = np.where(np.abs(first) > hair, first, np.where(np.abs(second) > hair, second, end))
    return handles


def _on_tangents(corner: XY, handle: XY, neighbour: XY, reach: Floats, tolerance: float) -> tuple[Bools, XY]:
    """Returns whether the chord from each corner tilts the stroke too far, and a point on the tangent."""
    chord = neighbour - corner
    angle = np.abs(np.angle(chord * handle.conj()))
    share = np.minimum(np.abs(chord) / 3 / np.maximum(np.abs(handle), 1e-300), 1)
    return angle * reach > tolerance, corner + share * handle


def _cut_dashes(strokes: list[Lines], pens: list[Pen], shortest: float) -> None:
    dashes = 0
    for index, pen in enumerate(pens):
        if pen.dashes:
            strokes[index] = dashed(strokes[index], pen, shortest, dashes)
            dashes += len(strokes[index].closed)


def _check_size(strokes: list[Lines], pens: list[Pen], tolerance: float) -> None:
    """Refuses strokes with too many points before they are made. A wide pen's round joins have many."""
    points = 0.0
    for lines, pen in zip(strokes, pens, strict=True):
        turned = np.pi * 2 * len(lines.closed) * (pen.cap is LineCap.ROUND)
        if pen.join is Join.ROUND:
            steps = np.diff(lines.xy)
            turned += np.abs(np.angle(steps[1:] * steps[:-1].conj())).sum()
        points += 2 * len(lines.xy) + turned * min(np.sqrt(pen.width / tolerance) / 4, 200)
    check_limit(points, MAX_POINTS, "its strokes need", "points")
