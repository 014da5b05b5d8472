"""Splits the points along borders into as few *spans* as fit them, each a line or an arc.

It starts from many short lines, and merges neighbours round by round, the best fits first. A *break* is the
point that two spans share. Errors are measured in each point's *slack*: how far off it may well be.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ....core.base.arrays import XY, Bools, Floats, Ints, inverse, owners, ranges, starts_of, where
from ....core.base.shortcuts import Shortcuts
from ..borders import Polylines
from .arcs import Arcs, fit_arcs, fit_lines

# Anti-aliasing blunts a corner, so a span's outermost points get more slack: in a short one, and a long one.
_END_SLACK, _LONG = ((0.35, 0.7), (0.12, 0.35), (0, 0.15)), 24
_MEAN_SQUARE = 0.12  # of the errors in a span that fits: a third of the slack
_FREE = 1.0  # of the sum of squared errors, which lets a short span have one point at its limit
_MOST_BACK = 1.0  # pixels that its points may run backward: the two sides of a thin line are two spans
_LOOSER_CIRCLE = 1.6  # the misfit that a whole ring may have: one that is nearly a circle most likely is one
_MOST_TURNS = 0.94  # of a circle in one long span, or its two ends could not be told apart
_BEND_GAIN = 0.8, 0.04  # what an arc must save on a line's sum of squares: in all, and more for each point
_MERGE_LOSS = 3.0, 0.03  # and what merging two arcs may add to theirs, lest a straight side be bent

_MEMBERS = 20, 2  # samples that a span is fitted to: always, and times the root of its length
_END = 4  # of them lie at each of its ends
_UNEVEN = np.arange(89) * 0.6180339887 % 1  # steps of the golden ratio fall into no pattern

Fitter = Callable[[XY, Floats, Ints], Arcs]


class Samples(NamedTuple):
    """Holds points along borders. An open one has its two junctions among them."""

    xy: XY
    slack: Floats
    is_pinned: Bools  # it is known to be a corner, and exactly there
    cracks: Ints  # that each comes from
    starts: Ints  # (borders + 1,)
    is_closed: Bools  # (borders,)

    def picked(self, points: Ints, starts: Ints, is_closed: Bools) -> Samples:
        own = self.xy[points], self.slack[points], self.is_pinned[points], self.cracks[points]
        return Samples(*own, starts, is_closed)

    def take(self, borders: Ints) -> Samples:
        counts = np.diff(self.starts)[borders]
        return self.picked(ranges(self.starts[borders], counts), starts_of(counts), self.is_closed[borders])

    def ending_as(self, lines: Polylines) -> Samples:
        """Returns the samples with each junction pinned to that end of the border's line."""
        xy, is_pinned, is_open = self.xy.copy(), self.is_pinned.copy(), ~self.is_closed
        own, theirs = (np.append(at[:-1][is_open], at[1:][is_open] - 1) for at in (self.starts, lines.starts))
        xy[own], is_pinned[own] = lines.xy[theirs], True
        return self._replace(xy=xy, is_pinned=is_pinned)

    def joined(self) -> Polylines:
        """Returns the lines that run straight from each sample to the next."""
        closed = where(self.is_closed)
        xy = np.insert(self.xy, self.starts[closed + 1], self.xy[self.starts[closed]])
        return Polylines(xy, self.starts + starts_of(self.is_closed.astype(np.int64)))

    def onward(self, border: Ints, first: Ints, steps: Ints) -> Ints:
        """Returns the points that lie so many steps after others, round a closed border."""
        begin = self.starts[border]
        onward: Ints = begin + (first - begin + steps) % (self.starts[border + 1] - begin)
        return onward


