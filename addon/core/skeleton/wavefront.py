"""The rim as it has moved inward, and which of its pieces meet within one more step."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints, changes, where
from ..search.boxes import Grid
from ..search.moving import moving_pairs
from ..search.pairs import EdgeBoxes
from .envelope import Ramps
from .slabs import PARALLEL, Slabs

TIE = 1e-11
"""Lengths that differ by less are equal. It is far under float32's steps, and far over float64's."""

_MOST_PASSES = 64  # mitres that each wait on the one before; ties could keep the passes from settling
_PAIRS_A_PIECE = 16  # in one step of one patch; with more, two shorter steps cost less
_FREE_PAIRS = 20_000  # cost about as much as the NumPy calls of the steps that would avoid them
_SHORTER = 0.3141  # about undoes one step's growth, and is no round share of a regular drawing
SHORTEST_STEP = 1e-8  # under float32's steps, so that only edges which truly meet in one point get there
_SLACK = 2.0  # widths: a step at most trebles the depth, and so the width of a piece that grew from nothing
_MANY_SLIDING = 64  # fewer sliding pieces in a patch make too few pairs to repay a second try


class Wavefront(NamedTuple):
    """Holds pieces of slabs, in order, that move from the depth `near` to the depth `far`.

    A piece spans the range of u from `low` to `high`. An end is infinite while it follows a mitre.
    """

    slab: Ints
    low: Floats
    high: Floats
    near: Floats
    far: Floats

    def take(self, index: Ints) -> Wavefront:
        return Wavefront(self.slab[index], *(values[index] for values in self[1:]))

    def reach(self, slabs: Slabs, mitre_end: Floats, depth: Floats) -> tuple[Floats, Floats]:
        """Returns the range of u that each piece's slab spans at `depth`, given where each mitre ends."""
        slab, onward = self.slab, slabs.following[self.slab]
        low = -slabs.spread[slab] * np.minimum(mitre_end[slab], depth)
        high = slabs.length[slab] + slabs.spread[onward] * np.minimum(mitre_end[onward], depth)
        return np.maximum(self.low, low), np.minimum(self.high, high)

    def slack(self, slabs: Slabs, mitre_end: Floats) -> Floats:
        """Returns by how much each piece is expected to widen at most in this step, or infinity.

        A piece with a mitre at just one end, such as a tread of a staircase, slides sideways. Its slab
        widens all the way and crosses those of all the other treads, yet the piece itself stays narrow.
        """
        low, high = self.reach(slabs, mitre_end, self.near)
        width, patch = high - low, slabs.patch[self.slab]
        beside = np.where(changes(patch)[1:], 0, np.maximum(width[1:], width[:-1]))
        slack = _SLACK * np.maximum(np.append(beside, 0), np.append(0, beside)) + 100 * TIE
        slides = np.isinf(self.low) != np.isinf(self.high)
        # A piece that slides little costs no more when it is taken as wide as its slab.
        slides &= np.abs(self.drift(slabs)) * (self.far - self.near) > 2 * slack
        return np.where(slides & (np.bincount(patch, slides) >= _MANY_SLIDING)[patch], slack, np.inf)

    def drift(self, slabs: Slabs) -> Floats:
        """Returns how far in u, per depth, each piece moves if it slides along with its one mitre."""
        at_tail, at_head = slabs.spread[self.slab], slabs.spread[slabs.following[self.slab]]
        return np.where(np.isinf(self.low), -at_tail, at_head)

    def expected(
        self, slabs: Slabs, mitre_end: Floats, slack: Floats, depth: Floats
    ) -> tuple[Floats, Floats]:
        """Returns the range of u that each piece keeps to at `depth`, unless it outgrows its `slack`."""
        low, high = self.reach(slabs, mitre_end, depth)
        shift = self.drift(slabs) * (depth - self.near)
        first, last = self.low + shift - slack, self.high + shift + slack
        return np.where(np.isinf(first), low, first), np.where(np.isinf(last), high, last)


class _LongStepError(Exception):
    """Says that too many pairs meet within a step. Its argument flags the patches where they do."""


def next_step(
    slabs: Slabs, wave: Wavefront, mitre_end: Floats, slack: Floats
) -> tuple[Wavefront, Ints, Ints]:
    """Returns the wavefront with a short enough step, and the pairs of its pieces that meet within it.

    Where many edges close in on one point, as in a gear, all would meet all in a step that reached it.
    """
    patch = slabs.patch[wave.slab]
    while True:
        most = _PAIRS_A_PIECE * np.bincount(patch) + float(_FREE_PAIRS)
        most[patch[wave.far - wave.near < SHORTEST_STEP]] = np.inf
        try:
            return wave, *_meeting_pairs(slabs, wave, mitre_end, slack, most)
        except _LongStepError as error:
            shorter = wave.near + (wave.far - wave.near) * _SHORTER
            wave = wave._replace(far=np.where(error.args[0][patch], shorter, wave.far))


