"""Which of the palette's colours each pixel shows.

A pixel is *sure* if it and its neighbours plainly show one colour. Any other is taken for a mix of two, and
gets the one that it has more of. Colours that are sure nearby come first: so the grey between black and
white does not become a halo in a picture that has grey elsewhere.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....core.base.arrays import Bools, Floats, Ints, changes, dense_ids, where
from ....core.base.connectivity import components
from ..borders import LabelImage
from .palette import Palette
from .space import Values, distances_between, lowest, nearest_mixes, places_of, taken

_UNSURE, _OUTSIDE = 255, 254
_STEPS = 6  # pixels over which a sure colour counts as nearby; a blurred edge is about twice as wide
_STEP_COST = 1.0, 0.4  # of a colour, for each pixel from where it is sure: always, and times the noise
_SPECK = 6  # pixels: where three colours meet, their mix may look like a fourth
_GAIN = 6.0, 3.5  # how much better a detail must fit than what lies round it: always, and times the noise
_SPECK_GAIN = 10.0  # times the noise, more for a single pixel: the highest ripples are far above the usual
_ONWARD = np.array([0, 1, 4, 5])  # of the eight neighbours, one of each opposite pair
_CHUNK = 1 << 14  # pixels, which then stay in the processor's cache with all their mixes


class _Patches(NamedTuple):
    """Holds pixels in connected patches of one label, none of which touches a sure pixel of that label."""

    patch: Ints
    labels: LabelImage
    around: LabelImage  # (8, pixels) the neighbours' labels
    beside_speck: Bools  # (8, pixels) the neighbour is in a very small patch, whose label may not last


def nearest_labels(values: Values, colors: Floats, reach: float = np.inf) -> LabelImage:
    """Returns each pixel's nearest colour, where that is within reach."""
    words, places = values.view(np.uint32).ravel(), places_of(colors)
    firsts = where(changes(words))  # only the first of each run of equal pixels is looked up
    nearest = np.empty(len(firsts), np.uint8)
    for at in range(0, len(firsts), _CHUNK):
        own = places_of(taken(values, firsts[at : at + _CHUNK]))
        label, distance = lowest(distances_between(own, places))
        nearest[at : at + _CHUNK] = np.where(distance > reach, _UNSURE, label)
    return nearest.repeat(np.diff(firsts, append=len(words))).reshape(values.shape[:2])


def labels_of(values: Values, palette: Palette) -> LabelImage:
    """Returns the colour of each pixel, as its place in the palette."""
    if palette.is_pixel_art:
        return nearest_labels(values, palette.values)
    sure = _sure(nearest_labels(values, palette.values, palette.reach))
    padded = np.pad(sure, 1, constant_values=_OUTSIDE)
    flat, width = padded.ravel(), padded.shape[1]
    unsure = where(flat == _UNSURE)
    number = np.full(len(flat), len(unsure), np.int32)  # among the unsure, or one past them
    number[unsure] = np.arange(len(unsure))
    steps = np.array([1, width, -1, -width, width + 1, width - 1, -width - 1, 1 - width])
    neighbours, beside = (np.array([each.take(unsure + step) for step in steps]) for each in (number, flat))
    y, x = np.divmod(unsure, width)
    places = places_of(taken(values, (y - 1) * (width - 2) + x - 1))
    away = _steps_to_sure(neighbours[:4], beside[:4], len(palette.values))
    labels, misfits = _main_colors(places, away, palette)

    # What is sure nowhere is a thin line or noise. The pixel after the last stands for all sure ones.
    is_same = np.append(labels, np.uint8(_OUTSIDE)).take(neighbours[_ONWARD]) == labels
    side, own = np.divmod(where(is_same.ravel()), len(unsure))
    patch = components(len(unsure), own, neighbours[_ONWARD[side], own].astype(np.int64))
    loose = where(np.bincount(patch, (beside == labels).any(axis=0), len(unsure))[patch] == 0)
    flat[unsure] = labels
    if len(loose) and len(palette.values) > 2:
        around = np.array([flat[unsure[loose] + step] for step in steps])
        in_speck = np.zeros(len(unsure) + 1, np.bool_)
        in_speck[loose] = np.bincount(patch)[patch[loose]] <= _SPECK
        patches = _Patches(dense_ids(patch[loose])[0], labels[loose], around, in_speck[neighbours[:, loose]])
        flat[unsure[loose]] = _without_noise(patches, places[loose], misfits[loose], palette)
    return np.ascontiguousarray(padded[1:-1, 1:-1])