class Spans(NamedTuple):
    """Holds stretches of samples, border by border and in order."""

    border: Ints
    first: Ints  # sample
    steps: Ints  # to its last sample
    after: Ints  # the next span, or -1 at a junction

    @classmethod
    def between(cls, breaks: Ints, samples: Samples) -> Spans:
        """Returns the spans between sorted breaks, among which are the ends of each open border."""
        border = samples.starts.searchsorted(breaks, "right") - 1
        is_start = samples.is_closed[border] | (breaks != samples.starts[border + 1] - 1)
        first, border = breaks[is_start], border[is_start]
        bounds = border.searchsorted(np.arange(len(samples.starts)))
        after, stop = np.arange(1, len(first) + 1), np.roll(first, -1)
        after[bounds[1:] - 1] = np.where(samples.is_closed, bounds[:-1], -1)
        round_again = first[bounds[:-1]] + np.diff(samples.starts)
        stop[bounds[1:] - 1] = np.where(samples.is_closed, round_again, samples.starts[1:] - 1)
        return cls(border, first, stop - first, after)

    def breaks(self, samples: Samples, kept: Bools | slice = slice(None)) -> Ints:
        """Returns the breaks at the start of the `kept` spans, and at the end of each open border."""
        return np.unique(np.append(self.first[kept], samples.starts[1:][~samples.is_closed] - 1))

    def members(self, samples: Samples) -> tuple[Ints, Ints]:
        """Returns samples of each span, end to end, and where each span's begin. A long one gives a few."""
        counts = np.minimum(self.steps + 1, _MEMBERS[0] + _MEMBERS[1] * np.sqrt(self.steps)).astype(np.int64)
        number, inner = ranges(np.zeros_like(counts), counts), (counts - 2 * _END).clip(min=1)
        left_out = ((self.steps + 1 - counts) / inner).repeat(counts)
        # Those at the ends are all taken, and the others unevenly, since pixels repeat in patterns.
        skipped = (number - _END + _UNEVEN.take(number, mode="wrap")).clip(0, inner.repeat(counts)) * left_out
        members = self.first.repeat(counts) + number + (skipped + 1e-6).astype(np.int64)
        is_past = members >= samples.starts[self.border + 1].repeat(counts)
        members -= is_past * np.diff(samples.starts)[self.border].repeat(counts)
        return members, starts_of(counts)


class Fit(NamedTuple):
    arcs: Arcs
    squares: Floats  # the sum of the squared errors
    misfit: Floats  # up to 1, it fits


def spans_of(samples: Samples) -> Spans:
    """Returns the fewest spans that were found to fit. A circle is one span, which follows itself."""
    sizes = np.diff(samples.starts)
    wholes = Spans(np.arange(len(sizes)), samples.starts[:-1], sizes - 1, np.full(len(sizes), -1))
    is_circle = samples.is_closed & ~np.logical_or.reduceat(samples.is_pinned, samples.starts[:-1])
    is_circle &= _is_round(samples, wholes)
    is_break = _polygon(samples) & ~is_circle.repeat(sizes) | samples.is_pinned
    is_break[samples.starts[:-1]] = True
    is_speck = samples.is_closed & ~is_circle & (np.add.reduceat(is_break * 1, samples.starts[:-1]) == 1)
    is_break |= is_speck.repeat(sizes)
    # No span counts as long yet, or a side would eat into the small arc that rounds its corner.
    spans = merged(samples, Spans.between(where(is_break), samples), fit_lines, long=np.inf)
    return merged(samples, spans, fit_arcs, long=np.inf)


def best_fit(samples: Samples, spans: Spans) -> Arcs:
    """Returns a line for each span that is not clearly better off as an arc."""
    lines, arcs = fitted(samples, spans, fit_lines), fitted(samples, spans, fit_arcs)
    gain = lines.squares - arcs.squares
    is_straight = (gain <= _BEND_GAIN[0] + _BEND_GAIN[1] * spans.steps) & (lines.misfit <= 1.5)
    is_circle = spans.after == np.arange(len(spans.after))
    return lines.arcs.where((is_straight | (spans.steps < 3)) & ~is_circle, arcs.arcs)


def fitted(samples: Samples, spans: Spans, fitter: Fitter, long: float = _LONG) -> Fit:
    """Returns the line or the arc for each span, and how well it fits."""
    members, starts = spans.members(samples)
    xy, slack, counts = samples.xy[members], samples.slack[members], np.diff(starts)
    length = np.minimum(spans.steps / long, 1)
    for step, (least, most) in enumerate(_END_SLACK):
        inward, more = np.minimum(step, counts - 1), least + (most - least) * length**2
        slack[starts[:-1] + inward] += more
        slack[starts[1:] - 1 - inward] += more
    arcs = fitter(xy, slack**-2, starts)
    own = arcs.take(owners(counts))
    errors = (own.offset(xy) / slack) ** 2
    back = (np.diff(xy, prepend=0) * -own.tangent(xy).conj()).real.clip(min=0)
    back[starts[:-1]] = 0
    squares, worst = np.add.reduceat(errors, starts[:-1]), np.maximum.reduceat(errors, starts[:-1])
    misfit = np.maximum(squares / (_MEAN_SQUARE * counts + _FREE), worst)
    misfit = np.maximum(misfit, np.add.reduceat(back, starts[:-1]) / _MOST_BACK)
    return Fit(arcs, squares * (spans.steps + 1) / counts, misfit)