def _meeting_pairs(
    slabs: Slabs, wave: Wavefront, mitre_end: Floats, slack: Floats, most: Floats
) -> tuple[Ints, Ints]:
    """Returns the pairs that reach some point at the same time, if no mitre ends. `most` is per patch."""
    low, high = wave.reach(slabs, mitre_end, wave.far)
    patch = slabs.patch[wave.slab]
    found, counts = [np.zeros((2, 0), np.int64)], np.zeros(len(most), np.int64)
    slides: Bools = (np.bincount(patch, np.isfinite(slack)) > 0)[patch]
    plain, sliding = where(~slides), where(slides)
    for some, pairs in (
        (plain, _swept_pairs(slabs, wave.take(plain), low[plain], high[plain])),
        (sliding, _sliding_pairs(slabs, wave.take(sliding), mitre_end, slack[sliding])),
    ):
        for pair in pairs if len(some) else ():
            one, other = some[np.minimum(*pair)], some[np.maximum(*pair)]
            met = _Bisectors(slabs, wave, one, other, low, high).pair
            found.append(np.stack([one[met], other[met]]))
            counts += np.bincount(patch[one[met]], minlength=len(most))
            if (counts > most).any():
                raise _LongStepError(counts > most)
    one, other = np.concatenate(found, axis=1)
    return one, other


def _swept_pairs(slabs: Slabs, wave: Wavefront, low: Floats, high: Floats) -> Iterator[tuple[Ints, Ints]]:
    """Yields the pairs of pieces whose slabs sweep over the same place, at whatever depth."""
    width, advance = (high - low) / 2, (wave.far - wave.near) / 2
    centre = slabs.place(wave.slab, low + width, wave.near + advance)
    half = slabs.along[wave.slab] * np.where(width > advance, width, 1j * advance)
    patch, margin = slabs.patch[wave.slab], np.minimum(width, advance)
    room = np.zeros(patch[-1] + 1)
    np.maximum.at(room, patch, np.hypot(width, advance))
    grid = Grid(centre, patch, room)
    cells = (margin * grid.scale[patch]).astype(np.int64) + 2
    boxes = EdgeBoxes(grid.to_grid(centre - half, patch), grid.to_grid(centre + half, patch), cells, None)
    yield from boxes.pairs(slabs.loop[wave.slab])


def _sliding_pairs(
    slabs: Slabs, wave: Wavefront, mitre_end: Floats, slack: Floats
) -> Iterator[tuple[Ints, Ints]]:
    """Yields the pairs of pieces that are expected in the same place at the same depth."""
    ends = [
        slabs.place(wave.slab, u, depth)
        for depth in (wave.near, wave.far)
        for u in wave.expected(slabs, mitre_end, slack, depth)
    ]
    yield from moving_pairs(np.stack(ends, axis=1), slabs.patch[wave.slab])


def end_mitres(slabs: Slabs, wave: Wavefront, one: Ints, other: Ints, mitre_end: Floats) -> Floats:
    """Returns `mitre_end`, with the depths at which mitres run into another piece during this step."""
    mitred, hit = np.concatenate([one, other]), np.concatenate([other, one])
    # A mitre is asked from both of its slabs, since a tie may hide the pair from either.
    leading, trailing = where(np.isinf(wave.low[mitred])), where(np.isinf(wave.high[mitred]))
    mitre = np.concatenate([wave.slab[mitred[leading]], slabs.following[wave.slab[mitred[trailing]]]])
    struck = wave.take(hit[np.concatenate([leading, trailing])])
    heading = slabs.along[mitre] * (1j - slabs.spread[mitre])
    start, velocity = slabs.frame(struck.slab, slabs.origin[mitre]), heading * slabs.along[struck.slab].conj()
    closing = 1 - velocity.imag
    depth = start.imag / np.maximum(closing, 1e-30)
    u = start.real + velocity.real * depth
    hits = (start.imag > TIE) & (depth >= struck.near - TIE) & (depth <= struck.far)
    hits &= (u >= struck.low - TIE) & (u <= struck.high + TIE)

    # Past the end of its edge, a slab is there only as far as its own mitre has come.
    length = slabs.length[struck.slab]
    at_head = u > length / 2
    corner = np.where(at_head, slabs.following[struck.slab], struck.slab)
    overhang, spread = np.where(at_head, u - length, -u), slabs.spread[corner]
    # Two mitres that meet tip to tip both go on if they would leave a reflex corner between them.
    beyond = np.where(at_head, corner, slabs.preceding[corner])
    outruns = (heading * slabs.along[beyond].conj()).imag > 1 + PARALLEL
    hits &= overhang <= spread * depth + np.where(outruns & (spread > 0), -TIE, TIE)
    mitre, depth, corner, overhang, spread = (each[hits] for each in (mitre, depth, corner, overhang, spread))

    # Whether a hit counts hangs only on earlier ones, so this settles from the first hit onward.
    counts = np.ones(len(mitre), np.bool_)
    for _ in range(_MOST_PASSES):
        ends = mitre_end.copy()
        np.minimum.at(ends, mitre[counts], depth[counts])
        counted, counts = counts, overhang <= spread * np.minimum(ends[corner], depth) + TIE
        if (counts == counted).all():
            break
    return ends


