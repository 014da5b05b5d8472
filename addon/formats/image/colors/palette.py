"""The flat colours that a picture is painted in, without the mixes at its edges and without JPEG's noise."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ....core.base.arrays import Bools, Floats, Ints, where
from ..limits import PIXEL_ART
from .space import Values, distances_between, distances_to_hull, lengths_of, nearest_mixes, places_of, taken

MOST_COLORS = 32  # with the background: one bit each, while pixels are labelled

# Distances between places, where black and white are 255 apart.
_FLAT = 3.0  # within one colour, as far as rounding and JPEG's blocks take it
_SAME = 7.0  # two colours that are nearer look alike
_EDGE = 30.0  # from one pixel to the next
_DETAIL = 12.0, 4.0  # how far the colour of a thin line must be from the others: always, and times the noise

_FAINT, _OPAQUE = 100, 240  # alphas. A detail is taken to be opaque, and only thin where it seems less so
_MOST_NOISE, _DITHERED = 6.0, 14.0  # the most noise that JPEG leaves, and the least that dithering does
_NOISE_SPREAD = 6.0  # from the lower of its quantiles to the upper, at most
_SAMPLES = 16_000  # of the pixels at edges, and as many from all over
_TRIED = 120_000  # pixels, among which those at edges are found
_LEAST_AREA = 6, 1e-4  # samples that make a colour, or their share in a larger picture
_SPARE_COLORS = 8  # are left for details
_MAIN_COLORS = 12
_SHADED, _VARIED = 0.08, 0.4  # a photograph has other shades in so much of its pixels, and of its ink
_SMALLEST_PHOTOGRAPH = 100**2  # pixels: an icon's edges take as large a share
_TONE, _TONES = 12, 7  # a step of contrast, and how many in a row make a range that no light on paper has
_TEXTURED = 0.06  # of the pixels: so many of a photograph's are neither flat nor at an edge
_FEW_HAIRLINES = 0.003  # of the pixels at edges; sharp tips have some
_FEW_MIXES = 0.1  # of the pixels at edges; with anti-aliasing, a third are


class Palette(NamedTuple):
    """Holds a picture's colours. The first is its background."""

    values: Floats  # (colours, 4)
    reach: float  # from a colour to the furthest pixel that plainly shows it
    noise: float  # how far pixels stray from their colour near an edge
    is_pixel_art: bool = False  # no pixel is a mix
    is_dithered: bool = False  # its colours show only once it is blurred
    is_photograph: bool = False  # it has no flat colours, and these only span its range
    has_shades: bool = False  # it is a photograph on a plain background, or a richly shaded logo
    has_hairlines: bool = True  # it may have lines or gaps of three pixels or less


class _Samples(NamedTuple):
    """Holds some of a picture's pixels, and how much the picture changes round each."""

    values: Values
    places: Floats
    near: Floats  # to the most unlike of its four neighbours
    far: Floats  # the same, three pixels away
    patch: Floats  # within the most even square of four pixels that it is in
    bend: Floats  # from the mean of its four neighbours
    is_mix: Bools  # it lies on the way from one neighbour to the opposite one
    is_between: Bools  # the pixels that are three away on opposite sides are unlike
    is_hairline: Bools  # it differs from the pixels two away on both sides, which are alike


def palette_of(values: Values, background: Floats, is_plain: bool) -> Palette:
    """Returns the colours of areas, then those of small details, then those of thin lines.

    The background `is_plain` if it is clear, or has no grain and no uneven light.
    """
    spread, edges = (_samples_at(values, pixels) for pixels in _sampled_pixels(values))
    colors, noise = background[None], _noise_of(edges)
    if _is_pixel_art(values, edges):
        every = np.concatenate([spread.values, edges.values])
        return Palette(*_spanning(colors, every, 1, MOST_COLORS), 0.0, is_pixel_art=True)
    is_large = values[..., 0].size > _SMALLEST_PHOTOGRAPH
    has_shades = is_large and _has_shades(spread, background)
    if (has_shades and not is_plain) or (is_large and _is_mostly_grain(spread, colors, noise)):
        return Palette(*_spanning(colors, spread.values, 1, MOST_COLORS), noise, is_photograph=True)

    grain, noise = noise, min(noise, _MOST_NOISE)
    least = max(_LEAST_AREA[0], int(_LEAST_AREA[1] * len(spread.near)))
    is_flat = np.maximum(spread.near, spread.far / 3) <= _FLAT + 2 * np.quantile(spread.bend, 0.25)
    colors, reach = _spanning(colors, spread.values[is_flat], least, MOST_COLORS - _SPARE_COLORS, noise)
    apart = max(_DETAIL[0] + _DETAIL[1] * noise, reach)
    is_even = (edges.patch <= _FLAT + noise) & ~edges.is_mix & (edges.values[:, 3] > _OPAQUE)
    colors = _with_modes(colors, edges.values[is_even], apart, 2 * least, MOST_COLORS - 2)
    colors = _with_extremes(colors, edges, 1.5 * apart)
    return Palette(
        colors,
        reach + 1.5 * noise,
        noise,
        is_dithered=grain > _DITHERED,
        has_shades=has_shades,
        has_hairlines=bool(edges.is_hairline.sum() > _FEW_HAIRLINES * len(edges.values)),
    )