def merged(samples: Samples, spans: Spans, fitter: Fitter, long: float = _LONG) -> Spans:
    """Returns the spans once no two neighbours fit as one."""
    # Both are kept by a span's first sample, until it or the next span changes.
    squares, loss, union = np.zeros((3, len(samples.xy)))
    squares[spans.first] = fitted(samples, spans, fitter, long).squares
    is_stale = np.ones(len(samples.xy), np.bool_)
    while True:
        border, first, steps, after = spans
        own = np.arange(len(first))
        can_merge = (after >= 0) & (after[after] != own) & ~samples.is_pinned[first[after]]
        loss[first[~can_merge]] = np.inf
        if len(new := where(can_merge & is_stale[first])):
            both = Spans(border[new], first[new], steps[new] + steps[after[new]], after[after[new]])
            fit = fitted(samples, both, fitter, long)
            added = fit.squares - squares[both.first] - squares[first[after[new]]]
            fits = (fit.misfit <= 1) & (added <= _MERGE_LOSS[0] + _MERGE_LOSS[1] * both.steps)
            fits &= (_turns(both, fit.arcs) < _MOST_TURNS) | (both.steps < _LONG)
            loss[both.first], union[both.first] = np.where(fits, added, np.inf), fit.squares
        # Equal losses are shuffled, or a row of them would merge one at a time.
        rank = np.append(inverse((loss[first] + own * 0.6180339887 % 1 * 0.05).argsort()), len(own))
        before = np.full(len(own) + 1, -1)
        before[after] = own
        chosen = where(np.isfinite(loss[first]) & (rank[:-1] < np.minimum(rank[after], rank[before[:-1]])))
        if not len(chosen):
            return spans
        squares[first[chosen]], is_stale[first] = union[first[chosen]], False
        is_stale[first[chosen]] = is_stale[first[before[chosen]]] = True
        is_stale[first[before[before[chosen]]]] = True  # which may have merged with the one before
        kept = np.ones(len(own), np.bool_)
        kept[after[chosen]] = False
        spans = Spans.between(spans.breaks(samples, kept), samples)


def _is_round(samples: Samples, wholes: Spans) -> Bools:
    """Returns which borders lie on a circle and go round it, as the two sides of a thin line do not."""
    fit = fitted(samples, wholes, fit_arcs)
    is_round: Bools = (fit.misfit <= _LOOSER_CIRCLE) & (abs(_turns(wholes, fit.arcs) - 1) < 0.4)
    return is_round


def _turns(spans: Spans, arcs: Arcs) -> Floats:
    """Returns about what share of its circle each span is. A circle has 8 cracks to a pixel of radius."""
    turns: Floats = (spans.steps + 1) * abs(arcs.curvature) / 8
    return turns


def _polygon(samples: Samples) -> Bools:
    """Returns the samples that Douglas and Peucker's algorithm keeps."""
    lasts, closed = samples.starts[1:], where(samples.is_closed)
    order = np.insert(np.arange(len(samples.xy)), lasts[closed], samples.starts[closed])
    is_last = np.zeros(len(order), np.bool_)
    is_last[lasts - 1 + samples.is_closed.cumsum()] = True
    shortcuts = Shortcuts(samples.xy[order], is_last)
    shortcuts.is_kept |= samples.is_pinned[order]
    least = np.minimum.reduceat(samples.slack, samples.starts[:-1]).repeat(np.diff(samples.starts))
    shortcuts.fit(least[order])
    is_kept = np.zeros(len(samples.xy), np.bool_)
    is_kept[order[shortcuts.is_kept]] = True
    return is_kept
