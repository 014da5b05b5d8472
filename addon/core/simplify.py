"""Drop the points that move an outline by less than a tolerance (Douglas and Peucker).

Each round, every span between two kept points keeps its farthest point if that is too far off.
Equal points are kept or dropped together, so shared borders stay shared. A span is also split
while another kept point lies in the strip that it would sweep, so walls and holes survive.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

from .arrays import (
    XY,
    Bools,
    Floats,
    Ints,
    changes,
    inverse,
    owners,
    ranges,
    ring_successors,
    starts_of,
    where,
)
from .boxes import Grid
from .clip import unit_zoom
from .pairs import CrowdedError, EdgeBoxes
from .sweep import sweep_ranks

_FREE_ROUNDS = 12  # after these, long spans split near their middle: a comb would lose one tooth a round
_LONG = 64


def simplify(xy: XY, starts: Ints, ring_patch: Ints, tolerance: float, height: Floats) -> Bools:
    """Which points to keep. `height` is each one's distance from the plane. No ring loses its area."""
    ring = owners(np.diff(starts))
    patch = ring_patch[ring]
    zoom = unit_zoom(xy, patch)[patch]
    place = sweep_ranks(xy * zoom, patch)[0]
    counted = place != place[inverse(ring_successors(starts))]
    counted[starts[:-1]] |= np.add.reduceat(counted, starts[:-1]) < 3
    chosen = where(counted)
    rings = _Rings(
        xy=(xy * zoom)[chosen],
        height=(height * zoom)[chosen],
        tolerance=np.maximum(np.minimum(tolerance, 8 / zoom) * zoom, 1e-300)[chosen],
        patch=patch[chosen],
        place=place[chosen],
        ring=ring[chosen],
        starts=starts_of(np.bincount(ring[chosen])),
    )
    kept = np.repeat(np.diff(rings.starts) < 3, np.diff(starts))
    kept[chosen] |= _thin_out(rings)
    return kept


@dataclass
class _Rings:
    """No point repeats the one before it."""

    xy: XY
    height: Floats
    tolerance: Floats
    patch: Ints
    place: Ints  # shared by equal points
    ring: Ints
    starts: Ints


class _Spans(NamedTuple):
    """What is known of the stretch from each kept point to the next, by its first point."""

    head: Ints
    worst: Ints  # the point to keep if it is split
    error: Floats  # the farthest that a dropped point lies from the shortcut
    left: Floats  # how far the dropped points reach to each side of the shortcut
    right: Floats


def _thin_out(rings: _Rings) -> Bools:
    size = len(rings.xy)
    spans = _Spans(np.full(size, -1), np.arange(size), np.zeros(size), np.zeros(size), np.zeros(size))
    is_kept = _anchors(rings)
    unchecked = np.zeros(size, np.bool_)
    for done in count():
        tails = where(is_kept[rings.place])
        ring_starts = tails.searchsorted(rings.starts)
        heads = tails[ring_successors(ring_starts)]
        new = where(spans.head[tails] != heads)
        _measure(rings, spans, tails[new], heads[new], balanced=done >= _FREE_ROUNDS)
        unchecked[tails[new]] = True

        error = spans.error[tails]
        counts = np.diff(ring_starts)
        is_worst = error == np.maximum.reduceat(error, ring_starts[:-1]).repeat(counts)
        collapses = is_worst & (error > 0) & (counts < 3).repeat(counts)
        split = tails[(error >= rings.tolerance[tails]) | collapses]
        if not len(split):
            split = _sweeping(rings, spans, tails, unchecked[tails])
            unchecked[:] = False
        if not len(split):
            break
        is_kept[rings.place[spans.worst[split]]] = True
    kept: Bools = is_kept[rings.place] | (np.diff(tails.searchsorted(rings.starts)) < 3)[rings.ring]
    return kept