def bisectors(
    slabs: Slabs, wave: Wavefront, one: Ints, other: Ints, low: Floats, high: Floats
) -> tuple[Ints, Ints, Ramps]:
    """Returns each pair from either side: the piece, the one that it meets, and their bisector over u."""
    found = _Bisectors(slabs, wave, one, other, low, high)
    one, other = one[found.pair], other[found.pair]
    # The mirror image in the bisector takes one slab's frame to the other's, with u reversed.
    segments = Ramps(
        np.concatenate([found.low, found.mirror - found.high]),
        np.concatenate([found.high, found.mirror - found.low]),
        np.concatenate([found.depth + found.slope * u for u in (found.low, found.high)]),
        np.concatenate([found.slope, -found.slope]),
    )
    return np.concatenate([one, other]), np.concatenate([other, one]), segments


class _Bisectors:
    """Holds the pairs whose bisector passes through both pieces, and that stretch in the first one's frame.

    There the bisector is `depth + slope * u`, and the second piece's u is `mirror - u`.
    """

    def __init__(self, slabs: Slabs, wave: Wavefront, one: Ints, other: Ints, low: Floats, high: Floats):
        mine, theirs = wave.slab[one], wave.slab[other]
        turned = slabs.along[theirs] * slabs.along[mine].conj()
        offset = slabs.frame(mine, slabs.origin[theirs])
        versine = ((turned.real - 1) ** 2 + turned.imag**2) / 2  # 1 - cos, exact for small angles too
        apart = versine > PARALLEL**2 / 2
        slope = -turned.imag / np.where(apart, versine, 1)
        mirror = offset.real + slope * offset.imag
        first = np.maximum(low[one], mirror - high[other]) - TIE
        last = np.minimum(high[one], mirror - low[other]) + TIE
        pair = where(apart & (first < last))

        one, mine, theirs, slope, mirror = one[pair], mine[pair], theirs[pair], slope[pair], mirror[pair]
        first, last, offset = first[pair], last[pair], offset[pair]
        depth = -slope * offset.real - offset.imag * turned.real[pair] / versine[pair]
        my_head, their_head = slabs.following[mine], slabs.following[theirs]
        spreads = [slabs.spread[corner] for corner in (mine, my_head, theirs, their_head)]
        limits = [
            (depth - wave.near[one], slope),
            (wave.far[one] - depth, -slope),
            (spreads[0] * depth, spreads[0] * slope + 1),
            (spreads[1] * depth + slabs.length[mine], spreads[1] * slope - 1),
            (spreads[2] * depth + mirror, spreads[2] * slope - 1),
            (spreads[3] * depth + slabs.length[theirs] - mirror, spreads[3] * slope + 1),
        ]
        for constant, rate in limits:  # each keeps constant + rate * u >= 0
            bound = -(constant + TIE) / np.where(rate == 0, 1e-100, rate)
            first = np.where(rate >= 0, np.maximum(first, bound), first)
            last = np.where(rate < 0, np.minimum(last, bound), last)
        share_mitre = (my_head == theirs) & (spreads[1] > 0) | (their_head == mine) & (spreads[0] > 0)
        # Pieces that only touch share a stretch of a few ties.
        is_long = (last - first) * (1 + np.abs(slope)) > 100 * TIE
        # The two sides of a hairline slit have a bisector outside the rim, but within a tie of it.
        kept = where(is_long & (depth + slope * (first + last) / 2 > 0) & ~share_mitre)
        self.pair, self.low, self.high = pair[kept], first[kept], last[kept]
        self.depth, self.slope, self.mirror = depth[kept], slope[kept], mirror[kept]
