"""Which of the palette's colours each pixel shows.

A pixel is *sure* if it and its neighbours plainly show one colour. Any other is taken for a mix of two, and
gets the one that it has more of. Colours that are sure nearby come first: so the grey between black and
white does not become a halo in a picture that has grey elsewhere.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ....core.base.arrays import Bools, Floats, Ints, where
from ....core.base.connectivity import components
from ..borders import LabelImage
from ..srgb import ROWS
from .palette import Palette
from .space import Values, distances_between, nearest_mixes, places_of, taken

_UNSURE, _OUTSIDE = 255, 254
_STEPS = 6  # pixels over which a sure colour counts as nearby; a blurred edge is about twice as wide
_STEP_COST = 1.0, 0.5  # of a colour, for each pixel from where it is sure: always, and times the noise
_SPECK = 6  # pixels: where three colours meet, their mix may look like a fourth
_GAIN = 6.0, 3.5  # how much better a detail must fit than what lies round it: always, and times the noise
_SPECK_GAIN = 10.0  # times the noise, more for a single pixel: the highest ripples are far above the usual
_CHUNK = 1 << 15  # pixels, which then stay in the processor's cache with all their mixes


def nearest_labels(values: Values, colors: Floats, reach: float = np.inf) -> LabelImage:
    """Returns each pixel's nearest colour, where that is within reach."""
    places, labels = places_of(colors), np.empty(values.shape[:2], np.uint8)
    for at in range(0, len(values), ROWS):
        # Only the first of each run of equal pixels is looked up.
        words = values[at : at + ROWS].view(np.uint32).ravel()
        firsts = where(np.append(True, words[1:] != words[:-1]))
        distances = distances_between(places_of(words[firsts][:, None].view(np.uint8)), places)
        nearest = distances.argmin(axis=1)
        nearest[distances[np.arange(len(nearest)), nearest] > reach] = _UNSURE
        labels[at : at + ROWS].reshape(-1)[:] = nearest.astype(np.uint8).repeat(
            np.diff(firsts, append=len(words))
        )
    return labels


def labels_of(values: Values, palette: Palette) -> LabelImage:
    """Returns the colour of each pixel, as its place in the palette."""
    if palette.is_pixel_art:
        return nearest_labels(values, palette.values)
    padded = np.pad(_sure(nearest_labels(values, palette.values, palette.reach)), 1, constant_values=_OUTSIDE)
    flat, width = padded.ravel(), padded.shape[1]
    unsure = where(flat == _UNSURE)
    number = np.full(len(flat), len(unsure), np.int32)  # among the unsure, or one past them
    number[unsure] = np.arange(len(unsure))
    steps = np.array([1, width, -1, -width, width + 1, width - 1, -width - 1, 1 - width])
    neighbours, beside = (np.array([each[unsure + step] for step in steps]) for each in (number, flat))
    y, x = np.divmod(unsure, width)
    places = places_of(taken(values, (y - 1) * (width - 2) + x - 1))
    away = _steps_to_sure(neighbours[:4], beside[:4], len(palette.values))
    labels, misfits = _main_colors(places, away, palette)

    # What is sure nowhere is a thin line or noise. The pixel after the last stands for all sure ones.
    is_same = np.append(labels, _OUTSIDE)[neighbours] == labels
    side, own = np.nonzero(is_same[[0, 1, 4, 5]])
    patch = components(len(unsure), own, neighbours[[0, 1, 4, 5]][side, own].astype(np.int64))
    loose = where(np.bincount(patch, (beside == labels).any(axis=0), len(unsure))[patch] == 0)
    if len(loose) and len(palette.values) > 2:
        flat[unsure] = labels
        others, worse = _main_colors(places[loose], away[loose], palette, labels[loose])
        around = np.array([flat[unsure[loose] + step] for step in steps])
        is_noise = _is_noise(patch[loose], labels[loose], around, worse - misfits[loose], palette.noise)
        labels[loose[is_noise]] = others[is_noise]
    flat[unsure] = labels
    return np.ascontiguousarray(padded[1:-1, 1:-1])


