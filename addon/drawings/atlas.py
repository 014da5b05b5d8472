"""Packs small images into one, on shelves. Blender's time grows with the square of its materials."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.base.arrays import Floats

Place = tuple[int, int, int, int]
"""The texels that a tile takes in an atlas, with its frame: left, bottom, width and height."""


class Tile(NamedTuple):
    """Holds an image, and where it lies on the drawing."""

    values: np.typing.NDArray[np.uint8]  # (rows from the bottom, columns, 3 or 4)
    to_texels: Floats  # (2, 3) from the drawing's points; the lowest corner of the image is at (0, 0)
    place: Place | None = None  # if the values are an atlas


def packed(tiles: Sequence[Tile]) -> list[Tile]:
    """Returns the tiles as places on one image. They must have the same channels.

    Each is framed by a copy of its outermost texels, so that filtering does not mix in its neighbours.
    """
    framed = [_framed(tile.values) for tile in tiles]
    area = sum(len(each) * each.shape[1] for each in framed)
    width = _power_of_two(max(math.sqrt(area), *(each.shape[1] for each in framed)))
    places, left, bottom, top = {}, 0, 0, 0
    for index in sorted(range(len(tiles)), key=lambda index: -len(framed[index])):
        rows, columns, _ = framed[index].shape
        if left + columns > width:
            left, bottom = 0, top
        places[index] = left, bottom
        left, top = left + columns, max(top, bottom + rows)
    atlas, found = np.zeros((_power_of_two(top), width, framed[0].shape[2]), np.uint8), []
    for index, (tile, values) in enumerate(zip(tiles, framed, strict=True)):
        left, bottom = places[index]
        atlas[bottom : bottom + len(values), left : left + values.shape[1]] = values
        to_texels = tile.to_texels + np.array([(0, 0, left + 1), (0, 0, bottom + 1)])
        found.append(Tile(atlas, to_texels, (left, bottom, values.shape[1], len(values))))
    return found


def _framed(values: np.typing.NDArray[np.uint8]) -> np.typing.NDArray[np.uint8]:
    """Returns the values with their outermost rows and columns doubled, faster than `np.pad` does."""
    for axis in 0, 1:
        values = values.take(np.arange(-1, values.shape[axis] + 1), axis, mode="clip")
    return values


def _power_of_two(least: float) -> int:
    return 1 << math.ceil(math.log2(least))
