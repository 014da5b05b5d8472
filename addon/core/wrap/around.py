"""The chart of a label: X runs level round the target's Z axis, and Y runs up its side.

Both are lengths along the surface, measured on the two sections through the landing point.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..base.arrays import XY, Bools, Floats, Ints, dense_ids, distinct, owners, range_pairs, ranges, where
from ..base.halfedges import following, half_edges_of, heads_of
from ..base.keys import pack
from ..base.vectors import crosses, norms
from .chart import Chart, are_upright, areas_of, box_round, reach_into
from .faces import Cuts, Faces, split
from .faults import NO_SIDE, OVERLAPS
from .frame import Frame
from .landing import Landing, landing_of
from .surface import Surface, faces_within, sheets_of

_UPRIGHT = 0.1  # the least of a face's normal that points away from the axis, or towards it
_OFF_CENTRE = 0.3  # radii by which the target's origin may be off its middle, and still be on its axis
_MOST_TURNS = 16  # of a strip that winds up the target
_TOO_LONG = 1.01  # a label this much longer than a turn still closes: a 16-gon is 0.6% short of its circle
_END_GAP = 4e-5  # of a turn: the gap between the ends of a closed label, which keeps them distinct in float32
_ZIGZAG = 1e-4  # of the size: how far a straight line may be pushed aside where it crosses a tapered face
_MOST_STRETCH, _SPECK = 5.0, 1e-3  # either way; and the share of the size under which that does not count
_MOST_SLICES, _MOST_SLICING, _MANY_SLICES = 200, 7, 30_000  # of one edge; rounds; and in all
_WIDEST_CHORD = 0.9 * math.pi  # across a wider gap in the section, lengths are those of an arc


class _View(NamedTuple):
    """Holds a view along the axis, in which the landing point is on +X and the label reads anticlockwise."""

    axis: complex
    start: complex  # from there to the landing point
    level: float  # of the landing point
    up: int  # 1 if the label's top is towards +Z, or -1
    outward: int  # 1 if it is on the outside, or -1

    def of(self, points: Floats, corners: Ints) -> tuple[XY, Floats]:
        """Returns these of the (n, 3) points in plan, and their heights."""
        points = points.take(corners, axis=0)
        plan = (points[:, 0] + 1j * points[:, 1] - self.axis) * (abs(self.start) / self.start)
        return plan if self.up == self.outward else plan.conj(), self.up * (points[:, 2] - self.level)


class _Ruler(NamedTuple):
    """Holds the two sections as polylines, with the length from the landing point to each of their points."""

    level: XY  # in plan, by rising angle, and with one more point at either end
    angles: Floats
    along: Floats
    heights: Floats
    rise: Floats

    @property
    def turn(self) -> float:
        """Returns the length of the whole way round."""
        return float(self.along[-1] - self.along[1])

    def laid_out(self, plan: XY, height: Floats, beside: XY) -> tuple[Ints, XY]:
        """Returns the turns that put each point nearest to another in plan, and its place after those."""
        angle = np.angle(plan)
        turns = np.rint((np.angle(beside) - angle) / math.tau).astype(np.int64)
        k = self.angles.searchsorted(angle, "right").clip(1, len(self.angles) - 1) - 1
        before, after = (self.level[k].conj() * plan).imag, (plan.conj() * self.level[k + 1]).imag
        swept = self.angles[k + 1] - self.angles[k]
        on_chord = before.clip(0) / np.maximum(before.clip(0) + after.clip(0), 1e-300)
        share = np.where(swept > _WIDEST_CHORD, (angle - self.angles[k]) / np.maximum(swept, 1), on_chord)
        along = self.along[k] + share * (self.along[k + 1] - self.along[k]) + turns * self.turn
        return turns, along + 1j * np.interp(height, self.heights, self.rise)


def label_chart(frame: Frame, outline: XY) -> Chart:
    """Returns the chart under an outline, given its flat points."""
    if (landing := landing_of(frame, _UPRIGHT)) is None:
        raise frame.error(NO_SIDE)
    lengths = frame.lengths_of(outline)
    box = box_round(lengths, 0.01 * np.ptp(lengths.imag))
    surface, view, parent = _side(frame, landing, box)
    plan, height = view.of(surface.points, surface.corners[half_edges_of(parent)])
    ruler, size = _ruler(plan, height), float(np.ptp(box, axis=0).max())
    if (turns := np.ptp(lengths.real) / ruler.turn) > _MOST_TURNS:
        raise frame.error(OVERLAPS)
    if 1 - _END_GAP < turns < _TOO_LONG:
        ruler = ruler._replace(along=ruler.along * turns / (1 - _END_GAP))

    pieces, points, noise = _sliced(surface, parent, view, ruler, box)
    parent, vertex, weights = pieces.face, pieces.corners, pieces.values if noise else None
    plan, height = view.of(points, vertex)
    rows, turn, xy = _under(ruler, plan, height, box)
    is_fit = are_upright(xy, size) & _keep_their_shape(plan[rows], height[rows], xy, size)
    kept = half_edges_of(where(is_fit))
    rows, corners = rows[kept], dense_ids(pack(turn[kept] - turn.min(initial=0), vertex[rows[kept]]))[0]
    weights, rank = None if weights is None else weights[rows], np.abs(plan[rows]) * -view.outward
    flat = frame.flat_of(xy[kept])
    return Chart(
        frame, surface, box_round(outline), parent[rows[::3] // 3], corners, flat, weights, rank, noise=noise
    )


def _side(frame: Frame, landing: Landing, box: Floats) -> tuple[Surface, _View, Ints]:
    """Returns the surface at the label's heights, its view, and the triangles of the label's side."""
    up = 1 if frame.axes[1, 2] > -0.1 else -1
    low, high = np.sort(landing.point[2] + up * np.array([min(box[0, 1], 0), max(box[1, 1], 0)]))[:, None]
    surface, first = landing.surface_round(frame, faces_within(frame, np.eye(3)[2:], low, high))
    plan = (surface.points[:, 0] + 1j * surface.points[:, 1])[surface.corners]
    axis = _axis(surface, plan, first)
    middle = plan[::3] + plan[1::3] + plan[2::3] - 3 * axis
    facing = ((surface.normals[:, 0] - 1j * surface.normals[:, 1]) * middle).real / (np.abs(middle) + 1e-300)
    outward, start = 1 if facing[first] > 0 else -1, complex(*landing.point[:2]) - axis
    if abs(facing[first]) <= _UPRIGHT / 2 or not start:
        raise frame.error(NO_SIDE)
    sheet = sheets_of(surface, side := where(outward * facing > _UPRIGHT / 2))
    view = _View(axis, start, landing.point[2], up, outward)
    return surface, view, side[sheet == sheet[side.searchsorted(first)]]


def _axis(surface: Surface, plan: XY, first: int) -> complex:
    """Returns where the axis is: at the target's origin, unless that is far from its section's middle."""
    height = surface.points[:, 2][surface.corners]
    rising, falling, (tails, heads) = _section(height - height[3 * first : 3 * first + 3].mean(), plan)
    if not len(own := where(rising // 3 == first)):
        return 0j
    loop = sheets_of(surface, rising // 3)
    loop, start = where(loop == loop[own[0]]), tails[own[0]]
    tails, heads = tails[loop] - start, heads[loop] - start
    swept = (tails.conj() * heads).imag
    if not swept.sum() or (surface.twin[np.append(rising[loop], falling[loop])] < 0).any():
        return 0j
    middle = ((tails + heads) @ swept) / (3 * swept.sum())
    return (
        complex(start + middle)
        if abs(start + middle) > _OFF_CENTRE * np.median(np.abs(tails - middle))
        else 0j
    )


def _section(level: Floats, values: XY) -> tuple[Ints, Ints, XY]:
    """Returns the half-edges by which triangles rise through 0 and fall, and the (2, k) values there."""
    is_above = level > 0
    is_next_above = is_above.reshape(-1, 3)[:, [1, 2, 0]].ravel()
    rising, falling = where(is_next_above > is_above), where(is_next_above < is_above)
    tails = np.stack([rising, falling])
    heads = following(tails)
    share = level[tails] / (level[tails] - level[heads])
    return rising, falling, values[tails] + share * (values[heads] - values[tails])


def _ruler(plan: XY, height: Floats) -> _Ruler:
    """Returns the sections of the triangles that have these corners."""
    hair = 1e-6 * np.ptp(height)  # the landing point may be on the edge of the side
    level = _section(height - np.clip(0, height.min() + hair, height.max() - hair), plan)[2].ravel()
    level = _taut(level[np.angle(level).argsort()])
    angles = np.angle(level := np.concatenate([level[-1:], level, level[:1]]))
    angles[[0, -1]] += [-math.tau, math.tau]
    arcs = np.diff(angles) * (np.abs(level[1:]) + np.abs(level[:-1])) / 2
    along = np.append(0, np.where(np.diff(angles) > _WIDEST_CHORD, arcs, np.abs(np.diff(level))).cumsum())

    for aside in (1e-9, -1e-6, 1e-6):
        upright = _section((plan * np.exp(1j * aside)).imag, plan.real + 1j * height)[2]
        if (upright := upright[:, (upright.real > 0).all(axis=0)]).size:
            break
    upright, beyond = _outermost(upright) if upright.size else np.zeros(1, complex), 2j * np.ptp(height)
    upright = np.concatenate([upright[:1] - beyond, upright, upright[-1:] + beyond])
    steps = np.minimum(np.abs(np.diff(upright)), np.diff(upright.imag) / _UPRIGHT)  # none across a ledge
    ruler = _Ruler(level, angles, along, upright.imag, np.append(0, steps.cumsum()))
    (zero,) = ruler.laid_out(one := np.ones(1, np.complex128), np.zeros(1), one)[1]
    return ruler._replace(along=along - zero.real, rise=ruler.rise - zero.imag)


def _taut(points: XY) -> XY:
    """Returns the convex hull of points that are in order round 0, so that flutes do not squeeze a letter."""
    points = points[np.abs(points - np.roll(points, 1)) > 1e-9 * np.abs(points)]
    while len(points) > 3:
        before, after = np.roll(points, 1), np.roll(points, -1)
        is_dent = ((points - before).conj() * (after - points)).imag < 0
        if not (is_dent := is_dent & (np.angle(after / before) % math.tau < _WIDEST_CHORD)).any():
            break
        points = points[~is_dent]
    return points


def _outermost(segments: XY) -> XY:
    """Returns by rising height the ends of (2, k) segments that no other segment hides from outside."""
    points, (tails, heads) = segments.ravel(), segments
    is_hidden, slopes = (
        np.zeros(len(points), np.bool_),
        (heads - tails).real / ((heads - tails).imag + 1e-300),
    )
    points = points[points.imag.argsort()]
    first, end = (points.imag.searchsorted(each) for each in np.sort(segments.imag, axis=0))
    for segment, point in range_pairs(np.arange(len(tails)), first, end - first):
        radius = tails[segment].real + slopes[segment] * (points[point] - tails[segment]).imag
        is_hidden[point[points[point].real < 0.9999 * radius]] = True
    return points[~is_hidden]


def _under(ruler: _Ruler, plan: XY, height: Floats, box: Floats) -> tuple[Ints, Ints, XY]:
    """Returns the corners of the triangles under the box, once for each turn, with turns and places."""
    turns, xy = ruler.laid_out(plan, height, plan[::3].repeat(3))
    found, (first, end) = [], np.floor(box[:, 0] / ruler.turn + [-0.5, 2.5]).astype(int)
    for more in range(first, end):
        rows = half_edges_of(where(reach_into(xy, box - [more * ruler.turn, 0])))
        found.append((rows, turns[rows] + more, xy[rows] + more * ruler.turn))
    rows, turns, xy = map(np.concatenate, zip(*found, strict=True))
    return rows, turns, xy


def _keep_their_shape(plan: XY, height: Floats, xy: XY, size: float) -> Bools:
    """Returns False for each triangle that a label would be too stretched on, such as a top or a pole."""
    points, onward = np.stack([plan.real, plan.imag, height], axis=1), heads_of(np.arange(len(xy)))
    sides, slack = points[onward] - points, _SPECK * size
    lengths = np.stack([norms(sides), np.abs(xy[onward] - xy)])
    areas = np.stack([norms(crosses(sides[::3], sides[1::3])), 2 * np.abs(areas_of(xy))])
    widths = areas / (lengths.reshape(2, -1, 3).max(axis=2) + 1e-300)
    is_like = (lengths.max(axis=0) < _MOST_STRETCH * lengths.min(axis=0) + slack).reshape(-1, 3).all(axis=1)
    keep: Bools = is_like & (widths.max(axis=0) < _MOST_STRETCH * widths.min(axis=0) + slack)
    return keep


def _sliced(
    surface: Surface, parent: Ints, view: _View, ruler: _Ruler, box: Floats
) -> tuple[Faces, Floats, float]:
    """Returns the triangles under the box in slices, their points, and how far they push a line aside.

    A cup's face is a trapezoid and its chart a rectangle, so its two triangles are stretched unlike, and a
    straight line zigzags across them. Thin slices mend that. Their values are barycentric weights.
    """
    points, corners = surface.points, surface.corners[half_edges_of(parent)]
    weights, starts = np.tile(np.eye(3), (len(parent), 1)), 3 * np.arange(len(parent) + 1)
    pieces, zigzag = (
        Faces(corners, starts, parent, weights, 0 * corners),
        _ZIGZAG * np.ptp(box, axis=0).max(),
    )
    for attempt in range(_MOST_SLICING):
        near = box + (box - box.mean(axis=0)) * 0.2  # slicing moves the sides of a triangle a little
        pieces = pieces.take(distinct(_under(ruler, *view.of(points, pieces.corners), near)[0][::3] // 3))
        errors, rises = _errors(ruler, *view.of(points, pieces.corners))
        if (worst := errors.max(initial=0)) <= zigzag * (1 + bool(attempt)) or len(
            pieces.face
        ) > _MANY_SLICES:
            break
        if attempt:
            counts, squash = np.sqrt(errors / zigzag), 1.0
        else:  # level slices come first, which join points of like height however long a face is
            shares = rises / (rises.max(axis=1, keepdims=True) + 1e-300)
            counts, squash = (errors.max(axis=1, keepdims=True) / zigzag).clip(0, _MOST_SLICES) * shares, 1e-4
        pieces, points = _divided(pieces, points, np.ceil(counts.ravel()).clip(1).astype(np.int64), squash)
    return pieces, points, float(min(worst, 2 * zigzag)) if len(points) > len(surface.points) else 0.0


def _errors(ruler: _Ruler, plan: XY, height: Floats) -> tuple[Floats, Floats]:
    """Returns (t, 3) how far each half-edge's middle is from that of its layout, and how far it rises."""
    xy = ruler.laid_out(plan, height, beside := plan[::3].repeat(3))[1]
    middles = ruler.laid_out((plan + heads_of(plan)) / 2, (height + heads_of(height)) / 2, beside)[1]
    return np.abs(middles - (xy + heads_of(xy)) / 2).reshape(-1, 3), np.abs(
        heads_of(height) - height
    ).reshape(-1, 3)


def _divided(pieces: Faces, points: Floats, counts: Ints, squash: float) -> tuple[Faces, Floats]:
    """Returns the triangles with each half-edge in so many equal parts at least, and their points.

    In choosing which points to join, level distances are multiplied by `squash`.
    """
    edge, tails, heads = pieces.edges(every := np.arange(len(counts)))
    cuts = np.zeros(len(tails), np.int64)
    np.maximum.at(cuts, edge, counts - 1)
    owner = owners(cuts)
    along = ranges(np.ones_like(cuts), cuts) / (cuts[owner] + 1)
    new = Cuts(owner, along, len(points) + np.arange(len(owner)))
    points = np.concatenate(
        [points, points[tails[owner]] + along[:, None] * (points[heads] - points[tails])[owner]]
    )
    return split(pieces, every, edge, new, points * [squash, squash, 1]), points
