"""Smooth lines with sharp corners, through the points along borders.

Each span is its arc, moved sideways by a cubic: just enough to reach its corners, and to share one tangent
with the next span at a smooth joint. So a circle stays a circle, and a straight side is one edge.
"""

from __future__ import annotations

import numpy as np

from ....core.base.arrays import XY, Bools, Floats, Ints, owners, ranges, starts_of, where
from ....core.base.shortcuts import polar
from ..borders import Polylines
from .arcs import Arcs
from .joints import Joints, joints_of, meeting_points, refined
from .spans import Samples, Spans, spans_of

_WIDEST_STEP = np.radians(22.5)  # a turn that is still shaded as a curve
_APART = 0.4  # pixels: two sides that come no closer are not bent to meet
_END = 0.2  # pixels from their last sample to their end
_ROUNDS = 30  # of Jacobi's iteration; what is slower to settle hardly moves a curve
# The integrals of the products of the four cubic Hermite polynomials.
_PRODUCTS = np.array([[156, 22, 54, -13], [22, 4, 13, -3], [54, 13, 156, -22], [-13, -3, -22, 4]]) / 420


def curves_through(samples: Samples, junctions: Ints, tolerance: float) -> tuple[Polylines, Ints]:
    """Returns a polyline within `tolerance` of each border's fitted curve, and a sample near each point.

    `junctions` (borders, 2) numbers the ends of the open ones, and equal numbers become one point.
    """
    spans, arcs = refined(samples, spans_of(samples))
    joints = joints_of(samples, spans, arcs)
    tail, head, points = _nodes(samples, spans, arcs, joints, junctions)
    head, points, is_blunt = _blunted(samples, spans, arcs, joints, tail, head, points)
    begin, end = arcs.along(points[tail]), arcs.along(points[head])
    circles = where(spans.after == np.arange(len(tail)))
    end[circles] = np.pi / abs(arcs.curvature[circles])
    begin[circles] = -end[circles]
    points[tail[circles]] = arcs.take(circles).at(begin[circles])[0]

    length = (end - begin).clip(min=1e-9)
    cubics, move = _cubics(samples, spans, arcs, joints, points[tail], points[head], begin, length)
    points[head] += move

    rise = cubics[:, 2] - cubics[:, 0]
    bends = 6 * rise - 4 * cubics[:, 1] - 2 * cubics[:, 3], 2 * cubics[:, 1] + 4 * cubics[:, 3] - 6 * rise
    turn = np.maximum(*(abs(arcs.curvature * length + bend / length) for bend in bends))
    steps = np.maximum(np.sqrt(turn * length / (8 * tolerance)), np.minimum(turn / _WIDEST_STEP, 3 * length))
    counts = np.ceil(steps - 1e-6).clip(min=1).astype(np.int64)
    span = owners(counts + is_blunt)  # a blunt end is one more edge, from the span's head
    share = ranges(np.zeros_like(counts), counts + is_blunt) / counts[span]
    xy, heading = arcs.take(span).at(begin[span] + share * length[span])
    xy += 1j * heading * (_hermite(share) * cubics[span]).sum(axis=1)
    firsts = starts_of(counts + is_blunt)
    xy[firsts[:-1]] = points[tail]
    bounds = spans.border.searchsorted(np.arange(len(samples.starts)))
    xy = np.insert(
        xy, firsts[bounds[1:]], points[np.where(samples.is_closed, tail[bounds[:-1]], head[bounds[1:] - 1])]
    )
    near = samples.onward(spans.border[span], spans.first[span], (share * spans.steps[span]).astype(np.int64))
    lasts = np.where(samples.is_closed, spans.first[bounds[:-1]], samples.starts[1:] - 1)
    return Polylines(xy, firsts[bounds] + np.arange(len(bounds))), np.insert(near, firsts[bounds[1:]], lasts)


def _nodes(
    samples: Samples, spans: Spans, arcs: Arcs, joints: Joints, junctions: Ints
) -> tuple[Ints, Ints, XY]:
    """Returns the node at each span's tail and at its head, and where the nodes are."""
    border, first, steps, after = spans
    own = np.arange(len(first))
    starts_open = ~samples.is_closed[border] & (first == samples.starts[border])
    tail = np.where(starts_open, len(own) + junctions[border, 0], own)
    head = np.where(after < 0, len(own) + junctions[border, 1], after)
    _, sample, node = np.unique(np.append(tail, head), return_index=True, return_inverse=True)
    ends = np.append(first, samples.onward(border, first, steps))
    near, both = samples.xy[ends[sample]], np.tile(own, 2)
    # At a junction the long spans know best, and at a corner each must be met.
    weights = np.where(np.append(starts_open, after < 0), np.minimum(steps[both], 30.0) ** 2, 1.0)
    points = meeting_points(arcs.take(both), weights, node, near)
    tail, head = node.reshape(2, -1)

    smooth = where(joints.is_smooth)
    one, other = (arcs.take(each) for each in (smooth, after[smooth]))
    at = one.at(one.along(near[head[smooth]]) + joints.slide[smooth].clip(-1.5, 1.5))[0]
    lead = _lead(joints, smooth, after[smooth])
    points[head[smooth]] = lead * at + (1 - lead) * other.at(other.along(at))[0]
    pinned = node[samples.is_pinned[ends]]
    points[pinned] = near[pinned]
    return tail, head, points


