"""Packs small images into one, on shelves. Blender's time grows with the square of its materials."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.base.arrays import Floats


class Tile(NamedTuple):
    """Holds an image, and where it lies on the drawing."""

    values: np.typing.NDArray[np.uint8]  # (rows from the bottom, columns, 3 or 4)
    to_texels: Floats  # (2, 3) from the drawing's points; the lowest corner of the image is at (0, 0)


def packed(tiles: Sequence[Tile]) -> list[Tile]:
    """Returns the tiles as places on one image. They must have the same channels.

    Each is framed by a copy of its outermost texels, so that filtering does not mix in its neighbours.
    """
    framed = [np.pad(tile.values, ((1, 1), (1, 1), (0, 0)), mode="edge") for tile in tiles]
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
        found.append(Tile(atlas, tile.to_texels + np.array([(0, 0, left + 1), (0, 0, bottom + 1)])))
    return found


def _power_of_two(least: float) -> int:
    return 1 << math.ceil(math.log2(least))
