"""A line along each border: the pixels' own squares for pixel art, and else fitted curves.

A *run* is a straight row of cracks. A *step* is a run of one crack that turns left at one end and right at
the other, of which every slanted or curved edge is made. An edge is *hard* if it has no anti-aliasing.
"""

from __future__ import annotations

import numpy as np

from ...core.base.arrays import (
    Bools,
    Floats,
    Ints,
    first_extremes,
    inverse,
    ring_successors,
    rotated,
    starts_of,
    where,
)
from .borders import Borders, Polylines, borders_of
from .edges import Crossings, Segmentation, crossings_of
from .fitting.checks import strays
from .fitting.curves import curves_through
from .fitting.spans import Samples
from .fitting.tips import without_false_tips
from .grid import grid_of
from .limits import PIXEL_ART
from .moves import cross

# The *slack* of a point is how far it may be off, in pixels.
_SOFT_SLACK = 0.2  # many renderers sample a pixel 4 x 4 times, which is an eighth off
_SLACK_PER_SIZE = 2e-4  # they also draw a circle as Béziers, and those as polygons
_SLACK_PER_NOISE, _NOISY_SLACK = 3.5, 0.3  # for JPEG's ripples: times their height, and at most
_SLACK_PER_BLUR, _SHARP = 0.15, 2.0  # an enlarged picture has its errors enlarged with its edges' width
_HARD_SLACK = 0.85  # the middles of cracks are up to half a pixel off, and evenly so
_JUNCTION_SLACK = 1.5, 0.4, 0.15, 0.05  # more for a junction's grid point, and for the cracks next to it
_JUNCTION_BLUR = 4.0  # times as much for those cracks where JPEG has smeared the three colours, at most

_MIXED = 0.3  # of a pixel: JPEG seldom mixes in that much of the other side's colour
_FEW_MIXED = 0.02  # of the cracks: anti-aliasing leaves such a pixel at 4 in 10
_LEAST_MIXED = 0.07  # along a soft edge at 45°, every pixel may be mixed by as little as an eighth
_UNMIXED = 0.02  # of a pixel
_FLATNESS = 0.04, 1 / 8000  # from a curve to its polyline: in pixels, or as a share of a larger shape
_TRIES = 4  # to fit a border, before its samples are just joined


def _is_hard(crossings: Crossings) -> bool:
    """Returns whether a picture's edges have no anti-aliasing, but at most some noise."""
    noise = float(crossings.noise.mean())
    if np.median(crossings.mixed) > _LEAST_MIXED + noise:
        return False
    return bool(np.mean(crossings.mixed > min(_MIXED, 0.12 + 12 * noise)) <= _FEW_MIXED)


def followed_borders(segmentation: Segmentation) -> tuple[Borders, Polylines]:
    """Returns the borders and the line of each. Those that meet at a junction end in the very same point."""
    borders = borders_of(segmentation.labels)
    crossings = crossings_of(segmentation, borders)
    hard = _is_hard(crossings)
    if not hard and (grid := grid_of(segmentation.labels, borders, crossings)):
        borders = borders_of(grid.labels)
        xy, starts = _squares(borders, _corners(borders)[0])
        return borders, Polylines(grid.placed(xy), starts)
    return borders, _lines(segmentation, borders, crossings, hard)


def _lines(segmentation: Segmentation, borders: Borders, crossings: Crossings, hard: bool) -> Polylines:
    """Returns a line for each border: along its pixels' sides where those are exact, and else fitted."""
    firsts, tails = borders.starts[:-1], borders.tails
    size = max(np.ptp(tails.real), np.ptp(tails.imag))
    is_turn, is_sharp = _corners(borders)
    is_exact = ~np.logical_or.reduceat(is_turn & ~is_sharp, firsts)
    if not hard:
        is_exact &= np.maximum.reduceat(crossings.mixed, firsts) < _UNMIXED
    is_exact |= hard and size <= PIXEL_ART
    lines, left = _squares(borders, is_turn), where(~is_exact)
    if not len(left):
        return lines

    is_held = np.isin(borders.ends, borders.ends[is_exact])
    samples = _samples(borders, crossings, is_sharp if hard else None, is_held, size)
    samples, tolerance = _from_corners(samples.take(left)), max(_FLATNESS[0], _FLATNESS[1] * size)
    for _ in range(_TRIES):
        curves, near = curves_through(samples, borders.ends[left], tolerance)
        is_missed = strays(curves, near, samples)
        failed = where(np.logical_or.reduceat(is_missed, samples.starts[:-1]))
        lines = lines.replaced(left, without_false_tips(curves, near, samples, borders, segmentation))
        # The next try goes through those samples, and through the junctions that its neighbours now end in.
        samples = samples._replace(is_pinned=samples.is_pinned | is_missed)
        samples, left = samples.take(failed).ending_as(curves.take(failed)), left[failed]
        if not len(left):
            break
    (xy, starts), (height, width) = lines.replaced(left, samples.joined()), segmentation.labels.shape
    return Polylines(xy.real.clip(0, width) + 1j * xy.imag.clip(0, height), starts)