def _blunted(
    samples: Samples, spans: Spans, arcs: Arcs, joints: Joints, tail: Ints, head: Ints, points: XY
) -> tuple[Ints, XY, Bools]:
    """Returns the heads, the nodes, and the spans that end apart from the next, as a thin line's sides do."""
    after, others = spans.after, arcs.take(spans.after)
    near, corner = samples.xy[spans.first[after]], points[head]
    is_blunt = abs(arcs.offset(corner)) + abs(others.offset(corner)) > _APART
    is_blunt &= (arcs.tangent(near) * others.tangent(near).conj()).real < -0.5
    is_blunt &= (after >= 0) & ~joints.is_smooth & ~samples.is_pinned[spans.first[after]]
    blunt = where(is_blunt)
    own, other, head = arcs.take(blunt), others.take(blunt), head.copy()
    end = near[blunt] + _END * own.tangent(near[blunt])
    points[tail[after[blunt]]], head[blunt] = (
        other.at(other.along(end))[0],
        len(points) + np.arange(len(blunt)),
    )
    return head, np.append(points, own.at(own.along(end))[0]), is_blunt


def _lead(joints: Joints, one: Ints, other: Ints) -> Floats:
    """Returns the first span's weight in its joint with the other: 1 if it alone is a straight side."""
    return (1.0 + joints.is_rigid[one] - joints.is_rigid[other]) / 2


def _cubics(
    samples: Samples,
    spans: Spans,
    arcs: Arcs,
    joints: Joints,
    tails: XY,
    heads: XY,
    begin: Floats,
    length: Floats,
) -> tuple[Floats, XY]:
    """Returns each span's (spans, 4) offset and slope at both ends, and how far its head has moved."""
    first, last = arcs.offset(tails), arcs.offset(heads)
    cubics = np.stack([first, last - first, last, last - first], axis=1)
    one = where(joints.is_smooth)
    other, move = spans.after[one], np.zeros(len(length), np.complex128)
    arriving, leaving = arcs.at(begin + length)[1][one], arcs.at(begin)[1][other]
    for line, heading in ((one, arriving), (other, leaving)):  # a straight side runs from node to node
        is_rigid = joints.is_rigid[line]
        heading[is_rigid] = polar(heads - tails)[1][line[is_rigid]]
    lead = _lead(joints, one, other)
    tangent = polar(lead * arriving + (1 - lead) * leaving)[1]
    is_curved: Bools = ~joints.is_rigid
    cubics[one, 3] += is_curved[one] * (np.angle(tangent / arriving) * length[one] - cubics[one, 3])
    cubics[other, 1] += is_curved[other] * (np.angle(tangent / leaving) * length[other] - cubics[other, 1])

    # Least squares then move and turn each joint between two curves.
    members, starts = spans.members(samples)
    span, xy = owners(np.diff(starts)), samples.xy[members]
    own = arcs.take(span)
    share = (own.along(xy) - begin[span]) / length[span]
    offsets = own.offset(xy).clip(-samples.slack[members], samples.slack[members])
    wanted = np.add.reduceat(_hermite(share.clip(0, 1)) * offsets[:, None], starts[:-1])
    wanted *= ((spans.steps + 1) / np.diff(starts))[:, None]
    is_free = is_curved[one] & is_curved[other]
    one, other, count = one[is_free], other[is_free], spans.steps[:, None] + 1
    units = np.stack([np.ones_like(length), length], axis=1)
    stiffness = count * units**2 * _PRODUCTS.diagonal()[:2]
    for _ in range(_ROUNDS):
        force = wanted - count * (cubics @ _PRODUCTS)
        pull = force[one, 2:] * units[one] + force[other, :2] * units[other]
        step = pull / (2 * (stiffness[one] + stiffness[other]))
        cubics[one, 2:] += step * units[one]
        cubics[other, :2] += step * units[other]
        move[one] += 1j * tangent[is_free] * step[:, 0]
    return cubics, move


def _hermite(share: Floats) -> Floats:
    """Returns the (n, 4) weights of a cubic's value and slope at 0, and of those at 1."""
    rest = 1 - share
    return np.stack(
        [rest**2 * (1 + 2 * share), share * rest**2, share**2 * (1 + 2 * rest), -(share**2) * rest], 1
    )
