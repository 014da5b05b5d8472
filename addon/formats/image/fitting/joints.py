"""Where spans meet: smoothly, in a sharp corner, or at a junction."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ....core.base.arrays import XY, Bools, Floats, Ints, where
from .arcs import Arcs, fit_arcs
from .spans import Samples, Spans, best_fit, merged

_BLUNT = 2.6  # pixels: the longest span that anti-aliasing makes of a corner
_BLUNTED = 1.9  # times the slack and a tenth of a pixel: how far from the corner's sides such a span lies
_SMALL_CORNER = 7  # samples
_KINK = 9.0  # slacks: two spans that part by less over the shorter one's length are one curve
_WIDEST_KINK = np.radians(50)
_STRAIGHT = 3.0  # slacks: a side is straight if the curve next to it would bulge more over that length
_REACH = 1.1, 1.1, 7.0  # pixels from a break to its corner: always, times the miter's length, and at most
_PULL = 1e-3  # toward the break, against 1 toward each side: it decides only where those are parallel


class Joints(NamedTuple):
    """Holds for each span how it meets the next."""

    is_smooth: Bools
    slide: Floats  # from the break to where a smooth joint's spans are parallel
    is_rigid: Bools  # the span itself is a straight side, which curves must suit


def refined(samples: Samples, spans: Spans) -> tuple[Spans, Arcs]:
    """Returns the spans and their arcs, without blunt corners, and with breaks where curves start."""
    arcs = best_fit(samples, spans)
    for is_last in (False, True):
        spans = merged(samples, _sharpened(samples, spans, arcs), fit_arcs)
        if is_last:
            spans = _widened(samples, spans, best_fit(samples, spans))
        spans = _slid(samples, spans, best_fit(samples, spans))
        arcs = best_fit(samples, spans)
    return spans, arcs


def joints_of(samples: Samples, spans: Spans, arcs: Arcs) -> Joints:
    """Returns which joints are smooth: those whose angle the noise in the points can explain."""
    after, own = spans.after, np.arange(len(spans.after))
    at, slack, length = spans.first[after], _slack_of(samples, spans), _lengths(samples, spans, arcs)
    others = arcs.take(after)
    turn = np.angle(_foot(others, samples.xy[at])[1] / _foot(arcs, samples.xy[at])[1])
    change, shorter = arcs.curvature - others.curvature, np.minimum(length, length[after])
    slide = turn / np.where(change == 0, 1e-9, change)
    room = np.where(slide > 0, length[after], length)
    gap = others.offset(arcs.at(arcs.along(samples.xy[at]) + slide)[0])
    can_slide = (abs(gap) < 1.25 * slack) & (abs(slide) < 0.4 * room)
    is_smooth = (can_slide | (abs(turn) * shorter < _KINK * slack)) & (abs(turn) < _WIDEST_KINK)
    is_smooth &= (after >= 0) & (after != own) & ~samples.is_pinned[at]

    is_line = arcs.curvature == 0
    is_gentle = np.zeros(len(own), np.bool_)  # so short that it may be a part of the curves beside it
    smooth = where(is_smooth)
    for line, curve in ((smooth, after[smooth]), (after[smooth], smooth)):
        bulge = abs(arcs.curvature[curve]) * length[line] ** 2 / 8
        is_gentle[line] |= (bulge < _STRAIGHT * slack[line]) & (length[line] < 1.5 * length[curve])
    is_rigid = is_line & ~is_gentle
    is_smooth &= ~(is_rigid & is_rigid[after])
    return Joints(is_smooth, np.where(is_smooth & can_slide, slide, 0.0), is_rigid)


def meeting_points(arcs: Arcs, weights: Floats, node: Ints, near: XY) -> XY:
    """Returns for each node the point nearest to all of its arcs, within reach of the point `near` it."""
    found, count = near, len(near)

    def total(values: XY) -> XY:
        return np.bincount(node, values.real, count) + 1j * np.bincount(node, values.imag, count)

    weights = weights / np.bincount(node, weights, count)[node]
    for _ in range(3):
        foot, heading = _foot(arcs, found[node])
        normal = heading * 1j
        # The normal equations, for a complex unknown: (z + skew conj(z)) / 2 + pull z = right.
        skew = total(weights * normal * normal) / 2
        right = total(weights * normal * ((foot - near[node]) * normal.conj()).real)
        even = 0.5 + _PULL
        move = (even * right - skew * right.conj()) / (even**2 - abs(skew) ** 2)
        sine = np.sqrt((1 - 4 * abs(skew) ** 2).clip(min=1e-6))
        is_tip = abs(total(weights * heading)) < 0.9
        reach = np.minimum(_REACH[0] + _REACH[1] / np.where(is_tip, sine, 0.5), _REACH[2])
        found = near + move * np.minimum(1, reach / (abs(move) + 1e-12))
    return found


def _sharpened(samples: Samples, spans: Spans, arcs: Arcs) -> Spans:
    """Returns the spans without the very short ones that only cut a corner off."""
    border, first, steps, after = spans
    length, slack = _lengths(samples, spans, arcs), _slack_of(samples, spans)
    before = where((after >= 0) & (after[after] >= 0))
    own = after[before]
    shorter = np.minimum(length[before], length[after[own]])
    is_short = (length[own] < np.minimum(_BLUNT, shorter)) & (after[own] != before)
    is_short &= ~samples.is_pinned[first[own]] & ~samples.is_pinned[first[after[own]]]
    before, own = before[is_short], own[is_short]
    middle = samples.onward(border[own], first[own], steps[own] // 2)
    tip = (samples.xy[middle] + samples.xy[samples.onward(border[own], middle, steps[own] % 2)]) / 2
    sides, node = arcs.take(np.append(before, after[own])), np.tile(np.arange(len(own)), 2)
    corner = meeting_points(sides, np.ones(len(node)), node, tip)
    is_corner = abs(sides.offset(corner[node])).reshape(2, -1).max(axis=0) < slack[own] / 2
    is_corner &= abs(sides.offset(tip[node])).reshape(2, -1).mean(axis=0) < _BLUNTED * (slack[own] + 0.1)
    first = first.copy()
    first[own[is_corner]] = first[after[own[is_corner]]] = middle[is_corner]
    return _restarted(samples, spans, first)


def _widened(samples: Samples, spans: Spans, arcs: Arcs) -> Spans:
    """Returns the spans, with each small rounded corner given the samples that its two sides fit badly."""
    border, first, steps, after = spans
    own, first = where((after >= 0) & ~samples.is_pinned[first[after]]), first.copy()
    for side, corner, way in ((own, after[own], -1), (after[own], own, 1)):
        is_off = (steps[corner] <= _SMALL_CORNER) & (steps[side] > 2 * _SMALL_CORNER)
        for _ in range(3):
            at = first[after[own]]
            is_off &= abs(arcs.take(side).offset(samples.xy[at])) > samples.slack[at] / 2
            first[after[own]] = samples.onward(border[own], at, way * is_off)
    return _restarted(samples, spans, first)


def _slid(samples: Samples, spans: Spans, arcs: Arcs) -> Spans:
    """Returns the spans with their smooth joints moved. A line also fits the start of a curve after it."""
    slide = joints_of(samples, spans, arcs).slide
    own = where(slide != 0)
    giver = np.where(slide[own] > 0, spans.after[own], own)
    steps = np.trunc(slide[own] / _lengths(samples, spans, arcs)[giver] * spans.steps[giver] * 1.1)
    first, moved = spans.first.copy(), spans.after[own]
    first[moved] = samples.onward(spans.border[moved], first[moved], steps.astype(np.int64))
    return _restarted(samples, spans, first)


def _restarted(samples: Samples, spans: Spans, first: Ints) -> Spans:
    """Returns the spans that start at other samples. A ring that would be left with one keeps its own."""
    counts = np.bincount(spans.border[np.unique(first, return_index=True)[1]])
    first = np.where((counts > 1)[spans.border], first, spans.first)
    return Spans.between(spans._replace(first=first).breaks(samples), samples)


def _foot(arcs: Arcs, xy: XY) -> tuple[XY, XY]:
    """Returns the nearest point of each arc, and its heading there."""
    return arcs.at(arcs.along(xy))


def _lengths(samples: Samples, spans: Spans, arcs: Arcs) -> Floats:
    last = samples.onward(spans.border, spans.first, spans.steps)
    return abs(arcs.along(samples.xy[last]) - arcs.along(samples.xy[spans.first])) + 1e-9


def _slack_of(samples: Samples, spans: Spans) -> Floats:
    return np.minimum.reduceat(samples.slack, samples.starts[:-1])[spans.border]
