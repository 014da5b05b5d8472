"""The lower envelopes of many sets of line segments at once."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints, changes, where

_NARROWEST = 1e-13  # a span that only rounding has left: a few hundred of float64's steps
_PROBE = 0.4871  # off centre, where symmetric outlines have their ties


class Ramps(NamedTuple):
    """Holds graphs of linear functions, each over a range of u."""

    low: Floats
    high: Floats
    start: Floats  # the value at `low`
    slope: Floats

    def take(self, index: Ints) -> Ramps:
        return Ramps(self.low[index], self.high[index], self.start[index], self.slope[index])

    def at(self, u: Floats) -> Floats:
        values: Floats = self.start + self.slope * (u - self.low)
        return values


def lower_envelopes(segments: Ramps, span: Ints, low: Floats, high: Floats) -> tuple[Ints, Floats, Floats]:
    """Returns the stretches of each span's lower envelope, unordered: their segments and ranges of u.

    Span `s` runs from `low[s]` to `high[s]`. Segments come span by span, and one of each span covers
    it whole. As in quickhull, a round finds the stretch at each span's middle and leaves the two sides.
    """
    member = np.arange(len(span))
    found = []
    while len(member):
        each = segments.take(member)
        firsts = where(changes(span))
        middle = (low + _PROBE * (high - low))[span]
        value = each.at(middle)
        held = np.where((each.low <= middle) & (middle <= each.high), value, np.inf)
        least = np.minimum.reduceat(held, firsts)[span]
        tied = where(held == least)
        lowest = tied[where(changes(span[tied]))]

        begin, end = _below(each, value - least, each.slope - each.slope[lowest][span], middle)
        dips = begin < end
        dips_left, dips_right = dips & (end <= middle), dips & (begin >= middle)
        own_low, own_high = np.maximum(each.low[lowest], low), np.minimum(each.high[lowest], high)
        left = np.maximum(np.maximum.reduceat(np.where(dips_left, end, -np.inf), firsts), own_low)
        right = np.minimum(np.minimum.reduceat(np.where(dips_right, begin, np.inf), firsts), own_high)
        found.append((member[lowest], left, right))

        # A segment stays in the running where it dips under the lowest one, or reaches past its end.
        dips_left[lowest] = dips_right[lowest] = True
        dips_left |= (own_low > low)[span] & (each.low < own_low[span])
        dips_right |= (own_high < high)[span] & (each.high > own_high[span])
        low, high = np.concatenate([low, right]), np.concatenate([left, high])
        member, span = np.tile(member, 2), np.concatenate([span, span + len(left)])
        kept = where(np.concatenate([dips_left, dips_right]) & (high - low > _NARROWEST)[span])
        member, span = member[kept], span[kept]
        kept = where((segments.low[member] < high[span]) & (segments.high[member] > low[span]))
        member, span = member[kept], span[kept]
        begins = changes(span)
        low, high, span = low[span[begins]], high[span[begins]], begins.cumsum() - 1
    segment, left, right = map(np.concatenate, zip(*found, strict=True))
    return segment, left, right


def _below(segments: Ramps, above: Floats, steeper: Floats, u: Floats) -> tuple[Floats, Floats]:
    """Returns the range in which each segment lies under a line, given how far above it is at `u`."""
    parallel = steeper == 0
    crossing = u - above / np.where(parallel, 1, steeper)
    begin = np.where(steeper < 0, np.maximum(segments.low, crossing), segments.low)
    end = np.where(steeper > 0, np.minimum(segments.high, crossing), segments.high)
    return begin, np.where(parallel & (above >= 0), begin, end)