def _corners(borders: Borders) -> tuple[Bools, Bools]:
    """Returns the cracks that start with a turn, and those of them whose turn belongs to no step."""
    before = inverse(ring_successors(borders.starts))
    turn = cross(borders.headings[before], borders.headings)
    turn[borders.starts[:-1][~borders.is_closed]] = 0
    is_step = turn[before] * turn < 0  # of the crack before
    in_step = is_step.copy()
    in_step[before[is_step]] = True
    return turn != 0, (turn != 0) & ~in_step


def _squares(borders: Borders, is_turn: Bools) -> Polylines:
    """Returns each border along the sides of its pixels."""
    is_kept, lasts = is_turn.copy(), borders.starts[1:] - 1
    is_kept[borders.starts[:-1][~borders.is_closed]] = True
    xy, starts = Polylines(borders.tails, borders.starts).keep(is_kept)
    ends = np.where(borders.is_closed, xy[starts[:-1]], (borders.tails + borders.headings)[lasts])
    return Polylines(np.insert(xy, starts[1:], ends), starts + np.arange(len(starts)))


def _samples(
    borders: Borders, crossings: Crossings, is_sharp: Bools | None, is_held: Bools, size: float
) -> Samples:
    """Returns a point for each crack and each junction. Hard edges come with the corners that are sharp.

    `is_held` (borders, 2) says which junctions must stay on their grid point.
    """
    firsts, lasts, counts = borders.starts[:-1], borders.starts[1:] - 1, np.diff(borders.starts)
    # Each crack has three places: for its tail, its middle and its head.
    xy = borders.tails[:, None] + borders.headings[:, None] * np.array([0, 0.5, 1])
    is_pinned, is_used = np.zeros((2, *xy.shape), np.bool_)
    slack: Floats = np.full(xy.shape, _HARD_SLACK)
    noise = np.add.reduceat(crossings.noise, firsts) / counts
    if is_sharp is None:
        xy[:, 1] = crossings.xy
        blur = np.add.reduceat(crossings.blur, firsts) / counts
        base = _SOFT_SLACK + _SLACK_PER_SIZE * size + _SLACK_PER_BLUR * (blur - _SHARP).clip(min=0)
        slack[:] = (base + (_SLACK_PER_NOISE * noise).clip(max=_NOISY_SLACK)).repeat(counts)[:, None]
    else:
        is_pinned[:, 0] = is_used[:, 0] = is_sharp
    is_used[:, 1], is_open = True, ~borders.is_closed
    smear = 1 + (_JUNCTION_BLUR - 1) * np.minimum(1, _SLACK_PER_NOISE * noise[is_open] / _NOISY_SLACK)
    for end, cracks in enumerate((firsts[is_open], lasts[is_open])):
        is_used[cracks, 2 * end], is_pinned[cracks, 2 * end] = True, is_held[is_open, end]
        slack[cracks, 2 * end] += _JUNCTION_SLACK[0]
        for step, more in enumerate(_JUNCTION_SLACK[1:]):
            inward = np.minimum(step, counts[is_open] - 1) * (1 - 2 * end)
            slack[cracks + inward, 1] += more * smear
    starts = starts_of(is_used.sum(axis=1))[borders.starts]
    return Samples(
        xy[is_used], slack[is_used], is_pinned[is_used], np.nonzero(is_used)[0], starts, borders.is_closed
    )


def _from_corners(samples: Samples) -> Samples:
    """Returns the samples with each ring starting where it turns most, since that will be a break."""
    firsts, after = samples.starts[:-1], ring_successors(samples.starts)
    onward = samples.xy[after[after]] - samples.xy
    turn = abs(np.angle(onward * onward[inverse(after[after])].conj())) + 4 * samples.is_pinned
    order: Ints = rotated(
        samples.starts, np.where(samples.is_closed, first_extremes(turn, firsts, np.maximum), firsts)
    )
    return samples.picked(order, samples.starts, samples.is_closed)
