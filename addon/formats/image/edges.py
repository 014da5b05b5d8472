"""Where a border crosses each of its cracks, to a part of a pixel, from how much of each pixel is covered."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...core.base.arrays import XY, Floats, Ints, owners
from .borders import Borders, LabelImage

_DEPTH = 3  # pixels that are read on each side of a crack; the last is clear of a sharp edge
_BLURRED = 0.25  # of a pixel: with this much of the edge outside the two next to a crack, it is a ramp
_WIDEST_BLUR = 8
_LOUDEST = 0.2  # of the contrast: a pixel that is further off belongs to another edge


class Segmentation(NamedTuple):
    """Holds the label of each pixel, and what the pixels at a border say of its place."""

    labels: LabelImage
    shares: Callable[[Ints, Ints], Floats]
    """From (k, cracks) pixels, by their flat index, and the two (2, cracks) of them on the left and right of
    a crack, to the share of the left side's colour in each. Noise may take it past 0 and 1. Outside is -1."""


class Crossings(NamedTuple):
    """Holds for each crack where the edge crosses it, and how soft and noisy the edge is there."""

    xy: XY  # where the edge is
    mixed: Floats  # the most that one of its two pixels has of the other's colour
    blur: Floats  # pixels over which the edge rises
    noise: Floats  # how far the shares stray from 0 and 1 away from the edge


def crossings_of(segmentation: Segmentation, borders: Borders) -> Crossings:
    """Returns the crossings on the line between the middles of each crack's two pixels."""
    labels = segmentation.labels
    middles, rightward = borders.tails + borders.headings / 2, borders.headings * -1j
    centres = middles + rightward * (np.arange(-_DEPTH, _DEPTH)[:, None] + 0.5)
    pixels = _pixels_at(centres, labels)
    shares = segmentation.shares(pixels, pixels[_DEPTH - 1 : _DEPTH + 1])
    seen = np.where(pixels < 0, 0, labels.ravel()[pixels])
    left, right = borders.labels[owners(np.diff(borders.starts))].T

    # From the crack outward, each side's share of the other's colour.
    on_left, on_right = 1 - shares[_DEPTH - 1 :: -1], shares[_DEPTH:]
    is_left, is_right = seen[_DEPTH - 1 :: -1] == left, seen[_DEPTH:] == right
    near_left, near_right = on_left[0].clip(0, 0.75), on_right[0].clip(0, 0.75)
    # A sharp edge has covered just the area by which it has moved. On a ramp, it is where the share is half.
    by_area = near_right * _own_part(near_left, on_right[1], ~is_right[1] & (seen[_DEPTH + 1] == left))
    by_area -= near_left * _own_part(near_right, on_left[1], ~is_left[1] & (seen[_DEPTH - 2] == right))
    by_level = (near_right - near_left) / (2 * (1 - near_left - near_right)).clip(min=1e-3)
    spread = _beyond(on_left, is_left[1]) + _beyond(on_right, is_right[1])
    shifts = by_area + (by_level.clip(-0.5, 0.5) - by_area) * (spread / _BLURRED).clip(0, 1)

    strays = (
        abs(side[-1]) * is_own.all(axis=0) for side, is_own in ((on_left, is_left), (on_right, is_right))
    )
    noise = np.maximum(*strays) * (spread < 2 * _BLURRED)
    blur = 1 / (1 - near_left - near_right).clip(min=1 / _WIDEST_BLUR)
    xy = middles + rightward * shifts.clip(-0.49, 0.49)
    return Crossings(xy, np.maximum(near_left, near_right), blur, noise.clip(max=_LOUDEST))


def shares_at(segmentation: Segmentation, borders: Borders, cracks: Ints, places: XY) -> Floats:
    """Returns the share of each crack's left side at (k, cracks) places, between the four nearest pixels."""
    labels = segmentation.labels
    pair = _pixels_at(
        borders.tails[cracks] + borders.headings[cracks] * (0.5 + np.array([[0.5j], [-0.5j]])), labels
    )
    x, y, total = (places.real - 0.5) % 1, (places.imag - 0.5) % 1, np.zeros(places.shape)
    for right, across in ((-0.5, 1 - x), (0.5, x)):
        for up, upward in ((-0.5j, 1 - y), (0.5j, y)):
            total += across * upward * segmentation.shares(_pixels_at(places + right + up, labels), pair)
    return total


def _pixels_at(places: XY, labels: LabelImage) -> Ints:
    """Returns the flat index of the pixel that each place is in, or -1."""
    height, width = labels.shape
    x, y = np.floor(places.real).astype(np.int64), np.floor(places.imag).astype(np.int64)
    return np.where((x >= 0) & (x < width) & (y >= 0) & (y < height), y * width + x, -1)


def _own_part(across: Floats, behind: Floats, is_thin: Floats) -> Floats:
    """Returns how much of what a pixel lacks is at this crack. In a thin line, the rest is at the far one.

    The line lies toward the neighbour that has more of it: the one `across` the crack, or the one `behind`.
    """
    far = (1 - behind).clip(0, 1) + 0.02
    part: Floats = np.where(is_thin, far / (far + across + 0.02), 1.0)
    return part


def _beyond(side: Floats, is_own: Floats) -> Floats:
    """Returns how much of the edge lies in the second pixel of a side, unless another edge starts there."""
    beyond: Floats = np.where(is_own & (side[1] < side[0]), side[1].clip(min=0), 0.0)
    return beyond