def _anchors(rings: _Rings) -> Bools:
    """The places where rings meet or part, and an outermost corner of each ring."""
    onward = ring_successors(rings.starts)
    after, before = rings.place[onward], rings.place[inverse(onward)]
    neighbours = np.minimum(before, after) << 32 | np.maximum(before, after)
    seen = np.zeros(rings.place.max() + 1, np.int64)
    seen[rings.place] = neighbours
    anchored = np.zeros(len(seen), np.bool_)
    anchored[rings.place[seen[rings.place] != neighbours]] = True
    anchored[np.minimum.reduceat(rings.place, rings.starts[:-1])] = True
    return anchored


def _measure(rings: _Rings, spans: _Spans, tails: Ints, heads: Ints, balanced: bool) -> None:
    spans.head[tails] = heads
    spans.error[tails] = spans.left[tails] = spans.right[tails] = 0
    first, end = rings.starts[rings.ring[tails]], rings.starts[rings.ring[tails] + 1]
    counts = (heads - tails - 1) % (end - first)
    tails, heads, first, end, counts = (each[counts > 0] for each in (tails, heads, first, end, counts))
    if not len(tails):
        return
    span, begins = owners(counts), starts_of(counts)[:-1]
    points = ranges(tails + 1, counts)
    step = points - tails[span]
    points -= np.where(points >= end[span], (end - first)[span], 0)

    length, heading = _polar(rings.xy[heads] - rings.xy[tails])
    offset = (rings.xy[points] - rings.xy[tails][span]) * heading.conj()[span]
    rise = (rings.height[heads] - rings.height[tails])[span]
    above, run = rings.height[points] - rings.height[tails][span], length[span]
    share = ((offset.real * run + above * rise) / np.maximum(run**2 + rise**2, 1e-300)).clip(0, 1)
    error = np.sqrt((offset.real - share * run) ** 2 + offset.imag**2 + (above - share * rise) ** 2)
    spans.error[tails] = np.maximum.reduceat(error, begins)
    spans.left[tails] = np.maximum.reduceat(offset.imag, begins).clip(min=0)
    spans.right[tails] = np.minimum.reduceat(offset.imag, begins).clip(max=0)

    if balanced:
        error[(counts[span] > _LONG) & (np.abs(4 * step - 2 * counts[span]) > counts[span])] = -1
    worst = where(error == np.maximum.reduceat(error, begins)[span])
    spans.worst[tails] = points[worst[changes(span[worst])]]


def _polar(vectors: XY) -> tuple[Floats, XY]:
    length = np.abs(vectors)
    heading: XY = np.divide(vectors, length, out=np.ones_like(vectors), where=length > 0)
    return length, heading


def _sweeping(rings: _Rings, spans: _Spans, tails: Ints, fresh: Bools) -> Ints:
    """The spans whose strip holds a kept point, of those that are `fresh` or near a fresh one."""
    heads, patch = spans.head[tails], rings.patch[tails]
    left, right = spans.left[tails], spans.right[tails]
    width = np.maximum(left, -right)
    room = np.zeros(patch[-1] + 1)
    room[patch[changes(patch)]] = np.maximum.reduceat(width, where(changes(patch)))
    grid = Grid(rings.xy[tails], patch, room)
    margin = np.ceil(width * grid.scale[patch]).astype(np.int64)
    boxes = EdgeBoxes(grid.place(rings.xy[tails], patch), grid.place(rings.xy[heads], patch), margin, fresh)
    length, heading = _polar(rings.xy[heads] - rings.xy[tails])
    strips = width > 2.0**-46  # narrower ones are straight but for the rounding of these sums

    def swept(pairs: Iterator[tuple[Ints, Ints]]) -> Ints:
        found = np.zeros(len(tails), np.bool_)
        for one, other in pairs:
            span, point = np.concatenate([one, other]), tails[np.concatenate([other, one])]
            offset = (rings.xy[point] - rings.xy[tails[span]]) * heading[span].conj()
            beside = (
                (offset.real > 0) & (offset.real < length[span]) & (rings.xy[point] != rings.xy[heads[span]])
            )
            found[span[beside & (offset.imag <= left[span]) & (offset.imag >= right[span])]] = True
        return tails[found & strips]

    try:
        return swept(boxes.upright_pairs())
    except CrowdedError:
        return swept(boxes.oriented_pairs(rings.ring[tails]))
