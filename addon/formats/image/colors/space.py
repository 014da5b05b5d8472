"""The space in which pixels are compared. A soft edge lies on the straight line between its two colours.

A pixel's *value* is four bytes: its sRGB colour times its alpha, and that alpha. Its *place* has luma,
two chromas and alpha for axes.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....core.base.arrays import Floats
from ...colors import Color, rounded
from ...drawing import Pixels
from ..background import CLEAR
from ..srgb import ROWS, srgb_of

Values = NDArray[np.uint8]

_CHROMA = 0.5  # JPEG keeps chroma at half the resolution and more coarsely, so it counts less than luma
_TO_PLACE = np.array(
    [[0.299, 0.587, 0.114, 0], [-0.169, -0.331, 0.5, 0], [0.5, -0.419, -0.081, 0], [0, 0, 0, 1]], np.float32
).T * np.array([1, _CHROMA, _CHROMA, 1], np.float32)
_TO_BYTE = 255.99  # from 0 to 1, when what follows the point is dropped
_HULL_STEPS = 6
_OPAQUE = 0.95  # an alpha from which a colour is not meant to be translucent


def values_of(pixels: Pixels, background: Color | None) -> Values:
    """Returns the (rows, columns, 4) values of a sprite, or of a scan, whose clear pixels are background."""
    values = np.empty(pixels.rgba.shape, np.uint8)
    for at in range(0, len(values), ROWS):
        rows = pixels.rgba[at : at + ROWS]
        if pixels.linear:
            rows = np.dstack([srgb_of(rows, linear=True), rows[..., 3]])
        scaled = rows * np.float32(_TO_BYTE)
        if background is None:
            for channel in range(3):
                scaled[..., channel] *= rows[..., 3]
        own = values[at : at + ROWS]
        np.clip(scaled, 0, 255, out=own, casting="unsafe")
        if background and own.view("<u4").min() >> 24 < 255:
            own[rows[..., 3] < CLEAR] = _TO_BYTE * np.array(background)
            own[..., 3] = 255
    return values


def contrast_with(background: Color, values: Values) -> Values:
    """Returns each pixel's greatest difference in an sRGB channel. On white, yellow has 255 like black."""
    contrast = np.empty(values.shape[:2], np.uint8)
    behind = np.tile(_TO_BYTE * np.array(background), (values.shape[1], 1)).astype(np.uint8)
    for at in range(0, len(contrast), ROWS):
        rows = values[at : at + ROWS]
        apart = (np.maximum(rows, behind) - np.minimum(rows, behind)).view("<u4")[..., 0]
        red, green, blue = ((apart >> shift).astype(np.uint8) for shift in (0, 8, 16))
        contrast[at : at + ROWS] = np.maximum(np.maximum(red, green), blue)
    return contrast


def blurred(values: Values) -> Values:
    """Returns the values, each averaged with its eight neighbours."""
    padded = np.pad(values, ((1, 1), (1, 1), (0, 0)), "edge").astype(np.uint16)
    rows = padded[:-2] + padded[1:-1] + padded[2:]
    means: Values = ((rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:] + 4) // 9).astype(np.uint8)
    return means


def halved(values: Values) -> Values:
    """Returns the mean of each block of 2 x 2 values. An odd last row or column counts twice."""
    words = values.view(np.uint32)[..., 0]
    words = np.pad(words, [(0, side % 2) for side in words.shape], "edge")
    for _ in range(2):  # four bytes at once, without a carry from one to the next
        one, other = words[::2], words[1::2]
        words = ((one & other) + ((one ^ other) >> 1 & 0x7F7F7F7F)).T
    means: Values = np.ascontiguousarray(words)[..., None].view(np.uint8)
    return means


def taken(values: Values, pixels: NDArray[Any]) -> Values:
    """Returns the values at flat indices. Four bytes are much quicker to pick as one number."""
    words: NDArray[np.uint32] = values.view(np.uint32).take(pixels)
    return words[..., None].view(np.uint8)


def places_of(values: NDArray[Any]) -> Floats:
    """Returns the place of each of (..., 4) values."""
    places: Floats = values.reshape(-1, 4).astype(np.float32) @ _TO_PLACE
    return places.reshape(values.shape)


def lengths_of(vectors: Floats) -> Floats:
    lengths: Floats = np.sqrt(np.einsum("...i,...i", vectors, vectors))
    return lengths


def distances_between(places: Floats, others: Floats) -> Floats:
    """Returns the (others, places) distances."""
    squares = (-2 * others) @ places.T + (others**2).sum(axis=1)[:, None]
    squares += np.einsum("ij,ij->i", places, places)
    distances: Floats = np.sqrt(abs(squares))
    return distances


def nearest_mixes(places: Floats, one: Floats, others: Floats) -> tuple[Floats, Floats]:
    """Returns (others, places): how far from any mix of `one` with the other, and the other's share."""
    places, others = places - one, others - one
    along, length = others @ places.T, (others**2).sum(axis=1)[:, None] + 1e-6
    share = (along / length).clip(0, 1)
    squares = np.einsum("ij,ij->i", places, places) - share * (2 * along - share * length)
    return np.sqrt(abs(squares)), share


def distances_to_hull(places: Floats, others: Floats) -> Floats:
    """Returns about how far each place is from any mix of the others, by Frank and Wolfe's algorithm."""
    rests = places - others[lowest(distances_between(places, others))[0]]
    for _ in range(_HULL_STEPS):
        toward = others[lowest(-others @ rests.T)[0]] - places + rests
        share = np.einsum("ij,ij->i", rests, toward) / (lengths_of(toward) ** 2 + 1e-6)
        rests -= share.clip(0, 1)[:, None] * toward
    return lengths_of(rests)


def lowest(costs: Floats) -> tuple[NDArray[np.uint8], Floats]:
    """Returns the row of each column's lowest cost, and that cost. With few rows, `argmin` is far slower."""
    least = costs.min(axis=0)
    rows = (costs == least) * np.arange(len(costs), dtype=np.uint8)[:, None]
    return rows.max(axis=0), least


def color_of(value: NDArray[Any]) -> Color:
    red, green, blue = (value[:3] / max(value[3], 1)).clip(0, 1).tolist()
    return rounded(Color(red, green, blue, 1.0 if value[3] > 255 * _OPAQUE else float(value[3]) / 255))
