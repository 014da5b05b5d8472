"""Rings that follow a mask's edge to a part of a pixel: its corners stay, and its stairs become slopes.

A *run* is a straight piece of the outline along the pixels' sides. A *step* is a run of one pixel that turns
left at one end and right at the other, of which every slanted or curved edge is made.
"""

from __future__ import annotations

import numpy as np

from ...core.base.arrays import XY, Floats, inverse, owners, ring_successors, starts_of
from ...core.base.shortcuts import Shortcuts, polar
from .contours import PixelRings
from .limits import PIXEL_ART
from .mask import PixelMask
from .moves import cross

_MOST_SAMPLES = 32  # on one run: a longer one is nearly straight
_SOFT_TOLERANCE = 0.15  # pixels: just over the error of interpolating across an anti-aliased edge
_HARD_TOLERANCE = 0.4  # pixels: about how far the middles of a straight edge's runs stray from it


def follow(mask: PixelMask, contours: PixelRings) -> PixelRings:
    """Returns the rings along the edge of a mask that has these exact contours. Pixel art keeps them."""
    is_hard = mask.is_hard()
    if is_hard and max(np.ptp(contours.xy.real), np.ptp(contours.xy.imag)) <= PIXEL_ART:
        return contours
    return _simplified(_edge_points(mask, contours, is_hard), _HARD_TOLERANCE if is_hard else _SOFT_TOLERANCE)


def _edge_points(mask: PixelMask, contours: PixelRings, is_hard: bool) -> PixelRings:
    """Returns points on the edge: samples along each run, and the corners that belong to no step."""
    xy, after = contours.xy, ring_successors(contours.starts)
    before = inverse(after)
    length, heading = polar(xy[after] - xy)
    turn = cross(heading[before], heading)
    is_step = (length == 1) & (turn != turn[after])
    is_sharp = ~is_step & ~is_step[before]

    # A hard edge is only known to pass near the middle of each run.
    counts = np.minimum(length, 1 if is_hard else _MOST_SAMPLES).astype(np.int64)
    run, firsts = owners(counts), starts_of(counts)
    lasts = firsts[1:] - 1
    along = (np.arange(len(run)) - firsts[run] + 0.5) * (length / counts)[run]
    samples = xy[run] + heading[run] * (along if is_hard else np.floor(along) + 0.5)
    shifts = np.zeros_like(samples) if is_hard else _shifts(mask, samples, heading[run] * -1j)

    # A corner's own pixel is dimmed by both of its runs, so the corner is placed by the pixels next to it.
    inward = counts > 2
    corners = xy + shifts[firsts[:-1] + inward] + shifts[lasts - inward][before]
    is_kept = np.ones(len(run), np.bool_)
    is_kept[firsts[:-1][is_sharp]] = is_kept[lasts[is_sharp[after]]] = False
    points = np.insert(samples + shifts, firsts[:-1], corners)
    rings = PixelRings(points, firsts[contours.starts] + contours.starts)
    return rings.keep(np.insert(is_kept, firsts[:-1], is_sharp))


def _shifts(mask: PixelMask, sides: XY, outward: XY) -> XY:
    """Returns the way from the middle of each pixel's side to where the values across it meet the level."""
    inner, outer = _values_at(mask, sides - outward / 2), _values_at(mask, sides + outward / 2)
    inner = np.minimum(inner, 2 * mask.level)  # or a level for pale ink would move a black edge outward
    with np.errstate(invalid="ignore", divide="ignore"):  # at the image's edge, the two are one pixel
        share = np.where(inner > outer, (inner - mask.level) / (inner - outer), 0.5)
    shifts: XY = outward * (share - 0.5)
    return shifts


def _values_at(mask: PixelMask, centres: XY) -> Floats:
    height, width = mask.values.shape
    rows, columns = centres.imag.clip(0, height - 1), centres.real.clip(0, width - 1)
    return np.asarray(mask.values[rows.astype(np.int64), columns.astype(np.int64)], np.float64)


def _simplified(rings: PixelRings, tolerance: float) -> PixelRings:
    """Returns the rings without the points that move them by less than the tolerance."""
    xy, starts = rings
    is_repeat = np.insert(np.zeros(len(xy), np.bool_), starts[1:], True)
    shortcuts = Shortcuts(np.insert(xy, starts[1:], xy[starts[:-1]]), is_repeat)
    shortcuts.fit(np.full(len(is_repeat), tolerance))
    return rings.keep(shortcuts.is_kept[~is_repeat])