def _sure(labels: LabelImage) -> LabelImage:
    """Returns the labels of the pixels whose eight neighbours have the same."""
    padded = np.pad(labels, 1, "edge")
    rows = (padded[:, :-2] == padded[:, 1:-1]) & (padded[:, 2:] == padded[:, 1:-1])
    is_sure = rows[:-2] & rows[1:-1] & rows[2:] & (padded[:-2, 1:-1] == labels) & (padded[2:, 1:-1] == labels)
    labels[~is_sure] = _UNSURE
    return labels


def _steps_to_sure(neighbours: NDArray[np.int32], beside: LabelImage, count: int) -> NDArray[np.uint8]:
    """Returns for (colours, unsure pixels) how many unsure pixels lie between, up to `_STEPS`."""
    bits = np.zeros(256, np.min_scalar_type(1 << count - 1))
    bits[:count] = 1 << np.arange(count)
    reached = np.append(np.bitwise_or.reduce(bits.take(beside), axis=0), bits[-1])
    away = np.zeros((count, neighbours.shape[1]), np.uint8)
    for _ in range(_STEPS):
        away += reached[:-1] & bits[:count, None] == 0
        reached[:-1] |= np.bitwise_or.reduce(reached.take(neighbours), axis=0)
    return away


def _main_colors(places: Floats, away: NDArray[Any], palette: Palette) -> tuple[LabelImage, Floats]:
    """Returns the main colour of the best mix for each pixel, and how far the pixel is from that mix.

    One colour of a mix is among the two that are nearest to being sure there.
    """
    colors = places_of(palette.values)
    step_cost = np.float32(_STEP_COST[0] + _STEP_COST[1] * palette.noise)
    labels, (misfits, best) = np.zeros(len(places), np.uint8), np.full((2, len(places)), np.inf, np.float32)
    for at in range(0, len(places), _CHUNK):
        costs = away[:, at : at + _CHUNK] * step_cost
        columns = np.arange(costs.shape[1])
        ranks = costs + 1e-3 * distances_between(places[at : at + _CHUNK], colors)
        for _ in range(min(2, len(colors) - 1)):
            first, least = lowest(ranks)
            ranks[first, columns] = np.inf
            first[2 * (least - 1) > best[at : at + _CHUNK]] = _UNSURE  # no mix with it can be better
            for one in range(len(colors)):
                own = where(first == one)
                misfit, share = nearest_mixes(places.take(at + own, axis=0), colors[one], colors)
                own_costs = costs.take(own, axis=1)
                other, total = lowest(misfit + own_costs + own_costs[one])
                wins = where(total < best[at + own])
                pick, won = (other[wins], wins), at + own[wins]
                best[won], misfits[won] = total[wins], misfit[pick]
                labels[won] = np.where(share[pick] > 0.5, pick[0], one)
    return labels, misfits


def _without_noise(patches: _Patches, places: Floats, misfits: Floats, palette: Palette) -> LabelImage:
    """Returns the labels without the patches that the colours round them explain about as well."""
    patch, labels, around, beside_speck = patches
    size, count = np.bincount(patch), len(palette.values)
    touches = np.zeros((2, count + 1, len(size)), np.bool_)  # the last label stands for the outside
    touches[beside_speck * 1, np.minimum(around, count), patch] = True
    touches[:, labels, patch] = False
    others, worse = _main_colors(places, np.where(touches[0][:count, patch], 0, np.inf), palette)
    least = size * (_GAIN[0] + _GAIN[1] * palette.noise) + np.sqrt(size) * _SPECK_GAIN * palette.noise
    is_noise = np.bincount(patch, worse - misfits) < least
    is_noise |= (size <= _SPECK) & (touches.any(axis=0)[:count].sum(axis=0) > 1)
    return np.where(is_noise[patch] & np.isfinite(worse), others, labels)