def _sampled_pixels(values: Values) -> tuple[Ints, Ints]:
    """Returns pixels from all over the picture, and pixels at and near its edges."""
    height, width, _ = values.shape

    def scattered(most: int) -> Ints:
        step = max(1.0, height * width / most)  # one pixel at random from each stretch of so many
        firsts = np.arange(int(height * width / step)) * step
        return (firsts + np.random.default_rng(0).random(len(firsts)) * (step - 1)).astype(np.int64)

    tried = scattered(_TRIED)
    steps = 3 * width + 3, 3 * width - 3
    ends = [
        taken(values, (tried + sign * step).clip(0, height * width - 1)) for step in steps for sign in (1, -1)
    ]
    own = taken(values, tried)
    apart = np.maximum.reduce([own, *ends]) - np.minimum.reduce([own, *ends])
    edges = tried[(apart > _SAME).view(np.uint32).ravel() != 0]
    return scattered(_SAMPLES), edges[:: len(edges) // _SAMPLES + 1]


def _samples_at(values: Values, pixels: Ints) -> _Samples:
    height, width, _ = values.shape
    y, x = np.divmod(pixels, width)
    own = places_of(taken(values, pixels))

    def changes(*steps: tuple[int, int]) -> Floats:
        at = [(y + up).clip(0, height - 1) * width + (x + right).clip(0, width - 1) for up, right in steps]
        return places_of(taken(values, np.array(at))) - own

    sides = changes((0, 1), (1, 0), (0, -1), (-1, 0))
    near, corners = lengths_of(sides), lengths_of(changes((1, 1), (1, -1), (-1, -1), (-1, 1)))
    beyond = changes((0, 3), (3, 0), (0, -3), (-3, 0))
    far, is_between = lengths_of(beyond).max(axis=0), lengths_of(beyond[:2] - beyond[2:]).max(axis=0) > _EDGE
    patch = np.maximum(np.maximum(near, np.roll(near, -1, axis=0)), corners).min(axis=0)
    across = lengths_of(sides[:2] - sides[2:])
    is_mix = (across > _EDGE) & (near[:2] + near[2:] < 1.05 * across)
    is_mix &= np.minimum(near[:2], near[2:]) > 0.08 * across
    bend = lengths_of(sides.mean(axis=0))
    second = changes((0, 2), (2, 0), (0, -2), (-2, 0))
    apart = lengths_of(second).reshape(2, 2, -1).min(axis=0)
    is_hairline = (apart > _EDGE + lengths_of(second[:2] - second[2:])).any(axis=0)
    flags = is_mix.any(axis=0), is_between, is_hairline
    return _Samples(taken(values, pixels), own, near.max(axis=0), far, patch, bend, *flags)


def _noise_of(edges: _Samples) -> float:
    """Returns how far the pixels beside edges stray from their neighbours."""
    bends = edges.bend[(edges.far > _EDGE / 2) & (edges.near < edges.far / 3)]
    # Noise is in most of them. In an icon, many are just near the next edge.
    lower, upper = np.quantile(bends, [0.35, 0.75]).tolist() if len(bends) else (0.0, 0.0)
    return float(min(upper, _NOISE_SPREAD * lower))


def _is_pixel_art(values: Values, edges: _Samples) -> bool:
    """Returns whether a picture is made of enlarged pixels, or is small, hard and of few colours."""
    is_step = edges.near > _EDGE
    if is_step.any() and not edges.patch.any():
        return True
    return bool(
        max(values.shape) <= PIXEL_ART
        and np.count_nonzero(edges.is_mix) <= _FEW_MIXES * np.count_nonzero(is_step)
        and len(np.unique(values.view(np.uint32))) <= 2 * MOST_COLORS
    )


def _has_shades(spread: _Samples, background: Floats) -> bool:
    """Returns whether a picture has texture, and a wide range of tones. Ink on paper leaves gaps in that."""
    is_calm = spread.far < _EDGE
    contrast = abs(spread.values[is_calm] - background).max(axis=1)
    is_used = np.bincount((contrast // _TONE).astype(np.int64), minlength=_TONES) >= _LEAST_AREA[0]
    has_range = np.lib.stride_tricks.sliding_window_view(is_used, _TONES).all(axis=1).any()
    return bool(has_range and np.mean(is_calm & (spread.far > 2 * _FLAT)) > _TEXTURED)


def _is_mostly_grain(spread: _Samples, background: Floats, noise: float) -> bool:
    """Returns whether a picture is mostly edges, or shades that are no smooth gradients."""
    is_even = spread.near < _EDGE
    if is_even.mean() < _VARIED:
        return True
    grain = _FLAT + float(np.median(spread.bend[is_even]))
    main = _with_modes(background, spread.values[is_even], 4 * grain, 1, _MAIN_COLORS)
    distances = distances_between(spread.places, places_of(main))
    is_ink = (spread.far < _EDGE) & (distances[0] > _EDGE)
    is_shade = is_ink & (distances.min(axis=0) > grain + noise)
    if np.mean(distances[0] < 1) > _SHADED:
        is_shade &= spread.bend > 1
    return bool(is_shade.mean() > max(_SHADED, _VARIED * is_ink.mean()))


def _spanning(
    colors: Floats, values: Values, least: int, most: int, noise: float = 0
) -> tuple[Floats, float]:
    """Returns fewer than `most` colours for the values, and how far a value may be from its colour."""
    reach = _SAME + noise
    while len(found := _with_modes(colors, values, reach, least, most)) == most:
        reach *= 1.4
    return found, reach


def _with_modes(colors: Floats, values: Values, apart: float, least: int, most: int) -> Floats:
    """Returns the colours, and after them the commonest values, up to `most` in all.

    Each new one has at least `least` of the values near it, and is further than `apart` from the others.
    """
    words, counts = np.unique(values.view(np.uint32), return_counts=True)
    values = words[:, None].view(np.uint8)
    places = places_of(values)
    cell = np.unique(words & 0xF8F8F8F8, return_inverse=True)[1]
    left = where(distances_between(places, places_of(colors)).min(axis=0) > apart)
    for _ in range(3 * most):
        if len(colors) == most or not len(left):
            break
        own, weights = places[left], counts[left]
        is_near = cell[left] == np.bincount(cell[left], weights).argmax()
        is_near |= lengths_of(own - own[(weights * is_near).argmax()]) <= apart / 2
        members = left[is_near]
        mode = members[counts[members].argmax()]  # the very colour, unless noise has spread it
        if counts[mode] < 0.2 * counts[members].sum():
            mean = np.average(places[members], axis=0, weights=counts[members])
            mode = members[lengths_of(places[members] - mean).argmin()]
        if counts[members].sum() >= least:
            colors = np.vstack([colors, values[mode]])
            is_near |= lengths_of(own - places[mode]) <= apart
        left = left[~is_near]
    return colors


def _with_extremes(colors: Floats, edges: _Samples, apart: float) -> Floats:
    """Returns the colours, and those of lines so thin that they show only in mixes with the others."""
    is_seen = ~edges.is_mix & (edges.values[:, 3] > _FAINT)
    # Where shapes that lie on each other end together, the lower ones show through the edge of the top one.
    between = where(is_seen & edges.is_between)
    is_seen[between] = distances_to_hull(edges.places[between], places_of(colors)) > apart / 2
    seen = edges.values[is_seen]
    values, left = (seen * (255 / seen[:, 3:])).round(), np.arange(len(seen))
    while len(colors) < MOST_COLORS:
        known, places = places_of(colors), places_of(values[left])
        misfit = np.min([nearest_mixes(places, each, known)[0].min(axis=0) for each in known], axis=0)
        left, misfit = left[misfit > apart], misfit[misfit > apart]
        if len(left) < (_LEAST_AREA[0] if len(colors) > 1 else 1):
            break
        colors = np.vstack([colors, values[left[misfit.argsort()[int(0.9 * len(left))]]]])
    return colors