def _sure(labels: LabelImage) -> LabelImage:
    """Returns the labels of the pixels whose eight neighbours have the same."""
    padded = np.pad(labels, 1, "edge")
    rows = (padded[:, :-2] == padded[:, 1:-1]) & (padded[:, 2:] == padded[:, 1:-1])
    is_sure = rows[:-2] & rows[1:-1] & rows[2:] & (padded[:-2, 1:-1] == labels) & (padded[2:, 1:-1] == labels)
    labels[~is_sure] = _UNSURE
    return labels


def _steps_to_sure(neighbours: NDArray[np.int32], beside: LabelImage, count: int) -> NDArray[np.uint8]:
    """Returns for (unsure pixels, colours) how many unsure pixels lie between, up to `_STEPS`."""
    bits = np.zeros(256, "<u4")
    bits[:count] = 1 << np.arange(count)
    reached = np.append(np.bitwise_or.reduce(bits[beside], axis=0), bits[-1])
    away = np.zeros((neighbours.shape[1], count), np.uint8)
    for _ in range(_STEPS):
        away += np.unpackbits((~reached[:-1, None]).view(np.uint8), axis=1, count=count, bitorder="little")
        reached[:-1] |= np.bitwise_or.reduce(reached[neighbours], axis=0)
    return away


def _main_colors(
    places: Floats, away: NDArray[np.uint8], palette: Palette, barred: LabelImage | None = None
) -> tuple[LabelImage, Floats]:
    """Returns the main colour of the best mix for each pixel, and how far the pixel is from that mix.

    One colour of a mix is among the two that are nearest to being sure there. Neither is the `barred` one.
    """
    colors = places_of(palette.values)
    step_cost = np.float32(_STEP_COST[0] + _STEP_COST[1] * palette.noise)
    labels, (misfits, best) = np.zeros(len(places), np.uint8), np.full((2, len(places)), np.inf)
    for at in range(0, len(places), _CHUNK):
        costs = away[at : at + _CHUNK] * step_cost
        if barred is not None:
            costs[np.arange(len(costs)), barred[at : at + _CHUNK]] = np.inf
        ranks = costs + 1e-3 * distances_between(places[at : at + _CHUNK], colors)
        for _ in range(min(2, len(colors) - 1)):
            first = ranks.argmin(axis=1)
            ranks[np.arange(len(first)), first] = np.inf
            for one in where(np.bincount(first) > 0).tolist():
                own = where(first == one)
                misfit, share = nearest_mixes(places[at + own], colors[one], colors)
                total = misfit + costs[own] + costs[own, one, None]
                pick = np.arange(len(own)), total.argmin(axis=1)
                wins = total[pick] < best[at + own]
                pick, won = (pick[0][wins], pick[1][wins]), at + own[wins]
                best[won], misfits[won] = total[pick], misfit[pick]
                labels[won] = np.where(share[pick] > 0.5, pick[1], one)
    return labels, misfits


def _is_noise(patch: Ints, labels: LabelImage, around: LabelImage, gain: Floats, noise: float) -> Bools:
    """Returns the pixels of patches that other colours explain about as well, and of specks between two."""
    patch = np.unique(patch, return_inverse=True)[1]
    size = np.bincount(patch)
    is_other = (around != labels) & (around != _OUTSIDE)
    lowest, highest = np.full(len(size), _UNSURE, np.uint8), np.zeros(len(size), np.uint8)
    np.minimum.at(lowest, patch, np.where(is_other, around, _UNSURE).min(axis=0))
    np.maximum.at(highest, patch, np.where(is_other, around, 0).max(axis=0))
    is_speck = (size <= _SPECK) & (lowest < highest)
    least = size * (_GAIN[0] + _GAIN[1] * noise) + np.sqrt(size) * _SPECK_GAIN * noise
    is_noise: Bools = is_speck | (np.bincount(patch, gain) < least)
    return is_noise[patch]
